//! The layout picker.

use std::ops::RangeInclusive;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{DragValue, PopupCloseBehavior, Response, Ui};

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
            optional(ui, "Index type", 84.0, &mut options.index_type, "Index: auto")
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
    ui.checkbox(&mut options.split, "Split to fit the index type")
        .on_hover_text("Draws of 65,535 vertices, or of 255 for u8; each gets a base vertex");
    ui.checkbox(&mut options.drop_zero_area, "Drop triangles with no area")
        .on_hover_text("In a file they may close a T-junction, so they are kept unless you ask");
    ui.add_enabled_ui(options.layout == Layout::Strips, |ui| {
        limit(ui, "Longest strip", "indices", &mut options.max_strip, 3..=255)
    })
    .inner
    .on_disabled_hover_text("Only separate strips have a limit");
    limit(ui, "Largest batch", "vertices", &mut options.max_vertices, 4..=32)
        .on_hover_text("For hardware with a small vertex cache; each batch gets a base vertex");
}

/// A number that may be switched off. `usual` runs from the least allowed to the first offered.
fn limit(
    ui: &mut Ui,
    label: &str,
    unit: &str,
    value: &mut Option<u32>,
    usual: RangeInclusive<u32>,
) -> Response {
    let (mut is_limited, mut most) = (value.is_some(), value.unwrap_or(*usual.end()));
    let row = ui.horizontal(|ui| {
        let switch = ui.checkbox(&mut is_limited, label);
        let drag =
            DragValue::new(&mut most).range(*usual.start()..=u32::MAX).suffix(format!(" {unit}"));
        ui.add_enabled(is_limited, drag).accessible_name(format!("Most {unit}"));
        switch
    });
    *value = is_limited.then_some(most);
    row.inner
}
