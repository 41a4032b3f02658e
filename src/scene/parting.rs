//! Moving beads out of each other and of the solids before the clock starts, which gives them no speed.

use glam::{DVec3, I64Vec3};

use super::assembly::{Placing, Style};
use super::beads::Laid;
use super::definition::Definition;
use super::random::Random;
use crate::error::{Error, Result};
use crate::geometry::Solids;

/// As parts of the distance at which two touch: an overlap that is only rounding, and the gap that
/// is left, without which a crowd would never quite come apart.
const ROUNDING: f64 = 1e-7;
const GAP: f64 = 2e-3;
const STUBBORN: usize = 200;
const MOST_PASSES: usize = 20_000;
/// Pairs that are looked at before a crowd counts as jammed, and more for each bead.
const PATIENCE: [usize; 2] = [300_000_000, 5_000];

/// Points by their cells, which are wrapped into a table.
pub struct Cells {
    side: f64,
    dimensions: usize,
    /// The last point in each slot, and for each point the one before it; both counted from 1.
    lasts: Vec<u32>,
    earlier: Vec<u32>,
    /// Those that count as near to all.
    everywhere: Vec<u32>,
}

impl Cells {
    pub fn new(count: usize, side: f64, dimensions: usize) -> Self {
        Self {
            side,
            dimensions,
            lasts: vec![0; (2 * count).max(64).next_power_of_two()],
            earlier: Vec::new(),
            everywhere: Vec::new(),
        }
    }

    fn slot(&self, cell: I64Vec3) -> usize {
        // Modulo any power of two from 64 on, the 27 cells around one have slots of their own.
        cell.wrapping_mul(I64Vec3::new(1, 0x9e37_7983, 0x85eb_ca49))
            .to_array()
            .into_iter()
            .fold(0, i64::wrapping_add) as usize
            & (self.lasts.len() - 1)
    }

    pub fn add(&mut self, point: DVec3) {
        let slot = self.slot((point / self.side).floor().as_i64vec3());
        self.earlier.push(self.lasts[slot]);
        self.lasts[slot] = self.earlier.len() as u32;
    }

    /// The numbers of all points within a cell's side, and of some others.
    pub fn around(&self, point: DVec3) -> impl Iterator<Item = usize> {
        let home = (point / self.side).floor().as_i64vec3();
        let offsets = if self.dimensions == 2 { 9..18 } else { 0..27 };
        let near = offsets.flat_map(move |it| {
            let last = self.lasts
                [self.slot(home.wrapping_add(I64Vec3::new(it % 3, it / 3 % 3, it / 9) - 1))];
            let number = |it: u32| (it as usize).checked_sub(1);
            std::iter::successors(number(last), move |&it| number(self.earlier[it]))
        });
        near.chain(self.everywhere.iter().map(|&it| it as usize))
    }
}

impl Laid {
    /// Of the balls and nodes. A cell is as wide as `side` makes of the largest radius, but for
    /// those of the large balls.
    pub fn cells(&self, side: impl Fn(f64) -> f64, dimensions: usize) -> Cells {
        let radii =
            self.kinds.iter().filter(|it| it.is_tangible() && !it.is_large).map(|it| it.radius);
        let mut cells = Cells::new(self.tangible(), side(radii.fold(1e-30, f64::max)), dimensions);
        self.beads[..self.tangible()].iter().for_each(|it| cells.add(it.position));
        cells.everywhere = self.large();
        cells
    }
}

