//! The pictures of `malja run`: against stored ones, and against what geometry says they must show.

use std::path::{Path, PathBuf};

use crate::skip::skip;
use crate::support::*;

#[derive(PartialEq)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

/// The floor, the sky and the glass are all greyer, and so is the water's shadow.
pub fn is_water([red, _, blue]: [u8; 3]) -> bool {
    blue.saturating_sub(red) > 62
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let file = std::io::BufReader::new(std::fs::File::open(path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgb);
        Self { width: info.width as usize, pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    pub fn places(&self, test: impl Fn([u8; 3]) -> bool) -> Vec<(usize, usize)> {
        let found = (0..self.pixels.len()).filter(|&index| test(self.pixels[index]));
        found.map(|index| (index % self.width, index / self.width)).collect()
    }
}

fn gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

/// The path of the last picture of a run of the scene, which is a name or a text.
fn render(folder: &Path, scene: &str, flags: &str) -> PathBuf {
    let mut name = scene;
    if scene.contains('=') {
        name = "own.toml";
        std::fs::write(folder.join(name), scene).unwrap();
    }
    let line = format!(
        "run {name} --backend cpu --threads 1 --format none --out run --force --duration 0 {flags}"
    );
    malja(folder, &line).exits(0);
    std::fs::read_dir(folder.join("run/pictures"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .max()
        .unwrap()
}

fn picture(folder: &Path, scene: &str, flags: &str) -> Picture {
    Picture::read(&render(folder, scene, flags))
}

/// `MALJA_NEW_PICTURES=1` stores the pictures anew; look at them before you commit them.
#[test]
fn both_looks_in_both_dimensions_are_as_stored_on_every_backend() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    for (scene, count) in [("bowl", 1500), ("bowl-2d", 600)] {
        for (look, backends) in [("water", ["reference", "gpu"]), ("spheres", ["cpu", "gpu"])] {
            let stored = Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(format!("tests/pictures/{scene}-{look}.png"));
            for backend in backends {
                let flags = format!(
                    "--particles {count} --look {look} --backend {backend} --duration 0.2 --fps 5 --render 320x200"
                );
                let path = render(&folder, scene, &flags);
                if backend != "gpu" && std::env::var_os("MALJA_NEW_PICTURES").is_some() {
                    std::fs::copy(&path, &stored).unwrap();
                }
                let [found, stored] = [&path, &stored].map(|it| Picture::read(it).pixels);
                assert_eq!(found.len(), stored.len());
                let gaps = || found.iter().zip(&stored).map(|(a, b)| f64::from(gap(*a, *b)));
                let mean = gaps().sum::<f64>() / found.len() as f64;
                let far = quantile(gaps(), 0.995);
                assert!(mean < 1.0 && far < 20.0, "{path:?}, {flags}: mean {mean}, far {far}");
            }
        }
    }
}

/// Seen level from afar, a half-full round vessel shows half a disc of water, whatever the particles do.
#[test]
fn coarse_water_fills_its_glass_to_the_wall_and_no_further() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    let vessels = [
        (3, "container = true\nshape.sphere = { center = [0, 0, 0], radius = 1 }"),
        (3, "shape.bowl = { center = [0, 0, 0], radius = 1, thickness = 0.02 }"),
        (2, "shape.bowl = { center = [0, 0], radius = 1, thickness = 0.02 }"),
    ];
    for (dimensions, vessel) in vessels {
        // Both cameras see 1.25 m above and below the centre.
        let camera = match dimensions {
            3 => "position = [0, 0, 28.63]\nfield_of_view_deg = 5\nlook_at = [0, 0, 0]",
            _ => "look_at = [0, 0]\nzoom = 0.9067",
        };
        let text = format!(
            "dimensions = {dimensions}\nsolver.spacing = 0.1\n[camera]\n{camera}\n[[solid]]\nno_slip = true\n{vessel}\n\
             [[fluid]]\n{}\nconnected_to = {}\nkinematic_viscosity = 0.2",
            cuboid(dimensions, [-1.0; 3], [1.0, -0.2, 1.0]),
            vector(dimensions, [0.0, -0.5, 0.0]),
        );
        let picture = picture(&folder, &text, "--duration 2 --fps 0.5 --render 250x250");
        for (x, y) in (0..250).flat_map(|x| (0..250).map(move |y| (x, y))) {
            let [right, down] = [x, y].map(|it| (it as f64 - 124.5) / 100.0);
            let (radius, [red, _, blue]) = (right.hypot(down), picture.at(x, y));
            let tint = blue.saturating_sub(red);
            let is_dry = radius > 1.03 || down < 0.15;
            assert!(
                !is_dry || down > 0.95 || tint < 45 || red > blue / 2,
                "water at {right}, {down} in {vessel}"
            );
            assert!(
                radius > 0.96 || down < 0.4 || tint > 35,
                "a hole at {right}, {down} in {vessel}"
            );
        }
    }
}

#[test]
fn a_calm_surface_of_disordered_particles_is_flat() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    let slumped = "--particles 4000 --set fluid.0.kinematic_viscosity=0.03 --set fluid.0.shape.box.max=[1,0.55,1] \
                   --set solid.0.shape.bowl.radius=0.9 --set camera.position=[0,1.2,3] --set camera.zoom=1.6";
    let calm =
        picture(&folder, "bowl", &format!("{slumped} --duration 5 --fps 0.2 --render 400x250"));
    let water = calm.places(is_water);
    // The far waterline, to a part of a pixel. It is an arc of an ellipse, and bends only slowly.
    let above = |x: usize, y| ((170.0 - f64::from(calm.at(x, y)[2])) / 40.0).clamp(0.0, 1.0);
    let far_line = |x: usize| (60..115).map(|y| above(x, y)).sum::<f64>();
    let bends = (70..330).map(|x| (far_line(x - 6) - 2.0 * far_line(x) + far_line(x + 6)).abs());
    let bend = bends.sum::<f64>() / 260.0;
    assert!(bend < 0.8, "{bend}: a visibly scalloped line gives 1.5");
    let roughness = |&(x, y): &(usize, usize)| {
        let green = |x: usize| f64::from(calm.at(x, y)[1]);
        (green(x - 3) - 2.0 * green(x) + green(x + 3)).abs()
    };
    let middle = water.iter().filter(|it| (140..260).contains(&it.0));
    assert!(quantile(middle.map(roughness), 0.75) <= 3.0);
}

#[test]
fn foam_shows_where_water_is_churned_and_none_where_it_rests() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    for (ending, spacing) in [("", 0.03), ("-2d", 0.0125)] {
        // The same pictures with the foam and the spray taken out of the shaders tell what is theirs.
        let shaders = shaders_with(&folder, "water/churning", "-9.0 * churn", "0.0 * churn");
        let whitened = |scene: &str, flags: &str| {
            let scene = &format!("{scene}{ending}");
            let flags = format!("{flags} --render 240x150");
            let [with, without] = ["", &format!("--shaders {shaders}")]
                .map(|it| picture(&folder, scene, &format!("{flags} {it}")).pixels);
            with.iter()
                .zip(&without)
                .filter(|(with, without)| with[0].saturating_sub(without[0]) > 20)
                .count()
        };
        let churned =
            whitened("dam-break", &format!("--spacing {spacing} --duration 1.25 --fps 0.8"));
        assert!(churned > 40, "dam-break{ending}: {churned}");
        assert_eq!(
            whitened("still-water", "--spacing 0.05 --quality fast --duration 1 --fps 1"),
            0
        );
    }
}

