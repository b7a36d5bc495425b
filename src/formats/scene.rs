//! What a reader returns: the meshes, and all that it could not put into them.

use std::sync::Arc;

use super::file::Inputs;
use super::gltf;
use super::inventory::Inventory;
use crate::mesh::{Mesh, TooLarge, check_limits};
use crate::words::counted;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub meshes: Vec<Mesh>,
    /// What the reader had to assume, in words for the user.
    pub notes: Vec<String>,
    pub remainder: Remainder,
    /// For a table of vertices, the attributes that could be the position.
    pub columns: Vec<String>,
    pub inputs: Inputs,
}

/// What a file has besides its meshes. An export names it as lost, unless it can carry the file
/// itself over.
#[derive(Clone, Debug, Default)]
pub struct Remainder {
    /// Each in words that can stand in a list, such as "76 animations".
    pub items: Vec<String>,
    /// The meshes' names are the file's own, and not made from its path.
    pub names_meshes: bool,
    pub gltf: Option<Arc<gltf::Source>>,
}

impl Remainder {
    pub fn add(&mut self, item: impl Into<String>) {
        // A file could otherwise make the list as long as itself.
        const MOST_ITEMS: usize = 100;
        let item = if self.items.len() < MOST_ITEMS { item.into() } else { "more".into() };
        if !self.items.contains(&item) {
            self.items.push(item);
        }
    }

    pub fn inventory(&self) -> Inventory {
        self.gltf.as_ref().map(|source| source.inventory()).unwrap_or_default()
    }

    /// Adds "3 skins", or nothing for none.
    pub fn add_counted(&mut self, count: usize, noun: &str) {
        if count > 0 {
            self.add(counted(count, noun));
        }
    }
}

impl Scene {
    pub fn of(mesh: Mesh) -> Self {
        Self { meshes: vec![mesh], ..Self::default() }
    }

    pub fn check_limits(&self) -> Result<(), TooLarge> {
        check_limits(self.meshes.iter().map(|mesh| (mesh, 1)))
    }
}
