//! The backend that the options lead to on this machine, and how much it holds.

use super::{Backend, Options};
use crate::cpu::{self, Fast, Mechanics, Reference};
use crate::error::{Error, Result};
use crate::gpu::{self, Adapters, DrawnBuffers, Gpu, GpuSolver, Layout, Shaders, Source, Tuning};
use crate::physics::{Ceilings, Model, Solver, State};
use crate::scene::{self, Definition};

const DEFAULT_WORKGROUP_SIZE: u32 = 128;
const MOST_THREADS: usize = 1024;
/// Parts of the names of the limits that the shaders need wgpu's defaults of.
const NEEDED_LIMITS: [&str; 2] = ["buffers_per_shader_stage", "uniform_buffer_binding_size"];
/// What the host holds for each particle besides the backend, while it seeds or reads them back.
const HOST_BYTES_PER_PARTICLE: u64 = 280;
/// The grid's table is a power of two, and its slots are counted in `i32`.
const MOST_PARTICLES: u64 = 1 << 30;

#[derive(Clone)]
pub enum Target {
    Gpu { gpu: Gpu, tuning: Tuning },
    Cpu { threads: usize },
    Reference,
}

/// The most particles that fit, and what sets that limit.
pub struct Capacity {
    pub particles: u64,
    holder: String,
}

impl Target {
    pub fn choose(options: &Options) -> Result<Self> {
        if matches!(options.backend, Backend::Cpu | Backend::Reference) {
            if let Some(name) = &options.adapter {
                let message = format!("the {} backend uses no adapter", options.backend.name());
                return Err(Error::input(format!("--adapter {name}"), message));
            }
            return Self::on(None, options);
        }
        let adapters = Adapters::of(&Adapters::instance());
        let adapter = adapters.choose(options.adapter.as_deref());
        if options.backend == Backend::Gpu || options.adapter.is_some() {
            return Self::on(Some(&Gpu::open(adapter?)?), options);
        }
        let hardware = adapter.ok().filter(|adapter| gpu::is_hardware(&adapter.get_info()));
        Self::on(hardware.and_then(|adapter| Gpu::open(adapter).ok()).as_ref(), options)
    }

    /// The choice, given the device that is open, if one is.
    pub fn on(gpu: Option<&Gpu>, options: &Options) -> Result<Self> {
        let threads = options.threads.unwrap_or_else(cores);
        if !(1..=MOST_THREADS).contains(&threads) {
            let message = format!("must be from 1 to {MOST_THREADS}");
            return Err(Error::input(format!("--threads {threads}"), message));
        }
        let gpu = gpu.filter(|gpu| match options.backend {
            Backend::Auto => gpu::is_hardware(&gpu.info) || options.adapter.is_some(),
            backend => backend == Backend::Gpu,
        });
        let limits = gpu.map(|gpu| gpu.device.limits());
        let widest = limits.map_or(1024, |limits| {
            limits.max_compute_workgroup_size_x.min(limits.max_compute_invocations_per_workgroup)
        });
        let workgroup_size = options.workgroup_size.unwrap_or(DEFAULT_WORKGROUP_SIZE);
        if !(1..=widest).contains(&workgroup_size) {
            let message = format!("must be from 1 to {widest}");
            return Err(Error::input(format!("--workgroup-size {workgroup_size}"), message));
        }
        Ok(match gpu {
            Some(gpu) => {
                let lists = options.lists.unwrap_or(true);
                let textures = options.textures.unwrap_or(!gpu::is_hardware(&gpu.info));
                Self::Gpu { gpu: gpu.clone(), tuning: Tuning { workgroup_size, lists, textures } }
            }
            None if options.backend == Backend::Reference => Self::Reference,
            None => Self::Cpu { threads },
        })
    }

