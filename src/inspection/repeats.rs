//! What a sum over a capture's draws would count again, because they share their buffers.

use std::collections::HashSet;
use std::sync::Arc;

use crate::mesh::Mesh;

#[derive(Clone, Copy, Debug, Default)]
pub struct Repeats {
    pub vertices: usize,
    pub indices: usize,
    pub bytes: usize,
}

impl Repeats {
    pub fn among(meshes: &[Mesh]) -> Self {
        let (mut repeats, mut vertices, mut indices) =
            (Self::default(), HashSet::new(), HashSet::new());
        for mesh in meshes {
            if !vertices.insert(Arc::as_ptr(&mesh.vertices)) {
                repeats.vertices += mesh.vertices.len();
                repeats.bytes += mesh.stored_bytes() - mesh.index_bytes();
            }
            for buffer in mesh.buffers.iter().filter(|own| !indices.insert(Arc::as_ptr(own))) {
                repeats.indices += buffer.values.len();
                repeats.bytes += buffer.byte_count();
            }
        }
        repeats
    }
}
