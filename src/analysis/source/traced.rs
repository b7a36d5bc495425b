//! The findings that only the trace of a run can show.

use super::blame::{MOST_LINES, SAMPLE};
use crate::analysis::{Census, Class, Code, Finding, Kind};
use crate::listing::{Line, Overrun, Stamp, Trace};
use crate::mesh::{Mesh, Slot, TriangleId, VertexId};
use crate::words::{agreeing, counted, grouped};

/// `has_errors` tells whether the diagnosis of the buffers found any.
pub fn findings(mesh: &Mesh, census: &Census, trace: &Trace, has_errors: bool) -> Vec<Finding> {
    let overrun = trace.overrun.as_ref().map(|own| store_past_end(own, trace));
    let misplaced = never_written(mesh, census, trace).or_else(|| collapsed(census, trace));
    let mut found = Vec::from_iter(overrun.into_iter().chain(misplaced));
    // In a broken mesh, flat cells are only a symptom.
    if found.is_empty() && !has_errors {
        found.extend(flat_cells(mesh, census, trace));
    }
    found
}

/// Each of these lines once, in the text's order, and then those that feed them.
fn with_feeders(lines: impl Iterator<Item = Line>, trace: &Trace) -> Vec<Line> {
    let mut lines = Vec::from_iter(lines.filter(|&line| line != Line::NONE));
    lines.sort_unstable();
    lines.dedup();
    trace.feeds.behind(&lines, MOST_LINES)
}

fn store_past_end(overrun: &Overrun, trace: &Trace) -> Finding {
    let Overrun { array, length, element, first, stores, .. } = overrun;
    let line = first.line;
    let place = match element {
        Some(element) => format!("element {element} of {array}, which has {}", grouped(length)),
        None => format!("an element of {array} whose number is not whole"),
    };
    let verb = agreeing(*stores, "falls", "fall");
    let message = format!(
        "Line {line} stores in {place}. {} {verb} outside an array, and the mesh shows without \
         them.",
        counted(*stores, "store")
    );
    let mut lines = vec![line];
    lines.extend(overrun.made.filter(|&made| made != line));
    Finding {
        lines: trace.feeds.behind(&lines, MOST_LINES),
        ..Finding::new(Code::StorePastEnd, *stores, message)
    }
}

/// Poles flatten at most half of a surface. More is a sum gone wrong, such as `x / width` in whole
/// numbers.
fn collapsed(census: &Census, trace: &Trace) -> Option<Finding> {
    let (flat, real) = (census.totals.zero_area, census.totals.real);
    if flat <= 2 * real || flat < 4 {
        return None;
    }
    let message = format!(
        "{} of {} have no area, as their vertices coincide or line up. A division of whole \
         numbers can do that.",
        grouped(flat),
        counted(flat + real, "triangle")
    );
    let lines = (0..trace.vertices.len().min(SAMPLE))
        .flat_map(|vertex| [trace.positions[vertex], trace.vertices[vertex].line])
        .chain(trace.authors.of(VertexId(0)));
    let triangles =
        (0..census.kinds.len()).filter(|&own| census.kinds[own].class() == Class::ZeroArea);
    let finding = Finding::new(Code::Collapsed, flat, message).showing(triangles);
    Some(Finding { lines: with_feeders(lines, trace), ..finding })
}

