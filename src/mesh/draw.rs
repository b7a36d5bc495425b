//! Draws and the index buffers they read.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::BufferId;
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
            _ => 0,
        }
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
        1 << self as usize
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
        [self, Self::U16].into_iter().find(|t| *t >= self && value <= t.largest()).unwrap_or(Self::U32)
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
        let value = |chunk: &[u8]| chunk.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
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
        self.values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width)).collect()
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
}

impl Draw {
    pub fn new(topology: Topology) -> Self {
        Self { topology, buffer: None, restart: None, first: 0, count: None, base_vertex: 0 }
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
        let end = draw.count.map_or(available, |count| start.saturating_add(count as usize).min(available));
        Self { slots: start..end, values, available, restart: values.and(draw.restart), base_vertex: draw.base_vertex }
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
