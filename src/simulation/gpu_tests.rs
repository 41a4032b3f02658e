//! Tests of the `gpu` backend that need more than the public interface gives.

use glam::DVec3;

use super::compare::{compare_solver, disordered};
use super::{Backend, Check, Plan, Simulation, Target, compare_plan};
use crate::error::Error;
use crate::gpu::{Adapters, Gpu, GpuSolver, Layout, Source, Tuning};
use crate::physics::{Failure, Purpose, Solver, Stage, State, Step};
use crate::scene::Scene;
use crate::skip::skip;

/// On a device with these limits, if there is an adapter.
fn plan(scene: &Scene, limits: wgpu::Limits) -> Option<(Plan, Gpu)> {
    let adapters = Adapters::of(&Adapters::instance());
    let gpu = Gpu::open_with(adapters.choose(None).map_err(skip).ok()?, limits).unwrap();
    let target = Target::on(Some(&gpu), &Backend::Gpu.into()).unwrap();
    Some((Plan::new(scene, target).unwrap(), gpu))
}

fn source(plan: &Plan, gpu: &Gpu) -> Source {
    let tuning = Tuning { workgroup_size: 128, lists: true, textures: true };
    let layout = Layout::new(tuning, &plan.model, plan.seeded as usize, &gpu.device.limits());
    Source::new(&plan.model, layout)
}

fn every_shape() -> Scene {
    Scene::from_toml(include_str!("../../tests/scenes/every-shape.toml")).unwrap()
}

#[test]
fn a_wrong_constant_in_a_shader_fails_the_comparison() {
    assert_noticed(
        &every_shape().with("solver.quality", "fast").unwrap(),
        &[
            ("(4.0 * q + 1.0)", "(4.001 * q + 1.0)", "density"),
            ("-20.0 * GRADIENT_SCALE", "-20.02 * GRADIENT_SCALE", "acceleration"),
            ("e * (3.0 + e * (5.0", "e * (3.1 + e * (5.0", "acceleration"),
            ("f32(DIMENSIONS) + 2.0", "f32(DIMENSIONS) + 2.1", "acceleration"),
            ("return own.pressure_term", "return 1.005 * own.pressure_term", "acceleration"),
            (
                "change.xyz + params.gravity.xyz",
                "change.xyz + 1.1 * params.gravity.xyz",
                "displacement",
            ),
            ("1.0 - dot(aside, aside)", "0.9 - dot(aside, aside)", "neighbours"),
        ],
    );
}

#[test]
fn a_wrong_constant_of_accurate_water_fails_the_comparison() {
    let scene = Scene::from_toml(include_str!("../../tests/scenes/flooded.toml")).unwrap();
    // At the default support, no layer of particles lies in the band that this fault omits.
    let seam_fault = ("period - RADIUS", "period - 0.8 * RADIUS", "neighbours");
    assert_noticed(&scene.with("solver.support", "3").unwrap(), &[seam_fault]);
    assert_noticed(
        &scene,
        &[
            ("2.0 * viscosity * slope", "2.02 * viscosity * slope", "acceleration"),
            (
                "2.0 * face.distance * normal_gradient",
                "2.4 * face.distance * normal_gradient",
                "acceleration",
            ),
            ("params.diffusion * SCHEME", "1.005 * params.diffusion * SCHEME", "diffusion"),
            ("gradient -= slope", "gradient -= 1.002 * slope", "shift"),
            ("vec4f(-apart, 1.0)", "vec4f(-1.01 * apart, 1.0)", "weights"),
            ("(pressure + increase)", "(pressure + 1.1 * increase)", "force, volume"),
        ],
    );
}

#[test]
fn a_wrong_constant_at_a_free_surface_or_a_body_fails_the_comparison() {
    assert_noticed(
        &Scene::from_toml(include_str!("../../tests/scenes/bodies-2d.toml")).unwrap(),
        &[
            ("slope * normal_speed", "slope * 1.01 * normal_speed", "pressure"),
            ("0.5 * params.elapsed_time", "0.6 * params.elapsed_time", "pressure"),
            ("CORRECTION_RANGE / 32767.0", "CORRECTION_RANGE / 32000.0", "acceleration"),
            ("SURFACE_SPREAD * sums", "1.01 * SURFACE_SPREAD * sums", "interior"),
            ("spare_places(params.capacity + source)", "spare_places(params.capacity)", "interior"),
            ("-pressure * area", "-1.01 * pressure * area", "body load"),
        ],
    );
}

