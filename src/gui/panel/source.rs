//! Where the chosen part's buffers come from: a shape with its parameters, a file, code or pasted
//! arrays.

use egui::{Label, RichText, Slider, SliderClamping, Ui};

use crate::document::{FileSource, Source};
use crate::error::Error;
use crate::formats::Format;
use crate::gui::command::Command;
use crate::gui::dialogs::Purpose;
use crate::gui::state::{Action, Actions, State};
use crate::gui::widgets::{complaint, field, optional, pick, primary, remark, tool, typed};
use crate::inspection::PartView;
use crate::named::Named;
use crate::shapes::{Param, Range, Shape, ShapeKind, Value};
use crate::words::{agreeing, counted, file_name, listed, printable};

pub const PICKER_WIDTH: f32 = 180.0;
pub const ENTRY_WIDTH: f32 = 64.0;
/// The latest, in a tooltip.
const MOST_EDITS: usize = 12;

/// Leaves room beside the next slider for its value.
pub fn fit_slider(ui: &mut Ui) {
    ui.spacing_mut().slider_width = (ui.available_width() - ENTRY_WIDTH - 24.0).min(320.0);
}

#[derive(Default)]
pub struct SourceForm {
    /// A parameter's name, and why the last value for it was refused.
    complaint: Option<(&'static str, Error)>,
    code: super::code::CodeForm,
    dump: super::dump::DumpForm,
}

impl SourceForm {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let part = state.part();
        let mut kind =
            if let Source::Shape(shape) = &part.source { Some(shape.kind) } else { None };
        let own = kind.is_none().then(|| (None, printable(&part.source.title()), ""));
        let shapes =
            ShapeKind::ALL.iter().map(|&kind| (Some(kind), kind.label().to_owned(), kind.help()));
        let label = if kind.is_some() { "Shape" } else { "Source" };
        field(ui, label, "A built-in shape, or what was opened", |ui| {
            if pick(ui, "Shape picker", PICKER_WIDTH, &mut kind, own.into_iter().chain(shapes)) {
                self.complaint = None;
                actions.extend(kind.map(|kind| state.reshaping(kind)));
            }
            match &part.source {
                Source::Raw(_) => {
                    let help = "Look for meshes in the file";
                    if ui.add(primary(ui, "Scan")).on_hover_text(help).clicked() {
                        actions.push(Command::Scan.into());
                    }
                }
                Source::File(_) | Source::Capture(_) | Source::Code(_)
                    if !part.source.paths().is_empty() =>
                {
                    tool(ui, state, actions, Command::Reload, "Reload")
                }
                Source::Pasted(_) => tool(ui, state, actions, Command::EditPaste, "Reopen…"),
                _ => {}
            }
        });
        match &part.source {
            Source::Shape(shape) => {
                for param in shape.kind.params().iter().filter(|param| shape.heeds(param)) {
                    self.param(ui, state, shape, param, actions);
                }
            }
            Source::File(file) if Format::of(&file.path) == Some(Format::Csv) => {
                csv(ui, state, file, actions)
            }
            Source::Capture(capture) => super::capture::show(ui, state, capture, actions),
            Source::Raw(dump) => self.dump.show(ui, state, dump, actions),
            Source::Code(code) => self.code.show(ui, state, code, actions),
            _ => {}
        }
        if !part.changes.is_empty() {
            field(ui, "Edits", "Changes to the buffers, made by hand or by a repair", |ui| {
                ui.label(counted(part.changes.len(), "edit")).on_hover_ui(|ui| {
                    for change in part.changes.iter().rev().take(MOST_EDITS) {
                        ui.label(&change.0.label);
                    }
                });
                let label = agreeing(part.changes.len(), "Drop it", "Drop them");
                tool(ui, state, actions, Command::DropEdits, label);
            });
        }
        // A capture's are many, and stand behind a button of its form.
        if let Some(built) = state.built().filter(|built| built.capture.is_none()) {
            notes(ui, built);
        }
    }