/// A copy of the shaders in `folder`, with one change. Returns its name.
pub fn shaders_with(folder: &Path, file: &str, old: &str, new: &str) -> &'static str {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() {
                copy(&from, &to);
            } else if !to.exists() {
                std::fs::copy(from, to).unwrap();
            }
        }
    }
    let (own, name) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders"), format!("{file}.wgsl"));
    copy(&own, &folder.join("shaders"));
    let text = std::fs::read_to_string(own.join(&name)).unwrap();
    assert!(text.contains(old));
    std::fs::write(folder.join("shaders").join(name), text.replace(old, new)).unwrap();
    "shaders"
}

/// Still water 0.5 m deep, 400 pixels to the metre: the middle of the picture is at (0.5, 0.4).
const STILL: &str = "--spacing 0.05 --set camera.zoom=0.9259 --render 480x400";

#[test]
fn a_spheres_colour_is_that_of_its_value_on_the_legend() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    // Viridis at a quarter and at three quarters. The rows there are 0.125 and 0.375 m deep.
    let expected = [(210, [59, 82, 139]), (310, [94, 201, 98])];
    // A sphere has the legend's own colour where it faces the eye.
    let is_near = |picture: &Picture, y: usize, color| {
        (0..49).any(|at| gap(picture.at(107 + at % 7, y - 3 + at / 7), color) < 8)
    };
    let density = "--set camera.color_range=[1000,1001] --set solver.sound_speed=70.04";
    for (quantity, range) in
        [("pressure", "--set camera.color_range=[0,4905]"), ("density", density)]
    {
        let picture =
            picture(&folder, "still-water-2d", &format!("{STILL} --color-by {quantity} {range}"));
        for (y, color) in expected {
            assert!(
                is_near(&picture, y, color),
                "{quantity}: {:?} for {color:?}",
                picture.at(110, y)
            );
        }
        let legend: Vec<[u8; 3]> = (300..444).map(|x| picture.at(x, 364)).collect();
        assert!(gap(legend[36], expected[0].1) < 6 && gap(legend[107], expected[1].1) < 6);
    }
    let thrown =
        "--set gravity=[0,0] --set fluid.0.velocity=[0.9,1.2] --set camera.color_range=[0,2]";
    let picture = picture(&folder, "still-water-2d", &format!("{STILL} --color-by speed {thrown}"));
    assert!(is_near(&picture, 250, expected[1].1), "{:?}", picture.at(110, 250));
}

