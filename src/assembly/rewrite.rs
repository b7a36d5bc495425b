//! The smallest changes to a buffer that drop or reverse chosen triangles and leave the others as
//! they are.

use std::ops::Range;

use super::{Assembly, Segment, assemble, lines};
use crate::mesh::{Edit, Mesh, Splice, Stream, Topology, pieces, splice_edits};

/// Edits after which the `triangles`, in rising order, are no longer drawn.
pub fn drop_triangles(mesh: &Mesh, assembly: &Assembly, triangles: &[usize]) -> Vec<Edit> {
    let mut splices = Vec::new();
    let mut rest = triangles;
    while let Some(&first) = rest.first() {
        let segment = assembly.segment_of(first);
        let stretch = rest
            .iter()
            .zip(first..segment.triangles().end)
            .take_while(|(t, next)| *t == next)
            .count();
        let stream = mesh.stream(mesh.draw(segment.draw));
        splices.push((segment.draw, drop_stretch(&stream, segment, first..first + stretch)));
        rest = &rest[stretch..];
    }
    splice_edits(mesh, splices)
}

fn drop_stretch(stream: &Stream, segment: &Segment, dropped: Range<usize>) -> Splice {
    let head = segment.slots_of(dropped.start);
    let tail = segment.slots_of(dropped.end - 1);
    let at_start = dropped.start == segment.triangles().start;
    let at_end = dropped.end == segment.triangles().end;
    let is_fan = segment.topology == Topology::Fan;
    if segment.topology == Topology::List {
        return Splice::new(head[0]..tail[2] + 1, vec![]);
    }
    match (at_start, at_end) {
        (true, true) => Splice::new(segment.slots(), vec![]),
        (false, true) => Splice::new(head[2]..tail[2] + 1, vec![]),
        (true, false) if is_fan => Splice::new(head[1]..tail[2], vec![]),
        (false, false) if is_fan => Splice::new(head[2]..tail[2], vec![stream.value(head[0])]),
        (true, false) => {
            Splice::new(head[0]..tail[1], vec![stream.value(tail[1]); dropped.len() % 2])
        }
        (false, false) => {
            // A stitch whose length differs from what it replaces by an even number keeps the
            // parity after it.
            let mut stitch = vec![stream.value(head[1]); 1 + dropped.len() % 2];
            stitch.extend([stream.value(tail[1]); 2]);
            Splice::new(head[2]..tail[2], stitch)
        }
    }
}

/// The splice that reverses every triangle of a segment.
pub fn reverse_segment(stream: &Stream, segment: &Segment) -> Splice {
    Splice::reversing(stream, segment.topology, segment.slots())
}

/// What a draw submits, in values that need no restart, and the topology that they then have.
pub fn without_restarts(stream: &Stream, topology: Topology) -> (Vec<u32>, Topology) {
    // Values, not vertices: the draw keeps its base vertex.
    let stream = Stream { base_vertex: 0, ..stream.clone() };
    let mut values = Vec::new();
    match topology {
        Topology::Strip => {
            for slots in pieces(&stream).filter(|slots| slots.len() >= 3) {
                if let Some(&last) = values.last() {
                    // One more repeat where the next strip would otherwise start on an odd slot.
                    let repeats = 1 + values.len() % 2;
                    values.extend(
                        std::iter::repeat_n(last, repeats).chain([stream.value(slots.start)]),
                    );
                }
                values.extend(slots.map(|slot| stream.value(slot)));
            }
            (values, topology)
        }
        Topology::List | Topology::Fan => {
            let mut triangles = Vec::new();
            pieces(&stream).for_each(|slots| assemble(&stream, topology, slots, &mut triangles));
            (triangles.into_flattened(), Topology::List)
        }
        Topology::Points => {
            (lines(&stream, topology).into_iter().map(|[point, _]| point).collect(), topology)
        }
        Topology::Lines | Topology::LineStrip | Topology::LineLoop => {
            (lines(&stream, topology).into_flattened(), Topology::Lines)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{Draw, IndexType, Vertices};
    use crate::testing::{applied, drawn, oriented};

    #[test]
    fn dropping_and_reversing_leave_the_other_triangles_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut mesh = Mesh::new("", Vertices::unplaced(30));
            let topology = rng.choice(Topology::TRIANGLES).unwrap();
            let values =
                (0..rng.u32(3..20)).map(|i| if rng.u8(..9) == 0 { 255 } else { i }).collect();
            mesh.add_indexed(topology, IndexType::U8, values).restart = Some(255);
            mesh.draws.push(Draw::new(topology).over(20..29));
            let assembly = Assembly::new(&mesh);

            let (dropped, kept): (Vec<usize>, Vec<usize>) =
                (0..assembly.corners.len()).partition(|_| rng.bool());
            let without = applied(&mesh, &drop_triangles(&mesh, &assembly, &dropped));
            assert_eq!(
                drawn(&without),
                oriented(kept.iter().map(|&t| assembly.corners[t])),
                "{mesh:?} {dropped:?}"
            );

            let reversals = assembly
                .segments
                .iter()
                .map(|s| (s.draw, reverse_segment(&mesh.stream(mesh.draw(s.draw)), s)));
            let reversed = applied(&mesh, &splice_edits(&mesh, reversals));
            assert_eq!(
                drawn(&reversed),
                oriented(assembly.corners.iter().map(|&[a, b, c]| [a, c, b]))
            );
        }
    }
}
