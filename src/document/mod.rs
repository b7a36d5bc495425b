//! What the user chose: sources, edits, layouts and placement.
//!
//! A document holds inputs only, and clones cheaply, so undo keeps whole documents.

mod capture;
mod code;
mod paste;
mod source;
pub mod stored;
mod texture;
mod view;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};

use crate::layout::LayoutOptions;
use crate::mesh::{Edit, MeshId, PartId};

pub use capture::{CaptureSource, FrameOrigin};
pub use code::CodeSource;
pub use paste::PasteSource;
pub use source::{FileSource, Source};
pub use texture::{Pattern, TextureChoice};
pub use view::{Camera, Mode, View};

pub const EXTENSION: &str = "stripscope";

/// Large data that undo steps share. Two are equal only if they are the same one, which is quick
/// and survives NaN.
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

impl<T> Eq for Shared<T> {}

impl<T> std::hash::Hash for Shared<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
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
        Self {
            translation: DVec3::ZERO,
            rotation: DVec3::ZERO,
            scale: DVec3::ONE,
            spin: 0.0,
            orbit: 0.0,
        }
    }
}

impl Placement {
    pub fn world_from_part(&self, seconds: f64) -> DMat4 {
        let [x, y, z] = self.rotation.to_array().map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x)
            * DQuat::from_rotation_y((self.spin * seconds).to_radians());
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
    pub texture: TextureChoice,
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
            texture: TextureChoice::Own,
            visible: true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub parts: Vec<Part>,
    /// What to look at, for an example.
    pub about: Option<String>,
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
}

impl Document {
    pub fn part(&self, id: PartId) -> &Part {
        &self.parts[id.index()]
    }

    /// Adds a part, under a name that no other has.
    pub fn add(&mut self, mut part: Part) {
        let taken = BTreeSet::from_iter(self.parts.iter().map(|own| own.name.as_str()));
        let stem = part.name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut names = [part.name.clone()].into_iter().chain(numbered);
        part.name = names.find(|name| !taken.contains(name.as_str())).unwrap_or_default();
        self.parts.push(part);
    }
}
