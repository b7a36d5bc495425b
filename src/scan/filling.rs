//! The stride at which a draw's vertices just fill their buffer. It tells where smoothness cannot:
//! for a cube, a few quads or one triangle.

use rustc_hash::FxHashMap;

use super::column::Column;
use super::misread::{Correction, LONGEST_STRIDE};
use super::sample::turns;

/// Enough to tell, and they are taken in order so that neighbours are among them.
const TRIANGLES: usize = 600;
/// Separate quads share a third of their edges.
const LEAST_SHARED: f32 = 0.3;

/// `triangles` name `vertices` in all. `extent` is where the last attribute that begins close
/// behind the position ends, counted from the start of `bytes`.
pub fn filling_stride(
    bytes: &[u8],
    declared: Column,
    triangles: &[[u32; 3]],
    vertices: usize,
    extent: usize,
) -> Option<Correction> {
    let stride = bytes.len().checked_div(vertices)?;
    let is_possible = stride * vertices == bytes.len()
        && (extent..=LONGEST_STRIDE).contains(&stride)
        && stride.is_multiple_of(declared.format.scalar.size());
    if !is_possible || stride == declared.stride {
        return None;
    }
    let right = Column { stride, ..declared };
    let [before, after] = [declared, right].map(|column| shared_edges(bytes, column, triangles));
    let is_joined = after >= LEAST_SHARED && before < after / 2.0;
    // Attributes that run into the next vertex are wrong by themselves.
    let ends_overlap = declared.stride < extent && extent == stride && after >= before;
    (is_joined || ends_overlap).then_some(Correction { declared, right })
}

/// The share of edges that just two triangles have, with the very same positions at their ends.
fn shared_edges(bytes: &[u8], column: Column, triangles: &[[u32; 3]]) -> f32 {
    let triangles = &triangles[..triangles.len().min(TRIANGLES)];
    let at = |vertex: u32| bytes.get(column.advanced(vertex as usize).bytes(1));
    let mut uses = FxHashMap::<_, usize>::default();
    for corners in triangles {
        let [Some(a), Some(b), Some(c)] = corners.map(at) else { continue };
        if a != b && b != c && c != a {
            for [from, to, _] in turns([a, b, c]) {
                *uses.entry((from.min(to), from.max(to))).or_default() += 1;
            }
        }
    }
    let shared = uses.values().filter(|&&count| count == 2).count();
    (2 * shared) as f32 / (3 * triangles.len()) as f32
}
