//! How much a set of triangles looks like a surface that someone meant. Readings of the same bytes
//! compete on it.

use rayon::prelude::*;

use super::adjacency::sides;
use crate::assembly::{assemble, repeats_index};
use crate::mesh::{Bounds, Mesh, Stream, Topology, Vertices, pieces};

/// Slots that a reading is judged on. A multiple of 12 ends on a whole triangle and a whole value
/// of any type.
pub const SAMPLE: usize = 3000;

// What each flaw adds to the disorder, for each triangle. They are tuned on injected faults, in the
// order of how rarely a sound mesh has them.
const OPEN_EDGE: f64 = 0.3;
const CLASH: f64 = 0.5;
const FOLD: f64 = 2.5;
const LOST: f64 = 6.0;
/// For the whole reading, where slots complete no triangle.
const LEFTOVERS: f64 = 0.3;
/// Past this, one wreck is as bad as another.
const MOST_DISORDER: f64 = 5.0;
/// Neighbours with a lower cosine lie flat on each other, which no solid's edge does.
const FLAT_FOLD: f64 = -0.95;

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// About 0 for a closed surface, 0.3 for a lone strip and 0.9 for loose triangles; more is
    /// worse.
    pub disorder: f64,
    /// The mean edge length, or 0 without positions.
    pub edge: f64,
    /// The share of triangles with a corner that is not a vertex.
    pub lost: f64,
    /// Edges that are open, clashing or non-manifold.
    pub unsound: usize,
    /// Of those, the open ones.
    pub open: usize,
    /// Triangles with three different vertices.
    pub drawn: usize,
}

impl Score {
    /// Disorder plus a point for each doubling of the edge length over `other`'s.
    pub fn relative_to(&self, other: &Self) -> f64 {
        let stretch =
            if self.edge > 0.0 && other.edge > 0.0 { (self.edge / other.edge).log2() } else { 0.0 };
        self.disorder + stretch.max(0.0)
    }

    /// Above zero if this is the better of the two.
    pub fn gain_over(&self, other: &Self) -> f64 {
        other.relative_to(self) - self.relative_to(other)
    }

    /// As if the triangles that are out of range were not drawn.
    pub fn without_lost(&self) -> Self {
        Self { disorder: self.disorder - LOST * self.lost, ..*self }
    }
}

/// One triangle's side of an edge. Sorting brings the sides of each edge together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Half {
    /// The lower vertex and the higher.
    edge: [u32; 2],
    rises: bool,
    triangle: u32,
}

/// Triangles to be scored, from any number of draws.
#[derive(Default)]
pub struct Reading {
    triangles: Vec<[u32; 3]>,
    /// Repeats in lists, where they serve nothing.
    strays: usize,
    has_leftovers: bool,
}

impl Reading {
    pub fn add(&mut self, stream: &Stream, topology: Topology) {
        let before = self.triangles.len();
        for slots in pieces(stream) {
            self.has_leftovers |= topology == Topology::List && !slots.len().is_multiple_of(3);
            assemble(stream, topology, slots, &mut self.triangles);
        }
        if topology != Topology::Strip {
            self.strays +=
                self.triangles[before..].iter().filter(|corners| repeats_index(**corners)).count();
        }
    }

