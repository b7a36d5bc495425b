//! `wrong-offset`: parts were merged into one vertex buffer, but their indices were not moved to
//! where each part's vertices went.
//!
//! A part starts where a triangle does not carry the surface on. If it is wrong as it stands,
//! it is tried on the first vertices that nothing has used yet.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Case;
use crate::analysis::adjacency::sides;
use crate::analysis::health::Health;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, DrawId, Edit, Splice, Topology, splice_edits};

/// The triangles at a part's start that decide where it belongs.
const WINDOW: usize = 24;
/// A part may leave out its first or last vertex, as a sphere does at a pole.
const SLACK: u32 = 2;
/// Places that are tried at most, so that a mesh of loose triangles costs little.
const MOST_TRIALS: usize = 20_000;
/// Triangles this much longer than on other vertices are not on their own.
const STRETCHED: f64 = 1.5;

/// Of two bases that give no faults, the later must make the triangles shorter by this much.
const LONGER: f64 = 1.1;

/// The triangles from `first` to the next part, with what their vertex numbers lack.
struct Part {
    first: usize,
    shift: i64,
    /// The lowest vertex that its first triangles name, once shifted.
    base: u32,
}

/// A real or lost triangle with its number.
type Numbered = (usize, [u32; 3]);

pub fn merged(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    if !surface.mesh.vertices.has_positions() || !has_idle_part(&surface.census.uses) {
        return None;
    }
    if surface.mesh.draws.iter().any(|draw| draw.buffer.is_none()) || surface.health().faults() == 0
    {
        return None;
    }
    let all = surface.census.assembly.corners.iter().copied().enumerate();
    let is_drawn = |(_, corners): &Numbered| !crate::assembly::repeats_index(*corners);
    let triangles = Vec::from_iter(all.filter(is_drawn));
    let parts = parts(case, &triangles)?;

    let shift_at =
        |triangle: usize| parts[parts.partition_point(|p| p.first <= triangle) - 1].shift;
    let moved =
        Vec::from_iter(triangles.iter().map(|&(nth, corners)| shifted(corners, shift_at(nth))));
    let (before, after) = (surface.health(), Health::of(surface, &moved));
    let is_clear = after.is_tidy()
        && 2 * after.faults() < before.faults()
        && 4 * surface.undrawn_by(moved.into_iter()) <= surface.undrawn();
    if is_clear { report(surface, &parts) } else { None }
}

/// Whether a stretch of vertices is unused that is long enough to be a part, or a base vertex.
fn has_idle_part(uses: &[u32]) -> bool {
    /// A wrong row step leaves a smaller share of a large grid unused.
    const VERTICES_PER_IDLE_ONE: usize = 200;
    let longest = uses.split(|&uses| uses > 0).map(<[u32]>::len).max().unwrap_or(0);
    longest >= 2 && VERTICES_PER_IDLE_ONE * longest >= uses.len()
}

fn shifted(corners: [u32; 3], shift: i64) -> [u32; 3] {
    corners.map(|vertex| u32::try_from(i64::from(vertex) + shift).unwrap_or(u32::MAX))
}

fn lowest(corners: &[u32; 3]) -> u32 {
    corners[0].min(corners[1]).min(corners[2])
}

fn highest(corners: &[u32; 3]) -> u32 {
    corners[0].max(corners[1]).max(corners[2])
}

fn is_apart(triangles: &[Numbered], nth: usize) -> bool {
    nth == 0 || triangles[nth].1.iter().filter(|v| triangles[nth - 1].1.contains(v)).count() < 2
}

/// The first triangles from `start` on, up to where yet another part seems to begin.
fn window(triangles: &[Numbered], start: usize) -> Vec<[u32; 3]> {
    let mut window = vec![triangles[start].1];
    let mut top = highest(&window[0]);
    for nth in start + 1..triangles.len().min(start + WINDOW) {
        let low = lowest(&triangles[nth].1);
        let repeats = triangles[nth].1 == window[0];
        if repeats || is_apart(triangles, nth) && low > top.saturating_add(1 + SLACK) {
            break;
        }
        top = top.max(highest(&triangles[nth].1));
        window.push(triangles[nth].1);
    }
    window
}

