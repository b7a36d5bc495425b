//! `winding-flip`: a run of a strip starts on the wrong parity, so it and what follows face away.

use super::Case;
use super::inside_out::opposing_draws;
use super::run_facing::{
    Start, after_one_slip, backward_by_neighbours, backward_runs, may_have_backward_runs,
    opposes_normals, starts, toggles,
};
use crate::analysis::adjacency::triangle_of;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Splice, splice_edits};
use crate::words::{agreeing, counted};

/// Nearly all: the rest may be the model's own reversed faces.
const NEARLY_ALL: f64 = 0.9;
/// The share of a mesh's clashes that many slips must account for.
const MOST_CLASHES: f64 = 0.75;
/// A ribbon has a clashing edge for this many of its triangles or fewer. A patch has far fewer.
const TRIANGLES_PER_CLASH: usize = 3;
/// A run of this many triangles is no single face, and one of two may well be.
const LONG_RUN: usize = 4;
const ONE_FACE: usize = 2;
/// Shares of the triangles, and of the runs, that no model has reversed face by face.
const MANY_TRIANGLES: f64 = 0.1;
const MOST_TRIANGLES: f64 = 0.25;
const MANY_RUNS: f64 = 0.2;
/// Code that does not mind parity slips at a few joins, or at about every other one.
const FEW_SLIPS: usize = 4;
const RUNS_PER_SLIP: usize = 6;

/// The runs that face away, and what tells a slip of parity from a model's own reversed faces.
/// Those are single faces or whole patches, where a slip turns thin ribbons, or everything from one
/// join on.
struct Evidence {
    backward: Vec<bool>,
    /// The runs whose join must change.
    toggles: Vec<usize>,
    runs: usize,
    triangles: usize,
    /// Of the backward runs, those that start on an odd slot, and those against their normals.
    odd: usize,
    against_normals: usize,
}

impl Evidence {
    fn new(surface: &Surface, starts: &[Start], backward: Vec<bool>) -> Self {
        let census = surface.census;
        let wrong = (0..starts.len()).filter(|&run| backward[run]);
        let opposes = |&run: &usize| opposes_normals(surface, &census.runs[run]) == Some(true);
        Self {
            toggles: toggles(starts, &backward),
            runs: wrong.clone().count(),
            triangles: wrong.clone().map(|run| census.length_of(&census.runs[run])).sum(),
            odd: wrong.clone().filter(|&run| starts[run].is_odd).count(),
            against_normals: wrong.filter(opposes).count(),
            backward,
        }
    }

    /// Whether most clashes go. Strips of a model whose faces are wound at random have runs that
    /// face away too.
    fn explains_the_clashes(&self, surface: &Surface) -> bool {
        let is_backward = |half: u32| {
            surface.census.run_at(triangle_of(half)).is_some_and(|run| self.backward[run])
        };
        let clashing = &surface.adjacency.clashing;
        let goes = |&&half: &&u32| {
            surface.adjacency.partner(half).is_some_and(|o| is_backward(o) != is_backward(half))
        };
        let is_one_slip = self.toggles.len() == 1 && self.triangles > LONG_RUN;
        is_one_slip
            || clashing.iter().filter(goes).count() as f64 >= MOST_CLASHES * clashing.len() as f64
    }

    /// Whether the runs that face away are those that start on an odd slot.
    fn are_the_odd_runs(&self, starts: &[Start]) -> bool {
        let odd_starts = starts.iter().filter(|start| start.is_odd).count();
        self.odd as f64 >= NEARLY_ALL * self.runs.max(odd_starts) as f64
    }

    /// Whether it takes several slips at single faces, without that pattern.
    fn may_be_the_model_s(&self, starts: &[Start]) -> bool {
        let are_faces = self.triangles <= LONG_RUN * self.runs;
        are_faces && self.toggles.len() > 2 && !self.are_the_odd_runs(starts)
    }

    fn is_of_parity(&self, surface: &Surface, starts: &[Start]) -> bool {
        let &Self { runs, triangles, ref toggles, .. } = self;
        let odd_starts = starts.iter().filter(|start| start.is_odd).count();
        if toggles.is_empty() || self.are_the_odd_runs(starts) {
            return !toggles.is_empty();
        }
        let clashes = surface.adjacency.clashing.len();
        let are_ribbons =
            TRIANGLES_PER_CLASH * clashes >= triangles || 2 * self.against_normals > runs;
        // Where every run starts even, the code that joined them minds parity.
        let are_slips = odd_starts > 0
            && (toggles.len() <= FEW_SLIPS.min(runs + 1)
                || RUNS_PER_SLIP * toggles.len() >= starts.len());

        let share = triangles as f64 / surface.census.totals.real as f64;
        let are_more_than_faces = triangles > ONE_FACE * runs;
        let is_one_slip = matches!(toggles[..], [only] if !starts[only].is_first)
            && (runs >= FEW_SLIPS || are_more_than_faces);
        let are_many = share >= MANY_TRIANGLES
            || runs > FEW_SLIPS && runs as f64 >= MANY_RUNS * starts.len() as f64;
        let is_too_much_for_a_model = is_one_slip
            || triangles >= LONG_RUN * runs
            || are_more_than_faces && are_many
            || triangles > runs && share >= MOST_TRIANGLES;
        (are_ribbons || are_slips) && is_too_much_for_a_model
    }
}

