//! Strips as indices, and the ways of joining them into one buffer.

use super::graph::{Graph, Side};
use crate::assembly::repeats_index;
use crate::layout::batch::CUT;

/// A strip has its source's winding when it starts on an even slot, or on an odd one if it is
/// `flipped`.
#[derive(Clone, Copy)]
struct Strip<'a> {
    indices: &'a [u32],
    flipped: bool,
    backwards: bool,
}

impl Strip<'_> {
    /// Reversal flips a strip of odd length and leaves one of even length as it was.
    fn reversed(self) -> Self {
        Self {
            flipped: self.flipped ^ (self.indices.len() % 2 == 1),
            backwards: !self.backwards,
            ..self
        }
    }

    fn at(&self, i: usize) -> u32 {
        self.indices[if self.backwards { self.indices.len() - 1 - i } else { i }]
    }

    fn write(&self, out: &mut Vec<u32>) {
        if self.backwards {
            out.extend(self.indices.iter().rev())
        } else {
            out.extend_from_slice(self.indices)
        }
    }

    /// The fewest indices that stitch this strip on after `out`. A shared vertex makes a join
    /// shorter.
    fn join_length(&self, out: &[u32]) -> usize {
        let least = match *out {
            [.., last] if last == self.at(0) => 0,
            [.., before, last] if before == self.at(0) || last == self.at(1) => 1,
            [] => 0,
            _ => 2,
        };
        least + usize::from(((out.len() + least) % 2 == 1) != self.flipped)
    }

    fn stitch_onto(&self, out: &mut Vec<u32>) {
        let (length, first) = (self.join_length(out), self.at(0));
        let last = out.last().copied().unwrap_or(first);
        match length {
            1 if out.len() > 1 && out[out.len() - 2] == first => out.push(first),
            0 | 1 => out.extend(std::iter::repeat_n(last, length)),
            _ => out.extend(std::iter::repeat_n(last, length - 1).chain([first])),
        }
        self.write(out);
    }
}

#[derive(Default)]
pub struct Strips {
    indices: Vec<u32>,
    /// Where each strip ends, and whether it is flipped.
    ends: Vec<(u32, bool)>,
}

impl Strips {
    pub fn with_capacity(triangles: usize) -> Self {
        Self { indices: Vec::with_capacity(triangles * 3 / 2), ends: Vec::new() }
    }

    /// From strips that are right as draws of their own, some by repeating their first index.
    pub fn from_even_starts(all: &[Vec<u32>]) -> Self {
        let mut strips = Self::default();
        for strip in all {
            let is_padded = strip[0] == strip[1];
            strips.push(strip[usize::from(is_padded)..].iter().copied(), is_padded);
        }
        strips
    }

    pub fn push(&mut self, indices: impl Iterator<Item = u32>, flipped: bool) {
        self.indices.extend(indices);
        self.ends.push((self.indices.len() as u32, flipped));
    }

    /// Adds the path that leaves `first` by `exit` and each later triangle by `leave(entry)`.
    /// Returns its last triangle.
    pub fn push_path(
        &mut self,
        graph: &Graph,
        first: usize,
        exit: Option<Side>,
        mut leave: impl FnMut(Side) -> Option<Side>,
    ) -> usize {
        let start = self.indices.len();
        let side = exit.unwrap_or(Side::new(first, 1));
        self.indices.extend(graph.corners_facing(side));
        let (mut exit, mut last, mut flipped) = (exit, first, false);
        while let Some(entry) = exit.and_then(|exit| graph.twin(exit)) {
            (exit, last) = (leave(entry), entry.triangle());
            // The strip must stand on the vertex that the entry shares with the exit.
            let pivot =
                exit.map(|exit| graph.start(if exit == entry.next() { exit } else { entry }));
            match pivot.filter(|pivot| Some(pivot) != self.indices.last()) {
                Some(_) if self.indices.len() == start + 3 => {
                    self.indices.swap(start + 1, start + 2);
                    flipped = true;
                }
                Some(pivot) => self.indices.push(pivot),
                None => {}
            }
            self.indices.push(graph.apex(entry));
        }
        self.ends.push((self.indices.len() as u32, flipped));
        last
    }

    /// The strip that was added last, with the pad that it needs after a restart.
    pub fn last_as_drawn(&self) -> Vec<u32> {
        let Strip { indices, flipped, .. } = self.get(self.ends.len() - 1);
        [&indices[..usize::from(flipped)], indices].concat()
    }

