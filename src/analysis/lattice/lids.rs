//! Caps without a hub. They have no vertices of their own, so only the buffer tells of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lattice;
use crate::analysis::adjacency;
use crate::analysis::health::Health;
use crate::analysis::surface::Surface;
use crate::formats::ears;

impl Lattice {
    /// Closes each border that the buffer's strays close, or try to.
    pub(super) fn add_lids(&mut self, surface: &Surface) {
        /// A tube has two. Each costs a measurement of the whole.
        const MOST_LIDS: usize = 8;
        let all = &surface.census.assembly.corners;
        let borders = if self.strays.is_empty() { Vec::new() } else { self.borders(surface) };
        for border in borders.into_iter().take(MOST_LIDS) {
            let on_it = FxHashSet::from_iter(border.iter().map(|&vertex| surface.welded(vertex)));
            let (own, others): (Vec<usize>, Vec<usize>) = (self.strays.iter())
                .partition(|&&stray| surface.corners[stray].iter().all(|v| on_it.contains(v)));
            // A polygon has two corners more than triangles. Far fewer or more are no try at one.
            let needed = border.len() - 2;
            if !(needed.div_ceil(2)..=needed + 1).contains(&own.len()) {
                continue;
            }
            let drawn = Vec::from_iter(own.iter().map(|&stray| all[stray]));
            let (mut triangles, mut health) = self.with_lid(surface, &drawn);
            // A lid that is only wound wrongly is in its place all the same.
            if health.faults() == health.clashes + health.backward()
                && self.closes(&health, &border)
            {
                self.strays = others;
            }
            if health.faults() > 0 || !self.closes(&health, &border) {
                let sides = border[1..].windows(2);
                let fan = Vec::from_iter(sides.map(|side| [border[0], side[0], side[1]]));
                let lid = ears(&fan, surface.mesh.vertices.positions()).unwrap_or(fan);
                (triangles, health) = self.with_lid(surface, &lid);
            }
            if health.faults() == 0 && self.closes(&health, &border) {
                (self.triangles, self.health) = (triangles, health);
            }
        }
    }

    fn with_lid(&self, surface: &Surface, lid: &[[u32; 3]]) -> (Vec<[u32; 3]>, Health) {
        let triangles = [&self.triangles[..], lid].concat();
        let health = Health::of(surface, &triangles);
        (triangles, health)
    }

    fn closes(&self, with_lid: &Health, border: &[u32]) -> bool {
        with_lid.open + border.len() <= self.health.open
    }

    /// The vertices of each border, in the direction in which a lid would run along it.
    fn borders(&self, surface: &Surface) -> Vec<Vec<u32>> {
        let sides = self.triangles.iter().copied().flat_map(adjacency::sides);
        let welded = |(a, b): (u32, u32)| (surface.welded(a), surface.welded(b));
        let edges = FxHashSet::from_iter(sides.clone().map(welded));
        let open = Vec::from_iter(sides.filter(|&(a, b)| !edges.contains(&welded((b, a)))));
        let mut before = FxHashMap::from_iter(open.iter().map(|&(a, b)| (surface.welded(b), a)));
        let border = |&(_, start): &(u32, u32)| {
            let step = |vertex: &u32| before.remove(&surface.welded(*vertex));
            Vec::from_iter(std::iter::successors(Some(start), step).skip(1))
        };
        open.iter().map(border).filter(|border| border.len() >= 3).collect()
    }
}
