//! Diagnosis of one draw among a frame's. The rest of its buffers may be other draws', and which
//! side is its front depends on state and transforms that we do not see.

use std::sync::Arc;

use rayon::prelude::*;

use super::bindings::suspect_binding;
use super::{Census, Code, Diagnosis, Finding, Severity, diagnose_under};
use crate::assembly::{Api, Assembly};
use crate::formats::capture::Drawn;
use crate::mesh::{Bounds, IndexBuffer, Mesh};
use crate::named::Named;
use crate::progress::{Cancelled, Progress};

/// Whether a frame's draws are inside out as a rule, as where a program culls front faces or takes
/// the other winding for the front.
pub fn is_wound_in_reverse(meshes: &[Mesh]) -> bool {
    /// Fewer may as well be one mistake.
    const FEWEST_DRAWS: usize = 3;
    let ways: Vec<bool> = meshes.par_iter().filter_map(faces_outward).collect();
    let inward = ways.iter().filter(|&&is_outward| !is_outward).count();
    inward >= FEWEST_DRAWS && 2 * inward > ways.len()
}

/// By its normals or, without them, as seen from its middle. None if its triangles disagree.
fn faces_outward(mesh: &Mesh) -> Option<bool> {
    const SAMPLE: usize = 500;
    /// Of the sample, how many more must face one way than the other.
    const LEAST_LEAD: f32 = 0.5;
    /// A flat mesh is seen edge on from its middle.
    const EDGE_ON: f32 = 0.05;
    let (vertices, all) = (&mesh.vertices, Assembly::new(mesh).corners);
    let some = all.iter().step_by((all.len() / SAMPLE) | 1);
    let some = Vec::from_iter(some.filter_map(|&own| Some((own, vertices.triangle(own)?))));
    let middle = Bounds::around(some.iter().flat_map(|own| own.1)).centre();
    let (mut lead, mut voters) = (0.0, 0.0);
    for (corners, [a, ..]) in some {
        let outward = vertices.normals().map_or(a - middle, |own| own[corners[0] as usize]);
        let agreement = vertices.facing(corners).dot(outward.normalize_or_zero());
        if agreement.abs() > EDGE_ON {
            (lead, voters) = (lead + agreement.signum(), voters + 1.0);
        }
    }
    (f32::abs(lead) > LEAST_LEAD * voters).then_some(lead > 0.0)
}

/// `is_reversed` says that the frame [`is_wound_in_reverse`].
pub fn diagnose_captured(
    drawn: &Drawn,
    is_reversed: bool,
    api: Option<Api>,
    mesh: &Mesh,
    census: &Census,
    off: &[Code],
    progress: &Progress,
) -> Result<Diagnosis, Cancelled> {
    const TRIANGLES_PER_LOST_ONE: usize = 2;
    let mut off = off.to_vec();
    if drawn.is_one_part {
        off.extend([Code::UnusedVertex, Code::MissingCells]);
    }
    // So much is lost where the buffer is too short, which no other way to join it mends.
    if TRIANGLES_PER_LOST_ONE * census.totals.out_of_range > census.totals.triangles {
        off.push(Code::StrayCells);
    }
    if drawn.follows_another {
        off.push(Code::WrongFirst);
    }
    let without = |mesh: &Mesh, census: &Census, more: &[Code]| {
        diagnose_under(api, mesh, census, &[&off, more, &[Code::InsideOut]].concat(), progress)
    };
    let mut diagnosis = without(mesh, census, &[])?;
    let has =
        |diagnosis: &Diagnosis, code: Code| diagnosis.findings.iter().any(|own| own.code == code);

    // What is not drawn may explain a fault, but is no evidence of one if it is another draw's, or
    // if the draw is a closed surface without it.
    if diagnosis.findings.iter().any(|own| names_a_cause(own.code)) {
        let part = drawn_part(mesh, census);
        let alone = without(&part, &Census::new(&part), &[])?;
        let own = alone.findings.iter().map(|own| own.code).find(|code| code.spoils_the_picture());
        let is_apart = drawn.is_one_part || !has(&alone, Code::OpenEdge);
        // Nor does it explain a position that is no number, though it would avoid that.
        if own.is_none() && is_apart || own == Some(Code::NonFinite) && drawn.is_one_part {
            let is_ruled_out = |&code: &Code| names_a_cause(code) && Some(code) != own;
            let causes = Code::ALL.iter().copied().filter(is_ruled_out);
            diagnosis = without(mesh, census, &Vec::from_iter(causes))?;
        }
    }
    // Its repair would draw the others' lattices too.
    if drawn.is_one_part
        && diagnosis.findings.first().is_some_and(|own| own.code == Code::StrayCells)
    {
        let strays = diagnosis.findings.remove(0).doubted();
        diagnosis = without(mesh, census, &[Code::StrayCells, Code::PossibleSlip])?;
        diagnosis.findings.insert(0, strays);
    }
    if !is_reversed && faces_outward(mesh) == Some(false) {
        let found = diagnose_under(api, mesh, census, &off, progress)?.findings;
        let inside_out = found.into_iter().find(|own| own.code == Code::InsideOut && !own.deferred);
        diagnosis.findings.extend(inside_out.map(may_be_meant));
    }
    if mesh.vertices.is_bound() && !has(&diagnosis, Code::WrongStride) {
        // It is the cause of any other warning on the attributes.
        let binding = suspect_binding(drawn.call()).filter(|own| !off.contains(&own.code));
        let errors = diagnosis.findings.iter().take_while(|own| own.is_error()).count();
        diagnosis.findings.splice(errors..errors, binding);
    }
    Ok(diagnosis)
}

/// A wrong stride is seen in the bytes, whatever the other draws make of them.
fn names_a_cause(code: Code) -> bool {
    let is_doubt = matches!(code, Code::PossibleSlip | Code::MissingCells);
    is_doubt || code.severity() == Severity::Error && code != Code::WrongStride
}

fn may_be_meant(mut inside_out: Finding) -> Finding {
    inside_out.message += " The program may mean that, if it culls the other side or none.";
    inside_out.doubted()
}

/// The mesh with only the stretch of each buffer that is drawn.
pub fn drawn_part(mesh: &Mesh, census: &Census) -> Mesh {
    let first = census.uses.iter().position(|&uses| uses > 0).unwrap_or(0) as u32;
    let end = census.uses.iter().rposition(|&uses| uses > 0).map_or(0, |last| last + 1) as u32;
    let vertices = Arc::new(mesh.vertices.gather(&Vec::from_iter(first..end)));
    let mut part = Mesh { vertices, ..mesh.unmoved() };
    if let ([draw], [buffer]) = (&mut part.draws[..], &mut part.buffers[..])
        && draw.buffer.is_some()
    {
        let values = mesh.stream(draw).indices().to_vec();
        *buffer = Arc::new(IndexBuffer { index_type: buffer.index_type, values });
        draw.first = 0;
    }
    part.draws.iter_mut().for_each(|draw| draw.skip_vertices(first));
    part
}
