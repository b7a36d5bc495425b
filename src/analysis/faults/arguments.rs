//! `wrong-first` and `wrong-offset` in a program's own call: the buffers are right, and another
//! first slot or base vertex draws a faultless surface from them.

use super::Case;
use super::first::{health_of, misreckoned_firsts, misstart};
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, DrawId, Edit, Mesh, pieces};

/// Fewer triangles fit together by chance.
const FEWEST_TRIANGLES: usize = 8;

struct Candidate {
    code: Code,
    to: Draw,
    message: String,
    summary: String,
}

pub fn miscalled(case: &Case) -> Option<Finding> {
    let (surface, id) = (case.surface, DrawId(0));
    let [draw] = &surface.mesh.draws[..] else { return None };
    let vertices = &surface.mesh.vertices;
    if draw.buffer.is_none() || !vertices.is_bound() || !vertices.has_positions() {
        return None;
    }
    let present = health_of(surface, draw);
    if present.faults() == 0 {
        return None;
    }
    let is_right = |Candidate { to, .. }: &Candidate| {
        let (slots, health) = (surface.mesh.stream(to).slots.len(), health_of(surface, to));
        slots == surface.stream(id).slots.len()
            && health.faults() == 0
            && health.drawn >= FEWEST_TRIANGLES.max(present.drawn)
            && (health.open < present.open || health.reach() < present.reach() || present.lost > 0)
    };
    let mut candidates = firsts(surface.mesh, draw).chain(bases(surface.mesh, draw));
    let Candidate { code, to, message, summary } = candidates.find(is_right)?;
    let edits = vec![Edit::SetDraw { draw: id, to }];
    Some(case.throughout(code, &[id], message).mended_by(summary, edits))
}

fn firsts(mesh: &Mesh, draw: &Draw) -> impl Iterator<Item = Candidate> {
    let own = draw.own_first();
    misreckoned_firsts(mesh, draw, own).into_iter().filter_map(move |(first, cause)| {
        let first = first.filter(|&first| first != own)?;
        Some(Candidate {
            code: Code::WrongFirst,
            to: Draw { first: first.checked_sub(draw.origin.skipped_slots)?, ..*draw },
            message: misstart(own, first, cause),
            summary: format!("Start the draw at slot {first}."),
        })
    })
}

/// Its vertices may be the last in their buffer, follow those of the indices before it, or be the
/// first.
fn bases(mesh: &Mesh, draw: &Draw) -> impl Iterator<Item = Candidate> {
    let highest = |draw: &Draw| {
        let stream = mesh.stream(draw);
        pieces(&stream).flatten().map(|slot| i64::from(stream.value(slot))).max()
    };
    let last = highest(draw).map(|own| mesh.vertices.len() as i64 - 1 - own);
    let after = highest(&draw.over(0..draw.first as usize)).map(|own| own + 1);
    let all = [last, after, Some(draw.origin.added_base.into())].into_iter().flatten();
    all.filter_map(move |base| {
        let to = Draw { base_vertex: i32::try_from(base).ok()?, ..*draw };
        let [own, right] = [draw, &to].map(Draw::own_base_vertex);
        (right != own).then(|| Candidate {
            code: Code::WrongOffset,
            to,
            message: format!(
                "The base vertex is {own}, but the indices fit the vertices from {right} on."
            ),
            summary: format!("Set the base vertex to {right}."),
        })
    })
}
