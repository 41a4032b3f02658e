//! The dispatches of the `Beads` stage as data, each with what it is told.

use super::bead_layouts::Setting;
use super::buffers::Store::*;
use super::passes::{Over, PLAIN, Pass, SORT};
use crate::physics::{END, Model, PRESSINGS, START, Sweep, WHOLE, Work};
use crate::scene::Integrator;

/// The columns of `Paths`: a path has four, and the pressing goes between the last two.
pub const PATH_COLUMNS: u32 = 6;

/// What a dispatch is to do, where its pass can do several things.
#[derive(Clone, Copy)]
enum Job {
    Plain,
    Evaluate,
    Guess,
    Relax,
    GoOn,
    Measure,
    /// Of the large balls alone; or of the stale choices alone.
    Again,
}

/// As the shaders call the jobs and the columns. The choices give way to the pressing.
pub const NAMES: [(&str, u32); 10] = [
    ("PLAIN", Job::Plain as u32),
    ("GUESS", Job::Guess as u32),
    ("GO_ON", Job::GoOn as u32),
    ("MEASURE", Job::Measure as u32),
    ("AGAIN", Job::Again as u32),
    ("ENDS", 0),
    ("VELOCITIES", 1),
    ("LAGS", 2),
    ("TRAITS", 3),
    ("CHOICES", PATH_COLUMNS - 1),
];

/// The geometry, what all beads share, and then these files.
macro_rules! beads {
    ($($path:literal),*) => {
        &["geometry/shape", "geometry/field", "geometry/slabs", "geometry/solids", "beads/bead",
        "beads/setting", $($path),*]
    };
}

/// With impacts and rebounds.
macro_rules! touching {
    ($($path:literal),*) => {
        beads!["bodies/body", "bodies/seen", "bodies/tally", "beads/impact", "beads/rebound",
        "beads/resting", $($path),*]
    };
}

/// Over the slots, with one more buffer if it is given.
macro_rules! crowded {
    ($name:literal, $file:literal $(, $store:ident)?) => {
        Pass {
            name: $name,
            files: touching!("grid/cells", "grid/rows", "beads/crowd", $file),
            reads: &[Places, Motions, Starts, Kinds],
            writes: &[Paths, Lists, Control $(, $store)?],
            ..PLAIN
        }
    };
}

const SWEEP: Pass = Pass {
    name: "sweep",
    files: beads!("physics/hand", "beads/link", "beads/forces", "beads/sweep"),
    reads: &[Beads, Kinds, Links, Loads],
    writes: &[Phases, Worst],
    over: Over::Each(Beads),
    ..PLAIN
};
const LIST: Pass = crowded!("list beads", "beads/list", Phases);
const CHOOSE: Pass = crowded!("choose", "beads/choose", Stale);
const STRIKE: Pass = crowded!("strike", "beads/strike", Stale);
const PRESS: Pass = crowded!("press", "beads/press");
const FINISH: Pass = Pass {
    name: "finish",
    files: touching!("beads/link", "beads/spark", "beads/finish"),
    reads: &[Kinds, Links, Phases, Paths],
    writes: &[Beads, Places, Motions, Control],
    over: Over::Each(Beads),
    ..PLAIN
};
const DRY: Pass =
    Pass { name: "dry", files: &["beads/dry"], writes: &[Loads], over: Over::Each(Loads), ..PLAIN };
const WET: Pass = Pass {
    name: "wet",
    files: beads!("grid/cells", "grid/rows", "beads/wet"),
    reads: &[Particles, ParticleMotions, Places, Starts, Beads, Kinds],
    writes: &[ParticleChanges, Loads],
    over: Over::Each(Particles),
    ..PLAIN
};
const TOTALS: Pass = Pass {
    name: "bead totals",
    files: beads!("beads/link", "beads/totals"),
    reads: &[Beads, Kinds, Links, Loads],
    writes: &[Partials],
    over: Over::Each(Partials),
    ..PLAIN
};

/// A pass, and if it is one of the beads', the place of its setting.
#[derive(Clone, Copy)]
pub struct Call {
    pub pass: &'static Pass,
    pub setting: Option<u32>,
}

