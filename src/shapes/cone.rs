//! The cone and the n-sided pyramid: a side list with an apex for each slice, and a base fan.

use glam::{DVec2, DVec3};

use super::lathe::{self, turn, turned};
use super::param::{FLAT, HEIGHT, RADIUS, SEAM, SHADING, SLICES, sides};
use super::{Builder, Recipe, Shape};
use crate::mesh::{Mesh, Topology};

pub const CONE: Recipe = Recipe {
    params: &[SLICES, RADIUS, HEIGHT, SEAM, SHADING],
    triangles: |shape| 2 * u64::from(shape.count(&SLICES)),
    build,
};
pub const N_PYRAMID: Recipe = Recipe { params: &[sides(5), RADIUS, HEIGHT, SEAM, FLAT], ..CONE };

fn build(shape: &Shape) -> Mesh {
    let slices = shape.count(&SLICES);
    let radius = shape.length(&RADIUS);
    let height = shape.length(&HEIGHT);
    let apex = DVec3::Y * height / 2.0;
    let rim = DVec2::new(radius, -height / 2.0);
    let normal = DVec2::new(height, radius);
    let u = |column: f64| column / f64::from(slices);

    let mut builder = Builder::default();
    let mut side = Vec::new();
    if shape.is(&SHADING, "flat") {
        for j in 0..slices {
            let normal = lathe::face_normal(normal, j, slices);
            let column = f64::from(j);
            side.push(builder.push(apex, normal, [u(column + 0.5), 0.0]));
            side.extend(
                [column, column + 1.0]
                    .map(|c| builder.push(turned(rim, turn(c, slices)), normal, [u(c), 1.0])),
            );
        }
    } else {
        let columns = lathe::columns(shape);
        for column in (0..columns).map(f64::from) {
            let angle = turn(column, slices);
            builder.push(apex, turned(normal, angle), [u(column), 0.0]);
            builder.push(turned(rim, angle), turned(normal, angle), [u(column), 1.0]);
        }
        side.extend((0..slices).flat_map(|j| [2 * j, 2 * j + 1, (2 * j + 3) % (2 * columns)]));
    }
    let base = lathe::cap(&mut builder, slices, rim, -DVec3::Y);
    let mut mesh = builder.finish_indexed(Topology::List, side);
    mesh.draws.push(base);
    mesh
}
