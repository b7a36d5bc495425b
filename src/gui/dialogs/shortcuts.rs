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

const TABLES: [(&str, &str); 5] = [
    ("Move by a row", "Up, Down"),
    ("Move far", "Page keys, Home, End"),
    ("Select all rows", "Ctrl+A"),
    ("Copy the rows", "Ctrl+C"),
    ("Reach any control", "Tab"),
];

pub fn show(ui: &mut Ui) {
    use Command as C;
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
    let height = (ui.ctx().content_rect().height() - 190.0).min(610.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 0.0);
        ui.spacing_mut().interact_size.y = 16.0;
        ui.set_width(ui.available_width() - 12.0);
        columns(ui, |[first, second, third]| {
            for (title, rows) in [("Pointer", &POINTER[..]), ("Tables", &TABLES)] {
                heading(first, title);
                for (what, how) in rows.iter() {
                    line(first, what, &how.replace("Ctrl", &control));
                }
            }
            commands(first, "Step", C::First.through(C::Deselect));

            commands(second, "File", C::Open.through(C::Quit));
            commands(second, "Edit", C::Undo.through(C::NextMesh));
            commands(second, "View", C::Solid.through(C::Ribbon));
            commands(third, "Camera", C::Fit.through(C::ZoomOut));
            commands(third, "Window", C::ShowVertices.through(C::Cancel));
        });
    });
    if ui.horizontal(|ui| at_right(ui, |ui| ui.button("Close").clicked())).inner {
        ui.close();
    }
}
