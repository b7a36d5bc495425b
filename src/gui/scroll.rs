//! Scrolling by line number. egui's own offset is an f32, which skips lines past about eleven
//! million.

use std::ops::Range;

use egui::{Rect, Sense, Ui};

use crate::gui::theme::{Colours, ROW};

pub const BAR_WIDTH: f32 = 10.0;
const LEAST_THUMB: f32 = 24.0;

#[derive(Default)]
pub struct LineScroll {
    /// The line at the top edge, with the share of it that is hidden.
    top: f64,
    /// Where on the thumb it is held.
    grip: f32,
}

impl LineScroll {
    pub fn top(&self) -> usize {
        self.top as usize
    }

    pub fn set_top(&mut self, line: usize) {
        self.top = line as f64;
    }

    /// Brings a line into view, with the two before it where there is room, since they make its
    /// triangle.
    pub fn reveal(&mut self, line: usize, height: f32) {
        let (line, room) = (line as f64, f64::from(height / ROW));
        let lead = if room >= 5.0 { 2.0 } else { 0.0 };
        self.top = match line - self.top {
            offset if !(-1.0..room + 1.0).contains(&offset) => (line - room / 2.0).round(),
            _ => self.top.min(line - lead).max(line + 1.0 - room),
        };
    }

    /// Takes the wheel and draws the bar at the right of `body`. Returns the visible lines and the
    /// first one's y.
    pub fn update(&mut self, ui: &Ui, body: Rect, lines: usize) -> (Range<usize>, f32) {
        let room = f64::from(body.height() / ROW);
        let furthest = (lines as f64 - room).max(0.0);
        if ui.rect_contains_pointer(body) {
            self.top -= f64::from(
                ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y)) / ROW,
            );
        }
        self.top = self.top.clamp(0.0, furthest);
        if furthest > 0.0 {
            let track = body.with_min_x(body.right() - BAR_WIDTH);
            let length = (track.height() * (room / lines as f64) as f32)
                .max(LEAST_THUMB)
                .min(track.height() - 1.0);
            let travel = track.height() - length;
            let response =
                ui.interact(track, ui.scope_id().with("bar"), Sense::CLICK | Sense::DRAG);
            let start = |top: f64| track.top() + travel * (top / furthest) as f32;
            if let Some(pointer) = response.interact_pointer_pos() {
                if ui.input(|input| input.pointer.any_pressed()) {
                    self.grip = Some(pointer.y - start(self.top))
                        .filter(|grip| (0.0..length).contains(grip))
                        .unwrap_or(length / 2.0);
                }
                self.top = f64::from((pointer.y - self.grip - track.top()) / travel)
                    .clamp(0.0, 1.0)
                    * furthest;
            }
            let colours = Colours::of(ui);
            let thumb = Rect::from_x_y_ranges(
                track.x_range().shrink(2.0),
                start(self.top)..=start(self.top) + length,
            );
            ui.painter().rect_filled(
                thumb,
                3,
                if response.hovered() || response.dragged() {
                    colours.weak
                } else {
                    colours.hovered
                },
            );
        }
        (
            self.top as usize..lines.min((self.top + room).ceil() as usize),
            body.top() - self.top.fract() as f32 * ROW,
        )
    }
}
