//! The sphere of rings, whose poles are whole rings of coincident vertices, and the sky dome.

use glam::DVec2;

use super::lathe::{self, Ring, turn};
use super::param::{LAYERS, RADIUS, SEAM, SLICES};
use super::{Builder, Recipe, Shape};
use crate::mesh::{Mesh, Topology};

pub const SPHERE: Recipe =
    Recipe { params: &[SLICES, LAYERS, RADIUS, SEAM], triangles, build: sphere };
pub const SKY_DOME: Recipe = Recipe { build: sky_dome, ..SPHERE };

fn triangles(shape: &Shape) -> u64 {
    lathe::triangles(shape, shape.count(&LAYERS).into())
}

/// The ring at a share of a full turn from the top.
pub fn ring(radius: f64, part: u32, whole: u32) -> Ring {
    let normal = DVec2::from(turn(part.into(), whole));
    Ring { point: normal * radius, normal }
}

fn sphere(shape: &Shape) -> Mesh {
    let layers = shape.count(&LAYERS);
    lathe::surface(
        shape,
        &Vec::from_iter((0..=layers).map(|i| ring(shape.length(&RADIUS), i, 2 * layers))),
    )
}

/// Rings run from the horizon up, which turns the sphere's pattern to face inward.
fn sky_dome(shape: &Shape) -> Mesh {
    let layers = shape.count(&LAYERS);
    let rings = (0..=layers).rev().map(|i| ring(shape.length(&RADIUS), i, 4 * layers));
    let rings = Vec::from_iter(rings.map(|ring| Ring { normal: -ring.normal, ..ring }));
    let mut builder = Builder::default();
    let indices = lathe::bands(&mut builder, shape, &rings);
    // The zenith is the top of the texture.
    for uv in &mut builder.uvs {
        uv.y = 1.0 - uv.y;
    }
    builder.finish_indexed(Topology::Strip, indices)
}
