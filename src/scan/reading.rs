//! What was found of one mesh, put into the words of a dump.

use std::ops::Range;

use super::blocks::Block;
use super::column::Column;
use super::draws::Draws;
use super::files::Files;
use super::fit::Fit;
use super::sample::Sample;
use super::surface::size_of;
use crate::formats::raw::{
    Declaration, Field, IndexData, LengthTable, Lengths, RawDump, Restart, VertexStream,
};
use crate::mesh::{ByteOrder, Semantic};
use crate::words::{counted, listed};

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub dump: RawDump,
    pub vertices: usize,
    pub triangles: usize,
    /// Why it may be wrong or only partly right.
    pub doubts: Vec<&'static str>,
}

impl Reading {
    /// Its counts, and how it is stored.
    pub fn summary(&self) -> [String; 2] {
        let RawDump { declaration, indices, topology, lengths, .. } = &self.dump;
        let counts = [counted(self.vertices, "vertex"), counted(self.triangles, "triangle")];
        let fields =
            declaration.fields().map(|(_, field)| format!("{} {}", field.format, field.key()));
        let cut = match (lengths, indices.restart) {
            (Some(_), _) => "s with lengths",
            (None, Restart::Off) => "",
            (None, _) => " with restart",
        };
        let order = if declaration.byte_order == ByteOrder::Big { ", big-endian" } else { "" };
        let fields = listed(&Vec::from_iter(fields));
        [counts.join(", "), format!("{fields}; {} {topology}{cut}{order}", indices.index_type)]
    }
}

/// A mesh in the terms of the search.
pub struct Found {
    pub block: Block,
    pub sample: Sample,
    pub draws: Draws,
    /// The positions first.
    pub columns: Vec<(Semantic, Column)>,
    pub fit: Fit,
}

/// Indices for which no vertices were found.
pub fn alone(files: &Files, block: &Block) -> RawDump {
    let values = block.lane.values(&files.bytes, &block.slots);
    let indices = IndexData {
        byte_order: Some(block.lane.order).filter(|&own| own != ByteOrder::Little),
        restart: if values.contains(&block.lane.restart()) { Restart::On } else { Restart::Off },
        ..index_data(files, block, &block.slots)
    };
    RawDump { indices, topology: block.topology, ..RawDump::default() }
}

fn index_data(files: &Files, block: &Block, slots: &Range<usize>) -> IndexData {
    let (file, offset) = files.locate(block.lane.bytes_of(slots).start);
    let index_type = block.lane.index_type;
    IndexData {
        file: Some(file),
        offset,
        count: Some(slots.len()),
        index_type,
        ..IndexData::default()
    }
}

impl Found {
    /// Whether it has more than positions, and all in one stream.
    pub fn is_interleaved(&self) -> bool {
        let is_beside = |own: &Column| own.offset.abs_diff(self.fit.positions.offset) < own.stride;
        self.columns.len() > 1 && self.columns.iter().all(|(_, column)| is_beside(column))
    }

