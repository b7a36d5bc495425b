//! What a finding's card says of the code behind it: when it strikes, its lines, and the change
//! that mends it.

use egui::text::LayoutJob;
use egui::{Label, RichText, TextFormat, Ui};

use crate::analysis::Severity;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, MONO};
use crate::gui::widgets::{compared, primary, remark};
use crate::inspection::MeshView;
use crate::listing::tokens::tokens;
use crate::listing::{Family, Line};
use crate::words::printable;

/// Returns whether it offers a change to the code.
pub fn show(ui: &mut Ui, state: &State, nth: usize, actions: &mut Actions) -> bool {
    let Some((view, ran)) = state.view().and_then(|view| Some((view, view.ran.as_ref()?))) else {
        return false;
    };
    let advice = view.advised();
    if let Some(strikes) = advice.and_then(|advice| advice.strikes.get(nth)?.as_ref()) {
        ui.add(Label::new(strikes).wrap());
    }
    let edit = advice.and_then(|advice| advice.edit.as_ref()).filter(|_| nth == 0);
    if let Some(edit) = edit {
        let heading = format!("This change to {} makes the mesh sound.", Line::listed(&edit.lines));
        ui.add(Label::new(RichText::new(heading).strong()).wrap());
        for (before, after) in edit.before.lines().zip(edit.after.lines()) {
            difference(ui, [before, after], ran.listing.language.family());
        }
        let is_current = state.code_text().is_some_and(|text| text == ran.listing.text);
        let button = ui.add_enabled(is_current, primary(ui, "Change the code"));
        let button = button.on_hover_text("It was checked by running it, also at other sizes");
        if button.on_disabled_hover_text("The code has changed since this run").clicked() {
            let label = format!("Change {}", Line::listed(&edit.lines));
            actions.push(state.recoding(&label, |code| code.text = Some(edit.text.clone())));
            actions.push(Action::ShowLine(edit.line));
            actions.push(Action::Say(format!("Done: {label}")));
        }
    } else if nth == 0 && advice.is_none() && state.session.is_busy() {
        remark(ui, "Trying other values and small changes…");
    }
    links(ui, view, nth, actions);
    edit.is_some()
}

fn links(ui: &mut Ui, view: &MeshView, nth: usize, actions: &mut Actions) {
    let (lines, Some(ran)) = (view.lines_of(nth), &view.ran) else { return };
    if lines.is_empty() {
        return;
    }
    let text_of = |line: Line| ran.listing.text.lines().nth(line.index() - 1).unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        ui.weak(if lines.len() == 1 { "From line" } else { "From lines" });
        for line in lines {
            let link = ui.link(line.to_string()).accessible_name(format!("Line {line}"));
            if link.on_hover_ui(|ui| _ = ui.monospace(printable(text_of(line).trim()))).clicked() {
                actions.extend([Action::ShowFinding(nth), Action::ShowLine(line)]);
            }
        }
    });
}

/// The line before and after, with the tokens between their common start and end marked.
fn difference(ui: &mut Ui, line: [&str; 2], family: Family) {
    let colours = Colours::of(ui);
    let [old, new] = line.map(|text| Vec::from_iter(tokens(text, family).map(|token| token.text)));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let rests = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = rests.take_while(|(a, b)| a == b).count();
    let sides = [("− ", old, colours.severity(Severity::Error)), ("+ ", new, colours.accent())];
    for (sign, tokens, colour) in sides {
        let mut job = LayoutJob::single_section(sign.into(), TextFormat::simple(MONO, colour));
        let changed = start..tokens.len() - end;
        for (nth, token) in tokens.into_iter().enumerate() {
            let format = compared(colours, colour, changed.contains(&nth));
            job.append(token, 0.0, format);
        }
        ui.add(Label::new(job).wrap());
    }
}
