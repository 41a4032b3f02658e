//! A run goes on from its checkpoints as if it had never stopped.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use malja::Backend;

use crate::support::*;

const SMALL: &str =
    "run gate-2d --particles 150 --fps 20 --probe-rate 130 --format csv,vtu --backend cpu";

fn own_scene(name: &str) -> String {
    format!("{}/tests/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR"))
}

/// Each file of a run that does not hold wall times, by its name.
fn results(run: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let all =
        [run.to_owned(), run.join("frames")].into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    let files =
        all.map(|it| it.unwrap().path()).filter(|it| it.is_file() && !it.ends_with("summary.json"));
    files.map(|it| (it.strip_prefix(run).unwrap().to_owned(), fs::read(it).unwrap())).collect()
}

#[track_caller]
fn assert_same_results(folder: &Path, label: &str) {
    let [whole, broken] = ["whole", "broken"].map(|it| results(&folder.join(it)));
    assert!(whole.keys().eq(broken.keys()) && whole.len() > 3, "{label}: {:?}", broken.keys());
    whole.iter().for_each(|(name, bytes)| assert!(broken[name] == *bytes, "{label}: {name:?}"));
    let [whole, broken] = ["whole", "broken"].map(|it| {
        let text = fs::read_to_string(folder.join(it).join("summary.json")).unwrap();
        let summary: serde_json::Value = serde_json::from_str(&text).unwrap();
        ["status", "state_hash", "steps", "worst_mean_compression", "emitted"]
            .map(|key| summary[key].clone())
    });
    assert_eq!(whole, broken, "{label}");
}

fn checkpoints(run: &Path) -> Vec<PathBuf> {
    let all =
        fs::read_dir(run.join("checkpoints")).into_iter().flatten().map(|it| it.unwrap().path());
    let mut all: Vec<PathBuf> =
        all.filter(|it| it.extension().is_some_and(|it| it == "malja")).collect();
    all.sort();
    all
}

#[test]
fn an_extended_run_has_the_bits_of_an_unbroken_one_on_every_backend() {
    let folder = folder();
    let scenes = [
        (own_scene("bodies"), ""),
        (own_scene("bodies-2d"), "--method dfsph"),
        (own_scene("beads"), ""),
        (own_scene("beads-2d"), ""),
        // As a hardware GPU has it.
        (own_scene("poured-2d"), "--textures off --set solver.density_method=continuity"),
        (own_scene("poured"), "--method dfsph"),
        (own_scene("flooded-2d"), ""),
        ("orbit".to_owned(), "--integrator adaptive"),
    ];
    let runs =
        all_backends().into_iter().flat_map(|it| scenes.iter().map(move |scene| (it, scene)));
    // In 3D a start takes seconds on a software adapter, and pouring does on the reference.
    let is_quick = |(backend, (scene, _)): &(Backend, &(String, _))| match backend {
        Backend::Gpu => scene.contains("2d") || scene == "orbit",
        Backend::Reference => !scene.ends_with("poured.toml"),
        _ => true,
    };
    for (backend, (scene, changes)) in runs.filter(is_quick) {
        let line = format!(
            "run {scene} {changes} --fps 200 --format csv --force --backend {}",
            backend.name()
        );
        malja(&folder, &format!("{line} --duration 0.016 --out whole")).exits(0);
        malja(&folder, &format!("{line} --duration 0.0073 --out broken")).exits(0);
        malja(&folder, "resume broken --duration 0.016")
            .exits(0)
            .says(&[backend.name(), "going on from"]);
        assert_same_results(&folder, &line);
    }
}

