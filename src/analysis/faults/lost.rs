//! `index-out-of-range` and `non-finite`: corners that are nowhere, when no misreading explains
//! them.

use super::Case;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind, explain};
use crate::assembly::rewrite::drop_triangles;
use crate::mesh::{Slot, Splice, Topology, TriangleId, pieces, splice_edits};
use crate::words::{agreeing, counted};

pub fn out_of_range(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let mut finding = dropped(surface, Kind::OutOfRange, Code::IndexOutOfRange)?;
    let (draw, slots) = surface.census.assembly.locate(finding.triangles[0]);
    let is_lost =
        |slot: &Slot| surface.stream(draw).vertex(slot.index()) as usize >= surface.weld.len();
    finding.slot = slots.into_iter().find(is_lost);
    if let Some(positions) =
        surface.mesh.vertices.bound.as_ref().and_then(|own| own.from_start.first())
    {
        let bytes = counted(positions.place().0.len(), "byte");
        finding.message += &format!(" From its offset on, the vertex buffer has only {bytes}");
        finding.message += &match surface.mesh.draw(draw).own_base_vertex() {
            0 => ".".into(),
            base => format!(", and the base vertex is {base}."),
        };
    }
    Some(finding)
}

pub fn non_finite(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let finding = dropped(surface, Kind::NonFinite, Code::NonFinite)?;
    let positions = surface.mesh.vertices.positions();
    Some(
        finding.showing_vertices(
            (0..positions.len()).filter(|&vertex| !positions[vertex].is_finite()),
        ),
    )
}

fn dropped(surface: &Surface, kind: Kind, code: Code) -> Option<Finding> {
    let (mesh, census) = (surface.mesh, surface.census);
    let triangles = census.triangles_where(|other| other == kind);
    let cause = explain(mesh, census, TriangleId::new(*triangles.first()?));
    let count = triangles.len();
    let message = format!(
        "{cause} {} {} such a corner.",
        counted(count, "triangle"),
        agreeing(count, "has", "have")
    );
    let edits = drop_triangles(mesh, &census.assembly, &triangles);
    let summary = format!("Drop {}.", agreeing(count, "that triangle", "those triangles"));
    let finding = surface.locate(Finding::new(code, count, message), triangles);
    let remains = format!("a gap where {} meant", agreeing(count, "it was", "they were"));
    Some(finding.mended_by(summary, edits).leaving(remains))
}

/// Lost indices of draws that make no triangles.
pub fn lines_and_points(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let mut splices = Vec::new();
    for (id, draw) in
        surface.mesh.numbered_draws().filter(|(_, draw)| !draw.topology.has_triangles())
    {
        let stream = surface.stream(id);
        let is_lost = |slot: usize| stream.vertex(slot) as usize >= surface.weld.len();
        let step = if draw.topology == Topology::Lines { 2 } else { 1 };
        // A cut keeps the neighbours in a line strip from being joined by a new line.
        let cut = Vec::from_iter(stream.restart.filter(|_| draw.topology == Topology::LineStrip));
        for piece in pieces(&stream) {
            let primitives =
                piece.clone().step_by(step).map(|slot| slot..piece.end.min(slot + step));
            let lost = primitives.filter(|slots| slots.clone().any(is_lost));
            splices.extend(lost.map(|slots| (id, Splice::new(slots, cut.clone()))));
        }
    }
    let (draw, slot) = splices.first().map(|(draw, splice)| (*draw, splice.slot.index()))?;
    let message = format!(
        "The line or point at slot {slot} names none of the {}.",
        counted(surface.weld.len(), "vertex")
    );
    let finding = Finding::new(Code::IndexOutOfRange, splices.len(), message).at(draw, slot);
    let places = splices.len();
    Some(finding.mended_by("Drop it.", splice_edits(surface.mesh, splices)).in_all(places, "place"))
}
