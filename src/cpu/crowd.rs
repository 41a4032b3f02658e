//! The contacts of beads that meet each other, in the order of the grid.
//! Twin of `list`, `choose`, `strike` and `press` in `shaders/beads`.

use glam::DVec3;

use super::bead_grid::{BeadGrid, Cursors};
use super::columns::CHUNK;
use super::tasks::Tasks;
use crate::physics::{
    BeadState, Loads, Model, PRESSINGS, Path, Phase, SHARING, Step, closeness, resting_speed,
};

/// In place of a partner's slot.
const NOTHING: u32 = u32::MAX;
const SOLID: u32 = u32::MAX - 1;

#[derive(Default)]
pub struct Crowd {
    pub paths: Vec<Path>,
    /// Where the pressing has moved the paths' ends, and a spare.
    pub ends: Vec<DVec3>,
    next_ends: Vec<DVec3>,
    choices: Vec<u32>,
    /// Its own path or a neighbour's has changed since it chose.
    is_stale: Vec<bool>,
    parts: Vec<Part>,
}

/// What one task keeps of its own beads.
#[derive(Default)]
struct Part {
    listed: Vec<u32>,
    /// Where each bead's list begins, and where the last ends.
    firsts: Vec<u32>,
    struck: Vec<(usize, Path)>,
    has_moved: bool,
    loads: Loads,
}

impl Part {
    #[inline(always)]
    fn near(&self, slot: usize) -> impl Iterator<Item = usize> {
        let (first, end) = (self.firsts[slot % CHUNK], self.firsts[slot % CHUNK + 1]);
        self.listed[first as usize..end as usize].iter().map(|&it| it as usize)
    }
}

impl Crowd {
    /// `free` is where the forces alone would take each bead.
    pub fn step(
        &mut self,
        tasks: Tasks,
        within: (&Model, &Step),
        grid: &BeadGrid,
        (states, free): (&[BeadState], &[Phase]),
    ) {
        let count = grid.slots.len();
        self.paths.resize(count, Path::default());
        self.next_ends.resize(count, DVec3::ZERO);
        self.choices.resize(count, NOTHING);
        self.parts.resize_with(count.div_ceil(CHUNK), Part::default);
        self.is_stale.clear();
        self.is_stale.resize(count, true);
        self.list(tasks, within, grid, (states, free));
        for _ in 0..within.0.beads.rounds() {
            self.choose(tasks, within);
            if !self.strike(tasks, within) {
                break;
            }
        }
        self.ends.resize(count, DVec3::ZERO);
        tasks.each(&mut self.ends, &mut self.parts, |first, ends, _| {
            ends.iter_mut().zip(&self.paths[first..]).for_each(|(end, path)| *end = path.end)
        });
        for _ in 0..PRESSINGS {
            if !self.press(tasks, within) {
                break;
            }
        }
    }

    fn list(
        &mut self,
        tasks: Tasks,
        (model, step): (&Model, &Step),
        grid: &BeadGrid,
        (states, free): (&[BeadState], &[Phase]),
    ) {
        let (kinds, skin) = (&model.beads.kinds, model.beads.skin());
        tasks.each(&mut self.paths, &mut self.parts, |first, paths, part| {
            let mut cursors = Cursors::default();
            part.listed.clear();
            part.firsts.clear();
            part.firsts.push(0);
            for (slot, path) in (first..).zip(paths) {
                let (own, mut close) = (grid.slots[slot], 0.0);
                let (id, kind) = (own.id as usize, &kinds[own.kind as usize]);
                let mut meet = |other: usize| {
                    let theirs = &kinds[grid.slots[other].kind as usize];
                    let (squared, touching) = (
                        own.position.distance_squared(grid.slots[other].position),
                        kind.radius + theirs.radius,
                    );
                    if squared < (touching + skin).powi(2) && other != slot && kind.meets(theirs) {
                        part.listed.push(other as u32);
                        close += closeness(squared.sqrt() - touching, skin);
                    }
                };
                match slot < grid.sorted {
                    true => grid.near(own.position, &mut cursors, meet),
                    false => (0..grid.slots.len()).for_each(&mut meet),
                }
                part.firsts.push(part.listed.len() as u32);
                *path = Path::new(model, id, &states[id], free[id], step.dt);
                path.lightness *= (SHARING * close).max(1.0);
            }
        });
    }

