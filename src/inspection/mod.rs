//! A document, built: immutable, and shared by the window, reports and exports.

mod builder;
mod contestants;
pub mod diff;
mod editing;
mod load;
pub mod mesh_table;
mod repeats;
pub mod report;
pub mod tables;
mod views;

pub use builder::Builder;
pub use contestants::Contestants;
pub use editing::Mended;
pub use load::ReadDump;
pub use views::{MeshView, PartView};

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use glam::DMat4;
use rayon::prelude::*;

use crate::analysis::{Severity, Totals};
use crate::assembly::Api;
use crate::document::{Document, FrameOrigin, Part, Shared, Source};
use crate::error::Error;
use crate::formats::export::ExportPart;
use crate::formats::file::{Input, Inputs};
use crate::mesh::{Bounds, Draw, Material, MaterialId, Mesh, MeshId, PartId, Semantic};
use crate::progress::{Cancelled, Progress};

/// The texture that the user has chosen for a part, as the material that it wears in place of its
/// own.
#[derive(Clone, Debug)]
pub struct ChosenTexture {
    pub material: Result<Option<Arc<Material>>, Error>,
    inputs: Inputs,
}

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// The document that this was built from.
    pub document: Document,
    pub api: Option<Api>,
    pub parts: Vec<Arc<PartView>>,
    /// One for each part.
    pub textures: Vec<ChosenTexture>,
}

impl Inspection {
    pub fn meshes(&self) -> impl Iterator<Item = &Arc<MeshView>> {
        self.parts.iter().flat_map(|part| &part.meshes)
    }

    pub fn numbered_meshes(&self) -> impl Iterator<Item = (PartId, MeshId, &MeshView)> {
        self.parts.iter().enumerate().flat_map(|(part, built)| {
            let meshes = built.meshes.iter().enumerate();
            meshes.map(move |(mesh, view)| (PartId::new(part), MeshId::new(mesh), &**view))
        })
    }

    /// What a mesh is called in tables. It is never empty.
    pub fn label(&self, part: PartId, mesh: MeshId) -> String {
        let meshes = &self.parts[part.index()].meshes;
        let own = if self.parts.len() > 1 && meshes.len() == 1 {
            self.document.part(part).name.clone()
        } else {
            meshes[mesh.index()].mesh.label()
        };
        if own.is_empty() { format!("Mesh {mesh}") } else { own }
    }

