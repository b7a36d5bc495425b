//! Where the slots around the selection stand in the ribbon.

use std::f32::consts::PI;

use egui::{Pos2, Response, Ui, pos2, vec2};

use crate::gui::scroll::Follower;
use crate::gui::state::State;
use crate::inspection::MeshView;
use crate::mesh::{Slot, Topology, TriangleId};

/// Room above and below for slot numbers.
const MARGIN: f32 = 25.0;
const MOST_IN_A_FAN: usize = 10;

pub struct Node {
    pub slot: Slot,
    pub place: Pos2,
    pub is_restart: bool,
}

#[derive(Default)]
pub struct Unrolled {
    /// By rising slot.
    pub nodes: Vec<Node>,
    /// Each with its corners in buffer order.
    pub triangles: Vec<(TriangleId, [Pos2; 3])>,
}

/// The stretch of the draw that shows.
#[derive(Default)]
pub struct Window {
    /// The slot at the left edge.
    left: f64,
    follower: Follower,
}

impl Window {
    pub fn unroll(
        &mut self,
        ui: &Ui,
        response: &Response,
        state: &State,
        view: &MeshView,
    ) -> Unrolled {
        let id = state.focus().draw;
        let rect = response.rect;
        let assembly = &view.census.assembly;
        let (draw, selected) = (view.mesh.draw(id), state.target().slot(view));
        let stream = view.mesh.stream(draw);
        let digits = view.mesh.vertices.len().max(stream.slots.end).max(1).ilog10() as f32 + 1.0;
        // In a list, the next triangle's first index stands right beside this one's last.
        let pitch =
            (14.0 + digits * if draw.topology == Topology::List { 7.5 } else { 4.5 }).max(38.0);
        let room = if draw.topology == Topology::Fan {
            MOST_IN_A_FAN as f64
        } else {
            f64::from((rect.width() - 2.0 * pitch) / pitch)
        };

        let wheel = if response.hovered() {
            ui.input(|input| input.smooth_scroll_delta.x + input.smooth_scroll_delta.y)
        } else {
            0.0
        };
        self.left -= f64::from((wheel + response.drag_delta().x) / pitch);
        if self.follower.has_moved(state) {
            self.left = match selected.map(|slot| f64::from(slot.0)) {
                Some(slot) if (self.left - 1.0..self.left + room + 2.0).contains(&slot) => {
                    self.left.min(slot - 3.0).max(slot + 2.0 - room)
                }
                Some(slot) => (slot - 1.0 - room / 2.0).round(),
                None if state.target().pick.is_none() => 0.0,
                None => self.left,
            };
        }
        self.left =
            self.left.min(stream.slots.end as f64 - 1.0 - room).max(stream.slots.start as f64);

        let segment_at = |slot: usize| {
            assembly
                .triangle_at(id, Slot::new(slot))
                .map(|triangle| assembly.segment_of(triangle.index()))
        };
        let node = |slot: usize, place: Pos2| Node {
            slot: Slot::new(slot),
            place,
            is_restart: Some(stream.value(slot)) == stream.restart,
        };
        let top = rect.top() + MARGIN;
        let bottom = rect.bottom() - MARGIN;
        let first = self.left as usize;
        let fan = selected
            .map(Slot::index)
            .into_iter()
            .chain(first..first + MOST_IN_A_FAN)
            .find_map(segment_at)
            .filter(|_| draw.topology == Topology::Fan);
        let nodes = if let Some(all) = fan.map(|segment| segment.slots()) {
            // The rim lies on an arch over the hub.
            let start = first.min(all.end.saturating_sub(MOST_IN_A_FAN + 1)).max(all.start + 1);
            let rim = start..all.end.min(start + MOST_IN_A_FAN + 1);
            let hub = pos2(rect.center().x, bottom + 4.0);
            let reach =
                vec2((rect.width() / 2.0 - pitch).min(42.0 * rim.len() as f32), hub.y - top + 2.0);
            let angle = |slot: usize| {
                PI * (0.04 + 0.92 * (slot - start) as f32 / (rim.len() - 1).max(1) as f32)
            };
            let arch = rim.clone().map(|slot| {
                node(
                    slot,
                    hub + reach * vec2((angle(slot) / PI - 0.5) * 2.0, -angle(slot).sin().sqrt()),
                )
            });
            Vec::from_iter([node(all.start, hub)].into_iter().chain(arch))
        } else {
            let place = |slot: usize| {
                let offset = slot
                    - segment_at(slot).map_or(stream.slots.start, |segment| segment.slots().start);
                let is_low =
                    if draw.topology == Topology::List { offset % 3 == 1 } else { offset % 2 == 1 };
                pos2(
                    rect.left() + pitch * (slot as f64 - self.left + 0.8) as f32,
                    if is_low { bottom } else { top },
                )
            };
            let slots = first.saturating_sub(3).max(stream.slots.start)
                ..stream.slots.end.min(first + room as usize + 6);
            Vec::from_iter(slots.map(|slot| node(slot, place(slot))))
        };

        let place = |slot: Slot| {
            nodes.binary_search_by_key(&slot, |node| node.slot).ok().map(|nth| nodes[nth].place)
        };
        let triangles = nodes.iter().filter_map(|node| {
            let triangle = assembly.completed_by(id, node.slot)?;
            let [a, b, c] = assembly.locate(triangle).1.map(place);
            Some((triangle, [a?, b?, c?]))
        });
        Unrolled { triangles: triangles.collect(), nodes }
    }
}
