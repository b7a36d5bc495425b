//! Numbers read as a list or a strip, and which of their triangles can be trusted.

use std::ops::{Range, RangeInclusive};

use rustc_hash::{FxHashMap, FxHashSet};

use super::lane::Lane;
use crate::assembly::repeats_index;
use crate::mesh::{IndexType, Topology};

/// Flat-shaded quads pair a third of their edges, and short strips with no cuts little more.
pub const LEAST_PAIRED: f64 = 0.2;
/// In a list with so many paired edges, a triangle that has few is likely to be junk at its end.
const WELL_PAIRED: f64 = 0.7;
/// A whole mesh leaves few of its vertices unused.
pub const WHOLE: f64 = 0.9;

/// What the edge that starts at a slot says for the reading.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// A restart or a degenerate, which has none.
    Blank,
    Lone,
    /// It is lone, but its vertices are numbered in turn, as where no vertex is shared.
    Counting,
    Paired,
    /// It has been paired already.
    Crowded,
}

fn share(marks: &[Mark], wanted: Mark) -> f64 {
    let count = |wanted: Mark| marks.iter().filter(|&&mark| mark == wanted).count();
    count(wanted) as f64 / (marks.len() - count(Mark::Blank)).max(1) as f64
}

/// Values read as a list or a strip from their first.
#[derive(Clone, Copy)]
pub struct Indices<'a> {
    pub values: &'a [u32],
    pub topology: Topology,
    pub lane: Lane,
}

pub fn undirected(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

impl Indices<'_> {
    /// Slots from one triangle to the next.
    pub fn step(self) -> usize {
        if self.topology == Topology::List { 3 } else { 1 }
    }

    pub fn part(self, slots: &Range<usize>) -> Self {
        Self { values: &self.values[slots.clone()], ..self }
    }

    /// The three values from a slot on, if they are a real triangle.
    pub fn triangle(self, slot: usize) -> Option<[u32; 3]> {
        let corners = *self.values.get(slot..)?.first_chunk()?;
        (!repeats_index(corners) && !corners.contains(&self.lane.restart())).then_some(corners)
    }

    /// Of a strip, only the edges along its sides: the others come twice in any numbers at all.
    pub fn edge(self, slot: usize) -> Option<(u32, u32)> {
        let corner = slot % self.step();
        let corners = self.triangle(slot - corner)?;
        let other = if self.topology == Topology::List { (corner + 1) % 3 } else { 2 };
        Some((corners[corner], corners[other]))
    }

    /// The corner across from the edge that starts at a slot.
    fn wing(self, slot: usize) -> u32 {
        let corner = slot % self.step();
        self.values
            [slot - corner + if self.topology == Topology::List { (corner + 2) % 3 } else { 1 }]
    }

    pub fn marks(self) -> Vec<Mark> {
        let mut marks = vec![Mark::Blank; self.values.len()];
        let mut last_seen = FxHashMap::default();
        // Bytes have so few edges to choose from that they all come again in time, and the leading
        // bytes of wider numbers make the same few over and over.
        let is_byte = self.lane.index_type == IndexType::U8;
        let memory = if is_byte { 6 * 256 } else { usize::MAX };
        for slot in 0..marks.len() {
            let Some((a, b)) = self.edge(slot) else { continue };
            let earlier = last_seen.insert(undirected(a, b), slot as u32).map(|own| own as usize);
            let earlier = earlier.filter(|&own| slot - own <= memory).map(|own| (own, marks[own]));
            marks[slot] = match earlier {
                Some((_, Mark::Paired | Mark::Crowded)) if is_byte => Mark::Crowded,
                // Other data repeats itself, but then brings the whole triangle again.
                Some((twin, mark))
                    if mark != Mark::Paired && self.wing(twin) != self.wing(slot) =>
                {
                    marks[twin] = Mark::Paired;
                    Mark::Paired
                }
                _ if a.abs_diff(b) <= 2 => Mark::Counting,
                _ => Mark::Lone,
            };
        }
        marks
    }

    /// The different values, in order.
    pub fn named(self) -> Vec<u32> {
        let mut named = Vec::from_iter(FxHashSet::from_iter(self.values.iter().copied()));
        named.retain(|&value| value != self.lane.restart());
        named.sort_unstable();
        named
    }

    /// Without the junk at the ends, and the triangles that bridge the cuts of strips.
    pub fn sure_triangles(self) -> Vec<[u32; 3]> {
        let marks = self.marks();
        let paired = share(&marks, Mark::Paired);
        let pairs_from = |slot: usize| {
            marks[slot..].iter().take(3).filter(|&&mark| mark == Mark::Paired).count()
        };
        let least_pairs = if self.lane.index_type == IndexType::U8 { 2 } else { 1 };
        let is_sure = |&slot: &usize| match self.topology {
            Topology::List => paired < WELL_PAIRED || pairs_from(slot) >= least_pairs,
            _ if paired < LEAST_PAIRED / 4.0 => true,
            // A triangle across a cut is often paired, but seldom along with the next.
            _ if paired > WELL_PAIRED / 2.0 && pairs_from(slot.saturating_sub(1)) < 2 => false,
            _ => marks[slot] == Mark::Paired,
        };
        let sure = (0..self.values.len()).step_by(self.step()).filter(is_sure);
        let mut triangles = Vec::from_iter(sure.filter_map(|slot| self.triangle(slot)));
        let highest = highest_sure(&Indices { values: triangles.as_flattened(), ..self }.named());
        triangles.retain(|corners| corners.iter().all(|&vertex| vertex <= highest));
        let lowest = triangles.as_flattened().iter().copied().min().unwrap_or(0);
        triangles.extend(self.fringe(lowest..=highest));
        triangles
    }

    /// A triangle for each of the first and last vertices, if the sure ones lack them. They tell
    /// where the others lie, and are often on a border, where nothing is paired.
    fn fringe(self, sure: RangeInclusive<u32>) -> Vec<[u32; 3]> {
        const AT_EACH_END: usize = 8;
        let named = self.named();
        let mut runs = named.chunk_by(|a, b| b - a == 1);
        let Some(&[first, .., last]) = runs.find(|run| run.contains(sure.start())) else {
            return Vec::new();
        };
        let all =
            (0..self.values.len()).step_by(self.step()).filter_map(|slot| self.triangle(slot));
        let all = all.filter(|corners| corners.iter().all(|own| (first..=last).contains(own)));
        let tightest = |vertex: u32| {
            let spread =
                |corners: &[u32; 3]| corners.map(|own| own.abs_diff(vertex)).into_iter().max();
            all.clone().filter(|corners| corners.contains(&vertex)).min_by_key(spread)
        };
        let (below, above) = (first..*sure.start(), (sure.end() + 1..=last).rev());
        below.take(AT_EACH_END).chain(above.take(AT_EACH_END)).filter_map(tightest).collect()
    }
}

/// The highest of some rising values, but for a few stragglers, which may come from junk.
fn highest_sure(named: &[u32]) -> u32 {
    /// The highest is believed if so many below it lie as close together as is usual.
    const RUN: usize = 8;
    let (Some(lowest), Some(&highest)) = (named.first(), named.last()) else { return 0 };
    let usual = f64::from(highest - lowest) / named.len() as f64;
    let mut tops = named.windows(RUN + 1).rev().take(named.len() / 8);
    let close = tops.find(|run| f64::from(run[RUN] - run[0]) <= (RUN + 1) as f64 * usual.max(1.0));
    close.map_or(highest, |run| run[RUN])
}
