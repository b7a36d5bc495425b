//! `check`: findings only, for CI.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;

use serde_json::{Value, json};

use super::args::Check;
use super::sources::Sources;
use super::terminal::{clear_progress, print, say, watched};
use super::{Status, open};
use crate::analysis::Severity;
use crate::crash::contained;
use crate::error::Error;
use crate::formats::json;
use crate::inspection::report::Report;
use crate::progress::Progress;
use crate::words::{counted, full_path, printable};

struct Checked {
    report: Report,
    status: Status,
}

fn check(source: &Path, args: &Check, progress: &Progress) -> Result<Checked, Error> {
    let model = open(source, args.diagnosing.api, progress)?;
    progress.begin("Diagnosing")?;
    let report = Report::new(&model.inspection, &args.diagnosing.ignore);
    let parts = &model.inspection.parts;
    let status = if parts.iter().any(|part| part.failure.is_some() || part.unapplied.is_some()) {
        Status::Failed
    } else if report.count(Severity::Error) > 0
        || args.strict && report.count(Severity::Warning) > 0
    {
        Status::Found
    } else {
        Status::Done
    };
    Ok(Checked { report, status })
}

/// Works on one item on each core, and hands over the results in order. These are threads of its
/// own, since a pool thread that waits would begin more files than there are cores.
fn in_order<T: Send>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T) -> Result<(), Error>,
) -> Result<(), Error> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, results) = channel();
        for _ in 0..rayon::current_num_threads().min(count) {
            let sender = sender.clone();
            let items = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut items = items.take_while(move |&nth| nth < count);
            scope.spawn(move || items.try_for_each(|nth| sender.send((nth, work(nth))).ok()));
        }
        drop(sender);
        let (mut waiting, mut taken) = (BTreeMap::new(), 0);
        for (nth, result) in results {
            waiting.insert(nth, result);
            while let Some(result) = waiting.remove(&taken) {
                take(taken, result)?;
                taken += 1;
            }
        }
        Ok(())
    })
}

#[derive(Default)]
struct Tally {
    statuses: Vec<Status>,
    errors: usize,
    warnings: usize,
    entries: Vec<Value>,
}

impl Tally {
    fn add(&mut self, source: &Path, outcome: &Result<Checked, Error>) {
        let name = source.to_string_lossy();
        self.statuses.push(outcome.as_ref().map_or(Status::Failed, |checked| checked.status));
        self.entries.push(match outcome {
            Ok(Checked { report, status }) => {
                self.errors += report.count(Severity::Error);
                self.warnings += report.count(Severity::Warning);
                json!({"source": name, "passed": *status == Status::Done, "totals": report.totals,
                    "findings": report.findings, "notes": report.notes})
            }
            Err(error) => {
                json!({"source": name, "passed": false, "error": error.to_string(), "findings": []})
            }
        });
    }

    fn write(self, out: &mut dyn Write, passed_over: usize, as_json: bool) -> io::Result<()> {
        let Self { statuses, errors, warnings, entries } = self;
        let failed = statuses.iter().filter(|&&status| status != Status::Done).count();
        if as_json {
            let report = json!({"version": 1, "passed": failed == 0, "errors": errors,
                "warnings": warnings, "passed_over": passed_over, "sources": entries});
            return json::write(out, &report);
        }
        let [errors, warnings] = [counted(errors, "error"), counted(warnings, "warning")];
        write!(
            out,
            "{errors}, {warnings}; {failed} of {} failed",
            counted(entries.len(), "source")
        )?;
        if passed_over > 0 {
            write!(out, "; {} passed over", counted(passed_over, "other file"))?;
        }
        writeln!(out)
    }
}

fn write_findings(out: &mut dyn Write, source: &Path, checked: &Checked) -> io::Result<()> {
    let (prefix, report) = (format!("{}: ", full_path(source)), &checked.report);
    // A pass would otherwise read as a verdict on a surface.
    if checked.status != Status::Failed && report.totals.triangles == 0 {
        let line = format!("{prefix}It has no triangles. {}", printable(&report.notes.join(" ")));
        writeln!(out, "{}", line.trim_end())?;
    } else {
        report.unopened.iter().try_for_each(|note| writeln!(out, "{prefix}{}", printable(note)))?;
    }
    report.write_findings(out, &prefix, Severity::Warning)
}

pub fn run(args: &Check) -> Result<Status, Error> {
    let Sources { list, passed_over, .. } = Sources::of(&args.sources);
    let mut tally = Tally::default();
    watched(|progress| {
        progress.begin("Checking")?;
        let work = |nth: usize| {
            let ((source, failure), unwatched) = (&list[nth], Progress::default());
            failure.clone().map_or(Ok(()), Err)?;
            contained(|| check(source, args, if list.len() == 1 { progress } else { &unwatched }))
                .map_err(|crash| crash.within("internal error").in_file(source))?
        };
        in_order(list.len(), work, |nth, outcome| {
            let source = &list[nth].0;
            tally.add(source, &outcome);
            match outcome {
                Err(error) => say(format_args!("error: {error}")),
                Ok(_) if args.json => {}
                Ok(checked) => {
                    clear_progress();
                    print(|out| write_findings(out, source, &checked))?;
                }
            }
            Ok(progress.advance((nth + 1) as f32 / list.len() as f32)?)
        })
    })?;
    let worst = tally.statuses.iter().copied().max().unwrap_or(Status::Done);
    print(|out| tally.write(out, passed_over, args.json))?;
    Ok(worst)
}
