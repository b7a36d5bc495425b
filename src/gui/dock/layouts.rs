//! The Layouts tab: every layout with every metric, and the verdict for what the user draws on.

use egui::{Button, DragValue, Label, ScrollArea, Ui};

use super::figures::{Column, Figures};
use crate::gui::command::Command;
use crate::gui::comparison::{choosing, offer_the_rest};
use crate::gui::scroll::whole_rows;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::Colours;
use crate::gui::widgets::{at_right, choice, primary, remark, tool};
use crate::inspection::mesh_table;
use crate::layout::LayoutOptions;
use crate::layout::compare::{Entry, Metric};
use crate::layout::verdict::{Contest, Hardware, Verdict};
use crate::named::Named;
use crate::words::{agreeing, counted};

const NAMES_WIDTH: f32 = 156.0;
const FOOTNOTE: &str = "NVIDIA, AMD, Intel and FIFO are vertices transformed for each triangle. \
                        They, overdraw and fetch come from models, and are not GPU timings.";
/// The rest follow in their own order.
const LEADING: [Metric; 10] = [
    Metric::TotalBytes,
    Metric::Indices,
    Metric::Nvidia,
    Metric::Amd,
    Metric::Intel,
    Metric::Acmr,
    Metric::Overdraw,
    Metric::Fetch,
    Metric::Draws,
    Metric::Degenerates,
];

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let contest = Contest {
        rows: &state.comparison.rows,
        cache_size: state.settings.cache_size,
        name: Entry::label,
        is_gltf: state.built().is_some_and(|built| built.remainder.gltf.is_some()),
    };
    let verdict = contest.verdict(state.settings.hardware);
    ui.horizontal(|ui| controls(ui, state, verdict.as_ref(), actions));
    offer_welding(ui, state, actions);
    match &verdict {
        Some(verdict) => _ = ui.add(Label::new(&verdict.text).wrap()),
        None if state.comparison.is_busy() => _ = remark(ui, "Measuring the layouts…"),
        None if state.comparison.missing().next().is_none() => {
            _ = remark(ui, "There are no triangles to lay out.")
        }
        None => {}
    }
    offer_the_rest(ui, state, actions);
    table(ui, state, verdict.map(|verdict| verdict.best), actions);
}

fn controls(ui: &mut Ui, state: &State, verdict: Option<&Verdict>, actions: &mut Actions) {
    let (mut hardware, mut cache_size) = (state.settings.hardware, state.settings.cache_size);
    ui.weak("Draw on");
    choice(ui, "Hardware", 130.0, &mut hardware);
    if hardware == Hardware::Fifo {
        let size = DragValue::new(&mut cache_size).range(3..=1024).prefix("of ").speed(0.1);
        ui.add(size).accessible_name("FIFO size").on_hover_text("The vertices that the FIFO holds");
    }
    if (hardware, cache_size) != (state.settings.hardware, state.settings.cache_size) {
        actions.push(Action::SetHardware { hardware, cache_size });
    }
    if let Some(Verdict { best, .. }) = verdict {
        let label = "Use the best";
        let button = if needs_welding(state) { Button::new(label) } else { primary(ui, label) };
        let button = ui.add_enabled(!best.is_chosen_by(&state.part().layout), button);
        if button.on_hover_text(best.label()).on_disabled_hover_text("It is in use").clicked() {
            actions.push(choosing(state, *best));
        }
    }
    at_right(ui, |ui| tool(ui, state, actions, Command::ExportComparison, "CSV…"));
}

/// The vertices that a weld would merge, unless the layout welds or makes copies of its own.
fn duplicates(state: &State) -> usize {
    let options = state.part().layout;
    if options.weld || options.unindexed || options.split {
        return 0;
    }
    let rows = state.session.table.rows.iter().filter(|row| row.part == state.focus().part);
    rows.filter_map(|row| row.figures.get(mesh_table::Column::Duplicate)).sum::<f64>() as usize
}

/// With a tenth of the vertices duplicated, welding gains more than most layouts do.
fn needs_welding(state: &State) -> bool {
    10 * duplicates(state) > state.built().map_or(0, |built| built.totals().vertices)
}

fn offer_welding(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let duplicates = duplicates(state);
    if duplicates == 0 {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let (count, verb) =
            (counted(duplicates, "vertex"), agreeing(duplicates, "equals", "equal"));
        let text = format!("{count} {verb} an earlier one in every attribute.");
        let button = if needs_welding(state) {
            ui.strong(text);
            primary(ui, "Weld them first")
        } else {
            ui.weak(text);
            Button::new("Weld them")
        };
        if ui.add(button).clicked() {
            actions.push(state.laying_out(LayoutOptions { weld: true, ..state.part().layout }));
        }
    });
}

fn table(ui: &mut Ui, state: &State, best: Option<Entry>, actions: &mut Actions) {
    let (colours, comparison) = (Colours::of(ui), &state.comparison);
    let rest = Metric::ALL.iter().copied().filter(|metric| !LEADING.contains(metric));
    let mut metrics = Vec::from_iter(LEADING.into_iter().chain(rest));
    // What the verdict goes by comes first, so that a narrow dock has it too.
    let deciding: &[Metric] = match state.settings.hardware {
        Hardware::Gpu => {
            &[Metric::Nvidia, Metric::Amd, Metric::Intel, Metric::Overdraw, Metric::Fetch]
        }
        Hardware::Fifo => &[Metric::Acmr],
        Hardware::Memory => &[Metric::TotalBytes],
    };
    metrics.sort_by_key(|metric| !deciding.contains(metric));
    let heading = |&metric: &Metric| Column {
        label: match metric {
            Metric::Acmr => format!("FIFO {}", state.settings.cache_size),
            _ => metric.label().into(),
        },
        help: metric.help(),
        is_tied: matches!(metric, Metric::Amd | Metric::Intel),
        length: comparison
            .rows
            .iter()
            .map(|row| row.measures.text(metric).len())
            .max()
            .unwrap_or(0),
    };
    let headings = Vec::from_iter(metrics.iter().map(heading));
    ui.spacing_mut().item_spacing.y = 0.0;
    let figures = Figures::new(ui, NAMES_WIDTH, &headings);
    figures.headings(ui, &state.scoped("Layout"), None);
    let height = whole_rows(ui.available_height(), 1.0);
    let area = ScrollArea::vertical().id_salt("layouts").max_height(height).auto_shrink(false);
    area.show(ui, |ui| {
        let mut entries = Entry::ALL;
        // What is there only for contrast goes last.
        entries.sort_by_key(|own| !matches!(own, Entry::Ours { unindexed: false, .. }));
        for entry in entries {
            let measures = comparison.get(entry);
            let is_chosen = entry.is_chosen_by(&state.part().layout);
            let colour = match measures {
                None => colours.weak,
                Some(_) if best == Some(entry) && !is_chosen => colours.accent(),
                Some(_) => colours.text,
            };
            let cell =
                |nth: usize| (measures.map_or("–".into(), |own| own.text(metrics[nth])), colour);
            let row = figures.row(ui, (&entry.label(), colour), 0.0, is_chosen, cell);
            match comparison.refusal_of(entry) {
                Some(refusal) => _ = row.on_hover_text_at_pointer(refusal),
                None if row.clicked() => actions.push(choosing(state, entry)),
                None => {}
            }
        }
        ui.add_space(4.0);
        remark(ui, FOOTNOTE);
    });
}
