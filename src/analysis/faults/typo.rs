//! `wrong-corner` and `index-out-of-range` for single triangles: each is out of place, and next to
//! it is the hole where it belongs.

use rustc_hash::FxHashMap;

use super::{Case, with_commas};
use crate::analysis::adjacency::{ends, halves_of, triangle_of};
use crate::analysis::health::{FOLD, Health};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind};
use crate::mesh::{Splice, Topology, splice_edits};

/// More are no slips of the hand.
const MOST_TYPOS: usize = 8;
/// A larger mesh may be a model, in which a folded sliver beside a hole is no typo.
const MOST_TYPED: usize = 500;
/// A mesh with more unpaired edges has holes everywhere, and the search would take long.
const MOST_BORDER: usize = 20_000;

/// A list's triangle, and the corners that it should have.
struct Typo {
    triangle: usize,
    meant: [u32; 3],
}

/// The half-edges that have no opposite, by the welded vertex at which each starts.
struct Border<'a> {
    surface: &'a Surface<'a>,
    from: FxHashMap<u32, Vec<u32>>,
}

impl Border<'_> {
    fn leaving(&self, vertex: u32) -> impl Iterator<Item = u32> {
        /// More meet only at the hub of loose triangles.
        const MOST: usize = 8;
        self.from.get(&vertex).into_iter().flatten().copied().take(MOST)
    }

    /// The buffer's own number for where a half-edge ends.
    fn end(&self, half: u32) -> u32 {
        ends(&self.surface.census.assembly.corners, half).1
    }

    /// The corner that makes a, b and it fill a notch in the border, which `own` is no part of.
    fn apex(&self, own: usize, a: u32, b: u32) -> Option<u32> {
        let surface = self.surface;
        let (from, to) = (surface.welded(a), surface.welded(b));
        let is_other = |half: &u32| triangle_of(*half) != own;
        self.leaving(from).filter(is_other).find_map(|first| {
            let onward = self.leaving(surface.ends(first).1).filter(is_other);
            let second = onward.into_iter().find(|&half| surface.ends(half).1 == to)?;
            let apex = self.nearest_copy(self.end(first), a, b);
            let facing = surface.mesh.vertices.facing([a, b, apex]);
            let is_flat_on = |half: u32| facing.dot(surface.facing(triangle_of(half))) < FOLD;
            (facing != glam::Vec3::ZERO && !is_flat_on(first) && !is_flat_on(second))
                .then_some(apex)
        })
    }

    /// Of the vertices at one position, the one that a face with its own vertices would use.
    fn nearest_copy(&self, vertex: u32, a: u32, b: u32) -> u32 {
        /// A quad's vertices are this close in number.
        const FACE: u32 = 3;
        let near = a.max(b).saturating_sub(FACE)..=a.min(b).saturating_add(FACE);
        let mut copies =
            near.filter(|&other| self.surface.welded(other) == self.surface.welded(vertex));
        copies.next().unwrap_or(vertex)
    }

    /// A hole of three edges: the one at these corners, or else the only one.
    fn hole(&self, own: usize, corners: [u32; 3]) -> Option<[u32; 3]> {
        let at = |half: u32| {
            let (b, a) = ends(&self.surface.census.assembly.corners, half);
            Some([a, b, self.apex(own, a, b)?])
        };
        let mut near =
            corners.into_iter().flat_map(|vertex| self.leaving(self.surface.welded(vertex)));
        near.find_map(at).or_else(|| {
            let holes =
                Vec::from_iter(self.surface.adjacency.open.iter().filter_map(|&half| at(half)));
            // Each of its three edges finds it.
            (holes.len() == 3).then(|| holes[0])
        })
    }

    fn typo(&self, triangle: usize) -> Option<Typo> {
        let surface = self.surface;
        let corners = surface.census.assembly.corners[triangle];
        let is_dead = !surface.adjacency.includes(triangle);
        let is_loose = |side: usize| {
            let half = halves_of(triangle).start + side as u32 % 3;
            is_dead
                || surface
                    .adjacency
                    .partner(half)
                    .is_none_or(|o| surface.ends(o) == surface.ends(half))
        };
        // A vertex that nothing else uses was made for this triangle.
        let is_own = |corner: usize| surface.census.uses.get(corners[corner] as usize) == Some(&1);
        let one_corner = (0..3)
            .filter(|&wrong| is_loose(wrong) && is_loose(wrong + 2) && !is_own(wrong))
            .find_map(|wrong| {
                let mut meant = corners;
                meant[wrong] =
                    self.apex(triangle, corners[(wrong + 1) % 3], corners[(wrong + 2) % 3])?;
                Some(meant)
            });
        let meant = match one_corner {
            Some(meant) => meant,
            None if is_dead => self.hole(triangle, corners)?,
            None => return None,
        };
        (meant.map(|v| surface.welded(v)) != surface.corners[triangle])
            .then_some(Typo { triangle, meant })
    }
}

