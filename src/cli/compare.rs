//! `compare`: every layout side by side, as a table, JSON or CSV.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::args::Compare;
use super::open;
use super::terminal::{print, say, watched};
use crate::error::Error;
use crate::formats::{json, table};
use crate::layout::LayoutOptions;
use crate::layout::compare::{Entry, Measures, Metric, Row, csv_rows, verdict};
use crate::named::Named;

pub fn run(args: &Compare) -> Result<(), Error> {
    let shared = LayoutOptions { weld: args.weld, ..LayoutOptions::default() };
    let rows = watched(|progress| {
        let model = open(&args.source, None, progress)?;
        let measure = |entry: Entry| {
            let mut measures = Measures::default();
            for part in &model.inspection.parts {
                let row = part.measure(entry, &shared, args.cache_size, progress);
                measures.add(
                    &row.inspect_err(|error| {
                        say(format_args!("warning: no row for {}: {error}", entry.name()))
                    })
                    .ok()?
                    .measures,
                );
            }
            Some(Row { entry, measures })
        };
        if !args.weld && model.totals().indices == 0 {
            say(format_args!(
                "note: the source is unindexed, so its triangles share no vertices; --weld merges \
                 them first"
            ));
        }
        Ok(Vec::from_iter(
            Entry::ALL
                .into_iter()
                .filter(|entry| !(args.quick && entry.is_slow()))
                .filter_map(measure),
        ))
    })?;
    print(|out| match (args.json, args.csv) {
        (true, _) => {
            let layouts = Vec::from_iter(rows.iter().map(row_json));
            json::write(
                out,
                &json!({"version": 1, "cache_size": args.cache_size, "layouts": layouts,
                    "verdict": verdict(&rows, Entry::name)}),
            )
        }
        (_, true) => table::write(out, csv_rows(&rows)),
        _ => write_table(out, &rows, args.cache_size),
    })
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
    for &metric in Metric::ALL {
        let value = row.measures.get(metric);
        object[metric.name()] = if metric.is_ratio() { json!(value) } else { json!(value as u64) };
    }
    object["acmr_by_cache_size"] =
        row.measures.acmr_curve().map(|[size, acmr]| (size.to_string(), json!(acmr))).collect();
    object
}

fn write_table(out: &mut dyn Write, rows: &[Row], cache_size: u32) -> io::Result<()> {
    let width = |metric: Metric| {
        rows.iter()
            .map(|row| metric.format(row.measures.get(metric)).len())
            .fold(metric.label().len(), usize::max)
    };
    let line = |out: &mut dyn Write, name: &str, cell: &dyn Fn(Metric) -> String| {
        let cells =
            Metric::ALL.iter().map(|&metric| format!("  {:>1$}", cell(metric), width(metric)));
        writeln!(out, "{name:24}{}", String::from_iter(cells))
    };
    line(out, "Layout", &|metric| metric.label().into())?;
    rows.iter().try_for_each(|row| {
        line(out, &row.entry.name(), &|metric| metric.format(row.measures.get(metric)))
    })?;
    writeln!(
        out,
        "\n{}\n",
        verdict(rows, Entry::name).unwrap_or_else(|| "There are no triangles to lay out.".into())
    )?;
    Metric::ALL
        .iter()
        .filter(|metric| metric.is_ratio())
        .try_for_each(|m| writeln!(out, "{}: {}", m.label(), m.help()))?;
    writeln!(out, "The cache is a model with {cache_size} entries, not a GPU timing.")
}
