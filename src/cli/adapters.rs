//! `malja adapters`

use serde_json::json;

use super::console::{Report, remark};
use crate::error::Result;
use crate::gpu::{Adapters, describe, is_hardware};
use crate::scene::Scene;
use crate::simulation::gpu_capacity;

pub fn adapters() -> Result<Report> {
    let default_scene = Scene::builtin("bowl")?;
    let adapters = Adapters::of(&Adapters::instance());
    if let Err(none) = adapters.choose(None) {
        remark(none);
    }
    let describe = |adapter: &wgpu::Adapter| {
        let info = adapter.get_info();
        let (name, hardware) = (describe(&info), is_hardware(&info));
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        let most =
            gpu_capacity(&info, &adapter.limits(), &default_scene.definition.solver).particles;
        let kind = if hardware { "hardware" } else { "software" };
        (
            format!("{name}\n  {kind}; driver {driver}; at most {most} particles"),
            json!({ "name": name, "hardware": hardware, "driver": driver, "max_particles": most }),
        )
    };
    let (lines, list): (Vec<_>, Vec<_>) = adapters.0.iter().map(describe).unzip();
    Ok(Report::done(&lines, json!({ "adapters": list })))
}
