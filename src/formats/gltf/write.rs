//! Writes GLB, or glTF with its data embedded so that it is one file.

use std::io::{self, Write};
use std::sync::Arc;

use base64::Engine;
use glam::Mat4;
use serde_json::{Map, Value, json};

use super::{MODES, SHAPES};
use crate::assembly::pieces;
use crate::formats::code::identifier;
use crate::mesh::{Bounds, Draw, IndexBuffer, IndexType, Mesh, Texture, Topology};

const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const RESTART: &str = "EXT_mesh_primitive_restart";

/// Whether a node can have this transform: it must be a scale, a rotation and a move.
pub fn holds(transform: Mat4) -> bool {
    let (scale, rotation, translation) = transform.to_scale_rotation_translation();
    let rebuilt = Mat4::from_scale_rotation_translation(scale, rotation.normalize(), translation);
    rebuilt.abs_diff_eq(transform, 1e-5 * scale.abs().max_element())
}

/// The meshes must have finite attributes, unit normals and indices in range.
pub fn write(out: &mut dyn Write, meshes: &[Mesh], binary: bool) -> io::Result<()> {
    let mut writer = Writer::default();
    meshes.iter().for_each(|mesh| writer.mesh(mesh));
    let Writer { mut root, mut data, restarts, .. } = writer;
    data.resize(data.len().next_multiple_of(4), 0);
    root.insert("asset".into(), json!({"version": "2.0", "generator": "stripscope"}));
    if let Some(count) = root.get("nodes").and_then(Value::as_array).map(Vec::len) {
        root.extend([("scene".into(), json!(0)), ("scenes".into(), json!([{"nodes": Vec::from_iter(0..count)}]))]);
        let mut buffer = json!({"byteLength": data.len()});
        if !binary {
            let encoded = base64::engine::general_purpose::STANDARD.encode(&data);
            buffer["uri"] = format!("data:application/octet-stream;base64,{encoded}").into();
        }
        root.insert("buffers".into(), json!([buffer]));
    }
    if restarts {
        root.insert("extensionsUsed".into(), json!([RESTART]));
    }
    if !binary {
        return crate::formats::json::write(out, &root);
    }

    let mut text = serde_json::to_vec(&root)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunks = Vec::from_iter([(b"JSON", text), (b"BIN\0", data)].into_iter().filter(|chunk| !chunk.1.is_empty()));
    let length = u32::try_from(12 + chunks.iter().map(|chunk| 8 + chunk.1.len()).sum::<usize>());
    out.write_all(b"glTF\x02\0\0\0")?;
    out.write_all(&length.map_err(|_| io::Error::other("a GLB cannot be larger than 4 GiB"))?.to_le_bytes())?;
    chunks.iter().try_for_each(|(kind, bytes)| {
        [&(bytes.len() as u32).to_le_bytes(), *kind, &bytes[..]].iter().try_for_each(|part| out.write_all(part))
    })
}

#[derive(Default)]
struct Writer {
    root: Map<String, Value>,
    data: Vec<u8>,
    materials: Vec<Arc<Texture>>,
    restarts: bool,
}

impl Writer {
    /// Appends to one of the root's lists, which glTF wants absent rather than empty.
    fn add(&mut self, list: &str, entry: Value) -> usize {
        let list = self.root.entry(list).or_insert(json!([])).as_array_mut().expect("only lists are added");
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.data.len().next_multiple_of(4);
        self.data.resize(start, 0);
        self.data.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.add("bufferViews", view)
    }