    /// What the readers had to assume.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.parts.iter().flat_map(|part| part.notes.iter().cloned())
    }

    /// What the files have besides their meshes, in words.
    fn not_shown(&self) -> Vec<String> {
        self.parts.iter().flat_map(|part| part.remainder.items.iter().cloned()).collect()
    }

    fn captures(&self) -> impl Iterator<Item = &load::ReadCapture> {
        self.parts.iter().filter_map(|part| part.capture.as_deref())
    }

    /// Whether it has a capture's draws, which stand in no common space.
    pub fn has_capture(&self) -> bool {
        self.parts.iter().any(|part| part.capture.is_some())
    }

    /// Whether it has a capture of a program that takes the other winding for the front.
    pub fn is_wound_in_reverse(&self) -> bool {
        self.captures().any(|capture| capture.is_reversed)
    }

    /// The first mesh with an error or, failing that, a warning, among those that are diagnosed.
    pub fn most_wrong(&self) -> Option<(PartId, MeshId)> {
        let worst = |view: &MeshView| {
            let severities = view.diagnosed()?.findings.iter().map(|own| own.code.severity());
            severities.min().filter(|&own| own != Severity::Note)
        };
        let wrong = self
            .numbered_meshes()
            .filter_map(|(part, mesh, view)| Some((worst(view)?, part, mesh)));
        wrong.min().map(|(_, part, mesh)| (part, mesh))
    }

    /// `document` with the frames that have been replayed in place of their files.
    pub fn holding_frames(&self, mut document: Document) -> Document {
        for part in &mut document.parts {
            if let Source::Capture(capture) = &mut part.source
                && let Some(read) = self.captures().find(|own| own.origin == capture.origin)
            {
                capture.origin = FrameOrigin::Held(Shared(read.frame.clone()));
            }
        }
        document
    }

    /// A copy in which the other meshes are empty, so that each keeps its number.
    pub fn showing(&self, is_shown: impl Fn(PartId, MeshId) -> bool) -> Self {
        let empty = Arc::new(MeshView::new(Mesh::default(), None, false));
        let part = |(part, _, built): (PartId, _, &Arc<PartView>)| {
            let numbered = built.meshes.iter().enumerate();
            let shown =
                |(mesh, view)| if is_shown(part, MeshId::new(mesh)) { view } else { &empty };
            let meshes = numbered.map(shown).cloned().collect();
            Arc::new(PartView { meshes, ..PartView::default() })
        };
        Self { parts: self.numbered_parts().map(part).collect(), ..self.clone() }
    }

    /// A copy whose meshes are as they were before their layouts.
    pub fn without_layouts(&self) -> Self {
        let part = |built: &Arc<PartView>| {
            if built.rebuilds.is_empty() {
                return built.clone();
            }
            let view = |mesh: &Mesh| Arc::new(MeshView::new(mesh.clone(), self.api, false));
            let (meshes, remainder) =
                (built.base.iter().map(view).collect(), built.remainder.clone());
            Arc::new(PartView { meshes, remainder, ..PartView::default() })
        };
        Self { parts: self.parts.iter().map(part).collect(), ..self.clone() }
    }

    /// Works out the slower costs of every mesh.
    pub fn measure(&self, progress: &Progress) -> Result<(), Cancelled> {
        progress.begin("Measuring costs")?;
        Vec::from_iter(self.meshes())
            .par_iter()
            .try_for_each(|view| progress.check().map(|()| view.measure()))
    }

    pub fn totals(&self) -> Totals {
        self.parts.iter().map(|part| part.totals()).sum()
    }

    pub fn diagnose(&self) {
        _ = self.diagnose_watched(&Progress::default());
    }

    pub fn diagnose_watched(&self, progress: &Progress) -> Result<(), Cancelled> {
        Vec::from_iter(self.meshes())
            .par_iter()
            .try_for_each(|view| view.diagnose(progress).map(drop))
    }

    /// What went wrong without stopping the rest, part by part.
    pub fn problems(&self) -> impl Iterator<Item = &Error> {
        let of_parts =
            self.parts.iter().flat_map(|part| part.failure.iter().chain(&part.unapplied));
        of_parts.chain(self.textures.iter().filter_map(|texture| texture.material.as_ref().err()))
    }

    pub fn mesh(&self, part: PartId, mesh: MeshId) -> Option<&Arc<MeshView>> {
        self.parts.get(part.index())?.meshes.get(mesh.index())
    }

    pub fn chosen_material(&self, part: PartId) -> Option<&Arc<Material>> {
        self.textures[part.index()].material.as_ref().ok()?.as_ref()
    }

    /// What a draw of one of a part's meshes shows.
    pub fn material<'a>(
        &'a self,
        part: PartId,
        mesh: &'a Mesh,
        draw: &Draw,
    ) -> Option<&'a Arc<Material>> {
        self.chosen_material(part).or_else(|| mesh.material_of(draw))
    }

    /// Decodes the meshes' own images, and says which cannot be shown.
    pub fn decode_textures(&self) -> Vec<&Error> {
        let mut seen = HashSet::new();
        let textures = self
            .meshes()
            .flat_map(|view| view.mesh.used_materials())
            .filter_map(|own| own.texture.as_ref());
        let textures = Vec::from_iter(textures.filter(|texture| seen.insert(Arc::as_ptr(texture))));
        textures.into_par_iter().filter_map(|texture| texture.pixels().err()).collect()
    }

    /// Each `world_from_mesh` of one mesh of a part.
    pub fn placements<'a>(
        &self,
        part: PartId,
        mesh: &'a Mesh,
        seconds: f64,
    ) -> impl Iterator<Item = DMat4> + use<'a> {
        let world_from_part = self.document.part(part).placement.world_from_part(seconds);
        mesh.placements()
            .iter()
            .map(move |part_from_mesh| world_from_part * part_from_mesh.as_dmat4())
    }

    pub fn numbered_parts(&self) -> impl Iterator<Item = (PartId, &Part, &Arc<PartView>)> {
        self.document
            .parts
            .iter()
            .zip(&self.parts)
            .enumerate()
            .map(|(i, (part, view))| (PartId::new(i), part, view))
    }

    /// The meshes of the visible parts.
    pub fn visible(&self) -> impl Iterator<Item = (PartId, MeshId, &Arc<MeshView>)> {
        let parts = self.numbered_parts().filter(|(_, part, _)| part.visible);
        parts.flat_map(|(id, _, part)| {
            part.meshes.iter().enumerate().map(move |(i, view)| (id, MeshId::new(i), view))
        })
    }

    /// The box around what is visible, wide enough for whole orbits.
    pub fn bounds(&self) -> Bounds {
        let visible = self.numbered_parts().filter(|(_, part, _)| part.visible);
        visible.map(|(part, ..)| self.bounds_of(part)).fold(Bounds::EMPTY, Bounds::union)
    }

    pub fn bounds_of(&self, part: PartId) -> Bounds {
        let orbit = self.document.part(part).placement.orbit;
        let quarters = (1..4).filter(|_| orbit != 0.0).map(|nth| f64::from(nth) * 90.0 / orbit);
        let mut bounds = Bounds::EMPTY;
        for seconds in [0.0].into_iter().chain(quarters) {
            for view in &self.parts[part.index()].meshes {
                for world_from_mesh in self.placements(part, &view.mesh, seconds) {
                    bounds = bounds.union(view.framed.transformed(world_from_mesh.as_mat4()));
                }
            }
        }
        bounds
    }

    /// The attributes that an export can be asked to leave out. A morph target goes with the
    /// attribute that it moves.
    pub fn optional_attributes(&self) -> BTreeSet<Semantic> {
        let all = self
            .meshes()
            .flat_map(|view| view.mesh.vertices.attributes())
            .map(|attribute| &attribute.semantic);
        all.filter(|semantic| **semantic != Semantic::Position && !semantic.is_morph())
            .cloned()
            .collect()
    }

    /// One part, or all visible ones.
    fn chosen_parts(
        &self,
        only: Option<PartId>,
    ) -> impl Iterator<Item = (PartId, &Part, &Arc<PartView>)> {
        self.numbered_parts()
            .filter(move |&(id, part, _)| only.map_or(part.visible, |only| only == id))
    }

    /// Refuses one part, or all visible ones, if any is not what its document says. Output made of
    /// it would lack it.
    pub fn check_whole(&self, only: Option<PartId>, needs_textures: bool) -> Result<(), Error> {
        for (id, _, view) in self.chosen_parts(only) {
            let texture =
                self.textures[id.index()].material.as_ref().err().filter(|_| needs_textures);
            if let Some(problem) = view.failure.as_ref().or(view.unapplied.as_ref()).or(texture) {
                return Err(problem.clone());
            }
        }
        Ok(())
    }

    /// One part or one mesh of it, or all visible parts, placed and textured for export.
    pub fn export_parts(&self, only: Option<PartId>, alone: Option<MeshId>) -> Vec<ExportPart> {
        let export_part = |(id, part, view): (PartId, &Part, &Arc<PartView>)| {
            let mut meshes = Vec::new();
            let alone = alone.filter(|_| view.meshes.len() > 1);
            let chosen = alone.map_or(0..view.meshes.len(), |own| own.index()..own.index() + 1);
            for shown in &view.meshes[chosen] {
                let mesh =
                    meshes.push_mut(Mesh { draws: shown.stated.clone(), ..shown.mesh.clone() });
                if let Some(material) = self.chosen_material(id) {
                    mesh.materials = [material.clone()].into();
                    for draw in &mut mesh.draws {
                        draw.origin.material = Some(MaterialId(0));
                    }
                }
                if self.parts.len() > 1 && view.meshes.len() == 1 {
                    mesh.name = part.name.clone();
                }
            }
            let mut remainder = view.remainder.clone();
            if part.placement.moves() {
                remainder.add("the motion of parts");
            }
            let world_from_part = part.placement.world_from_part(0.0);
            ExportPart { meshes, world_from_part, remainder, alone }
        };
        self.chosen_parts(only).map(export_part).collect()
    }

    /// Every file that this was read from, images and a glTF's buffers included.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        (0..self.parts.len()).flat_map(|part| self.inputs_of(PartId::new(part)))
    }

    pub fn inputs_of(&self, part: PartId) -> impl Iterator<Item = &Input> {
        self.parts[part.index()].inputs.iter().chain(self.textures[part.index()].inputs.iter())
    }

    /// Whether writing to `path` would replace a file that this was read from.
    pub fn reads(&self, path: &Path) -> bool {
        self.inputs().any(|input| same_file::is_same_file(&input.path, path).unwrap_or(false))
    }
}
