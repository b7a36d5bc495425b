//! Draws as the primitives of one glTF mesh.

use serde_json::{Value, json};

use super::document::{Document, INDEX_TARGET};
use super::extensions::{self, RESTART, RESTART_GROUPS, remove_key};
use super::schema::{DEFAULT_MODE, MODES, component_type};
use crate::formats::export::Losses;
use crate::mesh::{Draw, IndexBuffer, IndexType, Mesh, pieces};

#[derive(Default)]
pub struct Primitives {
    list: Vec<Value>,
    /// The groups of EXT_mesh_primitive_restart.
    groups: Vec<Value>,
}

/// The vertex numbers of each piece that makes whole primitives. A list needs no restarts, so it is
/// one piece.
fn whole_pieces(mesh: &Mesh, draw: &Draw) -> Vec<Vec<u32>> {
    let stream = mesh.stream(draw);
    let whole = |slots: std::ops::Range<usize>| {
        Vec::from_iter(
            (slots.start..slots.end - draw.topology.left_over(slots.len()))
                .map(|slot| stream.vertex(slot)),
        )
    };
    let pieces = Vec::from_iter(pieces(&stream).map(whole).filter(|piece| !piece.is_empty()));
    if draw.topology.is_list() && pieces.len() > 1 { vec![pieces.concat()] } else { pieces }
}

/// Whether a draw makes at least one point, line or triangle.
pub fn draws_something(mesh: &Mesh, draw: &Draw) -> bool {
    pieces(&mesh.stream(draw)).any(|slots| slots.len() >= draw.topology.corners())
}

impl Primitives {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn push(&mut self, primitive: Value) {
        self.list.push(primitive);
    }

    /// Makes the primitives from `first` on a restart group, whose other keys are those of `group`.
    pub fn group_from(&mut self, first: usize, mut group: Value) {
        group["primitives"] = json!(Vec::from_iter(first..self.list.len()));
        self.groups.push(group);
    }

    /// Adds a draw as one primitive or several, each of them `template` with its own mode and
    /// indices.
    pub fn add_draw(
        &mut self,
        document: &mut Document,
        mesh: &Mesh,
        draw: &Draw,
        template: &Value,
        losses: &mut Losses,
    ) {
        let mut pieces = whole_pieces(mesh, draw);
        let Some(highest) = pieces.iter().flatten().copied().max() else { return };
        let mut template = template.clone();
        let mode = MODES.iter().position(|&mode| mode == draw.topology);
        if mode != Some(DEFAULT_MODE) || template.get("mode").is_some() {
            template["mode"] = json!(mode);
        }
        if draw.buffer.is_none() && draw.base_vertex == 0 && pieces[0].len() == mesh.vertices.len()
        {
            remove_key(&mut template, "indices");
            return self.push(template);
        }
        if draw.buffer.is_none() {
            losses
                .say("glTF cannot draw part of its vertices unindexed, so such draws get indices.");
        } else if draw.base_vertex != 0 {
            losses.say("glTF has no base vertex, so it is added to the indices.");
        }

        // The largest value of a type is forbidden, so it must not be a vertex.
        let index_type = mesh
            .buffer_of(draw)
            .map_or(IndexType::U16, |buffer| buffer.index_type)
            .holding(highest + 1);
        let all = IndexBuffer { index_type, values: pieces.join(&index_type.largest()) };
        let view = document.add_view(all.to_bytes(), json!({"target": INDEX_TARGET}));
        if document.declares("extensionsUsed", RESTART) {
            pieces = vec![all.values.clone()];
        }
        let mut accessor = |first: usize, count: usize| {
            let mut accessor = json!({"bufferView": view, "byteOffset": first * index_type.bytes(),
                "count": count});
            (accessor["componentType"], accessor["type"]) =
                (json!(component_type(index_type.scalar())), json!("SCALAR"));
            json!(document.add("accessors", accessor))
        };
        // Each piece is a primitive of its own, for readers that lack the extension.
        let (first_primitive, mut first_slot) = (self.len(), 0);
        for piece in &pieces {
            template["indices"] = accessor(first_slot, piece.len());
            self.push(template.clone());
            first_slot += piece.len() + 1;
        }
        if pieces.len() > 1 && template.get("targets").is_some() {
            losses.say(format!(
                "{RESTART_GROUPS} allows no morph targets, so each strip that has \
                    them is a primitive."
            ));
        } else if pieces.len() > 1 {
            losses.say(format!(
                "Restarts use {RESTART_GROUPS}, with a primitive for each strip for readers that \
                 lack it. Those can outweigh what strips save; a stitched strip needs none."
            ));
            self.group_from(first_primitive, json!({"indices": accessor(0, all.values.len())}));
        }
    }

    /// Puts them into a glTF mesh, in place of any that it has.
    pub fn store(self, document: &mut Document, entry: &mut Value) {
        entry["primitives"] = self.list.into();
        if self.groups.is_empty() {
            return extensions::remove(entry, RESTART_GROUPS);
        }
        entry["extensions"][RESTART_GROUPS]["primitiveGroups"] = self.groups.into();
        document.declare("extensionsUsed", RESTART_GROUPS);
    }
}
