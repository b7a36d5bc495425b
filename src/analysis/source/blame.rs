//! The lines behind each finding.

use super::traced;
use crate::analysis::{Census, Code, Finding, Severity};
use crate::listing::{Line, Trace};
use crate::mesh::{Edit, Mesh};

/// Two triangles' worth of stores and what feeds them. More would not be a pointer.
pub const MOST_LINES: usize = 8;
/// Enough places of a finding to meet every line that writes one.
pub const SAMPLE: usize = 2_000;

/// Gives the findings their lines, and puts those of the run itself first.
pub fn annotate(findings: &mut Vec<Finding>, mesh: &Mesh, census: &Census, trace: &Trace) {
    for finding in findings.iter_mut().filter(|own| own.code.severity() <= Severity::Warning) {
        finding.lines = trace.feeds.behind(&writers(finding, mesh, census, trace), MOST_LINES);
    }
    let has_errors = findings.iter().any(Finding::is_error);
    findings.splice(0..0, traced::findings(mesh, census, trace, has_errors));
}

/// The lines that stored what a finding is about, those that did so most often first.
fn writers(finding: &Finding, mesh: &Mesh, census: &Census, trace: &Trace) -> Vec<Line> {
    let edits =
        finding.repair.iter().filter(|_| !finding.deferred).flat_map(|repair| &repair.edits);
    let calls = edits.filter_map(|edit| {
        if let Edit::SetDraw { draw, .. } = edit { trace.draws.get(draw.index()) } else { None }
    });
    let mut lines = Vec::from_iter(calls.copied().take(SAMPLE));
    let changed = changed_slots(finding, mesh);
    let line_of = |slot: usize| Some(trace.slots.get(slot)?.line);
    lines.extend(changed.iter().filter_map(|&slot| line_of(slot)));
    // Of two triangles that disagree, the repair may have changed the one that was meant.
    let is_of_a_cell =
        matches!(finding.code, Code::PossibleSlip | Code::WrongCorner | Code::StrayCells);
    if let Some(&first) = changed.first().filter(|_| is_of_a_cell) {
        lines.extend((first..first + 6).filter_map(line_of));
    }
    if lines.iter().all(|&line| line == Line::NONE) && finding.vertices.is_empty() {
        for &triangle in finding.triangles.iter().take(SAMPLE) {
            let (draw, slots) = census.assembly.locate(triangle);
            lines.extend(
                slots.into_iter().filter_map(|slot| Some(trace.of_slot(mesh, draw, slot)?.line)),
            );
        }
        lines.extend(
            finding
                .draw
                .zip(finding.slot)
                .and_then(|(draw, slot)| Some(trace.of_slot(mesh, draw, slot)?.line)),
        );
    }
    for vertex in finding.vertices.iter().take(SAMPLE) {
        lines.extend(trace.positions.get(vertex.index()).copied());
        lines.extend(trace.vertices.get(vertex.index()).map(|own| own.line));
    }
    lines.retain(|&line| line != Line::NONE);
    lines.sort_unstable();
    let mut counted = Vec::from_iter(
        lines.chunk_by(Line::eq).map(|same| (std::cmp::Reverse(same.len()), same[0])),
    );
    counted.sort_unstable();
    // Room for the lines that computed what these only store.
    counted.into_iter().map(|(_, line)| line).take(MOST_LINES - 2).collect()
}

/// The slots that its repair gives other values or, if that changes their count, those around the
/// first change.
fn changed_slots(finding: &Finding, mesh: &Mesh) -> Vec<usize> {
    let Some(repair) = finding.repair.as_ref().filter(|_| !finding.deferred) else {
        return Vec::new();
    };
    let mut mended = mesh.clone();
    let (Ok(()), Some(old), [new]) =
        (Edit::apply_all(&repair.edits, &mut mended), mesh.buffers.first(), &mended.buffers[..])
    else {
        return Vec::new();
    };
    let mut changed =
        (0..old.values.len()).filter(|&slot| old.values.get(slot) != new.values.get(slot));
    if old.values.len() == new.values.len() {
        return changed.take(SAMPLE).collect();
    }
    changed.next().map(|first| (first.saturating_sub(1)..first + 3).collect()).unwrap_or_default()
}
