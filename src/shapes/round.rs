//! The disc, torus and capsule: other profiles for the lathe.

use glam::{DVec2, DVec3};

use super::lathe::{self, Ring};
use super::param::{HEIGHT, LAYERS, Param, RADIUS, SEAM, SLICES};
use super::{Builder, Recipe, Shape, sphere};
use crate::mesh::Mesh;

const TUBE: Param = Param::length("tube", "Tube", "The tube's radius", 0.35);
const AROUND: Param = Param::count("layers", "Layers", "Bands around the tube", 3, 8);
const END_LAYERS: Param = Param::count("layers", "Layers", "Bands in each round end", 1, 4);
const STRAIGHT: Param = Param { help: "Length of the straight part", ..HEIGHT };

pub const DISC: Recipe =
    Recipe { params: &[SLICES, RADIUS], triangles: |s| s.count(&SLICES).into(), build: disc };
pub const TORUS: Recipe = Recipe {
    params: &[SLICES, AROUND, RADIUS, TUBE, SEAM],
    triangles: |shape| lathe::triangles(shape, shape.count(&LAYERS).into()),
    build: torus,
};
pub const CAPSULE: Recipe = Recipe {
    params: &[SLICES, END_LAYERS, RADIUS, STRAIGHT, SEAM],
    triangles: |shape| lathe::triangles(shape, 2 * u64::from(shape.count(&LAYERS)) + 1),
    build: capsule,
};

fn disc(shape: &Shape) -> Mesh {
    let mut builder = Builder::default();
    let fan =
        lathe::cap(&mut builder, shape.count(&SLICES), DVec2::X * shape.length(&RADIUS), DVec3::Y);
    Mesh { draws: vec![fan], ..builder.finish() }
}

fn moved(ring: Ring, by: DVec2) -> Ring {
    Ring { point: ring.point + by, ..ring }
}

fn torus(shape: &Shape) -> Mesh {
    let layers = shape.count(&LAYERS);
    let out = DVec2::X * shape.length(&RADIUS);
    let rings = (0..=layers).map(|i| moved(sphere::ring(shape.length(&TUBE), i, layers), out));
    lathe::surface(shape, &Vec::from_iter(rings))
}

fn capsule(shape: &Shape) -> Mesh {
    let layers = shape.count(&LAYERS);
    let up = DVec2::Y * shape.length(&HEIGHT) / 2.0;
    let end = |first: u32, by: DVec2| {
        (first..=first + layers)
            .map(move |i| moved(sphere::ring(shape.length(&RADIUS), i, 4 * layers), by))
    };
    lathe::surface(shape, &Vec::from_iter(end(0, up).chain(end(layers, -up))))
}
