//! `index-overflow`: vertex numbers lost their high bits.

use super::case::{Case, Users};
use crate::analysis::score::{Reading, Score};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, Edit, IndexType, Slot, Splice, Stream, Topology};
use crate::words::{counted, grouped};

/// Restoring high bits removes long edges. This much growth allows for those that it adds.
const MOST_STRETCH: f64 = 1.05;

/// A buffer with the high bits that make the best surface of it.
struct Evidence {
    modulus: u32,
    /// The type and the restart value that `values` need.
    to: IndexType,
    restart: Option<u32>,
    values: Vec<u32>,
    present: Score,
    restored: Score,
}

pub fn wrapped(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    // The vertices that the lost bits would reach must be idle.
    let uses = &surface.census.uses;
    let is_idle_from = |modulus: usize| {
        let beyond = uses.get(modulus..).unwrap_or_default();
        2 * beyond.iter().filter(|&&uses| uses == 0).count() > beyond.len()
    };
    let [past_bytes, past_words] = [0x100, 0x1_0000].map(is_idle_from);
    case.each_buffer(|users| {
        let is_byte = surface.mesh.buffers[users.buffer.index()].index_type == IndexType::U8;
        let (modulus, is_idle) = if is_byte { (0x100, past_bytes) } else { (0x1_0000, past_words) };
        if !is_idle {
            return None;
        }
        Evidence::of(surface, users, modulus).filter(Evidence::is_clear)?.report(surface, users)
    })
}

impl Evidence {
    fn of(surface: &Surface, users: &Users, modulus: u32) -> Option<Self> {
        let buffer = &surface.mesh.buffers[users.buffer.index()];
        let draw = surface.mesh.draw(users.draws[0]);
        let has_high_bits = |&value: &u32| value >= modulus && Some(value) != draw.restart;
        if draw.base_vertex != 0 || buffer.values.iter().any(has_high_bits) {
            return None;
        }
        let to = IndexType::for_vertices(surface.mesh.vertices.len()).max(buffer.index_type);
        let restart = draw.restart.map(|_| to.largest());
        let score = |values: &[u32], restart: Option<u32>| {
            let mut reading = Reading::default();
            for draw in users.draws.iter().map(|&draw| surface.mesh.draw(draw)) {
                let stream = Stream::new(&Draw { restart, ..*draw }, Some(values), 0);
                reading.add(&stream, draw.topology);
            }
            reading.score(&surface.mesh.vertices, surface.weld)
        };
        let present = score(&buffer.values, draw.restart);
        let guesses = [by_number, by_distance, by_hub];
        let guesses = guesses.iter().filter_map(|by| by(surface, &buffer.values, draw, modulus));
        let scored = guesses.map(|mut values| {
            values.iter_mut().for_each(|value| *value &= to.largest());
            Self { modulus, to, restart, present, restored: score(&values, restart), values }
        });
        scored.min_by_key(|evidence| evidence.restored.unsound)
    }

    fn is_clear(&self) -> bool {
        self.restored.unsound < self.present.unsound
            && self.restored.edge <= MOST_STRETCH * self.present.edge
    }

    fn report(self, surface: &Surface, users: &Users) -> Option<Finding> {
        let Self { modulus, to, restart, values, .. } = self;
        let (buffer, draw) = (users.buffer, users.draws[0]);
        let is_raised = |slot: &usize| values[*slot] >= modulus && Some(values[*slot]) != restart;
        let raised = Vec::from_iter((0..values.len()).filter(is_raised));
        let &slot = raised.first()?;
        let message = format!(
            "There are {}, but the indices wrap at {}: slot {slot} holds {} where {} is meant, and \
             {} wrapped in all.",
            counted(surface.mesh.vertices.len(), "vertex"),
            grouped(modulus),
            surface.mesh.buffers[buffer.index()].values[slot],
            values[slot],
            counted(raised.len(), "slot")
        );
        let triangle_at =
            |&slot: &usize| surface.census.assembly.triangle_at(draw, Slot::new(slot));
        let mut triangles =
            Vec::from_iter(raised.iter().filter_map(triangle_at).map(|t| t.index()));
        triangles.dedup();
        let mut edits = vec![
            Edit::Convert { buffer, index_type: to },
            Edit::Splice { buffer, splices: vec![Splice::new(0..values.len(), values)] },
        ];
        edits.extend(
            users.draws.iter().map(|&draw| Edit::SetDraw {
                draw,
                to: Draw { restart, ..*surface.mesh.draw(draw) },
            }),
        );
        let finding = Finding::new(Code::IndexOverflow, triangles.len(), message).at(draw, slot);
        let summary = format!("Store the indices as {to}, and compute them in that type too.");
        Some(finding.showing(triangles).mended_by(summary, edits))
    }
}

/// As [`by_number`], but each corner of a list follows the same corner of the triangle before, so
/// that a hub stays where it is while its rim runs on.
fn by_hub(surface: &Surface, values: &[u32], draw: &Draw, modulus: u32) -> Option<Vec<u32>> {
    if draw.topology != Topology::List {
        return None;
    }
    let mut unwrapped = values.to_vec();
    for corner in 0..3 {
        let own = Vec::from_iter(values.iter().copied().skip(corner).step_by(3));
        let slots = unwrapped.iter_mut().skip(corner).step_by(3);
        slots.zip(by_number(surface, &own, draw, modulus)?).for_each(|(slot, value)| *slot = value);
    }
    Some(unwrapped)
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
    /// The cost grows with the square of the laps.
    const MOST_LAPS: usize = 4;
    /// A step to a new triangle or strip may go anywhere, so it only breaks ties.
    const WEIGHT_OF_LEAP: f64 = 1e-3;
    let vertex_count = surface.mesh.vertices.len();
    let laps = vertex_count.div_ceil(modulus as usize);
    if laps > MOST_LAPS {
        return None;
    }
    let is_cut = |value: u32| Some(value) == draw.restart && draw.topology != Topology::List;
    let candidate = |value: u32, lap: usize| value.saturating_add(lap as u32 * modulus);
    let mut costs = [0.0; MOST_LAPS];
    let mut came_from = vec![[0u8; MOST_LAPS]; values.len()];
    for (slot, &value) in values.iter().enumerate() {
        let before = values[slot.saturating_sub(1)];
        let is_leap =
            is_cut(value) || is_cut(before) || draw.topology == Topology::List && slot % 3 == 0;
        let weight = if is_leap { WEIGHT_OF_LEAP } else { 1.0 };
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
