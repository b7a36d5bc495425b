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

/// A captured draw's mesh, and how it is to be judged.
pub struct Captured<'a> {
    pub mesh: &'a Mesh,
    pub census: &'a Census,
    pub drawn: &'a Drawn,
    /// Its frame [`is_wound_in_reverse`].
    pub is_reversed: bool,
    pub api: Option<Api>,
    pub off: &'a [Code],
    pub progress: &'a Progress,
}

impl Captured<'_> {
    pub fn diagnose(&self) -> Result<Diagnosis, Cancelled> {
        let mut diagnosis = self.without(&[Code::InsideOut])?;
        if diagnosis.findings.iter().any(|own| names_a_cause(own.code))
            && let Some(unfounded) = self.unfounded_causes()?
        {
            diagnosis = self.without(&unfounded)?;
        }
        // Its repair would draw the others' lattices too.
        let is_strays = diagnosis.findings.first().is_some_and(|own| own.code == Code::StrayCells);
        if is_strays && self.drawn.is_one_part {
            let strays = diagnosis.findings.remove(0).doubted();
            diagnosis = self.without(&[Code::InsideOut, Code::StrayCells, Code::PossibleSlip])?;
            diagnosis.findings.insert(0, strays);
        }
        diagnosis.findings.extend(self.inside_out()?);
        let is_misread = diagnosis.findings.iter().any(|own| own.code == Code::WrongStride);
        if self.mesh.vertices.is_bound() && !is_misread {
            // It is the cause of any other warning on the attributes.
            let errors = diagnosis.findings.iter().take_while(|own| own.is_error()).count();
            diagnosis.findings.splice(errors..errors, suspect_binding(self.drawn.call()));
        }
        Ok(diagnosis)
    }

    fn without(&self, codes: &[Code]) -> Result<Diagnosis, Cancelled> {
        self.run(self.mesh, self.census, codes)
    }

    fn run(&self, mesh: &Mesh, census: &Census, more_off: &[Code]) -> Result<Diagnosis, Cancelled> {
        let mut off = [self.off, more_off].concat();
        if self.drawn.is_one_part {
            off.extend([Code::UnusedVertex, Code::MissingCells]);
        }
        if self.drawn.follows_another {
            off.push(Code::WrongFirst);
        }
        // Most are lost where the buffer is too short, which no other way to join it mends.
        if 2 * census.totals.out_of_range > census.totals.triangles {
            off.push(Code::StrayCells);
        }
        diagnose_under(self.api, mesh, census, &off, self.progress)
    }

    /// What is not drawn may explain a fault, but is no evidence of one if it is another draw's, or
    /// if the draw is a closed surface without it. None if the drawn part has a fault to explain.
    fn unfounded_causes(&self) -> Result<Option<Vec<Code>>, Cancelled> {
        let part = drawn_part(self.mesh, self.census);
        let alone = self.run(&part, &Census::new(&part), &[Code::InsideOut])?.findings;
        let is_fault =
            |code: &Code| code.spoils_the_picture() || *code == Code::IncompletePrimitive;
        let own = alone.iter().map(|own| own.code).find(is_fault);
        let is_unfounded = match own {
            None => self.drawn.is_one_part || alone.iter().all(|own| own.code != Code::OpenEdge),
            // Other vertices would avoid a position that is no number, but they do not explain it.
            Some(code) => code == Code::NonFinite && self.drawn.is_one_part,
        };
        let causes =
            Code::ALL.iter().copied().filter(|&code| names_a_cause(code) && Some(code) != own);
        Ok(is_unfounded.then(|| causes.collect()))
    }

    /// Only ever a doubt, as we do not see which side the program culls.
    fn inside_out(&self) -> Result<Option<Finding>, Cancelled> {
        if self.is_reversed || faces_outward(self.mesh) != Some(false) {
            return Ok(None);
        }
        let mut found = self.without(&[])?.findings.into_iter();
        Ok(found.find(|own| own.code == Code::InsideOut && !own.deferred).map(|mut own| {
            own.message += " The program may mean that, if it culls the other side or none.";
            own.doubted()
        }))
    }
}

/// A wrong stride is seen in the bytes, whatever the other draws make of them.
fn names_a_cause(code: Code) -> bool {
    let is_doubt = matches!(code, Code::PossibleSlip | Code::MissingCells);
    is_doubt || code.severity() == Severity::Error && code != Code::WrongStride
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