#[test]
fn the_cut_hides_its_side_and_the_marker_is_at_the_centre_of_mass() {
    if !has_gpu() {
        return;
    }
    let flags = "--set camera.cut={point=[0.75,0],normal=[1,0]} --set camera.center_of_mass=true";
    let picture = picture(&folder(), "still-water-2d", &format!("{STILL} {flags}"));
    let water = picture.places(is_water);
    let ends = [0.0, 1.0].map(|part| quantile(water.iter().map(|it| it.0 as f64), part));
    assert!((ends[0] - 40.0).abs() < 2.0 && (ends[1] - 340.0).abs() < 3.0, "{ends:?}");
    let red = picture.places(|[red, green, _]| red > 200 && green < 80);
    let middle = [|it: &(usize, usize)| it.0 as f64, |it: &(usize, usize)| it.1 as f64]
        .map(|part| quantile(red.iter().map(part), 0.5));
    assert!((middle[0] - 240.0).abs() < 2.0 && (middle[1] - 260.0).abs() < 3.0, "{middle:?}");
}

/// A red liquid stands left of water, and a green one is poured over them.
#[test]
fn each_liquid_is_drawn_in_its_colour_and_what_is_drained_is_not_drawn() {
    let folder = folder();
    for dimensions in [2, 3] {
        let block = |from: f64, to: f64| cuboid(dimensions, [from, 0.0, 0.0], [to, 0.2, 0.2]);
        let text = format!(
            "dimensions = {dimensions}\ngravity = {}\nsolver.spacing = 0.025\noutput.fps = 10\n\
             [[fluid]]\n{}\ncolor = \"#e02020\"\n[[fluid]]\n{}\n\
             [[emitter]]\nposition = {}\nvelocity = {}\nradius = 0.05\ncolor = \"#20e020\"\n\
             [[drain]]\n{}\nstart = 0.15",
            vector(dimensions, [0.0; 3]),
            block(0.0, 0.3),
            block(0.3, 0.6),
            vector(dimensions, [0.0, 0.4, 0.1]),
            vector(dimensions, [2.0, 0.0, 0.0]),
            block(0.0, 0.3),
        );
        render(&folder, &text, "--set duration=0.2 --render 240x160");
        let [poured, drained] = [1, 2].map(|frame| {
            let picture =
                Picture::read(&folder.join(format!("run/pictures/frame_0000{frame}.png")));
            let is_mostly =
                |rgb: [u8; 3], own: usize| (1..3).all(|it| rgb[own] / 2 > rgb[(own + it) % 3]);
            [
                picture.places(|it| is_mostly(it, 0)),
                picture.places(|it| is_mostly(it, 1)),
                picture.places(is_water),
            ]
        });
        let middle = |places: &[(usize, usize)]| {
            assert!(places.len() > 15, "{dimensions}D: {} pixels", places.len());
            places[places.len() / 2].1
        };
        let [red, green, water] = &poured;
        assert!(middle(green) < middle(red).min(middle(water)));
        assert!(red.iter().map(|it| it.0).min() < water.iter().map(|it| it.0).min());
        assert!(drained[0].is_empty() && drained[1].len() > green.len());
    }
}

#[test]
fn pictures_leave_the_flow_alone_and_force_removes_only_them() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    let run = "run bowl-2d --particles 300 --duration 0.3 --fps 10 --method dfsph --out run --force --json";
    let drawn = malja(&folder, &format!("{run} --render 1x1")).exits(0).json();
    let names = || std::fs::read_dir(folder.join("run/pictures")).unwrap().count();
    assert_eq!(
        (names(), Picture::read(&folder.join("run/pictures/frame_00003.png")).width),
        (4, 1)
    );
    std::fs::write(folder.join("run/pictures/mine.png"), "").unwrap();
    assert_eq!(malja(&folder, run).exits(0).json()["state_hash"], drawn["state_hash"]);
    assert_eq!(names(), 1);
}

