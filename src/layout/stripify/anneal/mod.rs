//! Simulated annealing over pivots.
//!
//! Each triangle closes one side and leaves the two at its pivot open. Edges that are open from
//! both sides are crossed, so any choice is a valid cover. An edge's cost depends on its two
//! triangles only, which is what makes a [`Melt`] quick.
//!
//! Two good covers differ in separate patches. Taking the cheaper version of each patch keeps every
//! lucky local find, which plain cooling would melt again.

mod melt;
mod model;
mod patches;

use melt::{Melt, Odds};
use model::{Model, State};
use rayon::prelude::*;

use super::Join;
use super::graph::Graph;
use super::links::Links;
use crate::progress::{Cancelled, Progress};

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Independent coolings. Fixed, so that the result does not depend on the number of cores.
    replicas: u64,
    /// Temperatures on the way down.
    steps: u32,
    sweeps_a_step: u32,
}

/// Eight times as long gains less than 0.3%.
pub const THOROUGH: Schedule = Schedule { replicas: 2, steps: 40, sweeps_a_step: 60 };
pub const BRIEF: Schedule = Schedule { replicas: 1, steps: 5, sweeps_a_step: 40 };

/// Temperatures, in indices. Cooling further gains nothing, because a quenched copy is merged in
/// after each step.
const HOT: f32 = 0.54;
const COLD: f32 = 0.35;
const QUENCHED: f32 = 0.02;
const QUENCH_SWEEPS: u32 = 3;
/// The share of a cooling in which nothing is yet worth keeping.
const UNSETTLED: f32 = 0.15;

pub fn cover<'a>(
    graph: &'a Graph,
    join: Join,
    schedule: Schedule,
    progress: &Progress,
) -> Result<Links<'a>, Cancelled> {
    let model = Model::new(graph, join);
    let coolings: Result<Vec<Vec<State>>, Cancelled> = (0..schedule.replicas)
        .into_par_iter()
        .map(|seed| cool(&model, schedule, seed, progress))
        .collect();
    let merged = coolings?.into_iter().reduce(|mut best, other| {
        patches::merge(&model, &mut best, &other);
        best
    });
    let mut links = model.links(graph, &merged.unwrap_or_default());
    links.open_loops(if join == Join::Restart { 3 } else { 4 });
    Ok(links)
}

fn cool(
    model: &Model,
    schedule: Schedule,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<State>, Cancelled> {
    let mut best = model.first_states();
    let mut melt = Melt::new(model, &best, seed);
    let quenching = Odds::at(model, QUENCHED);
    for step in 1..=schedule.steps {
        let done = step as f32 / schedule.steps as f32;
        let odds = Odds::at(model, HOT + (COLD - HOT) * done);
        for _ in 0..schedule.sweeps_a_step {
            melt.sweep(&odds);
            progress.check()?;
        }
        if done > UNSETTLED {
            let mut quenched = melt.copy();
            (0..QUENCH_SWEEPS).for_each(|_| quenched.sweep(&quenching));
            patches::merge(model, &mut best, &quenched.states());
        }
        progress.advance(done)?;
    }
    Ok(best)
}
