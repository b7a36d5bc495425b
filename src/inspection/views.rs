//! A mesh and a part as they are shown, with what is derived from them when first needed.

use std::sync::{Arc, OnceLock, Weak};

use glam::Vec3;

use super::load::{Loaded, ReadCapture, ReadDump, Refused};
use super::repeats::Repeats;
use crate::analysis::captured::Captured;
use crate::analysis::costs::Costs;
use crate::analysis::source::{Advice, MOST_LINES, Ran, annotate};
use crate::analysis::spatial::Spatial;
use crate::analysis::splits::{Seam, Splits, seams};
use crate::analysis::{Census, Code, Diagnosis, Finding, Repair, Severity, Totals, diagnose_under};
use crate::assembly::{Api, Outcome};
use crate::document::{Change, Shared};
use crate::error::Error;
use crate::formats::Remainder;
use crate::formats::capture::Drawn;
use crate::formats::file::Inputs;
use crate::layout::Hints;
use crate::listing::Line;
use crate::mesh::{Bounds, Draw, Mesh, Rebuild};
use crate::named::Named;
use crate::progress::{Cancelled, Progress};

/// One mesh as it is shown.
#[derive(Debug)]
pub struct MeshView {
    pub mesh: Mesh,
    pub census: Census,
    /// The draws before an API's restart rule was imposed on them.
    pub stated: Vec<Draw>,
    /// The run that wrote these very buffers. An edit or a layout makes others.
    pub ran: Option<Arc<Ran>>,
    /// The dump that it was read from.
    pub(super) dump: Option<Arc<ReadDump>>,
    /// The captured call that it is.
    pub drawn: Option<Arc<Drawn>>,
    /// What the camera frames. A dump may have junk among its vertices, which is left out.
    pub(super) framed: Bounds,
    is_of_reversed_frame: bool,
    api: Option<Api>,
    can_split_seam: bool,
    advice: OnceLock<Advice>,
    diagnosis: OnceLock<Diagnosis>,
    spatial: OnceLock<Spatial>,
    splits: OnceLock<Splits>,
    costs: OnceLock<Costs>,
    seams: OnceLock<Vec<Seam>>,
}

/// Not inside the cell's initialiser: a waiting pool thread could pick up a task that asks again.
fn made_once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

impl MeshView {
    pub fn new(mut mesh: Mesh, api: Option<Api>, can_split_seam: bool) -> Self {
        let stated = mesh.draws.clone();
        if let Some(api) = api {
            api.impose(&mut mesh);
        }
        let census = Census::new(&mesh);
        Self {
            framed: census.bounds,
            census,
            mesh,
            stated,
            api,
            can_split_seam,
            ran: None,
            dump: None,
            drawn: None,
            is_of_reversed_frame: false,
            advice: OnceLock::new(),
            diagnosis: OnceLock::new(),
            spatial: OnceLock::new(),
            splits: OnceLock::new(),
            costs: OnceLock::new(),
            seams: OnceLock::new(),
        }
    }

    pub(super) fn set_drawn(&mut self, drawn: Arc<Drawn>, is_reversed: bool) {
        let positions = self.mesh.vertices.positions().iter().zip(&self.census.uses);
        let used = positions.filter(|(_, uses)| **uses > 0).map(|(position, _)| *position);
        self.framed = Bounds::around_most(&Vec::from_iter(used));
        (self.drawn, self.is_of_reversed_frame) = (Some(drawn), is_reversed);
    }

    /// The buffers' own findings, without what an API or a source adds.
    pub(super) fn diagnose_without(
        &self,
        api: Option<Api>,
        off: &[Code],
        progress: &Progress,
    ) -> Result<Diagnosis, Cancelled> {
        let Self { mesh, census, .. } = self;
        match &self.drawn {
            Some(drawn) => {
                let is_reversed = self.is_of_reversed_frame;
                Captured { mesh, census, drawn, is_reversed, api, off, progress }.diagnose()
            }
            None => diagnose_under(api, mesh, census, off, progress),
        }
    }