    fn choose(&mut self, tasks: Tasks, (model, step): (&Model, &Step)) {
        let resting_speed = resting_speed(model, step);
        tasks.each(&mut self.choices, &mut self.parts, |first, choices, part| {
            for (slot, choice) in (first..).zip(choices).filter(|(slot, _)| self.is_stale[*slot]) {
                let own = &self.paths[slot];
                let mut best = own
                    .rebound(model, step)
                    .map_or(((f64::MAX, 0), NOTHING), |it| ((it.0.rank(), 0), SOLID));
                for other in part.near(slot) {
                    let Some(impact) = own.impact(&self.paths[other], step.dt, resting_speed)
                    else {
                        continue;
                    };
                    // Both break a tie alike.
                    let rank = (impact.rank(), own.id ^ self.paths[other].id);
                    if rank < best.0 {
                        best = (rank, other as u32);
                    }
                }
                *choice = best.1;
            }
        });
    }

    /// Returns whether any bead struck.
    fn strike(&mut self, tasks: Tasks, within @ (model, step): (&Model, &Step)) -> bool {
        tasks.each(&mut self.is_stale, &mut self.parts, |first, is_stale, part| {
            is_stale.fill(false);
            part.struck.clear();
            for (slot, &choice) in (first..)
                .zip(&self.choices[first..first + is_stale.len()])
                .filter(|it| *it.1 != NOTHING)
            {
                let own = &self.paths[slot];
                let struck = match self.paths.get(choice as usize) {
                    None => own
                        .rebound(model, step)
                        .map(|it| own.rebounded(it, within, &mut part.loads)),
                    Some(_) if self.choices[choice as usize] != slot as u32 => None,
                    Some(other) => own
                        .impact(other, step.dt, resting_speed(model, step))
                        .map(|it| own.struck(other, it, within)),
                };
                part.struck.extend(struck.map(|path| (slot, path)));
            }
        });
        for part in &self.parts {
            for &(slot, path) in &part.struck {
                self.paths[slot] = path;
                part.near(slot).chain([slot]).for_each(|it| self.is_stale[it] = true);
            }
        }
        self.parts.iter().any(|it| !it.struck.is_empty())
    }

    /// Returns whether any end moved.
    fn press(&mut self, tasks: Tasks, within: (&Model, &Step)) -> bool {
        tasks.each(&mut self.next_ends, &mut self.parts, |first, next_ends, part| {
            part.has_moved = false;
            for (slot, next) in (first..).zip(next_ends) {
                let (own, end) = (&self.paths[slot], self.ends[slot]);
                let push: DVec3 = part
                    .near(slot)
                    .map(|it| own.pressed(&self.paths[it], end - self.ends[it]))
                    .sum();
                *next = own.pressed_by_solids(end + push, within, &mut part.loads);
                part.has_moved |= *next != end;
            }
        });
        std::mem::swap(&mut self.ends, &mut self.next_ends);
        self.parts.iter().any(|it| it.has_moved)
    }

    pub fn loads(&mut self) -> impl Iterator<Item = &mut Loads> {
        self.parts.iter_mut().map(|it| &mut it.loads)
    }

    pub fn bytes(&self) -> usize {
        let lists: usize =
            self.parts.iter().map(|it| 4 * (it.listed.capacity() + it.firsts.capacity())).sum();
        lists + self.paths.len() * (size_of::<Path>() + 2 * size_of::<DVec3>() + 5)
    }
}
