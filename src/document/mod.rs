//! What the user chose: sources, edits, layouts and placement. It builds an [`Inspection`].
//!
//! A document holds inputs only, and clones cheaply, so undo keeps whole documents.

mod builder;
pub mod camera;
pub mod examples;
mod guess;
mod inspection;
pub mod pasted;
pub mod report;
mod source;
mod stored;
pub mod sweep;
pub mod tables;
#[cfg(test)]
mod tests;
mod textures;
mod views;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use builder::Builder;
use camera::Camera;
use glam::{DMat4, DQuat, DVec3, EulerRot};
pub use guess::{best_topology, rank_readings};
pub use inspection::Inspection;
use serde::{Deserialize, Serialize};
pub use source::{FileSource, Source};
pub use textures::{Pattern, Skin};
pub use views::{MeshView, PartView};

use crate::analysis::{Code, Severity, diagnose};
use crate::assembly::Api;
use crate::formats::{ReadError, extension};
use crate::layout::LayoutOptions;
use crate::mesh::{Edit, MeshId, PartId};
use crate::named::named_enum;

pub const EXTENSION: &str = "stripscope";

/// Large data that undo steps share. Two are equal only if they are the same one, which is quick and survives NaN.
#[derive(Debug)]
pub struct Shared<T>(pub Arc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// One thing that the user did to one mesh of a part.
#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    pub label: String,
    pub mesh: MeshId,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    pub translation: DVec3,
    /// Degrees about x, then y, then z.
    pub rotation: DVec3,
    pub scale: DVec3,
    /// Degrees a second about the part's own y axis.
    pub spin: f64,
    /// Degrees a second about the scene's y axis.
    pub orbit: f64,
}

impl Default for Placement {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DVec3::ZERO, scale: DVec3::ONE, spin: 0.0, orbit: 0.0 }
    }
}

impl Placement {
    pub fn world_from_part(&self, seconds: f64) -> DMat4 {
        let [x, y, z] = self.rotation.to_array().map(f64::to_radians);
        let rotation =
            DQuat::from_euler(EulerRot::ZYX, z, y, x) * DQuat::from_rotation_y((self.spin * seconds).to_radians());
        let orbit = DMat4::from_rotation_y((self.orbit * seconds).to_radians());
        orbit * DMat4::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }

    pub fn moves(&self) -> bool {
        self.spin != 0.0 || self.orbit != 0.0
    }
}

/// The source is changed first and laid out after.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub name: String,
    pub source: Source,
    pub changes: Vec<Shared<Change>>,
    pub layout: LayoutOptions,
    pub placement: Placement,
    pub skin: Skin,
    pub visible: bool,
}

impl Part {
    pub fn new(source: Source) -> Self {
        Self {
            name: source.title(),
            source,
            changes: Vec::new(),
            layout: LayoutOptions::default(),
            placement: Placement::default(),
            skin: Skin::Own,
            visible: true,
        }
    }

    /// Edits a mesh as `shown`. A layout is first stored as an edit of its own, so that slots keep their meaning
    /// even if a later release makes other strips.
    pub fn edit(&mut self, shown: &PartView, mesh: MeshId, label: &str, edits: Vec<Edit>) {
        if !self.layout.is_identity() {
            for (i, rebuild) in shown.rebuilds.iter().enumerate() {
                let label = format!("Lay out as {}", self.layout.layout);
                let edits = vec![Edit::Rebuild(rebuild.clone())];
                self.changes.push(Shared::new(Change { label, mesh: MeshId::new(i), edits }));
            }
            self.layout = LayoutOptions::default();
        }
        // Dragging a draw's count would otherwise leave a change for every value passed.
        let sets_draw = |edits: &[Edit]| if let [Edit::SetDraw { draw, .. }] = edits { Some(*draw) } else { None };
        self.changes.pop_if(|last| {
            last.0.mesh == mesh && sets_draw(&edits).is_some() && sets_draw(&last.0.edits) == sets_draw(&edits)
        });
        self.changes.push(Shared::new(Change { label: label.into(), mesh, edits }));
    }

