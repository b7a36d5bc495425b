//! A `.bin` of vertices and then indices, with a `.bin.json` beside it that says where they are.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::packed::{Frame, Packed};
use super::packing::Packing;
use super::{Field, VertexStream, index_buffer};
use crate::error::Error;
use crate::formats::file::{self, Inputs};
use crate::formats::{Problem, Scene, json, output};
use crate::mesh::{
    ByteOrder, Draw, DrawOrigin, IndexBuffer, IndexType, MAX_VERTICES, Mesh, Rebuild, Semantic,
    VertexFormat, Vertices, within,
};

/// Each file has the lowest that holds it: 1 has only 32-bit floats, 2 has any format, and 3 has
/// what a declaration can ask for.
const VERSION: u64 = 3;
/// Without a declaration, every buffer starts on a multiple of this, as graphics APIs ask.
const ALIGNMENT: usize = 4;

/// Offsets are in bytes.
#[derive(Serialize, Deserialize)]
struct Description {
    version: u64,
    byte_order: ByteOrder,
    /// Of the data, so that two files of different exports are never taken for a pair.
    crc32: Option<u32>,
    meshes: Vec<MeshLayout>,
}

#[derive(Serialize, Deserialize)]
struct MeshLayout {
    name: String,
    vertex_count: usize,
    #[serde(flatten)]
    first_stream: StreamLayout,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_streams: Vec<StreamLayout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions: Option<Frame>,
    buffers: Vec<BufferLayout>,
    /// For the program that loads the file. The draws say the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    lengths: Option<BufferLayout>,
    draws: Vec<Draw>,
}

#[derive(Serialize, Deserialize)]
struct StreamLayout {
    vertex_offset: usize,
    stride: usize,
    attributes: Vec<AttributeLayout>,
}

#[derive(Serialize, Deserialize)]
struct AttributeLayout {
    name: String,
    offset: usize,
    format: Option<VertexFormat>,
    /// The width of an attribute of 32-bit floats.
    #[serde(skip_serializing_if = "Option::is_none")]
    floats: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct BufferLayout {
    offset: usize,
    count: usize,
    index_type: IndexType,
}

pub fn is_description(bytes: &[u8]) -> bool {
    json::read_versioned::<Description>(bytes, VERSION).is_ok()
}

/// Through a link, a description belongs with the linked data, unless one stands beside the link.
pub fn sidecar_of(path: &Path) -> PathBuf {
    let beside = path.with_added_extension("json");
    if beside.symlink_metadata().is_ok() {
        beside
    } else {
        file::followed(path).with_added_extension("json")
    }
}

/// Both files are written before either is renamed. The description goes first, so that its
/// checksum tells if the data did not follow.
pub fn write(path: &Path, meshes: &[Packed], packing: Option<&Packing>) -> Result<(), Error> {
    let (mut hasher, mut layouts) = (crc32fast::Hasher::new(), Vec::new());
    let data = output::stage(path, |out| {
        let write = |bytes: &[u8]| {
            hasher.update(bytes);
            out.write_all(bytes)
        };
        DataWriter::new(packing, write).meshes(meshes).map(|written| layouts = written)
    })?;
    let mut attributes = layouts.iter().flat_map(|mesh| &mesh.first_stream.attributes);
    let plain_version = if attributes.all(|own| own.floats.is_some()) { 1 } else { 2 };
    let description = Description {
        version: packing.map_or(plain_version, |_| VERSION),
        byte_order: packing.map_or(ByteOrder::Little, |own| own.declaration.byte_order),
        crc32: Some(hasher.finalize()),
        meshes: layouts,
    };
    output::commit([output::stage(&sidecar_of(path), |out| json::write(out, &description))?, data])
}

pub fn write_data(
    out: &mut dyn Write,
    meshes: &[Packed],
    packing: Option<&Packing>,
) -> io::Result<()> {
    DataWriter::new(packing, |bytes: &[u8]| out.write_all(bytes)).meshes(meshes).map(drop)
}

/// Writes the data, and says where each part of it went.
struct DataWriter<W> {
    write: W,
    written: usize,
    order: ByteOrder,
    alignment: usize,
}

impl<W: FnMut(&[u8]) -> io::Result<()>> DataWriter<W> {
    fn new(packing: Option<&Packing>, write: W) -> Self {
        let order = packing.map_or(ByteOrder::Little, |own| own.declaration.byte_order);
        let alignment = packing.map_or(ALIGNMENT, |own| own.alignment.unwrap_or(1));
        Self { write, written: 0, order, alignment }
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len();
        (self.write)(bytes)
    }

    /// Pads up to where numbers of this size may start, which it returns.
    fn align(&mut self, size: usize) -> io::Result<usize> {
        let start = self.written.next_multiple_of(self.alignment.max(size));
        self.put(&vec![0; start - self.written]).map(|()| start)
    }

    fn meshes(mut self, meshes: &[Packed]) -> io::Result<Vec<MeshLayout>> {
        let layouts = meshes.iter().map(|mesh| self.mesh(mesh)).collect();
        self.align(1).and(layouts)
    }

