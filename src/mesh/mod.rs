//! A mesh as the GPU receives it: one vertex buffer, index buffers and draws.
//!
//! Nothing here is validated beyond sizes: an index out of range or a NaN is ordinary content.

mod bounds;
mod draw;
mod edit;
mod ids;
mod texture;
mod vertices;

use std::sync::Arc;

use glam::Mat4;

use crate::error::{Error, ErrorKind};
use crate::words::grouped;

pub use bounds::Bounds;
pub use draw::{Draw, IndexBuffer, IndexType, Stream, Topology};
pub use edit::{Edit, Rebuild, Splice};
pub use ids::{BufferId, DrawId, MeshId, PartId, Slot, TriangleId, VertexId};
pub use texture::Texture;
pub use vertices::{Attribute, COLORS, FACET_NORMALS, Origins, Vertices};

pub const MAX_TRIANGLES: usize = 50_000_000;
pub const MAX_VERTICES: usize = 50_000_000;
pub const MAX_SLOTS: usize = 3 * MAX_TRIANGLES;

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub meshes: Vec<Mesh>,
    /// What the reader had to assume or leave out, in words for the user.
    pub notes: Vec<String>,
    /// For a table of vertices, the attributes that could be the position.
    pub columns: Vec<String>,
    /// Every file that went into it.
    pub files: Vec<std::path::PathBuf>,
}

impl Scene {
    pub fn of(mesh: Mesh) -> Self {
        Self { meshes: vec![mesh], ..Self::default() }
    }

    /// Draws can share a buffer, so a small file can ask for any number of triangles.
    pub fn check_limits(&self) -> Result<(), TooLarge> {
        let (mut vertices, mut slots, mut triangles) = (0, 0, 0);
        for mesh in &self.meshes {
            vertices += mesh.vertices.len() as u64;
            for draw in &mesh.draws {
                let submitted = mesh.stream(draw).slots.len();
                slots += submitted as u64;
                triangles += draw.topology.triangles_in(submitted) as u64;
            }
        }
        within(vertices, MAX_VERTICES, "vertices")?;
        within(triangles, MAX_TRIANGLES, "triangles")?;
        within(slots, MAX_SLOTS, "drawn indices").map(drop)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub vertices: Arc<Vertices>,
    pub buffers: Vec<Arc<IndexBuffer>>,
    pub draws: Vec<Draw>,
    /// `world_from_mesh` for each place where the mesh stands. None means once, where it is.
    pub transforms: Vec<Mat4>,
    pub texture: Option<Arc<Texture>>,
}

impl Mesh {
    pub fn new(name: impl Into<String>, vertices: Vertices) -> Self {
        Self { name: name.into(), vertices: Arc::new(vertices), ..Self::default() }
    }

    pub fn add_buffer(&mut self, index_type: IndexType, values: Vec<u32>) -> BufferId {
        self.buffers.push(Arc::new(IndexBuffer { index_type, values }));
        BufferId::new(self.buffers.len() - 1)
    }

    /// Adds a draw of the whole of a new buffer.
    pub fn add_indexed(&mut self, topology: Topology, index_type: IndexType, values: Vec<u32>) -> &mut Draw {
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

    /// What `draw` submits.
    pub fn stream(&self, draw: &Draw) -> Stream<'_> {
        Stream::new(draw, self.buffer_of(draw).map(|buffer| &buffer.values[..]), self.vertices.len())
    }

    /// Slots in all index buffers, restart values included.
    pub fn index_count(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.values.len()).sum()
    }

    pub fn placements(&self) -> &[Mat4] {
        if self.transforms.is_empty() { &[Mat4::IDENTITY] } else { &self.transforms }
    }
}
