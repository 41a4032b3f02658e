//! The textures that the passes of a picture hand on.

use std::collections::HashMap;

use glam::UVec2;
use wgpu::TextureFormat as Format;

use super::Fineness;
use super::view::scaled;
use crate::gpu::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Image {
    /// Over the floor: the liquid and the solids that are in the sun's way, and the light left.
    Blocked,
    Sunlight,
    /// In 2D: the liquid that the daylight has passed.
    Gloom,
    /// All that is opaque.
    Stage,
    StageDepth,
    Bumps,
    LiquidDepth,
    Thickness,
    /// The smoothing goes from each to the other.
    Planes,
    OtherPlanes,
    Field,
    Foam,
    /// The liquids' colours times a weight, and the weight.
    Tint,
    /// Its colour times its cover, and the cover; and that with the glass over it.
    Water,
    Glazed,
}

/// Those that one look draws to. Any other reads as zero.
pub struct Images {
    drawn: HashMap<Image, wgpu::TextureView>,
    blank: wgpu::TextureView,
}

impl Image {
    /// Its name in the shaders.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Sunlight => "sunlight",
            Self::Gloom => "gloom",
            Self::Stage => "stage",
            Self::StageDepth => "stage_depth",
            Self::Bumps => "bumps",
            Self::LiquidDepth => "liquid_depth",
            Self::Thickness => "thickness",
            Self::Planes | Self::OtherPlanes => "planes",
            Self::Field => "field",
            Self::Foam => "foam",
            Self::Tint => "tint",
            Self::Water => "water",
            Self::Glazed => "glazed",
        }
    }

    pub fn format(self) -> Format {
        match self {
            Self::Field | Self::Thickness => Format::Rg16Float,
            Self::Blocked
            | Self::Sunlight
            | Self::Tint
            | Self::Stage
            | Self::Water
            | Self::Glazed => Format::Rgba16Float,
            Self::StageDepth | Self::LiquidDepth => Format::Depth32Float,
            Self::Bumps => Format::Rgba8Unorm,
            Self::Gloom => Format::R16Float,
            Self::Planes | Self::OtherPlanes => Format::Rgba32Float,
            Self::Foam => Format::R8Unorm,
        }
    }

    pub fn binding_type(self) -> wgpu::BindingType {
        let filterable = !matches!(self.format(), Format::Depth32Float | Format::Rgba32Float);
        wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        }
    }

    fn size(self, picture: UVec2, fineness: Fineness) -> UVec2 {
        match self {
            Self::Blocked | Self::Sunlight => UVec2::splat(fineness.shadow),
            Self::Gloom => UVec2::splat(fineness.shadow / 3),
            Self::Stage | Self::StageDepth => scaled(picture, fineness.stage),
            Self::Thickness | Self::Tint => scaled(picture, 0.5 * fineness.liquid),
            _ => scaled(picture, fineness.liquid),
        }
    }
}

pub fn texture(gpu: &Gpu, size: UVec2, format: Format) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usages;
    let copied = if format.is_srgb() { Usages::COPY_SRC } else { Usages::empty() };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | copied,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

impl Images {
    pub fn new(
        gpu: &Gpu,
        drawn: impl Iterator<Item = Image>,
        picture: UVec2,
        fineness: Fineness,
    ) -> Self {
        let mut images =
            Self { drawn: HashMap::new(), blank: texture(gpu, UVec2::ONE, Format::Rgba8Unorm) };
        for image in drawn {
            let make = || texture(gpu, image.size(picture, fineness), image.format());
            images.drawn.entry(image).or_insert_with(make);
        }
        images
    }
}

impl std::ops::Index<Image> for Images {
    type Output = wgpu::TextureView;

    fn index(&self, image: Image) -> &wgpu::TextureView {
        self.drawn.get(&image).unwrap_or(&self.blank)
    }
}
