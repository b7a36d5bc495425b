//! Typing into one cell.

use egui::{Key, Rect, TextEdit, Ui};

use super::{cells, id_of};
use crate::gui::state::Actions;
use crate::gui::theme::MONO;
use crate::gui::widgets::select_all;
use crate::inspection::tables::{Table, TableKind};

pub struct Editor {
    pub row: usize,
    pub column: usize,
    /// It has yet to take the keyboard.
    pub is_new: bool,
    text: String,
    complaint: Option<String>,
}

impl Editor {
    /// None for a column that cannot be edited.
    pub fn open(table: Table, row: usize, column: usize) -> Option<Self> {
        if !cells::editable(table).contains(&column) {
            return None;
        }
        let text = cells::exact(table, row).swap_remove(column);
        Some(Self { row, column, text, is_new: true, complaint: None })
    }

    /// Returns whether it has closed.
    pub fn show(&mut self, ui: &mut Ui, table: Table, rect: Rect, actions: &mut Actions) -> bool {
        let id = id_of(table.kind).with("editor");
        let is_new = std::mem::take(&mut self.is_new);
        if is_new {
            select_all(ui, id, &self.text);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui
            .place(rect, TextEdit::singleline(&mut self.text).id(id).font(MONO))
            .accessible_name("New value");
        match (&self.complaint, table.kind) {
            (Some(complaint), _) => field
                .show_tooltip_ui(|ui| _ = ui.colored_label(ui.visuals().error_fg_color, complaint)),
            (None, TableKind::Indices) => {
                field.show_tooltip_text("One index, or several to insert the others")
            }
            _ => {}
        }
        if is_new || ui.memory(|memory| memory.has_focus(id)) {
            return false;
        }
        let (is_entered, is_abandoned) =
            ui.input(|input| (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape)));
        match cells::typed(table, self.row, self.column, &self.text) {
            Err(complaint) if is_entered => {
                (self.complaint, self.is_new) = (Some(complaint.to_string()), true)
            }
            Ok(action)
                if !is_abandoned && self.text != cells::exact(table, self.row)[self.column] =>
            {
                actions.push(action)
            }
            _ => {}
        }
        ui.ctx().request_repaint();
        !self.is_new
    }
}
