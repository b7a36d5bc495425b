//! `off-by-one`: every index is one too high, or one too low.

use super::case::{Case, Users};
use crate::analysis::score::{Reading, Score, sampled};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, DrawId, Edit, Stream, Topology};
use crate::words::counted;

/// An index just out of range is strong evidence, so the shifted surface may score this much worse.
const LOSS_IF_OUT_OF_RANGE: f64 = 0.15;
/// Without one, the shifted surface must gain as much as a surface does over loose triangles, be
/// better than those, and have too many triangles for chance.
const GAIN_IF_IN_RANGE: f64 = 0.6;
const MOST_DISORDER: f64 = 1.0;
const FEWEST_TRIANGLES: usize = 16;
/// In a strip the value before 0 may be a restart, so the shift must win by this much.
const GAIN_OVER_RESTART: f64 = 0.3;
/// Another topology is assumed only if it gains this much.
const GAIN_OF_TOPOLOGY: f64 = 0.3;
/// Draws enough to judge by.
const MOST_DRAWS: usize = 64;

/// A submitted index.
#[derive(Clone, Copy)]
struct Index {
    draw: DrawId,
    slot: usize,
    value: u32,
    vertex: i64,
}

/// The surface as it is, and with every index shifted.
struct Evidence {
    present: Score,
    shifted: Score,
}

impl Evidence {
    fn of(surface: &Surface, buffers: &[Users], shift: i32) -> Self {
        Self { present: score(surface, buffers, 0), shifted: score(surface, buffers, shift) }
    }

    fn gain(&self) -> f64 {
        self.shifted.gain_over(&self.present)
    }
}

pub fn counted_from_one(case: &Case) -> Option<Finding> {
    // With every vertex used and none missing, no shift can do better.
    let census = case.surface.census;
    let has_slack = census.totals.out_of_range > 0 || census.uses.contains(&0);
    if has_slack { search(case, too_high) } else { None }
}

pub fn counted_from_zero(case: &Case) -> Option<Finding> {
    if case.surface.census.totals.out_of_range > 0 { search(case, too_low) } else { None }
}

/// One exporter usually wrote all the buffers, though only one of them may reach out of range.
fn search(case: &Case, check: fn(&Case, &[Users]) -> Option<Finding>) -> Option<Finding> {
    if case.buffers.len() > 1
        && let Some(together) = check(case, &case.buffers)
    {
        return Some(together);
    }
    case.each_buffer(|users| check(case, std::slice::from_ref(users)))
}

fn draws(buffers: &[Users]) -> impl Iterator<Item = DrawId> {
    buffers.iter().flat_map(|users| &users.draws).copied()
}

fn indices(surface: &Surface, buffers: &[Users]) -> impl Iterator<Item = Index> {
    draws(buffers).flat_map(|draw| {
        let stream = surface.stream(draw);
        let slots = stream.slots.clone().zip(stream.indices());
        slots.filter(move |(_, value)| Some(**value) != stream.restart).map(
            move |(slot, &value)| Index {
                draw,
                slot,
                value,
                vertex: i64::from(value) + i64::from(stream.base_vertex),
            },
        )
    })
}

/// The largest value of a draw's index type.
fn largest(surface: &Surface, draw: DrawId) -> u32 {
    surface.mesh.buffer_of(surface.mesh.draw(draw)).map_or(u32::MAX, |b| b.index_type.largest())
}

/// The best score over topologies, in case that is wrong too.
fn score(surface: &Surface, buffers: &[Users], shift: i32) -> Score {
    let under = |topology: Option<Topology>| {
        let mut reading = Reading::default();
        for id in draws(buffers).take(MOST_DRAWS) {
            let (stream, mask) = (sampled(&surface.stream(id)), largest(surface, id));
            let shifted = |&v: &u32| {
                if Some(v) == stream.restart { v } else { v.wrapping_add_signed(shift) & mask }
            };
            let values: Vec<u32> = stream.indices().iter().map(shifted).collect();
            let stream = Stream { slots: 0..values.len(), values: Some(&values), ..stream };
            reading.add(&stream, topology.unwrap_or(surface.mesh.draw(id).topology));
        }
        reading.score(&surface.mesh.vertices, surface.weld)
    };
    let others = Topology::TRIANGLES.map(|topology| under(Some(topology)));
    others.into_iter().fold(under(None), |best, next| {
        if next.gain_over(&best) > GAIN_OF_TOPOLOGY { next } else { best }
    })
}

