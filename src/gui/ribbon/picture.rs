//! Paints the unrolled draw, and finds what the pointer is on.

use std::f32::consts::TAU;

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, Vec2,
    vec2,
};

use super::unrolled::{Face, Node, Unrolled};
use crate::analysis::{Kind, Severity};
use crate::gui::selection::Pick;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, MONO, rgb};
use crate::inspection::MeshView;
use crate::mesh::{Topology, VertexId};
use crate::named::Named;

const TINY: FontId = FontId::proportional(10.0);
/// From these on, a triangle's or a slot's number leaves no room for a word beside it.
const LONG_TRIANGLE: u32 = 1000;
const LONG_SLOT: u32 = 10_000;

pub fn show(
    ui: &Ui,
    response: &Response,
    state: &State,
    view: &MeshView,
    unrolled: &Unrolled,
    actions: &mut Actions,
) {
    let (colours, painter) = (Colours::of(ui), ui.painter_at(response.rect));
    let faces = &unrolled.faces;
    let shown = faces.first().zip(faces.last()).map(|(first, last)| first.triangle..=last.triangle);
    let is_shown = |triangle: &_| shown.as_ref().is_some_and(|shown| shown.contains(triangle));
    let faulty =
        Vec::from_iter(view.errors().flat_map(|error| &error.triangles).copied().filter(is_shown));
    let hovered = state.hover_here().and_then(|hover| hover.triangle(view));
    for &own in faces {
        let (is_faulty, is_hovered) =
            (faulty.contains(&own.triangle), hovered == Some(own.triangle));
        face(&painter, colours, view, own, is_faulty, is_hovered);
    }
    if let Some(selected) = faces.iter().find(|own| Some(own.triangle) == state.triangle()) {
        let (fill, stroke) = (colours.accent().gamma_multiply(0.25), (2.0, colours.accent()));
        painter.add(Shape::convex_polygon(selected.corners.into(), fill, stroke));
    }
    let plates = Vec::from_iter(
        unrolled.nodes.iter().map(|own| (own.slot, node(&painter, colours, state, view, own))),
    );

    let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
    let holds = |[a, b, c]: [Pos2; 3]| {
        let sides = [[a, b], [b, c], [c, a]]
            .map(|[from, to]| (to - from).rot90().dot(pointer - from) >= 0.0);
        sides == [true; 3] || sides == [false; 3]
    };
    let plate = plates.iter().find(|(_, plate)| plate.contains(pointer));
    let triangle =
        || faces.iter().find(|own| holds(own.corners)).map(|own| Pick::Triangle(own.triangle));
    if let Some(pick) = plate.map(|&(slot, _)| Pick::Slot(slot)).or_else(triangle) {
        actions.push(Action::Hover(state.target().with(pick)));
        if response.clicked() {
            actions.push(Action::Select(state.target().with(pick)));
        }
    }
}

fn face(
    painter: &Painter,
    colours: &Colours,
    view: &MeshView,
    Face { triangle, corners }: Face,
    is_faulty: bool,
    is_hovered: bool,
) {
    let kind = view.census.kinds[triangle.index()];
    let segment = view.census.assembly.segment_of(triangle.index());
    let colour = if is_faulty && kind == Kind::Real {
        colours.severity(Severity::Error)
    } else {
        colours.class(kind.class())
    };
    let fill = colours.bar.lerp_to_gamma(colour, if is_hovered { 0.42 } else { 0.22 });
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::NONE));
    let outline = [corners[0], corners[1], corners[2], corners[0]];
    let stroke = Stroke::new(1.0, colours.bar.lerp_to_gamma(colour, 0.75));
    if kind == Kind::Real {
        for ends in outline.windows(2) {
            painter.line_segment([ends[0], ends[1]], stroke);
        }
    } else {
        painter.extend(Shape::dashed_line(&outline, stroke, 3.0, 3.0));
    }

    let word = match kind {
        Kind::Real if is_faulty => "fault",
        Kind::Real => "",
        Kind::ParityPad => "pad",
        Kind::Coincident | Kind::Collinear => "no area",
        Kind::NonFinite => "NaN",
        Kind::OutOfRange => "lost",
        _ => kind.label(),
    };
    let ink = if word.is_empty() { colours.text } else { colour };
    let numbered = format!("{triangle} {word}");
    if segment.topology == Topology::Fan {
        let place = corners[0].lerp(corners[1].lerp(corners[2], 0.5), 0.68);
        painter.text(place, Align2::CENTER_CENTER, numbered.trim_end(), TINY, ink);
        return;
    }
    // From the long side toward the tip, where there is less and less room.
    let along = |share: f32| corners[0].lerp(corners[2], 0.5).lerp(corners[1], share);
    let is_short = triangle.0 < LONG_TRIANGLE;
    let is_numbered = word.is_empty() || kind == Kind::Real && is_short;
    let text = if is_numbered { numbered.trim_end() } else { word };
    painter.text(along(0.24), Align2::CENTER_CENTER, text, TINY, ink);
    if kind == Kind::Real {
        arrow(painter, along(0.52), segment.is_odd(triangle.index()), colour);
    } else if is_short {
        painter.text(along(0.5), Align2::CENTER_CENTER, triangle, TINY, colours.weak);
    }
}

