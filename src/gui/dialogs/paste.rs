//! Positions and indices as they stand in source code, read as they are typed.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{ScrollArea, TextBuffer, TextEdit, TextFormat, Ui};

use super::buttons;
use crate::analysis::Severity;
use crate::analysis::guess::pasted::{Pasted, Understood};
use crate::document::{Opened, Source};
use crate::formats::paste::{MOST_STRIDE, Unreadable};
use crate::gui::state::{Action, Actions, State, Successor};
use crate::gui::theme::{Colours, GAP, MONO};
use crate::gui::widgets::{columns, complaint, field, optional, pick, remark};
use crate::gui::worker::{Waker, Worker};
use crate::mesh::Mesh;
use crate::named::Named;
use crate::words::counted;

const POSITIONS_HINT: &str =
    "float positions[] = {\n    0, 0, 0,   1, 0, 0,\n    0, 1, 0,   1, 1, 0,\n};";
const INDICES_HINT: &str = "uint16_t indices[] = { 0, 1, 2, 3 };";
/// A longer text would make the editor crawl, so it is kept but not shown.
const MOST_SHOWN: usize = 200_000;

pub struct PasteDialog {
    pasted: Pasted,
    /// Whether the open mesh's vertices stand in for missing positions.
    borrows_vertices: bool,
    is_stale: bool,
    understood: Option<Understood>,
    worker: Worker<Understood>,
}