pub fn flipped(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    if surface.census.runs.len() < 2 || !surface.has_strips() || !may_have_backward_runs(surface) {
        return None;
    }
    let starts = starts(surface);
    let gather = |mut backward: Vec<bool>| {
        spare_inside_out_draws(surface, &mut backward);
        Some(Evidence::new(surface, &starts, backward)).filter(|e| e.is_of_parity(surface, &starts))
    };
    let mut evidence = gather(backward_runs(surface, &starts))
        .or_else(|| Some(Evidence::new(surface, &starts, after_one_slip(surface, &starts)?)))?;
    if !evidence.explains_the_clashes(surface) {
        let other = gather(backward_by_neighbours(surface, &starts));
        evidence = other.filter(|other| other.explains_the_clashes(surface)).unwrap_or(evidence);
    }
    let finding = report(surface, &starts, &evidence);
    let is_sure = evidence.explains_the_clashes(surface) && !evidence.may_be_the_model_s(&starts);
    Some(if is_sure { finding } else { finding.doubted() })
}

/// A draw that opposes its normals from end to end is inside out, which is another finding.
fn spare_inside_out_draws(surface: &Surface, backward: &mut [bool]) {
    /// Its own reversed faces may turn one run in this many the right way.
    const RUNS_PER_FORWARD_ONE: usize = 20;
    let (mut next, opposing) = (0, opposing_draws(surface));
    for draw in surface.census.runs.chunk_by(|a, b| a.draw == b.draw) {
        let flags = &mut backward[next..next + draw.len()];
        next += draw.len();
        let forward = flags.iter().filter(|&&flag| !flag).count();
        if flags[0]
            && RUNS_PER_FORWARD_ONE * forward <= flags.len()
            && opposing.binary_search(&draw[0].draw).is_ok()
        {
            flags.fill(false);
        }
    }
}

fn report(surface: &Surface, starts: &[Start], evidence: &Evidence) -> Finding {
    let (census, runs, backward) = (surface.census, &surface.census.runs, &evidence.backward);
    let (first, start) = (evidence.toggles[0], &starts[evidence.toggles[0]]);
    let following = (first..runs.len())
        .take_while(|&run| backward[run] && (run == first || !starts[run].is_first));
    let affected: usize = following.clone().map(|run| census.length_of(&runs[run])).sum();
    let place = if start.is_odd {
        "an odd place in its strip"
    } else {
        "on the wrong parity for its winding"
    };
    let message = format!(
        "Run {first} starts at slot {}, {place}, so {} {} {} backwards.",
        start.slot,
        if following.count() > 1 { "from there on" } else { "its" },
        counted(affected, "triangle"),
        agreeing(affected, "faces", "face")
    );
    let wrong = (0..runs.len()).filter(|&run| backward[run]).flat_map(|run| runs[run].triangles());
    let splices =
        evidence.toggles.iter().map(|&run| (starts[run].draw, toggle(surface, &starts[run]).0));
    Finding::new(Code::WindingFlip, evidence.triangles, message)
        .at(start.draw, start.slot)
        .showing(wrong.filter(|&triangle| !census.kinds[triangle].repeats()))
        .mended_by(toggle(surface, start).1, splice_edits(surface.mesh, splices))
        .in_all(evidence.toggles.len(), "join")
}

/// Removes a spare repeat from a join, or else adds one.
fn toggle(surface: &Surface, start: &Start) -> (Splice, String) {
    let stream = surface.stream(start.draw);
    let (from, to) = (*start.join.start(), *start.join.end());
    let repeats = |slot: usize| slot < to && stream.value(slot) == stream.value(slot + 1);
    let spare = (from..to)
        .find(|&slot| repeats(slot) && (repeats(slot + 1) || start.is_first && slot == from));
    if let Some(slot) = spare {
        return (
            Splice::new(slot..slot + 1, vec![]),
            format!("Remove the {} in slot {slot}.", stream.value(slot)),
        );
    }
    let slot = (from..to).find(|&slot| repeats(slot)).map_or(to, |slot| slot + 1);
    let value = stream.value(slot);
    (
        Splice::new(slot + 1..slot + 1, vec![value]),
        format!("Repeat {value} once more after slot {slot}."),
    )
}
