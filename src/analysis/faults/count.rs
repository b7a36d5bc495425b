//! `wrong-count`: the count passes the buffer's end, or counts something other than indices.

use super::Case;
use crate::analysis::score::Reading;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::assembly::repeats_index;
use crate::mesh::{Draw, DrawId, Edit, Stream, Topology};
use crate::words::{agreeing, counted, grouped};

/// The slots that a short count leaves out must carry the surface on. Another level of detail, or
/// garbage, would add more disorder than this.
const MOST_ADDED_DISORDER: f64 = 0.25;

/// A draw's count beside the slots that it could have.
struct Evidence<'a> {
    id: DrawId,
    draw: &'a Draw,
    count: usize,
    /// From its first slot to where the next draw's begin, or the buffer ends.
    share: Stream<'a>,
    /// No other draw starts at the same slot.
    is_alone: bool,
}

pub fn miscounted(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let mut starts =
        Vec::from_iter(surface.mesh.draws.iter().map(|draw| (draw.buffer, draw.first)));
    starts.sort_unstable();
    let found = surface.mesh.numbered_draws().filter_map(|(id, draw)| {
        let (stream, own) = (surface.stream(id), (draw.buffer, draw.first));
        let same = starts.partition_point(|s| *s < own)..starts.partition_point(|s| *s <= own);
        let next = starts.get(same.end).filter(|next| next.0 == draw.buffer);
        let end = next.map_or(usize::MAX, |next| next.1 as usize).min(stream.available);
        let share = Stream { slots: stream.slots.start..end.max(stream.slots.start), ..stream };
        let count = draw.count? as usize;
        let evidence = Evidence { id, draw, count, share, is_alone: same.len() == 1 };
        too_long(surface, &evidence).or_else(|| too_short(surface, &evidence))
    });
    Finding::merged(found, "draw")
}

fn too_long(surface: &Surface, evidence: &Evidence) -> Option<Finding> {
    let &Evidence { id, draw, count, .. } = evidence;
    let (held, left) = (evidence.share.slots.len(), surface.stream(id).slots.len());
    if count <= left {
        return None;
    }

    let width = surface.mesh.buffer_of(draw).map_or(1, |buffer| buffer.index_type.bytes());
    let cause = match draw.buffer {
        Some(_) if width > 1 && count == held * width => ": that is their size in bytes",
        Some(_) if count == surface.mesh.vertices.len() => ": that is the number of vertices",
        None if count == 3 * held => ": that is the number of their coordinates",
        _ => "",
    };
    let message = format!(
        "The count is {}, but from slot {} on there are only {}{cause}.",
        grouped(count),
        draw.first,
        counted(held, if draw.buffer.is_some() { "index" } else { "vertex" })
    );
    Some(report(surface, evidence, count - left, message))
}

fn too_short(surface: &Surface, evidence: &Evidence) -> Option<Finding> {
    let &Evidence { id, draw, count, .. } = evidence;
    let held = evidence.share.slots.len();
    if count >= held || !evidence.is_alone || !draw.topology.has_triangles() {
        return None;
    }
    let real = |triangles: &[[u32; 3]]| triangles.iter().filter(|t| !repeats_index(**t)).count();
    let whole = Reading::of(&evidence.share, draw.topology);
    let triangle_counts = [draw.topology.triangles_in(held), whole.len(), real(whole.triangles())];
    let is_four_for_each_quad =
        draw.topology == Topology::List && held.is_multiple_of(6) && count == held / 6 * 4;
    let what = if draw.buffer.is_some() && count == surface.mesh.vertices.len() {
        "vertices"
    } else if triangle_counts.contains(&count) {
        "triangles"
    } else if is_four_for_each_quad {
        "the corners of its quads"
    } else {
        return just_short(surface, evidence);
    };
    let part = Reading::of(&surface.stream(id), draw.topology);
    let [before, after] =
        [&part, &whole].map(|reading| reading.score(&surface.mesh.vertices, surface.weld));
    let missing = real(&whole.triangles()[part.len()..]);
    if missing == 0 || after.disorder > before.disorder + MOST_ADDED_DISORDER {
        return None;
    }

    let message = format!(
        "The count is {}, which is the number of {what}. The draw has {}, so {} {} left out.",
        grouped(count),
        counted(held, "slot"),
        counted(missing, "triangle"),
        agreeing(missing, "is", "are")
    );
    let finding = report(surface, evidence, missing, message);
    // Two thirds of a buffer may well be meant.
    let is_chance =
        is_four_for_each_quad && count != surface.mesh.vertices.len() && count.is_multiple_of(3);
    Some(if is_chance { finding.doubted() } else { finding })
}

/// A list that stops within its buffer's last triangle.
fn just_short(surface: &Surface, evidence: &Evidence) -> Option<Finding> {
    let (held, count) = (evidence.share.slots.len(), evidence.count);
    if evidence.draw.topology != Topology::List || !held.is_multiple_of(3) || held - count >= 3 {
        return None;
    }
    let message = format!(
        "The count is {}, but the draw has {}, so its last triangle is left out.",
        grouped(count),
        counted(held, "slot")
    );
    Some(report(surface, evidence, 1, message))
}

fn report(surface: &Surface, evidence: &Evidence, count: usize, message: String) -> Finding {
    let (id, right) = (evidence.id, evidence.share.slots.len());
    let to = Draw { count: Some(right as u32), ..*evidence.draw };
    Finding::new(Code::WrongCount, count, message)
        .at(id, surface.stream(id).slots.end)
        .showing(surface.triangles_of(id).last())
        .mended_by(format!("Set the count to {right}."), vec![Edit::SetDraw { draw: id, to }])
}
