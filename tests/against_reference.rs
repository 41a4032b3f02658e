//! Each stage of `gpu` and `cpu` against the reference, from disordered states.

use malja::{Backend, Options, Scene};

use crate::support::*;

const SCENES: [&str; 2] = ["every-shape", "every-shape-2d"];
const DRIVEN: [&str; 4] = ["flooded", "flooded-2d", "stirred", "stirred-2d"];

/// The scenes here are small enough that no tolerance is widened for rounding.
fn assert_agrees(scene: &Scene, options: &Options) {
    let checks = malja::compare(scene, options).unwrap();
    let compared: Vec<&str> = checks.iter().map(|check| check.quantity).collect();
    for quantity in ["neighbours", "density", "acceleration", "displacement", "velocity"] {
        assert!(compared.contains(&quantity));
    }
    for check in checks {
        assert!(
            check.passed() && check.error <= 1e-4,
            "{check:?} {options:?}\n{}",
            scene.to_toml()
        );
    }
}

#[test]
fn every_kernel_agrees_at_every_kind_of_solid() {
    for backend in fast_backends() {
        // Each kernel meets both qualities, one in each dimension.
        for (index, kernel) in KERNELS.into_iter().enumerate() {
            for (name, quality) in SCENES.into_iter().zip(QUALITIES.into_iter().cycle().skip(index))
            {
                let changes = format!("solver.kernel={kernel}; solver.quality={quality}");
                assert_agrees(&scene(name, &changes), &backend.into());
            }
        }
    }
}

#[test]
fn accurate_water_agrees_with_moving_solids_periods_and_probes() {
    for backend in fast_backends() {
        for (name, kernel) in DRIVEN.into_iter().zip(KERNELS) {
            assert_agrees(&scene(name, &format!("solver.kernel={kernel}")), &backend.into());
        }
        for name in SCENES {
            assert_agrees(&scene(name, "solver.quality=accurate"), &backend.into());
        }
    }
}

#[test]
fn fast_water_agrees_with_moving_solids_periods_and_probes() {
    for (backend, name) in fast_backends().into_iter().flat_map(|it| DRIVEN.map(|name| (it, name)))
    {
        assert_agrees(&scene(name, "solver.quality=fast"), &backend.into());
    }
}

#[test]
fn dfsph_agrees_at_every_kind_of_solid_with_motions_periods_and_probes() {
    for backend in fast_backends() {
        for (name, kernel) in SCENES.into_iter().chain(DRIVEN).zip(KERNELS.into_iter().cycle()) {
            let changes = format!("solver.method=dfsph; solver.kernel={kernel}");
            assert_agrees(&scene(name, &changes), &backend.into());
        }
    }
}

/// Contacts turn the rounding of a gap into a speed, which widens the tolerance of the bodies' rates.
#[test]
fn bodies_and_meshes_agree() {
    let runs = [("bodies", "solver.quality=accurate"), ("bodies-2d", "solver.method=dfsph")];
    for (backend, (name, solver)) in
        fast_backends().into_iter().flat_map(|it| runs.map(|run| (it, run)))
    {
        let checks = malja::compare(&scene(name, solver), &backend.into()).unwrap();
        let compared: Vec<&str> = checks.iter().map(|check| check.quantity).collect();
        assert!(compared.contains(&"body spin") && compared.contains(&"body load"));
        assert!(checks.iter().all(|it| it.passed() && it.tolerance < 2e-3), "{name}: {checks:?}");
    }
}

#[test]
fn lists_and_textures_agree_on_and_off() {
    let runs = [("flooded", "wcsph"), ("stirred-2d", "dfsph")];
    for (name, method) in runs.into_iter().filter(|_| has_gpu()) {
        for (lists, textures) in [(true, false), (false, false), (false, true), (true, true)] {
            let mut options = Options::from(Backend::Gpu);
            (options.lists, options.textures) = (Some(lists), Some(textures));
            assert_agrees(&scene(name, &format!("solver.method={method}")), &options);
        }
    }
}

/// Deep liquid, whose pressures cancel in the diffusion.
#[test]
fn rounding_alone_fails_no_comparison() {
    for backend in fast_backends() {
        let deep =
            tank(2, [0.04, 3.0, 0.0], 2.5, "", "solver.quality=accurate; solver.spacing=0.005");
        let checks = malja::compare(&deep, &backend.into()).unwrap();
        assert!(checks.iter().all(|it| it.passed() && it.tolerance < 0.02), "{checks:?}");
    }
}

#[test]
fn a_body_at_rest_fails_no_comparison() {
    let block =
        format!("[[solid]]\nmotion.free = {{}}\n{}", cuboid(2, [0.7, 0.0, 0.0], [0.9, 0.1, 0.0]));
    let scene =
        scene(&format!("{}{block}", scene("dam-break-2d", "solver.particles=200").to_toml()), "");
    for backend in fast_backends() {
        let checks = malja::compare(&scene, &backend.into()).unwrap();
        assert!(checks.iter().all(|it| it.passed()), "{checks:?}");
    }
}

#[test]
fn narrow_and_wide_kernels_agree() {
    for backend in fast_backends() {
        for (name, support) in SCENES.into_iter().zip([1.5, 3.7]) {
            assert_agrees(&scene(name, &format!("solver.support={support}")), &backend.into());
        }
    }
}

#[test]
fn odd_workgroup_sizes_agree() {
    for size in [1, 37, 256].into_iter().filter(|_| has_gpu()) {
        let mut options = Options::from(Backend::Gpu);
        options.workgroup_size = Some(size);
        assert_agrees(&scene("dam-break", "solver.particles=1500"), &options);
    }
}

#[test]
fn short_runs_end_where_the_references_do() {
    for name in SCENES.into_iter().chain(DRIVEN) {
        // Liquid at rest would first settle, for long enough that rounding reorders the particles.
        let velocity = vector(if name.ends_with("2d") { 2 } else { 3 }, [0.1, 0.0, 0.0]);
        let changes = format!("fluid.0.velocity={velocity}");
        let scene = scene(name, if SCENES.contains(&name) { &changes } else { "" });
        let mut reference = after(0.01, &scene, Backend::Reference);
        let expected = positions(&mut reference);
        for backend in fast_backends() {
            let found = positions(&mut after(0.01, &scene, backend));
            assert_eq!(found.len(), expected.len());
            let apart = quantile(found.iter().zip(&expected).map(|(a, b)| a.distance(*b)), 1.0);
            assert!(apart < 0.01 * reference.spacing(), "{name} on {backend:?}: {apart} m");
        }
    }
}
