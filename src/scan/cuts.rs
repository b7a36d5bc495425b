//! Finds the lengths that cut a run of indices into strips. The ends of the run are not known
//! exactly, so a table is matched at a strip in the middle, and followed both ways from there.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::indices::undirected;
use super::sample::turns;
use crate::assembly::repeats_index;
use crate::formats::raw::cuts::inline_strips;
use crate::mesh::{ByteOrder, IndexType};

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

    /// With all the strips before and after that its lengths would give, and where its own are.
    pub fn continued(&self, bytes: &[u8], values: &[u32]) -> (Self, Range<usize>) {
        let (first, count) = (self.strips[0].start, self.strips.len());
        let fits = |strip: &Range<usize>| strip.len() >= 3 && strip.end <= values.len();
        let Some(table) = self.table else {
            let strips = inline_from(values, first - 1).take_while(fits).collect();
            return (Self { table: None, strips }, 0..count);
        };
        let earlier = Vec::from_iter(table.earlier(bytes, first).take_while(fits));
        let own = earlier.len()..earlier.len() + count;
        (Self::joined(table, earlier, table.later(bytes, first).take_while(fits)), own)
    }

    /// `earlier` runs backward from the table's offset.
    fn joined(
        table: Table,
        mut earlier: Vec<Range<usize>>,
        later: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let offset = table.offset - earlier.len() * table.stride;
        earlier.reverse();
        earlier.extend(later);
        Self { table: Some(Table { offset, ..table }), strips: earlier }
    }

    pub fn part(&self, strips: Range<usize>) -> Self {
        let table =
            self.table.map(|own| Table { offset: own.offset + strips.start * own.stride, ..own });
        Self { table, strips: self.strips[strips].to_vec() }
    }
}

/// The strips if the value at `start` is a length.
fn inline_from(values: &[u32], start: usize) -> impl Iterator<Item = Range<usize>> {
    inline_strips(&values[start..])
        .map(move |strip| start + strip.start..start.saturating_add(strip.end))
}

