//! Paints the cells of a table.

use std::ops::RangeInclusive;

use egui::{Align2, Rect, Ui, pos2};

use super::cells::{self, Band, CORNERS_COLUMN, INDEX_COLUMN};
use super::rows::{is_in_group, is_related, own_row};
use crate::gui::state::State;
use crate::gui::theme::{Colours, MONO, SMALL};
use crate::inspection::tables::{Table, TableKind};
use crate::words::printable;

pub const CELL_GAP: f32 = 12.0;
pub const BAND_HEIGHT: f32 = 18.0;
/// A cell whose end is this far out of sight may still reach into it.
const WIDEST_CELL: f32 = 200.0;

/// How much of the accent a row has under it: the selected one, a corner or use of the selection,
/// and one of a group.
pub const SELECTED: f32 = 0.34;
pub const RELATED: f32 = 0.17;
pub const IN_GROUP: f32 = 0.08;

/// What the rows of one frame share.
pub struct Sheet<'a> {
    pub state: &'a State,
    pub table: Table<'a>,
    /// The right edge of each column, from the table's left.
    pub edges: Vec<f32>,
    pub range: Option<RangeInclusive<usize>>,
}

impl Sheet<'_> {
    /// Numbers stand to the right of their columns, and a kind to the left.
    pub fn paint_cells(
        &self,
        ui: &Ui,
        rect: Rect,
        cells: &[String],
        colour: impl Fn(usize) -> egui::Color32,
    ) {
        for (column, (cell, edge)) in cells.iter().zip(&self.edges).enumerate() {
            let is_kind = self.table.kind != TableKind::Vertices && column + 1 == cells.len();
            let (x, align) = if is_kind {
                (self.edges[column - 1] + CELL_GAP, Align2::LEFT_CENTER)
            } else {
                (*edge, Align2::RIGHT_CENTER)
            };
            if ui.clip_rect().x_range().expand(WIDEST_CELL).contains(rect.left() + x) {
                let place = pos2(rect.left() + x, rect.center().y);
                ui.painter().text(place, align, printable(cell), MONO, colour(column));
            }
        }
    }

    /// Each band's text stays in sight for as long as any of its columns is.
    pub fn paint_bands(&self, ui: &Ui, rect: Rect, bands: &[Band]) {
        let (colours, painter, seen) = (Colours::of(ui), ui.painter(), ui.clip_rect().x_range());
        for band in bands {
            let left = rect.left() + self.edges[band.columns.start - 1] + CELL_GAP;
            let right = rect.left() + self.edges[band.columns.end - 1];
            if right < seen.min || left > seen.max {
                continue;
            }
            let text = painter.layout_no_wrap(band.text.clone(), SMALL, colours.text);
            let x = (seen.min + CELL_GAP / 2.0).min(right - text.size().x).max(left);
            painter.galley(pos2(x, rect.bottom() - text.size().y - 1.0), text, colours.text);
            painter.hline(left..=right, rect.bottom(), (1.0, colours.line));
        }
    }

    pub fn paint_row(&self, ui: &Ui, row: usize, cells: &[String], rect: Rect, is_selected: bool) {
        let colours = Colours::of(ui);
        let painter = ui.painter();
        let Self { state, table, .. } = self;
        let is_of =
            |target| own_row(*table, target) == Some(row) || is_related(*table, target, row);
        let fill = if is_selected {
            Some(colours.accent().gamma_multiply(SELECTED))
        } else if is_of(state.target()) {
            Some(colours.accent().gamma_multiply(RELATED))
        } else if state.hover_here().is_some_and(is_of) {
            Some(colours.control)
        } else {
            is_in_group(*table, &state.selection.group, row)
                .then(|| colours.accent().gamma_multiply(IN_GROUP))
        };
        if let Some(fill) = fill {
            painter.rect_filled(rect, 0, fill);
        }
        let tint = cells::tint(colours, *table, row);
        if let Some(tint) = tint {
            painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 0, tint);
        }
        let is_idle = table.kind == TableKind::Vertices && table.view.census.uses[row] == 0;
        self.paint_cells(ui, rect, cells, |column| match (table.kind, column) {
            (TableKind::Indices, INDEX_COLUMN) | (TableKind::Triangles, CORNERS_COLUMN) => {
                tint.unwrap_or(colours.strong)
            }
            (TableKind::Vertices, 1..) if !is_idle => colours.text,
            (_, 1..) if column + 1 == cells.len() => tint.unwrap_or(colours.weak),
            _ => colours.weak,
        });

        if table.kind == TableKind::Indices {
            self.paint_notes(ui, row, rect);
        }
    }

    /// What a slot is to the selected triangle, at the right end of its row.
    fn paint_notes(&self, ui: &Ui, slot: usize, rect: Rect) {
        let Some((triangle, (slots, provoking))) = self.state.triangle().zip(self.state.slots())
        else {
            return;
        };
        let segment = self.table.view.census.assembly.segment_of(triangle.index());
        let parity = segment.parity(triangle.index()).filter(|_| slots[0].index() == slot);
        let mut notes = Vec::from_iter(parity.map(|parity| format!("{parity} start")));
        if provoking.is_some_and(|provoking| provoking.index() == slot) {
            notes.push("provoking".into());
        }
        let place = pos2(ui.clip_rect().right().min(rect.right()) - 6.0, rect.center().y);
        let accent = Colours::of(ui).accent();
        ui.painter().text(place, Align2::RIGHT_CENTER, notes.join(", "), SMALL, accent);
    }
}
