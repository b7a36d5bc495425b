//! The report as text for a terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use super::{CodeFix, CodeReport, DrawReport, Finding, MeshReport, Report};
use crate::analysis::Severity;
use crate::analysis::loops::Loop;
use crate::inspection::mesh_table::Column;
use crate::named::Named;
use crate::words::{counted, grouped, listed, printable};

/// Meshes that are described in full, and the draws of each.
const MOST_DESCRIBED: usize = 12;
/// Rows of the table of meshes, unless the costs are asked for.
const MOST_ROWS: usize = 200;
/// A finding that this many meshes repeat is printed once.
const LEAST_FOLDED: usize = 3;

/// What the text says of each mesh.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Draws,
    Costs,
}

impl Report {
    /// Of the meshes that its table still has, in that order.
    pub fn write_text(&self, out: &mut dyn Write, title: &str, detail: Detail) -> io::Result<()> {
        self.write_totals(out, title)?;
        let rows = &self.table.rows;
        match detail {
            Detail::Costs => self.write_costs(out)?,
            Detail::Draws => self.write_meshes(out)?,
        }
        if rows.len() < self.meshes.len() {
            let others = counted(self.meshes.len() - rows.len(), "other mesh");
            let none = if rows.is_empty() { "No mesh has that in its names. " } else { "" };
            writeln!(out, "\n{none}Not shown: {others}, and their findings.")?;
        }
        let is_sound =
            !rows.is_empty() && self.shown_findings().next().is_none() || self.meshes.is_empty();
        writeln!(out, "{}", if is_sound { "\nNo findings." } else { "" })?;
        self.write_findings(out, "", Severity::Note)
    }

    fn write_totals(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let totals = &self.totals;
        let sizes = [
            counted(self.meshes.len(), "mesh"),
            counted(totals.draws, "draw"),
            counted(totals.vertices, "vertex"),
            counted(totals.indices, "index"),
        ];
        writeln!(out, "{}: {}", printable(title), sizes.join(", "))?;
        let [real, repeated, flat, lost] =
            [totals.real, totals.repeated_index, totals.zero_area, totals.out_of_range]
                .map(grouped);
        let triangles = counted(totals.triangles, "triangle");
        writeln!(
            out,
            "{triangles}: {real} real, {repeated} with a repeated index, {flat} with no area, \
             {lost} out of range"
        )?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))?;
        if !self.not_shown.is_empty() {
            writeln!(out, "Also in the file: {}.", printable(&listed(&self.not_shown)))?;
        }
        Ok(())
    }

    fn write_meshes(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = &self.table.rows;
        if rows.len() > 1 {
            writeln!(out)?;
            self.table.write_text(out, Column::Triangles.through(Column::Bytes), MOST_ROWS)?;
            if rows.len() > MOST_ROWS {
                let rest = counted(rows.len() - MOST_ROWS, "more mesh");
                writeln!(out, "The table leaves out {rest}; --costs, --csv and --json list all.")?;
            }
            writeln!(out, "--costs adds more columns, and --mesh NAME describes one mesh.")?;
        }
        // What an API does with each draw is said nowhere else, but a capture's has drawn them.
        let is_captured = self.meshes.iter().any(|mesh| mesh.capture.is_some());
        let most = if self.api.is_some() && !is_captured { usize::MAX } else { MOST_DESCRIBED };
        if rows.len() <= most {
            rows.iter().try_for_each(|row| self.meshes[row.number].write_text(out, row.number))?;
        }
        Ok(())
    }

    fn write_costs(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out)?;
        self.table.write_text(out, Column::Triangles.through(Column::Fetch), usize::MAX)?;
        if self.table.whole.get(Column::Copies) > Some(0.0) {
            writeln!(out, "\nCopies by what they differ in; one may have several causes:")?;
            self.table.write_text(out, Column::Normal.through(Column::Duplicate), usize::MAX)?;
        }
        writeln!(out)?;
        let mut explained = Column::Copies.through(Column::Fetch).iter();
        explained.try_for_each(|column| writeln!(out, "{}: {}", column.label(), column.help()))
    }

    fn shown_findings(&self) -> impl Iterator<Item = &Finding> {
        let mut is_shown = vec![false; self.meshes.len()];
        for row in &self.table.rows {
            is_shown[row.number] = true;
        }
        self.findings.iter().filter(move |finding| is_shown[finding.mesh])
    }

    /// The findings of at least this severity, each on a line that starts with `prefix`. Notes of
    /// one code are folded, and so are warnings that say the same.
    pub fn write_findings(
        &self,
        out: &mut dyn Write,
        prefix: &str,
        least: Severity,
    ) -> io::Result<()> {
        let likeness = |finding: &Finding| match finding.severity {
            Severity::Error => None,
            Severity::Warning => Some((finding.code, finding.message.clone())),
            Severity::Note => Some((finding.code, String::new())),
        };
        let findings = Vec::from_iter(self.shown_findings().filter(|own| own.severity <= least));
        let mut alike = HashMap::<_, Vec<&Finding>>::new();
        for &finding in &findings {
            alike.entry(likeness(finding)).or_default().push(finding);
        }
        for finding in findings {
            let key = likeness(finding);
            let folded =
                Some(&alike[&key]).filter(|all| key.is_some() && all.len() >= LEAST_FOLDED);
            if folded.is_some_and(|all| !std::ptr::eq(all[0], finding)) {
                continue;
            }
            let Finding { severity, code, message, .. } = finding;
            writeln!(out, "{prefix}{severity} {code}{}: {message}", self.place_of(finding))?;
            if let Some(all) = folded {
                write_folded(out, all)?;
            }
            write_details(out, finding)?;
        }
        Ok(())
    }

    fn place_of(&self, finding: &Finding) -> String {
        let (mesh, mut place) = (&self.meshes[finding.mesh], Vec::new());
        if self.meshes.len() > 1 {
            place.push(format!("mesh {}", finding.mesh));
            if !mesh.nodes.is_empty() || !mesh.name.is_empty() {
                place.push(printable(&mesh.label));
            }
        }
        if let Some(draw) = finding.draw
            && mesh.draws.len() > 1
        {
            place.push(format!("draw {draw}"));
        }
        if finding.deferred {
            place.push("once mended".to_owned());
        }
        if place.is_empty() { String::new() } else { format!(" ({})", place.join(", ")) }
    }
}

