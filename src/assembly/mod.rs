//! Primitive assembly: from draws to triangles that know their slots.
//!
//! This module owns the rules of parity and restart. A restart resets parity; a degenerate does
//! not.

mod api;
mod call;
pub mod rewrite;

use std::ops::Range;

use crate::mesh::{DrawId, Mesh, Slot, Stream, Topology, TriangleId, pieces};

pub use api::{Api, Outcome, Verdict};
pub use call::draw_call;

/// The slots of a draw between two restarts, when they make at least one triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub draw: DrawId,
    pub topology: Topology,
    first_slot: u32,
    slot_count: u32,
    first_triangle: u32,
}

impl Segment {
    pub fn slots(&self) -> Range<usize> {
        self.first_slot as usize..(self.first_slot + self.slot_count) as usize
    }

    pub fn triangles(&self) -> Range<usize> {
        let first = self.first_triangle as usize;
        first..first + self.topology.triangles_in(self.slot_count as usize)
    }

    /// The slots of one of this segment's triangles, in buffer order.
    pub fn slots_of(&self, triangle: usize) -> [usize; 3] {
        let start = self.first_slot as usize;
        let i = triangle - self.first_triangle as usize;
        match self.topology {
            Topology::Strip => [i, i + 1, i + 2],
            Topology::Fan => [0, i + 1, i + 2],
            Topology::List => [3 * i, 3 * i + 1, 3 * i + 2],
            Topology::Points | Topology::Lines | Topology::LineStrip | Topology::LineLoop => {
                unreachable!("only draws with triangles have segments")
            }
        }
        .map(|offset| start + offset)
    }

    /// Whether the GPU exchanges two corners of this triangle to keep a strip's winding.
    pub fn is_odd(&self, triangle: usize) -> bool {
        self.topology == Topology::Strip && (triangle - self.first_triangle as usize) % 2 == 1
    }

    /// The word for a strip triangle's parity. Lists and fans have none.
    pub fn parity(&self, triangle: usize) -> Option<&'static str> {
        (self.topology == Topology::Strip)
            .then(|| if self.is_odd(triangle) { "odd" } else { "even" })
    }
}

/// Every triangle of a mesh, degenerates included, in submission order.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// Vertex numbers in winding order. They may be out of range.
    pub corners: Vec<[u32; 3]>,
    pub segments: Vec<Segment>,
    /// Each draw's first triangle, and then the total.
    draw_starts: Vec<u32>,
}

impl Assembly {
    pub fn new(mesh: &Mesh) -> Self {
        let most = mesh
            .draws
            .iter()
            .map(|draw| draw.topology.triangles_in(mesh.stream(draw).slots.len()))
            .sum();
        let mut assembly = Self { corners: Vec::with_capacity(most), ..Self::default() };
        for (id, draw) in mesh.numbered_draws() {
            assembly.draw_starts.push(assembly.corners.len() as u32);
            let stream = mesh.stream(draw);
            for slots in pieces(&stream).filter(|slots| draw.topology.triangles_in(slots.len()) > 0)
            {
                assembly.segments.push(Segment {
                    draw: id,
                    topology: draw.topology,
                    first_slot: slots.start as u32,
                    slot_count: slots.len() as u32,
                    first_triangle: assembly.corners.len() as u32,
                });
                assemble(&stream, draw.topology, slots, &mut assembly.corners);
            }
        }
        assembly.draw_starts.push(assembly.corners.len() as u32);
        assembly
    }

    pub fn triangles_of(&self, draw: DrawId) -> Range<usize> {
        self.draw_starts[draw.index()] as usize..self.draw_starts[draw.index() + 1] as usize
    }

    pub fn segment_of(&self, triangle: usize) -> &Segment {
        &self.segments[self
            .segments
            .partition_point(|segment| segment.first_triangle as usize <= triangle)
            - 1]
    }

    /// A triangle's draw and its slots in buffer order.
    pub fn locate(&self, triangle: TriangleId) -> (DrawId, [Slot; 3]) {
        let segment = self.segment_of(triangle.index());
        (segment.draw, segment.slots_of(triangle.index()).map(Slot::new))
    }

    fn segment_at(&self, draw: DrawId, slot: Slot) -> Option<&Segment> {
        let after = self
            .segments
            .partition_point(|segment| (segment.draw, segment.first_slot) <= (draw, slot.0));
        self.segments[..after]
            .last()
            .filter(|segment| segment.draw == draw && segment.slots().contains(&slot.index()))
    }

    /// The triangle that a slot completes or, for an earlier corner, the first one it belongs to.
    pub fn triangle_at(&self, draw: DrawId, slot: Slot) -> Option<TriangleId> {
        let segment = self.segment_at(draw, slot)?;
        let offset = slot.index() - segment.slots().start;
        let nth =
            if segment.topology == Topology::List { offset / 3 } else { offset.saturating_sub(2) };
        segment.triangles().nth(nth).map(TriangleId::new)
    }

