//! `stray-cells`, `missing-indices` and `missing-cells`: the vertices form a lattice that the draws
//! do not follow, and no single slip in a loop says why.

use super::Case;
use crate::analysis::lattice::{Gap, Lattice, Patch, Shape};
use crate::analysis::loops::{Block, Contrast, Passage, Program, rewrite};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind};
use crate::mesh::{Edit, Topology};
use crate::words::{agreeing, counted, listed};

/// A handful of points lie on some lattice by chance.
const FEWEST_TRIANGLES: usize = 8;
/// A slip in a loop spoils a cell for this many triangles or fewer. A model's holes are rarer.
const TRIANGLES_PER_LACK: usize = 8;
/// Up to this many vertices, the search is cheap enough to make on a mesh that looks sound.
const MOST_UNSUSPECTED: usize = 1_000;

pub fn strayed(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let is_unindexed = lacks_indices(surface);
    if !(is_unindexed || case.loops().is_some())
        || case.is_finished()
        || !may_be_wrong(case, is_unindexed)
        || !case.has_vertices_to_go_by()
    {
        return None;
    }
    let lattice = case.lattice()?;
    let (before, after) = (surface.health(), &lattice.health);
    let is_broken = before.faults() > 0 || before.is_stretched_over(after);
    // Only a grid has so many more triangles than its vertices make in threes.
    let is_grid_in_threes = is_unindexed && after.drawn >= 4 * before.drawn;
    let is_sure = (is_broken || is_grid_in_threes) && after.drawn >= FEWEST_TRIANGLES;

    if lattice.strays.is_empty() && !is_unindexed {
        if lattice.is_half_filled(surface) {
            return Some(half_cells(surface, lattice));
        }
        if let Some(gap) = lattice.gap(surface) {
            let is_telling = case.leaves_positions_out() || after.open < before.open;
            return is_telling.then(|| missing_cells(surface, lattice, gap));
        }
        // Triangles that are only reversed or drawn twice have findings of their own.
        let (lacking, misplaced) =
            (lattice.lacking(surface), before.collapsed + lattice.overlapping(surface));
        if 2 * misplaced < lacking || TRIANGLES_PER_LACK * lacking < after.drawn {
            return None;
        }
    }
    // A strip may turn on a triangle without an area, which has a finding of its own.
    let is_hidden = |&stray: &usize| surface.census.kinds[stray] == Kind::Collinear;
    if !is_unindexed && lattice.strays.iter().all(is_hidden) && lattice.lacking(surface) == 0 {
        return None;
    }
    let is_mostly_strays = 2 * lattice.strays.len() > before.drawn;
    if is_mostly_strays && !case.leaves_positions_out() && before.is_torn_for_folds(after) {
        return None;
    }

    let is_shorter = after.reach() < before.reach();
    // As where a terrain's edge skips vertices to meet a coarser neighbour.
    let is_coarser = !is_mostly_strays && lattice.strays.len() > 1 && before.open < after.open;
    let is_doubtful = if is_unindexed {
        !lattice.strays.is_empty() && (is_shorter || is_grid_in_threes)
    } else {
        before.is_as_large_as(after)
            && is_shorter
            && (case.leaves_positions_out() && !is_coarser || after.open < before.open)
    };
    if !is_broken && !is_doubtful {
        return None;
    }
    let mut finding =
        if is_unindexed { unindexed(surface, lattice) } else { strays(case, lattice) };
    if lattice.is_guess {
        finding = finding.guessing_the_front();
    }
    Some(if is_sure && !lattice.is_guess || before.lost > 0 { finding } else { finding.doubted() })
}

/// Whether it is one list without indices, whose vertices have too few copies to be a surface.
fn lacks_indices(surface: &Surface) -> bool {
    let [draw] = &surface.mesh.draws[..] else { return false };
    draw.buffer.is_none()
        && draw.topology == Topology::List
        && surface.adjacency.open.len() > 2 * surface.corners.len()
}

fn may_be_wrong(case: &Case, is_unindexed: bool) -> bool {
    let has_faults = || case.surface.health().faults() > 0;
    // One plain grid has no cap or band to forget.
    let has_parts = || case.program().is_some_and(|program| program.blocks.len() > 1);
    // A border leaves each of its vertices once, unless triangles touch only at their corners.
    let is_pinched = case.surface.adjacency.open.len() > case.surface.weld.len();
    is_unindexed
        || is_pinched
        || case.leaves_positions_out()
        || case.surface.weld.len() <= MOST_UNSUSPECTED && has_parts()
        || case.may_be_broken() && has_faults()
}

/// Such as "6 rows of 10 and 2 poles".
fn layout(patches: &[Patch]) -> String {
    let mut shapes: Vec<(Shape, usize)> = Vec::new();
    for patch in patches {
        match shapes.iter_mut().find(|known| known.0 == patch.shape) {
            Some(known) => known.1 += 1,
            None => shapes.push((patch.shape, 1)),
        }
    }
    let words = shapes.into_iter().map(|(shape, count)| match shape {
        Shape::Grid { pitch: 2, rows: 2 } | Shape::Polygon { corners: 4 } => counted(count, "quad"),
        Shape::Grid { pitch, rows } if count == 1 => format!("{rows} rows of {pitch}"),
        Shape::Grid { pitch, rows } => format!("{count} grids with {rows} rows of {pitch}"),
        Shape::Fan { rim, .. } => format!("{} of {rim} around a hub", counted(count, "ring")),
        Shape::Polygon { corners } => format!("{} of {corners}", counted(count, "polygon")),
        Shape::Single => format!("{count} on {} own", agreeing(count, "its", "their")),
    });
    listed(&Vec::from_iter(words))
}

