//! The names and materials that `o`, `g` and `usemtl` give to the faces after them.

use std::collections::HashMap;

use super::parse::Statement;
use crate::mesh::{DrawOrigin, MaterialId, NameId};

/// Texts in the order of their first use.
#[derive(Default)]
pub struct Labels {
    pub texts: Vec<String>,
    places: HashMap<String, usize>,
}

impl Labels {
    fn place_of(&mut self, text: &str) -> usize {
        *self.places.entry(text.into()).or_insert_with(|| {
            self.texts.push(text.into());
            self.texts.len() - 1
        })
    }
}

#[derive(Default)]
pub struct Groups {
    object: String,
    group: String,
    material: String,
    /// Whether a statement since the last face starts a new draw.
    is_pending: bool,
    /// Each draw's first slot.
    pub draws: Vec<(usize, DrawOrigin)>,
    pub names: Labels,
    pub materials: Labels,
    pub libraries: Labels,
    /// A draw has one name, and its group's comes first.
    pub hides_objects: bool,
}

impl Groups {
    pub fn state(&mut self, statement: Statement, label: String) {
        let without_comment = || label.split(" #").next().unwrap_or_default().trim_end().to_owned();
        match statement {
            Statement::Object => (self.object, self.group) = (without_comment(), String::new()),
            Statement::Group => self.group = without_comment(),
            Statement::Material => self.material = label,
            Statement::Library => {
                self.libraries.place_of(&label);
                return;
            }
            Statement::Face | Statement::Line | Statement::Points => return,
        }
        self.is_pending = true;
    }

    /// Call it for each face that adds triangles, with its first slot.
    #[inline]
    pub fn face_at(&mut self, slot: usize) {
        if std::mem::take(&mut self.is_pending) || self.draws.is_empty() {
            let name = [&self.group, &self.object].into_iter().find(|name| !name.is_empty());
            self.hides_objects |= !self.object.is_empty() && name != Some(&self.object);
            let name = name.map(|name| NameId::new(self.names.place_of(name)));
            let material = Some(&self.material).filter(|material| !material.is_empty());
            let material =
                material.map(|material| MaterialId::new(self.materials.place_of(material)));
            self.draws.push((slot, DrawOrigin { name, material, ..DrawOrigin::default() }));
        }
    }
}
