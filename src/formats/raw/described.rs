//! A `.bin` of interleaved vertices and then indices, with a `.bin.json` beside it that says where they are.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats::{Problem, file, json};
use crate::mesh::{Draw, IndexBuffer, IndexType, MAX_VERTICES, Mesh, Rebuild, Scene, Vertices, within};

const VERSION: u64 = 1;

/// Everything is little-endian, and every attribute is 32-bit floats. Offsets are in bytes.
#[derive(Serialize, Deserialize)]
struct Description {
    version: u64,
    byte_order: String,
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
    floats: usize,
}

#[derive(Serialize, Deserialize)]
struct BufferLayout {
    offset: usize,
    count: usize,
    index_type: IndexType,
}

pub fn sidecar_of(path: &Path) -> PathBuf {
    path.with_added_extension("json")
}

pub fn write_data(out: &mut dyn Write, meshes: &[Mesh]) -> io::Result<()> {
    for mesh in meshes {
        mesh.vertices.interleaved().try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
        for mut bytes in mesh.buffers.iter().map(|buffer| buffer.to_bytes()) {
            bytes.resize(bytes.len().next_multiple_of(4), 0);
            out.write_all(&bytes)?;
        }
    }
    Ok(())
}

pub fn write_description(out: &mut dyn Write, meshes: &[Mesh]) -> io::Result<()> {
    fn advance(offset: &mut usize, size: usize) -> usize {
        std::mem::replace(offset, *offset + size.next_multiple_of(4))
    }
    let mut end = 0;
    let layout = |mesh: &Mesh| {
        let mut within = 0;
        let attribute = |(name, floats, _): (&str, usize, _)| AttributeLayout {
            name: name.into(),
            offset: advance(&mut within, 4 * floats),
            floats,
        };
        MeshLayout {
            name: mesh.name.clone(),
            vertex_offset: advance(&mut end, mesh.vertices.len() * mesh.vertices.stride()),
            vertex_count: mesh.vertices.len(),
            stride: mesh.vertices.stride(),
            attributes: mesh.vertices.attributes().map(attribute).collect(),
            buffers: Vec::from_iter(mesh.buffers.iter().map(|buffer| BufferLayout {
                offset: advance(&mut end, buffer.byte_count()),
                count: buffer.values.len(),
                index_type: buffer.index_type,
            })),
            draws: mesh.draws.clone(),
        }
    };
    json::write(
        out,
        &Description { version: VERSION, byte_order: "little".into(), meshes: meshes.iter().map(layout).collect() },
    )
}

pub fn read(path: &Path) -> Result<Scene, Problem> {
    let sidecar = sidecar_of(path);
    if !sidecar.exists() {
        let example = format!("raw:vertices={},stride=12,indices=FILE,index_type=u16", path.display());
        return Err(format!("a raw dump does not say how it is laid out; open it as {example}").into());
    }
    let in_sidecar = |problem: Problem| Problem::from(problem.in_file(&sidecar).to_string());
    let description: Description = json::read_versioned(&file::read(&sidecar)?, VERSION).map_err(in_sidecar)?;
    let bytes = file::read(path)?;
    // The parts of a true description do not overlap, so together they are no larger than the file.
    let mut unclaimed = bytes.len();
    let mut part = |offset: usize, count: usize, size: usize| {
        let length = count.saturating_mul(size);
        unclaimed = unclaimed.checked_sub(length).ok_or("it is shorter than its description says")?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or("it is shorter than its description says")
    };
    let mut meshes = Vec::new();
    for layout in description.meshes {
        let rows = part(layout.vertex_offset, layout.vertex_count, layout.stride)?;
        let mut vertices = Vertices::unplaced(within(layout.vertex_count as u64, MAX_VERTICES, "vertices")?);
        let mut next = 0;
        for AttributeLayout { name, offset, floats } in layout.attributes {
            let end = offset.saturating_add(floats.saturating_mul(4));
            if floats == 0 || offset < std::mem::replace(&mut next, end) || end > layout.stride {
                return Err(in_sidecar("an attribute overlaps another or passes the stride".into()));
            }
            let numbers = rows.chunks(layout.stride).flat_map(|row| row[offset..end].as_chunks().0);
            let values = Vec::from_iter(numbers.map(|bytes| f32::from_le_bytes(*bytes)));
            match (name.as_str(), floats) {
                ("positions", 3) => (vertices.positions, vertices.unplaced) = (Vertices::vectors(values), false),
                ("normals", 3) => vertices.normals = Some(Vertices::vectors(values)),
                ("uvs", 2) => vertices.uvs = Some(Vertices::vectors(values)),
                _ => vertices.add_extra(&name, floats, values),
            }
        }
        let buffer = |b: &BufferLayout| {
            part(b.offset, b.count, b.index_type.bytes())
                .map(|bytes| IndexBuffer::from_bytes(b.index_type, bytes).into())
        };
        let rebuild = Rebuild {
            buffers: layout.buffers.iter().map(buffer).collect::<Result<_, _>>()?,
            draws: layout.draws,
            ..Rebuild::default()
        };
        rebuild
            .apply(meshes.push_mut(Mesh::new(layout.name, vertices)))
            .map_err(|_| in_sidecar("a draw names no buffer".into()))?;
    }
    Ok(Scene { meshes, files: vec![sidecar], ..Scene::default() })
}