/// The way that the slots go round in buffer order. The GPU reverses the clockwise ones, which are
/// the odd ones.
fn arrow(painter: &Painter, centre: Pos2, is_clockwise: bool, colour: Color32) {
    let turn = if is_clockwise { 1.0 } else { -1.0 };
    let at = |share: f32| centre + 5.0 * Vec2::angled(TAU * (0.25 + turn * share));
    let arc = (0..=10).map(|nth| at(0.08 + 0.07 * nth as f32));
    painter.add(Shape::line(arc.collect(), (1.1, colour)));
    let (base, out) = (at(0.76), (at(0.76) - centre).normalized());
    let head = vec![base + 2.8 * out, base - 2.8 * out, at(0.93)];
    painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
}

/// Paints an index on a plate, with its slot beside it, and returns the plate.
fn node(
    painter: &Painter,
    colours: &Colours,
    state: &State,
    view: &MeshView,
    &Node { slot, place, is_restart }: &Node,
) -> Rect {
    let stream = view.mesh.stream(view.mesh.draw(state.focus().draw));
    let middle = painter.clip_rect().center().y;
    let (slots, provoking) = state.slots().unzip();
    let is_provoking = provoking.flatten() == Some(slot);
    let is_selected = slots.is_some_and(|slots| slots.contains(&slot))
        || state.target().slot(view) == Some(slot)
        || state.target().pick == Some(Pick::Vertex(VertexId(stream.vertex(slot.index()))));
    let (place, text, colour) = if is_restart {
        let colour = rgb(colours.palette.restart);
        painter.vline(place.x, painter.clip_rect().y_range().shrink(16.0), (2.0, colour));
        (egui::pos2(place.x, middle), "restart".into(), colour)
    } else {
        let is_lost = stream.vertex(slot.index()) as usize >= view.mesh.vertices.len();
        let colour = if is_lost { colours.severity(Severity::Error) } else { colours.strong };
        (place, stream.value(slot.index()).to_string(), colour)
    };
    let galley = painter.layout_no_wrap(text, if is_restart { TINY } else { MONO }, colour);
    let plate = Rect::from_center_size(place, vec2((galley.size().x + 8.0).max(18.0), 18.0));
    let border = if is_provoking {
        Stroke::new(2.0, colours.strong)
    } else {
        Stroke::new(1.0, if is_selected { colours.accent() } else { colours.hovered })
    };
    let fill = if is_selected { colours.wash(colours.accent(), 0.5) } else { colours.control };
    painter.rect(plate, 9, fill, border, StrokeKind::Middle);
    painter.galley(plate.center() - galley.size() / 2.0, galley, colour);

    let is_low = place.y > middle + 20.0;
    let has_room =
        view.mesh.draw(state.focus().draw).topology == Topology::Strip && slot.0 < LONG_SLOT;
    let name = if is_provoking && has_room {
        format!("{slot} provoking")
    } else if slot.index() == stream.slots.start {
        format!("slot {slot}")
    } else {
        slot.to_string()
    };
    let beside = if is_restart {
        egui::pos2(place.x, painter.clip_rect().top() + 9.0)
    } else {
        place + vec2(0.0, if is_low { 16.0 } else { -16.0 })
    };
    let ink = if is_selected { colours.accent() } else { colours.weak };
    painter.text(beside, Align2::CENTER_CENTER, name, TINY, ink);
    plate
}
