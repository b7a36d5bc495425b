//! The Meshes tab: what each mesh costs, and why the chosen one has so many vertices.

use std::sync::{Arc, Weak};

use egui::{Align2, Checkbox, Label, Panel, ScrollArea, TextEdit, TextStyle, Ui, vec2};

use super::figures::{self, Figures, Sorting};
use crate::gui::command::Command;
use crate::gui::scroll::{Follower, scroll_to_row, whole_rows};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, ROW, SMALL};
use crate::gui::widgets::{offer, remark, text_width, tool};
use crate::inspection::mesh_table::{self, Column, MeshRow, MeshTable};
use crate::named::Named;
use crate::words::{counted, grouped, printable, sort_key};

/// Room for the box that hides a mesh.
const TICK: f32 = 20.0;
/// The widest name is among this many of the longest.
const MEASURED_NAMES: usize = 20;

#[derive(Default)]
pub struct MeshesTab {
    search: String,
    /// None keeps the file's order.
    sorting: Option<Sorting<Column>>,
    /// Places in the table's rows, as they are listed, and what that was made for.
    listed: Vec<usize>,
    listed_for: (Weak<MeshTable>, String, Option<Sorting<Column>>),
    /// Of the listed rows together.
    sum: mesh_table::Figures,
    names_width: f32,
    follower: Follower,
}

/// Whether a column says anything about these meshes.
fn is_telling(column: Column, table: &MeshTable) -> bool {
    let whole = table.whole.get(column);
    match column {
        Column::Placements | Column::Draws => whole != Some(table.meshes as f64),
        _ if Column::Normal.through(Column::Duplicate).contains(&column) => whole > Some(0.0),
        _ => true,
    }
}

/// A capture shows one draw at a time, and its names have their own numbers.
fn can_hide(state: &State) -> bool {
    state.has_meshes() && !state.session.inspection.has_capture()
}

/// Room before a name for its box and its number.
fn indent(ui: &Ui, state: &State) -> f32 {
    if can_hide(state) {
        TICK + text_width(ui, &state.session.table.meshes.to_string(), SMALL) + 2.0
    } else {
        0.0
    }
}

impl MeshesTab {
    /// A capture's draws are many, and those with findings are what was looked for.
    pub fn new(is_of_capture: bool) -> Self {
        let sorting = Sorting { column: Some(Column::Findings), is_falling: true };
        Self { sorting: is_of_capture.then_some(sorting), ..Self::default() }
    }

    fn list(&mut self, ui: &Ui, state: &State) {
        let table = &state.session.table;
        let (known, search, sorting) = &self.listed_for;
        if (known.as_ptr(), search, *sorting) == (Arc::as_ptr(table), &self.search, self.sorting) {
            return;
        }
        self.listed_for = (Arc::downgrade(table), self.search.clone(), self.sorting);
        let rows = &table.rows;
        self.listed = (0..rows.len()).filter(|&row| rows[row].matches(&self.search)).collect();
        match self.sorting {
            Some(Sorting { column: Some(column), is_falling }) => self.listed.sort_by(|&a, &b| {
                let [a, b] = if is_falling { [&rows[b], &rows[a]] } else { [&rows[a], &rows[b]] };
                a.figures.order(&b.figures, column)
            }),
            Some(Sorting { column: None, is_falling }) => {
                self.listed.sort_by_cached_key(|&row| sort_key(&rows[row].label));
                if is_falling {
                    self.listed.reverse();
                }
            }
            None => {}
        }
        self.sum = if self.listed.len() == table.meshes {
            table.whole.clone()
        } else {
            mesh_table::Figures::sum(self.listed.iter().map(|&row| &rows[row].figures))
        };
        let mut labels = Vec::from_iter(rows.iter().map(|row| &row.label));
        labels.sort_by_key(|label| std::cmp::Reverse(label.len()));
        let font = TextStyle::Body.resolve(ui.style());
        let widths = labels
            .iter()
            .take(MEASURED_NAMES)
            .map(|own| text_width(ui, &printable(own), font.clone()));
        self.names_width = widths.fold(100.0, f32::max) + indent(ui, state) + 8.0;
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let table = &state.session.table;
        if table.meshes == 0 {
            remark(ui, "There is no mesh.");
            return;
        }
        ui.horizontal_wrapped(|ui| self.tools(ui, state, actions));
        self.list(ui, state);
        let footer = Panel::bottom("splits")
            .frame(egui::Frame::new().inner_margin(egui::Margin { top: 5, ..Default::default() }));
        footer.show(ui, |ui| splits(ui, state, actions));

        let columns =
            Vec::from_iter(Column::ALL.iter().copied().filter(|&own| is_telling(own, table)));
        let heading = |&column: &Column| figures::Column {
            label: column.label().into(),
            help: column.help(),
            length: table.whole.text(column).len().max(4),
            is_tied: [Column::Uv.through(Column::Duplicate), Column::Amd.through(Column::Intel)]
                .concat()
                .contains(&column),
        };
        let headings = Vec::from_iter(columns.iter().map(heading));
        ui.spacing_mut().item_spacing.y = 0.0;
        let figures = Figures::new(ui, self.names_width, &headings);
        let place = |column: Column| columns.iter().position(|&own| own == column);
        let sorting = self.sorting.map(|Sorting { column, is_falling }| Sorting {
            column: column.and_then(place),
            is_falling,
        });
        if let Some(clicked) = figures.headings(ui, "Mesh", sorting) {
            self.sort_by(clicked.map(|nth| columns[nth]));
        }
        let colours = Colours::of(ui);
        if table.meshes > 1 {
            let label = match self.listed.len() {
                found if found < table.meshes => {
                    format!("{} of {}", grouped(found), counted(table.meshes, "mesh"))
                }
                _ => table.whole_label(),
            };
            let cell = |nth: usize| cell(colours, &self.sum, columns[nth], colours.strong);
            figures.row(ui, (&label, colours.strong), 0.0, false, cell);
            ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top(), (1.0, colours.line));
        }
        if self.listed.is_empty() {
            remark(ui, "No mesh, node or material has that in its name.");
        }
        self.rows(ui, state, &figures, &columns, actions);
    }

    /// The largest figure or the first name leads, then the other way, then the file's order.
    fn sort_by(&mut self, column: Option<Column>) {
        let first = Sorting { column, is_falling: column.is_some() };
        self.sorting = match self.sorting.filter(|own| own.column == column) {
            None => Some(first),
            Some(own) if own == first => Some(Sorting { is_falling: !first.is_falling, ..first }),
            Some(_) => None,
        };
    }

    fn tools(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if state.has_meshes() {
            let search = TextEdit::singleline(&mut self.search).hint_text("Find a mesh");
            let width = (ui.available_width() - 340.0).clamp(90.0, 170.0);
            ui.add(search.desired_width(width)).accessible_name("Find a mesh");
            if can_hide(state) {
                tool(ui, state, actions, Command::Isolate, "Isolate");
                tool(ui, state, actions, Command::Hide, "Hide");
            }
            tool(ui, state, actions, Command::FrameMesh, "Frame");
            tool(ui, state, actions, Command::ExportAlone, "Export…");
        }
        tool(ui, state, actions, Command::Seams, "Seams");
        tool(ui, state, actions, Command::ExportMeshes, "CSV…");
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        state: &State,
        figures: &Figures,
        columns: &[Column],
        actions: &mut Actions,
    ) {
        let (table, focus) = (&state.session.table, state.focus());
        let is_chosen = |row: &MeshRow| (row.part, row.mesh) == (focus.part, focus.mesh);
        let has_moved = self.follower.has_moved(state);
        let area = ScrollArea::vertical()
            .id_salt(("meshes", self.sorting))
            .max_height(whole_rows(ui.available_height(), 1.0))
            .auto_shrink(false);
        area.show_rows(ui, ROW, self.listed.len(), |ui, shown| {
            if has_moved
                && let Some(nth) = self.listed.iter().position(|&row| is_chosen(&table.rows[row]))
            {
                scroll_to_row(ui, nth, &shown);
            }
            for own in self.listed[shown].iter().map(|&row| &table.rows[row]) {
                ui.push_id(own.number, |ui| {
                    row(ui, state, figures, columns, own, is_chosen(own), actions)
                });
            }
        });
    }
}

