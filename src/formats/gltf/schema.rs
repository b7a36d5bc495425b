//! The parts of glTF's JSON that hold geometry. Nothing is validated until it is used.
//!
//! The rest is read loosely, so that nothing wrong with a material or a skin stops the geometry.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::formats::Problem;
use crate::mesh::{Scalar, Topology, VertexFormat};
use crate::words::quoted;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Root {
    pub scene: Option<usize>,
    #[serde(default)]
    pub scenes: Vec<SceneRoots>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub meshes: Vec<GltfMesh>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffer_views: Vec<View>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SceneRoots {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub mesh: Option<usize>,
    pub children: Vec<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GltfMesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    pub mode: Option<usize>,
    pub material: Option<usize>,
    pub targets: Vec<serde_json::Value>,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: u64,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
    #[serde(default)]
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: usize,
    pub byte_offset: usize,
    pub component_type: u32,
}

/// A buffer view, or the compressed data behind one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct View {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub struct Buffer {
    #[serde(default)]
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
pub struct Extensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub ext_meshopt: Option<Box<View>>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub khr_meshopt: Option<Box<View>>,
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "EXT_mesh_primitive_restart")]
    pub restart: Option<RestartGroups>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(flatten)]
    pub others: BTreeMap<String, serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: usize,
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RestartGroups {
    pub primitive_groups: Vec<RestartGroup>,
}

#[derive(Deserialize)]
pub struct RestartGroup {
    pub primitives: Vec<usize>,
    pub indices: usize,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

/// By mode number.
pub const MODES: [Topology; 7] = [
    Topology::Points,
    Topology::Lines,
    Topology::LineLoop,
    Topology::LineStrip,
    Topology::List,
    Topology::Strip,
    Topology::Fan,
];
pub const DEFAULT_MODE: usize = 4;
/// By width.
pub const SHAPES: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];
const COMPONENT_TYPES: [(u32, Scalar); 6] = [
    (5120, Scalar::I8),
    (5121, Scalar::U8),
    (5122, Scalar::I16),
    (5123, Scalar::U16),
    (5125, Scalar::U32),
    (5126, Scalar::F32),
];

pub fn scalar(component_type: u32) -> Result<Scalar, Problem> {
    let known = COMPONENT_TYPES.into_iter().find(|&(number, _)| number == component_type);
    known
        .map(|(_, scalar)| scalar)
        .ok_or_else(|| format!("{component_type} is no component type").into())
}

pub fn component_type(scalar: Scalar) -> Option<u32> {
    COMPONENT_TYPES.into_iter().find(|&(_, own)| own == scalar).map(|(number, _)| number)
}

impl Accessor {
    /// A matrix is all its numbers, with the padding that ends each column on four bytes.
    pub fn format(&self) -> Result<VertexFormat, Problem> {
        let scalar = scalar(self.component_type)?;
        let matrix =
            |side: usize| side * (side * scalar.size()).next_multiple_of(4) / scalar.size();
        let width =
            match (SHAPES.iter().position(|shape| *shape == self.shape), self.shape.as_str()) {
                (Some(place), _) => place + 1,
                (None, "MAT2") => matrix(2),
                (None, "MAT3") => matrix(3),
                (None, "MAT4") => matrix(4),
                (None, other) => {
                    return Err(format!("{} is no accessor type", quoted(other)).into());
                }
            };
        Ok(VertexFormat::normalised_if(self.normalized, scalar, width))
    }
}

impl View {
    /// The compressed data that stands for this view.
    pub fn meshopt(&self) -> Option<&Self> {
        self.extensions.ext_meshopt.as_deref().or(self.extensions.khr_meshopt.as_deref())
    }
}

/// A value that numbers an entry of some list.
pub fn as_index(value: &serde_json::Value) -> Option<usize> {
    value.as_u64().and_then(|index| usize::try_from(index).ok())
}

/// The entries of a list that may be absent.
pub fn items(list: &serde_json::Value) -> &[serde_json::Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Entry `index` of one of the root's lists.
pub fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Problem> {
    list.get(index)
        .ok_or_else(|| format!("{what} {index} does not exist; there are {}", list.len()).into())
}
