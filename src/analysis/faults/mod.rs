//! The mistakes, one file for each family. A false error costs more than a missed one.
//!
//! Each file gathers its evidence, decides by named constants, and then words the finding. No
//! repair is offered before the judge has tried it.

mod arguments;
mod bridges;
mod bytes;
mod case;
mod collision;
mod concave;
mod count;
mod first;
pub mod inside_out;
mod loop_slip;
mod lost;
mod off_lattice;
mod offset;
mod overflow;
mod parity;
mod quads;
mod restart;
mod run_facing;
mod shift;
mod stitch;
mod stride;
#[cfg(test)]
mod tests;
mod topology;
mod typo;

pub use case::Case;

use super::judge::{Verdict, judged, verdict};
use super::surface::Surface;
use super::{Code, Finding};
use crate::progress::Cancelled;

type Detector = fn(&Case) -> Option<Finding>;

/// The same bytes make the mesh when they are read rightly. All that follows a misreading is its
/// symptom, so nothing else is tried, even where another mistake lies under it.
const MISREADINGS: &[Detector] = &[bytes::misread, overflow::wrapped];

/// In order of depth, and of how much each can say.
const CAUSES: &[Detector] = &[
    shift::counted_from_zero,
    restart::mismatch,
    shift::counted_from_one,
    arguments::miscalled,
    collision::taken_for_cut,
    first::misplaced,
    offset::merged,
    quads::crossed,
    concave::fanned,
    topology::misdrawn,
    count::miscounted,
    loop_slip::slipped,
    quads::read_in_threes,
    first::out_of_step,
    typo::mistyped,
    stitch::missing,
    parity::flipped,
    inside_out::reversed,
    off_lattice::strayed,
    quads::cut_short,
];

/// These name no cause, and would hide one that mends only in part.
const LAST_RESORTS: &[Detector] = &[lost::out_of_range, lost::non_finite, lost::lines_and_points];

/// A lattice would mend these too, but without naming them or keeping the buffer.
const NUMBERINGS: &[Code] = &[Code::OffByOne, Code::RestartMismatch];

/// These repairs may only pay off with the next: rightly read indices can still have the wrong
/// topology, and a new stitch moves the parity of the joins after it.
const FIRST_STEPS: &[Code] =
    &[Code::WrongIndexType, Code::WrongByteOrder, Code::OffByOne, Code::MissingStitch];
const SEQUELS: &[Detector] = &[topology::misdrawn, stitch::missing, parity::flipped];

/// The deepest error that mends the mesh wholly. Failing that, a doubt that does, or the deepest
/// error that helps.
pub fn root_cause(case: &Case, off: &[Code]) -> Result<Option<Finding>, Cancelled> {
    // No other detector can see anything in noise, and the judge holds the vertices still.
    if !off.contains(&Code::WrongStride) {
        let Surface { mesh, census, .. } = case.surface;
        if let Some(finding) = stride::misread_positions(mesh, census, case.progress)? {
            return Ok(Some(finding));
        }
    }
    for detectors in [MISREADINGS, CAUSES, LAST_RESORTS] {
        let (mut doubt, mut partial) = (None, None);
        for detector in detectors {
            case.progress.check()?;
            let found = detector(case).filter(|finding| !off.contains(&finding.code));
            let Some(finding) = found.and_then(|finding| tried(case, finding, off)) else {
                continue;
            };
            let is_misread =
                partial.as_ref().is_some_and(|p: &Finding| NUMBERINGS.contains(&p.code));
            if is_misread && finding.code == Code::StrayCells {
                continue;
            }
            match (finding.is_error(), finding.mends_wholly()) {
                (true, true) => return Ok(Some(finding)),
                (true, false) => _ = partial.get_or_insert(finding),
                // A corner that is nowhere is an error for certain, which no doubt may stand in
                // for.
                (false, true) if case.is_placed() => _ = doubt.get_or_insert(finding),
                (false, _) => {}
            }
        }
        if let Some(finding) = doubt.or(partial) {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

/// Such as "4, 5, 5".
fn with_commas(values: &[u32]) -> String {
    Vec::from_iter(values.iter().map(u32::to_string)).join(", ")
}

/// None if its repair would do harm.
fn tried(case: &Case, finding: Finding, off: &[Code]) -> Option<Finding> {
    if !FIRST_STEPS.contains(&finding.code) {
        return judged(case.surface, finding);
    }
    let alone = judged(case.surface, finding.clone());
    if alone.as_ref().is_some_and(Finding::mends_wholly) {
        return alone;
    }
    match with_sequel(case, &finding, off) {
        Some(Verdict::Whole) => Some(finding),
        Some(Verdict::Partly(remains)) => alone.or(Some(finding.leaving(remains))),
        _ => alone,
    }
}

/// The verdict on a finding's repair together with that of the next error.
fn with_sequel(case: &Case, finding: &Finding, off: &[Code]) -> Option<Verdict> {
    let first = &finding.repair.as_ref()?.edits;
    let next_error = |surface: &Surface| {
        let next = Case::new(surface, case.progress);
        let mut found = SEQUELS.iter().filter_map(|detector| detector(&next));
        found.find(|finding| finding.is_error() && !off.contains(&finding.code))
    };
    let second = case.surface.after(first, next_error)??.repair?;
    Some(verdict(case.surface, &[&first[..], &second.edits].concat()))
}