/// The edits that draw the lattice. Each triangle goes to the passage that draws its vertices now.
fn edits(surface: &Surface, lattice: &Lattice) -> Vec<Edit> {
    let passages = Passage::all(surface.mesh);
    let mut owners = vec![Vec::new(); surface.weld.len()];
    for (nth, passage) in passages.iter().enumerate() {
        for &vertex in
            surface.census.assembly.corners[passage.triangles(surface.census)].iter().flatten()
        {
            if let Some(owners) = owners.get_mut(vertex as usize).filter(|o| o.last() != Some(&nth))
            {
                owners.push(nth);
            }
        }
    }
    let mut contents = Vec::from_iter(passages.iter().map(|passage| (passage, Vec::new())));
    let mut owner = 0;
    for &triangle in &lattice.triangles {
        let claims = || triangle.iter().flat_map(|&vertex| &owners[vertex as usize]);
        let strength = |nth: usize| (claims().filter(|&&claim| claim == nth).count(), nth == owner);
        owner = claims().copied().max_by_key(|&nth| strength(nth)).unwrap_or(owner);
        contents[owner].1.push(triangle);
    }
    rewrite(surface.mesh, &contents)
}

fn largest_loop(program: &Program) -> Option<String> {
    program.blocks.iter().max_by_key(|block| block.cells()).map(Block::to_string)
}

/// The loop that makes most of the lattice.
fn meant_loop(lattice: &Lattice) -> Option<String> {
    largest_loop(&Program::of_list(&lattice.triangles)?)
}

/// The pitch, if one loop makes all of a grid's cells and one more between each row and the next.
fn runs_on(case: &Case, lattice: &Lattice) -> Option<usize> {
    let [Patch { shape: Shape::Grid { pitch, rows }, .. }] = lattice.patches[..] else {
        return None;
    };
    let [block] = &case.program()?.blocks[..] else { return None };
    let is_one_row = block.counts.across == 1 && block.terms.len() == 6;
    let is_shown = lattice.lacking(case.surface) == 0 && lattice.strays.len() == 2 * (rows - 2);
    (is_one_row && is_shown).then_some(pitch)
}

fn strays(case: &Case, lattice: &Lattice) -> Finding {
    let (surface, layout) = (case.surface, layout(&lattice.patches));
    let (count, fact) = match (lattice.strays.len(), lattice.lacking(surface)) {
        (0, lacking) => {
            let cells = counted(lacking, "cell");
            (lacking, format!("{cells} of those lack a triangle, while others collapse or overlap"))
        }
        (strays, _) => {
            let verb = agreeing(strays, "fits", "fit");
            (strays, format!("{} {verb} no cell of those", counted(strays, "triangle")))
        }
    };
    let message = format!("The vertices come as {layout}, but {fact}.");
    let wrong = surface.changed_by(0..surface.corners.len(), &lattice.triangles);
    let is_list = surface.mesh.draws.iter().all(|draw| draw.topology == Topology::List);
    let loops = case.program().filter(|_| is_list).and_then(largest_loop).zip(meant_loop(lattice));
    let (code, message, advice) = match runs_on(case, lattice) {
        Some(pitch) => (
            Code::LoopOverrun,
            format!(
                "The vertices come in rows of {pitch}, but one loop runs straight through them and \
                 makes a cell at the last vertex of each row too, which joins it to the next row."
            ),
            format!("Skip the last of every {pitch} vertices."),
        ),
        None => {
            (Code::StrayCells, message, "Join each vertex to its neighbours in that order.".into())
        }
    };
    let finding = Finding::new(code, count, message);
    let contrast = loops.and_then(|(written, meant)| Contrast::new(&written, &meant));
    Finding { contrast, ..surface.locate(finding, wrong) }
        .mended_by(advice, edits(surface, lattice))
}

fn unindexed(surface: &Surface, lattice: &Lattice) -> Finding {
    let message = format!(
        "The vertices come as {}, to be shared through indices, but the draw has none and takes \
         them three at a time.",
        layout(&lattice.patches)
    );
    let like = meant_loop(lattice).map(|text| format!(", such as {text}")).unwrap_or_default();
    let finding = Finding::new(Code::MissingIndices, surface.corners.len(), message);
    let summary = format!("Bind an index buffer and draw with it{like}.");
    surface.locate(finding, 0..surface.corners.len()).mended_by(summary, edits(surface, lattice))
}

fn half_cells(surface: &Surface, lattice: &Lattice) -> Finding {
    let message = format!(
        "The vertices come as {}, but each cell has only one of its two triangles, so the surface \
         is full of holes.",
        layout(&lattice.patches)
    );
    let finding = Finding::new(Code::HalfCells, surface.health().drawn, message);
    let finding = surface.locate(finding, 0..surface.corners.len());
    finding.mended_by("Also write the other triangle of each cell.", edits(surface, lattice))
}

fn missing_cells(surface: &Surface, lattice: &Lattice, gap: Gap) -> Finding {
    let what = match gap {
        Gap::Row(row) => format!("row {row} of their cells"),
        Gap::Column(column) => format!("column {column} of their cells"),
        Gap::Cap => "the cap between a ring and its hub".into(),
        Gap::Patch => "one of those".into(),
        Gap::Holes(cells) => format!("{} that would close them", counted(cells, "cell")),
    };
    let message =
        format!("The vertices come as {}, but nothing draws {what}.", layout(&lattice.patches));
    let count = lattice.health.drawn.saturating_sub(surface.health().drawn);
    let beside = surface.changed_by(0..surface.corners.len(), &lattice.triangles);
    let summary = format!("Draw the {} there too.", counted(count, "triangle"));
    let finding = surface.locate(Finding::new(Code::MissingCells, count, message), beside);
    finding.mended_by(summary, edits(surface, lattice))
}
