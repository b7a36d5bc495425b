//! The chosen part's name, texture and transform.

use egui::{DragValue, TextEdit, Ui};
use glam::DVec3;

use super::source::PICKER_WIDTH;
use crate::document::{Pattern, TextureChoice};
use crate::gui::dialogs::Purpose;
use crate::gui::state::{Action, Actions, State};
use crate::gui::widgets::{complaint, field, pick, remark};
use crate::named::Named;
use crate::words::file_name;

const REACH: std::ops::RangeInclusive<f64> = -1e18..=1e18;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let (old, mut part) = (state.part(), state.part().clone());
    field(ui, "Name", "", |ui| ui.add(TextEdit::singleline(&mut part.name).desired_width(172.0)));
    field(ui, "Texture", "It shows under Colour: Surface", |ui| {
        let mut options = vec![(TextureChoice::Own, "Its own, if any".to_owned(), "")];
        for &pattern in Pattern::ALL {
            options.push((TextureChoice::Pattern(pattern), pattern.label().to_owned(), ""));
        }
        if let TextureChoice::File(path) = &old.texture {
            options.push((old.texture.clone(), file_name(path), ""));
        }
        pick(ui, "Texture picker", PICKER_WIDTH, &mut part.texture, options);
        if ui.button("Image…").on_hover_text("Your own PNG or JPEG").clicked() {
            actions.push(Action::Ask(Purpose::Texture));
        }
    });
    if let Some(Err(cause)) =
        state.session.inspection.textures.get(state.focus().part.index()).map(|own| &own.material)
    {
        complaint(ui, cause);
    } else if part.texture != TextureChoice::Own
        && state.view().is_some_and(|view| view.mesh.vertices.uvs().is_none())
    {
        remark(ui, "This mesh has no uvs, so a texture cannot show on it.");
    }
    let place = &mut part.placement;
    let step = state.session.bounds.diagonal().max(1e-9) / 300.0;
    vector(ui, "Position", "", &mut place.translation, step);
    vector(ui, "Rotation", "Degrees about x, then y, then z", &mut place.rotation, 0.5);
    vector(ui, "Scale", "A negative number mirrors the part", &mut place.scale, 0.01);
    field(ui, "Motion", "Degrees a second about its own y axis, and about the scene's", |ui| {
        for (speed, name) in [(&mut place.spin, "spin "), (&mut place.orbit, "orbit ")] {
            ui.add(DragValue::new(speed).range(-720.0..=720.0).prefix(name).suffix("°/s"));
        }
    });
    if part != *old {
        let label = if part.name != old.name {
            "Rename"
        } else if part.texture != old.texture {
            "Texture"
        } else {
            "Place"
        };
        actions.push(state.changing(label, |own| *own = part));
    }
}

fn vector(ui: &mut Ui, label: &str, help: &str, vector: &mut DVec3, speed: f64) {
    field(ui, label, help, |ui| {
        ui.spacing_mut().interact_size.x = 72.0;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let mut value = vector[axis];
            let drag = DragValue::new(&mut value)
                .speed(speed)
                .range(REACH)
                .clamp_existing_to_range(false)
                .prefix(format!("{name} "));
            if ui.add(drag).accessible_name(format!("{label} {name}")).changed()
                && value.is_finite()
            {
                vector[axis] = value;
            }
        }
    });
}
