//! Reading the points and faces of Wavefront OBJ. All else in it is passed over.

use super::mesh_text::{self, MOST_TRIANGLES, Place, quoted, too_many};
use crate::error::{Error, Result};
use crate::geometry::Triangles;

pub fn parse(file: &str, bytes: &[u8]) -> Result<Triangles> {
    let text = mesh_text::text(file, bytes)?;
    if text.trim_end_matches('\0').contains('\0') {
        return Err(Error::input(file, "it holds binary data, and OBJ is text"));
    }
    // A face may name points that come after it.
    let (mut mesh, mut faces, mut corners) = (Triangles::default(), Vec::new(), Vec::new());
    let mut lines = mesh_text::lines(file, &text);
    while let Some((place, line)) = lines.next() {
        let mut line = std::borrow::Cow::Borrowed(line.split('#').next().unwrap_or_default());
        while matches!(line.split_whitespace().next(), Some("v" | "f"))
            && let Some(length) = line.trim_end().strip_suffix('\\').map(str::len)
        {
            line.to_mut().truncate(length);
            line.to_mut().extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => mesh.points.push(place.point(&mut words)?),
            Some("f") => {
                let first = corners.len();
                for word in words {
                    corners.push(corner(place, word, mesh.points.len())?);
                }
                faces.push((place, first..corners.len()));
            }
            _ => {}
        }
        if faces.len().max(mesh.points.len() / 3) > MOST_TRIANGLES {
            return Err(place.error(too_many()));
        }
    }
    for (place, face) in faces {
        let (face, count) = (&corners[face], mesh.points.len());
        if let Some(lost) = face.iter().find(|it| **it as usize >= count) {
            let lost = u64::from(*lost) + 1;
            return Err(place.error(format!("a face names vertex {lost}, and there are {count}")));
        }
        place.add_polygon(&mut mesh, face)?;
    }
    Ok(mesh)
}

/// From a word such as `7/2/5`. Negative numbers count back from the `known` points so far.
fn corner(place: Place, word: &str, known: usize) -> Result<u32> {
    let number = word.split('/').next().and_then(|it| it.parse::<i64>().ok());
    let index = number.map(|it| if it < 0 { known as i64 + it } else { it - 1 });
    index.and_then(|it| u32::try_from(it).ok()).ok_or_else(|| {
        let word = quoted(word);
        place.error(format!("{word} is no vertex: they count from 1, or back from -1 to -{known}"))
    })
}
