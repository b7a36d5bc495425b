//! What is measurably wrong with a set of triangles. Repairs, and the candidates for one, are all
//! compared by it.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::adjacency::{Adjacency, halves_of, triangle_of};
use super::kind::{Kind, classify};
use super::surface::Surface;
use crate::mesh::Topology;
use crate::words::{counted, listed};

/// Neighbours whose facings have a lower cosine lie folded onto each other. It is 26 degrees
/// between the faces, sharper than the rim of any common solid.
pub const FOLD: f32 = -0.9;
/// Surfaces whose triangles differ less than this in size are equally good.
pub const SAME_REACH: f64 = 1.03;
/// A lower share of the area faces one way in a tube or a ball than in any sheet.
const ONE_WAY: f64 = 0.3;
/// A hemisphere bulges more than this, and hilly ground less.
const DOME: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Health {
    /// Triangles with an area.
    pub drawn: usize,
    /// Of those, the ones with a well-wound, unfolded neighbour on every side.
    pub sound: usize,
    /// Triangles with a corner that is no vertex, or not finite.
    pub lost: usize,
    /// Triangles that repeat an index where that joins nothing, or whose corners are in line.
    pub collapsed: usize,
    /// Edges whose two triangles are wound opposite ways.
    pub clashes: usize,
    /// Edges with more than two triangles.
    pub non_manifold: usize,
    pub folds: usize,
    pub open: usize,
    pub with_normals: usize,
    pub against_normals: usize,
    /// The two shorter sides of each triangle, which do not depend on a cell's diagonal.
    sides: f64,
    /// The triangles' areas, and their sum as vectors.
    area: f64,
    pub facing: DVec3,
    /// Six times the volume between the triangles and the middle of the mesh.
    volume: f64,
}

impl Health {
    /// Of the triangles of a mesh for which `counts` holds.
    pub fn within(surface: &Surface, counts: impl Fn(usize) -> bool + Sync) -> Self {
        let (census, assembly) = (surface.census, &surface.census.assembly);
        let sheet = Sheet {
            surface,
            corners: &assembly.corners,
            welded: &surface.corners,
            kinds: &census.kinds,
            adjacency: &surface.adjacency,
        };
        let is_join = |triangle: usize| {
            census.kinds[triangle].repeats()
                && assembly.segment_of(triangle).topology != Topology::List
        };
        sheet.measure(|triangle| counts(triangle) && !is_join(triangle))
    }

    /// Of other triangles over a surface's vertices, as a list.
    pub fn of(surface: &Surface, corners: &[[u32; 3]]) -> Self {
        let (vertices, extent) = (&surface.mesh.vertices, surface.census.bounds.diagonal());
        let each = corners.par_iter().with_min_len(4096);
        let kinds: Vec<Kind> = each.clone().map(|&c| classify(c, vertices, extent)).collect();
        let mut welded: Vec<[u32; 3]> = each.map(|c| c.map(|v| surface.welded(v))).collect();
        let mut count = vertices.len();
        // Adjacency costs something for each vertex, which a sample of a large mesh must not pay.
        if count > 16 * corners.len() {
            let mut numbers = FxHashMap::default();
            for vertex in welded.as_flattened_mut().iter_mut().filter(|v| (**v as usize) < count) {
                let next = numbers.len() as u32;
                *vertex = *numbers.entry(*vertex).or_insert(next);
            }
            count = numbers.len();
        }
        let adjacency = &Adjacency::new(&welded, count);
        Sheet { surface, corners, welded: &welded, kinds: &kinds, adjacency }.measure(|_| true)
    }

    /// All that no sound mesh has. A surface that opposes its normals throughout is only inside
    /// out.
    pub fn faults(&self) -> usize {
        self.breaks() + self.folds + self.backward()
    }

    /// The faults that no shape of the surface explains.
    pub fn breaks(&self) -> usize {
        self.lost + self.collapsed + self.clashes + self.non_manifold
    }

    pub fn backward(&self) -> usize {
        self.with_normals.min(self.against_normals)
    }

    /// The mean length of a triangle's two shorter sides.
    pub fn reach(&self) -> f64 {
        self.sides / (2 * self.drawn.max(1)) as f64
    }

    /// Whether about as many triangles are far longer than those of another surface on the same
    /// vertices. A coarser level of detail has far fewer.
    pub fn is_stretched_over(&self, other: &Self) -> bool {
        const STRETCHED: f64 = 1.5;
        self.reach() > STRETCHED * other.reach() && self.is_as_large_as(other)
    }

    /// Whether it has at least half as many triangles. Every second row and column leaves a
    /// quarter.
    pub fn is_as_large_as(&self, other: &Self) -> bool {
        2 * self.drawn >= other.drawn
    }

    /// Whether folds are all that is wrong with it, and the other is rid of them by coming apart.
    /// That is no cure for a surface with sharp pleats.
    pub fn is_torn_for_folds(&self, other: &Self) -> bool {
        self.faults() == self.folds && other.open > self.open && other.drawn <= self.drawn
    }

    /// Its faults and open edges, for each triangle: 0 for a solid and 3 for loose triangles.
    pub fn disorder(&self) -> f64 {
        (self.faults() + self.open) as f64 / (self.drawn + self.lost + self.collapsed).max(1) as f64
    }

    /// Whether it has no more faults than a model may have of its own.
    pub fn is_tidy(&self) -> bool {
        const TRIANGLES_PER_OWN_FAULT: usize = 20;
        self.lost == 0 && TRIANGLES_PER_OWN_FAULT * self.faults() <= self.drawn
    }

    /// About 1 for a ball that faces outward, -1 for one that faces inward, and 0 for a sheet.
    pub fn bulge(&self) -> f64 {
        let ball = self.area.powf(1.5) / std::f64::consts::PI.sqrt();
        if ball > 0.0 { self.volume / ball } else { 0.0 }
    }

