//! Models of the post-transform vertex cache: a FIFO that each draw starts empty, and that current
//! GPUs also empty between batches of triangles.

use super::Census;
use crate::mesh::{Mesh, Topology, pieces};
use crate::named::named_enum;

/// The FIFO size that figures use unless another is stated.
pub const CACHE_SIZE: u32 = 16;

named_enum! {
    pub enum Gpu {
        /// Batches of 32 vertices or 32 triangles, which share nothing.
        Nvidia = "nvidia", "NVIDIA";
        /// A FIFO of 14, emptied after 64 vertices or 128 triangles.
        Amd = "amd", "AMD";
        /// A FIFO of 128.
        Intel = "intel", "Intel";
    }
}

/// How a GPU reuses vertices.
#[derive(Clone, Copy)]
pub struct Batching {
    pub cache_size: u32,
    /// The most that one batch transforms, and the most that it assembles, degenerates included.
    vertices: usize,
    triangles: usize,
}

impl Batching {
    /// Whether a batch that has come this far has no room for a triangle of `lacking` new vertices.
    #[inline]
    pub fn is_full(self, vertices: usize, triangles: usize, lacking: impl Fn() -> usize) -> bool {
        triangles == self.triangles
            || vertices + 3 > self.vertices && vertices + lacking() > self.vertices
    }
}

impl Gpu {
    /// The figures are those that meshoptimizer's analyser is published with.
    pub const fn batching(self) -> Batching {
        match self {
            Self::Nvidia => Batching { cache_size: 32, vertices: 32, triangles: 32 },
            Self::Amd => Batching { cache_size: 14, vertices: 64, triangles: 128 },
            Self::Intel => {
                Batching { cache_size: 128, vertices: usize::MAX, triangles: usize::MAX }
            }
        }
    }
}

/// A vertex is cached while fewer than `size` others have entered after it.
#[derive(Clone)]
pub struct Fifo {
    entered: Vec<u32>,
    clock: u32,
    size: u32,
}

impl Fifo {
    pub fn new(vertex_count: usize, size: u32) -> Self {
        Self { entered: vec![0; vertex_count], clock: size, size }
    }

    /// Whether the vertex had to be transformed. One that does not exist is never cached.
    #[inline]
    pub fn misses(&mut self, vertex: u32) -> bool {
        let Some(entered) = self.entered.get_mut(vertex as usize) else { return true };
        let missed = self.clock.wrapping_sub(*entered) >= self.size;
        if missed {
            self.clock = self.clock.wrapping_add(1);
            *entered = self.clock;
        }
        missed
    }

    #[inline]
    fn lacks(&self, vertex: u32) -> bool {
        let entered = self.entered.get(vertex as usize);
        entered.is_none_or(|&entered| self.clock.wrapping_sub(entered) >= self.size)
    }

    pub fn flush(&mut self) {
        self.clock = self.clock.wrapping_add(self.size);
    }
}

/// Vertices transformed by all triangle draws.
pub fn misses(mesh: &Mesh, size: u32) -> usize {
    let mut cache = Fifo::new(mesh.vertices.len(), size);
    let mut total = 0;
    for draw in mesh.draws.iter().filter(|draw| draw.topology.has_triangles()) {
        let stream = mesh.stream(draw);
        let values = stream
            .slots
            .clone()
            .map(|slot| stream.value(slot))
            .filter(|value| Some(*value) != stream.restart);
        total += values.filter(|&value| cache.misses(stream.vertex_of(value))).count();
        cache.flush();
    }
    total
}

/// Vertices transformed by all triangle draws on one GPU. After its first triangle, a strip or fan
/// fetches one vertex for each, until a new batch needs all three again.
pub fn misses_on(mesh: &Mesh, gpu: Gpu) -> usize {
    let batching = gpu.batching();
    let mut cache = Fifo::new(mesh.vertices.len(), batching.cache_size);
    let mut total = 0;
    for draw in mesh.draws.iter().filter(|draw| draw.topology.has_triangles()) {
        let (stream, is_list) = (mesh.stream(draw), draw.topology.is_list());
        let (mut vertices, mut triangles) = (0, 0);
        for slots in pieces(&stream) {
            for nth in 0..draw.topology.triangles_in(slots.len()) {
                let at = slots.start + if is_list { 3 * nth } else { nth };
                let first = if draw.topology == Topology::Fan { slots.start } else { at };
                let corners = [first, at + 1, at + 2].map(|slot| stream.vertex(slot));
                let mut fetched = if is_list || nth == 0 { &corners[..] } else { &corners[2..] };
                let lacking = || fetched.iter().filter(|&&vertex| cache.lacks(vertex)).count();
                if batching.is_full(vertices, triangles, lacking) {
                    cache.flush();
                    (vertices, triangles, fetched) = (0, 0, &corners);
                }
                let missed = fetched.iter().filter(|&&vertex| cache.misses(vertex)).count();
                total += missed;
                vertices += missed;
                triangles += 1;
            }
        }
        cache.flush();
    }
    total
}

/// For each triangle, how many vertices were transformed to complete it.
pub fn misses_by_triangle(mesh: &Mesh, census: &Census, size: u32) -> Vec<u8> {
    let mut cache = Fifo::new(mesh.vertices.len(), size);
    let mut counts = Vec::with_capacity(census.kinds.len());
    for segments in census.assembly.segments.chunk_by(|a, b| a.draw == b.draw) {
        let stream = mesh.stream(mesh.draw(segments[0].draw));
        for segment in segments {
            let mut next = segment.slots().start;
            for triangle in segment.triangles() {
                let end = segment.slots_of(triangle)[2] + 1;
                counts.push(
                    (next..end).filter(|&slot| cache.misses(stream.vertex(slot))).count() as u8
                );
                next = end;
            }
        }
        cache.flush();
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{IndexType, Vertices};
    use crate::named::Named;
    use crate::testing::{list_mesh, torus};

    #[test]
    fn lists_cost_what_meshoptimizer_says() {
        let (vertices, triangles) = torus(&mut fastrand::Rng::with_seed(1), 40, 30);
        let count = vertices.len();
        let ordered = meshopt::optimize_vertex_cache(triangles.as_flattened(), count);
        let mesh = list_mesh(vertices, ordered.as_chunks().0);
        let published = [(32, 32, 32), (14, 64, 128), (128, 0, 0)];
        for (&gpu, (size, warp, group)) in Gpu::ALL.iter().zip(published) {
            let theirs = meshopt::analyze_vertex_cache(&ordered, count, size, warp, group);
            assert_eq!(misses_on(&mesh, gpu), theirs.vertices_transformed as usize, "{gpu}");
        }
    }

    #[test]
    fn a_new_batch_transforms_two_vertices_of_a_strip_again() {
        let mut mesh = Mesh::new("", Vertices::unplaced(40));
        mesh.add_indexed(Topology::Strip, IndexType::U16, (0..40).collect());
        assert_eq!(misses_on(&mesh, Gpu::Nvidia), 42);
        assert_eq!(misses_on(&mesh, Gpu::Intel), 40);
    }
}
