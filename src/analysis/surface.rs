//! A mesh's triangles connected by position, so that a uv seam is not a hole.

use std::borrow::Cow;

use glam::Vec3;
use rayon::prelude::*;

use super::adjacency::{Adjacency, ends, triangle_of};
use super::{Census, Finding, Kind};
use crate::assembly::rotated;
use crate::mesh::{DrawId, Mesh, Stream, TriangleId};

/// All that the checks look at.
pub struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub census: &'a Census,
    /// For each vertex, the first one at its position.
    pub weld: &'a [u32],
    /// The triangles over welded vertices.
    pub corners: Cow<'a, [[u32; 3]]>,
    pub adjacency: Adjacency,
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
        Self { mesh, census, weld, corners, adjacency }
    }

    pub fn stream(&self, draw: DrawId) -> Stream<'a> {
        self.mesh.stream(self.mesh.draw(draw))
    }

    pub fn triangles_of(&self, draw: DrawId) -> std::ops::Range<usize> {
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

    /// 1 if a triangle clearly faces the way of its normals, -1 if clearly against them, else 0.
    pub fn agreement(&self, triangle: usize) -> i8 {
        let vertices = &self.mesh.vertices;
        let corners = self.census.assembly.corners[triangle];
        let (Some(normals), Some([a, b, c])) = (vertices.normals(), vertices.triangle(corners))
        else {
            return 0;
        };
        let normal =
            corners.iter().map(|&vertex| normals[vertex as usize]).sum::<Vec3>().as_dvec3();
        let facing = (b - a).as_dvec3().cross((c - a).as_dvec3());
        let dot = facing.dot(normal);
        let is_clear = dot * dot > 0.04 * facing.length_squared() * normal.length_squared();
        if is_clear && self.census.kinds[triangle] == Kind::Real { dot.signum() as i8 } else { 0 }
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
        let edges = self
            .adjacency
            .open
            .iter()
            .chain(&self.adjacency.clashing)
            .chain(&self.adjacency.non_manifold);
        for half in edges.flat_map(|&half| self.adjacency.ring(half)) {
            counts[self.census.assembly.segment_of(triangle_of(half)).draw.index()] += 1;
        }
        counts
    }

    /// Points a finding at the first of `triangles`, and shows them all.
    pub fn locate(&self, finding: Finding, triangles: impl IntoIterator<Item = usize>) -> Finding {
        let finding = finding.showing(triangles);
        let place =
            finding.triangles.first().map(|&first: &TriangleId| self.census.assembly.locate(first));
        Finding { draw: place.map(|place| place.0), slot: place.map(|place| place.1[0]), ..finding }
    }
}
