//! The counts of the chosen part, and of the mesh that the tables show.

use egui::{Label, RichText, Ui};

use crate::analysis::Class;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::Colours;
use crate::gui::widgets::{at_left, at_right};
use crate::mesh::MeshId;
use crate::words::{counted, grouped};

/// Names the mesh that the tables below it are of, where there are several.
pub fn of_mesh(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some((view, built)) = state.view().zip(state.built()).filter(|_| state.has_meshes()) else {
        return;
    };
    let (focus, meshes, totals) = (state.focus(), built.meshes.len(), view.census.totals);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (sign, name, step) in [("⏴", "Previous mesh", meshes - 1), ("⏵", "Next mesh", 1)] {
            let button = egui::Button::new(sign).frame_when_inactive(false);
            if meshes > 1 && ui.add(button).accessible_name(name).on_hover_text(name).clicked() {
                let next = MeshId::new((focus.mesh.index() + step) % meshes);
                actions.push(Action::ChooseMesh(focus.part, next));
            }
        }
        at_right(ui, |ui| {
            let counts =
                [counted(totals.vertices, "vertex"), counted(totals.triangles, "triangle")];
            ui.weak(counts.join(", "));
            at_left(ui, |ui| {
                ui.add(Label::new(RichText::new(state.mesh_label()).strong()).truncate())
            });
        });
    });
}

/// The counts, which are also the key to the colours of the classes.
pub fn of_part(ui: &mut Ui, state: &State) {
    let Some(built) = state.built() else { return };
    let (totals, meshes) = (built.totals(), built.meshes.len());
    let colours = Colours::of(ui);
    let line = |ui: &mut Ui, items: &[(String, egui::Color32, &str)]| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(12.0, 0.0);
            for (text, colour, help) in items.iter() {
                ui.add(Label::new(RichText::new(text).color(*colour)).extend())
                    .on_hover_text(*help);
            }
        });
    };
    let item =
        |count: usize, noun: &str, help: &'static str| (counted(count, noun), colours.strong, help);
    let mut items = vec![
        item(totals.vertices, "vertex", "In the vertex buffer, used or not"),
        item(totals.indices, "index", "Slots in the index buffers, restart values included"),
        item(totals.triangles, "triangle", "All that the GPU assembles, degenerates included"),
    ];
    if meshes > 1 {
        let help = "These counts are of the whole file. The tables below are of one mesh.";
        items.insert(0, (format!("All {}:", counted(meshes, "mesh")), colours.weak, help));
    }
    if totals.draws != meshes.max(1) {
        items.push(item(totals.draws, "draw", "Draw calls"));
    }
    ui.add_space(2.0);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        line(ui, &items);
        let classes = [
            (Class::Real, totals.real, "real", "Triangles that draw something"),
            (
                Class::RepeatedIndex,
                totals.repeated_index,
                "with a repeated index",
                "Stitches, parity pads, swaps and strays",
            ),
            (
                Class::ZeroArea,
                totals.zero_area,
                "with no area",
                "Three different indices, but coincident or collinear corners",
            ),
            (Class::OutOfRange, totals.out_of_range, "out of range", "A corner is not a vertex"),
        ];
        let present =
            classes.into_iter().filter(|&(class, count, ..)| count > 0 || class == Class::Real);
        let items = present.map(|(class, count, words, help)| {
            (format!("{} {words}", grouped(count)), colours.class(class), help)
        });
        line(ui, &Vec::from_iter(items));
    });
}
