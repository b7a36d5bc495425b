//! The calls into meshoptimizer. It reads out of bounds on a bad index, so none gets this far.

use glam::Vec3;
use rayon::prelude::*;

use super::Join;
use super::batch::CUT;
use crate::analysis::costs::in_unit_cube;

type Optimiser = fn(&[u32], usize) -> Vec<u32>;

fn is_in_range(corners: &[u32; 3], vertex_count: usize) -> bool {
    corners.iter().all(|&vertex| (vertex as usize) < vertex_count)
}

/// Above this, a vertex makes meshoptimizer's optimisers quadratic.
const MOST_VALENCE: u32 = 2000;

/// For each triangle, whether it is safe and quick to optimise.
fn is_ordinary(triangles: &[[u32; 3]], vertex_count: usize) -> impl Fn(&[u32; 3]) -> bool + use<> {
    let mut valence = vec![0u32; vertex_count];
    let placed = triangles.iter().filter(|corners| is_in_range(corners, vertex_count));
    placed.flatten().for_each(|&vertex| valence[vertex as usize] += 1);
    move |corners| {
        is_in_range(corners, vertex_count)
            && corners.iter().all(|&v| valence[v as usize] <= MOST_VALENCE)
    }
}

/// Optimises the ordinary triangles. The rest follow in their own order, which for a fan is the
/// best there is.
fn reordered(triangles: &[[u32; 3]], vertex_count: usize, optimise: Optimiser) -> Vec<[u32; 3]> {
    let (ordinary, rest): (Vec<[u32; 3]>, Vec<[u32; 3]>) =
        triangles.iter().copied().partition(is_ordinary(triangles, vertex_count));
    [optimise(ordinary.as_flattened(), vertex_count).as_chunks().0, &rest].concat()
}

pub fn cache_order(triangles: Vec<[u32; 3]>, vertex_count: usize) -> Vec<[u32; 3]> {
    reordered(&triangles, vertex_count, meshopt::optimize_vertex_cache)
}

/// Reorders the patches of a cache order so that those which face outward come first.
pub fn overdraw_order(cached: Vec<[u32; 3]>, positions: &[Vec3]) -> Vec<[u32; 3]> {
    /// The ACMR that it may give up for smaller patches, as meshoptimizer recommends.
    const ACMR_GROWTH: f32 = 1.05;
    let (mut placed, rest): (Vec<[u32; 3]>, Vec<[u32; 3]>) =
        cached.into_iter().partition(|corners| is_in_range(corners, positions.len()));
    let positions = in_unit_cube(positions, &placed);
    meshopt::optimize_overdraw_in_place_decoder(placed.as_flattened_mut(), &positions, ACMR_GROWTH);
    placed.extend(rest);
    placed
}

/// The shortest of its strips in source order and after each optimiser; None if an index is out of
/// range.
pub fn best_strip(triangles: &[[u32; 3]], vertex_count: usize, join: Join) -> Option<Vec<u32>> {
    if !triangles.iter().all(|corners| is_in_range(corners, vertex_count)) {
        return None;
    }
    let restart = if join == Join::Restart { CUT } else { 0 };
    let orders: [Optimiser; 3] =
        [meshopt::optimize_vertex_cache_strip, meshopt::optimize_vertex_cache, |indices, _| {
            indices.to_vec()
        }];
    let strip = |optimise| {
        meshopt::stripify(
            reordered(triangles, vertex_count, optimise).as_flattened(),
            vertex_count,
            restart,
        )
        .ok()
    };
    orders.into_par_iter().filter_map(strip).min_by_key(Vec::len)
}
