//! egui, between the window's events and the device.

use winit::event::WindowEvent;

use super::screen::Screen;

pub struct Gui {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
}

impl Gui {
    pub fn new(Screen { window, gpu, .. }: &Screen, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(200);
        });
        let longest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let (root, scale) = (egui::ViewportId::ROOT, Some(window.scale_factor() as f32));
        Self {
            state: egui_winit::State::new(context, root, &**window, scale, None, longest),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
        }
    }

    pub fn context(&self) -> &egui::Context {
        self.state.egui_ctx()
    }

    pub fn hear(&mut self, screen: &Screen, event: &WindowEvent) {
        let _ = self.state.on_window_event(&screen.window, event);
    }

    pub fn run(&mut self, screen: &Screen, lay_out: impl FnMut(&mut egui::Ui)) -> egui::FullOutput {
        let input = self.state.take_egui_input(&screen.window);
        let mut output = self.context().run_ui(input, lay_out);
        self.state
            .handle_platform_output(&screen.window, std::mem::take(&mut output.platform_output));
        output
    }

    /// Over what `target` holds.
    pub fn draw(
        &mut self,
        Screen { gpu, .. }: &Screen,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        mut output: egui::FullOutput,
    ) {
        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                self.renderer.update_texture(&gpu.device, &gpu.queue, id, change);
            }
        }
        let meshes = self.context().tessellate(output.shapes, output.pixels_per_point);
        let size = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point: output.pixels_per_point,
        };
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &meshes, &size);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &meshes, &size);
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
