//! Small controls that several panels share.

use egui::{
    Align, Button, Color32, ComboBox, EventFilter, FontId, Id, Label, Layout, Response, RichText,
    Sense, Stroke, TextEdit, TextFormat, Ui, UiBuilder, vec2,
};

use super::command::Command;
use super::state::{Actions, State};
use super::theme::{Colours, LABEL_WIDTH, MONO, ROW};
use crate::named::Named;

/// A label and its controls, in the two columns that all forms keep.
pub fn field<R>(ui: &mut Ui, label: &str, help: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        let label = ui.allocate_ui_with_layout(
            vec2(LABEL_WIDTH, ROW),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                explained(ui.add(Label::new(RichText::new(label).weak()).truncate()), help)
            },
        );
        let mut result = None;
        ui.label_inputs_by(label.inner.id, |ui| result = Some(add(ui)));
        result.expect("the closure has run")
    };
    // Not `push_id`, whose widgets lose the keyboard when a row comes or goes above them.
    ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(label)), |ui| {
        ui.horizontal(row).inner
    })
    .inner
}

pub fn explained(response: Response, help: &str) -> Response {
    if help.is_empty() { response } else { response.on_hover_text(help) }
}

/// A menu of `options`, each a value, a label and a tooltip. Returns whether `value` changed.
pub fn pick<T: PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut T,
    options: impl IntoIterator<Item = (T, S, &'static str)>,
) -> bool {
    let options = Vec::from_iter(options);
    let present = options.iter().find(|(option, ..)| option == value);
    let present = present.map_or("", |(_, label, _)| label.as_ref()).to_owned();
    let mut changed = false;
    let menu = ComboBox::from_id_salt(name).width(width).selected_text(present).truncate().show_ui(
        ui,
        |ui| {
            for (option, label, help) in options {
                if explained(ui.selectable_label(option == *value, label.as_ref()), help).clicked()
                    && option != *value
                {
                    (*value, changed) = (option, true);
                }
            }
        },
    );
    menu.response.accessible_name(name);
    changed
}

pub fn choice<T: Named>(ui: &mut Ui, name: &str, width: f32, value: &mut T) -> bool {
    let options = T::ALL.iter().map(|&option| (option, option.label(), option.help()));
    pick(ui, name, width, value, options)
}

/// A choice that may be left open, which shows as `open`.
pub fn optional<T: Named>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut Option<T>,
    open: &str,
) -> bool {
    let options = T::ALL.iter().map(|&option| (Some(option), option.label(), option.help()));
    pick(ui, name, width, value, [(None, open, "")].into_iter().chain(options))
}

/// A field that shows `present` and returns what was typed once it is left.
pub fn typed(ui: &mut Ui, name: &str, width: f32, present: &str, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| present.into());
    let edit = TextEdit::singleline(&mut text)
        .id(id)
        .desired_width(width)
        .font(MONO)
        .align(egui::Align2::RIGHT_CENTER)
        .hint_text(hint);
    let response = ui.add(edit).accessible_name(name);
    if response.gained_focus() {
        select_all(ui, id, &text);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_abandoned = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && text != present && !is_abandoned).then_some(text)
}

pub fn select_all(ui: &Ui, id: Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(text.chars().count()),
    )));
    state.store(ui.ctx(), id);
}

/// A bad value's message, beside its field.
pub fn complaint(ui: &mut Ui, message: impl ToString) {
    ui.add(
        Label::new(RichText::new(message.to_string()).color(ui.visuals().error_fg_color)).wrap(),
    );
}

pub fn remark(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).weak()).wrap())
}

/// The one button that a dialog or card leads to.
pub fn primary<'a>(ui: &Ui, label: &str) -> Button<'a> {
    let colours = Colours::of(ui);
    Button::new(RichText::new(label).color(colours.strong))
        .fill(colours.wash(colours.accent(), 0.45))
}

/// A quiet button for a command, with its name and shortcut as the tooltip.
pub fn tool(ui: &mut Ui, state: &State, actions: &mut Actions, command: Command, text: &str) {
    let obstacle = command.obstacle(state);
    let button = ui.add_enabled(
        obstacle.is_none(),
        Button::selectable(command.is_on(state) == Some(true), text),
    );
    let shortcut =
        command.shortcut().map(|_| format!("  ({})", command.keys(ui.ctx()))).unwrap_or_default();
    let button = button
        .accessible_name(command.label())
        .on_hover_text(format!("{}{shortcut}", command.label()));
    if button.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
        actions.push(command.into());
    }
}

