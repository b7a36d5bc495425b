//! What the program had bound for the chosen draw of a capture, and which input is its position.

use egui::{Align, Grid, Label, Layout, RichText, Ui, vec2};

use super::source::PICKER_WIDTH;
use crate::document::{CaptureSource, Source};
use crate::formats::capture::{Drawn, PositionChoice};
use crate::gui::state::{Actions, State};
use crate::gui::theme::MONO;
use crate::gui::widgets::{field, pick, remark};
use crate::mesh::Semantic;
use crate::words::{counted, grouped, printable};

pub fn show(ui: &mut Ui, state: &State, capture: &CaptureSource, actions: &mut Actions) {
    frame(ui, state);
    let Some(drawn) = state.view().and_then(|view| view.drawn.as_ref()) else { return };
    position(ui, state, capture, drawn, actions);
    inputs(ui, drawn);
    index_buffer(ui, state, drawn);
    let mut remarks = drawn.remarks();
    if state.view().is_some_and(|view| !view.mesh.vertices.is_bound()) {
        remarks.insert(0, "These are as captured; the vertices have changed since.".into());
    }
    if !remarks.is_empty() {
        remark(ui, remarks.join(" "));
    }
}

/// Where to look for the selected index in the program's own memory.
fn index_buffer(ui: &mut Ui, state: &State, drawn: &Drawn) {
    // An edit or a layout may have moved the slots.
    let is_as_captured = state.part().changes.is_empty() && state.part().layout.is_identity();
    let slot = state.view().and_then(|view| state.target().slot(view)).filter(|_| is_as_captured);
    let Some((name, byte)) = drawn.place_of(slot.unwrap_or_default()) else { return };
    let place = slot.map(|slot| format!("; slot {slot} is at byte {}", grouped(byte)));
    let text = format!("{}{}", printable(name), place.unwrap_or_default());
    field(
        ui,
        "Indices",
        "The bound index buffer. Slots count from its binding, not from the draw's first",
        |ui| ui.add(Label::new(text).truncate()),
    );
}

fn frame(ui: &mut Ui, state: &State) {
    let Some((built, capture)) = state.built().and_then(|own| Some((own, own.capture.as_ref()?)))
    else {
        return;
    };
    let (shown, all) =
        (capture.drawn.len(), capture.frame.draws.len() + capture.frame.skipped.len());
    let help = format!("As RenderDoc {} replayed it", printable(&capture.frame.renderdoc));
    field(ui, "Frame", &help, |ui| {
        if shown == all {
            ui.label(counted(all, "draw"));
        } else {
            let text = format!("{} of {} shown", grouped(shown), counted(all, "draw"));
            ui.colored_label(ui.visuals().warn_fg_color, text);
        }
        if !built.notes.is_empty() {
            ui.menu_button(counted(built.notes.len(), "note"), |ui| {
                ui.set_width(380.0);
                // A menu would stretch each line to its width.
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    for note in &built.notes {
                        ui.add(Label::new(printable(note)).wrap());
                    }
                });
            });
        }
    });
}

fn position(
    ui: &mut Ui,
    state: &State,
    capture: &CaptureSource,
    drawn: &Drawn,
    actions: &mut Actions,
) {
    let inputs = &drawn.call().inputs;
    let Some(mut name) = drawn.position().map(|input| &input.name) else { return };
    let possible = inputs.iter().filter(|input| input.can_be(&Semantic::Position));
    let options = possible.map(|input| (&input.name, printable(&input.name), ""));
    let help = "Guessed by name. A choice holds for every draw with the same inputs";
    let picker = |ui: &mut Ui| pick(ui, "Position input", PICKER_WIDTH, &mut name, options);
    if field(ui, "Position", help, picker) {
        let among = Some(inputs.iter().map(|input| input.name.clone()).collect());
        let mut capture = capture.clone();
        capture.positions.retain(|choice| choice.among != among);
        capture.positions.push(PositionChoice { name: name.clone(), among });
        actions.push(state.changing("Position", |part| part.source = Source::Capture(capture)));
    }
}

fn figure(ui: &mut Ui, text: RichText) {
    const WIDTH: f32 = 44.0;
    let size = vec2(WIDTH, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.set_min_width(WIDTH);
        ui.add(Label::new(text).extend());
    });
}

fn inputs(ui: &mut Ui, drawn: &Drawn) {
    /// What the three columns after the name take.
    const FIGURES: f32 = 260.0;
    let name_width = (ui.available_width() - FIGURES).max(80.0);
    ui.spacing_mut().interact_size.y = 16.0;
    Grid::new("inputs").spacing([12.0, 1.0]).min_col_width(0.0).show(ui, |ui| {
        ui.weak("Input");
        ui.weak("Format");
        figure(ui, RichText::new("Offset").weak());
        figure(ui, RichText::new("Stride").weak());
        ui.end_row();
        for (input, meaning) in drawn.inputs() {
            let taken = match meaning {
                None => "is left out".into(),
                Some(Semantic::Custom(_)) => "keeps its name".into(),
                Some(semantic) => format!("is taken for the {semantic}"),
            };
            let (name, buffer) =
                (printable(&input.name), printable(drawn.buffer_name(input.buffer)));
            ui.scope(|ui| {
                ui.set_width(name_width);
                ui.add(Label::new(&name).truncate().show_tooltip_when_elided(false))
                    .on_hover_text(format!("{name} is read from {buffer}, and {taken}."));
            });
            let order = if input.is_bgra { " BGRA" } else { "" };
            ui.label(format!("{}{order}", input.format));
            for bytes in [input.offset, input.stride.into()] {
                figure(ui, RichText::new(bytes.to_string()).font(MONO));
            }
            ui.end_row();
        }
    });
}