    fn get(&self, i: usize) -> Strip<'_> {
        let start = i.checked_sub(1).map_or(0, |before| self.ends[before].0);
        Strip {
            indices: &self.indices[start as usize..self.ends[i].0 as usize],
            flipped: self.ends[i].1,
            backwards: false,
        }
    }

    fn iter(&self) -> impl Iterator<Item = Strip<'_>> {
        (0..self.ends.len()).map(|i| self.get(i))
    }

    /// Cuts strips so that none takes more than `longest` indices as a draw of its own.
    pub fn limited(&self, longest: usize) -> Self {
        let mut pieces = Self::default();
        for Strip { indices, flipped, .. } in self.iter() {
            let is_swap =
                |at: usize| repeats_index([indices[at], indices[at + 1], indices[at + 2]]);
            let mut start = 0;
            while let Some(at) = (start..indices.len() - 2).find(|&at| !is_swap(at)) {
                let flipped = flipped ^ (at % 2 == 1);
                let mut length = longest.min(indices.len() - at);
                // A flipped piece of even length will need a pad, and no piece should end on a
                // swap.
                while length > 3
                    && (is_swap(at + length - 3) || flipped && length % 2 == 0 && length == longest)
                {
                    length -= 1;
                }
                let piece = Strip { indices: &indices[at..at + length], flipped, backwards: false };
                let piece = if flipped { piece.reversed() } else { piece };
                pieces.push((0..length).map(|i| piece.at(i)), piece.flipped);
                start = at + length - 2;
            }
        }
        pieces
    }

    pub fn with_restarts(&self, may_reverse: bool) -> Vec<u32> {
        let mut out = Vec::with_capacity(self.indices.len() + 2 * self.ends.len());
        for strip in self.iter() {
            let strip = if strip.flipped && may_reverse { strip.reversed() } else { strip };
            if strip.flipped {
                out.push(strip.at(0));
            }
            strip.write(&mut out);
            out.push(CUT);
        }
        out.pop();
        out
    }

    pub fn stitched_in_order(&self) -> Vec<u32> {
        let mut out = Vec::new();
        self.iter().for_each(|strip| strip.stitch_onto(&mut out));
        out
    }

    /// Takes next a strip that shares a vertex with the end so far, or else one whose winding suits
    /// the slot.
    pub fn stitched(&self, vertex_count: usize) -> Vec<u32> {
        const NONE: u32 = u32::MAX;
        // For each vertex, a chain of the strips that have it among their first or last two.
        let mut latest = vec![NONE; vertex_count];
        let mut earlier = Vec::with_capacity(4 * self.ends.len());
        // Strips of even length by their winding, then those of odd length, which suit any slot.
        let mut waiting: [Vec<usize>; 3] = Default::default();
        for (i, strip) in self.iter().enumerate() {
            for vertex in [strip.at(0), strip.at(1), strip.reversed().at(0), strip.reversed().at(1)]
            {
                let entry = earlier.len() as u32;
                earlier.push(
                    latest
                        .get_mut(vertex as usize)
                        .map_or(NONE, |latest| std::mem::replace(latest, entry)),
                );
            }
            waiting[if strip.indices.len() % 2 == 1 { 2 } else { usize::from(strip.flipped) }]
                .push(i);
        }
        waiting.iter_mut().for_each(|strips| strips.reverse());

        let mut is_used = vec![false; self.ends.len()];
        let mut out: Vec<u32> = Vec::with_capacity(self.indices.len() + 3 * self.ends.len());
        loop {
            for strips in &mut waiting {
                while strips.pop_if(|i| is_used[*i]).is_some() {}
            }
            let chain = |vertex: &u32| {
                let follow = |entry: u32| Some(entry).filter(|&entry| entry != NONE);
                let first = latest.get(*vertex as usize).copied().and_then(follow);
                // A bounded look keeps the hub of a fan from going quadratic.
                std::iter::successors(first, |&entry| {
                    Some(earlier[entry as usize]).filter(|&e| e != NONE)
                })
                .take(8)
            };
            let touching = out.iter().rev().take(2).flat_map(chain).map(|entry| entry as usize / 4);
            let candidates =
                touching.chain(waiting.iter().filter_map(|strips| strips.last().copied()));
            let both_ways = candidates
                .filter(|&i| !is_used[i])
                .flat_map(|i| [(i, self.get(i)), (i, self.get(i).reversed())]);
            let Some((i, strip)) = both_ways.min_by_key(|(_, strip)| strip.join_length(&out))
            else {
                return out;
            };
            is_used[i] = true;
            strip.stitch_onto(&mut out);
        }
    }
}
