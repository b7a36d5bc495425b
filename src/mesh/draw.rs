//! Draws and the index buffers they read.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{BufferId, MaterialId, NameId, PrimitiveId, Scalar};
use crate::named::named_enum;

named_enum! {
    /// How a draw groups its indices into primitives.
    #[non_exhaustive]
    pub enum Topology {
        /// Three indices a triangle.
        List = "list", "Triangle list";
        /// Each index makes a triangle with the two before it.
        Strip = "strip", "Triangle strip";
        /// Each index makes a triangle with the one before it and the first.
        Fan = "fan", "Triangle fan";
        /// One index a point.
        Points = "points", "Points";
        /// Two indices a line.
        Lines = "lines", "Line list";
        /// Each index makes a line with the one before it.
        LineStrip = "line-strip", "Line strip";
        /// A line strip that returns to its start.
        LineLoop = "line-loop", "Line loop";
    }
}

impl Topology {
    pub(crate) const TRIANGLES: [Self; 3] = [Self::List, Self::Strip, Self::Fan];

    pub(crate) fn has_triangles(self) -> bool {
        Self::TRIANGLES.contains(&self)
    }

    /// Triangles that this many slots make, with no restart among them.
    pub(crate) fn triangles_in(self, slots: usize) -> usize {
        match self {
            Self::List => slots / 3,
            Self::Strip | Self::Fan => slots.saturating_sub(2),
            Self::Points | Self::Lines | Self::LineStrip | Self::LineLoop => 0,
        }
    }

    /// The slots that its first primitive takes.
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines | Self::LineStrip | Self::LineLoop => 2,
            Self::List | Self::Strip | Self::Fan => 3,
        }
    }

    /// Whether each primitive has slots of its own.
    pub(crate) fn is_list(self) -> bool {
        match self {
            Self::Points | Self::Lines | Self::List => true,
            Self::LineStrip | Self::LineLoop | Self::Strip | Self::Fan => false,
        }
    }

    /// Of this many slots with no restart among them, those at the end that complete nothing.
    pub(crate) fn left_over(self, slots: usize) -> usize {
        if self.is_list() || slots < self.corners() { slots % self.corners() } else { 0 }
    }
}

named_enum! {
    /// The width of the values in an index buffer.
    #[non_exhaustive]
    pub enum IndexType {
        /// 8 bits, for up to 255 vertices.
        U8 = "u8", "u8";
        /// 16 bits, for up to 65,535 vertices.
        U16 = "u16", "u16";
        /// 32 bits.
        U32 = "u32", "u32";
    }
}

