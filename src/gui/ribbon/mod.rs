//! Under the viewport: the controls for stepping, the draw unrolled flat, and a sentence on the
//! selection.

mod picture;
mod unrolled;

use std::time::Duration;

use egui::{Label, RichText, Sense, Slider, Ui, vec2};

use super::command::Command;
use super::state::{Action, Actions, State, Stepping};
use super::theme::{Colours, GAP, MONO, ROW};
use super::widgets::{at_right, letter_width, pick, remark, tool};
use crate::mesh::TriangleId;
use crate::named::Named;
use crate::words::{counted, grouped};

const HEIGHT: f32 = 112.0;
const SENTENCE_HEIGHT: f32 = 31.0;
/// In a lower window, the ribbon gives some of its height to the viewport.
const LOW_WINDOW: f32 = 740.0;
/// From this width on, the controls beside the slider have their long texts.
const ROOMY: f32 = 440.0;
/// Triangles a second.
const SPEEDS: [u32; 6] = [1, 3, 10, 100, 3_000, 100_000];

pub struct Ribbon {
    speed: u32,
    /// When the last step of play was taken.
    stepped_at: Option<f64>,
    window: unrolled::Window,
}

impl Default for Ribbon {
    fn default() -> Self {
        Self { speed: SPEEDS[1], stepped_at: None, window: Default::default() }
    }
}

impl Ribbon {
    /// It fills `room`, if it is given a height.
    pub fn show(&mut self, ui: &mut Ui, room: Option<f32>, state: &State, actions: &mut Actions) {
        ui.horizontal(|ui| self.controls(ui, state, actions));
        let own =
            if ui.ctx().content_rect().height() < LOW_WINDOW { HEIGHT - 16.0 } else { HEIGHT };
        let spare = |room: f32| room - ROW - SENTENCE_HEIGHT - 2.0 * GAP;
        let height = room.map_or(own, |room| spare(room).min(2.0 * HEIGHT));
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        ui.painter().rect_filled(rect, 4, Colours::of(ui).bar);
        if let Some(view) = state.view().filter(|view| !view.mesh.draws.is_empty()) {
            let unrolled = self.window.unroll(ui, &response, state, view);
            picture::show(ui, &response, state, view, &unrolled, actions);
        }
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), SENTENCE_HEIGHT), Sense::hover());
        sentence(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), state);
    }

    fn controls(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let play = if state.stepping == Stepping::Playing { "⏸" } else { "▶" };
        for (command, icon) in [
            (Command::First, "⏮"),
            (Command::Previous, "⏴"),
            (Command::Play, play),
            (Command::Next, "⏵"),
            (Command::Last, "⏭"),
        ] {
            tool(ui, state, actions, command, icon);
        }
        let speeds =
            SPEEDS.map(|speed| (speed, format!("{}/s", grouped(speed)), "Triangles a second"));
        pick(ui, "Speed of play", 56.0, &mut self.speed, speeds);
        at_right(ui, |ui| {
            let is_roomy = ui.available_width() > ROOMY;
            let text = if is_roomy { "Next degenerate" } else { "Degenerate ⏵" };
            tool(ui, state, actions, Command::NextDegenerate, text);
            let total = state.view().map_or(0, |view| view.census.kinds.len());
            let present = state.triangle().map(TriangleId::index);
            let digits = grouped(total).len();
            let place = present.map_or_else(
                || counted(total, "triangle"),
                |triangle| format!("{} of {}", grouped(triangle), grouped(total)),
            );
            // Room for the longest text, so that the slider holds still while it is dragged.
            let letters = 2
                + (2 * digits + 4).max(if is_roomy || present.is_none() { digits + 10 } else { 0 });
            let width = letters as f32 * letter_width(ui);
            ui.add_sized(
                [width, ui.available_height()],
                Label::new(RichText::new(place).font(MONO).weak()),
            )
            .on_hover_text("Triangles count from 0");
            let mut scrubbed = present.unwrap_or(0);
            ui.spacing_mut().slider_width = (ui.available_width() - 12.0).max(20.0);
            let slider = Slider::new(&mut scrubbed, 0..=total.saturating_sub(1))
                .show_value(false)
                .smart_aim(false);
            if ui
                .add_enabled(total > 0, slider)
                .accessible_name("Scrub")
                .on_disabled_hover_text("This mesh has no triangles")
                .changed()
            {
                actions.push(Action::StepTo(TriangleId::new(scrubbed)));
            }
        });
    }

    pub fn play(&mut self, ui: &Ui, state: &State, actions: &mut Actions) {
        let Some(triangle) = state.triangle().filter(|_| state.stepping == Stepping::Playing)
        else {
            self.stepped_at = None;
            return;
        };
        let now = ui.input(|input| input.time);
        let steps = ((now - *self.stepped_at.get_or_insert(now)) * f64::from(self.speed)) as usize;
        if steps > 0 {
            self.stepped_at = Some(now);
            actions.push(Action::StepTo(TriangleId::new(triangle.index() + steps)));
        }
        ui.ctx().request_repaint_after(Duration::from_secs(1) / self.speed.min(60) / 2);
    }
}

fn sentence(ui: &mut Ui, state: &State) {
    let Some((view, text)) =
        state.view().and_then(|view| Some((view, state.target().describe(view)?)))
    else {
        let hint = "The draw, unrolled flat, so that a degenerate has width. Click a triangle, or \
                    step with the arrow keys.";
        remark(ui, hint);
        return;
    };
    let mut facts = String::new();
    if let Some((triangle, ([a, b, c], provoking))) = state.triangle().zip(state.slots()) {
        let segment = view.census.assembly.segment_of(triangle.index());
        let parity = segment
            .parity(triangle.index())
            .map(|parity| format!(", {parity}"))
            .unwrap_or_default();
        let provoking = provoking.map_or("not known".into(), |slot| format!("slot {slot}"));
        facts = format!(
            " Slots {a}, {b}, {c}{parity}. Provoking in {}: {provoking}.",
            state.api().label()
        );
    }
    let colours = Colours::of(ui);
    let font = egui::TextStyle::Body.resolve(ui.style());
    let mut job =
        egui::text::LayoutJob::simple(text, font.clone(), colours.strong, ui.available_width());
    job.append(&facts, 0.0, egui::TextFormat::simple(font, colours.weak));
    job.wrap.max_rows = 2;
    let galley = ui.painter().layout_job(job);
    ui.add(Label::new(galley));
}
