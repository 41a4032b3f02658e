//! The sound speed and the time step of each tick, from the measured flow and from the motions
//! that are about to happen. It runs on the host only, in solver units.

use glam::DVec3;

use crate::geometry::{Bounds, Solids};
use crate::physics::{
    Acoustics, IMPACT_COMPRESSION, MEAN_COMPRESSION_TARGET, Model, Settings, SoundSpeedRange,
    State, Stirring, Totals, Units, compute_bulk_mach_number, surface_points,
};
use crate::scene::Definition;

/// Factor on the sound speed that a predicted impact needs, for the speed gained before it.
const IMPACT_MARGIN: f64 = 1.25;
/// Of the fastest particle, and of the fastest that something unpredictable could make one.
const MAX_MACH_NUMBER: f64 = 0.6;
const POSSIBLE_MACH_NUMBER: f64 = 0.4;
/// Factor on the rms speed of all particles, which stands for the bulk speed in jets and sheets.
const RMS_SPEED_FACTOR: f64 = 1.25;
/// The fraction of the particles that counts as interior at least, in a mean over the interior.
const MIN_INTERIOR_FRACTION: f64 = 0.2;
/// Lowest ratio of a tick's sound speed to the last tick's.
const DECAY_PER_TICK: f64 = 0.985;
/// Ticks over which given motions are differentiated, to each side.
const LOOKAHEAD_TICKS: f64 = 1.5;
/// Time constant, in ticks, with which a closed liquid's mean pressure returns to its first value.
/// It must be well above the two ticks by which the measurement is late.
const MEAN_PRESSURE_TICKS: f64 = 8.0;

/// What the totals at the end of one tick say about the flow.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlowMetrics {
    /// The mean of max(pressure, 0), and the mean of the pressure.
    pub positive_pressure: f64,
    pub mean_pressure: f64,
    /// Relative to `Model::frame_velocity`: the 8-norm over the interior, and the maximum.
    pub bulk_speed: f64,
    pub max_speed: f64,
    /// The fraction of the interior that is in free flight, and that times its mean speed.
    pub ballistic_fraction: f64,
    pub ballistic_speed: f64,
}

pub struct AcousticController {
    /// `None` if the scene fixes the sound speed.
    range: Option<SoundSpeedRange>,
    compression: f64,
    /// The square root of the heaviest liquid's mass.
    speed_factor: f64,
    /// The speed that a user, a program, a free body or a bead can give the liquid without notice.
    flow_speed: f64,
    is_unpredictable: bool,
    initial_mean_pressure: f64,
    liquid_size: DVec3,
    /// The solids at the start, and for each with a given motion its index and its surface points.
    solids: Solids,
    moving_solids: Vec<(usize, Vec<(DVec3, DVec3)>)>,
}

impl FlowMetrics {
    /// `sound_speed` is that of the step that `totals` belong to.
    pub fn new(totals: &Totals, sound_speed: f64) -> Self {
        let (flow, count) = (&totals.flow, totals.particles.max(1) as f64);
        let interior = flow.interior.max(MIN_INTERIOR_FRACTION * count);
        let rms_speed = (flow.speed_squared / count).sqrt();
        Self {
            positive_pressure: sound_speed.powi(2) * totals.mean_compression(),
            mean_pressure: flow.pressure / count,
            bulk_speed: (sound_speed * (flow.mach_power / interior).powf(0.125))
                .max(RMS_SPEED_FACTOR * rms_speed),
            max_speed: flow.max_speed_squared.sqrt(),
            ballistic_fraction: flow.ballistic_count / interior,
            ballistic_speed: flow.ballistic_speed / interior,
        }
    }
}

impl AcousticController {
    pub fn new(
        definition: &Definition,
        (units, settings): (Units, &Settings),
        model: &Model,
        states: &[State],
    ) -> Self {
        let extent = definition.extent();
        let extent = Bounds { min: units.to_solver(extent.min), max: units.to_solver(extent.max) };
        let solids = model.walls.solids.clone();
        let moving = solids.0.iter().enumerate().filter(|(_, solid)| solid.motion.is_some());
        let liquid = Bounds::around(states.iter().map(|state| state.position));
        Self {
            range: settings.sound_speed_range,
            compression: definition.solver.compression,
            speed_factor: definition.quickening(),
            flow_speed: settings.flow_speed / units.spacing,
            is_unpredictable: definition.is_unpredictable(),
            initial_mean_pressure: states.iter().map(|state| state.memory).sum::<f64>()
                / states.len().max(1) as f64,
            liquid_size: if liquid.is_empty() { model.extent } else { liquid.size() },
            moving_solids: moving
                .map(|(index, solid)| (index, surface_points(&solid.shape, extent)))
                .collect(),
            solids,
        }
    }