    fn mesh(&mut self, mesh: &Mesh) {
        let draws =
            Vec::from_iter(mesh.draws.iter().map(|draw| (draw, whole_pieces(mesh, draw))).filter(|d| !d.1.is_empty()));
        if draws.is_empty() {
            return;
        }
        let mut shared = json!({"attributes": self.attributes(mesh)});
        if let Some(material) =
            mesh.texture.as_ref().filter(|_| mesh.vertices.uvs.is_some()).and_then(|t| self.material(t))
        {
            shared["material"] = material.into();
        }
        let (mut primitives, mut groups) = (Vec::new(), Vec::new());
        for (draw, pieces) in draws {
            shared["mode"] = json!(MODES.iter().position(|&mode| mode == draw.topology));
            if draw.buffer.is_none() && draw.base_vertex == 0 && pieces[0].len() == mesh.vertices.len() {
                primitives.push(shared.clone());
                continue;
            }
            // The largest value of a type is forbidden, so it must not be a vertex.
            let highest = pieces.iter().flatten().max().map_or(0, |highest| highest + 1);
            let index_type = mesh.buffer_of(draw).map_or(IndexType::U16, |buffer| buffer.index_type).holding(highest);
            let all = IndexBuffer { index_type, values: pieces.join(&index_type.largest()) };
            let view = self.view(all.to_bytes(), Some(INDICES));
            let mut accessor = |first: usize, count: usize| {
                let offset = first * index_type.bytes();
                let component = 5121 + 2 * index_type as u32;
                let accessor = json!({"bufferView": view, "byteOffset": offset, "componentType": component, "count": count, "type": "SCALAR"});
                self.add("accessors", accessor)
            };
            // Each piece is a primitive of its own for readers that lack the extension.
            let (start, mut first) = (primitives.len(), 0);
            for piece in &pieces {
                primitives.push_mut(shared.clone())["indices"] = accessor(first, piece.len()).into();
                first += piece.len() + 1;
            }
            if pieces.len() > 1 {
                groups.push(json!({"primitives": Vec::from_iter(start..primitives.len()), "indices": accessor(0, all.values.len())}));
            }
        }
        let mut entry = json!({"name": mesh.name, "primitives": primitives});
        if !groups.is_empty() {
            entry["extensions"] = json!({RESTART: {"primitiveGroups": groups}});
            self.restarts = true;
        }
        let index = self.add("meshes", entry);
        for &transform in mesh.placements() {
            let mut node = json!({"name": mesh.name, "mesh": index});
            if transform != Mat4::IDENTITY {
                let (scale, rotation, translation) = transform.to_scale_rotation_translation();
                node["scale"] = json!(scale);
                node["rotation"] = json!(rotation.normalize());
                node["translation"] = json!(translation);
            }
            self.add("nodes", node);
        }
    }

    fn attributes(&mut self, mesh: &Mesh) -> Map<String, Value> {
        let mut attributes = Map::new();
        for (name, width, values) in mesh.vertices.attributes() {
            let is_color = mesh.vertices.is_color(name);
            let name = match (name, width) {
                ("positions", _) => "POSITION".to_owned(),
                ("normals", _) => "NORMAL".into(),
                ("uvs", _) => "TEXCOORD_0".into(),
                ("TEXCOORD_1", 2) if mesh.vertices.uvs.is_some() => name.into(),
                _ if is_color => "COLOR_0".into(),
                _ => format!("_{}", identifier(name).to_uppercase()),
            };
            let bytes =
                values.iter().flat_map(|&value| if is_color { value.clamp(0.0, 1.0) } else { value }.to_le_bytes());
            let view = self.view(bytes, Some(VERTICES));
            let mut accessor = json!({"bufferView": view, "componentType": 5126, "count": mesh.vertices.len(), "type": SHAPES[width - 1]});
            if name == "POSITION" {
                let Bounds { min, max } = Bounds::around(mesh.vertices.positions.iter().copied());
                accessor["min"] = json!(min.as_dvec3());
                accessor["max"] = json!(max.as_dvec3());
            }
            attributes.insert(name, self.add("accessors", accessor).into());
        }
        attributes
    }

    fn material(&mut self, texture: &Arc<Texture>) -> Option<usize> {
        if let Some(known) = self.materials.iter().position(|other| other == texture) {
            return Some(known);
        }
        let format = image::guess_format(&texture.bytes).ok().filter(image::ImageFormat::reading_enabled)?;
        let view = self.view(texture.bytes.iter().copied(), None);
        let image = self.add("images", json!({"bufferView": view, "mimeType": format.to_mime_type()}));
        let index = self.add("textures", json!({"source": image}));
        self.materials.push(texture.clone());
        Some(self.add(
            "materials",
            json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}, "metallicFactor": 0}}),
        ))
    }
}

/// The vertex numbers of each piece that makes whole primitives. A list needs no restarts, so it is one piece.
fn whole_pieces(mesh: &Mesh, draw: &Draw) -> Vec<Vec<u32>> {
    let stream = mesh.stream(draw);
    let (least, is_list) = match draw.topology {
        Topology::Points => (1, true),
        Topology::Lines => (2, true),
        Topology::List => (3, true),
        Topology::LineStrip | Topology::LineLoop => (2, false),
        Topology::Strip | Topology::Fan => (3, false),
    };
    let whole = |slots: std::ops::Range<usize>| {
        let spare = if is_list { slots.len() % least } else { 0 };
        Vec::from_iter((slots.start..slots.end - spare).map(|slot| stream.vertex(slot)))
    };
    let pieces = Vec::from_iter(pieces(&stream).filter(|slots| slots.len() >= least).map(whole));
    if is_list && pieces.len() > 1 { vec![pieces.concat()] } else { pieces }
}
