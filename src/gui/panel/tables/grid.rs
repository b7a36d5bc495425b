//! One table. Only its visible rows are formatted and drawn.

use std::ops::RangeInclusive;
use std::sync::{Arc, Weak};

use egui::{Align2, Event, Key, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2};

use super::cells::{self, Band};
use super::editor::Editor;
use super::id_of;
use super::rows::{Filter, Rows, lead_row, own_row, pick_of};
use super::sheet::{BAND_HEIGHT, CELL_GAP, Sheet};
use crate::gui::command::Command;
use crate::gui::menus;
use crate::gui::scroll::{BAR_WIDTH, Follower, LineScroll};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, ROW, SMALL};
use crate::gui::widgets::{keep_arrow_keys, letter_width, text_width};
use crate::inspection::MeshView;
use crate::inspection::tables::{Table, TableKind};
use crate::mesh::DrawId;
use crate::words::counted;

const MOST_COPIED: usize = 200_000;

/// The other end of a range of rows.
#[derive(Clone, Copy)]
struct Anchor {
    row: usize,
    /// Of the selection that it holds for.
    revision: u64,
}

impl Anchor {
    /// For the selection that this frame asks for.
    fn of_next(state: &State, row: usize) -> Self {
        Self { row, revision: state.selection.revision + 1 }
    }
}

#[derive(Default)]
pub struct Grid {
    pub wants_edit: bool,
    /// What the rows were found for.
    view: Weak<MeshView>,
    draw: DrawId,
    filter: Filter,
    rows: Rows,
    scroll: LineScroll,
    /// In characters. They only grow, so that columns hold still while scrolling.
    widths: Vec<usize>,
    follower: Follower,
    anchor: Option<Anchor>,
    editor: Option<Editor>,
}

impl Grid {
    pub fn is_editing(&self) -> bool {
        self.wants_edit || self.editor.is_some()
    }

