//! Scenes, backends, folders and the command, as the tests use them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use glam::DVec3;
use malja::{Backend, Error, Particle, Scene, Simulation};

use crate::skip::skip;

pub const KERNELS: [&str; 4] = ["wendland-c2", "cubic-spline", "quintic-spline", "poly6-spiky"];

pub const QUALITIES: [&str; 2] = ["fast", "accurate"];

/// Both qualities, and DFSPH, each as a change to a scene.
pub const SOLVERS: [&str; 3] = [
    "solver.quality=fast",
    "solver.quality=accurate",
    "solver.method=dfsph; solver.compression=0.001",
];

pub fn each_dimension_and_solver() -> impl Iterator<Item = (usize, &'static str)> {
    [2, 3].into_iter().flat_map(|dimensions| SOLVERS.map(|solver| (dimensions, solver)))
}

pub fn has_gpu() -> bool {
    static LACK: OnceLock<Option<String>> = OnceLock::new();
    let lack = LACK.get_or_init(|| {
        match Simulation::new(&scene("dam-break-2d", "solver.particles=4"), &Backend::Gpu.into()) {
            Err(Error::NoAdapter { message, .. }) => Some(message),
            _ => None,
        }
    });
    lack.as_ref().inspect(|cause| skip(cause)).is_none()
}

/// `cpu`, and `gpu` where there is an adapter.
pub fn fast_backends() -> Vec<Backend> {
    [Backend::Cpu].into_iter().chain(has_gpu().then_some(Backend::Gpu)).collect()
}

pub fn all_backends() -> Vec<Backend> {
    [vec![Backend::Reference], fast_backends()].concat()
}

/// Backends and dimensions for a run too long for a software adapter in 3D.
pub fn long_runs() -> Vec<(Backend, usize)> {
    fast_backends().into_iter().map(|backend| (backend, 2)).chain([(Backend::Cpu, 3)]).collect()
}

/// A built-in scene, one from `tests/scenes`, or a text; with changes as in `a=1; b.c=[2, 3]`.
pub fn scene(source: &str, changes: &str) -> Scene {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/scenes/{source}.toml"));
    let scene = match source {
        text if text.contains('=') => Scene::from_toml(text),
        _ if file.exists() => Scene::from_file(file),
        name => Scene::builtin(name),
    };
    changed(scene.unwrap(), changes)
}

pub fn changed(scene: Scene, changes: &str) -> Scene {
    let changes = changes.split(';').filter_map(|change| change.split_once('='));
    changes.fold(scene, |scene, (key, value)| scene.with(key, value).unwrap())
}

/// A vector as a scene of that many dimensions has it.
pub fn vector(dimensions: usize, parts: [f64; 3]) -> String {
    format!("{:?}", &parts[..dimensions])
}

pub fn cuboid(dimensions: usize, min: [f64; 3], max: [f64; 3]) -> String {
    format!(
        "shape.box = {{ min = {}, max = {} }}",
        vector(dimensions, min),
        vector(dimensions, max)
    )
}

/// On one thread, since the tests fill the cores between them.
pub fn start(scene: &Scene, backend: Backend) -> Simulation {
    let mut options = malja::Options::from(backend);
    options.threads = Some(1);
    Simulation::new(scene, &options).unwrap()
}

pub fn after(seconds: f64, scene: &Scene, backend: Backend) -> Simulation {
    let mut simulation = start(scene, backend);
    simulation.advance(seconds).unwrap_or_else(|error| panic!("{error}\n{}", scene.to_toml()));
    simulation
}

/// The value of a column of the probes, now.
pub fn probe(simulation: &mut Simulation, column: &str) -> f64 {
    simulation.probes().unwrap().iter().find(|(name, _)| name == column).unwrap().1
}

/// The mean of a column of the probes over the next `seconds`, under a window that sound cannot bias.
pub fn mean_probe(simulation: &mut Simulation, column: &str, seconds: f64) -> f64 {
    let samples = (0..100).map(|sample| {
        simulation.advance(seconds / 100.0).unwrap();
        (1.0 - (std::f64::consts::TAU * f64::from(sample) / 100.0).cos())
            * probe(simulation, column)
    });
    samples.sum::<f64>() / 100.0
}

/// A closed tank with a corner at the origin, filled to `depth`, and whatever else `rest` adds.
pub fn tank(dimensions: usize, size: [f64; 3], depth: f64, rest: &str, changes: &str) -> Scene {
    let text = format!(
        "dimensions = {dimensions}\n[[solid]]\nname = \"tank\"\ncontainer = true\n{}\n\
         [[fluid]]\n{}\n{rest}",
        cuboid(dimensions, [0.0; 3], size),
        cuboid(dimensions, [0.0; 3], [size[0], depth, size[2]]),
    );
    scene(&text, changes)
}

pub fn positions(simulation: &mut Simulation) -> Vec<DVec3> {
    simulation.particles().unwrap().iter().map(|particle| particle.position.into()).collect()
}

/// The value that this part of `values` is below.
pub fn quantile(values: impl Iterator<Item = f64>, part: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(part * (values.len() - 1) as f64).round() as usize]
}

pub fn at_rest(position: DVec3) -> Particle {
    Particle::new(position.into(), [0.0; 3])
}

/// An empty folder of the running test's own.
pub fn folder() -> PathBuf {
    let name = std::thread::current().name().unwrap().replace("::", "-");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir_all(&path).unwrap();
    path
}

#[derive(Debug)]
pub struct Printed {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// The command with the words of `line`, in `folder`, without a display.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_malja"));
    command.args(line.split_whitespace()).current_dir(folder);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // With it the viewer would read the checkout's shaders.
    command.env_remove("CARGO_MANIFEST_DIR");
    command
}

pub fn malja(folder: &Path, line: &str) -> Printed {
    command(folder, line).output().unwrap().into()
}

impl From<std::process::Output> for Printed {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Self { code: output.status.code().unwrap(), out, err }
    }
}

impl Printed {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        assert!(parts.iter().all(|part| self.err.contains(part)), "{parts:?} in {}", self.err);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// The header and the rows of a CSV file, which must be whole and hold finite numbers.
pub fn table(path: &Path) -> (String, Vec<Vec<f64>>) {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.ends_with('\n'), "{path:?} is cut short");
    let (header, rows) = text.split_once('\n').unwrap();
    let row = |line: &str| {
        let numbers: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(numbers.len(), header.split(',').count(), "{path:?}: {line}");
        assert!(numbers.iter().all(|number| number.is_finite()), "{path:?}: {line}");
        numbers
    };
    (header.to_owned(), rows.lines().map(row).collect())
}

/// The limit only keeps a broken program from hanging the tests.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed().as_secs() < 600, "gave up waiting for {what}");
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
}

/// Numbers that repeat with their seed, by Knuth's congruence for MMIX.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, end: u64) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % end
    }
}
