//! The game: a tap fills a cup that moves about, and a straw empties it.

use malja::{Options, Particle, Placement, Reading, Region, Scene, Simulation, Table, wgpu};

/// Of the cup's inside, in metres.
pub const RADIUS: f64 = 0.05;
pub const HEIGHT: f64 = 0.16;
const TAP_HEIGHT: f64 = 0.2;
/// In m/s.
const TAP_SPEED: f64 = 0.5;
/// Of the cup's volume: the tap runs up to the first, and then the straw down to the second.
const FILLED: [f64; 2] = [0.45, 0.1];
const VOLUME: f64 = std::f64::consts::PI * RADIUS * RADIUS * HEIGHT;

pub struct Game {
    pub simulation: Simulation,
    is_pouring: bool,
    /// Metres of the jet that have left the tap, and have no particles yet.
    jet: f64,
}

fn scene(spacing: f64) -> malja::Result<Scene> {
    let inside = Table::new().set("base", [0, 0, 0]).set("radius", RADIUS).set("height", HEIGHT);
    let cup = Table::new()
        .set("name", "cup")
        .set("steered", true)
        .set("shape.cylinder", inside.clone().set("thickness", 0.004).set("open_top", true));
    let gauge =
        Table::new().set("name", "held").set("volume.in.cylinder", inside).set("rides", "cup");
    let scene = Table::new()
        .set("solver.spacing", spacing)
        .set("solver.capacity", (0.8 * VOLUME / spacing.powi(3)).round())
        .set("solver.top_speed", 2)
        .set("camera.position", [0.1, 0.3, 0.6])
        .set("camera.look_at", [0.0, 0.08, 0.0])
        .push("solid", cup)
        .push("probe", gauge)
        .push("probe", Table::new().set("name", "cup").set("track.solid", "cup"));
    Scene::from_table(scene)
}

impl Game {
    pub fn new(
        spacing: f64,
        options: &Options,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> malja::Result<Self> {
        let simulation = Simulation::on_device(&scene(spacing)?, options, device, queue)?;
        Ok(Self { simulation, is_pouring: true, jet: 0.0 })
    }

    /// One frame, `seconds` after the last. Returns the newest reading that has arrived.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f64,
    ) -> malja::Result<Option<Reading>> {
        let mut newest = None;
        while let Some(reading) = self.simulation.take_reading()? {
            let held = reading.probes[0].1 / VOLUME;
            self.is_pouring = held < FILLED[usize::from(!self.is_pouring)];
            newest = Some(reading);
        }
        let time = self.simulation.time();
        let goal = Placement::at([0.1 * (1.5 * time).sin(), 0.5 * HEIGHT, 0.03 * time.sin()]);
        self.simulation.steer("cup", goal.turned([0.0, 0.0, 1.0], 0.1 * time.sin()))?;
        self.simulation.request_probes();
        let advanced = self.simulation.encode_frame(encoder, seconds)?;

        let [x, _, z] = self.simulation.placement("cup")?.position;
        if self.is_pouring {
            self.pour([x, z], advanced)?;
        } else if advanced > 0.0 {
            self.simulation.remove_particles(Region::sphere([x, 0.0, z], 0.4 * RADIUS))?;
        }
        Ok(newest)
    }

    /// A layer for each spacing by which the jet has grown.
    fn pour(&mut self, [x, z]: [f64; 2], seconds: f64) -> malja::Result<()> {
        let (spacing, mut particles) = (self.simulation.spacing(), Vec::new());
        let side = (0.4 * RADIUS / spacing).round().max(1.0) as u32;
        let across = |number: u32| spacing * (f64::from(number) - 0.5 * f64::from(side - 1));
        self.jet += TAP_SPEED * seconds;
        while self.jet >= spacing {
            self.jet -= spacing;
            particles.extend((0..side * side).map(|number| {
                let position =
                    [x + across(number % side), TAP_HEIGHT - self.jet, z + across(number / side)];
                Particle::new(position, [0.0, -TAP_SPEED, 0.0])
            }));
        }
        self.simulation.add_particles(&particles)
    }
}
