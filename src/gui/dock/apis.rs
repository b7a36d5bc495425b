//! What each graphics API does with the chosen draw.

use std::sync::{Arc, Weak};

use egui::{Label, RichText, ScrollArea, Ui};

use crate::analysis::Severity;
use crate::assembly::{Api, Outcome, Verdict, draw_call};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::Colours;
use crate::gui::widgets::remark;
use crate::inspection::MeshView;
use crate::mesh::DrawId;
use crate::named::Named;

const NAME_WIDTH: f32 = 120.0;
const OUTCOME_WIDTH: f32 = 136.0;
/// From this width on, the reasons and calls stand beside their APIs.
const WIDE: f32 = 640.0;

/// Judging reads every index, so the verdicts are kept.
#[derive(Default)]
pub struct Apis {
    view: Weak<MeshView>,
    draw: DrawId,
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
        if self.view.as_ptr() != Arc::as_ptr(view) || self.draw != id {
            (self.view, self.draw) = (Arc::downgrade(view), id);
            self.verdicts = Api::ALL
                .iter()
                .map(|&api| (api, api.judge(&view.mesh, draw), draw_call(api, &view.mesh, draw)))
                .collect();
        }
        let mut chosen = state.session.api;
        ScrollArea::vertical().id_salt("apis").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let of =
                if state.has_meshes() { format!(" of {}", state.mesh_label()) } else { "".into() };
            ui.radio_value(&mut chosen, None, format!("Draw {id}{of} as it is stated"))
                .on_hover_text("Choose an API to make the viewport follow its rules");
            let is_wide = ui.available_width() > WIDE;
            for (api, verdict, call) in &self.verdicts {
                ui.add(egui::Separator::default().spacing(2.0));
                let is_chosen = chosen == Some(*api);
                let mut details =
                    |ui: &mut Ui| details(ui, verdict, call.as_deref(), is_chosen, actions);
                ui.horizontal_top(|ui| {
                    heading(ui, *api, verdict, &mut chosen);
                    if is_wide {
                        ui.vertical(&mut details);
                    }
                });
                if !is_wide {
                    details(ui);
                }
            }
        });
        if chosen != state.session.api {
            actions.push(Action::SetApi(chosen));
        }
    }
}

fn heading(ui: &mut Ui, api: Api, verdict: &Verdict, chosen: &mut Option<Api>) {
    let colours = Colours::of(ui);
    let colour = match verdict.outcome {
        Outcome::Same => colours.weak,
        Outcome::Rejected => colours.severity(Severity::Error),
        Outcome::Different | Outcome::Unknown => colours.severity(Severity::Warning),
    };
    ui.horizontal(|ui| {
        ui.set_width(NAME_WIDTH);
        ui.radio_value(chosen, Some(api), RichText::new(api.label()).strong())
            .on_hover_text("Make the viewport follow its rules");
    });
    ui.horizontal(|ui| {
        ui.set_width(OUTCOME_WIDTH);
        ui.label(RichText::new(verdict.outcome.label()).color(colour)).on_hover_text(&verdict.why);
    });
}

fn details(
    ui: &mut Ui,
    verdict: &Verdict,
    call: Option<&str>,
    is_chosen: bool,
    actions: &mut Actions,
) {
    ui.add_space(2.0);
    if !verdict.is_unremarkable() {
        ui.add(Label::new(&verdict.why).wrap());
    }
    let Some(call) = call else { return };
    // The chosen API shows its set-up too, and the others only the line that draws.
    let text = match call.lines().last().filter(|_| !is_chosen) {
        Some(line) => RichText::new(line).weak(),
        None => RichText::new(call),
    };
    let label = ui.add(Label::new(text.monospace()).wrap().sense(egui::Sense::click()));
    if label.on_hover_text(format!("{call}\n\nClick to copy.")).clicked() {
        actions.push(Action::Copy { what: "the draw call".into(), text: call.into() });
    }
}
