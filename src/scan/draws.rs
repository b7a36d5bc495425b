//! With the positions known: where exactly a block's indices start and end, and what cuts them.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::blocks::Block;
use super::column::Column;
use super::cuts::{Cuts, Table, Uncut};
use super::indices::Indices;
use super::patch::Patch;
use super::sample::{Sample, turns};
use crate::mesh::Topology;

/// Slots beside a block that may turn out to be part of it, such as triangles that touch no other.
const MARGIN: usize = 600;

#[derive(Clone, Debug)]
pub struct Draws {
    /// Of the block's lane.
    pub slots: Range<usize>,
    pub has_restart: bool,
    pub cuts: Option<Cuts>,
    /// One past the highest vertex named.
    pub vertices: usize,
    pub triangles: usize,
    pub names_zero: bool,
    /// Whether strips seem to end at places that nothing was found to mark.
    pub lacks_cuts: bool,
}

/// A block's values with their margin, and the positions that they name.
struct Drawing<'a> {
    indices: Indices<'a>,
    bytes: &'a [u8],
    sample: &'a Sample,
    positions: Column,
    /// The longest edge that it surely has, with some to spare.
    longest_edge: f32,
}

/// `free` is the slots that no other mesh has, and a table of lengths may start in `areas`.
pub fn settle(
    bytes: &[u8],
    block: &Block,
    sample: &Sample,
    positions: Column,
    free: Range<usize>,
    areas: &[Range<usize>],
) -> Draws {
    let margin = MARGIN + block.slots.len() / 4;
    let first = block.slots.start.saturating_sub(margin).max(free.start);
    let values = block.lane.values(bytes, &(first..free.end.min(block.slots.end + margin)));
    let indices = Indices { values: &values, topology: block.topology, lane: block.lane };
    let mut drawing = Drawing { indices, bytes, sample, positions, longest_edge: f32::INFINITY };
    let seen = block.slots.start - first..block.slots.end - first;
    drawing.longest_edge = drawing.longest_of(&block.sure_triangles(bytes));

    let mut slots = drawing.ends(&seen);
    let has_restart = values[slots.clone()].contains(&block.lane.restart());
    let mut cuts = None;
    let mut lacks_cuts = false;
    if block.topology == Topology::Strip {
        slots.start = drawing.start_with_parity(&slots);
        let uncut = drawing.tally(&drawing.strips_of(slots.clone()));
        if !has_restart && uncut.has_faults() {
            let distance = |a, b| drawing.at(a).distance(drawing.at(b));
            let search = Uncut::new(&values, seen.clone(), drawing.longest_edge, distance);
            let orders = block.lane.orders();
            let all = search.inline().into_iter().chain(search.tables(bytes, areas, &orders));
            cuts = drawing.best_of(all.collect(), uncut, &seen);
            lacks_cuts = cuts.is_none() && uncut.faults > uncut.triangles / 20;
        }
    }
    let strips =
        cuts.as_ref().map_or_else(|| drawing.strips_of(slots.clone()), |own| own.strips.clone());
    let slots = cuts.as_ref().map_or(slots, Cuts::slots);
    let highest = strips.iter().flat_map(|strip| &values[strip.clone()]).max();
    Draws {
        slots: first + slots.start..first + slots.end,
        has_restart,
        cuts,
        vertices: highest.map_or(0, |&highest| highest as usize + 1),
        triangles: drawing.triangles(&strips).count(),
        names_zero: strips.iter().any(|strip| values[strip.clone()].contains(&0)),
        lacks_cuts,
    }
}

/// How well some triangles make a surface.
#[derive(Clone, Copy)]
struct Tally {
    triangles: usize,
    /// Edges that two triangles run along in opposite directions.
    joins: usize,
    /// Edges that two run along the same way, or that are too long.
    faults: usize,
}

impl Tally {
    fn has_faults(self) -> bool {
        self.faults > self.triangles / 200
    }

    fn score(self) -> i64 {
        2 * self.joins as i64 - 4 * self.faults as i64 + self.triangles as i64
    }
}

