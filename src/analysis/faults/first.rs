//! `wrong-first`: a draw starts at the wrong slot, or a list falls out of step where one index is
//! lost or spare.

use super::Case;
use crate::analysis::health::{Health, SAME_REACH};
use crate::analysis::score::{Reading, sampled};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::assembly::repeats_index;
use crate::mesh::{Draw, DrawId, Edit, Mesh, Splice, Topology, splice_edits};
use crate::words::grouped;

/// Another start must leave under this share of the disorder.
const MOST_SHARE: f64 = 0.6;
/// Fewer triangles fit together by chance.
const FEWEST_TRIANGLES: usize = 4;
/// Draws enough to search. Each costs a few samples.
const MOST_DRAWS: usize = 64;
/// The triangles on each side of a place that are measured to judge it.
const WINDOW: usize = 100;

/// The draw from another slot.
struct Start {
    to: Draw,
    cause: &'static str,
    health: Health,
}

pub fn health_of(surface: &Surface, draw: &Draw) -> Health {
    let reading = Reading::of(&sampled(&surface.mesh.stream(draw)), draw.topology);
    let is_join = |corners: &[u32; 3]| draw.topology != Topology::List && repeats_index(*corners);
    Health::of(
        surface,
        &Vec::from_iter(reading.triangles().iter().copied().filter(|t| !is_join(t))),
    )
}

fn is_clearly_better(other: &Health, present: &Health) -> bool {
    other.is_tidy()
        && other.drawn >= FEWEST_TRIANGLES
        && (other.disorder() < MOST_SHARE * present.disorder()
            || !present.is_tidy() && other.disorder() < present.disorder())
        && (present.lost > 0 || other.open == 0 || other.reach() <= SAME_REACH * present.reach())
}

pub fn misplaced(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    if !surface.mesh.vertices.has_positions() {
        return None;
    }
    let is_part = |draw: &Draw| {
        let stream = surface.mesh.stream(draw);
        draw.topology.has_triangles() && stream.slots.len() < stream.available
    };
    let draws = surface.mesh.numbered_draws().filter(|(id, draw)| {
        is_part(draw) && (case.suspects(*id) || !case.is_placed() || surface.mesh.draws.len() == 1)
    });
    let found = draws.take(MOST_DRAWS).filter_map(|(id, draw)| {
        let present = health_of(surface, draw);
        // A lone strip or a few quads are open, and a larger part of the buffer always less so.
        if present.is_tidy() && present.open <= 2 * present.drawn {
            return None;
        }
        let starts = starts(surface, id).into_iter();
        let better = starts.filter(|start| is_clearly_better(&start.health, &present));
        let best = better.min_by(|a, b| a.health.disorder().total_cmp(&b.health.disorder()))?;
        let message = misstart(draw.first, best.to.first, best.cause);
        let recount = best.to.count.filter(|_| best.to.count != draw.count);
        let recount = recount.map(|count| format!(", with a count of {count}")).unwrap_or_default();
        let summary = format!("Start the draw at slot {}{recount}.", best.to.first);
        let edits = vec![Edit::SetDraw { draw: id, to: best.to }];
        Some(case.throughout(Code::WrongFirst, &[id], message).mended_by(summary, edits))
    });
    Finding::merged(found, "draw")
}

pub fn misstart(first: u32, right: u32, cause: &str) -> String {
    let (first, right) = (grouped(first), grouped(right));
    format!("The draw starts at slot {first}, but its triangles start at slot {right}{cause}.")
}

/// The slots that the draw's first may have been meant for, the likeliest first.
fn starts(surface: &Surface, id: DrawId) -> Vec<Start> {
    let (draw, available) = (*surface.mesh.draw(id), surface.stream(id).available as u32);
    let first = draw.first;
    let after_previous = id
        .index()
        .checked_sub(1)
        .map(|before| surface.stream(DrawId::new(before)).slots.end as u32);
    let others = [
        (after_previous, ", where the draw before it ends"),
        (draw.count.and_then(|count| available.checked_sub(count)), ""),
        (Some(0), ""),
        (Some(first / 3 * 3), ""),
        (first.checked_next_multiple_of(3), ""),
    ];
    let start = |(first, cause): (Option<u32>, &'static str)| {
        let mut to = Draw { first: first.filter(|&slot| slot != draw.first)?, ..draw };
        // A count that was worked out from the first slot is wrong with it.
        if draw.count.is_some_and(|count| draw.topology.left_over(count as usize) > 0) {
            to.count = (surface.stream(id).slots.end as u32).checked_sub(to.first);
        }
        let fits = u64::from(to.first) + u64::from(to.count.unwrap_or(0)) <= available.into();
        fits.then(|| Start { to, cause, health: health_of(surface, &to) })
    };
    misreckoned_firsts(surface.mesh, &draw, first)
        .into_iter()
        .chain(others)
        .filter_map(start)
        .collect()
}