#[test]
fn a_wrong_constant_of_dfsph_fails_the_comparison() {
    assert_noticed(
        &stirred().with("solver.method", "dfsph").unwrap(),
        &[
            ("+ own.wall.w)", "+ 1.05 * own.wall.w)", "pressure"),
            ("twice + 3.0", "twice + 3.05", "pressure"),
            ("own.w * solving[i].wall.xyz", "1.01 * own.w * solving[i].wall.xyz", "acceleration"),
            ("-forgotten", "-0.99 * forgotten", "density's part"),
        ],
    );
}

#[test]
fn a_wrong_constant_of_pouring_fails_the_comparison() {
    let scene = Scene::from_toml(include_str!("../../tests/scenes/poured-2d.toml")).unwrap();
    let summed = scene.with("solver.quality", "fast").unwrap();
    assert_noticed(&summed, &[("TENSION_CONTRAST * abs(", "0.0 * abs(", "acceleration")]);
    let droplet = Scene::builtin("droplet").unwrap().with("solver.particles", "500").unwrap();
    assert_noticed(&droplet, &[("strength * normal", "1.02 * strength * normal", "acceleration")]);
    assert_noticed(
        &scene.with("solver.density_method", "continuity").unwrap(),
        &[
            ("2.0 * own.care * residual", "2.02 * own.care * residual", "acceleration"),
            ("due_at(site) - shape.half.y", "due_at(site) - 0.99 * shape.half.y", "displacement"),
            ("(first_id + rank) <<", "(first_id + rank + 1u) <<", "ids"),
        ],
    );
}

fn stirred() -> Scene {
    Scene::from_toml(include_str!("../../tests/scenes/stirred.toml")).unwrap()
}

#[test]
fn lists_that_overflow_lose_no_neighbour() {
    let Some((mut plan, gpu)) = plan(&stirred(), wgpu::Limits::default()) else { return };
    // Here some lists are too long, some just fit, and some have room to spare.
    let mut source = source(&plan, &gpu);
    source.layout.list_room = 14;
    let mut solver = GpuSolver::new(&gpu, &plan.model, &disordered(&plan, 1), source).unwrap();
    assert!(
        compare_solver(&mut solver, &mut plan, Default::default())
            .unwrap()
            .iter()
            .all(Check::passed)
    );
}

#[test]
fn lists_and_textures_give_way_where_they_do_not_fit() {
    let small = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 17,
        max_texture_dimension_2d: 1024,
        ..Default::default()
    };
    let scene = every_shape().with("solver.quality", "fast").unwrap();
    let Some((mut tight, _)) = plan(&scene, small) else { return };
    assert!(compare_plan(&mut tight, 1).unwrap().iter().all(Check::passed));
    let Some((roomy, _)) = plan(&scene, wgpu::Limits::default()) else { return };
    let bytes = [tight, roomy].map(|plan| Simulation::start(plan).unwrap().bytes_per_particle());
    assert!(bytes[0] + 96.0 <= bytes[1], "{bytes:?}");
}

/// The device decides this for itself, which `compare` leaves out.
#[test]
fn the_solves_end_where_the_references_do() {
    let changes =
        [("solver.particles", "600"), ("solver.method", "dfsph"), ("solver.compression", "2e-4")];
    let scene = Scene::builtin("dam-break-2d").unwrap();
    let scene = changes.iter().fold(scene, |scene, (key, value)| scene.with(key, value).unwrap());
    let Some((plan, _)) = plan(&scene, wgpu::Limits::default()) else { return };
    let most = f64::from(plan.settings.effort.most.iter().sum::<u32>());
    let plans = [plan, Plan::new(&scene, Target::Reference).unwrap()];
    let [found, expected] = plans.map(|plan| {
        let mut simulation = Simulation::start(plan).unwrap();
        simulation.take_steps(30).unwrap();
        simulation.iterations_per_step().unwrap()
    });
    assert!(3.0 < expected && expected < 0.8 * most, "{expected} of {most}");
    assert!((found / expected - 1.0).abs() < 0.05, "{found} for {expected}");
}

