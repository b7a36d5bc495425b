//! For which values of its parameters a listing has a finding, found by trying their neighbours.

use rayon::prelude::*;

use super::{CodeEdit, QUICK_STEPS, Ran, is_worth_trials};
use crate::analysis::{Census, Code, Finding, Severity};
use crate::listing::{Listing, MOST_STEPS, Outcome};
use crate::progress::Progress;
use crate::words::{listed, printable};

/// Below these a mesh is too small for a slip to be told from a design.
const NEIGHBOURS: std::ops::RangeInclusive<i64> = 3..=10;

/// Values for the counts, and the findings that they give.
struct Trial {
    values: Vec<i64>,
    codes: Vec<Code>,
    /// Whether the change that mends the code gives other buffers here. None without a change.
    is_changed: Option<bool>,
}

type Rule = (String, Box<dyn Fn(&[i64]) -> bool>);

/// At another size, one slip may be told as another error.
fn strikes(code: Code, codes: &[Code]) -> bool {
    let is_slip = |code: Code| {
        code.severity() == Severity::Error
            || matches!(code, Code::PossibleSlip | Code::ListDegenerate)
    };
    codes.iter().any(|&own| own == code || is_slip(own) && is_slip(code))
}

/// A sentence for each finding, where one can be said.
pub fn describe(
    ran: &Ran,
    findings: &[Finding],
    edit: Option<&CodeEdit>,
    progress: &Progress,
) -> Vec<Option<String>> {
    let names = Vec::from_iter(ran.counts().into_iter().map(|own| printable(&own.name)));
    let base = ran.small_counts();
    let mut samples = vec![base.clone()];
    for value in NEIGHBOURS {
        samples
            .extend((0..base.len()).map(|nth| [&base[..nth], &[value], &base[nth + 1..]].concat()));
        samples.push(vec![value; base.len()]);
    }
    samples.sort_unstable();
    samples.dedup();
    let trial = |values: Vec<i64>| {
        let tried = Ran::within(ran.with_counts(&values), 2 * QUICK_STEPS, progress).ok()?;
        let is_changed = edit.and_then(|edit| is_changed_by(edit, &tried, progress));
        Some(Trial { values, codes: tried.codes(), is_changed })
    };
    let mut trials: Vec<Trial> =
        samples.into_par_iter().filter(|_| !names.is_empty()).filter_map(trial).collect();
    // Fewer would fit any rule.
    if trials.len() < 4 {
        return Vec::new();
    }
    let present = Vec::from_iter(ran.counts().into_iter().map(|own| own.value as i64));
    trials.retain(|trial| trial.values != present);
    let sentence = |(nth, finding): (usize, &Finding)| {
        // A slip may not be diagnosed at every size, but its mend shows wherever it matters.
        let is_struck = |trial: &Trial| {
            trial
                .is_changed
                .filter(|_| nth == 0)
                .unwrap_or_else(|| strikes(finding.code, &trial.codes))
        };
        let fits = |(_, rule): &Rule| {
            rule(&present) && trials.iter().all(|trial| rule(&trial.values) == is_struck(trial))
        };
        let is_small = |values: &[i64]| values.iter().all(|value| value <= NEIGHBOURS.end());
        let spares_small = !trials.iter().any(|trial| is_small(&trial.values) && is_struck(trial));
        if !is_worth_trials(finding) {
            None
        } else if let Some((rule, _)) = rules(&names).into_iter().find(fits) {
            Some(format!("It strikes {rule}."))
        } else if spares_small && !is_small(&present) {
            // The search is slow, and later findings are mostly the first one's symptoms.
            if nth > 0 { None } else { threshold(ran, finding.code, edit, &names, progress) }
        } else {
            let count = trials.iter().filter(|trial| is_struck(trial)).count();
            Some(format!("It strikes at {count} of {} other sizes tried.", trials.len()))
        }
    };
    findings.iter().enumerate().map(sentence).collect()
}

