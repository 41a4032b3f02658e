//! What a sweep reads of the neighbours: 16 bytes a particle, in a buffer or in a texture.
//!
//! A shader reaches a table through functions, `NAME(i)`, `NAME_bits(i)` and `set_NAME(i, value)`, which the
//! host writes for the kind in use.

use super::Gpu;

/// Texels in a row of a texture. Every device allows as many, and at least as many rows.
const ROW: u32 = 2048;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// Such a texture, to be read.
pub const TEXELS: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    /// Without textures, it is the buffer of the places itself.
    Positions,
    /// The places during a sort, and then what the stage in hand needs.
    Spare,
    /// With DFSPH: the velocities along the paths of the step to come.
    /// With the corrected scheme: the velocities, from the sort to the first sweep.
    /// Between those uses: the offers of tension, and the guesses of viscosity.
    Paths,
    /// The other half of those guesses.
    Guesses,
}

/// A table as one pass has it.
#[derive(Clone, Copy)]
pub struct Access {
    pub table: Table,
    pub name: &'static str,
    /// The type of an item in WGSL.
    pub item: &'static str,
    pub writes: bool,
}

impl Access {
    pub const fn get(table: Table, name: &'static str) -> Self {
        Self { table, name, item: "vec4f", writes: false }
    }

    pub const fn set(table: Table, name: &'static str) -> Self {
        Self { writes: true, ..Self::get(table, name) }
    }

    pub const fn of_bits(self) -> Self {
        Self { item: "vec4u", ..self }
    }

    /// Whoever sets the positions also writes the places.
    pub fn is_bound(self, textures: bool) -> bool {
        textures || !(self.writes && self.table == Table::Positions)
    }

    pub fn text(self, binding: usize, textures: bool) -> String {
        let Self { name, item, writes, .. } = self;
        let setter = format!("fn set_{name}(i: u32, value: {item})");
        if !self.is_bound(textures) {
            return format!("{setter} {{}}\n");
        }
        let (table, bits) = (format!("{name}_table"), "bitcast<vec4u>(value)");
        let texel = format!("vec2u(i % {ROW}u, i / {ROW}u)");
        let (variable, work) = match (textures, writes) {
            (false, false) => (format!("<storage> {table}: array<vec4u>"), format!("{table}[i]")),
            (false, true) => (
                format!("<storage, read_write> {table}: array<vec4u>"),
                format!("{table}[i] = {bits}"),
            ),
            (true, false) => {
                (format!(" {table}: texture_2d<u32>"), format!("textureLoad({table}, {texel}, 0)"))
            }
            (true, true) => (
                format!(" {table}: texture_storage_2d<rgba32uint, write>"),
                format!("textureStore({table}, {texel}, {bits})"),
            ),
        };
        let function = match writes {
            true => format!("{setter} {{ {work}; }}"),
            false => format!(
                "fn {name}_bits(i: u32) -> vec4u {{ return {work}; }}\n\
                 fn {name}(i: u32) -> {item} {{ return bitcast<{item}>({name}_bits(i)); }}"
            ),
        };
        format!("@group(2) @binding({binding}) var{variable};\n{function}\n")
    }

    pub fn binding_type(self, textures: bool) -> wgpu::BindingType {
        let view_dimension = wgpu::TextureViewDimension::D2;
        match (textures, self.writes) {
            (false, writes) => wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: !writes },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            (true, false) => TEXELS,
            (true, true) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: FORMAT,
                view_dimension,
            },
        }
    }
}

/// The most items that a texture holds.
pub fn most_texels(limits: &wgpu::Limits) -> u64 {
    let side = limits.max_texture_dimension_2d;
    if side < ROW { 0 } else { u64::from(ROW) * u64::from(side) }
}

pub fn texture(gpu: &Gpu, table: Table, items: u32) -> wgpu::TextureView {
    let (size, usage) =
        ([items.min(ROW), items.div_ceil(ROW)], wgpu::TextureUsages::STORAGE_BINDING);
    texels(gpu, &format!("{table:?}"), size, usage).create_view(&Default::default())
}

/// Of 16 bytes each, which shaders read. `usage` says how they are written.
pub fn texels(
    gpu: &Gpu,
    label: &str,
    [width, height]: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}
