//! Warnings about scenes that run, but hardly as their authors mean.

use crate::geometry::{Path, Solid};
use crate::physics::{Model, Settings, Step, Touches, neighbours, touches};
use crate::scene::{Definition, Measure, Method};

/// Spacings across which liquid can tell a body's shape, and by which one may start inside a solid.
const SMALLEST_BODY: f64 = 3.0;
const DEEPEST_OVERLAP: f64 = 0.25;
/// A kinematic viscosity that shows at the scale of a kitchen.
const THICK: f64 = 1e-3;
/// A ratio of densities that overcomes the firmness of any lattice.
const CLEAR_CONTRAST: f64 = 2.0;

pub fn warnings(definition: &Definition, settings: &Settings, spacing: f64) -> Vec<String> {
    let mut warnings = Vec::new();
    if settings.flooded && !definition.solver.continuity {
        let method = if definition.solver.method == Method::Dfsph { " --method wcsph" } else { "" };
        warnings.push(format!(
            "the liquid has no free surface, so nothing closes the gaps that a summed density \
             leaves in a swirl or at a curved wall; use --quality accurate{method}"
        ));
    }
    warnings.extend(about_liquids(definition));
    if settings.motion_is_unfelt && definition.has_liquid() {
        warnings.push(
            "the solids move only along their own surfaces; the liquid feels that \
             only with `no_slip = true`"
                .to_owned(),
        );
    }
    for solid in definition.solids.0.iter().filter(|it| it.whole == it.source) {
        let about = of_motion(solid, definition.duration).into_iter();
        warnings.extend(about.map(|text| format!("solid {}: {text}", solid.source)));
    }
    for probe in definition.probes.iter().filter(|probe| probe.rides.is_none()) {
        let (Measure::Pressure(at) | Measure::Velocity(at) | Measure::Level(at)) = probe.measure
        else {
            continue;
        };
        let covers = |solid: &&Solid| {
            let Some(motion) = &solid.motion else { return false };
            let posed = |time: f64| Solid {
                shape: motion.pose(time).shape(&solid.shape),
                ..(*solid).clone()
            };
            motion
                .samples()
                .iter()
                .any(|(time, _)| posed(*time).surface(at).distance < -0.5 * spacing)
        };
        if let Some(solid) = definition.solids.0.iter().find(covers) {
            warnings.push(format!(
                "{}: solid {} moves over probe `{}`, which then reads 0; `rides` would \
                 carry it along",
                probe.place, solid.source, probe.name
            ));
        }
    }
    warnings
}

fn about_liquids(definition: &Definition) -> impl Iterator<Item = String> {
    let Definition { liquids, solids, solver, .. } = definition;
    let [lightest, heaviest] = definition.densities();
    let is_thick = liquids.iter().any(|it| it.material.is_some() && it.kinematic_viscosity > THICK);
    let doubts = [
        (
            lightest < heaviest && heaviest < CLEAR_CONTRAST * lightest && !solver.continuity,
            "with a summed density, liquids that differ this little in density hardly separate; \
             leave out `quality`, `method` and `density_method`",
        ),
        (
            is_thick && !solids.0.is_empty() && !solids.have_friction(),
            "a thick liquid slides freely on every solid that lacks `no_slip = true`",
        ),
        (
            solids.0.iter().any(|it| it.wetting != 0.0)
                && liquids.iter().all(|it| it.surface_tension == 0.0),
            "`contact_angle_deg` does nothing unless a liquid has a `material` or a `surface_tension`",
        ),
    ];
    doubts.into_iter().filter(|it| it.0).map(|it| it.1.to_owned())
}

/// Only the first body with each fault is named.
pub fn about_bodies(definition: &Definition, model: &Model, spacing: f64) -> Vec<String> {
    let size = |body: usize| {
        let parts = definition.solids.0.iter().filter(|it| it.body == Some(body));
        let sizes = parts.map(|it| it.shape.local_bounds().size().max_element() / spacing);
        sizes.fold(0.0, f64::max)
    };
    let mut bodies = (0..definition.bodies.len()).filter(|_| definition.has_liquid());
    let small = bodies.find(|&body| size(body) < SMALLEST_BODY - 1e-9).map(|body| {
        format!(
            "{} is {:.1} spacings across, too few for the liquid to bear it rightly; use \
             more particles",
            definition.bodies[body],
            size(body)
        )
    });
    let near = model.bodies.any().then(|| neighbours(&model.walls.solids, &Step::START));
    let feelers =
        near.iter().flat_map(|near| model.bodies.feelers.iter().map(move |it| (it, near[it.0])));
    let contacts =
        feelers.flat_map(|(it, near)| touches(model, it, near, &Touches::default(), &Step::START));
    let deep = contacts.flatten().filter(|it| it.gap < -DEEPEST_OVERLAP);
    let sunk = deep.min_by(|a, b| a.gap.total_cmp(&b.gap)).and_then(|contact| {
        let (name, depth) = (&definition.bodies[contact.sides().next()?.0], -contact.gap * spacing);
        Some(format!("{name} starts {depth:.3} m inside another solid, and will be eased out"))
    });
    small.into_iter().chain(sunk).collect()
}

fn of_motion(solid: &Solid, duration: f64) -> Vec<String> {
    let Some(motion) = &solid.motion else { return Vec::new() };
    let mut warnings = Vec::new();
    if let Some((time, _)) = motion.samples().first().filter(|(time, _)| *time > duration) {
        warnings.push(format!("it starts to move only at t = {time} s, after the run"));
    }
    if motion.starts_displaced() {
        warnings.push(
            "its table is not zero at t = 0, so it starts away from its shape; \
             fluids and probes do not"
                .to_owned(),
        );
    }
    if matches!(&motion.path, Path::Table(spline) if spline.is_rough()) {
        warnings.push(
            "its table's acceleration is mostly noise or rounding, which will swamp loads \
             and pressures; give it more digits, or `smoothing` of about a tenth of \
             the shortest period that matters"
                .to_owned(),
        );
    }
    warnings
}
