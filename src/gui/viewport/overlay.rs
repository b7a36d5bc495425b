//! What is painted over the picture, so that selecting and hovering never draw the mesh again.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Color32, Galley, Painter, Pos2, Rect, Shape, Stroke, TextFormat, vec2};
use glam::DVec3;

use super::labels::{is_free, plate, ranges};
use super::screen::{Placed, Screen};
use crate::analysis::Kind;
use crate::gui::selection::Target;
use crate::gui::state::{State, Stepping};
use crate::gui::theme::{Colours, MONO, SMALL, rgb};
use crate::mesh::{Slot, TriangleId, VertexId};
use crate::render::palette::{AXES, Rgb};

/// Triangles of the strip's path behind the selected one.
const PATH_LENGTH: usize = 200;

/// Text on a plate that makes it readable over any picture.
pub fn tag(
    painter: &Painter,
    colours: &Colours,
    place: Pos2,
    anchor: Align2,
    text: &str,
    colour: Color32,
) -> Rect {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let galley = painter.layout_no_wrap(
        text.into(),
        if is_number { MONO } else { egui::FontId::proportional(12.0) },
        colour,
    );
    on_plate(painter, colours, place, anchor, galley)
}

fn on_plate(
    painter: &Painter,
    colours: &Colours,
    place: Pos2,
    anchor: Align2,
    galley: Arc<Galley>,
) -> Rect {
    let rect = anchor.anchor_size(place, galley.size() + vec2(8.0, 3.0));
    painter.rect_filled(rect, 3, colours.panel.gamma_multiply(0.88));
    painter.galley(rect.min + vec2(4.0, 1.5), galley, colours.text);
    rect
}

