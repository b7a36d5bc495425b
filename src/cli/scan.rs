//! `scan`: the meshes in files that nothing describes.

use std::io::{self, Write};

use serde::Serialize;

use super::args::ScanArgs;
use super::terminal::{print, watched};
use crate::error::Error;
use crate::formats::json;
use crate::scan::{Reading, Scan, scan};
use crate::words::{counted, printable};

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    readings: Vec<Entry<'a>>,
    indices_only: Vec<String>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Entry<'a> {
    source: String,
    vertices: usize,
    triangles: usize,
    attributes: Vec<String>,
    doubts: &'a [&'static str],
}

pub fn run(args: &ScanArgs) -> Result<(), Error> {
    let found = watched(|progress| scan(&args.files, progress))?;
    #[cfg(feature = "gui")]
    if let Some(folder) = &args.pictures {
        watched(|progress| super::picture::of_readings(&found.readings, folder, progress))?;
    }
    print(|out| if args.json { json::write(out, &report(&found)) } else { write_text(out, &found) })
}

fn report(scan: &Scan) -> Report<'_> {
    fn entry(reading: &Reading) -> Entry<'_> {
        let Reading { dump, vertices, triangles, doubts } = reading;
        let attributes = dump.declaration.fields().map(|(_, field)| field.key()).collect();
        Entry {
            source: dump.to_string(),
            vertices: *vertices,
            triangles: *triangles,
            attributes,
            doubts,
        }
    }
    Report {
        version: 1,
        readings: scan.readings.iter().map(entry).collect(),
        indices_only: scan.lone_indices.iter().map(ToString::to_string).collect(),
        notes: &scan.notes,
    }
}

fn write_text(out: &mut dyn Write, scan: &Scan) -> io::Result<()> {
    writeln!(out, "{}", scan.headline())?;
    for (nth, reading) in scan.readings.iter().enumerate() {
        let [counts, storage] = reading.summary();
        writeln!(out, "\n{}. {counts}: {storage}", nth + 1)?;
        reading.doubts.iter().try_for_each(|doubt| writeln!(out, "   {doubt}"))?;
        writeln!(out, "   {}", printable(&reading.dump.to_string()))?;
    }
    if !scan.lone_indices.is_empty() {
        let blocks = counted(scan.lone_indices.len(), "index block");
        writeln!(
            out,
            "\nNo vertices were found for {blocks}. If another file has them, name it too."
        )?;
    }
    for dump in &scan.lone_indices {
        writeln!(out, "   {}", printable(&dump.to_string()))?;
    }
    scan.notes.iter().try_for_each(|note| writeln!(out, "\n{note}"))
}
