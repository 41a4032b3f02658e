//! VTK's XML formats: an unstructured grid in base64, and a series of them in time. No text of the
//! user's goes into either.

use std::io::{Result, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use bytemuck::Pod;

use super::piece::{Piece, Values};

pub const SERIES_HEADER: &str = "<?xml version=\"1.0\"?>\n<!-- A series of malja's frames. -->\n\
                                 <VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
pub const SERIES_FOOTER: &str = "</Collection>\n</VTKFile>\n";
/// VTK's numbers for kinds of cells.
const VERTEX: u8 = 1;
const LINE: u8 = 3;
const TRIANGLE: u8 = 5;
const POLYGON: u8 = 7;

pub fn series_row(time: f64, file: &str) -> String {
    format!("<DataSet timestep=\"{time:?}\" file=\"{file}\"/>\n")
}

fn array<T: Pod>(
    out: &mut impl Write,
    [name, kind]: [&str; 2],
    parts: u32,
    all: &[T],
) -> Result<()> {
    let parts = if parts > 1 { format!(" NumberOfComponents=\"{parts}\"") } else { String::new() };
    write!(out, "<DataArray type=\"{kind}\" Name=\"{name}\"{parts} format=\"binary\">")?;
    let mut encoder = EncoderWriter::new(out, &STANDARD);
    encoder.write_all(&(size_of_val(all) as u64).to_ne_bytes())?;
    encoder.write_all(bytemuck::cast_slice(all))?;
    writeln!(encoder.finish()?, "</DataArray>")
}

pub fn write_vtu(out: &mut impl Write, piece: &Piece) -> Result<()> {
    let Piece { points, triangles, lines, fields } = piece;
    let vertices = if triangles.is_empty() && lines.is_empty() { points.len() } else { 0 };
    // meshio fails on a file without cells, and takes a polygon without corners.
    let stand_in = (POLYGON, 0, usize::from(points.is_empty()));
    let kinds =
        [(VERTEX, 1, vertices), (LINE, 2, lines.len()), (TRIANGLE, 3, triangles.len()), stand_in];
    let cells =
        || kinds.iter().flat_map(|&(kind, size, count)| std::iter::repeat_n((kind, size), count));
    let order = if cfg!(target_endian = "little") { "LittleEndian" } else { "BigEndian" };
    writeln!(
        out,
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" \
         byte_order=\"{order}\" header_type=\"UInt64\">\n<UnstructuredGrid>\n\
         <Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<PointData>",
        points.len(),
        cells().count(),
    )?;
    for (name, values) in fields {
        match values {
            Values::Whole(all) => array(out, [name, "UInt64"], 1, all),
            Values::Numbers(all) => array(out, [name, "Float32"], 1, all),
            Values::Velocities(all) => array(out, [name, "Float32"], 3, all),
        }?;
    }
    writeln!(out, "</PointData>\n<Points>")?;
    array(out, ["position", "Float64"], 3, points)?;
    writeln!(out, "</Points>\n<Cells>")?;
    let corners = lines.as_flattened().iter().chain(triangles.as_flattened()).copied();
    let corners: Vec<u32> = (0..vertices as u32).chain(corners).collect();
    array(out, ["connectivity", "Int32"], 1, &corners)?;
    let ends = cells().scan(0, |end: &mut u32, (_, size)| {
        *end += size;
        Some(*end)
    });
    array(out, ["offsets", "Int32"], 1, &ends.collect::<Vec<_>>())?;
    array(out, ["types", "UInt8"], 1, &cells().map(|it| it.0).collect::<Vec<_>>())?;
    writeln!(out, "</Cells>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>")
}
