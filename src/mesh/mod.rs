//! A mesh as the GPU receives it: one vertex buffer, index buffers and draws.
//!
//! Nothing here is validated beyond sizes: an index out of range or a NaN is ordinary content.

pub mod as_base64;
mod attribute;
pub mod bake;
mod bit_fields;
mod bounds;
mod draw;
mod edit;
mod format;
mod ids;
mod material;
mod nodes;
mod number;
mod semantic;
mod splice;
mod texture;
mod vertices;

use std::sync::Arc;

use glam::Mat4;

use crate::error::{Error, ErrorKind};
use crate::words::grouped;

pub use attribute::{Attribute, shared_bytes};
pub use bounds::Bounds;
pub use draw::{Draw, DrawOrigin, IndexBuffer, IndexType, Stream, Topology, pieces};
pub use edit::{Edit, NewValues, Rebuild};
pub use format::{Encoding, VertexFormat};
pub use ids::{
    BufferId, DrawId, MaterialId, MeshId, NameId, PartId, PrimitiveId, Slot, TriangleId, VertexId,
};
pub use material::{Alpha, Mapping, Material, MaterialHome, Sampler, Wrap};
pub use nodes::Nodes;
pub use number::{ByteOrder, Number, Scalar};
pub use semantic::Semantic;
pub use splice::{Splice, splice_edits};
pub use texture::Texture;
pub use vertices::{Bound, Origins, Vertices};

pub const MAX_TRIANGLES: usize = 50_000_000;
pub const MAX_VERTICES: usize = 50_000_000;
pub const MAX_SLOTS: usize = 3 * MAX_TRIANGLES;
/// The longest that any API takes.
pub const MAX_STRIDE: usize = 2048;

#[derive(Debug, thiserror::Error)]
#[error("{} {what} are more than the limit of {}", grouped(.count), grouped(.limit))]
pub struct TooLarge {
    what: &'static str,
    count: u64,
    limit: usize,
}

impl From<TooLarge> for Error {
    fn from(cause: TooLarge) -> Self {
        Self::new(ErrorKind::TooLarge, cause)
    }
}

/// `count` as a size that is safe to allocate.
pub fn within(count: u64, limit: usize, what: &'static str) -> Result<usize, TooLarge> {
    if count <= limit as u64 { Ok(count as usize) } else { Err(TooLarge { what, count, limit }) }
}

/// Checks meshes that each stand for so many copies against the limits.
///
/// Draws can share a buffer, so a small file can ask for any number of triangles.
pub fn check_limits<'a>(
    meshes: impl IntoIterator<Item = (&'a Mesh, usize)>,
) -> Result<(), TooLarge> {
    let (mut vertices, mut slots, mut triangles, mut draws) = (0u64, 0u64, 0u64, 0u64);
    for (mesh, copies) in meshes {
        let add = |sum: &mut u64, count: usize| {
            *sum = sum.saturating_add((count as u64).saturating_mul(copies as u64))
        };
        add(&mut vertices, mesh.vertices.len());
        add(&mut draws, mesh.draws.len().max(1));
        for draw in &mesh.draws {
            let submitted = mesh.stream(draw).slots.len();
            add(&mut slots, submitted);
            add(&mut triangles, draw.topology.triangles_in(submitted));
        }
    }
    within(vertices, MAX_VERTICES, "vertices")?;
    within(triangles, MAX_TRIANGLES, "triangles")?;
    within(draws, MAX_TRIANGLES, "draws")?;
    within(slots, MAX_SLOTS, "drawn indices").map(drop)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub vertices: Arc<Vertices>,
    pub buffers: Vec<Arc<IndexBuffer>>,
    pub draws: Vec<Draw>,
    /// `world_from_mesh` for each place where the mesh stands. None means once, where it is.
    pub transforms: Vec<Mat4>,
    /// What the draws' origins refer to. The meshes of one file may share these lists.
    pub materials: Arc<[Arc<Material>]>,
    pub draw_names: Arc<[String]>,
    pub nodes: Arc<Nodes>,
}

