//! Emitters and drains.

use std::collections::HashSet;
use std::f64::consts::PI;
use std::time::Instant;

use super::signal::{Points, average, mean, value_at, worst};
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

/// The particles that are missing or too many. The drains count theirs, apart from the living.
fn imbalance(run: &Run) -> f64 {
    let (poured, plan) = (run.simulation.poured(), &run.simulation.plan);
    let given = (plan.seeded + u64::from(poured.emitted)) as f64;
    (given - run.simulation.stats().particles as f64 - f64::from(poured.drained)).abs()
}

/// A round tap at a steady speed and a square one that speeds up pour into a tank. When the level has
/// been read, a drain opens.
pub fn tap(trial: &Trial) -> Result<Finding> {
    trial.in_both(|dimensions| {
        let spacing = [[0.01, 0.02], [0.005, 0.0125]][usize::from(!trial.quick)][dimensions - 2];
        let size = if dimensions == 2 { "0.043" } else { "[0.043, 0.085]" };
        let text = format!(
            "duration = 4\n[solver]\nspacing = {spacing}\n\
            [[solid]]\ncontainer = true\nshape.box = {{ min = [0, 0|, 0], max = [0.4, 0.8|, 0.14] }}\n\
            [[fluid]]\nshape.box = {{ min = [0, 0|, 0], max = [0.4, 0.1|, 0.14] }}\n\
            [[emitter]]\nposition = [0.1, 0.5|, 0.07]\nvelocity = [0, -1|, 0]\nradius = 0.037\n\
            start = 0.1\nstop = 1.1\n\
            [[emitter]]\nposition = [0.3, 0.5|, 0.07]\nvelocity = [0, -1|, 0]\nsize = {size}\n\
            stop = 1.2\nspeed.rows = [[\"time\", \"speed\"], [0, 0.5], [1.2, 1.5]]\n\
            [[drain]]\nshape.box = {{ min = [0.15, -1|, -1], max = [0.25, 0.03|, 1] }}\nstart = 3.5\n\
            [[probe]]\nname = \"volume\"\nvolume.in.plane = {{ point = [0, 1|, 0], normal = [0, 1|, 0] }}"
        );
        let areas = if dimensions == 2 { [0.074, 0.043] } else { [PI * 0.037 * 0.037, 0.043 * 0.085] };
        let asked = |time: f64| {
            let square = time.min(1.2);
            areas[0] * (time - 0.1).clamp(0.0, 1.0) + areas[1] * square * (0.5 + square / 2.4)
        };
        let mut run = trial.start(&trial.written(&text, dimensions)?)?;
        let (mut miscounted, mut heights) = (0.0_f64, Points::new());
        while run.simulation.time() < run.duration - 1e-9 {
            run.until(run.simulation.time() + 1.0 / 60.0)?;
            miscounted = miscounted.max(imbalance(&run));
            heights.push((run.simulation.time(), run.simulation.stats().center_of_mass[1]));
        }
        let floor = if dimensions == 2 { 0.4 } else { 0.4 * 0.14 };
        let gained: Points = run.probe("volume").iter().map(|&(at, it)| (at, it - 0.1 * floor)).collect();
        let counted = [0.6, 1.5].map(|time| [value_at(&gained, time).unwrap_or(f64::NAN), asked(time)]);
        // Level liquid has its centre at half of its depth.
        let filled = floor * (2.0 * average(&heights, 2.8, 3.5) - 0.1);
        let drained = run.simulation.poured().drained.into();
        let figures = vec![
            Figure::relative("volume at 0.6 s", "", counted[0], counted[0][1], 0.03),
            Figure::relative("volume at the end", "", counted[1], counted[1][1], 0.03),
            Figure::relative("volume by the level", "", [filled, asked(2.0)], asked(2.0), 0.03),
            Figure::absolute("particles miscounted", "", [miscounted, 0.0], 0.0),
            Figure::reported("particles drained", drained),
        ];
        let theory = (0..=70).map(|at| 0.05 * f64::from(at)).map(|time| (time, asked(time)));
        let panel = Panel::new("time (s)", "volume gained").with("malja", Style::Line, gained);
        run.finding(figures, vec![panel.with("area × speed × time", Style::Theory, theory)])
    })
}

/// The built-in scene, with few slots. The first tenth fills the air, and is left out. A quick trial
/// drains the basin to
/// half its depth, and does not judge the time, since tests share the machine.
pub fn fountain(trial: &Trial) -> Result<Finding> {
    const SPANS: usize = 10;
    let (spacing, capacity, drain) =
        if trial.quick { ("0.05", 700, "0.06") } else { ("0.03", 5000, "-0.03") };
    let keys = [
        ("solver.spacing", spacing),
        ("solver.capacity", &capacity.to_string()),
        ("drain.0.shape.plane.point.1", drain),
        ("duration", "60"),
    ];
    let mut run = trial.start(&trial.scene_with("fountain", &keys)?)?;
    let [mut bytes, mut seconds, mut alive] = [const { Points::new() }; 3];
    let (mut gone, mut living) = (HashSet::new(), HashSet::new());
    let (mut miscounted, mut returned) = (0.0_f64, 0);
    for span in 1..=SPANS {
        let (start, steps) = (Instant::now(), run.simulation.steps());
        while run.simulation.stats().emitted < (11 * capacity * span / SPANS) as u64
            && run.simulation.time() < 4.0 * run.duration
        {
            run.until(run.simulation.time() + 1.0 / 60.0)?;
            miscounted = miscounted.max(imbalance(&run));
        }
        let (stats, steps) = (run.simulation.stats(), (run.simulation.steps() - steps) as f64);
        let uses = stats.emitted as f64 / capacity as f64;
        seconds.push((uses, 1e3 * start.elapsed().as_secs_f64() / steps));
        bytes.push((uses, run.simulation.bytes_per_particle() * capacity as f64 / 1e6));
        alive.push((uses, stats.particles as f64));
        let ids: HashSet<u64> = run.simulation.particles()?.iter().map(|it| it.id).collect();
        returned += ids.intersection(&gone).count() + stats.particles as usize - ids.len();
        gone.extend(living.difference(&ids));
        living = ids;
    }
    let late_and_early =
        |curve: &Points| [&curve[7..], &curve[1..4]].map(|it| mean(it.iter().map(|it| it.1)));
    let memory = worst(bytes[1..].iter().map(|it| [it.1, bytes[1].1]));
    let [late, early] = late_and_early(&seconds);
    let uses = alive[SPANS - 1].0;
    let figures = vec![
        Figure::absolute("uses of each slot, up to 11", "", [uses.min(11.0), 11.0], 0.0),
        Figure::relative("memory", "MB", memory, memory[1], 0.1),
        match trial.quick {
            true => Figure::reported("late step over early", late / early),
            false => Figure::relative("late step against early", "ms", [late, early], early, 0.25),
        },
        Figure::absolute("particles miscounted", "", [miscounted, 0.0], 0.0),
        Figure::absolute("ids used twice", "", [returned as f64, 0.0], 0.0),
    ];
    let panels = [("particles alive", alive), ("memory (MB)", bytes), ("step (ms)", seconds)];
    let panel = |(label, curve): (&str, Points)| {
        let zero = [(0.0, 0.0), (uses, 0.0)];
        Panel::new("particles poured, over the slots", label).with("", Style::Line, curve).with(
            "",
            Style::Theory,
            zero,
        )
    };
    run.finding(figures, panels.map(panel).into())
}
