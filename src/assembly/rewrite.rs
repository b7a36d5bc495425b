//! The smallest changes to a buffer that drop or reverse chosen triangles and leave the others as they are.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Assembly, Segment};
use crate::mesh::{BufferId, DrawId, Edit, Mesh, Slot, Splice, Stream, Topology};

/// Turns splices on draws into edits, giving an index buffer to each draw that needs one.
pub fn splice_edits(mesh: &Mesh, splices: impl IntoIterator<Item = (DrawId, Splice)>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut added: BTreeMap<DrawId, BufferId> = BTreeMap::new();
    let mut by_buffer: BTreeMap<BufferId, Vec<Splice>> = BTreeMap::new();
    for (id, mut splice) in splices {
        let draw = mesh.draw(id);
        let buffer = draw.buffer.unwrap_or_else(|| {
            splice.slot = Slot(splice.slot.0 - draw.first);
            let next = BufferId::new(mesh.buffers.len() + added.len());
            *added.entry(id).or_insert_with(|| {
                edits.push(Edit::AddIndices { draw: id });
                next
            })
        });
        by_buffer.entry(buffer).or_default().push(splice);
    }
    for (buffer, mut splices) in by_buffer {
        splices.sort_by_key(|splice| splice.slot);
        // Draws that overlap ask for the same change twice.
        splices.dedup_by(|next, kept| next.slot == kept.slot || next.slot.0 < kept.slot.0 + kept.remove);
        edits.push(Edit::Splice { buffer, splices });
    }
    edits
}

/// Edits after which the `triangles`, in rising order, are no longer drawn.
pub fn drop_triangles(mesh: &Mesh, assembly: &Assembly, triangles: &[usize]) -> Vec<Edit> {
    let mut splices = Vec::new();
    let mut rest = triangles;
    while let Some(&first) = rest.first() {
        let segment = assembly.segment_of(first);
        let stretch = rest.iter().zip(first..segment.triangles().end).take_while(|(t, next)| *t == next).count();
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
    match segment.topology {
        Topology::List => Splice::new(head[0]..tail[2] + 1, vec![]),
        _ if at_start && at_end => Splice::new(segment.slots(), vec![]),
        _ if at_end => Splice::new(head[2]..tail[2] + 1, vec![]),
        Topology::Fan if at_start => Splice::new(head[1]..tail[2], vec![]),
        Topology::Fan => Splice::new(head[2]..tail[2], vec![stream.value(head[0])]),
        _ if at_start => Splice::new(head[0]..tail[1], vec![stream.value(tail[1]); dropped.len() % 2]),
        _ => {
            // A stitch whose length differs from what it replaces by an even number keeps the parity after it.
            let mut stitch = vec![stream.value(head[1]); 1 + dropped.len() % 2];
            stitch.extend([stream.value(tail[1]); 2]);
            Splice::new(head[2]..tail[2], stitch)
        }
    }
}

/// The splice that reverses every triangle of a segment.
pub fn reverse_segment(stream: &Stream, segment: &Segment) -> Splice {
    let slots = segment.slots();
    let mut values: Vec<u32> = slots.clone().map(|slot| stream.value(slot)).collect();
    match segment.topology {
        // Reversing a strip of even length would not flip it; one repeat more or less always does.
        Topology::Strip if values[0] == values[1] => return Splice::new(slots.start..slots.start + 1, vec![]),
        Topology::Strip => return Splice::new(slots.start + 1..slots.start + 1, vec![values[0]]),
        Topology::Fan => values[1..].reverse(),
        _ => values.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2)),
    }
    Splice::new(slots, values)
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
            let values = (0..rng.u32(3..20)).map(|i| if rng.u8(..9) == 0 { 255 } else { i }).collect();
            mesh.add_indexed(topology, IndexType::U8, values).restart = Some(255);
            mesh.draws.push(Draw::new(topology).over(20..29));
            let assembly = Assembly::new(&mesh);

            let (dropped, kept): (Vec<usize>, Vec<usize>) = (0..assembly.corners.len()).partition(|_| rng.bool());
            let without = applied(&mesh, &drop_triangles(&mesh, &assembly, &dropped));
            assert_eq!(drawn(&without), oriented(kept.iter().map(|&t| assembly.corners[t])), "{mesh:?} {dropped:?}");

            let reversals =
                assembly.segments.iter().map(|s| (s.draw, reverse_segment(&mesh.stream(mesh.draw(s.draw)), s)));
            let reversed = applied(&mesh, &splice_edits(&mesh, reversals));
            assert_eq!(drawn(&reversed), oriented(assembly.corners.iter().map(|&[a, b, c]| [a, c, b])));
        }
    }
}
