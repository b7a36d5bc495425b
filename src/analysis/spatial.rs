//! What makes a huge mesh quick to point at and to turn: a tree of boxes, and a coarse stand-in.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{Census, Kind, weld};
use crate::assembly::repeats_index;
use crate::mesh::{Bounds, Mesh, TriangleId};

/// Consecutive triangles that are culled together.
pub const CHUNK: usize = 1 << 14;
/// From this many triangles on, a mesh gets a stand-in.
pub const HUGE: usize = 300_000;
const FAN_OUT: usize = 8;
/// Cells along each axis of the Morton curve: ten bits each, so that three fit beside a triangle's
/// number.
const MORTON_CELLS: f32 = 1024.0;
/// Cells along the stand-in's longest side. Its triangles grow with the square of this.
const COARSE_CELLS: f32 = 160.0;

#[derive(Debug)]
pub struct Spatial {
    /// The real triangles along a Morton curve, so that neighbours in the list are neighbours in
    /// space.
    order: Vec<u32>,
    /// Level 0 boxes `FAN_OUT` triangles, and each level above boxes `FAN_OUT` of the one below.
    levels: Vec<Vec<Bounds>>,
    pub chunks: Vec<Bounds>,
    /// About the same surface in far fewer triangles, over the same vertices. Empty unless the mesh
    /// is huge.
    pub coarse: Vec<[u32; 3]>,
}

/// Ten bits, each followed by two zeros.
fn spread(bits: u32) -> u32 {
    [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)]
        .iter()
        .fold(bits, |x, (by, mask)| (x | x << by) & mask)
}

impl Spatial {
    pub fn new(mesh: &Mesh, census: &Census) -> Self {
        let corners = &census.assembly.corners;
        let positions = mesh.vertices.positions();
        let points =
            |triangle: usize| mesh.vertices.triangle(corners[triangle]).into_iter().flatten();
        let origin = census.bounds.min;
        let size = (census.bounds.max - census.bounds.min).max_element();
        let cell = |point: Vec3, cells: f32| ((point - origin) / size * (cells - 1.0)).as_uvec3();

        let real = (0..corners.len())
            .into_par_iter()
            .filter(|&t| census.kinds[t] == Kind::Real && mesh.vertices.has_positions());
        let key = |triangle: usize| {
            let [x, y, z] = cell(points(triangle).map(|point| point / 3.0).sum(), MORTON_CELLS)
                .to_array()
                .map(spread);
            u64::from(x | y << 1 | z << 2) << 32 | triangle as u64
        };
        let mut keyed: Vec<u64> = real.map(key).collect();
        keyed.par_sort_unstable();
        let order = Vec::from_iter(keyed.iter().map(|&key| key as u32));
        drop(keyed);

        let leaf =
            |triangles: &[u32]| Bounds::around(triangles.iter().flat_map(|&t| points(t as usize)));
        let mut levels: Vec<Vec<Bounds>> = vec![order.par_chunks(FAN_OUT).map(leaf).collect()];
        while let Some(below) = levels.last().filter(|level| level.len() > 1) {
            levels.push(
                below
                    .chunks(FAN_OUT)
                    .map(|boxes| boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union))
                    .collect(),
            );
        }
        let chunk = |i: usize| {
            Bounds::around((i * CHUNK..corners.len().min((i + 1) * CHUNK)).flat_map(points))
        };
        let chunks = (0..corners.len().div_ceil(CHUNK)).into_par_iter().map(chunk).collect();

        let mut coarse = Vec::new();
        if corners.len() >= HUGE {
            // One vertex speaks for each cell of a grid, and only triangles that span three cells
            // remain.
            let speaker = weld::first_equal(positions.len(), |vertex| {
                cell(positions[vertex], COARSE_CELLS).to_array()
            });
            let merged = census
                .real_triangles()
                .map(|corners| corners.map(|vertex| speaker[vertex as usize]));
            coarse = merged.filter(|&corners| !repeats_index(corners)).take(HUGE).collect();
        }
        Self { order, levels, chunks, coarse }
    }

    /// The nearest `wanted` triangle along a ray, and how many `direction`s away it is.
    pub fn hit(
        &self,
        mesh: &Mesh,
        census: &Census,
        ray: (DVec3, DVec3),
        wanted: impl Fn(usize, bool) -> bool,
    ) -> Option<(TriangleId, f64)> {
        let mut nearest: Option<(TriangleId, f64)> = None;
        let mut pending = vec![(self.levels.len() - 1, 0)];
        while let Some((level, node)) = pending.pop() {
            let limit = nearest.map_or(f64::INFINITY, |hit| hit.1);
            if !self.levels[level].get(node).is_some_and(|&bounds| meets(bounds, ray, limit)) {
                continue;
            }
            let children = node * FAN_OUT..(node + 1) * FAN_OUT;
            if level > 0 {
                pending.extend(children.map(|child| (level - 1, child)));
                continue;
            }
            for triangle in children
                .filter_map(|child| self.order.get(child))
                .map(|&triangle| triangle as usize)
            {
                let hit = mesh
                    .vertices
                    .triangle(census.assembly.corners[triangle])
                    .and_then(|points| crossing(points, ray));
                if let Some((distance, is_front)) = hit
                    && nearest.is_none_or(|hit| distance < hit.1)
                    && wanted(triangle, is_front)
                {
                    nearest = Some((TriangleId::new(triangle), distance));
                }
            }
        }
        nearest
    }
}

fn meets(bounds: Bounds, (origin, direction): (DVec3, DVec3), limit: f64) -> bool {
    // The margin keeps a flat box, and a ray along one of its faces, from being missed.
    let margin = 1e-6 * bounds.diagonal();
    let [a, b] = [bounds.min.as_dvec3() - margin, bounds.max.as_dvec3() + margin]
        .map(|corner| (corner - origin) / direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(limit)
}

/// The distance to a triangle, and whether the ray meets its front.
fn crossing(points: [Vec3; 3], (origin, direction): (DVec3, DVec3)) -> Option<(f64, bool)> {
    let [a, b, c] = points.map(|point| point.as_dvec3() - origin);
    let sides =
        DVec3::new(a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
    let normal = (b - a).cross(c - a);
    let distance = a.dot(normal) / direction.dot(normal);
    let is_inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
    (is_inside && distance > 0.0 && distance.is_finite())
        .then_some((distance, direction.dot(normal) < 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_trying_every_triangle_finds() {
        let mut rng = fastrand::Rng::with_seed(8);
        let (vertices, triangles) = crate::testing::torus(&mut rng, 30, 20);
        let mesh = crate::testing::list_mesh(vertices, &triangles);
        let census = Census::new(&mesh);
        let spatial = Spatial::new(&mesh, &census);
        let mut point = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 8.0 - 4.0;
        let mut hits = 0;
        for ray in (0..300).map(|_| (point(), point())) {
            let all = triangles
                .iter()
                .filter_map(|&corners| crossing(mesh.vertices.triangle(corners)?, ray));
            let nearest = all.map(|hit| hit.0).reduce(f64::min);
            assert_eq!(spatial.hit(&mesh, &census, ray, |_, _| true).map(|hit| hit.1), nearest);
            hits += usize::from(nearest.is_some());
        }
        assert!(hits > 30);
    }
}
