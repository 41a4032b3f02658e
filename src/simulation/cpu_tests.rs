//! Tests of the `cpu` backend that need more than the public interface gives.

use glam::DVec3;

use super::compare::{compare_solver, disordered};
use super::{Check, Plan, Target};
use crate::cpu::Fast;
use crate::physics::{BeadState, Path, Phase, Purpose, Step};
use crate::scene::Scene;

/// The other tests run on the widest that this processor has.
#[test]
fn the_narrowest_registers_agree_with_the_reference() {
    let scenes = [
        (include_str!("../../tests/scenes/every-shape.toml"), "dfsph"),
        (include_str!("../../tests/scenes/flooded.toml"), "wcsph"),
        (include_str!("../../tests/scenes/stirred-2d.toml"), "wcsph"),
    ];
    for (text, method) in scenes {
        let scene = Scene::from_toml(text).unwrap().with("solver.method", method).unwrap();
        let mut plan = Plan::new(&scene, Target::Cpu { threads: 1 }).unwrap();
        let mut solver = Fast::new(&plan.model, &disordered(&plan, 1), 1).unwrap().narrowed();
        assert!(
            compare_solver(&mut solver, &mut plan, Default::default())
                .unwrap()
                .iter()
                .all(Check::passed)
        );
    }
}

/// The bead's next impact is looked for between this one and the step's end.
#[test]
fn rounding_puts_no_rebound_after_the_end_of_the_step() {
    let scene = Scene::builtin("ball-bowl").unwrap();
    let Plan { model, units, .. } = Plan::new(&scene, Target::Cpu { threads: 1 }).unwrap();
    let start = units.to_solver(DVec3::new(5.0, 0.26, 0.0));
    let state = BeadState { position: start, ..model.bead_states[0] };
    let mut rounded_up = 0;
    for case in 1..1000 {
        let dt = 1e-4 * (1.0 + f64::from(case).sqrt());
        let since = dt * f64::from(case) / 2001.0;
        rounded_up += u32::from(since + (dt - since) > dt);
        // An impact at `since` has shifted it into the floor, and it is on its way out.
        let free = Phase { position: start, velocity: DVec3::ZERO };
        let shift = -0.03 / units.spacing * DVec3::Y;
        let path = Path::new(&model, 0, &state, free, dt).deflected(since, DVec3::Y, shift, dt);
        let step = Step { dt, purpose: Purpose::Flow, ..Step::START };
        assert_eq!(path.rebound(&model, &step).unwrap().0.time, dt);
    }
    assert!(rounded_up > 0);
}
