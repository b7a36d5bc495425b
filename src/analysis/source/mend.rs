//! Looks for a change of one token, or of one count wherever it stands, that makes the mesh sound, by running each.

use rayon::prelude::*;

use super::edits::{CodeEdit, Splice, candidates, real_divisions, widenings};
use super::{QUICK_STEPS, Ran};
use crate::analysis::{Census, Code, Finding};
use crate::assembly::rotated;
use crate::listing::{Line, Listing, Outcome};
use crate::mesh::{Edit, Mesh};
use crate::progress::Progress;

/// What all the tries may cost together, in steps. That is about two seconds of one core.
const BUDGET: u64 = 60_000_000;
/// Parsing a byte takes about as long as so many steps.
const STEPS_A_BYTE: u64 = 12;
/// A little further back than a finding shows, to take in the loops' own lines.
const MOST_LINES: usize = 16;

/// A broken run, and what a mended one must give.
struct Goal {
    broken: Ran,
    code: Code,
    /// The warnings that it has besides, which may stay.
    tolerated: Vec<Code>,
    /// As the buffers' own repairs leave them, if there are any.
    triangles: Option<Vec<[u32; 3]>>,
    least_real: usize,
    most_unused: usize,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Verdict {
    Broken,
    Sound,
    /// It makes the very triangles that the diagnosis calls for.
    Exact,
}

fn triangles(census: &Census) -> Vec<[u32; 3]> {
    let mut all = Vec::from_iter(census.real_triangles().map(rotated));
    all.sort_unstable();
    all
}

fn unused(census: &Census) -> usize {
    census.uses.iter().filter(|&&uses| uses == 0).count()
}

/// With the repairs of its errors, or else of its first warning.
fn repaired(mesh: &Mesh, findings: &[Finding]) -> Option<Mesh> {
    let mut mended = mesh.clone();
    let wanted = findings.iter().enumerate().filter(|(nth, own)| *nth == 0 || own.is_error());
    for (_, finding) in wanted {
        Edit::apply_all(&finding.repair.as_ref()?.edits, &mut mended).ok()?;
    }
    Some(mended)
}

impl Goal {
    /// None if the run has nothing wrong with it.
    fn new(broken: Ran) -> Option<(Self, Vec<Line>)> {
        let census = Census::new(&broken.outcome.mesh);
        let findings = broken.problems(&census);
        let (code, lines) = findings.first().map(|own| (own.code, own.lines.clone()))?;
        let mended = repaired(&broken.outcome.mesh, &findings).map(|mesh| Census::new(&mesh));
        let is_unrelated = |own: &&Finding| {
            own.code != code
                && (own.deferred || own.repair.is_none() && !findings[0].is_error())
                && !own.code.spoils_the_picture()
        };
        let best = mended.as_ref().unwrap_or(&census);
        // Without a repair, the triangles that are wrong may be ones too many.
        let least_real = if mended.is_some() {
            best.totals.real
        } else {
            best.totals.real.saturating_sub(findings[0].triangles.len()).max(1)
        };
        let lines = broken.outcome.trace.feeds.behind(&lines, MOST_LINES);
        let tolerated = findings.iter().filter(is_unrelated).map(|own| own.code).collect();
        let goal = Self {
            code,
            tolerated,
            triangles: mended.as_ref().map(triangles),
            least_real,
            most_unused: unused(best),
            broken,
        };
        Some((goal, lines))
    }

    fn judge(&self, splice: &Splice, progress: &Progress) -> Verdict {
        let Some(changed) =
            rerun(&self.broken.pinned(), splice, self.broken.outcome.steps, progress)
        else {
            return Verdict::Broken;
        };
        let (old, new) = (&self.broken.outcome.mesh, &changed.outcome.mesh);
        let may_move = matches!(
            self.code,
            Code::NonFinite
                | Code::StorePastEnd
                | Code::NeverWritten
                | Code::Spikes
                | Code::Collapsed
        );
        if says_less(&changed.outcome, &self.broken.outcome) {
            return Verdict::Broken;
        }
        if !may_move && old.vertices.positions() != new.vertices.positions() {
            return Verdict::Broken;
        }
        let census = Census::new(new);
        if census.totals.real < self.least_real
            || census.totals.out_of_range > 0
            || unused(&census) > self.most_unused
            || !self.is_sound(&changed, &census)
        {
            return Verdict::Broken;
        }
        if self.triangles.as_ref().is_none_or(|wanted| *wanted == triangles(&census)) {
            Verdict::Exact
        } else {
            Verdict::Sound
        }
    }

