//! Warnings and notes, for a mesh whose errors are mended.

mod attributes;
mod buffers;
mod edges;
mod materials;
mod skin;
#[cfg(test)]
mod tests;
mod winding;
pub mod wrecks;

use rayon::prelude::*;

use super::judge::judged;
use super::surface::Surface;
use super::{Finding, Severity};

/// Warnings first.
const CHECKS: &[fn(&Surface) -> Option<Finding>] = &[
    edges::collinear_joins,
    edges::stray_triangles,
    winding::mixed,
    winding::reversed_part,
    edges::duplicate_triangles,
    edges::non_manifold,
    buffers::incomplete_primitives,
    buffers::list_degenerates,
    attributes::normals_not_unit,
    attributes::normals_reversed,
    attributes::non_finite,
    skin::joints_out_of_range,
    skin::weights_not_one,
    materials::missing_textures,
    buffers::zero_area,
    attributes::duplicate_vertices,
    buffers::unused_vertices,
    edges::open,
    attributes::uv_seam,
    buffers::wider_than_needed,
];

pub fn all(surface: &Surface) -> Vec<Finding> {
    let found = CHECKS.par_iter().filter_map(|check| check(surface));
    // A warning is true whether or not its repair would do good. No note's changes what is drawn.
    let with_safe_repair = |finding: Finding| match finding.code.severity() {
        Severity::Note => finding,
        _ => judged(surface, finding.clone()).unwrap_or(Finding { repair: None, ..finding }),
    };
    found.map(with_safe_repair).collect()
}