#[derive(Default)]
pub struct Calls {
    pub settings: Vec<Setting>,
    pub begin: Vec<Call>,
    /// With the adaptive step, one attempt; and what makes its end the next one's start.
    pub integrate: Vec<Call>,
    pub go_on: Vec<Call>,
    /// The contacts, and the end of the step.
    pub finish: Vec<Call>,
    pub sort: Vec<Call>,
    /// Before the liquid's forces.
    pub wet: Vec<Call>,
    pub totals: Vec<Call>,
}

impl Calls {
    pub fn new(model: &Model) -> Self {
        let beads = &model.beads;
        if !beads.any() {
            return Self::default();
        }
        let (plain, mut settings) = (Setting::new(beads, model.bead_states.len()), Vec::new());
        let mut call = |pass, job: Job, columns: [usize; 4], weights: [[f64; 3]; 2]| {
            let mut setting = plain;
            [setting.base, setting.source, setting.sum, setting.trial] =
                columns.map(|it| it as u32);
            [setting.adding, setting.trying] =
                weights.map(|[a, b, c]| [a, b, c, 0.0].map(|it| it as f32));
            setting.job = job as u32;
            settings.push(setting);
            Call { pass, setting: Some(settings.len() as u32 - 1) }
        };
        let sweep = |Sweep { base, from, sum, work }: Sweep| match work {
            Work::Evaluate { adding, trying } => {
                let (trial, trying) = trying.unwrap_or((sum, [0.0; 3]));
                call(&SWEEP, Job::Evaluate, [base, from, sum, trial], [adding, trying])
            }
            Work::Guess => call(&SWEEP, Job::Guess, [base, from, sum, sum], Default::default()),
            Work::Relax { gain, momentum } => {
                call(&SWEEP, Job::Relax, [base, from, sum, sum], [[gain, momentum, 0.0]; 2])
            }
        };
        let mut calls = Self {
            integrate: beads.sweeps(&model.bead_states).into_iter().map(sweep).collect(),
            ..Self::default()
        };
        let mut call = |pass, work, [base, from, sum]: [usize; 3]| {
            call(pass, work, [base, from, sum, sum], Default::default())
        };
        calls.begin.push(call(&SWEEP, Job::Plain, [START; 3]));
        if beads.integrator == Integrator::Adaptive {
            calls.go_on.push(call(&SWEEP, Job::GoOn, [START, END, START]));
            calls.integrate.push(call(&SWEEP, Job::Measure, [START, WHOLE, END]));
        }
        let pressed =
            |done: u32| if done == 0 { 0 } else { (PATH_COLUMNS - 1 - done % 2) as usize };
        if beads.are_paired {
            calls.finish.push(call(&LIST, Job::Plain, [0; 3]));
            calls.finish.extend((!beads.large.is_empty()).then(|| call(&LIST, Job::Again, [0; 3])));
            calls.finish.extend((0..beads.rounds()).flat_map(|round| {
                [&CHOOSE, &STRIKE]
                    .map(|it| call(it, if round == 0 { Job::Plain } else { Job::Again }, [0; 3]))
            }));
            calls.finish.extend(
                (0..PRESSINGS)
                    .map(|done| call(&PRESS, Job::Plain, [0, pressed(done), pressed(done + 1)])),
            );
        }
        calls.finish.push(call(&FINISH, Job::Plain, [0, pressed(PRESSINGS), 0]));
        calls.sort.extend(
            SORT.iter().filter(|_| beads.have_grid()).map(|it| call(it, Job::Plain, [0; 3])),
        );
        calls.wet.extend(
            [&DRY, &WET]
                .into_iter()
                .filter(|_| beads.are_wet)
                .map(|it| call(it, Job::Plain, [0; 3])),
        );
        calls.totals.push(call(&TOTALS, Job::Plain, [0; 3]));
        Self { settings, ..calls }
    }

    /// Of a step that is not adaptive.
    pub fn of_step(&self) -> Vec<Call> {
        [&self.begin[..], &self.integrate, &self.finish, &self.sort].concat()
    }

    /// Each once.
    pub fn passes(&self) -> Vec<&'static Pass> {
        let mut passes: Vec<&Pass> = [&self.of_step()[..], &self.wet, &self.totals]
            .concat()
            .iter()
            .map(|it| it.pass)
            .collect();
        passes.sort_by_key(|it| it.name);
        passes.dedup_by_key(|it| it.name);
        passes
    }
}

impl From<&'static Pass> for Call {
    fn from(pass: &'static Pass) -> Self {
        Self { pass, setting: None }
    }
}
