//! The chosen draw's arguments, to experiment with.

use egui::{DragValue, Ui};

use crate::gui::state::{Action, Actions, State};
use crate::gui::widgets::{choice, field, pick, remark};
use crate::mesh::{BufferId, Draw, Edit, IndexType};
use crate::named::Named;
use crate::words::printable;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let id = state.focus().draw;
    let Some((view, &stated)) =
        state.view().and_then(|view| Some((view, view.stated.get(id.index())?)))
    else {
        remark(ui, "This part has no draws.");
        return;
    };
    let (mut draw, stream) = (stated, view.mesh.stream(&stated));
    let mut edit = |label: &str, edit: Edit| {
        actions.push(Action::Edit { label: label.into(), edits: vec![edit] })
    };
    if let Some(material) = view.mesh.material_label(&stated) {
        field(ui, "Material", "A layout never joins draws of different materials", |ui| {
            ui.label(printable(&material))
        });
    }
    field(ui, "Topology", "How the GPU groups the indices", |ui| {
        choice(ui, "Draw topology", 140.0, &mut draw.topology)
    });
    match draw.buffer.zip(view.mesh.buffer_of(&stated)) {
        None => field(ui, "Indices", "", |ui| {
            ui.weak("None");
            if ui.button("Add a buffer that draws the same").clicked() {
                edit("Add indices", Edit::AddIndices { draw: id });
            }
        }),
        Some((buffer, own)) => {
            field(ui, "Index type", "The type that the draw reads the buffer's bytes as", |ui| {
                index_type(ui, buffer, own.index_type, &mut edit)
            });
            field(ui, "Restart", "The index value that ends a strip and begins another", |ui| {
                restart(ui, &mut draw.restart, own.index_type);
                let imposed =
                    state.session.api.filter(|_| view.mesh.draw(id).restart != stated.restart);
                if let Some(api) = imposed {
                    ui.weak(format!("{} overrides this", api.label()));
                }
            });
        }
    }
    let speed = (stream.available as f64 / 400.0).max(0.1);
    field(ui, "First", "The first slot that is drawn", |ui| {
        let (mut first, skipped) = (draw.own_first(), draw.origin.skipped_slots);
        if ui.add(DragValue::new(&mut first).speed(speed)).changed() {
            draw.first = first.saturating_sub(skipped);
        }
    });
    field(ui, "Count", "How many slots are drawn", |ui| {
        let mut count = draw.count.unwrap_or(stream.slots.len() as u32);
        if ui.add(DragValue::new(&mut count).speed(speed)).changed() {
            draw.count = Some(count);
        }
        let mut is_all = draw.count.is_none();
        if ui.checkbox(&mut is_all, "All the rest").changed() {
            draw.count = (!is_all).then_some(count);
        }
    });
    field(ui, "Base vertex", "Added to every index, after restart is compared", |ui| {
        let added = if view.drawn.is_some() { draw.origin.added_base } else { 0 };
        let mut base = draw.base_vertex.saturating_sub(added);
        if ui.add(DragValue::new(&mut base).speed(0.1)).changed() {
            draw.base_vertex = base.saturating_add(added);
        }
    });
    if draw != stated {
        edit(&describe(&stated, &draw), Edit::SetDraw { draw: id, to: draw });
    }
}

fn index_type(ui: &mut Ui, buffer: BufferId, present: IndexType, mut edit: impl FnMut(&str, Edit)) {
    let mut index_type = present;
    let options =
        IndexType::ALL.iter().map(|&own| (own, own.label(), "Reads the same bytes as this type"));
    if pick(ui, "Read as", 56.0, &mut index_type, options) {
        edit(&format!("Read the indices as {index_type}"), Edit::Reread { buffer, index_type });
    }
    ui.menu_button("Convert", |ui| {
        for &index_type in IndexType::ALL.iter().filter(|&&other| other != present) {
            if ui.button(format!("Store the same values as {index_type}")).clicked() {
                let label = format!("Convert the indices to {index_type}");
                edit(&label, Edit::Convert { buffer, index_type });
            }
        }
        if ui.button("Swap the byte order").clicked() {
            edit("Swap the byte order", Edit::SwapBytes { buffer });
        }
    });
}

fn restart(ui: &mut Ui, value: &mut Option<u32>, index_type: IndexType) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, "On").changed() {
        *value = is_on.then_some(index_type.largest());
    }
    if let Some(value) = value {
        ui.add(DragValue::new(value));
    }
}

fn describe(old: &Draw, new: &Draw) -> String {
    let changes = [
        ("topology", old.topology != new.topology),
        ("restart", old.restart != new.restart),
        ("first slot", old.first != new.first),
        ("count", old.count != new.count),
    ];
    let changed = changes.into_iter().find(|&(_, has_changed)| has_changed);
    format!("Change the draw's {}", changed.map_or("base vertex", |(name, _)| name))
}
