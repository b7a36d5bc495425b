//! What has changed in one of our meshes since it was read from a glTF.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::attributes::with_legal_values;
use super::meshes::Record;
use crate::formats::export::{ExportOptions, Losses};
use crate::mesh::{Attribute, Draw, Material, MaterialHome, Mesh, PrimitiveId, Semantic, Vertices};
use crate::words::quoted;

/// One of our meshes, beside what it was when it was read.
pub struct Edited<'a> {
    pub record: &'a Record,
    pub mesh: &'a Mesh,
    /// The attributes that will be written.
    pub vertices: Vertices,
    /// Those of them that the source's accessors no longer hold.
    pub changed: BTreeSet<Semantic>,
    pub is_renumbered: bool,
    draws: HashMap<PrimitiveId, Vec<&'a Draw>>,
}

impl<'a> Edited<'a> {
    pub fn new(
        record: &'a Record,
        mesh: &'a Mesh,
        options: &ExportOptions,
        losses: &mut Losses,
    ) -> Self {
        let old = &record.mesh.vertices;
        let (mut vertices, mut changed) =
            (Vertices::unplaced(mesh.vertices.len()), BTreeSet::new());
        for attribute in
            mesh.vertices.attributes().iter().filter(|own| !options.leaves_out(&own.semantic))
        {
            let before = old.get(&attribute.semantic);
            if before == Some(attribute) && !record.is_draco {
                vertices.set(attribute.clone());
                continue;
            }
            // What was faulty in the source is no fault of the change, and stays as the author left
            // it.
            let is_legal = |own: &Attribute| {
                with_legal_values(own.clone(), &mut Losses::default()).as_ref() == Some(own)
            };
            let was_faulty = before.is_some_and(|before| !is_legal(before));
            let written = if was_faulty {
                Some(attribute.clone())
            } else {
                with_legal_values(attribute.clone(), losses)
            };
            if let Some(legal) = written {
                changed.insert(legal.semantic.clone());
                vertices.set(legal);
            }
        }
        drop_dependants(old, &mut vertices, losses);

        let mut draws = HashMap::<_, Vec<_>>::new();
        for draw in &mesh.draws {
            draws.entry(draw.origin.primitive.unwrap_or_default()).or_default().push(draw);
        }
        let is_renumbered =
            mesh.vertices.origins.is_some() && mesh.vertices.attributes() != old.attributes();
        Self { record, mesh, vertices, changed, is_renumbered, draws }
    }

    pub fn draws_of(&self, old: &Draw) -> &[&'a Draw] {
        old.origin
            .primitive
            .and_then(|primitive| self.draws.get(&primitive))
            .map_or(&[], Vec::as_slice)
    }

    /// Whether the source's indices and mode still say what this primitive draws.
    pub fn has_same_slots(&self, old: &Draw) -> bool {
        let [draw] = self.draws_of(old) else { return false };
        let (before, now) = (self.record.mesh.stream(old), self.mesh.stream(draw));
        let index_type = |mesh: &Mesh, draw| mesh.buffer_of(draw).map(|buffer| buffer.index_type);
        (draw.topology, now.restart, now.base_vertex) == (old.topology, before.restart, 0)
            && index_type(self.mesh, draw) == index_type(&self.record.mesh, old)
            && now.indices() == before.indices()
            && (draw.buffer.is_some()
                || now.slots == (0..self.vertices.len()) && now.slots == before.slots)
    }

    /// A material that the user has chosen in place of the primitive's own.
    pub fn chosen_material(&self, old: &Draw) -> Option<&Arc<Material>> {
        self.mesh
            .material_of(self.draws_of(old).first()?)
            .filter(|material| material.home != MaterialHome::Gltf)
    }

    pub fn is_untouched(&self) -> bool {
        let old = &self.record.mesh;
        self.changed.is_empty()
            && self.vertices.attributes().len() == old.vertices.attributes().len()
            && old
                .draws
                .iter()
                .all(|draw| self.has_same_slots(draw) && self.chosen_material(draw).is_none())
    }
}

/// Leaves out what glTF forbids once another attribute is gone.
fn drop_dependants(old: &Vertices, vertices: &mut Vertices, losses: &mut Losses) {
    let gone = Vec::from_iter(
        old.attributes().iter().map(|own| &own.semantic).filter(|own| vertices.get(own).is_none()),
    );
    fn depends_on(semantic: &Semantic, gone: &Semantic) -> bool {
        match (semantic, gone) {
            (Semantic::Uv(set), Semantic::Uv(earlier))
            | (Semantic::Color(set), Semantic::Color(earlier)) => earlier <= set,
            (
                Semantic::Joints(_) | Semantic::Weights(_),
                Semantic::Joints(_) | Semantic::Weights(_),
            ) => true,
            (Semantic::Morph { of, .. }, _) => **of == *gone || depends_on(of, gone),
            _ => false,
        }
    }
    vertices.retain(|attribute| {
        let is_orphan = gone.iter().any(|gone| depends_on(&attribute.semantic, gone));
        if is_orphan {
            losses.list("Left out with the attributes that they need", quoted(attribute.name()));
        }
        !is_orphan
    });
}
