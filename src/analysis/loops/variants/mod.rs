//! The programs that are one slip away from a given one. Each undoes a mistake that people make.

mod cells;
mod guesses;
mod ring;
mod undo;

use rustc_hash::FxHashSet;

use super::block::Block;
use super::program::Program;
use crate::analysis::surface::Surface;

/// Blocks are varied one by one up to this many. Past it, only the first and last are.
const MOST_SINGLES: usize = 8;

/// How far to look.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only for more cells: all that can be wrong with a faultless mesh on all its vertices.
    MoreCells,
    Everything,
}

/// The blocks that one change replaces.
pub struct Variant {
    pub changes: Vec<Change>,
}

pub struct Change {
    /// Among the program's blocks.
    pub place: usize,
    /// The reading of that block which was changed.
    pub written: Block,
    pub meant: Block,
}

impl Variant {
    /// All of the program's blocks, with these changes.
    pub fn blocks<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Block> {
        program.blocks.iter().enumerate().map(|(place, block)| {
            self.changes.iter().find(|change| change.place == place).map_or(block, |c| &c.meant)
        })
    }

    /// How much of the code it changes. Slots that move by the same number share one token.
    pub fn distance(&self) -> usize {
        /// A token counts for this many slots.
        const TOKEN: usize = 4;
        let of = |Change { written, meant, .. }: &Change| {
            let changed = written.terms.iter().zip(&meant.terms).filter(|(a, b)| a != b);
            let shifts =
                FxHashSet::from_iter(changed.clone().map(|(a, b)| b.origin() - a.origin()));
            TOKEN * (shifts.len() + usize::from(written.counts != meant.counts)) + changed.count()
        };
        self.changes.iter().map(of).sum()
    }
}

pub fn variants(surface: &Surface, program: &Program, reach: Reach) -> Vec<Variant> {
    let search = Search { surface, vertices: surface.weld.len() as i64 };
    let places = 0..program.blocks.len();
    let loops = Vec::from_iter(places.clone().filter(|&place| !program.blocks[place].is_literal()));
    let singles = match loops[..] {
        [first, .., last] if loops.len() > MOST_SINGLES => vec![first, last],
        _ => loops.clone(),
    };
    let (mut variants, mut of_all) = (Vec::new(), Vec::new());
    for &place in &singles {
        let mut seen = FxHashSet::default();
        for written in [&program.blocks[place]].into_iter().chain(&program.others[place]) {
            let undos = search.undos(written, reach);
            let mut blocks = Vec::from_iter(undos.iter().filter_map(|&u| search.apply(written, u)));
            if reach == Reach::Everything {
                blocks.extend(search.other_cells(written));
                blocks.extend(search.other_corners(written));
            }
            for meant in blocks.into_iter().filter(|meant| seen.insert(meant.clone())) {
                let changes = vec![Change { place, written: written.clone(), meant }];
                variants.push(Variant { changes });
            }
            of_all.extend(undos);
        }
    }

    // One token often feeds several loops, or a function is called for each face.
    let mut seen = FxHashSet::default();
    for undo in of_all.into_iter().filter(|undo| places.len() > 1 && seen.insert(*undo)) {
        let change = |place: usize| {
            let written = &program.blocks[place];
            let meant = search.apply(written, undo)?;
            Some(Change { place, written: written.clone(), meant })
        };
        let changes = Vec::from_iter(places.clone().filter_map(change));
        variants.extend((changes.len() > 1).then_some(Variant { changes }));
    }

    // A faultless mesh can only lack cells, or have joins that draw something.
    if reach == Reach::MoreCells {
        let in_loops: usize = program.blocks.iter().map(Block::triangle_count).sum();
        let has_bridges = surface.census.totals.real > in_loops;
        let adds = |change: &Change| change.meant.cells() > change.written.cells();
        variants.retain(|v| v.changes.iter().any(adds) || has_bridges && v.distance() == 0);
    }
    variants
}

struct Search<'a> {
    surface: &'a Surface<'a>,
    vertices: i64,
}
