//! Normals are the vectors of one length that stand upright on a surface.

use std::sync::LazyLock;

use glam::Vec3;

use super::column::{Column, formats};
use super::rows::Rows;
use super::sample::{Probe, Sample};
use super::surface::mean;
use crate::mesh::{Encoding, VertexFormat};

static FORMATS: LazyLock<Vec<VertexFormat>> = LazyLock::new(|| {
    formats(&[
        "float32x3",
        "float16x3",
        "snorm16x3",
        "snorm8x3",
        "unorm8x3*2-1",
        "unorm16x3*2-1",
        "snorm10-10-10-2",
        "unorm10-10-10-2*2-1",
        "snorm11-11-10",
        "sint16x3/4096",
        "sint16x3/16384",
        "sint8x3/64",
        "float64x3",
    ])
});
/// The mean cosine between a corner's normal and its triangle's. Noise has 0.5, and the smooth
/// normals of a coarse mesh 0.85.
const LEAST_AGREEMENT: f32 = 0.8;
/// Normals that are smoothed over sharp edges agree less, but still by this much beyond chance.
const LEAST_SMOOTHED_AGREEMENT: f32 = 0.6;
const LEAST_SMOOTHED_LEAD: f32 = 0.12;
/// This much more agreement than chance gives is full proof. On a plane, any constant would agree.
const FULL_LEAD: f32 = 0.2;
/// How far from 1 the length of a normal in six bits can be.
const LENGTH_TOLERANCE: f32 = 0.06;

/// The normals in or beside any of these rows, and from 0 to 1, how far they prove the positions.
pub fn find(
    bytes: &[u8],
    sample: &Sample,
    positions: Column,
    rows: &[Rows],
) -> Option<(Column, f32)> {
    let faces = faces(bytes, sample, positions);
    let is_unit = |column: Column, vertex: usize| {
        (column.at(bytes, vertex).length() - 1.0).abs() < LENGTH_TOLERANCE
    };
    let orders = [positions.order];
    let orders = if positions.format.scalar.size() == 1 { &super::ORDERS[..] } else { &orders };
    let columns = rows.iter().flat_map(|&rows| Column::all_around(rows, &FORMATS, orders));
    let rated = columns
        .filter(|column| !column.overlaps(positions, sample.vertices))
        .filter(|&column| {
            let first = sample.probes.iter().take(12).filter(|own| !is_unit(column, own.vertex));
            first.take(2).count() < 2
        })
        .filter_map(|column| {
            let Rating { agreement, by_chance, error } = rate(column, bytes, &faces)?;
            let is_coarse = matches!(column.format.encoding, Encoding::Packed(_));
            let rank = agreement - error - if is_coarse { 0.001 } else { 0.0 };
            let proof = agreement.powi(8) * ((agreement - by_chance) / FULL_LEAD).clamp(0.0, 1.0);
            let is_believed = proof > 0.01 || column.format.is_float32();
            let is_smoothed =
                agreement > by_chance + LEAST_SMOOTHED_LEAD && agreement > LEAST_SMOOTHED_AGREEMENT;
            (agreement > LEAST_AGREEMENT && is_believed || is_smoothed)
                .then_some((rank, column, proof))
        });
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, column, proof)| (column, proof))
}

/// Whether a column has some of its numbers from vectors that all have one length.
pub fn are_cut_into(bytes: &[u8], sample: &Sample, column: Column) -> bool {
    let size = column.format.scalar.size() as isize;
    let offsets = [-2, -1, 1, 2].into_iter().filter(|_| !column.format.is_packed());
    offsets.filter_map(|parts| column.offset.checked_add_signed(parts * size)).any(|offset| {
        let at = |probe: &Probe| Column { offset, ..column }.at(bytes, probe.stranger);
        let vectors = Vec::from_iter(sample.probes.iter().take(24).map(at));
        let length = mean(vectors.iter().map(|own| own.length())).unwrap_or(0.0);
        let is_as_long = |own: &&Vec3| (own.length() / length - 1.0).abs() < 0.02;
        let varies = vectors.iter().any(|own| own.distance(vectors[0]) > length / 2.0);
        varies && vectors.iter().filter(is_as_long).count() + 2 >= vectors.len()
    })
}

/// Whether a column points as normals do, whatever its length.
pub fn agree(bytes: &[u8], sample: &Sample, positions: Column, normals: Column) -> bool {
    let rated = rate(normals, bytes, &faces(bytes, sample, positions));
    rated.is_some_and(|rating| rating.agreement > LEAST_AGREEMENT)
}

/// The triangles that have an area, each with the way that it faces.
fn faces(bytes: &[u8], sample: &Sample, positions: Column) -> Vec<([usize; 3], Vec3)> {
    let facing = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|vertex| positions.at(bytes, vertex).as_dvec3());
        (b - a).cross(c - a).try_normalize().map(|facing| (*corners, facing.as_vec3()))
    };
    sample.triangles.iter().filter_map(facing).collect()
}

struct Rating {
    agreement: f32,
    /// The agreement with other triangles than their own.
    by_chance: f32,
    /// In their length.
    error: f32,
}

fn rate(column: Column, bytes: &[u8], faces: &[([usize; 3], Vec3)]) -> Option<Rating> {
    let corners = faces.iter().flat_map(|(corners, facing)| corners.map(|own| (own, *facing)));
    let (normals, facings): (Vec<_>, Vec<_>) =
        corners.map(|(vertex, facing)| (column.at(bytes, vertex), facing)).unzip();
    // A strip's triangles face either way until its parity is known.
    let cosine = |(normal, facing): (&Vec3, &Vec3)| normal.normalize_or_zero().dot(*facing).abs();
    Some(Rating {
        agreement: mean(normals.iter().zip(&facings).map(cosine))?,
        by_chance: mean(normals.iter().zip(facings.iter().rev()).map(cosine))?,
        error: mean(normals.iter().map(|normal| (normal.length() - 1.0).abs().min(1.0)))?,
    })
}
