//! Which runs of a strip face away, by their normals, their neighbours and their parity.

use glam::Vec3;

use crate::analysis::adjacency::{halves_of, triangle_of};
use crate::analysis::orientation::Orientation;
use crate::analysis::surface::Surface;
use crate::analysis::{Kind, Run};
use crate::mesh::{DrawId, Topology};

/// Code that ignores parity turns every odd run, so this share of the edges between odd and even
/// runs clash. Among many runs a lower share is no chance either: the rest are the model's own
/// reversed faces.
const CLASHING_AMONG_FEW: f64 = 0.9;
const CLASHING_AMONG_MANY: f64 = 0.7;
const MANY_RUNS: usize = 8;
/// A run's normals are clear when this many times more of them point one way than the other.
const CLEAR_MAJORITY: usize = 3;
/// A strip may open with the one face that is wrong in the model: this many triangles at most,
/// against this many times more.
const OPENING_FACE: usize = 4;
const OUTVOTED: usize = 8;
/// With a contradiction for fewer triangles than this, a surface has no two sides to go by.
const TRIANGLES_PER_CONTRADICTION: usize = 50;

/// The join before a run, as far as it decides parity.
pub struct Start {
    pub draw: DrawId,
    pub is_strip: bool,
    /// The run opens its segment, where parity begins afresh.
    pub is_first: bool,
    /// The slots from the last corner before the join to the run's first triangle.
    pub join: std::ops::RangeInclusive<usize>,
    /// Where the run would begin if it stood alone, and whether that is an odd place in its
    /// segment.
    pub slot: usize,
    pub is_odd: bool,
}

pub fn starts(surface: &Surface) -> Vec<Start> {
    let census = surface.census;
    let start = |(nth, run): (usize, &Run)| {
        let first = run.triangles().start;
        let segment = census.assembly.segment_of(first);
        let earlier = nth.checked_sub(1).map(|before| census.runs[before].triangles().end - 1);
        let earlier = earlier.filter(|triangle| segment.triangles().contains(triangle));
        let own = segment.slots_of(first)[0];
        let opens_with_swap =
            first > segment.triangles().start && census.kinds[first - 1] == Kind::Swap;
        let slot = own - usize::from(opens_with_swap);
        Start {
            draw: run.draw,
            is_strip: segment.topology == Topology::Strip,
            is_first: earlier.is_none(),
            join: earlier.map_or(segment.slots().start, |triangle| segment.slots_of(triangle)[2])
                ..=own,
            slot,
            is_odd: segment.topology == Topology::Strip && (slot - segment.slots().start) % 2 == 1,
        }
    };
    census.runs.iter().enumerate().map(start).collect()
}

/// The way a flat mesh's first triangle faces, which then serves as its normal.
fn flat_facing(surface: &Surface) -> Option<Vec3> {
    /// What rounding leaves of a plane: a cosine, and a share of the mesh's size.
    const PARALLEL: f32 = 0.999;
    const THICKNESS: f64 = 1e-5;
    let mut facings =
        surface.census.real_triangles().map(|corners| surface.mesh.vertices.facing(corners));
    let first = facings.next()?;
    let points = surface
        .census
        .real_triangles()
        .filter_map(|corners| surface.mesh.vertices.triangle(corners));
    let mut heights = points.map(|points| f64::from(points[0].dot(first)));
    let level = heights.next()?;
    let slack = THICKNESS * surface.census.bounds.diagonal();
    (facings.all(|facing| facing.dot(first).abs() > PARALLEL)
        && heights.all(|h| (h - level).abs() <= slack))
    .then_some(first)
}

/// False where a cheap look shows that no run faces away: nothing clashes, and a sample of each
/// run agrees with the normals.
pub fn may_have_backward_runs(surface: &Surface) -> bool {
    const SAMPLE: usize = 16;
    let opposes = |run: &Run| {
        let mut sample = run.triangles().step_by((run.triangles().len() / SAMPLE) | 1);
        sample.any(|triangle| surface.agreement(triangle) < 0)
    };
    !surface.adjacency.clashing.is_empty()
        || match surface.mesh.vertices.normals() {
            Some(_) => surface.census.runs.iter().any(opposes),
            None => flat_facing(surface).is_some(),
        }
}