/// Names the meshes after the first, as `1-8, 10`.
fn write_folded(out: &mut dyn Write, alike: &[&Finding]) -> io::Result<()> {
    /// More would fill the screen.
    const MOST_RANGES: usize = 16;
    let meshes = Vec::from_iter(alike[1..].iter().map(|finding| finding.mesh));
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let mut ranges = Vec::from_iter(meshes.chunk_by(|a, b| a + 1 == *b).map(range));
    if ranges.len() > MOST_RANGES {
        ranges.splice(MOST_RANGES.., ["others that --json lists".to_owned()]);
    }
    write!(out, "  likewise in {}: {}", counted(meshes.len(), "more mesh"), listed(&ranges))?;
    if alike[0].severity == Severity::Note {
        write!(out, "; {} in all", grouped(alike.iter().map(|own| own.count).sum::<usize>()))?;
    }
    writeln!(out)
}

fn write_details(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    if let Some((written, meant)) = finding.loop_written.as_ref().zip(finding.loop_meant.as_ref()) {
        writeln!(out, "  written:    {written}\n  called for: {meant}")?;
    }
    if !finding.lines.is_empty() {
        let lines = Vec::from_iter(finding.lines.iter().map(u32::to_string));
        writeln!(out, "  lines: {}", lines.join(", "))?;
    }
    finding.strikes.iter().try_for_each(|when| writeln!(out, "  {when}"))?;
    if let Some(CodeFix { line, before, after }) = &finding.code_fix {
        let [before, after] = [before, after].map(|own| printable(&own.replace('\n', " ")));
        writeln!(out, "  change line {line}: {before}\n  to: {after}")?;
    }
    finding.fix.iter().try_for_each(|fix| writeln!(out, "  fix: {fix}"))?;
    finding.remains.iter().try_for_each(|rest| writeln!(out, "  it leaves: {rest}"))?;
    Ok(())
}

impl MeshReport {
    fn write_text(&self, out: &mut dyn Write, number: usize) -> io::Result<()> {
        let (vertices, bytes) =
            (counted(self.totals.vertices, "vertex"), counted(self.stored_bytes, "byte"));
        let (name, declaration) = (printable(&self.label), printable(&self.declaration));
        writeln!(out, "\nmesh {number}, {name}: {vertices} with {declaration}; {bytes} in all")?;
        self.code.iter().try_for_each(|code| code.write_text(out))?;
        self.capture.iter().try_for_each(|capture| capture.write_text(out))?;
        for (nth, draw) in self.draws.iter().enumerate().take(MOST_DESCRIBED) {
            draw.write_text(out, nth)?;
        }
        if self.draws.len() > MOST_DESCRIBED {
            let rest = counted(self.draws.len() - MOST_DESCRIBED, "more draw");
            writeln!(out, "  and {rest}; --json lists all")?;
        }
        for Loop { draws, text, .. } in &self.loops {
            let draw = draws.start();
            let of = if self.draws.len() > 1 { format!(" from draw {draw}") } else { "".into() };
            writeln!(out, "  loop{of}: {text}")?;
        }
        let kinds =
            self.kinds.iter().map(|(kind, count)| format!("{} {}", grouped(count), kind.label()));
        if self.totals.real < self.totals.triangles {
            writeln!(out, "  triangles by kind: {}", Vec::from_iter(kinds).join(", "))?;
        }
        Ok(())
    }
}

impl CodeReport {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let choices = [
            ("function", &self.function),
            ("positions", &self.positions),
            ("indices", &self.indices),
            ("columns", &self.columns),
        ];
        let choices = choices
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key}={}", value.as_ref()?)));
        let values = self.parameters.iter().map(|own| format!("{}={}", own.name, own.value));
        let settings = Vec::from_iter(values.chain(choices)).join(",");
        writeln!(out, "  run as {} with {}", self.language.label(), printable(&settings))
    }
}

impl DrawReport {
    fn write_text(&self, out: &mut dyn Write, number: usize) -> io::Result<()> {
        let mut parts = vec![
            self.topology.to_string(),
            self.index_type.map_or("unindexed".into(), |t| t.to_string()),
        ];
        parts.extend(self.restart.map(|restart| format!("restart {restart:#X}")));
        if self.first > 0 {
            parts.push(format!("first {}", self.first));
        }
        parts.push(format!("count {}", self.count));
        if self.base_vertex != 0 {
            parts.push(format!("base vertex {}", self.base_vertex));
        }
        parts.extend(
            self.material.iter().map(|material| format!("material {}", printable(material))),
        );
        let name =
            self.name.as_ref().map(|name| format!(", {}", printable(name))).unwrap_or_default();
        writeln!(
            out,
            "  draw {number}{name}: {}: {}",
            parts.join(", "),
            counted(self.triangles, "triangle")
        )?;
        if let Some(verdict) = &self.verdict {
            writeln!(out, "    {}. {}", verdict.outcome.label(), verdict.why)?;
        }
        let call = self.call.as_deref().unwrap_or_default();
        call.lines().try_for_each(|line| writeln!(out, "    {line}"))
    }
}
