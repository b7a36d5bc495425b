//! Messages that stay above the viewport until they are answered or dismissed.

use egui::{Button, Label, Ui};

use super::state::{Action, Actions, State};
use super::theme::Colours;
use super::widgets::{at_left, at_right};
use crate::analysis::Severity;

/// What a banner is about. A new one replaces the last on its topic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    About,
    Failure,
    Opening,
    DroppedEdits,
    ChangedFile,
    AwaitedFile,
    Exported,
    Recovery,
}

#[derive(Clone, Debug)]
pub struct Banner {
    pub topic: Topic,
    pub text: String,
    pub answers: Vec<(&'static str, Action)>,
}

impl State {
    pub fn announce(&mut self, topic: Topic, text: String, answers: Vec<(&'static str, Action)>) {
        self.withdraw(topic);
        self.banners.push(Banner { topic, text, answers });
    }

    pub fn fail(&mut self, text: impl ToString) {
        self.announce(Topic::Failure, text.to_string(), Vec::new());
    }

    pub fn withdraw(&mut self, topic: Topic) {
        self.banners.retain(|banner| banner.topic != topic);
    }
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let colours = Colours::of(ui);
    for (nth, banner) in state.banners.iter().enumerate() {
        let fill = match banner.topic {
            Topic::About | Topic::AwaitedFile | Topic::Exported => {
                colours.wash(colours.accent(), 0.1)
            }
            Topic::Failure => colours.wash(colours.severity(Severity::Error), 0.24),
            _ => colours.wash(colours.severity(Severity::Warning), 0.2),
        };
        let line = |ui: &mut Ui| {
            let mut is_over = ui
                .add(Button::new("×").frame_when_inactive(false))
                .accessible_name("Dismiss")
                .on_hover_text("Dismiss")
                .clicked();
            let answer = banner.answers.iter().rev().fold(None, |chosen, (label, action)| {
                ui.button(*label).clicked().then_some(action).or(chosen)
            });
            is_over |= answer.is_some();
            actions
                .extend(is_over.then_some(Action::Dismiss(nth)).into_iter().chain(answer.cloned()));
            at_left(ui, |ui| ui.add(Label::new(&banner.text).wrap().selectable(true)));
        };
        ui.push_id(nth, |ui| {
            colours.frame(fill, 6).show(ui, |ui| ui.horizontal(|ui| at_right(ui, line)))
        });
        ui.add_space(-ui.spacing().item_spacing.y);
    }
}
