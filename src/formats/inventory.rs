//! What a file holds besides its meshes, in a form that two files can be compared in: by names and
//! values, and not by their places in its lists.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DMat4;
use serde_json::Value;

use crate::mesh::{Draw, Mapping, MaterialHome, Mesh};

#[derive(Default)]
pub struct Inventory {
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    /// For each mesh, if the file has nodes to bind it.
    pub bindings: Vec<Binding>,
    /// Each node's parent.
    pub parents: BTreeMap<String, String>,
    /// What each channel holds while no animation drives it.
    pub at_rest: BTreeMap<Channel, Vec<f32>>,
    /// By the numbers of the file's materials.
    pub materials: Vec<MaterialDetails>,
    /// Its positions were rounded to a grid that their format does not show.
    pub is_draco: bool,
}

impl Inventory {
    /// None if the draw does not have one of the file's own materials.
    pub fn details_of(&self, mesh: &Mesh, draw: &Draw) -> Option<&MaterialDetails> {
        let details = self.materials.get(draw.origin.material?.index());
        details.filter(|_| mesh.material_of(draw).is_some_and(|own| own.home == MaterialHome::Gltf))
    }
}

/// What a material has besides its base colour.
#[derive(Default)]
pub struct MaterialDetails {
    /// Those that are not at their defaults, by their paths. An image stands as its checksum.
    pub properties: BTreeMap<String, Value>,
    /// Of all its textures, in the order of their keys.
    pub mappings: Vec<Mapping>,
}

/// What a mesh's nodes do to it.
#[derive(Clone, Default)]
pub struct Binding {
    pub nodes: Vec<String>,
    /// Its place among the skins.
    pub skin: Option<usize>,
    pub is_in_scene: bool,
    pub morph_weights: Vec<f32>,
}

pub struct Skin {
    pub name: String,
    /// In the order that vertices number them.
    pub joints: Vec<String>,
    /// How each joint, at rest, moves the mesh from where it is shown.
    pub poses: BTreeMap<String, DMat4>,
}

pub struct Animation {
    pub name: String,
    pub tracks: BTreeMap<Channel, Arc<Track>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channel {
    pub node: String,
    pub property: Property,
}

impl Channel {
    pub fn moves_its_node(&self) -> bool {
        match &self.property {
            Property::Rotation => true,
            Property::Other(path) => path == "translation" || path == "scale",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Rotation,
    /// Translation, scale, morph weights, or whatever an extension points at.
    Other(String),
}

#[derive(Default, PartialEq)]
pub struct Track {
    pub times: Vec<f32>,
    /// The same number of them for each time.
    pub values: Vec<f32>,
    pub is_stepped: bool,
}
