//! Walking a look's layers.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, ShaderStages};

use super::beads::{Things, Trails, filled};
use super::flames::STROKES_PER_FLAME;
use super::images::Images;
use super::layers::{self, Depth, Layer, Shapes};
use super::meshes::Meshes;
use super::pipelines::{BATCH, Pipeline, common_layout};
use super::strokes::{self, Stroke};
use super::view::View;
use super::whitewater::Whitewater;
use super::{Fineness, Shot, Subject};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::Look;

/// Of the centre of mass's trail.
const MOST_TRAIL_POINTS: usize = 1024;

pub struct Renderer {
    gpu: Gpu,
    pub subject: Subject,
    programs: Arc<Programs>,
    plain_view: View,
    view: wgpu::Buffer,
    whitewater: Whitewater,
    things: Option<Things>,
    /// For drawing, and for moving the whitewater.
    common: [wgpu::BindGroup; 2],
    /// The corners of a batch of squares.
    indices: wgpu::Buffer,
    /// With their numbers of vertices, or of strokes before the flames and the marker.
    glass: (wgpu::Buffer, u32),
    obstacles: (wgpu::Buffer, u32),
    strokes: (wgpu::Buffer, u32),
    canvas: Option<Canvas>,
}

/// All that is compiled, and what from.
struct Programs {
    source: (String, bool, wgpu::TextureFormat, crate::gpu::Shaders),
    /// For each look, those of its draws in order.
    looks: Vec<Vec<Pipeline>>,
    whitewater: Vec<wgpu::ComputePipeline>,
}

/// The images for one look and size, bound for each draw.
struct Canvas {
    made_for: (Look, UVec2, Fineness),
    images: Images,
    bound: Vec<wgpu::BindGroup>,
}

impl Programs {
    fn new(gpu: &Gpu, format: wgpu::TextureFormat, subject: &Subject) -> Result<Self> {
        let of_look = |&look: &Look| {
            let layers = layers::of(look, subject.dimensions(), subject.needs());
            let draws = layers
                .flat_map(|layer| layer.needed(subject.needs()).map(move |draw| (layer, draw)));
            draws.map(|draw| Pipeline::new(gpu, draw, &subject.constants, format)).collect()
        };
        Ok(Self {
            source: (subject.constants.clone(), subject.beads.any(), format, gpu.shaders.clone()),
            looks: Look::ALL.iter().map(of_look).collect::<Result<_>>()?,
            whitewater: Whitewater::pipelines(gpu, &subject.constants)?,
        })
    }
}

/// What a renderer can take over from an earlier one.
#[derive(Clone)]
pub struct Legacy {
    programs: Arc<Programs>,
    /// If the same particles go on.
    lasting: Option<(Whitewater, Option<Trails>)>,
}

impl Legacy {
    pub fn for_other_particles(self) -> Self {
        Self { lasting: None, ..self }
    }
}

