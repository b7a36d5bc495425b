//! The chosen array as an index buffer.

use super::arrays::Candidate;
use super::sheet::Leaf;
use crate::listing::number::Numeric;
use crate::listing::run::{Machine, Run, Submitted};
use crate::listing::trace::Trace;
use crate::mesh::{IndexBuffer, IndexType, Vertices};
use crate::words::{counted, quoted};

pub struct Indices {
    pub buffer: IndexBuffer,
    /// The lengths of its rows, if it is a list of faces or of strips.
    pub rows: Vec<usize>,
    /// Its name or its rows say that it is no strip.
    pub is_of_faces: bool,
    pub is_of_lines: bool,
    /// How many slots one turn of its loop writes.
    pub period: Option<usize>,
}

impl Indices {
    pub fn named_vertices(&self) -> usize {
        Vertices::implied_by(&self.buffer.values, self.buffer.index_type).len()
    }
}

/// The part of an array that counts: what was uploaded, without an end that is only spare room.
pub fn used<'c>(
    machine: &mut Machine,
    array: &'c Candidate,
    step: usize,
    drawn: usize,
) -> &'c [Leaf] {
    let (mut leaves, name) = (&array.sheet.leaves[..], quoted(&array.name));
    let size = array.sheet.numeric.filter(|_| array.sheet.rows.is_empty()).map(Numeric::bytes);
    if let Some((upload, size)) = array.upload.as_ref().zip(size)
        && let Some(bytes) =
            upload.bytes.filter(|&bytes| bytes < leaves.len() * size && machine.family.is_typed())
    {
        if leaves[bytes / size..].iter().any(Leaf::is_written) {
            machine.note(format!(
                "Line {} uploads {bytes} of the {} bytes of {name}.",
                upload.line,
                leaves.len() * size
            ));
        }
        leaves = &leaves[..bytes / size];
    }
    let is_spare = |leaf: &Leaf| {
        leaf.is_garbage() && array.upload.is_none() || array.may_be_oversized && !leaf.is_written()
    };
    let end = leaves
        .iter()
        .rposition(|leaf| !is_spare(leaf))
        .map_or(0, |last| last + 1)
        .next_multiple_of(step)
        .max(drawn);
    if end < leaves.len() && end > 0 {
        machine.note(format!(
            "The last {} of {name} are never written, and are left out.",
            counted(leaves.len() - end, "number")
        ));
        leaves = &leaves[..end];
    }
    leaves
}

pub fn read(
    machine: &mut Machine,
    array: &Candidate,
    submitted: &[Submitted],
    trace: &mut Trace,
) -> Run<Indices> {
    let ends = submitted
        .iter()
        .filter(|draw| draw.is_indexed)
        .filter_map(|draw| draw.count?.checked_add(draw.first));
    let leaves = used(machine, array, 1, ends.max().unwrap_or(0).max(0) as usize);
    let mut values = Vec::with_capacity(leaves.len());
    for leaf in leaves {
        values.push(leaf.needed(machine, "an index")? as i64);
    }
    if let Some(leaf) = leaves
        .iter()
        .find(|leaf| leaf.value.is_ok_and(|value| value.fract() != 0.0 || value.is_nan()))
    {
        machine.note(format!(
            "Line {} writes {} as an index, which is cut to a whole number.",
            leaf.written.line,
            leaf.value.unwrap_or(0.0)
        ));
    }
    let stated = submitted.iter().find_map(|draw| draw.index_type);
    let own = match array.sheet.numeric.filter(|own| !own.is_real()).map(Numeric::bytes) {
        Some(1) => Some(IndexType::U8),
        Some(2) => Some(IndexType::U16),
        Some(4) => Some(IndexType::U32),
        _ => None,
    };
    let index_type = own.or(stated).unwrap_or(IndexType::U32);
    let mut buffer = IndexBuffer {
        index_type,
        values: values.into_iter().map(|value| value as u32 & index_type.largest()).collect(),
    };
    trace.slots = leaves.iter().map(|leaf| leaf.written).collect();
    // The GPU reads the bytes as the draw call says.
    if let Some(stated) = stated.filter(|&stated| stated != index_type && array.upload.is_some()) {
        buffer = buffer.reread(stated);
        trace.slots = (0..buffer.values.len())
            .map(|slot| trace.slots[slot * stated.bytes() / index_type.bytes()])
            .collect();
    }
    let rows = if leaves.len() == array.sheet.leaves.len() && buffer.values.len() == leaves.len() {
        array.sheet.rows.clone()
    } else {
        Vec::new()
    };
    Ok(Indices {
        buffer,
        rows,
        is_of_faces: array.is_of_faces,
        is_of_lines: array.is_for_lines,
        period: super::stride::period(leaves),
    })
}
