//! A mesh's triangles connected by position, so that a uv seam is not a hole.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::adjacency::{Adjacency, ends, triangle_of};
use super::health::Health;
use super::{Census, Finding, Kind};
use crate::assembly::{repeats_index, rotated};
use crate::mesh::{DrawId, Edit, Mesh, Splice, Stream, Topology, Vertices, splice_edits};

/// 1 if a triangle clearly faces the way of its normals, -1 if clearly against them, else 0.
pub fn agreement(vertices: &Vertices, corners: [u32; 3], facing: Vec3) -> i8 {
    /// The least cosine that is clear. Smoothed normals lean far from a face at a sharp edge.
    const CLEAR: f32 = 0.2;
    let Some(normals) = vertices.normals().filter(|_| facing != Vec3::ZERO) else { return 0 };
    let normal = corners.iter().map(|&vertex| normals[vertex as usize]).sum::<Vec3>();
    let cosine = facing.dot(normal.normalize_or_zero());
    if cosine.abs() > CLEAR { cosine.signum() as i8 } else { 0 }
}

/// All that the checks look at.
pub struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub census: &'a Census,
    /// For each vertex, the first one at its position.
    pub weld: &'a [u32],
    /// The triangles over welded vertices.
    pub corners: Cow<'a, [[u32; 3]]>,
    pub adjacency: Adjacency,
    health: OnceLock<Health>,
    undrawn: OnceLock<usize>,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, census: &'a Census, weld: &'a [u32]) -> Self {
        let mut corners = Cow::from(&census.assembly.corners);
        if weld.iter().enumerate().any(|(vertex, &first)| first as usize != vertex) {
            let welded = |vertex: u32| weld.get(vertex as usize).copied().unwrap_or(vertex);
            corners = corners
                .par_iter()
                .with_min_len(4096)
                .map(|corners| corners.map(welded))
                .collect::<Vec<_>>()
                .into();
        }
        let adjacency = Adjacency::new(&corners, weld.len());
        Self {
            mesh,
            census,
            weld,
            corners,
            adjacency,
            health: OnceLock::new(),
            undrawn: OnceLock::new(),
        }
    }

    /// Looks at a copy with these edits, which move no vertex. None if they do not fit.
    pub fn after<T>(&self, edits: &[Edit], look: impl FnOnce(&Surface) -> T) -> Option<T> {
        let mut mesh = self.mesh.unmoved();
        Edit::apply_all(edits, &mut mesh).ok()?;
        let census = Census::new(&mesh);
        Some(look(&Surface::new(&mesh, &census, self.weld)))
    }

    /// Measured when first asked for, which a sound mesh seldom is.
    pub fn health(&self) -> &Health {
        // Not inside the cell's initialiser: a waiting pool thread could take a task that asks
        // again.
        self.health.get().unwrap_or_else(|| {
            let health = Health::within(self, |_| true);
            self.health.get_or_init(|| health)
        })
    }

    /// The first vertex at the same position. What is no vertex stays as it is.
    #[inline]
    pub fn welded(&self, vertex: u32) -> u32 {
        self.weld.get(vertex as usize).copied().unwrap_or(vertex)
    }

    #[inline]
    pub fn has_three_places(&self, corners: [u32; 3]) -> bool {
        !repeats_index(corners.map(|vertex| self.welded(vertex)))
    }

    /// The positions that no triangle with an area has as a corner.
    pub fn undrawn(&self) -> usize {
        *self.undrawn.get_or_init(|| self.undrawn_by(self.census.real_triangles()))
    }

    /// The positions that none of these triangles has as a corner.
    pub fn undrawn_by(&self, triangles: impl Iterator<Item = [u32; 3]>) -> usize {
        let mut is_drawn = vec![false; self.weld.len()];
        for vertex in triangles.flatten() {
            if let Some(&first) = self.weld.get(vertex as usize) {
                is_drawn[first as usize] = true;
            }
        }
        let firsts = (0..self.weld.len()).filter(|&vertex| self.weld[vertex] as usize == vertex);
        firsts.filter(|&vertex| !is_drawn[vertex]).count()
    }

    pub fn stream(&self, draw: DrawId) -> Stream<'a> {
        self.mesh.stream(self.mesh.draw(draw))
    }

    /// The index by which a draw names a vertex. None if its base vertex cannot reach it.
    pub fn index_for(&self, draw: DrawId, vertex: u32) -> Option<u32> {
        vertex.checked_add_signed(self.mesh.draw(draw).base_vertex.checked_neg()?)
    }

    pub fn has_strips(&self) -> bool {
        self.mesh.draws.iter().any(|draw| draw.topology == Topology::Strip)
    }

    pub fn triangles_of(&self, draw: DrawId) -> Range<usize> {
        self.census.assembly.triangles_of(draw)
    }

    pub fn ends(&self, half: u32) -> (u32, u32) {
        ends(&self.corners, half)
    }

    /// The triangle of a half-edge, the same for all that have its corners and winding.
    pub fn key(&self, half: u32) -> [u32; 3] {
        rotated(self.corners[triangle_of(half)])
    }

    /// Whether the one other triangle on this edge is a copy, which says nothing about winding.
    pub fn is_copy(&self, half: u32) -> bool {
        self.adjacency.partner(half).is_some_and(|other| self.key(half) == self.key(other))
    }

    pub fn facing(&self, triangle: usize) -> Vec3 {
        match self.census.kinds[triangle] {
            Kind::Real => self.mesh.vertices.facing(self.census.assembly.corners[triangle]),
            _ => Vec3::ZERO,
        }
    }

    /// Zero unless both are finite vertices.
    pub fn distance(&self, a: u32, b: u32) -> f64 {
        let at =
            |vertex: u32| self.mesh.vertices.positions().get(vertex as usize).map(|p| p.as_dvec3());
        at(a)
            .zip(at(b))
            .map(|(a, b)| a.distance(b))
            .filter(|distance| distance.is_finite())
            .unwrap_or(0.0)
    }

    pub fn agreement(&self, triangle: usize) -> i8 {
        let (vertices, corners) = (&self.mesh.vertices, self.census.assembly.corners[triangle]);
        vertices.normals().map_or(0, |_| agreement(vertices, corners, self.facing(triangle)))
    }

    /// Six times the volume that a triangle spans with the middle of the mesh.
    pub fn volume(&self, triangle: usize) -> f64 {
        let points = self
            .mesh
            .vertices
            .triangle(self.corners[triangle])
            .filter(|_| self.census.kinds[triangle] == Kind::Real);
        let centre = self.census.bounds.centre().as_dvec3();
        points
            .map(|points| points.map(|p| p.as_dvec3() - centre))
            .map_or(0.0, |[a, b, c]| a.dot(b.cross(c)))
    }

    /// The edges that keep the surface from enclosing a volume: borders, and non-manifold ones
    /// whose triangles do not pair off.
    pub fn leaks(&self) -> impl Iterator<Item = u32> {
        let is_uneven = |&half: &u32| {
            let along = self
                .adjacency
                .ring(half)
                .filter(|&other| self.ends(other) == self.ends(half))
                .count();
            2 * along != self.adjacency.ring(half).count()
        };
        self.adjacency
            .open
            .iter()
            .copied()
            .chain(self.adjacency.non_manifold.iter().copied().filter(is_uneven))
    }

    /// For each draw, how many of its triangles' edges are open, clashing or non-manifold.
    pub fn unsound_edges(&self) -> Vec<usize> {
        let mut counts = vec![0; self.mesh.draws.len()];
        for half in self.adjacency.unsound().flat_map(|half| self.adjacency.ring(half)) {
            counts[self.census.assembly.segment_of(triangle_of(half)).draw.index()] += 1;
        }
        counts
    }

    /// The `triangles` that `meant` lacks or, if it only adds to them, the ones beside what it
    /// adds.
    pub fn changed_by(&self, triangles: Range<usize>, meant: &[[u32; 3]]) -> Vec<usize> {
        // A set of triangles would be the largest thing in a diagnosis. These keys sort by their
        // lowest vertex, so that neighbours are looked up in the same memory.
        let key = |corners: [u32; 3]| {
            let [lowest, b, c] = rotated(corners);
            u64::from(lowest) << 32 | FxBuildHasher.hash_one((b, c)) >> 32
        };
        let old = &self.census.assembly.corners;
        let mut keys: Vec<u64> = meant.par_iter().map(|&corners| key(corners)).collect();
        keys.par_sort_unstable();
        let is_gone = |&t: &usize| {
            !self.census.kinds[t].repeats() && keys.binary_search(&key(old[t])).is_err()
                || self.census.kinds[t] == Kind::Stray
        };
        let gone: Vec<usize> = triangles.clone().into_par_iter().filter(is_gone).collect();
        if !gone.is_empty() {
            return gone;
        }
        let had = FxHashSet::from_iter(triangles.clone().map(|t| key(old[t])));
        let added = meant.iter().filter(|&&corners| !had.contains(&key(corners)));
        let touched = FxHashSet::from_iter(added.flatten().map(|&vertex| self.welded(vertex)));
        let is_beside =
            |&t: &usize| self.corners[t].iter().filter(|v| touched.contains(v)).count() > 1;
        triangles.filter(is_beside).collect()
    }

    /// The edits that put other triangles in place of some of a list's. None if the draw's base
    /// vertex cannot reach them.
    pub fn replacing(
        &self,
        changes: impl Iterator<Item = (usize, Vec<[u32; 3]>)>,
    ) -> Option<Vec<Edit>> {
        let splice = |(triangle, new): (usize, Vec<[u32; 3]>)| {
            let segment = self.census.assembly.segment_of(triangle);
            let [first, _, last] = segment.slots_of(triangle);
            let values = new.iter().flatten().map(|&vertex| self.index_for(segment.draw, vertex));
            Some((segment.draw, Splice::new(first..last + 1, values.collect::<Option<_>>()?)))
        };
        Some(splice_edits(self.mesh, changes.map(splice).collect::<Option<Vec<_>>>()?))
    }

    /// Points a finding at the first of `triangles`, and shows them all.
    pub fn locate(&self, finding: Finding, triangles: impl IntoIterator<Item = usize>) -> Finding {
        let finding = finding.showing(triangles);
        let Some(&first) = finding.triangles.first() else { return finding };
        let (draw, [slot, ..]) = self.census.assembly.locate(first);
        finding.at(draw, slot.index())
    }
}
