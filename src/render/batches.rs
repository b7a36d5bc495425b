//! The same picture in few meshes: thousands of small ones would cost a draw call each.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::formats::export::bake::{baked, merged};
use crate::inspection::{MeshView, PartView};
use crate::mesh::Mesh;

/// Up to this many draw calls cost less than batching them would.
const MOST_UNBATCHED: usize = 100;
/// A mesh with this many vertices or triangles is worth a draw call of its own.
const LARGE: usize = 5000;
/// The vertices or triangles that all batches may copy, which bounds their memory.
const ROOM: usize = 4_000_000;
/// What a copy of even the smallest mesh takes, in vertices.
const OVERHEAD: usize = 16;

pub fn batches(part: &PartView) -> &[Arc<MeshView>] {
    if part.meshes.iter().map(|view| view.mesh.placements().len()).sum::<usize>() <= MOST_UNBATCHED {
        return &part.meshes;
    }
    if let Some(batches) = part.batches.get() {
        return batches;
    }
    let mut batches = Vec::new();
    let mut groups = BTreeMap::<_, Vec<Mesh>>::new();
    let mut room = ROOM;
    for view in &part.meshes {
        let (mesh, totals) = (&view.mesh, view.census.totals);
        let size = totals.vertices.max(totals.triangles);
        let cost = size.max(OVERHEAD) * mesh.placements().len();
        // Among other vertices, an index out of range would find one.
        if cost > room || size >= LARGE || totals.out_of_range > 0 || mesh.vertices.unplaced {
            batches.push(view.clone());
            continue;
        }
        room -= cost;
        let vertices = &mesh.vertices;
        let looks = (
            mesh.texture.as_ref().map(Arc::as_ptr),
            vertices.normals.is_some(),
            vertices.uvs.is_some(),
            vertices.colors().map(|c| c.width),
        );
        groups.entry(looks).or_default().extend(mesh.placements().iter().map(|&transform| baked(mesh, transform)));
    }
    let batch = |meshes: Vec<Mesh>| Mesh { texture: meshes[0].texture.clone(), ..merged(meshes) };
    batches.extend(groups.into_values().map(|meshes| Arc::new(MeshView::new(batch(meshes), None, false))));
    // Not inside the cell's initialiser: a waiting pool thread could pick up a task that asks again.
    part.batches.get_or_init(|| batches)
}
