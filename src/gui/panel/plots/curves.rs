//! The plots that have a line or a point for each layout.

use egui::{Color32, RichText, Ui};
use egui_plot::{HoverPosition, Line, LineStyle, Plot, Points, VLine};

use super::still;
use crate::gui::comparison::choosing;
use crate::gui::state::{Actions, State};
use crate::gui::theme::{Colours, SMALL, rgb};
use crate::gui::widgets::remark;
use crate::layout::compare::{Entry, Measures, Metric};
use crate::layout::sweep::ENTRIES;
use crate::layout::{Effort, Layout};
use crate::named::Named;
use crate::render::palette::SERIES;

struct Series {
    entry: Entry,
    points: Vec<[f64; 2]>,
}

fn colour(ui: &Ui, nth: usize) -> Color32 {
    let colour = rgb(SERIES[nth % SERIES.len()]);
    if ui.visuals().dark_mode { colour } else { colour.lerp_to_gamma(Color32::BLACK, 0.28) }
}

/// The key to the colours, outside the plot so that it hides no line. Each name switches to its
/// layout.
fn key(ui: &mut Ui, state: &State, series: &[Series], actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 0.0);
        ui.spacing_mut().interact_size.y = 14.0;
        for (nth, Series { entry, .. }) in series.iter().enumerate() {
            let name = RichText::new(entry.label()).small().color(colour(ui, nth));
            let name =
                if entry.is_chosen_by(&state.part().layout) { name.underline() } else { name };
            if ui.add(egui::Button::new(name).frame(false).small()).clicked() {
                actions.push(choosing(state, *entry));
            }
        }
    });
}

/// Draws the series with a dashed line at `present`. Hovering a point gives `numbers`, and clicking
/// it switches to its layout.
fn lines(
    ui: &mut Ui,
    state: &State,
    plot: Plot,
    series: &[Series],
    present: Option<f64>,
    numbers: impl Fn([f64; 2]) -> String,
    actions: &mut Actions,
) {
    let (colours, pointed) = (Colours::of(ui), std::cell::Cell::new(None));
    let tints = Vec::from_iter(
        (0..series.len()).map(|nth| if present.is_some() { colour(ui, nth) } else { colours.weak }),
    );
    let label = |hover: &HoverPosition| {
        let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return None };
        pointed.set(series.iter().map(|own| own.entry).find(|entry| entry.label() == *plot_name));
        Some(format!("{plot_name}\n{}", numbers([position.x, position.y])))
    };
    let shown = plot.label_formatter(label).show(ui, |plot| {
        if let Some(x) = present {
            plot.vline(
                VLine::new("", x)
                    .color(colours.weak)
                    .style(LineStyle::dashed_dense())
                    .allow_hover(false),
            );
        }
        // The chosen layout is drawn last, because others often coincide with it.
        let is_chosen = |own: &Series| own.entry.is_chosen_by(&state.part().layout);
        let mut tinted = Vec::from_iter(series.iter().zip(tints));
        tinted.sort_by_key(|(own, _)| is_chosen(own));
        for (own, tint) in tinted {
            let tint = if is_chosen(own) && present.is_none() { colours.accent() } else { tint };
            let (width, radius) = if is_chosen(own) { (2.4, 4.5) } else { (1.3, 3.5) };
            plot.line(Line::new(own.entry.label(), own.points.clone()).color(tint).width(width));
            let mut marked = own.points.clone();
            marked.retain(|point| present.is_none_or(|x| x == point[0]));
            plot.points(Points::new(own.entry.label(), marked).color(tint).radius(radius));
        }
    });
    actions.extend(
        pointed.get().filter(|_| shown.response.clicked()).map(|entry| choosing(state, entry)),
    );
    if present.is_none() {
        name_points(ui, &shown.transform, series);
    }
}

