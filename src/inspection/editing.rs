//! Edits and repairs, recorded in a part in the light of its buffers as they show.

use std::sync::Arc;

use super::{MeshView, PartView};
use crate::analysis::{Code, Finding, Repair, Severity};
use crate::document::{Change, Part, Shared, Source};
use crate::layout::LayoutOptions;
use crate::mesh::{DrawId, Edit, MeshId};
use crate::progress::Progress;

/// A repair that was applied.
pub struct Mended {
    pub mesh: MeshId,
    pub code: Code,
    pub summary: String,
    /// What it leaves wrong.
    pub remains: Option<String>,
}

impl std::fmt::Display for Mended {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "mesh {}, {}: {}", self.mesh, self.code, self.summary)?;
        self.remains.iter().try_for_each(|remains| write!(f, " That leaves {remains}."))
    }
}

/// The draw whose settings are all that these edits change.
fn sets_draw(edits: &[Edit]) -> Option<DrawId> {
    if let [Edit::SetDraw { draw, .. }] = edits { Some(*draw) } else { None }
}

impl PartView {
    /// Edits one of these meshes. A layout is first stored as an edit of its own, so that slots
    /// keep their meaning even if a later release makes other strips.
    pub fn edit(&self, part: &mut Part, mesh: MeshId, label: &str, edits: Vec<Edit>) {
        if !part.layout.is_identity() {
            for (i, rebuild) in self.rebuilds.iter().enumerate() {
                let label = format!("Lay out as {}", part.layout.layout);
                let edits = vec![Edit::Rebuild(rebuild.clone())];
                part.changes.push(Shared::new(Change { label, mesh: MeshId::new(i), edits }));
            }
            part.layout = LayoutOptions::default();
        }
        // Dragging a draw's count would otherwise leave a change for every value passed.
        if let Some(draw) = sets_draw(&edits) {
            part.changes
                .pop_if(|last| last.0.mesh == mesh && sets_draw(&last.0.edits) == Some(draw));
        }
        part.changes.push(Shared::new(Change { label: label.into(), mesh, edits }));
    }

    /// Applies the repair of a mesh's `nth` finding, after those of the errors that it waits for.
    pub fn repair(&self, part: &mut Part, mesh: MeshId, nth: usize) {
        let findings = &self.meshes[mesh.index()].diagnosis().findings;
        if let (Code::UvSeam, Source::Shape(shape)) = (findings[nth].code, &mut part.source) {
            *shape = shape.with_split_seam().unwrap_or_else(|| shape.clone());
            return;
        }
        let awaited = findings[..nth]
            .iter()
            .filter(|earlier| findings[nth].deferred && earlier.code.severity() == Severity::Error);
        for finding in awaited.chain([&findings[nth]]) {
            self.apply(part, mesh, finding);
        }
    }

    /// Applies the repair of every error whose code is not in `off`, root cause first.
    pub fn mend(&self, part: &mut Part, off: &[Code]) -> Vec<Mended> {
        let mut done = Vec::new();
        for (i, view) in self.meshes.iter().enumerate() {
            let mesh = MeshId::new(i);
            let all = &view.diagnosis().findings;
            let is_ignored = all.iter().any(|finding| off.contains(&finding.code));
            let without_ignored = is_ignored.then(|| {
                let diagnosis = view.diagnose_without(None, off, &Progress::default());
                diagnosis.expect("nobody can cancel it").findings
            });
            let errors = without_ignored.as_ref().unwrap_or(all).iter();
            for error in errors.filter(|finding| finding.code.severity() == Severity::Error) {
                // What would go away with an ignored cause is its symptom. The repairs after it
                // build on its own.
                if !all.iter().any(|real| (real.code, real.count) == (error.code, error.count)) {
                    break;
                }
                done.extend(self.apply(part, mesh, error));
            }
        }
        done
    }

    /// Applies the first repair that a warning offers in each mesh without errors. The rest were
    /// made for the buffers before it.
    pub fn mend_a_warning(&self, part: &mut Part, off: &[Code]) -> Vec<Mended> {
        let mend = |(i, view): (usize, &Arc<MeshView>)| {
            let warning = view.diagnosis().findings.iter().find(|finding| {
                finding.code.severity() == Severity::Warning
                    && finding.repair.is_some()
                    && !finding.deferred
                    && !off.contains(&finding.code)
            })?;
            self.apply(part, MeshId::new(i), warning)
        };
        self.meshes.iter().enumerate().filter_map(mend).collect()
    }

    fn apply(&self, part: &mut Part, mesh: MeshId, finding: &Finding) -> Option<Mended> {
        let Repair { summary, edits, remains } = finding.repair.clone()?;
        // A declaration's repair changes the source, which no edit can.
        match self.dump.as_ref().and_then(|dump| dump.misdeclared.as_ref()) {
            Some(fault) if fault.summary == summary => {
                part.source = Source::Raw(fault.mended.clone())
            }
            _ => self.edit(part, mesh, &summary, edits),
        }
        Some(Mended { mesh, code: finding.code, summary, remains })
    }
}
