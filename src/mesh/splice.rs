//! Changes to what draws submit, as edits of the buffers behind them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{BufferId, DrawId, Edit, Mesh, Slot, Stream, Topology};

/// Replaces `remove` slots from `slot` on with `insert`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Splice {
    pub slot: Slot,
    pub remove: u32,
    pub insert: Vec<u32>,
}

impl Splice {
    pub fn new(slots: Range<usize>, insert: Vec<u32>) -> Self {
        Self { slot: Slot::new(slots.start), remove: slots.len() as u32, insert }
    }

    pub(super) fn end(&self) -> usize {
        self.slot.index() + self.remove as usize
    }

    /// Reverses every triangle of one piece of a stream, which must have one.
    pub fn reversing(stream: &Stream, topology: Topology, slots: Range<usize>) -> Self {
        let start = slots.start;
        let mut values: Vec<u32> = slots.clone().map(|slot| stream.value(slot)).collect();
        match topology {
            // Reversing a strip of even length would not flip it; one repeat more or less always
            // does.
            Topology::Strip if values[0] == values[1] => {
                return Self::new(start..start + 1, vec![]);
            }
            Topology::Strip => return Self::new(start + 1..start + 1, vec![values[0]]),
            Topology::Fan => values[1..].reverse(),
            Topology::List => values.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2)),
            Topology::Points | Topology::Lines | Topology::LineStrip | Topology::LineLoop => {}
        }
        Self::new(slots, values)
    }
}

/// Turns splices on draws into edits that change no other draw.
///
/// A draw gets a buffer of its own if it has none, or shares slots with a draw that is not changed
/// in the same way.
pub fn splice_edits(mesh: &Mesh, splices: impl IntoIterator<Item = (DrawId, Splice)>) -> Vec<Edit> {
    let mut of_draw = vec![Vec::new(); mesh.draws.len()];
    for (draw, splice) in splices {
        of_draw[draw.index()].push(splice);
    }
    let sharing = sharing(mesh, &of_draw);

    let mut edits = Vec::new();
    let mut by_buffer: BTreeMap<BufferId, Vec<Splice>> = BTreeMap::new();
    for ((id, draw), mut splices) in mesh.numbered_draws().zip(of_draw) {
        let (buffer, to_own_buffer) = match (draw.buffer, sharing[id.index()]) {
            (None, _) if splices.is_empty() => continue,
            (None, _) => (None, Some(Edit::AddIndices { draw: id })),
            (Some(_), Sharing::Twin) => continue,
            (Some(_), Sharing::InTheWay) => (None, Some(Edit::Detach { draw: id })),
            (Some(buffer), Sharing::Stays) => (Some(buffer), None),
        };
        let buffer = buffer.unwrap_or(BufferId::new(mesh.buffers.len() + edits.len()));
        if let Some(edit) = to_own_buffer {
            edits.push(edit);
            for splice in &mut splices {
                splice.slot.0 -= draw.first;
            }
        }
        by_buffer.entry(buffer).or_default().append(&mut splices);
    }
    for (buffer, mut splices) in by_buffer.into_iter().filter(|(_, splices)| !splices.is_empty()) {
        splices.sort_by_key(|splice| splice.slot);
        // Neighbouring stretches of a strip may both ask for the slots between them.
        splices.dedup_by(|next, kept| next.slot == kept.slot || next.slot.index() < kept.end());
        edits.push(Edit::Splice { buffer, splices });
    }
    edits
}

#[derive(Clone, Copy)]
enum Sharing {
    Stays,
    /// It has the slots and the splices of an earlier draw.
    Twin,
    /// It overlaps an earlier draw, and one of the two changes.
    InTheWay,
}

fn sharing(mesh: &Mesh, splices: &[Vec<Splice>]) -> Vec<Sharing> {
    let slots = |draw: usize| mesh.stream(&mesh.draws[draw]).slots;
    let mut order =
        Vec::from_iter((0..mesh.draws.len()).filter(|&draw| mesh.draws[draw].buffer.is_some()));
    order.sort_by_key(|&draw| {
        (mesh.draws[draw].buffer, slots(draw).start, std::cmp::Reverse(slots(draw).end))
    });
    let mut sharing = vec![Sharing::Stays; mesh.draws.len()];
    for draws in order.chunk_by(|&a, &b| mesh.draws[a].buffer == mesh.draws[b].buffer) {
        // Of the draws that stay in this buffer, the one that reaches furthest.
        let mut furthest = draws[0];
        for &draw in draws[1..].iter().filter(|&&draw| !slots(draw).is_empty()) {
            let overlaps = slots(draw).start < slots(furthest).end;
            if overlaps && slots(draw) == slots(furthest) && splices[draw] == splices[furthest] {
                sharing[draw] = Sharing::Twin;
            } else if overlaps && !(splices[draw].is_empty() && splices[furthest].is_empty()) {
                sharing[draw] = Sharing::InTheWay;
            } else if slots(draw).end > slots(furthest).end {
                furthest = draw;
            }
        }
    }
    sharing
}
