//! Which changes are worth trying on a block, and with what numbers.

use super::undo::{Count, Repitch, Undo};
use super::{Reach, Search};
use crate::analysis::lattice::likely_pitches;
use crate::analysis::loops::block::{Axis, Block, Term};

impl Search<'_> {
    pub fn undos(&self, block: &Block, reach: Reach) -> Vec<Undo> {
        let mut undos = vec![Undo::Rejoin];
        for axis in Axis::BOTH {
            let counts = self.counts(block, axis).into_iter().map(Count::To);
            for count in [Count::By(1)].into_iter().chain(counts) {
                undos.extend([false, true].map(|closes| Undo::Recount { axis, count, closes }));
            }
            undos.push(Undo::Restart { axis, by: -1 });
        }
        undos.push(Undo::Both { by: -1, at_end: false, closes: false });
        undos.push(Undo::Both { by: 1, at_end: true, closes: true });
        if reach == Reach::MoreCells {
            return undos;
        }
        for by in [-1, 1] {
            undos.extend([Undo::Lower { by }, Undo::Widen { by }]);
            undos.push(Undo::Both { by, at_end: true, closes: false });
            undos.extend((0..block.terms.len().min(6)).map(|slot| Undo::Nudge { slot, by }));
        }
        for axis in Axis::BOTH {
            for count in [0, -1].map(Count::By) {
                undos.extend([false, true].map(|closes| Undo::Recount { axis, count, closes }));
            }
            undos.push(Undo::Restart { axis, by: 1 });
            undos.push(Undo::Unwrap { axis });
            undos.extend(self.steps(block, axis).map(|step| Undo::Restep { axis, step }));
        }
        undos.extend(self.repitches(block).into_iter().map(Undo::Repitch));
        for (moving, constant) in [(true, true), (true, false), (false, true)] {
            let shifts = self.shifts(block, moving, constant);
            undos.extend(shifts.into_iter().map(|by| Undo::Shift { by, moving, constant }));
        }
        if !block.is_strip() {
            // A whole loop that is reversed is a reversed part, which its neighbours tell better.
            let triangles = (0..block.terms.len() / 3).filter(|_| block.terms.len() > 3);
            undos.extend(triangles.map(|triangle| Undo::Reverse { triangle }));
            undos.extend((0..3).map(|corner| Undo::Complete { corner }));
        }
        undos
    }

    /// The highest vertex that a block names in the first pass of a loop.
    fn highest(&self, block: &Block, axis: Axis) -> i64 {
        let last = block.counts[axis.other()] - 1;
        let top = |term: &Term| term.origin() + term.ramps[axis.other()].at(last).max(0);
        block.moving().map(top).max().unwrap_or(0)
    }

    /// What a loop's count may have been meant to be: the other loop's, a row's length, or as many
    /// passes as there are vertices for.
    fn counts(&self, block: &Block, axis: Axis) -> Vec<usize> {
        let step = block.step(axis).abs();
        if step == 0 {
            return Vec::new();
        }
        let mut centres = vec![(self.vertices - 1 - self.highest(block, axis)) / step + 1];
        centres.extend(block.wrap(axis).map(|wrap| wrap.by.abs() / step));
        centres.push(block.counts[axis.other()] as i64);
        if axis == Axis::Along {
            centres.push(block.pitch() / step);
        }
        let near = centres.into_iter().flat_map(|centre| [centre, centre - 1, centre + 1]);
        near.filter(|&count| count >= 1).map(|count| count as usize).collect()
    }

    /// The steps that some terms already have, and the one that just clears a cell or a row.
    fn steps(&self, block: &Block, axis: Axis) -> impl Iterator<Item = i64> {
        let firsts = || block.terms.iter().map(|term| term.first);
        let span = match block.moving().next() {
            Some(_) => self.highest(block, axis) - block.origin() + 1,
            None => firsts().max().unwrap_or(0) - firsts().min().unwrap_or(0) + 1,
        };
        let own = block.terms.iter().map(move |term| term.ramps[axis].step);
        let usual = if axis == Axis::Along { [1, 2] } else { [block.pitch(), block.depth()] };
        own.chain([span]).chain(usual).filter(|&step| step != 0)
    }

    fn shifts(&self, block: &Block, moving: bool, constant: bool) -> Vec<i64> {
        let shifted =
            block.terms.iter().filter(|term| if term.moves() { moving } else { constant });
        let (columns, rows) = (block.counts.along - 1, block.counts.across - 1);
        let ends =
            shifted.flat_map(|t| [t.first, t.at(columns, rows), t.at(columns.max(1) - 1, rows)]);
        let (Some(lowest), Some(highest)) = (ends.clone().min(), ends.max()) else {
            return Vec::new();
        };
        let unused = self.surface.census.uses.iter().position(|&uses| uses == 0);
        let (to_end, pitch) = (self.vertices - 1 - highest, block.pitch());
        let mut shifts = vec![-1, 1, to_end, to_end - 1, -lowest, pitch, -pitch];
        shifts.extend(unused.map(|vertex| vertex as i64 - lowest));
        shifts.retain(|&by| by != 0);
        shifts
    }

    fn repitches(&self, block: &Block) -> Vec<Repitch> {
        let from = block.pitch();
        if from < 2 {
            return Vec::new();
        }
        let (columns, rows) = (block.spans(Axis::Along) as i64, block.counts.across as i64);
        let mut pitches = vec![from + 1, from - 1, columns, columns + 1, rows, rows + 1];
        let positions = self.surface.mesh.vertices.positions();
        for start in [block.origin().max(0) as usize, 0, 1] {
            pitches.extend(likely_pitches(positions, start).map(|pitch| pitch as i64));
        }
        pitches.sort_unstable();
        pitches.dedup();
        let mut all = Vec::new();
        for to in pitches.into_iter().filter(|&to| to >= 2 && to != from) {
            for origin in [None, Some(0)] {
                let plain = Repitch { origin, ..Repitch::plain(from, to) };
                all.push(Repitch { keeps_cell: true, ..plain });
                all.extend([plain, Repitch { with_columns: true, ..plain }]);
                // With the two counts exchanged, the rows lose what the columns gain.
                all.push(Repitch { with_columns: true, more_rows: from - to, ..plain });
            }
        }
        all
    }
}
