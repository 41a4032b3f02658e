//! Binary PLY, in f32, which is what its readers share.

use std::io::{Result, Write};

use super::piece::{Piece, Values};

pub fn write_ply(out: &mut impl Write, piece: &Piece) -> Result<()> {
    let Piece { points, triangles, lines, fields } = piece;
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment malja: SI units, and y is up")?;
    writeln!(out, "element vertex {}", points.len())?;
    writeln!(out, "property float x\nproperty float y\nproperty float z")?;
    for (name, values) in fields {
        match values {
            Values::Whole(_) => writeln!(out, "property uint {name}"),
            Values::Numbers(_) => writeln!(out, "property float {name}"),
            Values::Velocities(_) => {
                writeln!(out, "property float vx\nproperty float vy\nproperty float vz")
            }
        }?;
    }
    // Not every reader takes edges, so a line is a face of two corners.
    if triangles.len() + lines.len() > 0 {
        writeln!(out, "element face {}", triangles.len() + lines.len())?;
        writeln!(out, "property list uchar int vertex_indices")?;
    }
    writeln!(out, "end_header")?;
    for (at, point) in points.iter().enumerate() {
        out.write_all(point.map(|it| (it as f32).to_le_bytes()).as_flattened())?;
        for (_, values) in fields {
            match values {
                Values::Whole(all) => out.write_all(&(all[at] as u32).to_le_bytes()),
                Values::Numbers(all) => out.write_all(&all[at].to_le_bytes()),
                Values::Velocities(all) => {
                    out.write_all(all[at].map(f32::to_le_bytes).as_flattened())
                }
            }?;
        }
    }
    for face in triangles.iter().map(|it| &it[..]).chain(lines.iter().map(|it| &it[..])) {
        out.write_all(&[face.len() as u8])?;
        face.iter().try_for_each(|corner| out.write_all(&corner.to_le_bytes()))?;
    }
    Ok(())
}
