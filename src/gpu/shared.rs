//! What every pass binds. Each step of a submission has a slot of its own in some of it.

use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages, ShaderStages};

use super::Gpu;
use super::bodies::pack_commands;
use super::buffers::{Buffers, DrawnSolids, Store};
use super::grid::Grid;
use super::openings::pack_regions;
use super::solids::{node_texture, pack_dampers, pack_solids};
use super::tables::TEXELS;
use super::uniforms::{Params, wall_intervals};
use crate::physics::{Model, Step};

pub const MOST_STEPS_PER_SUBMISSION: usize = 16;
/// No device asks more of a dynamic offset.
const ALIGNMENT: usize = 256;

pub struct Shared {
    pub layout: wgpu::BindGroupLayout,
    /// As they are at the end of the last step that was sent.
    pub shown: DrawnSolids,
    /// For most passes, and for those that write what the others read of the solids. The second
    /// has the solids as the host posed them.
    groups: [wgpu::BindGroup; 2],
    /// The parameters, the solids, the bodies' commands, and the nozzles and drains.
    slotted: [Slotted; 4],
    start: Model,
    model: Model,
    /// Each with its capacity: the liquid's, and then that of any beads. A slot has parameters for
    /// each.
    grids: Vec<(Grid, u32)>,
}

struct Slotted {
    buffer: wgpu::Buffer,
    size: usize,
    /// Bytes from slot to slot. What never changes has one slot.
    stride: usize,
}

impl Slotted {
    /// A slot holds `copies` of this size, which are none if it never changes.
    fn new(gpu: &Gpu, label: &str, size: usize, copies: usize) -> Self {
        let stride = copies * size.next_multiple_of(ALIGNMENT);
        let whole = (stride * MOST_STEPS_PER_SUBMISSION).max(size) as u64;
        Self {
            buffer: gpu.buffer(label, whole, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            size,
            stride,
        }
    }

    /// One slot of `buffer`.
    fn binding<'a>(&self, buffer: &'a wgpu::Buffer) -> BindingResource<'a> {
        let size = std::num::NonZero::new(self.size as u64);
        BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
    }
}

impl Shared {
    pub fn new(gpu: &Gpu, model: &Model, grids: Vec<(Grid, u32)>, buffers: &Buffers) -> Self {
        let Model { walls, bodies, openings, .. } = model;
        let (packed, commands) = (pack_solids(&walls.solids), pack_commands(&bodies.commands));
        let are_posed = walls.solids.0.iter().any(|it| it.moves() && it.body.is_none());
        let are_commanded = bodies.any() && model.is_handled || !bodies.thrusters.is_empty();
        let slotted @ [params, solids, commands, regions] = &[
            Slotted::new(gpu, "params", size_of::<Params>(), grids.len()),
            Slotted::new(gpu, "solids", size_of_val(&packed[..]), are_posed.into()),
            Slotted::new(gpu, "commands", size_of_val(&commands[..]), are_commanded.into()),
            Slotted::new(
                gpu,
                "regions",
                size_of_val(&pack_regions(openings)[..]),
                openings.any().into(),
            ),
        ];
        let shown = DrawnSolids {
            solids: match model.places_solids() {
                true => buffers[Store::Posed].clone(),
                false => gpu.uniform("shown solids", &packed),
            },
            slabs: buffers[Store::Slabs].clone(),
            nodes: node_texture(gpu, model),
        };
        let table = gpu.uniform("wall table", &wall_intervals(model));
        let dampers = gpu.uniform("dampers", &pack_dampers(&model.dampers));
        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let (plain, slots) = (uniform(false), uniform(true));
        let kinds = [slots, slots, plain, TEXELS, plain, plain, plain, slots, slots];
        let layout = gpu.layout_of(ShaderStages::COMPUTE, kinds.into_iter());
        let group = |[posed, slabs, bodies]: [&wgpu::Buffer; 3]| {
            let resources = [
                params.binding(&params.buffer),
                solids.binding(posed),
                slabs.as_entire_binding(),
                BindingResource::TextureView(&shown.nodes),
                table.as_entire_binding(),
                dampers.as_entire_binding(),
                bodies.as_entire_binding(),
                commands.binding(&commands.buffer),
                regions.binding(&regions.buffer),
            ];
            gpu.bind_resources(&layout, resources.into_iter())
        };
        let posed = if model.places_solids() { &shown.solids } else { &solids.buffer };
        Self {
            groups: [
                [posed, &shown.slabs, &buffers[Store::Bodies]],
                [&solids.buffer, &table, &table],
            ]
            .map(group),
            layout,
            slotted: slotted.each_ref().map(|it| Slotted { buffer: it.buffer.clone(), ..*it }),
            shown,
            start: model.clone(),
            model: model.clone(),
            grids,
        }
    }

    /// Fills a slot for each step of the next submission. Solids that stand still are as the
    /// first step has them, so the steps must have one purpose.
    pub fn write(&mut self, gpu: &Gpu, steps: &[Step]) {
        let mut slots: [Vec<u8>; 4] = Default::default();
        for (slot, step) in steps.iter().enumerate() {
            self.model.move_to(&self.start, step);
            let model = &self.model;
            let contents: [&dyn Fn() -> Vec<u8>; 4] = [
                &|| {
                    let mut bytes = Vec::new();
                    for (grid, capacity) in &self.grids {
                        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
                        bytes
                            .extend(bytemuck::bytes_of(&Params::new(model, grid, *capacity, step)));
                    }
                    bytes
                },
                &|| bytemuck::pod_collect_to_vec(&pack_solids(&model.walls.solids)),
                &|| bytemuck::pod_collect_to_vec(&pack_commands(&model.bodies.commands)),
                &|| bytemuck::pod_collect_to_vec(&pack_regions(&model.openings)),
            ];
            let all = slots.iter_mut().zip(&self.slotted).zip(contents);
            for ((bytes, slotted), content) in all.filter(|((_, it), _)| it.stride > 0 || slot == 0)
            {
                bytes.resize(slot * slotted.stride, 0);
                bytes.extend(content());
            }
        }
        self.slotted.iter().zip(&slots).for_each(|(it, bytes)| gpu.write(&it.buffer, bytes));
        if self.slotted[1].stride > 0 && !self.model.places_solids() {
            gpu.write(&self.shown.solids, &slots[1][slots[1].len() - self.slotted[1].size..]);
        }
    }

    pub fn bind(
        &self,
        compute: &mut wgpu::ComputePass,
        slot: usize,
        (writes_solids, of_beads): (bool, bool),
    ) {
        let mut offsets = self.slotted.each_ref().map(|it| (slot * it.stride) as u32);
        offsets[0] += u32::from(of_beads) * size_of::<Params>().next_multiple_of(ALIGNMENT) as u32;
        if self.model.places_solids() && !writes_solids {
            offsets[1] = 0;
        }
        compute.set_bind_group(0, &self.groups[usize::from(writes_solids)], &offsets);
    }

    pub fn start(&self) -> &Model {
        &self.start
    }

    pub fn bytes(&self) -> u64 {
        let nodes = self.shown.nodes.texture();
        let slots: u64 = self.slotted.iter().map(|it| it.buffer.size()).sum();
        slots + 16 * u64::from(nodes.width() * nodes.height())
    }
}