    pub fn framed_points(&self) -> impl Iterator<Item = Vec3> {
        let is_framed = |point: &Vec3| self.framed.contains(Bounds { min: *point, max: *point });
        self.mesh.vertices.positions().iter().copied().filter(is_framed)
    }

    /// For buffers that code has written, what other values and other tokens make of its findings.
    pub fn advise(&self, progress: &Progress) -> Result<Option<&Advice>, Cancelled> {
        let Some(ran) = self.ran.as_ref().filter(|_| self.advice.get().is_none()) else {
            return Ok(self.advice.get());
        };
        let advice = ran.advise(&self.diagnose(progress)?.findings, progress)?;
        Ok(Some(self.advice.get_or_init(|| advice)))
    }

    pub fn advised(&self) -> Option<&Advice> {
        self.advice.get()
    }

    /// The lines behind one of its findings. Those that a change mends come first.
    pub fn lines_of(&self, nth: usize) -> Vec<Line> {
        let edit = self.advised().and_then(|own| own.edit.as_ref()).filter(|_| nth == 0);
        let mended = edit.map_or(&[][..], |edit| &edit.lines);
        let own = self.diagnosed().and_then(|own| own.findings.get(nth));
        let others = own.into_iter().flat_map(|own| &own.lines).filter(|own| !mended.contains(own));
        mended.iter().chain(others).copied().take(MOST_LINES).collect()
    }

    /// Whether nothing is left to be worked out.
    pub fn is_analysed(&self) -> bool {
        self.diagnosed().is_some() && (self.ran.is_none() || self.advised().is_some())
    }

    /// Made when first asked for, so that the mesh can show before it.
    pub fn diagnosis(&self) -> &Diagnosis {
        self.diagnose(&Progress::default()).expect("nobody can cancel it")
    }

    /// As [`Self::diagnosis`], which a cancelled attempt leaves to be made.
    pub fn diagnose(&self, progress: &Progress) -> Result<&Diagnosis, Cancelled> {
        if let Some(done) = self.diagnosis.get() {
            return Ok(done);
        }
        // Not inside the cell's initialiser: a waiting pool thread could pick up a task that asks
        // again.
        let misdeclared = self.misdeclared();
        let mut diagnosis = match misdeclared {
            // Whatever else is found would be its symptom.
            Some(Finding { code: Code::WrongStride, .. }) => Diagnosis::default(),
            _ => self.diagnose_without(self.api, &[], progress)?,
        };
        diagnosis.findings.extend(misdeclared);
        if let Some(ran) = &self.ran {
            annotate(&mut diagnosis.findings, &self.mesh, &self.census, &ran.outcome.trace);
        }
        // Nobody has asked for a capture's API, and what it says of a broken draw is a symptom.
        let is_explained = self.drawn.is_some() && diagnosis.findings.iter().any(Finding::is_error);
        let api = self.api.filter(|_| !is_explained);
        diagnosis.findings.extend(api.into_iter().flat_map(|api| self.api_findings(api)));
        diagnosis.findings.sort_by_key(|finding| finding.code.severity());
        for seam in diagnosis
            .findings
            .iter_mut()
            .filter(|finding| finding.code == Code::UvSeam && self.can_split_seam)
        {
            seam.repair = Some(Repair::new("Set seam=split.", Vec::new()));
        }
        Ok(self.diagnosis.get_or_init(|| diagnosis))
    }

    /// Its repair has no edits, because it changes the part's source.
    pub(super) fn misdeclared(&self) -> Option<Finding> {
        let fault = self.dump.as_ref()?.misdeclared.as_ref()?;
        let finding =
            Finding::new(Code::WrongStride, self.mesh.vertices.len(), fault.message.clone())
                .mended_by(&fault.summary, Vec::new());
        Some(if fault.is_sure { finding } else { finding.doubted() })
    }

    pub fn diagnosed(&self) -> Option<&Diagnosis> {
        self.diagnosis.get()
    }

