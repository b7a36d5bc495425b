//! The controls above the viewport.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, Slider, Ui};
use glam::DVec3;

use crate::gui::command::Command;
use crate::gui::menus;
use crate::gui::state::{Action, Actions, State};
use crate::gui::widgets::{field, tool};
use crate::mesh::Vertices;
use crate::named::Named;
use crate::render::Colouring;

/// In less, the buttons move closer so that an API's chip stays in their row.
const ROOMY: f32 = 640.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let menu = |ui: &mut Ui, label: &str, stays_open: bool, content: &mut dyn FnMut(&mut Ui)| {
        let closing = if stays_open {
            PopupCloseBehavior::CloseOnClickOutside
        } else {
            PopupCloseBehavior::CloseOnClick
        };
        let button = Button::new((label, egui::RichText::new("⏷").small().weak()))
            .frame_when_inactive(false);
        MenuButton::from_button(button)
            .config(MenuConfig::new().close_behavior(closing))
            .ui(ui, content)
            .0
            .accessible_name(label);
    };
    ui.take_available_width();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if ui.available_width() < ROOMY {
            ui.spacing_mut().button_padding.x = 4.0;
        }
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (command, label) in
            [(Command::Solid, "Solid"), (Command::Wireframe, "Wireframe"), (Command::Both, "Both")]
        {
            tool(ui, state, actions, command, label);
        }
        ui.add_space(10.0);
        menu(ui, "Colour", false, &mut |ui| colourings(ui, state, actions));
        menu(ui, "Overlays", true, &mut |ui| menus::overlays(ui, state, actions));
        menu(ui, "Light", true, &mut |ui| light(ui, state, actions));
        menu(ui, "Camera", false, &mut |ui| menus::camera(ui, state, actions));
        tool(ui, state, actions, Command::Fit, "Fit");
        tool(ui, state, actions, Command::UvView, "Uv");
        if state.has_motion() {
            tool(
                ui,
                state,
                actions,
                Command::Animate,
                if state.look.animated { "⏸ Pause" } else { "▶ Play" },
            );
        }
        if let Some(api) = state.session.api {
            let chip = ui
                .selectable_label(true, format!("{} ×", api.label()))
                .on_hover_text("The viewport follows this API's rules. Click to stop.");
            if chip.clicked() {
                actions.push(Action::SetApi(None));
            }
        }
    });
}

fn colourings(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let any = |has: fn(&Vertices) -> bool| {
        state.session.inspection.meshes().any(|view| has(&view.mesh.vertices))
    };
    for &colouring in Colouring::ALL {
        let lack = match colouring {
            Colouring::Checker if !any(|vertices| vertices.uvs().is_some()) => {
                Some("The mesh has no uvs")
            }
            Colouring::VertexColours if !any(|vertices| vertices.colors().is_some()) => {
                Some("The mesh has no colours")
            }
            _ => None,
        };
        let button = ui.add_enabled(
            lack.is_none(),
            Button::selectable(colouring == state.look.style.colouring, colouring.label()),
        );
        if button
            .on_hover_text(colouring.help())
            .on_disabled_hover_text(lack.unwrap_or_default())
            .clicked()
        {
            actions.push(state.colouring(colouring));
        }
    }
}

fn light(ui: &mut Ui, state: &State, actions: &mut Actions) {
    menus::items(ui, state, actions, Command::Flat.through(Command::FixLight));
    let mut look = state.look;
    let toward = look.style.light(&look.camera);
    let mut around = toward.x.atan2(toward.z).to_degrees();
    let mut above = toward.y.asin().to_degrees();
    let mut slide = |label: &str, value: &mut f64, reach: f64| {
        field(ui, label, "", |ui| {
            ui.add(
                Slider::new(value, -reach..=reach)
                    .clamping(egui::SliderClamping::Edits)
                    .suffix("°")
                    .max_decimals(0),
            )
            .changed()
        })
    };
    if slide("Around", &mut around, 180.0) | slide("Above", &mut above, 89.0) {
        let (around, above) = (around.to_radians(), above.to_radians());
        look.style.sun =
            Some(DVec3::new(around.sin() * above.cos(), above.sin(), around.cos() * above.cos()));
        actions.push(Action::SetLook(look));
    }
    let key = ui.ctx().format_modifiers(egui::Modifiers::COMMAND);
    ui.weak(format!("Or hold {key} and drag in the viewport."));
}
