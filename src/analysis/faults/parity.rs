//! `winding-flip`: a run of a strip starts on the wrong parity, so it and what follows face away.

use glam::Vec3;

use crate::analysis::orientation::Orientation;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind};
use crate::assembly::rewrite::splice_edits;
use crate::mesh::{DrawId, Splice, Topology};
use crate::words::{agreeing, counted};

/// The join before a run, as far as it decides parity.
struct Start {
    draw: DrawId,
    is_strip: bool,
    /// The run opens its segment, where parity begins afresh.
    is_first: bool,
    /// The slots from the last corner before the join to the run's first triangle.
    join: std::ops::RangeInclusive<usize>,
    /// Where the run would begin if it stood alone, and whether that is an odd place in its segment.
    slot: usize,
    is_odd: bool,
}

fn starts(surface: &Surface) -> Vec<Start> {
    let census = surface.census;
    let start = |(nth, run): (usize, &crate::analysis::Run)| {
        let first = run.triangles().start;
        let segment = census.assembly.segment_of(first);
        let earlier = nth.checked_sub(1).map(|before| census.runs[before].triangles().end - 1);
        let earlier = earlier.filter(|triangle| segment.triangles().contains(triangle));
        let own = segment.slots_of(first)[0];
        let opens_with_swap = first > segment.triangles().start && census.kinds[first - 1] == Kind::Swap;
        let slot = own - usize::from(opens_with_swap);
        Start {
            draw: run.draw,
            is_strip: segment.topology == Topology::Strip,
            is_first: earlier.is_none(),
            join: earlier.map_or(segment.slots().start, |triangle| segment.slots_of(triangle)[2])..=own,
            slot,
            is_odd: (slot - segment.slots().start) % 2 == 1,
        }
    };
    census.runs.iter().enumerate().map(start).collect()
}

/// The way a flat mesh's first triangle faces, which then serves as its normal.
fn flat_facing(surface: &Surface) -> Option<Vec3> {
    let mut facings = surface.census.real_triangles().map(|corners| surface.mesh.vertices.facing(corners));
    let first = facings.next()?;
    let points = surface.census.real_triangles().filter_map(|corners| surface.mesh.vertices.triangle(corners));
    let mut heights = points.map(|points| f64::from(points[0].dot(first)));
    let (level, slack) = (heights.next()?, 1e-5 * surface.census.bounds.diagonal());
    (facings.all(|facing| facing.dot(first).abs() > 0.999) && heights.all(|h| (h - level).abs() <= slack))
        .then_some(first)
}

/// For each run, whether it faces away. Only runs of strips can.
fn backward_runs(surface: &Surface, starts: &[Start]) -> Vec<bool> {
    let (census, runs) = (surface.census, &surface.census.runs);
    let mut run_of = vec![0u32; census.kinds.len()];
    runs.iter().enumerate().for_each(|(nth, run)| run_of[run.triangles()].fill(nth as u32));
    let flat = surface.mesh.vertices.normals.is_none().then(|| flat_facing(surface)).flatten();
    let agreement =
        |t: usize| flat.map_or_else(|| surface.agreement(t), |flat| surface.facing(t).dot(flat).round() as i8);
    let (mut orientation, groups) = Orientation::spread(surface, runs.len(), |t| run_of[t] as usize, agreement);
    let found = Vec::from_iter((0..runs.len()).map(|run| orientation.find(run)));

    // Most code starts every run rightly wound. Where the evidence fits that, an odd start is a backward one.
    let related = || (0..runs.len()).filter(|&run| found[run].0 != run && starts[run].is_strip);
    let misfits = related().filter(|&run| found[run].1 != (starts[run].is_odd ^ starts[found[run].0].is_odd)).count();
    let odd_is_backward = 20 * misfits <= related().count() && related().any(|run| found[run].1);

    // For each group, whether its first run faces away.
    let mut first_is_backward = vec![false; runs.len()];
    let mut backward: Vec<bool> = Vec::with_capacity(runs.len());
    for (run, &(root, turned)) in found.iter().enumerate() {
        let group = &groups[root];
        if root == run {
            // With nothing else to go by, a new part carries on as the strip was going.
            let carried = if odd_is_backward { starts[run].is_odd } else { !starts[run].is_first && backward[run - 1] };
            // A strip may well open with the one face that is wrong in the model.
            let unturned = group.triangles - group.turned_triangles;
            let is_outvoted = !odd_is_backward && unturned <= 4 && group.turned_triangles > 8 * unturned;
            first_is_backward[root] = group.turned_is_right().unwrap_or(is_outvoted || carried && run > 0);
        }
        let is_orientable = 50 * group.contradictions <= group.triangles;
        let unknown = !starts[run].is_first && backward[run - 1];
        backward.push(starts[run].is_strip && if is_orientable { first_is_backward[root] ^ turned } else { unknown });
    }
    backward
}

