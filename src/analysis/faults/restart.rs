//! `restart-mismatch` and `restart-collision`: a cut taken for a vertex, and a vertex taken for a
//! cut.

use super::Suspects;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{BufferId, Draw, DrawId, Edit, IndexType, Slot, Splice, Stream, Topology};
use crate::words::{agreeing, counted};

/// The values that mean a cut in some index type.
pub const MARKERS: [u32; 3] = [0xFF, 0xFFFF, u32::MAX];

/// The submitted slots that hold `value`.
fn places(surface: &Surface, draws: &[DrawId], value: u32) -> Vec<(DrawId, usize)> {
    let mut places = Vec::new();
    for &draw in draws {
        let stream = surface.stream(draw);
        if stream.indices().contains(&value) {
            places.extend(
                stream
                    .slots
                    .clone()
                    .filter(|&slot| stream.value(slot) == value)
                    .map(|slot| (draw, slot)),
            );
        }
    }
    places
}

/// Whether the vertex in a slot lies among its neighbours in the buffer, as a cut's would not.
fn belongs(surface: &Surface, stream: &Stream, topology: Topology, slot: usize) -> bool {
    let (vertex, value) = (stream.vertex(slot), stream.value(slot));
    let is_other = |slot: &usize| stream.slots.contains(slot) && stream.value(*slot) != value;
    if vertex as usize >= surface.mesh.vertices.len() {
        return false;
    }
    let distance = |a: usize, b: usize| surface.distance(stream.vertex(a), stream.vertex(b));
    let sides = [slot.saturating_sub(4)..slot, slot + 1..slot + 5]
        .map(|side| Vec::from_iter(side.filter(is_other)));
    let scale = sides
        .iter()
        .flat_map(|side| side.windows(2))
        .map(|pair| distance(pair[0], pair[1]))
        .fold(0.0, f64::max);
    let nearest = [sides[0].last(), sides[1].first()].into_iter().flatten();
    let mut near = nearest.map(|&other| distance(slot, other) <= 3.0 * scale);
    if topology == Topology::List { near.any(|near| near) } else { near.all(|near| near) }
}

/// Whether cutting a list at these slots leaves whole triangles.
fn cuts_cleanly(surface: &Surface, cuts: &[(DrawId, usize)]) -> bool {
    cuts.chunk_by(|a, b| a.0 == b.0).all(|cuts| {
        let start = surface.stream(cuts[0].0).slots.start;
        cuts.iter().enumerate().all(|(earlier, cut)| (cut.1 - start - earlier).is_multiple_of(3))
    })
}

pub fn mismatch(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    suspects.each_buffer(|_, draws| {
        MARKERS.into_iter().rev().find_map(|marker| unheeded(surface, suspects, draws, marker))
    })
}

fn unheeded(
    surface: &Surface,
    suspects: &Suspects,
    draws: &[DrawId],
    marker: u32,
) -> Option<Finding> {
    let draw = surface.mesh.draw(draws[0]);
    let stream = surface.stream(draws[0]);
    let names_vertex = (stream.vertex_of(marker) as usize) < surface.mesh.vertices.len();
    let is_largest = surface.mesh.buffer_of(draw)?.index_type.largest() == marker;
    // Vertex 255 is too ordinary to doubt, and a list that names a vertex means it.
    if names_vertex && (marker == 0xFF && !is_largest || draw.topology == Topology::List) {
        return None;
    }
    let deaf = Vec::from_iter(
        draws.iter().copied().filter(|&draw| surface.mesh.draw(draw).restart != Some(marker)),
    );
    let cuts = places(surface, &deaf, marker);
    let &(first, slot) = cuts.first()?;
    let has_other_cuts =
        draw.restart.is_some_and(|restart| !places(surface, &deaf, restart).is_empty());
    let is_vertex = |&(draw, slot): &(DrawId, usize)| {
        belongs(surface, &surface.stream(draw), Topology::Strip, slot)
    };
    let is_one_past = stream.vertex_of(marker) as usize == surface.mesh.vertices.len()
        && !stream.indices().contains(&0);
    let spoils_list = draw.topology == Topology::List
        && !suspects.includes(first)
        && !cuts_cleanly(surface, &cuts);
    let lone_in_list =
        draw.topology == Topology::List && stream.slots.len().is_multiple_of(3) && cuts.len() == 1;
    if has_other_cuts
        || is_one_past
        || spoils_list
        || lone_in_list
        || 2 * cuts.iter().filter(|c| is_vertex(c)).count() >= cuts.len()
    {
        return None;
    }

    let setting = match surface.mesh.draw(first).restart {
        Some(restart) => format!("the draw restarts at {restart:#X}"),
        None => "restart is off".into(),
    };
    let message = format!(
        "The restart value {marker:#X} stands in {}, first in slot {slot}, but {setting}, so it is \
         drawn as a vertex.",
        counted(cuts.len(), "place")
    );
    let bridging = |&triangle: &usize| {
        surface.census.assembly.corners[triangle].contains(&stream.vertex_of(marker))
    };
    let triangles =
        Vec::from_iter(deaf.iter().flat_map(|&draw| surface.triangles_of(draw)).filter(bridging));
    let set = |&draw: &DrawId| Edit::SetDraw {
        draw,
        to: Draw { restart: Some(marker), ..*surface.mesh.draw(draw) },
    };
    let finding = Finding::new(Code::RestartMismatch, triangles.len(), message)
        .at(first, slot)
        .showing(triangles);
    Some(finding.mended_by(
        format!("Switch restart on, with the value {marker:#X}."),
        deaf.iter().map(set).collect(),
    ))
}

