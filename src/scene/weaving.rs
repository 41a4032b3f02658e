//! Ropes, cloth and jelly as nodes and the links between them, in SI.

use std::collections::HashMap;

use glam::{DMat3, DVec3, IVec3};

use super::assembly::*;
use super::beads::{Corner, Kind, Laid, Link};
use super::definition::Definition;
use super::lattice::Lattice;
use super::laying::TIGHT_PITCH;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Shape};

/// Where no stiffness is given: of a rope or a cloth under its own weight, of a pinned cloth under
/// all that it may carry, and of a jelly when it lands.
const USUAL_STRAINS: [f64; 3] = [0.01, 0.04, 0.2];
/// Of its width: how deep the liquid on a cloth is taken to be.
const POOL: f64 = 0.1;
/// Of a jelly's stiffness along an axis: what springs that skip a node have. They bring back a
/// layer that is pushed through the next.
const UNFOLDING: f64 = 0.7;
/// Of a flat plate, face on.
const PLATE_DRAG: f64 = 1.2;

pub struct Loom<'a> {
    definition: &'a Definition,
    /// The pitch that holds the liquid.
    finest: f64,
    /// Its mass.
    liquid: f64,
    gravity: f64,
    /// Of the thing in hand.
    pitch: f64,
    damping_ratio: f64,
}

impl<'a> Loom<'a> {
    pub fn new(definition: &'a Definition, liquid: Option<(f64, f64)>) -> Self {
        let (spacing, mass) = liquid.unwrap_or((f64::INFINITY, 0.0));
        let gravity = definition.gravity.length().max(9.81);
        Self {
            definition,
            finest: TIGHT_PITCH * spacing,
            liquid: mass,
            gravity,
            pitch: 0.0,
            damping_ratio: 0.0,
        }
    }

