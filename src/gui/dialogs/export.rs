//! Choosing a format and a layout, and reading what the file will not hold before it is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Label, ScrollArea, TextEdit, Ui};

use super::export_plan::{Choices, Planned};
use super::packing::PackingForm;
use super::typed_path::expanded;
use super::{Purpose, buttons};
use crate::error::Error;
use crate::formats::Format;
use crate::formats::export::{Export, ExportOptions, Handedness, UpAxis};
use crate::formats::raw::packing::Packing;
use crate::gui::panel::layout_fields;
use crate::gui::selection::Focus;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::MONO;
use crate::gui::widgets::{choice, complaint, field, pick, remark};
use crate::gui::worker::{Waker, Worker};
use crate::layout::LayoutOptions;
use crate::layout::verdict::against;
use crate::mesh::{MeshId, PartId, Semantic};
use crate::named::Named;
use crate::words::{counted, grouped, printable};

const LOSSES_HEIGHT: f32 = 170.0;

#[derive(Clone)]
pub struct ReadyExport {
    pub export: Arc<Export>,
    pub path: PathBuf,
    pub habits: ExportHabits,
}

/// What the next export starts from, as several meshes usually go the same way.
#[derive(Clone)]
pub struct ExportHabits {
    pub format: Format,
    up: UpAxis,
    handedness: Handedness,
    packing: Option<Packing>,
}

impl std::fmt::Debug for ReadyExport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

pub struct ExportDialog {
    choices: Choices,
    packing: PackingForm,
    path: String,
    may_replace_source: bool,
    /// The path takes the keyboard once, so that Enter alone exports.
    wants_focus: bool,
    /// Enter was pressed in the path, perhaps before the export was planned.
    is_entered: bool,
    asked: Option<Choices>,
    plan: Option<Result<Arc<Export>, Error>>,
    /// The file's size, and what it would be in other layouts.
    bytes: Option<u64>,
    alternatives: Vec<(LayoutOptions, u64)>,
    /// The plan is that of the last choices.
    is_stale: bool,
    worker: Worker<Planned>,
}

impl ExportDialog {
    pub fn new(state: &State, alone: Option<Focus>, waker: &Waker) -> Self {
        let mut packing = PackingForm::default();
        let mut choices = Choices {
            format: Format::Glb,
            part: alone.map(|focus| focus.part),
            mesh: alone.map(|focus| focus.mesh),
            folder: PathBuf::new(),
            layout: None,
            options: ExportOptions { api: state.api(), ..ExportOptions::default() },
        };
        if let Some(habits) = state.last_export.clone() {
            (choices.options.up, choices.options.handedness) = (habits.up, habits.handedness);
            (choices.format, packing.packing) = (habits.format, habits.packing);
        }
        let mut path = Purpose::Export(choices.format.name()).suggestion(state);
        if alone.is_some() {
            let words = state.mesh_label().replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
            path.set_file_name(format!("{}.{}", words.trim_matches('-'), choices.format));
        }
        if state.session.inspection.reads(&path) {
            path.set_file_name(format!(
                "{}-export.{}",
                path.file_stem().unwrap_or_default().to_string_lossy(),
                choices.format
            ));
        }
        Self {
            choices,
            packing,
            path: path.display().to_string(),
            may_replace_source: false,
            wants_focus: true,
            is_entered: false,
            asked: None,
            plan: None,
            bytes: None,
            alternatives: Vec::new(),
            is_stale: true,
            worker: Worker::new(waker),
        }
    }

