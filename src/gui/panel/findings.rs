//! The findings of the chosen mesh, each with its repair.

use egui::text::LayoutJob;
use egui::{Button, Frame, Label, RichText, ScrollArea, Sense, TextFormat, Ui, UiBuilder};

use crate::analysis::loops::Contrast;
use crate::analysis::{Finding, Severity};
use crate::gui::command::Command;
use crate::gui::selection::{Focus, Target};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, MONO, SMALL};
use crate::gui::widgets::{at_right, compared, offer, primary, remark, tool};
use crate::inspection::MeshView;
use crate::mesh::{Edit, MeshId};
use crate::named::Named;
use crate::words::counted;

/// Slots shown in a preview, and how many of them come before the change.
const WINDOW: usize = 12;
const LEAD: usize = 4;
/// Links to other meshes. More would push this one's findings out of sight.
const MOST_ELSEWHERE: usize = 3;

fn count(view: &MeshView, severity: Severity) -> usize {
    view.diagnosed().map_or(0, |diagnosis| {
        diagnosis.findings.iter().filter(|finding| finding.code.severity() == severity).count()
    })
}

/// The chosen part's errors or, if it has none, its warnings.
fn worst(state: &State) -> Option<(Severity, usize)> {
    let meshes = &state.built()?.meshes;
    let total = |severity| (severity, meshes.iter().map(|view| count(view, severity)).sum());
    [Severity::Error, Severity::Warning].into_iter().map(total).find(|&(_, total)| total > 0)
}

/// What the tab says of the worst findings: how many the chosen mesh has, or else the others.
pub fn tally(state: &State) -> Option<(Severity, String)> {
    let (severity, total) = worst(state)?;
    match state.view().map_or(0, |view| count(view, severity)) {
        0 => Some((severity, format!("({total} elsewhere)"))),
        here => Some((severity, here.to_string())),
    }
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(view) = state.view() else {
        remark(ui, "This part has no mesh.");
        return;
    };
    let Some(diagnosis) = view.diagnosed() else {
        if state.session.is_busy() {
            remark(ui, "Looking for mistakes…");
        } else {
            offer(ui, actions, Command::Analyse);
        }
        return;
    };
    ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(headline(view)).strong());
            at_right(ui, |ui| {
                if matches!(worst(state), Some((Severity::Error, 2..))) {
                    offer(ui, actions, Command::MendAll);
                } else if !state.part().changes.is_empty() {
                    let is_pasted = Command::CopyBack.obstacle(state).is_none();
                    let copy = if is_pasted { Command::CopyBack } else { Command::CopyC };
                    tool(ui, state, actions, copy, "Copy the indices");
                }
            });
        });
        if !view.mesh.vertices.has_positions() {
            remark(ui, "Without positions, only the checks that need no geometry are made.");
        }
        // A capture's table leads with those, and this draw's own need the room.
        if view.drawn.is_none()
            || count(view, Severity::Error) + count(view, Severity::Warning) == 0
        {
            elsewhere(ui, state, actions);
        }
        for (nth, finding) in diagnosis.findings.iter().enumerate() {
            ui.push_id(nth, |ui| card(ui, state, nth, finding, actions));
        }
    });
}

fn looks_broken(view: &MeshView) -> bool {
    let mut findings = view.diagnosed().into_iter().flat_map(|diagnosis| &diagnosis.findings);
    findings.any(|finding| finding.code.spoils_the_picture())
}

/// Of the chosen part's meshes.
pub fn any_looks_broken(state: &State) -> bool {
    state.built().into_iter().flat_map(|built| &built.meshes).any(|view| looks_broken(view))
}

fn headline(view: &MeshView) -> String {
    match [Severity::Error, Severity::Warning].map(|severity| count(view, severity)) {
        [0, 0] => "No errors in this mesh.".into(),
        [0, _] if looks_broken(view) => "This mesh looks broken.".into(),
        [0, warnings] => format!("{} to look at.", counted(warnings, "warning")),
        [errors, _] => format!("{}, root cause first.", counted(errors, "error")),
    }
}

/// The loop as it is written, above the one that the vertices call for.
fn contrast(ui: &mut Ui, contrast: &Contrast) {
    let colours = Colours::of(ui);
    let sides = [
        ("Your loop", &contrast.written, colours.severity(Severity::Error)),
        ("What the vertices call for", &contrast.meant, colours.accent()),
    ];
    for (name, words, colour) in sides {
        let mut job =
            LayoutJob::single_section(format!("{name}\n"), TextFormat::simple(SMALL, colours.weak));
        for (text, differs) in Contrast::stretches(words) {
            job.append(&text, 0.0, compared(colours, colour, differs));
        }
        ui.add(Label::new(job).wrap());
    }
}

/// Links to the other meshes that have the worst findings.
fn elsewhere(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let (Some(built), Some((severity, _))) = (state.built(), worst(state)) else { return };
    let (focus, meshes) = (state.focus(), built.meshes.len());
    let others = (1..meshes)
        .map(|offset| (focus.mesh.index() + offset) % meshes)
        .filter(|&mesh| count(&built.meshes[mesh], severity) > 0);
    for mesh in others.take(MOST_ELSEWHERE) {
        let view = &built.meshes[mesh];
        let focus = Focus { part: focus.part, mesh: MeshId::new(mesh), ..Focus::default() };
        let found = counted(count(view, severity), severity.name());
        let text = format!("{} has {found}", state.label_of(focus));
        if ui.link(text).clicked() {
            actions.push(Action::Select(Target { focus, pick: None }));
        }
    }
}

