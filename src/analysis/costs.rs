//! What drawing a mesh costs, by models of the vertex cache, the rasteriser and the vertex fetch.
//!
//! meshoptimizer reads out of bounds on a bad index, so only real triangles reach it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Census;
use super::cache::{Gpu, misses_on};
use crate::mesh::{Bounds, Mesh};
use crate::named::Named;

/// The side of the square that meshoptimizer draws a mesh into.
const VIEW_PIXELS: f32 = 256.0;
/// Pixels that it tests in about a second, which cannot be cancelled. A sound mesh needs a
/// thousandth of this, and only one whose triangles all span it needs more.
const MOST_PIXELS: f64 = 1e9;
/// The longest vertex that it takes.
const MOST_VERTEX_BYTES: usize = 256;
/// It counts fetched bytes in 32 bits, which this many triangles cannot pass.
const MOST_FETCHED_TRIANGLES: usize = 4_000_000;
const CACHE_LINE: usize = 64;

/// Work done, against the least that there could be. Those of several meshes add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ratio {
    done: f64,
    least: f64,
}

impl Ratio {
    /// None if nothing was measured.
    pub fn get(self) -> Option<f64> {
        (self.least > 0.0).then(|| self.done / self.least)
    }

    fn add(&mut self, other: Self) {
        self.done += other.done;
        self.least += other.least;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Costs {
    /// For each GPU, vertices transformed for each real triangle.
    transforms: [Ratio; Gpu::ALL.len()],
    /// Pixels shaded for each one covered, seen from both ends of each axis. Each mesh weighs as
    /// much as its triangles.
    pub overdraw: Ratio,
    /// Bytes fetched for each byte of the vertices that are used.
    pub fetch: Ratio,
}

impl Costs {
    pub fn new(mesh: &Mesh, census: &Census) -> Self {
        let triangles = Vec::from_iter(census.real_triangles());
        let overdraw = overdraw(mesh, &triangles).unwrap_or_default();
        let fetch = fetch(mesh, &triangles).unwrap_or_default();
        Self { overdraw, fetch, ..Self::of_transforms(mesh, census) }
    }

    pub fn without_overdraw(mesh: &Mesh, census: &Census) -> Self {
        let fetch = fetch(mesh, &Vec::from_iter(census.real_triangles())).unwrap_or_default();
        Self { fetch, ..Self::of_transforms(mesh, census) }
    }

    /// Without overdraw and fetch, which take several times as long.
    pub fn of_transforms(mesh: &Mesh, census: &Census) -> Self {
        let least = census.totals.real as f64;
        let on = |gpu: usize| Ratio { done: misses_on(mesh, Gpu::ALL[gpu]) as f64, least };
        Self { transforms: std::array::from_fn(on), ..Self::default() }
    }

    pub fn acmr_on(&self, gpu: Gpu) -> Option<f64> {
        self.transforms[gpu as usize].get()
    }

    pub fn acmr_by_gpu(&self) -> BTreeMap<Gpu, Option<f64>> {
        Gpu::ALL.iter().map(|&gpu| (gpu, self.acmr_on(gpu))).collect()
    }

    /// The mean over the GPUs.
    pub fn acmr(&self) -> Option<f64> {
        let sum: Option<f64> = self.transforms.iter().map(|own| own.get()).sum();
        Some(sum? / self.transforms.len() as f64)
    }

    pub fn add(&mut self, other: &Self) {
        for (sum, own) in self.transforms.iter_mut().zip(other.transforms) {
            sum.add(own);
        }
        self.overdraw.add(other.overdraw);
        self.fetch.add(other.fetch);
    }
}

/// The positions moved into the unit cube around these triangles, where no sum or product of them
/// leaves the range of f32. A position that no triangle has may be anything, so it is clamped.
pub fn in_unit_cube(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let used = triangles.as_flattened().iter().filter_map(|&vertex| positions.get(vertex as usize));
    let Bounds { min, max } = Bounds::around(used.copied());
    let side = (max.as_dvec3() - min.as_dvec3()).max_element();
    let moved = |position: &Vec3| {
        let moved = ((position.as_dvec3() - min.as_dvec3()) / side).as_vec3();
        if moved.is_finite() { moved.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::ZERO }.to_array()
    };
    positions.iter().map(moved).collect()
}

fn overdraw(mesh: &Mesh, triangles: &[[u32; 3]]) -> Option<Ratio> {
    if triangles.is_empty() || !mesh.vertices.has_positions() {
        return None;
    }
    let positions = in_unit_cube(mesh.vertices.positions(), triangles);
    let tested = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| Vec3::from(positions[vertex as usize]));
        let size = (a.max(b).max(c) - a.min(b).min(c)) * VIEW_PIXELS;
        f64::from(size.x * size.y + size.y * size.z + size.z * size.x)
    };
    if triangles.iter().map(tested).sum::<f64>() > MOST_PIXELS {
        return None;
    }
    let drawn = meshopt::analyze_overdraw_decoder(triangles.as_flattened(), &positions);
    let least = triangles.len() as f64;
    (drawn.pixels_covered > 0).then(|| Ratio { done: f64::from(drawn.overdraw) * least, least })
}

/// As if the attributes were interleaved.
fn fetch(mesh: &Mesh, triangles: &[[u32; 3]]) -> Option<Ratio> {
    let size = mesh.vertices.stride().min(MOST_VERTEX_BYTES);
    if triangles.is_empty() || size == 0 {
        return None;
    }
    let vertices = mesh.vertices.len();
    let mut is_used = vec![false; vertices];
    triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    let used = is_used.into_iter().filter(|&is_used| is_used);
    let fetched = |some: &[[u32; 3]]| {
        f64::from(meshopt::analyze_vertex_fetch(some.as_flattened(), vertices, size).bytes_fetched)
    };
    let done = triangles.chunks(MOST_FETCHED_TRIANGLES).map(fetched).sum();
    // Whole lines are fetched, which would otherwise count against a tiny mesh.
    Some(Ratio { done, least: (used.count() * size).next_multiple_of(CACHE_LINE) as f64 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Vertices;
    use crate::testing::list_mesh;

    fn costs(positions: Vec<Vec3>, triangles: &[[u32; 3]]) -> Costs {
        let mesh = list_mesh(Vertices::at(positions), triangles);
        Costs::new(&mesh, &Census::new(&mesh))
    }

    #[test]
    fn a_far_sheet_drawn_first_is_shaded_in_vain() {
        let sheet = |z| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner.with_z(z));
        let overdraw = |order| costs([sheet(0.0), sheet(1.0)].concat(), order).overdraw.get();
        assert_eq!(overdraw(&[[0, 1, 2], [3, 4, 5]]), Some(2.0));
        assert_eq!(overdraw(&[[3, 4, 5], [0, 1, 2]]), Some(1.0));
    }

    #[test]
    fn bad_indices_and_positions_stay_out_of_meshoptimizer() {
        let positions = vec![Vec3::ZERO, Vec3::X * 3e38, Vec3::Y * -3e38, Vec3::NAN];
        let costs = costs(positions, &[[0, 1, 2], [0, 1, 60_000], [0, 1, 3]]);
        assert_eq!(costs.overdraw.get(), Some(1.0));
        assert_eq!(costs.acmr_on(Gpu::Intel), Some(5.0));
    }

    #[test]
    fn overdraw_that_would_take_minutes_is_not_measured() {
        let costs = costs(vec![Vec3::X, Vec3::Y, Vec3::Z], &[[0, 1, 2]; 10_000]);
        assert!(costs.overdraw.get().is_none() && costs.fetch.get().is_some());
    }
}