/// Each triangle's run.
fn run_numbers(surface: &Surface) -> Vec<u32> {
    let mut run_of = vec![0; surface.census.kinds.len()];
    surface
        .census
        .runs
        .iter()
        .enumerate()
        .for_each(|(nth, run)| run_of[run.triangles()].fill(nth as u32));
    run_of
}

/// Most code starts every run rightly wound. Then the runs that start odd clash with all their even
/// neighbours.
fn odd_is_backward(surface: &Surface, starts: &[Start], run_of: &[u32]) -> bool {
    let is_odd = |half: u32| starts[run_of[triangle_of(half)] as usize].is_odd;
    let crosses = |half: &u32| {
        surface.adjacency.partner(*half).is_some_and(|other| is_odd(*half) != is_odd(other))
    };
    let clashes = surface.adjacency.clashing.iter().copied().filter(crosses).count();
    let crossings = || (0..3 * run_of.len() as u32).filter(crosses).count() / 2;
    let are_many = starts.iter().filter(|start| start.is_odd).count() > MANY_RUNS;
    let least = if are_many { CLASHING_AMONG_MANY } else { CLASHING_AMONG_FEW };
    clashes > 0 && !starts[0].is_odd && clashes as f64 >= least * crossings() as f64
}

/// Whether a run opposes its normals, where they are clear about it.
pub fn opposes_normals(surface: &Surface, run: &Run) -> Option<bool> {
    let [with, against] =
        [1, -1].map(|vote| run.triangles().filter(|&t| surface.agreement(t) == vote).count());
    (with.max(against) > CLEAR_MAJORITY * with.min(against)).then_some(against > with)
}

/// For each run, whether it faces away. Only runs of strips can.
pub fn backward_runs(surface: &Surface, starts: &[Start]) -> Vec<bool> {
    let has_normals = surface.mesh.vertices.normals().is_some();
    if !has_normals && odd_is_backward(surface, starts, &run_numbers(surface)) {
        return starts.iter().map(|start| start.is_odd).collect();
    }
    backward_by_neighbours(surface, starts)
}

/// The same, whatever slots the runs start on.
pub fn backward_by_neighbours(surface: &Surface, starts: &[Start]) -> Vec<bool> {
    let (runs, run_of) = (&surface.census.runs, run_numbers(surface));
    let has_normals = surface.mesh.vertices.normals().is_some();
    let flat = if has_normals { None } else { flat_facing(surface) };
    let agreement = |t: usize| {
        flat.map_or_else(|| surface.agreement(t), |flat| surface.facing(t).dot(flat).round() as i8)
    };
    let (mut orientation, groups) =
        Orientation::spread(surface, runs.len(), |t| run_of[t] as usize, agreement);

    // For each group, whether its first run faces away.
    let mut first_is_backward = vec![false; runs.len()];
    let mut backward: Vec<bool> = Vec::with_capacity(runs.len());
    for (run, start) in starts.iter().enumerate() {
        let (root, turned) = orientation.find(run);
        let group = &groups[root];
        // With nothing else to go by, a new part carries on as the strip was going.
        let carried = !start.is_first && backward[run - 1];
        if root == run {
            let unturned = group.triangles - group.turned_triangles;
            let is_outvoted =
                unturned <= OPENING_FACE && group.turned_triangles > OUTVOTED * unturned;
            first_is_backward[root] = group.turned_is_right().unwrap_or(is_outvoted || carried);
        }
        let is_orientable = TRIANGLES_PER_CONTRADICTION * group.contradictions <= group.triangles;
        let by_neighbours = if is_orientable { first_is_backward[root] ^ turned } else { carried };
        // Where the normals do not settle the group, part of the model is reversed with its
        // normals.
        let asks_normals = start.is_strip && has_normals && group.is_split_by_normals();
        let by_normals = if asks_normals { opposes_normals(surface, &runs[run]) } else { None };
        backward.push(start.is_strip && by_normals.unwrap_or(by_neighbours));
    }
    backward
}

