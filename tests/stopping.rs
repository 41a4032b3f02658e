//! Runs that cannot start or cannot go on say why, and leave whole files.

use std::path::Path;

use malja::{Error, Particle, Simulation};

use crate::support::*;

/// Reads every file of a run. Returns its status and its number of frames.
fn read_run(out: &Path) -> (String, usize) {
    let frames = std::fs::read_dir(out.join("frames")).unwrap();
    let frames: Vec<_> = frames.map(|file| table(&file.unwrap().path())).collect();
    assert_eq!(table(&out.join("stats.csv")).1.len(), frames.len());
    let summary = std::fs::read_to_string(out.join("summary.json")).unwrap();
    let summary: serde_json::Value = serde_json::from_str(&summary).unwrap();
    (summary["status"].as_str().unwrap().to_owned(), frames.len())
}

#[test]
fn a_far_too_long_step_stops_with_time_cause_and_remedy() {
    let folder = folder();
    for (backend, scene) in all_backends().iter().flat_map(|it| [(it, "bowl"), (it, "bowl-2d")]) {
        let line = format!(
            "run {scene} --particles 1000 --set solver.time_step=0.016 --out out --force \
             --format csv \
             --backend {}",
            backend.name()
        );
        malja(&folder, &line).exits(1).says(&["diverged at t = 0.", "faster than", "`time_step`"]);
        let (status, frames) = read_run(&folder.join("out"));
        assert!(status == "diverged" && frames > 0);
    }
}

#[test]
fn the_library_refuses_what_is_not_a_sane_number() {
    let scene = scene("dam-break", "solver.particles=100");
    for backend in all_backends() {
        for bad in [f64::NAN, f64::INFINITY, 1e30, -1e30] {
            for particle in [Particle::new([bad; 3], [0.0; 3]), Particle::new([0.1; 3], [bad; 3])] {
                let refusal =
                    Simulation::with_particles(&scene, &backend.into(), &[particle]).err();
                assert!(refusal.unwrap().to_string().contains("particle 0 at t = 0 s"));
            }
            assert!(scene.with("fluid.0.velocity", &format!("[{bad:e}, 0, 0]")).is_err());
        }
        let mut simulation = start(&scene, backend);
        for bad in [f64::NAN, -1.0, 1e30] {
            assert!(matches!(simulation.advance(bad), Err(Error::Input { .. })));
        }
        simulation.advance(0.1).unwrap();
    }
}

#[test]
fn a_diverged_simulation_keeps_saying_so() {
    for backend in all_backends() {
        let scene = scene("bowl-2d", "solver.particles=1000; solver.time_step=0.016");
        let mut simulation = start(&scene, backend);
        assert!(matches!(simulation.advance(5.0), Err(Error::Diverged { .. })));
        assert!(matches!(simulation.advance(0.1), Err(Error::Diverged { .. })));
        assert!(matches!(simulation.particles(), Err(Error::Diverged { .. })));
    }
}

#[test]
fn a_count_that_cannot_fit_is_refused_with_one_that_does() {
    let folder = folder();
    for backend in all_backends() {
        for size in ["--particles 50G", "--spacing 1e-6"] {
            let line = format!("run {size} --out out --backend {}", backend.name());
            malja(&folder, &line).exits(2).says(&["do not fit", "at most"]);
            assert!(!folder.join("out").exists());
        }
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_whole_files() {
    use std::process::{Command, Stdio};

    let folder = folder();
    let mut run =
        command(&folder, "run bowl --particles 3000 --duration 1000 --format csv --out out");
    let child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("a third frame", || folder.join("out/frames/particles_00002.csv").exists());
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    Printed::from(child.wait_with_output().unwrap()).exits(130).says(&["interrupted at t = "]);
    let (status, frames) = read_run(&folder.join("out"));
    assert!(status == "interrupted" && frames >= 3);
    let duration = format!("--duration {} --json", (frames + 1) as f64 / 60.0);
    let [resumed, whole] = ["resume out", "run bowl --particles 3000"]
        .map(|line| malja(&folder, &format!("{line} {duration}")).exits(0).json());
    assert_eq!(resumed["state_hash"], whole["state_hash"]);
    assert_eq!(read_run(&folder.join("out")), ("done".to_owned(), frames + 2));
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlasts_a_hang_up_and_two_sigterms_at_once_leave_a_checkpoint() {
    use std::process::{Command, Stdio};

    let folder = folder();
    let line = "run bowl --particles 3000 --duration 1000 --format csv --backend cpu --out out";
    let mut run = Command::new("nohup");
    run.arg(env!("CARGO_BIN_EXE_malja")).args(line.split(' ')).current_dir(&folder);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let id = child.id();
    let send =
        |line: String| assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    let frames = || std::fs::read_dir(folder.join("out/frames")).map_or(0, Iterator::count);
    wait_until("a frame", || frames() > 0);
    send(format!("kill -HUP {id}"));
    let later = frames() + 5;
    wait_until("more frames", || frames() >= later || child.try_wait().unwrap().is_some());
    assert!(child.try_wait().unwrap().is_none());
    // Signals of two kinds are never merged on their way.
    send(format!("kill -TERM {id}; kill -INT {id}; kill -TERM {id}; true"));
    Printed::from(child.wait_with_output().unwrap()).exits(130).says(&["interrupted at t = "]);
    assert_eq!(read_run(&folder.join("out")).0, "interrupted");
    assert!(folder.join("out/checkpoints/checkpoint_00001.malja").exists());
}
