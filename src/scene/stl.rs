//! Reading STL, as text or binary. The normals in it are passed over.

use glam::Vec3;

use super::mesh_text::{self, MOST_TRIANGLES, fault_of, quoted, too_many};
use crate::error::{Error, Result};
use crate::geometry::Triangles;

/// Bytes: of the header with the count, and of each triangle.
const HEAD: usize = 84;
const RECORD: usize = 50;

pub fn parse(file: &str, bytes: &[u8]) -> Result<Triangles> {
    let count = bytes.get(HEAD - 4..HEAD).map(bytemuck::pod_read_unaligned::<u32>);
    let count = count.map(|count| u32::from_le(count) as usize);
    // A binary file may begin with "solid" too. Any count that is allowed has a zero byte.
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let fits = count.is_some_and(|count| count.checked_mul(RECORD) == Some(bytes.len() - HEAD));
    let has_zero = bytes.iter().take(HEAD + 4 * RECORD).any(|byte| *byte == 0);
    if fits || has_zero && !is_utf16 { binary(file, bytes, count) } else { text(file, bytes) }
}

fn binary(file: &str, bytes: &[u8], count: Option<usize>) -> Result<Triangles> {
    let refuse = |message: String| Err(Error::input(file, message));
    let records = bytes.get(HEAD..).unwrap_or_default().as_chunks::<RECORD>().0;
    let count = match count {
        None => return refuse(format!("it is truncated: {} bytes hold no header", bytes.len())),
        // Some programs never go back to write the count.
        Some(0) => records.len(),
        Some(count) => count,
    };
    if count > MOST_TRIANGLES {
        return refuse(format!("its header counts {count} triangles, and {}", too_many()));
    } else if count > records.len() {
        let held = records.len();
        return refuse(format!("it is truncated: it holds {held} of its {count} triangles"));
    }
    let mut mesh = Triangles::default();
    for (triangle, record) in (0..).zip(&records[..count]) {
        for corner in record[12..48].as_chunks::<4>().0.as_chunks::<3>().0 {
            let point = Vec3::from(corner.map(f32::from_le_bytes)).as_dvec3();
            if let Some(fault) = point.to_array().into_iter().find_map(fault_of) {
                return refuse(format!("a vertex of triangle {} {fault}", triangle + 1));
            }
            mesh.points.push(point);
        }
        mesh.corners.push([0, 1, 2].map(|corner| 3 * triangle + corner));
    }
    Ok(mesh)
}

fn text(file: &str, bytes: &[u8]) -> Result<Triangles> {
    let text = mesh_text::text(file, bytes)?;
    let (mut mesh, mut corners) = (Triangles::default(), Vec::new());
    let (mut has_begun, mut is_open) = (false, false);
    let mut lines = mesh_text::lines(file, &text).filter(|it| !it.1.trim().is_empty()).peekable();
    while let Some((place, line)) = lines.next() {
        let mut words = line.split_whitespace();
        let word = words.next().unwrap_or_default();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        let starts = |keyword: &str| {
            word.get(..keyword.len()).is_some_and(|it| it.eq_ignore_ascii_case(keyword))
        };
        if starts("solid") {
            (has_begun, is_open) = (true, true);
        } else if !has_begun {
            return Err(place.error(format!("STL begins with `solid`, not {}", quoted(word))));
        } else if starts("endsolid") || is("end") && words.clone().eq(["solid"]) {
            is_open = !corners.is_empty();
        } else if lines.peek().is_none() {
            // Its last word may be cut in two.
            is_open |= !word.starts_with(['\0', '\u{1a}']);
        } else if is("vertex") {
            corners.push(mesh.points.len() as u32);
            mesh.points.push(place.point(&mut words)?);
        } else if is("endloop") {
            place.add_polygon(&mut mesh, &corners)?;
            corners.clear();
        } else if !["facet", "outer", "endfacet", "color"].into_iter().any(is) {
            return Err(place.error(format!("{} is no word of STL", quoted(word))));
        }
    }
    if is_open {
        let count = mesh.corners.len();
        let message =
            format!("it is truncated: it ends after {count} triangles, without `endsolid`");
        return Err(Error::input(file, message));
    }
    Ok(mesh)
}
