//! One cube from 8, 24 or 36 vertices.

use std::sync::Arc;

use glam::DVec3;

use super::{Builder, Param, Range, Recipe, Shape};
use crate::mesh::{Draw, Mesh, Topology};

const SIZE: Param = Param::length("size", "Size", "Length of an edge", 2.0);
const VERTICES: Param = Param {
    name: "vertices",
    label: "Vertices",
    help: "8 share normals and uvs between faces, 24 give each face its own, and 36 need no \
        indices",
    range: Range::Choice(&["24", "8", "36"]),
};

pub const CUBE: Recipe = Recipe { params: &[VERTICES, SIZE], triangles: |_| 12, build };

/// Each face's normal, and which way is up when it is seen from outside.
const FACES: [(DVec3, DVec3); 6] = [
    (DVec3::Z, DVec3::Y),
    (DVec3::X, DVec3::Y),
    (DVec3::NEG_Z, DVec3::Y),
    (DVec3::NEG_X, DVec3::Y),
    (DVec3::Y, DVec3::NEG_Z),
    (DVec3::NEG_Y, DVec3::Z),
];

fn build(shape: &Shape) -> Mesh {
    let half = shape.length(&SIZE) / 2.0;
    let shares_corners = shape.is(&VERTICES, "8");
    let mut builder = Builder::default();
    let mut indices = Vec::new();
    for (normal, up) in FACES {
        let quad = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| {
            let corner = normal + up.cross(normal) * x + up * y;
            let known = builder
                .positions
                .iter()
                .position(|&p| shares_corners && p == (corner * half).as_vec3());
            let normal = if shares_corners { corner } else { normal };
            known.map_or_else(
                || builder.push(corner * half, normal, [0.5 + x / 2.0, 0.5 - y / 2.0]),
                |i| i as u32,
            )
        });
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| quad[corner]));
    }
    if !shape.is(&VERTICES, "36") {
        return builder.finish_indexed(Topology::List, indices);
    }
    let mut vertices = builder.finish().vertices.gather(&indices);
    vertices.origins = None;
    Mesh { vertices: Arc::new(vertices), draws: vec![Draw::new(Topology::List)], ..Mesh::default() }
}