    fn param(
        &mut self,
        ui: &mut Ui,
        state: &State,
        shape: &Shape,
        param: &Param,
        actions: &mut Actions,
    ) {
        // A heightmap supplies the rows and columns that the user has not set.
        let shown = state
            .built()
            .and_then(|built| built.hints.shape.as_ref())
            .filter(|_| shape.heightmap_file().is_some() && state.session.is_current());
        let present = shown.unwrap_or(shape).get(param);
        let Some(wanted) =
            field(ui, param.label, param.help, |ui| control(ui, param, &present, actions))
        else {
            if let Some((_, cause)) =
                self.complaint.as_ref().filter(|(name, _)| *name == param.name)
            {
                complaint(ui, cause);
            }
            return;
        };
        let mut shape = shape.clone();
        self.complaint = wanted
            .map(|value| shape.set(param, value))
            .and_then(|()| shape.check_size())
            .err()
            .map(|cause| (param.name, cause));
        if self.complaint.is_none() {
            actions.push(state.changing(param.label, |part| part.source = Source::Shape(shape)));
        }
        ui.ctx().request_repaint();
    }
}

/// What reading the source has to say.
fn notes(ui: &mut Ui, built: &PartView) {
    // The Code tab has a refusal, beside its line.
    if let Some(failure) = built.failure.as_ref().filter(|_| built.refused.is_none()) {
        complaint(ui, failure);
    }
    // More would push the layout and the tables out of sight.
    const MOST_NOTES: usize = 6;
    let (shown, rest) = built.notes.split_at(built.notes.len().min(MOST_NOTES));
    for note in shown {
        remark(ui, printable(note));
    }
    if !rest.is_empty() {
        let more = format!("And {}.", counted(rest.len(), "more note"));
        ui.weak(more).on_hover_text(printable(&rest.join(" ")));
    }
    if !built.remainder.items.is_empty() {
        let text = printable(&format!("Also in the file: {}.", listed(&built.remainder.items)));
        ui.add(Label::new(RichText::new(text).weak()).truncate());
    }
}

/// The control for one parameter, and the value that the user has just asked for.
fn control(
    ui: &mut Ui,
    param: &Param,
    present: &Value,
    actions: &mut Actions,
) -> Option<Result<Value, Error>> {
    fit_slider(ui);
    let mut slide =
        |slider: Slider| ui.add(slider.show_value(false).clamping(SliderClamping::Edits)).changed();
    let slid = match (param.range, present.clone()) {
        (Range::Count { min, slider, .. }, Value::Count(mut count)) => {
            slide(Slider::new(&mut count, min..=slider).logarithmic(min > 0))
                .then_some(Value::Count(count))
        }
        (Range::Length { zero, slider, .. }, Value::Length(mut length)) => {
            let least = if zero { 0.0 } else { slider / 40.0 };
            slide(Slider::new(&mut length, least..=slider).max_decimals(3))
                .then_some(Value::Length(length))
        }
        (Range::Choice(choices), _) => {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut choices = choices.to_vec();
            choices.sort_by_key(|choice| choice.parse::<u32>().ok());
            let chosen = choices.into_iter().filter(|choice| {
                ui.selectable_label(*present == Value::Choice(choice), *choice).clicked()
            });
            return chosen.last().map(|choice| Ok(Value::Choice(choice)));
        }
        (_, file) => {
            if ui.button("Choose…").clicked() {
                actions.push(Action::Ask(Purpose::Heightmap));
            }
            let Value::File(Some(path)) = file else { return None };
            let is_cleared = ui.button("Clear").clicked();
            ui.add(Label::new(file_name(&path)).truncate());
            return is_cleared.then_some(Ok(Value::File(None)));
        }
    };
    let entered =
        typed(ui, &format!("{} value", param.label), ENTRY_WIDTH, &present.to_string(), "");
    entered.map(|text| param.parse(&text)).or(slid.map(Ok))
}

/// What a RenderDoc CSV leaves open.
fn csv(ui: &mut Ui, state: &State, file: &FileSource, actions: &mut Actions) {
    let mut wanted = file.clone();
    field(ui, "Topology", "A CSV does not record it", |ui| {
        optional(ui, "CSV topology", PICKER_WIDTH, &mut wanted.topology, "Best fit")
    });
    let columns = state
        .built()
        .into_iter()
        .flat_map(|built| &built.columns)
        .map(|name| (Some(name.clone()), printable(name), ""));
    let options = [(None, "Likeliest".to_owned(), "")].into_iter().chain(columns);
    field(ui, "Positions", "The attribute that places the vertices", |ui| {
        pick(ui, "Position columns", PICKER_WIDTH, &mut wanted.position, options)
    });
    if wanted != *file {
        actions
            .push(state.changing("How the CSV is read", |part| part.source = Source::File(wanted)));
    }
}
