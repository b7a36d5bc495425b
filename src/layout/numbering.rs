//! New vertex numbers, for welding and for splitting into 16-bit draws.

use super::batch::{self, Batch};
use super::groups::LocalNumbers;
use super::{Layout, LayoutError, meshoptimizer};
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

    /// Lays out parts of at most 65,535 vertices, each over its own copy of them.
    pub fn split(
        &mut self,
        groups: Vec<(DrawOrigin, Vec<[u32; 3]>)>,
        others: Vec<Batch>,
        layout: Layout,
        arrange: impl Fn(Vec<[u32; 3]>, usize) -> Result<Batch, LayoutError>,
    ) -> Result<Vec<Batch>, LayoutError> {
        let mut order: Vec<u32> = Vec::new();
        let mut latest = vec![usize::MAX; self.count];
        let mut batches = Vec::new();
        let is_only_group = groups.len() == 1;
        for (origin, mut triangles) in groups {
            if triangles.as_flattened().iter().any(|&vertex| vertex as usize >= self.count) {
                return Err(LayoutError::OutOfRange);
            }
            // Neighbours must land in one part, or most vertices would be copied many times.
            if layout != Layout::List {
                let mut local = LocalNumbers::new(self.count, is_only_group);
                local.renumber(&mut triangles);
                triangles = meshoptimizer::cache_order(triangles, local.count());
                local.restore(triangles.as_flattened_mut());
            }
            let mut rest = &triangles[..];
            while !rest.is_empty() {
                let base = order.len();
                let part = take_part(&mut rest, &mut order, &mut latest);
                batches.push(Batch {
                    base_vertex: base as i32,
                    origin,
                    ..arrange(part, order.len() - base)?
                });
            }
        }
        // Lines and points keep whole numbers, over a copy of all vertices.
        if !others.is_empty() {
            batches.extend(
                others.into_iter().map(|batch| Batch { base_vertex: order.len() as i32, ..batch }),
            );
            order.extend(0..self.count as u32);
        }
        self.count = order.len();
        self.order = Some(
            order
                .into_iter()
                .map(|v| self.order.as_ref().map_or(v, |old| old[v as usize]))
                .collect(),
        );
        Ok(batches)
    }
}

/// Takes triangles until their vertices fill 16 bits, and numbers them from the present end of
/// `order`. `latest` is each vertex's last place in `order`.
fn take_part(rest: &mut &[[u32; 3]], order: &mut Vec<u32>, latest: &mut [usize]) -> Vec<[u32; 3]> {
    let base = order.len();
    let mut part = Vec::new();
    while order.len() - base + 3 <= batch::MOST_16_BIT
        && let Some(corners) = rest.split_off_first()
    {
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
