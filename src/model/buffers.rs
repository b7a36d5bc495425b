//! A program's own vertices, indices and draw calls, into a model and back out.

use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use glam::Vec3;

use crate::error::Error;
use crate::mesh::{
    Attribute, BufferId, Draw, IndexBuffer, IndexType, MAX_VERTICES, Mesh, Semantic, Topology,
    VertexFormat, Vertices, within,
};
use crate::words::{counted, quoted};

mod sealed {
    pub trait Sealed {}
}

/// A type that indices can have: `u8`, `u16` or `u32`.
pub trait Index: Copy + Into<u32> + sealed::Sealed {
    /// Its name in findings and layouts.
    const TYPE: IndexType;
}

macro_rules! indices {
    ($($integer:ty => $index_type:ident),*) => {$(
        impl sealed::Sealed for $integer {}
        impl Index for $integer {
            const TYPE: IndexType = IndexType::$index_type;
        }
    )*};
}
indices!(u8 => U8, u16 => U16, u32 => U32);

/// One draw call with its index buffer. A clone shares that buffer, as two calls on one bound
/// buffer do.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawCall {
    /// How the indices are grouped.
    pub topology: Topology,
    /// The index value that ends a strip and begins another.
    pub restart: Option<u32>,
    /// The first slot that is drawn.
    pub first: u32,
    /// How many slots are drawn; None is all the rest.
    pub count: Option<u32>,
    /// Added to every index, after restart is compared.
    pub base_vertex: i32,
    buffer: Option<Arc<IndexBuffer>>,
}

impl DrawCall {
    /// Draws all the vertices in their order.
    pub fn unindexed(topology: Topology) -> Self {
        Self { topology, restart: None, first: 0, count: None, base_vertex: 0, buffer: None }
    }

    /// Draws all of these indices, with restart off.
    pub fn indexed<I: Index>(topology: Topology, indices: &[I]) -> Self {
        let values = indices.iter().map(|&index| index.into()).collect();
        Self {
            buffer: Some(Arc::new(IndexBuffer { index_type: I::TYPE, values })),
            ..Self::unindexed(topology)
        }
    }

    /// With restart on, at this value.
    pub fn with_restart(self, value: u32) -> Self {
        Self { restart: Some(value), ..self }
    }

    /// Over `count` slots from `first` on.
    pub fn with_range(self, first: u32, count: u32) -> Self {
        Self { first, count: Some(count), ..self }
    }

    /// With this added to every index.
    pub fn with_base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    /// The whole index buffer, widened to 32 bits. It is empty for an unindexed draw.
    pub fn indices(&self) -> &[u32] {
        self.buffer.as_ref().map_or(&[], |buffer| &buffer.values)
    }

    /// The type that the indices are stored in, which a repair may change. None for an unindexed
    /// draw.
    pub fn index_type(&self) -> Option<IndexType> {
        self.buffer.as_ref().map(|buffer| buffer.index_type)
    }
}

/// One vertex buffer and the draw calls over it. Nothing need be valid but the sizes.
///
/// Attributes are named `positions`, `normals`, `uvs` and `colors`, or as you like. Formats go by
/// WebGPU's names.
///
/// ```
/// use stripscope::{Buffers, DrawCall, Model, Topology};
///
/// // Three vertices of 8 bytes: a position of three u16, and a material number.
/// let vertices = [[0u16, 0, 0, 7], [9, 0, 0, 7], [0, 9, 0, 7]];
/// let bytes = vertices.map(|vertex| vertex.map(u16::to_le_bytes));
/// let declaration = [("positions", "uint16x3", 0), ("material", "uint16", 6)];
/// let buffers = Buffers::interleaved(bytes.as_flattened().as_flattened(), 8, &declaration)?;
/// let model = Model::from_buffers(buffers.with_draw(DrawCall::unindexed(Topology::List)))?;
/// assert_eq!(model.buffers()[0].positions()[1], [9.0, 0.0, 0.0]);
/// # Ok::<(), stripscope::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Buffers {
    vertices: Arc<Vertices>,
    draws: Vec<DrawCall>,
    /// The first thing that did not fit, which `Model::from_buffers` returns.
    error: Option<Error>,
}

impl Buffers {
    fn over(vertices: Vertices) -> Self {
        Self { vertices: Arc::new(vertices), draws: Vec::new(), error: None }
    }

    /// Vertices at these positions, which may be arrays or the vectors of a maths library.
    pub fn new<P: Copy + Into<[f32; 3]>>(positions: &[P]) -> Self {
        Self::over(Vertices::at(
            positions.iter().map(|&position| Vec3::from(position.into())).collect(),
        ))
    }

    /// Vertices of which only the count is known, for the checks that need no geometry.
    pub fn without_positions(vertex_count: usize) -> Self {
        Self::over(Vertices::unplaced(vertex_count))
    }

