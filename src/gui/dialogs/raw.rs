//! Describing binary vertex and index data, with a live picture and the readings ranked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, DragValue, Label, RichText, Sense, TextEdit, Ui, vec2};

use super::typed_path::expanded;
use super::{Field, Purpose, buttons};
use crate::analysis::Totals;
use crate::analysis::guess::rank_readings;
use crate::document::{Camera, Opened, Source};
use crate::error::Error;
use crate::formats::raw::{Dumped, IndexReading, RawDump};
use crate::gui::canvas::{self, Canvas, notice};
use crate::gui::session::warm;
use crate::gui::state::{Action, Actions, State, Successor};
use crate::gui::theme::{Colours, MONO};
use crate::gui::widgets::{choice, columns, field, remark};
use crate::gui::worker::{Waker, Worker};
use crate::inspection::Inspection;
use crate::model::Model;
use crate::progress::Progress;
use crate::render::Style;
use crate::words::counted;

const MOST_READINGS: usize = 5;

struct Read {
    inspection: Arc<Inspection>,
    ranked: Vec<(IndexReading, f64)>,
}

pub struct RawDialog {
    dump: RawDump,
    /// The two paths as typed.
    paths: [String; 2],
    /// Until the user picks a reading, the best one is taken.
    follows_best: bool,
    asked: Option<RawDump>,
    read: Option<Result<Read, Error>>,
    worker: Worker<Result<Read, Error>>,
    canvas: Canvas,
    turn: glam::DVec2,
}

fn read(dump: RawDump, progress: &Progress) -> Result<Read, Error> {
    let Dumped { vertices, index_bytes, .. } = dump.load()?;
    let ranked = index_bytes.map(|bytes| rank_readings(vertices, &bytes)).unwrap_or_default();
    let model = Model::build(Opened::of(Source::Raw(dump)), None, progress)?;
    warm(&model.inspection);
    Ok(Read { inspection: Arc::new(model.inspection), ranked })
}

impl RawDialog {
    pub fn new(dump: RawDump, waker: &Waker) -> Self {
        let paths = [&dump.vertices, &dump.indices]
            .map(|path| path.as_ref().map(|path| path.display().to_string()).unwrap_or_default());
        let follows_best = dump.indices.is_none();
        Self {
            dump,
            paths,
            follows_best,
            asked: None,
            read: None,
            worker: Worker::new(waker),
            canvas: Canvas::default(),
            turn: glam::DVec2::ZERO,
        }
    }

    pub fn fill(&mut self, field: Field, path: &Path) {
        self.paths[usize::from(field == Field::Indices)] = path.display().to_string();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        frame: &mut eframe::Frame,
        state: &State,
        actions: &mut Actions,
    ) {
        let reading = self.dump.reading;
        columns(ui, |[left, right]| {
            self.vertex_fields(left, actions);
            self.index_fields(left, actions);
            self.picture(right, frame, state);
            self.readings(right);
        });
        self.follows_best &= reading == self.dump.reading;
        [self.dump.vertices, self.dump.indices] = self
            .paths
            .each_ref()
            .map(|text| Some(expanded(text)).filter(|path| *path != PathBuf::new()));
        let has_file = self.dump.vertices.is_some() || self.dump.indices.is_some();
        self.read = self.worker.poll().pop().or(self.read.take()).filter(|_| has_file);
        if let Some(Ok(read)) = self.read.as_ref().filter(|_| self.follows_best) {
            self.dump.reading = read.ranked.first().map_or(self.dump.reading, |best| best.0);
        }
        if has_file && self.asked.replace(self.dump.clone()).as_ref() != Some(&self.dump) {
            let dump = self.dump.clone();
            self.worker.run(move |progress| read(dump, progress));
        }

        let source = self.dump.to_string();
        field(ui, "As a SOURCE", "The same settings for the command line", |ui| {
            if ui.button("Copy").clicked() {
                actions.push(Action::Copy { what: "the SOURCE".into(), text: source.clone() });
            }
            ui.add(Label::new(RichText::new(&source).monospace()).truncate());
        });
        if buttons(
            ui,
            "Open",
            (!matches!(self.read, Some(Ok(_)))).then_some("Name a file that can be read"),
            |_| {},
        ) {
            actions.push(Action::Open(Successor::Made(Box::new(Opened::of(Source::Raw(
                self.dump.clone(),
            ))))));
        }
    }

    fn totals(&self) -> Totals {
        self.read.iter().flatten().map(|read| read.inspection.totals()).sum()
    }

    fn file(&mut self, ui: &mut Ui, title: &str, which: Field, actions: &mut Actions) {
        ui.push_id(title, |ui| {
            ui.strong(title);
            field(ui, "File", "Both may be in one file, at different offsets", |ui| {
                let text = &mut self.paths[usize::from(which == Field::Indices)];
                ui.add(
                    TextEdit::singleline(text)
                        .font(MONO)
                        .hint_text("none")
                        .desired_width(ui.available_width() - 96.0),
                )
                .accessible_name(format!("{title} file"));
                if ui.button("Choose…").clicked() {
                    actions.push(Action::Ask(Purpose::Field(which)));
                }
            });
        });
    }

