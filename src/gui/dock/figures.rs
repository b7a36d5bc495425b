//! The frame of a table of names and figures. Columns that do not fit go on a further page, so that
//! none is cut off.

use std::ops::Range;

use egui::{Align2, Color32, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::gui::theme::{Colours, GAP, MONO, ROW};
use crate::gui::widgets::{explained, text_width};

const HEADING: egui::FontId = egui::FontId::proportional(12.0);
const LEAST_GAP: f32 = 11.0;
/// Further apart, the eye would lose its row.
const MOST_GAP: f32 = 36.0;
const PAGER: f32 = 22.0;

pub struct Column {
    pub label: String,
    pub help: &'static str,
    /// The characters of its longest figure.
    pub length: usize,
    /// It belongs with the column before it, and stays on that one's page.
    pub is_tied: bool,
}

pub struct Figures<'a> {
    columns: &'a [Column],
    /// The right edge of the names, and of each column of this page, from the table's left.
    names_edge: f32,
    edges: Vec<f32>,
    page: Range<usize>,
}

/// Which column the rows are sorted by; None is their names.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Sorting<C> {
    pub column: Option<C>,
    pub is_falling: bool,
}

/// Without its middle where it does not fit, as names of one file often differ only at the end.
fn shortened(ui: &Ui, name: &str, font: &egui::FontId, room: f32) -> String {
    let letters = Vec::from_iter(name.chars());
    let (mut text, mut kept) = (name.to_owned(), letters.len());
    loop {
        let width = text_width(ui, &text, font.clone());
        if width <= room || kept == 0 {
            return text;
        }
        kept = ((kept as f32 * room / width) as usize).min(kept - 1);
        let (start, end) = (&letters[..kept / 3], &letters[letters.len() - (kept - kept / 3)..]);
        text = String::from_iter(start.iter().chain(&['…']).chain(end));
    }
}

fn sort_arrow(ui: &Ui, centre: Pos2, is_falling: bool) {
    let way = if is_falling { 2.5 } else { -2.5 };
    let points = [vec2(-3.0, -way), vec2(3.0, -way), vec2(0.0, way)].map(|own| centre + own);
    ui.painter().add(Shape::convex_polygon(points.into(), Colours::of(ui).accent(), Stroke::NONE));
}

impl<'a> Figures<'a> {
    pub fn new(ui: &Ui, names_width: f32, columns: &'a [Column]) -> Self {
        let names_edge = names_width.min(0.4 * ui.available_width());
        let digit = text_width(ui, "0", MONO);
        let width =
            |own: &Column| text_width(ui, &own.label, HEADING).max(digit * own.length as f32);
        let first = ui.data(|data| data.get_temp(Self::id(ui))).filter(|&own| own < columns.len());
        let (first, room) = (first.unwrap_or(0), ui.available_width() - names_edge - PAGER - GAP);
        let (mut widths, mut taken) = (Vec::new(), 0.0);
        for own in columns[first..].iter().map(width) {
            if !widths.is_empty() && taken + own + LEAST_GAP > room {
                break;
            }
            taken += own + LEAST_GAP;
            widths.push(own);
        }
        let is_break = |&count: &usize| columns.get(first + count).is_none_or(|own| !own.is_tied);
        widths.truncate((1..=widths.len()).rfind(is_break).unwrap_or(widths.len()));
        let taken = widths.iter().map(|width| width + LEAST_GAP).sum::<f32>();
        let gap = (LEAST_GAP + (room - taken) / widths.len() as f32).min(MOST_GAP);
        let edges = widths.iter().scan(names_edge, |edge, width| {
            *edge += gap + width;
            Some(*edge)
        });
        Self { columns, names_edge, edges: edges.collect(), page: first..first + widths.len() }
    }

    /// Of the first column of the page.
    fn id(ui: &Ui) -> egui::Id {
        ui.scope_id().with("first column")
    }

    /// Returns the heading that was clicked.
    pub fn headings(
        &self,
        ui: &mut Ui,
        names: &str,
        sorting: Option<Sorting<usize>>,
    ) -> Option<Option<usize>> {
        let colours = Colours::of(ui);
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        let mut clicked = None;
        let mut left = row.left();
        let numbered = self.page.clone().map(Some).zip(self.edges.iter().copied());
        for (column, edge) in [(None, self.names_edge)].into_iter().chain(numbered) {
            let rect = row.with_min_x(left).with_max_x(row.left() + edge);
            left = rect.right();
            let (label, help) = column
                .map_or((names, ""), |own| (&self.columns[own].label, self.columns[own].help));
            let response =
                ui.interact(rect, ui.scope_id().with(("heading", column)), Sense::click());
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::ColumnHeader, true, label));
            let sorted = sorting.filter(|own| own.column == column);
            let colour =
                if sorted.is_some() || response.hovered() { colours.strong } else { colours.weak };
            let (place, align) = match column {
                None => (rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER),
                Some(_) => (rect.right_center(), Align2::RIGHT_CENTER),
            };
            let text = ui.painter().text(place, align, label, HEADING, colour);
            if let Some(sorted) = sorted {
                sort_arrow(ui, text.right_center() + vec2(5.5, 0.0), sorted.is_falling);
            }
            if explained(response, help).clicked() {
                clicked = Some(column);
            }
        }
        self.pager(ui, row.with_min_x(row.right() - PAGER));
        ui.painter().hline(row.x_range(), row.bottom(), (1.0, colours.line));
        clicked
    }

    fn pager(&self, ui: &mut Ui, rect: Rect) {
        if self.page.len() == self.columns.len() {
            return;
        }
        let rest =
            Vec::from_iter(self.columns[self.page.end..].iter().map(|own| own.label.as_str()));
        let (sign, name, help) = match rest[..] {
            [] => ("«", "First columns", "Back to the first columns".into()),
            _ => ("»", "More columns", format!("More columns: {}", rest.join(", "))),
        };
        let button = ui.place(rect.shrink(1.0), egui::Button::new(sign).small());
        if button.accessible_name(name).on_hover_text(help).clicked() {
            let id = Self::id(ui);
            ui.data_mut(|data| data.insert_temp(id, self.page.end % self.columns.len()));
        }
    }

    /// One row, whose name starts `indent` from its left. `cell` gives a column's text and colour.
    pub fn row(
        &self,
        ui: &mut Ui,
        (name, colour): (&str, Color32),
        indent: f32,
        is_chosen: bool,
        cell: impl Fn(usize) -> (String, Color32),
    ) -> Response {
        let colours = Colours::of(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Row, true, is_chosen, name));
        let painter = ui.painter();
        if is_chosen {
            painter.rect_filled(rect, 3, ui.visuals().selection.bg_fill);
        } else if response.contains_pointer() || response.has_focus() {
            painter.rect_filled(rect, 3, colours.control);
        }
        let font = egui::TextStyle::Body.resolve(ui.style());
        let name = shortened(ui, name, &font, self.names_edge - indent - 4.0);
        let start = rect.left_center() + vec2(indent + 4.0, 0.0);
        painter.text(start, Align2::LEFT_CENTER, name, font, colour);
        for (column, edge) in self.page.clone().zip(&self.edges) {
            let (text, colour) = cell(column);
            let end = pos2(rect.left() + edge, rect.center().y);
            painter.text(end, Align2::RIGHT_CENTER, text, MONO, colour);
        }
        response
    }
}
