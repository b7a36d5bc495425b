//! The status bar: what is under the pointer or selected, progress, and the last message.

use egui::{Label, RichText, Ui};

use super::command::Command;
use super::dock::Tab;
use super::state::{Actions, State};
use super::widgets::{at_left, at_right, tool};

pub fn show(ui: &mut Ui, state: &State, progress: Option<&str>, actions: &mut Actions) {
    let line = |ui: &mut Ui| {
        if let Some(progress) = progress {
            tool(ui, state, actions, Command::Cancel, "Cancel");
            ui.strong(format!("{progress}…"));
        }
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() * 0.45);
            ui.add(Label::new(&state.message).truncate());
        });
        // The ribbon has its own sentence on the selection.
        let selected = Some(state.target()).filter(|_| state.shown_tab() != Some(Tab::Ribbon));
        let hover = state.hover.or(selected).and_then(|hover| {
            let text = hover.describe(state.view_of(hover.focus)?)?;
            Some(if state.has_meshes() {
                format!("{}: {text}", state.label_of(hover.focus))
            } else {
                text
            })
        });
        let palette = Command::Palette.keys(ui.ctx());
        let hint = || {
            RichText::new(format!(
                "Drag to orbit, right-drag to pan, scroll to zoom, click to select. {palette} \
                 finds any command."
            ))
            .weak()
        };
        at_left(ui, |ui| ui.add(Label::new(hover.map_or_else(hint, RichText::new)).truncate()));
    };
    ui.horizontal(|ui| at_right(ui, line));
}
