//! Modal dialogs. One shows at a time, with a file chooser over it if it asks for one.

mod chooser;
mod dump;
mod export;
mod export_plan;
mod packing;
mod palette;
mod paste;
mod shortcuts;
mod typed_path;

pub use chooser::{Chooser, Purpose};
use egui::{Id, Modal, Ui};
pub use export::{ExportHabits, ReadyExport};

use super::selection::Focus;
use super::state::{Action, Actions, State, Successor};
use super::theme::{Colours, GAP};
use super::widgets::{at_right, primary, remark};
use super::worker::Waker;
use crate::analysis::guess::pasted::Pasted;
use crate::document::PasteSource;
use crate::words::printable;

pub enum Dialog {
    Unsaved(Successor),
    Paste(Box<paste::PasteDialog>),
    Dump(dump::DumpDialog),
    Export(Box<export::ExportDialog>),
    Palette(palette::Palette),
    Shortcuts,
}

impl Dialog {
    pub fn paste(pasted: Pasted, waker: &Waker) -> Self {
        Self::Paste(Box::new(paste::PasteDialog::new(pasted, waker)))
    }

    /// For the chosen part's own paste, which it then replaces.
    pub fn repaste(source: &PasteSource, waker: &Waker) -> Self {
        Self::Paste(Box::new(paste::PasteDialog::reopened(source, waker)))
    }

    pub fn dump(state: &State) -> Self {
        Self::Dump(dump::DumpDialog::new(state))
    }

    /// Of everything, or of the mesh `alone`.
    pub fn export(state: &State, alone: Option<Focus>, waker: &Waker) -> Self {
        Self::Export(Box::new(export::ExportDialog::new(state, alone, waker)))
    }

    /// Returns whether it has closed.
    pub fn show(&mut self, ui: &Ui, state: &State, actions: &mut Actions) -> bool {
        match self {
            Self::Unsaved(successor) => {
                modal(ui, "Save your work?", 400.0, |ui| unsaved(ui, state, successor, actions))
            }
            Self::Paste(dialog) => {
                modal(ui, "Paste code or arrays", 800.0, |ui| dialog.show(ui, state, actions))
            }
            Self::Dump(dialog) => {
                modal(ui, "Dump a running program's buffers", 860.0, |ui| dialog.show(ui, actions))
            }
            Self::Export(dialog) => {
                modal(ui, "Export", 500.0, |ui| dialog.show(ui, state, actions))
            }
            Self::Palette(palette) => {
                modal(ui, "Commands", 480.0, |ui| palette.show(ui, state, actions))
            }
            Self::Shortcuts => modal(ui, "Shortcuts", 900.0, shortcuts::show),
        }
    }
}

/// Returns whether it has closed, by `ui.close()` or Esc. A click beside it does not close it, as
/// that would lose what was typed.
fn modal(ui: &Ui, title: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let (ctx, id, colours) = (ui.ctx(), Id::unique(title), Colours::of(ui));
    let room = ctx.content_rect().size();
    // Held by its top, so that it does not jump as its content grows.
    // Below the layer of menus, or one that was opened in an earlier dialog would open behind it.
    let area = Modal::default_area(id)
        .order(egui::Order::Middle)
        .anchor(egui::Align2::CENTER_TOP, [0.0, ((room.y - 600.0) * 0.4).max(8.0)]);
    let frame =
        egui::Frame::popup(ui.style()).inner_margin(16).corner_radius(8).fill(colours.panel);
    let shown = Modal::new(id).area(area).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(room.x - 56.0));
        ui.label(egui::RichText::new(title).heading().strong());
        ui.add_space(GAP / 2.0);
        content(ui);
    });
    let is_escaped =
        || ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    shown.response.should_close() || shown.is_top_modal && !shown.any_popup_open && is_escaped()
}

/// The last row of a dialog: its one leading button, disabled by `obstacle`, and Cancel. Returns
/// whether the first was pressed.
fn buttons(ui: &mut Ui, label: &str, obstacle: Option<&str>, more: impl FnOnce(&mut Ui)) -> bool {
    ui.add_space(GAP);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 4.0);
        let button = ui
            .add_enabled(obstacle.is_none(), primary(ui, label))
            .on_disabled_hover_text(obstacle.unwrap_or_default());
        let is_confirmed = button.clicked()
            || obstacle.is_none()
                && ui.input_mut(|input| {
                    input.consume_key(egui::Modifiers::COMMAND, egui::Key::Enter)
                });
        if ui.button("Cancel").clicked() || is_confirmed {
            ui.close();
        }
        more(ui);
        is_confirmed
    };
    ui.horizontal(|ui| at_right(ui, row)).inner
}

fn unsaved(ui: &mut Ui, state: &State, successor: &Successor, actions: &mut Actions) {
    ui.label(format!("Your work on {} is not saved.", printable(&state.session.title)));
    if state.session.path.is_none() {
        remark(ui, "Save writes a .stripscope document, and changes no other file.");
    }
    let discard = |ui: &mut Ui| {
        if ui.button("Discard").clicked() {
            actions.push(Action::Replace(successor.clone()));
            ui.close();
        }
    };
    if buttons(ui, if state.session.path.is_some() { "Save" } else { "Save…" }, None, discard) {
        actions
            .push(Action::Save { path: state.session.path.clone(), then: Some(successor.clone()) });
    }
}