pub fn mistyped(case: &Case) -> Option<Finding> {
    let (surface, adjacency) = (case.surface, &case.surface.adjacency);
    if adjacency.open.is_empty()
        || adjacency.unsound().count() > MOST_BORDER
        || !surface.mesh.vertices.has_positions()
    {
        return None;
    }
    let halves = Vec::from_iter(
        adjacency.unsound().flat_map(|half| adjacency.ring(half)).take(2 * MOST_BORDER),
    );
    let mut border = Border { surface, from: FxHashMap::default() };
    halves.iter().for_each(|&half| border.from.entry(surface.ends(half).0).or_default().push(half));

    let dead =
        surface.census.triangles_where(|kind| matches!(kind, Kind::OutOfRange | Kind::Stray));
    let mut suspects = Vec::from_iter(halves.iter().map(|&half| triangle_of(half)));
    suspects.extend(dead.into_iter().take(MOST_TYPOS + 1));
    suspects.sort_unstable();
    suspects.dedup();
    suspects.retain(|&triangle| {
        let segment = surface.census.assembly.segment_of(triangle);
        segment.topology == Topology::List && surface.mesh.draw(segment.draw).buffer.is_some()
    });
    let typos =
        Vec::from_iter(suspects.into_iter().filter_map(|t| border.typo(t)).take(MOST_TYPOS + 1));
    let typos = best_of(surface, typos).filter(|typos| typos.len() <= MOST_TYPOS)?;
    let finding =
        Finding::merged(typos.iter().filter_map(|typo| report(surface, typo)), "triangle")?;
    let is_sure = surface.corners.len() <= MOST_TYPED || surface.health().breaks() > 0;
    Some(if is_sure { finding } else { finding.doubted() })
}

/// The typos, if mending them leaves nothing wrong. A triangle that is nowhere needs no such proof.
fn best_of(surface: &Surface, mut typos: Vec<Typo>) -> Option<Vec<Typo>> {
    let is_lost = |typo: &Typo| surface.census.kinds[typo.triangle] == Kind::OutOfRange;
    if typos.is_empty() {
        return None;
    }
    if typos.iter().any(is_lost) {
        typos.retain(is_lost);
        return Some(typos);
    }
    // Each wrong corner spoils two edges of its own, and leaves two others.
    if surface.health().faults() > 4 * typos.len() {
        return None;
    }
    let mends_all = |typos: &[Typo]| {
        let mut corners = surface.census.assembly.corners.clone();
        typos.iter().for_each(|typo| corners[typo.triangle] = typo.meant);
        let (before, after) = (surface.health(), Health::of(surface, &corners));
        after.faults() == 0 && after.open < before.open && (before.faults() > 0 || after.open == 0)
    };
    // A wrong triangle can make its neighbour look wrong too.
    if let Some(only) = typos.chunks(1).position(mends_all) {
        return Some(vec![typos.swap_remove(only)]);
    }
    (typos.len() > 1 && mends_all(&typos)).then_some(typos)
}

fn report(surface: &Surface, &Typo { triangle, meant }: &Typo) -> Option<Finding> {
    let segment = surface.census.assembly.segment_of(triangle);
    let (stream, slots) = (surface.stream(segment.draw), segment.slots_of(triangle));
    let value = |vertex: u32| surface.index_for(segment.draw, vertex);
    let values: Vec<u32> = meant.into_iter().map(value).collect::<Option<_>>()?;
    let wrong = Vec::from_iter((0..3).filter(|&nth| stream.value(slots[nth]) != values[nth]));
    let (old, new) = (with_commas(&slots.map(|slot| stream.value(slot))), with_commas(&values));
    let (code, state) = match surface.census.kinds[triangle] {
        Kind::OutOfRange => (Code::IndexOutOfRange, "names a vertex that does not exist"),
        Kind::Stray => (Code::WrongCorner, "repeats an index"),
        _ => (Code::WrongCorner, "sticks out of the surface"),
    };
    let slot = slots[*wrong.first()?];
    let message = format!(
        "Triangle {triangle}, which is {old}, {state}, and its neighbours leave a hole for {new}."
    );
    let summary = match wrong[..] {
        [nth] => format!("Write {} in slot {slot}.", values[nth]),
        _ => format!("Write {new} from slot {} on.", slots[0]),
    };
    let edits =
        splice_edits(surface.mesh, [(segment.draw, Splice::new(slots[0]..slots[2] + 1, values))]);
    // Splices of one length move no slot, so those of several typos can follow each other.
    Some(
        Finding::new(code, 1, message)
            .at(segment.draw, slot)
            .showing([triangle])
            .mended_by(summary, edits),
    )
}
