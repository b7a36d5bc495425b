//! From a dump's description to its mesh. Only the described parts of its files are read.

use std::ops::Range;
use std::path::Path;

use super::cuts::{end_to_end, inline_strips};
use super::{Field, IndexData, LengthTable, Lengths, RawDump, VertexStream, index_buffer};
use crate::error::Error;
use crate::formats::file;
use crate::formats::{Problem, Scene};
use crate::mesh::{Draw, IndexBuffer, MAX_SLOTS, MAX_VERTICES, Mesh, Vertices, within};
use crate::words::{counted, grouped};

/// Each is a draw. No console's memory has room for as many.
const MOST_STRIPS: usize = 4_000_000;
/// Fields that overlap are copied out, so a short stride could ask for many times the file.
const MOST_COPIED_BYTES: usize = 1 << 30;

/// A dump, read.
#[derive(Debug)]
pub struct Dumped {
    /// Its inputs are left for the caller to record, who may know their checksums already.
    pub scene: Scene,
    /// The description with every count filled in.
    pub counted: RawDump,
    /// Why the vertices cannot be as described. They are read as far as they go, because the right
    /// description may yet be found.
    pub misfit: Option<Error>,
}

impl RawDump {
    pub fn read(&self) -> Result<Dumped, Error> {
        self.check()?;
        let mut dumped = Dumped { scene: Scene::default(), counted: self.clone(), misfit: None };
        let vertices = self.file_of(0).map(|_| self.read_vertices(&mut dumped)).transpose()?;
        let in_table = |table: &LengthTable, slots: usize| {
            self.read_lengths(table, slots).map_err(|problem| problem.in_file(&table.file))
        };
        let mut buffer = match &self.indices.file {
            Some(path) => {
                let counted_table = self.length_table().filter(|table| table.count.is_some());
                let lengths = counted_table.map(|table| in_table(table, 0)).transpose()?;
                let count = self.indices.count.or(lengths.map(|own| own.iter().sum()));
                Some(self.read_indices(path, count).map_err(|problem| problem.in_file(path))?)
            }
            None => None,
        };
        let vertex_count = vertices.as_ref().map_or(0, Vertices::len);
        let slots = buffer.as_ref().map_or(vertex_count, |buffer| buffer.values.len());
        let strips = match (&self.lengths, &buffer) {
            (Some(Lengths::Table(table)), _) => {
                let lengths = in_table(table, slots)?;
                let count = Some(lengths.len());
                dumped.counted.lengths =
                    Some(Lengths::Table(LengthTable { count, ..table.clone() }));
                Some(end_to_end(lengths).filter(|strip| !strip.is_empty()).collect())
            }
            (Some(Lengths::Inline), Some(buffer)) => {
                Some(Vec::from_iter(inline_strips(&buffer.values).take(MOST_STRIPS + 1)))
            }
            _ => None,
        };
        if let Some(strips) = &strips {
            let end = strips.last().map_or(0, |last| last.end);
            match &mut buffer {
                Some(buffer) if self.indices.count.is_none() => buffer.values.truncate(end),
                _ if end < slots => dumped.scene.notes.push(format!(
                    "The lengths cover {} of the {}. The rest are not drawn.",
                    grouped(end),
                    counted(slots, if buffer.is_some() { "index" } else { "vertex" })
                )),
                _ => {}
            }
        }
        dumped.counted.indices.count = buffer.as_ref().map(|buffer| buffer.values.len());
        dumped.scene.meshes.push(self.mesh(vertices, buffer, strips)?);
        Ok(dumped)
    }

    fn mesh(
        &self,
        vertices: Option<Vertices>,
        buffer: Option<IndexBuffer>,
        mut strips: Option<Vec<Range<usize>>>,
    ) -> Result<Mesh, Error> {
        let IndexData { index_type, restart, base_vertex, .. } = self.indices;
        let values = buffer.as_ref().map_or(&[][..], |buffer| &buffer.values);
        let vertices = vertices.unwrap_or_else(|| Vertices::implied_by(values, index_type));
        let (mut mesh, mut draw) = (Mesh::new("raw", vertices), Draw::new(self.topology));
        if let Some(buffer) = buffer {
            draw.buffer = Some(mesh.add_buffer(index_type, buffer.values));
            (draw.restart, draw.base_vertex) = (restart.value(index_type), base_vertex);
        }
        if let Some(flags) = mesh.attribute(&Field::flag()) {
            let (stream, rule) = (mesh.stream(&draw), self.declaration.flag);
            let is_set = |slot: usize| {
                let vertex = stream.vertex(slot) as usize;
                vertex < flags.len() && rule.is_set(flags.value(vertex, 0).as_f64() as i64 as u32)
            };
            let uncut = strips.unwrap_or_else(|| Vec::from_iter([stream.slots.clone()]));
            let there = |slots: Range<usize>| slots.start..slots.end.min(stream.available);
            strips =
                Some(uncut.into_iter().flat_map(|own| rule.strips(there(own), is_set)).collect());
        }
        let Some(strips) = strips else { return Ok(Mesh { draws: vec![draw], ..mesh }) };
        within(strips.len() as u64, MOST_STRIPS, "strips")?;
        within(strips.last().map_or(0, |last| last.end as u64), MAX_SLOTS, "indices in strips")?;
        mesh.draws = strips.into_iter().map(|slots| draw.over(slots)).collect();
        if mesh.draws.is_empty() {
            mesh.draws.push(draw.over(0..0));
        }
        Ok(mesh)
    }

