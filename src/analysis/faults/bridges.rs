//! Finds the pairs of triangles that bridge two runs of a strip.
//!
//! ```text
//! … a1 a2 | b0 b1 …        a1 ─── b0
//!                     run  │   ╱  │  next run
//!                          a2 ─── b1
//! ```
//!
//! Inside a surface the bridge crowds the edges a1-a2 and b0-b1. At a border only its shape gives
//! it away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Kind;
use crate::analysis::adjacency::{halves_of, triangle_of};
use crate::analysis::surface::Surface;
use crate::assembly::{Segment, rotated};
use crate::mesh::Topology;

/// A bridge this many times as long as the triangles at its ends is plainly no part of them.
const LONG: f64 = 3.0;
/// Cosines across a hinge: folded back, past a right angle, a clear bend, and a slight one.
const FOLDED: f64 = -0.8;
const ACUTE: f64 = -0.1;
const BENT: f64 = 0.7;
const TWISTED: f64 = 0.8;
/// A triangle whose every normal has a higher cosine with it was shaded as a face of the model.
const SHADED_FLAT: f32 = 0.99;
/// Bridges can hide each other's evidence, so each round picks up what the one before uncovered.
const ROUNDS: usize = 4;
/// What an open edge costs. The other costs are tuned against it.
const BORDER: i32 = 10;

/// Triangles `first` and `first + 1`.
pub struct Bridge {
    pub first: usize,
    /// Without it the surface is tidy, or it is plainly odd. Otherwise it may be the model's own.
    pub is_sure: bool,
}

/// In order.
pub fn find(surface: &Surface) -> Vec<Bridge> {
    if surface.has_strips() { Search::new(surface).run() } else { Vec::new() }
}

type Edge = (u32, u32);

/// What two triangles look like as a bridge.
struct Evidence {
    effect: Effect,
    shape: BridgeShape,
    /// Those of the two that have three different corners.
    triangles: i32,
    /// It only draws again, with the same winding, what other slots draw.
    is_copy: bool,
}

impl Evidence {
    fn is_bridge(&self) -> bool {
        let (effect, shape) = (&self.effect, &self.shape);
        // A bridge can land on triangles that exist. One copy alone is only a duplicate, though.
        if self.triangles == 0 || self.is_copy && self.triangles < 2 {
            return false;
        }
        let (is_long, is_folded) = (shape.stretch > LONG, shape.sharpest < FOLDED);
        match (effect.relieved, effect.opened) {
            // Within a surface.
            (1.., 0) => effect.gain > 0,
            // From within a surface to a border.
            (1.., 1) if effect.erased > 0 => {
                is_long
                    || is_folded
                    || shape.is_embedded && (shape.sharpest < 0.0 || effect.erased > 2)
            }
            // From border to border, as between the rows of a grid.
            (0, 1..=2) if effect.erased > 0 && is_long => {
                shape.sharpest < ACUTE
                    || shape.twist < TWISTED
                    || shape.is_embedded && shape.sharpest < BENT
            }
            (0, 1..=2) if effect.erased > 0 => shape.is_embedded && is_folded,
            _ => false,
        }
    }

    /// Whether more than the counts of triangles on its edges speak for it.
    fn is_plain(&self) -> bool {
        let hangs_free = self.effect.erased > 2 && self.effect.relieved > 1;
        !self.is_copy && (self.shape.stretch > LONG || hangs_free)
    }

    /// Decides among candidates that overlap: by what each relieves, then by length and folds.
    fn rank(&self) -> i32 {
        // Taking a triangle off a border gains by itself, which must not outweigh leaving it.
        let relief = self.effect.gain - (BORDER + 1) * self.triangles;
        let length = if self.shape.stretch > LONG { 3 * BORDER / 2 } else { 0 };
        let oddity = 4.0 * (1.0 - self.shape.sharpest) + 8.0 * self.shape.stretch.min(LONG + 1.0);
        100 * (relief + length) + oddity as i32
    }
}

struct Search<'a> {
    surface: &'a Surface<'a>,
    /// Triangles on each edge that has more than two, or that lost one to a bridge already found.
    counts: FxHashMap<Edge, i32>,
    removed: FxHashSet<usize>,
    /// Triangles at each welded vertex.
    valence: Vec<u32>,
}

/// What taking a bridge away does to the edges.
#[derive(Default)]
struct Effect {
    gain: i32,
    /// Edges that had too many triangles.
    relieved: u32,
    /// Edges that existed only for the bridge.
    erased: u32,
    /// Sound edges that become borders.
    opened: u32,
}

