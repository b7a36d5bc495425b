//! The buffers format: JSON that holds any buffer exactly, however broken.

mod rows;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use glam::Mat4;
use serde::de::{self, Deserializer};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use self::rows::{Rows, RowsOut};
use super::{Problem, Remainder, Scene, json};
use crate::mesh::{
    Attribute, Draw, DrawId, DrawOrigin, IndexType, MAX_VERTICES, Mesh, NameId, Semantic, Topology,
    VertexFormat, Vertices, within,
};
use crate::words::quoted;

/// Version 2 has formats that a reader of version 1 would round to 32-bit floats. Other files are
/// still version 1.
const VERSION: u64 = 2;
/// The keys of a mesh, which no other attribute can have.
pub const KEYS: [&str; 8] =
    ["name", "positions", "normals", "uvs", "formats", "transforms", "draws", "vertex_count"];

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    #[derive(Deserialize)]
    struct File {
        meshes: Vec<MeshIn>,
    }
    let file: File = json::read_versioned(bytes, VERSION)?;
    let stated =
        file.meshes.iter().filter_map(|mesh| mesh.vertex_count).fold(0, u64::saturating_add);
    within(stated, MAX_VERTICES, "vertices")?;
    let mut scene = Scene::default();
    for (i, mesh) in file.meshes.into_iter().enumerate() {
        let mesh = mesh
            .into_mesh(&mut scene.remainder)
            .map_err(|cause| cause.within(format_args!("mesh {i}")))?;
        scene.meshes.push(mesh);
    }
    Ok(scene)
}

pub fn write(out: &mut dyn Write, meshes: &[Mesh]) -> io::Result<()> {
    #[derive(Serialize)]
    struct File<'a> {
        version: u64,
        meshes: Vec<MeshOut<'a>>,
    }
    let fits_floats = meshes
        .iter()
        .flat_map(|mesh| mesh.vertices.attributes())
        .all(|own| own.format.fits_float32());
    json::write(
        out,
        &File {
            version: if fits_floats { 1 } else { VERSION },
            meshes: meshes.iter().map(MeshOut).collect(),
        },
    )
}

/// A mesh as it stands inside a document.
pub struct Embedded(pub Mesh);

impl Serialize for Embedded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        MeshOut(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Embedded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        MeshIn::deserialize(deserializer)?
            .into_mesh(&mut Remainder::default())
            .map(Self)
            .map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDraw<'a> {
    /// Text; a file of version 1 may have anything here.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Value>,
    topology: Topology,
    #[serde(skip_serializing_if = "Option::is_none")]
    index_type: Option<IndexType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    indices: Option<Cow<'a, [u32]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    indices_of: Option<DrawId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    restart: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base_vertex: Option<i32>,
}

#[derive(Deserialize)]
struct MeshIn {
    name: Option<String>,
    positions: Option<Rows>,
    vertex_count: Option<u64>,
    normals: Option<Rows>,
    uvs: Option<Rows>,
    transforms: Option<Rows>,
    draws: Vec<StoredDraw<'static>>,
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

impl MeshIn {
    fn vertices(&mut self, remainder: &mut Remainder) -> Result<Vertices, Problem> {
        let mut formats = HashMap::<String, VertexFormat>::new();
        let mut arrays = Vec::new();
        let standard = [(Semantic::Position, 3), (Semantic::Normal, 3), (Semantic::UVS, 2)];
        for ((semantic, width), rows) in
            standard.into_iter().zip([&mut self.positions, &mut self.normals, &mut self.uvs])
        {
            arrays.extend(rows.take().map(|rows| (semantic.to_string(), width, rows)));
        }
        for (name, value) in std::mem::take(&mut self.others) {
            let in_key = |error: serde_json::Error| Problem::from(error).within(quoted(&name));
            if value.is_array() {
                let rows = Rows::deserialize(value).map_err(in_key)?;
                arrays.push((name, rows.width.max(1), rows));
            } else if name == "formats" && value.is_object() {
                formats = HashMap::deserialize(value).map_err(in_key)?;
            } else if !value.is_null() {
                remainder.add(format!("the key {}", quoted(name)));
            }
        }

        let mut vertices = None;
        if arrays.first().is_none_or(|(name, ..)| name != "positions") {
            let count = self.vertex_count.ok_or("it has no `positions`")?;
            vertices = Some(Vertices::unplaced(within(count, MAX_VERTICES, "vertices")?));
        }
        for (name, width, rows) in arrays {
            let declared = formats.remove(&name);
            let semantic = Semantic::named(&name, declared.map_or(width, |format| format.width));
            let format = declared.unwrap_or_else(|| rows.likely_format(&semantic, width));
            let attribute = rows.to_attribute(semantic, format)?;
            let vertices = vertices.get_or_insert_with(|| Vertices::unplaced(attribute.len()));
            if attribute.len() != vertices.len() {
                let (name, entries) = (quoted(name), attribute.len());
                return Err(format!(
                    "{name} has {entries} entries for {} vertices",
                    vertices.len()
                )
                .into());
            }
            vertices.add(attribute);
        }
        match formats.into_keys().min() {
            Some(name) => {
                Err(format!("`formats` names {}, which is no attribute", quoted(name)).into())
            }
            None => Ok(vertices.unwrap_or_default()),
        }
    }