fn card(ui: &mut Ui, state: &State, nth: usize, finding: &Finding, actions: &mut Actions) {
    let (colours, severity) = (Colours::of(ui), finding.code.severity());
    let content = |ui: &mut Ui| {
        ui.take_available_width();
        ui.horizontal(|ui| {
            ui.label(RichText::new(severity.label()).color(colours.severity(severity)));
            let title =
                ui.add(Button::new(RichText::new(finding.code.label()).strong()).frame(false));
            if title.on_hover_text("Select and frame it").clicked() {
                actions.push(Action::ShowFinding(nth));
            }
            at_right(ui, |ui| {
                ui.add(Label::new(RichText::new(finding.code.name()).monospace().weak()).truncate())
                    .on_hover_text("Its code, for `check --ignore`")
            });
        });
        ui.add(Label::new(&finding.message).wrap());

        if finding.deferred && severity == Severity::Error {
            remark(
                ui,
                "This shows once the errors above are mended, and its slots are those of the \
                 mended buffer.",
            );
        }
        let mends_code = super::advice::show(ui, state, nth, actions);
        if let Some(loops) = finding.contrast.as_ref().filter(|_| !mends_code) {
            contrast(ui, loops);
        }
        repair(ui, state, nth, finding, mends_code, actions);
    };
    let card = ui.scope_builder(UiBuilder::new().sense(Sense::CLICK), |ui| {
        let fill = colours.wash(colours.control, if ui.response().hovered() { 0.8 } else { 0.45 });
        Frame::new()
            .fill(fill)
            .corner_radius(4)
            .inner_margin(egui::Margin::symmetric(10, 6))
            .show(ui, content);
    });
    let rect = card.response.rect;
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 2, colours.severity(severity));
    if card.response.clicked() {
        actions.push(Action::ShowFinding(nth));
    }
}

/// Where a change to the code is offered too, that leads.
fn repair(
    ui: &mut Ui,
    state: &State,
    nth: usize,
    finding: &Finding,
    mends_code: bool,
    actions: &mut Actions,
) {
    let Some(repair) = &finding.repair else { return };
    if mends_code {
        remark(ui, format!("Or leave the code as it is: {}", repair.summary));
    } else {
        ui.add(Label::new(RichText::new(&repair.summary).strong()).wrap());
    }
    if let Some(remains) = &repair.remains {
        remark(ui, format!("That mends it only partly. It leaves {remains}."));
    }
    let is_previewed = state.preview.finding() == Some(nth);
    let focus = state.focus();
    if is_previewed
        && let Some((before, repaired)) = state.view().zip(state.preview.after.as_ref())
        && let Some(after) = repaired.mesh(focus.part, focus.mesh)
    {
        changed_slots(ui, finding, before, after);
    }
    ui.horizontal(|ui| {
        let label = if finding.deferred {
            "Apply with the errors' repairs"
        } else if state.code().is_some() {
            "Apply to the buffers only"
        } else {
            "Apply"
        };
        let apply = if finding.code.severity() == Severity::Error && !mends_code {
            primary(ui, label)
        } else {
            Button::new(label)
        };
        if ui.add(apply).clicked() {
            actions.push(Action::Repair(nth));
        }
        let preview = ui
            .add(Button::new("Preview").selected(is_previewed))
            .on_hover_text("The slots and the mesh, before and after");
        if preview.clicked() {
            actions.push(Action::Preview((!is_previewed).then_some(nth)));
        }
    });
}

/// The indices around the first change, before and after.
fn changed_slots(ui: &mut Ui, finding: &Finding, before: &MeshView, after: &MeshView) {
    let values = |view: &'_ MeshView| {
        let draw = view.mesh.draws.get(finding.draw.unwrap_or_default().index());
        draw.and_then(|draw| draw.buffer).map(|buffer| view.mesh.buffers[buffer.index()].clone())
    };
    let (Some(old), Some(new)) = (values(before), values(after)) else { return };
    let repair = finding.repair.as_ref().filter(|_| !finding.deferred);
    let splice = repair.into_iter().flat_map(|repair| &repair.edits).find_map(|edit| match edit {
        Edit::Splice { splices, .. } => splices.first(),
        _ => None,
    });
    let differs = |slot: &usize| old.values.get(*slot) != new.values.get(*slot);
    let searched =
        if std::sync::Arc::ptr_eq(&old, &new) { 0 } else { old.values.len().max(new.values.len()) };
    let Some(at) = splice.map(|splice| splice.slot.index()).or_else(|| (0..searched).find(differs))
    else {
        remark(ui, "No index changes.");
        return;
    };
    let (colours, first) = (Colours::of(ui), at.saturating_sub(LEAD));
    let (removed, inserted) =
        splice.map(|splice| (splice.remove as usize, splice.insert.len())).unzip();
    let sides = [
        ("before", &old, removed, colours.severity(Severity::Error)),
        ("after", &new, inserted, colours.accent()),
    ];
    let weak = || TextFormat::simple(MONO, colours.weak);
    for (name, buffer, spliced, colour) in sides {
        let mut job = LayoutJob::single_section(format!("{name:<6} "), weak());
        job.append(if first > 0 { "…" } else { " " }, 0.0, weak());
        for (slot, value) in buffer.values.iter().enumerate().skip(first).take(WINDOW) {
            let is_changed =
                spliced.map_or_else(|| differs(&slot), |count| (at..at + count).contains(&slot));
            job.append(&value.to_string(), 7.0, compared(colours, colour, is_changed));
        }
        job.append(if first + WINDOW < buffer.values.len() { "…" } else { "" }, 7.0, weak());
        ui.add(Label::new(job).truncate()).on_hover_text(format!("From slot {first}"));
    }
}
