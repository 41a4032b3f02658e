//! The same scene gives the same bits.

use malja::{Backend, Options, Simulation};

use crate::support::*;

/// The first has several batches of the `cpu` backend's sort.
const SCENES: [(&str, &str); 3] = [
    ("bowl", "solver.particles=9000"),
    ("bowl-2d", "solver.particles=2000"),
    ("bowl-2d", "solver.particles=1500; solver.method=dfsph; solver.compression=0.001"),
];

fn hash((name, changes): (&str, &str), options: &Options) -> u64 {
    let mut simulation = Simulation::new(&scene(name, changes), options).unwrap();
    simulation.advance(0.05).unwrap();
    simulation.state_hash().unwrap()
}

#[test]
fn cpu_repeats_at_any_thread_count() {
    for name in SCENES {
        let hashes = [1, 2, 7].map(|threads| {
            let mut options = Options::from(Backend::Cpu);
            options.threads = Some(threads);
            hash(name, &options)
        });
        assert_eq!(hashes, [hashes[0]; 3]);
    }
}

#[test]
fn gpu_repeats_at_any_workgroup_size() {
    let scenes = [("bowl", "solver.particles=2500"), SCENES[1], SCENES[2]];
    for name in scenes.into_iter().filter(|_| has_gpu()) {
        let hashes = [None, None, Some(32)].map(|size| {
            let mut options = Options::from(Backend::Gpu);
            options.workgroup_size = size;
            hash(name, &options)
        });
        assert_eq!(hashes, [hashes[0]; 3]);
    }
}

#[test]
fn the_flow_is_the_same_however_time_is_sliced() {
    for (backend, solver) in all_backends().into_iter().flat_map(|it| [(it, 0), (it, 2)]) {
        let scene = scene("bowl-2d", &format!("solver.particles=40; {}", SOLVERS[solver]));
        let endings = [1, 60, 120, 288].map(|calls| {
            let mut simulation = start(&scene, backend);
            let first = simulation.state_hash().unwrap();
            for _ in 0..calls {
                simulation.advance(0.0).unwrap();
                simulation.advance(2.0 / f64::from(calls)).unwrap();
            }
            assert_ne!(simulation.state_hash().unwrap(), first);
            (simulation.time(), simulation.state_hash().unwrap())
        });
        assert_eq!(endings, [(2.0, endings[0].1); 4], "{backend:?}");
    }
}
