//! Root cause first: find one error, mend a copy, and look again.
//!
//! Symptoms vanish with their cause, so they are never reported. What is left on the mended copy
//! is.

use rustc_hash::FxHashMap;

use super::surface::Surface;
use super::{Census, Code, Finding, faults, for_api, remarks, weld};
use crate::assembly::Api;
use crate::mesh::{Edit, Mesh, TriangleId};

#[derive(Debug)]
pub struct Diagnosis {
    pub findings: Vec<Finding>,
}

/// More than the longest chain of real causes. It ends the search should two repairs undo each
/// other.
const MOST_ERRORS: usize = 16;

/// Errors with a code in `off` are neither looked for nor mended.
pub fn diagnose(mesh: &Mesh, census: &Census, off: &[Code]) -> Diagnosis {
    diagnose_under(None, mesh, census, off)
}

/// With repairs that an API can follow.
pub fn diagnose_under(api: Option<Api>, mesh: &Mesh, census: &Census, off: &[Code]) -> Diagnosis {
    // No repair of an error moves a vertex.
    let weld = weld::by_position(&mesh.vertices, census.bounds.diagonal());
    let mut findings = Vec::new();
    let mut mended: Option<(Mesh, Census)> = None;
    loop {
        let (now, now_census) =
            mended.as_ref().map_or((mesh, census), |(mesh, census)| (mesh, census));
        let surface = Surface::new(now, now_census, &weld);
        let mut error =
            if findings.len() < MOST_ERRORS { faults::root_cause(&surface, off) } else { None };
        if let Some(api) = api {
            error = error.map(|error| for_api::adapted(error, now, api));
        }
        let next = error.as_ref().and_then(|error| repaired(now, error));
        let mut found = Vec::from_iter(error);
        if next.is_none() {
            found.extend(
                remarks::all(&surface).into_iter().filter(|finding| !off.contains(&finding.code)),
            );
        }
        if mended.is_some() {
            defer(&mut found, now_census, census);
        }
        findings.append(&mut found);
        drop(surface);
        let Some(next) = next else { break };
        let next_census = Census::new(&next);
        mended = Some((next, next_census));
    }
    Diagnosis { findings }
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