#[test]
fn a_video_has_every_frame() {
    let folder = folder();
    let probe = |name: &str| {
        let mut ffprobe = std::process::Command::new("ffprobe");
        ffprobe.args(
            "-v error -count_frames -of csv=p=0 -show_entries stream=width,nb_read_frames"
                .split(' '),
        );
        ffprobe.arg(folder.join(name)).output().map(|it| String::from_utf8(it.stdout).unwrap())
    };
    if !has_gpu() || probe("none").inspect_err(|_| skip("ffmpeg is missing")).is_err() {
        return;
    }
    let run = "run bowl-2d --particles 300 --duration 0.25 --fps 20 --render 101x61 --video";
    for (name, expected) in [("films/a.mp4", "102,6"), ("b.GIF", "101,6")] {
        malja(&folder, &format!("{run} {name}")).exits(0);
        assert_eq!(probe(name).unwrap().trim(), expected);
        malja(&folder, &format!("{run} {name}")).exits(2).says(&["--force"]);
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn wrong_wishes_for_pictures_are_refused_before_anything_runs() {
    let folder = folder();
    let bare = command(&folder, "run bowl --video a.mp4 --out run").env("PATH", "").output();
    Printed::from(bare.unwrap()).exits(2).says(&["ffmpeg", "install"]);
    let cases = [
        ("--video a.avi", ".mp4 or .gif"),
        ("--render", "--out DIR"),
        ("--render 0x5 --out run", "1280x720"),
        ("--look watr", "did you mean `water`"),
        ("--set camera.color_range=[2,1]", "a higher one"),
        ("--set camera.cut.point=[0,0,0]", "needs `normal`"),
        ("--set camera.position=[1,1,1] --set camera.look_at=[1,1,1]", "away from `position`"),
        ("--shaders nowhere", "cannot read the shader"),
    ];
    for (flags, message) in cases {
        malja(&folder, &format!("run bowl {flags}")).exits(2).says(&[message]);
    }
    malja(&folder, "run bowl-2d --set camera.position=[0,0]")
        .exits(2)
        .says(&["`look_at` and `zoom`"]);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_fault_in_an_edited_shader_is_named_by_file_and_line() {
    if !has_gpu() {
        return;
    }
    let folder = folder();
    let run = "run bowl-2d --quality fast --particles 50 --backend gpu --duration 0 --render 8x8 --out run --shaders shaders";
    let faults = [
        ("physics/liquid", "if SOLVES {", "if SOLVES {{ ;;) ", "liquid.wgsl, line 7"),
        ("physics/liquid", "memory * squared", "vec2f() * squared", "liquid.wgsl, line 8"),
        ("step/density", "@binding(4)", "@binding(9)", "`density` is refused"),
    ];
    for (file, old, new, message) in faults {
        shaders_with(&folder, file, old, new);
        malja(&folder, run).exits(2).says(&[message]);
        shaders_with(&folder, file, old, old);
    }
}

/// Ball 1 of pool is yellow. The cloth is red, and the smoke is given a green.
#[test]
fn balls_trails_cloth_and_sparks_show_where_they_are() {
    if !has_gpu() {
        return;
    }
    let text = "dimensions = 2\ngravity = [0, 0]\n[camera]\nlook_at = [0, 0]\n\
[[solid]]\ncontainer = true\nshape.box = { min = [-1, -1], max = [1, 1] }\n\
[[ball]]\nposition = [-0.5, 0.5]\nvelocity = [2, 0]\nradius = 0.2\n\
[[cloth]]\nfrom = [-0.8, -0.7]\nto = [0.8, -0.7]\nnodes = 12\n\
[[burst]]\nkind = \"smoke\"\nposition = [-0.5, -0.2]\nspeed = 0\ncount = 50\ncolor = \"#00ff00\"";
    let folder = folder();
    std::fs::write(folder.join("things.toml"), text).unwrap();
    for backend in ["cpu", "gpu"] {
        malja(
            &folder,
            &format!(
                "run things.toml --duration 0.5 --fps 2 --render 200x200 --out . \
            --force --backend {backend}"
            ),
        )
        .exits(0);
        let picture = Picture::read(&folder.join("pictures/frame_00001.png"));
        let is_yellow = |[red, green, blue]: [u8; 3]| red.min(green).saturating_sub(blue) > 25;
        let disc = picture
            .places(|it| is_yellow(it) && it[0] > 150)
            .into_iter()
            .filter(|it| it.0 > 125)
            .count();
        assert!((900..1100).contains(&disc), "a disc of 18 pixels in radius has {disc}");
        assert!((54..56).any(|y| is_yellow(picture.at(110, y))), "the trail");
        let ([red, green, _], [r, g, _]) = (picture.at(100, 163), picture.at(55, 118));
        assert!(red > green.saturating_add(80) && g > r.saturating_add(80));
    }
}