    /// The same for a program's own device, which may have asked for less than it could have had.
    pub fn on_borrowed(gpu: &Gpu, options: &Options) -> Result<Self> {
        if options.adapter.is_some() {
            return Err(Error::input("the option `adapter`", "has no meaning on a given device"));
        }
        let (target, has) = (Self::on(Some(gpu), options)?, gpu.device.limits());
        let mut lacking = Vec::new();
        if target.gpu().is_some() {
            wgpu::Limits::default().check_limits_with_fail_fn(
                &has,
                false,
                |name, needed, given| {
                    if NEEDED_LIMITS.iter().any(|it| name.contains(it)) {
                        lacking.push(format!("`{name}` of {needed}, not {given}"));
                    }
                },
            );
        }
        match lacking.is_empty() {
            true => Ok(target),
            false => {
                Err(Error::input("the device", format!("it needs {}", lacking.join(", and "))))
            }
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        if let Self::Gpu { gpu, .. } = self { Some(gpu) } else { None }
    }

    pub fn with_shaders(mut self, shaders: &Shaders) -> Self {
        if let Self::Gpu { gpu, .. } = &mut self {
            *gpu = gpu.with_shaders(shaders);
        }
        self
    }

    pub fn backend(&self) -> Backend {
        match self {
            Self::Gpu { .. } => Backend::Gpu,
            Self::Cpu { .. } => Backend::Cpu,
            Self::Reference => Backend::Reference,
        }
    }

    /// Those that lead to it again on this machine.
    pub fn options(&self) -> Options {
        let threads = match self {
            Self::Cpu { threads } if *threads != cores() => Some(*threads),
            _ => None,
        };
        let plain = Options { threads, ..self.backend().into() };
        let Self::Gpu { gpu, tuning: Tuning { workgroup_size, lists, textures } } = self else {
            return plain;
        };
        Options {
            adapter: Some(gpu::describe(&gpu.info)),
            workgroup_size: Some(*workgroup_size),
            lists: Some(*lists),
            textures: Some(*textures),
            ..plain
        }
    }

    /// The adapter's name, or what stands in for it.
    pub fn adapter(&self) -> String {
        match self {
            Self::Gpu { gpu, .. } => gpu::describe(&gpu.info),
            Self::Cpu { threads: 1 } | Self::Reference => "1 thread".to_owned(),
            Self::Cpu { threads } => format!("{threads} threads"),
        }
    }

    pub fn is_hardware_gpu(&self) -> bool {
        matches!(self, Self::Gpu { gpu, .. } if gpu::is_hardware(&gpu.info))
    }

    /// The most that the backend holds for each particle, without lists that can give way.
    fn least_bytes(&self, definition: &Definition) -> u64 {
        match self {
            Self::Gpu { .. } => {
                gpu::bytes_per_particle(&definition.solver)
                    + gpu::RICH_BYTES * u64::from(definition.may_be_rich())
            }
            Self::Cpu { .. } => Fast::bytes_per_particle(definition),
            Self::Reference => Reference::BYTES_PER_PARTICLE,
        }
    }

    pub fn has_lists(&self) -> bool {
        matches!(self, Self::Gpu { tuning, .. } if tuning.lists)
    }

    /// With the lists.
    pub fn bytes_per_particle(&self, definition: &Definition) -> u64 {
        let Definition { solver, dimensions, periodic, .. } = definition;

        self.least_bytes(definition)
            + u64::from(self.has_lists()) * gpu::list_bytes(solver.support, *dimensions, periodic.x)
    }

    pub fn capacity(&self, definition: &Definition) -> Capacity {
        match self {
            Self::Gpu { gpu, .. } => {
                let (info, limits) = (&gpu.info, gpu.device.limits());
                let plain = gpu_capacity(info, &limits, &definition.solver);
                let widest = gpu::solving_bytes(definition.liquids.len() > 1) as u64;
                let rich = if definition.may_be_rich() {
                    gpu::largest_buffer(&limits) / widest
                } else {
                    u64::MAX
                };
                Capacity { particles: plain.particles.min(rich), ..plain }
            }
            _ => Capacity::of_memory(self.least_bytes(definition)),
        }
    }

    /// Of balls, nodes and sparks. The links of a node take about as much again as it does.
    pub fn bead_capacity(&self, definition: &Definition) -> Capacity {
        let memory = Capacity::of_memory(self.bytes_per_bead(definition));
        let Self::Gpu { gpu, .. } = self else { return memory };
        match gpu::largest_buffer(&gpu.device.limits()) / gpu::LEAST_BYTES_IN_A_BUFFER {
            particles if particles > memory.particles => memory,
            particles => Capacity {
                particles,
                holder: format!("the buffers of {}", gpu::describe(&gpu.info)),
            },
        }
    }

    pub fn bytes_per_bead(&self, definition: &Definition) -> u64 {
        let own = if self.backend() == Backend::Gpu {
            gpu::BYTES_PER_BEAD
        } else {
            Mechanics::BYTES_PER_BEAD
        };
        own * (1 + u64::from(definition.assembly.things.iter().any(|it| it.fabric().is_some())))
    }

    /// Refuses beads whose integrator or links need a larger buffer than the device has.
    pub fn admit_beads(&self, model: &Model) -> Result<()> {
        let Self::Gpu { gpu, .. } = self else { return Ok(()) };
        let (count, room) =
            (model.bead_states.len() as u64, gpu::largest_buffer(&gpu.device.limits()));
        let particles =
            (count as f64 * room as f64 / gpu::largest_bead_buffer(model).max(1) as f64) as u64;
        Capacity { particles, holder: format!("the buffers of {}", gpu::describe(&gpu.info)) }
            .admit(count)
    }

    /// Without the lists and textures that the device, or the memory it shares, has no room for.
    pub fn fitted(mut self, definition: &Definition, model: &Model, particles: u64) -> Self {
        let bytes = self.bytes_per_particle(definition);
        if let Self::Gpu { gpu, tuning } = &mut self {
            let layout = Layout::new(*tuning, model, particles as usize, &gpu.device.limits());
            (tuning.lists, tuning.textures) = (layout.list_room > 0, layout.textures);
            tuning.lists &=
                has_own_memory(&gpu.info) || particles <= Capacity::of_memory(bytes).particles;
        }
        self
    }

    /// What the machine can do at best; `None` for the reference, which does not try.
    pub fn ceilings(&self, seconds: f64) -> Result<Option<Ceilings>> {
        match self {
            Self::Gpu { gpu, .. } => gpu::ceilings(gpu, seconds).map(Some),
            Self::Cpu { threads } => cpu::ceilings(*threads, seconds).map(Some),
            Self::Reference => Ok(None),
        }
    }

    /// With the buffers that hold the particles, if they are on the GPU.
    pub fn solver(
        &self,
        model: &Model,
        states: &[State],
    ) -> Result<(Box<dyn Solver>, Option<DrawnBuffers>)> {
        Ok(match self {
            Self::Gpu { gpu, tuning } => {
                let layout =
                    Layout::new(*tuning, model, model.slots(states.len()), &gpu.device.limits());
                let solver = GpuSolver::new(gpu, model, states, Source::new(model, layout))?;
                let buffers = solver.drawn_buffers();
                (Box::new(solver), Some(buffers))
            }
            Self::Cpu { threads } => (Box::new(Fast::new(model, states, *threads)?), None),
            Self::Reference => (Box::new(Reference::new(model, states)), None),
        })
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let software = self.backend() == Backend::Gpu && !self.is_hardware_gpu();
        let remark = if software { ", a software adapter" } else { "" };
        write!(out, "{} on {}{remark}", self.backend().name(), self.adapter())
    }
}

/// No API reports a GPU's free memory, so this goes by its largest buffer and by the host's memory.
pub fn gpu_capacity(
    info: &wgpu::AdapterInfo,
    limits: &wgpu::Limits,
    solver: &scene::Solver,
) -> Capacity {
    let shared = if has_own_memory(info) { 0 } else { gpu::bytes_per_particle(solver) };
    let memory = Capacity::of_memory(shared);
    match gpu::largest_buffer(limits) / gpu::get_widest_item_size(solver) {
        particles if particles > memory.particles => memory,
        particles => {
            Capacity { particles, holder: format!("the buffers of {}", gpu::describe(info)) }
        }
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn has_own_memory(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::DiscreteGpu
}

fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.available_memory().min(allowed)).filter(|&bytes| bytes > 0)
}

impl Capacity {
    fn of_memory(backend_bytes: u64) -> Self {
        // A system that does not say gets the benefit of the doubt.
        let bytes = free_memory().unwrap_or(u64::MAX);
        let fits = bytes / (HOST_BYTES_PER_PARTICLE + backend_bytes);
        // Two digits: free memory moves, and the count that is named should still fit a minute on.
        let unit = 10_u64.pow(fits.max(10).ilog10() - 1);
        Self {
            particles: (fits / unit * unit).min(MOST_PARTICLES),
            holder: format!("the {:.1} GB of free memory", bytes as f64 / 1e9),
        }
    }

    pub fn admit(&self, asked: u64) -> Result<()> {
        match asked <= self.particles {
            true => Ok(()),
            false => {
                Err(Error::Capacity { asked, fits: self.particles, holder: self.holder.clone() })
            }
        }
    }
}
