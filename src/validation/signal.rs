//! Figures from sampled curves. Where there is nothing to go by they are NaN, which fails a check.

use glam::{DMat3, DVec3};

/// In the order of x.
pub type Points = Vec<(f64, f64)>;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / count
}

pub fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().map(|value| value * value)).sqrt()
}

/// The pair that is furthest apart.
pub fn worst(pairs: impl IntoIterator<Item = [f64; 2]>) -> [f64; 2] {
    let apart = |[a, b]: &[f64; 2]| (a - b).abs();
    pairs.into_iter().max_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or([f64::NAN; 2])
}

pub fn between(curve: &[(f64, f64)], from: f64, to: f64) -> Points {
    curve.iter().copied().filter(|(x, _)| (from..=to).contains(x)).collect()
}

/// `None` beyond the curve's ends.
pub fn value_at(curve: &[(f64, f64)], x: f64) -> Option<f64> {
    let next = curve.partition_point(|point| point.0 < x);
    let &(right, high) = curve.get(next)?;
    let &(left, low) =
        if right == x { return Some(high) } else { curve.get(next.checked_sub(1)?)? };
    Some(low + (high - low) * (x - left) / (right - left))
}

/// The curve less each of `points` that lies within its ends.
pub fn difference_from(curve: &[(f64, f64)], points: &[(f64, f64)]) -> Vec<f64> {
    points.iter().filter_map(|&(x, y)| Some(value_at(curve, x)? - y)).collect()
}

/// Over x, however unevenly the curve is sampled.
pub fn average(curve: &[(f64, f64)], from: f64, to: f64) -> f64 {
    mean(
        (0..4096)
            .map(|at| from + (to - from) * (f64::from(at) + 0.5) / 4096.0)
            .map(|x| value_at(curve, x).unwrap_or(f64::NAN)),
    )
}

/// The x at which the curve first rises to `level`.
pub fn arrival(curve: &[(f64, f64)], level: f64) -> f64 {
    let rise = curve.array_windows().find(|[_, after]| after.1 >= level);
    rise.map_or(f64::NAN, |[(x0, y0), (x1, y1)]| x0 + (x1 - x0) * (level - y0) / (y1 - y0))
}

/// By least squares.
pub fn slope(curve: &[(f64, f64)]) -> f64 {
    let middle = mean(curve.iter().map(|point| point.0));
    mean(curve.iter().map(|(x, y)| (x - middle) * y))
        / mean(curve.iter().map(|(x, _)| (x - middle).powi(2)))
}

/// y = a constant + a sinusoid that decays from the curve's start.
#[derive(Clone, Copy, Debug)]
pub struct Wave {
    /// Both in 1/s.
    pub frequency: f64,
    pub decay: f64,
    start: f64,
    weights: DVec3,
}

impl Wave {
    /// The best one with these rates.
    pub fn with(curve: &[(f64, f64)], frequency: f64, decay: f64) -> Self {
        let wave = Self {
            frequency,
            decay,
            start: curve.first().map_or(0.0, |it| it.0),
            weights: DVec3::ZERO,
        };
        let (mut normal, mut right) = (DMat3::ZERO, DVec3::ZERO);
        for &(x, y) in curve {
            let basis = wave.basis(x);
            normal += DMat3::from_cols(basis * basis.x, basis * basis.y, basis * basis.z);
            right += basis * y;
        }
        Self { weights: normal.inverse() * right, ..wave }
    }

    /// The best one with a frequency within half of `guess`, by ever finer grids.
    pub fn near(curve: &[(f64, f64)], guess: f64) -> Self {
        let misfit = |wave: &Self| rms(curve.iter().map(|&(x, y)| wave.at(x) - y));
        let (mut best, mut reach) = (Self::with(curve, guess, 0.0), 0.5 * guess);
        for _ in 0..8 {
            let Self { frequency, decay, .. } = best;
            for (a, b) in
                (-20..=20).flat_map(|a| (-4..=4).map(move |b| (f64::from(a), f64::from(b))))
            {
                let wave = Self::with(curve, frequency + reach * a / 20.0, decay + reach * b / 8.0);
                best = if misfit(&wave) < misfit(&best) { wave } else { best };
            }
            reach /= 4.0;
        }
        best
    }

    fn basis(&self, x: f64) -> DVec3 {
        let (sin, cos) = (self.frequency * x).sin_cos();
        let envelope = (-self.decay * (x - self.start)).exp();
        DVec3::new(envelope * sin, envelope * cos, 1.0)
    }

    pub fn at(&self, x: f64) -> f64 {
        self.basis(x).dot(self.weights)
    }

    pub fn amplitude(&self) -> f64 {
        self.weights.truncate().length()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_is_found_under_an_offset_and_an_overtone() {
        let signal = |t: f64| {
            3.0 + 2.0 * (-0.11 * t).exp() * (5.3 * t + 1.0).sin() + 0.05 * (14.0 * t).sin()
        };
        let curve: Points =
            (0..400).map(|at| f64::from(at) / 60.0).map(|t| (t, signal(t))).collect();
        let wave = Wave::near(&curve, 4.5);
        assert!(
            (wave.frequency - 5.3).abs() < 2e-3 && (wave.decay - 0.11).abs() < 2e-3,
            "{wave:?}"
        );
        assert!((wave.amplitude() - 2.0).abs() < 0.01);
    }

    #[test]
    fn figures_of_a_ramp() {
        let ramp = [(0.0, 1.0), (0.1, 1.2), (2.0, 5.0)];
        assert!((slope(&ramp) - 2.0).abs() < 1e-12 && (arrival(&ramp, 3.0) - 1.0).abs() < 1e-12);
        assert!((average(&ramp, 0.0, 2.0) - 3.0).abs() < 1e-12);
        assert!(arrival(&ramp, 6.0).is_nan() && average(&ramp, 1.0, 3.0).is_nan());
        assert_eq!(difference_from(&ramp, &[(-1.0, 0.0), (0.0, 0.5), (2.0, 5.0)]), [0.5, 0.0]);
    }
}
