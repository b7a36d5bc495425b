//! An inspection as the report that `inspect` and `check` print. Its JSON keys are a promise.

mod capture;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use capture::CaptureReport;
pub use text::Detail;

use super::mesh_table::{Column, MeshRow, MeshTable};
use super::{Inspection, MeshView};
use crate::analysis::cache::Gpu;
use crate::analysis::costs::Costs;
use crate::analysis::loops::{Contrast, Loop};
use crate::analysis::source::{Advice, Ran};
use crate::analysis::splits::{Cause, Splits};
use crate::analysis::{Code, Kind, Severity, Totals};
use crate::assembly::{Api, Verdict, draw_call};
use crate::error::Error;
use crate::listing::{Language, Parameter};
use crate::mesh::{Attribute, IndexType, Semantic, Topology, VertexFormat, Vertices};
use crate::named::Named;
use crate::progress::Progress;
use crate::words::counted;

/// Examples listed for one finding.
const MOST_EXAMPLES: usize = 64;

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
    /// What the repair leaves wrong, if it mends only in part.
    pub remains: Option<String>,
    /// For a slip in a loop, the loop as it is written, with what differs in brackets.
    pub loop_written: Option<String>,
    /// That loop as the vertices call for it, marked likewise.
    pub loop_meant: Option<String>,
    /// It was found after mending the errors before it, and its words number the mended buffers.
    pub deferred: bool,
    /// For source code, the few lines that computed the wrong values, the likeliest first.
    pub lines: Vec<u32>,
    /// For source code, the values of its parameters for which it strikes, in words.
    pub strikes: Option<String>,
    /// For source code, a change to it that was run and made the mesh sound.
    pub code_fix: Option<CodeFix>,
}

/// A small change to source code.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CodeFix {
    /// The first line that it changes, counted from 1.
    pub line: u32,
    /// The lines that it changes as they are, without their indentation.
    pub before: String,
    /// Those lines afterwards.
    pub after: String,
}

/// How source code was run.
#[derive(Serialize)]
struct CodeReport {
    language: Language,
    function: Option<String>,
    positions: Option<String>,
    indices: Option<String>,
    columns: Option<String>,
    parameters: Vec<Parameter>,
}

impl CodeReport {
    fn of(Ran { listing, outcome }: &Ran) -> Self {
        let chosen = outcome.chosen.clone();
        Self {
            language: listing.language,
            function: chosen.function,
            positions: chosen.positions,
            indices: chosen.indices,
            columns: chosen.columns.map(|columns| columns.to_string()),
            parameters: outcome.parameters.clone(),
        }
    }
}

#[derive(Serialize)]
struct DrawReport {
    name: Option<String>,
    material: Option<String>,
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
    /// What tables call it.
    label: String,
    nodes: Vec<String>,
    part: String,
    attributes: Vec<String>,
    /// One for each attribute.
    formats: Vec<VertexFormat>,
    stored_bytes: usize,
    /// What the text says of its attributes.
    #[serde(skip)]
    declaration: String,
    placements: usize,
    totals: Totals,
    runs: usize,
    kinds: BTreeMap<Kind, usize>,
    draws: Vec<DrawReport>,
    loops: Vec<Loop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<CodeReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capture: Option<CaptureReport>,
    #[serde(flatten)]
    costs: Option<CostReport>,
}

#[derive(Serialize)]
struct CostReport {
    positions: usize,
    copies: usize,
    copies_by_cause: BTreeMap<Cause, usize>,
    acmr_by_gpu: BTreeMap<Gpu, Option<f64>>,
    overdraw: Option<f64>,
    fetch: Option<f64>,
}

