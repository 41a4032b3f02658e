//! A scene as plain values.

use std::sync::Arc;

use glam::{BVec3, DVec3};

use super::assembly::{Assembly, Thing};
use super::bodies::{FreeBody, Thruster};
use super::camera::{Appearance, Framing};
use super::liquids::Liquid;
use super::openings::{Drain, Emitter};
use crate::geometry::{Bounds, Field, Form, Period, Shape, Solid, Solids, Surface};

#[derive(Clone, Debug)]
pub struct Definition {
    pub dimensions: usize,
    pub duration: f64,
    pub gravity: DVec3,
    pub seed: u64,
    pub solver: Solver,
    /// The limits that the file gives; infinite where it gives none.
    pub domain: Bounds,
    pub periodic: BVec3,
    pub solids: Solids,
    /// Empty for a solid without one.
    pub solid_names: Vec<String>,
    pub bodies: Vec<FreeBody>,
    pub thrusters: Vec<Thruster>,
    pub dampers: Vec<Damper>,
    pub assembly: Assembly,
    /// The different ones; never none.
    pub liquids: Vec<Liquid>,
    pub fluids: Vec<Fluid>,
    pub emitters: Vec<Emitter>,
    pub drains: Vec<Drain>,
    pub probes: Vec<Probe>,
    pub output: Output,
    pub framing: Framing,
    pub appearance: Appearance,
    /// Of its meshes, in the order of their nodes. Empty until it is baked.
    pub fields: Vec<Arc<Field>>,
    /// About the files that it names.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Solver {
    pub resolution: Resolution,
    /// Whether the scene gives a count or a spacing of its own.
    pub resolution_given: bool,
    pub accurate: bool,
    pub method: Method,
    pub integrator: Integrator,
    /// Of the adaptive step, in metres for each simulated second.
    pub tolerance: Option<f64>,
    /// The corrected scheme, whose density follows the continuity equation. Otherwise it is summed.
    pub continuity: bool,
    /// The δ of δ-SPH.
    pub density_diffusion: f64,
    /// A factor on the shifting diffusivity.
    pub shifting: f64,
    pub kernel: KernelKind,
    /// Kernel radius in spacings.
    pub support: f64,
    /// The most mean compression wanted.
    pub compression: f64,
    /// Monaghan's α, or that of the corrected scheme's roughness term.
    pub artificial_viscosity: f64,
    pub viscosity_method: ViscosityMethod,
    /// The most particles that live at once, with emitters or a program that adds some.
    pub capacity: Option<u64>,
    /// That a program may give the liquid.
    pub top_speed: Option<f64>,
    pub sound_speed: Option<f64>,
    /// Kernel radii that sound travels in a step, or with DFSPH the fastest particle.
    pub cfl: Option<f64>,
    pub time_step: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    Particles(u64),
    Spacing(f64),
}

/// How the pressure is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Wcsph = 0,
    Dfsph = 1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViscosityMethod {
    /// Whichever of the others costs less.
    Auto = 0,
    Explicit = 1,
    Implicit = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelKind {
    WendlandC2 = 0,
    CubicSpline = 1,
    QuinticSpline = 2,
    Poly6Spiky = 3,
}

/// How balls, nodes and sparks are moved by their forces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Integrator {
    #[default]
    Verlet = 0,
    Euler = 1,
    SemiImplicit = 2,
    Midpoint = 3,
    Rk4 = 4,
    ImplicitEuler = 5,
    Adaptive = 6,
}

