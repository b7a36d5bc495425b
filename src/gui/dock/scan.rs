//! The readings that a scan has found, each with its picture.

use std::sync::Arc;

use egui::{
    Button, ColorImage, Image, Label, Rect, RichText, ScrollArea, Sense, TextureHandle, Ui, Vec2,
    vec2,
};

use crate::document::{Camera, Mode, Source};
use crate::formats::raw::RawDump;
use crate::gui::canvas::{self, Canvas};
use crate::gui::command::Command;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, GAP};
use crate::gui::widgets::{at_left, at_right, complaint, remark, tool};
use crate::inspection::Inspection;
use crate::render::Style;
use crate::scan::{Reading, Scan};
use crate::words::{counted, printable};

const PICTURE: Vec2 = vec2(128.0, 92.0);

#[derive(Default)]
pub struct ScanTab {
    canvas: Canvas,
    pictures: Vec<Picture>,
}

struct Picture {
    mesh: Arc<Inspection>,
    dark: bool,
    /// None if it cannot be drawn.
    texture: Option<TextureHandle>,
}

impl ScanTab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        frame: &mut eframe::Frame,
        state: &State,
        actions: &mut Actions,
    ) {
        let scanning = &state.scanning;
        let scan = match &scanning.outcome {
            Some(Ok(scan)) => scan,
            Some(Err(cause)) => return complaint(ui, cause),
            None => {
                self.pictures.clear();
                ui.horizontal(|ui| unfinished(ui, state, actions));
                return;
            }
        };
        ui.horizontal(|ui| headline(ui, scan, state, actions));
        for note in &scan.notes {
            remark(ui, note);
        }
        let rows = scan.readings.len() + scan.lone_indices.len();
        let mut may_draw = true;
        let list = ScrollArea::vertical().id_salt("readings").auto_shrink(false);
        list.show_rows(ui, PICTURE.y, rows, |ui, rows| {
            for nth in rows {
                let row = |ui: &mut Ui| {
                    let (rect, response) = ui.allocate_exact_size(PICTURE, Sense::click());
                    ui.painter().rect_filled(rect, 4, Colours::of(ui).backdrop());
                    let Some(reading) = scan.readings.get(nth) else {
                        let dump = &scan.lone_indices[nth - scan.readings.len()];
                        return lone(ui, dump, state, actions);
                    };
                    if let Some(mesh) = scanning.meshes.get(nth) {
                        self.picture(ui, frame, rect, mesh, &mut may_draw);
                    }
                    if response.clicked() {
                        actions.push(state.declaring(reading.dump.clone()));
                    }
                    ui.vertical(|ui| describe(ui, reading, state, actions));
                };
                ui.push_id(nth, |ui| ui.horizontal_top(row));
            }
        });
    }

    /// Only one is drawn in a frame, so that scrolling stays smooth.
    fn picture(
        &mut self,
        ui: &Ui,
        frame: &mut eframe::Frame,
        rect: Rect,
        mesh: &Arc<Inspection>,
        may_draw: &mut bool,
    ) {
        let dark = ui.visuals().dark_mode;
        let is_wanted = |own: &&Picture| Arc::ptr_eq(&own.mesh, mesh) && own.dark == dark;
        if let Some(known) = self.pictures.iter().find(is_wanted) {
            if let Some(texture) = &known.texture {
                Image::new(texture).corner_radius(4).paint_at(ui, rect);
            }
            return;
        }
        if std::mem::take(may_draw) {
            let camera = Camera::framing(mesh, rect.aspect_ratio().into());
            let style = Style {
                mode: Mode::Solid,
                grid: false,
                degenerates: false,
                dark,
                ..Style::default()
            };
            let shot = canvas::shot(ui, rect, mesh, camera, style);
            let texture = self.canvas.snapshot(frame, &shot).map(|pixels| {
                let size = shot.size.map(|side| side as usize);
                let image = ColorImage::from_rgba_unmultiplied(size, &pixels);
                ui.ctx().load_texture("reading", image, Default::default())
            });
            self.pictures.push(Picture { mesh: mesh.clone(), dark, texture });
        }
        ui.ctx().request_repaint();
    }
}

fn unfinished(ui: &mut Ui, state: &State, actions: &mut Actions) {
    if state.scanning.is_busy() {
        ui.spinner();
        ui.label(format!("{}…", state.scanning.status().unwrap_or("Scanning".into())));
        tool(ui, state, actions, Command::Cancel, "Stop");
    } else {
        ui.label("The scan was stopped.");
        tool(ui, state, actions, Command::Scan, "Scan again");
    }
}

fn headline(ui: &mut Ui, scan: &Scan, state: &State, actions: &mut Actions) {
    let unused = scan.readings.iter().map(|own| &own.dump).filter(|dump| !is_open(state, dump));
    let unused = Vec::from_iter(unused);
    at_right(ui, |ui| {
        if scan.readings.len() > 1
            && ui.add_enabled(!unused.is_empty(), Button::new("Add all as parts")).clicked()
        {
            actions.push(Action::AddDumps(unused.into_iter().cloned().collect()));
        }
        at_left(ui, |ui| ui.add(Label::new(RichText::new(scan.headline()).strong()).wrap()));
    });
}

fn is_open(state: &State, dump: &RawDump) -> bool {
    state.session.document().parts.iter().any(|part| part.source.dump() == Some(dump))
}

fn describe(ui: &mut Ui, reading: &Reading, state: &State, actions: &mut Actions) {
    let [counts, storage] = reading.summary();
    ui.strong(counts);
    ui.add(Label::new(storage).truncate());
    if reading.doubts.is_empty() {
        source_line(ui, &reading.dump);
    } else {
        let doubts = RichText::new(reading.doubts.join(" ")).color(ui.visuals().warn_fg_color);
        ui.add(Label::new(doubts).truncate());
    }
    ui.horizontal(|ui| {
        let is_shown = state.part().source.dump() == Some(&reading.dump);
        let show = Button::new(if is_shown { "Shown" } else { "Show" }).selected(is_shown);
        if ui.add(show).on_hover_text("Make this the chosen part's declaration").clicked() {
            actions.push(state.declaring(reading.dump.clone()));
        }
        if ui.add_enabled(!is_open(state, &reading.dump), Button::new("Add as a part")).clicked() {
            actions.push(Action::AddDumps(vec![reading.dump.clone()]));
        }
        if ui.button("Copy the SOURCE").clicked() {
            actions.push(Action::copying_source(&reading.dump));
        }
    });
}

fn source_line(ui: &mut Ui, dump: &RawDump) {
    ui.add(Label::new(RichText::new(printable(&dump.to_string())).monospace().weak()).truncate());
}

/// Indices whose vertices were not found. The user may know where they are.
fn lone(ui: &mut Ui, dump: &RawDump, state: &State, actions: &mut Actions) {
    ui.vertical(|ui| {
        let count = counted(dump.indices.count.unwrap_or(0), "index");
        ui.strong(format!("{count}, whose vertices were not found"));
        ui.label(format!("{} {}", dump.indices.index_type, dump.topology));
        source_line(ui, dump);
        if let Source::Raw(own) = &state.part().source
            && ui.button("Use with the part's vertices").clicked()
        {
            let RawDump { mut indices, topology, .. } = dump.clone();
            indices.byte_order = Some(dump.index_order());
            actions.push(state.declaring(RawDump {
                indices,
                topology,
                lengths: None,
                ..own.clone()
            }));
        }
    });
    ui.add_space(GAP);
}
