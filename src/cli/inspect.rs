//! `inspect`: the report, or the table of what each mesh costs.

use super::args::Inspect;
use super::terminal::{print, watched};
use super::{chosen_mesh, open_laid_out};
use crate::error::Error;
use crate::formats::json;
use crate::inspection::report::{Detail, Report};

pub fn run(args: &Inspect) -> Result<(), Error> {
    let has_costs = args.costs || args.csv || args.sort.is_some();
    let (mut report, only) = watched(|progress| {
        let model = open_laid_out(&args.source, args.diagnosing.api, &args.layout, progress)?;
        let only = args.mesh.as_deref().map(|name| chosen_mesh(&model, None, name)).transpose()?;
        if has_costs {
            model.inspection.measure(progress)?;
        }
        progress.begin("Diagnosing")?;
        let report = Report::new(&model.inspection, &args.diagnosing.ignore);
        // The process ends next, which frees a large mesh faster than dropping it.
        std::mem::forget(model);
        Ok((report, only))
    })?;
    if let Some(text) = &args.find {
        report.table.keep_matching(text);
    }
    if let Some(column) = args.sort {
        report.table.sort_by(column);
    }
    report.table.rows.retain(|row| only.is_none_or(|only| only == (row.part, row.mesh)));
    let detail = if has_costs { Detail::Costs } else { Detail::Draws };
    print(|out| match (args.json, args.csv) {
        (true, _) => json::write(out, &report),
        (_, true) => report.table.write_csv(out),
        _ => report.write_text(out, &args.source.to_string_lossy(), detail),
    })
}