pub fn collision(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    suspects.each_buffer(|buffer, draws| taken_for_cut(surface, buffer, draws))
}

fn taken_for_cut(surface: &Surface, buffer: BufferId, draws: &[DrawId]) -> Option<Finding> {
    let restart = surface.mesh.draw(draws[0]).restart?;
    let vertex = surface.stream(draws[0]).vertex_of(restart);
    if !surface.mesh.vertices.has_positions()
        || surface.census.uses.get(vertex as usize) != Some(&0)
    {
        return None;
    }
    let all = places(surface, draws, restart);
    let is_list = |draw: DrawId| surface.mesh.draw(draw).topology == Topology::List;
    let misaligns = !cuts_cleanly(surface, &all);
    let needed = Vec::from_iter(all.iter().filter(|&&(draw, slot)| {
        let stream = surface.stream(draw);
        let whole_list = is_list(draw) && stream.slots.len().is_multiple_of(3);
        whole_list && misaligns || belongs(surface, &stream, surface.mesh.draw(draw).topology, slot)
    }));
    let &&(draw, slot) = needed.first()?;
    // Among true cuts a few fall near any vertex by chance, but they leave no hole for it to fill.
    let near_hole = |&half: &u32| {
        let (a, b) = surface.ends(half);
        surface.distance(a, vertex) < 3.0 * surface.distance(a, b)
    };
    if needed.len() < all.len() && !surface.adjacency.open.iter().any(near_hole) {
        return None;
    }

    let from = surface.mesh.buffers[buffer.index()].index_type;
    let to = from.holding(restart.saturating_add(1)).max(if restart == 0xFF {
        IndexType::U16
    } else {
        from
    });
    let is_needed: rustc_hash::FxHashSet<usize> = needed.iter().map(|place| place.1).collect();
    let value = |slot: usize| if is_needed.contains(&slot) { restart } else { to.largest() };
    let mut splices =
        Vec::from_iter(all.iter().map(|&(_, slot)| Splice::new(slot..slot + 1, vec![value(slot)])));
    splices.sort_by_key(|splice| splice.slot);
    splices.dedup();
    let set = |&draw: &DrawId| Edit::SetDraw {
        draw,
        to: Draw { restart: Some(to.largest()), ..*surface.mesh.draw(draw) },
    };
    let edits = [Edit::Convert { buffer, index_type: to }, Edit::Splice { buffer, splices }];
    let message = format!(
        "Vertex {vertex} is needed, but {restart} is also the restart value, so {} {} the draw, \
         first slot {slot}.",
        counted(needed.len(), "slot"),
        agreeing(needed.len(), "cuts", "cut")
    );
    let widen = if to == from { String::new() } else { format!("Widen the indices to {to}. ") };
    let before = needed.iter().filter_map(|&&(draw, slot)| {
        surface
            .census
            .assembly
            .triangle_at(draw, Slot::new(slot.saturating_sub(1)))
            .map(|triangle| triangle.index())
    });
    let finding =
        Finding::new(Code::RestartCollision, needed.len(), message).at(draw, slot).showing(before);
    let summary = format!("{widen}Restart at {:#X}.", to.largest());
    Some(
        finding
            .showing_vertices([vertex as usize])
            .mended_by(summary, edits.into_iter().chain(draws.iter().map(set)).collect()),
    )
}
