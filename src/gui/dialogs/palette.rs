//! Every command, example, shape, layout, colouring and API, found by typing.

use egui::{Button, Key, Modifiers, RichText, TextEdit, Ui, vec2};

use crate::assembly::Api;
use crate::document::Source;
use crate::examples;
use crate::gui::command::Command;
use crate::gui::menus::open_example;
use crate::gui::state::{Action, Actions, State, Successor};
use crate::gui::widgets::remark;
use crate::layout::compare::Entry;
use crate::named::Named;
use crate::render::Colouring;
use crate::shapes::{Shape, ShapeKind};
use crate::words::full_path;

const LINES: usize = 14;

#[derive(Default)]
pub struct Palette {
    query: String,
    chosen: usize,
}

fn offers(state: &State) -> Vec<(String, Action)> {
    let mut offers = Vec::from_iter(
        Command::ALL
            .iter()
            .filter(|&&command| command != Command::Palette)
            .map(|&command| (command.label().to_owned(), command.into())),
    );
    let answers = state
        .banners
        .iter()
        .flat_map(|banner| banner.answers.iter().map(move |answer| (banner, answer)));
    offers.splice(
        ..0,
        answers
            .map(|(banner, (label, action))| (format!("{label}: {}", banner.text), action.clone())),
    );
    offers.extend(
        examples::all()
            .map(|example| (format!("Example: {}", example.title), open_example(example))),
    );
    offers.extend(
        ShapeKind::ALL
            .iter()
            .map(|&kind| (format!("Shape: {}", kind.label()), state.reshaping(kind))),
    );
    offers.extend(ShapeKind::ALL.iter().map(|&kind| {
        (format!("Add a part: {}", kind.label()), Action::AddPart(Source::Shape(Shape::new(kind))))
    }));
    offers.extend(Entry::ALL.iter().filter_map(|entry| {
        Some((
            format!("Layout: {}", entry.label()),
            state.laying_out(entry.options(&state.part().layout)?),
        ))
    }));
    offers.extend(
        Colouring::ALL.iter().map(|&colouring| {
            (format!("Colour: {}", colouring.label()), state.colouring(colouring))
        }),
    );
    offers.extend(
        Api::ALL.iter().map(|&api| (format!("API: {}", api.label()), Action::SetApi(Some(api)))),
    );
    offers.push(("API: none".into(), Action::SetApi(None)));
    offers.extend(state.settings.recent.iter().map(|path| {
        (format!("Recent: {}", full_path(path)), Action::Open(Successor::Source(path.clone())))
    }));
    offers
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let id = ui.make_persistent_id("query");
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        if ui
            .add(
                TextEdit::singleline(&mut self.query)
                    .id(id)
                    .hint_text("Type to find a command")
                    .desired_width(f32::INFINITY),
            )
            .accessible_name("Command")
            .changed()
        {
            self.chosen = 0;
        }
        let query = self.query.to_lowercase();
        let mut offers = offers(state);
        let command_of =
            |action: &Action| if let Action::Command(own) = action { Some(*own) } else { None };
        offers.retain(|(label, action)| {
            let synonyms = command_of(action).map_or("", Command::synonyms);
            let words = format!("{} {synonyms}", label.to_lowercase());
            query.split_whitespace().all(|word| words.contains(word))
        });
        offers.sort_by_cached_key(|(label, action)| {
            let is_barred = command_of(action).is_some_and(|own| own.obstacle(state).is_some());
            (is_barred && !query.is_empty(), !label.to_lowercase().starts_with(query.trim()))
        });
        self.chosen = (self.chosen + down).saturating_sub(up).min(offers.len().saturating_sub(1));
        if offers.is_empty() {
            remark(ui, "Nothing matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for (nth, (label, action)) in
            offers.into_iter().enumerate().skip((self.chosen + 1).saturating_sub(LINES)).take(LINES)
        {
            let command = command_of(&action);
            let obstacle = command.and_then(|command| command.obstacle(state));
            let shortcut = command.map(|command| command.keys(ui.ctx()));
            let note =
                RichText::new(obstacle.map(String::from).or(shortcut).unwrap_or_default()).weak();
            let button = Button::selectable(nth == self.chosen, label)
                .right_text(note)
                .truncate()
                .min_size(vec2(ui.available_width(), 24.0));
            if ui.add_enabled(obstacle.is_none(), button.sense(egui::Sense::CLICK)).clicked()
                || enter > 0 && nth == self.chosen
            {
                actions.push(action);
                ui.close();
            }
        }
    }
}
