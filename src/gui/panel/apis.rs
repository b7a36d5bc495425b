//! What each graphics API does with the chosen draw.

use std::sync::{Arc, Weak};

use egui::{Label, RichText, ScrollArea, Ui};

use crate::analysis::Severity;
use crate::assembly::{Api, Outcome, Verdict, draw_call};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::Colours;
use crate::gui::widgets::{at_right, remark};
use crate::inspection::MeshView;
use crate::mesh::DrawId;
use crate::named::Named;

/// Judging reads every index, so the verdicts are kept.
#[derive(Default)]
pub struct Apis {
    subject: (Weak<MeshView>, DrawId),
    verdicts: Vec<(Api, Verdict, Option<String>)>,
}

impl Apis {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let id = state.focus().draw;
        let Some((view, draw)) =
            state.view().and_then(|view| Some((view, view.stated.get(id.index())?)))
        else {
            remark(ui, "This part has no draws.");
            return;
        };
        if self.subject.0.as_ptr() != Arc::as_ptr(view) || self.subject.1 != id {
            self.subject = (Arc::downgrade(view), id);
            self.verdicts = Api::ALL
                .iter()
                .map(|&api| (api, api.judge(&view.mesh, draw), draw_call(api, &view.mesh, draw)))
                .collect();
        }
        let colours = Colours::of(ui);
        ScrollArea::vertical().id_salt("apis").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut chosen = state.session.api;
            ui.radio_value(&mut chosen, None, format!("Draw {id} as it is stated"))
                .on_hover_text("Choose an API to make the viewport follow its rules");
            for (api, verdict, call) in &self.verdicts {
                let colour = match verdict.outcome {
                    Outcome::Same => colours.weak,
                    Outcome::Rejected => colours.severity(Severity::Error),
                    _ => colours.severity(Severity::Warning),
                };
                ui.add(egui::Separator::default().spacing(2.0));
                ui.horizontal(|ui| {
                    ui.radio_value(&mut chosen, Some(*api), RichText::new(api.label()).strong())
                        .on_hover_text("Make the viewport follow its rules");
                    at_right(ui, |ui| {
                        ui.label(RichText::new(verdict.outcome.label()).color(colour))
                            .on_hover_text(&verdict.why)
                    });
                });
                if !verdict.is_unremarkable() {
                    ui.add(Label::new(&verdict.why).wrap());
                }
                let Some(call) = call else { continue };
                // The chosen API shows its set-up too, and the others only the line that draws.
                let label = match call.lines().last().filter(|_| chosen != Some(*api)) {
                    Some(line) => Label::new(RichText::new(line).monospace().weak())
                        .truncate()
                        .show_tooltip_when_elided(false),
                    None => Label::new(RichText::new(call).monospace()).wrap(),
                };
                if ui
                    .add(label.sense(egui::Sense::click()))
                    .on_hover_text(format!("{call}\n\nClick to copy."))
                    .clicked()
                {
                    actions.push(Action::Copy { what: "the draw call".into(), text: call.clone() });
                }
            }
            if chosen != state.session.api {
                actions.push(Action::SetApi(chosen));
            }
        });
    }
}
