//! With the positions known: the normals and uvs, among them or in streams beside them.

use std::cell::LazyCell;
use std::ops::Range;

use super::column::Column;
use super::positions::Fit;
use super::rows::{self, Place};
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
    let in_streams = || Some(normals::find(bytes, sample, positions, &streams)?.0);
    let normals = fit.normals.or_else(in_streams).filter(&fits);
    let taken = Vec::from_iter([positions].into_iter().chain(normals));
    let own_rows = Vec::from_iter(taken.iter().map(|column| column.rows()));
    let uvs = uvs::find(bytes, sample, &taken, &own_rows, uvs::HIGHEST_COST)
        .or_else(|| uvs::find(bytes, sample, &taken, &streams, uvs::HIGHEST_COST_APART))
        .filter(&fits);
    let all =
        [(Semantic::Position, Some(positions)), (Semantic::Normal, normals), (Semantic::UVS, uvs)];
    all.into_iter().filter_map(|(semantic, column)| Some((semantic, column?))).collect()
}
