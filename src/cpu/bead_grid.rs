//! Which beads are near a point, for both backends on the processor.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3, IVec2, Vec3Swizzles};

use super::columns::{Columns, set_vector};
use super::rows::{REMOVED, Rows};
use crate::physics::{BeadState, GONE, Model};

/// The tangible beads that are left, each in a slot.
pub struct BeadGrid {
    pub slots: Vec<Slot>,
    /// Those that are sorted. The large balls follow.
    pub sorted: usize,
    large: Vec<u32>,
    /// By id.
    pub slot_of: Vec<u32>,
    reach: f64,
    dimensions: usize,
    index: Index,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub position: DVec3,
    pub id: u32,
    pub kind: u32,
}

enum Index {
    /// The reference's.
    Dictionary(HashMap<I64Vec3, Vec<usize>>),
    /// The liquid's rows, with what they are sorted from.
    Rows { rows: Rows, positions: Columns<3>, ids: Vec<u32> },
}

/// For each row around the last point, where its candidates began. The next point's often follow.
pub type Cursors = [usize; 9];

impl BeadGrid {
    pub fn new(model: &Model, is_reference: bool) -> Self {
        let beads = &model.beads;
        let count = if beads.have_grid() { beads.tangible } else { 0 };
        // The rows are found in f32.
        let reach = beads.reach() + 0.05;
        let rows = || Index::Rows {
            rows: Rows::new(count, reach, model.extent),
            positions: Columns::new(count),
            ids: Vec::new(),
        };
        let small = (0..count as u32).filter(|id| beads.large.binary_search(id).is_err());
        let slots: Vec<Slot> =
            small.map(|id| Slot { position: DVec3::ZERO, id, kind: 0 }).collect();
        Self {
            sorted: slots.len(),
            slots,
            large: beads.large.clone(),
            slot_of: vec![0; count],
            reach,
            dimensions: beads.dimensions,
            index: if is_reference { Index::Dictionary(HashMap::new()) } else { rows() },
        }
    }

    pub fn sort(&mut self, states: &[BeadState]) {
        let slot = |id: u32| Slot {
            position: states[id as usize].position,
            id,
            kind: states[id as usize].kind,
        };
        let is_left = |id: u32| states[id as usize].life != GONE;
        self.slots.truncate(self.sorted);
        match &mut self.index {
            Index::Dictionary(cells) => {
                self.slots =
                    self.slots.iter().map(|it| it.id).filter(|id| is_left(*id)).map(slot).collect();
                cells.clear();
                for (number, slot) in self.slots.iter().enumerate() {
                    cells
                        .entry((slot.position / self.reach).floor().as_i64vec3())
                        .or_default()
                        .push(number);
                }
            }
            Index::Rows { rows, positions, ids } => {
                let (count, last) = (self.slots.len(), std::mem::take(&mut self.slots));
                let mut columns = positions.of_mut(count);
                ids.clear();
                for (number, &Slot { id, .. }) in last.iter().enumerate() {
                    set_vector(&mut columns, number, states[id as usize].position.as_vec3());
                    ids.push(if is_left(id) { id } else { REMOVED });
                }
                rows.sort(fearless_simd::Level::new(), positions.of(count), ids);
                self.slots = last;
                self.slots.clear();
                self.slots.extend(rows.sources(0).map(|source| slot(ids[source])));
            }
        }
        self.sorted = self.slots.len();
        self.slots.extend(self.large.iter().copied().filter(|id| is_left(*id)).map(slot));
        (0..).zip(&self.slots).for_each(|(number, slot)| self.slot_of[slot.id as usize] = number);
    }

    /// Visits the slots of all beads within reach, of the large balls, and of some others.
    #[inline(always)]
    pub fn near(&self, point: DVec3, cursors: &mut Cursors, mut visit: impl FnMut(usize)) {
        (self.sorted..self.slots.len()).for_each(&mut visit);
        match &self.index {
            Index::Dictionary(cells) => {
                let home = (point / self.reach).floor().as_i64vec3();
                let around =
                    (0..27).map(|n| home.saturating_add(I64Vec3::new(n % 3, n / 3 % 3, n / 9) - 1));
                around.filter_map(|cell| cells.get(&cell)).flatten().for_each(|&slot| visit(slot));
            }
            Index::Rows { rows, .. } => {
                let (home, from) = (rows.row(point.as_vec3().yz()), point.x - self.reach);
                for around in if self.dimensions == 2 { 3..6 } else { 0..9 } {
                    let row =
                        rows.particles(home.wrapping_add(IVec2::new(around % 3, around / 3) - 1));
                    let (next, is_behind) =
                        (&mut cursors[around as usize], |it: &Slot| it.position.x < from);
                    if !(row.start + 1..=row.end).contains(next)
                        || !is_behind(&self.slots[*next - 1])
                    {
                        *next = row.start + self.slots[row.clone()].partition_point(is_behind);
                    }
                    *next +=
                        self.slots[*next..row.end].iter().take_while(|it| is_behind(it)).count();
                    (*next..row.end)
                        .take_while(|&it| self.slots[it].position.x < point.x + self.reach)
                        .for_each(&mut visit);
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let index = match &self.index {
            Index::Dictionary(cells) => 64 * cells.len(),
            Index::Rows { rows, positions, ids } => {
                rows.bytes() + positions.bytes() + size_of_val(&ids[..])
            }
        };
        index + size_of_val(&self.slots[..]) + size_of_val(&self.slot_of[..])
    }
}
