//! `wrong-index-type` and `wrong-byte-order`: the same bytes make a better mesh when read another
//! way.

use super::case::{Case, Users};
use super::restart::MARKERS;
use super::with_commas;
use crate::analysis::score::{Reading, SAMPLE, Score};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, DrawId, Edit, IndexBuffer, IndexType, Mesh, Stream, Topology};
use crate::named::Named;

/// Any bytes make small numbers, so a narrower type is tried only when this share of the present
/// triangles is out of range.
const LOST_BEFORE_NARROWING: f64 = 0.2;
/// The right reading may still have this share out of range, from a second mistake.
const MOST_LOST: f64 = 0.1;
/// Above this disorder a reading is worse than loose triangles.
const MOST_DISORDER: f64 = 1.5;
/// Another reading must cost under this share of the present one, and by this margin, so that two
/// tidy readings do not compete.
const MOST_SHARE: f64 = 0.75;
const MARGIN: f64 = 0.25;
/// Two mistakes at once are less likely than one.
const COST_OF_BOTH: f64 = 0.1;

/// The start of a buffer, read one way.
struct Evidence {
    sample: IndexBuffer,
    score: Score,
    is_both: bool,
}

impl Evidence {
    fn cost_beside(&self, other: &Self) -> f64 {
        self.score.relative_to(&other.score) + if self.is_both { COST_OF_BOTH } else { 0.0 }
    }

    fn is_clearly_better_than(&self, present: &Self) -> bool {
        self.score.lost < MOST_LOST
            && self.score.disorder < MOST_DISORDER
            && self.cost_beside(present) + MARGIN < MOST_SHARE * present.cost_beside(self)
    }
}

pub fn misread(case: &Case) -> Option<Finding> {
    case.each_buffer(|users| {
        if !users.draws.iter().any(|&draw| case.suspects(draw)) {
            return None;
        }
        let draw = case.surface.mesh.draw(users.draws[0]);
        let present = present(case.surface, draw)?;
        let better = others(case.surface, draw, &present)
            .into_iter()
            .filter(|other| other.is_clearly_better_than(&present))
            .min_by(|a, b| a.cost_beside(&present).total_cmp(&b.cost_beside(&present)))?;
        Some(report(case, users, &present.sample, &better.sample))
    })
}

fn present(surface: &Surface, draw: &Draw) -> Option<Evidence> {
    /// Slots that are a whole number of triangles in every type.
    const IN_STEP: usize = 12;
    let buffer = surface.mesh.buffer_of(draw)?;
    let start = (draw.first as usize).min(buffer.values.len()) / IN_STEP * IN_STEP;
    let mut slots = start..buffer.values.len();
    // A program's buffer may hold other draws' indices, of any type.
    if surface.mesh.vertices.is_bound() {
        slots = surface.mesh.stream(draw).slots;
    }
    let values = buffer.values[slots].iter().take(SAMPLE).copied().collect();
    let sample = IndexBuffer { index_type: buffer.index_type, values };
    Some(Evidence { score: best_case(surface, draw, &sample, 1.0)?, sample, is_both: false })
}

fn others(surface: &Surface, draw: &Draw, present: &Evidence) -> Vec<Evidence> {
    let from = present.sample.index_type;
    let mut others = Vec::new();
    for (&to, swapped) in IndexType::ALL.iter().flat_map(|to| [(to, false), (to, true)]) {
        let is_new = if swapped { to != IndexType::U8 } else { to != from };
        if !is_new || to < from && present.score.lost <= LOST_BEFORE_NARROWING {
            continue;
        }
        let mut sample = present.sample.reread(to);
        if swapped {
            sample.swap_bytes();
        }
        if let Some(score) = best_case(surface, draw, &sample, MOST_LOST) {
            others.push(Evidence { sample, score, is_both: swapped && to != from });
        }
    }
    others
}

/// The values' score if every later mistake (restart, base, topology) were mended too.
/// None if more than `most_lost` of them name no vertex, which is cheap to see.
fn best_case(
    surface: &Surface,
    draw: &Draw,
    sample: &IndexBuffer,
    most_lost: f64,
) -> Option<Score> {
    let vertices = &surface.mesh.vertices;
    let is_marker =
        |value: &u32| *value as usize > vertices.len() || *value == sample.index_type.largest();
    let marker =
        MARKERS.into_iter().rev().filter(is_marker).find(|value| sample.values.contains(value));
    let whole = Draw { first: 0, count: None, restart: marker.or(draw.restart), ..*draw };
    let stream = Stream::new(&whole, Some(&sample.values), vertices.len());
    let indices = || sample.values.iter().filter(|&&value| Some(value) != stream.restart);
    let lost =
        indices().filter(|&&value| stream.vertex_of(value) as usize > vertices.len()).count();
    if lost as f64 > most_lost * sample.values.len() as f64 {
        return None;
    }
    let shifts = if indices().all(|&value| value > 0) { -1..=0 } else { 0..=0 };
    let streams = shifts.map(|shift| Stream {
        base_vertex: draw.base_vertex.saturating_add(shift),
        ..stream.clone()
    });
    let scores = streams.flat_map(|s| {
        Topology::TRIANGLES.map(|t| Reading::of(&s, t).score(vertices, surface.weld))
    });
    scores.reduce(|best, next| if next.gain_over(&best) > 0.0 { next } else { best })
}

fn report(case: &Case, users: &Users, present: &IndexBuffer, better: &IndexBuffer) -> Finding {
    let (buffer, from, to) = (users.buffer, present.index_type, better.index_type);
    let opening = |buffer: &IndexBuffer| with_commas(&buffer.values[..buffer.values.len().min(4)]);
    let contrast = format!("they read {}, … in place of {}, …", opening(present), opening(better));
    if to == from {
        let message = format!("The indices are in the other byte order: {contrast}");
        return case
            .throughout(Code::WrongByteOrder, &users.draws, message)
            .mended_by("Swap the bytes of each index.", vec![Edit::SwapBytes { buffer }]);
    }
    let message =
        format!("The indices are {}-bit but drawn as {}-bit: {contrast}", to.bits(), from.bits());
    let mut edits = vec![Edit::Reread { buffer, index_type: to }];
    edits.extend(keeping_the_count(case.surface.mesh, users.draws[0], &edits));
    case.throughout(Code::WrongIndexType, &users.draws, message)
        .mended_by(format!("Read the same bytes as {to}."), edits)
}

/// A program counts its indices, whatever type it then names for them.
fn keeping_the_count(mesh: &Mesh, id: DrawId, reread: &[Edit]) -> Option<Edit> {
    if !mesh.vertices.is_bound() {
        return None;
    }
    let mut mended = mesh.unmoved();
    Edit::apply_all(reread, &mut mended).ok()?;
    let to = Draw { count: mesh.draw(id).count, ..*mended.draw(id) };
    let fits = to.count? as usize == mended.stream(&to).slots.len();
    fits.then_some(Edit::SetDraw { draw: id, to })
}