    pub fn weave(&mut self, laid: &mut Laid, thing: &Thing, kind: Kind) -> Result<()> {
        let Some(fabric) = thing.fabric() else { return Ok(()) };
        (self.pitch, self.damping_ratio) =
            (thing.pitch(self.finest, self.definition.dimensions), fabric.damping_ratio);
        let (first, weight) = (laid.beads.len(), self.gravity * fabric.mass);
        let kind = Kind { radius: 0.5 * self.pitch, ..kind };
        match &thing.make {
            Make::Rope(rope) => self.rope(laid, rope, kind, weight),
            Make::Cloth(cloth) => self.cloth(laid, cloth, kind, weight),
            Make::Jelly(jelly) => self.jelly(laid, jelly, kind, thing.velocity),
            _ => {}
        }
        if laid.beads.len() == first {
            return Err(Error::input(&thing.place, "its shape is too thin for so few `nodes`"));
        }
        laid.beads[first..].iter_mut().for_each(|it| it.velocity += thing.velocity);
        let pinned = Kind { is_pinned: true, ..laid.kind(first).clone() };
        laid.kinds.push(pinned);
        for &[from, to] in &fabric.pins {
            let gap = |point: DVec3| {
                let along = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-30))
                    .clamp(0.0, 1.0);
                point.distance(from.lerp(to, along))
            };
            let least =
                laid.beads[first..].iter().map(|it| gap(it.position)).fold(f64::MAX, f64::min);
            if least > 2.0 * self.pitch {
                return Err(Error::input(
                    &thing.place,
                    format!("the pin at {from} is {least:.3} m from the nearest node"),
                ));
            }
            for bead in laid.beads[first..]
                .iter_mut()
                .filter(|it| gap(it.position) <= least + 1e-6 * self.pitch)
            {
                (bead.kind, bead.velocity) = (laid.kinds.len() as u32 - 1, DVec3::ZERO);
            }
        }
        Ok(())
    }

    /// With the length that it will start with, and damped as if between two nodes of this mass.
    fn link(&self, other: u32, stiffness: f64, mass: f64) -> Link {
        let damping = self.damping_ratio * (2.0 * stiffness * mass).sqrt();
        Link { other, length: f64::NAN, stiffness, damping, is_cord: false }
    }

    /// Its nodes keep clear of a ball at its end, and start with the velocities between those of
    /// its ends.
    fn rope(&self, laid: &mut Laid, rope: &Rope, kind: Kind, weight: f64) {
        let balls = rope.ends.map(|end| if let End::Ball(id) = end { Some(id) } else { None });
        let ([from, to], distance) = (rope.points, rope.points[0].distance(rope.points[1]));
        let radii = balls.map(|it| it.map_or(0.0, |id| laid.kind(id as usize).radius));
        let radius = kind.radius.min((distance - radii[0] - radii[1]) / 4.0);
        let [lead, tail] = radii.map(|it| if it > 0.0 { it + 1.01 * radius } else { 0.0 });
        let pieces = ((rope.length - lead - tail) / self.pitch).round().max(1.0) as u32;
        let (mass, piece) = (
            rope.fabric.mass / f64::from(pieces + 1),
            (rope.length - lead - tail) / f64::from(pieces),
        );
        let [first_velocity, last_velocity] =
            balls.map(|it| it.map_or(DVec3::ZERO, |id| laid.beads[id as usize].velocity));
        let node = |number: u32| {
            let part = (lead + (distance - lead - tail) * f64::from(number) / f64::from(pieces))
                / distance;
            [from.lerp(to, part), first_velocity.lerp(last_velocity, part)]
        };
        let width = 2.0 * radius * if self.definition.dimensions == 2 { 1.0 } else { piece };
        let (thing, quadratic_drag) =
            (kind.thing, 0.25 * self.definition.assembly.medium.density * width / mass);
        let first = laid.add(Kind { radius, mass, quadratic_drag, ..kind }, (0..=pieces).map(node));
        let pulls =
            balls.iter().flatten().map(|&id| id as usize).filter(|&id| !laid.kind(id).is_pinned);
        let pulls = pulls.map(|id| {
            laid.kind(id).mass
                * (self.gravity + laid.beads[id].velocity.length_squared() / distance)
        });
        let stiffness =
            rope.fabric.stiffness.unwrap_or((weight + pulls.sum::<f64>()) / USUAL_STRAINS[0]);
        let ties = [(balls[0], first, lead), (balls[1], first + pieces, tail)];
        let ties = ties.into_iter().filter_map(|(ball, node, length)| Some((ball?, node, length)));
        for (from, to, length) in (first..first + pieces).map(|id| (id, id + 1, piece)).chain(ties)
        {
            laid.links.push((
                from,
                Link {
                    length,
                    is_cord: true,
                    ..self.link(to, stiffness / length.max(piece), mass)
                },
            ));
            laid.figure.lines.push([from, to, thing]);
        }
    }

    /// The mass that would stretch a cloth as the free balls do when they fall on it.
    fn landing_mass(&self, cloth: &Cloth) -> f64 {
        let balls = self
            .definition
            .assembly
            .things
            .iter()
            .filter(|it| it.balls().is_some_and(|it| !it.is_pinned));
        let landing = |it: &Thing| {
            let fall = (it.bounds().center().y - cloth.corner.y).max(0.0)
                + 0.5 * it.top_speed().powi(2) / self.gravity;
            it.mass() + it.balls().map_or(0.0, |it| it.mass) * 4.0 * fall / cloth.sides[0].length()
        };
        balls.map(landing).sum()
    }

    /// Provot's net (1995) of structural, shear and bend springs.
    fn cloth(&self, laid: &mut Laid, cloth: &Cloth, kind: Kind, weight: f64) {
        let (counts @ [columns, rows], is_flat) =
            (cloth.counts(self.finest), self.definition.dimensions == 2);
        let [along, across] = [0, 1].map(|it| cloth.sides[it] / f64::from(counts[it].max(2) - 1));
        let (area, width) = match is_flat {
            true => (along.length(), 1.0),
            false => {
                (along.cross(across).length(), cloth.sides[0].length().min(cloth.sides[1].length()))
            }
        };
        let (mass, thing) = (cloth.fabric.mass / f64::from(columns * rows), kind.thing);
        let quadratic_drag =
            0.5 * self.definition.assembly.medium.density * PLATE_DRAG * area / mass;
        let all = || (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let node = |(column, row)| {
            [cloth.corner + f64::from(column) * along + f64::from(row) * across, DVec3::ZERO]
        };
        let first = laid.add(Kind { counts, mass, quadratic_drag, ..kind }, all().map(node));
        let pool = self.definition.densities()[1]
            * area
            * f64::from(columns * rows)
            * POOL
            * cloth.sides[0].length();
        let carried = if cloth.fabric.pins.is_empty() {
            0.0
        } else {
            self.landing_mass(cloth) + self.liquid.min(pool)
        };
        let stiffness = cloth.fabric.stiffness.unwrap_or(
            (weight / USUAL_STRAINS[0] + self.gravity * carried / USUAL_STRAINS[1]) / width,
        );
        let ways = [
            (1, 0, 1.0),
            (0, 1, 1.0),
            (1, 1, cloth.shear),
            (-1, 1, cloth.shear),
            (2, 0, cloth.bend),
            (0, 2, cloth.bend),
        ];
        let corner = laid.figure.corners.len() as u32;
        for (column, row) in all() {
            let beside = |right: i32, down: i32| {
                let column = column.checked_add_signed(right).filter(|it| *it < columns)?;
                Some(
                    first
                        + column
                        + columns * row.checked_add_signed(down).filter(|it| *it < rows)?,
                )
            };
            let id = first + column + columns * row;
            for (right, down, part) in ways.into_iter().filter(|it| it.2 > 0.0) {
                let way = (f64::from(right) * along + f64::from(down) * across)
                    / f64::from(right.max(down));
                let link = |other| {
                    (id, self.link(other, part * stiffness * area / way.length_squared(), mass))
                };
                laid.links.extend(beside(right, down).map(link));
            }
            if is_flat {
                laid.figure.lines.extend(beside(1, 0).map(|other| [id, other, thing]));
                continue;
            }
            let around = [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0), (0, 0)];
            let around = around.map(|(right, down)| beside(right, down).unwrap_or(id));
            laid.figure.corners.push(Corner { id, around, ..Corner::default() });
            if beside(1, 1).is_some() {
                let own = corner + id - first;
                laid.figure.triangles.extend([
                    [own, own + 1, own + columns],
                    [own + 1, own + columns + 1, own + columns],
                ]);
            }
        }
    }

    /// It lies on the shape, towards the neighbours that its node lacks.
    fn jelly_corner(
        &self,
        laid: &Laid,
        shape: &Shape,
        id: u32,
        around: [[u32; 2]; 3],
        is_outer: bool,
    ) -> Corner {
        let place = |id: u32| laid.beads[id as usize].position;
        let [right, up, front] = around.map(|[before, after]| place(after) - place(before));
        let frame =
            DMat3::from_cols(right, up, if front == DVec3::ZERO { DVec3::Z } else { front });
        let lacks = DVec3::from(
            around.map(|[before, after]| f64::from(after == id) - f64::from(before == id)),
        );
        let outer = place(id) + 0.501 * self.pitch * (shape.axes * lacks);
        let surface = shape.surface(outer);
        let way = outer - surface.distance.max(-2.0 * self.pitch) * surface.normal - place(id);
        let is_outer = f64::from(is_outer);
        Corner {
            id,
            around: std::array::from_fn(|it| around[it / 2][it % 2]),
            offset: is_outer * (frame.inverse() * way),
            normal: is_outer * (frame.transpose() * surface.normal).normalize_or_zero(),
        }
    }

    /// A cubic lattice with springs along the edges and across the faces. It is isotropic, with a
    /// Young's modulus of 2.5 k / pitch, and in 2D, where those across are half as stiff, of 4 k / 3.
    fn jelly(&self, laid: &mut Laid, jelly: &Jelly, kind: Kind, velocity: DVec3) {
        let (dimensions, pitch) = (self.definition.dimensions, self.pitch);
        let lattice = Lattice::seeding(&jelly.shape, pitch, Bounds::EVERYWHERE);
        let inside = (0..lattice.size() as usize)
            .filter(|&it| jelly.shape.surface(lattice.point(it)).distance < -0.2 * pitch);
        let inside: HashMap<IVec3, DVec3> =
            inside.map(|it| (lattice.index(it).as_ivec3(), lattice.point(it))).collect();
        let cube = |low: IVec3| {
            (0..1 << dimensions).map(move |bits| low + (IVec3::new(bits, bits >> 1, bits >> 2) & 1))
        };
        let is_cell = |low: IVec3| cube(low).all(|it| inside.contains_key(&it));
        // A node outside every whole cell would dangle.
        let mut nodes: Vec<IVec3> =
            inside.keys().copied().filter(|it| is_cell(*it)).flat_map(cube).collect();
        nodes.sort_unstable_by_key(|it| [it.z, it.y, it.x]);
        nodes.dedup();
        let ids: HashMap<IVec3, u32> =
            nodes.iter().copied().zip(laid.beads.len() as u32..).collect();
        let axes = &IVec3::AXES[..dimensions];
        let node = |index: &IVec3| {
            let (point, is_outer) = (
                inside[index],
                axes.iter().any(|axis| {
                    !ids.contains_key(&(index + axis)) || !ids.contains_key(&(index - axis))
                }),
            );
            let surface = jelly.shape.surface(point);
            let outward = if is_outer {
                (-surface.distance - 0.5 * pitch).clamp(-0.3 * pitch, 0.5 * pitch)
            } else {
                0.0
            };
            [point + outward * surface.normal, DVec3::ZERO]
        };
        let mass = jelly.fabric.mass / nodes.len().max(1) as f64;
        let buoyed =
            1.0 - self.definition.assembly.medium.density * jelly.volume / jelly.fabric.mass;
        laid.add(Kind { mass, weight: buoyed, ..kind }, nodes.iter().map(node));
        let fall = self.definition.extent().size().y;
        let landing = jelly.fabric.mass / jelly.volume
            * (velocity.length_squared() + 2.0 * self.gravity * fall);
        let modulus = jelly.fabric.stiffness.unwrap_or(landing / USUAL_STRAINS[2].powi(2));
        let [straight, across] = if dimensions == 2 {
            [0.75 * modulus, 0.375 * modulus]
        } else {
            [0.4 * modulus * pitch; 2]
        };
        let stiffnesses = [(1.0 - UNFOLDING) * straight, across, 0.0, 0.25 * UNFOLDING * straight];
        let corner = laid.figure.corners.len() as u32;
        for (index, id) in nodes.iter().map(|it| (*it, ids[it])) {
            let ways = (14..27)
                .map(|it| IVec3::new(it % 3, it / 3 % 3, it / 9) - 1)
                .filter(|it| it.length_squared() < 3);
            for (way, &other) in ways
                .chain(axes.iter().map(|it| 2 * it))
                .filter_map(|way| Some((way, ids.get(&(index + way))?)))
            {
                laid.links.push((
                    id,
                    self.link(other, stiffnesses[way.length_squared() as usize - 1], mass),
                ));
            }
            let is_outer = !cube(index - axes.iter().sum::<IVec3>()).all(is_cell);
            let around = IVec3::AXES
                .map(|axis| [-axis, axis].map(|way| *ids.get(&(index + way)).unwrap_or(&id)));
            laid.figure.corners.push(self.jelly_corner(laid, &jelly.shape, id, around, is_outer));
            for [a, b, normal] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
                .map(|it| it.map(|axis| IVec3::AXES[axis]))
                .into_iter()
                .take(2 * dimensions - 3)
            {
                if is_cell(index) != is_cell(index - normal) {
                    let [p, q, r, s] = [IVec3::ZERO, a, b, a + b]
                        .map(|it| corner + ids[&(index + it)] - ids[&nodes[0]]);
                    laid.figure.triangles.extend([[p, q, r], [q, s, r]]);
                }
            }
        }
    }
}
