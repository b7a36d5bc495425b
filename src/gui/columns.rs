//! The control for what the numbers of a vertex are.

use egui::Ui;

use super::widgets::field;
use crate::listing::Columns;
use crate::listing::columns::{MOST_STRIDE, Role};
use crate::named::Named;

/// A menu for each of `shown`. A change goes into `stated`, which is None while they are guessed.
pub fn columns_field(ui: &mut Ui, shown: &Columns, stated: &mut Option<Columns>) {
    let mut wanted = shown.clone();
    field(ui, "Columns", "What the numbers of each vertex are, in order", |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (nth, role) in shown.0.iter().enumerate() {
                let menu = ui.menu_button(role.label(), |ui| {
                    if let Some(role) = roles(ui) {
                        wanted.0[nth] = role;
                    }
                    if shown.0.len() > 1 && ui.button("Remove").clicked() {
                        wanted.0.remove(nth);
                    }
                });
                menu.response.on_hover_text(role.help());
            }
            if shown.stride() < MOST_STRIDE {
                let menu = ui.menu_button("+", |ui| wanted.0.extend(roles(ui)));
                menu.response.accessible_name("Add a column").on_hover_text("Add a column");
            }
            if stated.is_none() {
                ui.weak("guessed");
            } else if ui.link("guess").on_hover_text("Go by the numbers again").clicked() {
                *stated = None;
            }
        });
    });
    if wanted != *shown {
        *stated = Some(wanted);
    }
}

fn roles(ui: &mut Ui) -> Option<Role> {
    let mut chosen = None;
    for &role in Role::ALL {
        let button = egui::Button::new(role.label()).shortcut_text(role.width().to_string());
        if ui.add(button).accessible_name(role.label()).on_hover_text(role.help()).clicked() {
            chosen = Some(role);
        }
    }
    chosen
}
