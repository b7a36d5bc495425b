//! Where the slots around the selection stand in the ribbon.

use std::f32::consts::PI;
use std::ops::Range;

use egui::{Pos2, Rect, Response, Ui, pos2, vec2};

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

#[derive(Clone, Copy)]
pub struct Face {
    pub triangle: TriangleId,
    /// In buffer order.
    pub corners: [Pos2; 3],
}

pub struct Unrolled {
    /// By rising slot.
    pub nodes: Vec<Node>,
    pub faces: Vec<Face>,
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
        let (id, assembly) = (state.focus().draw, &view.census.assembly);
        let (draw, selected) = (view.mesh.draw(id), state.target().slot(view));
        let stream = view.mesh.stream(draw);
        let digits = view.mesh.vertices.len().max(stream.slots.end).max(1).ilog10() as f32 + 1.0;
        // In a list, the next triangle's first index stands right beside this one's last.
        let pitch =
            (14.0 + digits * if draw.topology == Topology::List { 7.5 } else { 4.5 }).max(38.0);
        let (rect, is_fan) = (response.rect, draw.topology == Topology::Fan);
        let room = if is_fan {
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
            match selected {
                Some(slot) => self.reveal(slot.0.into(), room),
                None if state.target().pick.is_none() => self.left = 0.0,
                None => {}
            }
        }
        self.left =
            self.left.min(stream.slots.end as f64 - 1.0 - room).max(stream.slots.start as f64);

        let slots_around = |slot: usize| {
            let triangle = assembly.triangle_at(id, Slot::new(slot))?;
            Some(assembly.segment_of(triangle.index()).slots())
        };
        let node = |(slot, place): (usize, Pos2)| Node {
            slot: Slot::new(slot),
            place,
            is_restart: Some(stream.value(slot)) == stream.restart,
        };
        let first = self.left as usize;
        let mut near = selected.map(Slot::index).into_iter().chain(first..first + MOST_IN_A_FAN);
        let nodes = if is_fan && let Some(fan) = near.find_map(slots_around) {
            Vec::from_iter(arch(fan, first, rect, pitch).map(node))
        } else {
            let zigzag = |slot: usize| {
                let offset = slot - slots_around(slot).map_or(stream.slots.start, |own| own.start);
                let period = if draw.topology == Topology::List { 3 } else { 2 };
                let y =
                    if offset % period == 1 { rect.bottom() - MARGIN } else { rect.top() + MARGIN };
                (slot, pos2(rect.left() + pitch * (slot as f64 - self.left + 0.8) as f32, y))
            };
            // A few more at each end, for the triangles that the edges cut.
            let start = first.saturating_sub(3).max(stream.slots.start);
            let end = stream.slots.end.min(first + room as usize + 6);
            Vec::from_iter((start..end).map(zigzag).map(node))
        };

        let place = |slot: Slot| {
            nodes.binary_search_by_key(&slot, |node| node.slot).ok().map(|nth| nodes[nth].place)
        };
        let faces = nodes.iter().filter_map(|node| {
            let triangle = assembly.completed_by(id, node.slot)?;
            let [a, b, c] = assembly.locate(triangle).1.map(place);
            Some(Face { triangle, corners: [a?, b?, c?] })
        });
        Unrolled { faces: faces.collect(), nodes }
    }

    /// Moves as little as it can for a slot that is near, and centres one that is far.
    fn reveal(&mut self, slot: f64, room: f64) {
        self.left = if (self.left - 1.0..self.left + room + 2.0).contains(&slot) {
            self.left.min(slot - 3.0).max(slot + 2.0 - room)
        } else {
            (slot - 1.0 - room / 2.0).round()
        };
    }
}

/// A fan's hub, and its rim from about `first` on, as an arch over that.
fn arch(
    fan: Range<usize>,
    first: usize,
    rect: Rect,
    pitch: f32,
) -> impl Iterator<Item = (usize, Pos2)> {
    let start = first.min(fan.end.saturating_sub(MOST_IN_A_FAN + 1)).max(fan.start + 1);
    let rim = start..fan.end.min(start + MOST_IN_A_FAN + 1);
    let (top, count) = (rect.top() + MARGIN, rim.len());
    let hub = pos2(rect.center().x, rect.bottom() - MARGIN + 4.0);
    let reach = vec2((rect.width() / 2.0 - pitch).min(42.0 * count as f32), hub.y - top + 2.0);
    let on_arch = move |slot: usize| {
        let angle = PI * (0.04 + 0.92 * (slot - start) as f32 / (count - 1).max(1) as f32);
        (slot, hub + reach * vec2((angle / PI - 0.5) * 2.0, -angle.sin().sqrt()))
    };
    [(fan.start, hub)].into_iter().chain(rim.map(on_arch))
}
