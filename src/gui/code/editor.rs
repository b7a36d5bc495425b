//! The text, editable, with its line numbers and the marks on its lines.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align2, Color32, Galley, Id, Key, Pos2, Rect, ScrollArea, Sense, Shape, TextBuffer, TextEdit,
    Ui, pos2, vec2,
};

use super::highlight::highlighted;
use super::lines::{Ranked, Relevance, Writer};
use crate::analysis::Severity;
use crate::gui::theme::{Colours, GAP, MONO};
use crate::gui::widgets::letter_width;
use crate::listing::{Language, Line, tidied};

/// Room for a dot before the line numbers.
const DOT_ROOM: f32 = 16.0;
/// More variables beside a line would run out of sight. The footer has them all.
const MOST_BESIDE: usize = 5;

pub struct Marks<'a> {
    pub writer: Option<&'a Writer>,
    pub variables: &'a [Ranked<'a>],
    /// The lines of the selected finding, or the line that was clicked.
    pub chosen: &'a [Line],
    pub suspect: Option<(Line, Severity)>,
    pub refused: Option<Line>,
}

#[derive(Default)]
pub struct Response {
    pub typed: Option<Arc<str>>,
    pub clicked: Option<Line>,
}

#[derive(Default)]
pub struct Editor {
    /// The line to bring into sight.
    pub wanted: Option<Line>,
    /// The last text's colours, for a language and for the dark theme or the light.
    coloured: Option<((Language, bool), LayoutJob)>,
}

fn id() -> Id {
    Id::unique("code editor")
}

/// Where the lines are on the screen.
struct Rows {
    galley: Arc<Galley>,
    origin: Pos2,
    seen: Rect,
}

impl Rows {
    /// Of the line's text.
    fn rect(&self, line: Line) -> Option<Rect> {
        let row = self.galley.rows.get(line.index().checked_sub(1)?)?;
        Some(row.rect().translate(self.origin.to_vec2()))
    }

    /// Across all that is in sight.
    fn band(&self, line: Line) -> Option<Rect> {
        Some(Rect::from_x_y_ranges(self.seen.x_range(), self.rect(line)?.y_range()))
    }

    fn row_at(&self, y: f32) -> usize {
        self.galley.rows.partition_point(|row| self.origin.y + row.rect().bottom() < y)
    }
}

impl Editor {
    /// Forgets the last document, which undoing would otherwise bring back.
    pub fn reset(&mut self, ctx: &egui::Context) {
        TextEdit::store_state(ctx, id(), Default::default());
        self.wanted = Some(Line::of_row(0));
    }

    pub fn show(&mut self, ui: &mut Ui, text: &str, language: Language, marks: &Marks) -> Response {
        let well = ui.available_rect_before_wrap();
        ui.painter().rect_filled(well, 4, Colours::of(ui).bar);
        let digits = (text.lines().count() + 1).to_string().len().max(2);
        let gutter_width = DOT_ROOM + digits as f32 * letter_width(ui) + GAP;
        let (gutter, page) = well.split_left_right_at_x(well.left() + gutter_width);
        let bands = ui.painter().add(Shape::Noop);
        let mut inner = ui.new_child(egui::UiBuilder::new().max_rect(page));
        let area = ScrollArea::both().id_salt("code").auto_shrink(false).animated(false);
        let (rows, mut response) =
            area.show(&mut inner, |ui| self.page(ui, text, language, marks, well)).inner;
        ui.painter().set(bands, Shape::Vec(paint_bands(ui, &rows, marks)));
        paint_gutter(ui, gutter, &rows, marks);

        let numbers = ui.allocate_rect(gutter, Sense::CLICK);
        numbers.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Line numbers"));
        let numbers = numbers.on_hover_cursor(egui::CursorIcon::PointingHand);
        if let Some(pointer) = numbers.interact_pointer_pos().filter(|_| numbers.clicked()) {
            let line = Line::of_row(rows.row_at(pointer.y));
            response.clicked = rows.rect(line).map(|_| line);
        }
        response
    }

