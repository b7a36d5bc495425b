//! Positions that are read with the wrong stride, offset or format, where the mesh still has the
//! bytes that lie between and after them.

use std::ops::Range;
use std::sync::Arc;

use crate::analysis::{Census, Code, Finding};
use crate::assembly::{Assembly, repeats_index};
use crate::mesh::{Attribute, Bound, ByteOrder, Edit, Mesh, NewValues, Semantic, Vertices};
use crate::progress::{Cancelled, Progress};
use crate::scan::misread::{self, LONGEST_STRIDE};
use crate::scan::{Column, Correction, Sample, Surface, filling_stride, only_sound_stride};
use crate::words::quoted;

/// Offsets in a vertex, or a small header.
const REACH: usize = 256;
const SMOOTH: &str = "make a smooth surface";

pub fn misread_positions(
    mesh: &Mesh,
    census: &Census,
    progress: &Progress,
) -> Result<Option<Finding>, Cancelled> {
    let Some(positions) = mesh.attribute(&Semantic::Position) else { return Ok(None) };
    let has_more = positions.place().0.len() > positions.len() * positions.format.size();
    let may_hide = mesh.vertices.is_bound() || has_more || !positions.format.is_float32();
    if !may_hide || has_short_edges(mesh, census) {
        return Ok(None);
    }
    if let Some(bound) = &mesh.vertices.bound {
        return as_bound(mesh, bound, progress);
    }
    let triangles = Vec::from_iter(usable(&census.assembly, &mesh.vertices));
    let Some(sample) = Sample::of(&triangles) else { return Ok(None) };
    let Some(found) = smoother_reading(positions, &sample, progress)? else { return Ok(None) };
    let count = positions.len();
    let reread = |own| reread(own, positions, found, 0..count);
    let Some(first) = reread(positions) else { return Ok(None) };
    let others = mesh.vertices.attributes()[1..].iter().filter_map(reread);
    let edits = [first].into_iter().chain(others).map(Edit::SetValues).collect();
    let finding = Finding::new(Code::WrongStride, count, found.message("positions", SMOOTH));
    Ok(Some(finding.mended_by(found.summary("positions"), edits)))
}

fn smoother_reading(
    positions: &Attribute,
    sample: &Sample,
    progress: &Progress,
) -> Result<Option<Correction>, Cancelled> {
    let (bytes, declared) = (positions.place().0, column_of(positions));
    let present = Surface::of(declared.advanced(sample.lowest), bytes, sample);
    if present.is_some_and(|own| own.is_orderly()) {
        return Ok(None);
    }
    let starts = 0..declared.offset + REACH;
    let found = misread::of_positions(bytes, sample, declared, starts, progress)?;
    Ok(found.filter(|own| !own.only_renumbers()))
}

/// In a program's buffer, the stride also decides how many vertices there are, and where a base
/// vertex leads. So vertices are counted from the buffer's start here.
fn as_bound(mesh: &Mesh, bound: &Bound, progress: &Progress) -> Result<Option<Finding>, Cancelled> {
    let Some(positions) = bound.from_start.first() else { return Ok(None) };
    let (bytes, declared) = (positions.place().0, column_of(positions));
    let triangles = meant_triangles(mesh, bound.skipped, bytes.len() / positions.format.size());
    let Some(sample) = Sample::of(&triangles) else { return Ok(None) };
    if is_only_cut_short(bytes, declared, &triangles) {
        return Ok(None);
    }
    let end = sample.lowest + sample.vertices;

    let ends =
        bound.from_start.iter().filter_map(|own| Some(own.offset_in(bytes)? + own.format.size()));
    let extent = ends.filter(|&end| end <= LONGEST_STRIDE).max().unwrap_or(0);
    // Further on in the buffer lie other meshes, which are smooth too.
    let is_here = |own: &Correction| own.right.offset.abs_diff(declared.offset) < own.right.stride;
    let (found, proof) = if sample.lowest == 0
        && let Some(found) = filling_stride(bytes, declared, &triangles, end, extent)
    {
        (Some(found), "are exactly as many vertices as the draw names")
    } else if let Some(found) = only_sound_stride(bytes, declared, &sample) {
        (Some(found), "make a surface")
    } else {
        (smoother_reading(positions, &sample, progress)?.filter(is_here), SMOOTH)
    };
    Ok(found.and_then(|found| rebound(bound, found, proof, bound.skipped..end)))
}

