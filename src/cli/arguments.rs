//! The flags that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use glam::UVec2;

use super::console::{remark, warn};
use crate::error::{Error, Result};
use crate::gpu::{Adapters, Gpu, Shaders};
use crate::scene::{Override, Scene};
use crate::simulation::{Backend, Options, Target};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Where it runs")]
pub struct Machine {
    /// `auto` takes a hardware GPU, else `cpu`; `gpu` also takes a software adapter [default: auto]
    #[arg(long, value_parser = backend_parser())]
    backend: Option<Backend>,
    /// A part of the name of the GPU to use, from `malja adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Threads of the `cpu` backend [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Invocations in a workgroup of the `gpu` backend [default: 128]
    #[arg(long, value_name = "N")]
    workgroup_size: Option<u32>,
    /// Whether `gpu` lists each step's neighbours, where the lists fit [default: on]
    #[arg(long, value_parser = switch_parser())]
    lists: Option<bool>,
    /// Whether `gpu` reads neighbours from textures [default: only on a software adapter]
    #[arg(long, value_parser = switch_parser())]
    textures: Option<bool>,
    /// Build from the WGSL in this folder; the viewer reloads it when saved [default: built in;
    /// for the viewer under `cargo run`, the checkout's]
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
}

/// A scene, and changes to it. The values go to the scene's reader as typed.
#[derive(clap::Args, Clone)]
pub struct SceneChoice {
    /// A name from `malja scenes`, or the path of a TOML file
    #[arg(default_value = "bowl")]
    pub scene: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Changes to the scene", allow_negative_numbers = true)]
pub struct Changes {
    /// About this many particles, such as 30000, 30k or 1M; `bench` takes several, with commas
    #[arg(long, value_name = "COUNT", conflicts_with = "spacing")]
    pub particles: Option<String>,
    /// The distance between particles; `bench` takes several, with commas
    #[arg(long, value_name = "METRES")]
    pub spacing: Option<String>,
    /// Simulated time
    #[arg(long, value_name = "SECONDS")]
    duration: Option<String>,
    /// A set of defaults for the solver: fast or accurate [default: accurate]
    #[arg(long, value_name = "NAME")]
    quality: Option<String>,
    /// wcsph or dfsph [default: wcsph]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// For balls, springs, cloth and sparks: verlet, euler, semi-implicit, midpoint, rk4,
    /// implicit-euler or adaptive
    #[arg(long, value_name = "NAME")]
    integrator: Option<String>,
    /// wendland-c2, cubic-spline, quintic-spline or poly6-spiky
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The kernel's radius, from 1.5 to 4
    #[arg(long, value_name = "SPACINGS")]
    support: Option<String>,
    /// The most mean compression wanted, such as 0.01; sets the sound speed or the solves' tolerance
    #[arg(long, value_name = "PART")]
    compression: Option<String>,
    /// Frames to a simulated second
    #[arg(long, value_name = "N")]
    fps: Option<String>,
    /// Probe samples to a simulated second [default: one a frame]
    #[arg(long, value_name = "N")]
    probe_rate: Option<String>,
    /// The frames that `run --out` writes, with commas: vtu, ply, csv, surface; or none [default: vtu]
    #[arg(long, value_name = "NAMES")]
    format: Option<String>,
    /// How the liquid is drawn: water or spheres
    #[arg(long, value_name = "NAME")]
    look: Option<String>,
    /// Draw spheres, coloured by speed, pressure, density, id or liquid
    #[arg(long, value_name = "NAME")]
    color_by: Option<String>,
    /// Any key of the scene, by place or name, such as fluid.0.density=800; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::ALL.map(Backend::name)).map(|name| Backend::named(&name))
}

/// As in `1280x720`.
pub fn picture_size(text: &str) -> std::result::Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|it| (1..=16_384).contains(it));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(x, y)| Some((side(x)?, side(y)?)));
    let advice = "write the width and the height, each from 1 to 16384, as in 1280x720; a scene \
                  stands before this flag";
    sides.map(UVec2::from).ok_or(advice.to_owned())
}

pub fn interval(text: &str) -> std::result::Result<f64, String> {
    let seconds = text.trim().parse().ok().filter(|it| (1e-9..=1e9).contains(it));
    seconds.ok_or("give simulated seconds above zero, as in 0.5".to_owned())
}

