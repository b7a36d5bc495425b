//! Whether the bytes around some declared positions make a far better surface when they are read
//! another way.

use std::ops::Range;

use super::column::Column;
use super::fit::Fit;
use super::positions;
use super::rows::{self, Place};
use super::sample::Sample;
use crate::mesh::{ByteOrder, VertexFormat};
use crate::named::Named;
use crate::progress::{Cancelled, Progress};
use crate::words::{counted, listed};

pub const LONGEST_STRIDE: usize = 256;
/// With fewer, some other reading makes a surface by chance.
const FEWEST_VERTICES: usize = 20;
/// By how much of a surface's cost the other reading must win. It is edges a quarter as long.
const MARGIN: f32 = 2.0;
/// What each thing that the declaration would have wrong adds to a reading's cost.
const EACH_SLIP: f32 = 1.2;

/// A declared column and the right one. Both are of vertex 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub declared: Column,
    pub right: Column,
}

/// `starts` is where vertex 0 may lie.
pub fn of_positions(
    bytes: &[u8],
    sample: &Sample,
    declared: Column,
    starts: Range<usize>,
    progress: &Progress,
) -> Result<Option<Correction>, Cancelled> {
    if sample.vertices < FEWEST_VERTICES {
        return Ok(None);
    }
    let own = declared.advanced(sample.lowest);
    let own = Fit::of(own, bytes, sample).map(|fit| fit.with_normals(bytes, sample));
    let is_whole = own.is_some_and(|own| own.surface.unreadable == 0.0);
    if is_whole && own.is_some_and(|own| own.is_proven && own.surface.is_even()) {
        return Ok(None);
    }
    let starts_at = |stride: usize| {
        let room = bytes.len().saturating_sub((sample.vertices - 1) * stride);
        Place {
            stride,
            starts: starts.start + sample.lowest * stride
                ..room.min(starts.end + (sample.lowest + 1) * stride),
        }
    };
    let places = Vec::from_iter(rows::strides(LONGEST_STRIDE).into_iter().map(starts_at));
    let likeliest = rows::likeliest(bytes, sample, &places, progress)?;
    // Most mistakes leave the start about right.
    let strides = likeliest.iter().take(2).map(|rows| rows.stride).chain([declared.stride]);
    let as_declared =
        strides.map(|stride| Column { stride, ..declared }.advanced(sample.lowest).rows());
    let rows = Vec::from_iter(as_declared.chain(likeliest.iter().copied()));
    let may_lie = |column: Column| {
        column.offset >= sample.lowest * column.stride
            && column.offset < starts.end + (sample.lowest + 2) * column.stride
            && column.bytes(sample.vertices).end <= bytes.len()
    };
    let corrected = |fit: Fit| {
        let offset = fit.positions.offset - sample.lowest * fit.positions.stride;
        (fit, Correction::new(declared, Column { offset, ..fit.positions }))
    };
    let cost =
        |(fit, correction): &(Fit, Correction)| fit.cost + EACH_SLIP * correction.slips() as f32;
    let fits = positions::fits(bytes, sample, &rows, &super::ORDERS, may_lie).into_iter();
    let Some((best, correction)) = fits.map(corrected).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    else {
        return Ok(None);
    };
    // A rough surface is believed only if a single slip explains it.
    let is_believed = best.is_convincing() || best.is_passable() && correction.slips() == 1;
    let wins = own.is_none_or(|own| match own.is_passable() {
        // Two of its own numbers and any constant make a flat surface.
        _ if best.surface.is_flat() && own.surface.bend < 0.3 => false,
        // A fair surface may be meant, unless normals bear out the other.
        true if own.is_convincing() && !best.is_proven || !best.is_convincing() => false,
        _ => best.cost + if best.is_convincing() { MARGIN } else { 2.0 * MARGIN } < own.cost,
    });
    Ok((is_believed && wins && correction.slips() > 0).then_some(correction))
}

impl Correction {
    /// The declared format stays if it reads the same integers, since only its author knows their
    /// scale.
    pub fn new(declared: Column, mut right: Column) -> Self {
        let kind = |format: VertexFormat| (format.scalar, format.is_packed());
        let is_wide_enough =
            declared.format.width >= right.format.width || declared.offset == right.offset;
        if kind(declared.format) == kind(right.format)
            && !right.format.is_packed()
            && is_wide_enough
        {
            right.format = declared.format;
        }
        if right.format.scalar.size() == 1 {
            right.order = declared.order;
        }
        Self { declared, right }
    }

    fn slips(&self) -> usize {
        self.differences().len() + usize::from(self.right.offset != self.declared.offset)
    }

    /// Whether it only moves by whole vertices, as indices with the wrong base would ask too.
    pub fn only_renumbers(&self) -> bool {
        let Self { declared, right } = *self;
        Column { offset: declared.offset, ..right } == declared
            && right.offset.abs_diff(declared.offset).is_multiple_of(right.stride)
    }

    /// What the right column has that the declared lacks, and what that has in its place.
    fn differences(&self) -> Vec<[String; 2]> {
        let Self { declared, right } = *self;
        let order = |order: ByteOrder| order.label().to_lowercase();
        let all = [
            [format!("a stride of {}", right.stride), format!("a stride of {}", declared.stride)],
            [right.format.to_string(), declared.format.to_string()],
            [right.order, declared.order].map(|own| format!("{} numbers", order(own))),
        ];
        all.into_iter().filter(|[right, declared]| right != declared).collect()
    }

    fn shift(&self) -> Option<String> {
        let Self { declared, right } = *self;
        let way = if right.offset > declared.offset { "later" } else { "earlier" };
        let bytes = right.offset.abs_diff(declared.offset);
        (bytes > 0).then(|| format!("a start {} {way}", counted(bytes, "byte")))
    }

    /// `what` is the attribute in the plural, and `proof` what the right reading gives.
    pub fn message(&self, what: &str, proof: &str) -> String {
        let (mut right, declared): (Vec<_>, Vec<_>) =
            self.differences().into_iter().map(|[right, declared]| (right, declared)).unzip();
        right.extend(self.shift());
        let as_read = if declared.is_empty() {
            "from the wrong offset".into()
        } else {
            format!("with {}", listed(&declared))
        };
        format!("The {what} are read {as_read}. With {}, the same bytes {proof}.", listed(&right))
    }

    pub fn summary(&self, what: &str) -> String {
        let changes = self.differences().into_iter().map(|[right, _]| right).chain(self.shift());
        format!("Read the {what} with {}.", listed(&Vec::from_iter(changes)))
    }
}
