//! Cuts a glTF down to one of its meshes, with the materials, skin and animation that it needs.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Source;
use super::extensions::{self, is_harmless, remove_key};
use super::nodes::parents;
use super::prune::{keep_named, visit};
use super::schema::{as_index, items};
use crate::formats::export::Losses;
use crate::words::counted;

/// Each list that meshes lead to with the places that name its entries, after the lists that hold
/// those places.
const LISTS: [(&str, &[&str]); 5] = [
    ("skins", &["nodes/*/skin"]),
    (
        "materials",
        &[
            "meshes/*/primitives/*/material",
            "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/material",
        ],
    ),
    (
        "textures",
        &[
            "materials/*/normalTexture/index",
            "materials/*/occlusionTexture/index",
            "materials/*/emissiveTexture/index",
            "materials/*/pbrMetallicRoughness/*/index",
            "materials/*/extensions/*/*/index",
        ],
    ),
    ("images", &["textures/*/source", "textures/*/extensions/*/source"]),
    ("samplers", &["textures/*/sampler"]),
];

impl Source {
    /// Whether we know every place in it that numbers a mesh or a material.
    pub fn can_be_cut_down(&self) -> bool {
        let numbers_them = |name: &str| ["KHR_animation_pointer", "MSFT_lod"].contains(&name);
        self.data.root.extensions_used.iter().all(|name| is_harmless(name) && !numbers_them(name))
    }
}

/// The nodes all stay, so that none changes its number.
pub fn keep_only(json: &mut Value, mesh: usize, losses: &mut Losses) {
    visit(json, "nodes/*", &mut |node| {
        if as_index(&node["mesh"]).is_some_and(|own| own != mesh) {
            for key in ["mesh", "skin", "weights"] {
                remove_key(node, key);
            }
            extensions::remove(node, "EXT_mesh_gpu_instancing");
        }
    });
    if items(&json["nodes"]).iter().all(|node| node.get("mesh").is_none()) {
        json["meshes"] = vec![json["meshes"][mesh].take()].into();
    } else {
        keep_named(json, "meshes", &["nodes/*/mesh"]);
    }
    for (list, places) in LISTS {
        keep_named(json, list, places);
    }
    keep_its_animation(json);
    losses.say(
        "The other meshes are left out, with the materials, skins and animation that only they need.",
    );
    let kept = items(&json["animations"]).len();
    if kept > 0 {
        losses.say(format!(
            "It keeps {}, as far as those move this mesh.",
            counted(kept, "animation")
        ));
    }
}

/// The nodes that have the mesh, the joints of its skins, and all above those.
fn moving_nodes(json: &Value) -> BTreeSet<usize> {
    let nodes = items(&json["nodes"]);
    let parents = parents(&json["nodes"]);
    let joints = items(&json["skins"]).iter().flat_map(|skin| items(&skin["joints"]));
    let holders = (0..nodes.len()).filter(|&node| nodes[node].get("mesh").is_some());
    let mut pending = Vec::from_iter(holders.chain(joints.filter_map(as_index)));
    let mut moving = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if moving.insert(node) {
            pending.extend(parents.get(node).copied().flatten());
        }
    }
    moving
}

fn keep_its_animation(json: &mut Value) {
    let moving = moving_nodes(json);
    let Some(Value::Array(mut animations)) = remove_key(json, "animations") else { return };
    let moves_it = |channel: &Value| match as_index(&channel["target"]["node"]) {
        Some(node) if channel["target"]["path"] == "weights" => {
            json["nodes"][node].get("mesh").is_some()
        }
        node => node.is_some_and(|node| moving.contains(&node)),
    };
    for animation in animations.iter_mut().filter(|animation| animation.is_object()) {
        let channels = items(&animation["channels"]).iter().filter(|&channel| moves_it(channel));
        animation["channels"] = channels.cloned().collect();
        keep_named(animation, "samplers", &["channels/*/sampler"]);
    }
    animations.retain(|animation| !items(&animation["channels"]).is_empty());
    if !animations.is_empty() {
        json["animations"] = animations.into();
    }
}
