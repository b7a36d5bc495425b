//! The selection and the hover, painted over the picture so that they never draw the mesh again.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

use super::labels::{is_free, plate, ranges};
use super::screen::{Placed, Screen};
use super::tags::tag;
use crate::analysis::Kind;
use crate::gui::selection::Target;
use crate::gui::state::{State, Stepping};
use crate::gui::theme::{Colours, rgb};
use crate::mesh::{Slot, TriangleId};

/// Triangles of the strip's path behind the selected one.
const PATH_LENGTH: usize = 200;
/// Each dash is a shape, and a line far out of the view would have too many.
const LONGEST_DASHED: f32 = 4000.0;
/// Of a group. More outlines or dots would slow each frame, and hide the mesh.
const MOST_OUTLINED: usize = 1000;
const MOST_DOTS: usize = 5000;
/// A triangle that is smaller on the screen is hard to find, and gets a ring.
const LEAST_SEEN: f32 = 8.0;
/// Corners that are closer on the screen share a label.
const LEAST_APART: f32 = 12.0;
/// In a smaller triangle, the word for its parity would cover its corners.
const LEAST_WITH_PARITY: f32 = 70.0;

/// A filled triangle without the feathered edge, which spikes on slivers.
pub fn fill(mesh: &mut egui::Mesh, points: &[Pos2], colour: Color32) {
    if points.len() == 3 {
        let first = mesh.vertices.len() as u32;
        for &point in points {
            mesh.colored_vertex(point, colour);
        }
        mesh.add_triangle(first, first + 1, first + 2);
    }
}

pub fn outline(painter: &Painter, points: &[Pos2], stroke: Stroke) {
    for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
        painter.line_segment([a, b], stroke);
    }
}

/// Around a triangle that is too small to see.
pub fn ring_if_tiny(painter: &Painter, points: &[Pos2], radius: f32, stroke: Stroke) {
    let bounds = Rect::from_points(points);
    if !points.is_empty() && bounds.size().max_elem() < LEAST_SEEN {
        painter.circle_stroke(bounds.center(), radius, stroke);
    }
}

/// Returns the places that its labels take.
pub fn selection(
    painter: &Painter,
    colours: &Colours,
    screen: &Screen,
    state: &State,
) -> Vec<Rect> {
    if let Some(hover) = state.hover.filter(|hover| *hover != state.target())
        && let Some(placed) = screen.placed(hover.focus)
    {
        highlight(painter, colours, &placed, hover, 0.22, 1.2);
    }
    let Some(placed) = screen.placed(state.focus()) else { return Vec::new() };
    let (group, accent) = (&state.selection.group, colours.accent());
    let mut faces = egui::Mesh::default();
    for &triangle in &group.triangles {
        let points = placed.points(triangle);
        fill(&mut faces, &points, accent.gamma_multiply(0.22));
        if group.triangles.len() <= MOST_OUTLINED {
            outline(painter, &points, Stroke::new(1.2, accent));
        }
    }
    painter.add(faces);
    for place in group.vertices.iter().filter_map(|vertex| placed.vertex(vertex.0)).take(MOST_DOTS)
    {
        painter.circle_filled(place, 2.5, accent);
    }
    if let Some(triangle) = state.triangle().filter(|_| state.stepping != Stepping::Off) {
        path(painter, colours, &placed, triangle);
    }
    highlight(painter, colours, &placed, state.target(), 0.45, 2.2);
    numbers(painter, colours, &placed, state)
}

fn highlight(
    painter: &Painter,
    colours: &Colours,
    placed: &Placed,
    target: Target,
    strength: f32,
    width: f32,
) {
    let accent = colours.accent();
    if let Some(triangle) = target.triangle(placed.view) {
        let kind = placed.view.census.kinds[triangle.index()];
        let points = placed.points(triangle);
        let mut face = egui::Mesh::default();
        fill(&mut face, &points, accent.gamma_multiply(strength));
        painter.add(face);
        if kind == Kind::Real {
            outline(painter, &points, Stroke::new(width, accent));
        } else {
            outline(painter, &points, Stroke::new(3.0 * width, accent));
            outline(painter, &points, Stroke::new(1.2 * width, colours.class(kind.class())));
        }
        ring_if_tiny(painter, &points, 10.0, Stroke::new(width, accent));
    }
    if let Some(place) = target.vertex(placed.view).and_then(|vertex| placed.vertex(vertex.0)) {
        painter.circle(place, 2.5 + width, accent, (1.2, colours.strong));
    }
}

