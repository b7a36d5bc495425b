//! Index blocks, told from other numbers by what only a surface's indices do: each edge comes
//! twice, and each vertex up to the highest is named.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lane::Lane;
use crate::assembly::repeats_index;
use crate::mesh::{IndexType, Topology};

/// A cube as a list. Fewer numbers than this make a surface by chance.
const FEWEST_SLOTS: usize = 36;
/// Below this many slots, or in bytes, only indices that count up from nothing are believed.
const FEW_SLOTS: usize = 150;
/// Flat-shaded quads pair a third of their edges, and short strips with no cuts little more.
const LEAST_PAIRED: f64 = 0.2;
/// In a list with so many paired edges, a triangle that has few is likely to be junk at its end.
const WELL_PAIRED: f64 = 0.7;

/// The indices of what may be one mesh. Its ends may be out by a few slots.
#[derive(Clone, Debug)]
pub struct Block {
    pub lane: Lane,
    pub slots: Range<usize>,
    pub topology: Topology,
    /// Of two readings of the same bytes, the heavier is tried first.
    pub weight: f64,
}

impl Block {
    pub fn bytes(&self) -> Range<usize> {
        self.lane.bytes_of(&self.slots)
    }

    pub fn middle(&self) -> usize {
        self.bytes().start.midpoint(self.bytes().end)
    }

    /// Its bytes but for those at its ends, which may be the vertices'.
    pub fn core(&self) -> Range<usize> {
        let Range { start, end } = self.bytes();
        let doubted = ((end - start) / 8).min(128);
        start + doubted..end - doubted
    }

