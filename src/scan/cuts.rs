//! Finds the lengths that cut a run of indices into strips. The ends of the run are not known
//! exactly, so a table is matched at a strip in the middle, and followed both ways from there.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::undirected;
use crate::formats::raw::cuts::inline_strips;
use crate::mesh::{ByteOrder, IndexType, Scalar};

/// The share of the run that the strips must cover. The table itself may have passed for indices.
const LEAST_COVER: f64 = 0.7;

/// Where a table of lengths is, and how it is read.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    pub offset: usize,
    pub length_type: IndexType,
    pub order: ByteOrder,
    pub stride: usize,
    pub add: usize,
}

#[derive(Clone, Debug)]
pub struct Cuts {
    /// None if each length stands before its strip.
    pub table: Option<Table>,
    /// At least one.
    pub strips: Vec<Range<usize>>,
}

impl Cuts {
    /// From the first value to the last, an inline length included.
    pub fn slots(&self) -> Range<usize> {
        self.strips[0].start - usize::from(self.table.is_none())
            ..self.strips[self.strips.len() - 1].end
    }

    /// Without some strips at its start and its end.
    pub fn trimmed(&self, [first, last]: [usize; 2]) -> Option<Self> {
        let strips = self.strips.get(first..self.strips.len().checked_sub(last)?)?.to_vec();
        let table = self.table.map(|own| Table { offset: own.offset + first * own.stride, ..own });
        (!strips.is_empty()).then_some(Self { table, strips })
    }
}

