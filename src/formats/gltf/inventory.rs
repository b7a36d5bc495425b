//! A glTF's skins, animations and materials as an [`Inventory`].

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::{Value, json};

use super::extensions::for_each_member;
use super::materials::{image_of, mapping};
use super::schema::{as_index, items};
use super::{Source, nodes, uri};
use crate::formats::file::Inputs;
use crate::formats::inventory::{
    Animation, Binding, Channel, Inventory, MaterialDetails, Property, Skin, Track,
};

/// A property that is written out at its default says the same as one that is left out.
fn default_of(key: &str) -> Option<Value> {
    Some(match key {
        "metallicFactor" | "roughnessFactor" | "scale" | "strength" | "specularFactor"
        | "glossinessFactor" | "emissiveStrength" => json!(1.0),
        "texCoord"
        | "transmissionFactor"
        | "clearcoatFactor"
        | "clearcoatRoughnessFactor"
        | "sheenRoughnessFactor"
        | "thicknessFactor" => json!(0.0),
        "emissiveFactor" | "sheenColorFactor" => json!([0.0, 0.0, 0.0]),
        "specularColorFactor" | "attenuationColor" => json!([1.0, 1.0, 1.0]),
        "ior" => json!(1.5),
        _ => return None,
    })
}

/// `1` and `1.0` are the same number.
fn as_floats(value: &Value) -> Value {
    match value {
        Value::Array(entries) => entries.iter().map(as_floats).collect(),
        Value::Number(number) => json!(number.as_f64()),
        other => other.clone(),
    }
}

/// What a `Material` has of its own, and what changes no picture. The uvs show a texture transform.
const COMPARED_ELSEWHERE: [&str; 8] = [
    "name",
    "extras",
    "baseColorFactor",
    "baseColorTexture",
    "alphaMode",
    "alphaCutoff",
    "doubleSided",
    "KHR_texture_transform",
];

struct Reader<'a> {
    source: &'a Source,
    /// What each node is known by.
    nodes: Vec<String>,
    /// What the morph weights of each node are known by. A quantiser moves a mesh to a new node.
    morphs: Vec<String>,
    checksums: HashMap<usize, Value>,
    /// By the numbers of its two accessors and its interpolation.
    tracks: HashMap<String, Arc<Track>>,
}

impl Source {
    pub fn inventory(&self) -> Inventory {
        let (checksums, tracks) = Default::default();
        let names = nodes::inherited_names(&self.json);
        let morphs = self.data.root.nodes.iter().zip(names).map(|(node, name)| {
            name.map_or_else(|| format!("mesh {}", node.mesh.unwrap_or_default()), String::from)
        });
        let (nodes, morphs) = (node_names(&self.json), morphs.collect());
        let mut reader = Reader { source: self, nodes, morphs, checksums, tracks };
        let numbered = |list: &str| items(&self.json[list]).iter().enumerate();
        let worlds = nodes::worlds(&self.data.root);
        let skin = |(nth, skin): (usize, &Value)| {
            let joints = Vec::from_iter(items(&skin["joints"]).iter().map(|own| reader.node(own)));
            let poses = joints.iter().cloned().zip(nodes::poses(&self.data, skin, &worlds));
            Skin { name: name_of(skin, nth), poses: poses.collect(), joints }
        };
        let parents = reader.nodes.iter().zip(nodes::parents(&self.json["nodes"]));
        let parents =
            parents.filter_map(|(own, parent)| Some((own.clone(), reader.nodes[parent?].clone())));
        Inventory {
            skins: numbered("skins").map(skin).collect(),
            parents: parents.collect(),
            bindings: reader.bindings(),
            at_rest: reader.at_rest(),
            animations: numbered("animations")
                .map(|(nth, own)| reader.animation(own, nth))
                .collect(),
            materials: numbered("materials").map(|(_, own)| reader.material(own)).collect(),
            is_draco: self.records.iter().any(|record| record.is_draco),
        }
    }
}

fn name_of(entry: &Value, number: usize) -> String {
    entry["name"].as_str().filter(|name| !name.is_empty()).map_or(number.to_string(), String::from)
}

/// Optimisers renumber nodes and keep the order of joints, so an unnamed joint goes by that.
fn node_names(json: &Value) -> Vec<String> {
    let nodes = items(&json["nodes"]);
    let mut names = Vec::from_iter((0..nodes.len()).map(|node| format!("node {node}")));
    for skin in items(&json["skins"]).iter().rev() {
        for (nth, joint) in items(&skin["joints"]).iter().enumerate() {
            if let Some(name) = as_index(joint).and_then(|joint| names.get_mut(joint)) {
                *name = format!("joint {nth}");
            }
        }
    }
    let mut uses = HashMap::<String, usize>::new();
    for (name, node) in names.iter_mut().zip(nodes) {
        if let Some(own) = node["name"].as_str().filter(|own| !own.is_empty()) {
            *name = own.into();
        }
        let earlier = uses.entry(name.clone()).and_modify(|uses| *uses += 1).or_default();
        if *earlier > 0 {
            *name += &format!(" ({earlier})");
        }
    }
    names
}