/// What `first` stands for if it was worked out in another unit, each with its cause.
pub fn misreckoned_firsts(
    mesh: &Mesh,
    draw: &Draw,
    first: u32,
) -> [(Option<u32>, &'static str); 3] {
    let width = mesh.buffer_of(draw).map_or(1, |buffer| buffer.index_type.bytes() as u32);
    let divided = first.is_multiple_of(width).then_some(first / width);
    [
        (first.checked_mul(width), ": the offset is taken in bytes, but was given in indices"),
        (divided, ": the offset is taken in indices, but was given in bytes"),
        (first.checked_mul(3), ": the offset counts triangles"),
    ]
}

/// A list with one index put in or taken out.
struct Mend {
    /// Counted from the draw's first.
    slot: usize,
    insert: Option<u32>,
    health: Health,
}

pub fn out_of_step(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let is_uneven = |(id, draw): &(DrawId, &Draw)| {
        let slots = surface.stream(*id).indices().len();
        draw.topology == Topology::List
            && draw.restart.is_none()
            && slots > 3
            && !slots.is_multiple_of(3)
    };
    let (id, _) = surface.mesh.numbered_draws().find(is_uneven)?;
    let stream = surface.stream(id);
    let vertices = Vec::from_iter(stream.slots.clone().map(|slot| stream.vertex(slot)));
    let centre = turning_point(surface, &vertices);
    let window = 3 * centre.saturating_sub(WINDOW)
        ..vertices.len().min(3 * (centre + WINDOW) + vertices.len() % 3);
    let local = &vertices[window.clone()];
    let present = Health::of(surface, local.as_chunks().0);
    let mends = mends(surface, local).into_iter();
    let best = mends.min_by_key(|mend| (mend.health.faults(), mend.health.open))?;
    if !is_clearly_better(&best.health, &present) || !surface.mesh.vertices.has_positions() {
        return None;
    }

    let slot = stream.slots.start + window.start + best.slot;
    let (what, summary, splice) = match best.insert {
        Some(vertex) => {
            let value = surface.index_for(id, vertex)?;
            // An insertion at a draw's very start would go to the draw before it.
            let kept = slot..stream.slots.end.min(slot + 1);
            let values = [value].into_iter().chain(kept.clone().map(|slot| stream.value(slot)));
            (
                "lost before",
                format!("Insert {value} before slot {slot}."),
                Splice::new(kept, values.collect()),
            )
        }
        None => {
            let summary = format!("Remove the {} in slot {slot}.", stream.value(slot));
            ("spare in", summary, Splice::new(slot..slot + 1, Vec::new()))
        }
    };
    let message = format!(
        "An index is {what} slot {slot}, so from there on each triangle takes corners of two."
    );
    let triangles = surface.triangles_of(id).skip((slot - stream.slots.start) / 3);
    let finding = Finding::new(Code::WrongFirst, triangles.len(), message).at(id, slot);
    Some(finding.showing(triangles).mended_by(summary, splice_edits(surface.mesh, [(id, splice)])))
}

/// About the triangle from which the list is shorter when counted from its end.
fn turning_point(surface: &Surface, vertices: &[u32]) -> usize {
    let size = |&[a, b, c]: &[u32; 3]| {
        surface.distance(a, b) + surface.distance(b, c) + surface.distance(c, a)
    };
    let (from_start, from_end) = (vertices.as_chunks().0, vertices.as_rchunks().1);
    let gains = from_start.iter().zip(from_end).scan(0.0, |sum, (early, late)| {
        *sum += size(early) - size(late);
        Some(*sum)
    });
    gains.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |least| least.0)
}

/// The list without each index or, if it is one short, with a likely one where it fits best.
fn mends(surface: &Surface, vertices: &[u32]) -> Vec<Mend> {
    /// Places that are tried with each likely index.
    const PLACES: usize = 3;
    /// A lost index is nearly always within two of one in this many slots around it.
    const NEAR: usize = 9;
    let changed = |slots: std::ops::Range<usize>, insert: Option<u32>| {
        let list = [&vertices[..slots.start], insert.as_slice(), &vertices[slots.end..]].concat();
        Mend { slot: slots.start, insert, health: Health::of(surface, list.as_chunks().0) }
    };
    if vertices.len() % 3 == 1 {
        return (0..vertices.len()).map(|slot| changed(slot..slot + 1, None)).collect();
    }
    let mut places =
        Vec::from_iter((0..vertices.len()).step_by(3).map(|slot| changed(slot..slot + 2, None)));
    places.sort_by_key(|place| (place.health.faults(), place.health.open));
    let mut mends = Vec::new();
    for &Mend { slot, .. } in places.iter().take(PLACES) {
        let around = &vertices[slot.saturating_sub(NEAR)..vertices.len().min(slot + NEAR)];
        let mut likely =
            Vec::from_iter(around.iter().flat_map(|v| v.saturating_sub(2)..=v.saturating_add(2)));
        likely.sort_by_key(|vertex| (vertex.abs_diff(vertices[slot]), *vertex));
        likely.dedup();
        for vertex in likely {
            mends.extend((slot..slot + 3).map(|at| changed(at..at, Some(vertex))));
        }
    }
    mends
}
