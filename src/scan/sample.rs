//! The few triangles and edges of a mesh by which each guess at its vertices is judged.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::indices::undirected;

/// Enough that a fault in one triangle of fifty shows.
const TRIANGLES: usize = 320;

/// Two neighbours, and a vertex from anywhere to compare the second with.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub vertex: usize,
    pub neighbour: usize,
    pub stranger: usize,
}

/// Two triangles on one edge.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    pub edge: [usize; 2],
    pub wings: [usize; 2],
}

impl Hinge {
    /// 0 if its triangles lie in one plane, and 1 if they are folded shut.
    pub fn bend(self, at: impl Fn(usize) -> Vec3) -> f32 {
        let ([a, b], [left, right]) = (self.edge.map(&at), self.wings.map(&at));
        let [left, right] = [(b - a).cross(left - a), (right - a).cross(b - a)];
        (1.0 - left.normalize_or_zero().dot(right.normalize_or_zero())) / 2.0
    }
}

/// Its vertices count from the lowest that the mesh names.
#[derive(Debug)]
pub struct Sample {
    pub lowest: usize,
    /// From the lowest to the highest.
    pub vertices: usize,
    pub triangles: Vec<[usize; 3]>,
    pub hinges: Vec<Hinge>,
    /// Spread over the mesh, so that any few from the start will do.
    pub probes: Vec<Probe>,
}

impl Sample {
    pub fn of(all: &[[u32; 3]]) -> Option<Self> {
        let named = || all.as_flattened().iter().copied();
        let (lowest, highest) = (named().min()?, named().max()?);
        let mut rng = fastrand::Rng::with_seed(all.len() as u64);
        let count = all.len().min(TRIANGLES);
        let share = |nth: usize| nth * all.len() / count..(nth + 1) * all.len() / count;
        let mut chosen = Vec::from_iter((0..count).map(|nth| all[rng.usize(share(nth))]));
        rng.shuffle(&mut chosen);

        let local = |vertex: u32| (vertex - lowest) as usize;
        let wings = wings_of(&chosen, all);
        let mut leaps = leaps(all, &mut rng);
        let (mut hinges, mut probes) = (Vec::new(), Vec::new());
        let mut probe = |vertex: u32, neighbour: u32| {
            let stranger = local(all[rng.usize(..all.len())][rng.usize(..3)]);
            Probe { vertex: local(vertex), neighbour: local(neighbour), stranger }
        };
        for &corners in &chosen {
            let hinge = |[a, b, own]: [u32; 3]| {
                let other = wings[&undirected(a, b)].iter().find(|&&wing| wing != own)?;
                Some(Hinge { edge: [a, b].map(local), wings: [own, *other].map(local) })
            };
            hinges.extend(turns(corners).into_iter().find_map(hinge));
            let [a, b] = widest(corners);
            probes.push(probe(a, b));
            probes.extend(leaps.pop().map(|[a, b]| probe(a, b)));
        }
        // They are junk if the others are read a place out.
        for end in [lowest, highest].into_iter().filter(|_| all.len() > TRIANGLES) {
            chosen.extend(all.iter().filter(|corners| corners.contains(&end)).take(2));
        }
        Some(Self {
            lowest: lowest as usize,
            vertices: local(highest) + 1,
            triangles: chosen.into_iter().map(|corners| corners.map(local)).collect(),
            hinges,
            probes,
        })
    }

    /// A far smaller one, to sort many guesses by before the best are judged in full.
    pub fn glimpse(&self) -> Self {
        const FEW: usize = 20;
        fn few<T: Copy>(all: &[T]) -> Vec<T> {
            all.iter().copied().take(FEW).collect()
        }
        let (triangles, hinges, probes) =
            (few(&self.triangles), few(&self.hinges), few(&self.probes));
        Self { triangles, hinges, probes, ..*self }
    }
}

/// The edge whose vertices' numbers differ most.
fn widest(corners: [u32; 3]) -> [u32; 2] {
    let [a, b, c] = corners;
    [a.min(b).min(c), a.max(b).max(c)]
}

/// Some of the edges that leap furthest in the numbering. Neighbours with close numbers stay
/// neighbours under a wrong offset, and in any other smooth data.
fn leaps(all: &[[u32; 3]], rng: &mut fastrand::Rng) -> Vec<[u32; 2]> {
    const LOOKED_AT: usize = 4000;
    const KEPT: usize = 64;
    let some = all.iter().step_by(all.len().div_ceil(LOOKED_AT));
    let mut edges = Vec::from_iter(some.map(|&corners| widest(corners)));
    edges.sort_unstable_by_key(|&[low, high]| (std::cmp::Reverse(high - low), low));
    edges.truncate(edges.len() / 8);
    // One vertex with many is the hub of a fan, or no index at all.
    edges.sort_unstable();
    edges.dedup_by_key(|&mut [low, _]| low);
    rng.shuffle(&mut edges);
    edges.truncate(KEPT);
    edges
}

/// Each edge with the corner across from it.
pub fn turns<T: Copy>([a, b, c]: [T; 3]) -> [[T; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// For each edge of the chosen triangles, the third corners of the first two that have it.
fn wings_of(chosen: &[[u32; 3]], all: &[[u32; 3]]) -> FxHashMap<(u32, u32), Vec<u32>> {
    let edges = chosen.iter().copied().flat_map(turns);
    let mut wings = FxHashMap::from_iter(edges.map(|[a, b, _]| (undirected(a, b), Vec::new())));
    for [a, b, wing] in all.iter().copied().flat_map(turns) {
        if let Some(known) = wings.get_mut(&undirected(a, b)).filter(|known| known.len() < 2) {
            known.push(wing);
        }
    }
    wings
}
