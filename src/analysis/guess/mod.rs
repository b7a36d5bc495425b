//! Guesses at what a file does not record, ranked by the debugger's own score.

pub mod pasted;

use crate::analysis::rate_mesh;
use crate::mesh::{Mesh, Topology};

/// The topology under which a mesh's draws make the best surface.
pub fn best_topology(mesh: &Mesh) -> Topology {
    let rate = |topology: Topology, handicap: f64| {
        let mut mesh = mesh.clone();
        mesh.draws.iter_mut().for_each(|draw| draw.topology = topology);

        rate_mesh(&mesh) + handicap
    };
    // Lists are by far the most common and fans the least, which settles near ties.
    let handicaps = [(Topology::List, 0.0), (Topology::Strip, 0.05), (Topology::Fan, 0.15)];
    let rated = handicaps.map(|(topology, handicap)| (rate(topology, handicap), topology));
    rated.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Topology::List, |best| best.1)
}
