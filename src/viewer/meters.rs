//! How fast things go.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::{Download, Gpu, Stopwatch};
use crate::physics::Stage;

/// Wall seconds over which rates are measured.
const WINDOW: f64 = 1.5;
const STEPS_COMPARED: usize = 11;
const TIMES_DRAWING_EVERY: Duration = Duration::from_millis(500);

/// How fast a growing amount grows against the wall clock.
#[derive(Default)]
pub struct Rate(VecDeque<(Instant, f64)>);

impl Rate {
    pub fn record(&mut self, amount: f64) {
        self.0.push_back((Instant::now(), amount));
        while self.0.len() > 2 && self.0[0].0.elapsed().as_secs_f64() > WINDOW {
            self.0.pop_front();
        }
    }

    pub fn per_second(&self) -> f64 {
        match (self.0.front(), self.0.back()) {
            (Some(first), Some(last)) if last.0 > first.0 => {
                (last.1 - first.1) / (last.0 - first.0).as_secs_f64()
            }
            _ => 0.0,
        }
    }
}

/// The time of each stage, as the median of its last few: a thread may be put aside in any one.
#[derive(Default)]
pub struct StageMeter(VecDeque<Vec<(Stage, f64)>>);

impl StageMeter {
    pub fn record(&mut self, step: Vec<(Stage, f64)>) {
        if !step.is_empty() {
            self.0.truncate(STEPS_COMPARED - 1);
            self.0.push_front(step);
        }
    }

    pub fn medians(&self) -> impl Iterator<Item = (Stage, f64)> {
        self.0.front().into_iter().flatten().map(|&(stage, _)| {
            let of_stage = self.0.iter().flatten().filter(|it| it.0 == stage);
            let mut seconds: Vec<f64> = of_stage.map(|it| it.1).collect();
            seconds.sort_by(f64::total_cmp);
            (stage, seconds[(seconds.len() - 1) / 2])
        })
    }
}

/// Times a picture now and then by the device's clock, and never waits for the result.
pub struct DrawMeter {
    watch: Option<Stopwatch>,
    under_way: Option<Download>,
    started: Instant,
    pub seconds: Option<f64>,
}

impl DrawMeter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            watch: Stopwatch::new(gpu, 2),
            under_way: None,
            started: Instant::now(),
            seconds: None,
        }
    }

    pub fn submit(
        &mut self,
        gpu: &Gpu,
        draw: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<()> {
        if let Some(download) = &self.under_way
            && download.has_arrived()?
        {
            self.seconds = download.read(|bytes| Stopwatch::laps(gpu, bytes))?.map(|laps| laps[0]);
            self.under_way = None;
        }
        let is_due = self.under_way.is_none() && self.started.elapsed() > TIMES_DRAWING_EVERY;
        let Some(watch) = self.watch.as_ref().filter(|_| is_due) else {
            return gpu.submit(draw).map(drop);
        };
        self.started = Instant::now();
        self.under_way = Some(watch.time(gpu, |encoder| {
            watch.mark(encoder, 0);
            draw(encoder);
            watch.mark(encoder, 1);
        })?);
        Ok(())
    }
}
