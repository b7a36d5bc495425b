//! Takes from one cover the patches in which it beats another.
//!
//! Edges do not show all that a cover costs: a closed loop must be cut, and after a restart a strip
//! that is wrongly wound from both ends needs a pad. Here those count too.

use super::model::{Cost, INDEX, Model, Role, State};
use crate::layout::stripify::Join;

/// A strip more, less the swap that a cut usually saves.
const LOOP: Cost = 2 * INDEX;
/// No patch that costs this much more in its edges makes up for it in loops and pads.
const HOPELESS: Cost = 3 * INDEX;
/// How far a strip is followed each way. It keeps the time linear on a grid, whose strips are long.
const FARTHEST: usize = 128;

/// Gives `best` each connected patch of `other` that costs no more than its own.
pub fn merge(model: &Model, best: &mut [State], other: &[State]) {
    let mut is_seen = vec![false; best.len()];
    let mut walker = Walker { model, visits: vec![0; best.len()], round: 0, trail: Vec::new() };
    let is_dear = walker.in_dear_strips(best);
    let (mut patch, mut former) = (Vec::new(), Vec::new());
    for first in 0..model.outside() {
        if is_seen[first] || best[first] == other[first] {
            continue;
        }
        is_seen[first] = true;
        patch.clear();
        patch.push(first);
        let in_edges = grow(model, &mut patch, &mut is_seen, [best, other]);
        if in_edges > HOPELESS {
            continue;
        }
        // Most patches are near no loop or pad, and walking their strips is what takes the time.
        let is_near_dear = around(model, &patch).any(|place| is_dear[place]);
        let before = if is_near_dear { walker.cost_around(&patch, best) } else { 0 };
        if in_edges > before {
            continue;
        }
        former.clear();
        former.extend(patch.iter().map(|&place| std::mem::replace(&mut best[place], other[place])));
        if in_edges + walker.cost_around(&patch, best) > before {
            patch.iter().zip(&former).for_each(|(&place, &state)| best[place] = state);
        }
    }
}

/// Adds all places that differ and are connected. Returns how much more their edges cost in `other`.
fn grow(
    model: &Model,
    patch: &mut Vec<usize>,
    is_seen: &mut [bool],
    [best, other]: [&[State]; 2],
) -> Cost {
    let (mut next, mut twice) = (0, 0);
    while let Some(&place) = patch.get(next) {
        next += 1;
        for k in 0..3 {
            let neighbour = model.neighbours[place][k].place();
            let cost = |states: &[State]| {
                model.edge_cost(states[place].role(k), model.facing(states, place, k))
            };
            let is_inside = best[neighbour] != other[neighbour];
            // An edge inside the patch is met from both sides.
            twice += (cost(other) - cost(best)) * if is_inside { 1 } else { 2 };
            if is_inside && !std::mem::replace(&mut is_seen[neighbour], true) {
                patch.push(neighbour);
            }
        }
    }
    twice / 2
}

/// A patch's places and their neighbours, some more than once.
fn around(model: &Model, patch: &[usize]) -> impl Iterator<Item = usize> {
    patch.iter().flat_map(|&place| {
        let [a, b, c] = model.neighbours[place].map(|across| across.place());
        [place, a, b, c]
    })
}

/// Where following a strip leads.
enum Ending {
    /// An end that starts a strip with the right winding, or none within reach.
    Sound,
    WronglyWound,
    Loop,
}

struct Walker<'a> {
    model: &'a Model,
    /// For each place, the last round in which its strip was followed.
    visits: Vec<u32>,
    round: u32,
    /// The places of the strip that was followed last.
    trail: Vec<usize>,
}

impl Walker<'_> {
    fn begin_round(&mut self) {
        self.round += 1;
        self.visits[self.model.outside()] = self.round;
    }

    /// Whether this round comes to a place for the first time.
    fn visit(&mut self, place: usize) -> bool {
        std::mem::replace(&mut self.visits[place], self.round) != self.round
    }

    /// For each place, whether its strip is a loop or needs a pad.
    fn in_dear_strips(&mut self, states: &[State]) -> Vec<bool> {
        self.begin_round();
        let mut is_dear = vec![false; states.len()];
        for start in 0..self.model.outside() {
            if self.visit(start) && self.cost_of_strip(start, states) > 0 {
                self.trail.iter().for_each(|&place| is_dear[place] = true);
            }
        }
        is_dear
    }

    /// What loops and pads cost in the strips that pass through a patch or beside it.
    fn cost_around(&mut self, patch: &[usize], states: &[State]) -> Cost {
        self.begin_round();
        let mut cost = 0;
        for start in around(self.model, patch) {
            if self.visit(start) {
                cost += self.cost_of_strip(start, states);
            }
        }
        cost
    }

    fn cost_of_strip(&mut self, start: usize, states: &[State]) -> Cost {
        self.trail.clear();
        self.trail.push(start);
        let mut needs_pad = self.model.join == Join::Restart;
        for k in (0..3).filter(|&k| states[start].role(k) != Role::Closed) {
            match self.follow(start, k, states) {
                Ending::Loop => return LOOP,
                Ending::Sound => needs_pad = false,
                Ending::WronglyWound => {}
            }
        }
        if needs_pad { INDEX } else { 0 }
    }

    fn follow(&mut self, start: usize, mut exit: usize, states: &[State]) -> Ending {
        let mut place = start;
        for _ in 0..FARTHEST {
            let entry = self.model.neighbours[place][exit];
            let onward = match states[entry.place()].role(entry.k()) {
                Role::Closed if states[place].role(exit) == Role::PivotAtStart => {
                    return Ending::WronglyWound;
                }
                Role::Closed => return Ending::Sound,
                Role::PivotAtEnd => 1,
                Role::PivotAtStart => 2,
            };
            (place, exit) = (entry.place(), (entry.k() + onward) % 3);
            if place == start {
                return Ending::Loop;
            }
            self.visits[place] = self.round;
            self.trail.push(place);
        }
        Ending::Sound
    }
}