impl PasteDialog {
    pub fn new(text: String, waker: &Waker) -> Self {
        Self {
            pasted: Pasted::sorted(text),
            borrows_vertices: false,
            is_stale: true,
            understood: None,
            worker: Worker::new(waker),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let before = (
            self.pasted.stride,
            self.pasted.index_type,
            self.pasted.topology,
            self.pasted.restart,
            self.borrows_vertices,
        );
        remark(
            ui,
            "Arrays as they stand in C, C++, Rust, JavaScript, C# or Python, or in a debugger. \
             Either may be left empty.",
        );
        ui.add_space(GAP / 2.0);
        columns(ui, |[left, right]| {
            self.positions(left, state);
            self.indices(right);
        });
        self.is_stale |= before
            != (
                self.pasted.stride,
                self.pasted.index_type,
                self.pasted.topology,
                self.pasted.restart,
                self.borrows_vertices,
            );
        if std::mem::take(&mut self.is_stale) {
            let pasted = self.pasted.clone();
            let fallback = state
                .view()
                .filter(|_| self.borrows_vertices)
                .map(|view| view.mesh.vertices.clone());
            self.worker.run(move |_| pasted.understand(fallback));
        }
        self.understood = self.worker.poll().pop().or(self.understood.take());

        let mesh = self.mesh().filter(|_| !self.worker.is_busy());
        if buttons(ui, "Open", mesh.is_none().then_some("Paste an array that can be read"), |_| {})
        {
            actions.extend(mesh.map(|mesh| {
                Action::Open(Successor::Made(Box::new(Opened::of(Source::of_mesh(mesh.clone())))))
            }));
        }
    }

    fn mesh(&self) -> Option<&Mesh> {
        self.understood.as_ref()?.mesh.as_ref()
    }

    fn positions(&mut self, ui: &mut Ui, state: &State) {
        let read = self.understood.as_ref().map_or(&Ok(None), |understood| &understood.vertices);
        self.is_stale |= editor(
            ui,
            "Positions",
            POSITIONS_HINT,
            &mut self.pasted.positions,
            read.as_ref().err(),
            false,
        );
        let summary = read.as_ref().map(|read| {
            read.as_ref().map(|(vertices, _)| {
                listing(counted(vertices.len(), "vertex"), vertices.positions().iter(), 3)
            })
        });
        outcome(ui, summary, "No positions. Most checks work without.");
        let guess = read
            .as_ref()
            .ok()
            .and_then(Option::as_ref)
            .filter(|_| self.pasted.stride.is_none())
            .map(|read| read.1.to_string());
        let strides = [(None, guessed(guess), "")]
            .into_iter()
            .chain((2..=MOST_STRIDE).map(|stride| (Some(stride), stride.to_string(), "")));
        field(ui, "Stride", "Numbers for each vertex; the first three are its position", |ui| {
            pick(ui, "Numbers for each vertex", 190.0, &mut self.pasted.stride, strides)
        });
        if let Some(view) = state.view().filter(|view| {
            view.mesh.vertices.has_positions() && self.pasted.positions.trim().is_empty()
        }) {
            ui.checkbox(
                &mut self.borrows_vertices,
                format!("Use the {} of the open mesh", counted(view.mesh.vertices.len(), "vertex")),
            );
        }
    }

    fn indices(&mut self, ui: &mut Ui) {
        let read = self.understood.as_ref().map_or(&Ok(None), |understood| &understood.indices);
        self.is_stale |= editor(
            ui,
            "Indices",
            INDICES_HINT,
            &mut self.pasted.indices,
            read.as_ref().err(),
            true,
        );
        let summary = read.as_ref().map(|read| {
            read.as_ref().map(|buffer| {
                listing(counted(buffer.values.len(), "index"), buffer.values.iter(), 16)
            })
        });
        outcome(ui, summary, "No indices. The vertices are then drawn in order.");
        let mesh = self
            .mesh()
            .map(|mesh| (mesh.draws[0], mesh.buffers.first().map(|buffer| buffer.index_type)));
        let Pasted { topology, index_type, restart, .. } = &mut self.pasted;
        let guess =
            guessed(mesh.filter(|_| topology.is_none()).map(|mesh| mesh.0.topology.label().into()));
        field(ui, "Topology", "How your draw call groups them", |ui| {
            optional(ui, "Pasted topology", 190.0, topology, &guess)
        });
        let guess = guessed(
            mesh.filter(|_| index_type.is_none())
                .and_then(|mesh| mesh.1)
                .map(|own| own.to_string()),
        );
        field(ui, "Index type", "", |ui| {
            optional(ui, "Pasted index type", 190.0, index_type, &guess)
        });
        let guess = guessed(
            mesh.filter(|_| restart.is_none())
                .map(|mesh| if mesh.0.restart.is_some() { "On" } else { "Off" }.into()),
        );
        let options =
            [(None, guess.as_str(), ""), (Some(true), "On", ""), (Some(false), "Off", "")];
        field(ui, "Restart", "Whether the type's largest value cuts the strip", |ui| {
            pick(ui, "Pasted restart", 190.0, restart, options)
        });
    }
}

fn guessed(guess: Option<String>) -> String {
    guess.map_or("Guess".into(), |guess| format!("{guess} (guessed)"))
}

fn listing(
    count: String,
    values: impl ExactSizeIterator<Item = impl ToString>,
    most: usize,
) -> String {
    let more = if values.len() > most { " …" } else { "" };
    format!(
        "{count}: {}{more}",
        Vec::from_iter(values.take(most).map(|value| value.to_string())).join(" ")
    )
}

fn outcome(ui: &mut Ui, summary: Result<Option<String>, &Unreadable>, if_empty: &str) {
    ui.scope(|ui| {
        ui.set_min_height(34.0);
        match summary {
            Ok(Some(summary)) => {
                _ = ui.add(egui::Label::new(egui::RichText::new(summary).strong()).wrap())
            }
            Ok(None) => _ = remark(ui, if_empty),
            Err(error) => complaint(ui, &error.message),
        }
    });
}

/// A box of code with the unreadable token marked. Returns whether the text changed.
fn editor(
    ui: &mut Ui,
    name: &str,
    hint: &str,
    text: &mut String,
    error: Option<&Unreadable>,
    takes_focus: bool,
) -> bool {
    let (colours, label) = (Colours::of(ui), ui.strong(name));
    if text.len() > MOST_SHOWN {
        remark(ui, format!("{}, too long to show.", counted(text.len(), "character")));
        let is_cleared = ui.button("Clear").clicked();
        if is_cleared {
            text.clear();
        }
        return is_cleared;
    }
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let text = text.as_str();
        let Range { start, end } = error
            .map(|error| error.span.clone())
            .filter(|span| text.get(span.clone()).is_some())
            .unwrap_or(0..0);
        let plain = TextFormat::simple(MONO, colours.text);
        let mut job = LayoutJob::default();
        let marked = TextFormat {
            background: colours.wash(colours.severity(Severity::Error), 0.6),
            ..TextFormat::simple(MONO, colours.strong)
        };
        for (span, format) in [(0..start, &plain), (start..end, &marked), (end..text.len(), &plain)]
        {
            job.append(&text[span], 0.0, format.clone());
        }
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let edit = TextEdit::multiline(text)
        .font(MONO)
        .hint_text(hint)
        .desired_rows(14)
        .desired_width(f32::INFINITY)
        .layouter(&mut layouter);
    let response = ScrollArea::vertical()
        .id_salt(name)
        .max_height(210.0)
        .min_scrolled_height(210.0)
        .show(ui, |ui| ui.add(edit))
        .inner
        .labelled_by(label.id);
    if takes_focus
        && ui.memory(|memory| memory.focused().is_none())
        && text.is_empty()
        && !egui::Popup::is_any_open(ui.ctx())
        && !ui.input(|input| input.pointer.any_down())
    {
        response.request_focus();
    }
    response.changed()
}
