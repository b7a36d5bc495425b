//! With the positions known: the normals and uvs, among them or in streams beside them.

use std::cell::LazyCell;
use std::ops::Range;

use super::column::Column;
use super::fit::Fit;
use super::rows::{self, Place, Rows};
use super::sample::Sample;
use super::{normals, uvs};
use crate::mesh::Semantic;
use crate::progress::Progress;

/// Bytes for each vertex that the other streams may take, and so the longest stride of one.
pub const REACH: usize = 32;

/// The positions first. Other streams may lie in `areas`.
pub fn find(
    bytes: &[u8],
    sample: &Sample,
    fit: Fit,
    areas: &[Range<usize>],
    fits: impl Fn(&Column) -> bool,
    progress: &Progress,
) -> Vec<(Semantic, Column)> {
    let positions = fit.positions;
    let streams = LazyCell::new(|| {
        let places =
            |stride| areas.iter().map(move |area| Place::within(area.clone(), stride, sample));
        let places = Vec::from_iter(rows::strides(REACH).into_iter().flat_map(places));
        rows::likeliest(bytes, sample, &places, progress).unwrap_or_default()
    });
    let apart = |taken: &[Column]| {
        let adjoining = taken.iter().flat_map(|column| adjoining(*column, sample.vertices));
        Vec::from_iter(adjoining.filter(|_| !areas.is_empty()).chain(streams.iter().copied()))
    };
    let in_streams = || Some(normals::find(bytes, sample, positions, &apart(&[positions]))?.0);
    let normals = fit.normals.or_else(in_streams).filter(&fits);
    let taken = Vec::from_iter([positions].into_iter().chain(normals));
    let own_rows = Vec::from_iter(taken.iter().map(|column| column.rows()));
    let uvs = uvs::find(bytes, sample, &taken, &own_rows, uvs::HIGHEST_COST)
        .or_else(|| uvs::find(bytes, sample, &taken, &apart(&taken), uvs::HIGHEST_COST_APART))
        .filter(&fits);
    let all =
        [(Semantic::Position, Some(positions)), (Semantic::Normal, normals), (Semantic::UVS, uvs)];
    all.into_iter().filter_map(|(semantic, column)| Some((semantic, column?))).collect()
}

/// The streams that would start where a column ends, or end where it starts. On a regular mesh
/// the votes cannot tell them from the same a row on.
fn adjoining(column: Column, vertices: usize) -> impl Iterator<Item = Rows> {
    const USUAL_STRIDES: [usize; 5] = [3, 4, 6, 8, 12];
    USUAL_STRIDES.into_iter().flat_map(move |stride| {
        let offsets =
            [Some(column.advanced(vertices).offset), column.offset.checked_sub(vertices * stride)];
        offsets.into_iter().flatten().map(move |offset| Rows { offset, stride })
    })
}
