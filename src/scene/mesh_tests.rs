//! Tests of meshes, from the bytes of a file to volumes and distances.

use glam::DVec3;

use super::read_mesh::triangles;
use super::{Definition, Scene};
use crate::geometry::{Bounds, Defect, Form, Mesh, Meshed, Recipe, Shape, Treatment, Triangles};

const SOLID: Treatment = Treatment { dimensions: 3, thickness: 0.0, is_container: false };

/// From `min` to `max`, as six quads whose indices count back.
fn cuboid(min: [f64; 3], max: [f64; 3]) -> String {
    let corners = Bounds { min: min.into(), max: max.into() }.corners();
    let points: String =
        corners.iter().map(|it| format!("v {} {} {}\n", it.x, it.y, it.z)).collect();
    points
        + "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
}

fn obj(text: &str) -> Triangles {
    triangles("a.obj", text.as_bytes()).unwrap()
}

fn cube() -> Triangles {
    obj(&cuboid([0.0; 3], [1.0; 3]))
}

fn text_stl(mesh: &Triangles) -> String {
    let vertex = |it: DVec3| format!("    vertex {:e} {:e} {:e}\n", it.x, it.y, it.z);
    let facet = |corners: String| {
        format!("facet normal nan 0 0\n  outer loop\n{corners}  endloop\nendfacet\n")
    };
    let facets: String = mesh.facets().map(|it| facet(it.points().map(vertex).concat())).collect();
    format!("solid a cube\n{facets}endsolid a cube\n")
}

fn binary_stl(mesh: &Triangles) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid, but binary").into_bytes();
    bytes.extend((mesh.corners.len() as u32).to_le_bytes());
    for facet in mesh.facets() {
        bytes.extend([&[0; 12], bytemuck::cast_slice(&facet.corners), &[0; 2]].concat());
    }
    bytes
}

fn shape(mesh: Mesh, cell: f64) -> Shape {
    let field = mesh.field(Recipe::rough(cell, false), &|_| {});
    let (center, half) = (mesh.middle, mesh.half);
    let mesh = Some(Meshed { mesh: mesh.into(), field, cell, first: 0 });
    let (form, axes) = (Form::Mesh, glam::DMat3::IDENTITY);
    Shape { form, center, axes, half, thickness: 0.0, open_top: false, mesh }
}

fn solid(given: Triangles) -> Shape {
    shape(Mesh::new(given, SOLID).unwrap(), 0.05)
}

/// SplitMix64, from 0 to 1.
fn random(state: &mut u64) -> f64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
}

#[test]
fn a_cube_is_the_same_however_it_is_saved() {
    let (stl, binary, quads) = (text_stl(&cube()), binary_stl(&cube()), cuboid([0.0; 3], [1.0; 3]));
    let utf16 = [0xfeff].into_iter().chain(stl.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>); 11] = [
        ("a.stl", stl.clone().into()),
        ("a.STL", format!("\u{feff}{}\0\0", stl.to_uppercase().replace('\n', "\r\n")).into()),
        ("a.stl", stl.replace('\n', "\r").replace("1e0", "1,0").into()),
        ("a.stl", stl.replacen("endfacet\n", "endfacet\nendsolid\nsolid more\n", 1).into()),
        ("a.stl", utf16),
        ("a.stl", binary.clone()),
        ("a.stl", [&binary[..], b"\npadding"].concat()),
        ("a.stl", [&binary[..80], &[0; 4], &binary[84..]].concat()),
        ("a.obj", quads.replace(" -5", " -5/1/1").replace(" -7", " \\\n 2//3").into()),
        (
            "a.obj",
            [
                &b"# \xe4\nmtllib a.mtl\no \xf6\nvn 0 1 0\nvt 0 0\nl 1 2\ns off\n"[..],
                quads.as_bytes(),
            ]
            .concat(),
        ),
        ("a.obj", quads.replace("1\nv", "1 0.5 0.5 0.5 # a colour\nv").replace(' ', "\t").into()),
    ];
    for (index, (name, bytes)) in files.into_iter().enumerate() {
        let moments = solid(triangles(name, &bytes).unwrap()).moments();
        assert!((moments.volume - 1.0).abs() < 1e-9, "file {index}");
        assert!(moments.inertia().abs_diff_eq(glam::DMat3::IDENTITY / 6.0, 1e-9), "file {index}");
    }
}

