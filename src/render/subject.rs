//! What there is to draw of a simulation, and getting it to the device.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::beads::filled;
use super::flames::Flame;
use super::layers::Needs;
use super::tints::{self, Tint};
use crate::error::Result;
use crate::geometry::{Bounds, Period, Solid, Solids};
use crate::gpu::{
    DrawnBeads, DrawnBuffers, DrawnSolids, Gpu, node_texture, pack, pack_beads, pack_kinds,
    pack_slabs, pack_solids, scene_constants,
};
use crate::physics::{Beads, Liquid, Units};
use crate::scene::Definition;
use crate::simulation::{Backend, Plan, Simulation};

/// In solver units, unless a field says otherwise.
#[derive(Clone)]
pub struct Subject {
    /// The `gpu` backend's own. The other backends' particles are copied into them.
    pub buffers: DrawnBuffers,
    /// For the liquid. Unless it `pours`, each id is under this.
    pub slots: u64,
    /// About how many particles there will be.
    pub(super) expected: u64,
    pub(super) pours: bool,
    pub(super) tints: Vec<Tint>,
    pub(super) is_tinted: bool,
    /// The scene's solids and their periodic copies, with the scene's own measures. The `source` of
    /// each is its place in the buffer.
    pub solids: Solids,
    pub(super) flames: Vec<Option<Flame>>,
    /// The scene's options, as the solver's shaders have them.
    pub constants: String,
    pub units: Units,
    pub liquid: Liquid,
    pub(super) beads: Arc<Beads>,
    /// Their seconds, if the scene gives them.
    pub(super) trails: Option<f64>,
    pub extent: Bounds,
    pub period: Period,
    /// Its height.
    pub floor: f64,
    /// In m/s.
    pub flow_speed: f64,
    pub compression: f64,
}

/// The particles and the solids of a backend that is not on the device, as the buffers hold them.
pub struct Upload([Vec<u8>; 6]);

impl Subject {
    pub fn new(gpu: &Gpu, definition: &Definition, simulation: &Simulation) -> Result<Self> {
        let Plan { units, model, settings, extent, .. } = &simulation.plan;
        let own_buffers = || {
            let capacity = simulation.plan.slots().max(1) as u32;
            let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
            let [places, motions, density_offsets] =
                [("places", 16), ("motions", 16), ("densities", 8)]
                    .map(|(label, size)| gpu.buffer(label, size * u64::from(capacity), usage));
            let solids = DrawnSolids {
                solids: gpu.uniform("solids", &pack_solids(&model.walls.solids)),
                slabs: gpu.uniform("slabs", &pack_slabs(&model.walls)),
                nodes: node_texture(gpu, model),
            };
            let beads = model.beads.any().then(|| DrawnBeads {
                beads: filled(
                    gpu,
                    &pack_beads(&model.bead_states),
                    0,
                    usage | wgpu::BufferUsages::COPY_SRC,
                )
                .0,
                kinds: filled(gpu, &pack_kinds(&model.beads), 0, usage).0,
            });
            DrawnBuffers { places, motions, density_offsets, capacity, solids, beads }
        };
        let is_tinted = tints::are_needed(definition);
        let own = definition.solids.rescaled(units.origin, units.spacing);
        let met = model.walls.solids.0.iter().enumerate().filter(|(_, met)| !met.is_bridge);
        let solids = met.map(|(source, met)| Solid { source, ..own.0[met.source].clone() });
        Ok(Self {
            buffers: simulation.buffers.clone().map_or_else(|| gpu.attempt(own_buffers), Ok)?,
            slots: simulation.plan.slots(),
            expected: simulation.plan.expected,
            pours: model.openings.bring_more(),
            tints: tints::of(definition, settings.flow_speed, extent.size()),
            is_tinted,
            solids: Solids(solids.collect()),
            flames: Flame::all(model),
            constants: format!("{}const TINTED = {is_tinted};\n", scene_constants(model)),
            units: *units,
            liquid: model.liquid,
            beads: model.beads.clone(),
            trails: definition.appearance.trails,
            extent: Bounds { min: units.to_solver(extent.min), max: units.to_solver(extent.max) },
            period: model.period,
            floor: (floor(definition) - units.origin.y) / units.spacing,
            flow_speed: settings.flow_speed,
            compression: definition.solver.compression,
        })
    }

    pub fn dimensions(&self) -> usize {
        self.liquid.kernel.dimensions
    }

    pub(super) fn needs(&self) -> Needs {
        Needs { beads: self.beads.any(), tints: self.is_tinted }
    }

    pub fn receive(&self, gpu: &Gpu, upload: &Upload) {
        let DrawnBuffers { places, motions, density_offsets, solids, beads, .. } = &self.buffers;
        for (buffer, bytes) in [places, motions, density_offsets, &solids.solids, &solids.slabs]
            .into_iter()
            .chain(beads.as_ref().map(|it| &it.beads))
            .zip(&upload.0)
        {
            gpu.write(buffer, bytes);
        }
    }
}

/// Under the containers, or else under all. Liquid that nothing holds is seen to fall until it is
/// removed.
fn floor(definition: &Definition) -> f64 {
    let bottoms = definition.solids.containers().map(|solid| solid.swept().min.y);
    match bottoms.fold(f64::INFINITY, f64::min) {
        _ if definition.solids.0.is_empty() => definition.full_domain().min.y,
        bottom if bottom.is_finite() => bottom.max(definition.extent().min.y),
        _ => definition.extent().min.y,
    }
}

impl Upload {
    /// `None` on the `gpu` backend, which needs none.
    pub fn of(simulation: &mut Simulation) -> Result<Option<Self>> {
        if simulation.buffers.is_some() {
            return Ok(None);
        }
        let (mut states, walls) = (simulation.states()?, simulation.walls()?);
        // Foam needs them in rows, as the other backends keep them.
        if simulation.backend() == Backend::Reference {
            let cell = |at: DVec3| (at * DVec3::new(2.0, 0.5, 0.5)).floor().zyx().as_i64vec3();
            states.sort_by_cached_key(|state| cell(state.position).to_array());
        }
        let (places, motions) = pack(&states, simulation.plan.slots().max(1) as u32);
        let mut offsets: Vec<f32> =
            states.iter().map(|state| state.density_offset as f32).collect();
        if simulation.plan.model.liquid.scheme.is_some() {
            offsets.resize(places.len(), 0.0);
            offsets.extend(states.iter().map(|state| state.concentration as f32));
        }
        Ok(Some(Self([
            bytemuck::cast_slice(&places).to_vec(),
            bytemuck::cast_slice(&motions).to_vec(),
            bytemuck::cast_slice(&offsets).to_vec(),
            bytemuck::cast_slice(&pack_solids(&walls.solids)).to_vec(),
            bytemuck::cast_slice(&pack_slabs(&walls)).to_vec(),
            bytemuck::cast_slice(&pack_beads(&simulation.bead_states()?)).to_vec(),
        ])))
    }
}