fn changes(starts: &[Start], backward: &[bool]) -> Vec<usize> {
    (0..starts.len()).filter(|&run| backward[run] != (!starts[run].is_first && backward[run - 1])).collect()
}

/// The runs whose join needs one repeat more or less for every run to face rightly.
pub fn toggles(surface: &Surface) -> Vec<usize> {
    let starts = starts(surface);
    changes(&starts, &backward_runs(surface, &starts))
}

pub fn flipped(surface: &Surface) -> Option<Finding> {
    let (census, runs) = (surface.census, &surface.census.runs);
    if runs.len() < 2 || !surface.mesh.draws.iter().any(|draw| draw.topology == Topology::Strip) {
        return None;
    }
    let starts = starts(surface);
    let mut backward = backward_runs(surface, &starts);
    // A draw that opposes its normals from end to end is inside out, which is another finding.
    let mut next = 0;
    for draw in runs.chunk_by(|a, b| a.draw == b.draw) {
        let flags = &mut backward[next..next + draw.len()];
        next += draw.len();
        if flags.iter().all(|&flag| flag) && surface.mesh.vertices.normals.is_some() {
            flags.fill(false);
        }
    }
    let toggles = changes(&starts, &backward);
    let &first = toggles.first()?;
    let wrong = Vec::from_iter((0..runs.len()).filter(|&run| backward[run]));
    let count: usize = wrong.iter().map(|&run| census.length_of(&runs[run])).sum();

    // A few triangles wound the other way in the model itself also end up as backward runs, but short and scattered.
    let odd_starts = starts.iter().filter(|start| start.is_odd && start.is_strip).count();
    let odd_and_wrong = wrong.iter().filter(|&&run| starts[run].is_odd).count();
    let parity_explains = 10 * odd_and_wrong >= 9 * wrong.len().max(odd_starts);
    let is_one_slip = toggles.len() == 1 && (wrong.len() > 3 || count > 2 * wrong.len() && !starts[first].is_first);
    let is_widespread = 5 * wrong.len() >= runs.len() && wrong.len() > 4 || 10 * count >= census.totals.real;
    let is_large = count >= 4 * wrong.len()
        || is_widespread && count > 2 * wrong.len()
        || 4 * count >= census.totals.real && count > wrong.len();
    if !(parity_explains || is_one_slip || is_large) {
        return None;
    }

    let start = &starts[first];
    let following = (first..runs.len()).take_while(|&run| backward[run] && (run == first || !starts[run].is_first));
    let affected: usize = following.clone().map(|run| census.length_of(&runs[run])).sum();
    let message = format!(
        "Run {first} starts at slot {}, {}, so {} {} {} backwards.",
        start.slot,
        if start.is_odd { "an odd place in its strip" } else { "on the wrong parity for its winding" },
        if following.count() > 1 { "from there on" } else { "its" },
        counted(affected, "triangle"),
        agreeing(affected, "faces", "face")
    );
    let triangles = wrong.iter().flat_map(|&run| runs[run].triangles()).filter(|&t| !census.kinds[t].repeats());
    let finding = Finding::new(Code::WindingFlip, count, message).at(start.draw, start.slot).showing(triangles);
    let splices = toggles.iter().map(|&run| (starts[run].draw, toggle(surface, &starts[run]).0));
    Some(finding.mended_by(toggle(surface, start).1, splice_edits(surface.mesh, splices)).in_all(toggles.len(), "join"))
}

/// Removes a spare repeat from a join, or else adds one.
fn toggle(surface: &Surface, start: &Start) -> (Splice, String) {
    let stream = surface.stream(start.draw);
    let (from, to) = (*start.join.start(), *start.join.end());
    let repeats = |slot: usize| slot < to && stream.value(slot) == stream.value(slot + 1);
    let spare = (from..to).find(|&slot| repeats(slot) && (repeats(slot + 1) || start.is_first && slot == from));
    if let Some(slot) = spare {
        return (Splice::new(slot..slot + 1, vec![]), format!("Remove the {} in slot {slot}.", stream.value(slot)));
    }
    let slot = (from..to).find(|&slot| repeats(slot)).map_or(to, |slot| slot + 1);
    let value = stream.value(slot);
    (Splice::new(slot + 1..slot + 1, vec![value]), format!("Repeat {value} once more after slot {slot}."))
}
