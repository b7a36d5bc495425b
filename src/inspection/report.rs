//! An inspection as the report that `inspect` and `check` print. Its JSON keys are a promise.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::{Inspection, MeshView};
use crate::analysis::{Code, Kind, Severity, Totals};
use crate::assembly::{Api, Verdict, draw_call};
use crate::error::Error;
use crate::mesh::{IndexType, Topology};
use crate::named::Named;
use crate::words::{counted, grouped, printable};

/// Examples listed for one finding, and meshes and draws listed in text.
const MOST_EXAMPLES: usize = 64;
const MOST_LINES: usize = 12;

/// One cause in one mesh. The message describes its first place.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of finding it is.
    pub code: Code,
    /// The severity of its code.
    pub severity: Severity,
    /// The mesh, counted through all parts.
    pub mesh: usize,
    /// The draw of its first place, if it has one.
    pub draw: Option<u32>,
    /// The slot of its first place, if it has one.
    pub slot: Option<u32>,
    /// How many triangles, edges or vertices it concerns.
    pub count: usize,
    /// Some of those triangles.
    pub triangles: Vec<u32>,
    /// Some of those vertices.
    pub vertices: Vec<u32>,
    /// What is wrong, in words.
    pub message: String,
    /// The repair, in words.
    pub fix: Option<String>,
    /// It was found after mending the errors before it, and its words number the mended buffers.
    pub deferred: bool,
}

#[derive(Serialize)]
struct DrawReport {
    topology: Topology,
    index_type: Option<IndexType>,
    restart: Option<u32>,
    first: u32,
    count: usize,
    base_vertex: i32,
    triangles: usize,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<String>,
}

#[derive(Serialize)]
struct MeshReport {
    name: String,
    part: String,
    attributes: Vec<String>,
    placements: usize,
    totals: Totals,
    runs: usize,
    kinds: BTreeMap<Kind, usize>,
    draws: Vec<DrawReport>,
}

#[derive(Serialize)]
pub struct Report {
    version: u32,
    api: Option<Api>,
    pub totals: Totals,
    pub findings: Vec<Finding>,
    meshes: Vec<MeshReport>,
    notes: Vec<String>,
}

fn mesh_report(view: &MeshView, part: &str, api: Option<Api>) -> MeshReport {
    let (mesh, census) = (&view.mesh, &view.census);
    let draws = mesh.numbered_draws().zip(&view.stated).map(|((id, draw), stated)| DrawReport {
        topology: draw.topology,
        index_type: mesh.buffer_of(draw).map(|buffer| buffer.index_type),
        restart: draw.restart,
        first: draw.first,
        count: draw.count.map_or(mesh.stream(draw).slots.len(), |count| count as usize),
        base_vertex: draw.base_vertex,
        triangles: census.assembly.triangles_of(id).len(),
        verdict: api.map(|api| api.judge(mesh, stated)),
        call: api.and_then(|api| draw_call(api, mesh, stated)),
    });
    MeshReport {
        name: mesh.name.clone(),
        part: part.into(),
        attributes: mesh.vertices.attributes().map(|attribute| attribute.0.into()).collect(),
        placements: mesh.placements().len(),
        totals: census.totals,
        runs: census.runs.len(),
        kinds: Kind::ALL.iter().map(|&kind| (kind, census.count(kind))).filter(|(_, count)| *count > 0).collect(),
        draws: draws.collect(),
    }
}

