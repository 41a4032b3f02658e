//! The real window on a virtual display, driven by keys and judged by screenshots.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::pictures::{Picture, is_water, shaders_with};
use crate::skip::skip;
use crate::support::*;

const SCREEN: (usize, usize) = (1380, 800);
/// Small, since a software adapter draws it. The panel takes the right 290.
const WINDOW: (usize, usize) = (690, 400);
const PICTURE: usize = 400;
/// Of the panel's field for the count.
const COUNT: (usize, usize) = (540, 37);

/// Ends the process even when the test fails.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    folder: PathBuf,
    display: String,
    /// Pixels of the screen to one of the window's.
    scale: usize,
    _server: Process,
}

/// The pixels that show water.
#[derive(PartialEq)]
struct Water(Vec<(usize, usize)>);

impl Water {
    /// In widths of the picture.
    fn center_x(&self) -> f64 {
        let sum: usize = self.0.iter().map(|pixel| pixel.0).sum();
        sum as f64 / (self.0.len() * PICTURE) as f64
    }

    fn top(&self) -> usize {
        self.0.get(20).map_or(usize::MAX, |pixel| pixel.1)
    }
}

impl Desktop {
    fn open(scale: usize) -> Option<Self> {
        let folder = folder();
        let screen = format!("{}x{}x24", SCREEN.0, SCREEN.1);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &screen, "-fbdir"]);
        server.arg(&folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let has_keys = Command::new("xdotool").arg("version").output();
        let server = has_keys.and_then(|_| server.spawn());
        let server = server.inspect_err(|_| skip("Xvfb or xdotool is missing"));
        let mut server = Process(server.ok()?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        has_gpu().then(|| Self { folder, display, scale, _server: server })
    }

    fn launch(&self, line: &str) -> Process {
        let mut viewer = command(&self.folder, line);
        let file = |name| std::fs::File::create(self.folder.join(name)).unwrap();
        viewer.env("DISPLAY", &self.display).stdout(file("out")).stderr(file("err"));
        let viewer =
            Process(viewer.env("WINIT_X11_SCALE_FACTOR", self.scale.to_string()).spawn().unwrap());
        self.act("search --sync --onlyvisible --name malja windowfocus --sync");
        self.resize(WINDOW.0 * self.scale, WINDOW.1 * self.scale);
        viewer
    }

    fn show(&self, line: &str) -> Process {
        let viewer = self.launch(line);
        // The ring of the brush would be in the pictures.
        self.act("mousemove 1379 799");
        wait_until("water", || self.water().0.len() > 1000);
        viewer
    }

    fn resize(&self, width: usize, height: usize) {
        self.act(&format!("search --name malja windowsize {width} {height}"));
    }

    fn act(&self, line: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(line.split(' ')).env("DISPLAY", &self.display).stdout(Stdio::null());
        assert!(xdotool.status().unwrap().success());
    }

    /// Xvfb keeps the screen in a file, whose end is the pixels as blue, green, red and a spare.
    fn window(&self) -> Picture {
        let (bytes, row) = (std::fs::read(self.folder.join("Xvfb_screen0")).unwrap(), SCREEN.0);
        let screen: &[[u8; 4]] = bytes[bytes.len() - 4 * row * SCREEN.1..].as_chunks().0;
        let places = (0..WINDOW.1).flat_map(|y| (0..WINDOW.0).map(move |x| (x, y)));
        let pixels = places.map(|(x, y)| screen[self.scale * (y * row + x)]);
        Picture {
            width: WINDOW.0,
            pixels: pixels.map(|[blue, green, red, _]| [red, green, blue]).collect(),
        }
    }

    /// Between the lines of text.
    fn water(&self) -> Water {
        let is_clear = |&(x, y): &(usize, usize)| x < PICTURE && (90..360).contains(&y);
        Water(self.window().places(is_water).into_iter().filter(is_clear).collect())
    }

    /// Waits for a picture that differs from `earlier` and then stays as it is.
    fn still_water(&self, what: &str, earlier: Option<&Water>) -> Water {
        let mut water = self.water();
        wait_until(what, || {
            std::thread::sleep(Duration::from_millis(1500));
            let before = std::mem::replace(&mut water, self.water());
            water == before && Some(&water) != earlier && !water.0.is_empty()
        });
        water
    }

    fn wait_for_words(&self, words: &str) {
        wait_until(words, || {
            std::fs::read_to_string(self.folder.join("err")).unwrap().contains(words)
        });
    }

    fn type_count(&self, count: &str) {
        let (x, y) = (COUNT.0 * self.scale, COUNT.1 * self.scale);
        let is_editing = || {
            self.window()
                .places(|pixel| pixel == [192, 222, 255])
                .iter()
                .any(|it| it.1 == COUNT.1 && it.0 < 500)
        };
        self.act(&format!("mousemove {x} {y} click 1"));
        wait_until("the field to take the keys", is_editing);
        self.act(&format!("key ctrl+a type {count}\r"));
        wait_until("the field to let go", || !is_editing());
    }

    fn ended(&self, mut viewer: Process) -> Printed {
        wait_until("the window to close", || viewer.0.try_wait().unwrap().is_some());
        let [stdout, stderr] =
            ["out", "err"].map(|it| std::fs::read(self.folder.join(it)).unwrap());
        Printed::from(std::process::Output { status: viewer.0.wait().unwrap(), stdout, stderr })
    }

    fn close(&self, viewer: Process) -> Printed {
        self.act("key Escape");
        self.ended(viewer)
    }
}

