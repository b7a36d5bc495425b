//! Meshes and comparisons that tests share.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;

use crate::analysis::Census;
use crate::assembly::{Assembly, repeats_index, rotated};
use crate::mesh::{Edit, IndexType, Mesh, Topology, Vertices};
use crate::named::Named;
use crate::shapes::{Range, Shape, ShapeKind, Value};

pub fn shape(source: &str) -> Mesh {
    let (kind, settings) = source.split_once(':').unwrap_or((source, ""));
    Shape::parse(ShapeKind::from_name(kind).unwrap(), settings).unwrap().build(None).unwrap()
}

pub fn random_shape(rng: &mut Rng, kind: ShapeKind) -> Shape {
    let mut shape = Shape::new(kind);
    for param in kind.params() {
        let value = match param.range {
            Range::Count { min, .. } => Value::Count(min + rng.u32(..9)),
            Range::Length { default, .. } => Value::Length(default * (0.7 + 0.6 * rng.f32())),
            Range::Choice(choices) => Value::Choice(choices[rng.usize(..choices.len())]),
            Range::File => continue,
        };
        shape.set(param, value);
    }
    shape
}

pub fn applied(mesh: &Mesh, edits: &[Edit]) -> Mesh {
    let mut mesh = mesh.clone();
    edits.iter().for_each(|edit| edit.apply(&mut mesh).unwrap());
    mesh
}

/// Triangles with three different corners, in an order that ignores rotation but not winding.
pub fn oriented(triangles: impl IntoIterator<Item = [u32; 3]>) -> Vec<[u32; 3]> {
    let mut triangles = Vec::from_iter(
        triangles.into_iter().filter(|&corners| !repeats_index(corners)).map(rotated),
    );
    triangles.sort_unstable();
    triangles
}

pub fn drawn(mesh: &Mesh) -> Vec<[u32; 3]> {
    oriented(Assembly::new(mesh).corners)
}

/// The real triangles as position bits, for meshes whose vertices were renumbered.
pub fn drawn_by_position(mesh: &Mesh) -> Vec<[[u32; 3]; 3]> {
    let bits = |corners| {
        mesh.vertices
            .triangle(corners)
            .unwrap()
            .map(|p: Vec3| (p + 0.0).to_array().map(f32::to_bits))
    };
    let lowest_first = |[a, b, c]: [[u32; 3]; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut triangles =
        Vec::from_iter(Census::new(mesh).real_triangles().map(bits).map(lowest_first));
    triangles.sort_unstable();
    triangles
}

pub fn list_mesh(vertices: Vertices, triangles: &[[u32; 3]]) -> Mesh {
    let mut mesh = Mesh::new("", vertices);
    mesh.add_indexed(
        Topology::List,
        IndexType::for_vertices(mesh.vertices.len()),
        triangles.as_flattened().to_vec(),
    );
    mesh
}

fn quad(rng: &mut Rng, [a, b, c, d]: [u32; 4], irregularity: f32) -> [[u32; 3]; 2] {
    if rng.f32() < irregularity { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
}

/// A closed, bumpy surface with mixed diagonals, facing outward.
pub fn torus(rng: &mut Rng, rings: u32, sides: u32) -> (Vertices, Vec<[u32; 3]>) {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (i, j) in (0..rings).flat_map(|i| (0..sides).map(move |j| (i, j))) {
        let u = TAU * i as f32 / rings as f32;
        let v = TAU * j as f32 / sides as f32;
        let tube = 0.9 + 0.1 * rng.f32();
        let reach = 3.0 + tube * v.cos();
        positions.push(Vec3::new(reach * u.sin(), tube * v.sin(), reach * u.cos()));
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
            .map(|(di, dj)| (i + di) % rings * sides + (j + dj) % sides);
        triangles.extend(quad(rng, corners, 0.3));
    }
    (Vertices::at(positions), triangles)
}

/// An open surface that faces up.
pub fn terrain(
    rng: &mut Rng,
    rows: u32,
    cols: u32,
    irregularity: f32,
) -> (Vertices, Vec<[u32; 3]>) {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (r, c) in (0..=rows).flat_map(|r| (0..=cols).map(move |c| (r, c))) {
        let mut jitter = || irregularity * (rng.f32() - 0.5);
        positions
            .push(Vec3::new(c as f32 + jitter(), 0.0, r as f32 + jitter()).with_y(0.6 * rng.f32()));
        let a = r * (cols + 1) + c;
        triangles.extend(
            (r < rows && c < cols)
                .then(|| quad(rng, [a, a + cols + 1, a + cols + 2, a + 1], irregularity))
                .into_iter()
                .flatten(),
        );
    }
    (Vertices::at(positions), triangles)
}
