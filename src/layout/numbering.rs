//! New vertex numbers, for welding, for the vertex fetch and for splitting into batches.

use super::LayoutError;
use super::batch::Batch;
use crate::analysis::weld;
use crate::mesh::{DrawOrigin, Mesh};

/// The vertex numbers that a layout uses.
pub struct Numbering {
    /// The new number of each old vertex; empty when numbers are kept.
    new_of_old: Vec<u32>,
    /// The old vertex behind each new one.
    pub order: Option<Vec<u32>>,
    pub count: usize,
}

impl Numbering {
    pub fn new(mesh: &Mesh, weld: bool) -> Self {
        if !weld {
            return Self { new_of_old: Vec::new(), order: None, count: mesh.vertices.len() };
        }
        let mut new_of_old = weld::by_all_attributes(&mesh.vertices);
        let mut order = Vec::new();
        for vertex in 0..new_of_old.len() {
            let first = new_of_old[vertex] as usize;
            new_of_old[vertex] =
                if first == vertex { order.len() as u32 } else { new_of_old[first] };
            if first == vertex {
                order.push(vertex as u32);
            }
        }
        Self { new_of_old, count: order.len(), order: Some(order) }
    }

    pub fn of(&self, vertex: u32) -> u32 {
        self.new_of_old.get(vertex as usize).copied().unwrap_or(vertex)
    }

    /// The mesh's own vertex behind a new one.
    pub fn old(&self, vertex: u32) -> u32 {
        self.order.as_ref().map_or(vertex, |order| order[vertex as usize])
    }

    pub fn follow_first_use(&mut self, batches: &mut [Batch]) {
        let values = batches.iter_mut().flat_map(|batch| &mut batch.values);
        let order = first_use_order(values, self.count);
        self.order = Some(order.into_iter().map(|vertex| self.old(vertex)).collect());
    }

    /// Lays out parts of at most `most` vertices, each over its own copy of them. `arrange` gets
    /// the mesh's own vertex behind each of a part's, and may reorder those.
    pub fn split(
        &mut self,
        groups: Vec<(DrawOrigin, Vec<[u32; 3]>)>,
        others: Vec<Batch>,
        most: usize,
        arrange: impl Fn(Vec<[u32; 3]>, &mut [u32]) -> Result<Batch, LayoutError>,
    ) -> Result<Vec<Batch>, LayoutError> {
        let mut order: Vec<u32> = Vec::new();
        let mut latest = vec![usize::MAX; self.count];
        let mut batches = Vec::new();
        for (origin, triangles) in groups {
            if triangles.as_flattened().iter().any(|&vertex| vertex as usize >= self.count) {
                return Err(LayoutError::OutOfRange);
            }
            let mut rest = &triangles[..];
            while !rest.is_empty() {
                let base = order.len();
                let part = take_part(&mut rest, most, &mut order, &mut latest);
                let sources = &mut order[base..];
                sources.iter_mut().for_each(|vertex| *vertex = self.old(*vertex));
                batches.push(Batch { base_vertex: base as i32, origin, ..arrange(part, sources)? });
            }
        }
        // Lines and points keep whole numbers, over a copy of all vertices.
        if !others.is_empty() {
            batches.extend(
                others.into_iter().map(|batch| Batch { base_vertex: order.len() as i32, ..batch }),
            );
            order.extend((0..self.count as u32).map(|vertex| self.old(vertex)));
        }
        self.count = order.len();
        self.order = Some(order);
        Ok(batches)
    }
}

/// Numbers the vertices as `values` first use them, and returns the old number of each. Unused ones
/// go last, so that none is lost.
pub fn first_use_order<'a>(values: impl Iterator<Item = &'a mut u32>, count: usize) -> Vec<u32> {
    let (mut order, mut renumbered) = (Vec::new(), vec![None; count]);
    for value in values {
        // A cut or an index out of range stays what it is.
        if let Some(new) = renumbered.get_mut(*value as usize) {
            *value = *new.get_or_insert_with(|| {
                order.push(*value);
                order.len() as u32 - 1
            });
        }
    }
    order.extend((0..count as u32).filter(|&own| renumbered[own as usize].is_none()));
    order
}

/// Takes triangles while their vertices are at most `most`, and numbers them from the present end of
/// `order`. `latest` is each vertex's last place in `order`.
fn take_part(
    rest: &mut &[[u32; 3]],
    most: usize,
    order: &mut Vec<u32>,
    latest: &mut [usize],
) -> Vec<[u32; 3]> {
    let base = order.len();
    let mut part = Vec::new();
    while let [corners, later @ ..] = *rest {
        let is_new = |vertex: &&u32| !(base..order.len()).contains(&latest[**vertex as usize]);
        if order.len() - base + corners.iter().filter(is_new).count() > most {
            break;
        }
        *rest = later;
        part.push(corners.map(|vertex| {
            let place = &mut latest[vertex as usize];
            if !(base..order.len()).contains(place) {
                *place = order.len();
                order.push(vertex);
            }
            (*place - base) as u32
        }));
    }
    part
}