    pub fn completed_by(&self, draw: DrawId, slot: Slot) -> Option<TriangleId> {
        self.triangle_at(draw, slot).filter(|&triangle| self.locate(triangle).1[2] == slot)
    }
}

/// Appends the triangles of one piece of a stream.
pub fn assemble(stream: &Stream, topology: Topology, slots: Range<usize>, out: &mut Vec<[u32; 3]>) {
    let at = |offset: usize| stream.vertex(slots.start + offset);
    let triangles = 0..topology.triangles_in(slots.len());
    match (topology, stream.values) {
        (Topology::List, Some(values)) if stream.base_vertex == 0 => {
            out.extend_from_slice(values[slots].as_chunks().0)
        }
        (Topology::Strip, _) => {
            out.extend(triangles.map(|i| [at(i), at(i + 1 + i % 2), at(i + 2 - i % 2)]))
        }
        (Topology::Fan, _) => out.extend(triangles.map(|i| [at(0), at(i + 1), at(i + 2)])),
        (Topology::List, _) => {
            out.extend(triangles.map(|i| [at(3 * i), at(3 * i + 1), at(3 * i + 2)]))
        }
        (Topology::Points | Topology::Lines | Topology::LineStrip | Topology::LineLoop, _) => {}
    }
}

/// The lines of a line draw, or each point of a point draw as a line of no length.
pub fn lines(stream: &Stream, topology: Topology) -> Vec<[u32; 2]> {
    let mut lines = Vec::new();
    for slots in pieces(stream) {
        let next = |slot: usize| [stream.vertex(slot - 1), stream.vertex(slot)];
        match topology {
            Topology::Points => lines.extend(slots.clone().map(|slot| [stream.vertex(slot); 2])),
            Topology::Lines => lines.extend(slots.clone().skip(1).step_by(2).map(next)),
            Topology::LineStrip | Topology::LineLoop => {
                lines.extend(slots.clone().skip(1).map(next))
            }
            Topology::List | Topology::Strip | Topology::Fan => {}
        }
        if topology == Topology::LineLoop && slots.len() > 1 {
            lines.push([stream.vertex(slots.end - 1), stream.vertex(slots.start)]);
        }
    }
    lines
}

#[inline]
pub fn repeats_index([a, b, c]: [u32; 3]) -> bool {
    a == b || b == c || c == a
}

/// The same triangle with its lowest corner first, so that equal winding compares equal.
pub fn rotated([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{IndexType, Vertices};

    fn mesh(topology: Topology, indices: &[u32]) -> Mesh {
        let mut mesh = Mesh::new("", Vertices::unplaced(20));
        mesh.add_indexed(topology, IndexType::U8, indices.to_vec()).restart = Some(255);
        mesh
    }

    #[test]
    fn a_restart_resets_parity_and_a_degenerate_does_not() {
        let restarted = Assembly::new(&mesh(Topology::Strip, &[0, 1, 2, 255, 3, 4, 5, 6]));
        assert_eq!(restarted.corners, [[0, 1, 2], [3, 4, 5], [4, 6, 5]]);
        let padded = Assembly::new(&mesh(Topology::Strip, &[0, 0, 1, 2]));
        assert_eq!(padded.corners, [[0, 0, 1], [0, 2, 1]]);
    }

    #[test]
    fn restart_is_compared_before_the_base_vertex_is_added() {
        let mut mesh = mesh(Topology::Fan, &[9, 0, 1, 254, 255, 2, 3, 4, 5]);
        mesh.draws[0] = crate::mesh::Draw { base_vertex: 1, ..mesh.draws[0].over(1..8) };
        assert_eq!(Assembly::new(&mesh).corners, [[1, 2, 255], [3, 4, 5]]);
    }

    #[test]
    fn slots_and_triangles_lead_to_each_other() {
        for topology in Topology::TRIANGLES {
            let assembly =
                Assembly::new(&mesh(topology, &[0, 1, 2, 3, 255, 255, 4, 5, 6, 7, 8, 9, 255, 1]));
            for triangle in (0..assembly.corners.len()).map(TriangleId::new) {
                let (draw, slots) = assembly.locate(triangle);
                assert_eq!(assembly.completed_by(draw, slots[2]), Some(triangle));
            }
            assert_eq!(assembly.triangle_at(DrawId(0), Slot(4)), None);
            assert_eq!(assembly.completed_by(DrawId(0), Slot(7)), None);
        }
    }

    #[test]
    fn a_line_loop_closes_each_piece() {
        let mesh = mesh(Topology::LineLoop, &[0, 1, 2, 255, 3]);
        assert_eq!(
            lines(&mesh.stream(&mesh.draws[0]), Topology::LineLoop),
            [[0, 1], [1, 2], [2, 0]]
        );
    }
}
