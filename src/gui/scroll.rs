//! Scrolling by rows, and to the selection.

use std::ops::Range;

use egui::style::ScrollAnimation;
use egui::{Rect, Sense, Ui, vec2};

use crate::gui::state::State;
use crate::gui::theme::{Colours, ROW};

pub const BAR_WIDTH: f32 = 10.0;
const LEAST_THUMB: f32 = 24.0;

/// Lets a view scroll to each new selection once, and leave the scrolling to the user after that.
#[derive(Default)]
pub struct Follower {
    revision: u64,
}

impl Follower {
    /// Whether the selection has changed since this was last asked.
    pub fn has_moved(&mut self, state: &State) -> bool {
        let revision = state.selection.revision;
        std::mem::replace(&mut self.revision, revision) != revision
    }
}

/// As much of `height` as whole rows take, so that the last is not cut through.
pub fn whole_rows(height: f32, least_rows: f32) -> f32 {
    (height / ROW).floor().max(least_rows) * ROW
}

/// For the start of `ScrollArea::show_rows`, which lays out only the `shown` rows.
pub fn scroll_to_row(ui: &Ui, row: usize, shown: &Range<usize>) {
    let top = ui.cursor().min + vec2(0.0, (row as f32 - shown.start as f32) * ROW);
    let rect = Rect::from_min_size(top, vec2(1.0, ROW));
    ui.scroll_to_rect_animation(rect, None, ScrollAnimation::none());
}

/// Scrolls by line number. egui's own offset is an f32, which skips lines past about eleven
/// million.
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
        let is_near = (-1.0..room + 1.0).contains(&(line - self.top));
        self.top = if is_near {
            self.top.min(line - lead).max(line + 1.0 - room)
        } else {
            (line - room / 2.0).round()
        };
    }

    /// Takes the wheel and draws the bar at the right of `body`. Returns the visible lines and the
    /// first one's y.
    pub fn update(&mut self, ui: &Ui, body: Rect, lines: usize) -> (Range<usize>, f32) {
        let room = f64::from(body.height() / ROW);
        let furthest = (lines as f64 - room).max(0.0);
        if ui.rect_contains_pointer(body) {
            let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
            self.top -= f64::from(wheel / ROW);
        }
        self.top = self.top.clamp(0.0, furthest);
        if furthest > 0.0 {
            let track = body.with_min_x(body.right() - BAR_WIDTH);
            self.bar(ui, track, (room / lines as f64) as f32, furthest);
        }
        let end = lines.min((self.top + room).ceil() as usize);
        (self.top()..end, body.top() - self.top.fract() as f32 * ROW)
    }

    /// `share` of the lines is in view, and the top one can be at most `furthest`.
    fn bar(&mut self, ui: &Ui, track: Rect, share: f32, furthest: f64) {
        let length = (track.height() * share).max(LEAST_THUMB).min(track.height() - 1.0);
        let travel = track.height() - length;
        let response = ui.interact(track, ui.scope_id().with("bar"), Sense::CLICK | Sense::DRAG);
        let start = |top: f64| track.top() + travel * (top / furthest) as f32;
        if let Some(pointer) = response.interact_pointer_pos() {
            if ui.input(|input| input.pointer.any_pressed()) {
                let grip = pointer.y - start(self.top);
                self.grip = if (0.0..length).contains(&grip) { grip } else { length / 2.0 };
            }
            let along = (pointer.y - self.grip - track.top()) / travel;
            self.top = f64::from(along).clamp(0.0, 1.0) * furthest;
        }
        let (colours, top) = (Colours::of(ui), start(self.top));
        let thumb = Rect::from_x_y_ranges(track.x_range().shrink(2.0), top..=top + length);
        let is_lit = response.hovered() || response.dragged();
        ui.painter().rect_filled(thumb, 3, if is_lit { colours.weak } else { colours.hovered });
    }
}
