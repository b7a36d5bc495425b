//! The page of shortcuts, made from the commands themselves.

use egui::{ScrollArea, Ui};

use crate::gui::command::Command;
use crate::gui::widgets::{at_right, columns};

const POINTER: [(&str, &str); 7] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag, Shift+drag"),
    ("Zoom", "Scroll"),
    ("Move the light", "Ctrl+drag"),
    ("Select", "Click"),
    ("Frame, or edit a cell", "Double-click"),
    ("Select many rows", "Shift+click"),
];

const TABLES: [(&str, &str); 6] = [
    ("Move by a row", "Up, Down"),
    ("Move far", "Page keys, Home, End"),
    ("Select all rows", "Ctrl+A"),
    ("Copy the rows", "Ctrl+C"),
    ("Open what you have copied", "Ctrl+V"),
    ("Reach any control", "Tab"),
];

/// It floats over the page, so the page leaves room for it.
const SCROLL_BAR: f32 = 24.0;

/// For each column, its groups: a title, and the first and the last command.
const GROUPS: [&[(&str, Command, Command)]; 3] = [
    &[("File", Command::Open, Command::Quit), ("Edit", Command::Undo, Command::NextMesh)],
    &[("Step", Command::First, Command::Deselect), ("View", Command::Solid, Command::ShowAll)],
    &[
        ("Camera", Command::Fit, Command::ZoomOut),
        ("Window", Command::ShowVertices, Command::EndDiff),
    ],
];

pub fn show(ui: &mut Ui) {
    let line = |ui: &mut Ui, what: &str, how: &str| {
        ui.horizontal(|ui| {
            ui.label(what.trim_end_matches('…'));
            at_right(ui, |ui| ui.weak(how));
        });
    };
    let heading = |ui: &mut Ui, title: &str| {
        ui.add_space(8.0);
        ui.strong(title);
    };
    let commands = |ui: &mut Ui, title: &str, commands: &[Command]| {
        heading(ui, title);
        for command in commands.iter().filter(|command| command.shortcut().is_some()) {
            line(ui, command.label(), &command.keys(ui.ctx()));
        }
    };
    // Cmd on macOS.
    let control = ui.ctx().format_modifiers(egui::Modifiers::COMMAND);
    let height = (ui.ctx().content_rect().height() - 150.0).min(610.0);
    let area = ScrollArea::vertical().auto_shrink([false, true]);
    area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 0.0);
        ui.spacing_mut().interact_size.y = 16.0;
        ui.set_max_width(ui.available_width() - SCROLL_BAR);
        columns(ui, |[first, second, third]| {
            for (title, rows) in [("Pointer", &POINTER[..]), ("Tables and clipboard", &TABLES)] {
                heading(first, title);
                for (what, how) in rows.iter() {
                    line(first, what, &how.replace("Ctrl", &control));
                }
            }
            for (column, groups) in [first, second, third].into_iter().zip(GROUPS) {
                for &(title, from, to) in groups {
                    commands(column, title, from.through(to));
                }
            }
        });
    });
    if ui.horizontal(|ui| at_right(ui, |ui| ui.button("Close").clicked())).inner {
        ui.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_every_command() {
        let groups = GROUPS.concat();
        assert_eq!(
            Vec::from_iter(groups.iter().map(|(_, from, to)| from.through(*to))).concat(),
            Command::ALL
        );
    }
}
