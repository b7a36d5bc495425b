//! Parts two lists that adjoin. Both count from nothing, so the second draws again at nearly all
//! the lowest vertices that the first has closed, which a seam within one mesh does not.

use rustc_hash::FxHashMap;

use super::indices::{Indices, WHOLE};
use super::patch::Patch;

/// The lowest closed vertices, of which three in four must be drawn at again.
const WITNESSES: usize = 32;
/// They are looked for below this, since a mesh may number its border first.
const HIGHEST_WITNESS: u32 = 1024;

/// The slot at which a second mesh starts in a list, if one does.
pub fn second_mesh(list: Indices) -> Option<usize> {
    let (mut patch, mut starts) = (Patch::default(), FxHashMap::default());
    let (mut highest, mut last_whole) = (0, 0);
    for slot in (0..list.values.len()).step_by(3) {
        let Some(corners) = list.triangle(slot) else { continue };
        // A larger mesh may leap to high vertices long before it comes to a closed one.
        if patch.vertices() as f64 > WHOLE * f64::from(highest) {
            last_whole = slot;
        }
        for vertex in corners {
            highest = highest.max(vertex);
            if vertex < HIGHEST_WITNESS && patch.surrounds(vertex) {
                starts.entry(vertex).or_insert(last_whole);
            }
        }
        patch.add(corners);
    }
    let was_closed = |vertex: &u32| starts.contains_key(vertex) || patch.surrounds(*vertex);
    let witnesses = (0..HIGHEST_WITNESS.min(highest)).filter(was_closed).take(WITNESSES);
    let told = Vec::from_iter(witnesses.filter_map(|vertex| starts.get(&vertex).copied()));
    let start = told.iter().copied().min()?;
    (4 * told.len() >= 3 * WITNESSES && start > 0).then_some(start)
}
