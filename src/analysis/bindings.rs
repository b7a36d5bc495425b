//! `suspect-binding`: what is odd in how a program has declared a draw's inputs, whatever their
//! bytes hold.

use super::{Code, Finding};
use crate::formats::capture::{Call, Input};
use crate::mesh::Semantic;
use crate::words::{counted, quoted};

pub fn suspect_binding(call: &Call) -> Option<Finding> {
    let of_each = call.inputs.iter().filter_map(misdeclared);
    let oddities = constant_position(call).into_iter().chain(of_each).chain(overlap(&call.inputs));
    let oddities = Vec::from_iter(oddities);
    let (first, count) = (oddities.first()?.clone(), oddities.len());
    Some(Finding::new(Code::SuspectBinding, count, first))
}

fn constant_position(call: &Call) -> Option<String> {
    let name = quoted(call.constant_position()?);
    Some(format!(
        "{name} is not read from a buffer, so it is the same for every vertex. Its array may not \
         have been enabled, and another input shows in its place."
    ))
}

fn misdeclared(Input { name, format, offset, stride, .. }: &Input) -> Option<String> {
    let (name, size, each) = (quoted(name), format.size(), format.scalar.size().min(4) as u64);
    if (1..size).contains(&(*stride as usize)) {
        let size = counted(size, "byte");
        Some(format!("{name} takes {size}, but its stride is {stride}. A stride is in bytes."))
    } else if !offset.is_multiple_of(each) || !u64::from(*stride).is_multiple_of(each) {
        Some(format!(
            "{name} has numbers of {each} bytes, but an offset of {offset} and a stride of \
             {stride}. Both are given in bytes, not in numbers."
        ))
    } else {
        None
    }
}

fn overlap(inputs: &[Input]) -> Option<String> {
    let later = |nth: usize| inputs[nth + 1..].iter().map(move |other| (&inputs[nth], other));
    let (a, b) = (0..inputs.len()).flat_map(later).find(|(a, b)| share_bytes(a, b))?;
    let place = |own: &Input| {
        format!("{} (offset {}, stride {})", quoted(&own.name), own.offset, own.stride)
    };
    Some(format!("{} and {} are read from some of the same bytes.", place(a), place(b)))
}

fn share_bytes(a: &Input, b: &Input) -> bool {
    /// Any draw has so many, and strides that differ have met by then.
    const VERTICES: u64 = 3;
    // One set of uvs may serve as two, and a constant as anything.
    let is_alias = (a.offset, a.stride) == (b.offset, b.stride)
        && ![a, b].iter().any(|own| own.named_as() == Some(Semantic::Position));
    if a.buffer != b.buffer || is_alias || a.stride == 0 || b.stride == 0 {
        return false;
    }
    let elements = |own: &Input| {
        let (offset, stride, size) = (own.offset, u64::from(own.stride), own.format.size() as u64);
        let starts = (0..VERTICES).map(move |nth| offset.saturating_add(nth * stride));
        starts.map(move |start| start..start.saturating_add(size))
    };
    elements(a).any(|own| elements(b).any(|other| own.start < other.end && other.start < own.end))
}
