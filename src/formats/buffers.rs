//! The buffers format: JSON that holds any buffer exactly, however broken.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::Mat4;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::{Problem, json};
use crate::mesh::{Attribute, Draw, DrawId, IndexType, MAX_VERTICES, Mesh, Scene, Topology, Vertices, within};
use crate::words::quoted;

const VERSION: u64 = 1;
const KEYS: [&str; 7] = ["name", "positions", "normals", "uvs", "transforms", "draws", "vertex_count"];

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    #[derive(Deserialize)]
    struct File {
        meshes: Vec<MeshIn>,
    }
    let file: File = json::read_versioned(bytes, VERSION)?;
    let stated = file.meshes.iter().filter_map(|mesh| mesh.vertex_count).fold(0, u64::saturating_add);
    within(stated, MAX_VERTICES, "vertices")?;
    let read = |(i, mesh): (usize, MeshIn)| mesh.into_mesh().map_err(|cause| format!("mesh {i}: {cause}"));
    Ok(Scene { meshes: file.meshes.into_iter().enumerate().map(read).collect::<Result<_, _>>()?, ..Scene::default() })
}

pub fn write(out: &mut dyn Write, meshes: &[Mesh]) -> io::Result<()> {
    #[derive(Serialize)]
    struct File<'a> {
        version: u64,
        meshes: Vec<MeshOut<'a>>,
    }
    json::write(out, &File { version: VERSION, meshes: meshes.iter().map(MeshOut).collect() })
}

/// For `#[serde(with)]`, where a document holds a mesh.
pub mod embedded {
    use super::*;

    pub fn serialize<S: Serializer>(mesh: &Mesh, serializer: S) -> Result<S::Ok, S::Error> {
        MeshOut(mesh).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Mesh, D::Error> {
        MeshIn::deserialize(deserializer)?.into_mesh().map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDraw<'a> {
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
    others: serde_json::Map<String, serde_json::Value>,
}

impl MeshIn {
    fn into_mesh(self) -> Result<Mesh, String> {
        let mut vertices = match (self.positions, self.vertex_count) {
            (Some(rows), _) => Vertices::at(rows.into_vectors("positions", None)?),
            (None, Some(count)) => {
                Vertices::unplaced(within(count, MAX_VERTICES, "vertices").map_err(|e| e.to_string())?)
            }
            (None, None) => return Err("it has no `positions`".into()),
        };
        let count = Some(vertices.len());
        vertices.normals = self.normals.map(|rows| rows.into_vectors("normals", count)).transpose()?;
        vertices.uvs = self.uvs.map(|rows| rows.into_vectors("uvs", count)).transpose()?;
        for (name, value) in self.others.into_iter().filter(|(_, value)| value.is_array()) {
            let rows = Rows::deserialize(value).map_err(|error| format!("{}: {error}", quoted(&name)))?;
            let width = rows.width.max(1);
            vertices.extras.push(Attribute { values: rows.into_values(&name, width, count)?, name, width });
        }

        let mut mesh = Mesh::new(self.name.unwrap_or_default(), vertices);
        let numbers = self.transforms.map(|rows| rows.into_values("transforms", 16, None)).transpose()?;
        mesh.transforms = numbers.unwrap_or_default().as_chunks().0.iter().map(Mat4::from_cols_array).collect();
        let mut shared = Vec::new();
        for (i, stored) in self.draws.into_iter().enumerate() {
            let mut buffer = None;
            if let Some(indices) = stored.indices {
                let highest = indices.iter().copied().max().unwrap_or(0);
                let index_type = stored.index_type.unwrap_or(IndexType::U16.holding(highest));
                if let Some(slot) = indices.iter().position(|&value| value > index_type.largest()) {
                    return Err(format!("draw {i}, slot {slot}: {} does not fit {index_type}", indices[slot]));
                }
                buffer = Some(mesh.add_buffer(index_type, indices.into_owned()));
            }
            shared.extend(stored.indices_of.filter(|_| buffer.is_none()).map(|owner| (i, owner)));
            let first = stored.first.unwrap_or(0);
            let base_vertex = stored.base_vertex.unwrap_or(0);
            let StoredDraw { topology, restart, count, .. } = stored;
            mesh.draws.push(Draw { topology, buffer, restart, first, count, base_vertex });
        }
        for (i, owner) in shared {
            let buffer = mesh.draws.get(owner.index()).and_then(|draw| draw.buffer);
            mesh.draws[i].buffer = Some(buffer.ok_or(format!("draw {i}: `indices_of` names no draw with indices"))?);
        }
        Ok(mesh)
    }
}

/// An array of numbers, or of equally long arrays of numbers.
#[derive(Default)]
struct Rows {
    /// 0 where the numbers are not in rows.
    width: usize,
    values: Vec<f32>,
}

impl Rows {
    fn into_values(self, name: &str, width: usize, count: Option<usize>) -> Result<Vec<f32>, String> {
        if ![0, width].contains(&self.width) || !self.values.len().is_multiple_of(width) {
            return Err(format!("each entry of {} must have {width} numbers", quoted(name)));
        }
        match count.filter(|&count| count * width != self.values.len()) {
            Some(count) => {
                Err(format!("{} has {} entries for {count} vertices", quoted(name), self.values.len() / width))
            }
            None => Ok(self.values),
        }
    }

    fn into_vectors<T: bytemuck::Pod>(self, name: &str, count: Option<usize>) -> Result<Vec<T>, String> {
        self.into_values(name, size_of::<T>() / 4, count).map(Vertices::vectors)
    }
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut rows = Self::default();
        deserializer.deserialize_seq(Level { rows: &mut rows, depth: 0 })?;
        Ok(rows)
    }
}

struct Level<'a> {
    rows: &'a mut Rows,
    depth: u8,
}