/// The button that gives a pane the whole window, or gives that back.
pub fn enlarger(ui: &mut Ui, state: &State, actions: &mut Actions, command: Command) {
    let text = if state.enlarged.is_some() { "Back to the viewport" } else { "⛶" };
    tool(ui, state, actions, command, text);
}

/// A plain button for a command that a panel offers.
pub fn offer(ui: &mut Ui, actions: &mut Actions, command: Command) {
    if ui.button(command.label()).clicked() {
        actions.push(command.into());
    }
}

pub fn heading(label: &str, is_chosen: bool) -> RichText {
    if is_chosen { RichText::new(label).strong() } else { RichText::new(label).weak() }
}

/// A heading that can be chosen, underlined while it is.
pub fn tab(ui: &mut Ui, is_chosen: bool, text: RichText) -> Response {
    let colours = Colours::of(ui);
    let response = ui.add(Button::new(text).frame_when_inactive(false));
    if is_chosen {
        ui.painter().hline(
            response.rect.x_range().shrink(3.0),
            response.rect.bottom(),
            Stroke::new(2.0, colours.accent()),
        );
    }
    response
}

/// Whether the named section is open. It is remembered between runs.
pub fn is_open(ui: &Ui, name: &str, default: bool) -> bool {
    ui.data_mut(|data| data.get_persisted(Id::unique(("fold", name)))).unwrap_or(default)
}

pub fn set_open(ctx: &egui::Context, name: &str, open: bool) {
    ctx.data_mut(|data| data.insert_persisted(Id::unique(("fold", name)), open));
}

/// The header of a section that folds. Returns whether it is open.
pub fn section(ui: &mut Ui, name: &str, default: bool, header: impl FnOnce(&mut Ui)) -> bool {
    let open = is_open(ui, name, default);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (_, response) = ui.allocate_exact_size(vec2(12.0, ROW), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {name}"))
        });
        let icon = response
            .clone()
            .with_new_rect(egui::Rect::from_center_size(response.rect.center(), vec2(11.0, 11.0)));
        egui::collapsing_header::paint_default_icon(ui, f32::from(open), &icon);
        if response.clicked() {
            set_open(ui.ctx(), name, !open);
        }
        header(ui);
    });
    open
}

/// A section's title, which folds it too.
pub fn title(ui: &mut Ui, name: &str, default: bool) {
    if tab(ui, false, RichText::new(name).strong()).clicked() {
        set_open(ui.ctx(), name, !is_open(ui, name, default));
    }
}

/// Columns whose text is not stretched to their width, with room between them.
pub fn columns<const N: usize>(ui: &mut Ui, add: impl FnOnce([&mut Ui; N])) {
    ui.scope(|ui| {
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 24.0);
        ui.columns_const(|columns: &mut [Ui; N]| {
            let ragged = |column: &mut Ui| {
                column.new_child(egui::UiBuilder::new().layout(Layout::top_down(Align::Min)))
            };
            let mut inner = columns.each_mut().map(ragged);
            for column in &mut inner {
                column.spacing_mut().item_spacing.x = gap;
            }
            add(inner.each_mut());
            for (column, inner) in columns.iter_mut().zip(inner) {
                column.advance_cursor_after_rect(inner.min_rect());
            }
        });
    });
}

pub fn at_right<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), add).inner
}

/// Within [`at_right`], takes the room that is left, from its left end.
pub fn at_left<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), add).inner
}

pub fn text_width(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.into(), font, Color32::WHITE).size().x
}

/// Of any character in [`MONO`].
pub fn letter_width(ui: &Ui) -> f32 {
    ui.fonts_mut(|fonts| fonts.glyph_width(&MONO, '0'))
}

/// Code or indices, which stand on `colour` where they differ from their other version.
pub fn compared(colours: &Colours, colour: Color32, differs: bool) -> TextFormat {
    if differs {
        TextFormat {
            background: colours.wash(colour, 0.5),
            ..TextFormat::simple(MONO, colours.strong)
        }
    } else {
        TextFormat::simple(MONO, colours.text)
    }
}

/// While a widget has the keyboard, the arrow keys do not move that to another.
pub fn keep_arrow_keys(ui: &Ui, id: Id) {
    let arrows =
        EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
}
