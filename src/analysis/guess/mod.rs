//! Guesses at what a file does not record, ranked by the debugger's own score.

pub mod pasted;

use std::sync::Arc;

use crate::analysis::rate_mesh;
use crate::formats::raw::IndexReading;
use crate::mesh::{ByteOrder, IndexType, Mesh, Topology, Vertices};
use crate::named::Named;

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

/// Readings of a dump's index bytes with their scores, best first.
pub fn rank_readings(
    vertices: Option<Arc<Vertices>>,
    index_bytes: &[u8],
) -> Vec<(IndexReading, f64)> {
    let sample = &index_bytes[..index_bytes.len().min(12_000)];
    let mut ranked = Vec::new();
    let widths =
        IndexType::ALL.iter().flat_map(|&t| ByteOrder::ALL.iter().map(move |&order| (t, order)));
    for (index_type, byte_order) in widths.filter(|&pair| pair != (IndexType::U8, ByteOrder::Big)) {
        let plain = IndexReading {
            index_type,
            byte_order,
            topology: Topology::List,
            restart: false,
            base_vertex: 0,
        };
        let values = plain.buffer(index_bytes).values;
        let lowest =
            values.iter().copied().min().and_then(|lowest| i32::try_from(lowest).ok()).unwrap_or(0);
        let restarts =
            if values.contains(&index_type.largest()) { &[true, false][..] } else { &[false] };
        let bases = if lowest > 0 && vertices.is_some() { vec![0, -lowest] } else { vec![0] };
        let implied =
            vertices.clone().unwrap_or_else(|| Vertices::implied_by(&values, index_type).into());
        for (&restart, &base_vertex) in
            restarts.iter().flat_map(|restart| bases.iter().map(move |base| (restart, base)))
        {
            for topology in Topology::TRIANGLES {
                let reading = IndexReading { topology, restart, base_vertex, ..plain };
                // Without positions, a wrong reading shows in how many vertices it needs for so few
                // indices.
                let sparseness = if vertices.is_none() {
                    (implied.len() as f64 / values.len().max(1) as f64).max(1.0).log10()
                } else {
                    0.0
                };
                ranked.push((
                    reading,
                    rate_mesh(&reading.mesh(Some(implied.clone()), Some(sample))) + sparseness,
                ));
            }
        }
    }
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    ranked
}