impl Report {
    /// Findings with a code in `off` are left out, and their symptoms with them.
    pub fn new(inspection: &Inspection, off: &[Code]) -> Self {
        inspection.diagnose();
        let mut findings = Vec::new();
        for (mesh, view) in inspection.meshes().enumerate() {
            findings.extend(view.diagnosis().findings.iter().filter(|f| !off.contains(&f.code)).map(|found| Finding {
                code: found.code,
                severity: found.code.severity(),
                mesh,
                draw: found.draw.map(|draw| draw.0),
                slot: found.slot.map(|slot| slot.0),
                count: found.count,
                triangles: found.triangles.iter().take(MOST_EXAMPLES).map(|triangle| triangle.0).collect(),
                vertices: found.vertices.iter().take(MOST_EXAMPLES).map(|vertex| vertex.0).collect(),
                message: found.message.clone(),
                fix: found.repair.as_ref().map(|repair| repair.summary.clone()),
                deferred: found.deferred,
            }));
        }
        findings.sort_by_key(|finding| finding.severity);
        let parts = inspection.parts.iter().zip(&inspection.document.parts);
        let meshes =
            parts.flat_map(|(view, part)| view.meshes.iter().map(|mesh| mesh_report(mesh, &part.name, inspection.api)));
        let notes = inspection.parts.iter().flat_map(|part| part.notes.iter().cloned());
        let notes = notes.chain(inspection.problems().map(Error::to_string)).collect();
        Self { version: 1, api: inspection.api, totals: inspection.totals(), findings, meshes: meshes.collect(), notes }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn write_text(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let t = &self.totals;
        let sizes = [
            counted(self.meshes.len(), "mesh"),
            counted(t.draws, "draw"),
            counted(t.vertices, "vertex"),
            counted(t.indices, "index"),
        ];
        writeln!(out, "{}: {}", printable(title), sizes.join(", "))?;
        let [real, repeated, flat, lost] = [t.real, t.repeated_index, t.zero_area, t.out_of_range].map(grouped);
        let triangles = counted(t.triangles, "triangle");
        writeln!(
            out,
            "{triangles}: {real} real, {repeated} with a repeated index, {flat} with no area, {lost} out of range"
        )?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))?;
        for (i, mesh) in self.meshes.iter().enumerate().take(MOST_LINES) {
            let vertices = counted(mesh.totals.vertices, "vertex");
            writeln!(
                out,
                "\nmesh {i}, {}: {vertices} with {}",
                printable(&mesh.name),
                printable(&mesh.attributes.join(", "))
            )?;
            mesh.draws.iter().enumerate().take(MOST_LINES).try_for_each(|(i, draw)| draw.write_text(out, i))?;
            write_rest(out, mesh.draws.len(), "more draw")?;
            let kinds = mesh.kinds.iter().map(|(kind, count)| format!("{} {}", grouped(count), kind.label()));
            if mesh.totals.real < mesh.totals.triangles {
                writeln!(out, "  triangles by kind: {}", Vec::from_iter(kinds).join(", "))?;
            }
        }
        write_rest(out, self.meshes.len(), "more mesh")?;
        writeln!(out, "{}", if self.findings.is_empty() { "\nNo findings." } else { "" })?;
        self.write_findings(out, "", Severity::Note)
    }

    /// The findings of at least this severity, each on a line that starts with `prefix`.
    pub fn write_findings(&self, out: &mut dyn Write, prefix: &str, least: Severity) -> io::Result<()> {
        for finding in self.findings.iter().filter(|finding| finding.severity <= least) {
            let mut place = Vec::from_iter((self.meshes.len() > 1).then(|| format!("mesh {}", finding.mesh)));
            place.extend(
                finding.draw.filter(|_| self.meshes[finding.mesh].draws.len() > 1).map(|draw| format!("draw {draw}")),
            );
            if finding.deferred {
                place.push("once mended".to_owned());
            }
            let place = if place.is_empty() { String::new() } else { format!(" ({})", place.join(", ")) };
            writeln!(out, "{prefix}{} {}{place}: {}", finding.severity, finding.code, finding.message)?;
            finding.fix.iter().try_for_each(|fix| writeln!(out, "  fix: {fix}"))?;
        }
        Ok(())
    }
}

fn write_rest(out: &mut dyn Write, total: usize, noun: &str) -> io::Result<()> {
    if total > MOST_LINES {
        writeln!(out, "  and {}; --json lists all", counted(total - MOST_LINES, noun))
    } else {
        Ok(())
    }
}

impl DrawReport {
    fn write_text(&self, out: &mut dyn Write, number: usize) -> io::Result<()> {
        let mut parts = vec![self.topology.to_string(), self.index_type.map_or("unindexed".into(), |t| t.to_string())];
        parts.extend(self.restart.map(|restart| format!("restart {restart:#X}")));
        if self.first > 0 {
            parts.push(format!("first {}", self.first));
        }
        parts.push(format!("count {}", self.count));
        if self.base_vertex != 0 {
            parts.push(format!("base vertex {}", self.base_vertex));
        }
        writeln!(out, "  draw {number}: {}: {}", parts.join(", "), counted(self.triangles, "triangle"))?;
        self.verdict
            .iter()
            .try_for_each(|verdict| writeln!(out, "    {}. {}", verdict.outcome.label(), verdict.why))?;
        self.call.iter().flat_map(|call| call.lines()).try_for_each(|line| writeln!(out, "    {line}"))
    }
}
