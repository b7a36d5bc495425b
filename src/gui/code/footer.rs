//! Under the text: why it is refused, or what wrote the selection and with which values.

use egui::text::LayoutJob;
use egui::{Label, RichText, TextFormat, Ui};

use super::lines::{Ranked, Relevance, Writer};
use crate::gui::command::Command;
use crate::gui::selection::Group;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, MONO};
use crate::gui::widgets::{complaint, remark};
use crate::listing::{Line, Refusal};
use crate::words::{counted, listed, printable};

/// A sentence and a row of values, so that the text holds still as they come and go.
const HEIGHT: f32 = 38.0;

pub fn without_text(ui: &mut Ui, state: &State) {
    match state.built().and_then(|built| built.failure.as_ref()) {
        Some(failure) => complaint(ui, failure),
        None => _ = remark(ui, "Reading the code…"),
    }
}

pub fn show(
    ui: &mut Ui,
    state: &State,
    writer: Option<&Writer>,
    clicked: Option<Line>,
    variables: &[Ranked],
    actions: &mut Actions,
) {
    ui.set_min_height(HEIGHT);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    if let Some(refusal) = state.refusal() {
        return refused(ui, state, refusal, actions);
    }
    let sentence = match (clicked, writer) {
        (Some(line), _) => written_by(line, &state.selection.group, writer),
        (None, Some(Writer { stamp, what, .. })) if stamp.line == Line::NONE => {
            format!("No line wrote {what}.")
        }
        (None, Some(Writer { stamp, what, others })) => {
            format!("Line {} wrote {what}.{}", stamp.line, also(others, stamp.line))
        }
        (None, None) => {
            remark(ui, hint(state));
            return;
        }
    };
    ui.add(Label::new(RichText::new(sentence).strong()).truncate());
    values(ui, variables);
}

fn also(others: &[Line], own: Line) -> String {
    let mut lines = others.to_vec();
    lines.retain(|&line| line != own && line != Line::NONE);
    lines.sort_unstable();
    lines.dedup();
    if lines.is_empty() {
        String::new()
    } else {
        format!(" The rest is from {}.", Line::listed(&lines))
    }
}

fn hint(state: &State) -> &'static str {
    if !state.session.is_current() && !state.session.is_busy() {
        "The run was cancelled, and the last mesh stays on screen. Any change runs the code again."
    } else if state.view().is_some_and(|view| view.ran.is_none()) {
        "The code is unchanged. An edit or a layout has changed the buffers since it ran, so \
         their slots have no lines."
    } else {
        "Click a triangle, a slot or a vertex to see the line that wrote it, or a line to select \
         what it wrote. The mesh follows as you type."
    }
}

fn written_by(line: Line, group: &Group, first: Option<&Writer>) -> String {
    let counts = [(group.slots.len(), "slot"), (group.vertices.len(), "vertex")];
    let written = Vec::from_iter(
        counts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| counted(count, noun)),
    );
    let subject = match &group.lines[..] {
        [_, fed @ ..] if !fed.is_empty() => {
            format!("Line {line} feeds {}, which", Line::listed(fed))
        }
        _ => format!("Line {line}"),
    };
    match first {
        Some(first) => format!("{subject} wrote {}, first {}.", listed(&written), first.what),
        None if group.triangles.is_empty() => {
            format!("No index and no vertex comes from line {line}.")
        }
        None => format!("{subject} drew {}.", counted(group.triangles.len(), "triangle")),
    }
}

fn values(ui: &mut Ui, variables: &[Ranked]) {
    let (colours, mut job) = (Colours::of(ui), LayoutJob::default());
    for (nth, (relevance, variable)) in variables.iter().enumerate() {
        let colour = if *relevance == Relevance::InSight { colours.weak } else { colours.text };
        let gap = if nth == 0 { "" } else { "   " };
        let text = printable(&format!("{gap}{} = {}", variable.name, variable.value));
        job.append(&text, 0.0, TextFormat::simple(MONO, colour));
    }
    ui.add(Label::new(job).truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| {
        ui.strong("As that statement began");
        for (_, variable) in variables {
            ui.monospace(printable(&format!("{} = {}", variable.name, variable.value)));
        }
    });
}

fn refused(ui: &mut Ui, state: &State, refusal: &Refusal, actions: &mut Actions) {
    let mut message = refusal.to_string();
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    complaint(ui, if message.ends_with('?') { message } else { message + "." });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        if state.view().is_some() {
            ui.weak("The last good mesh stays on screen.");
        }
        if let Some(line) = refusal.line
            && ui.link(format!("Show line {line}")).clicked()
        {
            actions.push(Action::ShowLine(line));
        }
        if let Some(call) = &refusal.unknown_call {
            let link = ui.link(format!("Take {} to be 0", printable(call)));
            if link.on_hover_text("It becomes a slider, and the code stays as it is").clicked() {
                actions.push(state.recoding(call, |code| code.settings.set(call, 0.0)));
            }
        }
        if ui.link(Command::Dump.label()).clicked() {
            actions.push(Command::Dump.into());
        }
    });
}
