//! Finds the right stride where a program has bound the right start and format. Knowing that much,
//! less evidence will do than a smooth surface, which a cube or a few quads do not make.

use rustc_hash::FxHashMap;

use super::column::Column;
use super::misread::{Correction, LONGEST_STRIDE};
use super::sample::{Sample, turns};
use super::surface::Surface;

/// Enough to tell, and they are taken in order so that neighbours are among them.
const TRIANGLES: usize = 600;
/// Separate quads share a third of their edges.
const LEAST_SHARED: f32 = 0.3;

/// The one at which the `vertices` that `triangles` name just fill the buffer. `extent` is where
/// the last attribute that begins close behind the position ends, counted in `bytes`.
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

/// Where the declared stride gives junk, the one that gives by far the best surface.
pub fn only_sound_stride(bytes: &[u8], declared: Column, sample: &Sample) -> Option<Correction> {
    /// By how much of a surface's cost it must win. It is edges half as long.
    const MARGIN: f32 = 1.0;
    /// Every API aligns floats and strides so.
    const STEP: usize = 4;
    /// With fewer, some stride reads only numbers by chance.
    const FEWEST_VERTICES: usize = 12;
    let is_clean = |own: &Surface| own.unreadable == 0.0 && own.is_of_one_magnitude();
    let present = Surface::of(declared.advanced(sample.lowest), bytes, sample);
    // A sound surface may have a few vertices that are no numbers.
    let is_junk = present.is_none_or(|own| own.unreadable > 0.0 && !own.is_smooth_elsewhere());
    if !is_junk || !declared.format.is_float32() || sample.vertices < FEWEST_VERTICES {
        return None;
    }
    let reading = |stride: usize| {
        let column = Column { stride, ..declared };
        let own = column.advanced(sample.lowest);
        bytes.get(own.bytes(sample.vertices))?;
        Some((Surface::of(own, bytes, sample).filter(is_clean)?, column))
    };
    let strides = (declared.format.size()..=LONGEST_STRIDE).step_by(STEP);
    let mut readings = Vec::from_iter(strides.filter_map(reading));
    readings.sort_by(|a, b| a.0.cost().total_cmp(&b.0.cost()));
    let (&(best, right), others) = readings.split_first()?;
    let leads = others.first().is_none_or(|next| best.cost() + MARGIN < next.0.cost());
    (leads && best.is_possible()).then_some(Correction { declared, right })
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
