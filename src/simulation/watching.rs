//! The watch that a simulation keeps on its backend: totals that come late, and what follows from them.

use super::clock::Clock;
use super::{Plan, Simulation};
use crate::error::{Error, Result};
use crate::physics::{Acoustics, Failure, Step, StepLimit};
use crate::solver::sph::FlowMetrics;

/// Steps between two looks at the totals, counted from the start of each tick.
pub const STEPS_PER_LOOK: u64 = 16;

/// What the looks so far have shown.
#[derive(Clone, Copy, Default)]
pub struct Record {
    /// The greatest speeds of the liquid and of the beads at the end of the last two ticks that
    /// were seen, by their parity.
    pub(super) tick_speeds: [[f64; 2]; 2],
    /// With the corrected scheme: the flow at the same two times, and the current tick's acoustics.
    pub(super) tick_metrics: [FlowMetrics; 2],
    pub(super) acoustics: Acoustics,
    /// Of the pressure solves, or the attempts of the adaptive step, since the clock started.
    pub(super) iterations: u64,
    pub worst_mean_compression: f64,
    /// When a bead was first seen to outrun its list of neighbours.
    pub outran_at: Option<f64>,
}

/// Totals that were asked for and have not been taken.
pub struct Look {
    pub sent: u32,
    pub clock: Clock,
    /// The last step before it.
    pub last: Step,
}

impl Simulation {
    /// Fits the steps of the tick that now starts to the flow as it was one tick ago, so that the
    /// last tick need not be waited for.
    pub(super) fn pace_tick(&mut self) -> Result<()> {
        if !self.plan.settings.follows_flow() && self.plan.model.liquid.scheme.is_none() {
            // A resumed run may have begun with shorter ones.
            self.plan.clock.limit_step(f64::MAX);
            return Ok(());
        }
        let ticks = self.plan.clock.ticks;
        let is_recent = |look: &&Look| (look.clock.ticks + 1, look.clock.into_tick) > (ticks, 0);
        self.take_looks(self.looks.iter().filter(is_recent).count())?;
        let is_late = self.looks.front().is_some_and(|it| !is_recent(&it));
        let latest_metrics = self.measure_flow();
        let Plan { model, clock, settings, controller, .. } = &mut self.plan;
        let parity = (ticks as usize + 1) % 2;
        let (unseen, [liquid, beads], mut metrics) = match is_late {
            true => (
                clock.time() - self.seen_at + clock.tick_length(),
                self.totals.max_speeds(model),
                latest_metrics,
            ),
            false => (
                2.0 * clock.tick_length(),
                self.record.tick_speeds[parity],
                self.record.tick_metrics[parity],
            ),
        };
        let gained = unseen * model.liquid.gravity.length();
        let edited_speed = self.edits.recent_speed(clock.time() - unseen);
        let liquid = liquid.max(edited_speed);
        metrics.max_speed = metrics.max_speed.max(edited_speed);
        let times = [clock.time(), clock.tick_length(), unseen];
        let (acoustics, acoustic_step) =
            controller.plan_tick(model, self.record.acoustics, metrics, times);
        self.record.acoustics = acoustics;
        let acoustic_step = if settings.longest_move.is_some() { acoustic_step } else { f64::MAX };
        let limits = [
            (settings.longest_move, liquid + gained),
            (settings.longest_bead_move, beads + gained * model.beads.most_weight()),
        ];
        clock.limit_step(
            limits
                .iter()
                .filter_map(|(way, speed)| Some((*way)? / speed))
                .fold(acoustic_step, f64::min),
        );
        Ok(())
    }

    /// Of the last totals that were taken.
    pub(super) fn measure_flow(&self) -> FlowMetrics {
        FlowMetrics::new(
            &self.totals,
            self.seen_sound_speed_ratio * self.plan.model.liquid.sound_speed,
        )
    }

    /// Waits for all but the last `leave`; in a hurry it takes only those that are here.
    pub(super) fn take_looks(&mut self, leave: usize) -> Result<()> {
        while self.looks.len() > leave {
            if self.is_hurried
                && !self.solver.has_totals().map_err(|error| error.at(self.time()))?
            {
                break;
            }
            let totals = self.solver.take_totals().map_err(|error| error.at(self.time()))?;
            let (Some(totals), Some(look)) = (totals, self.looks.pop_front()) else { break };
            // A watchdog can end a submission without an error, and leave zeros.
            if totals.steps != look.sent {
                let doubt =
                    if self.is_guest { ", or frames were submitted out of order" } else { "" };
                let cause = format!("it did not do all the steps it was given{doubt}");
                return Err(Error::device(cause).at(self.time()));
            }
            if let (None, Some((_, number))) = (self.totals.failure, totals.failure) {
                let since = f64::from(look.last.number.wrapping_sub(number)) * look.last.dt;
                (self.totals.failure, self.failed_at) =
                    (totals.failure, (look.last.time - since).max(0.0));
            }
            self.check_failure()?;
            self.record.iterations +=
                u64::from(totals.iterations.wrapping_sub(self.totals.iterations));
            (self.totals, self.seen_at) = (totals, look.last.time);
            self.seen_sound_speed_ratio = look.last.acoustics.sound_speed_ratio;
            if look.clock.into_tick == 0 {
                self.record.tick_metrics[look.clock.ticks as usize % 2] = self.measure_flow();
                self.record.tick_speeds[look.clock.ticks as usize % 2] =
                    totals.max_speeds(&self.plan.model);
            }
            let beads = &self.plan.model.beads;
            if beads.are_paired
                && totals.beads.max_speed_squared.sqrt() * look.last.dt > 3.0 * beads.skin()
            {
                self.record.outran_at.get_or_insert(look.last.time);
            }
            // Only the regular looks count, so that the figure does not depend on the caller.
            if look.clock.into_tick.is_multiple_of(STEPS_PER_LOOK) {
                self.record.worst_mean_compression =
                    self.record.worst_mean_compression.max(totals.mean_compression());
            }
        }
        Ok(())
    }

    pub(crate) fn check_failure(&self) -> Result<()> {
        let Some((failure, _)) = self.totals.failure else { return Ok(()) };
        let Plan { clock, settings, model, units, .. } = &self.plan;

        let cause = match failure {
            Failure::TooFast if model.is_dry => {
                "a ball, a node or a body went too fast to follow".to_owned()
            }
            Failure::TooFast if self.plan.slots() == 0 => {
                "a body went too fast to follow".to_owned()
            }
            Failure::TooFast => {
                let limit = model.speed_limit(clock.dt()) * units.spacing;
                format!("a particle went faster than {limit:.3} m/s")
            }
            Failure::Crowded => "too many particles are crowded around one cell".to_owned(),
        };
        let remedy = match (settings.limit, clock.dt() > settings.stable_step) {
            (StepLimit::Given | StepLimit::Frame, true) => format!(
                "Leave out `time_step` and `cfl`, or keep the step under {:.2e} s",
                settings.stable_step
            ),
            _ if model.is_dry && failure == Failure::Crowded => {
                "Give the balls more even sizes, or the nets fewer `nodes`".to_owned()
            }
            _ if model.is_dry => {
                "Give a shorter `time_step` or softer springs; with `adaptive`, a wider `tolerance`"
                    .to_owned()
            }
            _ => "See that no particles start on top of each other; else lower `compression`, or \
                  raise `artificial_viscosity`"
                .to_owned(),
        };
        Err(Error::Diverged { time: self.failed_at, cause, remedy })
    }
}