    /// The bytes from `start` to the end of a file, and those up to whatever else follows in it.
    fn room(&self, path: &Path, start: usize) -> Result<(usize, usize), Problem> {
        let size = file::open(path)?.1 as usize;
        if start > size {
            return Err(format!("the offset {start} is past the file's {size} bytes").into());
        }
        let later = self.starts().filter(|&(file, offset)| file == path && offset > start);
        Ok((size - start, later.map(|(_, offset)| offset).fold(size, usize::min) - start))
    }

    fn read_vertices(&self, dumped: &mut Dumped) -> Result<Vertices, Error> {
        let streams = self.declaration.streams.iter().enumerate();
        let streams =
            Vec::from_iter(streams.filter_map(|(nth, own)| Some((self.file_of(nth)?, own))));
        let (mut count, mut before_next) = (self.count.unwrap_or(usize::MAX), usize::MAX);
        for &(path, stream) in &streams {
            let (all, free) = self.room(path, stream.offset).map_err(|own| own.in_file(path))?;
            if let Some(misfit) = misfit(stream, self.count, stream.room_in(all)) {
                dumped.misfit.get_or_insert(Problem::from(misfit).in_file(path));
            }
            count = count.min(stream.room_in(all));
            before_next = before_next.min(stream.room_in(free));
        }
        if self.count.is_none() {
            count = before_next;
        } else if count > before_next && dumped.misfit.is_none() {
            dumped.scene.notes.push(format!(
                "Only {} lie before the next buffer; the rest are read from its bytes.",
                counted(before_next, "vertex")
            ));
        }
        within(count as u64, MAX_VERTICES, "vertices")
            .map_err(|own| Error::from(own).in_file(streams[0].0))?;
        dumped.counted.count = Some(count);

        let mut vertices = Vertices::unplaced(count);
        let mut spare = 0;
        for (path, stream) in streams {
            let declared: usize = stream.fields.iter().map(|field| field.format.size()).sum();
            let read = || -> Result<_, Problem> {
                if !stream.is_tidy() {
                    within(
                        (count * declared) as u64,
                        MOST_COPIED_BYTES,
                        "bytes of overlapping fields",
                    )?;
                }
                let length = count.saturating_mul(stream.stride()).saturating_add(stream.extent());
                Ok(file::read_part(path, stream.offset..stream.offset.saturating_add(length))?)
            };
            let bytes = read().map_err(|problem| problem.in_file(path))?;
            for attribute in stream.attributes(bytes.into(), count, self.declaration.byte_order) {
                vertices.set(attribute);
            }
            spare = stream.stride().saturating_sub(declared).saturating_add(spare);
        }
        if spare > 0 {
            let spare = counted(spare, "byte");
            dumped.scene.remainder.add(format!("the undeclared {spare} of each vertex"));
        }
        Ok(vertices)
    }

    fn read_indices(&self, path: &Path, count: Option<usize>) -> Result<IndexBuffer, Problem> {
        let IndexData { offset, index_type, .. } = self.indices;
        let (all, free) = self.room(path, offset)?;
        let room = if count.is_some() { all } else { free } / index_type.bytes();
        let count = fitting(count, room, MAX_SLOTS / 3, "indices")?;
        let bytes = file::read_part(path, offset..offset + count * index_type.bytes())?;
        Ok(index_buffer(&bytes, index_type, self.index_order()))
    }

    /// As many as the table says it has, or else as cover `slots`.
    fn read_lengths(&self, table: &LengthTable, slots: usize) -> Result<Vec<usize>, Problem> {
        let (all, free) = self.room(&table.file, table.offset)?;
        let (width, stride) = (table.length_type.bytes(), table.stride());
        let room_in = |bytes: usize| bytes.checked_sub(width).map_or(0, |rest| rest / stride + 1);
        let count = match table.count {
            Some(_) => fitting(table.count, room_in(all), MOST_STRIPS, "lengths")?,
            None => room_in(free).min(slots).min(MOST_STRIPS),
        };
        let end = count.saturating_mul(stride).saturating_add(table.offset + width);
        let bytes = file::read_part(&table.file, table.offset..end)?;
        let packed =
            Vec::from_iter((0..count).flat_map(|nth| &bytes[nth * stride..][..width]).copied());
        let mut lengths = Vec::new();
        let mut covered = 0;
        for stored in index_buffer(&packed, table.length_type, self.index_order()).values {
            if table.count.is_none() && (stored == 0 || covered >= slots) {
                break;
            }
            lengths.push(stored as usize + table.add);
            covered += stored as usize + table.add;
        }
        Ok(lengths)
    }
}

fn too_many(count: usize, what: &str, room: usize) -> String {
    format!("{count} {what} are asked for, but only {room} fit")
}

fn misfit(stream: &VertexStream, asked: Option<usize>, room: usize) -> Option<String> {
    let stride = stream.stride();
    match stream.fields.iter().find(|field| field.bytes().end > stride) {
        Some(field) => Some(format!(
            "the stride of {stride} is less than the {} up to the end of the {}",
            counted(field.bytes().end, "byte"),
            field.key()
        )),
        None => asked.filter(|&count| count > room).map(|count| too_many(count, "vertices", room)),
    }
}

fn fitting(
    asked: Option<usize>,
    room: usize,
    limit: usize,
    what: &'static str,
) -> Result<usize, Problem> {
    match asked.unwrap_or(room) {
        count if count > room => Err(too_many(count, what, room).into()),
        count => Ok(within(count as u64, limit, what)?),
    }
}
