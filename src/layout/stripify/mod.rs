//! Triangles to strips.
//!
//! A strip is a path through neighbouring triangles. With restart it costs
//! `triangles + swaps + 3` indices, and one more if it is wound wrongly from both ends.
//! A swap is needed wherever the path turns about the same vertex twice running.

mod anneal;
mod cache;
mod graph;
mod greedy;
mod in_order;
mod links;
mod strips;
mod trial_cache;

use graph::Graph;
pub use strips::Strips;

use crate::assembly::repeats_index;
use crate::named::named_enum;
use crate::progress::{Cancelled, Progress};

named_enum! {
    /// Which stripifier runs. Each is deterministic.
    #[non_exhaustive]
    pub enum Effort {
        /// Short strips, at once.
        Fast = "fast", "Fast";
        /// The shortest strips, in a few microseconds a triangle.
        Smallest = "smallest", "Smallest";
        /// Strips that reuse the vertex cache.
        Cache = "cache", "Cache";
    }
}

/// How strips become one index buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Join {
    /// By repeated indices.
    Stitch,
    /// By the value `u32::MAX`.
    Restart,
}

/// One strip that draws exactly these triangles with their winding, apart from those that repeat an
/// index.
///
/// Any input is safe. Triangles with an index of `vertex_count` or more are kept as strips of their
/// own.
///
/// ```
/// use stripscope::{Effort, Join, stripify};
///
/// let quad = [[0, 1, 2], [2, 1, 3]];
/// assert_eq!(stripify(&quad, 4, Join::Restart, Effort::Fast).len(), 4);
/// ```
pub fn stripify(
    triangles: &[[u32; 3]],
    vertex_count: usize,
    join: Join,
    effort: Effort,
) -> Vec<u32> {
    let mut triangles = std::borrow::Cow::from(triangles);
    if triangles.iter().any(|&corners| repeats_index(corners)) {
        triangles.to_mut().retain(|&corners| !repeats_index(corners));
    }
    let candidates = candidates(&triangles, vertex_count, join, effort, &Progress::default());
    shortest(candidates.into_iter().flatten(), join, effort, vertex_count)
}

/// Sets of strips to choose from. No triangle may repeat an index.
pub fn candidates(
    triangles: &[[u32; 3]],
    vertex_count: usize,
    join: Join,
    effort: Effort,
    progress: &Progress,
) -> Result<Vec<Strips>, Cancelled> {
    progress.begin("Making strips")?;
    let graph = Graph::new(triangles, vertex_count);
    let quick = || {
        in_order::covers(&graph, join).chain([greedy::cover(&graph)]).map(links::Links::into_strips)
    };
    let annealed = |schedule| anneal::cover(&graph, join, schedule, progress);
    Ok(match effort {
        Effort::Fast => quick().collect(),
        Effort::Smallest => quick().chain([annealed(anneal::THOROUGH)?.into_strips()]).collect(),
        Effort::Cache => {
            vec![cache::strips(&graph, vertex_count, &annealed(anneal::BRIEF)?, progress)?]
        }
    })
}

pub fn shortest(
    candidates: impl Iterator<Item = Strips>,
    join: Join,
    effort: Effort,
    vertex_count: usize,
) -> Vec<u32> {
    let joined = candidates.map(|strips| match (join, effort) {
        (Join::Restart, _) => strips.with_restarts(effort != Effort::Cache),
        (Join::Stitch, Effort::Cache) => strips.stitched_in_order(),
        (Join::Stitch, _) => strips.stitched(vertex_count),
    });
    joined.min_by_key(Vec::len).unwrap_or_default()
}