#[test]
fn the_water_moves_pauses_steps_and_resets() {
    let Some(desktop) = Desktop::open(1) else { return };
    let viewer = desktop.show("view bowl --backend gpu --particles 1500 --json");
    desktop.act("key m");
    wait_until("the water to cross the bowl", || desktop.water().center_x() > 0.5);
    desktop.act("key space");
    let paused = desktop.still_water("a pause", None);
    desktop.act("key n");
    let stepped = desktop.still_water("one step", Some(&paused));
    assert!((stepped.center_x() - paused.center_x()).abs() < 0.005);

    desktop.act("key r");
    let start = desktop.still_water("the start", Some(&stepped));
    assert!(start.center_x() < 0.35, "the water starts at the left: {}", start.center_x());
    desktop.act("key space");
    wait_until("the water to move", || desktop.water().center_x() > start.center_x() + 0.02);
    desktop.act("key space key r");
    wait_until("the very picture of the start", || desktop.water() == start);
    desktop.resize(1, 1);
    wait_until("the window to shrink", || desktop.water().0.is_empty());
    std::thread::sleep(Duration::from_millis(500));
    desktop.resize(WINDOW.0, WINDOW.1);
    wait_until("the same picture again", || desktop.water() == start);

    desktop.act("mousemove 200 60 click 4 click 4");
    let closer = desktop.still_water("a zoom", Some(&start));
    assert!(closer.0.len() > start.0.len() * 9 / 8);
    desktop.act("mousedown 3 mousemove 514 60 mouseup 3");
    let behind = desktop.still_water("half an orbit", Some(&closer));
    assert!(behind.center_x() > 0.55);

    desktop.act("key s key l");
    let is_slowest = |[red, green, blue]: [u8; 3]| green < 20 && red > 40 && blue > red;
    wait_until("spheres", || desktop.window().places(is_slowest).len() > 3000);
    desktop.wait_for_words("saved bowl-1.png");
    let shot = Picture::read(&desktop.folder.join("bowl-1.png"));
    assert!(
        shot.width == PICTURE
            && (Water(shot.places(is_water)).center_x() - behind.center_x()).abs() < 0.03
    );

    desktop.act("key l");
    let mut water = behind;
    wait_until("water again", || desktop.water() == water);
    for key in ["minus", "plus", "plus"] {
        desktop.act(&format!("key {key}"));
        water = desktop.still_water("another count", Some(&water));
    }
    let report = desktop.close(viewer).exits(0).json();
    assert!((2900..3100).contains(&report["particles"].as_u64().unwrap()), "{report}");
}

