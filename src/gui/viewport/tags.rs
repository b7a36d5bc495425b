//! Words on plates, which make them readable over any picture.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, TextFormat, vec2};

use crate::gui::theme::{Colours, MONO, SMALL, rgb};
use crate::render::palette::Rgb;

/// Between a view's edge and what stands at it.
const MARGIN: f32 = 10.0;

/// Returns its plate.
pub fn tag(
    painter: &Painter,
    colours: &Colours,
    place: Pos2,
    anchor: Align2,
    text: &str,
    colour: Color32,
) -> Rect {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let font = if is_number { MONO } else { FontId::proportional(12.0) };
    on_plate(painter, colours, place, anchor, painter.layout_no_wrap(text.into(), font, colour))
}

/// At one side or corner of the view in `rect`.
pub fn edge_tag(
    painter: &Painter,
    colours: &Colours,
    rect: Rect,
    side: Align2,
    text: &str,
    colour: Color32,
) {
    tag(painter, colours, side.pos_in_rect(&rect.shrink(MARGIN)), side, text, colour);
}

fn on_plate(
    painter: &Painter,
    colours: &Colours,
    place: Pos2,
    anchor: Align2,
    galley: Arc<Galley>,
) -> Rect {
    let rect = anchor.anchor_size(place, galley.size() + vec2(8.0, 3.0));
    painter.rect_filled(rect, 3, colours.panel.gamma_multiply(0.88));
    painter.galley(rect.min + vec2(4.0, 1.5), galley, colours.text);
    rect
}

/// The key to the picture's colours.
pub fn key(painter: &Painter, colours: &Colours, rect: Rect, title: &str, steps: &[(Rgb, &str)]) {
    /// For the axes in the other corner.
    const CLEARANCE: f32 = 100.0;
    let mut job = LayoutJob::default();
    job.wrap.max_width = rect.width() - CLEARANCE;
    job.append(title, 0.0, TextFormat::simple(SMALL, colours.text));
    for &(colour, name) in steps {
        job.append("   ⏹", 0.0, TextFormat::simple(SMALL, rgb(colour)));
        // A line breaks only between entries.
        let name = format!(" {name}").replace(' ', "\u{a0}");
        job.append(&name, 0.0, TextFormat::simple(SMALL, colours.strong));
    }
    let place = rect.shrink(MARGIN).left_bottom();
    on_plate(painter, colours, place, Align2::LEFT_BOTTOM, painter.layout_job(job));
}
