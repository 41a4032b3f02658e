//! The `[solver]` table, with the defaults of each quality and method.

use super::definition::{Integrator, KernelKind, Method, Resolution, Solver, ViscosityMethod};
use super::fields::{Field, POSITIVE, Section};
use super::keys;
use crate::error::Result;

/// The narrowest stable kernel of the corrected scheme, as a fraction of its default support.
const MIN_SUPPORT_FRACTION: f64 = 2.0 / 3.0;

/// `is_layered` says that the scene has liquids of different densities. Below `wetting_spacing`,
/// tension acts at a contact angle that only a summed density holds.
pub fn solver(
    section: &Section,
    dimensions: usize,
    is_layered: bool,
    wetting_spacing: f64,
) -> Result<Solver> {
    let accurate =
        section.get("quality").is_none() || section.choice("quality", &keys::QUALITIES)? == 1;
    let compression = section.number("compression", 1e-5..=0.1)?.unwrap_or(0.01);
    let sound_speed = section.number("sound_speed", POSITIVE)?;
    let shifting = section.number("shifting", 0.0..=4.0)?;
    let continuity = section.choice("density_method", &keys::DENSITY_METHODS)? == 1;

    let of_wcsph = [
        ("sound_speed", sound_speed.is_some(), "has no meaning with `dfsph`; leave it out"),
        ("density_method", continuity, "must be `summation` with `dfsph`"),
        ("shifting", shifting.is_some_and(|it| it > 0.0), "must be 0 with `dfsph`"),
    ];
    let of_wcsph = of_wcsph.into_iter().find(|(_, is_given, _)| *is_given);
    let method = Method::ALL[section.choice("method", &Method::NAMES)?];
    if let (Method::Dfsph, Some((key, _, message))) = (method, of_wcsph) {
        return Err(section.require(key)?.error(message));
    }
    let continuity = match section.get("density_method") {
        Some(_) => continuity,
        None => {
            let spacing = section.number("spacing", POSITIVE)?.unwrap_or(0.0);
            accurate && method == Method::Wcsph && spacing >= wetting_spacing
        }
    };
    let kernel = KernelKind::ALL[section.choice("kernel", &KernelKind::NAMES)?];
    // A summed density takes the settings of `accurate` only if the scene names that quality.
    let (support, artificial_viscosity) =
        match (continuity, accurate && section.get("quality").is_some()) {
            (true, _) => (kernel.get_corrected_support(dimensions), 0.08),
            (false, true) => (3.0, 0.02),
            (false, false) => (if is_layered { 2.5 } else { 2.0 }, 0.05),
        };
    let min_support = f64::from(continuity) * MIN_SUPPORT_FRACTION * support;

    let (particles, spacing) = (section.get("particles"), section.get("spacing"));
    let resolution = match (particles, spacing) {
        (Some(_), Some(spacing)) => return Err(spacing.error("and `particles` exclude each other")),
        (Some(particles), None) => Resolution::Particles(particles.count()?),
        (None, Some(spacing)) => Resolution::Spacing(spacing.number(POSITIVE)?),
        (None, None) => Resolution::Particles(if dimensions == 2 { 5_000 } else { 30_000 }),
    };
    Ok(Solver {
        resolution,
        resolution_given: particles.or(spacing).is_some(),
        accurate: accurate && (continuity || section.get("quality").is_some()),
        method,
        integrator: Integrator::ALL[section.choice("integrator", &Integrator::NAMES)?],
        tolerance: section.number("tolerance", 1e-15..=1e9)?,
        continuity,
        density_diffusion: section.number("density_diffusion", 0.0..=1.0)?.unwrap_or(0.1),
        shifting: shifting.unwrap_or(continuity.into()),
        kernel,
        support: section.number("support", 1.5..=4.0)?.unwrap_or(support).max(min_support),
        compression,
        artificial_viscosity: section
            .number("artificial_viscosity", 0.0..=10.0)?
            .unwrap_or(artificial_viscosity),
        viscosity_method: ViscosityMethod::ALL
            [section.choice("viscosity_method", &ViscosityMethod::NAMES)?],
        capacity: section.get("capacity").map(Field::count).transpose()?,
        top_speed: section.number("top_speed", POSITIVE)?,
        sound_speed,
        cfl: section.number("cfl", 1e-3..=1e3)?,
        time_step: section.number("time_step", POSITIVE)?,
    })
}