/// The finding, with a repair that reads `vertices` from the program's buffers again.
fn rebound(
    bound: &Bound,
    found: Correction,
    proof: &str,
    vertices: Range<usize>,
) -> Option<Finding> {
    let (positions, others) = bound.from_start.split_first()?;
    let mut changed = vec![reread(positions, positions, found, vertices.clone())?];
    let mut summary = found.summary("positions");
    for other in others {
        let as_it_is = || values(other, other.place().0, column_of(other), vertices.clone());
        match reread(other, positions, found, vertices.clone()).or_else(as_it_is) {
            Some(values) if bound.swapped.contains(&other.semantic) => {
                let stored = Attribute::packed(other.semantic.clone(), values.format, values.bytes);
                changed
                    .push(NewValues { bytes: stored.with_ends_swapped().packed_bytes(), ..values });
            }
            Some(values) => changed.push(values),
            None => summary += &format!(" Leave out {}, which is too short.", quoted(other.name())),
        }
    }
    let (declared, mut message) = (found.declared, found.message("positions", proof));
    if declared.stride == declared.format.size() && found.right.stride > declared.stride {
        message += " In OpenGL, a stride of 0 stands for the position's own size.";
    }
    let finding = Finding::new(Code::WrongStride, vertices.len(), message);
    Some(finding.mended_by(summary, vec![Edit::SetVertices(changed)]))
}

/// Whether the buffer ends too early, while what it does hold is sound as it is declared.
fn is_only_cut_short(bytes: &[u8], declared: Column, triangles: &[[u32; 3]]) -> bool {
    let is_held = |vertex: &u32| declared.advanced(*vertex as usize).bytes(1).end <= bytes.len();
    let held = Vec::from_iter(triangles.iter().copied().filter(|own| own.iter().all(is_held)));
    held.len() < triangles.len()
        && Sample::of(&held)
            .and_then(|sample| Surface::of(declared.advanced(sample.lowest), bytes, &sample))
            .is_some_and(|own| own.is_orderly())
}

/// Those that could be real if the buffer held `room` vertices, in its own numbers.
fn meant_triangles(mesh: &Mesh, skipped: usize, room: usize) -> Vec<[u32; 3]> {
    let vertices = Arc::new(Vertices::unplaced(room.saturating_sub(skipped)));
    let roomy = Mesh { vertices, ..mesh.unmoved() };
    let in_buffer = |corners: [u32; 3]| corners.map(|vertex| vertex + skipped as u32);
    usable(&Assembly::new(&roomy), &roomy.vertices).map(in_buffer).collect()
}

fn usable(assembly: &Assembly, vertices: &Vertices) -> impl Iterator<Item = [u32; 3]> {
    assembly.corners.iter().copied().filter(|&own| !repeats_index(own) && vertices.has_all(own))
}

fn column_of(attribute: &Attribute) -> Column {
    let (_, offset, stride) = attribute.place();
    Column { offset, stride, format: attribute.format, order: ByteOrder::Little }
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

/// The positions as they are rightly read, or another attribute that has shared their mistake by
/// sharing their vertex.
fn reread(
    attribute: &Attribute,
    positions: &Attribute,
    Correction { declared, right }: Correction,
    vertices: Range<usize>,
) -> Option<NewValues> {
    let (bytes, format) = (positions.place().0, attribute.format);
    if attribute.semantic == Semantic::Position {
        return values(attribute, bytes, right, vertices);
    }
    if (right.stride, right.order) == (declared.stride, declared.order) {
        return None;
    }
    let offset = attribute.offset_in(bytes).filter(|own| own + format.size() <= right.stride)?;
    values(attribute, bytes, Column { offset, format, ..right }, vertices)
}

fn values(
    attribute: &Attribute,
    bytes: &[u8],
    column: Column,
    vertices: Range<usize>,
) -> Option<NewValues> {
    let mut values = Vec::new();
    for vertex in vertices {
        let start = values.len();
        values.extend_from_slice(bytes.get(column.advanced(vertex).bytes(1))?);
        if column.order == ByteOrder::Big {
            column.format.swap_bytes(&mut values[start..]);
        }
    }
    Some(NewValues { attribute: attribute.name(), format: column.format, bytes: values.into() })
}