impl Integrator {
    pub const ALL: [Self; 7] = [
        Self::Verlet,
        Self::Euler,
        Self::SemiImplicit,
        Self::Midpoint,
        Self::Rk4,
        Self::ImplicitEuler,
        Self::Adaptive,
    ];
    pub const NAMES: [&str; 7] =
        ["verlet", "euler", "semi-implicit", "midpoint", "rk4", "implicit-euler", "adaptive"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Solver {
    pub fn quality(&self) -> &'static str {
        if self.accurate { "accurate" } else { "fast" }
    }
}

impl Method {
    pub const ALL: [Self; 2] = [Self::Wcsph, Self::Dfsph];
    pub const NAMES: [&str; 2] = ["wcsph", "dfsph"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl ViscosityMethod {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Explicit, Self::Implicit];
    pub const NAMES: [&str; 3] = ["auto", "explicit", "implicit"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl KernelKind {
    pub const ALL: [Self; 4] =
        [Self::WendlandC2, Self::CubicSpline, Self::QuinticSpline, Self::Poly6Spiky];
    pub const NAMES: [&str; 4] = ["wendland-c2", "cubic-spline", "quintic-spline", "poly6-spiky"];

    /// Its mean of x², at a radius of 1.
    pub fn spread(self, dimensions: usize) -> f64 {
        let flat = [5.0 / 72.0, 31.0 / 392.0, 2771.0 / 51_624.0, 1.0 / 10.0];
        let round = [1.0 / 15.0, 3.0 / 40.0, 7.0 / 135.0, 1.0 / 11.0];
        (if dimensions == 2 { flat } else { round })[self as usize]
    }

    /// The same for the kernel whose gradient is used, which only for `Poly6Spiky` is another.
    pub fn gradient_spread(self, dimensions: usize) -> f64 {
        match self {
            Self::Poly6Spiky => 1.0 / 14.0,
            _ => self.spread(dimensions),
        }
    }

    /// The default support of the corrected scheme, in spacings.
    pub fn get_corrected_support(self, dimensions: usize) -> f64 {
        // In 2D a wider kernel costs few more neighbors, and halves the noise.
        (if dimensions == 2 { [2.6, 2.5, 3.0, 2.6] } else { [2.4, 2.3, 2.75, 2.4] })[self as usize]
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A body of liquid at the start.
#[derive(Clone, Debug)]
pub struct Fluid {
    /// Where it is defined, for messages.
    pub place: String,
    pub shape: Shape,
    pub velocity: DVec3,
    pub connected_to: Option<DVec3>,
    /// What that point reaches is known to lie in this.
    pub within: Bounds,
    pub liquid: usize,
}

impl Fluid {
    pub fn bounds(&self) -> Bounds {
        self.shape.bounds().unwrap_or_default().intersection(self.within)
    }
}

#[derive(Clone, Debug)]
pub struct Damper {
    pub shape: Shape,
    /// Per second, where it is strongest.
    pub rate: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub fps: f64,
    /// Samples to a simulated second, if not one a frame.
    pub probe_rate: Option<f64>,
    /// For each of `Format::NAMES`, whether a run writes its frames so.
    pub formats: [bool; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Vtu,
    Ply,
    /// The liquid as a closed mesh, in each of the two before it that is written, or else as PLY.
    Surface,
}

impl Format {
    pub const NAMES: [&str; 4] = ["csv", "vtu", "ply", "surface"];
}

impl Output {
    pub fn has(&self, format: Format) -> bool {
        self.formats[format as usize]
    }

    pub fn has_frames(&self) -> bool {
        self.formats.contains(&true)
    }
}

#[derive(Clone, Debug)]
pub struct Probe {
    /// Where it is defined, for messages.
    pub place: String,
    pub name: String,
    pub measure: Measure,
    /// The solid that it moves with.
    pub rides: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Measure {
    Pressure(DVec3),
    Velocity(DVec3),
    Level(DVec3),
    Volume(Shape),
    /// Along this unit vector.
    Front(DVec3),
    Force {
        solid: usize,
        about: DVec3,
    },
    /// The solid with this place.
    Track(usize),
    /// The ball with this id.
    TrackBall(u32),
    /// The load on the pins of the thing with this place.
    Pins(u32),
    /// The most speed and tilt, in radians, with which the body may touch a solid.
    Landing {
        body: usize,
        soft_speed: f64,
        soft_tilt: f64,
    },
}

impl Probe {
    pub fn columns(&self) -> Vec<String> {
        let endings: &[&str] = match self.measure {
            Measure::Velocity(_) => &["_vx", "_vy", "_vz"],
            Measure::Force { .. } => &["_x", "_y", "_z", "_tx", "_ty", "_tz"],
            Measure::Track(_) => {
                &["_x", "_y", "_z", "_vx", "_vy", "_vz", "_qw", "_qx", "_qy", "_qz"]
            }
            Measure::TrackBall(_) => &["_x", "_y", "_z", "_vx", "_vy", "_vz"],
            Measure::Pins(_) => &["_x", "_y", "_z"],
            Measure::Landing { .. } => &[
                "_height",
                "_vertical_speed",
                "_horizontal_speed",
                "_tilt_deg",
                "_impact_speed",
                "_verdict",
            ],
            _ => &[""],
        };
        endings.iter().map(|ending| format!("{}{ending}", self.name)).collect()
    }
}

impl Measure {
    /// The same measure, somewhere else.
    pub fn mapped(self, point: impl Fn(DVec3) -> DVec3, shape: impl Fn(&Shape) -> Shape) -> Self {
        match self {
            Self::Pressure(at) => Self::Pressure(point(at)),
            Self::Velocity(at) => Self::Velocity(point(at)),
            Self::Level(at) => Self::Level(point(at)),
            Self::Volume(inside) => Self::Volume(shape(&inside)),
            Self::Force { solid, about } => Self::Force { solid, about: point(about) },
            Self::Front(_)
            | Self::Track(_)
            | Self::TrackBall(_)
            | Self::Pins(_)
            | Self::Landing { .. } => self,
        }
    }
}

impl Definition {
    pub fn has_liquid(&self) -> bool {
        !self.fluids.is_empty() || !self.emitters.is_empty() || self.solver.capacity.is_some()
    }

    /// What the liquid must bear besides what the scene does to it. Where only a program adds
    /// particles, those may fall from anywhere.
    pub fn asked_speed(&self) -> f64 {
        let falling = |_| (2.0 * self.gravity.abs().dot(self.extent().size())).sqrt();
        let falling =
            self.solver.capacity.filter(|_| self.emitters.is_empty()).map_or(0.0, falling);
        falling.max(self.solver.top_speed.unwrap_or(0.0))
    }

    /// Whether bodies, beads or a program can speed the liquid up without notice.
    pub fn is_unpredictable(&self) -> bool {
        !self.bodies.is_empty()
            || !self.assembly.is_empty()
            || self.asked_speed() > 0.0
            || self.solids.0.iter().any(|solid| solid.steering.is_some())
    }

    /// That of the lightest liquid, and that of the heaviest.
    pub fn densities(&self) -> [f64; 2] {
        let each = || self.liquids.iter().map(|it| it.density);
        [each().fold(f64::MAX, f64::min), each().fold(0.0, f64::max)]
    }

    /// Whether a run may need memory for several liquids, tension or implicit viscosity.
    pub fn may_be_rich(&self) -> bool {
        let is_plain = |it: &Liquid| it.surface_tension == 0.0 && it.kinematic_viscosity <= 1e-6;
        self.liquids.len() > 1
            || !self.liquids.iter().all(is_plain)
            || self.solver.viscosity_method == ViscosityMethod::Implicit
    }

    /// How much faster sound is in the lightest liquid than in the heaviest. All are equally stiff.
    pub fn quickening(&self) -> f64 {
        let [lightest, heaviest] = self.densities();
        (heaviest / lightest).sqrt()
    }

    /// The emitters' part of the volume that a count of particles stands for.
    pub fn poured_volume(&self) -> f64 {
        self.emitters.iter().map(Emitter::counted_volume).sum()
    }

    /// Kinematic.
    pub fn least_viscosity(&self) -> f64 {
        self.liquids.iter().map(|it| it.kinematic_viscosity).fold(f64::MAX, f64::min)
    }

    /// Whether the two start with the same particles among the same solids.
    pub fn starts_as(&self, other: &Self) -> bool {
        let start = |it: &Self| {
            let fluids = it
                .fluids
                .iter()
                .map(|it| (it.shape.clone(), it.velocity, it.connected_to, it.liquid));
            let space =
                (it.dimensions, it.domain, it.periodic, it.solids.clone(), it.bodies.clone());
            let things: Vec<_> = it.assembly.things.iter().map(Thing::start).collect();
            let poured = (it.emitters.clone(), it.solver.capacity, it.liquids.len());
            (space, it.solver.resolution, fluids.collect::<Vec<_>>(), things, poured)
        };
        start(self) == start(other)
    }

    pub fn period(&self) -> Period {
        let where_periodic = |vector| DVec3::select(self.periodic, vector, DVec3::ZERO);
        Period {
            start: where_periodic(self.domain.min),
            length: where_periodic(self.domain.size()),
        }
    }

    /// The solids as the liquid meets them, when it feels them from `reach` away.
    pub fn met_solids(&self, reach: f64) -> Solids {
        self.period().tiled(&self.solids.with_bridges(), reach)
    }

    /// As seeding meets them, before the spacing is known.
    pub fn surveyed_solids(&self) -> Solids {
        self.met_solids(0.25 * self.period().length.max_element())
    }

    /// The box around the solids that have an end, the liquid within them, and any floor under it,
    /// the bodies or the assembly.
    pub fn extent(&self) -> Bounds {
        let shapes = self.fluids.iter().map(Fluid::bounds);
        let jets = self.emitters.iter().map(|it| it.extent(&self.solids, self.gravity));
        let liquid = shapes.chain(jets).fold(Bounds::EMPTY, Bounds::union);
        let bodies = self.solids.0.iter().filter(|it| it.body.is_some()).map(Solid::swept);
        let mut beads = self.assembly.extent(&self.solids, self.gravity, self.duration);
        if self.dimensions == 2 && !beads.is_empty() {
            (beads.min.z, beads.max.z) = (0.0, 0.0);
        }
        let liquid = liquid.union(beads).intersection(self.solids.enclosure());
        let liquid =
            bodies.fold(if liquid.is_empty() { Bounds::EMPTY } else { liquid }, Bounds::union);
        if liquid.is_empty() {
            let has_ends = self.domain.size().truncate().is_finite();
            let flat = |end: DVec3| if self.dimensions == 2 { end.with_z(0.0) } else { end };
            return match self.solids.bounds() {
                bounds if bounds.is_empty() && has_ends => {
                    Bounds { min: flat(self.domain.min), max: flat(self.domain.max) }
                }
                bounds => bounds,
            };
        }
        let planes = self.solids.0.iter().filter(|solid| solid.shape.form == Form::Plane);
        let feet = planes.filter_map(|Solid { shape, container, .. }| {
            let Surface { distance, normal } = shape.surface(liquid.center());
            let is_floor = (normal.dot(self.gravity) < 0.0) != *container;
            is_floor.then(|| liquid.center() - distance * normal)
        });
        let feet = feet.filter(|foot| self.solids.enclosure().contains(*foot));
        let whole = self.solids.bounds().union(liquid).union(Bounds::around(feet));
        Bounds {
            min: DVec3::select(self.periodic, self.domain.min, whole.min),
            max: DVec3::select(self.periodic, self.domain.max, whole.max),
        }
    }

    /// Whether a part of this body is a vessel around some of a fluid's shape.
    pub fn may_carry(&self, body: usize) -> bool {
        let parts = self.solids.0.iter().filter(|it| it.body == Some(body));
        let mut vessels = parts.filter(|it| it.shape.thickness > 0.0 || it.shape.mesh.is_some());
        vessels.any(|vessel| self.fluids.iter().any(|fluid| vessel.holds(fluid.shape.center)))
    }

    /// In m/s², with all of its thrusters open.
    pub fn most_thrust(&self, body: usize) -> f64 {
        let own = self.thrusters.iter().filter(|it| it.body == body);
        own.map(|it| it.force.length()).sum::<f64>() / self.bodies[body].mass
    }

    /// About how far a body with liquid in it can get in the scene's duration.
    fn farthest_carried(&self) -> f64 {
        let has_ground = self.solids.0.iter().any(|it| it.body.is_none());
        let falling = if has_ground { 0.0 } else { self.gravity.length() };
        let thrown = self.fluids.iter().map(|it| it.velocity.length()).fold(0.0, f64::max);
        let way = |body: usize| {
            let gained = (falling + self.most_thrust(body)) * self.duration;
            (self.bodies[body].velocity.length().max(thrown) + 0.5 * gained) * self.duration
        };
        let is_open = self.solids.containers().count() == 0;
        let carriers = (0..self.bodies.len()).filter(|&body| is_open && self.may_carry(body));
        carriers.map(way).fold(0.0, f64::max)
    }

    /// What leaves this box is removed. Where the file sets no limit, it is open above and lies
    /// twice the scene's size away on the other sides, and farther if a body can carry liquid off.
    pub fn full_domain(&self) -> Bounds {
        let extent = self.extent();
        let mut roomy = extent.grown(2.0 * extent.size().max_element() + self.farthest_carried());
        roomy.max.y = f64::INFINITY;
        Bounds {
            min: DVec3::select(self.domain.min.is_finite_mask(), self.domain.min, roomy.min),
            max: DVec3::select(self.domain.max.is_finite_mask(), self.domain.max, roomy.max),
        }
    }
}
