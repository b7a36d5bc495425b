//! A closed pyramid in one strip of eight indices.

use glam::DVec3;

use super::{Builder, Param, Recipe, Shape};
use crate::assembly::assemble;
use crate::mesh::{Draw, Mesh, Stream, Topology};

const WIDTH: Param = Param::length("width", "Width", "Side of the square base", 12.0);
const HEIGHT: Param = Param::length("height", "Height", "Height of the apex above the base", 8.0);
const STRIP: [u32; 8] = [0, 1, 2, 3, 0, 4, 1, 3];

pub const PYRAMID: Recipe = Recipe { params: &[WIDTH, HEIGHT], triangles: |_| 6, build };

fn build(shape: &Shape) -> Mesh {
    let half = shape.length(&WIDTH) / 2.0;
    let mut builder = Builder::default();
    // The texture is laid on from above.
    builder.push(DVec3::Y * shape.length(&HEIGHT), DVec3::Y, [0.5, 0.5]);
    for [x, z] in [[1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
        builder.push(DVec3::new(x, 0.0, z) * half, DVec3::Y, [x / 2.0 + 0.5, z / 2.0 + 0.5]);
    }
    let mut triangles = Vec::new();
    let stream = Stream::new(&Draw::new(Topology::Strip), Some(&STRIP), builder.positions.len());
    assemble(&stream, Topology::Strip, 0..STRIP.len(), &mut triangles);
    builder.average_normals(triangles.into_iter());
    builder.finish_indexed(Topology::Strip, STRIP.to_vec())
}
