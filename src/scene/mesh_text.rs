//! What the readers of STL and OBJ share: lines, numbers, polygons and limits.

use std::borrow::Cow;

use glam::DVec3;

use super::document::decode;
use crate::error::{Error, Result};
use crate::geometry::Triangles;

pub const MOST_TRIANGLES: usize = 5_000_000;
/// Splitting a concave polygon takes time with the square of this.
const MOST_CORNERS: usize = 20_000;

/// A line of a file, for messages.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
}

/// Names and comments may be in any encoding, since they are passed over.
pub fn text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => decode(file, bytes).map(Cow::Owned),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => Ok(String::from_utf8_lossy(rest)),
    }
}

/// With any line ends.
pub fn lines<'a>(file: &'a str, text: &'a str) -> impl Iterator<Item = (Place<'a>, &'a str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines).map(move |(line, text)| (Place { file, line }, text))
}

/// What is wrong with a coordinate, if anything.
pub fn fault_of(coordinate: f64) -> Option<&'static str> {
    match coordinate.abs() {
        0.0..=1e9 => None,
        size if size.is_nan() => Some("is NaN"),
        _ => Some("is beyond ±1e9"),
    }
}

pub fn too_many() -> String {
    format!("a mesh may have at most {MOST_TRIANGLES} triangles; simplify it")
}

/// A word of a file, short and printable enough for a message.
pub fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(30).flat_map(char::escape_debug).collect::<String>())
}

impl Place<'_> {
    pub fn error(self, message: impl std::fmt::Display) -> Error {
        Error::input(format!("{}, line {}", self.file, self.line), message)
    }

    /// Some programs write the decimal comma of their user's country.
    pub fn point<'w>(self, words: &mut impl Iterator<Item = &'w str>) -> Result<DVec3> {
        let mut coordinate = || {
            let word = words.next().ok_or_else(|| self.error("a vertex needs three numbers"))?;
            let number = word.parse().or_else(|_| word.replace(',', ".").parse());
            let number = number.map_err(|_| "is not a number");
            let sound = number.and_then(|it| fault_of(it).map_or(Ok(it), Err));
            sound.map_err(|fault| self.error(format!("{} in a vertex {fault}", quoted(word))))
        };
        Ok(DVec3::new(coordinate()?, coordinate()?, coordinate()?))
    }

    /// Adds the polygon with these of the mesh's points, which may be concave.
    pub fn add_polygon(self, mesh: &mut Triangles, corners: &[u32]) -> Result<()> {
        if !(3..=MOST_CORNERS).contains(&corners.len()) {
            let count = corners.len();
            return Err(self.error(format!("a face has {count} corners, not 3 to {MOST_CORNERS}")));
        } else if mesh.corners.len() + corners.len() > MOST_TRIANGLES + 2 {
            return Err(self.error(too_many()));
        }
        let point = |at: usize| mesh.points[corners[at % corners.len()] as usize];
        let turn = |a: usize, b: usize, c: usize| (point(b) - point(a)).cross(point(c) - point(a));
        let normal: DVec3 = (1..corners.len()).map(|at| turn(0, at, at + 1)).sum();
        let is_convex = (0..corners.len()).all(|at| turn(at, at + 1, at + 2).dot(normal) >= 0.0);
        let split: Vec<[usize; 3]> = match normal.try_normalize() {
            Some(normal) if !is_convex => {
                let (axes, mut ears) = (normal.any_orthonormal_pair(), Vec::new());
                let flat =
                    (0..corners.len()).map(|at| [axes.0, axes.1].map(|it| it.dot(point(at))));
                earcut::Earcut::new().earcut(flat, &[], &mut ears);
                let upright = |&[a, b, c]: &[usize; 3]| match turn(a, b, c).dot(normal) < 0.0 {
                    true => [c, b, a],
                    false => [a, b, c],
                };
                ears.as_chunks().0.iter().map(upright).collect()
            }
            _ => (2..corners.len()).map(|at| [0, at - 1, at]).collect(),
        };
        mesh.corners.extend(split.iter().map(|triangle| triangle.map(|at| corners[at])));
        Ok(())
    }
}