/// The runs whose join needs one repeat more or less for the `backward` ones to turn round.
pub fn toggles(starts: &[Start], backward: &[bool]) -> Vec<usize> {
    let was_backward = |run: usize| !starts[run].is_first && backward[run - 1];
    (0..starts.len()).filter(|&run| backward[run] != was_backward(run)).collect()
}

/// What lies across one join, and after it.
#[derive(Clone, Copy, Default)]
struct Across {
    /// Between a run before it and a run after it.
    edges: i64,
    clashes: i64,
    /// Of the runs from here to the end of the segment.
    runs: usize,
    odd_runs: usize,
    volume: f64,
}

/// For each run, the join before it.
fn across_joins(surface: &Surface, starts: &[Start]) -> Vec<Across> {
    let run_of = run_numbers(surface);
    let mut joins = vec![Across::default(); starts.len() + 1];
    // An edge is counted from the join after its first run, and no longer after its second.
    for triangle in (0..run_of.len()).filter(|&triangle| surface.adjacency.includes(triangle)) {
        joins[run_of[triangle] as usize].volume += surface.volume(triangle);
        for half in halves_of(triangle) {
            let Some(other) = surface.adjacency.partner(half) else { continue };
            let (join, sign) =
                (&mut joins[run_of[triangle] as usize + 1], if half < other { 1 } else { -1 });
            join.edges += sign;
            join.clashes += sign * i64::from(surface.ends(half) == surface.ends(other));
        }
    }
    for run in 1..starts.len() {
        joins[run].edges += joins[run - 1].edges;
        joins[run].clashes += joins[run - 1].clashes;
    }
    for run in (0..starts.len()).rev() {
        let goes_on = starts.get(run + 1).is_some_and(|next| !next.is_first);
        let later = if goes_on { joins[run + 1] } else { Across::default() };
        joins[run].runs = later.runs + 1;
        joins[run].odd_runs = later.odd_runs + usize::from(starts[run].is_odd);
        joins[run].volume += later.volume;
    }
    joins
}

/// The runs from the one join on after which the strip has turned round. This sees a slip in a
/// model whose own winding is too mixed to spread.
pub fn after_one_slip(surface: &Surface, starts: &[Start]) -> Option<Vec<bool>> {
    /// The share of the edges across the join that clash. The rest are the model's own.
    const CLASHING: f64 = 0.8;
    /// Fewer clashes could be the rim of one reversed face, and fewer runs one reversed part.
    const FEWEST_CLASHES: i64 = 12;
    const FEWEST_RUNS: usize = 8;
    /// The slip is where turning the rest sets most right. A run back on an even slot counts for
    /// about as much as the edges along one side of it.
    const EDGES_PER_RUN: i64 = 6;
    if surface.adjacency.clashing.is_empty() {
        return None;
    }
    let joins = across_joins(surface, starts);
    let has_turned = |&run: &usize| {
        let Across { edges, clashes, runs, odd_runs, volume } = joins[run];
        // Strips are made to start on even slots, so a slip leaves most later ones on odd slots.
        let is_mostly_odd = 2 * odd_runs >= runs;
        let is_told = clashes >= FEWEST_CLASHES || runs >= FEWEST_RUNS;
        clashes as f64 >= CLASHING * edges as f64 && is_mostly_odd && is_told && volume < 0.0
    };
    let within_strips =
        (0..starts.len()).filter(|&run| starts[run].is_strip && !starts[run].is_first);
    let set_right = |&run: &usize| {
        let Across { edges, clashes, runs, odd_runs, .. } = joins[run];
        2 * clashes - edges + EDGES_PER_RUN * (2 * odd_runs as i64 - runs as i64)
    };
    let slip = within_strips.filter(has_turned).max_by_key(set_right)?;
    Some((0..starts.len()).map(|run| (slip..slip + joins[slip].runs).contains(&run)).collect())
}
