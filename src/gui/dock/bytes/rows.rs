//! The rows of hex digits.

use std::ops::Range;

use egui::{Align2, Color32, Pos2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

use super::map::Map;
use crate::gui::radix::Radix;
use crate::gui::scroll::BAR_WIDTH;
use crate::gui::state::State;
use crate::gui::theme::{Colours, GAP, MONO, ROW};

const USUAL_LENGTH: usize = 16;
const ADDRESS_WIDTH: f32 = 80.0;
const CELL: f32 = 20.0;
const LETTER: f32 = 7.4;

/// How a file is broken into rows.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub length: usize,
    /// Empty cells before the file's first byte.
    lead: usize,
}

impl Default for Grid {
    fn default() -> Self {
        Self { length: USUAL_LENGTH, lead: 0 }
    }
}

impl Grid {
    /// With `vertices`, an offset and a stride, attributes stand in columns where there is room.
    pub fn fitting(width: f32, vertices: Option<(usize, usize)>) -> Self {
        let room = (((width - ADDRESS_WIDTH - BAR_WIDTH) / CELL) as usize).max(4);
        let usual = USUAL_LENGTH.min(1 << room.ilog2());
        let Some((offset, stride)) = vertices else { return Self { length: usual, lead: 0 } };
        let length = match stride {
            ..6 => stride * (usual / stride).max(1),
            _ => (4..=room).rev().find(|own| stride.is_multiple_of(*own)).unwrap_or(usual),
        };
        Self { length, lead: (length - offset % length) % length }
    }

    pub fn row_of(self, byte: usize) -> usize {
        (byte + self.lead) / self.length
    }

    fn column_of(self, byte: usize) -> usize {
        (byte + self.lead) % self.length
    }

    pub fn start_of(self, row: usize) -> usize {
        (row * self.length).saturating_sub(self.lead)
    }
}

/// The rows that are on the screen.
pub struct Rows<'a> {
    pub grid: Grid,
    pub rows: Range<usize>,
    /// The first row's top left corner.
    pub origin: Pos2,
    /// From the first row's start.
    pub bytes: &'a [u8],
}

impl Rows<'_> {
    fn shown(&self) -> Range<usize> {
        let start = self.grid.start_of(self.rows.start);
        start..start + self.bytes.len()
    }

    fn cell(&self, byte: usize) -> Rect {
        let row = self.grid.row_of(byte) - self.rows.start;
        let column = self.grid.column_of(byte);
        let corner = vec2(ADDRESS_WIDTH + column as f32 * CELL, row as f32 * ROW);
        Rect::from_min_size(self.origin + corner, vec2(CELL, ROW))
    }

    pub fn byte_at(&self, pointer: Pos2) -> Option<usize> {
        self.shown().find(|&byte| self.cell(byte).contains(pointer))
    }

    /// One for each row that has some of these bytes.
    fn boxes(&self, bytes: Range<usize>) -> Vec<Rect> {
        let shown = self.shown();
        let bytes = Vec::from_iter(bytes.start.max(shown.start)..bytes.end.min(shown.end));
        let rows = bytes.chunk_by(|&a, &b| self.grid.row_of(a) == self.grid.row_of(b));
        rows.map(|row| self.cell(row[0]).union(self.cell(row[row.len() - 1])).shrink(1.0)).collect()
    }

    pub fn paint(&self, ui: &Ui, body: Rect, map: &Map, state: &State, cursor: Option<usize>) {
        let (painter, colours) = (ui.painter_at(body), Colours::of(ui));
        let (shown, in_sight) = (self.shown(), map.within(self.shown()));
        let mut byte = shown.start;
        while byte < shown.end {
            let role = in_sight.role(byte);
            let coloured = role.and_then(|role| Some((role, role.colour()?)));
            let (end, fill) = match coloured {
                Some((role, colour)) => {
                    let is_chosen = role.claim.part == state.focus().part;
                    (role.bytes().end, colours.wash(colour, if is_chosen { 0.3 } else { 0.12 }))
                }
                None if role.is_some() => (byte + 1, colours.wash(colours.control, 0.6)),
                None => (byte + 1, Color32::TRANSPARENT),
            };
            for rect in self.boxes(byte..end) {
                painter.rect_filled(rect, 3, fill);
            }
            byte = end;
        }
        let (hovered, selected) =
            (Stroke::new(1.0, colours.weak), Stroke::new(1.5, colours.accent()));
        for (target, stroke) in [(state.hover, hovered), (Some(state.target()), selected)] {
            let ranges = target.into_iter().flat_map(|target| map.bytes_of(target));
            for rect in ranges.flat_map(|range| self.boxes(range)) {
                painter.rect_stroke(rect, 3, stroke, StrokeKind::Middle);
            }
        }
        for rect in cursor.into_iter().flat_map(|byte| self.boxes(byte..byte + 1)) {
            painter.rect_filled(rect, 3, colours.strong);
        }
        self.paint_text(ui, body, state.settings.radix, cursor);
    }

    fn paint_text(&self, ui: &Ui, body: Rect, radix: Radix, cursor: Option<usize>) {
        let (painter, colours) = (ui.painter_at(body), Colours::of(ui));
        let letters = self.origin.x + ADDRESS_WIDTH + self.grid.length as f32 * CELL + GAP;
        let has_letters = letters + self.grid.length as f32 * LETTER + BAR_WIDTH <= body.right();
        for (byte, &value) in self.shown().zip(self.bytes) {
            let centre = self.cell(byte).center();
            let colour = match value {
                _ if cursor == Some(byte) => colours.panel,
                0 => colours.weak,
                _ => colours.text,
            };
            painter.text(centre, Align2::CENTER_CENTER, format!("{value:02X}"), MONO, colour);
            let column = self.grid.column_of(byte);
            if column == 0 || byte == 0 {
                let end = pos2(self.origin.x + ADDRESS_WIDTH - GAP, centre.y);
                painter.text(end, Align2::RIGHT_CENTER, radix.text(byte), MONO, colours.weak);
            }
            if has_letters {
                let letter = if value.is_ascii_graphic() { char::from(value) } else { '·' };
                let place = pos2(letters + column as f32 * LETTER, centre.y);
                painter.text(place, Align2::LEFT_CENTER, letter, MONO, colours.weak);
            }
        }
    }
}