    /// The acoustics and the longest stable step of the tick that starts at `time`.
    ///
    /// `metrics` are up to `age` seconds old by the end of that tick.
    pub fn plan_tick(
        &self,
        model: &Model,
        previous: Acoustics,
        metrics: FlowMetrics,
        [time, tick_length, age]: [f64; 3],
    ) -> (Acoustics, f64) {
        let liquid = &model.liquid;
        let Some(scheme) = &liquid.scheme else { return (previous, f64::MAX) };
        let gained_speed = self.speed_factor * age * liquid.gravity.length();
        let relative_speed = metrics.max_speed + gained_speed;
        let mut acoustics = previous;
        if let Some(range) = self.range {
            let compression = self.compression;
            let is_unpredictable = self.is_unpredictable || model.is_handled;
            let possible_speed = f64::from(is_unpredictable) * self.speed_factor * self.flow_speed;
            // In an overfilled container the pressure rises with the sound speed, without end.
            let pressure = metrics.positive_pressure.min(range.max_pressure);
            let falling_speed = metrics.ballistic_speed + metrics.ballistic_fraction * gained_speed;
            let impact_speed = (IMPACT_MARGIN * falling_speed)
                .max(f64::from(time == 0.0) * range.first_impact_speed);
            let candidates = [
                (pressure / (MEAN_COMPRESSION_TARGET * compression)).sqrt(),
                metrics.bulk_speed / compute_bulk_mach_number(compression),
                relative_speed / MAX_MACH_NUMBER,
                possible_speed / POSSIBLE_MACH_NUMBER,
                IMPACT_COMPRESSION * impact_speed / compression,
                self.speed_factor * self.predict_wall_demand(model, time, tick_length),
            ];
            let ratio = candidates.into_iter().fold(0.0, f64::max) / liquid.sound_speed;
            acoustics.sound_speed_ratio =
                ratio.max(DECAY_PER_TICK * previous.sound_speed_ratio).max(1.0);
        }
        if liquid.flooded {
            let drift = metrics.mean_pressure - self.initial_mean_pressure;
            acoustics.pressure_rate = -drift / (MEAN_PRESSURE_TICKS * 0.5 * age);
        }
        let sound_speed = acoustics.sound_speed_ratio * liquid.sound_speed;
        let dt = scheme.compute_stable_step(sound_speed, relative_speed / self.speed_factor);
        (acoustics, dt)
    }

    /// The sound speed that the given motions of the next few ticks need.
    fn predict_wall_demand(&self, model: &Model, time: f64, tick_length: f64) -> f64 {
        let span = LOOKAHEAD_TICKS * tick_length;
        let vessel = model.vessel.map(|index| &self.solids.0[index]);
        let frame_velocity = vessel
            .and_then(|it| Some(it.motion.as_ref()?.drive(it.shape.center, time + span, span)))
            .map_or(DVec3::ZERO, |drive| drive.velocity);
        let demand = |(index, points): &(usize, Vec<(DVec3, DVec3)>)| {
            let mut stirring = Stirring::default();
            stirring.add_sample(
                &self.solids.0[*index],
                points,
                (time + span, span),
                frame_velocity,
            );
            let length = self.liquid_size.dot(stirring.direction.abs());
            let mut for_load = (stirring.acceleration * length / self.compression).sqrt();
            // The vessel has no velocity in its own frame, which would bound its impact.
            if model.vessel != Some(*index) {
                let for_impact = 2.0 * IMPACT_COMPRESSION * stirring.pushing_speed;
                for_load = for_load.min(for_impact / self.compression);
            }
            let speed = stirring.pushing_speed.max(stirring.dragging_speed);
            for_load.max(speed / compute_bulk_mach_number(self.compression))
        };
        self.moving_solids.iter().map(demand).fold(0.0, f64::max)
    }
}
