//! The layout picker.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Checkbox, DragValue, PopupCloseBehavior, Ui};

use crate::gui::state::{Actions, State};
use crate::gui::widgets::{complaint, field, optional, pick};
use crate::layout::{Effort, Layout, LayoutOptions};
use crate::named::Named;

const UNINDEXED: &str = "Repeats vertices in place of indices.";

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let mut options = state.part().layout;
    layout_fields(ui, &mut options);
    if options != state.part().layout {
        actions.push(state.laying_out(options));
    }
    if let Some(unapplied) = state.built().and_then(|built| built.unapplied.as_ref()) {
        complaint(ui, unapplied);
    }
}

pub fn layout_fields(ui: &mut Ui, options: &mut LayoutOptions) {
    field(ui, "Layout", "The same triangles, in other buffers", |ui| {
        let mut layouts = Layout::ALL.to_vec();
        layouts.sort_by_key(|layout| layout.is_strip());
        let indexed = layouts
            .iter()
            .map(|&layout| ((layout, false), layout.label().to_owned(), layout.help()));
        let expanded = Layout::ALL.iter().filter(|&&layout| {
            matches!(layout, Layout::List | Layout::Strip | Layout::Strips)
                || options.unindexed && layout == options.layout
        });
        let all = Vec::from_iter(indexed.chain(expanded.map(|&layout| {
            ((layout, true), format!("{} (unindexed)", layout.label()), UNINDEXED)
        })));
        let mut chosen = (options.layout, options.unindexed);
        pick(ui, "Layout picker", 124.0, &mut chosen, all);
        (options.layout, options.unindexed) = chosen;
        let index_type = ui.add_enabled_ui(!options.unindexed, |ui| {
            optional(ui, "Index type", 84.0, &mut options.index_type, "Any type")
        });
        index_type.response.on_disabled_hover_text("An unindexed layout has no indices");
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("More").config(config).ui(ui, |ui| more(ui, options));
    });
    if options.layout.is_strip() {
        field(ui, "Effort", "Which stripifier makes the strips", |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for &effort in Effort::ALL.iter() {
                ui.selectable_value(&mut options.effort, effort, effort.label())
                    .on_hover_text(effort.help());
            }
        });
    }
}

fn more(ui: &mut Ui, options: &mut LayoutOptions) {
    ui.checkbox(&mut options.weld, "Weld equal vertices")
        .on_hover_text("Strips need shared vertices, which STL and other unindexed meshes lack");
    ui.checkbox(&mut options.split, "Split into 16-bit draws")
        .on_hover_text("For a mesh of more than 65,535 vertices; each draw gets a base vertex");
    ui.checkbox(&mut options.drop_zero_area, "Drop triangles with no area")
        .on_hover_text("In a file they may close a T-junction, so they are kept unless you ask");
    ui.horizontal(|ui| {
        let mut is_limited = options.max_strip.is_some();
        let mut longest = options.max_strip.unwrap_or(255);
        let applies = options.layout == Layout::Strips;
        ui.add_enabled(applies, Checkbox::new(&mut is_limited, "Longest strip"))
            .on_disabled_hover_text("Only separate strips have a limit");
        ui.add_enabled(
            applies && is_limited,
            DragValue::new(&mut longest).range(3..=u32::MAX).suffix(" indices"),
        )
        .accessible_name("Most indices");
        options.max_strip = is_limited.then_some(longest);
    });
}