    /// Little-endian vertices that lie `stride` bytes apart, with a name, a format and an offset
    /// for each attribute.
    pub fn interleaved(
        bytes: &[u8],
        stride: usize,
        attributes: &[(&str, &str, usize)],
    ) -> Result<Self, Error> {
        if stride == 0 || !bytes.len().is_multiple_of(stride) {
            let size = counted(bytes.len(), "byte");
            return Err(Error::invalid(format!(
                "{size} are no whole number of vertices at a stride of {stride}"
            )));
        }
        let count = within((bytes.len() / stride) as u64, MAX_VERTICES, "vertices")?;
        let (mut vertices, stream) = (Vertices::unplaced(count), Bytes::copy_from_slice(bytes));
        for &(name, format, offset) in attributes {
            let invalid = |why: String| Error::invalid(why).within(quoted(name));
            let format: VertexFormat =
                format.parse().map_err(|error: Error| error.within(quoted(name)))?;
            let semantic = Semantic::named(name, format.width);
            if Semantic::known(name).is_some_and(|known| known != semantic) {
                return Err(invalid(format!("it cannot have {}", counted(format.width, "number"))));
            }
            if vertices.named(name).is_some() {
                return Err(invalid("it is declared twice".into()));
            }
            let attribute =
                Attribute::strided(semantic, format, stream.clone(), offset, stride, count);
            vertices.set(attribute.ok_or_else(|| {
                invalid(format!("{format} at {offset} passes the stride of {stride}"))
            })?);
        }
        Ok(Self::over(vertices))
    }

    /// With a normal for each vertex.
    pub fn with_normals<N: Copy + Into<[f32; 3]>>(self, normals: &[N]) -> Self {
        self.with(Attribute::of_vectors::<[f32; 3]>(
            Semantic::Normal,
            normals.iter().map(|&own| own.into()).collect(),
        ))
    }

    /// With texture coordinates for each vertex, whose v counts from the top.
    pub fn with_uvs<U: Copy + Into<[f32; 2]>>(self, uvs: &[U]) -> Self {
        self.with(Attribute::of_vectors::<[f32; 2]>(
            Semantic::UVS,
            uvs.iter().map(|&own| own.into()).collect(),
        ))
    }

    fn with(mut self, attribute: Attribute) -> Self {
        if attribute.len() == self.vertices.len() {
            Arc::make_mut(&mut self.vertices).set(attribute);
        } else {
            let vertices = counted(self.vertices.len(), "vertex");
            let message =
                format!("there are {} {} for {vertices}", attribute.len(), attribute.semantic);
            self.error.get_or_insert(Error::invalid(message));
        }
        self
    }

    /// With one more draw call.
    pub fn with_draw(mut self, draw: DrawCall) -> Self {
        self.draws.push(draw);
        self
    }

    /// How many vertices there are, used or not.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// As floats, whatever their format. It is empty if there are none.
    pub fn positions(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(self.vertices.positions())
    }

    /// As floats, whatever their format.
    pub fn normals(&self) -> Option<&[[f32; 3]]> {
        self.vertices.normals().map(bytemuck::cast_slice)
    }

    /// As floats, whatever their format, with v counted from the top.
    pub fn uvs(&self) -> Option<&[[f32; 2]]> {
        self.vertices.uvs().map(bytemuck::cast_slice)
    }

    /// The name and the format of each attribute.
    pub fn declaration(&self) -> Vec<(String, String)> {
        self.vertices
            .attributes()
            .iter()
            .map(|attribute| (attribute.name(), attribute.format.to_string()))
            .collect()
    }

    /// One attribute in its format, vertex after vertex with no gaps.
    pub fn attribute_bytes(&self, name: &str) -> Option<Vec<u8>> {
        let attribute = self.vertices.named(name)?;
        Some(attribute.with_v_up(false).packed_bytes().to_vec())
    }

    /// The draw calls, in their order.
    pub fn draws(&self) -> &[DrawCall] {
        &self.draws
    }

    pub(super) fn of(mesh: &Mesh, draws: &[Draw]) -> Self {
        let call = |draw: &Draw| {
            let Draw { topology, restart, first, count, base_vertex, .. } = *draw;
            let buffer = draw.buffer.map(|buffer| mesh.buffers[buffer.index()].clone());
            DrawCall { topology, restart, first, count, base_vertex, buffer }
        };
        Self {
            vertices: mesh.vertices.clone(),
            draws: draws.iter().map(call).collect(),
            error: None,
        }
    }

    pub(super) fn into_mesh(self) -> Result<Mesh, Error> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.draws.is_empty() {
            return Err(Error::invalid("the buffers have no draw call; add one with `with_draw`"));
        }
        let mut mesh = Mesh { name: "buffers".into(), vertices: self.vertices, ..Mesh::default() };
        let mut ids = HashMap::new();
        for DrawCall { topology, restart, first, count, base_vertex, buffer } in self.draws {
            let buffer = buffer.map(|buffer| {
                *ids.entry(Arc::as_ptr(&buffer)).or_insert_with(|| {
                    mesh.buffers.push(buffer);
                    BufferId::new(mesh.buffers.len() - 1)
                })
            });
            mesh.draws.push(Draw {
                buffer,
                restart,
                first,
                count,
                base_vertex,
                ..Draw::new(topology)
            });
        }
        Ok(mesh)
    }
}