fn cell(
    colours: &Colours,
    figures: &mesh_table::Figures,
    column: Column,
    plain: egui::Color32,
) -> (String, egui::Color32) {
    let colour = match (figures.get(column), figures.worst()) {
        (_, Some(severity)) if column == Column::Findings => colours.severity(severity),
        (None | Some(0.0), _) => colours.weak,
        _ => plain,
    };
    (figures.text(column), colour)
}

fn row(
    ui: &mut Ui,
    state: &State,
    figures: &Figures,
    columns: &[Column],
    row: &MeshRow,
    is_chosen: bool,
    actions: &mut Actions,
) {
    let (colours, label) = (Colours::of(ui), printable(&row.label));
    let indent = indent(ui, state);
    let mut is_shown = !state.visibility.is_hidden(row.part, row.mesh);
    let plain = if is_shown { colours.text } else { colours.weak };
    let cell = |nth: usize| cell(colours, &row.figures, columns[nth], plain);
    let response = figures.row(ui, (&label, plain), indent, is_chosen, cell);
    if can_hide(state) {
        let place = response.rect.left_center() + vec2(indent - 2.0, 0.0);
        ui.painter().text(place, Align2::RIGHT_CENTER, row.number, SMALL, colours.weak);
        let tick = ui.place(
            response.rect.with_max_x(response.rect.left() + TICK),
            Checkbox::without_text(&mut is_shown),
        );
        if tick.accessible_name(format!("Show {label}")).on_hover_text("Visible").changed() {
            actions.push(Action::ToggleMesh(row.part, row.mesh));
        }
    }
    if response.clicked() {
        actions.push(Action::ChooseMesh(row.part, row.mesh));
    }
    if response.double_clicked() {
        actions.push(Command::FrameMesh.into());
    }
    response.on_hover_ui_at_pointer(|ui| {
        const MOST_NAMES: usize = 6;
        ui.strong(format!("Mesh {}: {label}", row.number));
        let others = Vec::from_iter(row.names.iter().filter(|name| **name != row.label));
        for name in others.iter().take(MOST_NAMES) {
            ui.weak(printable(name));
        }
        if others.len() > MOST_NAMES {
            ui.weak(format!("and {}", counted(others.len() - MOST_NAMES, "more name")));
        }
    });
}

fn splits(ui: &mut Ui, state: &State, actions: &mut Actions) {
    match state.view().and_then(|view| view.measured()) {
        Some((splits, _)) => {
            ui.add(Label::new(format!("{}: {splits}", state.mesh_label())).wrap());
        }
        None if state.session.is_measuring() => {
            _ = remark(ui, "Measuring split vertices, cache, overdraw and fetch…")
        }
        None => offer(ui, actions, Command::MeasureCosts),
    }
}