impl CostReport {
    fn of((splits, costs): (&Splits, &Costs)) -> Self {
        Self {
            positions: splits.positions,
            copies: splits.copies(),
            copies_by_cause: Cause::ALL.iter().map(|&own| (own, splits.copies_for(own))).collect(),
            acmr_by_gpu: costs.acmr_by_gpu(),
            overdraw: costs.overdraw.get(),
            fetch: costs.fetch.get(),
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    version: u32,
    api: Option<Api>,
    pub totals: Totals,
    pub findings: Vec<Finding>,
    meshes: Vec<MeshReport>,
    pub notes: Vec<String>,
    /// What the files have besides their meshes.
    not_shown: Vec<String>,
    /// Those of the notes that are about draws with no mesh.
    #[serde(skip)]
    pub unopened: Vec<String>,
    /// The text is of the meshes that this keeps.
    #[serde(skip)]
    pub table: MeshTable,
}

fn finding(view: &MeshView, mesh: usize, nth: usize, advice: Option<&Advice>) -> Finding {
    let found = &view.diagnosis().findings[nth];
    let (repair, contrast) = (found.repair.as_ref(), found.contrast.as_ref());
    let edit = advice.and_then(|own| own.edit.as_ref()).filter(|_| nth == 0);
    Finding {
        code: found.code,
        severity: found.code.severity(),
        mesh,
        draw: found.draw.map(|draw| draw.0),
        slot: found.slot.map(|slot| slot.0),
        count: found.count,
        triangles: found.triangles.iter().take(MOST_EXAMPLES).map(|triangle| triangle.0).collect(),
        vertices: found.vertices.iter().take(MOST_EXAMPLES).map(|vertex| vertex.0).collect(),
        message: found.message.clone(),
        fix: repair.map(|repair| repair.summary.clone()),
        remains: repair.and_then(|repair| repair.remains.clone()),
        loop_written: contrast.map(|contrast| Contrast::marked(&contrast.written)),
        loop_meant: contrast.map(|contrast| Contrast::marked(&contrast.meant)),
        deferred: found.deferred,
        lines: view.lines_of(nth).into_iter().map(|line| line.0.into()).collect(),
        strikes: advice.and_then(|own| own.strikes.get(nth)?.clone()),
        code_fix: edit.map(|edit| CodeFix {
            line: edit.line.0.into(),
            before: edit.before.clone(),
            after: edit.after.clone(),
        }),
    }
}

fn mesh_report(inspection: &Inspection, row: &MeshRow) -> MeshReport {
    let (built, api) = (&inspection.parts[row.part.index()], inspection.api);
    let view = &built.meshes[row.mesh.index()];
    let (mesh, census) = (&view.mesh, &view.census);
    let draws = mesh.numbered_draws().zip(&view.stated).map(|((id, draw), stated)| DrawReport {
        name: mesh.name_of(draw).map(String::from),
        material: mesh.material_label(draw),
        topology: draw.topology,
        index_type: mesh.buffer_of(draw).map(|buffer| buffer.index_type),
        restart: draw.restart,
        first: draw.own_first(),
        count: draw.count.map_or(mesh.stream(draw).slots.len(), |count| count as usize),
        // A CSV does not record the base vertex, so it has only ours.
        base_vertex: if view.drawn.is_some() { draw.own_base_vertex() } else { draw.base_vertex },
        triangles: census.assembly.triangles_of(id).len(),
        verdict: api.map(|api| api.judge(mesh, stated)),
        call: api.and_then(|api| draw_call(api, mesh, stated)),
    });
    MeshReport {
        name: mesh.name.clone(),
        label: row.label.clone(),
        nodes: mesh.nodes.names.clone(),
        part: inspection.document.part(row.part).name.clone(),
        attributes: mesh.vertices.attributes().iter().map(Attribute::name).collect(),
        formats: mesh.vertices.attributes().iter().map(|attribute| attribute.format).collect(),
        stored_bytes: mesh.stored_bytes(),
        declaration: declaration(&mesh.vertices),
        placements: mesh.placements().len(),
        totals: census.totals,
        runs: census.runs.len(),
        kinds: Kind::ALL
            .iter()
            .map(|&kind| (kind, census.count(kind)))
            .filter(|(_, count)| *count > 0)
            .collect(),
        draws: draws.collect(),
        loops: view.diagnosis().loops.clone(),
        code: built.ran.as_deref().map(CodeReport::of),
        capture: view.drawn.as_deref().map(CaptureReport::of),
        costs: view.measured().map(CostReport::of),
    }
}

/// The attributes with their formats, and the morph targets by their count.
fn declaration(vertices: &Vertices) -> String {
    let (mut parts, mut targets) = (Vec::new(), BTreeSet::new());
    for attribute in vertices.attributes() {
        match attribute.semantic {
            Semantic::Morph { target, .. } => _ = targets.insert(target),
            _ => parts.push(format!("{} {}", attribute.semantic, attribute.format)),
        }
    }
    if !targets.is_empty() {
        parts.push(counted(targets.len(), "morph target"));
    }
    if parts.is_empty() { "no attributes".into() } else { parts.join(", ") }
}

impl Report {
    /// Findings with a code in `off` are left out, and their symptoms with them.
    pub fn new(inspection: &Inspection, off: &[Code]) -> Self {
        inspection.diagnose();
        let mut findings = Vec::new();
        for (mesh, view) in inspection.meshes().enumerate() {
            let advice = view.advise(&Progress::default()).ok().flatten();
            for (nth, found) in view.diagnosis().findings.iter().enumerate() {
                if !off.contains(&found.code) {
                    findings.push(finding(view, mesh, nth, advice));
                }
            }
        }
        findings.sort_by_key(|finding| finding.severity);
        let mut table = MeshTable::new(inspection, off);
        let meshes = table.rows.iter().map(|row| mesh_report(inspection, row)).collect();
        if inspection.has_capture() {
            table.sort_by(Column::Findings);
        }
        let unopened = inspection.captures().flat_map(|own| own.unopened.iter().cloned()).collect();
        let notes = inspection.notes().chain(inspection.problems().map(Error::to_string)).collect();
        let not_shown = inspection.not_shown();
        let (api, totals) = (inspection.api, inspection.totals());
        Self { version: 1, api, totals, findings, meshes, notes, not_shown, unopened, table }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}
