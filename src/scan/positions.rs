//! Chooses, among the columns of some rows, the one that holds positions.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::column::{Column, formats};
use super::fit::Fit;
use super::rows::Rows;
use super::sample::{Sample, turns};
use super::surface::size_of;
use crate::mesh::{ByteOrder, Scalar, VertexFormat};

/// Integers stay as they are stored: nothing in them tells their scale.
static FORMATS: LazyLock<Vec<VertexFormat>> = LazyLock::new(|| {
    formats(&[
        "float32x3",
        "sint16x3",
        "uint16x3",
        "float16x3",
        "sint8x3",
        "uint8x3",
        "sint32x3",
        "float64x3",
        "snorm10-10-10-2",
        "snorm11-11-10",
    ])
});
/// Of the columns of each rows, after a glimpse at all.
const JUDGED_IN_FULL: usize = 16;
/// The best by their surface alone, for which normals are then looked for.
const FINALISTS: usize = 6;
/// The best of those, whose near misses are tried too.
const LEADERS: usize = 3;

/// The same bytes as other numbers of the same size.
fn twins(column: Column) -> impl Iterator<Item = Column> {
    let is_alike =
        move |own: &&VertexFormat| own.size() == column.format.size() && !own.is_packed();
    FORMATS.iter().filter(is_alike).map(move |&format| Column { format, ..column })
}

/// Whether it is smaller, and above all its edges, than with the other signedness, under which
/// some would wrap around. Signed wins a tie.
fn has_right_sign(column: Column, bytes: &[u8], sample: &Sample) -> bool {
    let other = match column.format.scalar {
        _ if !column.is_integer() => return true,
        Scalar::I8 => Scalar::U8,
        Scalar::U8 => Scalar::I8,
        Scalar::I16 => Scalar::U16,
        Scalar::U16 => Scalar::I16,
        _ => return true,
    };
    let other = Column { format: VertexFormat::plain(other, 3), ..column };
    let [own, others] = [column, other].map(|column| {
        let at = |vertex: usize| column.at(bytes, vertex);
        let probes = sample.probes.iter().take(96);
        let squares = probes.map(|own| {
            8.0 * at(own.vertex).distance_squared(at(own.neighbour))
                + at(own.vertex).distance_squared(at(own.stranger))
        });
        squares.filter(|square| square.is_finite()).sum::<f32>()
    });
    own < others || own == others && column.format.scalar.is_signed()
}

/// The column moved by whole vertices to where its edges are shortest, if that is elsewhere. Rows
/// are found by their leading bytes, to which a grid looks the same a row on.
fn realigned(
    column: Column,
    bytes: &[u8],
    sample: &Sample,
    may_lie: impl Fn(Column) -> bool,
) -> Option<Column> {
    /// Bounds the work on a large mesh.
    const MOST_MEASURES: usize = 6_000_000;
    /// A mesh of repeated parts is about as good one part on.
    const LEAST_GAIN: f32 = 0.97;
    /// In sizes of the mesh, what an edge to junk counts for.
    const LONGEST_EDGE: f32 = 2.0;
    let size = size_of(column, bytes, sample)?;
    let moved = |shift: isize| {
        let offset = column.offset.checked_add_signed(shift * column.stride as isize)?;
        Some(Column { offset, ..column }).filter(|&own| may_lie(own))
    };
    let [back, on] =
        [-1, 1].map(|way| (1..sample.vertices as isize).map_while(|own| moved(way * own)).count());
    let first = moved(-(back as isize))?;
    let points =
        Vec::from_iter((0..back + on + sample.vertices).map(|own| first.at(bytes, own) / size));
    let mut sums = vec![0.0; back + on + 1];
    let edges = sample.triangles.iter().rev().copied().flat_map(turns);
    for [a, b, _] in edges.take((MOST_MEASURES / sums.len()).max(48)) {
        for (sum, (a, b)) in sums.iter_mut().zip(points[a..].iter().zip(&points[b..])) {
            *sum += a.distance_squared(*b).min(LONGEST_EDGE.powi(2));
        }
    }
    let best = (0..sums.len()).min_by(|&a, &b| sums[a].total_cmp(&sums[b]))?;
    (sums[best] < LEAST_GAIN * sums[back]).then(|| first.advanced(best))
}

