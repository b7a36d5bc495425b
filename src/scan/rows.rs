//! Finds where vertices lie, and how far apart, before anything is known of their format: in any
//! format, neighbours on the surface have leading bytes that are more alike than strangers'.

use std::ops::Range;

use rayon::prelude::*;

use super::sample::{Probe, Sample};
use crate::progress::{Cancelled, Progress};

/// Of a scan. A skinned vertex with everything in floats has about a hundred.
pub const LONGEST_STRIDE: usize = 128;
/// The votes of three bytes then fit an `i8`, and 16 offsets are tried in one instruction.
const VOTERS: usize = 42;
/// Offsets that are voted on together, while their bytes are in the cache.
const TILE: usize = 4096;
/// The leading bytes of a position's three floats lie within this many.
const SPAN: usize = 10;

/// The best rows by the first votes, on which all probes then vote.
const RECOUNTED: usize = 160;
/// The rows that the votes put first, whose columns are then tried one by one.
const LIKELIEST: usize = 10;
/// Of all votes. Noise gets less, but so may a mesh of a few boxes, so a few such rows are tried.
const LEAST_SHARE: f32 = 0.3;
const UNLIKELY: usize = 2;

/// A byte that lies somewhere in the lowest vertex or next to it, and the stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub offset: usize,
    pub stride: usize,
}

impl Rows {
    /// One smooth stream wins at many offsets and strides, and must not crowd out the others.
    fn adds_to(self, chosen: &[Self], vertices: usize) -> bool {
        const MOST_IN_ONE_PLACE: usize = 3;
        let end = |rows: Self| rows.offset + vertices * rows.stride;
        let is_in_same_place = |other: &Self| {
            let shared = end(self).min(end(*other)).saturating_sub(self.offset.max(other.offset));
            2 * shared > vertices * self.stride
        };
        let rivals = Vec::from_iter(chosen.iter().copied().filter(is_in_same_place));
        let alike = chosen.iter().filter(|other| other.stride == self.stride).count();
        // Short strides fit into any smooth stream many times over.
        let most_alike = if self.stride < 6 { 2 } else { LIKELIEST };
        alike < most_alike
            && rivals.len() < MOST_IN_ONE_PLACE
            && rivals.iter().all(|other| other.stride != self.stride)
    }
}

/// Odd strides are rare, and long ones are multiples of four.
pub fn strides(longest: usize) -> Vec<usize> {
    let is_met = |stride: &usize| match stride {
        ..=16 => true,
        17..=64 => stride.is_multiple_of(2),
        _ => stride.is_multiple_of(4),
    };
    (3..=longest).filter(is_met).collect()
}

/// A stride, and the offsets at which rows of it may start.
#[derive(Clone, Debug)]
pub struct Place {
    pub stride: usize,
    pub starts: Range<usize>,
}

impl Place {
    /// For rows that lie wholly in an area.
    pub fn within(area: Range<usize>, stride: usize, sample: &Sample) -> Self {
        Self { stride, starts: area.start..area.end.saturating_sub((sample.vertices - 1) * stride) }
    }
}

pub fn likeliest(
    bytes: &[u8],
    sample: &Sample,
    places: &[Place],
    progress: &Progress,
) -> Result<Vec<Rows>, Cancelled> {
    let mut tasks = Vec::new();
    for Place { stride, starts } in places.iter().cloned() {
        // One winner for each share, so that two streams of one stride can both be found.
        let share = (sample.vertices * stride / 2).max(256).max(starts.len() / 256);
        let shares = starts.clone().step_by(share).map(|own| own..starts.end.min(own + share));
        tasks.extend(shares.map(|starts| Place { stride, starts }));
    }
    let winner = |Place { stride, starts }: Place| {
        progress.check().ok()?;
        let tiles = starts.clone().step_by(TILE).map(|tile| tile..starts.end.min(tile + TILE));
        let (votes, offset) =
            tiles.map(|tile| best_in(bytes, &sample.probes, tile, stride)).max()?;
        Some((votes, Rows { offset, stride }))
    };
    let mut winners: Vec<_> = tasks.into_par_iter().filter_map(winner).collect();
    progress.check()?;
    winners.sort_by_key(|&(votes, _)| -i32::from(votes));
    // Many win every one of the first votes, if the mesh is numbered in order.
    winners.truncate(RECOUNTED);
    let recounted = |(_, rows): (i8, Rows)| {
        let votes = |voters| best_in(bytes, voters, rows.offset..rows.offset + 1, rows.stride).0;
        let votes: f32 = sample.probes.chunks(VOTERS).map(votes).map(f32::from).sum();
        (votes / (3 * sample.probes.len()) as f32, rows)
    };
    let mut winners = Vec::from_iter(winners.into_iter().map(recounted));
    winners.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen = Vec::new();
    for (share, rows) in winners {
        let most = if share < LEAST_SHARE { UNLIKELY } else { LIKELIEST };
        if chosen.len() < most && rows.adds_to(&chosen, sample.vertices) {
            chosen.push(rows);
        }
    }
    Ok(chosen)
}

/// How far apart two bytes are, the short way round, as signed numbers cross zero.
#[inline]
fn distance(a: u8, b: u8) -> u8 {
    a.wrapping_sub(b).min(b.wrapping_sub(a))
}

/// At each offset, how far a probe's byte is from its neighbour's, and from its stranger's.
fn distances(bytes: &[u8], probe: Probe, stride: usize) -> impl Iterator<Item = (u8, u8)> {
    let [own, near, far] =
        [probe.vertex, probe.neighbour, probe.stranger].map(|vertex| &bytes[vertex * stride..]);
    own.iter()
        .zip(near)
        .zip(far)
        .map(|((&own, &near), &far)| (distance(own, near), distance(own, far)))
}

/// For each offset, the probes whose neighbour is nearer than their stranger, less the others.
fn vote(bytes: &[u8], voters: &[Probe], stride: usize, votes: &mut [i8]) {
    for &probe in voters.iter().take(VOTERS) {
        for (sum, (near, far)) in votes.iter_mut().zip(distances(bytes, probe, stride)) {
            *sum = sum.wrapping_add(i8::from(near < far)).wrapping_sub(i8::from(near > far));
        }
    }
}

/// The offset at which three numbers of one, two or four bytes get the most votes.
fn best_in(bytes: &[u8], voters: &[Probe], tile: Range<usize>, stride: usize) -> (i8, usize) {
    let mut votes = [0; TILE + SPAN];
    let votes = &mut votes[..tile.len() + SPAN];
    vote(&bytes[tile.start..], voters, stride, votes);
    let mut sums = [0; TILE];
    let sums = &mut sums[..tile.len()];
    let from: [&[i8]; SPAN] = std::array::from_fn(|byte| &votes[byte..][..sums.len()]);
    for (offset, sum) in sums.iter_mut().enumerate() {
        let at = |byte: usize| from[byte][offset];
        // Where a float's sign and exponent are the same, the next byte decides.
        let float = |byte: usize| (at(byte) + at(byte + 1)).clamp(-(VOTERS as i8), VOTERS as i8);
        *sum =
            (at(0) + at(1) + at(2)).max(at(0) + at(2) + at(4)).max(float(0) + float(4) + float(8));
    }
    let most = sums.iter().copied().max().unwrap_or(0);
    (most, tile.start + sums.iter().position(|&sum| sum == most).unwrap_or(0))
}
