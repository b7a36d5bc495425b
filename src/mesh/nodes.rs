//! What a file's nodes say of a mesh, beyond where it stands.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nodes {
    /// Of the nodes that place it, each name once. Artists name these, and seldom the meshes.
    pub names: Vec<String>,
    /// The joints of its skin or, if it has several, of the smallest.
    pub joints: Option<usize>,
    /// The same nodes place other meshes, as the primitives of one glTF mesh.
    pub has_siblings: bool,
}
