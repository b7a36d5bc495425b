//! A `.bin` of interleaved vertices and then indices, with a `.bin.json` beside it that says where
//! they are.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::formats::file::{self, Inputs};
use crate::formats::{Problem, Scene, json, output};
use crate::mesh::{
    Attribute, Draw, DrawOrigin, IndexBuffer, IndexType, MAX_VERTICES, Mesh, Rebuild, Semantic,
    VertexFormat, Vertices, within,
};

/// Version 1 has only 32-bit floats, and is still written for meshes that have nothing else.
const VERSION: u64 = 2;
/// Every attribute and buffer starts on a multiple of this, as graphics APIs ask.
const ALIGNMENT: usize = 4;

/// Everything is little-endian. Offsets are in bytes.
#[derive(Serialize, Deserialize)]
struct Description {
    version: u64,
    byte_order: String,
    /// Of the data, so that two files of different exports are never taken for a pair.
    crc32: Option<u32>,
    meshes: Vec<MeshLayout>,
}

#[derive(Serialize, Deserialize)]
struct MeshLayout {
    name: String,
    vertex_offset: usize,
    vertex_count: usize,
    stride: usize,
    attributes: Vec<AttributeLayout>,
    buffers: Vec<BufferLayout>,
    draws: Vec<Draw>,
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
pub fn write(path: &Path, meshes: &[Mesh]) -> Result<(), Error> {
    let mut hasher = crc32fast::Hasher::new();
    let data = output::stage(path, |out| {
        write_data(meshes, |bytes| {
            hasher.update(bytes);
            out.write_all(bytes)
        })
    })?;
    let describe = |out: &mut dyn Write| json::write(out, &describe(meshes, hasher.finalize()));
    output::commit([output::stage(&sidecar_of(path), describe)?, data])
}

pub fn write_data(
    meshes: &[Mesh],
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut row = Vec::new();
    for mesh in meshes {
        for vertex in 0..mesh.vertices.len() {
            row.clear();
            for attribute in mesh.vertices.attributes() {
                row.extend_from_slice(attribute.element(vertex));
                row.resize(row.len().next_multiple_of(ALIGNMENT), 0);
            }
            write(&row)?;
        }
        for mut bytes in mesh.buffers.iter().map(|buffer| buffer.to_bytes()) {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
            write(&bytes)?;
        }
    }
    Ok(())
}

fn describe(meshes: &[Mesh], checksum: u32) -> Description {
    fn advance(offset: &mut usize, size: usize) -> usize {
        std::mem::replace(offset, *offset + size.next_multiple_of(ALIGNMENT))
    }
    let mut end = 0;
    let layout = |mesh: &Mesh| {
        let mut stride = 0;
        let attributes =
            Vec::from_iter(mesh.vertices.attributes().iter().map(|attribute| AttributeLayout {
                name: attribute.name(),
                offset: advance(&mut stride, attribute.format.size()),
                format: Some(attribute.format),
                floats: attribute.format.is_float32().then_some(attribute.format.width),
            }));
        MeshLayout {
            name: mesh.name.clone(),
            vertex_offset: advance(&mut end, mesh.vertices.len() * stride),
            vertex_count: mesh.vertices.len(),
            stride,
            attributes,
            buffers: Vec::from_iter(mesh.buffers.iter().map(|buffer| BufferLayout {
                offset: advance(&mut end, buffer.byte_count()),
                count: buffer.values.len(),
                index_type: buffer.index_type,
            })),
            draws: mesh
                .draws
                .iter()
                .map(|&draw| Draw { origin: DrawOrigin::default(), ..draw })
                .collect(),
        }
    };
    let meshes = Vec::from_iter(meshes.iter().map(layout));
    let has_only_floats =
        meshes.iter().flat_map(|mesh| &mesh.attributes).all(|own| own.floats.is_some());
    let version = if has_only_floats { 1 } else { VERSION };
    Description { version, byte_order: "little".into(), crc32: Some(checksum), meshes }
}

pub fn read(path: &Path, inputs: &mut Inputs) -> Result<Scene, Problem> {
    let sidecar = sidecar_of(path);
    if !sidecar.exists() {
        let example =
            format!("raw:vertices={},stride=12,indices=FILE,index_type=u16", path.display());
        return Err(
            format!("a raw dump does not say how it is laid out; open it as {example}").into()
        );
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
    let mut part = |offset: usize, count: usize, size: usize| {
        let length = count.saturating_mul(size);
        let fits = length <= unclaimed && offset.saturating_add(length) <= bytes.len();
        unclaimed = unclaimed.saturating_sub(length);
        if fits {
            Ok(bytes.slice(offset..offset + length))
        } else {
            Err("it is shorter than its description says")
        }
    };
    let mut meshes = Vec::new();
    for layout in description.meshes {
        let rows = part(layout.vertex_offset, layout.vertex_count, layout.stride)?;
        let count = within(layout.vertex_count as u64, MAX_VERTICES, "vertices")?;
        let (mut vertices, mut next) = (Vertices::unplaced(count), 0);
        for AttributeLayout { name, offset, format, floats } in layout.attributes {
            let floats = floats.filter(|width| (1..=layout.stride / 4).contains(width));
            let attribute = format
                .or(floats.map(VertexFormat::floats))
                .filter(|_| offset >= next)
                .and_then(|format| {
                    Attribute::strided(
                        Semantic::named(&name, format.width),
                        format,
                        rows.clone(),
                        offset,
                        layout.stride,
                        count,
                    )
                });
            let attribute = attribute.ok_or_else(|| {
                in_sidecar("an attribute overlaps another or passes the stride".into())
            })?;
            next = offset + attribute.format.size();
            vertices.add(attribute);
        }
        let mut rebuild = Rebuild { draws: layout.draws, ..Rebuild::default() };
        for BufferLayout { offset, count, index_type } in layout.buffers {
            rebuild.buffers.push(
                IndexBuffer::from_bytes(index_type, &part(offset, count, index_type.bytes())?)
                    .into(),
            );
        }
        let mesh = meshes.push_mut(Mesh::new(layout.name, vertices));
        rebuild.apply(mesh).map_err(|_| in_sidecar("a draw names no buffer".into()))?;
    }
    Ok(Scene { meshes, ..Scene::default() })
}