    pub fn of(stream: &Stream, topology: Topology) -> Self {
        let mut reading = Self::default();
        reading.add(stream, topology);
        reading
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub fn len(&self) -> usize {
        self.triangles.len()
    }

    /// `weld` gives each vertex the first at its position, and may be empty.
    pub fn score(&self, vertices: &Vertices, weld: &[u32]) -> Score {
        let mut halves = Vec::with_capacity(3 * self.triangles.len());
        let mut facings = Vec::with_capacity(self.triangles.len());
        let mut lost = 0.0;
        let mut length = 0.0;
        let mut with = 0.0f64;
        let mut against = 0.0f64;
        for &corners in &self.triangles {
            if !vertices.has_all(corners) {
                lost += 1.0;
                continue;
            }
            let [a, b, c] = vertices.triangle(corners).unwrap_or_default();
            let welded = corners.map(|vertex| weld.get(vertex as usize).copied().unwrap_or(vertex));
            if repeats_index(welded) {
                continue;
            }
            let perimeter: f64 =
                [b - a, c - b, a - c].iter().map(|edge| edge.as_dvec3().length()).sum();
            length += if perimeter.is_finite() { perimeter } else { 0.0 };
            for (from, to) in sides(welded) {
                let (edge, triangle) = ([from.min(to), from.max(to)], facings.len() as u32);
                halves.push(Half { edge, rises: from < to, triangle });
            }
            let facing = vertices.facing(corners);
            facings.push(facing);
            if let Some(normals) = vertices.normals() {
                let dot = facing.dot(corners.iter().map(|&vertex| normals[vertex as usize]).sum());
                if dot < 0.0 {
                    against += 1.0;
                } else {
                    with += 1.0;
                }
            }
        }
        let lost = lost / (self.triangles.len() as f64).max(1.0);
        if facings.is_empty() {
            return Score { disorder: LOST, lost, ..Score::default() };
        }

        halves.par_sort_unstable();
        let mut open = 0;
        let mut clashes = 0;
        let mut excess = 0;
        let mut bends = 0.0;
        let mut folds = 0.0;
        for ring in halves.chunk_by(|a, b| a.edge == b.edge) {
            match ring {
                [_] => open += 1,
                [a, b] => {
                    clashes += usize::from(a.rises == b.rises);
                    let (p, q) = (facings[a.triangle as usize], facings[b.triangle as usize]);
                    let dot = f64::from(p.dot(q)) * if a.rises == b.rises { -1.0 } else { 1.0 };
                    if p != glam::Vec3::ZERO && q != glam::Vec3::ZERO {
                        let bend = ((1.0 - dot) / 2.0).powi(2);
                        if dot < FLAT_FOLD {
                            folds += bend;
                        } else {
                            bends += bend;
                        }
                    }
                }
                _ => excess += ring.len() - 2,
            }
        }
        let count = facings.len() as f64;
        // A closed solid may have sharp edges. A loose ribbon that has them is more likely an
        // accident.
        let looseness = (open as f64 / count).min(1.0);
        let faults = OPEN_EDGE * open as f64
            + CLASH * clashes as f64
            + excess as f64
            + FOLD * (folds + looseness * bends);
        let disorder = (faults + self.strays as f64 + with.min(against)) / count;
        Score {
            disorder: disorder.min(MOST_DISORDER)
                + LOST * lost
                + if self.has_leftovers { LEFTOVERS } else { 0.0 },
            edge: length / (3.0 * count),
            lost,
            unsound: open + clashes + excess,
            open,
            drawn: facings.len(),
        }
    }
}

pub fn sampled<'a>(stream: &Stream<'a>) -> Stream<'a> {
    Stream {
        slots: stream.slots.start..stream.slots.end.min(stream.slots.start + SAMPLE),
        ..stream.clone()
    }
}

/// The score of the start of each draw, for ranking guesses at how a file is meant. Lower is
/// better.
pub fn rate_mesh(mesh: &Mesh) -> f64 {
    let mut reading = Reading::default();
    mesh.draws.iter().for_each(|draw| reading.add(&sampled(&mesh.stream(draw)), draw.topology));
    // Only the sample's vertices are welded, so that a guess costs the same on any mesh.
    let mut first_at = rustc_hash::FxHashMap::default();
    let mut weld = |vertex: u32| match mesh.vertices.positions().get(vertex as usize) {
        Some(position) => *first_at.entry(position.to_array().map(f32::to_bits)).or_insert(vertex),
        None => vertex,
    };
    reading.triangles.iter_mut().for_each(|corners| *corners = corners.map(&mut weld));
    let score = reading.score(&mesh.vertices, &[]);
    let drawn = reading
        .triangles
        .iter()
        .flatten()
        .filter_map(|&vertex| mesh.vertices.positions().get(vertex as usize));
    let size = Bounds::around(drawn.copied()).diagonal();
    // Edges that span what is drawn are a sign of wrong numbers, even where they happen to connect.
    score.disorder + if size > 0.0 { score.edge / size } else { 0.0 }
}