pub fn part(laid: &mut Laid, definition: &Definition, solids: &Solids) -> Result<()> {
    let Definition { assembly, dimensions, .. } = definition;
    let starts: Vec<DVec3> = laid.beads.iter().map(|it| it.position).collect();
    let mut waiting: Vec<usize> = (0..laid.tangible()).collect();
    if let Some(id) = waiting
        .iter()
        .find(|&&id| solids.nearest_surface(starts[id]).distance < -4.0 * laid.kind(id).radius)
    {
        return Err(Error::input(
            &assembly.things[laid.kind(*id).thing as usize].place,
            "a part of this is deep inside a solid, or outside the containers",
        ));
    }
    let (mut random, mut patience) =
        (Random(definition.seed), PATIENCE[0] + PATIENCE[1] * starts.len());
    for pass in 0.. {
        let Some(&first) = waiting.first() else { break };
        if pass == MOST_PASSES || patience == 0 {
            let message =
                "this overlaps other things or the solids, and there is no room to move them apart";
            return Err(Error::input(
                &assembly.things[laid.kind(first).thing as usize].place,
                message,
            ));
        }
        let (cells, mut moved) = (laid.cells(|largest| 2.0 * largest, *dimensions), Vec::new());
        for id in waiting {
            let all = 0..if laid.kind(id).is_large { laid.tangible() } else { 0 };
            for other in cells.around(laid.beads[id].position).chain(all).filter(|&it| it != id) {
                patience = patience.saturating_sub(pass.min(1));
                if push_apart(laid, [id, other], solids, || random.direction(*dimensions)) {
                    moved.extend([id, other]);
                }
            }
            let (kind, surface) = (laid.kind(id), solids.nearest_surface(laid.beads[id].position));
            if surface.distance < (1.0 - ROUNDING) * kind.radius && !kind.is_pinned {
                let push = (1.0 + GAP) * kind.radius - surface.distance;
                // One that is wedged finds its way out by chance.
                let jolt = if pass > STUBBORN {
                    0.2 * kind.radius * random.direction(*dimensions)
                } else {
                    DVec3::ZERO
                };
                let jolt = (push / (0.05 * kind.radius)).min(1.0)
                    * jolt.reject_from_normalized(surface.normal);
                laid.beads[id].position += push * surface.normal + jolt;
                moved.push(id);
            }
            if patience == 0 {
                moved.push(id);
                break;
            }
        }
        moved.sort_unstable();
        moved.dedup();
        waiting = moved;
    }
    let is_given = |id: &usize| {
        !assembly.things[laid.kind(*id).thing as usize]
            .balls()
            .is_some_and(|it| matches!(it.placing, Placing::Random(_)))
    };
    let way = |id: usize| starts[id].distance(laid.beads[id].position);
    let farthest = (0..starts.len()).filter(is_given).max_by(|a, b| way(*a).total_cmp(&way(*b)));
    if let Some(id) = farthest.filter(|&id| way(id) > 0.05 * laid.kind(id).radius) {
        let place = &assembly.things[laid.kind(id).thing as usize].place;
        let warning = format!(
            "{place}: this overlaps a solid, a ball or a net, so it starts {:.2e} m from where \
                it is given",
            way(id)
        );
        laid.warnings.push(warning);
    }
    Ok(())
}

/// Their centre of mass stays, but a ball gives way to a node, and none is pushed through a wall.
/// Returns whether they overlapped.
fn push_apart(
    laid: &mut Laid,
    ids: [usize; 2],
    solids: &Solids,
    any_way: impl FnOnce() -> DVec3,
) -> bool {
    let ([a, b], apart) =
        (ids.map(|id| laid.kind(id)), laid.beads[ids[0]].position - laid.beads[ids[1]].position);
    let touching = a.radius + b.radius;
    if apart.length_squared() >= ((1.0 - ROUNDING) * touching).powi(2) || !a.meets(b) {
        return false;
    }
    let yields = [(a, b), (b, a)].map(|(own, other)| {
        let holds = own.style == Style::Node && other.style == Style::Ball && !other.is_pinned;
        if holds { own.inverse_mass().min(0.02 * other.inverse_mass()) } else { own.inverse_mass() }
    });
    let way =
        ((1.0 + GAP) * touching - apart.length()) * apart.try_normalize().unwrap_or_else(any_way);
    for (id, part) in ids.into_iter().zip([yields[0], -yields[1]]) {
        let position = &mut laid.beads[id].position;
        *position += (part / (yields[0] + yields[1]) * way)
            .clamp_length_max(0.5 * solids.nearest_surface(*position).distance.max(0.0));
    }
    true
}
