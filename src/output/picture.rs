//! A picture in memory, its legend, and its PNG file.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::brief;
use super::whole::write_whole;
use crate::error::{Error, Result};

pub struct Picture {
    pub size: (u32, u32),
    /// sRGB, in rows from the top.
    pub rgb: Vec<u8>,
}

/// What the colours mean.
#[derive(Clone, Copy)]
pub struct Legend {
    /// With the unit.
    pub title: &'static str,
    pub range: [f64; 2],
    /// For a part of the range, from 0 to 1.
    pub color: fn(f64) -> [u8; 3],
}

impl Legend {
    /// At the start, the middle and the end. Any beyond the ends has their colours.
    pub fn labels(&self) -> [String; 3] {
        let [low, high] = self.range;
        let digits = 3.0 + (low.abs().max(high.abs()) / (high - low)).log10().floor().max(0.0);
        let label = |value: f64| match format!("{value:.0$e}", digits as usize).parse::<f64>() {
            Ok(rounded) if digits > 3.0 => rounded.to_string(),
            _ => brief(value),
        };
        [low, 0.5 * (low + high), high].map(label)
    }
}

/// The font is a part of the binary, so that none need be installed.
pub(super) fn register_font() -> Result<()> {
    let font = epaint_default_fonts::UBUNTU_LIGHT;
    plotters::style::register_font("sans-serif", FontStyle::Normal, font)
        .map_err(|_| Error::system("the built-in font cannot be read"))
}

impl Picture {
    /// In the lower right corner, unless the picture is too small for one that can be read.
    pub fn add_legend(&mut self, legend: &Legend) -> Result<()> {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let em = (width.min(height) / 36).max(12);
        if width < 32 * em || height < 20 * em {
            return Ok(());
        }
        register_font()?;
        let page = BitMapBackend::with_buffer(&mut self.rgb, self.size).into_drawing_area();
        let (left, right, top) = (width - 15 * em, width - 3 * em, height - 5 * em);
        let card = [(left - 2 * em, top), (right + 2 * em, top + 4 * em)];
        let mut drawn = page.draw(&Rectangle::new(card, BLACK.mix(0.7).filled()));
        for x in left..right {
            let [r, g, b] = (legend.color)(f64::from(x - left) / f64::from(right - 1 - left));
            let stripe = [(x, top + 3 * em / 2), (x + 1, top + 5 * em / 2)];
            drawn = drawn.and(page.draw(&Rectangle::new(stripe, RGBColor(r, g, b).filled())));
        }
        let style = TextStyle::from(("sans-serif", em + 2))
            .color(&WHITE)
            .pos(Pos::new(HPos::Center, VPos::Center));
        let middle = (left + right) / 2;
        let labels = legend.labels().into_iter().zip([left, middle, right]);
        let texts = labels.map(|(text, x)| (text, (x, top + 13 * em / 4)));
        for (text, place) in texts.chain([(legend.title.to_owned(), (middle, top + 3 * em / 4))]) {
            drawn = drawn.and(page.draw_text(&text, &style, place));
        }
        drawn.and(page.present()).map_err(Error::system)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_whole(path, |file| {
            let mut encoder =
                png::Encoder::new(std::io::BufWriter::new(file), self.size.0, self.size.1);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.rgb)?;
            Ok(writer.finish()?)
        })
    }
}