    fn mesh(&mut self, packed: &Packed) -> io::Result<MeshLayout> {
        let Packed { mesh, streams, frame, lengths } = packed;
        let mut streams: Vec<_> =
            streams.iter().map(|own| self.stream(packed, own)).collect::<io::Result<_>>()?;
        Ok(MeshLayout {
            name: mesh.name.clone(),
            vertex_count: mesh.vertices.len(),
            first_stream: streams.remove(0),
            more_streams: streams,
            positions: *frame,
            buffers: mesh.buffers.iter().map(|own| self.buffer(own)).collect::<io::Result<_>>()?,
            lengths: lengths.as_ref().map(|own| self.buffer(own)).transpose()?,
            draws: mesh
                .draws
                .iter()
                .map(|&draw| Draw { origin: DrawOrigin::default(), ..draw })
                .collect(),
        })
    }

    fn stream(&mut self, packed: &Packed, stream: &VertexStream) -> io::Result<StreamLayout> {
        let (columns, mut row) = (packed.columns(stream), vec![0; stream.stride()]);
        let vertex_offset = self.align(stream.alignment().min(ALIGNMENT))?;
        for vertex in 0..packed.mesh.vertices.len() {
            for (field, values) in &columns {
                row[field.bytes()].copy_from_slice(values.element(vertex));
                if self.order == ByteOrder::Big {
                    field.format.swap_bytes(&mut row[field.offset..]);
                }
            }
            self.put(&row)?;
        }
        let attribute = |Field { semantic, format, offset }: &Field| AttributeLayout {
            name: semantic.to_string(),
            offset: *offset,
            format: Some(*format),
            floats: format.is_float32().then_some(format.width),
        };
        Ok(StreamLayout {
            vertex_offset,
            stride: row.len(),
            attributes: stream.fields.iter().map(attribute).collect(),
        })
    }

    fn buffer(&mut self, buffer: &IndexBuffer) -> io::Result<BufferLayout> {
        let (index_type, mut bytes) = (buffer.index_type, buffer.to_bytes());
        if self.order == ByteOrder::Big {
            bytes.chunks_exact_mut(index_type.bytes()).for_each(<[u8]>::reverse);
        }
        let offset = self.align(index_type.bytes())?;
        self.put(&bytes).map(|()| BufferLayout { offset, count: buffer.values.len(), index_type })
    }
}

impl StreamLayout {
    /// None unless its attributes lie side by side within the stride.
    fn declared(&self) -> Option<VertexStream> {
        let field = |AttributeLayout { name, offset, format, floats }: &AttributeLayout| {
            let floats = floats.filter(|width| (1..=self.stride / 4).contains(width));
            let format = format.or(floats.map(VertexFormat::floats))?;
            offset.checked_add(format.size())?;
            Some(Field::new(Semantic::named(name, format.width), format, *offset))
        };
        let fields = self.attributes.iter().map(field).collect::<Option<_>>()?;
        let stream = VertexStream { stride: Some(self.stride), fields, ..VertexStream::default() };
        stream.is_tidy().then_some(stream)
    }
}

pub fn read(path: &Path, inputs: &mut Inputs) -> Result<Scene, Problem> {
    let sidecar = sidecar_of(path);
    if !sidecar.exists() {
        return Err(Problem::unsupported(format!(
            "a raw dump does not say how it is laid out. {}",
            super::ADVICE
        )));
    }
    let in_sidecar = |problem: Problem| Problem::from(problem.in_file(&sidecar));
    let bytes = inputs.read(path)?;
    let description: Description =
        json::read_versioned(&inputs.read(&sidecar)?, VERSION).map_err(in_sidecar)?;
    if description.crc32.is_some_and(|checksum| checksum != crc32fast::hash(&bytes)) {
        return Err(in_sidecar(
            "it describes other data; if you changed that yourself, remove its `crc32`".into(),
        ));
    }
    // The parts of a true description do not overlap, so together they are no larger than the file.
    let mut unclaimed = bytes.len();
    let mut part = |offset: usize, count: usize, size: usize| -> Result<Bytes, &str> {
        let length = count.saturating_mul(size);
        let fits = length <= unclaimed && offset.saturating_add(length) <= bytes.len();
        unclaimed = unclaimed.saturating_sub(length);
        if fits {
            Ok(bytes.slice(offset..offset + length))
        } else {
            Err("it is shorter than its description says")
        }
    };
    let (mut meshes, order) = (Vec::new(), description.byte_order);
    for layout in description.meshes {
        let count = within(layout.vertex_count as u64, MAX_VERTICES, "vertices")?;
        let mut vertices = Vertices::unplaced(count);
        for stream in [&layout.first_stream].into_iter().chain(&layout.more_streams) {
            let rows = part(stream.vertex_offset, count, stream.stride)?;
            let stream = stream.declared().ok_or_else(|| {
                in_sidecar("an attribute overlaps another or passes the stride".into())
            })?;
            for attribute in stream.attributes(rows, count, order) {
                vertices.add(attribute);
            }
        }
        let mut rebuild = Rebuild { draws: layout.draws, ..Rebuild::default() };
        for BufferLayout { offset, count, index_type } in layout.buffers {
            let bytes = part(offset, count, index_type.bytes())?;
            rebuild.buffers.push(index_buffer(&bytes, index_type, order).into());
        }
        let mesh = meshes.push_mut(Mesh::new(layout.name, vertices));
        mesh.transforms.extend(layout.positions.map(Frame::transform));
        rebuild.apply(mesh).map_err(|_| in_sidecar("a draw names no buffer".into()))?;
    }
    Ok(Scene { meshes, ..Scene::default() })
}