impl Reader<'_> {
    fn node(&self, number: &Value) -> String {
        as_index(number).and_then(|node| self.nodes.get(node)).cloned().unwrap_or_default()
    }

    fn channel(&self, node: Option<usize>, path: &str) -> Channel {
        let names = if path == "weights" { &self.morphs } else { &self.nodes };
        Channel {
            node: node.and_then(|node| names.get(node)).cloned().unwrap_or_default(),
            property: if path == "rotation" {
                Property::Rotation
            } else {
                Property::Other(path.into())
            },
        }
    }

    fn morph_weights(&self, node: usize) -> Vec<f64> {
        let json = &self.source.json;
        let of_mesh =
            self.source.data.root.nodes[node].mesh.map(|own| &json["meshes"][own]["weights"]);
        let weights = json["nodes"][node].get("weights").or(of_mesh).map_or(&[][..], items);
        weights.iter().filter_map(Value::as_f64).collect()
    }

    fn bindings(&self) -> Vec<Binding> {
        let Source { json, data, records, .. } = self.source;
        let (root, shown) = (&data.root, nodes::in_default_scene(&data.root));
        let mut bindings = vec![Binding::default(); root.meshes.len()];
        for (index, node) in root.nodes.iter().enumerate() {
            let Some(binding) = node.mesh.and_then(|mesh| bindings.get_mut(mesh)) else { continue };
            if binding.nodes.is_empty() {
                binding.morph_weights =
                    self.morph_weights(index).iter().map(|&own| own as f32).collect();
            }
            binding.nodes.push(self.nodes[index].clone());
            binding.skin = binding.skin.or(as_index(&json["nodes"][index]["skin"]));
            binding.is_in_scene |= shown.contains(&index);
        }
        records.iter().map(|record| bindings[record.gltf_mesh].clone()).collect()
    }

    fn at_rest(&self) -> BTreeMap<Channel, Vec<f32>> {
        let mut at_rest = BTreeMap::new();
        for (index, node) in self.source.data.root.nodes.iter().enumerate() {
            for (path, values) in [
                ("rotation", node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]).to_vec()),
                ("translation", node.translation.to_vec()),
                ("scale", node.scale.unwrap_or([1.0; 3]).to_vec()),
                ("weights", self.morph_weights(index)),
            ] {
                if path != "weights" || node.mesh.is_some() {
                    let values = values.into_iter().map(|value| value as f32).collect();
                    at_rest.insert(self.channel(Some(index), path), values);
                }
            }
        }
        at_rest
    }

    fn animation(&mut self, entry: &Value, number: usize) -> Animation {
        let mut tracks = BTreeMap::new();
        for channel in items(&entry["channels"]) {
            let target = &channel["target"];
            let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
            let path = pointer.or(target["path"].as_str()).unwrap_or_default();
            let sampler = as_index(&channel["sampler"]).map(|own| &entry["samplers"][own]);
            let track = self.track(sampler.unwrap_or(&Value::Null));
            tracks.insert(self.channel(as_index(&target["node"]), path), track);
        }
        Animation { name: name_of(entry, number), tracks }
    }

    /// One that cannot be read is empty.
    fn track(&mut self, sampler: &Value) -> Arc<Track> {
        let numbers = |key: &str| {
            let accessor = self.source.data.attribute(as_index(&sampler[key])?, &[]).ok()?;
            self.source.data.spend(4 * accessor.len() * accessor.format.width).ok()?;
            Some(Vec::from_iter(accessor.values().map(|value| value.as_f32())))
        };
        let read = || {
            let (times, mut values) = (numbers("input")?, numbers("output")?);
            if sampler["interpolation"] == "CUBICSPLINE" {
                // Each value stands between its two tangents.
                let width = values.len().checked_div(3 * times.len()).filter(|&own| own > 0)?;
                values = values.chunks(width).skip(1).step_by(3).flatten().copied().collect();
            }
            Some(Track { times, values, is_stepped: sampler["interpolation"] == "STEP" })
        };
        let track = self.tracks.entry(sampler.to_string());
        track.or_insert_with(|| Arc::new(read().unwrap_or_default())).clone()
    }

    fn material(&mut self, entry: &Value) -> MaterialDetails {
        let (mut properties, mut mappings) = (BTreeMap::new(), BTreeMap::new());
        self.flatten(entry, "", &mut properties);
        for_each_member(entry, &mut |key, info| {
            if key.ends_with("Texture") {
                mappings.insert(key, mapping(info, &Value::Null));
            }
        });
        MaterialDetails { properties, mappings: mappings.into_values().collect() }
    }

    fn flatten(&mut self, owner: &Value, path: &str, properties: &mut BTreeMap<String, Value>) {
        let members = owner.as_object().into_iter().flatten();
        for (key, value) in members.filter(|(key, _)| !COMPARED_ELSEWHERE.contains(&key.as_str())) {
            let is_a_group = ["extensions", "pbrMetallicRoughness"].contains(&key.as_str());
            let own = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            match value {
                Value::Object(_) if is_a_group => self.flatten(value, path, properties),
                Value::Object(_) if key == "KHR_materials_unlit" => {
                    _ = properties.insert(own, true.into())
                }
                Value::Object(_) => self.flatten(value, &own, properties),
                _ if key == "index" => _ = properties.insert(path.into(), self.checksum(value)),
                _ if default_of(key) == Some(as_floats(value)) => {}
                _ => _ = properties.insert(own, as_floats(value)),
            }
        }
    }

    /// Of a texture's image; its name if it cannot be read.
    fn checksum(&mut self, texture: &Value) -> Value {
        let Source { json, data, path, .. } = self.source;
        let image = as_index(texture).and_then(|texture| image_of(&json["textures"][texture]));
        let Some(index) = image else { return Value::Null };
        let image = &json["images"][index];
        let sum = || {
            let bytes = match image["uri"].as_str() {
                Some(uri) => uri::fetch(path, uri, &mut Inputs::default()).ok(),
                None => as_index(&image["bufferView"]).and_then(|view| data.view(view).ok()),
            };
            bytes.map_or(image["uri"].clone(), |own| crc32fast::hash(&own).to_string().into())
        };
        self.checksums.entry(index).or_insert_with(sum).clone()
    }
}
