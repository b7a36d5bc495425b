//! A cover of the triangles by paths and loops, as the edges that they cross.

use super::graph::{Graph, Side};
use super::strips::Strips;

#[derive(Clone)]
pub struct Links<'a> {
    graph: &'a Graph<'a>,
    /// A bit for each crossed side; at most two a triangle.
    crossed: Vec<u8>,
}

impl<'a> Links<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, crossed: vec![0; graph.len()] }
    }

    #[inline]
    pub fn link(&mut self, side: Side) {
        for side in [Some(side), self.graph.twin(side)].into_iter().flatten() {
            self.crossed[side.triangle()] |= 1 << side.k();
        }
    }

    fn unlink(&mut self, side: Side) {
        for side in [Some(side), self.graph.twin(side)].into_iter().flatten() {
            self.crossed[side.triangle()] &= !(1 << side.k());
        }
    }

    #[inline]
    pub fn crosses(&self, side: Side) -> bool {
        self.crossed[side.triangle()] >> side.k() & 1 == 1
    }

    fn degree(&self, triangle: usize) -> u32 {
        self.crossed[triangle].count_ones()
    }

    /// The other crossed side of a triangle.
    #[inline]
    fn other(&self, side: Side) -> Option<Side> {
        let rest = self.crossed[side.triangle()] & !(1 << side.k());
        (rest != 0).then(|| Side::new(side.triangle(), rest.trailing_zeros() as usize))
    }

    /// The sides by which a path or loop leaves each triangle, from `exit` on.
    fn exits(&self, exit: Side) -> impl Iterator<Item = Side> {
        std::iter::successors(Some(exit), move |&side| {
            self.other(self.graph.twin(side)?).filter(|&next| next != exit)
        })
    }

    /// Whether the triangles on both sides of a crossed edge turn about the same vertex.
    fn is_swap(&self, side: Side) -> bool {
        let turns_next = |side: Side| self.other(side).map(|other| other == side.next());
        let here = turns_next(side);
        let there = self.graph.twin(side).and_then(turns_next);
        self.crosses(side) && here.zip(there).is_some_and(|(here, there)| here != there)
    }

    fn swaps_around(&self, triangles: &[usize]) -> i32 {
        let weight = |side: Side| {
            if self.graph.twin(side).is_some_and(|twin| triangles.contains(&twin.triangle())) {
                1
            } else {
                2
            }
        };
        triangles
            .iter()
            .flat_map(|&t| Side::of(t))
            .filter(|&side| self.is_swap(side))
            .map(weight)
            .sum::<i32>()
            / 2
    }

    /// The change in indices from cutting a loop at `cut` and, if given, joining a path's end on at
    /// `onto`.
    fn try_opening(&mut self, cut: Side, onto: Option<Side>, strip_cost: i32) -> i32 {
        let across = |side: Side| self.graph.twin(side).map(Side::triangle);
        let touched = Vec::from_iter(
            [Some(cut.triangle()), across(cut), onto.and_then(across)].into_iter().flatten(),
        );
        let before = self.swaps_around(&touched);
        self.unlink(cut);
        if let Some(side) = onto {
            self.link(side);
        }
        let after = self.swaps_around(&touched);
        if let Some(side) = onto {
            self.unlink(side);
        }
        self.link(cut);
        after - before + if onto.is_some() { 0 } else { strip_cost }
    }

    /// Opens every loop where that costs least: onto the end of a path beside it, or else at a run
    /// of swaps.
    pub fn open_loops(&mut self, strip_cost: i32) {
        for first in self.loops() {
            let exits = Vec::from_iter(self.exits(first));
            let (mut least_cost, mut best_cut, mut best_link) = (i32::MAX, first, None);
            for exit in exits {
                let Some(entry) = self.other(exit) else { continue };
                let free = if exit.next() == entry { exit.previous() } else { exit.next() };
                let onto = self
                    .graph
                    .twin(free)
                    .filter(|twin| self.degree(twin.triangle()) < 2)
                    .map(|_| free);
                for (cut, onto) in [(exit, None), (exit, onto), (entry, onto)] {
                    let cost = self.try_opening(cut, onto, strip_cost);
                    if cost < least_cost {
                        (least_cost, best_cut, best_link) = (cost, cut, onto);
                    }
                }
            }
            self.unlink(best_cut);
            if let Some(side) = best_link {
                self.link(side);
            }
        }
    }

    fn first_exit(&self, triangle: usize) -> Option<Side> {
        Side::of(triangle).into_iter().find(|&side| self.crosses(side))
    }

    /// One crossed side of each loop.
    fn loops(&self) -> Vec<Side> {
        let mut seen = vec![false; self.graph.len()];
        let mut loops = Vec::new();
        for degree in [1, 2] {
            for triangle in 0..self.graph.len() {
                let is_new = !seen[triangle] && self.degree(triangle) == degree;
                let Some(first) = is_new.then(|| self.first_exit(triangle)).flatten() else {
                    continue;
                };
                seen[triangle] = true;
                for entry in self.exits(first).filter_map(|exit| self.graph.twin(exit)) {
                    seen[entry.triangle()] = true;
                }
                if degree == 2 {
                    loops.push(first);
                }
            }
        }
        loops
    }

    /// Walks each path from an end. There must be no loops.
    pub fn into_strips(self) -> Strips {
        let mut strips = Strips::with_capacity(self.graph.len());
        let mut is_done = vec![false; self.graph.len()];
        for triangle in (0..self.graph.len()).filter(|&triangle| self.degree(triangle) < 2) {
            if !is_done[triangle] {
                let last =
                    strips.push_path(self.graph, triangle, self.first_exit(triangle), |entry| {
                        self.other(entry)
                    });
                is_done[last] = true;
            }
        }
        strips
    }
}