/// Cells that lack both their triangles. One at a pole keeps one.
fn flat_cells(mesh: &Mesh, census: &Census, trace: &Trace) -> Option<Finding> {
    let (corners, positions) = (&census.assembly.corners, mesh.vertices.positions());
    // The two halves of a cell share its diagonal, which keeps its length.
    let is_cell = |first: usize| {
        if census.kinds[first..first + 2] != [Kind::Coincident; 2] {
            return false;
        }
        let length = |a: u32, b: u32| positions[a as usize].distance(positions[b as usize]);
        let [a, b, c] = corners[first];
        let longest = length(a, b).max(length(b, c));
        [(a, b), (b, c), (c, a)].into_iter().any(|(from, to)| {
            [from, to].iter().all(|end| corners[first + 1].contains(end))
                && length(from, to) > longest / 2.0
        })
    };
    let mut cells: Vec<usize> = Vec::new();
    // Without indices, copies of vertices are how strips are stitched.
    let segments = census.assembly.segments.iter();
    for segment in segments.filter(|own| mesh.draw(own.draw).buffer.is_some()) {
        for second in segment.triangles().skip(1) {
            let first = second - 1;
            if cells.last().is_none_or(|last| last + 1 < first) && is_cell(first) {
                cells.push(first);
            }
        }
    }
    if cells.is_empty() {
        return None;
    }
    let message = format!(
        "{} {} vertices that stand on each other, and so {} nothing. A ring whose last vertex \
         lands on its first does that, as does a point repeated for a hard edge.",
        counted(cells.len(), "cell"),
        agreeing(cells.len(), "joins", "join"),
        agreeing(cells.len(), "draws", "draw"),
    );
    let placed = cells.iter().take(SAMPLE).flat_map(|&first| corners[first]);
    let lines = placed.filter_map(|vertex| trace.positions.get(vertex as usize).copied());
    let triangles = cells.iter().flat_map(|&first| [first, first + 1]);
    let finding = Finding::new(Code::FlatCells, cells.len(), message).showing(triangles);
    Some(Finding { lines: with_feeders(lines, trace), ..finding })
}

/// Slots that are drawn, or else vertices that are used, which no statement has written.
fn never_written(mesh: &Mesh, census: &Census, trace: &Trace) -> Option<Finding> {
    let is_blank =
        |stamps: &[Stamp], at: usize| stamps.get(at).is_some_and(|own| own.line == Line::NONE);
    let indexed = mesh.numbered_draws().filter(|(_, draw)| draw.buffer.is_some());
    let drawn = indexed.flat_map(|(id, draw)| mesh.stream(draw).slots.map(move |slot| (id, slot)));
    let slots = Vec::from_iter(drawn.filter(|&(_, slot)| is_blank(&trace.slots, slot)));
    let vertices = Vec::from_iter(
        (0..census.uses.len())
            .filter(|&own| census.uses[own] > 0 && is_blank(&trace.vertices, own)),
    );
    let (stamps, first, count, noun, shown) = match (slots.first(), vertices.first()) {
        (Some(&(_, slot)), _) => (&trace.slots, slot, slots.len(), "slot", "0"),
        (None, Some(&vertex)) => (&trace.vertices, vertex, vertices.len(), "vertex", "the origin"),
        (None, None) => return None,
    };
    // An element left at the zero that its array starts with, such as a fan's centre, may be meant.
    let is_ordinary = |own: &Stamp| own.line != Line::NONE;
    if trace.is_zeroed
        && (slots.is_empty() && count == 1
            || !slots.is_empty()
                && stamps[first..].windows(3).all(|own| own.iter().any(is_ordinary)))
    {
        return None;
    }
    let verb = agreeing(count, "is", "are");
    let message = format!(
        "{} {verb} drawn but never written, from {noun} {first} on. Each shows as {shown}.",
        counted(count, noun)
    );
    let before = stamps[..first]
        .iter()
        .rfind(|own| is_ordinary(own))
        .or(stamps.iter().find(|own| is_ordinary(own)));
    let lines = Vec::from_iter(
        before.map(|own| own.line).into_iter().chain(trace.made[usize::from(slots.is_empty())]),
    );
    let finding = Finding {
        lines: trace.feeds.behind(&lines, MOST_LINES),
        ..Finding::new(Code::NeverWritten, count, message)
    };
    let Some(&(draw, slot)) = slots.first() else {
        return Some(finding.showing_vertices(vertices));
    };
    let triangles = slots
        .iter()
        .filter_map(|&(draw, slot)| census.assembly.completed_by(draw, Slot::new(slot)));
    Some(finding.at(draw, slot).showing(triangles.map(TriangleId::index)))
}
