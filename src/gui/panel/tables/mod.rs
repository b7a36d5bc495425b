//! The vertex, index and triangle tables, with their filter and go-to field.

mod cells;
mod editor;
mod grid;
mod loop_line;
mod rows;
mod sheet;
mod threes;

use egui::{Button, Id, TextEdit, Ui, UiBuilder};
use grid::Grid;
use loop_line::LoopLine;
pub use rows::Filter;
use threes::Threes;

use crate::gui::command::Command;
use crate::gui::selection::Pick;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{GAP, MONO};
use crate::gui::widgets::{at_right, pick, remark, tool};
use crate::inspection::MeshView;
use crate::inspection::tables::TableKind;
use crate::words::grouped;

/// Of the index table, where it stands beside the vertex table.
const PAIRED_WIDTH: f32 = 350.0;

pub fn id_of(kind: TableKind) -> Id {
    Id::unique(("table", kind))
}

pub struct Tables {
    pub filter: Filter,
    /// The table that keys act on.
    pub active: TableKind,
    grids: [Grid; 3],
    /// A list's indices show three slots to a row.
    in_threes: bool,
    threes: Threes,
    loop_line: LoopLine,
    go_to: String,
    wants_focus: bool,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            filter: Filter::All,
            active: TableKind::Indices,
            grids: Default::default(),
            in_threes: false,
            threes: Threes::default(),
            loop_line: LoopLine::default(),
            go_to: String::new(),
            wants_focus: false,
        }
    }
}

impl Tables {
    pub fn focus_go_to(&mut self) {
        self.wants_focus = true;
    }

    /// Starts to edit the selected vertex or slot, and returns the table that it is in.
    pub fn edit_selected(&mut self, state: &State) -> TableKind {
        let kind = if matches!(state.target().pick, Some(Pick::Vertex(_))) {
            TableKind::Vertices
        } else {
            TableKind::Indices
        };
        self.grids[kind as usize].wants_edit = true;
        kind
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, kinds: &[TableKind], actions: &mut Actions) {
        let Some(view) = state.view() else {
            remark(ui, "This part has no mesh.");
            return;
        };
        ui.horizontal(|ui| {
            self.go_to_field(ui, state, view, actions);
            if kinds != [TableKind::Vertices] {
                let options = Filter::options(&view.census, self.filter);
                pick(ui, "Filter", 136.0, &mut self.filter, options);
            }
            at_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                if kinds.contains(&TableKind::Indices) {
                    tool(ui, state, actions, Command::DeleteIndex, "Delete");
                    tool(ui, state, actions, Command::InsertIndex, "Insert");
                }
                if kinds != [TableKind::Triangles] {
                    tool(ui, state, actions, Command::EditCell, "Edit");
                }
            });
        });
        let list = threes::slots(state.target().table(TableKind::Indices, view), self.filter);
        if kinds.contains(&TableKind::Indices) {
            self.loop_line.follow(view, state.focus().draw);
            self.above_indices(ui, list.is_some());
        }
        let (whole, _) = ui.allocate_exact_size(
            ui.available_size().max(egui::vec2(0.0, 44.0)),
            egui::Sense::hover(),
        );
        let (left, right) = whole.split_left_right_at_x(whole.right() - PAIRED_WIDTH);
        let rects = if kinds.len() == 1 {
            vec![whole]
        } else {
            vec![left.with_max_x(left.right() - GAP), right]
        };
        for (&kind, rect) in kinds.iter().zip(rects) {
            let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(kind));
            let table = state.target().table(kind, view);
            // A cell is edited in the table of single slots.
            let grid = &mut self.grids[kind as usize];
            let is_in_threes = kind == TableKind::Indices && self.in_threes && !grid.is_editing();
            if let Some(slots) = list.clone().filter(|_| is_in_threes) {
                grid.wants_edit = self.threes.show(&mut ui, state, table, slots, actions);
            } else if grid.show(&mut ui, state, table, self.filter, kind == self.active, actions) {
                self.active = kind;
            }
        }
    }

    /// The choice of three slots to a row, and the loop that wrote the chosen draw.
    fn above_indices(&mut self, ui: &mut Ui, is_list: bool) {
        if self.loop_line.is_empty() && !is_list {
            return;
        }
        ui.horizontal_top(|ui| {
            if is_list {
                let toggle = Button::new("In threes").selected(self.in_threes);
                self.in_threes ^= ui.add(toggle).on_hover_text("Three slots to a row").clicked();
            }
            self.loop_line.show(ui);
        });
    }

    fn go_to_field(&mut self, ui: &mut Ui, state: &State, view: &MeshView, actions: &mut Actions) {
        let noun = match self.active {
            TableKind::Vertices => "vertex",
            TableKind::Indices => "slot",
            TableKind::Triangles => "triangle",
        };
        let hint = egui::RichText::new(format!("Go to {noun}")).text_style(egui::TextStyle::Body);
        let edit = TextEdit::singleline(&mut self.go_to).desired_width(96.0).font(MONO);
        let field = ui.add(edit.hint_text(hint)).accessible_name("Go to");
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        if !(field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))) {
            return;
        }
        let rows = state.target().table(self.active, view).rows();
        let digits = std::mem::take(&mut self.go_to).replace([',', '_', ' '], "");
        match digits.parse().ok().filter(|row| rows.contains(row)) {
            Some(row) => {
                self.filter = Filter::All;
                actions.push(Action::Select(state.target().with(rows::pick_of(self.active, row))));
            }
            None if rows.is_empty() => actions.push(Action::Say("This table is empty.".into())),
            None => actions.push(Action::Say(format!(
                "Type a {noun} from {} to {}.",
                grouped(rows.start),
                grouped(rows.end - 1)
            ))),
        }
    }
}
