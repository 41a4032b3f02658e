//! malja on a program's own device, in its own loop of frames.

#[path = "../examples/cup/game.rs"]
mod game;

use std::collections::HashSet;

use glam::{DQuat, DVec3};
use malja::{Backend, Error, Options, ParticleBuffer, ParticleRecord, Renderer, Simulation, wgpu};

use crate::support::*;

struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Host {
    /// An error of the device panics, as it does in any program that sets no handler.
    fn with(required_limits: wgpu::Limits) -> Option<Self> {
        has_gpu().then(|| {
            let instance = wgpu::Instance::new(
                wgpu::InstanceDescriptor::new_without_display_handle_from_env(),
            );
            let adapter =
                pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
            let wishes = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
            let (device, queue) = pollster::block_on(adapter.request_device(&wishes)).unwrap();
            Self { device, queue }
        })
    }

    fn new() -> Option<Self> {
        Self::with(Default::default())
    }

    fn start(&self, scene: &malja::Scene, backend: Backend) -> Simulation {
        Simulation::on_device(scene, &one_thread(backend), &self.device, &self.queue).unwrap()
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    fn finish(&self, encoders: impl IntoIterator<Item = wgpu::CommandEncoder>) {
        self.queue.submit(encoders.into_iter().map(wgpu::CommandEncoder::finish));
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// What `copy` puts into a buffer of this size.
    fn read<T: bytemuck::Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<T> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let (mut encoder, (sender, mapped)) = (self.encoder(), std::sync::mpsc::channel());
        copy(&mut encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |it| {
            sender.send(it).unwrap()
        });
        self.finish([encoder]);
        mapped.recv().unwrap().unwrap();
        bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
    }
}

fn one_thread(backend: Backend) -> Options {
    let mut options = Options::from(backend);
    options.threads = Some(1);
    options
}

#[test]
fn frames_that_are_not_even_submitted_are_never_waited_for_and_give_the_same_bits() {
    let Some(host) = Host::new() else { return };
    for name in ["bodies-2d", "poured-2d"] {
        // A step that follows the flow depends on when the totals arrive.
        let scene = scene(name, "solver.quality=fast");
        let (mut simulation, mut encoders) = (host.start(&scene, Backend::Gpu), Vec::new());
        let advanced: Vec<f64> = (0..6)
            .map(|_| {
                encoders.push(host.encoder());
                simulation.request_reading();
                simulation.encode_frame(encoders.last_mut().unwrap(), 0.004).unwrap()
            })
            .collect();
        assert!(
            advanced[..4].iter().sum::<f64>() > 0.01 && advanced[4..] == [0.0; 2],
            "{advanced:?}"
        );
        assert!(simulation.take_reading().unwrap().is_none() && simulation.stats().time == 0.0);
        if name == "poured-2d" {
            assert!(simulation.particles().unwrap_err().to_string().contains("submit its encoder"));
        }
        host.finish(encoders);

        let readings: Vec<_> = std::iter::from_fn(|| simulation.take_reading().unwrap()).collect();
        let mut waited = host.start(&scene, Backend::Gpu);
        waited.advance(0.016).unwrap();
        assert_eq!((readings.len(), readings[3].time), (4, waited.time()));
        assert_eq!(readings[3].particles, waited.particles().unwrap());
        assert_eq!(simulation.stats(), waited.stats());
        assert_eq!(simulation.state_hash().unwrap(), waited.state_hash().unwrap());
    }
}

#[test]
fn frames_after_a_wait_find_the_bodies_where_that_left_them() {
    let Some(host) = Host::new() else { return };
    let mut simulation = host.start(&scene("tumbling-box", ""), Backend::Gpu);
    simulation.advance(0.1).unwrap();
    let mut encoder = host.encoder();
    simulation.encode_frame(&mut encoder, 0.01).unwrap();
    let turn = DQuat::from_array(simulation.placement("box").unwrap().rotation);
    assert!(turn.angle_between(DQuat::from_rotation_y(0.6)) < 0.02, "{turn}");
    host.finish([encoder]);
}

#[test]
fn a_reading_has_what_the_calls_that_wait_give() {
    for backend in all_backends() {
        for (name, changes) in [("beads-2d", ""), ("lander", "solver.particles=100")] {
            let mut simulation = start(&scene(name, changes), backend);
            simulation.request_reading();
            assert!(simulation.advance_frame(3600.0).unwrap() <= 0.05 + simulation.time_step());
            let mut reading = None;
            wait_until("a reading", || {
                simulation.take_reading().unwrap().map(|it| reading = Some(it)).is_some()
            });
            let reading = reading.unwrap();
            assert_eq!(reading.time, simulation.time());
            assert_eq!(reading.particles, simulation.particles().unwrap());
            assert_eq!(
                [reading.balls, reading.nodes],
                [simulation.balls().unwrap(), simulation.nodes().unwrap()]
            );
            assert_eq!(reading.sparks, simulation.sparks().unwrap());
            assert_eq!(reading.probes, simulation.probes().unwrap(), "{name} on {backend:?}");
        }
        let mut spinning = after(0.1, &scene("tumbling-box", ""), backend);
        let turn = DQuat::from_array(spinning.placement("box").unwrap().rotation);
        assert!(turn.angle_between(DQuat::from_rotation_y(0.6)) < 0.02);
    }
}

#[test]
fn misuse_of_the_device_is_an_error() {
    let Some(host) = Host::new() else { return };
    let scene = scene("dam-break-2d", "solver.particles=50");
    let mut simulation = host.start(&scene, Backend::Gpu);
    assert!(simulation.encode_frame(&mut host.encoder(), f64::NAN).is_err());
    simulation.encode_frame(&mut host.encoder(), 0.01).unwrap();
    let end = simulation.advance_frame(0.01).unwrap_err();
    assert!(matches!(end, Error::Device { .. }) && end.to_string().contains("dropped"), "{end}");
    assert!(end.to_string().contains("Submit each encoder"), "{end}");

    for backend in all_backends() {
        let mut orbit =
            host.start(&crate::support::scene("orbit", "solver.integrator=adaptive"), backend);
        assert!(orbit.advance_frame(0.01).unwrap_err().to_string().contains("use `advance`"));
        let elsewhere = start(&scene, backend).encode_frame(&mut host.encoder(), 0.01);
        assert!(elsewhere.unwrap_err().to_string().contains("on_device"));
    }

    let mut other = host.start(&scene, Backend::Gpu);
    let mut records = ParticleBuffer::new(&simulation).unwrap();
    assert!(
        records
            .update(&mut other, &mut host.encoder())
            .unwrap_err()
            .to_string()
            .contains("another")
    );
    assert!(matches!(
        Renderer::new(&other, wgpu::TextureFormat::Depth32Float),
        Err(Error::Input { .. })
    ));
    assert!(matches!(ParticleBuffer::new(&start(&scene, Backend::Cpu)), Err(Error::Input { .. })));

    let Host { device, queue } = Host::with(wgpu::Limits::downlevel_defaults()).unwrap();
    let refusal =
        Simulation::on_device(&scene, &Backend::Gpu.into(), &device, &queue).err().unwrap();
    assert!(
        refusal.to_string().contains("`max_storage_buffers_per_shader_stage` of 8"),
        "{refusal}"
    );
}

#[test]
fn the_buffer_of_records_holds_each_particle_in_si_units() {
    let Some(host) = Host::new() else { return };
    for (backend, name) in
        all_backends().into_iter().flat_map(|it| [(it, "beads-2d"), (it, "poured")])
    {
        let mut simulation = host.start(&scene(name, ""), backend);
        simulation.advance(0.01).unwrap();
        let mut buffer = ParticleBuffer::new(&simulation).unwrap();
        let records: Vec<ParticleRecord> = host.read(buffer.buffer().size(), |encoder, to| {
            buffer.update(&mut simulation, encoder).unwrap();
            encoder.copy_buffer_to_buffer(buffer.buffer(), 0, to, 0, None);
        });
        let living = |range: std::ops::Range<u32>| {
            let mut all: Vec<_> =
                range.map(|it| records[it as usize]).filter(|it| it.radius > 0.0).collect();
            all.sort_by_key(|it| it.id);
            all
        };
        let is_near =
            |a: [f32; 3], b: [f64; 3]| DVec3::from(a.map(f64::from)).distance(b.into()) < 1e-6;
        let (liquid, particles) = (living(buffer.liquid()), simulation.particles().unwrap());
        assert_eq!(liquid.len(), particles.len());
        for (record, particle) in liquid.iter().zip(particles) {
            assert_eq!(
                (u64::from(record.id), record.liquid as usize),
                (particle.id, particle.liquid)
            );
            assert!(is_near(record.position, particle.position));
            assert!((f64::from(record.density) - particle.density).abs() < 0.01);
        }
        let expected =
            [simulation.balls(), simulation.nodes(), simulation.sparks()].map(Result::unwrap);
        for (range, mut balls) in
            [buffer.balls(), buffer.nodes(), buffer.sparks()].into_iter().zip(expected)
        {
            balls.sort_by_key(|it| it.id);
            assert_eq!(living(range.clone()).len(), balls.len());
            for (record, ball) in living(range).iter().zip(balls) {
                assert!(u64::from(record.id) == ball.id && is_near(record.position, ball.position));
                assert!((f64::from(record.radius) / ball.radius - 1.0).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn the_renderer_draws_onto_the_programs_texture() {
    let Some(host) = Host::new() else { return };
    let (format, size) = (
        wgpu::TextureFormat::Rgba8UnormSrgb,
        wgpu::Extent3d { width: 64, height: 48, depth_or_array_layers: 1 },
    );
    let texture = host.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    for backend in fast_backends() {
        let mut simulation = host.start(&scene("dam-break-2d", "solver.particles=200"), backend);
        let mut renderer = Renderer::new(&simulation, format).unwrap();
        let mut middle_of_water = |renderer: &mut Renderer| {
            let pixels: Vec<[u8; 4]> = host.read(4 * 64 * 48, |encoder, buffer| {
                renderer.draw(&mut simulation, encoder, &texture).unwrap();
                let layout =
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    size,
                );
            });
            let blue = pixels.iter().enumerate().filter(|(_, it)| it[2] > it[0].saturating_add(80));
            quantile(blue.map(|it| (it.0 % 64) as f64), 0.5)
        };
        assert!(middle_of_water(&mut renderer) < 20.0);
        renderer.look_at([0.0; 3], [0.2, 0.3, 0.0]).unwrap();
        assert!((middle_of_water(&mut renderer) - 32.0).abs() < 3.0);
        // Each of two pictures in one submission has its own camera.
        let twice: Vec<u8> = host.read(2 * 4 * 64 * 48, |encoder, buffer| {
            for (offset, x) in [(0, 0.2), (4 * 64 * 48, 0.6)] {
                renderer.look_at([0.0; 3], [x, 0.3, 0.0]).unwrap();
                renderer.draw(&mut simulation, encoder, &texture).unwrap();
                let layout = wgpu::TexelCopyBufferLayout {
                    offset,
                    bytes_per_row: Some(256),
                    rows_per_image: None,
                };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    size,
                );
            }
        });
        assert!(twice[..4 * 64 * 48] != twice[4 * 64 * 48..]);
        let mut linear = Renderer::new(&simulation, format.remove_srgb_suffix()).unwrap();
        let refusal = linear.draw(&mut simulation, &mut host.encoder(), &texture).unwrap_err();
        assert!(refusal.to_string().contains("a view of Rgba8Unorm"));
    }
}

#[test]
fn the_example_pours_into_its_moving_cup_through_hitches_without_a_leak() {
    let Some(host) = Host::new() else { return };
    for (backend, frames) in [(Backend::Cpu, 2000), (Backend::Gpu, 240)] {
        // As a hardware GPU has it.
        let mut options = one_thread(backend);
        options.textures = Some(false);
        let mut game = game::Game::new(0.0125, &options, &host.device, &host.queue).unwrap();
        let (mut readings, mut allocations, mut held_back) = (0, Vec::new(), Vec::new());
        // The processor's frames follow the wall clock, so on some runs a drop splashes over the rim.
        let (mut above, mut spilled) = (HashSet::new(), HashSet::new());
        for frame in 0..frames {
            let mut encoder = host.encoder();
            game.simulation.request_reading();
            let reading =
                game.update(&mut encoder, if frame % 50 == 49 { 0.7 } else { 1.0 / 60.0 }).unwrap();
            // The GPU falls three frames behind, again and again.
            held_back.push(encoder);
            if frame % 3 == 0 {
                host.finish(held_back.drain(..));
            }
            allocations
                .extend(host.device.generate_allocator_report().map(|it| it.allocations.len()));
            let Some(reading) = reading else { continue };
            let cup: Vec<f64> = reading.probes.iter().map(|it| it.1).collect();
            let (center, turn) =
                (DVec3::from_slice(&cup[1..]), DQuat::from_xyzw(cup[8], cup[9], cup[10], cup[7]));
            let were_above = std::mem::take(&mut above);
            for particle in reading.particles {
                let within = turn.inverse() * (DVec3::from(particle.position) - center);
                let is_held =
                    within.with_y(0.0).length() < game::RADIUS && within.y > -0.5 * game::HEIGHT;
                if within.y > 0.5 * game::HEIGHT {
                    above.insert(particle.id);
                } else if !is_held && spilled.insert(particle.id) {
                    assert!(were_above.contains(&particle.id), "{within} at {} s", reading.time);
                }
            }
            readings += 1;
        }
        let stats = game.simulation.stats();
        assert!(
            readings >= frames / 3 - 1
                && stats.emitted > 250
                && stats.left_out * 20 < stats.emitted,
            "{stats:?}"
        );
        assert!(200 * spilled.len() as u64 <= stats.emitted, "{spilled:?}");
        assert!(backend == Backend::Gpu || stats.removed > 500, "{stats:?}");
        // Buffers for read-backs are kept, and are at their most once a hitch has met each of the
        // three frames. Metal keeps no such report.
        if host.device.adapter_info().backend != wgpu::Backend::Metal {
            let fewest = |all: &[usize]| all.iter().copied().min().unwrap();
            assert!(
                fewest(&allocations[frames - 40..]) <= fewest(&allocations[150..190]),
                "{allocations:?}"
            );
        }
    }
}