/// Odd counts cost most. Four is what a double-sided surface has everywhere, so it costs less than
/// three.
fn cost(triangles: i32) -> i32 {
    match triangles {
        0 | 2 => 0,
        1 => BORDER,
        _ => BORDER * (triangles / 2 - 1) + 3 * BORDER / 2 * (triangles % 2),
    }
}

impl<'a> Search<'a> {
    fn new(surface: &'a Surface<'a>) -> Self {
        Self {
            surface,
            counts: FxHashMap::default(),
            removed: FxHashSet::default(),
            valence: Vec::new(),
        }
    }

    fn run(mut self) -> Vec<Bridge> {
        let (surface, adjacency) = (self.surface, &self.surface.adjacency);
        self.counts = adjacency
            .non_manifold
            .iter()
            .map(|&half| (self.edge(half), adjacency.ring(half).count() as i32))
            .collect();
        self.valence = vec![0; surface.weld.len()];
        for triangle in (0..surface.corners.len()).filter(|&triangle| adjacency.includes(triangle))
        {
            surface.corners[triangle].iter().for_each(|&vertex| self.valence[vertex as usize] += 1);
        }
        let unsound = adjacency
            .non_manifold
            .iter()
            .flat_map(|&half| adjacency.ring(half))
            .chain(adjacency.open.iter().copied());
        let mut candidates =
            Vec::from_iter(unsound.map(triangle_of).flat_map(|t| [t.saturating_sub(1), t]));
        candidates.sort_unstable();
        candidates.dedup();

        let mut found: Vec<(usize, Evidence)> = Vec::new();
        for _ in 0..ROUNDS {
            let before = found.len();
            let ranked = |&first: &usize| Some((self.evidence(first)?.rank(), Reverse(first)));
            let mut queue: BinaryHeap<_> = candidates.iter().filter_map(ranked).collect();
            while let Some((expected, Reverse(first))) = queue.pop() {
                let Some(evidence) = self.evidence(first) else { continue };
                if evidence.rank() < expected {
                    queue.push((evidence.rank(), Reverse(first)));
                } else {
                    self.remove(first);
                    found.push((first, evidence));
                }
            }
            if found.len() == before {
                break;
            }
        }
        // In a mesh that stays untidy anyway, non-manifold edges alone prove nothing.
        let is_tidy = self.counts.values().all(|&count| count <= 2);
        found.retain(|(_, evidence)| is_tidy || evidence.is_plain());
        found.sort_by_key(|(first, _)| *first);
        let bridge = |(first, evidence): &(usize, Evidence)| {
            let (crowds, is_long) = (evidence.effect.relieved > 0, evidence.shape.stretch > LONG);
            let is_odd = if is_tidy { crowds || is_long } else { crowds && is_long };
            Bridge { first: *first, is_sure: is_odd && !self.is_shaded_flat(*first) }
        };
        found.iter().map(bridge).collect()
    }

    /// Whether the normals are those of the bridge's own triangles, and not of the runs at its
    /// ends.
    fn is_shaded_flat(&self, bridge: usize) -> bool {
        let (surface, corners) = (self.surface, &self.surface.census.assembly.corners);
        surface.mesh.vertices.normals().is_some_and(|normals| {
            let mut real =
                (bridge..bridge + 2).filter(|&t| surface.census.kinds[t] == Kind::Real).peekable();
            let is_flat = |t: usize| {
                corners[t].iter().all(|&v| normals[v as usize].dot(surface.facing(t)) > SHADED_FLAT)
            };
            real.peek().is_some() && real.all(is_flat)
        })
    }

    fn edge(&self, half: u32) -> Edge {
        let (a, b) = self.surface.ends(half);
        (a.min(b), a.max(b))
    }

    fn count(&self, half: u32) -> i32 {
        let plain = || if self.surface.adjacency.is_open(half) { 1 } else { 2 };
        self.counts.get(&self.edge(half)).copied().unwrap_or_else(plain)
    }

