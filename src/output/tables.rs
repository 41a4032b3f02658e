//! The CSV tables. Numbers have the fewest digits that read back exactly.

use std::io::Write;

use rayon::prelude::*;

use crate::simulation::{Ball, Particle, Stats};

pub const STATS_HEADER: &str =
    "time,particles,com_x,com_y,com_z,kinetic_energy,potential_energy,max_speed,mean_compression\n";
const FRAME_HEADER: &str = "id,x,y,z,vx,vy,vz,density,pressure";
const BALLS_HEADER: &str = "id,x,y,z,vx,vy,vz,radius,mass\n";

/// A spreadsheet would take a name that begins with one of these for a formula.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

/// Each name stays text, and in its own column, whichever mark a reader separates by.
pub fn header(names: impl Iterator<Item = String>) -> String {
    let cell = |name: String| {
        let name = if name.starts_with(FORMULA_SIGNS) { format!("'{name}") } else { name };
        match name.contains([',', ';', '"', '#']) {
            true => format!("\"{}\"", name.replace('"', "\"\"")),
            false => name,
        }
    };
    names.map(cell).collect::<Vec<_>>().join(",") + "\n"
}

pub fn stats_row(stats: &Stats) -> String {
    let Stats { time, particles, center_of_mass: [x, y, z], .. } = stats;
    let Stats { kinetic_energy, potential_energy, max_speed, mean_compression, .. } = stats;
    format!(
        "{time:?},{particles},{x:?},{y:?},{z:?},{kinetic_energy:?},{potential_energy:?},\
         {max_speed:?},{mean_compression:?}\n"
    )
}

pub fn row(numbers: &[f64]) -> String {
    numbers.iter().map(|number| format!("{number:?}")).collect::<Vec<_>>().join(",") + "\n"
}

fn frame_row(particle: &Particle) -> String {
    let Particle { id, position: [x, y, z], velocity: [vx, vy, vz], density, pressure, .. } =
        particle;
    format!("{id},{x:?},{y:?},{z:?},{vx:?},{vy:?},{vz:?},{density:?},{pressure:?}")
}

fn ball_row(
    Ball { id, position: [x, y, z], velocity: [vx, vy, vz], radius, mass }: &Ball,
) -> String {
    format!("{id},{x:?},{y:?},{z:?},{vx:?},{vy:?},{vz:?},{radius:?},{mass:?}\n")
}

fn write_rows<T: Sync>(
    out: &mut impl Write,
    header: &str,
    items: &[T],
    row: fn(&T) -> String,
) -> std::io::Result<()> {
    out.write_all(header.as_bytes())?;
    items.chunks(1 << 16).try_for_each(|chunk| {
        out.write_all(chunk.par_iter().map(row).collect::<String>().as_bytes())
    })
}

/// With several liquids, a last column has the number of each particle's.
pub fn write_frame(
    out: &mut impl Write,
    particles: &[Particle],
    is_mixed: bool,
) -> std::io::Result<()> {
    if is_mixed {
        let row = |it: &Particle| format!("{},{}\n", frame_row(it), it.liquid);
        return write_rows(out, &format!("{FRAME_HEADER},liquid\n"), particles, row);
    }
    write_rows(out, &format!("{FRAME_HEADER}\n"), particles, |it| frame_row(it) + "\n")
}

pub fn write_balls(out: &mut impl Write, balls: &[Ball]) -> std::io::Result<()> {
    write_rows(out, BALLS_HEADER, balls, ball_row)
}
