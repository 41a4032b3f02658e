//! A renderer of the game's own, which takes malja's particles as instances.

use malja::{ParticleBuffer, ParticleRecord, Simulation, wgpu};

pub struct Dots {
    particles: ParticleBuffer,
    pipeline: wgpu::RenderPipeline,
    format: wgpu::TextureFormat,
}

impl Dots {
    pub fn new(
        simulation: &Simulation,
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
    ) -> malja::Result<Self> {
        let module = &device.create_shader_module(wgpu::include_wgsl!("dots.wgsl"));
        let records = wgpu::VertexBufferLayout {
            array_stride: size_of::<ParticleRecord>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x3],
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("dots"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(records)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Ok(Self { particles: ParticleBuffer::new(simulation)?, pipeline, format })
    }

    pub fn draw(
        &mut self,
        simulation: &mut Simulation,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> malja::Result<()> {
        self.particles.update(simulation, encoder)?;
        let view = &texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.format),
            ..Default::default()
        });
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.particles.buffer().slice(..));
        pass.draw(0..4, self.particles.liquid());
        Ok(())
    }
}
