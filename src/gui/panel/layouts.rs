//! Every layout with every metric, and the verdict.

use egui::{Button, Grid, Label, RichText, ScrollArea, Ui};

use crate::analysis::cache::CACHE_SIZE;
use crate::gui::command::Command;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::Colours;
use crate::gui::widgets::{at_right, offer, remark, tool};
use crate::layout::compare::{Entry, Metric};
use crate::layout::verdict::{Contest, Hardware};
use crate::named::Named;

/// The action that switches to a row, or says why it cannot.
pub fn choosing(state: &State, entry: Entry) -> Action {
    entry.options(&state.part().layout).map_or_else(
        || Action::Say("meshoptimizer's strips are here only for comparison.".into()),
        |options| state.laying_out(options),
    )
}

/// Offers to measure the rows that were too slow to start unasked.
pub fn offer_the_rest(ui: &mut Ui, state: &State, actions: &mut Actions) {
    if !state.comparison.is_busy() && state.comparison.missing().next().is_some() {
        offer(ui, actions, Command::MeasureAll);
    }
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let rows = &state.comparison.rows;
    ScrollArea::vertical().id_salt("layouts").auto_shrink(false).show(ui, |ui| {
        let contest = Contest { rows, cache_size: CACHE_SIZE, name: Entry::label, is_gltf: false };
        for verdict in Hardware::ALL.iter().filter_map(|&own| contest.verdict(own)) {
            ui.add(Label::new(verdict.text).wrap());
            if ui.button("Use it").clicked() {
                actions.push(choosing(state, verdict.best));
            }
        }
        at_right(ui, |ui| tool(ui, state, actions, Command::ExportComparison, "CSV…"));
        offer_the_rest(ui, state, actions);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.vertical(|ui| names(ui, state, actions));
            ScrollArea::horizontal().id_salt("metrics").show(ui, |ui| figures(ui, state));
        });
        remark(
            ui,
            format!(
                "ACMR and ATVR model a FIFO cache of {CACHE_SIZE} vertices. They are \
            not GPU timings."
            ),
        );
    });
}

fn names(ui: &mut Ui, state: &State, actions: &mut Actions) {
    // A button only so that it lines up with those below.
    let heading =
        Button::new(RichText::new("Layout").monospace().weak()).sense(egui::Sense::hover());
    ui.add(heading.fill(egui::Color32::TRANSPARENT).stroke(egui::Stroke::NONE));
    for entry in Entry::ALL {
        let refusal = state
            .comparison
            .refused
            .iter()
            .find(|refused| refused.0 == entry)
            .map(|refused| refused.1.as_str());
        let button = ui.add_enabled(
            refusal.is_none(),
            Button::selectable(entry.is_chosen_by(&state.part().layout), entry.label()),
        );
        if button.on_disabled_hover_text(refusal.unwrap_or_default()).clicked() {
            actions.push(choosing(state, entry));
        }
    }
}

fn figures(ui: &mut Ui, state: &State) {
    const ORDER: [Metric; 3] = [Metric::TotalBytes, Metric::Indices, Metric::Acmr];
    let metrics = Vec::from_iter(
        ORDER
            .into_iter()
            .chain(Metric::ALL.iter().copied().filter(|metric| !ORDER.contains(metric))),
    );
    let colours = Colours::of(ui);
    Grid::new("figures").spacing([14.0, 0.0]).striped(true).show(ui, |ui| {
        let text = |entry: Entry, metric: Metric| {
            state.comparison.get(entry).map(|measures| metric.format(measures.get(metric)))
        };
        let width = |metric: Metric| {
            Entry::ALL
                .iter()
                .filter_map(|&entry| text(entry, metric))
                .map(|text| text.len())
                .fold(metric.label().len(), usize::max)
        };
        let widths = Vec::from_iter(metrics.iter().map(|&metric| width(metric)));
        for (metric, &width) in metrics.iter().zip(&widths) {
            ui.label(RichText::new(format!("{:>width$}", metric.label())).monospace().weak())
                .on_hover_text(metric.help());
        }
        ui.end_row();
        for entry in Entry::ALL {
            for (&metric, &width) in metrics.iter().zip(&widths) {
                let cell = text(entry, metric)
                    .unwrap_or_else(|| if state.comparison.is_busy() { "…" } else { "–" }.into());
                ui.label(RichText::new(format!("{cell:>width$}")).monospace().color(colours.text));
            }
            ui.end_row();
        }
    });
}