    fn halves(&self, bridge: usize) -> impl Iterator<Item = u32> + use<'a> {
        let adjacency = &self.surface.adjacency;
        (bridge..bridge + 2).filter(|&t| adjacency.includes(t)).flat_map(halves_of)
    }

    fn remove(&mut self, bridge: usize) {
        for half in self.halves(bridge) {
            self.counts.insert(self.edge(half), self.count(half) - 1);
        }
        self.removed.extend([bridge, bridge + 1]);
    }

    fn effect(&self, bridge: usize) -> Effect {
        let mut edges =
            Vec::from_iter(self.halves(bridge).map(|half| (self.edge(half), self.count(half))));
        edges.sort_unstable();
        let mut effect = Effect::default();
        for same in edges.chunk_by(|a, b| a.0 == b.0) {
            let (before, after) = (same[0].1, same[0].1 - same.len() as i32);
            effect.gain += cost(before) - cost(after);
            effect.relieved += u32::from(before > 2 && cost(after) < cost(before));
            effect.erased += u32::from(after == 0);
            effect.opened += u32::from(after == 1);
        }
        effect
    }

    /// The triangle of a run next to a bridge, past any swap, pad or half of a stitch.
    fn adjoining(
        &self,
        segment: &Segment,
        triangles: impl Iterator<Item = Option<usize>>,
    ) -> Option<usize> {
        let mut within = triangles.map_while(|t| {
            t.filter(|t| segment.triangles().contains(t) && !self.removed.contains(t))
        });
        within.find(|&triangle| !self.surface.census.kinds[triangle].repeats())
    }

    /// None unless triangles `bridge` and `bridge + 1` are a bridge.
    fn evidence(&self, bridge: usize) -> Option<Evidence> {
        let segment = self.surface.census.assembly.segment_of(bridge);
        if segment.topology != Topology::Strip
            || self.removed.contains(&bridge)
            || self.removed.contains(&(bridge + 1))
        {
            return None;
        }
        let before = self.adjoining(segment, (1..4).map(|back| bridge.checked_sub(back)))?;
        let after = self.adjoining(segment, (2..5).map(|on| Some(bridge + on)))?;
        let effect = self.effect(bridge);
        if effect.gain < 0 {
            return None;
        }
        let evidence = Evidence {
            effect,
            shape: self.shape(segment, before, bridge, after),
            triangles: self.halves(bridge).count() as i32 / 3,
            is_copy: self.only_repeats_triangles(bridge),
        };
        evidence.is_bridge().then_some(evidence)
    }

    fn only_repeats_triangles(&self, bridge: usize) -> bool {
        let corners = &self.surface.census.assembly.corners;
        (bridge..bridge + 2).filter(|&t| self.surface.adjacency.includes(t)).all(|t| {
            let mut others = self.surface.adjacency.ring(3 * t as u32).skip(1).take(8);
            others.any(|half| rotated(corners[triangle_of(half)]) == rotated(corners[t]))
        })
    }

    fn shape(&self, segment: &Segment, before: usize, bridge: usize, after: usize) -> BridgeShape {
        let surface = self.surface;
        let stream = surface.stream(segment.draw);
        let slot = segment.slots_of(bridge)[0];
        let [a1, a2, b0, b1] = [0, 1, 2, 3].map(|offset| stream.vertex(slot + offset));
        let longest = |triangle: usize| {
            let [a, b, c] = surface.corners[triangle];
            surface.distance(a, b).max(surface.distance(b, c)).max(surface.distance(c, a))
        };
        let span =
            surface.distance(a1, b0).max(surface.distance(a2, b0)).max(surface.distance(a2, b1));
        let stretch = span / longest(before).max(longest(after)).max(f64::MIN_POSITIVE);
        let hinge = |a: usize, b: usize| {
            let is_real = |triangle: usize| {
                surface.census.kinds[triangle] == Kind::Real
                    && surface.mesh.vertices.has_positions()
            };
            if is_real(a) && is_real(b) {
                f64::from(surface.facing(a).dot(surface.facing(b)))
            } else {
                1.0
            }
        };
        let chain = Vec::from_iter(
            [before, bridge, bridge + 1, after]
                .into_iter()
                .filter(|&t| !surface.census.kinds[t].repeats()),
        );
        // In a plain ribbon a vertex has three triangles. More mean that other runs lie alongside.
        let is_shared = |vertex: u32| {
            surface.weld.get(vertex as usize).is_some_and(|&first| self.valence[first as usize] > 3)
        };
        BridgeShape {
            stretch,
            twist: hinge(bridge, bridge + 1),
            sharpest: chain.windows(2).map(|pair| hinge(pair[0], pair[1])).fold(1.0, f64::min),
            is_embedded: (is_shared(a1) || is_shared(a2)) && (is_shared(b0) || is_shared(b1)),
        }
    }
}

struct BridgeShape {
    /// Its length over that of the triangles at its ends.
    stretch: f64,
    /// The cosine between its two triangles.
    twist: f64,
    /// The lowest cosine across its three hinges; -1 is a fold.
    sharpest: f64,
    /// Both ends stand in a wider surface.
    is_embedded: bool,
}