fn too_high(case: &Case, buffers: &[Users]) -> Option<Finding> {
    let surface = case.surface;
    let vertex_count = surface.mesh.vertices.len();
    let lowest = indices(surface, buffers).map(|index| index.vertex).min().filter(|&v| v >= 1)?;
    let highest = indices(surface, buffers).min_by_key(|index| -index.vertex)?;
    let reaches_past = highest.vertex == vertex_count as i64;
    if highest.vertex > vertex_count as i64
        || !reaches_past && surface.census.uses[lowest as usize - 1] > 0
    {
        return None;
    }
    let evidence = Evidence::of(surface, buffers, -1);
    let triangles: usize = draws(buffers).map(|draw| surface.triangles_of(draw).len()).sum();
    let is_evident = if reaches_past {
        evidence.gain() > -LOSS_IF_OUT_OF_RANGE
    } else {
        evidence.gain() > GAIN_IF_IN_RANGE
            && evidence.shifted.disorder < MOST_DISORDER
            && triangles >= FEWEST_TRIANGLES
    };
    if !is_evident {
        return None;
    }

    let sign = if reaches_past {
        let (Index { slot, value, .. }, vertices) = (highest, counted(vertex_count, "vertex"));
        format!("slot {slot} holds {value}, one past the last of the {vertices}")
    } else {
        "the triangles are far more regular with every index one lower".into()
    };
    let message =
        format!("The indices count from one: none names vertex {}, and {sign}.", lowest - 1);
    let finding = report(case, buffers, highest, message);
    if indices(surface, buffers).all(|index| index.value > 0) {
        return Some(finding.mended_by("Subtract 1 from every index.", shifts(buffers, -1)));
    }
    let lower = |draw: DrawId| {
        let old = *surface.mesh.draw(draw);
        Edit::SetDraw { draw, to: Draw { base_vertex: old.base_vertex.saturating_sub(1), ..old } }
    };
    Some(finding.mended_by("Lower the base vertex by 1.", draws(buffers).map(lower).collect()))
}

/// A reader took one from indices that already counted from zero, so 0 became the type's largest
/// value.
fn too_low(case: &Case, buffers: &[Users]) -> Option<Finding> {
    let surface = case.surface;
    let last = surface.mesh.vertices.len() as i64 - 1;
    let is_wrapped =
        |index: &Index| index.vertex > last && index.value == largest(surface, index.draw);
    let wrapped = indices(surface, buffers).find(is_wrapped)?;
    if indices(surface, buffers).any(|index| index.vertex >= last && !is_wrapped(&index)) {
        return None;
    }
    let evidence = Evidence::of(surface, buffers, 1);
    let is_evident = if surface.mesh.draw(wrapped.draw).topology == Topology::List {
        evidence.gain() > -LOSS_IF_OUT_OF_RANGE
    } else {
        // Restart values look the same, but they leave the other indices as they should be.
        evidence.shifted.gain_over(&evidence.present.without_lost()) > GAIN_OVER_RESTART
    };
    if !is_evident {
        return None;
    }

    let message = format!(
        "The indices count from zero where one was expected: slot {} holds the value before 0, \
         and none names the last vertex.",
        wrapped.slot
    );
    let finding = report(case, buffers, wrapped, message);
    Some(finding.mended_by("Add 1 to every index.", shifts(buffers, 1)))
}

fn report(case: &Case, buffers: &[Users], place: Index, message: String) -> Finding {
    let draws = Vec::from_iter(draws(buffers));
    case.throughout(Code::OffByOne, &draws, message).at(place.draw, place.slot)
}

fn shifts(buffers: &[Users], by: i32) -> Vec<Edit> {
    buffers.iter().map(|users| Edit::Shift { buffer: users.buffer, by }).collect()
}
