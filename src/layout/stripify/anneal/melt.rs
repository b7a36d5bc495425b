//! A cover that changes at random, at some temperature.
//!
//! Few triangles change in a sweep. So each keeps all that its odds depend on in one byte, and one
//! that stays costs a look-up and a comparison. One that changes tells its three neighbours.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::model::{Cost, INDEX, Model, Role, State};
use crate::layout::stripify::Join;

/// A situation has the three roles that face a triangle in its low bits, and its own choice above.
const CHOICE_SHIFT: u8 = 6;
const FACING: u8 = (1 << CHOICE_SHIFT) - 1;

/// With restart, a strip needs a pad if both its ends are wrongly wound, so those are made dearer.
const WINDING_BIAS: Cost = 12;
/// Triangles that are looked at before any of them changes. A byte counts them.
const BATCH: usize = 255;
/// Triangles that are worth a task of their own.
const BLOCK: usize = 256 * BATCH;

/// Reading random numbers is much quicker than making them. Each batch takes a stretch of these,
/// and flips the same random bits in all.
static NOISE: LazyLock<[u16; NOISE_STARTS + BATCH]> =
    LazyLock::new(|| std::array::from_fn(|nth| scrambled(nth as u64) as u16));
const NOISE_STARTS: usize = 4096;

/// SplitMix64's output for a counter, which is the same on every platform.
fn scrambled(counter: u64) -> u64 {
    let bits = counter.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// For each situation, how many of the 65,536 random numbers make a triangle change.
pub struct Odds {
    to_either: [u32; 256],
    /// Of those, the ones that make it close its next side and not the one before.
    to_next: [u32; 256],
}

impl Odds {
    pub fn at(model: &Model, temperature: f32) -> Self {
        // (1 + x/256)^-256 stands in for exp(-x): plain arithmetic gives the same strips on every
        // platform.
        let weight = |cost: Cost| {
            let x = cost as f32 / INDEX as f32 / temperature;
            (0..8).fold(1.0 / (1.0 + x / 256.0), |weight, _| weight * weight)
        };
        let mut odds = Self { to_either: [0; 256], to_next: [0; 256] };
        for facing in 0..=FACING {
            let costs = State::CHOICES.map(|own| biased_cost(model, own, State(facing)));
            let least = costs[0].min(costs[1]).min(costs[2]);
            let weights = costs.map(|cost| weight(cost - least));
            for own in 0..3 {
                // Metropolis' rule on a draw from the two other choices, which moves more often
                // than a draw from all three.
                let [next, previous] = [1, 2].map(|step| {
                    let (to, third) = (weights[(own + step) % 3], weights[(own + 3 - step) % 3]);
                    to / (to.max(weights[own]) + third)
                });
                let situation = own << CHOICE_SHIFT | usize::from(facing);
                odds.to_either[situation] = ((next + previous) * 65_536.0) as u32;
                odds.to_next[situation] = (next * 65_536.0) as u32;
            }
        }
        odds
    }
}

fn biased_cost(model: &Model, own: State, facing: State) -> Cost {
    let bias = if model.join == Join::Restart { WINDING_BIAS } else { 0 };
    let of_side = |k: usize| {
        let cost = model.edge_cost(own.role(k), facing.role(k));
        match (own.role(k), facing.role(k)) {
            (Role::Closed, Role::PivotAtEnd) | (Role::PivotAtEnd, Role::Closed) => cost - bias,
            (Role::Closed, Role::PivotAtStart) | (Role::PivotAtStart, Role::Closed) => cost + bias,
            _ => cost,
        }
    };
    (0..3).map(of_side).sum()
}

pub struct Melt<'a> {
    model: &'a Model,
    /// For each place. That of the outside is written and never read.
    situations: Vec<AtomicU8>,
    /// Another for each sweep.
    seed: u64,
}

impl<'a> Melt<'a> {
    pub fn new(model: &'a Model, states: &[State], seed: u64) -> Self {
        let situation = |place: usize| {
            let own = State::CHOICES.iter().position(|&choice| choice == states[place]);
            let facing = (0..3).map(|k| (model.facing(states, place, k) as u8) << (2 * k));
            (own.unwrap_or_default() as u8) << CHOICE_SHIFT | facing.sum::<u8>()
        };
        let situations =
            (0..model.outside()).map(situation).chain([0]).map(AtomicU8::new).collect();
        Self { model, situations, seed: scrambled(seed) }
    }

    /// One that goes its own way.
    pub fn copy(&self) -> Self {
        let situations = self.situations.iter().map(|own| own.load(Relaxed).into()).collect();
        Self { situations, seed: !self.seed, ..*self }
    }

    pub fn states(&self) -> Vec<State> {
        let state = |own: &AtomicU8| State::CHOICES[usize::from(own.load(Relaxed) >> CHOICE_SHIFT)];
        let inside = &self.situations[..self.model.outside()];
        inside.iter().map(state).chain([State::ALL_CLOSED]).collect()
    }

    /// Gives every triangle one chance to change.
    pub fn sweep(&mut self, odds: &Odds) {
        self.seed = scrambled(self.seed);
        for colour in &self.model.colours {
            let block = |start: usize| {
                let end = colour.end.min(start + BLOCK);
                for start in (start..end).step_by(BATCH) {
                    self.redraw(start, BATCH.min(end - start), odds);
                }
            };
            if colour.len() <= BLOCK {
                block(colour.start)
            } else {
                colour.clone().into_par_iter().step_by(BLOCK).for_each(block)
            }
        }
    }

    fn redraw(&self, start: usize, count: usize, odds: &Odds) {
        let random = scrambled(self.seed ^ start as u64);
        let noise = &NOISE[random as usize % NOISE_STARTS..][..count];
        let flipped = (random >> 32) as u16;
        let situations = &self.situations[start..][..count];

        // With no branch, which would be mispredicted for each that changes.
        let (mut changing, mut found) = ([0u8; 256], 0u8);
        for (nth, (situation, noise)) in situations.iter().zip(noise).enumerate() {
            let chances = odds.to_either[usize::from(situation.load(Relaxed))];
            changing[usize::from(found)] = nth as u8;
            found = found.wrapping_add(u8::from(u32::from(noise ^ flipped) < chances));
        }

        for nth in changing[..usize::from(found)].iter().map(|&nth| usize::from(nth)) {
            let situation = situations[nth].load(Relaxed);
            let is_next = u32::from(noise[nth] ^ flipped) < odds.to_next[usize::from(situation)];
            let old = usize::from(situation >> CHOICE_SHIFT);
            let new = [[2, 1], [0, 2], [1, 0]][old][usize::from(is_next)];
            situations[nth].store(situation & FACING | (new as u8) << CHOICE_SHIFT, Relaxed);
            let change = State::CHOICES[old].0 ^ State::CHOICES[new].0;
            for (k, across) in self.model.neighbours[start + nth].into_iter().enumerate() {
                let theirs = &self.situations[across.place()];
                let bits = (change >> (2 * k) & 3) << (2 * across.k());
                theirs.store(theirs.load(Relaxed) ^ bits, Relaxed);
            }
        }
    }
}