/// The edges that the triangles so far leave open.
#[derive(Default)]
struct Border(FxHashSet<(u32, u32)>);

impl Border {
    /// Whether a triangle carries the surface on.
    fn takes(&self, corners: [u32; 3]) -> bool {
        let sides = sides(corners);
        sides.iter().any(|&(from, to)| self.0.contains(&(to, from)))
            && !sides.iter().any(|side| self.0.contains(side))
    }

    fn add(&mut self, corners: [u32; 3]) {
        for (from, to) in sides(corners) {
            if !self.0.remove(&(to, from)) {
                self.0.insert((from, to));
            }
        }
    }
}

/// None if no part needs a shift.
fn parts(case: &Case, triangles: &[Numbered]) -> Option<Vec<Part>> {
    let surface = case.surface;
    let mut parts = vec![Part { first: 0, shift: 0, base: 0 }];
    let (mut fresh, mut trials, mut border) = (0u32, 0, Border::default());
    for (nth, &(first, corners)) in triangles.iter().enumerate() {
        let current = &parts[parts.len() - 1];
        let low = lowest(&shifted(corners, current.shift));
        let starts_over = low <= current.base.saturating_add(SLACK) && nth > 0;
        let follows_on = (fresh..=fresh.saturating_add(SLACK)).contains(&low);
        let may_start = is_apart(triangles, nth) && !border.takes(shifted(corners, current.shift))
            || border.0.is_empty()
            || starts_over && corners == triangles[0].1;
        if may_start && !follows_on && (fresh as usize) < surface.weld.len() {
            trials += 1;
            if trials > MOST_TRIALS || case.progress.check().is_err() {
                return None;
            }
            let is_out_of_place = starts_over || low > fresh;
            let window = window(triangles, nth);
            let is_new = |part: &[[u32; 3]]| {
                low > fresh || part.iter().all(|t| highest(&shifted(*t, current.shift)) < fresh)
            };
            // The window may reach into the part after a small one.
            let mut windows = [WINDOW, WINDOW / 2, WINDOW / 4, 2]
                .map(|n| &window[..n.min(window.len())])
                .to_vec();
            windows.dedup();
            let is_first = |length: usize| is_out_of_place || length == window.len();
            let mut windows = windows.into_iter().filter(|part| is_first(part.len()));
            let better = |part| {
                better_shift(surface, part, current.shift, fresh, is_out_of_place && is_new(part))
            };
            if let Some((shift, base)) = windows.find_map(better) {
                if nth == 0 {
                    parts[0] = Part { first: 0, shift, base };
                } else {
                    parts.push(Part { first, shift, base });
                }
            }
        }
        let placed = shifted(corners, parts[parts.len() - 1].shift);
        border.add(placed);
        fresh = fresh.max(highest(&placed).saturating_add(1));
    }
    parts.iter().any(|part| part.shift != 0).then_some(parts)
}

/// The shift and base that put a part's first triangles on the vertices from `fresh` on, if they
/// are better there or, when their numbers are out of place, as good.
fn better_shift(
    surface: &Surface,
    window: &[[u32; 3]],
    shift: i64,
    fresh: u32,
    is_out_of_place: bool,
) -> Option<(i64, u32)> {
    let under = |shift: i64| {
        Health::of(surface, &Vec::from_iter(window.iter().map(|&corners| shifted(corners, shift))))
    };
    let (present, low) = (under(shift), window.iter().map(lowest).min()?);
    let trials = (fresh..=fresh + SLACK).map(|base| {
        let shift = i64::from(base) - i64::from(low);
        (under(shift), shift, base)
    });
    // What is not drawn is as bad as a fault, or a sphere would be put on its pole's copies.
    let flaws = |health: &Health| health.faults() + window.len() - health.drawn;
    let (best, shift, base) = trials.min_by(|(a, ..), (b, ..)| {
        let is_longer = |a: &Health, b: &Health| a.reach() > LONGER * b.reach();
        flaws(a).cmp(&flaws(b)).then(is_longer(a, b).cmp(&is_longer(b, a)))
    })?;
    let is_better = best.faults() < present.faults() || present.reach() > STRETCHED * best.reach();
    (best.faults() == 0 && (is_better || is_out_of_place)).then_some((shift, base))
}

