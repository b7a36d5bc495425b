//! Spheres made by cutting each face of an octahedron or icosahedron into rows of triangles.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::lathe::{turn, turned};
use super::param::RADIUS;
use super::{Builder, Param, Range, Recipe, Shape};
use crate::mesh::{Mesh, Topology};

const DIVISIONS: Param = Param {
    name: "divisions",
    label: "Divisions",
    help: "Pieces that each edge of the solid is cut into",
    range: Range::Count { min: 1, slider: 48, max: 10_000, default: 4 },
};

pub const OCTASPHERE: Recipe = Recipe {
    params: &[DIVISIONS, RADIUS],
    triangles: |shape| triangles(shape, 8),
    build: |shape| subdivide(shape, &octahedron()),
};
pub const ICOSPHERE: Recipe = Recipe {
    params: &[DIVISIONS, RADIUS],
    triangles: |shape| triangles(shape, 20),
    build: |shape| subdivide(shape, &icosahedron()),
};

fn triangles(shape: &Shape, faces: u64) -> u64 {
    let divisions = u64::from(shape.count(&DIVISIONS));
    faces * divisions * (divisions + 5)
}

fn octahedron() -> Vec<[DVec3; 3]> {
    let at = |j: u32| turned(DVec2::X, turn(j.into(), 4));
    (0..4).flat_map(|j| [[DVec3::Y, at(j), at(j + 1)], [-DVec3::Y, at(j + 1), at(j)]]).collect()
}

/// Two poles, and ten corners between them that lie high and low by turns.
fn icosahedron() -> Vec<[DVec3; 3]> {
    let at = |j: u32| {
        turned(DVec2::new(2.0, 1.0 - f64::from(j % 2 * 2)).normalize(), turn(j.into(), 10))
    };
    let segment = |j: u32| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| at(j + step));
        [[DVec3::Y, a, c], [a, b, c], [c, b, d], [-DVec3::Y, d, b]]
    };
    (0..10).step_by(2).flat_map(segment).collect()
}

/// One stitched strip with a run for each row of each face.
fn subdivide(shape: &Shape, faces: &[[DVec3; 3]]) -> Mesh {
    let n = shape.count(&DIVISIONS);
    let mut builder = Builder::default();
    let mut on_edges = HashMap::new();
    let mut indices: Vec<u32> = Vec::new();
    for &[a, b, c] in faces {
        let mut vertex = |row: u32, column: u32| {
            let weights = [n - row, row - column, column];
            // On an edge one weight is zero, so the sum has the same bits from either face.
            let [wa, wb, wc] = weights.map(f64::from);
            let normal = (a * wa + b * wb + c * wc).normalize() + 0.0;
            let uv = [(normal.x.atan2(normal.z) / TAU).rem_euclid(1.0), normal.y.acos() / PI];
            let mut push = || builder.push(normal * shape.length(&RADIUS), normal, uv);
            if weights.contains(&0) {
                *on_edges.entry(normal.to_array().map(f64::to_bits)).or_insert_with(push)
            } else {
                push()
            }
        };
        let mut above = vec![vertex(0, 0)];
        for row in 1..=n {
            let below: Vec<u32> = (0..=row).map(|column| vertex(row, column)).collect();
            let start = below[row as usize];
            // Every row has an odd length, so each join needs a parity pad.
            if let Some(&last) = indices.last() {
                indices.extend([last, last, start]);
            }
            indices.push(start);
            indices.extend(above.iter().zip(&below).rev().flat_map(|(&up, &down)| [up, down]));
            above = below;
        }
    }
    builder.finish_indexed(Topology::Strip, indices)
}
