//! Positions that are read with the wrong stride, offset or format, where the mesh still has the
//! bytes that lie between and after them.

use crate::analysis::{Census, Code, Finding};
use crate::assembly::repeats_index;
use crate::mesh::{Attribute, ByteOrder, Edit, Mesh, NewValues, Semantic};
use crate::progress::{Cancelled, Progress};
use crate::scan::{Column, Correction, Sample, Surface, misread};

/// Offsets in a vertex, or a small header.
const REACH: usize = 256;

pub fn misread_positions(
    mesh: &Mesh,
    census: &Census,
    progress: &Progress,
) -> Result<Option<Finding>, Cancelled> {
    let Some(positions) = mesh.attribute(&Semantic::Position) else { return Ok(None) };
    let (bytes, offset, stride) = positions.place();
    let has_more = bytes.len() > positions.len() * positions.format.size();
    if positions.format.is_float32() && !has_more || has_short_edges(mesh, census) {
        return Ok(None);
    }
    let is_usable = |own: &[u32; 3]| !repeats_index(*own) && mesh.vertices.has_all(*own);
    let triangles = Vec::from_iter(census.assembly.corners.iter().copied().filter(is_usable));
    let Some(sample) = Sample::of(&triangles) else { return Ok(None) };
    let declared = Column { offset, stride, format: positions.format, order: ByteOrder::Little };
    if Surface::of(declared.advanced(sample.lowest), bytes, &sample)
        .is_some_and(|own| own.is_orderly())
    {
        return Ok(None);
    }
    let found = misread::of_positions(bytes, &sample, declared, 0..offset + REACH, progress)?;
    Ok(found.filter(|own| !own.only_renumbers()).and_then(|own| finding(mesh, positions, own)))
}

/// A glance that clears nearly every sound mesh: a few of its triangles are all small beside it.
fn has_short_edges(mesh: &Mesh, census: &Census) -> bool {
    const TRIANGLES: usize = 48;
    let all = &census.assembly.corners;
    let some = all.iter().step_by(all.len().div_ceil(TRIANGLES).max(1));
    let some = Vec::from_iter(some.filter_map(|&corners| mesh.vertices.triangle(corners)));
    let strangers = some.iter().zip(some.iter().cycle().skip(some.len() / 2));
    let apart: f32 = strangers.map(|(own, other)| own[0].distance(other[0])).sum();
    let edges: f32 = some.iter().map(|[a, b, c]| a.distance(*b).max(b.distance(*c))).sum();
    edges.is_finite() && edges < apart / 3.0
}

fn finding(mesh: &Mesh, positions: &Attribute, correction: Correction) -> Option<Finding> {
    let Correction { declared, right } = correction;
    let (bytes, count) = (positions.place().0, positions.len());
    let values = |attribute: &Attribute, column: Column| {
        let mut values = Vec::with_capacity(count * column.format.size());
        for vertex in 0..count {
            values.extend_from_slice(bytes.get(column.advanced(vertex).bytes(1))?);
            if column.order == ByteOrder::Big {
                column.format.swap_bytes(&mut values[vertex * column.format.size()..]);
            }
        }
        Some(NewValues { attribute: attribute.name(), format: column.format, bytes: values.into() })
    };
    let mut changed = vec![values(positions, right)?];
    // What shares the vertex has shared the mistake.
    let is_shared = (right.stride, right.order) != (declared.stride, declared.order);
    for other in mesh.vertices.attributes()[1..].iter().filter(|_| is_shared) {
        let offset = other.offset_in(bytes).filter(|own| own + other.format.size() <= right.stride);
        changed
            .extend(offset.and_then(|offset| {
                values(other, Column { offset, format: other.format, ..right })
            }));
    }
    let message = correction.message("positions", "make a smooth surface");
    let edits = changed.into_iter().map(Edit::SetValues).collect();
    Some(
        Finding::new(Code::WrongStride, count, message)
            .mended_by(correction.summary("positions"), edits),
    )
}