/// A filled triangle without the feathered edge, which spikes on slivers.
pub fn fill(mesh: &mut egui::Mesh, points: &[Pos2], colour: Color32) {
    if points.len() == 3 {
        let first = mesh.vertices.len() as u32;
        for &point in points.iter() {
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

/// Returns the places that its labels take.
pub fn selection(
    painter: &Painter,
    colours: &Colours,
    screen: &Screen,
    state: &State,
) -> Vec<Rect> {
    if let Some((hover, placed)) = state
        .hover
        .filter(|hover| *hover != state.target())
        .and_then(|hover| Some((hover, screen.placed(hover.focus)?)))
    {
        highlight(painter, colours, &placed, hover, 0.22, 1.2);
    }
    let Some(placed) = screen.placed(state.focus()) else { return Vec::new() };
    let (group, accent) = (&state.selection.group, colours.accent());
    let mut faces = egui::Mesh::default();
    for &triangle in &group.triangles {
        let points = Vec::from_iter(placed.corners(triangle).map(|corner| corner.1));
        fill(&mut faces, &points, accent.gamma_multiply(0.22));
        if group.triangles.len() <= 1000 {
            outline(painter, &points, Stroke::new(1.2, accent));
        }
    }
    painter.add(faces);
    for place in group.vertices.iter().filter_map(|vertex| placed.vertex(vertex.0)).take(5000) {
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
        let points = Vec::from_iter(placed.corners(triangle).map(|corner| corner.1));
        let mut face = egui::Mesh::default();
        fill(&mut face, &points, accent.gamma_multiply(strength));
        painter.add(face);
        outline(
            painter,
            &points,
            Stroke::new(if kind == Kind::Real { width } else { 3.0 * width }, accent),
        );
        if kind != Kind::Real {
            outline(painter, &points, Stroke::new(1.2 * width, colours.class(kind.class())));
        }
        // A ring finds a triangle that is too small to see.
        if let Some(bounds) = Some(Rect::from_points(&points))
            .filter(|bounds| !points.is_empty() && bounds.size().max_elem() < 8.0)
        {
            painter.circle_stroke(bounds.center(), 10.0, (width, accent));
        }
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
        let stroke = Stroke::new(
            2.0,
            rgb(colours.palette.path)
                .gamma_multiply((1.0 - 0.8 * age) * if shows_a && shows_b { 1.0 } else { 0.25 }),
        );
        if census.kinds[triangle - 1..=triangle].iter().any(|kind| kind.repeats())
            && a.distance(b) < 4000.0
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
        let place = state
            .target()
            .vertex(placed.view)
            .and_then(|vertex| Some((vertex, placed.vertex(vertex.0)?)));
        let label = |(vertex, place): (VertexId, Pos2)| {
            tag(
                painter,
                colours,
                place + vec2(7.0, -7.0),
                Align2::LEFT_BOTTOM,
                &vertex.to_string(),
                colours.strong,
            )
        };
        return Vec::from_iter(place.map(label));
    };
    let mesh = &placed.view.mesh;
    let segment = placed.view.census.assembly.segment_of(triangle.index());
    let stream = mesh.stream(mesh.draw(segment.draw));
    let corners = Vec::from_iter(slots.into_iter().filter_map(|slot| {
        let vertex = stream.vertex(slot.index());
        Some(Corner { slot, vertex, place: placed.vertex(vertex)? })
    }));
    let Some(middle) = corners
        .iter()
        .map(|corner| corner.place.to_vec2() / corners.len() as f32)
        .reduce(|a, b| a + b)
    else {
        return Vec::new();
    };
    let mut taken = Vec::new();
    for (nth, &Corner { place, .. }) in corners.iter().enumerate() {
        let together =
            || corners.iter().enumerate().filter(|(_, other)| other.place.distance(place) < 12.0);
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
            rect = Rect::from_min_size(
                rect.min.min(inside.max - rect.size()).max(inside.min),
                rect.size(),
            );
        }
        while !is_free(rect, &taken) {
            rect = rect.translate(vec2(0.0, offset.y.signum() * 10.0));
        }
        painter.circle(
            place,
            if is_provoking { 4.5 } else { 3.0 },
            if is_provoking { colours.strong } else { colours.accent() },
            (1.2, colours.accent()),
        );
        taken.push(tag(painter, colours, rect.min, Align2::LEFT_TOP, &text, colours.strong));
    }
    let extent = Rect::from_points(&Vec::from_iter(corners.iter().map(|corner| corner.place)));
    let has_room = extent.size().max_elem() > 70.0;
    if let Some(parity) = segment.parity(triangle.index()).filter(|_| has_room) {
        taken.push(tag(
            painter,
            colours,
            middle.to_pos2() + vec2(0.0, 7.0),
            Align2::CENTER_TOP,
            parity,
            colours.text,
        ));
    }
    taken
}

/// A triangle's corner on the screen.
struct Corner {
    slot: Slot,
    vertex: u32,
    place: Pos2,
}

/// The world's axes, turning with the camera.
pub fn axes(painter: &Painter, screen: &Screen) {
    let origin = screen.rect.right_bottom() - vec2(42.0, 42.0);
    let mut axes = [0, 1, 2].map(|axis| {
        (axis, screen.lens.view_from_world.transform_vector3(DVec3::AXES[axis]).normalize_or_zero())
    });
    axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    for (axis, seen) in axes {
        let end = origin + vec2(seen.x as f32, -seen.y as f32) * 26.0;
        let colour = rgb(AXES[axis]);
        painter.line_segment([origin, end], (1.6, colour));
        painter.circle_filled(end, 7.0, colour);
        painter.text(
            end - vec2(0.0, 1.0),
            Align2::CENTER_CENTER,
            ["x", "y", "z"][axis],
            MONO,
            Color32::BLACK,
        );
    }
}

/// The key to the picture's colours. With no title there is none.
pub fn key(painter: &Painter, colours: &Colours, rect: Rect, title: &str, steps: &[(Rgb, &str)]) {
    if title.is_empty() {
        return;
    }
    /// For the axes in the other corner.
    const CLEARANCE: f32 = 100.0;
    let mut job = LayoutJob::default();
    job.wrap.max_width = rect.width() - CLEARANCE;
    job.append(title, 0.0, TextFormat::simple(SMALL, colours.text));
    for &(colour, name) in steps {
        job.append("   ⏹", 0.0, TextFormat::simple(SMALL, rgb(colour)));
        // A line breaks only between entries.
        let name = format!(" {name}").replace(' ', "\u{a0}");
        job.append(&name, 0.0, TextFormat::simple(SMALL, colours.strong));
    }
    let place = rect.left_bottom() + vec2(10.0, -10.0);
    on_plate(painter, colours, place, Align2::LEFT_BOTTOM, painter.layout_job(job));
}