/// The line through the middles of the triangles that led to this one. It fades with age and is
/// dashed through joins.
fn path(painter: &Painter, colours: &Colours, placed: &Placed, last: TriangleId) {
    let (census, end) = (&placed.view.census, last.index());
    let start =
        census.assembly.segment_of(end).triangles().start.max(end.saturating_sub(PATH_LENGTH));
    let middle = |triangle: usize| {
        let [a, b, c] = census.assembly.corners[triangle].map(|vertex| placed.position(vertex));
        let point = (a? + b? + c?) / 3.0;
        Some((placed.project(point)?, placed.shows(point)))
    };
    let middles = Vec::from_iter((start..=end).map(middle));
    for (triangle, pair) in (start + 1..).zip(middles.windows(2)) {
        let [Some((a, shows_a)), Some((b, shows_b))] = *pair else { continue };
        let age = (end - triangle) as f32 / PATH_LENGTH as f32;
        let strength = (1.0 - 0.8 * age) * if shows_a && shows_b { 1.0 } else { 0.25 };
        let stroke = Stroke::new(2.0, rgb(colours.palette.path).gamma_multiply(strength));
        if census.kinds[triangle - 1..=triangle].iter().any(|kind| kind.repeats())
            && a.distance(b) < LONGEST_DASHED
        {
            painter.extend(Shape::dashed_line(&[a, b], stroke, 4.0, 4.0));
        } else {
            painter.line_segment([a, b], stroke);
        }
        painter.circle_filled(b, if triangle == end { 4.0 } else { 2.0 }, stroke.color);
    }
}

/// Labels the selected vertex, or the selected triangle's corners with their slots.
fn numbers(painter: &Painter, colours: &Colours, placed: &Placed, state: &State) -> Vec<Rect> {
    let (Some(triangle), Some((slots, provoking))) = (state.triangle(), state.slots()) else {
        return Vec::from_iter(vertex_number(painter, colours, placed, state.target()));
    };
    let mesh = &placed.view.mesh;
    let segment = placed.view.census.assembly.segment_of(triangle.index());
    let stream = mesh.stream(mesh.draw(segment.draw));
    let corners = Vec::from_iter(slots.into_iter().filter_map(|slot| {
        let vertex = stream.vertex(slot.index());
        Some(Corner { slot, vertex, place: placed.vertex(vertex)? })
    }));
    let shares = corners.iter().map(|corner| corner.place.to_vec2() / corners.len() as f32);
    let Some(middle) = shares.reduce(|a, b| a + b) else {
        return Vec::new();
    };
    let mut taken = Vec::new();
    for (nth, &Corner { place, .. }) in corners.iter().enumerate() {
        let is_near = |(_, other): &(usize, &Corner)| other.place.distance(place) < LEAST_APART;
        let together = || corners.iter().enumerate().filter(is_near);
        if together().any(|(other, _)| other < nth) {
            continue;
        }
        let is_provoking = together().any(|(_, corner)| Some(corner.slot) == provoking);
        let vertices = ranges(together().map(|(_, corner)| corner.vertex));
        let own = ranges(together().map(|(_, corner)| corner.slot.0));
        let text =
            format!("{vertices} (slot {own}{})", if is_provoking { ", provoking" } else { "" });
        let away = (place - middle).to_vec2();
        let (offset, anchor) = match (away.x >= 0.0, away.y > 0.0) {
            (true, true) => (vec2(6.0, 6.0), Align2::LEFT_TOP),
            (true, false) => (vec2(6.0, -6.0), Align2::LEFT_BOTTOM),
            (false, true) => (vec2(-6.0, 6.0), Align2::RIGHT_TOP),
            (false, false) => (vec2(-6.0, -6.0), Align2::RIGHT_BOTTOM),
        };
        let mut rect = anchor.anchor_size(place + offset, plate(place, &text).size());
        if painter.clip_rect().contains(place) {
            let inside = painter.clip_rect().shrink(2.0);
            let corner = rect.min.min(inside.max - rect.size()).max(inside.min);
            rect = Rect::from_min_size(corner, rect.size());
        }
        while !is_free(rect, &taken) {
            rect = rect.translate(vec2(0.0, offset.y.signum() * 10.0));
        }
        let (radius, fill) =
            if is_provoking { (4.5, colours.strong) } else { (3.0, colours.accent()) };
        painter.circle(place, radius, fill, (1.2, colours.accent()));
        taken.push(tag(painter, colours, rect.min, Align2::LEFT_TOP, &text, colours.strong));
    }
    let extent = Rect::from_points(&Vec::from_iter(corners.iter().map(|corner| corner.place)));
    let has_room = extent.size().max_elem() > LEAST_WITH_PARITY;
    if let Some(parity) = segment.parity(triangle.index()).filter(|_| has_room) {
        let place = middle.to_pos2() + vec2(0.0, 7.0);
        taken.push(tag(painter, colours, place, Align2::CENTER_TOP, parity, colours.text));
    }
    taken
}

fn vertex_number(
    painter: &Painter,
    colours: &Colours,
    placed: &Placed,
    target: Target,
) -> Option<Rect> {
    let vertex = target.vertex(placed.view)?;
    let place = placed.vertex(vertex.0)? + vec2(7.0, -7.0);
    Some(tag(painter, colours, place, Align2::LEFT_BOTTOM, &vertex.to_string(), colours.strong))
}

/// A triangle's corner on the screen.
struct Corner {
    slot: Slot,
    vertex: u32,
    place: Pos2,
}