#[test]
fn a_broken_file_is_refused_with_its_name_and_its_defect() {
    let (stl, binary, quads) = (text_stl(&cube()), binary_stl(&cube()), cuboid([0.0; 3], [1.0; 3]));
    let with = |at: usize, bytes: [u8; 4]| [&binary[..at], &bytes, &binary[at + 4..]].concat();
    let files: [(&str, Vec<u8>, &str); 14] = [
        ("a.stl", Vec::new(), "a.stl: the file is empty"),
        ("a.stl", binary[..300].into(), "a.stl: it is truncated: it holds 4 of its 12 triangles"),
        ("a.stl", with(80, [255; 4]), "a.stl: its header counts 4294967295 triangles"),
        ("a.stl", with(200, f32::NAN.to_le_bytes()), "a.stl: a vertex of triangle 3 is NaN"),
        ("a.stl", stl[..500].into(), "a.stl: it is truncated"),
        ("a.stl", stl.replacen("1e0", "NaN", 1).into(), "a.stl, line 5: `NaN` in a vertex is NaN"),
        ("a.stl", "<html>".into(), "a.stl, line 1: STL begins with `solid`"),
        ("a.stl", "solid\nendsolid\n".into(), "a.stl: it holds no faces"),
        (
            "a.obj",
            quads.replacen("v 1", "v 1e99", 1).into(),
            "line 2: `1e99` in a vertex is beyond",
        ),
        ("a.obj", quads.replacen("v 1 0 0", "v 1 0", 1).into(), "line 2: a vertex needs three"),
        (
            "a.obj",
            quads.replacen("-8", "9", 1).into(),
            "line 9: a face names vertex 9, and there are 8",
        ),
        ("a.obj", quads.replacen("-8", "0", 1).into(), "line 9: `0` is no vertex"),
        ("a.obj", quads[..quads.len() - 7].into(), "line 14: a face has 2 corners"),
        ("a.obj", binary.clone(), "a.obj: it holds binary data"),
    ];
    for (name, bytes, message) in files {
        let error = triangles(name, &bytes).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// `MALJA_FUZZ` gives more rounds.
#[test]
fn no_damage_to_a_file_panics() {
    let rounds = std::env::var("MALJA_FUZZ").map_or(6000, |it| it.parse().unwrap());
    let two = cuboid([0.0; 3], [1.0; 3]) + &cuboid([0.2; 3], [0.5, 0.5, 1.5]) + "f 1 2 12 4 9 3\n";
    let seeds = [
        ("a.stl", text_stl(&cube()).into()),
        ("a.stl", binary_stl(&cube())),
        ("a.obj", two.into()),
    ];
    let words = [
        "-",
        "1e9",
        "1e-30",
        "nan",
        "\n",
        " ",
        "\\\n",
        "/",
        "0",
        "7",
        "\0",
        "é",
        "99999999999999999999",
        "f 1 1 2\n",
    ];
    let (mut state, mut built) = (1, 0);
    for round in 0..rounds {
        let (name, mut bytes): (_, Vec<u8>) = seeds[round % 3].clone();
        let mut pick = |count: usize| (random(&mut state) * count as f64) as usize;
        for _ in 0..=pick(3) {
            let (at, from) = (pick(bytes.len()), pick(bytes.len()));
            let (kind, length) = (pick(12), pick(3));
            let end = if kind == 0 { bytes.len() } else { (at + length).min(bytes.len()) };
            let new: Vec<u8> = match kind {
                0 => Vec::new(),
                1..4 => (at..end).map(|_| pick(256) as u8).collect(),
                4..6 => bytes[from..(from + pick(40)).min(bytes.len())].into(),
                _ => words[pick(words.len())].into(),
            };
            bytes.splice(at..end, new);
        }
        let treatment = Treatment {
            dimensions: 2 + pick(2),
            thickness: [0.0, 0.1][pick(2)],
            is_container: false,
        };
        let Ok(given) = triangles(name, &bytes) else { continue };
        // Building takes far longer than reading.
        if let Some(Ok(mesh)) = (round % 20 < 3).then(|| Mesh::new(given, treatment)) {
            let cell = mesh.half.max_element() / 3.0;
            let shape = shape(mesh, cell);
            assert!(
                shape.surface(shape.center).distance.is_finite() && shape.moments().volume > 0.0
            );
            assert!(!shape.feelers().is_empty() && shape.broadest().is_finite());
            built += 1;
        }
    }
    assert!(built > rounds / 50, "{built}");
}

#[test]
fn flipped_missing_and_doubled_faces_change_nothing() {
    let damages: [fn(&mut Triangles); 5] = [
        |it| it.corners.iter_mut().step_by(2).for_each(|corners| corners.reverse()),
        |it| it.corners.iter_mut().for_each(|corners| corners.reverse()),
        |it| it.corners.truncate(11),
        |it| it.corners.extend(it.corners.clone().into_iter().map(|[a, b, c]| [c, b, a])),
        |it| {
            *it = triangles("a.stl", &binary_stl(it)).unwrap();
            it.points
                .iter_mut()
                .zip(0..)
                .for_each(|(point, at)| *point += f64::from(at % 3) * 1e-6);
        },
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        let mut mesh = cube();
        damage(&mut mesh);
        let shape = solid(mesh);
        assert!((shape.moments().volume - 1.0).abs() < 1e-4, "damage {index}");
        for (point, distance) in
            [([0.5, 0.5, 0.93], -0.07), ([1.04, 0.3, 0.6], 0.04), ([0.95, 0.7, 0.3], -0.05)]
        {
            assert!(
                (shape.surface(point.into()).distance - distance).abs() < 1e-4,
                "damage {index}"
            );
        }
    }
    let wall = |mesh: Triangles| {
        shape(Mesh::new(mesh, Treatment { thickness: 0.1, ..SOLID }).unwrap(), 0.2).moments().volume
    };
    let mut two_sided = cube();
    damages[3](&mut two_sided);
    assert!((wall(two_sided) - 0.6).abs() < 1e-9);
    let mut open = cube();
    open.corners.truncate(10);
    assert!(matches!(Mesh::new(open.clone(), SOLID), Err(Defect::Open(0.19..0.21))));
    assert!(Mesh::new(open, Treatment { is_container: true, ..SOLID }).is_ok());
}

#[test]
fn shells_are_united_and_one_inside_another_is_a_hollow() {
    let cases = [
        (cuboid([0.2; 3], [0.8; 3]), 1.0 - 0.216, [0.5, 0.5, 0.25], 0.05),
        (cuboid([1.5, 0.0, 0.0], [2.0, 1.0, 1.0]), 1.5, [1.55, 0.5, 0.5], -0.05),
        (cuboid([1.0, 0.0, 0.0], [2.0, 1.0, 1.0]), 2.0, [1.0, 0.5, 0.08], -0.08),
        (cuboid([0.5, 0.0, 0.0], [1.7, 1.0, 1.0]), 1.7, [0.75, 0.5, 0.08], -0.08),
        (cuboid([0.0; 3], [1.6, 0.5, 1.0]), 1.3, [1.3, 0.58, 0.5], 0.08),
        (cuboid([0.0; 3], [1.8, 1.0, 1.0]), 1.8, [1.0, 0.5, 0.08], -0.08),
        (cuboid([0.5, 0.25, 0.25], [1.5, 0.75, 0.75]), 1.125, [0.51, 0.08, 0.5], -0.08),
    ];
    for (other, volume, point, distance) in cases {
        let shape = solid(obj(&(cuboid([0.0; 3], [1.0; 3]) + &other)));
        assert!((shape.moments().volume / volume - 1.0).abs() < 0.005, "{volume}");
        assert!((shape.surface(point.into()).distance - distance).abs() < 1e-3, "{volume}");
        // No wall is left where one passes into the other.
        assert!(volume != 1.125 || shape.surface(DVec3::new(1.0, 0.5, 0.5)).distance < -0.1);
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let ell = obj("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 2 3 4 5 6 1\n");
    assert!((ell.area() - 3.0).abs() < 1e-12);
    let flat = shape(Mesh::new(ell, Treatment { dimensions: 2, ..SOLID }).unwrap(), 0.05);
    assert!((flat.moments().volume - 3.0).abs() < 1e-9);
    assert!((flat.surface(DVec3::new(1.1, 1.5, 0.0)).distance - 0.1).abs() < 1e-4);
}

#[test]
fn a_wall_far_thinner_than_a_cell_is_exact_on_both_sides() {
    let sheet = obj("v 0 0 0\nv 3 1 0\nv 3 2 3\nv 0 1 3\nf 1 2 3 4\n");
    let normal = DVec3::new(-1.0, 3.0, -1.0).normalize();
    let wall = shape(Mesh::new(sheet, Treatment { thickness: 0.002, ..SOLID }).unwrap(), 0.1);
    let mut state = 3;
    for gap in [0.05, -0.05, 0.1, -0.13].repeat(50) {
        let [x, z] = [(); 2].map(|()| 1.0 + random(&mut state));
        let found = wall.surface(DVec3::new(x, (x + z) / 3.0, z) + gap * normal);
        assert!((found.distance - (f64::abs(gap) - 0.001)).abs() < 1e-3, "{found:?} at {gap}");
        assert!(found.normal.distance(gap.signum() * normal) < 0.02, "{found:?} at {gap}");
    }
}

/// The closed forms, against a count of the points that each shape's own distance has inside it.
#[test]
fn every_shape_has_the_mass_and_inertia_of_its_volume() {
    for dimensions in [2, 3] {
        let list = |parts: [f64; 3]| format!("{:?}", &parts[..dimensions]);
        let (zero, turn) = (list([0.0; 3]), if dimensions == 2 { "30" } else { "[10, 20, 30]" });
        let forms = [
            format!("box = {{ min = {zero}, max = {}", list([1.0, 0.6, 0.8])),
            format!("sphere = {{ center = {zero}, radius = 0.5"),
            format!("cylinder = {{ base = {zero}, radius = 0.4, height = 0.7"),
        ];
        let walls = ["", ", thickness = 0.2", ", thickness = 0.2, open_top = true"];
        let shapes = forms.iter().flat_map(|form| walls.map(|wall| format!("{form}{wall}")));
        for shape in
            shapes.chain(["mesh = { file = 'builtin:sphere', scale = [1, 0.6, 0.8]".to_owned()])
        {
            let text = format!(
                "dimensions = {dimensions}\n[[solid]]\nmotion.free.density = 3\nshape.{shape}, rotation_deg = {turn} }}"
            );
            let Definition { solids, bodies, .. } = Scene::from_toml(&text).unwrap().definition;
            let (solid, body, mut state) = (&solids.0[0].shape, &bodies[0], 5);
            let room = solid.bounds().unwrap();
            let mut point =
                || room.min + room.size() * DVec3::from([(); 3].map(|()| random(&mut state)));
            let inside: Vec<DVec3> = (0..200_000)
                .map(|_| point())
                .filter(|it| solid.surface(*it).distance < 0.0)
                .collect();
            let (count, size) = (inside.len() as f64, room.size().to_array());
            let mass = 3.0 * size[..dimensions].iter().product::<f64>() * count / 200_000.0;
            let center = inside.iter().sum::<DVec3>() / count;
            let about = |axis: DVec3| {
                inside.iter().map(|it| (it - center).cross(axis).length_squared()).sum::<f64>()
            };
            assert!(
                (mass / body.mass - 1.0).abs() < 0.015 && center.distance(body.center) < 0.005,
                "{text}"
            );
            for axis in [DVec3::Z, DVec3::new(0.6, 0.8, 0.0), DVec3::new(0.0, 0.6, -0.8)] {
                assert!(
                    (about(axis) / count / axis.dot(body.inertia * axis) - 1.0).abs() < 0.015,
                    "{text}"
                );
            }
        }
    }
}
