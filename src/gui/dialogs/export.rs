//! Choosing a format and a layout, and reading what the file will not hold before it is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Label, ScrollArea, TextEdit, Ui};

use super::typed_path::expanded;
use super::{Field, Purpose, buttons};
use crate::error::Error;
use crate::formats::Format;
use crate::formats::export::{Export, ExportOptions};
use crate::gui::panel::layout_fields;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::MONO;
use crate::gui::widgets::{choice, complaint, field, pick, remark};
use crate::gui::worker::{Waker, Worker};
use crate::layout::LayoutOptions;
use crate::mesh::{PartId, Semantic};
use crate::model::Model;
use crate::named::Named;
use crate::progress::Progress;
use crate::words::printable;

const LOSSES_HEIGHT: f32 = 170.0;

#[derive(Clone)]
pub struct ReadyExport {
    pub export: Arc<Export>,
    pub path: PathBuf,
}

impl std::fmt::Debug for ReadyExport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

#[derive(Clone, PartialEq)]
struct Choices {
    format: Format,
    part: Option<PartId>,
    /// None leaves each part as it shows.
    layout: Option<LayoutOptions>,
    options: ExportOptions,
}

impl Choices {
    fn plan(self, mut model: Model, progress: &Progress) -> Result<Arc<Export>, Error> {
        if let Some(layout) = self.layout {
            model.lay_out_watched(layout, progress)?;
        }
        Ok(Arc::new(model.plan_export(self.part, None, self.format, self.options)?))
    }
}

pub struct ExportDialog {
    choices: Choices,
    path: String,
    may_replace_source: bool,
    /// The path takes the keyboard once, so that Enter alone exports.
    wants_focus: bool,
    /// Enter was pressed in the path, perhaps before the export was planned.
    is_entered: bool,
    asked: Option<Choices>,
    plan: Option<Result<Arc<Export>, Error>>,
    worker: Worker<Result<Arc<Export>, Error>>,
}

impl ExportDialog {
    pub fn new(state: &State, waker: &Waker) -> Self {
        let choices = Choices {
            format: Format::Glb,
            part: None,
            layout: None,
            options: ExportOptions { api: state.api(), ..ExportOptions::default() },
        };
        let mut path = Purpose::Field(Field::Export(choices.format.name())).suggestion(state);
        if state.session.inspection.reads(&path) {
            path.set_file_name(format!(
                "{}-export.{}",
                path.file_stem().unwrap_or_default().to_string_lossy(),
                choices.format
            ));
        }
        Self {
            choices,
            path: path.display().to_string(),
            may_replace_source: false,
            wants_focus: true,
            is_entered: false,
            asked: None,
            plan: None,
            worker: Worker::new(waker),
        }
    }

