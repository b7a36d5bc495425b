//! A type for each kind of number, so that a slot is never taken for a vertex.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    /// A part of a document.
    PartId,
    /// A mesh of a scene or a part.
    MeshId,
    /// A draw of a mesh.
    DrawId,
    /// One of a mesh's materials.
    MaterialId,
    /// One of a mesh's names for draws.
    NameId,
    /// A primitive of the glTF mesh that a mesh was read from.
    PrimitiveId,
    /// An index buffer of a mesh.
    BufferId,
    /// A position in an index buffer, or in the vertex buffer for an unindexed draw.
    Slot,
    /// A vertex of a mesh.
    VertexId,
    /// A triangle of a mesh, counted through all its draws, degenerates included.
    TriangleId,
}
