//! A histogram of the chosen mesh's run lengths.

use std::sync::{Arc, Weak};

use egui::Ui;
use egui_plot::{AxisHints, Bar, BarChart};

use super::{brief, marks, named_axis, pointed_bar, still};
use crate::gui::selection::Group;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::Colours;
use crate::gui::widgets::remark;
use crate::inspection::MeshView;
use crate::mesh::TriangleId;
use crate::words::{counted, grouped};

const MOST_SELECTED: usize = 20_000;
const LEAST_BINS: usize = 5;
/// With more bins, each is named by its longest run only, and then only every other one is.
const MOST_WITH_RANGES: usize = 8;
const MOST_NAMED: usize = 12;

/// Bin n holds the lengths above 2^(n-1), up to 2^n.
fn bin(length: usize) -> usize {
    length.next_power_of_two().ilog2() as usize
}

fn lengths(bin: usize) -> String {
    if bin < 2 {
        (1 << bin).to_string()
    } else {
        format!("{}–{}", grouped((1u64 << (bin - 1)) + 1), grouped(1u64 << bin))
    }
}

#[derive(Default)]
pub struct Histogram {
    subject: Weak<MeshView>,
    counts: Vec<usize>,
}

impl Histogram {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Some(view) = state.view().filter(|view| !view.census.runs.is_empty()) else {
            remark(ui, "This mesh has no runs.");
            return;
        };
        let census = &view.census;
        if self.subject.as_ptr() != Arc::as_ptr(view) {
            self.subject = Arc::downgrade(view);
            self.counts = vec![0; LEAST_BINS];
            for bin in census.runs.iter().map(|run| bin(census.length_of(run))) {
                self.counts.resize(self.counts.len().max(bin + 1), 0);
                self.counts[bin] += 1;
            }
        }
        let (colours, bins) = (Colours::of(ui), self.counts.len());
        let has_ranges = bins <= MOST_WITH_RANGES;
        let name = |bin: usize| {
            if has_ranges {
                lengths(bin)
            } else if bins <= MOST_NAMED || bin.is_multiple_of(2) {
                brief_power(bin)
            } else {
                String::new()
            }
        };
        let label = if has_ranges { "Triangles in a run" } else { "Triangles in a run, up to" };
        let axis = named_axis(AxisHints::new_x().label(label), (0..bins).map(name).collect());
        let of_mesh =
            if state.has_meshes() { format!("In {}", state.mesh_label()) } else { "".into() };
        let plot = still(ui, "runs", &of_mesh, "Runs")
            .custom_x_axes(axis)
            .x_grid_spacer(|input| marks(input.bounds, 1.0))
            .show_grid([false, true]);
        let shown = plot.show_x(false).show_y(false).show(ui, |plot| {
            plot.set_plot_bounds_x(-0.6..=bins as f64 - 0.4);
            plot.set_plot_bounds_y(
                0.0..=self.counts.iter().copied().fold(3, usize::max) as f64 * 1.1,
            );
            let pointed = pointed_bar(plot, |point| point.x, bins);
            let fill = |bin: usize| {
                colours.wash(colours.accent(), if pointed == Some(bin) { 1.0 } else { 0.65 })
            };
            let bar = |(bin, &count): (usize, &usize)| {
                Bar::new(bin as f64, count as f64)
                    .width(0.8)
                    .fill(fill(bin))
                    .stroke(egui::Stroke::NONE)
            };
            plot.bar_chart(
                BarChart::new("", self.counts.iter().enumerate().map(bar).collect())
                    .allow_hover(false),
            );
            pointed
        });
        let Some(pointed) = shown.inner else { return };
        if shown.response.clicked() {
            let runs = census.runs.iter().filter(|run| bin(census.length_of(run)) == pointed);
            let triangles = Vec::from_iter(
                runs.flat_map(|run| run.triangles()).take(MOST_SELECTED).map(TriangleId::new),
            );
            if triangles.len() == MOST_SELECTED {
                actions.push(Action::Say(format!(
                    "The first {} triangles are selected.",
                    brief(MOST_SELECTED as f64)
                )));
            }
            actions.push(Action::SelectGroup(Arc::new(Group { triangles, ..Group::default() })));
        }
        shown.response.on_hover_text_at_pointer(format!(
            "{} of {} triangles. Click to select them.",
            counted(self.counts[pointed], "run"),
            lengths(pointed)
        ));
    }
}

/// 2^bin, with k and M as powers of two.
fn brief_power(bin: usize) -> String {
    format!("{}{}", 1 << (bin % 10), ["", "k", "M"][(bin / 10).min(2)])
}
