//! `wrong-count`: the count passes the buffer's end, or counts something other than indices.

use crate::analysis::score::Reading;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::assembly::repeats_index;
use crate::mesh::{Draw, DrawId, Edit, Stream};
use crate::words::{counted, grouped};

pub fn miscounted(surface: &Surface) -> Option<Finding> {
    // A draw's share of a buffer ends where the next one's begins.
    let mut starts =
        Vec::from_iter(surface.mesh.draws.iter().map(|draw| (draw.buffer, draw.first)));
    starts.sort_unstable();
    let found = surface.mesh.numbered_draws().filter_map(|(id, draw)| {
        let stream = surface.stream(id);
        let next = starts.get(starts.partition_point(|start| *start <= (draw.buffer, draw.first)));
        let next =
            next.filter(|next| next.0 == draw.buffer).map_or(usize::MAX, |next| next.1 as usize);
        let is_alone = starts.partition_point(|start| *start < (draw.buffer, draw.first)) + 1
            == starts.partition_point(|start| *start <= (draw.buffer, draw.first));
        let share = Stream {
            slots: stream.slots.start..next.min(stream.available).max(stream.slots.start),
            ..stream
        };
        too_long(surface, id, &share)
            .or_else(|| is_alone.then(|| too_short(surface, id, &share))?)
    });
    Finding::merged(found, "draw")
}

fn report(surface: &Surface, id: DrawId, right: usize, count: usize, message: String) -> Finding {
    let to = Draw { count: Some(right as u32), ..*surface.mesh.draw(id) };
    let finding =
        Finding::new(Code::WrongCount, count, message).at(id, surface.stream(id).slots.end);
    let summary = format!("Set the count to {right}.");
    finding
        .showing(surface.triangles_of(id).last())
        .mended_by(summary, vec![Edit::SetDraw { draw: id, to }])
}

fn too_long(surface: &Surface, id: DrawId, share: &Stream) -> Option<Finding> {
    let draw = surface.mesh.draw(id);
    let (count, held) = (draw.count? as usize, share.slots.len());
    let width = surface.mesh.buffer_of(draw).map_or(1, |buffer| buffer.index_type.bytes());
    let left = surface.stream(id).slots.len();
    if count <= left {
        return None;
    }
    let noun = if draw.buffer.is_some() { "index" } else { "vertex" };
    let cause = match count {
        _ if width > 1 && count == held * width => ": that is their size in bytes",
        _ if count == surface.mesh.vertices.len() && draw.buffer.is_some() => {
            ": that is the number of vertices"
        }
        _ => "",
    };
    let (from, held_text) = (draw.first, counted(held, noun));
    let message = format!(
        "The count is {}, but from slot {from} on there are only {held_text}{cause}.",
        grouped(count)
    );
    Some(report(surface, id, held, count - left, message))
}

fn too_short(surface: &Surface, id: DrawId, share: &Stream) -> Option<Finding> {
    let draw = surface.mesh.draw(id);
    let (count, held) = (draw.count? as usize, share.slots.len());
    if count >= held || !draw.topology.has_triangles() {
        return None;
    }
    let whole = Reading::of(share, draw.topology);
    let drawn_in_whole =
        whole.triangles().iter().filter(|corners| !repeats_index(**corners)).count();
    let what = match count {
        _ if draw.buffer.is_some() && count == surface.mesh.vertices.len() => "vertices",
        _ if [draw.topology.triangles_in(held), whole.len(), drawn_in_whole].contains(&count) => {
            "triangles"
        }
        _ => return None,
    };
    // The rest must carry the surface on. Another level of detail, or garbage, would not.
    let part = Reading::of(&surface.stream(id), draw.topology);
    let [before, after] =
        [&part, &whole].map(|reading| reading.score(&surface.mesh.vertices, surface.weld));
    let missing =
        whole.triangles()[part.len()..].iter().filter(|corners| !repeats_index(**corners)).count();
    if missing == 0 || after.disorder > before.disorder + 0.25 {
        return None;
    }
    let message = format!(
        "The count is {}, which is the number of {what}. The draw has {}, so {} left out.",
        grouped(count),
        counted(held, "slot"),
        counted(missing, "triangle") + if missing == 1 { " is" } else { " are" }
    );
    Some(report(surface, id, held, missing, message))
}
