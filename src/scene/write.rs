//! A scene as the text of a file. The defaults are spelled out, so that it outlives them.

use super::definition::{Definition, Format, Resolution};
use super::document::{Node, Value};
use super::keys::LISTS;

const LAST_TABLES: [&str; 3] = ["medium", "gravitation", "camera"];

pub fn scene(definition: &Definition, document: &Node) -> String {
    let Definition { dimensions, duration, gravity, seed, solver, output, .. } = definition;
    let mut lines = vec![
        format!("dimensions = {dimensions}"),
        format!("duration = {duration:?}"),
        format!("gravity = {:?}", &gravity.to_array()[..*dimensions]),
        format!("seed = {seed}"),
        "\n[solver]".to_owned(),
        match definition.assembly.scaled_to.map_or(solver.resolution, Resolution::Particles) {
            Resolution::Particles(count) => format!("particles = {count}"),
            Resolution::Spacing(spacing) => format!("spacing = {spacing:?}"),
        },
        format!("quality = \"{}\"", solver.quality()),
        format!("method = \"{}\"", solver.method.name()),
        format!("integrator = \"{}\"", solver.integrator.name()),
        format!(
            "density_method = \"{}\"",
            if solver.continuity { "continuity" } else { "summation" }
        ),
        format!("viscosity_method = \"{}\"", solver.viscosity_method.name()),
        format!("kernel = \"{}\"", solver.kernel.name()),
    ];
    let numbers = [
        ("support", Some(solver.support)),
        ("compression", Some(solver.compression)),
        ("artificial_viscosity", Some(solver.artificial_viscosity)),
        ("density_diffusion", Some(solver.density_diffusion)),
        ("shifting", Some(solver.shifting)),
        ("sound_speed", solver.sound_speed),
        ("top_speed", solver.top_speed),
        ("cfl", solver.cfl),
        ("time_step", solver.time_step),
        ("tolerance", solver.tolerance),
    ];
    lines.extend(numbers.iter().filter_map(|&(key, value)| Some(format!("{key} = {:?}", value?))));
    lines.extend(solver.capacity.map(|count| format!("capacity = {count}")));
    let formats = Format::NAMES.into_iter().zip(output.formats).filter(|it| it.1).map(|it| it.0);
    let formats = formats.collect::<Vec<_>>().join(",");
    let format = if output.has_frames() { &formats } else { "none" };
    lines.push(format!("\n[output]\nfps = {:?}\nformat = \"{format}\"", output.fps));
    lines.extend(output.probe_rate.map(|rate| format!("probe_rate = {rate:?}")));
    lines.extend(["domain", "solid"].into_iter().flat_map(|key| tables(document, key)));
    for (fluid, read) in items(document, "fluid").iter().zip(&definition.fluids) {
        let liquid = definition.liquids[read.liquid];
        lines.push("\n[[fluid]]".to_owned());
        lines.extend(entries(fluid, &["density", "kinematic_viscosity", "surface_tension"]));
        lines.push(format!("density = {:?}", liquid.density));
        lines.push(format!("kinematic_viscosity = {:?}", liquid.kinematic_viscosity));
        lines.push(format!("surface_tension = {:?}", liquid.surface_tension));
    }
    lines.extend(
        [&LISTS[2..], &LAST_TABLES].concat().into_iter().flat_map(|key| tables(document, key)),
    );
    lines.join("\n") + "\n"
}

pub fn as_given(document: &Node) -> String {
    let sections = [&["solver", "output", "domain"][..], &LISTS, &LAST_TABLES].concat();
    let mut lines = entries(document, &sections);
    lines.extend(sections.into_iter().flat_map(|key| tables(document, key)));
    lines.join("\n") + "\n"
}

/// The table or the list of tables under `key`, each with its heading.
fn tables(document: &Node, key: &str) -> Vec<String> {
    let headed = |heading: String, table| [vec![heading], entries(table, &[])].concat();
    match document.get(key) {
        Some(table @ Node { value: Value::Table(_), .. }) => headed(format!("\n[{key}]"), table),
        _ => {
            items(document, key).iter().flat_map(|it| headed(format!("\n[[{key}]]"), it)).collect()
        }
    }
}

fn items<'a>(document: &'a Node, key: &str) -> &'a [Node] {
    match document.get(key).map(|node| &node.value) {
        Some(Value::List(items)) => items,
        _ => &[],
    }
}

/// A line for each entry. A table of one entry takes a dotted key, as in `shape.box = { … }`.
fn entries(table: &Node, left_out: &[&str]) -> Vec<String> {
    let Value::Table(entries) = &table.value else { return Vec::new() };
    let line = |(key, node): &(String, Node)| match &node.value {
        Value::Table(inner) if inner.len() == 1 => {
            format!("{key}.{} = {}", inner[0].0, inner[0].1.value)
        }
        value => format!("{key} = {value}"),
    };
    entries.iter().filter(|(key, _)| !left_out.contains(&key.as_str())).map(line).collect()
}
