//! The class of each triangle and, for a degenerate, its reason for being there.

use glam::Vec3;

use crate::assembly::{Segment, repeats_index};
use crate::mesh::{Stream, Topology, Vertices};
use crate::named::named_enum;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Real,
    RepeatedIndex,
    ZeroArea,
    OutOfRange,
}

named_enum! {
    pub enum Kind {
        /// Draws something.
        Real = "real", "real";
        /// Repeats an index to join two runs.
        Stitch = "stitch", "stitch";
        /// Repeats an index so that the next run starts on the right parity.
        ParityPad = "parity-pad", "parity pad";
        /// Repeats the index before last to turn the strip.
        Swap = "swap", "swap";
        /// Repeats an index and serves nothing.
        Stray = "stray", "stray";
        /// Has three indices, but two of its corners stand at one position.
        Coincident = "coincident", "coincident";
        /// Has three corners in one line.
        Collinear = "collinear", "collinear";
        /// Has a corner at NaN or infinity.
        NonFinite = "non-finite", "non-finite";
        /// Has a corner that is not a vertex.
        OutOfRange = "out-of-range", "out of range";
    }
}

impl Kind {
    pub fn class(self) -> Class {
        match self {
            Self::Real => Class::Real,
            Self::Stitch | Self::ParityPad | Self::Swap | Self::Stray => Class::RepeatedIndex,
            Self::Coincident | Self::Collinear | Self::NonFinite => Class::ZeroArea,
            Self::OutOfRange => Class::OutOfRange,
        }
    }

    pub fn repeats(self) -> bool {
        self.class() == Class::RepeatedIndex
    }

    /// Whether all three corners are finite vertices, and so safe to hand to a GPU.
    pub fn is_placed(self) -> bool {
        !matches!(self, Self::NonFinite | Self::OutOfRange)
    }
}

/// Squared ratios above which a triangle needs no closer look: its area to its size, and its size
/// to its distance from the origin.
const PLAINLY_FAT: f32 = 1e-5;
const PLAINLY_LARGE: f32 = 1e-12;
/// Far from the origin rounding is coarse, so a width that counts as none must also be under this
/// share of its triangle, or the triangle under this share of its mesh.
const TINY_IN_TRIANGLE: f64 = 1e-3;
const TINY_IN_MESH: f64 = 1e-6;

/// A triangle's kind from its corners alone. A repeat is `Stray` until [`name_repeats`] finds it a
/// purpose.
#[inline]
pub fn classify(corners: [u32; 3], vertices: &Vertices, extent: f64) -> Kind {
    let Some([a, b, c]) = vertices.triangle(corners) else {
        return match (vertices.has_all(corners), repeats_index(corners)) {
            (false, _) => Kind::OutOfRange,
            (true, true) => Kind::Stray,
            // Without positions, every triangle is taken to have an area.
            (true, false) => Kind::Real,
        };
    };
    if repeats_index(corners) {
        return Kind::Stray;
    }
    let (u, v) = (b - a, c - a);
    let area = u.cross(v).length_squared();
    let size = u.length_squared() + v.length_squared();
    // Nearly every triangle is plainly fat, and larger than the rounding of its coordinates.
    let is_plain = area.is_normal()
        && area > PLAINLY_FAT * size * size
        && size > PLAINLY_LARGE * a.length_squared();
    if is_plain { Kind::Real } else { classify_thin([a, b, c], extent) }
}

/// A width counts as none when f32 cannot tell it from zero at these coordinates and it is tiny
/// beside the triangle.
#[cold]
fn classify_thin(points: [Vec3; 3], extent: f64) -> Kind {
    if !points.iter().all(|point| point.is_finite()) {
        return Kind::NonFinite;
    }
    let [a, b, c] = points.map(Vec3::as_dvec3);
    let rounding = 2.0 * f64::from(f32::EPSILON) * a.abs().max(b.abs()).max(c.abs()).max_element();
    let edges = glam::DVec3::new(a.distance(b), b.distance(c), c.distance(a));
    let (shortest, longest) = (edges.min_element(), edges.max_element());
    let nothing = rounding.min(TINY_IN_TRIANGLE * longest);
    if shortest <= nothing || longest <= rounding.min(TINY_IN_MESH * extent) {
        Kind::Coincident
    } else if (b - a).cross(c - a).length() <= nothing * longest {
        Kind::Collinear
    } else {
        Kind::Real
    }
}

/// Gives each stretch of repeated-index triangles in a segment its purpose. `kinds` is the whole
/// mesh's.
pub fn name_repeats(stream: &Stream, segment: &Segment, kinds: &mut [Kind]) {
    let all = segment.triangles();
    if segment.topology == Topology::List {
        return;
    }
    let mut start = all.start;
    while start < all.end {
        let length = kinds[start..all.end].iter().take_while(|kind| kind.repeats()).count();
        let gap = start..start + length;
        start = gap.end + 1;
        if gap.is_empty() || gap.end == all.end {
            continue;
        }
        let values = |triangle: usize| segment.slots_of(triangle).map(|slot| stream.value(slot));
        let is_swap = |triangle: usize| matches!(values(triangle), [a, b, c] if a == c && a != b);
        let follows_a_run = gap.start > all.start;
        let mut join = gap.clone();
        if segment.topology == Topology::Fan {
            // Only a return to the hub lets a fan skip ahead.
            if follows_a_run && length > 1 {
                kinds[gap.start..gap.start + 2].fill(Kind::Stitch);
            }
            continue;
        }
        if is_swap(gap.end - 1) && (length == 1 || !is_swap(gap.end - 2)) {
            kinds[gap.end - 1] = Kind::Swap;
            join.end -= 1;
        }
        if !follows_a_run {
            if join.len() % 2 == 1 {
                kinds[join.start] = Kind::ParityPad;
            }
        } else if !join.clone().all(is_swap) {
            name_join(join, values, kinds);
        }
    }
}

/// A stitch needs at most four triangles, and one more to change parity; a longer join has strays.
fn name_join(join: std::ops::Range<usize>, values: impl Fn(usize) -> [u32; 3], kinds: &mut [Kind]) {
    kinds[join.clone()].fill(Kind::Stitch);
    let mut spare =
        join.clone().filter(|&triangle| matches!(values(triangle), [a, b, c] if a == b && b == c));
    if join.len() % 2 == 1
        && let Some(pad) = spare.next()
    {
        kinds[pad] = Kind::ParityPad;
    }
    spare
        .take(join.len().saturating_sub(4) / 2 * 2)
        .for_each(|triangle| kinds[triangle] = Kind::Stray);
}
