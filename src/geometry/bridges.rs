//! Openings between containers. Where two only touch, each would otherwise report a wall there.

use glam::DVec3;

use super::{Bounds, Form, Shape, Solid, Solids};

impl Solids {
    /// The same free space, with a further container across each opening between two containers
    /// that move together.
    pub fn with_bridges(&self) -> Self {
        let containers: Vec<&Solid> = self.containers().collect();
        let mut bridged = self.clone();
        for (index, &first) in containers.iter().enumerate() {
            for second in containers[index + 1..].iter().filter(|other| first.moves_with(other)) {
                let (a, b) = (&first.shape, &second.shape);
                let mut bridges = box_bridges(a, b);
                bridges.extend(pipe_bridges(a, b).chain(pipe_bridges(b, a)));
                bridged.0.extend(bridges.into_iter().map(|shape| Solid {
                    shape,
                    is_bridge: true,
                    ..first.clone()
                }));
            }
        }
        bridged
    }
}

impl Solid {
    fn moves_with(&self, other: &Self) -> bool {
        let points =
            DVec3::AXES.map(|axis| self.shape.center + axis * self.shape.half.max_element());
        let mut samples =
            [self, other].into_iter().flat_map(|it| &it.motion).flat_map(|it| it.samples());
        self.steering == other.steering
            && samples.all(|(time, _)| {
                let apart = |point: &DVec3| {
                    self.carried(*point, time).distance(other.carried(*point, time))
                };
                points.iter().all(|point| apart(point) < 1e-9 * self.shape.half.max_element())
            })
    }
}

/// For parallel boxes that touch or overlap: their common cross-section, through the length of both.
fn box_bridges(a: &Shape, b: &Shape) -> Vec<Shape> {
    if a.form != Form::Box || b.form != Form::Box || !a.axes.abs_diff_eq(b.axes, 1e-9) {
        return Vec::new();
    }
    let slack = 1e-9 * (a.half + b.half).max_element();
    let first = a.local_bounds();
    let second = Bounds::around(b.local_bounds().corners().map(|at| a.to_local(b.to_world(at))));
    let (common, whole) = (first.intersection(second), first.union(second));
    let axes = (0..3).filter(|&axis| a.half[axis] > 0.0);
    let bridge = |axis: usize| {
        let mut bridge = common;
        (bridge.min[axis], bridge.max[axis]) = (whole.min[axis], whole.max[axis]);
        let size = bridge.size();
        let has_volume = axes.clone().all(|across| size[across] > slack);
        let is_new = size[axis] > first.size()[axis].max(second.size()[axis]) + slack;
        (common.size()[axis] > -slack && has_volume && is_new).then(|| Shape {
            center: a.to_world(bridge.center()),
            half: 0.5 * size,
            open_top: false,
            ..a.clone()
        })
    };
    axes.clone().filter_map(bridge).collect()
}

/// For a cylinder with an end on or in `vessel`: the cylinder, lengthened as far as stays inside.
fn pipe_bridges<'a>(pipe: &'a Shape, vessel: &'a Shape) -> impl Iterator<Item = Shape> + 'a {
    let slack = 1e-9 * pipe.half.max_element();
    let ring_is_inside = move |height: f64| {
        (0..32).all(|index| {
            let (sin, cos) = (f64::from(index) * std::f64::consts::TAU / 32.0).sin_cos();
            let local = DVec3::new(cos * pipe.half.x, height, sin * pipe.half.z);
            vessel.surface(pipe.to_world(local)).distance < slack
        })
    };
    [-1.0, 1.0].into_iter().filter_map(move |side: f64| {
        if pipe.form != Form::Cylinder || !ring_is_inside(side * pipe.half.y) {
            return None;
        }
        // Vessels are convex, or taken to be, so all between two rings that are inside is inside.
        let mut lengths = (0..6).map(|halvings| 4.0 * pipe.half.x * 0.5_f64.powi(halvings));
        let extra = lengths.find(|extra| ring_is_inside(side * (pipe.half.y + extra)))?;
        Some(Shape {
            center: pipe.to_world(DVec3::Y * side * 0.5 * extra),
            half: pipe.half + DVec3::Y * 0.5 * extra,
            open_top: false,
            ..pipe.clone()
        })
    })
}
