//! The layouts side by side, by one metric.

use egui::{Align2, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, PlotPoint, Text};

use super::{marks, named_axis, pointed_bar, still};
use crate::gui::comparison::choosing;
use crate::gui::state::{Actions, State};
use crate::gui::theme::{Colours, SMALL};
use crate::gui::widgets::remark;
use crate::layout::Layout;
use crate::layout::compare::{Entry, Metric};
use crate::named::Named;

const BAR_PITCH: f32 = 16.0;
/// The axis with its marks and label.
const AXIS_HEIGHT: f32 = 34.0;

/// A layout with no indices has no bar for them: a bare 0 would read as the winner.
fn is_plotted(state: &State, entry: Entry, metric: Metric) -> bool {
    let is_of_indices =
        matches!(metric, Metric::Indices | Metric::IndexBytes | Metric::IndicesPerTriangle);
    // Reordering a list changes none of its sizes.
    let is_reordered = matches!(entry.layout(), Some(Layout::ListCached | Layout::ListOptimised));
    if is_reordered && metric < Metric::Acmr && !entry.is_chosen_by(&state.part().layout) {
        return false;
    }
    match state.comparison.get(entry) {
        Some(measures) => measures.measured(metric).is_some_and(|own| own > 0.0 || !is_of_indices),
        None if is_of_indices && matches!(entry, Entry::Ours { unindexed: true, .. }) => false,
        None => state.comparison.is_coming(entry),
    }
}

pub fn show(ui: &mut Ui, state: &State, metric: Metric, actions: &mut Actions) {
    let colours = Colours::of(ui);
    let is_chosen = |entry: &Entry| entry.is_chosen_by(&state.part().layout);
    let mut entries =
        Vec::from_iter(Entry::ALL.into_iter().filter(|&own| is_plotted(state, own, metric)));
    if entries.is_empty() {
        remark(ui, "No layout has this figure.");
        return;
    }
    let room =
        (((ui.available_height() - AXIS_HEIGHT) / BAR_PITCH) as usize).max(4).min(entries.len());
    if let Some(&chosen) = entries[room..].iter().find(|entry| is_chosen(entry)) {
        entries[room - 1] = chosen;
    }
    entries.truncate(room);
    // The first is at the top.
    entries.reverse();
    let values = Vec::from_iter(
        entries
            .iter()
            .map(|&entry| state.comparison.get(entry).map(|measures| measures.get(metric))),
    );
    let longest = values.iter().flatten().copied().fold(0.0, f64::max);

    let has_long_names = entries.iter().any(|entry| entry.label().len() > 15);
    let names = named_axis(
        AxisHints::new_y().min_thickness(if has_long_names { 136.0 } else { 90.0 }),
        entries.iter().map(|entry| entry.label()).collect(),
    );
    let plot = still(ui, "bars", &state.scoped(&metric.long_label()), "")
        .custom_y_axes(names)
        .y_grid_spacer(|input| marks(input.bounds, 1.0))
        .show_grid([true, false]);
    let shown = plot.show_x(false).show_y(false).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=if longest > 0.0 { longest * 1.3 } else { 1.0 });
        plot.set_plot_bounds_y(-0.6..=room as f64 - 0.4);
        let pointed = pointed_bar(plot, |point| point.y, room);
        let mut bars = Vec::new();
        for (nth, (entry, value)) in entries.iter().zip(&values).enumerate() {
            let fill = if is_chosen(entry) {
                colours.accent()
            } else {
                colours.wash(colours.weak, if pointed == Some(nth) { 0.9 } else { 0.55 })
            };
            let (y, length) = (nth as f64, value.unwrap_or(0.0));
            bars.push(Bar::new(y, length).width(0.7).fill(fill).stroke(egui::Stroke::NONE));
            let figure = value.map_or("measuring".into(), |value| metric.format(value));
            let text = RichText::new(format!("  {figure}")).font(SMALL).color(colours.text);
            plot.text(Text::new("", PlotPoint::new(length, y), text).anchor(Align2::LEFT_CENTER));
        }
        plot.bar_chart(BarChart::new("", bars).horizontal().allow_hover(false));
        pointed
    });
    let Some(entry) = shown.inner.map(|nth| entries[nth]) else { return };
    if shown.response.clicked() {
        actions.push(choosing(state, entry));
    }
    shown.response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui_at_pointer(|ui| {
        ui.strong(entry.label());
        egui::Grid::new("metrics").min_row_height(0.0).show(ui, |ui| {
            let Some(measures) = state.comparison.get(entry) else { return };
            for &metric in Metric::ALL {
                ui.weak(metric.long_label());
                ui.monospace(format!("{:>11}", measures.text(metric)));
                ui.end_row();
            }
        });
        ui.weak("Click to switch to it");
    });
}