/// A software adapter is not timed so, and would leave this untried.
#[test]
fn a_step_between_timestamps_is_the_same_step() {
    let Some((plan, gpu)) = plan(&stirred(), wgpu::Limits::default()) else { return };
    let (model, dt) = (&plan.model, plan.clock.dt());
    let step = Step { dt, kick: dt, time: dt, purpose: Purpose::Flow, ..Step::START };
    let [plain, timed] = [false, true].map(|is_timed| {
        let mut solver =
            GpuSolver::new(&gpu, &plan.model, &plan.states, source(&plan, &gpu)).unwrap();
        solver.run(&Stage::of_start(model), &[Step::START]).unwrap();
        if is_timed {
            let laps = solver.run_by_timestamps(&Stage::of_step(model), step).unwrap();
            assert!(laps.is_none_or(|laps| laps.len() == 4));
        } else {
            solver.run(&Stage::of_step(model), &[step]).unwrap();
        }
        solver.states().unwrap()
    });
    assert!(plain == timed);
}

/// Each fault is a shader's text, what replaces it, and a quantity that must then fail.
fn assert_noticed(scene: &Scene, faults: &[(&'static str, &'static str, &str)]) {
    let Some((mut plan, gpu)) = plan(scene, wgpu::Limits::default()) else { return };
    for &(right, wrong, quantity) in faults {
        let mut source = source(&plan, &gpu);
        source.fault = Some((right, wrong));
        let mut solver = GpuSolver::new(&gpu, &plan.model, &disordered(&plan, 1), source).unwrap();
        let checks = compare_solver(&mut solver, &mut plan, Default::default()).unwrap();
        assert!(
            checks.iter().any(|it| it.quantity == quantity && !it.passed()),
            "{wrong}: {checks:?}"
        );
    }
}

#[test]
fn the_default_limits_of_webgpu_and_folded_dispatches_are_enough() {
    let limits = wgpu::Limits { max_compute_workgroups_per_dimension: 7, ..Default::default() };
    let Some((mut plan, _)) = plan(&every_shape(), limits) else { return };
    assert!(plan.seeded > 7 * 128);
    assert!(compare_plan(&mut plan, 1).unwrap().iter().all(Check::passed));
}

#[test]
fn a_crowd_too_large_for_a_shaders_loop_is_reported() {
    let scene = Scene::builtin("dam-break").unwrap();
    let Some((plan, gpu)) = plan(&scene, wgpu::Limits::default()) else { return };
    let at_one_point = |id| State { tag: id, position: DVec3::ZERO, ..State::default() };
    let states: Vec<State> = (0..3000).map(at_one_point).collect();
    let mut source = source(&plan, &gpu);
    source.fault = Some(("MOST_CANDIDATES = 32768u", "MOST_CANDIDATES = 2000u"));
    let mut solver = GpuSolver::new(&gpu, &plan.model, &states, source).unwrap();
    solver.run(&Stage::of_start(&plan.model), &[Step::START]).unwrap();
    solver.request_totals().unwrap();
    assert_eq!(solver.take_totals().unwrap().unwrap().failure, Some((Failure::Crowded, 0)));
}

#[test]
fn a_lost_device_stops_the_run_with_the_time() {
    let scene = Scene::builtin("bowl-2d").unwrap().with("solver.particles", "100").unwrap();
    let Some((plan, gpu)) = plan(&scene, wgpu::Limits::default()) else { return };
    let mut simulation = Simulation::start(plan).unwrap();
    simulation.advance(0.1).unwrap();
    gpu.device.destroy();
    let error = simulation.advance(0.1).unwrap_err();
    assert!(matches!(error, Error::Device { time: 0.1..0.12, .. }), "{error}");
    assert!(matches!(simulation.particles(), Err(Error::Device { .. })));
}