    fn vertex_fields(&mut self, ui: &mut Ui, actions: &mut Actions) {
        self.file(ui, "Vertex data", Field::Vertices, actions);
        let (present, dump) = (self.totals().vertices, &mut self.dump);
        field(ui, "Offset", "Bytes before the first position", |ui| {
            ui.add(DragValue::new(&mut dump.offset).speed(0.2))
        });
        field(ui, "Stride", "Bytes from one vertex to the next", |ui| {
            amount(ui, &mut dump.stride, "Packed", dump.component.packed_stride())
        });
        field(ui, "Count", "", |ui| amount(ui, &mut dump.count, "All that fit", present));
        field(ui, "Component", "The type and byte order of a position's three numbers", |ui| {
            choice(ui, "Component type", 64.0, &mut dump.component);
            choice(ui, "Vertex byte order", 120.0, &mut dump.byte_order);
        });
        ui.add_space(8.0);
    }

    fn index_fields(&mut self, ui: &mut Ui, actions: &mut Actions) {
        self.file(ui, "Index data", Field::Indices, actions);
        let (present, dump) = (self.totals().indices, &mut self.dump);
        ui.push_id("indices", |ui| {
            field(ui, "Offset", "Bytes before the first index", |ui| {
                ui.add(DragValue::new(&mut dump.index_offset).speed(0.2))
            });
            field(ui, "Count", "", |ui| amount(ui, &mut dump.index_count, "All that fit", present));
            field(ui, "Type", "", |ui| {
                choice(ui, "Raw index type", 64.0, &mut dump.reading.index_type);
                choice(ui, "Index byte order", 120.0, &mut dump.reading.byte_order);
            });
            field(ui, "Topology", "", |ui| {
                choice(ui, "Raw topology", 120.0, &mut dump.reading.topology);
                ui.checkbox(&mut dump.reading.restart, "Restart");
            });
            field(ui, "Base vertex", "Added to every index", |ui| {
                ui.add(DragValue::new(&mut dump.reading.base_vertex).speed(0.1))
            });
        });
    }

    fn picture(&mut self, ui: &mut Ui, frame: &mut eframe::Frame, state: &State) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 200.0), Sense::DRAG);
        let backdrop = Colours::of(ui).backdrop();
        self.turn +=
            glam::DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into()) * 0.5;
        match &self.read {
            None => notice(ui, rect, "Name a file to see it here.", backdrop),
            Some(Err(cause)) => notice(ui, rect, &cause.to_string(), backdrop),
            Some(Ok(_)) if self.dump.vertices.is_none() => {
                notice(ui, rect, "Indices alone have no picture.", backdrop)
            }
            Some(Ok(Read { inspection, .. })) => {
                let mut camera = Camera::framing(inspection, rect.aspect_ratio().into());
                camera.orbit(self.turn);
                let style = Style { grid: false, dark: state.look.style.dark, ..Style::default() };
                self.canvas.show(
                    ui,
                    frame,
                    rect,
                    &canvas::shot(ui, rect, inspection, camera, style),
                );
            }
        }
        let totals = self.totals();
        remark(
            ui,
            format!(
                "{}, {}, {}",
                counted(totals.vertices, "vertex"),
                counted(totals.indices, "index"),
                counted(totals.real, "real triangle")
            ),
        );
    }

    fn readings(&mut self, ui: &mut Ui) {
        let Some(Ok(Read { ranked, .. })) =
            self.read.as_ref().filter(|_| self.dump.indices.is_some())
        else {
            return;
        };
        ui.strong("Readings of the index data, best first").on_hover_text(
            "Scored by corners out of range, bad edges and unused vertices. Zero is flawless.",
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        for &(reading, score) in ranked.iter().take(MOST_READINGS) {
            let IndexReading { index_type, byte_order, topology, restart, base_vertex } = reading;
            let base =
                if base_vertex == 0 { String::new() } else { format!(", base {base_vertex}") };
            let name = format!(
                "{index_type}, {byte_order}-endian, {topology}{}{base}",
                if restart { ", restart" } else { "" }
            );
            let button = Button::selectable(reading == self.dump.reading, name)
                .right_text(RichText::new(format!("{score:.2}")).monospace());
            if ui.add(button.min_size(vec2(ui.available_width(), 0.0))).clicked() {
                self.dump.reading = reading;
            }
        }
    }
}

/// A number that may be left to its default, which is called `default_name`.
fn amount(ui: &mut Ui, value: &mut Option<usize>, default_name: &str, start: usize) {
    let mut number = value.unwrap_or(start);
    let drag = DragValue::new(&mut number).speed(0.2);
    if ui.add(drag).changed() {
        *value = Some(number);
    }
    let mut is_default = value.is_none();
    if ui.checkbox(&mut is_default, default_name).changed() {
        *value = (!is_default).then_some(number);
    }
}
