//! `compare`: every layout side by side, as a table, JSON or CSV.

use std::io::{self, Write};
use std::iter::once;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::args::Compare;
use super::open;
use super::terminal::{print, say, watched};
use crate::analysis::splits::Cause;
use crate::error::Error;
use crate::formats::{json, table};
use crate::inspection::{Contestants, Inspection};
use crate::layout::LayoutOptions;
use crate::layout::compare::{Entry, Measures, Metric, Row, csv_rows};
use crate::layout::verdict::{Contest, Hardware};
use crate::named::Named;
use crate::words::{agreeing, counted};

pub fn run(args: &Compare) -> Result<(), Error> {
    let shared = LayoutOptions { weld: args.weld, ..LayoutOptions::default() };
    let (rows, is_gltf) = watched(|progress| {
        let model = open(&args.source, None, progress)?;
        let parts = Vec::from_iter(model.inspection.parts.iter().map(|part| Contestants::of(part)));
        let measure = |entry: Entry| {
            let mut measures = Measures::default();
            for part in &parts {
                match part.measure(entry, &shared, args.cache_size, progress) {
                    Ok(row) => measures.add(&row.measures),
                    Err(error) => {
                        say(format_args!("warning: no row for {}: {error}", entry.name()));
                        return None;
                    }
                }
            }
            Some(Row { entry, measures })
        };
        let entries = Entry::ALL.into_iter().filter(|entry| !(args.quick && entry.is_slow()));
        let is_gltf = model.inspection.parts.iter().any(|part| part.remainder.gltf.is_some());
        // A task for each row, as some take ten times as long as others.
        let rows = Vec::from_iter(entries).into_par_iter().with_max_len(1).filter_map(measure);
        let (rows, _): (Vec<Row>, _) = rayon::join(
            || rows.collect(),
            || (!args.weld).then(|| suggest_welding(&model.inspection)),
        );
        Ok((rows, is_gltf))
    })?;
    let contest = Contest { rows: &rows, cache_size: args.cache_size, name: Entry::name, is_gltf };
    let targets = args.target.as_ref().map_or(Hardware::ALL, std::slice::from_ref);
    if args.json {
        print(|out| json::write(out, &report_json(&contest, targets)))
    } else if args.csv {
        print(|out| table::write(out, csv_rows(&rows)))
    } else {
        print(|out| write_text(out, &contest, targets))
    }
}

fn suggest_welding(inspection: &Inspection) {
    let duplicates = inspection.meshes().map(|view| view.splits().copies_for(Cause::Duplicate));
    let duplicates: usize = duplicates.sum();
    if duplicates > 0 {
        let (count, verb) =
            (counted(duplicates, "vertex"), agreeing(duplicates, "equals", "equal"));
        say(format_args!("note: {count} {verb} an earlier one; --weld merges them first"));
    }
}

fn report_json(contest: &Contest, targets: &[Hardware]) -> Value {
    let best = |&target: &Hardware| {
        (target.name(), json!(contest.verdict(target).map(|own| own.best.name())))
    };
    json!({"version": 1, "cache_size": contest.cache_size,
        "layouts": Value::from_iter(contest.rows.iter().map(row_json)),
        "verdict": verdicts(contest, targets, " "),
        "best": Value::from_iter(targets.iter().map(best))})
}

fn row_json(row: &Row) -> Value {
    let mut object = match row.entry {
        Entry::Ours { layout, effort, unindexed } => {
            json!({"name": row.entry.name(), "layout": layout,
                "effort": layout.is_strip().then_some(effort), "unindexed": unindexed})
        }
        Entry::Meshoptimizer(_) => {
            json!({"name": row.entry.name(), "layout": null, "effort": null, "unindexed": false})
        }
    };
    for &metric in Metric::ALL.iter().filter(|metric| !Metric::BY_GPU.contains(metric)) {
        object[metric.name()] = row.measures.to_json(metric);
    }
    object["acmr_by_gpu"] = json!(row.measures.costs.acmr_by_gpu());
    object["acmr_by_cache_size"] =
        row.measures.acmr_curve().map(|[size, acmr]| (size.to_string(), json!(acmr))).collect();
    object
}

/// Sizes and speeds stand in two tables, as one would not fit a terminal.
fn write_text(out: &mut dyn Write, contest: &Contest, targets: &[Hardware]) -> io::Result<()> {
    let (sizes, speeds) = Metric::ALL.split_at(Metric::Acmr as usize);
    for metrics in [sizes, speeds] {
        let headings = metrics.iter().map(|metric| metric.label().to_owned());
        let mut lines = vec![Vec::from_iter(once("Layout".into()).chain(headings))];
        for Row { entry, measures } in contest.rows {
            let figures = metrics.iter().map(|&metric| measures.text(metric));
            lines.push(once(entry.name()).chain(figures).collect());
        }
        table::write_aligned(out, &lines, 1)?;
        writeln!(out)?;
    }
    let none = || "There are no triangles to lay out.".into();
    writeln!(out, "{}\n", verdicts(contest, targets, "\n").unwrap_or_else(none))?;
    for metric in Metric::ALL.iter().filter(|metric| metric.is_ratio()) {
        writeln!(out, "{}: {}", metric.label(), metric.help())?;
    }
    let size = contest.cache_size;
    writeln!(out, "The FIFO has {size} entries. These are models, not GPU timings.")
}

fn verdicts(contest: &Contest, targets: &[Hardware], separator: &str) -> Option<String> {
    let texts = targets.iter().filter_map(|&target| Some(contest.verdict(target)?.text));
    Some(Vec::from_iter(texts).join(separator)).filter(|text| !text.is_empty())
}
