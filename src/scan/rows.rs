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

/// A byte that lies somewhere in the lowest vertex or next to it, and the stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub offset: usize,
    pub stride: usize,
}

impl Rows {
    /// One smooth stream wins at many offsets and strides, and must not crowd out the others.
    fn adds_to(self, chosen: impl Iterator<Item = Self>, vertices: usize) -> bool {
        const MOST_IN_ONE_PLACE: usize = 3;
        let end = |rows: Self| rows.offset + vertices * rows.stride;
        let is_in_same_place = |other: &Self| {
            let shared = end(self).min(end(*other)).saturating_sub(self.offset.max(other.offset));
            2 * shared > vertices * self.stride
        };
        let rivals = Vec::from_iter(chosen.filter(is_in_same_place));
        rivals.len() < MOST_IN_ONE_PLACE && rivals.iter().all(|other| other.stride != self.stride)
    }
}

/// Odd strides are rare, and long ones are multiples of four.
pub fn strides(longest: usize) -> Vec<usize> {
    let is_met = |stride: &usize| match stride {
        ..=16 => true,
        17..=64 => stride.is_multiple_of(2),
        _ => stride.is_multiple_of(4),
    };
    (2..=longest).filter(is_met).collect()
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
        let length = (sample.vertices - 1) * stride;
        // One winner for each, so that two streams of one stride can both be found.
        let share = (length / 2).max(256).max(starts.len() / 256);
        let shares = starts.clone().step_by(share).map(|own| own..starts.end.min(own + share));
        tasks.extend(shares.map(|own| (own, stride, starts.clone())));
    }
    let winner = |(own, stride, starts): (Range<usize>, usize, Range<usize>)| {
        progress.check().ok()?;
        let tiles = own.clone().step_by(TILE).map(|tile| tile..own.end.min(tile + TILE));
        let voters = &sample.probes[..sample.probes.len().min(VOTERS)];
        let (votes, offset) = tiles.map(|tile| best_in(bytes, voters, tile, stride)).max()?;
        Some((votes, Rows { offset, stride }, starts))
    };
    let mut winners: Vec<_> = tasks.into_par_iter().filter_map(winner).collect();
    progress.check()?;
    winners.sort_by_key(|&(votes, ..)| -i32::from(votes));
    // Many win every one of the first votes, if the mesh is numbered in order.
    winners.truncate(RECOUNTED);
    winners.sort_by_cached_key(|&(_, Rows { offset, stride }, _)| {
        let votes = |voters| i32::from(best_in(bytes, voters, offset..offset + 1, stride).0);
        -sample.probes.chunks(VOTERS).map(votes).sum::<i32>()
    });
    let mut chosen: Vec<(i8, Rows, Range<usize>)> = Vec::new();
    for winner in winners {
        if chosen.len() < LIKELIEST
            && winner.1.adds_to(chosen.iter().map(|own| own.1), sample.vertices)
        {
            chosen.push(winner);
        }
    }
    let settle = |(_, rows, starts): (i8, Rows, Range<usize>)| settled(bytes, sample, rows, starts);
    let mut found: Vec<Rows> = Vec::new();
    for rows in chosen.into_par_iter().map(settle).collect::<Vec<_>>() {
        if !found.contains(&rows) {
            found.push(rows);
        }
    }
    Ok(found)
}

/// How far apart two bytes are, the short way round, as signed numbers cross zero.
#[inline]
fn distance(a: u8, b: u8) -> u8 {
    a.wrapping_sub(b).min(b.wrapping_sub(a))
}

/// Each offset's byte of a probe's three vertices.
fn bytes_of(bytes: &[u8], probe: Probe, stride: usize) -> impl Iterator<Item = (u8, u8)> {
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
        for (sum, (near, far)) in votes.iter_mut().zip(bytes_of(bytes, probe, stride)) {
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

/// Moves rows by whole vertices to where they fit best. A regular mesh looks right to a few
/// voters even when it is read many vertices out.
fn settled(bytes: &[u8], sample: &Sample, rows: Rows, starts: Range<usize>) -> Rows {
    /// Beyond this, one difference is as bad as another.
    const FAR: u8 = 40;
    /// Each end has few probes, and only they tell a grid from the same grid a row on.
    const END_WEIGHT: i32 = 8;
    let Rows { offset, stride } = rows;
    let reach = sample.vertices / 2;
    let back = reach.min((offset - starts.start) / stride);
    let shifts = back + reach.min((starts.end - 1 - offset) / stride) + 1;
    let first = offset - back * stride;

    let mut votes = [0; SPAN];
    vote(&bytes[offset..], &sample.probes, stride, &mut votes);
    let mut leading = Vec::from_iter((0..SPAN.min(stride)).filter(|&byte| votes[byte] > 0));
    leading.sort_by_key(|&byte| -votes[byte]);
    let mut scores = vec![0; shifts];
    for byte in leading.into_iter().take(3) {
        let column = bytes[first + byte..].iter().step_by(stride).take(shifts + sample.vertices);
        let column = Vec::from_iter(column.copied());
        let ends = sample.end_probes.iter().map(|probe| (probe, END_WEIGHT));
        for (&probe, weight) in sample.probes.iter().map(|probe| (probe, 1)).chain(ends) {
            // An end's stranger would add only noise.
            let most_far = if weight == 1 { FAR } else { 0 };
            for (score, (near, far)) in scores.iter_mut().zip(bytes_of(&column, probe, 1)) {
                *score += weight * (i32::from(far.min(most_far)) - i32::from(near.min(FAR)));
            }
        }
    }
    let best = (0..shifts).max_by_key(|&shift| scores[shift]).unwrap_or(back);
    Rows { offset: first + best * stride, stride }
}
