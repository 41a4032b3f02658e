//! The `Solids` stage of both backends on the processor. Twin of `shaders/bodies/move.wgsl`.

use glam::DVec3;

use crate::physics::{Contact, Kept, Model, Purpose, Step, Touches, Twist, neighbours, touches};

/// The contacts of each feeler, where the last step ended.
#[derive(Default)]
pub struct Rigid(pub Vec<Touches>);

impl Rigid {
    /// Contacts that are not those of these feelers stay as the last `step` found them.
    pub fn restore(&mut self, model: &mut Model, kept: &Kept) {
        model.bodies.states.clone_from(&kept.bodies);
        let contacts = &kept.extras.contacts;
        let mut sides = contacts.iter().flatten().flatten().flat_map(Contact::sides);
        if contacts.len() == self.0.len() && sides.all(|(body, _)| body < kept.bodies.len()) {
            self.0.clone_from(contacts);
        }
    }

    /// Moves the bodies by the loads on them, which it clears. Returns whether all is still sound.
    pub fn step(&mut self, model: &mut Model, step: &Step) -> bool {
        if !model.bodies.any() {
            return true;
        }
        if step.purpose == Purpose::Flow {
            self.advance(model, step);
        }
        model.bodies.states.iter_mut().for_each(|state| state.load = Twist::default());
        model.bodies.place(&mut model.walls.solids, step.purpose);
        let near = neighbours(&model.walls.solids, step);
        self.0.resize(model.bodies.feelers.len(), Touches::default());
        for (feeler, kept) in model.bodies.feelers.iter().zip(&mut self.0) {
            if near[feeler.0] != Default::default() || kept[0].is_some() {
                *kept = touches(model, feeler, near[feeler.0], kept, step);
            }
        }
        let limit = model.body_speed_limit(step.dt);
        model
            .bodies
            .states
            .iter()
            .all(|it| (it.velocity.abs() + it.spin.abs()).cmple(DVec3::splat(limit)).all())
    }

    fn advance(&mut self, model: &mut Model, step: &Step) {
        let (bodies, gravity) = (&mut model.bodies, model.liquid.gravity);
        let all = bodies.each.iter().zip(&bodies.states).zip(&bodies.commands);
        let pushes: Vec<Twist> = all
            .map(|((body, state), command)| command.push(body, state, gravity, step.dt))
            .collect();
        let mut totals: Vec<Twist> =
            bodies.states.iter().zip(&pushes).map(|(state, push)| state.load + *push).collect();
        let mut contacts: Vec<&mut Contact> = self.0.iter_mut().flatten().flatten().collect();
        let mut counts = vec![0; totals.len()];
        contacts.iter().flat_map(|it| it.sides()).for_each(|(body, _)| counts[body] += 1);

        let mut changes: Vec<DVec3> = contacts.iter().map(|it| it.force).collect();
        for iteration in 0..=bodies.iterations {
            for (contact, change) in contacts.iter_mut().zip(&mut changes).filter(|_| iteration > 0)
            {
                let last = if iteration > 1 { *change } else { DVec3::ZERO };
                let force = contact.corrected(last, bodies, &totals, &counts, step);
                (*change, contact.force) = (force - contact.force, force);
            }
            for (contact, change) in contacts.iter().zip(&changes) {
                for (body, sign) in contact.sides() {
                    totals[body] = totals[body] + bodies.twist(body, contact.point, sign * change);
                }
            }
            if iteration > 0 && changes.iter().all(|change| *change == DVec3::ZERO) {
                break;
            }
        }

        let mut hardest = vec![None::<f64>; totals.len()];
        for contact in contacts.iter().filter(|it| it.force != DVec3::ZERO) {
            for (body, _) in contact.sides() {
                hardest[body] =
                    Some(hardest[body].unwrap_or(f64::MIN_POSITIVE).max(contact.velocity.length()));
            }
        }
        let mut mendings = vec![Twist::default(); totals.len()];
        for contact in &contacts {
            let force = contact.mending(bodies, &counts, step);
            for (body, sign) in contact.sides() {
                mendings[body] = mendings[body] + bodies.twist(body, contact.point, sign * force);
            }
        }
        let resting_speed = bodies.resting_speed(step);
        for (index, (body, state)) in bodies.each.iter().zip(&mut bodies.states).enumerate() {
            let (speed, unborne) = (hardest[index].unwrap_or(0.0), state.load.times(-1.0));
            state.driven =
                if speed > resting_speed { pushes[index] } else { totals[index] + unborne };
            state.touches = hardest[index].is_some();
            if state.hardest >= 0.0 || counts[index] == 0 {
                state.hardest = state.hardest.max(speed);
                state.lean = state.lean.max(f64::from(state.touches) * state.leaning(bodies.up));
            }
            match bodies.domain.contains(state.position) {
                true => body.advance(state, [totals[index], mendings[index]], step),
                false => state.stop(),
            }
        }
    }
}
