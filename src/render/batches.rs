//! The same picture in few meshes: thousands of small ones would cost a draw call each.

use std::collections::HashMap;
use std::sync::Arc;

use crate::inspection::{MeshView, PartView};
use crate::mesh::bake::{baked, merged};
use crate::mesh::{Mesh, Semantic};

/// Up to this many draw calls cost less than batching them would.
const MOST_UNBATCHED: usize = 100;
/// A mesh with this many vertices or triangles is worth a draw call of its own.
const LARGE: usize = 5000;
/// The vertices or triangles that all batches may copy, which bounds their memory.
const ROOM: usize = 4_000_000;
/// What a copy of even the smallest mesh takes, in vertices.
const OVERHEAD: usize = 16;

pub fn batches(part: &PartView) -> &[Arc<MeshView>] {
    let shown = part.meshes.iter().filter(|view| view.mesh.vertices.has_positions());
    // A capture's draws show one at a time.
    if shown.map(|view| view.mesh.placements().len()).sum::<usize>() <= MOST_UNBATCHED
        || part.capture.is_some()
    {
        return &part.meshes;
    }
    if let Some(batches) = part.batches.get() {
        return batches;
    }
    let mut batches = Vec::new();
    let (mut groups, mut places) = (Vec::<Vec<Mesh>>::new(), HashMap::new());
    let mut room = ROOM;
    for view in &part.meshes {
        let (mesh, totals) = (&view.mesh, view.census.totals);
        let size = totals.vertices.max(totals.triangles);
        let cost = size.max(OVERHEAD) * mesh.placements().len();
        // Among other vertices, an index out of range would find one.
        if cost > room || size >= LARGE || totals.out_of_range > 0 || !mesh.vertices.has_positions()
        {
            batches.push(view.clone());
            continue;
        }
        room -= cost;
        let mut shown = mesh.unmoved();
        Arc::make_mut(&mut shown.vertices).retain(|attribute| {
            matches!(
                attribute.semantic,
                Semantic::Position | Semantic::Normal | Semantic::Uv(_) | Semantic::Color(0)
            )
        });
        // A batch keeps only the attributes that all its meshes have, and takes a draw call for
        // each change of material.
        let attributes =
            shown.vertices.attributes().iter().map(|own| (own.semantic.clone(), own.format.width));
        let looks = (Vec::from_iter(attributes), shown.used_materials().next().map(Arc::as_ptr));
        let group = *places.entry(looks).or_insert(groups.len());
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].extend(mesh.placements().iter().map(|&transform| baked(&shown, transform)));
    }
    batches.extend(
        groups.into_iter().map(|meshes| Arc::new(MeshView::new(merged(meshes), None, false))),
    );
    // Not inside the cell's initialiser: a waiting pool thread could pick up a task that asks
    // again.
    part.batches.get_or_init(|| batches)
}
