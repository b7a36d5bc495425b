//! How far apart two corners may stand and still be the same.

use super::{Member, Version};
use crate::mesh::{Bounds, Scalar, Semantic};
use crate::named::named_enum;

/// Of the scene's diagonal. It covers text with few digits, and 14 bits where the format no longer
/// shows them.
const USUAL_SHARE: f64 = 1e-4;
/// Of its own diagonal, so that a large scene does not excuse the move of a small mesh.
const MOST_OF_A_MESH: f64 = 1e-3;
/// A baked transform is off by a few roundings of its largest coordinate.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// Rounding to a grid moves a point by up to half a cell's diagonal. This is a little more.
const REACH_OF_A_STEP: f64 = 0.9;
/// Whole numbers on a coarser grid than one of 8 bits were meant so, as voxels are.
const FEWEST_STEPS: f64 = 254.0;
/// Draco's default of 11 bits, for a mesh with too few vertices to show its grid.
const DRACO_STEPS: f64 = 2047.0;
/// Enough for two of them to lie one step apart.
const SAMPLED_VERTICES: usize = 10_000;

named_enum! {
    pub enum Basis {
        Size = "size", "a ten-thousandth of the scene's diagonal, or less in a small mesh";
        Precision = "precision", "the precision of 32-bit floats this far from the origin";
        Quantisation = "quantisation", "what the quantisation can explain";
        Given = "given", "as given";
        Capture = "capture", "as a capture's draws have no common scale";
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub distance: f64,
    pub basis: Basis,
    /// For even the smallest mesh.
    least: f64,
    /// What arithmetic alone explains, which may be more than `distance`.
    pub(super) tight: f64,
}

impl Tolerance {
    pub(super) fn between(versions: [&Version; 2], bounds: Bounds, given: Option<f64>) -> Self {
        let diagonal = bounds.diagonal();
        let farthest = if bounds.is_empty() {
            0.0
        } else {
            bounds.min.abs().max(bounds.max.abs()).max_element()
        };
        let coarsest = |version: &Version| {
            let steps = version.members.iter().map(step_of).filter(|step| step.is_finite());
            steps.fold(0.0, f64::max).min(diagonal / FEWEST_STEPS)
        };
        let rounding = ROUNDING * f64::from(farthest);
        let quantised = REACH_OF_A_STEP * (coarsest(versions[0]) + coarsest(versions[1]));
        let usual = USUAL_SHARE * diagonal;
        let (distance, basis) = match given {
            Some(given) => (given, Basis::Given),
            None if versions.iter().any(|own| own.is_captured) => (0.0, Basis::Capture),
            // A quantiser rounds the transforms too.
            None if quantised > 0.0 => (quantised + usual.max(rounding), Basis::Quantisation),
            None if rounding > usual => (rounding, Basis::Precision),
            None => (usual, Basis::Size),
        };
        let least = if basis == Basis::Size { rounding } else { distance };
        Self { distance, basis, least, tight: ROUNDING * diagonal }
    }

    /// For a mesh with this diagonal.
    pub(super) fn in_mesh(self, diagonal: f64) -> f64 {
        (MOST_OF_A_MESH * diagonal).max(self.least).min(self.distance)
    }
}

/// The step in the world of the grid that a mesh's positions were rounded to, or zero.
fn step_of(member: &Member) -> f64 {
    let Some(positions) = member.mesh.attribute(&Semantic::Position) else { return 0.0 };
    let (bounds, format) = (member.census.bounds, positions.format);
    let side = f64::from((bounds.max - bounds.min).max_element());
    let declared = match format.step(0) {
        Some(step) => step,
        None if format.scalar == Scalar::F16 => f64::from(
            bounds.min.abs().max(bounds.max.abs()).max_element() * half::f16::EPSILON.to_f32(),
        ),
        None if member.inventory.is_draco => side / DRACO_STEPS,
        None => return 0.0,
    };
    // Quantisers often use fewer bits than the format has.
    let step = match smallest_gap(member).filter(|&gap| gap <= side / FEWEST_STEPS) {
        Some(gap) if format.is_float32() => gap,
        gap => declared.max(gap.unwrap_or(0.0)),
    };
    let axes = member.placements.iter().flat_map(|own| [own.x_axis, own.y_axis, own.z_axis]);
    step * axes.map(|axis| axis.length()).fold(0.0, f64::max)
}

/// Between two different coordinates on one axis.
fn smallest_gap(member: &Member) -> Option<f64> {
    let positions = member.mesh.vertices.positions();
    let on = |axis: usize| {
        let mut values =
            Vec::from_iter(positions.iter().take(SAMPLED_VERTICES).map(|own| own[axis]));
        values.sort_by(f32::total_cmp);
        values.array_windows().map(|[a, b]| b - a).filter(|&gap| gap > 0.0).reduce(f32::min)
    };
    (0..3).filter_map(on).reduce(f32::min).map(f64::from)
}
