//! `index-overflow`: vertex numbers lost their high bits.

use super::Suspects;
use crate::analysis::score::Reading;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{BufferId, Draw, DrawId, Edit, IndexType, Slot, Splice, Stream, Topology};
use crate::words::{counted, grouped};

pub fn wrapped(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    // The vertices that the lost bits would reach must be idle.
    let uses = &surface.census.uses;
    let highest_used = uses.iter().rposition(|&uses| uses > 0)?;
    let is_idle_from = |modulus: usize| {
        let beyond = uses.get(modulus..).unwrap_or_default();
        let is_mostly_unused =
            || 2 * beyond.iter().filter(|&&uses| uses == 0).count() > beyond.len();
        !beyond.is_empty() && (highest_used < modulus || is_mostly_unused())
    };
    let [past_bytes, past_words] = [0x100, 0x1_0000].map(is_idle_from);
    suspects.each_buffer(|buffer, draws| {
        let is_byte = surface.mesh.buffers[buffer.index()].index_type == IndexType::U8;
        let (modulus, is_idle) = if is_byte { (0x100, past_bytes) } else { (0x1_0000, past_words) };
        if is_idle { unwrap(surface, buffer, draws, modulus) } else { None }
    })
}

fn unwrap(surface: &Surface, id: BufferId, draws: &[DrawId], modulus: u32) -> Option<Finding> {
    let buffer = &surface.mesh.buffers[id.index()];
    let draw = surface.mesh.draw(draws[0]);
    if draw.base_vertex != 0
        || buffer.values.iter().any(|&value| value >= modulus && Some(value) != draw.restart)
    {
        return None;
    }
    let to = IndexType::for_vertices(surface.mesh.vertices.len()).max(buffer.index_type);
    let restart = draw.restart.map(|_| to.largest());
    let score = |values: &[u32], restart: Option<u32>| {
        let mut reading = Reading::default();
        for draw in draws.iter().map(|&draw| surface.mesh.draw(draw)) {
            reading.add(&Stream::new(&Draw { restart, ..*draw }, Some(values), 0), draw.topology);
        }
        reading.score(&surface.mesh.vertices, surface.weld)
    };
    let present = score(&buffer.values, draw.restart);
    let guesses = [
        by_number(surface, &buffer.values, draw, modulus),
        by_distance(surface, &buffer.values, draw, modulus),
    ];
    let scored = guesses.into_iter().flatten().map(|mut values| {
        values.iter_mut().for_each(|value| *value &= to.largest());
        (score(&values, restart), values)
    });
    let (better, values) = scored.min_by_key(|(score, _)| score.unsound)?;
    if better.unsound >= present.unsound || better.edge > present.edge * 1.05 {
        return None;
    }

    let is_raised = |slot: &usize| values[*slot] >= modulus && Some(values[*slot]) != restart;
    let raised = Vec::from_iter((0..values.len()).filter(is_raised));
    let &slot = raised.first()?;
    let message = format!(
        "There are {}, but the indices wrap at {}: slot {slot} holds {} where {} is meant, and {} \
         wrapped in all.",
        counted(surface.mesh.vertices.len(), "vertex"),
        grouped(modulus),
        buffer.values[slot],
        values[slot],
        counted(raised.len(), "slot")
    );
    let triangle_at =
        |&slot: &usize| surface.census.assembly.triangle_at(draws[0], Slot::new(slot));
    let mut triangles =
        Vec::from_iter(raised.iter().filter_map(triangle_at).map(|triangle| triangle.index()));
    triangles.dedup();
    let mut edits = vec![
        Edit::Convert { buffer: id, index_type: to },
        Edit::Splice { buffer: id, splices: vec![Splice::new(0..values.len(), values)] },
    ];
    edits.extend(
        draws
            .iter()
            .map(|&draw| Edit::SetDraw { draw, to: Draw { restart, ..*surface.mesh.draw(draw) } }),
    );
    let finding = Finding::new(Code::IndexOverflow, triangles.len(), message)
        .at(draws[0], slot)
        .showing(triangles);
    Some(
        finding.mended_by(
            format!("Store the indices as {to}, and compute them in that type too."),
            edits,
        ),
    )
}

/// Takes each index to be the candidate nearest in number to the one before, as generated grids
/// have it.
fn by_number(surface: &Surface, values: &[u32], draw: &Draw, modulus: u32) -> Option<Vec<u32>> {
    let vertex_count = surface.mesh.vertices.len() as u32;
    let mut previous = 0u32;
    let mut unwrapped = Vec::with_capacity(values.len());
    for &value in values {
        let laps = (previous + modulus / 2).saturating_sub(value) / modulus;
        let nearest = value.saturating_add(laps * modulus);
        let nearest = if nearest >= vertex_count && laps > 0 { nearest - modulus } else { nearest };
        if Some(value) == draw.restart
            && !(draw.topology == Topology::List || nearest.abs_diff(previous) < 2)
        {
            unwrapped.push(u32::MAX);
        } else {
            previous = nearest.min(vertex_count);
            unwrapped.push(nearest);
        }
    }
    Some(unwrapped)
}

/// Takes the candidates that make the shortest path through space, for meshes in no particular
/// order.
fn by_distance(surface: &Surface, values: &[u32], draw: &Draw, modulus: u32) -> Option<Vec<u32>> {
    const MOST_LAPS: usize = 4;
    let vertex_count = surface.mesh.vertices.len();
    let laps = Some(vertex_count.div_ceil(modulus as usize)).filter(|&laps| laps <= MOST_LAPS)?;
    let is_cut = |value: u32| Some(value) == draw.restart && draw.topology != Topology::List;
    let candidate = |value: u32, lap: usize| value.saturating_add(lap as u32 * modulus);
    let mut costs = [0.0; MOST_LAPS];
    let mut came_from = vec![[0u8; MOST_LAPS]; values.len()];
    for (slot, &value) in values.iter().enumerate() {
        let before = values[slot.saturating_sub(1)];
        // A step to a new triangle or strip may go anywhere.
        let is_leap =
            is_cut(value) || is_cut(before) || draw.topology == Topology::List && slot % 3 == 0;
        let weight = if is_leap { 1e-3 } else { 1.0 };
        let earlier = costs;
        for lap in 0..laps {
            let via = |from: usize| {
                earlier[from]
                    + weight * surface.distance(candidate(before, from), candidate(value, lap))
            };
            let from = (0..laps).min_by(|&a, &b| via(a).total_cmp(&via(b)))?;
            came_from[slot][lap] = from as u8;
            let exists = lap == 0 || (candidate(value, lap) as usize) < vertex_count;
            costs[lap] = if exists { via(from) } else { f64::INFINITY };
        }
    }
    let mut lap = (0..laps).min_by(|&a, &b| costs[a].total_cmp(&costs[b]))?;
    let mut unwrapped = values.to_vec();
    for (value, came_from) in unwrapped.iter_mut().zip(&came_from).rev() {
        *value = if is_cut(*value) { u32::MAX } else { candidate(*value, lap) };
        lap = came_from[lap].into();
    }
    Some(unwrapped)
}