impl Renderer {
    /// `format` is that of the views to be drawn to, and should be sRGB.
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        subject: Subject,
        legacy: Option<Legacy>,
    ) -> Result<Self> {
        let source = (subject.constants.clone(), subject.beads.any(), format, gpu.shaders.clone());
        let (programs, lasting) = legacy.map(|it| (it.programs, it.lasting)).unzip();
        let programs = match programs.filter(|it| it.source == source) {
            Some(programs) => programs,
            None => Arc::new(Programs::new(gpu, format, &subject)?),
        };
        gpu.attempt(|| Self::with(gpu, subject, programs, lasting.flatten()))
    }

    fn with(
        gpu: &Gpu,
        subject: Subject,
        programs: Arc<Programs>,
        lasting: Option<(Whitewater, Option<Trails>)>,
    ) -> Self {
        let (whitewater, trails) = lasting.unzip();
        let things = subject
            .buffers
            .beads
            .as_ref()
            .map(|it| Things::new(gpu, &subject, it, trails.flatten()));
        let whitewater = whitewater.unwrap_or_else(|| Whitewater::new(gpu, &subject));
        let plain_view = View::of(&subject);
        let view = gpu.uniform("view", &[plain_view]);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let common = [ShaderStages::VERTEX_FRAGMENT, ShaderStages::COMPUTE].map(|stages| {
            let own = &subject.buffers;
            let stores = [
                &own.places,
                &own.motions,
                &own.density_offsets,
                &whitewater.foam,
                &whitewater.droplets,
            ];
            let resources = [
                view.as_entire_binding(),
                own.solids.solids.as_entire_binding(),
                own.solids.slabs.as_entire_binding(),
                BindingResource::TextureView(&own.solids.nodes),
                BindingResource::Sampler(&sampler),
            ];
            let resources =
                resources.into_iter().chain(stores.map(wgpu::Buffer::as_entire_binding));
            gpu.bind_resources(&common_layout(gpu, stages), resources)
        });
        let corners = (0..BATCH as u16).flat_map(|at| [0, 1, 2, 2, 1, 3].map(|it| 4 * at + it));
        let mut meshes = Meshes::new(&subject);
        meshes.edges.extend(strokes::seams(&subject));
        let changing = MOST_TRAIL_POINTS + 1 + STROKES_PER_FLAME * subject.flames.len();
        Self {
            indices: filled(gpu, &corners.collect::<Vec<_>>(), 0, BufferUsages::INDEX).0,
            glass: filled(gpu, &meshes.glass, 1, BufferUsages::VERTEX),
            obstacles: filled(gpu, &meshes.obstacles, 1, BufferUsages::VERTEX),
            strokes: filled(gpu, &meshes.edges, changing, BufferUsages::VERTEX),
            gpu: gpu.clone(),
            subject,
            programs,
            plain_view,
            view,
            whitewater,
            things,
            common,
            canvas: None,
        }
    }

    pub fn legacy(&self) -> Legacy {
        let trails = self.things.as_ref().map(|it| it.trails.clone());
        Legacy { programs: self.programs.clone(), lasting: Some((self.whitewater.clone(), trails)) }
    }

    /// Moves the foam, the spray and the trails on to the simulated `time`, which the particles
    /// have reached.
    /// It should be called at least 30 times a simulated second.
    pub fn churn(&mut self, encoder: &mut wgpu::CommandEncoder, time: f64) {
        self.write_and_churn(encoder, self.plain_view, time);
    }

    fn write_and_churn(&mut self, encoder: &mut wgpu::CommandEncoder, mut view: View, time: f64) {
        let elapsed = self.whitewater.catch_up(time).filter(|_| !self.subject.liquid.flooded);
        (view.elapsed, view.round) = (elapsed.unwrap_or(0.0) as f32, self.whitewater.rounds);
        self.gpu.write_in(encoder, (&self.view, 0), &[view]);
        self.things.iter_mut().for_each(|it| it.follow(&self.gpu, encoder, time));
        if elapsed.is_some() {
            let (pipelines, particles) = (&self.programs.whitewater, self.subject.buffers.capacity);
            self.whitewater.record((&self.gpu, encoder), pipelines, &self.common[1], particles);
        }
    }

    /// Makes the images that the shot needs, if they are not those of the last.
    pub fn prepare(&mut self, shot: &Shot) -> Result<()> {
        let made_for = (shot.appearance.look, shot.size, shot.fineness);
        self.canvas.take_if(|canvas| canvas.made_for != made_for);
        if self.canvas.is_none() {
            self.canvas = Some(self.gpu.attempt(|| self.canvas_for(made_for))?);
        }
        Ok(())
    }

    /// After `prepare`. It churns too.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        shot: &Shot,
        time: f64,
    ) {
        self.write_and_churn(encoder, self.plain_view.at(time).seeing(&self.subject, shot), time);
        let trail = &shot.trail[shot.trail.len().saturating_sub(MOST_TRAIL_POINTS)..];
        let burning = self.subject.flames.iter().zip(shot.throttles);
        let flames = burning.filter_map(|(flame, open)| Some(flame.as_ref()?.strokes(*open, time)));
        let marker: Vec<Stroke> =
            flames.flatten().chain(strokes::marker(&self.subject, trail)).collect();
        let start = u64::from(self.strokes.1) * size_of::<Stroke>() as u64;
        self.gpu.write_in(encoder, (&self.strokes.0, start), &marker);

        let Some(canvas) = &self.canvas else { return };
        let look = canvas.made_for.0;
        let mut programs = self.programs.looks[look as usize].iter().zip(&canvas.bound);
        for layer in layers::of(look, self.subject.dimensions(), self.subject.needs()) {
            let mut pass = begin(encoder, layer, &canvas.images, target);
            if layer.onto.is_none() {
                pass.set_viewport(0.0, 0.0, shot.size.x as f32, shot.size.y as f32, 0.0, 1.0);
            }
            pass.set_bind_group(0, &self.common[0], &[]);
            for (draw, (program, bound)) in layer.needed(self.subject.needs()).zip(&mut programs) {
                pass.set_pipeline(&program.pipeline);
                pass.set_bind_group(1, bound, &[]);
                self.send(&mut pass, draw.shapes, marker.len() as u32);
            }
        }
    }

    fn canvas_for(&self, made_for: (Look, UVec2, Fineness)) -> Canvas {
        let (look, size, fineness) = made_for;
        let layers = layers::of(look, self.subject.dimensions(), self.subject.needs());
        let images = Images::new(&self.gpu, layers.clone().flat_map(Layer::images), size, fineness);
        let draws = layers.flat_map(|layer| layer.needed(self.subject.needs()));
        let bound = draws.zip(&self.programs.looks[look as usize]).map(|(draw, program)| {
            let views = draw.reads.iter().map(|&it| BindingResource::TextureView(&images[it]));
            self.gpu.bind_resources(&program.images, views)
        });
        Canvas { made_for, bound: bound.collect(), images }
    }

    fn send(&self, pass: &mut wgpu::RenderPass, shapes: Shapes, marker: u32) {
        let of_beads =
            self.things.as_ref().filter(|_| shapes.are_beads()).map(|it| it.send(pass, shapes));
        let mut squares = |batches: u32| {
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed(0..6 * BATCH, 0, 0..batches);
        };
        let (buffer, vertices, instances) = match shapes {
            Shapes::Particles => return squares(self.subject.buffers.capacity.div_ceil(BATCH)),
            Shapes::Droplets => return squares(self.whitewater.droplet_batches()),
            Shapes::Screen => return pass.draw(0..3, 0..1),
            Shapes::Glass => (&self.glass.0, self.glass.1, 1),
            Shapes::Obstacles => (&self.obstacles.0, self.obstacles.1, 1),
            Shapes::Strokes => (&self.strokes.0, 4, self.strokes.1 + marker),
            _ => return of_beads.into_iter().filter(|it| *it > 0).for_each(squares),
        };
        if vertices > 0 && instances > 0 {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..vertices, 0..instances);
        }
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    layer: &Layer,
    images: &Images,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let depth = |image| wgpu::RenderPassDepthStencilAttachment {
        view: &images[image],
        depth_ops: matches!(layer.depth, Depth::Sorted(_)).then(Default::default),
        stencil_ops: None,
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: layer.onto.map_or(target, |image| &images[image]),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        depth_stencil_attachment: layer.depth.image().map(depth),
        ..Default::default()
    })
}
