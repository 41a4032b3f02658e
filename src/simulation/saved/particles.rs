//! The particles of a checkpoint.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::physics::{Rates, State};

/// A column for each number, of little-endian values: f32 if that holds them all exactly, else
/// f64, and none if all are zero.
#[derive(Serialize, Deserialize)]
pub struct Particles {
    tags: ByteBuf,
    position: [ByteBuf; 3],
    velocity: [ByteBuf; 3],
    density_offset: ByteBuf,
    memory: ByteBuf,
    acceleration: [ByteBuf; 3],
    memory_change: ByteBuf,
    shift: [ByteBuf; 3],
    /// Since format 2.
    #[serde(default)]
    interior: ByteBuf,
}

fn column<T>(items: &[T], part: impl Fn(&T) -> f64) -> ByteBuf {
    let values = || items.iter().map(&part);
    ByteBuf::from(if values().all(|it| it.to_bits() == 0) {
        Vec::new()
    } else if values().all(|it| f64::from(it as f32) == it) {
        values().flat_map(|it| (it as f32).to_le_bytes()).collect()
    } else {
        values().flat_map(f64::to_le_bytes).collect()
    })
}

fn columns<T>(items: &[T], part: fn(&T) -> DVec3) -> [ByteBuf; 3] {
    [0, 1, 2].map(|axis| column(items, |it| part(it)[axis]))
}

impl Particles {
    pub fn new(states: &[State], rates: &[Rates]) -> Self {
        Self {
            tags: states.iter().flat_map(|it| it.tag.to_le_bytes()).collect::<Vec<u8>>().into(),
            position: columns(states, |it| it.position),
            velocity: columns(states, |it| it.velocity),
            density_offset: column(states, |it| it.density_offset),
            memory: column(states, |it| it.memory),
            acceleration: columns(rates, |it| it.acceleration),
            memory_change: column(rates, |it| it.memory),
            shift: columns(rates, |it| it.shift),
            interior: column(rates, |it| it.interior),
        }
    }

    pub fn count(&self) -> usize {
        self.tags.len() / 4
    }

    fn number(&self, column: &[u8], index: usize) -> f64 {
        match column.len() / self.count() {
            4 => f32::from_le_bytes(column.as_chunks().0[index]).into(),
            8 => f64::from_le_bytes(column.as_chunks().0[index]),
            _ => 0.0,
        }
    }

    fn vector(&self, columns: &[ByteBuf; 3], index: usize) -> DVec3 {
        columns.each_ref().map(|it| self.number(it, index)).into()
    }

    pub fn tag(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.tags.as_chunks().0[index])
    }

    pub fn state(&self, index: usize) -> State {
        State {
            tag: self.tag(index),
            position: self.vector(&self.position, index),
            velocity: self.vector(&self.velocity, index),
            density_offset: self.number(&self.density_offset, index),
            memory: self.number(&self.memory, index),
            concentration: 0.0,
        }
    }

    pub fn rates(&self, index: usize) -> Rates {
        Rates {
            acceleration: self.vector(&self.acceleration, index),
            memory: self.number(&self.memory_change, index),
            shift: self.vector(&self.shift, index),
            interior: self.number(&self.interior, index),
        }
    }
}
