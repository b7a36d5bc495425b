//! Adds meshes that no glTF stands behind, each with a node for every placement.

use glam::Mat4;
use serde_json::{Map, Value, json};

use super::attributes::{name_of, needs_quantization};
use super::document::{Document, append};
use super::extensions::QUANTIZATION;
use super::nodes::parents;
use super::primitives::{Primitives, draws_something};
use super::schema::{as_index, items};
use crate::formats::export::Losses;
use crate::mesh::{Mesh, Semantic};

/// Whether a node can have this transform: it must be a scale, a rotation and a move.
pub fn node_can_have(transform: Mat4) -> bool {
    /// As a share of the scale; a few roundings of f32.
    const TOLERANCE: f32 = 1e-5;
    let (scale, rotation, translation) = transform.to_scale_rotation_translation();
    let rebuilt = Mat4::from_scale_rotation_translation(scale, rotation.normalize(), translation);
    rebuilt.abs_diff_eq(transform, TOLERANCE * scale.abs().max_element())
}

impl Document {
    /// The mesh must have been fitted to glTF.
    pub fn add_mesh(&mut self, mesh: &Mesh, losses: &mut Losses) {
        if !mesh.draws.iter().any(|draw| draws_something(mesh, draw)) {
            return losses
                .say("A mesh that draws nothing is left out, since glTF has no such thing.");
        }
        let attributes = self.add_attributes(mesh);
        let mut primitives = Primitives::default();
        for draw in &mesh.draws {
            let mut template = json!({"attributes": attributes, "mode": null});
            if let Some(material) = mesh.material_of(draw) {
                let has_uvs =
                    attributes.contains_key(&name_of(&Semantic::Uv(material.mapping.uv_set)));
                template["material"] = self.add_material(material, has_uvs, losses).into();
            }
            primitives.add_draw(self, mesh, draw, &template, losses);
        }
        let mut entry = json!({"name": mesh.name});
        primitives.store(self, &mut entry);
        let index = self.add("meshes", entry);
        for &transform in mesh.placements() {
            let mut node = json!({"name": mesh.name, "mesh": index});
            if transform != Mat4::IDENTITY {
                let (scale, rotation, translation) = transform.to_scale_rotation_translation();
                node["scale"] = json!(scale);
                node["rotation"] = json!(rotation.normalize());
                node["translation"] = json!(translation);
            }
            let node = self.add("nodes", node);
            append(self.default_scene(), "nodes", node.into());
        }
    }

    fn add_attributes(&mut self, mesh: &Mesh) -> Map<String, Value> {
        let mut attributes = Map::new();
        for attribute in mesh.vertices.attributes() {
            if needs_quantization(&attribute.semantic, attribute.format) {
                self.declare("extensionsUsed", QUANTIZATION);
                self.declare("extensionsRequired", QUANTIZATION);
            }
            attributes
                .insert(name_of(&attribute.semantic), self.add_attribute(attribute, None).into());
        }
        attributes
    }

    pub(super) fn default_scene(&mut self) -> &mut Value {
        let mut scene = as_index(&self.json["scene"]).unwrap_or(0);
        if !items(&self.json["scenes"]).get(scene).is_some_and(Value::is_object) {
            // With no scene, all that has no parent was shown. The caller adds the newest node.
            let mut parents = parents(&self.json["nodes"]);
            parents.pop();
            let roots = Vec::from_iter((0..parents.len()).filter(|&node| parents[node].is_none()));
            scene = self.add("scenes", json!({"nodes": roots}));
            self.json["scene"] = scene.into();
        }
        &mut self.json["scenes"][scene]
    }
}
