//! The Diff tab: what has changed since another version, and what that costs.

use egui::{Button, Grid, Label, RichText, ScrollArea, Ui};

use crate::analysis::Severity;
use crate::analysis::diff::{Change, Fate, Mark};
use crate::gui::command::Command;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, rgb};
use crate::gui::widgets::{at_left, at_right, complaint, offer, remark, tool, typed};
use crate::inspection::diff::{DIFFERING, Diff, DiffOptions, about_mesh};
use crate::layout::compare::Depth;
use crate::named::Named;
use crate::render::palette;
use crate::words::{counted, grouped, printable};

const COSTS_WIDTH: f32 = 330.0;
/// Meshes that are named as differing.
const MOST_NAMED: usize = 30;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let versions = &state.versions;
    let Some(baseline) = &versions.baseline else { return };
    let mut titles = baseline.titles(&printable(&state.session.title));
    titles.rotate_left(versions.is_swapped.into());
    let [first, second] = titles;
    ui.horizontal(|ui| {
        at_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            tool(ui, state, actions, Command::EndDiff, "Close");
            tool(ui, state, actions, Command::DiffFile, "Another file…");
            tool(ui, state, actions, Command::SwapDiff, "Swap");
            let titles = RichText::new(format!("First: {first}. Second: {second}.")).weak();
            at_left(ui, |ui| ui.add(Label::new(titles).truncate()));
        });
    });
    let diff = match &versions.outcome {
        Some(Ok(compared)) => &compared.diff,
        Some(Err(cause)) => return complaint(ui, cause),
        None if versions.is_busy() => {
            remark(ui, "Comparing…");
            return;
        }
        None => return offer(ui, actions, Command::DiffAgain),
    };
    ScrollArea::vertical().id_salt("diff").auto_shrink(false).show(ui, |ui| {
        let is_wide = ui.available_width() > 2.0 * COSTS_WIDTH;
        let width = ui.available_width() - if is_wide { COSTS_WIDTH + 16.0 } else { 8.0 };
        let mut both = |ui: &mut Ui| {
            ui.vertical(|ui| {
                ui.set_width(width);
                account(ui, state, diff, actions);
            });
            ui.add_space(8.0);
            ui.vertical(|ui| costs(ui, state, diff, actions));
        };
        if is_wide { _ = ui.horizontal_top(both) } else { both(ui) }
    });
}

fn account(ui: &mut Ui, state: &State, diff: &Diff, actions: &mut Actions) {
    let (colours, own) = (Colours::of(ui), &diff.difference);
    ui.add(Label::new(RichText::new(diff.headline()).strong().size(15.0)).wrap());
    if own.triangles.differing() > 0 {
        ui.horizontal_wrapped(|ui| key(ui, state, diff, actions));
    }
    if !own.loses_or_changes() {
        ui.add(Label::new(diff.nothing_lost()).wrap());
    }
    for (fate, sentence) in Change::sentences(&own.changes) {
        let colour = match fate {
            Fate::Lost | Fate::Changed => colours.severity(Severity::Warning),
            Fate::Added | Fate::Rounded => colours.text,
        };
        ui.add(Label::new(RichText::new(sentence.replace('`', "")).color(colour)).wrap());
    }
    if state.has_meshes() || own.by_mesh.len() > 1 {
        for (label, counts) in own.by_mesh.iter().take(MOST_NAMED) {
            ui.add(Label::new(about_mesh(label, *counts)).wrap());
        }
        if own.by_mesh.len() > MOST_NAMED {
            remark(ui, format!("and {}", counted(own.by_mesh.len() - MOST_NAMED, "more mesh")));
        }
    }
    for sentence in diff.remarks() {
        remark(ui, sentence);
    }
    ui.horizontal(|ui| tolerance(ui, state, actions));
}

/// The colours of the viewport. Each frames its triangles.
fn key(ui: &mut Ui, state: &State, diff: &Diff, actions: &mut Actions) {
    for mark in DIFFERING.into_iter().filter(|&mark| diff.difference.triangles.of(mark) > 0) {
        let swatch = RichText::new("⏹").color(rgb(palette::of_mark(mark)));
        let text = format!("{} {}", mark.label(), grouped(diff.difference.triangles.of(mark)));
        let button = ui.add(Button::new((swatch, text))).accessible_name(mark.label());
        if button.on_hover_text(format!("{} Click to frame them.", mark.help())).clicked() {
            actions.push(Action::FrameMarked(mark));
        }
    }
    if diff.difference.triangles.of(Mark::Same) > 0 {
        tool(ui, state, actions, Command::HideSame, "Only these");
    }
}

fn tolerance(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let options = state.versions.options;
    ui.weak("Tolerance");
    let present = options.tolerance.map(|own| own.to_string()).unwrap_or_default();
    let Some(text) = typed(ui, "Tolerance", 90.0, &present, "automatic") else { return };
    let tolerance = Some(text.trim()).filter(|text| !text.is_empty()).map(DiffOptions::distance);
    actions.push(match tolerance.transpose() {
        Ok(tolerance) => Action::SetDiff(DiffOptions { tolerance, ..options }),
        Err(cause) => Action::Say(format!("The tolerance stays: {cause}.")),
    });
}

fn costs(ui: &mut Ui, state: &State, diff: &Diff, actions: &mut Actions) {
    let figure = |text: String, width: usize| RichText::new(format!("{text:>width$}")).monospace();
    let lengths =
        diff.metrics().flat_map(|own| diff.costs.each_ref().map(|side| side.text(own).len()));
    let width = lengths.fold("Second".len(), usize::max);
    Grid::new("costs").spacing([12.0, 1.0]).min_row_height(17.0).striped(true).show(ui, |ui| {
        ui.weak("All meshes");
        for (heading, width) in [("First", width), ("Second", width), ("Change", 6)] {
            ui.label(figure(heading.into(), width).weak());
        }
        ui.end_row();
        for metric in diff.metrics() {
            ui.weak(metric.long_label()).on_hover_text(metric.help());
            for side in &diff.costs {
                ui.label(figure(side.text(metric), width));
            }
            ui.label(figure(diff.change_in(metric), 6).strong());
            ui.end_row();
        }
    });
    if diff.depth == Depth::Quick
        && !state.versions.is_busy()
        && ui.button("Add overdraw and fetch").clicked()
    {
        actions.push(Action::SetDiff(DiffOptions { all_costs: true, ..state.versions.options }));
    }
}