/// The draw and slot at which a part's indices begin: in a strip, in the middle of the stitch.
fn start_of(surface: &Surface, part: &Part) -> (DrawId, usize) {
    let segment = surface.census.assembly.segment_of(part.first);
    let (stream, mut slot) = (surface.stream(segment.draw), segment.slots_of(part.first)[0]);
    while segment.topology == Topology::Strip
        && slot > segment.slots().start
        && stream.value(slot - 1) == stream.value(slot)
    {
        slot -= 1;
    }
    (segment.draw, slot)
}

fn edits(surface: &Surface, parts: &[Part]) -> Option<Vec<Edit>> {
    let starts = Vec::from_iter(parts.iter().map(|part| start_of(surface, part)));
    let (mut edits, mut splices, mut mesh) = (Vec::new(), Vec::new(), surface.mesh.unmoved());
    for (id, draw) in surface.mesh.numbered_draws().filter(|(_, d)| d.topology.has_triangles()) {
        let stream = surface.stream(id);
        let part_at = |slot: usize| starts.partition_point(|&start| start <= (id, slot)).max(1) - 1;
        let within = part_at(stream.slots.start)..=part_at(stream.slots.end.max(1) - 1);
        if within.start() == within.end() && surface.mesh.draws.len() > 1
            || parts.len() == 1 && draw.base_vertex != 0
        {
            let base_vertex =
                i32::try_from(i64::from(draw.base_vertex) + parts[*within.start()].shift).ok()?;
            let to = Draw { base_vertex, ..*draw };
            edits.extend((to != *draw).then_some(Edit::SetDraw { draw: id, to }));
            continue;
        }
        for nth in within.clone().filter(|&nth| parts[nth].shift != 0) {
            let from = if nth == *within.start() { stream.slots.start } else { starts[nth].1 };
            let slots: Range<usize> =
                from..if nth == *within.end() { stream.slots.end } else { starts[nth + 1].1 };
            let value = |slot: usize| match stream.value(slot) {
                cut if Some(cut) == stream.restart => Some(cut),
                value => u32::try_from(i64::from(value) + parts[nth].shift).ok(),
            };
            splices
                .push((id, Splice::new(slots.clone(), slots.map(value).collect::<Option<_>>()?)));
        }
    }
    for (id, splice) in &splices {
        let (buffer, &highest) = (mesh.draw(*id).buffer?, splice.insert.iter().max()?);
        let from = mesh.buffers[buffer.index()].index_type;
        if from.holding(highest) != from {
            edits
                .push_mut(Edit::Convert { buffer, index_type: from.holding(highest) })
                .apply(&mut mesh)
                .ok()?;
        }
    }
    edits.extend(splice_edits(&mesh, splices));
    Some(edits)
}

fn report(surface: &Surface, parts: &[Part]) -> Option<Finding> {
    let wrong = Vec::from_iter((0..parts.len()).filter(|&nth| parts[nth].shift != 0));
    let (part, (draw, slot)) = (&parts[wrong[0]], start_of(surface, &parts[wrong[0]]));
    let (base, written) = (part.base, i64::from(part.base) - part.shift);
    let place = if surface.mesh.draws.len() > 1 {
        format!("slot {slot} of draw {draw}")
    } else {
        format!("slot {slot}")
    };
    let message = if written <= SLACK.into() && part.shift > 0 {
        format!("From {place} on, the indices lack their part's base vertex, {}.", part.shift)
    } else {
        let is_index_count = (0..=SLACK.into()).contains(&(written - slot as i64)) && slot > 0;
        let cause = if is_index_count { ", the number of indices before them" } else { "" };
        format!(
            "From {place} on, the indices count from {written}{cause}, but their part's vertices \
             start at {base}."
        )
    };
    let end = |nth: usize| parts.get(nth + 1).map_or(surface.corners.len(), |next| next.first);
    let triangles = wrong.iter().flat_map(|&nth| parts[nth].first..end(nth));
    let finding =
        Finding::new(Code::WrongOffset, triangles.clone().count(), message).at(draw, slot);
    let summary = "Count each part's indices from the number of all vertices before it.";
    let finding = finding.showing(triangles).standing_for(wrong.len(), "part");
    Some(finding.mended_by(summary, edits(surface, parts)?))
}
