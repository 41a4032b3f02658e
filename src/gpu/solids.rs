//! Shapes, solids, slabs, dampers and the fields of meshes as the shaders have them.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Gpu;
use super::uniforms::padded;
use crate::geometry::{Material, Shape, Solid, Solids};
use crate::physics::{Damper, Model, Sum, Walls};

/// Nodes in a row of their texture.
pub const NODE_ROW: u32 = 4096;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedShape {
    center: [f32; 4],
    right: [f32; 4],
    up: [f32; 4],
    front: [f32; 4],
    half: [f32; 4],
    grid: [u32; 4],
    thickness: f32,
    top: f32,
    form: u32,
    open_top: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedSolid {
    shape: PackedShape,
    velocity: [f32; 4],
    spin: [f32; 4],
    acceleration: [f32; 4],
    spin_rate: [f32; 4],
    surface_velocity: [f32; 4],
    material: [f32; 4],
    no_slip: u32,
    source: u32,
    is_bridge: u32,
    zero: u32,
    whole: u32,
    body: u32,
    color: u32,
    is_glass: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedSum {
    shape: PackedShape,
    solid: u32,
    stride: u32,
    includes_pressure: u32,
    unused: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedDamper {
    shape: PackedShape,
    beach: PackedShape,
    ramp: f32,
    rate: f32,
    unused: [u32; 2],
}

impl PackedShape {
    pub fn new(shape: &Shape) -> Self {
        let meshed = shape.mesh.as_ref();
        Self {
            center: padded(shape.center),
            right: padded(shape.axes.x_axis),
            up: padded(shape.axes.y_axis),
            front: padded(shape.axes.z_axis),
            half: shape.half.extend(meshed.map_or(1.0, |it| it.cell)).as_vec4().into(),
            grid: meshed.map_or([1; 4], |it| it.field.counts.extend(it.first).into()),
            thickness: shape.thickness as f32,
            top: shape.top() as f32,
            form: shape.form as u32 + u32::from(meshed.is_some_and(|it| it.field.is_hollow)),
            open_top: shape.open_top.into(),
        }
    }
}

impl PackedSum {
    pub fn new(sum: &Sum, stride: u32) -> Self {
        let (shape, solid) = match sum {
            Sum::Inside(shape) => (PackedShape::new(shape), u32::MAX),
            &Sum::Reach(along) => {
                (PackedShape { center: padded(along), ..PackedShape::zeroed() }, u32::MAX - 1)
            }
            &Sum::Load { solid, about, .. } => {
                (PackedShape { center: padded(about), ..PackedShape::zeroed() }, solid as u32)
            }
        };
        let includes_pressure = matches!(sum, Sum::Load { includes_pressure: true, .. }).into();
        Self { shape, solid, stride, includes_pressure, unused: 0 }
    }
}

/// A binding cannot be empty.
pub fn at_least_one<T: Pod>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.resize(items.len().max(1), T::zeroed());
    items
}

pub fn material_parts(material: Material) -> DVec3 {
    DVec3::new(material.restitution, material.static_friction, material.kinetic_friction)
}

/// With no alpha if there is none.
pub fn pack_color(color: Option<[u8; 3]>) -> u32 {
    color.map_or(0, |[r, g, b]| u32::from_le_bytes([r, g, b, 255]))
}

pub fn pack_solids(solids: &Solids) -> Vec<PackedSolid> {
    at_least_one(solids.0.iter().map(|solid @ Solid { shape, drive, paint, .. }| PackedSolid {
        shape: PackedShape::new(shape),
        velocity: padded(drive.velocity),
        spin: padded(drive.spin),
        acceleration: padded(drive.acceleration),
        spin_rate: padded(drive.spin_rate),
        surface_velocity:
            (shape.axes * solid.surface_velocity).extend(solid.wetting).as_vec4().into(),
        material:
            material_parts(solid.material).extend(solid.material.tangential_loss).as_vec4().into(),
        no_slip: solid.no_slip.into(),
        source: solid.source as u32,
        is_bridge: solid.is_bridge.into(),
        zero: 0,
        whole: solid.whole as u32,
        body: solid.body.map_or(u32::MAX, |body| body as u32),
        color: pack_color(paint.color),
        is_glass: paint.is_glass.into(),
    }))
}

pub fn pack_dampers(dampers: &[Damper]) -> Vec<PackedDamper> {
    at_least_one(dampers.iter().map(|damper| PackedDamper {
        shape: PackedShape::new(&damper.shape),
        beach: PackedShape::new(&damper.beach),
        ramp: damper.ramp as f32,
        rate: damper.rate as f32,
        unused: [0; 2],
    }))
}

/// The scale, and the sets of the obstacles as they stand; one empty set if there are few.
pub fn pack_slabs(walls: &Walls) -> Vec<[u32; 4]> {
    let Some(slabs) = walls.listing() else { return vec![[0; 4]; 3] };
    let sets =
        slabs.sets.as_flattened().iter().flat_map(|set| bytemuck::cast::<_, [[u32; 4]; 2]>(set.0));
    [[(slabs.scale as f32).to_bits(); 4]].into_iter().chain(sets).collect()
}

/// The nodes of all the fields, one after the other.
pub fn node_texture(gpu: &Gpu, model: &Model) -> wgpu::TextureView {
    let mut nodes = at_least_one(model.fields.iter().flat_map(|it| it.nodes.iter().copied()));
    let count = nodes.len() as u32;
    let (width, height) = (count.min(NODE_ROW), count.div_ceil(NODE_ROW));
    nodes.resize((width * height) as usize, [0; 4]);
    let usage = wgpu::TextureUsages::COPY_DST;
    let texture = super::tables::texels(gpu, "nodes", [width, height], usage);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * width), ..Default::default() };
    gpu.queue.write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&nodes),
        layout,
        texture.size(),
    );
    texture.create_view(&Default::default())
}

#[cfg(test)]
pub fn layouts() -> [super::portability::Layout; 4] {
    use super::portability::{Layout, layout};
    [
        layout!("Shape", PackedShape: center right up front half grid thickness top form open_top),
        layout!("Solid", PackedSolid: shape velocity spin acceleration spin_rate surface_velocity
            material no_slip source is_bridge zero whole body color is_glass),
        layout!("Sum", PackedSum: shape solid stride includes_pressure unused),
        layout!("Damper", PackedDamper: shape beach ramp rate unused),
    ]
}