    /// The errors, once they have been looked for.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> + Clone {
        let findings = self.diagnosed().into_iter().flat_map(|diagnosis| &diagnosis.findings);
        findings.filter(|finding| finding.code.severity() == Severity::Error)
    }

    /// Builds what [`Self::spatial`] returns.
    pub fn index(&self) {
        made_once(&self.spatial, || Spatial::new(&self.mesh, &self.census));
    }

    pub fn spatial(&self) -> Option<&Spatial> {
        self.spatial.get()
    }

    pub fn splits(&self) -> &Splits {
        made_once(&self.splits, || Splits::new(&self.mesh, &self.census))
    }

    pub fn seams(&self) -> &[Seam] {
        made_once::<Vec<Seam>>(&self.seams, || seams(&self.mesh, &self.census))
    }

    pub fn has_found_seams(&self) -> bool {
        self.seams.get().is_some()
    }

    /// Works out what [`Self::measured`] returns, which takes longer than a diagnosis.
    pub fn measure(&self) {
        made_once(&self.costs, || Costs::new(&self.mesh, &self.census));
        self.splits();
    }

    pub fn measured(&self) -> Option<(&Splits, &Costs)> {
        self.splits.get().zip(self.costs.get())
    }

    fn api_findings(&self, api: Api) -> impl Iterator<Item = Finding> {
        let verdicts = Vec::from_iter(self.stated.iter().map(|draw| api.judge(&self.mesh, draw)));
        let finding = move |code: Code, outcomes: &[Outcome]| {
            let draws = self
                .mesh
                .numbered_draws()
                .zip(&verdicts)
                .filter(|(_, verdict)| outcomes.contains(&verdict.outcome));
            let each = draws.map(|((id, draw), verdict)| {
                let does = match verdict.outcome {
                    Outcome::Rejected => "rejects",
                    Outcome::Different => "makes something else of",
                    _ => "may make something else of",
                };
                let message = format!("{} {does} draw {id}. {}", api.label(), verdict.why);
                Finding::new(code, 1, message)
                    .at(id, draw.first as usize)
                    .showing(self.census.assembly.triangles_of(id))
            });
            Finding::merged(each, "draw")
        };
        [
            finding(Code::ApiRejects, &[Outcome::Rejected]),
            finding(Code::ApiDiffers, &[Outcome::Different, Outcome::Unknown]),
        ]
        .into_iter()
        .flatten()
    }
}

/// One part's buffers. Its name, placement and texture change without rebuilding these.
#[derive(Clone, Debug, Default)]
pub struct PartView {
    pub meshes: Vec<Arc<MeshView>>,
    /// The meshes after the edits and before the layout.
    pub base: Vec<Mesh>,
    /// The layout, for each mesh; empty when the buffers are as built.
    pub rebuilds: Vec<Rebuild>,
    pub hints: Hints,
    pub notes: Vec<String>,
    pub columns: Vec<String>,
    /// Why the edits or the layout could not be applied. The meshes show without them.
    pub unapplied: Option<Error>,
    /// Why there are no meshes, or only those that its code last gave.
    pub failure: Option<Error>,
    /// The last run of its code that gave a mesh, and what has been refused since.
    pub ran: Option<Arc<Ran>>,
    pub refused: Option<Refused>,
    pub dump: Option<Arc<ReadDump>>,
    pub capture: Option<Arc<ReadCapture>>,
    pub inputs: Inputs,
    pub remainder: Remainder,
    /// What the renderer draws in place of very many meshes, once it has made them.
    pub batches: OnceLock<Vec<Arc<MeshView>>>,
    pub(super) repeats: Repeats,
    /// What `base` was made from.
    pub(super) loaded: Weak<Loaded>,
    pub(super) changes: Vec<Shared<Change>>,
}

impl PartView {
    pub fn totals(&self) -> Totals {
        let mut totals: Totals = self.meshes.iter().map(|view| view.census.totals).sum();
        totals.vertices -= self.repeats.vertices;
        totals.indices -= self.repeats.indices;
        totals
    }

    /// Whether the two differ at most in their layout.
    pub fn has_base_of(&self, other: &Self) -> bool {
        self.loaded.ptr_eq(&other.loaded) && self.changes == other.changes
    }
}
