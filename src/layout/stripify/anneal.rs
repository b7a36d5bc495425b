//! Simulated annealing over pivots.
//!
//! Each triangle closes one side and leaves the two at its pivot open. Edges that are open from
//! both sides are crossed, so any choice is a valid cover. An edge's cost depends on its two
//! triangles only, so redrawing a triangle takes three neighbours, a table row and one random
//! number.
//!
//! Two good covers differ in separate patches. Taking the cheaper version of each patch keeps every
//! lucky local find, which plain cooling would melt again.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Join;
use super::graph::{Graph, Side};
use super::links::Links;
use crate::progress::{Cancelled, Progress};

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Independent coolings. Fixed, so that the result does not depend on the number of cores.
    replicas: u64,
    sweeps: u32,
}

pub const THOROUGH: Schedule = Schedule { replicas: 2, sweeps: 1400 };
pub const BRIEF: Schedule = Schedule { replicas: 1, sweeps: 200 };

/// Temperatures, in indices. Cooling further gains nothing, because a quenched copy is merged in as
/// it goes.
const HOT: f32 = 0.52;
const COLD: f32 = 0.3;
const MERGE_EVERY: u32 = 40;

/// What a side is to its triangle.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Closed,
    PivotAtEnd,
    PivotAtStart,
}

const ROLES: [Role; 4] = [Role::Closed, Role::PivotAtEnd, Role::PivotAtStart, Role::Closed];

/// A triangle's state is its three roles in two bits each. These are the states that close side 0,
/// 1 and 2.
const STATES: [u8; 3] = [0b10_01_00, 0b01_00_10, 0b00_10_01];
/// The state of the one imagined triangle beyond every border.
const ALL_CLOSED: u8 = 0;

fn role(state: u8, k: usize) -> usize {
    usize::from(state >> (2 * k) & 3)
}

struct Model {
    /// The triangle at each place. Places are grouped by colour, and no two neighbours share one.
    triangles: Vec<u32>,
    colours: Vec<std::ops::Range<usize>>,
    /// For each side, the neighbour's place times 8 plus the bit offset of its role.
    neighbours: Vec<[u32; 3]>,
    /// Hundredths of an index, by the roles on the two sides of an edge.
    costs: [[i32; 4]; 4],
}

pub fn cover<'a>(
    graph: &'a Graph,
    join: Join,
    schedule: Schedule,
    progress: &Progress,
) -> Result<Links<'a>, Cancelled> {
    let model = Model::new(graph, join);
    let coolings: Result<Vec<Vec<u8>>, Cancelled> = (0..schedule.replicas)
        .into_par_iter()
        .map(|seed| model.cool(schedule.sweeps, seed, progress))
        .collect();
    let merged = coolings?.into_iter().reduce(|mut best, other| {
        model.merge(&mut best, &other);
        best
    });
    let states = merged.unwrap_or_default();

    let mut links = Links::new(graph);
    for (place, &triangle) in model.triangles.iter().enumerate() {
        let is_open =
            |k: usize| role(states[place], k) != 0 && model.facing(&states, place, k) != 0;
        (0..3).filter(|&k| is_open(k)).for_each(|k| links.link(Side::new(triangle as usize, k)));
    }
    links.open_loops(if join == Join::Restart { 3 } else { 4 });
    Ok(links)
}

impl Model {
    fn new(graph: &Graph, join: Join) -> Self {
        let mut colour_of = vec![u8::MAX; graph.len()];
        let mut members: [Vec<u32>; 4] = Default::default();
        for triangle in 0..graph.len() {
            let taken = Side::of(triangle)
                .map(|side| graph.twin(side).map(|twin| colour_of[twin.triangle()]));
            colour_of[triangle] = (0..4)
                .find(|colour| !taken.contains(&Some(*colour)))
                .expect("three neighbours at most");
            members[usize::from(colour_of[triangle])].push(triangle as u32);
        }
        let triangles = members.concat();
        let mut place_of = vec![0; graph.len()];
        triangles
            .iter()
            .enumerate()
            .for_each(|(place, &triangle)| place_of[triangle as usize] = place);
        let entry = |side: Side| {
            graph
                .twin(side)
                .map_or(8 * graph.len(), |twin| 8 * place_of[twin.triangle()] + 2 * twin.k())
        };
        let neighbours = triangles
            .iter()
            .map(|&t| Side::of(t as usize).map(|side| entry(side) as u32))
            .collect();
        let mut start = 0;
        let colours = Vec::from_iter(members.iter().map(|members| {
            start += members.len();
            start - members.len()..start
        }));

        // An end is half of a strip's overhead. With restart, an end that starts rightly wound may
        // save a pad.
        let (end, bias) = if join == Join::Restart { (150, 20) } else { (180, 0) };
        let cost = |a: Role, b: Role| match (a, b) {
            (Role::Closed, Role::Closed) => 0,
            (Role::Closed, Role::PivotAtEnd) | (Role::PivotAtEnd, Role::Closed) => end - bias,
            (Role::Closed, _) | (_, Role::Closed) => end + bias,
            // The two sides run opposite ways, so equal roles mean different pivots.
            _ => 100 * i32::from(a != b),
        };
        Self { triangles, colours, neighbours, costs: ROLES.map(|a| ROLES.map(|b| cost(a, b))) }
    }