    pub fn reading(&self, files: &Files) -> Reading {
        let Self { block, draws, .. } = self;
        let first = self.first_vertex(files);
        let wide = self.columns.iter().find(|(_, column)| column.format.scalar.size() > 1);
        let table = draws.cuts.as_ref().and_then(|cuts| cuts.table);
        let index_order = match (block.lane.index_type.bytes(), table) {
            (1, None) => None,
            (1, Some(table)) => Some(table.order).filter(|_| table.length_type.bytes() > 1),
            _ => Some(block.lane.order),
        };
        let byte_order = wide.map(|own| own.1.order).or(index_order).unwrap_or(ByteOrder::Little);
        let streams = self.streams(files, first);
        let lengths = draws.cuts.as_ref().map(|cuts| {
            let Some(table) = cuts.table else { return Lengths::Inline };
            let (file, offset) = files.locate(table.offset);
            Lengths::Table(LengthTable {
                count: Some(cuts.strips.len()),
                length_type: table.length_type,
                stride: Some(table.stride).filter(|&own| own != table.length_type.bytes()),
                add: table.add,
                ..LengthTable::at(file, offset)
            })
        });
        let dump = RawDump {
            declaration: Declaration { streams, byte_order, ..Declaration::default() },
            count: Some(draws.vertices - first),
            indices: IndexData {
                byte_order: index_order.filter(|&order| order != byte_order),
                restart: if draws.has_restart { Restart::On } else { Restart::Off },
                base_vertex: -(first as i32),
                ..index_data(files, block, &draws.slots)
            },
            topology: block.topology,
            lengths,
        };
        let is_flat = self.fit.surface.is_flat();
        let doubts = [
            (is_flat, "It is flat, so nothing tells which axis is which."),
            (!is_flat && !self.fit.is_convincing(), "It is rough, and no normals confirm it."),
            (
                !is_flat && self.fit.may_be_a_number_out(&files.bytes, &self.sample),
                "Its positions may start one number earlier or later, which is nearly as smooth.",
            ),
            (draws.lacks_cuts, "Its strips seem to be cut, but no table of lengths was found."),
        ];
        let doubts = doubts.into_iter().filter(|own| own.0).map(|own| own.1).collect();
        Reading { dump, vertices: draws.vertices - first, triangles: draws.triangles, doubts }
    }

    /// The index that the first vertex has: 0, unless those below the lowest named are not there.
    fn first_vertex(&self, files: &Files) -> usize {
        /// In sizes of the mesh, how far from it an unused vertex may lie.
        const FURTHEST: f32 = 4.0;
        let (lowest, positions) = (self.sample.lowest, self.columns[0].1);
        let has_room = |column: &Column| {
            column.offset - files.extent_at(column.offset).start >= lowest * column.stride
        };
        if !self.columns.iter().all(|(_, column)| has_room(column)) {
            return lowest;
        }
        let from_zero =
            Column { offset: positions.offset - lowest * positions.stride, ..positions };
        let reach = FURTHEST * size_of(positions, &files.bytes, &self.sample).unwrap_or(0.0);
        let at = |vertex: usize| from_zero.at(&files.bytes, vertex);
        let are_there = (0..lowest).all(|vertex| at(vertex).distance(at(lowest)) < reach);
        // Any bytes are integers in reach, and some formats count from 1.
        let counts_from_one = lowest == 1 && positions.is_integer() && !self.draws.names_zero;
        if are_there && !counts_from_one || self.draws.names_zero { 0 } else { lowest }
    }

    /// Columns that fit within one stride of each other are one stream.
    fn streams(&self, files: &Files, first: usize) -> Vec<VertexStream> {
        let mut groups: Vec<Vec<&(Semantic, Column)>> = Vec::new();
        for named @ (_, column) in &self.columns {
            let is_beside = |(_, other): &&(Semantic, Column)| {
                let end = column.bytes(1).end.max(other.bytes(1).end);
                other.stride == column.stride
                    && end - column.offset.min(other.offset) <= column.stride
            };
            match groups.iter_mut().find(|group| group.iter().all(is_beside)) {
                Some(group) => group.push(named),
                None => groups.push(vec![named]),
            }
        }
        let own_file = files.locate(self.columns[0].1.offset).0;
        let stream = |(nth, mut group): (usize, Vec<&(Semantic, Column)>)| {
            group.sort_by_key(|(_, column)| column.offset);
            let Column { offset: start, stride, .. } = group[0].1;
            let (file, offset) = files.locate(start - (self.sample.lowest - first) * stride);
            let field = |(semantic, column): &(Semantic, Column)| {
                Field::new(semantic.clone(), column.format, column.offset - start)
            };
            let file = (nth == 0 || file != own_file).then_some(file);
            VertexStream {
                file,
                offset,
                stride: Some(stride),
                fields: group.into_iter().map(field).collect(),
            }
        };
        groups.into_iter().enumerate().map(stream).collect()
    }
}
