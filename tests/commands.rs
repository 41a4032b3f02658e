//! The commands, when all goes well.

use std::fs;

use malja::Backend;

use crate::support::*;

const SMALL: &str =
    "run dam-break-2d --particles 150 --duration 0.11 --fps 20 --format csv --backend cpu";

#[test]
fn a_run_writes_its_frames_tables_and_summary() {
    let folder = folder();
    let summary = malja(&folder, &format!("{SMALL} --out out --json")).exits(0).json();
    let written = fs::read_to_string(folder.join("out/summary.json")).unwrap();
    assert_eq!(summary, serde_json::from_str::<serde_json::Value>(&written).unwrap());
    assert_eq!((&summary["status"], &summary["backend"]), (&"done".into(), &"cpu".into()));
    let promised = "format_version warnings adapter particles emitted removed spacing steps \
                    simulated_seconds step_seconds particle_steps_per_second bytes_per_particle \
                    worst_mean_compression time_step_limit state_hash";
    promised.split(' ').for_each(|key| assert!(!summary[key].is_null(), "{key}"));

    let (header, rows) = table(&folder.join("out/stats.csv"));
    assert_eq!(
        header,
        "time,particles,com_x,com_y,com_z,kinetic_energy,potential_energy,max_speed,mean_compression"
    );
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [0.0, 0.05, 0.1, 0.11]);
    assert_eq!(fs::read_dir(folder.join("out/frames")).unwrap().count(), 3);

    let (header, rows) = table(&folder.join("out/frames/particles_00002.csv"));
    assert_eq!(header, "id,x,y,z,vx,vy,vz,density,pressure");
    let scene = scene("dam-break-2d", "solver.particles=150; output.fps=20");
    let particles = after(0.1, &scene, Backend::Cpu).particles().unwrap();
    let expected = particles.iter().map(|it| {
        [&[it.id as f64][..], &it.position, &it.velocity, &[it.density, it.pressure]].concat()
    });
    assert!(expected.eq(rows));
}

#[test]
fn the_written_scene_repeats_the_run() {
    let folder = folder();
    let changes = "--kernel cubic-spline --support 2.5 --set fluid.0.density=800";
    let first = malja(&folder, &format!("{SMALL} {changes} --out out --json")).exits(0).json();
    let again = malja(&folder, "run out/scene.toml --backend cpu --json").exits(0).json();
    let plain = malja(&folder, &format!("{SMALL} --json")).exits(0).json();
    assert_eq!(first["state_hash"], again["state_hash"]);
    assert_ne!(first["state_hash"], plain["state_hash"]);
}

#[test]
fn force_replaces_a_run_and_nothing_else() {
    let folder = folder();
    malja(&folder, &format!("{SMALL} --out out")).exits(0);
    let own = ["out/notes.txt", "out/probes.csv", "out/frames/particles_best.csv"]
        .map(|it| folder.join(it));
    own.iter().for_each(|file| fs::write(file, "time,mine").unwrap());
    malja(&folder, &format!("{SMALL} --out out")).exits(2).says(&["--force"]);
    assert!(folder.join("out/frames/particles_00002.csv").exists());
    malja(&folder, &format!("{SMALL} --out out --force --duration 0.05")).exits(0);
    assert!(!folder.join("out/frames/particles_00002.csv").exists());
    assert!(own.iter().all(|file| file.exists()));

    fs::write(folder.join("scene.toml"), "mine").unwrap();
    malja(&folder, &format!("{SMALL} --out . --force")).exits(2).says(&["no run wrote"]);
    assert_eq!(fs::read_to_string(folder.join("scene.toml")).unwrap(), "mine");
}

#[test]
fn a_dry_run_and_a_run_without_out_write_nothing() {
    let folder = folder();
    for quality in ["fast", "accurate"] {
        let line = format!("{SMALL} --quality {quality} --json");
        let planned = malja(&folder, &format!("{line} --dry-run --out out")).exits(0).json();
        let done = malja(&folder, &line).exits(0).json();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        for key in ["particles", "time_step"] {
            assert_eq!(planned[key], done[key]);
        }
        // A step that follows the flow is at most the planned one.
        let [planned, done] = [planned, done].map(|it| it["steps"].as_u64().unwrap());
        assert!(planned == done || quality == "accurate" && planned < done, "{planned}, {done}");
    }
}

#[test]
fn later_settings_win() {
    let line = "run dam-break --dry-run --json --set solver.spacing=0.1 --particles 500";
    assert_eq!(malja(&folder(), line).exits(0).json()["particles"], 4 * 6 * 4);
}

#[test]
fn every_built_in_scene_prints_as_a_file_that_runs() {
    let folder = folder();
    let listed = malja(&folder, "scenes --json").exits(0).json();
    assert!(listed["scenes"].as_array().unwrap().len() >= 4);
    for entry in listed["scenes"].as_array().unwrap() {
        let name = entry["name"].as_str().unwrap();
        fs::write(folder.join("copy.toml"), malja(&folder, &format!("scenes {name}")).out).unwrap();
        let hashes = [name, "copy.toml"].map(|scene| {
            let line = format!("run {scene} --particles 300 --duration 0.01 --json");
            malja(&folder, &line).exits(0).json()["state_hash"].clone()
        });
        assert_eq!(hashes[0], hashes[1]);
    }
}

#[test]
fn compare_and_adapters_name_the_gpu() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    let adapter = &malja(&folder, "adapters --json").exits(0).json()["adapters"][0];
    let report = malja(&folder, "compare bowl-2d --backend gpu --json").exits(0).json();
    assert_eq!((&report["passed"], &report["adapter"]), (&true.into(), &adapter["name"]));
    assert!(adapter["max_particles"].as_u64().unwrap() >= 1_000_000);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_bare_malja_runs_the_bowl_and_view_fails() {
    let folder = folder();
    let printed = malja(&folder, "--particles 100 --duration 0.1 --json").exits(0);
    assert_eq!(printed.says(&["no window", "display"]).json()["scene"], "bowl");
    malja(&folder, "view").exits(1).says(&["no window", "malja run"]);
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_adapter_auto_takes_the_cpu_and_gpu_fails() {
    let folder = folder();
    let run = |backend: &str| -> Printed {
        let line = format!("run --particles 100 --duration 0.1 --backend {backend}");
        command(&folder, &line).env("WGPU_BACKEND", "metal").output().unwrap().into()
    };
    run("auto").exits(0).says(&["backend: cpu"]);
    run("gpu").exits(1).says(&["no GPU adapter", "--backend cpu"]);
}
