//! `check`: findings only, for CI.

use serde_json::json;

use super::args::Check;
use super::terminal::{print, say, watched};
use super::{Status, open};
use crate::analysis::Severity;
use crate::error::Error;
use crate::formats::json;
use crate::inspection::report::Report;
use crate::words::{counted, printable};

pub fn run(args: &Check) -> Result<Status, Error> {
    let mut worst = Status::Done;
    let mut results = Vec::new();
    let mut counts = [0; 2];
    for source in &args.sources {
        let name = source.to_string_lossy();
        let checked = watched(|progress| {
            let model = open(source, args.diagnosing.api, progress)?;
            progress.begin("Diagnosing")?;
            let is_whole = model
                .inspection
                .parts
                .iter()
                .all(|part| part.failure.is_none() && part.unapplied.is_none());
            Ok((Report::new(&model.inspection, &args.diagnosing.ignore), is_whole))
        });
        let (report, is_whole) = match checked {
            Ok(checked) => checked,
            Err(error) => {
                say(format_args!("error: {error}"));
                results.push(json!({"source": name, "passed": false, "error": error.to_string(),
                    "findings": []}));
                worst = Status::Failed;
                continue;
            }
        };
        let [errors, warnings] =
            [Severity::Error, Severity::Warning].map(|severity| report.count(severity));
        counts = [counts[0] + errors, counts[1] + warnings];
        let has_found = errors > 0 || args.strict && warnings > 0;
        let status = if !is_whole {
            Status::Failed
        } else if has_found {
            Status::Found
        } else {
            Status::Done
        };
        worst = worst.max(status);
        let (totals, findings, notes) = (report.totals, &report.findings, &report.notes);
        let passed = status == Status::Done;
        results.push(json!({"source": name, "passed": passed, "totals": totals,
            "findings": findings, "notes": notes}));
        if !args.json {
            let prefix = format!("{}: ", printable(&name));
            // A pass would otherwise read as a verdict on a surface.
            if is_whole && totals.triangles == 0 {
                print(|out| {
                    writeln!(
                        out,
                        "{}",
                        format!("{prefix}It has no triangles. {}", printable(&notes.join(" ")))
                            .trim_end()
                    )
                })?;
            }
            print(|out| report.write_findings(out, &prefix, Severity::Warning))?;
        }
    }
    let failed = results.iter().filter(|result| result["passed"] == false).count();
    let [errors, warnings] = counts;
    print(|out| {
        if args.json {
            json::write(
                out,
                &json!({"version": 1, "passed": failed == 0, "errors": errors,
                    "warnings": warnings, "sources": results}),
            )
        } else {
            let sources = counted(results.len(), "source");
            writeln!(
                out,
                "{}, {}; {failed} of {sources} failed",
                counted(errors, "error"),
                counted(warnings, "warning")
            )
        }
    })?;
    Ok(worst)
}
