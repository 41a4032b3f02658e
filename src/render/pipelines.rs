//! From a draw's description to its shader and its pipeline.

use wgpu::{BindingType, BufferBindingType, ShaderStages, VertexStepMode, vertex_attr_array};

use super::beads::things_layout;
use super::colors::COLORS;
use super::layers::{Blend, Depth, Draw, Layer, Shapes};
#[cfg(test)]
use super::{layers, view, whitewater};
use crate::error::Result;
use crate::gpu::{Gpu, Shaders, TEXELS};

/// Squares in an instance, and invocations in a workgroup.
pub const BATCH: u32 = 256;
/// Towards it: high, and behind the scene's left, so that shadows fall where they are seen.
const SUN: [f32; 3] = [-0.45, 0.74, -0.5];

pub struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    /// Of the images that it reads.
    pub images: wgpu::BindGroupLayout,
}

/// What all the shaders of the renderer begin with, and then `files`. `constants` are the scene's.
pub fn text(shaders: &Shaders, constants: &str, files: &[&str]) -> String {
    let common = [
        "geometry/shape",
        "geometry/field",
        "geometry/slabs",
        "geometry/solids",
        "render/view",
        "render/light",
    ];
    let [x, y, z] = SUN;
    format!(
        "{constants}const BATCH = {BATCH}u;\nconst COLORS = {COLORS}u;\n\
         const SUN = vec3f({x}, {y}, {z});\n{}",
        shaders.joined(common.iter().chain(files).copied())
    )
}

pub fn text_of(shaders: &Shaders, constants: &str, draw: &Draw) -> String {
    let needed: &[&str] = match draw.shapes {
        Shapes::Screen => &["render/screen"],
        Shapes::Particles | Shapes::Droplets => &["render/particles"],
        Shapes::Glass | Shapes::Obstacles => &["render/meshes"],
        Shapes::Balls | Shapes::Trails | Shapes::Sparks => {
            &["render/particles", "beads/bead", "things/beads"]
        }
        Shapes::Fabric => &["beads/bead", "things/beads", "things/fabric"],
        Shapes::Lines => &["beads/bead", "things/beads"],
        Shapes::Strokes => &[],
    };
    let images = draw.reads.iter().enumerate().map(|(binding, image)| {
        format!("@group(1) @binding({binding}) var {}: texture_2d<f32>;\n", image.name())
    });
    let head = format!("{}{}\n{constants}", images.collect::<String>(), draw.constants);
    text(shaders, &head, &[needed, draw.files].concat())
}

/// The view, the solids with their slabs and fields, a sampler, the particles' three buffers, the
/// foam and the spray. Only compute shaders write the last two.
pub fn common_layout(gpu: &Gpu, stages: ShaderStages) -> wgpu::BindGroupLayout {
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let storage = |read_only| buffer(BufferBindingType::Storage { read_only });
    let (uniform, is_drawing) =
        (buffer(BufferBindingType::Uniform), stages != ShaderStages::COMPUTE);
    let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let stores = [true, true, true, is_drawing, is_drawing].map(storage);
    gpu.layout_of(stages, [uniform, uniform, uniform, TEXELS, sampler].into_iter().chain(stores))
}

impl Pipeline {
    /// `format` is the picture's.
    pub fn new(
        gpu: &Gpu,
        (layer, draw): (&Layer, &Draw),
        constants: &str,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let stages = ShaderStages::VERTEX_FRAGMENT;
        let images = gpu.layout_of(stages, draw.reads.iter().map(|it| it.binding_type()));
        let attributes = vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4];
        let ids = vertex_attr_array![0 => Uint32x4, 1 => Uint32x4, 2 => Float32x4, 3 => Float32x4];
        let attributes = if draw.shapes.are_beads() { &ids[..] } else { &attributes };
        let vectors = |step_mode, count: usize| {
            let (array_stride, attributes) = (16 * count as u64, &attributes[..count]);
            vec![Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })]
        };
        let buffers = &match draw.shapes {
            Shapes::Lines => vectors(VertexStepMode::Instance, 1),
            Shapes::Fabric => vectors(VertexStepMode::Vertex, 4),
            Shapes::Glass | Shapes::Obstacles => vectors(VertexStepMode::Vertex, 2),
            Shapes::Strokes => vectors(VertexStepMode::Instance, 3),
            _ => Vec::new(),
        };
        let topology = match draw.shapes {
            Shapes::Strokes | Shapes::Lines => wgpu::PrimitiveTopology::TriangleStrip,
            _ => wgpu::PrimitiveTopology::TriangleList,
        };
        let targets = &[Some(wgpu::ColorTargetState {
            format: layer.onto.map_or(format, |image| image.format()),
            blend: blend_state(draw.blend),
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let text = text_of(&gpu.shaders, constants, draw);
        let layouts = [common_layout(gpu, stages), images.clone(), things_layout(gpu)];
        let layouts = &layouts.each_ref().map(Some)[..2 + usize::from(draw.shapes.are_beads())];
        let label = draw.files.last().unwrap_or(&"");
        let pipeline = gpu.compile(label, &text, layouts, |module, layout| {
            let (entry_point, compilation_options) = (None, Default::default());
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(label),
                layout: Some(layout),
                vertex: wgpu::VertexState { module, entry_point, compilation_options, buffers },
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: depth_state(layer.depth, draw.blend),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point,
                    compilation_options: Default::default(),
                    targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        })?;
        Ok(Self { pipeline, images })
    }
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..Default::default() };
    match blend {
        Blend::Replace => None,
        Blend::Add => Some(wgpu::BlendState { color: add, alpha: add }),
        Blend::Over => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
    }
}

/// A greater value is nearer, and the triangle over the screen is at 0.
fn depth_state(depth: Depth, blend: Blend) -> Option<wgpu::DepthStencilState> {
    let sorts = matches!(depth, Depth::Sorted(_));
    let compare =
        if sorts { wgpu::CompareFunction::GreaterEqual } else { wgpu::CompareFunction::Less };
    depth.image().map(|image| wgpu::DepthStencilState {
        format: image.format(),
        depth_write_enabled: Some(sorts && blend == Blend::Replace),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::portability::{assert_layout, assert_portable};
    use crate::gpu::scene_constants;
    use crate::scene::{Look, Scene};
    use crate::simulation::{Plan, Target};

    #[test]
    fn the_shaders_translate_and_have_the_hosts_layout() {
        for name in ["shaken-bowl", "channel-2d", "honey"] {
            let scene = Scene::builtin(name).unwrap().with("solver.spacing", "0.005").unwrap();
            let scene = if name == "channel-2d" {
                scene
            } else {
                scene.with("solver.particles", "99").unwrap()
            };
            let constants = scene_constants(&Plan::new(&scene, Target::Reference).unwrap().model)
                + &format!("const TINTED = {};", name != "shaken-bowl");
            let needs = layers::Needs { beads: true, tints: true };
            let layers = Look::ALL.map(|look| layers::of(look, scene.definition.dimensions, needs));
            let draws = layers.into_iter().flatten().flat_map(|layer| layer.draws);
            let texts = draws.map(|draw| text_of(&Shaders::default(), &constants, draw));
            let computed = whitewater::FILES.map(|it| text(&Shaders::default(), &constants, &it));
            for text in texts.chain(computed) {
                assert!(assert_layout(&assert_portable(&text), &view::layout()));
            }
        }
    }
}
