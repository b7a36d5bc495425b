//! The menu bar.

use egui::{Button, Ui};

use super::command::Command;
use super::state::{Action, Actions, State, Successor};
use super::widgets::at_right;
use crate::examples::{Example, GROUPS};
use crate::words::{file_name, printable};

/// Menu rows for commands, with their shortcuts and, for switches, their state.
pub fn items(ui: &mut Ui, state: &State, actions: &mut Actions, commands: &[Command]) {
    groups(ui, state, actions, &[commands]);
}

/// Rows that all leave room for a tick, or none.
fn rows(
    ui: &mut Ui,
    state: &State,
    actions: &mut Actions,
    commands: &[Command],
    has_switches: bool,
) {
    for &command in commands {
        let shortcut = command.keys(ui.ctx());
        let tick = egui::RichText::new("✔").color(if command.is_on(state) == Some(true) {
            ui.visuals().text_color()
        } else {
            egui::Color32::TRANSPARENT
        });
        let button = if has_switches {
            Button::new((tick, command.label()))
        } else {
            Button::new(command.label())
        };
        let obstacle = command.obstacle(state);
        let response = ui
            .add_enabled(obstacle.is_none(), button.shortcut_text(shortcut))
            .accessible_name(command.label());
        if response.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
            actions.push(command.into());
        }
    }
}

/// Groups of commands with lines between them.
pub fn groups(ui: &mut Ui, state: &State, actions: &mut Actions, groups: &[&[Command]]) {
    let has_switches = groups.concat().iter().any(|command| command.is_on(state).is_some());
    for (nth, group) in groups.iter().enumerate() {
        if nth > 0 {
            ui.separator();
        }
        rows(ui, state, actions, group, has_switches);
    }
}

pub fn open_example(example: &Example) -> Action {
    Action::Open(Successor::Source(format!("example:{}", example.name).into()))
}

pub fn overlays(ui: &mut Ui, state: &State, actions: &mut Actions) {
    use Command as C;
    groups(ui, state, actions, &[C::Numbers.through(C::Grid), C::Cull.through(C::LeftHanded)]);
}

pub fn camera(ui: &mut Ui, state: &State, actions: &mut Actions) {
    groups(
        ui,
        state,
        actions,
        &[Command::Fit.through(Command::Orthographic), Command::Angled.through(Command::Bottom)],
    );
}

pub fn bar(ui: &mut Ui, state: &State, actions: &mut Actions) {
    use Command as C;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.menu_button("File", |ui| {
            items(ui, state, actions, C::Open.through(C::Scan));
            let recent = ui.add_enabled_ui(!state.settings.recent.is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| recent(ui, state, actions))
            });
            recent.inner.response.on_disabled_hover_text("No file has been opened yet");
            groups(
                ui,
                state,
                actions,
                &[
                    C::Reload.through(C::DiffSource),
                    C::Save.through(C::SaveAs),
                    C::Export.through(C::ExportPicture),
                    &[C::Quit],
                ],
            );
        });
        ui.menu_button("Edit", |ui| {
            let rest = [
                C::EditCell.through(C::GoTo),
                C::CopyBack.through(C::CopySource),
                C::CopyCode.through(C::RevertCode),
                C::Texture.through(C::RemovePart),
            ];
            groups(
                ui,
                state,
                actions,
                &[&[C::Undo.through(C::Redo), C::MendAll.through(C::DropEdits)], &rest[..]]
                    .concat(),
            );
        });
        ui.menu_button("Step", |ui| {
            groups(
                ui,
                state,
                actions,
                &[
                    C::First.through(C::Last),
                    C::Play.through(C::UpToHere),
                    C::NextDegenerate.through(C::Deselect),
                    C::NextPart.through(C::NextMesh),
                ],
            );
        });
        ui.menu_button("View", |ui| {
            groups(
                ui,
                state,
                actions,
                &[
                    C::Solid.through(C::Both),
                    C::UvView.through(C::EnlargeTables),
                    C::Isolate.through(C::ShowAll),
                    &[],
                ],
            );
            ui.menu_button("Overlays", |ui| overlays(ui, state, actions));
            ui.menu_button("Light", |ui| items(ui, state, actions, C::Flat.through(C::FixLight)));
            ui.menu_button("Camera", |ui| camera(ui, state, actions));
            ui.menu_button("Tabs", |ui| {
                items(ui, state, actions, C::ShowVertices.through(C::ShowDiff))
            });
            ui.menu_button("Theme", |ui| {
                items(ui, state, actions, C::SystemTheme.through(C::LightTheme))
            });
        });
        ui.menu_button("Examples", |ui| {
            for (name, examples) in GROUPS {
                ui.menu_button(name, |ui| {
                    let chosen = examples.iter().filter(|example| {
                        ui.button(example.title).on_hover_text(example.about).clicked()
                    });
                    actions.extend(chosen.map(open_example));
                });
            }
        });
        ui.menu_button("Help", |ui| {
            items(ui, state, actions, C::Palette.through(C::Dump));
            ui.separator();
            ui.weak(concat!("stripscope ", env!("CARGO_PKG_VERSION")));
        });
        at_right(ui, |ui| {
            let unsaved = if state.session.is_unsaved() { ", not saved" } else { "" };
            ui.add(
                egui::Label::new(
                    egui::RichText::new(format!("{}{unsaved}", printable(&state.session.title)))
                        .weak(),
                )
                .truncate(),
            );
        });
    });
}

fn recent(ui: &mut Ui, state: &State, actions: &mut Actions) {
    for path in &state.settings.recent {
        if ui.button(file_name(path)).on_hover_text(path.to_string_lossy()).clicked() {
            actions.push(Action::Open(Successor::Source(path.clone())));
        }
    }
}
