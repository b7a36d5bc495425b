//! A document, built: immutable, and shared by the window, reports and exports.

mod builder;
mod editing;
mod load;
pub mod report;
pub mod tables;
mod views;

pub use builder::Builder;
pub use views::{MeshView, PartView};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DMat4;
use rayon::prelude::*;

use crate::analysis::Totals;
use crate::assembly::Api;
use crate::document::{Document, Part, TextureChoice};
use crate::error::Error;
use crate::mesh::{Bounds, Mesh, MeshId, PartId, Scene, Texture};

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// The document that this was built from.
    pub document: Document,
    pub api: Option<Api>,
    pub parts: Vec<Arc<PartView>>,
    /// For each part, the image that the user has chosen for it.
    pub textures: Vec<Result<Option<Arc<Texture>>, Error>>,
}

impl Inspection {
    pub fn meshes(&self) -> impl Iterator<Item = &Arc<MeshView>> {
        self.parts.iter().flat_map(|part| &part.meshes)
    }

    pub fn totals(&self) -> Totals {
        self.parts.iter().map(|part| part.totals()).sum()
    }

    pub fn diagnose(&self) {
        Vec::from_iter(self.meshes()).par_iter().for_each(|view| _ = view.diagnosis());
    }

    /// What went wrong without stopping the rest, part by part.
    pub fn problems(&self) -> impl Iterator<Item = &Error> {
        let of_parts = self.parts.iter().flat_map(|part| part.failure.iter().chain(&part.unapplied));
        of_parts.chain(self.textures.iter().filter_map(|texture| texture.as_ref().err()))
    }

    pub fn mesh(&self, part: PartId, mesh: MeshId) -> Option<&Arc<MeshView>> {
        self.parts.get(part.index())?.meshes.get(mesh.index())
    }

    pub fn texture(&self, part: PartId, mesh: &Mesh) -> Option<Arc<Texture>> {
        match self.document.part(part).texture {
            TextureChoice::Own => mesh.texture.clone(),
            _ => self.textures[part.index()].clone().ok().flatten(),
        }
    }

    /// Decodes the meshes' own images, and says which cannot be shown.
    pub fn decode_textures(&self) -> impl Iterator<Item = &Error> {
        self.meshes().filter_map(|view| view.mesh.texture.as_ref()?.pixels().err())
    }

    /// Each `world_from_mesh` of one mesh of a part.
    pub fn placements<'a>(&self, part: PartId, mesh: &'a Mesh, seconds: f64) -> impl Iterator<Item = DMat4> + use<'a> {
        let world_from_part = self.document.part(part).placement.world_from_part(seconds);
        mesh.placements().iter().map(move |part_from_mesh| world_from_part * part_from_mesh.as_dmat4())
    }

    pub fn numbered_parts(&self) -> impl Iterator<Item = (PartId, &Part, &Arc<PartView>)> {
        self.document.parts.iter().zip(&self.parts).enumerate().map(|(i, (part, view))| (PartId::new(i), part, view))
    }

    /// The meshes of the visible parts.
    pub fn visible(&self) -> impl Iterator<Item = (PartId, MeshId, &Arc<MeshView>)> {
        let parts = self.numbered_parts().filter(|(_, part, _)| part.visible);
        parts.flat_map(|(id, _, part)| part.meshes.iter().enumerate().map(move |(i, view)| (id, MeshId::new(i), view)))
    }

    /// The box around what is visible, wide enough for whole orbits.
    pub fn bounds(&self) -> Bounds {
        let boxes = self.visible().flat_map(|(part, _, view)| {
            let orbit = self.document.part(part).placement.orbit;
            let times = (0..if orbit == 0.0 { 1 } else { 4 })
                .map(move |i| if i == 0 { 0.0 } else { f64::from(i) * 90.0 / orbit });
            times
                .flat_map(move |t| self.placements(part, &view.mesh, t))
                .map(|m| view.census.bounds.transformed(m.as_mat4()))
        });
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }

    /// One part, or all visible ones, placed and textured for export.
    pub fn scene(&self, only: Option<PartId>) -> Scene {
        let mut scene = Scene::default();
        for (i, part, view) in self.numbered_parts() {
            for shown in view.meshes.iter().filter(|_| only.map_or(part.visible, |only| only == i)) {
                let mut mesh =
                    Mesh { draws: shown.stated.clone(), texture: self.texture(i, &shown.mesh), ..shown.mesh.clone() };
                if part.placement.world_from_part(0.0) != DMat4::IDENTITY {
                    mesh.transforms =
                        self.placements(i, &shown.mesh, 0.0).map(|transform| transform.as_mat4()).collect();
                }
                if self.parts.len() > 1 && view.meshes.len() == 1 {
                    mesh.name = part.name.clone();
                }
                scene.meshes.push(mesh);
            }
        }
        scene
    }

    /// Every file that this was read from, images and a glTF's buffers included.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let images = self.document.parts.iter().filter_map(|part| match &part.texture {
            TextureChoice::File(path) => Some(path),
            TextureChoice::Own | TextureChoice::Pattern(_) => None,
        });
        self.parts.iter().flat_map(|part| &part.files).chain(images)
    }

    /// Whether writing to `path` would replace a file that this was read from.
    pub fn reads(&self, path: &Path) -> bool {
        self.files().any(|file| same_file::is_same_file(file, path).unwrap_or(false))
    }
}