/// Values with a margin, in which strips lie end to end at about `slots`.
pub struct Uncut<'a> {
    values: &'a [u32],
    slots: Range<usize>,
    /// For each slot, whether the surface does not plainly run on into it.
    may_start: Vec<bool>,
    /// For each slot, how many of the triangles before it cannot be part of the surface.
    wild_before: Vec<u32>,
    /// By their lengths, where strips start that have a plain break at both ends.
    landmarks: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Uncut<'a> {
    /// `distance` is between the vertices that two values name.
    pub fn new(
        values: &'a [u32],
        slots: Range<usize>,
        longest_edge: f32,
        distance: impl Fn(u32, u32) -> f32,
    ) -> Self {
        /// A break is plain if the edges across it are this much longer than those beside it.
        const JUMP: f32 = 1.5;
        /// Some may be two strips with a break between that is not plain.
        const LANDMARKS_OF_A_LENGTH: usize = 2;
        let mut uses = FxHashMap::<_, u32>::default();
        for &[a, b, c] in values[slots.clone()].array_windows() {
            *uses.entry(undirected(a, c)).or_default() += 1;
            *uses.entry(undirected(a, b)).or_default() += 2;
        }
        let (mut may_start, mut wild_before) = (vec![true; values.len() + 1], vec![0]);
        for (slot, &[a, b, c]) in values.array_windows().enumerate() {
            let is_tame =
                [(a, b), (b, c), (a, c)].iter().all(|&(a, b)| distance(a, b) <= longest_edge);
            wild_before.push(wild_before[slot] + u32::from(!is_tame));
            if is_tame && uses.get(&undirected(a, c)) == Some(&2) {
                may_start[slot + 1..slot + 3].fill(false);
            }
        }
        let is_plain_break = |&slot: &usize| {
            let [a, b, c, d] = *values[slot - 2..].first_chunk().expect("it is inside the run");
            let across = distance(a, c).min(distance(b, c)).min(distance(b, d));
            may_start[slot] && across > JUMP * distance(a, b).max(distance(c, d))
        };
        let breaks = Vec::from_iter((slots.start + 2..slots.end - 2).filter(is_plain_break));
        let mut landmarks = FxHashMap::<_, Vec<_>>::default();
        for &[start, end] in breaks.array_windows().filter(|[start, end]| end - start >= 3) {
            let starts = landmarks.entry(end - start).or_default();
            starts.extend(Some(start).filter(|_| starts.len() < LANDMARKS_OF_A_LENGTH));
        }
        Self { values, slots, may_start, wild_before, landmarks }
    }

    /// As many of these strips as fit.
    fn follow(&self, strips: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
        let (mut taken, mut misses) = (Vec::new(), 0);
        for strip in strips.take_while(|own| own.len() >= 3 && own.end <= self.values.len()) {
            let is_tame = self.wild_before[strip.start] == self.wild_before[strip.end - 2];
            let is_inside = self.slots.start < strip.start && strip.end < self.slots.end;
            // Two strips may meet so that the triangles between them happen to fit.
            misses +=
                usize::from(!is_tame || !self.may_start[strip.start] || !self.may_start[strip.end]);
            if misses > 2 + taken.len() / 3 || !is_tame && !is_inside {
                break;
            }
            taken.push(strip);
        }
        taken
    }

    fn covers(&self, strips: &[Range<usize>]) -> bool {
        let [first, .., last] = strips else { return false };
        let covered =
            last.end.min(self.slots.end).saturating_sub(first.start.max(self.slots.start));
        covered as f64 >= LEAST_COVER * self.slots.len() as f64
    }

    pub fn inline(&self) -> Option<Cuts> {
        let from = |start: usize| {
            let strips = inline_strips(&self.values[start..]);
            self.follow(strips.map(|strip| start + strip.start..start.saturating_add(strip.end)))
        };
        let starts = 0..self.slots.start + (self.slots.len() / 4).min(256);
        let all = starts.map(from).filter(|strips| self.covers(strips));
        all.max_by_key(Vec::len).map(|strips| Cuts { table: None, strips })
    }

    /// The tables that fit, and that have some part in one of `areas`.
    pub fn tables(&self, bytes: &[u8], areas: &[Range<usize>], orders: &[ByteOrder]) -> Vec<Cuts> {
        use IndexType::{U8, U16, U32};
        /// Lengths alone, or as one member of a record.
        const STRIDES: [(IndexType, &[usize]); 3] =
            [(U32, &[4, 8, 12, 16]), (U16, &[2, 4, 6, 8]), (U8, &[1])];
        /// More that fit are a sign that anything would.
        const MOST: usize = 32;
        let (mut found, mut known) = (Vec::new(), FxHashSet::default());
        for offset in areas.iter().cloned().flatten() {
            for (&order, (length_type, strides)) in
                orders.iter().flat_map(|own| STRIDES.map(|kind| (own, kind)))
            {
                let entry = Table { offset, length_type, order, stride: 0, add: 0 };
                let Some(stored) = entry.stored(bytes, offset) else { continue };
                // The lengths count indices or triangles.
                for add in [0, 2] {
                    for &start in self.landmarks.get(&(stored + add)).into_iter().flatten() {
                        for &stride in strides {
                            if found.len() < MOST
                                && !known.contains(&(offset, start, stride, length_type))
                            {
                                let cuts =
                                    self.around(bytes, Table { stride, add, ..entry }, start);
                                known.extend(cuts.iter().flat_map(entries));
                                found.extend(cuts);
                            }
                        }
                    }
                }
            }
        }
        found
    }

    /// If the entry at the table's offset is the length of the strip at `start`.
    fn around(&self, bytes: &[u8], table: Table, start: usize) -> Option<Cuts> {
        let length = |offset: usize| Some(table.stored(bytes, offset)? + table.add);
        let later = (table.offset..).step_by(table.stride).map_while(length);
        let later = self
            .follow(later.scan(start, |end, own| Some(std::mem::replace(end, *end + own)..*end)));
        let earlier = (0..=table.offset).rev().step_by(table.stride).skip(1).map_while(length);
        let mut strips = self.follow(earlier.scan(start, |start, own| {
            let end = std::mem::replace(start, start.checked_sub(own)?);
            Some(*start..end)
        }));
        let offset = table.offset - strips.len() * table.stride;
        strips.reverse();
        strips.extend(later);
        self.covers(&strips).then_some(Cuts { table: Some(Table { offset, ..table }), strips })
    }
}

/// Each length's offset with its strip's start, and how its table is read.
fn entries(cuts: &Cuts) -> impl Iterator<Item = (usize, usize, usize, IndexType)> {
    cuts.table.into_iter().flat_map(|Table { offset, stride, length_type, .. }| {
        let offsets = (offset..).step_by(stride).zip(&cuts.strips);
        offsets.map(move |(offset, strip)| (offset, strip.start, stride, length_type))
    })
}

impl Table {
    /// None for zero, which ends a table.
    fn stored(self, bytes: &[u8], offset: usize) -> Option<usize> {
        let scalar = match self.length_type {
            IndexType::U8 => Scalar::U8,
            IndexType::U16 => Scalar::U16,
            IndexType::U32 => Scalar::U32,
        };
        let stored = scalar.read(bytes.get(offset..offset + scalar.size())?, self.order) as usize;
        Some(stored).filter(|&stored| stored > 0)
    }

    /// Short lengths read the same as a narrower type, or one byte off. Greater is likelier.
    pub fn plainness(self) -> impl Ord {
        let size = self.length_type.bytes();
        (self.offset.is_multiple_of(size), size == self.stride, size)
    }
}