    /// The triangles that can be trusted before it is known where strips end.
    pub fn sure_triangles(&self, bytes: &[u8]) -> Vec<[u32; 3]> {
        let values = self.lane.values(bytes, &self.slots);
        let indices = Indices { values: &values, topology: self.topology, lane: self.lane };
        let marks = indices.marks();
        let (paired, step) = (share(&marks, Mark::Paired), indices.step());
        let pairs = |slots: Range<usize>| {
            let some = marks[slots.start..].iter().take(slots.len());
            some.filter(|&&mark| mark == Mark::Paired).count()
        };
        let least_pairs = if self.lane.index_type == IndexType::U8 { 2 } else { 1 };
        let is_sure = |&slot: &usize| match self.topology {
            Topology::List => paired < WELL_PAIRED || pairs(slot..slot + 3) >= least_pairs,
            _ if paired < LEAST_PAIRED / 4.0 => true,
            // A triangle across a cut is often paired, but seldom along with the next.
            _ if paired > WELL_PAIRED / 2.0 && pairs(slot.saturating_sub(1)..slot + 2) < 2 => false,
            _ => marks[slot] == Mark::Paired,
        };
        let sure = (0..values.len()).step_by(step).filter(is_sure);
        let mut triangles = Vec::from_iter(sure.filter_map(|slot| indices.triangle(slot)));
        let highest =
            highest_sure(&Indices { values: triangles.as_flattened(), ..indices }.named());
        triangles.retain(|corners| corners.iter().all(|&vertex| vertex <= highest));
        // The first and last vertices tell where the others lie, and are often on a border.
        const FRINGE: usize = 8;
        let named = indices.named();
        let lowest = triangles.as_flattened().iter().copied().min().unwrap_or(0);
        let mut runs = named.chunk_by(|a, b| b - a == 1);
        if let Some(&[first, .., last]) = runs.find(|run| run.contains(&lowest)) {
            let all = (0..values.len()).step_by(step).filter_map(|slot| indices.triangle(slot));
            let all = all.filter(|corners| corners.iter().all(|own| (first..=last).contains(own)));
            let beyond =
                (first..lowest).take(FRINGE).chain((highest + 1..=last).rev().take(FRINGE));
            for end in beyond {
                let spread = |own: &[u32; 3]| own.iter().map(|own| own.abs_diff(end)).max();
                triangles.extend(all.clone().filter(|own| own.contains(&end)).min_by_key(spread));
            }
        }
        triangles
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

/// What the edge that starts at a slot says for the reading.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// A restart or a degenerate, which has none.
    Blank,
    Lone,
    /// It is lone, but its vertices are numbered in turn, as where no vertex is shared.
    Counting,
    Paired,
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

/// Gives the parts that are kept of some values.
type Cut<T> = fn(T) -> Vec<Range<usize>>;

pub fn undirected(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

impl Indices<'_> {
    /// Slots from one triangle to the next.
    pub fn step(self) -> usize {
        if self.topology == Topology::List { 3 } else { 1 }
    }

    fn part(self, slots: &Range<usize>) -> Self {
        Self { values: &self.values[slots.clone()], ..self }
    }

    /// The three values from a slot on, if they are a real triangle.
    pub fn triangle(self, slot: usize) -> Option<[u32; 3]> {
        let corners = *self.values.get(slot..)?.first_chunk()?;
        (!repeats_index(corners) && !corners.contains(&self.lane.restart())).then_some(corners)
    }

    /// Of a strip, only the edges along its sides: the others come twice in any numbers at all.
    fn edge(self, slot: usize) -> Option<(u32, u32)> {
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

    fn marks(self) -> Vec<Mark> {
        let mut marks = vec![Mark::Blank; self.values.len()];
        let mut lone = FxHashMap::default();
        // Bytes have so few edges to choose from that they all come again in time.
        let memory = if self.lane.index_type == IndexType::U8 { 6 * 256 } else { usize::MAX };
        for slot in 0..marks.len() {
            let Some((a, b)) = self.edge(slot) else { continue };
            // Other data repeats itself, but then brings the whole triangle again.
            let is_twin = |&own: &u32| {
                slot - own as usize <= memory && self.wing(own as usize) != self.wing(slot)
            };
            if let Some(twin) = lone.remove(&undirected(a, b)).filter(is_twin) {
                (marks[slot], marks[twin as usize]) = (Mark::Paired, Mark::Paired);
            } else {
                lone.insert(undirected(a, b), slot as u32);
                marks[slot] = if a.abs_diff(b) <= 2 { Mark::Counting } else { Mark::Lone };
            }
        }
        marks
    }

    /// Widened to whole triangles.
    fn whole(self, slots: Range<usize>) -> Range<usize> {
        let last = slots.end - 1;
        slots.start - slots.start % self.step()..last - last % self.step() + 3
    }

    /// The stretches in which enough edges are paired.
    fn paired_stretches(self) -> Vec<Range<usize>> {
        /// A stretch ends once its score has fallen this far below its best.
        const LONGEST_FALL: i64 = 120;
        let mut stretches = Vec::new();
        let (mut open, mut score, mut best) = (0..0, 0, 0);
        let scores = self.marks().into_iter().map(|mark| match mark {
            Mark::Paired => 4,
            Mark::Counting => 1,
            Mark::Blank => 0,
            Mark::Lone => -1,
        });
        for (slot, gain) in scores.chain([-LONGEST_FALL]).enumerate() {
            score += gain;
            if score > best {
                (best, open.end) = (score, slot + 1);
            }
            if score <= 0 || score <= best - LONGEST_FALL {
                if open.len() + 2 >= FEWEST_SLOTS {
                    stretches.push(self.whole(open));
                }
                (open, score, best) = (slot + 1..slot + 1, 0, 0);
            }
        }
        stretches
    }

    /// The different values, in order.
    fn named(self) -> Vec<u32> {
        let mut named = Vec::from_iter(FxHashSet::from_iter(self.values.iter().copied()));
        named.retain(|&value| value != self.lane.restart());
        named.sort_unstable();
        named
    }

    /// The stretches between values that lie far from the crowd, which are junk.
    fn between_strays(self) -> Vec<Range<usize>> {
        /// Vertices in a row that a mesh may leave unused.
        const WIDEST_GAP: u32 = 64;
        // Any byte is near enough to another, so only unbroken runs of them count.
        let widest = if self.lane.index_type == IndexType::U8 { 1 } else { WIDEST_GAP };
        let named = self.named();
        let crowds = named.chunk_by(|a, b| b - a <= widest).filter(|crowd| crowd.len() > 4);
        let crowds = Vec::from_iter(crowds);
        let (Some(low), Some(high)) = (crowds.first(), crowds.last()) else { return Vec::new() };
        let crowd = low[0]..=high[high.len() - 1];
        let is_stray = |value: &u32| !crowd.contains(value) && *value != self.lane.restart();
        let strays = (0..self.values.len()).filter(|&slot| is_stray(&self.values[slot]));
        let (mut stretches, mut start) = (Vec::new(), 0);
        for stray in strays.chain([self.values.len()]) {
            stretches.push(start..(stray - stray % self.step()).max(start));
            start = (stray + 1).next_multiple_of(self.step()).min(self.values.len());
        }
        stretches
    }

    /// Where the first mesh ends. The next one shows by drawing at vertices and edges that have
    /// triangles all round already.
    fn first_mesh(self) -> usize {
        /// Clashes among the last 32 slots. A mesh's own bad edges come in ones and twos.
        const MOST_CLASHES: u32 = 12;
        let counts_up = |slot: usize| {
            let starts = self.triangle(slot).is_some_and(|own| own.iter().all(|&value| value < 3));
            starts && self.values[slot..].iter().take(12).zip(3..).all(|(&own, most)| own < most)
        };
        let began_counting = self.values.iter().take(3).any(|&value| value == 0);
        let mut uses = FxHashMap::<(u32, u32), u32>::default();
        let mut open_edges = FxHashMap::<u32, i32>::default();
        let mut clashes = 0u32;
        for slot in 0..self.values.len() {
            let is_due = slot >= FEWEST_SLOTS / 2 && slot % self.step() == 0;
            if began_counting && is_due && counts_up(slot) {
                return slot;
            }
            let Some((a, b)) = self.edge(slot) else {
                clashes <<= 1;
                continue;
            };
            let earlier = uses.entry(undirected(a, b)).or_default();
            let is_clash = *earlier >= 2 || open_edges.get(&b) == Some(&0);
            clashes = clashes << 1 | u32::from(is_clash);
            if clashes.count_ones() > MOST_CLASHES {
                let first = slot - clashes.ilog2() as usize;
                return (first - first % self.step()).max(3);
            }
            for vertex in [a, b] {
                *open_edges.entry(vertex).or_default() += if *earlier % 2 == 0 { 1 } else { -1 };
            }
            *earlier += 1;
        }
        self.values.len()
    }

    fn meshes(self) -> Vec<Range<usize>> {
        let (mut meshes, mut start) = (Vec::new(), 0);
        while start + FEWEST_SLOTS <= self.values.len() {
            let end = start + self.part(&(start..self.values.len())).first_mesh();
            meshes.push(start..end);
            start = end;
        }
        meshes
    }

    /// The parts that are left of the values from `first` on, once each cut is made in turn.
    fn cut_up(self, first: usize, cuts: &[Cut<Self>]) -> Vec<Range<usize>> {
        let mut parts = Vec::from_iter(Some(first..self.values.len()));
        for cut in cuts {
            let pieces = |part: Range<usize>| {
                let pieces = cut(self.part(&part)).into_iter();
                pieces.map(move |piece| part.start + piece.start..part.start + piece.end)
            };
            parts = parts
                .into_iter()
                .flat_map(pieces)
                .filter(|own| own.len() >= FEWEST_SLOTS)
                .collect();
        }
        parts
    }

    /// Whether every other value is the high half of a wider index, or a list has restarts.
    fn is_misread(self) -> bool {
        let variety =
            |first: usize| FxHashSet::from_iter(self.values.iter().skip(first).step_by(2)).len();
        let (even, odd) = (variety(0), variety(1));
        let restarts = self.values.iter().filter(|&&value| value == self.lane.restart()).count();
        let may_restart = self.topology == Topology::Strip || self.lane.index_type == IndexType::U8;
        even.min(odd) * 5 < even.max(odd) || restarts > 2 && !may_restart
    }

    /// None if these are no mesh's indices.
    fn weight(self) -> Option<f64> {
        /// A level of detail may name one vertex in so many.
        const SPARSEST: f64 = 1.0 / 12.0;
        /// A closed list names each vertex six times, and stitches add to a strip's two.
        const MOST_USES: usize = 9;
        let (named, slots) = (self.named(), self.values.len());
        let (lowest, highest) = (*named.first()?, *named.last()?);
        let density = named.len() as f64 / f64::from(highest - lowest + 1);
        let is_whole = lowest <= 1 && density > 0.9;
        let is_slight = slots < FEW_SLOTS || self.lane.index_type == IndexType::U8;
        if density < SPARSEST || is_slight && !is_whole || slots > MOST_USES * named.len() {
            return None;
        }
        if self.is_misread() {
            return None;
        }
        let mut uses = FxHashMap::<_, usize>::default();
        let edges = Vec::from_iter((0..slots).filter_map(|slot| self.edge(slot)));
        edges.iter().for_each(|&(a, b)| *uses.entry(undirected(a, b)).or_default() += 1);
        let share_of = |count: usize| count as f64 / edges.len().max(1) as f64;
        // Random pairs of so few vertices would meet this often.
        let crowding = 2.0 * edges.len() as f64 / (named.len() * named.len()) as f64;
        let by_chance = crowding * (-crowding).exp();
        let twice = share_of(2 * uses.values().filter(|&&own| own == 2).count());
        let too_often = share_of(uses.values().filter(|&&own| own > 2).sum());
        let paired = twice - by_chance - too_often;
        let counting = share_of(edges.iter().filter(|(a, b)| a.abs_diff(*b) <= 3).count());
        let is_faceted = is_whole && counting > 0.6 && too_often < 0.05 && !is_slight;
        let least_paired = if is_whole && !is_slight { LEAST_PAIRED / 8.0 } else { LEAST_PAIRED };
        if edges.len() < slots / 6 || paired < least_paired && !is_faceted {
            return None;
        }
        let (edges, paired) = (edges.len(), paired.max(0.0) * edges.len() as f64);
        // With nothing paired, plain counting is a list from zero, and anything else a strip.
        let is_usual = (self.topology == Topology::List) == (edges + 2 >= slots) && lowest == 0;
        let evidence = paired * (paired / slots as f64).powi(2)
            + if is_usual && is_faceted { named.len() as f64 / 50.0 } else { 0.01 };
        // The other byte order pairs as well, but jumps further. One byte on, it may be the same.
        let jump = |pair: &[u32]| f64::from((pair[0].abs_diff(pair[1]) | 1).ilog2());
        let jumps = self.values.windows(2).map(jump).sum::<f64>() / slots as f64;
        Some(evidence * (1.0 - jumps / 100.0) * if self.lane.phase == 0 { 1.0 } else { 0.95 })
    }
}

/// Every reading of a stretch that may be a mesh. They can overlap.
pub fn blocks_in(bytes: &[u8], lane: Lane, stretch: &Range<usize>) -> Vec<Block> {
    let values = lane.values(bytes, stretch);
    let mut blocks = Vec::new();
    let readings =
        [(Topology::List, 0), (Topology::List, 1), (Topology::List, 2), (Topology::Strip, 0)];
    for (topology, first) in readings {
        let all = Indices { values: &values, topology, lane };
        let (paired, strays) = (Indices::paired_stretches, Indices::between_strays);
        let mut parts = all.cut_up(first, &[paired, strays, Indices::meshes, paired, strays]);
        // Short strips pair few of their edges, but still name every vertex.
        if topology == Topology::Strip && lane.index_type != IndexType::U8 {
            let is_unexplained = |run: &Range<usize>| {
                let later = &parts[parts.partition_point(|part| part.start < run.start)..];
                let mut within = later.iter().take_while(|part| part.end <= run.end);
                within.all(|part| part.len() < run.len() / 2)
            };
            let runs =
                Vec::from_iter(all.cut_up(first, &[strays]).into_iter().filter(is_unexplained));
            parts.extend(runs);
        }
        blocks.extend(parts.into_iter().filter_map(|part| {
            let slots = stretch.start + part.start..stretch.start + part.end;
            Some(Block { lane, slots, topology, weight: all.part(&part).weight()? })
        }));
    }
    blocks
}