    fn is_sound(&self, ran: &Ran, census: &Census) -> bool {
        ran.problems(census).iter().all(|finding| self.tolerated.contains(&finding.code))
    }
}

/// A change such as `GL_TRIANGLES + 1` mends nothing. It hides a fact, and leaves it to our guess.
fn says_less(new: &Outcome, old: &Outcome) -> bool {
    let counts = |outcome: &Outcome| outcome.mesh.draws.iter().all(|draw| draw.count.is_some());
    let unknowns =
        |outcome: &Outcome| outcome.parameters.iter().filter(|own| !own.is_in_text).count();
    new.chosen.lacks_topology && !old.chosen.lacks_topology
        || counts(old) && !counts(new)
        || unknowns(new) > unknowns(old)
}

fn rerun(listing: &Listing, splice: &Splice, steps: u64, progress: &Progress) -> Option<Ran> {
    let changed = Listing { text: splice.applied(&listing.text).into(), ..listing.clone() };
    // The change may have made a loop endless.
    Ran::within(changed, 4 * steps + 10_000, progress).ok()
}

pub fn search(ran: &Ran, finding: &Finding, progress: &Progress) -> Option<CodeEdit> {
    // A shape may fold on purpose, and many a change would only smooth that away.
    if finding.code == Code::TangledSurface {
        return None;
    }
    let small = ran.small_counts();
    let at = |listing: Listing, steps: u64| {
        Ran::within(listing, steps, progress).ok().and_then(Goal::new)
    };
    // Some slips, such as an overflow, show only at their own size.
    let quick = at(ran.with_counts(&small), 2 * QUICK_STEPS)
        .filter(|own| own.0.code == finding.code || ran.outcome.steps <= QUICK_STEPS);
    let (goal, lines) = quick.or_else(|| at(ran.pinned(), 2 * ran.outcome.steps))?;
    let counts = Vec::from_iter(ran.counts().into_iter().map(|own| own.name.as_str()));
    let mut splices = candidates(&ran.listing, &lines, &counts);
    let cost = goal.broken.outcome.steps + STEPS_A_BYTE * ran.listing.text.len() as u64;
    if finding.code == Code::Collapsed {
        splices = real_divisions(&ran.listing, &lines);
    }
    let mesh = &goal.broken.outcome.mesh;
    if mesh.buffers.iter().any(|own| mesh.vertices.len() > own.index_type.largest() as usize) {
        splices.splice(0..0, widenings(&ran.listing));
    }
    splices.truncate((BUDGET / cost.max(1)).max(4) as usize);

    // `rows` for `cols + 1` mends one size by luck, so a change must hold at others too.
    let others = [[1, 3, 2], [4, 1, 3]]
        .map(|added| Vec::from_iter(small.iter().zip(added).map(|(own, added)| own + added)));
    let holds_elsewhere = |splice: &Splice| {
        let is_sound = |listing: &Listing, steps: u64| {
            // A size at which the text as it stands cannot run proves nothing.
            let verdict = rerun(listing, splice, steps, progress)
                .map(|own| goal.is_sound(&own, &Census::new(&own.outcome.mesh)));
            verdict.unwrap_or_else(|| listing.run_within(steps, progress).is_err())
        };
        others.iter().all(|values| is_sound(&ran.with_counts(values), QUICK_STEPS))
            && is_sound(&ran.pinned(), ran.outcome.steps)
    };
    let mut sound = None;
    for batch in splices.chunks(32).take_while(|_| progress.check().is_ok()) {
        let verdicts: Vec<Verdict> =
            batch.par_iter().map(|splice| goal.judge(splice, progress)).collect();
        for (splice, verdict) in batch.iter().zip(verdicts) {
            let is_better =
                verdict == Verdict::Exact || verdict == Verdict::Sound && sound.is_none();
            if !is_better || !holds_elsewhere(splice) {
                continue;
            }
            sound = Some(splice.edit(&ran.listing.text));
            if verdict == Verdict::Exact {
                return sound;
            }
        }
    }
    sound
}
