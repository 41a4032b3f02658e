//! How much of a kernel a mesh fills, as the distance of a flat wall that would fill as much. In a
//! corner that is less than the nearest distance, and at a sharp edge more.

use glam::{IVec3, Vec3};

use super::bake::Grid;

/// Of the table of a flat wall's share, over a cell.
const STEPS: f32 = 8.0;
/// Added to each share, so that those near zero tell nothing apart.
const NOTHING: f32 = 3e-4;

/// Cells over which a surface is smeared, which hides the grid.
const BLUR: f32 = 1.5;

/// Wendland's kernel on the grid, in cells. Any other as wide gives nearly the same distances.
pub struct Stencil {
    weights: Vec<(IVec3, f32)>,
    radius: f32,
    /// From a gap of −`radius` on.
    flat_shares: Vec<f32>,
}

impl Stencil {
    /// With the blur, it has the `width` of a `Recipe`. `None` if the grid does not resolve that.
    pub fn new(width: f64, is_flat: bool) -> Option<Self> {
        let spread = (width * width) as f32 - BLUR * BLUR / 20.0;
        let radius =
            Some((spread * if is_flat { 14.4 } else { 15.0 }).sqrt()).filter(|it| *it >= 1.5)?;
        let reach = radius as i32;
        let depth = if is_flat { 0 } else { reach };
        let points = (-depth..=depth).flat_map(|z| {
            (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| IVec3::new(x, y, z)))
        });
        let weighted = points.filter_map(|at| {
            let q = at.as_vec3().length() / radius;
            (q < 0.9).then(|| (at, (1.0 - q).powi(4) * (1.0 + 4.0 * q)))
        });
        let mut weights: Vec<(IVec3, f32)> = weighted.collect();
        let sum: f32 = weights.iter().map(|it| it.1).sum();
        weights.iter_mut().for_each(|it| it.1 /= sum);
        let mut stencil = Self { weights, radius, flat_shares: Vec::new() };
        let oblique = Vec3::new(0.85, 0.48, if is_flat { 0.0 } else { 0.22 }).normalize();
        let gaps = (0..=(2.0 * radius * STEPS) as u32).map(|step| step as f32 / STEPS - radius);
        stencil.flat_shares = gaps.map(|gap| stencil.flat_share(gap, oblique)).collect();
        Some(stencil)
    }

    /// 1 in the solid, and 0 in free space.
    fn solid(distance: f32) -> f32 {
        let x = (0.5 - distance / BLUR).clamp(0.0, 1.0);
        x * x * (3.0 - 2.0 * x)
    }

    fn flat_share(&self, gap: f32, normal: Vec3) -> f32 {
        let term =
            |(at, weight): &(IVec3, f32)| weight * Self::solid(gap + normal.dot(at.as_vec3()));
        self.weights.iter().map(term).sum()
    }

    fn gap_of(&self, share: f32) -> f32 {
        let (table, share) = (&self.flat_shares, share.clamp(NOTHING, 1.0 - NOTHING));
        let next = table.partition_point(|it| *it > share).clamp(1, table.len() - 1);
        let part = (table[next - 1] - share) / (table[next - 1] - table[next]).max(1e-9);
        (next as f32 - 1.0 + part.clamp(0.0, 1.0)) / STEPS - self.radius
    }

    /// What lies beyond a thin wall is hidden, and so counts as more solid. The same sum for the
    /// node's tangent plane is taken off, which makes a flat wall exact.
    pub fn felt(&self, grid: &Grid, number: usize) -> f32 {
        let (own, index) = (grid.nodes[number], grid.index(number));
        let (reach, counts) = (self.radius as i32, grid.counts.as_ivec3());
        let reach = IVec3::splat(reach).min(counts - 1);
        let is_inner = index.cmpge(reach).all() && (index + reach).cmplt(counts).all();
        let strides = IVec3::new(1, counts.x, counts.x * counts.y);
        let term = |&(at, weight): &(IVec3, f32)| {
            let inside = if is_inner { at } else { at.clamp(-index, counts - 1 - index) };
            let other = grid.nodes[number.wrapping_add_signed(inside.dot(strides) as isize)];
            let distance =
                if is_inner { other.distance } else { other.gap((at - inside).as_vec3()) };
            let is_hidden = other.middle < self.radius && other.hides(-inside.as_vec3());
            weight * Self::solid(if is_hidden { -distance - 2.0 * other.middle } else { distance })
        };
        let share = self.weights.iter().map(term).sum();
        own.distance + self.gap_of(share) - self.gap_of(self.flat_share(own.distance, own.normal))
    }
}

/// Of the felt distances, by differences.
pub fn slope(grid: &Grid, felt: &[f32], number: usize) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| match grid.beside(number, axis) {
        [Some(before), Some(after)] => 0.5 * (felt[after] - felt[before]),
        [Some(before), None] => felt[number] - felt[before],
        [None, Some(after)] => felt[after] - felt[number],
        [None, None] => grid.nodes[number].normal[axis],
    }))
}

/// Less what differences and then interpolation smooth away. A slope that is not the gradient of
/// its value has a curl, which would keep the liquid in a corner turning.
pub fn sharpened(grid: &Grid, slopes: &[Vec3], number: usize) -> Vec3 {
    let lost = |axis: usize| match grid.beside(number, axis) {
        [Some(before), Some(after)] => {
            (slopes[before] + slopes[after] - 2.0 * slopes[number]) * (1.0 + 2.0 * Vec3::AXES[axis])
                / 12.0
        }
        _ => Vec3::ZERO,
    };
    slopes[number] - (lost(0) + lost(1) + lost(2))
}
