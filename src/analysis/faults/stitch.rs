//! `missing-stitch`: two runs meet with no join, and two triangles bridge them.

use rustc_hash::FxHashSet;

use super::run_facing::{backward_runs, starts, toggles};
use super::{Case, bridges, with_commas};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{DrawId, Splice, splice_edits};
use crate::words::{agreeing, counted};

pub fn missing(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let found = bridges::find(surface);
    // The sure ones first. The rest come up again once those are mended.
    let is_sure = found.iter().any(|bridge| bridge.is_sure);
    let bridges = Vec::from_iter(found.iter().filter(|b| b.is_sure == is_sure).map(|b| b.first));
    if bridges.is_empty() {
        return None;
    }
    let finding = report(surface, &bridges, joins(surface, &bridges, &padded(surface, &bridges)?));
    Some(if is_sure || are_off_the_lattice(case, &bridges) { finding } else { finding.doubted() })
}

/// Whether a loop wrote the strip, and the bridges are all that its vertices have no cell for.
fn are_off_the_lattice(case: &Case, bridges: &[usize]) -> bool {
    let is_bridge = |&stray: &usize| {
        bridges.binary_search(&stray).is_ok()
            || bridges.binary_search(&stray.wrapping_sub(1)).is_ok()
    };
    let strays = case.program().and_then(|_| case.lattice()).map(|lattice| &lattice.strays);
    strays.is_some_and(|strays| !strays.is_empty() && strays.iter().all(is_bridge))
}

/// The draw of a bridge, and the slot at which the next run starts.
fn place(surface: &Surface, bridge: usize) -> (DrawId, usize) {
    let segment = surface.census.assembly.segment_of(bridge);
    (segment.draw, segment.slots_of(bridge)[2])
}

/// The repeats for each bridge. Those whose number is in `padded` also change the parity.
fn joins(surface: &Surface, bridges: &[usize], padded: &FxHashSet<usize>) -> Vec<(DrawId, Splice)> {
    let join = |(nth, &bridge): (usize, &usize)| {
        let (draw, slot) = place(surface, bridge);
        let stream = surface.stream(draw);
        let (last, next) = (stream.value(slot - 1), stream.value(slot));
        // Where half of the stitch is there, the other half alone changes the parity.
        let join = match padded.contains(&nth) {
            false => vec![last, next],
            true if stream.value(slot + 1) == next => vec![last],
            true if stream.value(slot - 2) == last => vec![next],
            true => vec![last, last, next],
        };
        (draw, Splice::new(slot..slot, join))
    };
    bridges.iter().enumerate().map(join).collect()
}

/// Joins with two repeats each, which keeps parity, and sees after which the runs face away.
fn padded(surface: &Surface, bridges: &[usize]) -> Option<FxHashSet<usize>> {
    let edits = splice_edits(surface.mesh, joins(surface, bridges, &FxHashSet::default()));
    surface.after(&edits, |trial| before_turned_runs(trial, bridges))
}

/// The bridges, by number, whose new join in `trial` has the wrong parity.
fn before_turned_runs(trial: &Surface, bridges: &[usize]) -> FxHashSet<usize> {
    let (census, starts) = (trial.census, starts(trial));
    let moved = Vec::from_iter(bridges.iter().enumerate().map(|(nth, bridge)| bridge + 2 * nth));
    let bridge_before = |run: usize| {
        let from = run.checked_sub(1).map_or(0, |before| census.runs[before].triangles().end);
        let nth = moved.partition_point(|&bridge| bridge < from);
        moved.get(nth).filter(|&&bridge| bridge < census.runs[run].triangles().start).map(|_| nth)
    };
    toggles(&starts, &backward_runs(trial, &starts)).into_iter().filter_map(bridge_before).collect()
}

fn report(surface: &Surface, bridges: &[usize], joins: Vec<(DrawId, Splice)>) -> Finding {
    let both = bridges.iter().flat_map(|&first| [first, first + 1]);
    let strays = Vec::from_iter(both.filter(|&triangle| !surface.census.kinds[triangle].repeats()));
    let here = strays.iter().take_while(|&&triangle| triangle <= bridges[0] + 1).count();
    let (draw, slot) = place(surface, bridges[0]);
    let message = format!(
        "A run ends at slot {} and the next starts at slot {slot} with no join, so {} {} the gap.",
        slot - 1,
        counted(here, "stray triangle"),
        agreeing(here, "bridges", "bridge")
    );
    let (_, first_join) = &joins[0];
    let repeats = with_commas(&first_join.insert);
    let summary = format!("Insert {repeats} after slot {}.", slot - 1);
    Finding::new(Code::MissingStitch, strays.len(), message)
        .at(draw, slot)
        .showing(strays)
        .mended_by(summary, splice_edits(surface.mesh, joins))
        .in_all(bridges.len(), "join")
}