fn switch_parser() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["on", "off"]).map(|word| word == "on")
}

impl Machine {
    pub fn options(&self) -> Options {
        let Self { backend, adapter, threads, workgroup_size, lists, textures, .. } = self.clone();
        let backend = backend.unwrap_or_default();
        Options { backend, adapter, threads, workgroup_size, lists, textures }
    }

    /// Chooses the backend, and says which.
    pub fn target(&self) -> Result<Target> {
        self.target_of(&self.options())
    }

    /// As a run had it with these options, but for the flags that are given now.
    pub fn target_after(&self, earlier: &Options) -> Result<Target> {
        let given = self.options();
        if self.adapter.is_some() || self.backend.is_some_and(|it| it != earlier.backend) {
            return self.target_of(&given);
        }
        let same = Options {
            threads: given.threads.or(earlier.threads),
            workgroup_size: given.workgroup_size.or(earlier.workgroup_size),
            lists: given.lists.or(earlier.lists),
            textures: given.textures.or(earlier.textures),
            ..earlier.clone()
        };
        let adapters = earlier.adapter.as_ref().map(|it| (it, Adapters::of(&Adapters::instance())));
        match adapters.filter(|(name, all)| all.choose(Some(name)).is_err()) {
            None => self.target_of(&same),
            Some((name, _)) => {
                warn(format!("the run was on {name}, which is not here; it goes on to other bits"));
                self.target_of(&given)
            }
        }
    }

    fn target_of(&self, options: &Options) -> Result<Target> {
        let target = Target::choose(options)?.with_shaders(&self.read_shaders()?);
        let fell_back = options.backend == Backend::Auto && target.backend() == Backend::Cpu;
        remark(format!("backend: {target}{}", if fell_back { " (no hardware GPU)" } else { "" }));
        Ok(target)
    }

    pub fn read_shaders(&self) -> Result<Shaders> {
        self.shaders.as_deref().map_or(Ok(Shaders::default()), Shaders::read)
    }

    /// The device that draws: the one that simulates, or else the best there is.
    pub fn painter(&self, target: &Target) -> Result<Gpu> {
        if let Target::Gpu { gpu, .. } = target {
            return Ok(gpu.clone());
        }
        let adapters = Adapters::of(&Adapters::instance());
        let lacking = "pictures need a GPU adapter, and none was found; a software one will do (on \
                       Debian: mesa-vulkan-drivers and libvulkan1)";
        let adapter = adapters.choose(None).map_err(|_| Error::no_adapter(lacking))?;
        Ok(Gpu::open(adapter)?.with_shaders(&self.read_shaders()?))
    }
}

impl SceneChoice {
    pub fn load(&self) -> Result<Scene> {
        Scene::find(&self.scene, &self.changes.overrides()?)
    }
}

impl Changes {
    /// In the order in which they apply.
    pub fn overrides(&self) -> Result<Vec<Override>> {
        let look = self.look.clone().or(self.color_by.as_ref().map(|_| "spheres".to_owned()));
        let flags = [
            ("solver.", "particles", &self.particles),
            ("solver.", "spacing", &self.spacing),
            ("", "duration", &self.duration),
            ("solver.", "quality", &self.quality),
            ("solver.", "method", &self.method),
            ("solver.", "integrator", &self.integrator),
            ("solver.", "kernel", &self.kernel),
            ("solver.", "support", &self.support),
            ("solver.", "compression", &self.compression),
            ("output.", "fps", &self.fps),
            ("output.", "probe-rate", &self.probe_rate),
            ("output.", "format", &self.format),
            ("camera.", "color-by", &self.color_by),
            ("camera.", "look", &look),
        ];
        let flags = flags.into_iter().filter_map(|(section, flag, value)| {
            let value = value.as_ref()?;
            Some(Ok(Override::new(
                format!("--{flag} {value}"),
                &format!("{section}{flag}").replace('-', "_"),
                value,
            )))
        });
        let sets = self.set.iter().map(|text| match text.split_once('=') {
            Some((key, value)) => Ok(Override::new(format!("--set {text}"), key, value)),
            None => Err(Error::input(format!("--set {text}"), "write KEY=VALUE, as in duration=2")),
        });
        flags.chain(sets).collect()
    }
}
