//! `diff`: whether two sources draw the same triangles, and what else has changed.

use super::args::DiffArgs;
use super::terminal::{print, watched};
use super::{Status, open};
use crate::error::Error;
use crate::formats::json;
use crate::inspection::diff::{Diff, DiffOptions};
use crate::words::full_path;

pub fn run(args: &DiffArgs) -> Result<Status, Error> {
    let diff = watched(|progress| {
        let (first, second) = rayon::join(
            || open(&args.first, None, progress),
            || open(&args.second, None, progress),
        );
        let models = [first?, second?];
        let options = DiffOptions { tolerance: args.tolerance, all_costs: args.costs };
        let diff = Diff::new(models.each_ref().map(|model| &model.inspection), options, progress);
        // The process ends next, which frees a large mesh faster than dropping it.
        std::mem::forget(models);
        let names = format!("{} and {}", full_path(&args.first), full_path(&args.second));
        diff.map_err(|cause| cause.within(names))
    })?;
    print(|out| if args.json { json::write(out, &diff.to_json()) } else { diff.write_text(out) })?;
    let own = &diff.difference;
    let has_found = !own.draws_the_same() || args.strict && own.loses_or_changes();
    Ok(if has_found { Status::Found } else { Status::Done })
}