impl Drawing<'_> {
    fn at(&self, value: u32) -> Vec3 {
        /// Vertices that only triangles at the block's ends name.
        const LEAST_SPARE: usize = 64;
        if value as usize > self.sample.lowest + self.sample.vertices * 5 / 4 + LEAST_SPARE {
            return Vec3::NAN;
        }
        if let Some(vertex) = (value as usize).checked_sub(self.sample.lowest) {
            return self.positions.at(self.bytes, vertex);
        }
        let back = (self.sample.lowest - value as usize) * self.positions.stride;
        let Some(offset) = self.positions.offset.checked_sub(back) else { return Vec3::NAN };
        Column { offset, ..self.positions }.at(self.bytes, 0)
    }

    fn is_short(&self, a: u32, b: u32) -> bool {
        self.at(a).distance(self.at(b)) <= self.longest_edge
    }

    /// Between restart values. A list is one.
    fn strips_of(&self, slots: Range<usize>) -> Vec<Range<usize>> {
        let pieces =
            self.indices.values[slots.clone()].split(|&own| own == self.indices.lane.restart());
        let mut start = slots.start;
        pieces
            .map(|piece| {
                start += piece.len() + 1;
                start - piece.len() - 1..start - 1
            })
            .collect()
    }

    fn triangles(&self, strips: &[Range<usize>]) -> impl Iterator<Item = [u32; 3]> {
        strips.iter().flat_map(move |strip| {
            let starts = (strip.start..strip.end.saturating_sub(2)).step_by(self.indices.step());
            starts.filter_map(move |slot| {
                let [a, b, c] = self.indices.triangle(slot)?;
                let is_odd = self.indices.step() == 1 && (slot - strip.start) % 2 == 1;
                Some(if is_odd { [b, a, c] } else { [a, b, c] })
            })
        })
    }

    fn longest_of(&self, triangles: &[[u32; 3]]) -> f32 {
        const SPARE: f32 = 1.5;
        /// At each end, which may be junk.
        const DOUBTED: usize = 3;
        let inner =
            triangles.get(DOUBTED..triangles.len().saturating_sub(DOUBTED)).unwrap_or(triangles);
        let edges = inner.iter().copied().flat_map(turns);
        let lengths = edges.map(|[a, b, _]| self.at(a).distance(self.at(b)));
        let mut lengths = Vec::from_iter(lengths.filter(|length| length.is_finite()));
        lengths.sort_unstable_by(f32::total_cmp);
        // Some of the triangles that bridge the cuts of strips pair up by chance.
        let by_chance =
            if self.indices.topology == Topology::Strip { lengths.len() / 32 } else { 0 };
        let longest = lengths.iter().rev().nth(by_chance).copied().unwrap_or(0.0);
        let most = lengths.last().copied().unwrap_or(0.0);
        SPARE * most.min(4.0 * longest)
    }

    /// Grows the surface from a core through the pieces before it and after it, each listed from
    /// the core outward. Returns how many of them belong to it. `seen` was taken for indices anyway.
    fn grown(
        &self,
        core: &[Range<usize>],
        outward: [Vec<Range<usize>>; 2],
        seen: &Range<usize>,
    ) -> [usize; 2] {
        /// What a foreign triangle counts for, against one that belongs.
        const FOREIGN: i32 = -3;
        /// Degenerates and restarts that may stand between two strips.
        const LONGEST_JOIN: usize = 6;
        let (mut patch, mut count, mut clashes) = (Patch::default(), 0, 0);
        for corners in self.triangles(core) {
            (count, clashes) = (count + 1, clashes + usize::from(patch.clashes(corners)));
            patch.add(corners);
        }
        let is_manifold = clashes <= count / 20;
        let mut highest = (self.sample.lowest + self.sample.vertices) as u32;
        outward.map(|pieces| {
            let (mut score, mut best, mut blanks) = (0, (0, 0), 0);
            for (nth, piece) in pieces.iter().enumerate() {
                let is_seen = seen.start <= piece.start && piece.end <= seen.end;
                blanks += self.indices.step();
                for corners in self.triangles(std::slice::from_ref(piece)) {
                    let newest = corners.into_iter().max().unwrap_or(0);
                    let is_short = turns(corners).into_iter().all(|[a, b, _]| self.is_short(a, b));
                    let has_room = !patch.clashes(corners) || is_seen && !is_manifold;
                    let is_near = patch.joins(corners) && self.at(newest).is_finite() || is_short;
                    if has_room && is_near && (is_seen || newest <= highest + LONGEST_JOIN as u32) {
                        patch.add(corners);
                        (score, highest) = (score + 1, highest.max(newest));
                    } else {
                        score += FOREIGN;
                    }
                    blanks = 0;
                }
                if score > best.0 {
                    best = (score, nth + 1);
                } else if !is_seen && (score <= best.0 + 3 * FOREIGN || blanks > LONGEST_JOIN) {
                    break;
                }
            }
            best.1
        })
    }

    /// The slots of the block whose triangles belong to the surface, and of its margins.
    fn ends(&self, seen: &Range<usize>) -> Range<usize> {
        /// Triangles at each end that may be junk.
        const DOUBTED: usize = 64;
        let step = self.indices.step();
        let doubted = DOUBTED.min(seen.len() / step / 8) * step;
        let core = seen.start + doubted..seen.end - doubted;
        let triangle = |slot: usize| slot..slot + 3;
        let before = (0..=core.start).rev().step_by(step).skip(1).map(triangle).collect();
        let after = (core.end - 3..self.indices.values.len() - 2)
            .step_by(step)
            .skip(1)
            .map(triangle)
            .collect();
        let [before, after] = self.grown(std::slice::from_ref(&core), [before, after], seen);
        core.start - before * step..core.end + after * step
    }

    /// The same for strips. What stands beside a table may read as a few more of them.
    fn cut_to_fit(&self, cuts: &Cuts, seen: &Range<usize>) -> Cuts {
        const DOUBTED: usize = 8;
        let (all, own) = cuts.continued(self.bytes, self.indices.values);
        let doubted = DOUBTED.min(own.len() / 4);
        let core = own.start + doubted..own.end - doubted;
        let before = all.strips[..core.start].iter().rev().cloned().collect();
        let outward = [before, all.strips[core.end..].to_vec()];
        let [before, after] = self.grown(&all.strips[core.clone()], outward, seen);
        all.part(core.start - before..core.end + after)
    }

    /// A strip may start with a degenerate that turns it over, which looks like padding.
    fn start_with_parity(&self, slots: &Range<usize>) -> usize {
        let values = self.indices.values;
        if slots.start == 0 || !values[slots.start..][..2].contains(&values[slots.start - 1]) {
            return slots.start;
        }
        let rate = |start: usize| {
            let strips = self.strips_of(start..slots.end);
            let corners =
                self.sample.triangles.iter().map(|own| self.positions.at(self.bytes, own[0]));
            let centre = (corners.sum::<Vec3>() / self.sample.triangles.len() as f32).as_dvec3();
            let volume = |corners: [u32; 3]| {
                let [a, b, c] = corners.map(|own| self.at(own).as_dvec3() - centre);
                a.dot(b.cross(c))
            };
            // Strips that agree enclose the most. Of two that enclose as much, one is inside out.
            let volume: f64 = self.triangles(&strips).map(volume).sum();
            (self.tally(&strips).score(), volume.max(-0.999 * volume))
        };
        if rate(slots.start - 1) > rate(slots.start) { slots.start - 1 } else { slots.start }
    }

    fn tally(&self, strips: &[Range<usize>]) -> Tally {
        let mut tally = Tally { triangles: 0, joins: 0, faults: 0 };
        let mut seen = rustc_hash::FxHashSet::default();
        for corners in self.triangles(strips) {
            tally.triangles += 1;
            for [a, b, _] in turns(corners) {
                if !seen.insert((a, b)) || !self.is_short(a, b) {
                    tally.faults += 1;
                } else if seen.contains(&(b, a)) {
                    tally.joins += 1;
                }
            }
        }
        tally
    }

    /// The cuts that mend most of what is wrong with the strip uncut.
    fn best_of(&self, all: Vec<Cuts>, uncut: Tally, seen: &Range<usize>) -> Option<Cuts> {
        let mut scores = FxHashMap::default();
        let rank = |cuts: &Cuts| {
            let score = scores
                .entry(cuts.strips.clone())
                .or_insert_with(|| self.tally(&cuts.strips).score());
            (*score, -(cuts.strips.len() as i64), cuts.table.map(Table::plainness))
        };
        let best = self.cut_to_fit(&all.into_iter().max_by_key(rank)?, seen);
        let tally = self.tally(&best.strips);
        (tally.faults < uncut.faults.div_ceil(2) && tally.score() > uncut.score()).then_some(best)
    }
}