    pub fn fill(&mut self, path: &Path) {
        self.path = path.display().to_string();
        self.choices.format = Format::of(path).unwrap_or(self.choices.format);
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        self.fields(ui, state);
        field(ui, "File", "", |ui| {
            // Wrapped, so that a deep folder does not hide the file's name.
            let path =
                TextEdit::multiline(&mut self.path).desired_rows(1).return_key(None).font(MONO);
            let path = ui
                .add(path.desired_width(ui.available_width() - 84.0))
                .accessible_name("Export file");
            // A dialog is hidden in its first pass, while it is measured.
            if ui.is_visible() && std::mem::take(&mut self.wants_focus) {
                path.request_focus();
            }
            self.is_entered |= path.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if path.changed() {
                self.choices.format =
                    Format::of(&expanded(&self.path)).unwrap_or(self.choices.format);
            }
            if ui.button("Choose…").clicked() {
                actions
                    .push(Action::Ask(Purpose::Field(Field::Export(self.choices.format.name()))));
            }
        });
        if state.session.is_current()
            && self.asked.replace(self.choices.clone()).as_ref() != Some(&self.choices)
        {
            let choices = self.choices.clone();
            let model = state.session.model(state.stored_view());
            self.worker.run(move |progress| choices.plan(model, progress));
        }
        self.plan = self.worker.poll().pop().or(self.plan.take());
        ui.separator();
        self.losses(ui);

        let typed = expanded(&self.path);
        let path = if Format::of(&typed) == Some(self.choices.format) {
            typed.clone()
        } else {
            typed.with_added_extension(self.choices.format.name())
        };
        let is_source = Export::targets(self.choices.format, &path)
            .iter()
            .any(|own| state.session.inspection.reads(own));
        if is_source {
            complaint(ui, "This would replace a file that the mesh is read from.");
            ui.checkbox(&mut self.may_replace_source, "Replace my source");
        } else if path.exists() {
            ui.colored_label(ui.visuals().warn_fg_color, "A file of this name exists.");
        }
        let export = self
            .plan
            .iter()
            .flatten()
            .next()
            .filter(|_| !self.worker.is_busy() && self.asked.as_ref() == Some(&self.choices));
        let obstacles = [
            (export.is_none(), "These settings cannot be written yet"),
            (typed.file_name().is_none() || typed.is_dir(), "Name a file"),
            (
                is_source && !self.may_replace_source,
                "Choose another name, or allow replacing the source",
            ),
        ];
        let obstacle = obstacles.iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1);
        // Replacing a file takes the button.
        let is_entered = !self.worker.is_busy()
            && std::mem::take(&mut self.is_entered)
            && obstacle.is_none()
            && !path.exists();
        if buttons(ui, if path.exists() { "Replace" } else { "Export" }, obstacle, |_| {})
            || is_entered
        {
            ui.close();
            actions.extend(
                export.map(|export| Action::Write(ReadyExport { export: export.clone(), path })),
            );
        }
    }

    fn fields(&mut self, ui: &mut Ui, state: &State) {
        let Choices { format, part, layout, options } = &mut self.choices;
        let inspection = &state.session.inspection;
        field(ui, "Format", "", |ui| {
            if pick(
                ui,
                "Format picker",
                216.0,
                format,
                Format::ALL.iter().map(|&own| (own, format!("{} (.{own})", own.label()), "")),
            ) {
                self.path =
                    Path::new(&self.path).with_extension(format.name()).display().to_string();
            }
        });
        if inspection.parts.len() > 1 {
            let parts = inspection
                .numbered_parts()
                .map(|(id, own, _)| (Some(id), printable(&own.name), ""));
            field(ui, "Part", "", |ui| {
                pick(
                    ui,
                    "Part picker",
                    216.0,
                    part,
                    [(None, "All visible parts".to_owned(), "")].into_iter().chain(parts),
                )
            });
        }
        let mut wanted = layout.unwrap_or(state.part().layout);
        layout_fields(ui, &mut wanted);
        *layout = Some(wanted).filter(|wanted| layout.is_some() || *wanted != state.part().layout);

        let names =
            Vec::from_iter(inspection.optional_attributes().iter().map(Semantic::to_string));
        field(ui, "Attributes", "Positions are always written", |ui| {
            ui.horizontal_wrapped(|ui| {
                if names.is_empty() {
                    ui.weak("Positions only");
                }
                for name in names.iter().take(24) {
                    if ui.checkbox(&mut !options.without.contains(name), printable(name)).changed()
                        && !options.without.remove(name)
                    {
                        options.without.insert(name.into());
                    }
                }
            });
        });
        field(ui, "Axes", "", |ui| {
            choice(ui, "Up axis", 84.0, &mut options.up);
            choice(ui, "Handedness", 124.0, &mut options.handedness);
        });
        if matches!(format, Format::C | Format::Rust | Format::JavaScript) {
            field(ui, "Draw calls", "The API whose calls are written beside the arrays", |ui| {
                choice(ui, "API picker", 216.0, &mut options.api)
            });
        }
    }

    fn losses(&self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.set_min_height(52.0);
            match (self.worker.status(), &self.plan) {
                (Some(progress), _) => _ = remark(ui, format!("{progress}…")),
                (_, Some(Err(refusal))) => complaint(ui, refusal),
                (_, Some(Ok(export))) if export.losses.is_empty() => {
                    _ = remark(ui, format!("{} holds all of this.", self.choices.format.label()))
                }
                (_, Some(Ok(export))) => {
                    // All of them, however many: the rest of the dialog must stay in sight.
                    ScrollArea::vertical().id_salt("losses").max_height(LOSSES_HEIGHT).show(
                        ui,
                        |ui| {
                            for loss in &export.losses {
                                ui.horizontal_top(|ui| {
                                    ui.label("•");
                                    ui.add(Label::new(printable(loss)).wrap());
                                });
                            }
                        },
                    );
                }
                (_, None) => {}
            }
        });
    }
}