/// Values with a margin, in which strips lie end to end at about `slots`.
pub struct Uncut<'a> {
    values: &'a [u32],
    slots: Range<usize>,
    /// For each slot, whether the surface does not plainly run on into it.
    may_start: Vec<bool>,
    /// For each slot, how many of the triangles before it cannot be part of the surface.
    wild_before: Vec<u32>,
    /// The slots at which the surface plainly breaks off.
    breaks: Vec<usize>,
    are_breaks_sure: bool,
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
        let triangles = values[slots.clone()].array_windows().filter(|&&own| !repeats_index(own));
        for [a, b, _] in triangles.copied().flat_map(turns) {
            *uses.entry(undirected(a, b)).or_default() += 1;
        }
        let uses = |a, b| uses.get(&undirected(a, b)).copied().unwrap_or(0);
        let (mut may_start, mut wild_before) = (vec![true; values.len() + 1], vec![0]);
        for (slot, &corners) in values.array_windows().enumerate() {
            let edges = turns(corners);
            let is_tame = edges.iter().all(|&[a, b, _]| distance(a, b) <= longest_edge);
            wild_before.push(wild_before[slot] + u32::from(!is_tame));
            let is_inside = (slots.start..slots.end - 2).contains(&slot);
            if is_tame && is_inside && edges.iter().all(|&[a, b, _]| uses(a, b) == 2) {
                may_start[slot + 1..slot + 3].fill(false);
            }
        }
        let breaks_by = |sign: &dyn Fn([u32; 4]) -> bool| {
            let around = values[slots.clone()].array_windows().zip(slots.start + 2..);
            Vec::from_iter(
                around.filter(|&(&own, slot)| may_start[slot] && sign(own)).map(|own| own.1),
            )
        };
        // The triangles across a break give the edges at its two sides a third triangle each.
        // A strip that was cut for its length goes on from the same edge.
        let crowded = breaks_by(&|[a, b, c, d]| {
            uses(a, b) > 2 && uses(c, d) > 2 || undirected(a, b) == undirected(c, d)
        });
        let jumps = breaks_by(&|[a, b, c, d]| {
            let across = distance(a, c).min(distance(b, c)).min(distance(b, d));
            across > JUMP * distance(a, b).max(distance(c, d))
        });
        // Strips that touch no other show only by the jump to them, which is the less sure sign.
        let are_breaks_sure = 2 * crowded.len() > jumps.len();
        let breaks = if are_breaks_sure { crowded } else { jumps };
        let mut landmarks = FxHashMap::<_, Vec<_>>::default();
        for &[start, end] in breaks.array_windows().filter(|[start, end]| end - start >= 3) {
            let starts = landmarks.entry(end - start).or_default();
            starts.extend(Some(start).filter(|_| starts.len() < LANDMARKS_OF_A_LENGTH));
        }
        Self { values, slots, may_start, wild_before, breaks, are_breaks_sure, landmarks }
    }

    /// What speaks for a strip, or against it. `expects_jump` is for one that the next adjoins.
    fn rate(&self, strip: &Range<usize>, expects_jump: bool) -> i32 {
        let wild = (self.wild_before[strip.end - 2] - self.wild_before[strip.start]) as usize;
        let before = |slot: usize| self.breaks.partition_point(|&own| own < slot);
        let inside = before(strip.end - 1) - before(strip.start + 2);
        let is_apart = self.may_start[strip.start] && self.may_start[strip.end];
        let is_break = |slot: &usize| self.breaks.binary_search(slot).is_ok();
        if wild > strip.len() / 10 || !is_apart {
            -2
        } else if self.are_breaks_sure {
            // The one in the middle of a strip of four is none.
            if inside <= 1 + strip.len() / 100 { 1 } else { -2 - inside as i32 }
        } else if expects_jump {
            2 * [strip.start, strip.end].into_iter().filter(is_break).count() as i32 - 1
        } else {
            1
        }
    }

    /// As many of these strips as fit, after how much speaks for them.
    fn follow(
        &self,
        strips: impl Iterator<Item = Range<usize>>,
        expects_jump: bool,
    ) -> (i32, Vec<Range<usize>>) {
        /// Two strips may meet so that the triangles between them happen to fit.
        const FORGIVEN: i32 = 12;
        let (mut taken, mut score, mut best) = (Vec::new(), 0, (0, 0));
        for strip in strips.take_while(|own| own.len() >= 3 && own.end <= self.values.len()) {
            score += self.rate(&strip, expects_jump);
            taken.push(strip);
            best = best.max((score, taken.len()));
            if score < best.0 - FORGIVEN {
                break;
            }
        }
        taken.truncate(best.1);
        (best.0, taken)
    }

    fn covers(&self, strips: &[Range<usize>]) -> bool {
        let [first, .., last] = strips else { return false };
        let covered =
            last.end.min(self.slots.end).saturating_sub(first.start.max(self.slots.start));
        covered as f64 >= LEAST_COVER * self.slots.len() as f64
    }

    /// A start amid the first strip soon falls in with the true ones, so several may fit.
    pub fn inline(&self) -> Vec<Cuts> {
        const MOST: usize = 8;
        /// Slots by which the start of the run may be out.
        const REACH: usize = 400;
        let from = |start: usize| self.follow(inline_from(self.values, start), false);
        let starts = self.slots.start.saturating_sub(REACH)
            ..self.slots.start + (self.slots.len() / 4).min(REACH);
        let mut all = Vec::from_iter(starts.map(from).filter(|(_, strips)| self.covers(strips)));
        all.sort_by_key(|(score, _)| -score);
        all.into_iter().take(MOST).map(|(_, strips)| Cuts { table: None, strips }).collect()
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
        let [(_, earlier), (_, later)] = [
            self.follow(table.earlier(bytes, start), true),
            self.follow(table.later(bytes, start), true),
        ];
        Some(Cuts::joined(table, earlier, later)).filter(|cuts| self.covers(&cuts.strips))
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
        let scalar = self.length_type.scalar();
        let stored = scalar.read(bytes.get(offset..offset + scalar.size())?, self.order) as usize;
        Some(stored).filter(|&stored| stored > 0)
    }

    /// The strips from `start` on, if the first has the length at its offset.
    fn later(self, bytes: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
        let lengths =
            (self.offset..).step_by(self.stride).map_while(move |own| self.stored(bytes, own));
        lengths
            .scan(start, move |end, own| Some(std::mem::replace(end, *end + own + self.add)..*end))
    }

    /// Those before it, backward.
    fn earlier(self, bytes: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
        let offsets = (0..=self.offset).rev().step_by(self.stride).skip(1);
        offsets.map_while(move |own| self.stored(bytes, own)).scan(start, move |start, own| {
            let end = std::mem::replace(start, start.checked_sub(own + self.add)?);
            Some(*start..end)
        })
    }

    /// Short lengths read the same as a narrower type, or one byte off. Greater is likelier.
    pub fn plainness(self) -> impl Ord {
        let size = self.length_type.bytes();
        (self.offset.is_multiple_of(size), size == self.stride, size)
    }
}