    /// Returns whether the user turned to this table.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        table: Table,
        filter: Filter,
        is_active: bool,
        actions: &mut Actions,
    ) -> bool {
        let (colours, whole) = (Colours::of(ui), ui.max_rect());
        let bands = cells::bands(table);
        let band_height = if bands.is_empty() { 0.0 } else { BAND_HEIGHT };
        let body = whole.with_min_y(whole.top() + band_height + ROW);
        self.follow(state, table, filter, body.height());
        let own = ui
            .interact(whole, id_of(table.kind), Sense::focusable_noninteractive())
            .accessible_name(format!("Table of {}", table.kind));
        keep_arrow_keys(ui, own.id);
        let is_unclaimed = ui
            .memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
            && !egui::Popup::is_any_open(ui.ctx());
        if self.editor.is_none() && (own.has_focus() || is_active && is_unclaimed) {
            self.keys(ui, state, table, body.height(), actions);
        }
        if std::mem::take(&mut self.wants_edit) {
            self.editor = own_row(table, state.target())
                .and_then(|row| Editor::open(table, row, cells::editable(table).start));
            if let Some(editor) = &self.editor {
                self.scroll.reveal(self.rows.line_of(editor.row), body.height());
            }
        }

        let border = if own.has_focus() { colours.accent() } else { colours.line };
        ui.painter().rect(whole, 4, colours.bar, (1.0, border), egui::StrokeKind::Inside);
        let (lines, top) = self.scroll.update(ui, body, self.rows.len());
        let rows = Vec::from_iter(
            lines.map(|line| self.rows.at(line)).map(|row| (row, cells::shown(table, row))),
        );
        self.editor
            .take_if(|editor| !editor.is_new && !rows.iter().any(|(row, _)| *row == editor.row));
        let headings = cells::headings(table);
        let sheet = Sheet {
            state,
            table,
            edges: self.edges(ui, &headings, &bands, &rows),
            range: self.range(state, table),
        };
        let area = ScrollArea::horizontal()
            .id_salt("columns")
            .auto_shrink(false)
            .max_width(whole.width() - BAR_WIDTH);
        let was_clicked = area.show(ui, |ui| {
            let width =
                ui.available_width().max(sheet.edges.last().map_or(0.0, |edge| edge + CELL_GAP));
            let left = ui.allocate_space(vec2(width, whole.height())).1.left() + 1.0;
            let across =
                |top: f32, height: f32| Rect::from_min_size(pos2(left, top), vec2(width, height));
            sheet.paint_bands(ui, across(whole.top(), band_height), &bands);
            sheet.paint_cells(ui, across(body.top() - ROW, ROW), &headings, |_| colours.weak);
            ui.painter().hline(whole.x_range(), body.top(), (1.0, colours.line));
            ui.shrink_clip_rect(body.shrink(1.0));
            let mut was_clicked = false;
            for (nth, (row, cells)) in rows.iter().enumerate() {
                let rect = across(top + nth as f32 * ROW, ROW);
                was_clicked |= self.row(ui, &sheet, *row, cells, rect, actions);
            }
            was_clicked
        });
        if self.rows.len() == 0 {
            let text = if filter == Filter::All { "No rows" } else { "No rows of this kind" };
            ui.painter().text(body.center(), Align2::CENTER_CENTER, text, SMALL, colours.weak);
        }
        was_clicked.inner || own.has_focus()
    }

    /// Keeps the rows in step with the mesh, and the scroll position with the selection.
    fn follow(&mut self, state: &State, table: Table, filter: Filter, height: f32) {
        let view = state.view().map(Arc::downgrade).unwrap_or_default();
        let (is_refiltered, is_same_mesh) = (self.filter != filter, self.view.ptr_eq(&view));
        if !is_same_mesh {
            self.widths.clear();
        }
        if !is_same_mesh || self.draw != table.draw || is_refiltered {
            (self.view, self.draw, self.filter) = (view, table.draw, filter);
            self.rows = Rows::of(table, filter);
            self.editor = None;
        }
        if self.follower.has_moved(state) || is_refiltered {
            let first = match table.view.mesh.draws.get(table.draw.index()) {
                Some(draw) if table.kind == TableKind::Indices => draw.first as usize,
                _ => 0,
            };
            let row = lead_row(table, state.target()).unwrap_or(first);
            self.scroll.reveal(self.rows.line_of(row), height);
        }
    }

    fn edges(
        &mut self,
        ui: &Ui,
        headings: &[String],
        bands: &[Band],
        rows: &[(usize, Vec<String>)],
    ) -> Vec<f32> {
        self.widths.resize(headings.len(), 0);
        for cells in rows.iter().map(|(_, cells)| &cells[..]).chain([headings]) {
            for (width, cell) in self.widths.iter_mut().zip(cells) {
                *width = cell.chars().count().max(*width);
            }
        }
        let letter = letter_width(ui);
        let mut widths =
            Vec::from_iter(self.widths.iter().map(|&width| width as f32 * letter + CELL_GAP));
        // The columns of an attribute widen together until its band fits over them.
        for band in bands {
            let needed = text_width(ui, &band.text, SMALL) + CELL_GAP;
            let own = &mut widths[band.columns.clone()];
            let more = (needed - own.iter().sum::<f32>()).max(0.0) / own.len() as f32;
            own.iter_mut().for_each(|width| *width += more);
        }
        for column in 1..widths.len() {
            widths[column] += widths[column - 1];
        }
        widths
    }

    fn anchor(&self, state: &State) -> Option<usize> {
        let anchor = self.anchor.filter(|anchor| anchor.revision == state.selection.revision)?;
        Some(anchor.row)
    }

    fn range(&self, state: &State, table: Table) -> Option<RangeInclusive<usize>> {
        let row = own_row(table, state.target())?;
        let anchor = self.anchor(state).unwrap_or(row);
        Some(row.min(anchor)..=row.max(anchor))
    }

    fn select(
        &mut self,
        state: &State,
        table: Table,
        row: usize,
        extends: bool,
        actions: &mut Actions,
    ) {
        let anchor = self.anchor(state).or(own_row(table, state.target()));
        self.anchor = anchor.filter(|_| extends).map(|row| Anchor::of_next(state, row));
        actions.push(Action::Select(state.target().with(pick_of(table.kind, row))));
    }

    fn keys(&mut self, ui: &Ui, state: &State, table: Table, height: f32, actions: &mut Actions) {
        let Some(last) = self.rows.len().checked_sub(1) else { return };
        let page = (height / ROW) as usize;
        let present = own_row(table, state.target()).map(|row| self.rows.line_of(row));
        let mut line = present;
        for event in ui.input(|input| input.events.clone()) {
            let back = |by: usize| Some(line.map_or(0, |line| line.saturating_sub(by)));
            let on = |by: usize| Some(line.map_or(0, |line| last.min(line + by)));
            match event {
                Event::Copy => actions.push(self.copy(table, self.range(state, table))),
                Event::Key { key: Key::A, pressed: true, modifiers, .. } if modifiers.command => {
                    self.select(state, table, self.rows.at(0), false, actions);
                    self.anchor = Some(Anchor::of_next(state, self.rows.at(last)));
                }
                Event::Key { key, pressed: true, .. } => match key {
                    Key::ArrowUp => line = back(1),
                    Key::ArrowDown => line = on(1),
                    Key::PageUp => line = back(page),
                    Key::PageDown => line = on(page),
                    Key::Home => line = Some(0),
                    Key::End => line = Some(last),
                    _ => {}
                },
                _ => {}
            }
        }
        if let Some(line) = line.filter(|_| line != present) {
            let extends = ui.input(|input| input.modifiers.shift);
            self.select(state, table, self.rows.at(line), extends, actions);
        }
    }

    /// The rows of a range or, with none, the whole table under its headings.
    fn copy(&self, table: Table, range: Option<RangeInclusive<usize>>) -> Action {
        let lines = range.as_ref().map_or(0..self.rows.len(), |range| {
            self.rows.line_of(*range.start())
                ..self.rows.len().min(self.rows.line_of(*range.end()) + 1)
        });
        if lines.len() > MOST_COPIED {
            return Action::Say(format!(
                "{} are too many for the clipboard. Export the table as CSV.",
                counted(lines.len(), "row")
            ));
        }
        let headings = range
            .is_none()
            .then(|| table.headings().into_iter().map(crate::formats::table::inert).collect());
        let rows = headings
            .into_iter()
            .chain(lines.clone().map(|line| cells::exact(table, self.rows.at(line))));
        Action::Copy {
            what: counted(lines.len(), "row"),
            text: rows.map(|cells: Vec<String>| cells.join("\t") + "\n").collect(),
        }
    }

    /// Returns whether it was clicked.
    fn row(
        &mut self,
        ui: &mut Ui,
        sheet: &Sheet,
        row: usize,
        cells: &[String],
        rect: Rect,
        actions: &mut Actions,
    ) -> bool {
        let Sheet { state, table, .. } = *sheet;
        let is_selected = sheet.range.as_ref().is_some_and(|range| range.contains(&row));
        let response = ui.interact(rect, ui.scope_id().with(row), Sense::CLICK);
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::Role::Row,
                true,
                is_selected,
                cells.join(" ").trim_end(),
            )
        });
        sheet.paint_row(ui, row, cells, rect, is_selected);
        if response.hovered() {
            actions.push(Action::Hover(state.target().with(pick_of(table.kind, row))));
        }
        if response.clicked() || response.secondary_clicked() && !is_selected {
            self.select(state, table, row, ui.input(|input| input.modifiers.shift), actions);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.double_clicked())
        {
            let column =
                sheet.edges.partition_point(|edge| rect.left() + edge + CELL_GAP / 2.0 < pointer.x);
            let editable = cells::editable(table);
            let column = if editable.contains(&column) { column } else { editable.start };
            self.editor = Editor::open(table, row, column);
        }
        self.menu(&response, sheet, actions);
        if let Some(column) =
            self.editor.as_ref().filter(|editor| editor.row == row).map(|editor| editor.column)
        {
            let left = rect.left() + sheet.edges[column - 1] + 4.0;
            let cell = Rect::from_x_y_ranges(
                left..=(rect.left() + sheet.edges[column]).max(left + 96.0),
                rect.y_range(),
            );
            self.editor.take_if(|editor| editor.show(ui, table, cell, actions));
        }
        response.clicked()
    }

    fn menu(&self, response: &Response, sheet: &Sheet, actions: &mut Actions) {
        response.context_menu(|ui| {
            let copy = ui
                .ctx()
                .format_shortcut(&egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, Key::C));
            if ui.add(egui::Button::new("Copy").shortcut_text(copy)).clicked() {
                actions.push(self.copy(sheet.table, sheet.range.clone()));
            }
            if ui.button("Copy the whole table").clicked() {
                actions.push(self.copy(sheet.table, None));
            }
            let (copies, own): (&[Command], &[Command]) = match sheet.table.kind {
                TableKind::Indices => (
                    Command::CopyC.through(Command::CopyJavaScript),
                    Command::EditCell.through(Command::DeleteIndex),
                ),
                TableKind::Vertices => (&[], &[Command::EditCell]),
                TableKind::Triangles => (&[], &[Command::UpToHere]),
            };
            let common = [Command::FrameSelection, Command::ExportTable];
            menus::groups(ui, sheet.state, actions, &[copies, own, &common]);
        });
    }
}