/// In what it draws, or in whether it stores outside an array. None if it then does not run.
fn is_changed_by(edit: &CodeEdit, ran: &Ran, progress: &Progress) -> Option<bool> {
    let listing = Listing { text: edit.text.clone(), ..ran.pinned() };
    let mended = Ran::within(listing, 2 * ran.outcome.steps + QUICK_STEPS, progress).ok()?;
    let (a, b) = (&ran.outcome, &mended.outcome);
    let triangles = |outcome: &Outcome| Census::new(&outcome.mesh).assembly.corners;
    Some(
        a.trace.overrun.is_some() != b.trace.overrun.is_some()
            || a.mesh.vertices.positions() != b.mesh.vertices.positions()
            || triangles(a) != triangles(b),
    )
}

/// The simplest first.
fn rules(names: &[String]) -> Vec<Rule> {
    let mut rules: Vec<Rule> =
        vec![(format!("for every {} tried", listed(names)), Box::new(|_| true))];
    for (a, one) in names.iter().enumerate() {
        for (b, other) in names.iter().enumerate().filter(|(b, _)| *b != a) {
            rules.push((
                format!("only when {one} and {other} differ"),
                Box::new(move |own| own[a] != own[b]),
            ));
            rules.push((
                format!("only when {one} is greater than {other}"),
                Box::new(move |own| own[a] > own[b]),
            ));
            rules.push((
                format!("only when {one} is at least {other}"),
                Box::new(move |own| own[a] >= own[b]),
            ));
            rules.push((
                format!("unless {one} is {other} + 1"),
                Box::new(move |own| own[a] != own[b] + 1),
            ));
        }
        rules.push((format!("for odd {one}"), Box::new(move |own| own[a] % 2 != 0)));
        rules.push((format!("for even {one}"), Box::new(move |own| own[a] % 2 == 0)));
        for value in NEIGHBOURS {
            rules.push((format!("from {one} = {value} on"), Box::new(move |own| own[a] >= value)));
            rules.push((format!("up to {one} = {value}"), Box::new(move |own| own[a] <= value)));
            rules.push((format!("unless {one} is {value}"), Box::new(move |own| own[a] != value)));
        }
        rules.push((
            format!("unless {one} is a multiple of 4"),
            Box::new(move |own| own[a] % 4 != 0),
        ));
        rules.push((
            format!("unless {one} divides 360"),
            Box::new(move |own| own[a] != 0 && 360 % own[a] != 0),
        ));
    }
    rules
}

/// For a finding that only a large mesh has, the least size with equal counts that has it.
fn threshold(
    ran: &Ran,
    code: Code,
    edit: Option<&CodeEdit>,
    names: &[String],
    progress: &Progress,
) -> Option<String> {
    // The search takes a dozen runs of this size.
    if ran.outcome.steps > MOST_STEPS / 5 {
        return None;
    }
    let strikes_at = |size: i64| {
        let tried =
            Ran::within(ran.with_counts(&vec![size; names.len()]), 3 * ran.outcome.steps, progress);
        let tried = tried.ok()?;
        edit.map_or_else(
            || Some(strikes(code, &tried.codes())),
            |edit| is_changed_by(edit, &tried, progress),
        )
    };
    let product: f64 = ran.counts().iter().map(|own| own.value).product();
    let (mut sound, mut broken) =
        (*NEIGHBOURS.end(), product.powf(1.0 / names.len() as f64).ceil() as i64);
    if !strikes_at(broken)? {
        return None;
    }
    while broken - sound > 1 {
        let middle = sound.midpoint(broken);
        if strikes_at(middle)? {
            broken = middle;
        } else {
            sound = middle;
        }
    }
    Some(match names {
        [only] => format!("It strikes from {only} = {broken} on."),
        _ => format!(
            "It strikes from {} on ({}).",
            vec![broken.to_string(); names.len()].join(" x "),
            names.join(" x ")
        ),
    })
}
