//! A list's indices, three slots to a row.

use std::ops::Range;

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};

use super::cells;
use super::rows::{Filter, is_in_group, is_related, lead_row, own_row};
use super::sheet::{CELL_GAP, IN_GROUP, RELATED, SELECTED};
use crate::gui::scroll::{BAR_WIDTH, Follower, LineScroll};
use crate::gui::selection::Pick;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, MONO, ROW};
use crate::gui::widgets::letter_width;
use crate::inspection::tables::{SlotRole, Table};
use crate::mesh::{Slot, Topology};
use crate::named::Named;
use crate::words::grouped;

/// After the first slot's number and the three indices.
const KIND_COLUMN: usize = 4;

#[derive(Default)]
pub struct Threes {
    scroll: LineScroll,
    follower: Follower,
}

/// The slots of a list that the index table can show in threes. A restart would shift its rows, and
/// a filter has no use for them.
pub fn slots(table: Table, filter: Filter) -> Option<Range<usize>> {
    let draw = table.view.mesh.draws.get(table.draw.index())?;
    let fits = draw.topology == Topology::List && draw.restart.is_none() && filter == Filter::All;
    fits.then(|| table.view.mesh.stream(draw).slots)
}

impl Threes {
    /// Returns whether a slot was double-clicked, to be edited.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        table: Table,
        slots: Range<usize>,
        actions: &mut Actions,
    ) -> bool {
        let (colours, whole) = (Colours::of(ui), ui.max_rect());
        let body = whole.with_min_y(whole.top() + ROW);
        if self.follower.has_moved(state)
            && let Some(slot) = lead_row(table, state.target()).filter(|slot| slots.contains(slot))
        {
            self.scroll.reveal((slot - slots.start) / 3, body.height());
        }
        ui.painter().rect(whole, 4, colours.bar, (1.0, colours.line), egui::StrokeKind::Inside);
        let (lines, top) = self.scroll.update(ui, body, slots.len().div_ceil(3));

        let stream = table.view.mesh.stream(table.view.mesh.draw(table.draw));
        let shown = slots.start + 3 * lines.start..slots.end.min(slots.start + 3 * lines.end);
        let letter = letter_width(ui);
        let width = |text: String| text.len().max("slot".len()) as f32 * letter + CELL_GAP;
        let highest = shown.map(|slot| stream.value(slot)).max().unwrap_or(0);
        let index = width(highest.max(table.view.mesh.vertices.len() as u32).to_string());
        let edge = |column: usize| whole.left() + width(grouped(slots.end)) + column as f32 * index;
        let paint = |ui: &Ui, column: usize, y: f32, text: String, colour| {
            let (x, align) = match column {
                KIND_COLUMN => (edge(KIND_COLUMN - 1) + CELL_GAP, Align2::LEFT_CENTER),
                _ => (edge(column), Align2::RIGHT_CENTER),
            };
            ui.painter().text(pos2(x, y), align, text, MONO, colour);
        };
        for (column, heading) in ["slot", "+0", "+1", "+2", "kind"].into_iter().enumerate() {
            paint(ui, column, body.top() - ROW / 2.0, heading.into(), colours.weak);
        }
        ui.painter().hline(whole.x_range(), body.top(), (1.0, colours.line));
        ui.shrink_clip_rect(body.shrink(1.0).with_max_x(body.right() - BAR_WIDTH));

        let mut wants_edit = false;
        for (nth, line) in lines.enumerate() {
            let row = Rect::from_min_size(
                pos2(whole.left(), top + nth as f32 * ROW),
                vec2(whole.width(), ROW),
            );
            let own = slots.start + 3 * line..slots.end.min(slots.start + 3 * line + 3);
            let tint = cells::tint(colours, table, own.end - 1);
            if is_in_group(table, &state.selection.group, own.end - 1) {
                ui.painter().rect_filled(row, 0, colours.accent().gamma_multiply(IN_GROUP));
            }
            let y = row.center().y;
            paint(ui, 0, y, grouped(own.start), colours.weak);
            if let SlotRole::Completes(_, kind) = table.role(own.end - 1) {
                paint(ui, KIND_COLUMN, y, kind.label().into(), tint.unwrap_or(colours.weak));
            }
            for (corner, slot) in own.enumerate() {
                let span = edge(corner) + CELL_GAP / 2.0..=edge(corner + 1) + CELL_GAP / 2.0;
                let rect = Rect::from_x_y_ranges(span, row.y_range());
                wants_edit |= cell(ui, state, table, slot, rect, actions);
                let index = stream.value(slot).to_string();
                paint(ui, corner + 1, y, index, tint.unwrap_or(colours.strong));
            }
        }
        wants_edit
    }
}

/// Paints the ground of one slot and makes it selectable. Returns whether it was double-clicked.
fn cell(
    ui: &Ui,
    state: &State,
    table: Table,
    slot: usize,
    rect: Rect,
    actions: &mut Actions,
) -> bool {
    let (colours, is_selected) = (Colours::of(ui), own_row(table, state.target()) == Some(slot));
    let response = ui.interact(rect, ui.scope_id().with(("slot", slot)), Sense::CLICK);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::Cell, true, is_selected, format!("Slot {slot}"))
    });
    let fill = if is_selected {
        colours.accent().gamma_multiply(SELECTED)
    } else if is_related(table, state.target(), slot) {
        colours.accent().gamma_multiply(RELATED)
    } else if state.hover_here().is_some_and(|hovered| is_related(table, hovered, slot)) {
        colours.control
    } else {
        egui::Color32::TRANSPARENT
    };
    ui.painter().rect_filled(rect, 0, fill);
    let target = state.target().with(Pick::Slot(Slot::new(slot)));
    if response.hovered() {
        actions.push(Action::Hover(target));
    }
    if response.clicked() {
        actions.push(Action::Select(target));
    }
    response.double_clicked()
}