    /// Whether it plainly faces the other way than another surface on the same vertices.
    pub fn opposes(&self, other: &Self) -> bool {
        if other.facing.length() > ONE_WAY * other.area {
            self.facing.dot(other.facing) < 0.0
        } else {
            other.bulge().abs() > DOME && self.volume * other.volume < 0.0
        }
    }

    /// Whether it faces as most surfaces do: outward, or else up, or else towards +z.
    pub fn faces_as_usual(&self) -> bool {
        /// A higher share of the area faces one way in sheets above each other than in a dome.
        const SHEET: f64 = 0.8;
        let (facing, least) = (self.facing, ONE_WAY * self.area);
        let way = [facing.y, facing.z, facing.x].into_iter().find(|way| way.abs() > least);
        let is_dome = self.bulge().abs() > DOME && facing.length() < SHEET * self.area;
        way.filter(|_| !is_dome).unwrap_or(self.volume) > 0.0
    }

    /// Such as "3 folds and 2 triangles without an area".
    pub fn list_faults(&self) -> String {
        let kinds = [
            (self.lost, "triangle", " with a corner that is nowhere"),
            (self.collapsed, "triangle", " without an area"),
            (self.clashes, "edge", " wound both ways"),
            (self.non_manifold, "edge", " with more than two triangles"),
            (self.folds, "fold", ""),
            (self.backward(), "triangle", " against the normals"),
        ];
        let present = kinds.into_iter().filter(|(count, ..)| *count > 0);
        listed(&Vec::from_iter(present.map(|(count, noun, how)| counted(count, noun) + how)))
    }

    fn plus(self, other: Self) -> Self {
        Self {
            drawn: self.drawn + other.drawn,
            sound: self.sound + other.sound,
            lost: self.lost + other.lost,
            collapsed: self.collapsed + other.collapsed,
            clashes: self.clashes + other.clashes,
            non_manifold: self.non_manifold + other.non_manifold,
            folds: self.folds + other.folds,
            open: self.open + other.open,
            with_normals: self.with_normals + other.with_normals,
            against_normals: self.against_normals + other.against_normals,
            sides: self.sides + other.sides,
            area: self.area + other.area,
            facing: self.facing + other.facing,
            volume: self.volume + other.volume,
        }
    }
}

/// Triangles with all that is needed to measure them.
struct Sheet<'a> {
    surface: &'a Surface<'a>,
    corners: &'a [[u32; 3]],
    welded: &'a [[u32; 3]],
    kinds: &'a [Kind],
    adjacency: &'a Adjacency,
}

impl Sheet<'_> {
    fn measure(&self, counts: impl Fn(usize) -> bool + Sync) -> Health {
        const CHUNK: usize = 4096;
        let count = self.corners.len();
        let facing = |triangle: usize| match self.kinds[triangle] {
            Kind::Real => self.surface.mesh.vertices.facing(self.corners[triangle]),
            _ => Vec3::ZERO,
        };
        let facings: Vec<Vec3> =
            (0..count).into_par_iter().with_min_len(CHUNK).map(facing).collect();
        let chunk = |nth: usize| {
            let mut health = Health::default();
            for triangle in (nth * CHUNK..count.min((nth + 1) * CHUNK)).filter(|&t| counts(t)) {
                self.add(&mut health, triangle, &facings);
            }
            health
        };
        // Summed in order, so that the result does not depend on the threads.
        let chunks: Vec<Health> = (0..count.div_ceil(CHUNK)).into_par_iter().map(chunk).collect();
        let non_manifold = self
            .adjacency
            .non_manifold
            .iter()
            .filter(|&&half| self.adjacency.ring(half).any(|other| counts(triangle_of(other))));
        let start = Health { non_manifold: non_manifold.count(), ..Health::default() };
        chunks.into_iter().fold(start, Health::plus)
    }

    fn add(&self, health: &mut Health, triangle: usize, facings: &[Vec3]) {
        let kind = self.kinds[triangle];
        health.lost += usize::from(!kind.is_placed());
        health.collapsed += usize::from(kind.repeats() || kind == Kind::Collinear);
        if !self.adjacency.includes(triangle) {
            return;
        }
        let (mut good_sides, starts) = (0, self.welded.as_flattened());
        for half in halves_of(triangle) {
            health.open += usize::from(self.adjacency.is_open(half));
            let Some(other) = self.adjacency.partner(half) else { continue };
            // Both run along one edge, so where they start tells which way.
            if starts[half as usize] == starts[other as usize] {
                health.clashes += usize::from(half < other);
            } else if facings[triangle].dot(facings[triangle_of(other)]) < FOLD {
                health.folds += usize::from(half < other);
            } else {
                good_sides += 1;
            }
        }
        if kind != Kind::Real {
            return;
        }
        health.drawn += 1;
        health.sound += usize::from(good_sides == 3);
        let (vertices, corners) = (&self.surface.mesh.vertices, self.corners[triangle]);
        let agreement = super::surface::agreement(vertices, corners, facings[triangle]);
        health.with_normals += usize::from(agreement > 0);
        health.against_normals += usize::from(agreement < 0);
        if let Some(points) = vertices.triangle(corners) {
            let centre = self.surface.census.bounds.centre().as_dvec3();
            let [a, b, c] = points.map(|point| point.as_dvec3() - centre);
            let sides = DVec3::new(a.distance(b), b.distance(c), c.distance(a));
            let area = (b - a).cross(c - a) / 2.0;
            health.sides += sides.element_sum() - sides.max_element();
            health.area += area.length();
            health.facing += area;
            health.volume += 2.0 * a.dot(area);
        }
    }
}
