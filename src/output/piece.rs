//! Points, cells and their values: what a VTU or a PLY file holds.

use glam::DVec3;

use crate::simulation::{Ball, Particle};

/// In SI units. Without triangles and lines, each point is a cell of its own.
#[derive(Default)]
pub struct Piece {
    pub points: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub lines: Vec<[u32; 2]>,
    /// Each has a value for every point.
    pub fields: Vec<(&'static str, Values)>,
}

pub enum Values {
    Whole(Vec<u64>),
    Numbers(Vec<f32>),
    Velocities(Vec<[f32; 3]>),
}

fn numbers<T>(items: &[T], part: fn(&T) -> f64) -> Values {
    Values::Numbers(items.iter().map(|it| part(it) as f32).collect())
}

pub fn velocities(all: impl Iterator<Item = [f64; 3]>) -> (&'static str, Values) {
    ("velocity", Values::Velocities(all.map(|it| DVec3::from(it).as_vec3().into()).collect()))
}

impl Piece {
    pub fn of_particles(particles: &[Particle], is_mixed: bool) -> Self {
        let whole =
            |part: fn(&Particle) -> u64| Values::Whole(particles.iter().map(part).collect());
        let mut fields = vec![
            ("id", whole(|it| it.id)),
            velocities(particles.iter().map(|it| it.velocity)),
            ("density", numbers(particles, |it| it.density)),
            ("pressure", numbers(particles, |it| it.pressure)),
        ];
        fields.extend(is_mixed.then(|| ("liquid", whole(|it| it.liquid as u64))));
        Self { points: particles.iter().map(|it| it.position).collect(), fields, ..Self::default() }
    }

    pub fn of_balls(balls: &[Ball]) -> Self {
        let fields = vec![
            ("id", Values::Whole(balls.iter().map(|it| it.id).collect())),
            velocities(balls.iter().map(|it| it.velocity)),
            ("radius", numbers(balls, |it| it.radius)),
            ("mass", numbers(balls, |it| it.mass)),
        ];
        Self { points: balls.iter().map(|it| it.position).collect(), fields, ..Self::default() }
    }

    pub fn add_line(&mut self, ends: [DVec3; 2]) {
        self.lines.push([0, 1].map(|it| it + self.points.len() as u32));
        self.points.extend(ends.map(<[f64; 3]>::from));
    }
}
