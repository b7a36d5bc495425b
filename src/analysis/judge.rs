//! Tries each repair on a copy before it is offered. It must leave a better surface, and keep what
//! was sound.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::health::Health;
use super::surface::Surface;
use super::{Finding, Kind};
use crate::assembly::rotated;
use crate::mesh::Edit;

/// Triangles of the same soundness must be this much smaller to be clearly better.
const CLEARLY_SHORTER: f64 = 0.97;

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Whole,
    /// It helps, but leaves this.
    Partly(String),
    Rejected,
}

/// One side of a repair: the part of the surface that the repair changes.
struct Side {
    health: Health,
    /// Positions of the whole mesh that no triangle draws.
    undrawn: usize,
    /// It is one of a program's draws, so other vertices of its buffer may be another's to draw.
    is_bound: bool,
}

/// The finding with what its repair leaves, or None if the repair would do harm.
pub fn judged(surface: &Surface, mut finding: Finding) -> Option<Finding> {
    let Some(repair) = &mut finding.repair else { return Some(finding) };
    match verdict(surface, &repair.edits) {
        Verdict::Whole => {}
        Verdict::Partly(remains) => repair.remains = Some(remains),
        Verdict::Rejected => return None,
    }
    Some(finding)
}

pub fn verdict(before: &Surface, edits: &[Edit]) -> Verdict {
    before.after(edits, |after| compare(before, after)).unwrap_or(Verdict::Rejected)
}

fn compare(before: &Surface, after: &Surface) -> Verdict {
    // Only what changes is compared, so that a model's untidiness elsewhere hides nothing.
    let (old_marks, new_marks) = rayon::join(|| marks(before), || marks(after));
    let kept = old_marks.iter().zip(&new_marks).filter(|(old, new)| old == new && **old != 0);
    let is_all_changed = kept.count() == 0;
    let side = |surface: &Surface| {
        let is_changed = |&vertex: &u32| {
            let vertex = vertex as usize;
            vertex >= old_marks.len() || old_marks[vertex] != new_marks[vertex]
        };
        let health = match is_all_changed {
            true => *surface.health(),
            false => Health::within(surface, |t| surface.corners[t].iter().any(is_changed)),
        };
        Side { health, undrawn: surface.undrawn(), is_bound: surface.mesh.vertices.is_bound() }
    };
    match decide(&side(before), &side(after)) {
        Verdict::Whole if after.census.totals.real == 0 && !before.corners.is_empty() => {
            Verdict::Partly("no triangle to draw".into())
        }
        verdict => verdict,
    }
}

/// For each position, a number that changes with the triangles on it.
fn marks(surface: &Surface) -> Vec<u32> {
    let mut marks = vec![0u32; surface.weld.len()];
    for (&corners, kind) in surface.corners.iter().zip(&surface.census.kinds) {
        if kind.repeats() && *kind != Kind::Stray {
            continue;
        }
        // The sum of a linear hash would not change when two triangles exchange a corner.
        let hash = FxBuildHasher.hash_one(FxBuildHasher.hash_one(rotated(corners))) as u32;
        for vertex in corners {
            if let Some(mark) = marks.get_mut(vertex as usize) {
                *mark = mark.wrapping_add(hash);
            }
        }
    }
    marks
}

fn decide(before: &Side, after: &Side) -> Verdict {
    let (old, new) = (&before.health, &after.health);
    // A misread buffer may draw next to nothing, and so have no faults.
    let draws_far_more = 2 * after.undrawn < before.undrawn && new.drawn > 2 * old.drawn;
    if !(draws_far_more || is_better(old, new)) || loses_surface(before, after) {
        Verdict::Rejected
    } else if !new.is_tidy() {
        Verdict::Partly(new.list_faults())
    } else {
        Verdict::Whole
    }
}

fn is_better(old: &Health, new: &Health) -> bool {
    // A repair that leaves the faults as they are turns a surface round, extends it, or corrects a
    // draw call that happened to draw rightly.
    new.lost < old.lost
        || new.faults() <= old.faults()
        || new.disorder() < old.disorder()
        || new.reach() < CLEARLY_SHORTER * old.reach() && new.drawn >= old.drawn
}

fn loses_surface(before: &Side, after: &Side) -> bool {
    let (old, new) = (&before.health, &after.health);
    // In a wreck, a triangle is sound and a vertex drawn only by chance.
    let was_wrecked = !old.is_tidy() && 2 * old.sound < old.drawn;
    let is_shorter = new.reach() < CLEARLY_SHORTER * old.reach();
    // The neighbours of a sliver have an open side once it is gone.
    let drops_only_slivers = new.collapsed < old.collapsed && new.drawn == old.drawn;
    let loses_triangles = new.sound < old.sound && !is_shorter && !drops_only_slivers;
    let loses_vertices =
        after.undrawn > before.undrawn && !(before.is_bound && new.drawn >= old.drawn);
    // Triangles that are only wound wrongly, or that close a solid, are wanted all the same.
    let is_only_miswound = old.faults() == old.clashes + old.backward() || old.open == 0;
    let tears = new.open > old.open && new.drawn < old.drawn && !is_shorter;
    old.lost == 0
        && (!was_wrecked && (loses_triangles || loses_vertices) || is_only_miswound && tears)
}
