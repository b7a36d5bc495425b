//! Texture coordinates are the pairs that lay a surface flat with the least distortion.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::column::{Column, formats};
use super::rows::Rows;
use super::sample::Sample;
use super::surface::{mean, median, size_of};
use crate::mesh::{Scalar, VertexFormat};

static FORMATS: LazyLock<Vec<VertexFormat>> =
    LazyLock::new(|| formats(&["float32x2", "float16x2", "uint16x2", "sint16x2", "unorm8x2"]));
/// As integers, unwrapped meshes cost under 1, projected ones up to 2, and colours over 3.
pub const HIGHEST_COST: f32 = 2.6;
/// In a stream of their own, where far more bytes could pass for them.
pub const HIGHEST_COST_APART: f32 = 1.6;

/// The likeliest uvs in or beside any of these rows, clear of the `taken` columns, of which the
/// first is the positions.
pub fn find(
    bytes: &[u8],
    sample: &Sample,
    taken: &[Column],
    rows: &[Rows],
    highest_cost: f32,
) -> Option<Column> {
    let positions = taken[0];
    let triangles = triangles(bytes, sample, positions)?;
    let wide = taken.iter().find(|column| column.format.scalar.size() > 1);
    let orders = wide.map_or(super::ORDERS.to_vec(), |column| vec![column.order]);
    let columns = rows.iter().flat_map(|&rows| Column::all_around(rows, &FORMATS, &orders));
    let rated = columns
        .filter(|&column| taken.iter().all(|own| !own.overlaps(column, sample.vertices)))
        .filter(|column| column.format.is_float32() || column.is_smooth(bytes, sample))
        .filter_map(|column| Some((cost(column, bytes, sample, &triangles)?, column)));
    let (cost, column) = rated.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (cost < highest_cost).then(|| scaled(column, bytes, sample))
}

/// Whether a column could be uvs, though poor ones.
pub fn are_likely(bytes: &[u8], sample: &Sample, positions: Column, uvs: Column) -> bool {
    let Some(triangles) = triangles(bytes, sample, positions) else { return true };
    cost(uvs, bytes, sample, &triangles).is_some_and(|cost| cost < HIGHEST_COST + 1.0)
}

/// The corners of each, as vertices and as places on a surface of size 1.
type Triangle = ([usize; 3], [Vec3; 3]);

fn triangles(bytes: &[u8], sample: &Sample, positions: Column) -> Option<Vec<Triangle>> {
    let size = size_of(positions, bytes, sample)?;
    let placed = |own: &[usize; 3]| (*own, own.map(|vertex| positions.at(bytes, vertex) / size));
    Some(sample.triangles.iter().map(placed).collect())
}

fn cost(column: Column, bytes: &[u8], sample: &Sample, triangles: &[Triangle]) -> Option<f32> {
    /// Of floats, from a corner of an atlas to a road that repeats its texture.
    const LIKELY_SIZES: std::ops::Range<f32> = 0.01..64.0;
    let size = size_of(column, bytes, sample)?;
    if column.format.scalar.is_float() && !LIKELY_SIZES.contains(&size) {
        return None;
    }
    let (mut scales, mut squashes, mut jumps) = (Vec::new(), Vec::new(), Vec::new());
    for (corners, [a, b, c]) in triangles {
        let [p, q, r] = corners.map(|vertex| column.at(bytes, vertex).truncate() / size);
        let Some([most, least]) = stretches([*b - *a, *c - *a], [q - p, r - p]) else { continue };
        jumps.push(if most.is_finite() { most.min(64.0) } else { 64.0 });
        scales.push(most.max(1e-3).log2());
        squashes.push(if most > 0.0 { 1.0 - least / most } else { 1.0 });
    }
    let usual = median(scales.iter().copied())?;
    let unevenness = mean(scales.iter().map(|scale| (scale - usual).abs().min(8.0)))?;
    let squash = mean(squashes.iter().map(|squash| squash.min(1.0)))?;
    // One of the two numbers alone is as smooth as both, and lays nothing flat. But floats may
    // pick colours from a palette, with each face at one point.
    if squash > 0.9 {
        let mut all = sample.triangles.iter().map(|own| column.at(bytes, own[0]).truncate());
        let is_in_texture =
            |uv: Vec2| uv.cmpgt(Vec2::splat(1e-3)).all() && uv.cmplt(Vec2::ONE).all();
        let is_palette = column.format.is_float32() && all.all(is_in_texture);
        return is_palette.then_some(HIGHEST_COST - 0.1);
    }
    let oddness = match column.format.scalar {
        Scalar::F32 => -1.5,
        Scalar::F16 => -0.6,
        Scalar::U8 => 0.5,
        _ => 0.0,
    } + if column.is_aligned() { 0.0 } else { 0.3 };
    Some(unevenness + 2.0 * squash + mean(jumps)?.max(1.0).log2() / 2.0 + oddness)
}

/// How much a triangle's mapping stretches it at most and at least. None if it has no area.
fn stretches([first, second]: [Vec3; 2], [first_uv, second_uv]: [Vec2; 2]) -> Option<[f32; 2]> {
    let along = first.try_normalize()?;
    let height = Some(second.reject_from_normalized(along).length()).filter(|&own| own > 1e-7)?;
    let x = first_uv / first.length();
    let y = (second_uv - x * second.dot(along)) / height;
    let [turning, mirroring] = [(x + y.perp()).length() / 2.0, (x - y.perp()).length() / 2.0];
    Some([turning + mirroring, (turning - mirroring).abs()])
}

/// Integers as the fixed point under which they just fill a texture.
fn scaled(column: Column, bytes: &[u8], sample: &Sample) -> Column {
    /// Islands may hang over the edge by this factor.
    const OVERHANG: f32 = 1.1;
    if !column.is_integer() {
        return column;
    }
    let corners = sample.triangles.as_flattened().iter();
    let largest = corners.map(|&own| column.at(bytes, own).abs().max_element()).fold(1.0, f32::max);
    let format = match ((largest / OVERHANG).log2().ceil(), column.format.scalar) {
        (15.0.., Scalar::U16) if largest > 32767.0 => VertexFormat::normalised(Scalar::U16, 2),
        (15.0.., _) => VertexFormat::normalised(Scalar::I16, 2),
        (bits, _) => VertexFormat::fixed(Scalar::I16, 2, f64::from(-bits).exp2()),
    };
    Column { format, ..column }
}