fn sort(fits: &mut Vec<Fit>) {
    /// A sphere's normals are as good as its positions, which usually come first.
    const TIE: f32 = 0.02;
    fits.sort_by_key(|fit| ((fit.cost / TIE) as i32, fit.positions.offset));
    fits.dedup_by_key(|fit| fit.positions);
}

/// The best of some sorted fits, of which none is another moved by whole vertices. One that is so
/// moved reads junk at an end, which raises its cost, so those with the finest usual edge count too.
fn finalists(fits: &[Fit]) -> Vec<Fit> {
    let mut distinct: Vec<&Fit> = Vec::new();
    for fit in fits {
        if !distinct
            .iter()
            .any(|other| other.positions.is_shift_of(fit.positions, fit.surface.vertices))
        {
            distinct.push(fit);
        }
    }
    let mut rest = distinct.split_off(FINALISTS.min(distinct.len()));
    rest.retain(|fit| fit.surface.shapeliness > 0.2);
    rest.sort_by(|a, b| a.surface.usual_edge.total_cmp(&b.surface.usual_edge));
    distinct.into_iter().chain(rest.into_iter().take(LEADERS)).copied().collect()
}

/// The best first. `orders` are the likely ones, and `may_lie` says which bytes can be vertices.
pub fn fits(
    bytes: &[u8],
    sample: &Sample,
    rows: &[Rows],
    orders: &[ByteOrder],
    may_lie: impl Fn(Column) -> bool + Sync,
) -> Vec<Fit> {
    /// One byte on, the other order reads the same leading bytes.
    const OTHER_ORDER: f32 = 2.0;
    /// No more, since an edge across all of a box wraps around to nothing.
    const OTHER_SIGN: f32 = 0.7;
    let glimpse = sample.glimpse();
    let judged = |column: Column, sample: &Sample| {
        let is_likely = orders.contains(&column.order) || column.format.scalar.size() == 1;
        let fit = Fit::of(column, bytes, sample)?;
        Some(Fit { cost: fit.cost + if is_likely { 0.0 } else { OTHER_ORDER }, ..fit })
    };
    let of_rows = |&rows: &Rows| {
        let columns =
            Column::all_around(rows, &FORMATS, &super::ORDERS).filter(|&own| may_lie(own));
        let columns =
            columns.filter(|own| own.is_smooth(bytes, sample) || own.is_unbent(bytes, sample));
        let mut fits = Vec::from_iter(columns.filter_map(|column| judged(column, &glimpse)));
        sort(&mut fits);
        let rest = fits.split_off(JUDGED_IN_FULL.min(fits.len()));
        // Floats that are some vertices out read junk, which costs much.
        fits.extend(rest.into_iter().filter(|fit| fit.positions.format.is_float32()));
        Vec::from_iter(fits.into_iter().filter_map(|fit| judged(fit.positions, sample)))
    };
    let mut fits = rows.first().map(of_rows).unwrap_or_default();
    sort(&mut fits);
    if !fits.first().is_some_and(Fit::is_convincing) {
        fits.par_extend(rows.par_iter().skip(1).flat_map_iter(of_rows));
    }
    sort(&mut fits);
    fits = finalists(&fits);
    // Both stay, since a smaller mesh next to this one has shorter edges too.
    let moved = |fit: &Fit| judged(realigned(fit.positions, bytes, sample, &may_lie)?, sample);
    let moved: Vec<_> = fits.par_iter().filter_map(moved).collect();
    fits.extend(moved);
    sort(&mut fits);
    let twins = Vec::from_iter(fits.iter().take(LEADERS).flat_map(|fit| twins(fit.positions)));
    fits.extend(twins.into_iter().filter_map(|twin| judged(twin, sample)));
    sort(&mut fits);
    fits.par_iter_mut().for_each(|fit| {
        *fit = fit.with_normals(bytes, sample);
        fit.cost += if has_right_sign(fit.positions, bytes, sample) { 0.0 } else { OTHER_SIGN };
    });
    sort(&mut fits);
    fits
}
