//! Index blocks, told from other numbers by what only a surface's indices do: each edge comes
//! twice, and each vertex up to the highest is named.

use std::ops::{Range, RangeInclusive};

use rustc_hash::{FxHashMap, FxHashSet};

use super::indices::{Indices, LEAST_PAIRED, Mark, WHOLE, undirected};
use super::lane::Lane;
use super::patch::Patch;
use super::reuse::second_mesh;
use crate::mesh::{IndexType, Topology};

/// A cube as a list. Fewer numbers than this make a surface by chance.
const FEWEST_SLOTS: usize = 36;
/// Below this many slots, or in bytes, only indices that count up from nothing are believed.
const FEW_SLOTS: usize = 150;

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
        Indices { values: &values, topology: self.topology, lane: self.lane }.sure_triangles()
    }
}

/// Gives the parts that are kept of some values.
type Cut<T> = fn(T) -> Vec<Range<usize>>;

impl Indices<'_> {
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
            Mark::Crowded => -3,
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
        self.within(low[0]..=high[high.len() - 1])
    }

    /// The stretches that name only the longest unbroken run of vertices. Among 16-bit vertices
    /// every value has others near it, so none is a stray.
    fn of_one_run(self) -> Vec<Range<usize>> {
        let named = self.named();
        let longest = named.chunk_by(|a, b| b - a == 1).max_by_key(|run| run.len());
        longest.map(|run| self.within(run[0]..=run[run.len() - 1])).unwrap_or_default()
    }

    /// The stretches between values that are outside the crowd.
    fn within(self, crowd: RangeInclusive<u32>) -> Vec<Range<usize>> {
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
        let (mut patch, mut clashes) = (Patch::default(), 0u32);
        for slot in 0..self.values.len() {
            let is_due = slot >= FEWEST_SLOTS / 2 && slot % self.step() == 0;
            if began_counting && is_due && counts_up(slot) {
                return slot;
            }
            let Some((a, b)) = self.edge(slot) else {
                clashes <<= 1;
                continue;
            };
            let was_surrounded = patch.surrounds(b);
            let is_clash = patch.add_edge(a, b) >= 2 || was_surrounded;
            clashes = clashes << 1 | u32::from(is_clash);
            if clashes.count_ones() > MOST_CLASHES {
                let first = slot - clashes.ilog2() as usize;
                return (first - first % self.step()).max(3);
            }
        }
        self.values.len()
    }

    fn meshes(self) -> Vec<Range<usize>> {
        let (mut meshes, mut start) = (Vec::new(), 0);
        while start + FEWEST_SLOTS <= self.values.len() {
            let mut end = start + self.part(&(start..self.values.len())).first_mesh();
            if self.topology == Topology::List
                && let Some(second) = second_mesh(self.part(&(start..end)))
            {
                end = start + second;
            }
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
        /// A mesh that shares no vertex has nothing paired, but numbers most edges' ends in turn.
        const FACETED: f64 = 0.6;
        /// One byte on, the other byte order may give the very same indices.
        const UNALIGNED: f64 = 0.95;
        let (named, slots) = (self.named(), self.values.len());
        let (lowest, highest) = (*named.first()?, *named.last()?);
        let density = named.len() as f64 / f64::from(highest - lowest + 1);
        let is_whole = lowest <= 1 && density > WHOLE;
        let is_slight = slots < FEW_SLOTS || self.lane.index_type == IndexType::U8;
        if density < SPARSEST
            || is_slight && !is_whole
            || slots > MOST_USES * named.len()
            || self.is_misread()
        {
            return None;
        }
        let Pairing { edges, paired, crowded, counting } = self.pairing(named.len());
        // So many numbers name every vertex only if they are indices.
        let is_telling = is_whole && !is_slight;
        let is_faceted = is_telling && counting > FACETED && crowded < LEAST_PAIRED / 4.0;
        let least_paired = if is_telling { LEAST_PAIRED / 8.0 } else { LEAST_PAIRED };
        if edges < slots / 6 || paired < least_paired && !is_faceted {
            return None;
        }
        let pairs = paired.max(0.0) * edges as f64;
        // With nothing paired, plain counting is a list from zero, and anything else a strip.
        let is_usual = (self.topology == Topology::List) == (edges + 2 >= slots) && lowest == 0;
        let evidence = pairs * (pairs / slots as f64).powi(2)
            + if is_usual && is_faceted { named.len() as f64 / 50.0 } else { 0.01 };
        // The other byte order pairs as well, but jumps further.
        let jump = |pair: &[u32]| f64::from((pair[0].abs_diff(pair[1]) | 1).ilog2());
        let jumps = self.values.windows(2).map(jump).sum::<f64>() / slots as f64;
        Some(evidence * (1.0 - jumps / 100.0) * if self.lane.phase == 0 { 1.0 } else { UNALIGNED })
    }

    fn pairing(self, vertices: usize) -> Pairing {
        let mut uses = FxHashMap::<_, usize>::default();
        let edges = Vec::from_iter((0..self.values.len()).filter_map(|slot| self.edge(slot)));
        edges.iter().for_each(|&(a, b)| *uses.entry(undirected(a, b)).or_default() += 1);
        let share_of = |count: usize| count as f64 / edges.len().max(1) as f64;
        // Random pairs of so few vertices would meet this often.
        let crowding = 2.0 * edges.len() as f64 / (vertices * vertices) as f64;
        let by_chance = crowding * (-crowding).exp();
        let twice = share_of(2 * uses.values().filter(|&&own| own == 2).count());
        let crowded = share_of(uses.values().filter(|&&own| own > 2).sum());
        let counting = share_of(edges.iter().filter(|(a, b)| a.abs_diff(*b) <= 3).count());
        Pairing { edges: edges.len(), paired: twice - by_chance - crowded, crowded, counting }
    }
}

/// How some indices use their edges. All but the first are shares of it.
struct Pairing {
    edges: usize,
    /// Those that come twice, beyond chance and less the crowded ones.
    paired: f64,
    /// Those that come more often.
    crowded: f64,
    /// Those whose two vertices have close numbers.
    counting: f64,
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
        let block = |part: Range<usize>| {
            let slots = stretch.start + part.start..stretch.start + part.end;
            Some(Block { lane, slots, topology, weight: all.part(&part).weight()? })
        };
        for part in parts {
            match block(part.clone()) {
                None if lane.index_type == IndexType::U16 => {
                    let pieces =
                        all.part(&(0..part.end)).cut_up(part.start, &[Indices::of_one_run]);
                    blocks.extend(pieces.into_iter().filter_map(block));
                }
                whole => blocks.extend(whole),
            }
        }
    }
    blocks
}
