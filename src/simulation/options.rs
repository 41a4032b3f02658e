//! Where and how the kernels run. None of it changes the physics.

/// What runs the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one, else [`Backend::Cpu`].
    #[default]
    Auto,
    /// Compute shaders, on a software adapter if there is no other. It never falls back.
    Gpu,
    /// f32 on threads and vector lanes.
    Cpu,
    /// Plain f64 on one thread: slow, and what the others are checked against.
    Reference,
}

/// Where and how the kernels run. Start from `Options::default()` or `Backend::Gpu.into()`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What runs the simulation.
    pub backend: Backend,
    /// A part of the GPU adapter's name, in any case. With it, `Auto` means `Gpu`.
    pub adapter: Option<String>,
    /// Threads of the `cpu` backend; by default one for each core.
    pub threads: Option<usize>,
    /// Invocations in a workgroup of the `gpu` backend; by default 128.
    pub workgroup_size: Option<u32>,
    /// Whether the `gpu` backend lists each step's neighbours, where the lists fit; by default it
    /// does. They take about 100 bytes a particle, and more with a wide kernel.
    pub lists: Option<bool>,
    /// Whether the `gpu` backend reads neighbours from textures, in place of buffers; by default
    /// only on a software adapter.
    pub textures: Option<bool>,
}

impl Backend {
    pub(crate) const ALL: [Self; 4] = [Self::Auto, Self::Gpu, Self::Cpu, Self::Reference];

    pub(crate) fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default()
    }

    /// The name that `--backend` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
        }
    }
}

impl From<Backend> for Options {
    fn from(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }
}
