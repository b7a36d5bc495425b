//! How much of its buffers a draw's mesh has.
//!
//! The whole of them keeps the program's own numbering, and shows what a wrong count leaves out.
//! But engines pool thousands of meshes in one buffer, and each would cost as much as all.
//!
//! A document's edits count from the start of what is chosen here, so other rules need a migration.

use std::ops::Range;

use crate::mesh::{Bounds, Stream, Vertices, pieces};

/// The undrawn vertices that all of a frame's draws may have together, and that one may.
const ALL_SPARE: usize = 1 << 20;
const MOST_SPARE: usize = 1 << 16;
/// A count of triangles in place of indices draws a third of its buffer.
const MOST_TIMES_DRAWN: usize = 4;
/// A list has this many.
const SLOTS_A_VERTEX: usize = 6;

#[derive(Clone, Copy)]
pub struct Allowance(usize);

impl Allowance {
    pub fn among(draws: usize) -> Self {
        Self((ALL_SPARE / draws.max(1)).min(MOST_SPARE))
    }

    pub fn admits_vertices(self, all: usize, drawn: usize) -> bool {
        all <= self.0 + MOST_TIMES_DRAWN * drawn
    }

    pub fn admits_slots(self, all: usize, drawn: usize) -> bool {
        Self(self.0 * SLOTS_A_VERTEX).admits_vertices(all, drawn)
    }
}

/// From the lowest to the highest vertex of `held` that a draw names.
pub fn named_vertices(stream: &Stream, held: Range<usize>) -> Range<usize> {
    let (mut lowest, mut end, mut lost) = (held.end, held.start, 0);
    for vertex in pieces(stream).flatten().map(|slot| stream.vertex(slot) as usize) {
        if held.contains(&vertex) {
            (lowest, end) = (lowest.min(vertex), end.max(vertex + 1));
        } else {
            lost += 1;
        }
    }
    // They may be 16-bit indices that are misread, and then name any of these.
    if 2 * lost > stream.slots.len() {
        let base = (stream.base_vertex.max(0) as usize).clamp(held.start, held.end);
        (lowest, end) = (lowest.min(base), end.max(base + (1 << 16)).min(held.end));
    }
    lowest.min(end)..end
}

/// Whether the undrawn vertices are other data, whose wild values would spoil every tolerance.
pub fn has_junk_outside(vertices: &Vertices, drawn: Range<usize>) -> bool {
    /// In times the drawn part's size.
    const FURTHEST: f64 = 1000.0;
    let is_finite_at = |vertex| vertices.attributes().iter().all(|own| own.is_finite_at(vertex));
    // If the drawn ones are junk too, the declaration is wrong, and all are needed to show that.
    if drawn.len() == vertices.len() || !drawn.clone().all(is_finite_at) {
        return false;
    }
    let size = |range: Range<usize>| {
        Bounds::around(vertices.positions().get(range).into_iter().flatten().copied()).diagonal()
    };
    !vertices.attributes().iter().all(|own| own.is_finite())
        || size(0..vertices.len()) > FURTHEST * size(drawn)
}
