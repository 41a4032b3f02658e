//! The physics against closed forms and measurements. `docs/validation.md` describes each case.

mod convergence;
mod dam_breaks;
mod drops;
mod flights;
mod floating;
mod impact_pressure;
mod impacts;
mod integrators;
mod layers;
mod rigid;
mod signal;
mod still;
mod submerged;
mod taps;
mod trial;
mod violent;
mod viscous;
mod wave_maker;
mod waves;
mod wet;

pub use signal::{difference_from, rms};
pub use trial::{Figure, Finding, Trial};

use crate::error::Result;

pub struct Case {
    pub name: &'static str,
    /// The measured series that it cannot do without.
    pub needs: &'static [&'static str],
    pub run: fn(&Trial) -> Result<Finding>,
}

const fn case(name: &'static str, run: fn(&Trial) -> Result<Finding>) -> Case {
    Case { name, needs: &[], run }
}

pub static CASES: [Case; 51] = [
    case("still-water-2d", |trial| still::water(trial, "still-water-2d", 0.025, 0.5)),
    case("still-water", |trial| still::water(trial, "still-water", 0.025, 0.5)),
    case("still-bowl-2d", |trial| still::water(trial, "still-bowl-2d", 0.0125, 0.4)),
    case("still-bowl", |trial| still::water(trial, "still-bowl", 0.04, 0.4)),
    case("still-uneven", still::measure_uneven_spacing),
    case("sloshing-2d", waves::rectangle),
    case("sloshing-box", waves::measure_box),
    case("sloshing-cylinder", waves::measure_cylinder),
    case("sloshing-sphere", waves::sphere),
    case("shaken-tank-2d", waves::shaken),
    case("wave-maker", wave_maker::measure_waves),
    case("spun-cylinder", viscous::spun_cylinder),
    case("channel-2d", viscous::channel),
    Case { name: "cavity-2d", needs: &viscous::GHIA, run: viscous::cavity },
    case("martin-moyce-2d", dam_breaks::martin_moyce),
    Case { name: "kleefsman", needs: &dam_breaks::KLEEFSMAN, run: dam_breaks::kleefsman },
    case("impact-pressure", impact_pressure::measure_impact),
    case("violent-scenes", violent::run_random_scenes),
    case("submerged-bodies", submerged::release_bodies),
    case("floating-2d", |trial| floating::drafts(trial, "floating-2d", [0.02, 0.01])),
    case("floating", |trial| floating::drafts(trial, "floating", [0.04, 0.03])),
    case("kramer-sphere", floating::kramer),
    case("free-tank", floating::free_tank),
    case("free-sloshing-tank", floating::measure_sloshing_tank),
    case("tumbling-box", rigid::tumbling),
    case("lander", rigid::lander),
    case("slope", rigid::on_slope),
    case("stack", rigid::stack),
    case("mesh-sphere", waves::mesh_sphere),
    case("oblique-impact", impacts::oblique),
    case("balls-in-a-box", impacts::in_a_box),
    case("maxwell-boltzmann", impacts::maxwell_boltzmann),
    case("fast-ball", impacts::fast),
    case("ball-bowl", impacts::bowl),
    case("ball-slope", impacts::on_slope),
    case("projectile", flights::projectile),
    case("whirled-rope", flights::whirled_rope),
    case("terminal-speed", flights::terminal_speeds),
    case("orbit", flights::orbit),
    case("spring", flights::spring),
    case("integrators", integrators::on_a_spring),
    case("hammock", wet::hammock),
    case("floating-ball", wet::floating_ball),
    case("tap", taps::tap),
    case("fountain", taps::fountain),
    case("oil-under-water", |trial| layers::changing_places(trial, ["oil", "water"], 15.0)),
    case("water-under-mercury", |trial| layers::changing_places(trial, ["water", "mercury"], 4.0)),
    case("droplet", drops::droplet),
    case("contact-angle", drops::contact_angles),
    case("thick-channel", viscous::thick_channel),
    case("convergence", convergence::of_two_cases),
];
