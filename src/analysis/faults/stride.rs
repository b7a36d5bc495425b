//! Positions that are read with the wrong stride, offset or format, where the mesh still has the
//! bytes that lie between and after them.

use std::sync::Arc;

use crate::analysis::{Census, Code, Finding};
use crate::assembly::{Assembly, repeats_index};
use crate::mesh::{Attribute, ByteOrder, Edit, Mesh, NewValues, Semantic, Vertices};
use crate::progress::{Cancelled, Progress};
use crate::scan::misread::LONGEST_STRIDE;
use crate::scan::{Column, Correction, Sample, Surface, filling_stride, misread};
use crate::words::quoted;

/// Offsets in a vertex, or a small header.
const REACH: usize = 256;

pub fn misread_positions(
    mesh: &Mesh,
    census: &Census,
    progress: &Progress,
) -> Result<Option<Finding>, Cancelled> {
    let Some(positions) = mesh.attribute(&Semantic::Position) else { return Ok(None) };
    let (bytes, declared) = (positions.place().0, column_of(positions));
    let has_more =
        mesh.vertices.is_bound || bytes.len() > positions.len() * positions.format.size();
    if positions.format.is_float32() && !has_more || has_short_edges(mesh, census) {
        return Ok(None);
    }
    let triangles = meant_triangles(mesh, census, positions);
    let Some(sample) = Sample::of(&triangles) else { return Ok(None) };
    let named = sample.lowest + sample.vertices;
    if mesh.vertices.is_bound
        && sample.lowest == 0
        && let Some(found) = filling_stride(bytes, declared, &triangles, named, extent(mesh, bytes))
    {
        return Ok(finding(mesh, positions, found, named, "hold just the vertices that are drawn"));
    }
    if Surface::of(declared.advanced(sample.lowest), bytes, &sample)
        .is_some_and(|own| own.is_orderly())
    {
        return Ok(None);
    }
    let starts = 0..declared.offset + REACH;
    let found = misread::of_positions(bytes, &sample, declared, starts, progress)?;
    // Further on in a program's buffer lie its other meshes, which are smooth too.
    let is_elsewhere = |Correction { right, .. }: &Correction| {
        mesh.vertices.is_bound && right.offset.abs_diff(declared.offset) >= right.stride
    };
    let found = found.filter(|own| !own.only_renumbers() && !is_elsewhere(own));
    Ok(found.and_then(|own| finding(mesh, positions, own, named, "make a smooth surface")))
}

fn column_of(attribute: &Attribute) -> Column {
    let (_, offset, stride) = attribute.place();
    Column { offset, stride, format: attribute.format, order: ByteOrder::Little }
}

/// Those that could be real. A bound stride that is too long leaves the last of them no vertices.
fn meant_triangles(mesh: &Mesh, census: &Census, positions: &Attribute) -> Vec<[u32; 3]> {
    let (mut triangles, room) = if mesh.vertices.is_bound {
        let room = positions.place().0.len() / positions.format.size();
        let roomy = Mesh { vertices: Arc::new(Vertices::unplaced(room)), ..mesh.unmoved() };
        (Assembly::new(&roomy).corners, room)
    } else {
        (census.assembly.corners.clone(), mesh.vertices.len())
    };
    triangles.retain(|own| !repeats_index(*own) && own.iter().all(|&own| (own as usize) < room));
    triangles
}

/// Where the last of the attributes that could share a vertex with the position ends.
fn extent(mesh: &Mesh, bytes: &[u8]) -> usize {
    let end = |own: &Attribute| Some(own.offset_in(bytes)? + own.format.size());
    let ends = mesh.vertices.attributes().iter().filter_map(end);
    ends.filter(|&end| end <= LONGEST_STRIDE).max().unwrap_or(0)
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

fn values(attribute: &Attribute, bytes: &[u8], column: Column, count: usize) -> Option<NewValues> {
    let mut values = Vec::with_capacity(count * column.format.size());
    for vertex in 0..count {
        values.extend_from_slice(bytes.get(column.advanced(vertex).bytes(1))?);
        if column.order == ByteOrder::Big {
            column.format.swap_bytes(&mut values[vertex * column.format.size()..]);
        }
    }
    Some(NewValues { attribute: attribute.name(), format: column.format, bytes: values.into() })
}

/// `named` is one more than the highest vertex that is drawn.
fn finding(
    mesh: &Mesh,
    positions: &Attribute,
    correction: Correction,
    named: usize,
    proof: &str,
) -> Option<Finding> {
    let Correction { declared, right } = correction;
    let (bytes, is_bound) = (positions.place().0, mesh.vertices.is_bound);
    // How many a bound buffer holds followed from the wrong stride too.
    let count = if is_bound { named } else { positions.len() };
    let mut changed = vec![values(positions, bytes, right, count)?];
    let mut summary = correction.summary("positions");
    // What shares the vertex has shared the mistake.
    let is_shared = (right.stride, right.order) != (declared.stride, declared.order);
    for other in &mesh.vertices.attributes()[1..] {
        let offset = other.offset_in(bytes).filter(|own| own + other.format.size() <= right.stride);
        let reread = offset.filter(|_| is_shared).and_then(|offset| {
            values(other, bytes, Column { offset, format: other.format, ..right }, count)
        });
        if reread.is_some() || !is_bound {
            changed.extend(reread);
        } else if let Some(kept) = values(other, other.place().0, column_of(other), count) {
            changed.push(kept);
        } else {
            summary += &format!(" Leave out {}, which is too short.", quoted(other.name()));
        }
    }
    let edits = match is_bound {
        true => vec![Edit::SetVertices(changed)],
        false => changed.into_iter().map(Edit::SetValues).collect(),
    };
    let message = correction.message("positions", proof);
    Some(Finding::new(Code::WrongStride, count, message).mended_by(summary, edits))
}
