//! One slip in the loop that wrote the indices: of all the loops one slip away, one makes a sound
//! surface of the vertices.

mod effect;
mod fitting;

use rustc_hash::FxHashSet;

use super::{Case, bridges, parity, typo};
use crate::analysis::health::{Health, SAME_REACH};
use crate::analysis::lattice::Lattice;
use crate::analysis::loops::{
    Block, Change, Contrast, Program, Reach, Slip, Variant, rewrite, triangles, variants,
};
use crate::analysis::surface::Surface;
use crate::analysis::{Finding, Kind};
use crate::assembly::rotated;
use crate::mesh::Edit;
use crate::words::ordinal;
use effect::{Effect, decide};
use fitting::{Evidence, Fit, best, fitting};

/// On more vertices than this, a wrong variant is not faultless by chance.
const MOST_FOR_SECOND_OPINION: usize = 5_000;

pub fn slipped(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let program = case.loops()?;
    if !case.has_vertices_to_go_by() || case.is_finished() {
        return None;
    }
    let reach = if case.may_be_broken() { Reach::Everything } else { Reach::MoreCells };
    let variants = variants(surface, program, reach);
    let fitting = fitting(case, program, &variants);
    let best = best(&fitting)?;

    let change = best.variant.changes.iter().max_by_key(|change| change.meant.cells())?;
    let slip = Slip::between(&change.written, &change.meant);
    let may_turn = matches!(slip, Slip::Reversed { .. } | Slip::Corners);
    let is_guess = may_turn && fitting.iter().any(|other| other.is_twin_of(best));
    let effect = Effect {
        before: surface.health(),
        after: &best.health,
        fit: best.fit,
        slip,
        written: &change.written,
        meant: &change.meant,
        is_throughout: 2 * best.variant.changes.iter().map(|c| c.written.cells()).sum::<usize>()
            > program.blocks.iter().map(Block::cells).sum(),
        draws_more: surface.undrawn() > best.undrawn,
        uses_up_vertices: uses_up_vertices(surface, program, best.variant),
    };
    let code = decide(program, &effect, is_guess)?;
    if is_told_better(case, best, change, slip) || is_outdone(case, program, best) {
        return None;
    }
    let mut finding = report(surface, program, best.variant, change, slip);
    if is_guess {
        finding = finding.guessing_the_front();
    }
    Some(Finding { code, ..finding })
}

fn uses_up_vertices(surface: &Surface, program: &Program, variant: &Variant) -> bool {
    let mut uses = surface.census.uses.clone();
    if !uses.contains(&0) {
        return false;
    }
    for &vertex in triangles(variant.blocks(program)).as_flattened() {
        if let Some(uses) = uses.get_mut(vertex as usize) {
            *uses = 1;
        }
    }
    !uses.contains(&0)
}

/// Whether a later check says more: it names the very slots of a single join or a single wrong
/// index, or that one loop draws another's triangles again.
fn is_told_better(case: &Case, best: &Evidence, change: &Change, slip: Slip) -> bool {
    let Change { written, meant, .. } = change;
    let is_typo = || typo::mistyped(case).is_some();
    match slip {
        Slip::Joins => meant.counts.across == 2 && !bridges::find(case.surface).is_empty(),
        // After a stitch of the wrong length, each pair of a strip seems exchanged.
        Slip::Corners => written.terms.len() == 2 && parity::flipped(case).is_some(),
        Slip::Wrap(axis) => meant.wrap(axis).is_none() && is_typo(),
        Slip::Count(_) | Slip::Start(_) if meant.cells() < written.cells() => {
            meant.cells() + 1 == written.cells() && is_typo() || drops_copies(case, best, written)
        }
        _ => false,
    }
}

/// Whether a loop is faultless by itself, and others draw all that the variant takes from it.
fn drops_copies(case: &Case, best: &Evidence, written: &Block) -> bool {
    case.program().filter(|program| program.blocks.len() > 1).is_some_and(|program| {
        let own = triangles([written].into_iter());
        let kept = triangles(best.variant.blocks(program)).into_iter().map(rotated);
        let kept = FxHashSet::from_iter(kept);
        own.iter().all(|&corners| kept.contains(&rotated(corners)))
            && Health::of(case.surface, &own).faults() == 0
    })
}

/// Whether the vertices call for a better surface than one slip can make, so that there were more.
fn is_outdone(case: &Case, program: &Program, best: &Evidence) -> bool {
    let is_better = |lattice: &Lattice| {
        let (own, other) = (&best.health, &lattice.health);
        let is_shorter = SAME_REACH * other.reach() < own.reach();
        let strays = || !lattice.holds(case.surface, &triangles(best.variant.blocks(program)));
        best.fit != Fit::Whole
            || other.open == 0 && own.open > 0
            || (other.open < own.open || other.open == own.open && is_shorter) && strays()
    };
    case.surface.weld.len() <= MOST_FOR_SECOND_OPINION && case.lattice().is_some_and(is_better)
}

fn report(
    surface: &Surface,
    program: &Program,
    variant: &Variant,
    change: &Change,
    slip: Slip,
) -> Finding {
    let Change { place, written, meant } = change;
    let wording = slip.words(written, meant);
    let loops = |blocks: &[Block]| blocks.iter().filter(|block| !block.is_literal()).count();
    let (all, nth) = (loops(&program.blocks), loops(&program.blocks[..=*place]));
    let which = match variant.changes.len() {
        _ if all == 1 => String::new(),
        1 => format!(" This is the {} of {all} loops.", ordinal(nth)),
        _ => " The other loops have the same slip.".into(),
    };
    let mut is_changed = vec![false; program.passages.len()];
    variant.changes.iter().for_each(|change| is_changed[change.meant.passage] = true);
    let of_passage = |nth: usize| triangles(variant.blocks(program).filter(|b| b.passage == nth));
    let contents = (0..is_changed.len()).filter(|&nth| is_changed[nth]);
    let contents = Vec::from_iter(contents.map(|nth| (&program.passages[nth], of_passage(nth))));
    let edits: Vec<Edit> = rewrite(surface.mesh, &contents);

    let mut wrong = Vec::new();
    for (passage, meant) in &contents {
        wrong.extend(surface.changed_by(passage.triangles(surface.census), meant));
    }
    wrong.retain(|&triangle| surface.census.kinds[triangle] != Kind::Stitch);
    let finding = Finding::new(slip.code(written, meant), wrong.len(), wording.message + &which);
    let contrast = Contrast::new(&written.to_string(), &meant.to_string());
    Finding { contrast, ..surface.locate(finding, wrong) }.mended_by(wording.advice, edits)
}