    /// Applies the repair of a mesh's `nth` finding, after those of the errors that it waits for.
    pub fn repair(&mut self, shown: &PartView, mesh: MeshId, nth: usize) {
        let findings = &shown.meshes[mesh.index()].diagnosis().findings;
        if let (Code::UvSeam, Source::Shape(shape)) = (findings[nth].code, &mut self.source) {
            *shape = shape.with_split_seam().unwrap_or_else(|| shape.clone());
            return;
        }
        let awaited = findings[..nth]
            .iter()
            .filter(|earlier| findings[nth].deferred && earlier.code.severity() == Severity::Error);
        for repair in awaited.chain([&findings[nth]]).filter_map(|finding| finding.repair.as_ref()) {
            self.edit(shown, mesh, &repair.summary, repair.edits.clone());
        }
    }

    /// Applies the repair of every error, root cause first, and returns what was done.
    pub fn mend(&mut self, shown: &PartView, off: &[Code]) -> Vec<(MeshId, Code, String)> {
        let mut done = Vec::new();
        for (i, view) in shown.meshes.iter().enumerate() {
            let other = (!off.is_empty()).then(|| diagnose(&view.mesh, &view.census, off));
            let errors = other.as_ref().unwrap_or_else(|| view.diagnosis()).findings.iter();
            for error in errors.filter(|finding| finding.code.severity() == Severity::Error) {
                let Some(repair) = &error.repair else { continue };
                self.edit(shown, MeshId::new(i), &repair.summary, repair.edits.clone());
                done.push((MeshId::new(i), error.code, repair.summary.clone()));
            }
        }
        done
    }
}

named_enum! {
    pub enum Mode {
        /// Lit faces.
        Solid = "solid", "Solid";
        /// The edges of every triangle; hidden ones are fainter.
        Wireframe = "wireframe", "Wireframe";
        /// Lit faces with their edges.
        Both = "both", "Both";
    }
}

/// How the document was last looked at. It is saved, but changing it is no edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub camera: Option<Camera>,
    pub mode: Option<Mode>,
    /// The direction toward a light that is fixed in the scene. None follows the camera.
    pub sun: Option<DVec3>,
    /// Light each triangle by its own facing, not by the normals.
    pub flat: bool,
    pub api: Option<Api>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub parts: Vec<Part>,
    /// What to look at, for an example.
    pub about: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{0}")]
    Source(String),
}

/// A document and how it came to be.
#[derive(Clone, Debug, Default)]
pub struct Opened {
    pub document: Document,
    pub view: View,
    pub title: String,
    /// The `.stripscope` file, if it is one.
    pub path: Option<PathBuf>,
    pub warnings: Vec<String>,
}

impl Opened {
    pub fn of(source: Source) -> Self {
        Self {
            title: source.title(),
            document: Document { parts: vec![Part::new(source)], about: None },
            ..Self::default()
        }
    }

    /// Understands a SOURCE argument. Mesh files are read later, by a [`Builder`].
    pub fn parse(argument: &Path) -> Result<Self, OpenError> {
        let example = argument.to_str().and_then(|text| text.strip_prefix("example:")).filter(|_| !argument.exists());
        match example {
            Some(name) => examples::open(name).map_err(OpenError::Source),
            None if extension(argument) == EXTENSION => Ok(stored::read(argument)?),
            None => Source::parse(argument).map(Self::of).map_err(OpenError::Source),
        }
    }
}

impl Document {
    pub fn part(&self, id: PartId) -> &Part {
        &self.parts[id.index()]
    }

    /// `files` are those that it is built from, so that a later change to one can be reported.
    pub fn save(&self, view: &View, files: &[PathBuf], path: &Path) -> std::io::Result<()> {
        stored::write(self, view, files, path)
    }
}
