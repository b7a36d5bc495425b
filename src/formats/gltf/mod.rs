//! glTF 2.0 and GLB. A file that was read keeps its [`Source`], and an export to glTF patches that.

mod alone;
mod attributes;
mod compressed;
mod data;
mod document;
mod edited;
mod extensions;
mod inventory;
mod materials;
mod meshes;
mod nodes;
mod patch;
mod primitives;
mod prune;
mod schema;
mod uri;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use attributes::{custom_name, is_standard, stored_as, with_legal_values};
use bytes::Bytes;
use data::Data;
pub use document::Document;
use materials::MaterialReader;
use meshes::Record;
pub use patch::patched;
use schema::{Root, items};
use serde::Deserialize;
use serde_json::Value;
pub use write::node_can_have;

use super::file::Inputs;
use super::scan::decoded;
use super::{Place, Problem, Remainder, Scene};
use crate::mesh::{ByteOrder, Nodes, Scalar};
use crate::words::{counted, full_path, quoted};

/// A file as it was read.
pub struct Source {
    path: PathBuf,
    /// Without the URIs of its buffers, which are in `data`.
    json: Value,
    data: Data,
    /// One for each mesh of the scene, in its order.
    records: Vec<Record>,
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&full_path(&self.path))
    }
}

pub fn read(bytes: Bytes, path: &Path, inputs: &mut Inputs) -> Result<Scene, Problem> {
    let (text, binary_chunk) =
        if bytes.starts_with(b"glTF") { chunks(&bytes)? } else { (bytes, None) };
    let text = decoded(&text);
    let text = text.strip_suffix(&[0]).unwrap_or(&text);
    let mut json: Value = serde_json::from_slice(text)?;
    check_version(&json)?;
    // Only the text can say on which line a fault is.
    let root = Root::deserialize(&json).or_else(|_| serde_json::from_slice(text))?;
    let data = Data::new(root, &mut json, binary_chunk, path, inputs);

    let mut scene = Scene::default();
    let materials =
        MaterialReader { json: &json, data: &data, path, inputs, notes: &mut scene.notes }.read();
    let mut records = Vec::new();
    let placements = nodes::placements(&data, &json, &mut scene.notes)?;
    let placed = placements.into_iter().zip(nodes::of_meshes(&data.root, &json));
    for (index, (transforms, nodes)) in placed.enumerate() {
        let transforms = if transforms == [glam::Mat4::IDENTITY] { Vec::new() } else { transforms };
        let own = meshes::read(&data, index, &mut scene)
            .map_err(|cause| cause.within(format_args!("mesh {index}")))?;
        let nodes = Arc::new(Nodes { has_siblings: own.len() > 1, ..nodes });
        for mut record in own {
            record.mesh.nodes = nodes.clone();
            data.spend(size_of_val(&transforms[..]))?;
            record.mesh.materials = materials.clone();
            scene
                .meshes
                .push(crate::mesh::Mesh { transforms: transforms.clone(), ..record.mesh.clone() });
            records.push(record);
        }
    }
    for name in data.root.extensions_required.iter().filter(|name| !extensions::is_applied(name)) {
        scene.notes.push(format!(
            "The file requires {}, which is not applied; the geometry opens without it.",
            quoted(name)
        ));
    }
    let mut seen = std::collections::HashSet::new();
    scene.notes.retain(|note| seen.insert(note.clone()));
    list_remainder(&json, &data.root, &mut scene.remainder);
    scene.remainder.gltf = Some(Arc::new(Source { path: path.into(), json, data, records }));
    Ok(scene)
}

fn check_version(json: &Value) -> Result<(), Problem> {
    let version = match &json["asset"]["version"] {
        Value::String(version) => version.clone(),
        Value::Number(version) => version.to_string(),
        // Version 1 could leave it out, and keeps its meshes by name.
        Value::Null if json["meshes"].is_object() => "1.0".into(),
        _ => return Err("it has no `asset` with a `version`, so this is no glTF".into()),
    };
    if version.starts_with('2') {
        return Ok(());
    }
    Err(Problem::unsupported(format!(
        "this is glTF version {}, and only version 2 opens",
        crate::words::printable(&version)
    )))
}

/// A GLB's JSON chunk and its binary chunk.
fn chunks(bytes: &Bytes) -> Result<(Bytes, Option<Bytes>), Problem> {
    let cut_short = |at: usize| {
        Problem::at(
            Place::Byte(at),
            format!("the file ends too early, after {} bytes", bytes.len()),
        )
    };
    let word = |at: usize| {
        let word = bytes.get(at..at + 4).ok_or_else(|| cut_short(at))?;
        Ok::<_, Problem>(Scalar::U32.read(word, ByteOrder::Little) as usize)
    };
    if word(4)? != 2 {
        let cause = format!("this is GLB version {}, and only version 2 opens", word(4)?);
        return Err(Problem { place: Some(Place::Byte(4)), ..Problem::unsupported(cause) });
    }
    let (length, mut at, mut chunks) = (word(8)?, 12, Vec::new());
    while at < length && chunks.len() < 2 {
        let end = (at + 8).saturating_add(word(at)?);
        chunks.push(bytes.slice_ref(bytes.get(at + 8..end).ok_or_else(|| cut_short(at))?));
        at = end;
    }
    Ok((chunks.first().ok_or_else(|| cut_short(12))?.clone(), chunks.get(1).cloned()))
}

/// Lists what the file has besides meshes and their materials.
fn list_remainder(json: &Value, root: &Root, remainder: &mut Remainder) {
    for (list, noun) in [("skins", "skin"), ("animations", "animation"), ("cameras", "camera")] {
        remainder.add_counted(items(&json[list]).len(), noun);
    }
    let is_more_than_a_place = |(node, entry): (&schema::Node, &Value)| {
        let mesh_name =
            node.mesh.and_then(|mesh| root.meshes.get(mesh)).map(|mesh| mesh.name.as_str());
        !node.children.is_empty()
            || entry["name"].as_str().is_some_and(|name| Some(name) != mesh_name)
    };
    if root.nodes.iter().zip(items(&json["nodes"])).any(is_more_than_a_place) {
        remainder.add_counted(root.nodes.len(), "node");
    }
    if root.scenes.len() > 1 {
        remainder.add(format!("the division into {}", counted(root.scenes.len(), "scene")));
    }
    let used: std::collections::HashSet<usize> = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .filter_map(|primitive| primitive.material)
        .collect();
    remainder.add_counted(
        (0..items(&json["materials"]).len()).filter(|own| !used.contains(own)).count(),
        "unused material",
    );
    if json["asset"].get("copyright").is_some() {
        remainder.add("the copyright notice");
    }
    if extensions::has_extras(json) {
        remainder.add("extras");
    }
    for name in root.extensions_used.iter().filter(|name| !extensions::is_applied(name)) {
        remainder.add(format!("the extension {}", quoted(name)));
    }
}
