//! Which bytes of its files a dump reads, and starting one of its buffers at a given byte.

use std::ops::Range;
use std::path::Path;

use super::{Field, LengthTable, Lengths, RawDump};
use crate::formats::file;
use crate::mesh::Topology;

/// A new buffer takes all the rest of its file only if that is no more than this. More would be
/// slow to show, and is unlikely to be one buffer.
const MOST_BYTES_UNCOUNTED: usize = 8 << 20;
/// What it takes otherwise, until the user says.
const FIRST_COUNT: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    /// The stream of this number.
    Vertices(usize),
    Indices,
    Lengths,
}

/// The elements of one buffer: its vertices, indices or lengths.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    pub buffer: Buffer,
    pub path: &'a Path,
    pub offset: usize,
    pub stride: usize,
    pub count: usize,
    /// Only vertices have any.
    pub fields: &'a [Field],
}

impl<'a> Region<'a> {
    pub fn bytes(&self) -> Range<usize> {
        self.offset..self.element(self.count).start
    }

    pub fn element(&self, nth: usize) -> Range<usize> {
        let start = self.offset.saturating_add(nth.saturating_mul(self.stride));
        start..start.saturating_add(self.stride)
    }

    /// The element that has a byte of the file, and the field if one has it.
    pub fn locate(&self, byte: usize) -> Option<(usize, Option<&'a Field>)> {
        let from_start = byte.checked_sub(self.offset)?;
        let (nth, within) = (from_start / self.stride, from_start % self.stride);
        let field = self.fields.iter().find(|field| field.bytes().contains(&within));
        (nth < self.count).then_some((nth, field))
    }
}

impl RawDump {
    /// A first look at a file that nothing describes: floats from its start, as points.
    pub fn of_unknown(path: &Path) -> Self {
        let mut dump = Self { topology: Topology::Points, ..Self::default() };
        dump.start(Buffer::Vertices(0), path, 0);
        dump
    }

    /// A buffer whose count is left open has none of its elements here.
    pub fn regions(&self) -> Vec<Region<'_>> {
        let region = |buffer, path, offset, stride, count: Option<usize>| Region {
            buffer,
            path,
            offset,
            stride,
            count: count.unwrap_or(0),
            fields: &[],
        };
        let mut regions = Vec::new();
        for (nth, stream) in self.declaration.streams.iter().enumerate() {
            let Some(path) = self.file_of(nth) else { break };
            let own =
                region(Buffer::Vertices(nth), path, stream.offset, stream.stride(), self.count);
            regions.push(Region { fields: &stream.fields, ..own });
        }
        let indices = &self.indices;
        if let Some(path) = &indices.file {
            let stride = indices.index_type.bytes();
            regions.push(region(Buffer::Indices, path, indices.offset, stride, indices.count));
        }
        if let Some(table) = self.length_table() {
            let (offset, stride) = (table.offset, table.stride());
            regions.push(region(Buffer::Lengths, &table.file, offset, stride, table.count));
        }
        regions
    }

    /// Moves a buffer, or adds it. It keeps its count if the file has room for that.
    pub fn start(&mut self, buffer: Buffer, path: &Path, offset: usize) {
        let rest = file::open(path).map_or(0, |(_, size)| size as usize).saturating_sub(offset);
        let fitted = |count: Option<usize>, stride: usize| {
            let first = (rest > MOST_BYTES_UNCOUNTED).then_some(FIRST_COUNT);
            count.filter(|&count| count <= rest / stride).or(first)
        };
        match buffer {
            Buffer::Vertices(nth) => {
                let is_shared = nth > 0 && self.file_of(0) == Some(path);
                let stream = &mut self.declaration.streams[nth];
                (stream.file, stream.offset) = ((!is_shared).then(|| path.into()), offset);
                self.count = fitted(self.count, stream.stride());
            }
            Buffer::Indices => {
                let indices = &mut self.indices;
                if indices.file.is_none() && self.topology == Topology::Points {
                    self.topology = Topology::List;
                }
                (indices.file, indices.offset) = (Some(path.into()), offset);
                indices.count = fitted(indices.count, indices.index_type.bytes());
            }
            Buffer::Lengths => {
                let new = LengthTable::at(path.into(), offset);
                let old = self.length_table().unwrap_or(&new).clone();
                let table = LengthTable { file: new.file, offset, count: None, ..old };
                self.cut_by(Some(Lengths::Table(table)));
            }
        }
    }

    /// Lengths are of strips, unless they are of fans or lines already.
    pub fn cut_by(&mut self, lengths: Option<Lengths>) {
        if lengths.is_some() && matches!(self.topology, Topology::Points | Topology::List) {
            self.topology = Topology::Strip;
        }
        self.lengths = lengths;
    }

    /// Vertices that nothing joins any longer show as points.
    pub fn drop_indices(&mut self) {
        self.indices = Default::default();
        self.lengths.take_if(|lengths| *lengths == Lengths::Inline);
        if self.lengths.is_none() && !self.declaration.has_flag() {
            self.topology = Topology::Points;
        }
    }
}
