//! Surfaces turned about the y axis. Column j stands at the angle 2 pi j / slices, at x = r sin, z
//! = r cos.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::param::{SEAM, SLICES};
use super::{Builder, Shape, append_strip};
use crate::mesh::{Draw, Mesh, Topology};

/// Sine and cosine of a share of a full turn. Whole turns and quarters are exact, so that seams and
/// poles coincide.
pub fn turn(part: f64, whole: u32) -> (f64, f64) {
    /// Above the rounding of a sine that should be 0, and far below that of the finest step.
    const ROUNDING: f64 = 1e-12;
    let (sin, cos) = (TAU * (part % f64::from(whole)) / f64::from(whole)).sin_cos();
    let exact = |x: f64| if x.abs() < ROUNDING { 0.0 } else { x };
    (exact(sin), exact(cos))
}

/// A point of the profile, as distance from the axis and height, turned to a column.
pub fn turned(point: DVec2, (sin, cos): (f64, f64)) -> DVec3 {
    DVec3::new(point.x * sin, point.y, point.x * cos)
}

pub struct Ring {
    pub point: DVec2,
    pub normal: DVec2,
}

/// Columns of vertices: one more than the slices when the seam is split.
pub fn columns(shape: &Shape) -> u32 {
    shape.count(&SLICES) + u32::from(shape.is(&SEAM, "split"))
}

/// The triangles of [`bands`], degenerates included.
pub fn triangles(shape: &Shape, bands: u64) -> u64 {
    2 * (u64::from(columns(shape)) + 1) * bands
}

/// Adds the rings' vertices and returns one strip over the bands between them.
pub fn bands(builder: &mut Builder, shape: &Shape, rings: &[Ring]) -> Vec<u32> {
    let slices = shape.count(&SLICES);
    let columns = columns(shape);
    let last = rings.len() as u32 - 1;
    let angles: Vec<_> = (0..columns).map(|j| turn(j.into(), slices)).collect();
    for (i, ring) in rings.iter().enumerate() {
        for (j, &angle) in angles.iter().enumerate() {
            let uv = [j as f64 / f64::from(slices), i as f64 / f64::from(last)];
            builder.push(turned(ring.point, angle), turned(ring.normal, angle), uv);
        }
    }
    let mut indices = Vec::new();
    for i in 0..last {
        let pair = |j: u32| [i * columns + j % columns, (i + 1) * columns + j % columns];
        append_strip(&mut indices, (0..=slices).flat_map(pair));
    }
    indices
}

pub fn surface(shape: &Shape, rings: &[Ring]) -> Mesh {
    let mut builder = Builder::default();
    let indices = bands(&mut builder, shape, rings);
    builder.finish_indexed(Topology::Strip, indices)
}

/// Adds a flat cap that faces along `facing`, which is y or -y, as an unindexed fan of its own
/// vertices.
pub fn cap(builder: &mut Builder, slices: u32, rim: DVec2, facing: DVec3) -> Draw {
    let centre = builder.push(DVec3::Y * rim.y, facing, [0.5, 0.5]) as usize;
    for step in 0..=slices {
        let angle = turn(f64::from(if facing.y > 0.0 { step } else { slices - step }), slices);
        builder.push(turned(rim, angle), facing, [angle.0 / 2.0 + 0.5, angle.1 / 2.0 + 0.5]);
    }
    Draw::new(Topology::Fan).over(centre..builder.positions.len())
}

/// The normal of the flat face after column `j` of a side whose smooth normal is `normal`.
pub fn face_normal(normal: DVec2, j: u32, slices: u32) -> DVec3 {
    // A face lies nearer the axis than its edges, by the cosine of half a step.
    let inset = turn(0.5, slices).1;
    turned(DVec2::new(normal.x, normal.y * inset), turn(f64::from(j) + 0.5, slices))
}