const POND: &str = "dimensions = 2\nsolver.particles = 300\n\
                    [[solid]]\ncontainer = true\nno_slip = true\nshape.box = { min = [0, 0], max = [1, 0.8] }\n\
                    [[fluid]]\nshape.box = { min = [0, 0], max = [1, 0.3] }\nkinematic_viscosity = 0.01\n";

#[test]
fn at_a_scale_of_2_dragging_moves_the_water_and_the_panel_sets_or_refuses_a_count() {
    let Some(desktop) = Desktop::open(2) else { return };
    std::fs::write(desktop.folder.join("pond.toml"), POND).unwrap();
    let viewer = desktop.show("view pond.toml --backend gpu --json");
    // The tank is 360 wide, and its floor is at 344.
    wait_until("the pond", || desktop.water().top().abs_diff(236) < 6);

    desktop.act("key 3 mousemove 400 520 mousedown 1");
    for y in (300..520).rev().step_by(30) {
        desktop.act(&format!("mousemove 400 {y}"));
        wait_until("the water to follow", || desktop.water().top() < y / 2);
    }
    desktop.act("mouseup 1 key 4 mousemove 400 600 mousedown 1 mousemove 400 440");
    wait_until("the tank to rise", || {
        desktop.water().0.last().is_some_and(|it| it.1.abs_diff(264) < 4)
    });
    desktop.act("mouseup 1");

    desktop.type_count("500");
    desktop.type_count("900G");
    desktop.wait_for_words("do not fit");
    let is_warning =
        |[red, green, blue]: [u8; 3]| red > 200 && (100..160).contains(&green) && blue < 30;
    wait_until("the refusal in the panel", || {
        desktop.window().places(is_warning).iter().any(|it| it.0 > PICTURE && it.1 > 330)
    });
    wait_until("the water to lie low", || desktop.water().top() > 225);
    desktop.act("key 3 mousemove 400 480 mousedown 1");
    for y in (390..480).rev().step_by(30) {
        desktop.act(&format!("mousemove 400 {y}"));
        wait_until("the old simulation to follow", || desktop.water().top() < y / 2);
    }
    let report = desktop.close(viewer).exits(0).json();
    assert!((470..530).contains(&report["particles"].as_u64().unwrap()), "{report}");
}

#[test]
fn the_sixth_tool_pours() {
    let Some(desktop) = Desktop::open(1) else { return };
    // Weak gravity slows the jet, or a busy machine fills the pond up to it before letting go.
    std::fs::write(desktop.folder.join("pond.toml"), format!("gravity = [0, -0.2]\n{POND}"))
        .unwrap();
    let viewer = desktop.show("view pond.toml --backend cpu --particles 300 --json");
    wait_until("the pond", || desktop.water().top().abs_diff(236) < 8);
    desktop.act("key 6 mousemove 200 120 mousedown 1");
    wait_until("the jet", || desktop.water().top() < 140);
    wait_until("the jet to grow", || desktop.water().0.iter().any(|it| (180..200).contains(&it.1)));
    desktop.act("mouseup 1");
    wait_until("the jet to end", || desktop.water().top() > 160);
    // The pond has 288, and the jet is 3 across.
    assert!(desktop.close(viewer).exits(0).json()["particles"].as_u64().unwrap() > 300);
}

