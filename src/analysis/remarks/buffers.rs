//! What the buffers spend on nothing.

use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind};
use crate::assembly::rewrite::drop_triangles;
use crate::mesh::{BufferId, Edit, IndexType, Splice, Topology, pieces, splice_edits};
use crate::words::{agreeing, counted, grouped};

pub fn incomplete_primitives(surface: &Surface) -> Option<Finding> {
    let mut leftovers = Vec::new();
    for (id, draw) in surface.mesh.numbered_draws() {
        for slots in pieces(&surface.stream(id)) {
            let spare = draw.topology.left_over(slots.len());
            if spare > 0 {
                leftovers.push((id, Splice::new(slots.end - spare..slots.end, vec![])));
            }
        }
    }
    let (draw, first) = leftovers.first().cloned()?;
    let spare = first.remove as usize;
    let verb = agreeing(spare, "completes", "complete");
    let message =
        format!("From slot {}, {} {verb} no primitive.", first.slot, counted(spare, "slot"));
    let places = leftovers.len();
    let mut finding =
        Finding::new(Code::IncompletePrimitive, places, message).at(draw, first.slot.index());
    if leftovers.iter().all(|(draw, _)| surface.mesh.draw(*draw).buffer.is_some()) {
        finding =
            finding.mended_by("Remove what is left over.", splice_edits(surface.mesh, leftovers));
    }
    Some(finding.in_all(places, "place"))
}

pub fn list_degenerates(surface: &Surface) -> Option<Finding> {
    let assembly = &surface.census.assembly;
    let mut triangles = surface.census.triangles_where(|kind| kind == Kind::Stray);
    triangles.retain(|&triangle| assembly.segment_of(triangle).topology == Topology::List);
    let (&first, count) = (triangles.first()?, triangles.len());
    let [a, b, c] = assembly.corners[first];
    let message = format!(
        "{} of a list {} an index, first number {first} with {a}, {b}, {c}. A repeat joins strips; \
         in a list it serves nothing.",
        counted(count, "triangle"),
        agreeing(count, "repeats", "repeat")
    );
    let edits = drop_triangles(surface.mesh, assembly, &triangles);
    let summary = format!("Drop {}.", agreeing(count, "that triangle", "those triangles"));
    Some(
        surface
            .locate(Finding::new(Code::ListDegenerate, count, message), triangles)
            .mended_by(summary, edits),
    )
}

pub fn zero_area(surface: &Surface) -> Option<Finding> {
    let census = surface.census;
    let triangles =
        census.triangles_where(|kind| matches!(kind, Kind::Coincident | Kind::Collinear));
    let count = Some(triangles.len()).filter(|&count| count > 0)?;
    let message = format!(
        "{} {} three indices but no area: {} with coincident corners, {} with corners in line.",
        counted(count, "triangle"),
        agreeing(count, "has", "have"),
        grouped(census.count(Kind::Coincident)),
        grouped(census.count(Kind::Collinear))
    );
    // No repair: in a strip a join costs more than they do, and in a list one may close a
    // T-junction.
    Some(surface.locate(Finding::new(Code::ZeroArea, count, message), triangles))
}

pub fn unused_vertices(surface: &Surface) -> Option<Finding> {
    let uses = &surface.census.uses;
    let unused = (0..uses.len()).filter(|&vertex| uses[vertex] == 0);
    let (first, count) = (unused.clone().next()?, unused.clone().count());
    let message = match count {
        1 => format!("No draw uses vertex {first}."),
        _ => format!("No draw uses vertex {first}, or {}.", counted(count - 1, "more vertex")),
    };
    Some(Finding::new(Code::UnusedVertex, count, message).showing_vertices(unused))
}

pub fn wider_than_needed(surface: &Surface) -> Option<Finding> {
    let mesh = surface.mesh;
    let mut restarts = vec![false; mesh.buffers.len()];
    for draw in mesh.draws.iter().filter(|draw| draw.restart == Some(u32::MAX)) {
        if let Some(buffer) = draw.buffer {
            restarts[buffer.index()] = true;
        }
    }
    let wide = Vec::from_iter((0..mesh.buffers.len()).filter(|&id| {
        let buffer = &mesh.buffers[id];
        let fits = |&value: &u32| value < 0xFFFF || value == u32::MAX && restarts[id];
        buffer.index_type == IndexType::U32
            && !buffer.values.is_empty()
            && buffer.values.iter().all(fits)
    }));
    let count = Some(wide.iter().map(|&id| mesh.buffers[id].values.len()).sum())
        .filter(|&count| count > 0)?;
    let message = format!(
        "{} of 32 bits would fit 16, which saves {}.",
        counted(count, "index"),
        counted(2 * count, "byte")
    );
    let edits = wide
        .iter()
        .map(|&id| Edit::Convert { buffer: BufferId::new(id), index_type: IndexType::U16 });
    Some(
        Finding::new(Code::WiderThanNeeded, count, message)
            .mended_by("Store them as u16.", edits.collect()),
    )
}