/// Names each point where there is room, the first layouts first.
fn name_points(ui: &Ui, transform: &egui_plot::PlotTransform, series: &[Series]) {
    let painter = ui.painter_at(*transform.frame());
    let colour = Colours::of(ui).text;
    let places = Vec::from_iter(
        series.iter().map(|own| transform.position_from_point(&own.points[0].into())),
    );
    let mut taken = Vec::from_iter(
        places.iter().map(|&place| egui::Rect::from_center_size(place, egui::Vec2::splat(6.0))),
    );
    for (own, place) in series.iter().zip(places) {
        let galley = painter.layout_no_wrap(own.entry.label(), SMALL, colour);
        let sides = [
            (egui::Align2::LEFT_CENTER, 7.0, 0.0),
            (egui::Align2::RIGHT_CENTER, -7.0, 0.0),
            (egui::Align2::LEFT_BOTTOM, 0.0, -5.0),
            (egui::Align2::LEFT_TOP, 0.0, 5.0),
        ];
        let mut rects = sides
            .into_iter()
            .map(|(side, x, y)| side.anchor_size(place + egui::vec2(x, y), galley.size()));
        if let Some(rect) = rects.find(|rect| {
            transform.frame().contains_rect(*rect)
                && !taken.iter().any(|other| other.intersects(*rect))
        }) {
            painter.galley(rect.min, galley, colour);
            taken.push(rect);
        }
    }
}

pub fn resolution(ui: &mut Ui, state: &State, metric: Metric, actions: &mut Actions) {
    let Some(curves) = &state.comparison.curves else {
        remark(
            ui,
            "These curves need an unedited shape or code that has a resolution, such as the \
             sphere's slices.",
        );
        return;
    };
    if matches!(metric, Metric::Overdraw | Metric::Fetch) {
        remark(ui, "Overdraw and fetch are measured only at the present resolution.");
        return;
    }
    let of = |(entry, curve): (Entry, &Vec<_>)| Series {
        entry,
        points: curve
            .iter()
            .map(|(x, measures): &(u32, Measures)| [f64::from(*x), measures.get(metric)])
            .collect(),
    };
    let mut series = Vec::from_iter(ENTRIES.into_iter().zip(&curves.points).map(of));
    series.retain(|own| metric == Metric::Degenerates || own.points.iter().any(|&[_, y]| y > 0.0));
    key(ui, state, &series, actions);
    let plot = still(ui, "resolution", &curves.label, metric.label()).include_y(0.0);
    let numbers =
        |[x, y]: [f64; 2]| format!("{} {x}\n{} {}", curves.label, metric.label(), metric.format(y));
    lines(ui, state, plot, &series, Some(curves.present.into()), numbers, actions);
}

pub fn cache_size(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let cached =
        Entry::Ours { layout: Layout::StripRestart, effort: Effort::Cache, unindexed: false };
    let plain = [Layout::Native, Layout::List, Layout::ListCached, Layout::StripRestart];
    let mut entries = Vec::from_iter(plain.map(Entry::plain).into_iter().chain([cached]));
    for entry in Entry::ALL {
        if entry.is_chosen_by(&state.part().layout) && !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    let of = |entry: Entry| {
        Some(Series { entry, points: state.comparison.get(entry)?.acmr_curve().collect() })
    };
    let series = Vec::from_iter(entries.into_iter().filter_map(of));
    key(ui, state, &series, actions);
    let plot = still(ui, "cache size", &state.scoped("Vertices in the FIFO cache"), "ACMR");
    let numbers = |[x, y]: [f64; 2]| format!("FIFO of {x}\nACMR {y:.3}");
    lines(ui, state, plot, &series, Some(state.settings.cache_size.into()), numbers, actions);
}

pub fn trade_off(ui: &mut Ui, state: &State, actions: &mut Actions) {
    // Unindexed layouts are so much worse that they would squeeze the rest into a corner.
    let shown = state.comparison.rows.iter().filter(|row| {
        !matches!(row.entry, Entry::Ours { unindexed: true, .. })
            || row.entry.is_chosen_by(&state.part().layout)
    });
    let mut series = Vec::from_iter(shown.map(|row| Series {
        entry: row.entry,
        points: vec![[Metric::TotalBytes, Metric::Acmr].map(|metric| row.measures.get(metric))],
    }));
    // The first are named first, where points crowd.
    series.sort_by_key(|own| !own.entry.is_chosen_by(&state.part().layout));
    let plot = still(ui, "trade-off", &state.scoped("Bytes"), "ACMR")
        .set_margin_fraction(egui::vec2(0.12, 0.15));
    let numbers = |[x, y]: [f64; 2]| format!("{} bytes\nACMR {y:.3}", Metric::TotalBytes.format(x));
    lines(ui, state, plot, &series, None, numbers, actions);
}
