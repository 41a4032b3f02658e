//! What is written over the picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use super::pointer::BRUSH_RADIUS;
use crate::output::Legend;
use crate::simulation::{Landing, Verdict};

const MARGIN: f32 = 12.0;
const INK: Color32 = Color32::from_gray(230);
const CARD: Color32 = Color32::from_black_alpha(190);
const ALARM: Color32 = Color32::from_rgb(150, 70, 0);
const GOOD: Color32 = Color32::from_rgb(120, 230, 140);
const BAD: Color32 = Color32::from_rgb(255, 120, 90);

/// The painter's clip is the picture.
pub struct Overlay(pub Painter);

impl Overlay {
    fn write(
        &self,
        corner: Pos2,
        anchor: Align2,
        text: &str,
        (ink, card): (Color32, Color32),
    ) -> Rect {
        let width = (self.0.clip_rect().width() - 2.0 * MARGIN).max(1.0);
        let galley = self.0.layout(text.to_owned(), FontId::proportional(14.0), ink, width);
        let place = anchor.anchor_size(corner, galley.size());
        if !text.is_empty() {
            self.0.rect_filled(place.expand(4.0), 4.0, card);
            self.0.galley(place.min, galley, ink);
        }
        place
    }

    pub fn texts(&self, figures: &str, message: &str, is_error: bool, hint: &str) {
        let area = self.0.clip_rect().shrink(MARGIN);
        // A tiny window is all picture, unless something is wrong.
        let is_tiny = area.width() < 300.0 || area.height() < 200.0;
        let [figures, hint] = [figures, hint].map(|text| if is_tiny { "" } else { text });
        let message = if is_tiny && !is_error { "" } else { message };
        let above = self.write(area.left_top(), Align2::LEFT_TOP, figures, (INK, CARD));
        let colors = if is_error { (Color32::WHITE, ALARM) } else { (INK, CARD) };
        self.write(above.left_bottom() + vec2(0.0, MARGIN), Align2::LEFT_TOP, message, colors);
        self.write(area.left_bottom(), Align2::LEFT_BOTTOM, hint, (INK, CARD));
    }

    /// A figure that would make a touchdown a crash is red.
    pub fn landing(&self, landing: &Landing) {
        let area = self.0.clip_rect().shrink(MARGIN);
        let Landing { height, vertical, horizontal, tilt, soft_speed, soft_tilt, verdict, .. } =
            *landing;
        let judged = |is_soft: bool| if is_soft { GOOD } else { BAD };
        let rows = [
            ("height", format!("{height:.1} m"), INK),
            (
                "climb",
                format!("{:.1} m/s", (10.0 * vertical).round() / 10.0 + 0.0),
                judged(-vertical <= soft_speed),
            ),
            ("drift", format!("{horizontal:.1} m/s"), INK),
            ("tilt", format!("{tilt:.0}°"), judged(tilt <= soft_tilt)),
        ];
        let card =
            Align2::RIGHT_TOP.anchor_size(area.right_top() + vec2(0.0, 52.0), vec2(150.0, 92.0));
        self.0.rect_filled(card.expand(6.0), 4.0, CARD);
        for (row, (label, value, ink)) in (0_u8..).zip(rows) {
            let (down, font) = (vec2(0.0, 23.0 * f32::from(row)), FontId::proportional(18.0));
            self.0.text(card.left_top() + down, Align2::LEFT_TOP, label, font.clone(), INK);
            self.0.text(card.right_top() + down, Align2::RIGHT_TOP, value, font, ink);
        }
        if verdict != Verdict::Flying {
            let (font, ink) = (FontId::proportional(24.0), judged(verdict == Verdict::Soft));
            let galley = self.0.layout(landing.judgement(), font, ink, area.width().max(1.0));
            let place =
                Align2::CENTER_CENTER.anchor_size(area.lerp_inside(vec2(0.5, 0.35)), galley.size());
            self.0.rect_filled(place.expand(10.0), 6.0, CARD);
            self.0.galley(place.min, galley, ink);
        }
    }

    /// A ruler of 1, 2 or 5 times a power of ten, in a picture that is `metres` high.
    pub fn scale(&self, metres: f64) {
        let (picture, most) = (self.0.clip_rect(), 0.3 * metres);
        let power = 10_f64.powf(most.log10().floor());
        let parts = [5_u8, 2].into_iter().find(|it| f64::from(*it) * power <= most).unwrap_or(1);
        let part = picture.height() * (power / metres) as f32;
        let foot = picture.left_center() + vec2(MARGIN + 4.0, 0.5 * part * f32::from(parts));
        let mark = |at: u8| foot - vec2(0.0, part * f32::from(at));
        self.0.line_segment([foot, mark(parts)], (1.5, INK));
        for at in 0..=parts {
            self.0.line_segment([mark(at), mark(at) + vec2(7.0, 0.0)], (1.5, INK));
        }
        let label = format!("{} m", crate::output::brief(f64::from(parts) * power));
        self.0.text(
            mark(parts) + vec2(11.0, 0.0),
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(14.0),
            INK,
        );
    }

    pub fn legend(&self, legend: &Legend) {
        const STRIPES: u16 = 64;
        let corner = self.0.clip_rect().right_bottom() - vec2(MARGIN + 24.0, MARGIN + 52.0);
        let bar = Rect::from_min_max(corner - vec2(192.0, 14.0), corner);
        self.0.rect_filled(bar.expand2(vec2(28.0, 22.0)), 4.0, CARD);
        for stripe in 0..STRIPES {
            let [from, to] = [stripe, stripe + 1]
                .map(|it| bar.lerp_inside(vec2(f32::from(it) / f32::from(STRIPES), 0.0)).x);
            let [r, g, b] = (legend.color)(f64::from(stripe) / f64::from(STRIPES - 1));
            let stripe = Rect::from_x_y_ranges(from..=(to + 1.0).min(bar.right()), bar.y_range());
            self.0.rect_filled(stripe, 0.0, Color32::from_rgb(r, g, b));
        }
        let font = FontId::proportional(13.0);
        self.0.text(
            bar.center_top() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            legend.title,
            font.clone(),
            INK,
        );
        let places = [bar.left_bottom(), bar.center_bottom(), bar.right_bottom()];
        for (label, place) in legend.labels().into_iter().zip(places) {
            self.0.text(place + vec2(0.0, 3.0), Align2::CENTER_TOP, label, font.clone(), INK);
        }
    }

    /// `place` is as a `Pointer` has it.
    pub fn brush(&self, place: glam::DVec2, is_pressed: bool) {
        let picture = self.0.clip_rect();
        let center = picture.center() + picture.height() * vec2(place.x as f32, place.y as f32);
        let radius = BRUSH_RADIUS as f32 * picture.height();
        let opacity = if is_pressed { 220 } else { 90 };
        self.0.circle_stroke(center, radius, (1.5, Color32::from_white_alpha(opacity)));
        self.0.circle_stroke(center, radius + 1.5, (1.0, Color32::from_black_alpha(opacity / 2)));
    }
}
