//! The draws whose triangles a layout may join: those of one material and one glTF primitive.

use std::collections::HashMap;

use rustc_hash::FxHashMap;

use super::batch::CUT;
use crate::mesh::{DrawId, DrawOrigin, Mesh};

pub struct Group {
    /// It has a name only if all its draws have the same.
    pub origin: DrawOrigin,
    pub draws: Vec<DrawId>,
}

/// In the order of their first draws.
pub fn groups(mesh: &Mesh) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::new();
    for (id, draw) in mesh.numbered_draws().filter(|(_, draw)| draw.topology.has_triangles()) {
        let place =
            *places.entry((draw.origin.material, draw.origin.primitive)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group { origin: draw.origin.rebuilt(), draws: Vec::new() });
        }
        let group = &mut groups[place];
        group.origin.name.take_if(|name| Some(*name) != draw.origin.name);
        group.draws.push(id);
    }
    groups
}

/// Numbers for the vertices of one group, so that laying it out costs no more for the size of the
/// others.
pub struct LocalNumbers {
    /// None keeps the numbers of the whole mesh.
    local_of: Option<FxHashMap<u32, u32>>,
    whole_of: Vec<u32>,
    whole_count: usize,
}

impl LocalNumbers {
    pub fn new(whole_count: usize, is_only_group: bool) -> Self {
        Self {
            local_of: (!is_only_group).then(FxHashMap::default),
            whole_of: Vec::new(),
            whole_count,
        }
    }

    pub fn of(&mut self, vertex: u32) -> u32 {
        // An index out of range must stay one.
        let Some(local_of) =
            self.local_of.as_mut().filter(|_| (vertex as usize) < self.whole_count)
        else {
            return vertex;
        };
        *local_of.entry(vertex).or_insert_with(|| {
            self.whole_of.push(vertex);
            self.whole_of.len() as u32 - 1
        })
    }

    pub fn renumber(&mut self, triangles: &mut [[u32; 3]]) {
        for vertex in triangles.as_flattened_mut() {
            *vertex = self.of(*vertex);
        }
    }

    pub fn count(&self) -> usize {
        if self.local_of.is_some() { self.whole_of.len() } else { self.whole_count }
    }

    /// Back to the numbers of the whole mesh.
    pub fn restore(&self, values: &mut [u32]) {
        for value in values.iter_mut().filter(|value| **value != CUT) {
            *value = self.whole(*value);
        }
    }

    pub fn whole(&self, local: u32) -> u32 {
        self.whole_of.get(local as usize).copied().unwrap_or(local)
    }
}
