//! A piston's regular waves against linear wavemaker theory.

use std::f64::consts::TAU;

use super::signal::{Points, Wave, between, mean, slope};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

const GRAVITY: f64 = 9.81;
/// In metres and seconds. The spacing makes the water 20 particles deep.
const DEPTH: f64 = 0.5;
const SPACING: f64 = DEPTH / 20.0;
const PERIOD: f64 = 1.25;
const PISTON_AMPLITUDE: f64 = 0.024;
/// In wavelengths from the piston: the first gauge, the start of the damper, and the flume's end.
const FIRST_GAUGE: f64 = 0.75;
const DAMPER_START: f64 = 3.5;
const FLUME_LENGTH: f64 = 5.5;
/// They span whole half wavelengths, so that a reflection does not bias the fitted decay.
const GAUGES_PER_WAVELENGTH: usize = 8;
const GAUGE_COUNT: usize = 20;

/// The root of ω² = g k tanh(k h).
fn compute_wave_number(frequency: f64) -> f64 {
    let deep_water = frequency * frequency / GRAVITY;
    (0..100).fold(deep_water, |number, _| deep_water / (number * DEPTH).tanh())
}

/// A quick trial runs only in 2D.
pub fn measure_waves(trial: &Trial) -> Result<Finding> {
    let run_flume = |dimensions: usize| {
        let (frequency, duration, width) = (TAU / PERIOD, 13.0 * PERIOD, 6.0 * SPACING);
        let number = compute_wave_number(frequency);
        let (wavelength, twice) = (TAU / number, 2.0 * number * DEPTH);
        // The transfer function of a piston, by Biésel and Suquet (1951).
        let expected = 4.0 * PISTON_AMPLITUDE * (twice.cosh() - 1.0) / (twice.sinh() + twice);
        let locate = |gauge: usize| FIRST_GAUGE + gauge as f64 / GAUGES_PER_WAVELENGTH as f64;
        let write_gauge = |gauge: usize| {
            let (x, z) = (wavelength * locate(gauge), 0.5 * width);
            format!("[[probe]]\nname = \"{gauge}\"\nlevel.at = [{x}, 0|, {z}]\n")
        };
        let (start, end) = (DAMPER_START * wavelength, FLUME_LENGTH * wavelength);
        let text = format!(
            "duration = {duration}\nsolver.spacing = {SPACING}\noutput = {{ fps = 10, probe_rate = 30 }}\n\
            [[solid]]\ncontainer = true\nshape.box = {{ min = [-0.2, 0|, 0], max = [{end}, 0.9|, {width}] }}\n\
            [[solid]]\nshape.box = {{ min = [-0.4, -0.1|, -0.1], max = [0, 1|, 0.3] }}\n\
            motion.oscillate = {{ amplitude = [{PISTON_AMPLITUDE}, 0|, 0], period = {PERIOD}, ramp = {PERIOD} }}\n\
            [[fluid]]\nshape.box = {{ min = [0, 0|, 0], max = [{end}, {DEPTH}|, {width}] }}\n\
            [[damper]]\nshape.box = {{ min = [{start}, 0|, 0], max = [{end}, 0.9|, {width}] }}\n{}",
            (0..GAUGE_COUNT).map(write_gauge).collect::<String>()
        );
        let run = trial.run(&trial.written(&text, dimensions)?)?;
        let measure_height = |gauge: usize| {
            let steady = between(&run.probe(&gauge.to_string()), 10.0 * PERIOD, duration);
            (locate(gauge), 2.0 * Wave::with(&steady, frequency, 0.0).amplitude())
        };
        let heights: Points = (0..GAUGE_COUNT).map(measure_height).collect();
        let first_height = mean(heights[..GAUGES_PER_WAVELENGTH / 2].iter().map(|it| it.1));
        let logarithms: Points = heights.iter().map(|&(x, height)| (x, height.ln())).collect();
        let loss = 1.0 - slope(&logarithms).exp();
        let figures = vec![
            Figure::relative(
                "height after a wavelength",
                "m",
                [first_height, expected],
                expected,
                0.05,
            ),
            Figure::relative("height lost in a wavelength", "", [loss, 0.0], 1.0, 0.015),
        ];
        let panel = Panel::new("wavelengths from the piston", "wave height (m)")
            .with("malja", Style::Measurement, heights)
            .with("linear theory", Style::Theory, [0.0, DAMPER_START].map(|x| (x, expected)));
        run.finding(figures, vec![panel])
    };
    if trial.quick { run_flume(2) } else { trial.in_both(run_flume) }
}