impl IndexType {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }

    pub(crate) fn scalar(self) -> Scalar {
        match self {
            Self::U8 => Scalar::U8,
            Self::U16 => Scalar::U16,
            Self::U32 => Scalar::U32,
        }
    }

    pub(crate) fn bits(self) -> usize {
        8 * self.bytes()
    }

    /// The largest value, which is also the usual restart value.
    pub(crate) fn largest(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// The narrowest type that every API takes and that keeps its restart value free.
    pub(crate) fn for_vertices(count: usize) -> Self {
        if count <= 0xFFFF { Self::U16 } else { Self::U32 }
    }

    /// `self`, or the next wider type that holds `value`.
    pub(crate) fn holding(self, value: u32) -> Self {
        let fits = |wider: &Self| wider.bytes() >= self.bytes() && value <= wider.largest();
        [self, Self::U16].into_iter().find(fits).unwrap_or(Self::U32)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexBuffer {
    pub index_type: IndexType,
    /// Widened for uniform access; each fits `index_type`.
    pub values: Vec<u32>,
}

impl IndexBuffer {
    /// Reads little-endian values. A last partial value is padded with zeros.
    pub fn from_bytes(index_type: IndexType, bytes: &[u8]) -> Self {
        let value =
            |chunk: &[u8]| chunk.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
        let values = match index_type {
            IndexType::U32 if bytes.len().is_multiple_of(4) => {
                bytes.as_chunks().0.iter().map(|chunk| u32::from_le_bytes(*chunk)).collect()
            }
            _ => bytes.chunks(index_type.bytes()).map(value).collect(),
        };
        Self { index_type, values }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let width = self.index_type.bytes();
        let mut bytes = Vec::with_capacity(self.byte_count());
        for value in &self.values {
            bytes.extend_from_slice(&value.to_le_bytes()[..width]);
        }
        bytes
    }

    pub fn byte_count(&self) -> usize {
        self.values.len() * self.index_type.bytes()
    }

    /// The same bytes as another type.
    pub fn reread(&self, index_type: IndexType) -> Self {
        Self::from_bytes(index_type, &self.to_bytes())
    }

    pub fn swap_bytes(&mut self) {
        let shift = 32 - self.index_type.bits();
        self.values.iter_mut().for_each(|value| *value = value.swap_bytes() >> shift);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    pub topology: Topology,
    /// None draws the vertices in order.
    pub buffer: Option<BufferId>,
    pub restart: Option<u32>,
    pub first: u32,
    /// None draws all the rest.
    pub count: Option<u32>,
    pub base_vertex: i32,
    #[serde(default, skip_serializing_if = "DrawOrigin::is_unknown")]
    pub origin: DrawOrigin,
}

/// What a draw's file says of it beyond the draw call. It follows the triangles through edits and
/// layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawOrigin {
    pub name: Option<NameId>,
    pub material: Option<MaterialId>,
    pub primitive: Option<PrimitiveId>,
    /// One of glTF's extensions allows its restart.
    pub restart_by_extension: bool,
    /// The part of the base vertex that the reader added, because the file lacks the vertices
    /// before the first used.
    pub added_base: i32,
    /// The slots before the mesh's first, which the program's own buffer has.
    pub skipped_slots: u32,
}

impl DrawOrigin {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    /// What still holds once the triangles are in new buffers.
    pub fn rebuilt(self) -> Self {
        Self { restart_by_extension: false, ..self.renumbered() }
    }

    /// What still holds once the mesh's numbers are all that there is.
    pub fn renumbered(self) -> Self {
        Self { added_base: 0, skipped_slots: 0, ..self }
    }
}

impl Draw {
    pub fn new(topology: Topology) -> Self {
        let origin = DrawOrigin::default();
        Self {
            topology,
            buffer: None,
            restart: None,
            first: 0,
            count: None,
            base_vertex: 0,
            origin,
        }
    }

    /// The base vertex that the user's own draw call has.
    pub fn own_base_vertex(&self) -> i32 {
        self.base_vertex.saturating_sub(self.origin.added_base)
    }

    /// The first slot that the user's own draw call has.
    pub fn own_first(&self) -> u32 {
        self.first.saturating_add(self.origin.skipped_slots)
    }

    /// Makes it draw the same from a buffer that lacks so many slots at its start.
    pub fn skip_slots(&mut self, count: u32) {
        self.first = self.first.saturating_sub(count);
        self.origin.skipped_slots = count;
    }

    /// Likewise for vertices, which are an unindexed draw's slots.
    pub fn skip_vertices(&mut self, count: u32) {
        if self.buffer.is_none() {
            return self.skip_slots(count);
        }
        self.base_vertex = self.base_vertex.saturating_sub_unsigned(count);
        self.origin.added_base = 0i32.saturating_sub_unsigned(count);
    }

    pub fn over(self, slots: Range<usize>) -> Self {
        Self { first: slots.start as u32, count: Some(slots.len() as u32), ..self }
    }
}

/// The slots that a draw submits, cut off where its buffer ends.
#[derive(Clone, Debug)]
pub struct Stream<'a> {
    pub slots: Range<usize>,
    /// The whole index buffer, if there is one.
    pub values: Option<&'a [u32]>,
    /// Slots in the whole buffer.
    pub available: usize,
    pub restart: Option<u32>,
    pub base_vertex: i32,
}

impl<'a> Stream<'a> {
    /// What a vertex number below zero or past 32 bits becomes.
    pub const NO_VERTEX: u32 = u32::MAX;

    pub fn new(draw: &Draw, values: Option<&'a [u32]>, vertex_count: usize) -> Self {
        let available = values.map_or(vertex_count, <[u32]>::len);
        let start = (draw.first as usize).min(available);
        let end = draw
            .count
            .map_or(available, |count| start.saturating_add(count as usize).min(available));
        Self {
            slots: start..end,
            values,
            available,
            restart: values.and(draw.restart),
            base_vertex: draw.base_vertex,
        }
    }

    #[inline]
    pub fn value(&self, slot: usize) -> u32 {
        self.values.map_or(slot as u32, |values| values[slot])
    }

    /// The vertex that a slot names, which may not exist.
    #[inline]
    pub fn vertex(&self, slot: usize) -> u32 {
        self.vertex_of(self.value(slot))
    }

    #[inline]
    pub fn vertex_of(&self, value: u32) -> u32 {
        value.checked_add_signed(self.base_vertex).unwrap_or(Self::NO_VERTEX)
    }

    /// The submitted part of the index buffer; empty for an unindexed draw.
    pub fn indices(&self) -> &'a [u32] {
        self.values.map_or(&[], |values| &values[self.slots.clone()])
    }
}

/// The stretches of a stream between its restart values, empty ones included.
pub fn pieces<'a>(stream: &'a Stream) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut start = stream.slots.start;
    std::iter::from_fn(move || {
        if start > stream.slots.end {
            return None;
        }
        let rest = start..stream.slots.end;
        let cut = stream
            .restart
            .and_then(|restart| rest.clone().find(|&slot| stream.value(slot) == restart));
        let end = cut.unwrap_or(rest.end);
        start = end + 1;
        Some(rest.start..end)
    })
}
