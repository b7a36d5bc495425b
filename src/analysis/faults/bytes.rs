//! `wrong-index-type` and `wrong-byte-order`: the same bytes make a better mesh when read another
//! way.

use super::restart::MARKERS;
use super::{Suspects, throughout};
use crate::analysis::score::{Reading, SAMPLE, Score};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{BufferId, Draw, DrawId, Edit, IndexBuffer, IndexType, Stream, Topology};
use crate::named::Named;

pub fn misread(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    suspects.each_buffer(|buffer, draws| {
        draws.iter().any(|&draw| suspects.includes(draw)).then(|| search(surface, buffer, draws))?
    })
}

fn search(surface: &Surface, id: BufferId, draws: &[DrawId]) -> Option<Finding> {
    let buffer = &surface.mesh.buffers[id.index()];
    let (draw, from) = (surface.mesh.draw(draws[0]), buffer.index_type);
    let start = (draw.first as usize).min(buffer.values.len()) / 12 * 12;
    let values = buffer.values[start..].iter().take(SAMPLE).copied().collect();
    let sample = IndexBuffer { index_type: from, values };
    let present = best_case(surface, draw, &sample, 1.0)?;

    let mut best: Option<(f64, IndexType, IndexBuffer)> = None;
    for (&to, swapped) in IndexType::ALL.iter().flat_map(|to| [(to, false), (to, true)]) {
        // Any bytes make small numbers, so a narrower type needs the present one to be out of
        // range.
        let is_plausible = to >= from || present.lost > 0.2;
        if (to == from && !swapped) || (to == IndexType::U8 && swapped) || !is_plausible {
            continue;
        }
        let mut other = sample.reread(to);
        if swapped {
            other.swap_bytes();
        }
        let Some(score) = best_case(surface, draw, &other, 0.1) else { continue };
        let total = score.relative_to(&present) + if swapped && to != from { 0.1 } else { 0.0 };
        let is_clear = score.lost < 0.1
            && score.disorder < 1.5
            && total + 0.25 < 0.75 * present.relative_to(&score);
        if is_clear && best.as_ref().is_none_or(|best| total < best.0) {
            best = Some((total, to, other));
        }
    }

    let (_, to, other) = best?;
    let opening = |buffer: &IndexBuffer| {
        Vec::from_iter(buffer.values.iter().take(4).map(u32::to_string)).join(", ")
    };
    let contrast = format!("they read {}, … in place of {}, …", opening(&sample), opening(&other));
    Some(if to == from {
        let message = format!("The indices are in the other byte order: {contrast}");
        throughout(surface, Code::WrongByteOrder, draws, message)
            .mended_by("Swap the bytes of each index.", vec![Edit::SwapBytes { buffer: id }])
    } else {
        let message = format!(
            "The indices are {}-bit but drawn as {}-bit: {contrast}",
            to.bits(),
            from.bits()
        );
        throughout(surface, Code::WrongIndexType, draws, message).mended_by(
            format!("Read the same bytes as {to}."),
            vec![Edit::Reread { buffer: id, index_type: to }],
        )
    })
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
    scores.reduce(
        |best, next| if next.relative_to(&best) < best.relative_to(&next) { next } else { best },
    )
}