    /// The role that the neighbour across side `k` gives to that edge.
    fn facing(&self, states: &[u8], place: usize, k: usize) -> usize {
        let entry = self.neighbours[place][k];
        usize::from(states[entry as usize >> 3] >> (entry & 7) & 3)
    }

    /// For each combination of the three facing roles, the two thresholds that a random number
    /// chooses a state by.
    fn table(&self, temperature: f32) -> [[u32; 2]; 64] {
        // (1 + x/256)^-256 stands in for exp(-x): plain arithmetic gives the same strips on every
        // platform.
        let weight = |cost: i32| {
            (0..8).fold(1.0 / (1.0 + cost as f32 / (25_600.0 * temperature)), |w, _| w * w)
        };
        std::array::from_fn(|facing| {
            let costs = STATES.map(|state| {
                (0..3).map(|k| self.costs[role(state, k)][role(facing as u8, k)]).sum::<i32>()
            });
            let [a, b, c] = costs.map(|cost| weight(cost - costs[0].min(costs[1]).min(costs[2])));
            [a, a + b].map(|share| (share / (a + b + c) * 65_536.0) as u32)
        })
    }

    fn sweep(&self, states: &[AtomicU8], temperature: f32, seed: u64) {
        const BLOCK: usize = 1 << 15;
        let table = self.table(temperature);
        let block = |start: usize, neighbours: &[[u32; 3]]| {
            let mut random = (seed << 32 | start as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            random ^= random >> 29;
            for (state, entries) in states[start..].iter().zip(neighbours) {
                random = random
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1_442_695_040_888_963_407);
                let [a, b, c] = entries
                    .map(|e| usize::from(states[e as usize >> 3].load(Relaxed) >> (e & 7) & 3));
                let [first, second] = table[a | b << 2 | c << 4];
                let draw = (random >> 48) as u32;
                state.store(
                    STATES[usize::from(draw >= first) + usize::from(draw >= second)],
                    Relaxed,
                );
            }
        };
        for colour in &self.colours {
            let neighbours = &self.neighbours[colour.clone()];
            match neighbours.len() {
                0..=BLOCK => block(colour.start, neighbours),
                _ => neighbours
                    .par_chunks(BLOCK)
                    .enumerate()
                    .for_each(|(i, part)| block(colour.start + i * BLOCK, part)),
            }
        }
    }

    fn cool(&self, sweeps: u32, replica: u64, progress: &Progress) -> Result<Vec<u8>, Cancelled> {
        let share = |states: &[u8]| Vec::from_iter(states.iter().copied().map(AtomicU8::new));
        let read =
            |states: &[AtomicU8]| Vec::from_iter(states.iter().map(|state| state.load(Relaxed)));
        let mut best = [vec![STATES[0]; self.triangles.len()], vec![ALL_CLOSED]].concat();
        let states = share(&best);
        for sweep in 1..=sweeps {
            let done = sweep as f32 / sweeps as f32;
            let seed = replica << 24 | u64::from(sweep) << 4;
            self.sweep(&states, HOT + (COLD - HOT) * done, seed);
            if (sweeps - sweep).is_multiple_of(MERGE_EVERY) && done > 0.15 {
                let quenched = share(&read(&states));
                (1..=3).for_each(|step| self.sweep(&quenched, 0.02, seed + step));
                self.merge(&mut best, &read(&quenched));
            }
            progress.advance(done)?;
        }
        Ok(best)
    }

    /// Gives `best` each connected patch of `other` that costs no more than its own.
    fn merge(&self, best: &mut [u8], other: &[u8]) {
        let mut is_seen = vec![false; best.len()];
        let mut patch = Vec::new();
        for first in 0..self.triangles.len() {
            if is_seen[first] || best[first] == other[first] {
                continue;
            }
            patch.clear();
            patch.push(first);
            is_seen[first] = true;
            let (mut next, mut change) = (0, 0);
            while let Some(&place) = patch.get(next) {
                next += 1;
                for k in 0..3 {
                    let neighbour = self.neighbours[place][k] as usize >> 3;
                    let cost = |states: &[u8]| {
                        self.costs[role(states[place], k)][self.facing(states, place, k)]
                    };
                    let is_inside = best[neighbour] != other[neighbour];
                    // An edge inside the patch is met from both sides.
                    change += (cost(other) - cost(best)) * if is_inside { 1 } else { 2 };
                    if is_inside && !std::mem::replace(&mut is_seen[neighbour], true) {
                        patch.push(neighbour);
                    }
                }
            }
            if change <= 0 {
                patch.iter().for_each(|&place| best[place] = other[place]);
            }
        }
    }
}