#[test]
fn saved_files_reload_and_a_broken_one_leaves_the_last_good_one_running() {
    let Some(desktop) = Desktop::open(1) else { return };
    let write = |text: &str| std::fs::write(desktop.folder.join("pond.toml"), text).unwrap();
    write(POND);
    shaders_with(&desktop.folder, "flat/water", "", "");
    let viewer = desktop.show("view pond.toml --backend gpu --shaders shaders --json");
    wait_until("the pond", || desktop.water().top().abs_diff(236) < 6);

    write(&format!("gravty = 1\n{POND}"));
    desktop.wait_for_words("pond.toml, line 1: unknown key `gravty`");
    shaders_with(&desktop.folder, "step/integrate", "params.dt * moving", "params.dt * movin");
    let mut lines = include_str!("../shaders/step/integrate.wgsl").lines();
    let line = 1 + lines.position(|it| it.contains("params.dt * moving")).unwrap();
    desktop.wait_for_words(&format!("integrate.wgsl, line {line}"));
    write(&format!("gravity = [6, -9]\n{POND}"));
    wait_until("the water to lean", || desktop.water().center_x() > 0.6);

    shaders_with(&desktop.folder, "step/integrate", "", "");
    shaders_with(
        &desktop.folder,
        "flat/water",
        "with_solids(mix(GROUND * paper(point), color,",
        "with_solids(mix(GROUND * paper(point), color.bgr,",
    );
    let is_wine = |[red, _, blue]: [u8; 3]| red.saturating_sub(blue) > 62;
    let wine = || {
        Water(desktop.window().places(is_wine).into_iter().filter(|it| it.0 < PICTURE).collect())
    };
    wait_until("the new shader", || wine().0.len() > 10_000);
    assert!(wine().center_x() > 0.55, "the flow goes on");

    // Two sections of the panel fold away and one opens. Each shows in a row of it: by a chosen
    // button, by the ground of a plot, and by that of a field.
    let clicks =
        [(108, 132, [0, 92, 128], false), (156, 228, [10; 3], false), (204, 228, [10; 3], true)];
    for (header, row, color, opens) in clicks {
        let shows = || {
            desktop.window().places(|it| it == color).iter().any(|it| it.0 > PICTURE && it.1 == row)
        };
        wait_until("a section as it starts", || shows() != opens);
        desktop.act(&format!("mousemove 440 {header} click 1"));
        wait_until("the section to answer", || shows() == opens);
    }
    desktop.act("key c mousemove 620 228 click 1");
    desktop.wait_for_words("saved pond-1.toml");
    desktop.close(viewer).exits(0);
    let saved = malja::Scene::from_file(desktop.folder.join("pond-1.toml")).unwrap().to_toml();
    assert!(
        saved.contains("gravity = [6.0, -9.0]") && saved.contains("look = \"spheres\""),
        "{saved}"
    );
}

#[test]
fn the_stress_test_ends_by_itself_and_reports_each_count() {
    let Some(desktop) = Desktop::open(1) else { return };
    // So stiff that no machine holds many.
    let line = "view dam-break-2d --stress --backend reference --set solver.sound_speed=2e4 --out stress.svg --json";
    let report = desktop.ended(desktop.launch(line)).exits(0).json();
    let trials = report["stress"]["trials"].as_array().unwrap();
    assert!(
        trials.len() > 2 && trials.iter().all(|it| it["frames_per_second"].as_f64() > Some(0.0)),
        "{report}"
    );
    assert!(report["stress"]["most_particles"].is_null() && trials[0]["held"] == false);
    assert!(
        std::fs::read_to_string(desktop.folder.join("stress.svg")).unwrap().contains("frames/s")
    );
}

#[test]
fn bare_malja_picks_a_count_for_the_cpu_and_says_so() {
    let Some(desktop) = Desktop::open(1) else { return };
    let viewer = desktop.show("--backend cpu --threads 1");
    wait_until("the water to cross the bowl", || desktop.water().center_x() > 0.5);
    desktop.close(viewer).exits(0).says(&["no hardware GPU", "in place of 30000"]);
}

#[test]
fn a_checkpoint_opens_where_the_run_was() {
    let Some(desktop) = Desktop::open(1) else { return };
    std::fs::write(desktop.folder.join("pond.toml"), POND).unwrap();
    let line = "run pond.toml --set fluid.0.shape.box.max=[0.4,0.75] --duration 8 --format none --out pond";
    let run = malja(&desktop.folder, &format!("{line} --backend cpu --json")).exits(0).json();
    let viewer = desktop.show("view pond --backend cpu --json");
    assert!(desktop.water().top() > 225, "the column has long since fallen");
    let report = desktop.close(viewer).exits(0).json();
    assert!(
        report["simulated_seconds"].as_f64() >= Some(8.0)
            && report["particles"] == run["particles"]
    );
}