#[cfg(unix)]
#[test]
fn twenty_kills_at_random_moments_change_no_file() {
    let folder = folder();
    let line = format!("{SMALL} --duration 6 --checkpoint-every 0.07 --threads 1");
    malja(&folder, &format!("{line} --out whole")).exits(0);
    let (mut dice, mut frame) = (Dice(9), 0);
    for kill in 0..20 {
        let words =
            if kill == 0 { format!("{line} --out broken") } else { "resume broken".to_owned() };
        let mut child =
            command(&folder, &words).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // Every third dies at its start, while it reads the checkpoint or mends the folder.
        if kill % 3 != 2 {
            frame += 1 + dice.below(4);
            let awaited = folder.join(format!("broken/frames/particles_{frame:05}.vtu"));
            while !awaited.exists() {
                assert!(child.try_wait().unwrap().is_none() || awaited.exists());
                std::thread::yield_now();
            }
        }
        std::thread::sleep(std::time::Duration::from_micros(dice.below(if kill % 3 == 2 {
            30_000
        } else {
            3000
        })));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    malja(&folder, "resume broken").exits(0);
    assert_same_results(&folder, "killed");
    malja(&folder, "resume broken").exits(0);
    assert_same_results(&folder, "resumed after its end");
    assert_eq!(checkpoints(&folder.join("broken")).len(), 2);
}

#[test]
fn a_damaged_checkpoint_is_refused_by_name_and_the_one_before_is_used() {
    let folder = folder();
    let line = format!("{SMALL} --duration 0.3 --checkpoint-every 0.1");
    malja(&folder, &format!("{line} --out whole")).exits(0);
    let damages: [fn(&mut Vec<u8>); 4] =
        [|it| it.truncate(it.len() / 2), |it| it.clear(), |it| it[2000] ^= 1, |it| it[16] = 3];
    for damage in damages {
        malja(&folder, &format!("{line} --out broken --force")).exits(0);
        let last = checkpoints(&folder.join("broken")).pop().unwrap();
        let mut bytes = fs::read(&last).unwrap();
        damage(&mut bytes);
        fs::write(&last, bytes).unwrap();
        let name = last.file_name().unwrap().to_str().unwrap();
        malja(&folder, "resume broken").exits(0).says(&[name, "cut short or altered", "t = 0.2 s"]);
        assert_same_results(&folder, name);
    }
    // One that cannot be read may be sound, so nothing after it is removed.
    let unreadable = folder.join("broken/checkpoints/checkpoint_00099.malja");
    fs::create_dir(&unreadable).unwrap();
    malja(&folder, "resume broken").exits(2).says(&["00099.malja: cannot read it", "remove it"]);
    fs::remove_dir(unreadable).unwrap();
    checkpoints(&folder.join("broken")).iter().for_each(|it| fs::write(it, "malja").unwrap());
    malja(&folder, "resume broken").exits(2).says(&["no checkpoint", "to start again"]);
    assert_same_results(&folder, "refused");
    malja(&folder, "resume whole --duration 0.1").exits(2).says(&["already at t = 0.3 s"]);
    fs::write(folder.join("a.gif"), "").unwrap();
    malja(&folder, "resume whole --video a.gif").exits(2).says(&["cannot be continued"]);
    malja(&folder, "resume whole/frames").exits(2).says(&["no checkpoint"]);
    malja(&folder, "resume nowhere").exits(2).says(&["no folder"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_folder_that_cannot_be_written_keeps_the_last_checkpoint() {
    let folder = folder();
    let line = format!("{SMALL} --checkpoint-every 0.1");
    malja(&folder, &format!("{line} --duration 0.5 --out whole")).exits(0);
    // Every write to /dev/full finds the disk full.
    for name in ["summary.json", "stats.csv", "scene.toml"] {
        malja(&folder, &format!("{line} --duration 0.2 --out broken --force")).exits(0);
        let (last, trap) = (
            checkpoints(&folder.join("broken")).pop().unwrap(),
            folder.join(format!("broken/{name}.unfinished")),
        );
        let bytes = fs::read(&last).unwrap();
        std::os::unix::fs::symlink("/dev/full", &trap).unwrap();
        malja(&folder, "resume broken --duration 0.5").exits(1).says(&[
            "cannot write",
            name,
            "No space left",
        ]);
        assert_eq!(fs::read(&last).unwrap(), bytes);
    }
    // A limit on the size of files lets the frames through, and cuts the next checkpoint short.
    let limited = format!(
        "trap '' XFSZ; exec prlimit --fsize={} \"$0\" resume broken --duration 0.5",
        fs::metadata(&checkpoints(&folder.join("broken"))[1]).unwrap().len() + 200
    );
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &limited, env!("CARGO_BIN_EXE_malja")]).current_dir(&folder);
    Printed::from(shell.output().unwrap())
        .exits(1)
        .says(&["cannot write", "`malja resume broken` goes on"]);
    malja(&folder, "resume broken").exits(0);
    assert_same_results(&folder, "after a full disk");
    malja(&folder, &format!("{line} --out /proc/malja"))
        .exits(1)
        .says(&["cannot write /proc/malja"]);
}

#[test]
fn a_run_goes_on_without_its_inputs_and_on_another_backend() {
    let folder = folder();
    let [mesh, motion] = ["tank.obj", "shake.csv"].map(|it| folder.join(it));
    let rest = "[[solid]]\nshape.mesh.file = 'tank.obj'\nmotion.table.file = 'shake.csv'\n[[probe]]\nlevel.at = [0.05, 0]";
    let text = format!(
        "dimensions = 2\n[[solid]]\ncontainer = true\n{}\n[[fluid]]\n{}\n{rest}",
        cuboid(2, [0.0; 3], [1.0; 3]),
        cuboid(2, [0.0; 3], [0.4; 3])
    );
    fs::write(folder.join("mine.toml"), text).unwrap();
    fs::write(&mesh, "v 0.5 0 0\nv 0.7 0 0\nv 0.6 0.2 0\nf 1 2 3\n").unwrap();
    fs::write(&motion, "time,x\n0,0\n0.5,0.1\n").unwrap();
    let line = "run mine.toml --particles 100 --fps 20 --format csv --backend cpu";
    malja(&folder, &format!("{line} --duration 0.3 --out whole")).exits(0);
    malja(&folder, &format!("{line} --duration 0.1 --out first")).exits(0);
    [mesh, motion].iter().for_each(|it| fs::remove_file(it).unwrap());
    let last = checkpoints(&folder.join("first")).pop().unwrap();
    for backend in all_backends() {
        let out = folder.join(backend.name());
        fs::create_dir_all(out.join("checkpoints")).unwrap();
        fs::copy(&last, out.join("checkpoints").join(last.file_name().unwrap())).unwrap();
        let line = format!("resume {0} --backend {0} --duration 0.3 --json", backend.name());
        assert_eq!(malja(&folder, &line).exits(0).json()["backend"], backend.name());
        let [own, whole] = [&out, &folder.join("whole")].map(|it| table(&it.join("stats.csv")).1);
        assert_eq!((own.len(), &own[..3]), (whole.len(), &whole[..3]));
        assert!((own[6][2] - whole[6][2]).abs() < 1e-4, "{backend:?}: {own:?}");
    }
    fs::write(folder.join("first/scene-input-00001.csv"), "mended").unwrap();
    malja(&folder, "resume first").exits(0).says(&["scene-input-00001-edited-1.csv"]);
    assert_eq!(fs::read(folder.join("first/scene-input-00001-edited-1.csv")).unwrap(), b"mended");
    assert!(!folder.join("first/scene-input-00000-edited-1.obj").exists());
}

#[test]
fn what_a_user_saves_into_the_folder_harms_no_run_and_is_not_lost() {
    let folder = folder();
    let line = format!("{SMALL} --duration 6 --threads 1");
    malja(&folder, &format!("{line} --out whole")).exits(0);
    let mut child = command(&folder, &format!("{line} --out broken"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !folder.join("broken/frames/particles_00003.vtu").exists() {
        assert!(child.try_wait().unwrap().is_none());
    }
    fs::write(folder.join("broken/stats.csv"), "time\n").unwrap();
    assert!(child.wait().unwrap().success());
    let scene = fs::read_to_string(folder.join("broken/scene.toml")).unwrap() + "[[damper]]\n";
    fs::write(folder.join("broken/scene.toml"), &scene).unwrap();
    malja(&folder, "resume broken").exits(0).says(&["scene-edited-1.toml", "cpu on 1 thread"]);
    fs::rename(folder.join("broken/scene-edited-1.toml"), folder.join("kept")).unwrap();
    assert_eq!(fs::read_to_string(folder.join("kept")).unwrap(), scene);
    assert_same_results(&folder, "saved over");
}

/// Between them they hold each kind of state, and were written on each backend.
#[test]
fn checkpoints_of_format_1_open() {
    let (folder, stored) =
        (folder(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints"));
    let backends = all_backends();
    for (name, backend) in
        ["bodies", "mixed", "smooth"].into_iter().zip(backends.iter().rev().cycle())
    {
        let (out, expected) =
            (folder.join(name), table(&stored.join(format!("format-1-{name}.csv"))));
        fs::create_dir_all(out.join("checkpoints")).unwrap();
        fs::copy(
            stored.join(format!("format-1-{name}.malja")),
            out.join("checkpoints/checkpoint_00001.malja"),
        )
        .unwrap();
        malja(&folder, &format!("resume {name} --backend {} --duration 0.1", backend.name()))
            .exits(0);
        let (header, rows) = table(&out.join("stats.csv"));
        // The rows that it holds come back whole; the flow after them is free to be improved.
        assert_eq!(
            (header, rows.len(), &rows[..3]),
            (expected.0.clone(), expected.1.len(), &expected.1[..3])
        );
        let (last, stored) = (&rows[rows.len() - 1], &expected.1[rows.len() - 1]);
        let is_near =
            |column: usize| (last[column] - stored[column]).abs() <= 0.02 * stored[column].abs();
        assert!(last[1] == stored[1] && [2, 3, 4, 6].into_iter().all(is_near), "{name}: {last:?}");
        // The continuity scheme has been replaced, so the kinetic energy that this run gains after
        // the checkpoint is that of an unbroken run of the present one.
        if name == "smooth" {
            malja(&folder, "run smooth/scene.toml --backend cpu --out unbroken").exits(0);
            let unbroken = table(&folder.join("unbroken/stats.csv")).1;
            let [gain, expected_gain] = [&rows, &unbroken].map(|it| it[5][5] - it[2][5]);
            assert!((gain / expected_gain - 1.0).abs() < 0.02, "{gain} J for {expected_gain}");
        } else {
            assert!(is_near(5), "{name}: {last:?}");
        }
        assert_eq!(table(&out.join("probes.csv")).1.len(), rows.len());
    }
}