    fn into_mesh(mut self, remainder: &mut Remainder) -> Result<Mesh, Problem> {
        let vertices = self.vertices(remainder)?;
        let mut mesh = Mesh::new(self.name.unwrap_or_default(), vertices);
        if let Some(rows) = self.transforms {
            let matrices =
                rows.to_attribute(Semantic::Custom("transforms".into()), VertexFormat::floats(16))?;
            mesh.transforms = (0..matrices.len())
                .map(|nth| Mat4::from_cols_array(&matrices.floats(nth)))
                .collect();
        }
        let (mut shared, mut names) = (Vec::new(), Vec::<String>::new());
        for (i, stored) in self.draws.into_iter().enumerate() {
            let mut buffer = None;
            if let Some(indices) = stored.indices {
                let highest = indices.iter().copied().max().unwrap_or(0);
                let index_type = stored.index_type.unwrap_or(IndexType::U16.holding(highest));
                if let Some(slot) = indices.iter().position(|&value| value > index_type.largest()) {
                    return Err(format!(
                        "draw {i}, slot {slot}: {} does not fit {index_type}",
                        indices[slot]
                    )
                    .into());
                }
                buffer = Some(mesh.add_buffer(index_type, indices.into_owned()));
            }
            shared.extend(stored.indices_of.filter(|_| buffer.is_none()).map(|owner| (i, owner)));
            let first = stored.first.unwrap_or(0);
            let base_vertex = stored.base_vertex.unwrap_or(0);
            let StoredDraw { topology, restart, count, .. } = stored;
            let mut origin = DrawOrigin::default();
            if let Some(Value::String(name)) = stored.name {
                if names.last() != Some(&name) {
                    names.push(name);
                }
                origin.name = Some(NameId::new(names.len() - 1));
            }
            mesh.draws.push(Draw { topology, buffer, restart, first, count, base_vertex, origin });
        }
        mesh.draw_names = names.into();
        for (i, owner) in shared {
            let buffer = mesh.draws.get(owner.index()).and_then(|draw| draw.buffer);
            mesh.draws[i].buffer =
                Some(buffer.ok_or(format!("draw {i}: `indices_of` names no draw with indices"))?);
        }
        Ok(mesh)
    }
}

struct MeshOut<'a>(&'a Mesh);

impl Serialize for MeshOut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mesh = self.0;
        let mut map = serializer.serialize_map(None)?;
        if !mesh.name.is_empty() {
            map.serialize_entry("name", &mesh.name)?;
        }
        if !mesh.vertices.has_positions() {
            map.serialize_entry("vertex_count", &mesh.vertices.len())?;
        }
        let attributes = mesh.vertices.attributes();
        let is_plain = |own: &&Attribute| {
            own.format.is_float32()
                && own.semantic.usual_width(own.format.width) == own.format.width
        };
        let formats = BTreeMap::from_iter(
            attributes.iter().filter(|own| !is_plain(own)).map(|own| (own.name(), own.format)),
        );
        if !formats.is_empty() {
            map.serialize_entry("formats", &formats)?;
        }
        for attribute in attributes {
            map.serialize_entry(&attribute.name(), &RowsOut(attribute))?;
        }
        if !mesh.transforms.is_empty() {
            let matrices = Attribute::of_vectors(
                Semantic::Custom("transforms".into()),
                mesh.transforms.clone(),
            );
            map.serialize_entry("transforms", &RowsOut(&matrices))?;
        }
        let mut owners = vec![None; mesh.buffers.len()];
        let draws = mesh.numbered_draws().map(|(id, draw)| {
            let owner = draw.buffer.map(|buffer| *owners[buffer.index()].get_or_insert(id));
            StoredDraw {
                name: mesh.name_of(draw).map(Value::from),
                topology: draw.topology,
                index_type: mesh.buffer_of(draw).map(|buffer| buffer.index_type),
                indices: mesh
                    .buffer_of(draw)
                    .filter(|_| owner == Some(id))
                    .map(|buffer| Cow::from(&buffer.values)),
                indices_of: owner.filter(|&owner| owner != id),
                restart: draw.restart,
                first: Some(draw.first).filter(|&first| first != 0),
                count: draw.count,
                base_vertex: Some(draw.base_vertex).filter(|&base| base != 0),
            }
        });
        map.serialize_entry("draws", &Vec::from_iter(draws))?;
        map.end()
    }
}
