//! Findings in the light of the code that made the mesh: the lines behind each, the values for
//! which it strikes, and the change of one token that mends it.

mod blame;
mod edits;
mod mend;
mod strikes;
#[cfg(test)]
mod tests;
mod traced;

pub use self::blame::{MOST_LINES, annotate};
pub use self::edits::CodeEdit;
use super::guess::best_topology;
use super::{Census, Code, Finding, Severity, diagnose};
use crate::listing::{Listing, MOST_STEPS, Outcome, Parameter, Refusal};
use crate::progress::{Cancelled, Progress};

/// A run of this many steps makes a few thousand triangles, so hundreds of them are still quick.
const QUICK_STEPS: u64 = 300_000;

/// A listing with what it made.
#[derive(Debug)]
pub struct Ran {
    pub listing: Listing,
    pub outcome: Outcome,
}

/// What trying other values and other tokens has shown.
#[derive(Debug, Default)]
pub struct Advice {
    /// For each finding, a sentence on when it strikes.
    pub strikes: Vec<Option<String>>,
    /// It mends the first finding.
    pub edit: Option<CodeEdit>,
}

impl Ran {
    pub fn new(listing: Listing, progress: &Progress) -> Result<Self, Refusal> {
        Self::within(listing, MOST_STEPS, progress)
    }

    pub fn within(listing: Listing, most_steps: u64, progress: &Progress) -> Result<Self, Refusal> {
        let mut outcome = listing.run_within(most_steps, progress)?;
        if outcome.chosen.lacks_topology {
            let topology = best_topology(&outcome.mesh);
            outcome.mesh.draws.iter_mut().for_each(|draw| draw.topology = topology);
            outcome
                .notes
                .push(format!("The code names no topology. It fits best as a {topology}."));
        }
        Ok(Self { listing, outcome })
    }

    /// The same listing, held to this run's choices, so that a variant of it is read alike.
    pub fn pinned(&self) -> Listing {
        let (mut listing, outcome) = (self.listing.clone(), &self.outcome);
        listing.settings.columns = outcome.chosen.columns.clone();
        if outcome.chosen.lacks_topology {
            listing.settings.topology = outcome.mesh.draws.first().map(|draw| draw.topology);
        }
        listing
    }

    /// The parameters that set how many vertices there are, the likeliest first.
    pub fn counts(&self) -> Vec<&Parameter> {
        // More would take too many runs to try against each other.
        const MOST_COUNTS: usize = 3;
        let mut counts =
            Vec::from_iter(self.outcome.parameters.iter().filter(|own| own.is_count()));
        if counts.iter().any(|own| own.is_bound) {
            counts.retain(|own| own.is_bound || !own.is_in_text);
        }
        counts.truncate(MOST_COUNTS);
        counts
    }

    /// With these values for [`Self::counts`].
    fn with_counts(&self, values: &[i64]) -> Listing {
        let mut listing = self.pinned();
        for (count, &value) in self.counts().into_iter().zip(values) {
            listing.settings.set(&count.name, value as f64);
        }
        listing
    }

    /// The present values of [`Self::counts`] or, if those make a large mesh, small ones.
    fn small_counts(&self) -> Vec<i64> {
        let is_quick = self.outcome.steps <= QUICK_STEPS;
        let value = |(own, small): (&Parameter, i64)| {
            if is_quick { own.value as i64 } else { small.min(own.value as i64 - 1) }
        };
        self.counts().into_iter().zip([8, 6, 5]).map(value).collect()
    }

    fn findings(&self, census: &Census) -> Vec<Finding> {
        let mut findings = diagnose(&self.outcome.mesh, census, &[]).findings;
        annotate(&mut findings, &self.outcome.mesh, census, &self.outcome.trace);
        findings.sort_by_key(|finding| finding.code.severity());
        findings
    }

    /// Its errors and warnings.
    fn problems(&self, census: &Census) -> Vec<Finding> {
        self.findings(census).into_iter().filter(is_problem).collect()
    }

    fn codes(&self) -> Vec<Code> {
        self.findings(&Census::new(&self.outcome.mesh)).iter().map(|finding| finding.code).collect()
    }

    /// `findings` are those of its mesh, in the order in which they show.
    pub fn advise(&self, findings: &[Finding], progress: &Progress) -> Result<Advice, Cancelled> {
        if !findings.iter().any(is_worth_trials) {
            return Ok(Advice::default());
        }
        let first = findings.first().filter(|first| is_problem(first));
        let edit = first.and_then(|first| mend::search(self, first, progress));
        let advice =
            Advice { strikes: strikes::describe(self, findings, edit.as_ref(), progress), edit };
        progress.check().map(|()| advice)
    }
}

/// Flat cells may be meant, and the sizes at which they appear tell whether they are.
fn is_worth_trials(finding: &Finding) -> bool {
    is_problem(finding) || finding.code == Code::FlatCells
}

fn is_problem(finding: &Finding) -> bool {
    finding.code.severity() <= Severity::Warning
        && !matches!(finding.code, Code::ApiRejects | Code::ApiDiffers)
}