    pub fn fill(&mut self, path: &Path) {
        self.path = path.display().to_string();
        self.choices.format = Format::of(path).unwrap_or(self.choices.format);
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        self.fields(ui, state, actions);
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
                actions.push(Action::Ask(Purpose::Export(self.choices.format.name())));
            }
        });
        self.follow_plan(state);
        self.size(ui);
        ui.separator();
        self.losses(ui);
        if state.visibility.hides_any() && state.has_meshes() && self.choices.mesh.is_none() {
            remark(ui, "Meshes that the viewport hides are written too.");
        }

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
            .filter(|_| !self.is_stale && self.asked.as_ref() == Some(&self.choices));
        let obstacle = if export.is_none() {
            Some("These settings cannot be written yet")
        } else if typed.file_name().is_none() || typed.is_dir() {
            Some("Name a file")
        } else if is_source && !self.may_replace_source {
            Some("Choose another name, or allow replacing the source")
        } else {
            None
        };
        // Replacing a file takes the button.
        let is_entered = !self.is_stale
            && std::mem::take(&mut self.is_entered)
            && obstacle.is_none()
            && !path.exists();
        if buttons(ui, if path.exists() { "Replace" } else { "Export" }, obstacle, |_| {})
            || is_entered
        {
            ui.close();
            let Choices { format, options: ExportOptions { up, handedness, .. }, .. } =
                self.choices;
            let habits =
                ExportHabits { format, up, handedness, packing: self.packing.packing.clone() };
            let ready = export.cloned().map(|export| ReadyExport { export, path, habits });
            actions.extend(ready.map(Box::new).map(Action::Write));
        }
    }

    fn fields(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Choices { format, part, mesh, layout, options, .. } = &mut self.choices;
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
        if state.has_meshes() {
            let mut scope = (*part, *mesh);
            field(ui, "Write", "", |ui| pick(ui, "Part picker", 216.0, &mut scope, scopes(state)));
            (*part, *mesh) = scope;
        }
        let mut wanted = layout.unwrap_or(state.part().layout);
        layout_fields(ui, &mut wanted);
        *layout = Some(wanted).filter(|wanted| layout.is_some() || *wanted != state.part().layout);

        options.packing = None;
        if Export::can_pack(*format) {
            self.packing.show(ui, state, actions);
            options.packing = self.packing.packing.clone();
        }
        if options.packing.is_some() {
            options.without.clear();
        } else {
            field(ui, "Attributes", "Positions are always written", |ui| {
                ui.horizontal_wrapped(|ui| attribute_switches(ui, state, &mut options.without))
            });
        }
        field(ui, "Axes", "", |ui| {
            choice(ui, "Up axis", 84.0, &mut options.up);
            choice(ui, "Handedness", 124.0, &mut options.handedness);
        });
        if format.is_source_code() {
            field(ui, "Draw calls", "The API whose calls are written beside the arrays", |ui| {
                choice(ui, "API picker", 216.0, &mut options.api)
            });
        }
    }

    fn follow_plan(&mut self, state: &State) {
        self.choices.folder = expanded(&self.path).parent().map(PathBuf::from).unwrap_or_default();
        if state.session.is_current() && self.asked.as_ref() != Some(&self.choices) {
            let choices = self.asked.insert(self.choices.clone()).clone();
            let model = state.session.model(state.stored_view());
            let present = choices.layout.unwrap_or(state.part().layout);
            (self.is_stale, self.bytes, self.alternatives) = (true, None, Vec::new());
            self.worker.stream(move |progress, emit| choices.plan(&model, present, progress, emit));
        }
        for planned in self.worker.poll() {
            match planned {
                Planned::Export(plan) => (self.plan, self.is_stale) = (Some(plan), false),
                Planned::Bytes(bytes) => self.bytes = Some(bytes),
                Planned::Alternative(layout, bytes) => self.alternatives.push((layout, bytes)),
            }
        }
    }

    fn size(&mut self, ui: &mut Ui) {
        let (help, of) = if self.choices.format.is_source_code() {
            ("Of the vertices, indices and strip lengths once compiled", " of data")
        } else {
            ("Of the file as it will be written", "")
        };
        field(ui, "Size", help, |ui| match self.bytes {
            Some(bytes) => ui.strong(counted(bytes as usize, "byte") + of),
            None => ui.weak(if self.worker.is_busy() { "Measuring" } else { "–" }),
        });
        let smallest = self.alternatives.iter().min_by_key(|(_, bytes)| *bytes);
        let Some((bytes, &(layout, least))) =
            self.bytes.zip(smallest).filter(|(own, other)| other.1 < *own)
        else {
            return;
        };
        let name = if layout.layout.is_strip() { "stitched strip" } else { "list" };
        ui.horizontal_wrapped(|ui| {
            let gain = against(least as f64, bytes as f64, ["more", "less"]);
            let text = format!("As a {name} it takes {} bytes, {gain}.", grouped(least));
            ui.colored_label(ui.visuals().warn_fg_color, text);
            if ui.button(format!("Use a {name}")).clicked() {
                self.choices.layout = Some(layout);
            }
        });
    }

    fn losses(&self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.set_min_height(52.0);
            match (self.worker.status().filter(|_| self.is_stale), &self.plan) {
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
                                    ui.add(Label::new(printable(loss).replace('`', "")).wrap());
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

fn attribute_switches(ui: &mut Ui, state: &State, without: &mut BTreeSet<String>) {
    let attributes = state.session.inspection.optional_attributes();
    if attributes.is_empty() {
        ui.weak("Positions only");
    }
    for name in attributes.iter().take(24).map(Semantic::to_string) {
        if ui.checkbox(&mut !without.contains(&name), printable(&name)).changed()
            && !without.remove(&name)
        {
            without.insert(name);
        }
    }
}

type Scope = (Option<PartId>, Option<MeshId>);

/// Everything, each part, and the chosen mesh.
fn scopes(state: &State) -> Vec<(Scope, String, &'static str)> {
    let (inspection, focus) = (&state.session.inspection, state.focus());
    let has_parts = inspection.parts.len() > 1;
    let whole =
        if has_parts { "All visible parts".into() } else { state.session.table.whole_label() };
    let mut scopes = vec![((None, None), whole, "")];
    let parts = inspection.numbered_parts().filter(|_| has_parts);
    scopes.extend(parts.map(|(id, part, _)| ((Some(id), None), printable(&part.name), "")));
    if state.view().is_some() {
        scopes.push((
            (Some(focus.part), Some(focus.mesh)),
            format!("Only {}", state.mesh_label()),
            "",
        ));
    }
    scopes
}