impl Mesh {
    pub fn new(name: impl Into<String>, vertices: Vertices) -> Self {
        Self { name: name.into(), vertices: Arc::new(vertices), ..Self::default() }
    }

    /// A copy that stands once, where it is. Its cost does not grow with the placements.
    pub fn unmoved(&self) -> Self {
        Self {
            name: self.name.clone(),
            vertices: self.vertices.clone(),
            buffers: self.buffers.clone(),
            draws: self.draws.clone(),
            transforms: Vec::new(),
            materials: self.materials.clone(),
            draw_names: self.draw_names.clone(),
            nodes: self.nodes.clone(),
        }
    }

    /// What its author would know it by: the name of its first node, or else its own. It may be
    /// empty.
    pub fn label(&self) -> String {
        let name = self.nodes.names.first().unwrap_or(&self.name);
        match self.draws.first().and_then(|draw| self.material_label(draw)) {
            Some(material) if self.nodes.has_siblings && !name.is_empty() => {
                format!("{name} ({material})")
            }
            _ => name.clone(),
        }
    }

    pub fn attribute(&self, semantic: &Semantic) -> Option<&Attribute> {
        self.vertices.get(semantic)
    }

    pub fn material_of(&self, draw: &Draw) -> Option<&Arc<Material>> {
        self.materials.get(draw.origin.material?.index())
    }

    /// The name of a draw's material or, if it has none, its number.
    pub fn material_label(&self, draw: &Draw) -> Option<String> {
        let name = &self.material_of(draw)?.name;
        Some(if name.is_empty() { draw.origin.material?.to_string() } else { name.clone() })
    }

    pub fn name_of(&self, draw: &Draw) -> Option<&str> {
        self.draw_names.get(draw.origin.name?.index()).map(String::as_str)
    }

    /// The material of each draw that has one.
    pub fn used_materials(&self) -> impl Iterator<Item = &Arc<Material>> {
        self.draws.iter().filter_map(|draw| self.material_of(draw))
    }

    /// Vertex and index bytes in their stored formats, padding included.
    pub fn stored_bytes(&self) -> usize {
        self.vertices.len() * self.vertices.stride() + self.index_bytes()
    }

    pub fn index_bytes(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.byte_count()).sum()
    }

    pub fn add_buffer(&mut self, index_type: IndexType, values: Vec<u32>) -> BufferId {
        self.buffers.push(Arc::new(IndexBuffer { index_type, values }));
        BufferId::new(self.buffers.len() - 1)
    }

    /// Adds a draw of the whole of a new buffer.
    pub fn add_indexed(
        &mut self,
        topology: Topology,
        index_type: IndexType,
        values: Vec<u32>,
    ) -> &mut Draw {
        let buffer = Some(self.add_buffer(index_type, values));
        self.draws.push_mut(Draw { buffer, ..Draw::new(topology) })
    }

    pub fn draw(&self, id: DrawId) -> &Draw {
        &self.draws[id.index()]
    }

    pub fn numbered_draws(&self) -> impl Iterator<Item = (DrawId, &Draw)> {
        self.draws.iter().enumerate().map(|(i, draw)| (DrawId::new(i), draw))
    }

    pub fn buffer_of(&self, draw: &Draw) -> Option<&IndexBuffer> {
        draw.buffer.map(|id| &*self.buffers[id.index()])
    }

    /// Whether some of a draw's slots complete no point, line or triangle.
    pub fn has_left_over(&self, draw: &Draw) -> bool {
        pieces(&self.stream(draw)).any(|slots| draw.topology.left_over(slots.len()) > 0)
    }

    /// What `draw` submits.
    pub fn stream(&self, draw: &Draw) -> Stream<'_> {
        Stream::new(
            draw,
            self.buffer_of(draw).map(|buffer| &buffer.values[..]),
            self.vertices.len(),
        )
    }

    /// Slots in all index buffers, restart values included.
    pub fn index_count(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.values.len()).sum()
    }

    pub fn placements(&self) -> &[Mat4] {
        if self.transforms.is_empty() { &[Mat4::IDENTITY] } else { &self.transforms }
    }
}
