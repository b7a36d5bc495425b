//! A listing's parameters, and what its run has taken for what.

use egui::{Button, Response, RichText, Slider, SliderClamping, Ui};

use super::source::{ENTRY_WIDTH, PICKER_WIDTH, fit_slider};
use crate::document::CodeSource;
use crate::error::ErrorKind;
use crate::gui::columns::columns_field;
use crate::gui::state::{Actions, State};
use crate::gui::theme::{Colours, GAP};
use crate::gui::widgets::{complaint, field, optional, pick, typed};
use crate::listing::{Chosen, Outcome, Parameter, Refusal, Settings, Sort};
use crate::named::Named;
use crate::words::{printable, quoted};

/// What the user has just asked of a parameter.
enum Wish {
    Value(f64),
    AsInText,
}

#[derive(Default)]
pub struct CodeForm {
    /// A parameter's name, and why what was typed for it was refused.
    complaint: Option<(String, String)>,
}

impl CodeForm {
    pub fn show(&mut self, ui: &mut Ui, state: &State, code: &CodeSource, actions: &mut Actions) {
        let mut settings = code.settings.clone();
        if let Some(ran) = state.built().and_then(|built| built.ran.as_ref()) {
            for parameter in &ran.outcome.parameters {
                let present = code.settings.value(&parameter.name).unwrap_or(parameter.first);
                let name = &parameter.name;
                actions.extend(self.parameter(ui, parameter, present).map(|wish| {
                    state.recoding(name, |code| match wish {
                        Wish::Value(value) => code.settings.set(name, value),
                        Wish::AsInText => code.settings.unset(name),
                    })
                }));
            }
            choices(ui, &ran.outcome, &mut settings);
        } else if let Some(refusal) = state.refusal() {
            function_field(ui, "", &refusal.functions, &mut settings);
        }
        if settings != code.settings {
            actions.push(state.recoding("How the code is read", |code| code.settings = settings));
        }
        // A value or a choice may be why there is no run, and so no control for it.
        let has_run = state.built().is_some_and(|built| built.ran.is_some());
        let is_cause = |refusal: &Refusal| !has_run || refusal.kind == ErrorKind::InvalidArgument;
        let is_stuck =
            state.refusal().is_some_and(is_cause) && code.settings != Settings::default();
        if is_stuck && ui.button("Forget my values and choices").clicked() {
            actions.push(state.recoding("The values", |code| code.settings = Settings::default()));
        }
    }

    fn parameter(&mut self, ui: &mut Ui, parameter: &Parameter, present: f64) -> Option<Wish> {
        let name = printable(&parameter.name);
        let help = if parameter.is_in_text {
            format!("The code sets {name} to {}. The text stays as it is.", parameter.first)
        } else {
            format!("The code leaves {name} open.")
        };
        let controls = |ui: &mut Ui| {
            let value = control(ui, parameter, present).map(|value| value.map(Wish::Value));
            let overrules = parameter.is_in_text && present != parameter.first;
            if overrules && reset_button(ui, parameter).clicked() {
                Some(Ok(Wish::AsInText))
            } else {
                value
            }
        };
        match field(ui, &name, &help, controls) {
            Some(Ok(value)) => {
                self.complaint = None;
                return Some(value);
            }
            Some(Err(cause)) => self.complaint = Some((name.clone(), cause)),
            None => {}
        }
        if let Some((_, cause)) = self.complaint.as_ref().filter(|(own, _)| *own == name) {
            complaint(ui, cause);
        }
        None
    }
}

fn reset_button(ui: &mut Ui, Parameter { name, first, .. }: &Parameter) -> Response {
    ui.add_space(-GAP / 2.0);
    let icon = RichText::new("⟲").color(Colours::of(ui).accent());
    ui.add(Button::new(icon).frame(false)).accessible_name(format!("Reset {name}")).on_hover_text(
        format!("This overrules the text, which says {first}. Click to go back to that."),
    )
}

fn control(ui: &mut Ui, parameter: &Parameter, present: f64) -> Option<Result<f64, String>> {
    if parameter.sort == Sort::Flag {
        let mut is_on = present != 0.0;
        let changed = ui.checkbox(&mut is_on, "").accessible_name(&parameter.name).changed();
        return changed.then_some(Ok(is_on.into()));
    }
    fit_slider(ui);
    let (mut slid, range) = (present, parameter.range());
    let is_positive = *range.start() > 0.0;
    let slider = Slider::new(&mut slid, range).show_value(false).clamping(SliderClamping::Edits);
    let slider = match parameter.sort {
        Sort::Whole => slider.integer().logarithmic(is_positive),
        Sort::Real | Sort::Flag => slider.max_decimals(3),
    };
    let is_slid = ui.add(slider).changed();
    let label = format!("{} value", parameter.name);
    let number = |text: String| {
        Settings::number(&text.replace(',', "."))
            .ok_or_else(|| format!("{} is not a number.", quoted(&text)))
    };
    typed(ui, &label, ENTRY_WIDTH, &present.to_string(), "")
        .map(number)
        .or(is_slid.then_some(Ok(slid)))
}

/// A control for each choice that could have gone another way.
fn choices(ui: &mut Ui, outcome: &Outcome, settings: &mut Settings) {
    let Chosen { function, functions, positions, indices, arrays, columns, .. } = &outcome.chosen;
    function_field(ui, function.as_deref().unwrap_or("none"), functions, settings);
    let is_taken = |name: &String| [positions.as_ref(), indices.as_ref()].contains(&Some(name));
    if !arrays.iter().all(is_taken) || settings.positions.is_some() || settings.indices.is_some() {
        let [positions, indices] = [positions, indices].map(|own| own.as_deref().unwrap_or("none"));
        let help = "The array that places the vertices";
        name_field(ui, "Positions", help, positions, arrays, &mut settings.positions);
        let arrays = [arrays, &[Settings::NO_INDICES.into()][..]].concat();
        let help = "The array that is the index buffer";
        name_field(ui, "Indices", help, indices, &arrays, &mut settings.indices);
    }
    if let Some(columns) = settings.columns.clone().or(columns.clone()) {
        columns_field(ui, &columns, &mut settings.columns);
    }
    if outcome.chosen.lacks_topology || settings.topology.is_some() {
        let guess = outcome.mesh.draws.first().filter(|_| settings.topology.is_none());
        let guess =
            guess.map_or("Guess".into(), |own| format!("{} (guessed)", own.topology.label()));
        field(ui, "Topology", "How your draw call groups the indices", |ui| {
            optional(ui, "Code topology", PICKER_WIDTH, &mut settings.topology, &guess)
        });
    }
}

fn function_field(ui: &mut Ui, taken: &str, functions: &[String], settings: &mut Settings) {
    let mut function = settings.function.clone();
    if functions.len() > 1 || function.is_some() {
        name_field(ui, "Function", "The one that is run", taken, functions, &mut function);
    }
    // Another function has other parameters and other arrays.
    if function != settings.function {
        *settings = Settings::default();
        settings.function = function;
    }
}

fn name_field(
    ui: &mut Ui,
    label: &str,
    help: &str,
    taken: &str,
    names: &[String],
    stated: &mut Option<String>,
) {
    let guess = if stated.is_some() || taken.is_empty() {
        "Likeliest".into()
    } else {
        format!("{} (likeliest)", printable(taken))
    };
    let names = names.iter().map(|name| (Some(name.clone()), printable(name), ""));
    let options = [(None, guess, "")].into_iter().chain(names);
    field(ui, label, help, |ui| {
        pick(ui, &format!("{label} picker"), PICKER_WIDTH, stated, options)
    });
}
