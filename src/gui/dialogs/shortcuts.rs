//! The page of shortcuts, made from the commands themselves.

use egui::{ScrollArea, Ui};

use crate::gui::command::Command;
use crate::gui::widgets::at_right;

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
        commands
            .iter()
            .filter_map(|command| Some((command.label(), command.shortcut()?)))
            .for_each(|(label, keys)| line(ui, label, &ui.ctx().format_shortcut(&keys)));
    };
    let height = (ui.ctx().content_rect().height() - 230.0).min(560.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::vec2(28.0, 0.0), 17.0);
        ui.set_width(ui.available_width() - 12.0);
        ui.columns_const(|[first, second, third]| {
            for (title, rows) in [("Pointer", &POINTER[..]), ("Tables", &TABLES)] {
                heading(first, title);
                rows.iter().for_each(|(what, how)| line(first, what, how));
            }
            commands(first, "Step", C::First.through(C::Deselect));
            commands(first, "Window", C::ShowVertices.through(C::Cancel));
            commands(second, "File", C::Open.through(C::Quit));
            commands(second, "Edit", C::Undo.through(C::NextMesh));
            commands(second, "View", C::Solid.through(C::Ribbon));
            commands(third, "Camera", C::Fit.through(C::ZoomOut));
        });
    });
    _ = ui.horizontal(|ui| at_right(ui, |ui| ui.button("Close").clicked().then(|| ui.close())));
}