impl<'de> de::DeserializeSeed<'de> for Level<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if self.depth == 0 { "an array" } else { "a number, \"NaN\", \"Infinity\" or \"-Infinity\"" })
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.rows.values.push(value as f32);
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let value = text.parse().ok().filter(|value: &f64| !value.is_finite());
        let value = value.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))?;
        self.visit_f64(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if self.depth > 1 {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let start = self.rows.values.len();
        while items.next_element_seed(Level { rows: self.rows, depth: self.depth + 1 })?.is_some() {}
        let width = self.rows.values.len() - start;
        if self.depth == 1 && start == 0 {
            self.rows.width = width;
        }
        if self.depth == 1 && (width != self.rows.width || width == 0) {
            return Err(de::Error::custom(format!(
                "this entry has {width} numbers where the first has {}",
                self.rows.width
            )));
        }
        Ok(())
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
        if mesh.vertices.unplaced {
            map.serialize_entry("vertex_count", &mesh.vertices.len())?;
        }
        let standard = mesh.vertices.attributes().count() - mesh.vertices.extras.len();
        for (i, (name, width, values)) in mesh.vertices.attributes().enumerate() {
            let suffix = if i >= standard && KEYS.contains(&name) { "_attribute" } else { "" };
            map.serialize_entry(&format!("{name}{suffix}"), &RowsOut(width, values))?;
        }
        if !mesh.transforms.is_empty() {
            map.serialize_entry("transforms", &RowsOut(16, bytemuck::cast_slice(&mesh.transforms)))?;
        }
        let mut owners = vec![None; mesh.buffers.len()];
        let draws = mesh.numbered_draws().map(|(id, draw)| {
            let owner = draw.buffer.map(|buffer| *owners[buffer.index()].get_or_insert(id));
            StoredDraw {
                topology: draw.topology,
                index_type: mesh.buffer_of(draw).map(|buffer| buffer.index_type),
                indices: mesh.buffer_of(draw).filter(|_| owner == Some(id)).map(|buffer| Cow::from(&buffer.values)),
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

struct RowsOut<'a>(usize, &'a [f32]);
struct RowOut<'a>(&'a [f32]);
struct NumberOut(f32);

impl Serialize for RowsOut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.chunks(self.0).map(RowOut))
    }
}

impl Serialize for RowOut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().copied().map(NumberOut))
    }
}

impl Serialize for NumberOut {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f32::INFINITY => serializer.serialize_str("Infinity"),
            f32::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            value if value.is_nan() => serializer.serialize_str("NaN"),
            // A reader goes through f64. For the rare number that this would round differently, write all digits.
            value if value.abs() < 1e-20 && value != 0.0 => serializer.serialize_f64(value.into()),
            value => serializer.serialize_f32(value),
        }
    }
}
