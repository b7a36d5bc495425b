//! Strip against list, in five plots.

mod bars;
mod curves;
mod runs;

use egui::{RichText, Ui};
use egui_plot::{Plot, PlotPoint, PlotUi};

use crate::gui::comparison::offer_the_rest;
use crate::gui::state::{Actions, State};
use crate::gui::theme::{Colours, SMALL};
use crate::gui::widgets::{at_right, choice, is_open, remark, section, set_open, tab};
use crate::layout::compare::Metric;
use crate::named::named_enum;

const NAME: &str = "Strip vs list";

/// The key by which its fold is remembered, and whether it is open at first. Where the panel is
/// cramped it has a fold of its own, so that neither choice undoes the other.
pub fn fold(is_cramped: bool) -> (&'static str, bool) {
    if is_cramped { ("Strip vs list, cramped", false) } else { (NAME, true) }
}

named_enum! {
    enum Chart {
        /// The layouts side by side. A taller plot shows more of them.
        Bars = "bars", "Layouts";
        /// The layouts as the shape gets finer.
        Resolution = "resolution", "Over resolution";
        /// Memory against vertices transformed. The lower left is best.
        TradeOff = "trade-off", "Bytes and ACMR";
        /// Vertices transformed as the cache grows.
        CacheSize = "cache-size", "Over cache size";
        /// How long this mesh's runs are. A bar selects its runs.
        Runs = "runs", "Run lengths";
    }
}

pub struct Plots {
    chart: Chart,
    metric: Metric,
    runs: runs::Histogram,
}

impl Default for Plots {
    fn default() -> Self {
        Self { chart: Chart::Bars, metric: Metric::Indices, runs: Default::default() }
    }
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, state: &State, is_cramped: bool, actions: &mut Actions) {
        let (key, at_first) = fold(is_cramped);
        let open = section(ui, key, at_first, |ui| {
            if tab(ui, false, RichText::new(NAME).strong()).clicked() {
                set_open(ui.ctx(), key, !is_open(ui, key, at_first));
            }
            at_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                choice(ui, "Plot", 130.0, &mut self.chart);
                if matches!(self.chart, Chart::Bars | Chart::Resolution) {
                    choice(ui, "Metric", 112.0, &mut self.metric);
                }
            });
        });
        if !open {
            return;
        }
        if self.chart == Chart::Runs || !state.comparison.rows.is_empty() {
            self.plot(ui, state, actions);
        } else {
            let why = if state.comparison.is_busy() {
                "Measuring the layouts…"
            } else {
                "The layouts have not been measured: on a large mesh that takes a while."
            };
            remark(ui, why);
            offer_the_rest(ui, state, actions);
        }
        ui.take_available_space();
    }

    fn plot(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        match self.chart {
            Chart::Runs => self.runs.show(ui, state, actions),
            Chart::Bars => bars::show(ui, state, self.metric, actions),
            Chart::Resolution => curves::resolution(ui, state, self.metric, actions),
            Chart::TradeOff => curves::trade_off(ui, state, actions),
            Chart::CacheSize => curves::cache_size(ui, state, actions),
        }
    }
}

/// A plot that always shows all its data, with small labels.
fn still<'a>(ui: &mut Ui, name: &str, x_label: &str, y_label: &str) -> Plot<'a> {
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, SMALL);
    let plot = Plot::new(name)
        .x_axis_label(x_label)
        .y_axis_label(y_label)
        .height(ui.available_height())
        .show_crosshair(false);
    let plot = plot
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let x = egui_plot::AxisHints::new_x().label(x_label).label_spacing(20.0..=30.0);
    let y = egui_plot::AxisHints::new_y().label(y_label).label_spacing(10.0..=14.0);
    let plot = plot
        .custom_x_axes(vec![x.formatter(|mark, _| brief(mark.value))])
        .custom_y_axes(vec![y.formatter(|mark, _| brief(mark.value)).min_thickness(30.0)]);
    plot.grid_color(Colours::of(ui).line)
        .grid_spacing(12.0..=60.0)
        .x_grid_spacer(|input| round_marks(input.bounds, 5.0))
        .y_grid_spacer(|input| round_marks(input.bounds, 3.0))
}

/// About `count` marks, at 1, 2 or 5 times a power of ten. Never fewer than two, as one mark gives
/// no scale.
fn round_marks(bounds: (f64, f64), count: f64) -> Vec<egui_plot::GridMark> {
    let (from, to) = bounds;
    let wanted = (to - from) / count;
    let decade = 10f64.powf(wanted.log10().floor());
    let steps = [10.0, 5.0, 2.0, 1.0].map(|times| times * decade);
    let nearest = steps.iter().rposition(|&step| step >= 0.75 * wanted).unwrap_or(0);
    steps[nearest..]
        .iter()
        .map(|&step| marks(bounds, step))
        .find(|marks| marks.len() >= 2)
        .unwrap_or_default()
}

fn marks((from, to): (f64, f64), step_size: f64) -> Vec<egui_plot::GridMark> {
    let steps = ((from / step_size).ceil() as i64..=(to / step_size).floor() as i64).take(100);
    steps.map(|nth| egui_plot::GridMark { value: nth as f64 * step_size, step_size }).collect()
}

/// An axis of whole positions that each have a name.
fn named_axis<'a>(
    axis: egui_plot::AxisHints<'a>,
    names: Vec<String>,
) -> Vec<egui_plot::AxisHints<'a>> {
    let name = move |mark: egui_plot::GridMark, _: &_| {
        usize::try_from(mark.value.round() as i64)
            .ok()
            .and_then(|nth| names.get(nth))
            .cloned()
            .unwrap_or_default()
    };
    vec![axis.formatter(name).label_spacing(1.0..=2.0)]
}

/// Which of the `count` bars along an axis the pointer is at.
fn pointed_bar(plot: &PlotUi, along: fn(PlotPoint) -> f64, count: usize) -> Option<usize> {
    let point = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
    Some((along(point).round().max(0.0) as usize).min(count - 1))
}

/// `1500000` as `1.5M`.
fn brief(value: f64) -> String {
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| value.abs() >= unit)
        .unwrap_or((1.0, ""));
    format!("{}{suffix}", (value / unit * 1000.0).round() / 1000.0 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_enough_marks_to_give_its_scale() {
        let values = |bounds| {
            round_marks(bounds, 3.0).iter().map(|mark| brief(mark.value)).collect::<Vec<_>>()
        };
        assert_eq!(values((0.55, 1.38)), ["0.6", "0.8", "1", "1.2"]);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let from = 10f64.powf(8.0 * rng.f64() - 2.0);
            let bounds = (from, from * (1.01 + 5.0 * rng.f64()));
            assert!((2..=7).contains(&values(bounds).len()), "{bounds:?}");
        }
    }
}
