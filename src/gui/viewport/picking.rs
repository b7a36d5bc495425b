//! What is under the pointer: a vertex if one is close, else a degenerate's mark, else a face.

use egui::{Pos2, Rect};

use super::screen::{Placed, Screen};
use crate::analysis::Kind;
use crate::gui::selection::{Focus, Pick, Target};
use crate::gui::state::State;
use crate::mesh::{TriangleId, VertexId};

const VERTEX_REACH: f32 = 7.0;
const MARK_REACH: f32 = 3.0;
/// Up to this many, every vertex is tried, so that those on a silhouette or on no face can be
/// picked too.
const MOST_TRIED: usize = 5_000;
/// Up to this many triangles are searched for a mark. Few have one, so the search is cheap.
const MOST_SEARCHED: usize = 50_000;
/// In a face that is smaller on the screen, every point is close to a corner, and the face is
/// meant.
const LEAST_FACE: f32 = 30.0;

pub fn at(screen: &Screen, state: &State, pointer: Pos2) -> Option<Target> {
    let (inspection, shot) = (&screen.shot.inspection, screen.shot);
    let drawn = inspection.visible().filter(|&(part, mesh, _)| {
        shot.step.is_none_or(|step| (step.part, step.mesh) == (part, mesh))
    });
    let hits = drawn.flat_map(|(part, mesh, view)| {
        inspection.placements(part, &view.mesh, shot.seconds).enumerate().filter_map(
            move |(placement, matrix)| {
                Some((
                    Focus { part, mesh, placement, ..Focus::default() },
                    screen.place(view, matrix).hit(pointer)?,
                ))
            },
        )
    });
    let nearest = hits.min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b));
    let (mut focus, face) =
        nearest.map_or((state.focus(), None), |(focus, (face, _))| (focus, Some(face)));
    if focus.is_in_mesh_of(state.focus()) {
        focus.draw = state.focus().draw;
    }
    let placed = screen.placed(focus)?;
    let is_roomy = face
        .is_none_or(|face| Rect::from_points(&placed.points(face)).size().max_elem() >= LEAST_FACE);
    let vertex = || vertex(&placed, face, pointer).map(Pick::Vertex);
    let mark = || mark(&placed, screen, pointer).map(Pick::Triangle);
    let small = if is_roomy { vertex().or_else(mark) } else { None };
    let pick = small.or(face.map(Pick::Triangle))?;
    Some(Target { focus, pick: Some(pick) }.fitted(placed.view))
}

fn vertex(placed: &Placed, face: Option<TriangleId>, pointer: Pos2) -> Option<VertexId> {
    let count = placed.view.mesh.vertices.len();
    let all = (0..if count <= MOST_TRIED { count as u32 } else { 0 })
        .filter_map(|vertex| Some((vertex, placed.vertex(vertex)?)));
    let distance = |(_, place): &(u32, Pos2)| place.distance(pointer);
    let is_close = |corner: &(u32, Pos2)| distance(corner) <= VERTEX_REACH;
    let nearer = |a: &(u32, Pos2), b: &(u32, Pos2)| distance(a).total_cmp(&distance(b));
    // Of coincident vertices, the face's own is meant.
    let own = face.and_then(|face| placed.corners(face).filter(is_close).min_by(nearer));
    let any =
        || all.filter(is_close).filter(|&(vertex, _)| placed.shows_vertex(vertex)).min_by(nearer);
    own.or_else(any).map(|(vertex, _)| VertexId(vertex))
}

fn mark(placed: &Placed, screen: &Screen, pointer: Pos2) -> Option<TriangleId> {
    let kinds = &placed.view.census.kinds;
    let drawn = screen.shot.step.map_or(kinds.len(), |step| step.last.index() + 1);
    if !screen.shot.style.degenerates || kinds.len() > MOST_SEARCHED {
        return None;
    }
    let is_under = |&triangle: &TriangleId| {
        let corners = Vec::from_iter(placed.corners(triangle));
        corners.iter().zip(corners.iter().cycle().skip(1)).any(|(&(from, a), &(to, b))| {
            let along = ((pointer - a).dot(b - a) / (b - a).length_sq().max(1e-6)).clamp(0.0, 1.0);
            let point = || Some(placed.position(from)?.lerp(placed.position(to)?, along.into()));
            a.lerp(b, along).distance(pointer) <= MARK_REACH
                && point().is_some_and(|point| placed.shows(point))
        })
    };
    (0..drawn).filter(|&triangle| kinds[triangle] != Kind::Real).map(TriangleId::new).find(is_under)
}
