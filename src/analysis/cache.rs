//! A model of the post-transform vertex cache: a FIFO that each draw starts empty.

use super::Census;
use crate::mesh::Mesh;

/// The FIFO size that figures use unless another is stated.
pub const CACHE_SIZE: u32 = 16;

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
