//! A surface that grows one triangle at a time, and knows where there is room for another.

use rustc_hash::FxHashMap;

use super::indices::undirected;
use super::sample::turns;

#[derive(Default)]
pub struct Patch {
    /// The triangles on each edge.
    uses: FxHashMap<(u32, u32), u32>,
    /// At each vertex, the edges that have one triangle only.
    open_edges: FxHashMap<u32, i32>,
}

impl Patch {
    pub fn add(&mut self, corners: [u32; 3]) {
        for [a, b, _] in turns(corners) {
            self.add_edge(a, b);
        }
    }

    /// Returns how many triangles the edge had before.
    pub fn add_edge(&mut self, a: u32, b: u32) -> u32 {
        let uses = self.uses.entry(undirected(a, b)).or_default();
        *uses += 1;
        for vertex in [a, b] {
            *self.open_edges.entry(vertex).or_default() += if *uses % 2 == 1 { 1 } else { -1 };
        }
        *uses - 1
    }

    pub fn vertices(&self) -> usize {
        self.open_edges.len()
    }

    /// Whether a vertex has triangles all round.
    pub fn surrounds(&self, vertex: u32) -> bool {
        self.open_edges.get(&vertex) == Some(&0)
    }

    fn uses_of(&self, corners: [u32; 3]) -> [u32; 3] {
        turns(corners).map(|[a, b, _]| self.uses.get(&undirected(a, b)).copied().unwrap_or(0))
    }

    /// Whether a triangle would lie at an edge or a vertex that has triangles all round already.
    pub fn clashes(&self, corners: [u32; 3]) -> bool {
        self.uses_of(corners).iter().any(|&uses| uses >= 2)
            || corners.iter().any(|&vertex| self.surrounds(vertex))
    }

    pub fn joins(&self, corners: [u32; 3]) -> bool {
        self.uses_of(corners).contains(&1)
    }
}