    fn page(
        &mut self,
        ui: &mut Ui,
        text: &str,
        language: Language,
        marks: &Marks,
        seen: Rect,
    ) -> (Rows, Response) {
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            let (text, style) = (text.as_str(), (language, ui.visuals().dark_mode));
            self.coloured.take_if(|(known, job)| *known != style || job.text != text);
            let colour = || (style, highlighted(text, language, Colours::of(ui)));
            ui.painter().layout_job(self.coloured.get_or_insert_with(colour).1.clone())
        };
        let mut edited = text.to_owned();
        let mut output = TextEdit::multiline(&mut edited)
            .id(id())
            .code_editor()
            .frame(egui::Frame::new().inner_margin(4))
            .min_size(ui.available_size())
            .desired_width(f32::INFINITY)
            .layouter(&mut layouter)
            .show(ui);
        let edit = output.response.response.clone().accessible_name("Code text");
        let cursor = output.cursor_range.map(|range| range.primary);
        let is_new_line = edit.changed() && ui.input(|input| input.key_pressed(Key::Enter));
        if let Some(cursor) = cursor.filter(|_| is_new_line) {
            let cursor = indent(&mut edited, cursor);
            output.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
            output.state.store(ui.ctx(), id());
        }
        let rows = Rows { galley: output.galley, origin: output.galley_pos, seen };
        if let Some(rect) = self.wanted.take().and_then(|line| rows.rect(line)) {
            let is_in_sight = seen.shrink(GAP).y_range().contains(rect.center().y);
            if !is_in_sight {
                let start =
                    Rect::from_x_y_ranges(edit.rect.left()..=edit.rect.left(), rect.y_range());
                ui.scroll_to_rect(start, Some(egui::Align::Center));
            }
        }
        paint_variables(ui, &rows, marks);
        let row = cursor.map(|cursor| rows.galley.layout_from_cursor(cursor).row);
        let response = Response {
            typed: (edited != text).then(|| tidied(&edited)),
            clicked: row.filter(|_| edit.clicked()).map(Line::of_row),
        };
        (rows, response)
    }
}

/// Gives the line that starts at the cursor the indentation of the one before.
fn indent(text: &mut String, cursor: CCursor) -> CCursor {
    let at = text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at);
    let before = text[..at].strip_suffix('\n').and_then(|above| above.rsplit('\n').next());
    let before = before.unwrap_or_default();
    let blanks = before[..before.len() - before.trim_start_matches([' ', '\t']).len()].to_owned();
    text.insert_str(at, &blanks);
    cursor + blanks.len()
}

fn paint_bands(ui: &Ui, rows: &Rows, marks: &Marks) -> Vec<Shape> {
    let colours = Colours::of(ui);
    let (accent, error) = (colours.accent(), colours.severity(Severity::Error));
    let mut fills: Vec<(Line, Color32)> = Vec::new();
    fills.extend(marks.chosen.iter().map(|&line| (line, colours.control)));
    if let Some(writer) = marks.writer {
        fills.extend(writer.others.iter().map(|&line| (line, colours.wash(accent, 0.12))));
        fills.push((writer.stamp.line, colours.wash(accent, 0.28)));
    }
    fills.extend(marks.refused.map(|line| (line, colours.wash(error, 0.26))));
    let band = |(line, fill): (Line, Color32)| {
        let rect = rows.band(line)?.intersect(rows.seen);
        rect.is_positive().then(|| Shape::rect_filled(rect, 0, fill))
    };
    fills.into_iter().filter_map(band).collect()
}

fn paint_gutter(ui: &Ui, gutter: Rect, rows: &Rows, marks: &Marks) {
    let (colours, painter) = (Colours::of(ui), ui.painter_at(gutter));
    let writer = marks.writer.map(|writer| writer.stamp.line);
    for line in (rows.row_at(gutter.top())..=rows.row_at(gutter.bottom())).map(Line::of_row) {
        let Some(rect) = rows.rect(line) else { break };
        let is_marked = writer == Some(line) || marks.chosen.contains(&line);
        let colour = if is_marked { colours.strong } else { colours.weak };
        let corner = pos2(gutter.right() - GAP, rect.top());
        painter.text(corner, Align2::RIGHT_TOP, line, MONO, colour);
    }
    let dot = marks.refused.map(|line| (line, Severity::Error)).or(marks.suspect);
    if let Some((rect, severity)) = dot.and_then(|(line, own)| Some((rows.rect(line)?, own))) {
        let centre = pos2(gutter.left() + DOT_ROOM / 2.0, rect.center().y);
        painter.circle_filled(centre, 3.5, colours.severity(severity));
    }
}

fn paint_variables(ui: &Ui, rows: &Rows, marks: &Marks) {
    let Some(rect) = marks.writer.and_then(|writer| rows.rect(writer.stamp.line)) else { return };
    let near = marks.variables.iter().filter(|(relevance, _)| *relevance != Relevance::InSight);
    let near = near.take(MOST_BESIDE);
    let text = Vec::from_iter(near.map(|(_, own)| format!("{}={}", own.name, own.value)));
    let corner = rect.right_top() + vec2(3.0 * GAP, 0.0);
    ui.painter().text(corner, Align2::LEFT_TOP, text.join("  "), MONO, Colours::of(ui).accent());
}
