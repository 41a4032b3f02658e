//! The thread that owns the simulation, and what is said to it and by it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use glam::{DVec3, UVec2};

use super::owner::Owner;
use super::pointer::Gesture;
use crate::error::{Error, Result};
use crate::gpu::Shaders;
use crate::physics::{Settings, Stage};
use crate::render::{Camera, Renderer, Upload};
use crate::scene::{Appearance, Scene};
use crate::simulation::{Landing, Saved, Stats};

pub enum Order {
    Advance(Advance),
    Step,
    Start(Box<Start>),
    Photograph(Box<Photograph>),
}

pub struct Advance {
    /// Simulated seconds that are due.
    pub seconds: f64,
    /// Wall seconds that a frame takes.
    pub frame_seconds: f64,
    pub gesture: Gesture,
    /// Those of the scene's thrusters that are down, a bit for each.
    pub keys: u32,
    /// Probes and the time of each stage are wanted.
    pub is_watched: bool,
}

pub struct Start {
    pub scene: Scene,
    pub shaders: Shaders,
    pub manner: Manner,
    /// Where a start anew begins, if not at time zero.
    pub saved: Option<Arc<Saved>>,
}

/// Of two starts that wait, the greater counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Manner {
    /// With the liquid as it is, if the scene allows that.
    GoOn,
    /// The same, with a nozzle for the hand.
    Pour,
    Anew,
    /// With as many particles as this machine moves well.
    PickCount,
}

pub struct Photograph {
    pub path: PathBuf,
    pub camera: Camera,
    pub appearance: Appearance,
    pub trail: Vec<DVec3>,
    pub size: UVec2,
}

pub type Flight = (Vec<f64>, Vec<(String, Landing)>);

/// Each order gets one.
#[derive(Default)]
pub struct Reply {
    /// It answers an `Order::Start`, with success or not.
    pub ends_start: bool,
    pub started: Option<Box<Started>>,
    pub upload: Option<Upload>,
    pub stats: Option<Stats>,
    pub probes: Vec<f64>,
    /// If steps were taken or a run started: the thrusters' throttles, and the `landing` probes.
    pub flight: Option<Flight>,
    pub stage_seconds: Vec<(Stage, f64)>,
    /// Wall seconds: of a step lately, and of the whole order.
    pub step_seconds: Option<f64>,
    pub busy_seconds: f64,
    pub remarks: Vec<String>,
    pub error: Option<Error>,
}

pub struct Started {
    pub scene: Scene,
    pub shaders: Shaders,
    pub renderer: Renderer,
    pub settings: Settings,
    pub went_on: bool,
    /// Of the particles, balls, nodes and slots for sparks at the start.
    pub count: u64,
    pub has_loose_solids: bool,
    /// The hand could pour, after a start of `Manner::Pour`.
    pub needs_nozzle: bool,
}

pub struct Worker {
    orders: Sender<Order>,
    replies: Receiver<Reply>,
    /// Orders without a reply yet. With none, the thread does not touch the GPU.
    pub outstanding: usize,
    /// The percentage of the meshes that a start has baked, while it does.
    pub baked: Arc<AtomicU8>,
    thread: std::thread::JoinHandle<()>,
}

impl Worker {
    pub fn spawn(mut owner: Owner) -> Result<Self> {
        let ((orders, inbox), (outbox, replies)) = (channel(), channel());
        let baked = owner.baked.clone();
        let thread = std::thread::Builder::new().name("simulation".into()).spawn(move || {
            let _ = inbox.iter().try_for_each(|order| outbox.send(owner.obey(order)).map_err(drop));
        });
        let thread =
            thread.map_err(|cause| Error::system(format!("cannot start a thread: {cause}")))?;
        Ok(Self { orders, replies, outstanding: 0, baked, thread })
    }

    pub fn send(&mut self, order: Order) {
        self.outstanding += usize::from(self.orders.send(order).is_ok());
    }

    pub fn reply(&mut self) -> Result<Option<Reply>> {
        match self.replies.try_recv() {
            Err(TryRecvError::Disconnected) => Err(Error::system("the simulation's thread ended")),
            reply => Ok(reply.ok().inspect(|_| self.outstanding -= 1)),
        }
    }

    /// Waits for the orders that were sent: a screenshot may be among them, and a driver does not
    /// survive the process ending under it.
    pub fn stop(self) {
        drop(self.orders);
        let _ = self.thread.join();
    }
}
