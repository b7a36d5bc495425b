//! Root cause first: find one error, mend a copy, and look again.
//!
//! Symptoms vanish with their cause, so they are never reported. What is left on the mended copy
//! is.

use rustc_hash::FxHashMap;

use super::faults::{self, Case};
use super::loops::{Loop, Program};
use super::surface::Surface;
use super::{Census, Code, Finding, Kind, for_api, remarks, weld};
use crate::assembly::Api;
use crate::mesh::{Attribute, Edit, Mesh, TriangleId};
use crate::progress::{Cancelled, Progress};

#[derive(Debug, Default)]
pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// The loops that wrote the indices as they are, if those are regular.
    pub loops: Vec<Loop>,
}

/// More than the longest chain of real causes. It ends the search should two repairs undo each
/// other.
const MOST_ERRORS: usize = 16;

/// Errors with a code in `off` are neither looked for nor mended.
pub fn diagnose(mesh: &Mesh, census: &Census, off: &[Code]) -> Diagnosis {
    diagnose_under(None, mesh, census, off, &Progress::default()).expect("nobody can cancel it")
}

/// With repairs that an API can follow.
pub fn diagnose_under(
    api: Option<Api>,
    mesh: &Mesh,
    census: &Census,
    off: &[Code],
    progress: &Progress,
) -> Result<Diagnosis, Cancelled> {
    let mut weld = weld::by_position(&mesh.vertices, census.bounds.diagonal());
    let mut diagnosis = Diagnosis::default();
    let mut mended: Option<(Mesh, Census)> = None;
    loop {
        progress.check()?;
        let (now, now_census) =
            mended.as_ref().map_or((mesh, census), |(mesh, census)| (mesh, census));
        let surface = Surface::new(now, now_census, &weld);
        let case = Case::new(&surface, progress);
        if mended.is_none() {
            diagnosis.loops = case.program().map(Program::describe).unwrap_or_default();
        }
        let may_go_on = diagnosis.findings.len() < MOST_ERRORS;
        let mut cause = if may_go_on { faults::root_cause(&case, off)? } else { None };
        if let Some(api) = api {
            cause = cause.map(|cause| for_api::adapted(cause, now, api));
        }
        let next = cause.as_ref().filter(|cause| cause.is_error()).and_then(|e| repaired(now, e));
        let mut found = Vec::from_iter(cause);
        if next.is_none() {
            let is_explained = found.first().is_some_and(|cause| cause.code != Code::MissingCells);
            let (wreck, remarks) = rayon::join(
                || if is_explained { None } else { remarks::wrecks::find(&surface) },
                || remarks::all(&surface),
            );
            let last = diagnosis.findings.last_mut().and_then(|error| error.repair.as_mut());
            if let Some(repair) = last.filter(|_| wreck.is_some()) {
                repair.remains.get_or_insert_with(|| "a surface that still looks wrecked".into());
            }
            // The mended mesh still holds the position that the error was about.
            let is_told = |remark: &Finding| {
                remark.code == Code::NonFiniteAttribute
                    && census.count(Kind::NonFinite) > 0
                    && mesh.vertices.attributes()[1..].iter().all(Attribute::is_finite)
            };
            let remarks = wreck.into_iter().chain(remarks).filter(|remark| !is_told(remark));
            found.extend(remarks.filter(|finding| !off.contains(&finding.code)));
        }
        if mended.is_some() {
            defer(&mut found, now_census, census);
        }
        // What one repair leaves, the next error's takes up.
        let earlier = diagnosis.findings.last_mut().and_then(|error| error.repair.as_mut());
        if let Some(earlier) = earlier.filter(|_| next.is_some()) {
            earlier.remains = None;
        }
        diagnosis.findings.append(&mut found);
        drop(case);
        drop(surface);
        let Some(next) = next else { break };
        let next_census = Census::new(&next);
        // No other error's repair moves a vertex.
        if diagnosis.findings.last().is_some_and(|error| error.code == Code::WrongStride) {
            weld = weld::by_position(&next.vertices, next_census.bounds.diagonal());
        }
        mended = Some((next, next_census));
    }
    progress.check()?;
    Ok(diagnosis)
}

fn repaired(mesh: &Mesh, error: &Finding) -> Option<Mesh> {
    let mut mesh = mesh.clone();
    Edit::apply_all(&error.repair.as_ref()?.edits, &mut mesh).ok()?;
    Some(mesh)
}

/// Renumbers findings of the mended mesh to the triangles that the user sees, where those exist
/// yet.
fn defer(findings: &mut [Finding], mended: &Census, original: &Census) {
    let key = |census: &Census, triangle: usize| {
        let mut corners = census.assembly.corners[triangle];
        corners.sort_unstable();
        corners
    };
    let wanted = findings.iter().flat_map(|finding| &finding.triangles);
    let mut found: FxHashMap<[u32; 3], Option<TriangleId>> =
        wanted.map(|t| (key(mended, t.index()), None)).collect();
    for triangle in 0..original.kinds.len() {
        if let Some(entry) = found.get_mut(&key(original, triangle)) {
            entry.get_or_insert(TriangleId::new(triangle));
        }
    }
    for finding in findings {
        finding.deferred = true;
        finding.triangles =
            finding.triangles.iter().filter_map(|t| found[&key(mended, t.index())]).collect();
        finding.slot = finding.triangles.first().map(|&first| original.assembly.locate(first).1[0]);
    }
}
