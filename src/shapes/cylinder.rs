//! The cylinder and its presets: a side strip, a top fan and a bottom fan.

use glam::{DVec2, DVec3};

use super::lathe::{self, Ring, turn, turned};
use super::param::{FLAT, HEIGHT, Param, RADIUS, Range, SEAM, SHADING, SLICES, sides};
use super::{Builder, Recipe, Shape, ShapeKind, append_strip};
use crate::mesh::{Mesh, Topology};

const LAYERS: Param = Param::count("layers", "Layers", "Bands from top to bottom", 1, 1);
pub const TOP_RADIUS: Param = Param {
    name: "top_radius",
    label: "Top radius",
    help: "Radius of the top cap; it follows the radius until it is set",
    range: Range::Length { zero: true, slider: 4.0, default: 1.0 },
};

pub const CYLINDER: Recipe = Recipe {
    params: &[SLICES, LAYERS, RADIUS, TOP_RADIUS, HEIGHT, SEAM, SHADING],
    triangles,
    build,
};
pub const FRUSTUM: Recipe = CYLINDER;
pub const PRISM: Recipe =
    Recipe { params: &[sides(6), LAYERS, RADIUS, TOP_RADIUS, HEIGHT, SEAM, FLAT], ..CYLINDER };
pub const PYRAMID_FRUSTUM: Recipe =
    Recipe { params: &[sides(4), LAYERS, RADIUS, TOP_RADIUS, HEIGHT, SEAM, FLAT], ..CYLINDER };

pub fn default_top_radius(shape: &Shape) -> f32 {
    let narrows = matches!(shape.kind, ShapeKind::Frustum | ShapeKind::PyramidFrustum);
    shape.length(&RADIUS) as f32 * if narrows { 0.5 } else { 1.0 }
}

fn triangles(shape: &Shape) -> u64 {
    lathe::triangles(shape, shape.count(&LAYERS).into()) + 2 * u64::from(shape.count(&SLICES))
}

pub fn vertices(shape: &Shape) -> u64 {
    let slices = u64::from(shape.count(&SLICES));
    let columns =
        if shape.is(&SHADING, "flat") { 2 * slices } else { lathe::columns(shape).into() };
    columns * (u64::from(shape.count(&LAYERS)) + 1) + 2 * (slices + 2)
}

fn build(shape: &Shape) -> Mesh {
    let slices = shape.count(&SLICES);
    let layers = shape.count(&LAYERS);
    let height = shape.length(&HEIGHT);
    let top = DVec2::new(shape.length(&TOP_RADIUS), height / 2.0);
    let bottom = DVec2::new(shape.length(&RADIUS), -height / 2.0);
    let normal = DVec2::new(height, bottom.x - top.x);
    let rings = Vec::from_iter(
        (0..=layers).map(|i| Ring { point: top.lerp(bottom, i as f64 / layers as f64), normal }),
    );

    let mut builder = Builder::default();
    let side = if shape.is(&SHADING, "flat") {
        flat_side(&mut builder, slices, &rings)
    } else {
        lathe::bands(&mut builder, shape, &rings)
    };
    let caps = [
        lathe::cap(&mut builder, slices, top, DVec3::Y),
        lathe::cap(&mut builder, slices, bottom, -DVec3::Y),
    ];
    let mut mesh = builder.finish_indexed(Topology::Strip, side);
    mesh.draws.extend(caps);
    mesh
}

/// Each face is a strip of its own vertices, from top to bottom.
fn flat_side(builder: &mut Builder, slices: u32, rings: &[Ring]) -> Vec<u32> {
    let mut indices = Vec::new();
    for j in 0..slices {
        let first = builder.positions.len() as u32;
        for (i, ring) in rings.iter().enumerate() {
            for column in [j + 1, j].map(f64::from) {
                let uv = [column / f64::from(slices), i as f64 / (rings.len() - 1) as f64];
                builder.push(
                    turned(ring.point, turn(column, slices)),
                    lathe::face_normal(ring.normal, j, slices),
                    uv,
                );
            }
        }
        append_strip(&mut indices, first..builder.positions.len() as u32);
    }
    indices
}
