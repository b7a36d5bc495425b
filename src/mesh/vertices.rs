//! The vertex buffer.

use bytemuck::{cast_slice, cast_slice_mut};
use glam::{Vec2, Vec3};

use super::IndexType;

/// The attribute that holds vertex colours, as three or four numbers from 0 to 1.
pub const COLORS: &str = "colors";
/// STL's normal of a whole triangle, which is no reason to keep two vertices apart.
pub const FACET_NORMALS: &str = "facet_normals";

/// An attribute other than position, normal and uv.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    /// Numbers for each vertex; at least one.
    pub width: usize,
    pub values: Vec<f32>,
}

/// For each vertex, its number in a file that could not be kept one to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Origins {
    pub heading: &'static str,
    pub numbers: Vec<u32>,
}

/// Every attribute has one entry for each position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Option<Vec<Vec3>>,
    pub uvs: Option<Vec<Vec2>>,
    pub extras: Vec<Attribute>,
    pub origins: Option<Origins>,
    /// The source had indices only, and `positions` are zeros that stand in for the vertices.
    pub unplaced: bool,
}

impl Vertices {
    pub fn at(positions: Vec<Vec3>) -> Self {
        Self { positions, ..Self::default() }
    }

    pub fn unplaced(count: usize) -> Self {
        Self { unplaced: true, ..Self::at(vec![Vec3::ZERO; count]) }
    }

    /// As many vertices as these indices name, leaving out restart values and numbers too wild to be meant.
    pub fn implied_by(indices: &[u32], index_type: IndexType) -> Self {
        let is_meant = |index: &u32| ![0xFFFF, index_type.largest()].contains(index) && *index < 1 << 22;
        Self::unplaced(indices.iter().copied().filter(is_meant).max().map_or(0, |highest| highest as usize + 1))
    }

    /// Flat numbers as vectors, without a copy where the allocation allows. The count must divide evenly.
    pub fn vectors<T: bytemuck::Pod>(values: Vec<f32>) -> Vec<T> {
        bytemuck::try_cast_vec(values).unwrap_or_else(|(_, values)| bytemuck::pod_collect_to_vec(&values))
    }

    /// Adds an attribute under a name that no other has.
    pub fn add_extra(&mut self, name: &str, width: usize, values: Vec<f32>) {
        let is_taken = ["positions", "normals", "uvs"].contains(&name) || self.extras.iter().any(|e| e.name == name);
        let name = if is_taken { format!("{name}_{}", self.extras.len()) } else { name.to_owned() };
        self.extras.push(Attribute { name, width, values });
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn colors(&self) -> Option<&Attribute> {
        self.extras.iter().find(|extra| extra.name == COLORS && matches!(extra.width, 3 | 4))
    }

    pub fn is_color(&self, attribute: &str) -> bool {
        attribute == COLORS && self.colors().is_some()
    }

    /// Name, width and numbers of each attribute, positions first.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, usize, &[f32])> {
        let positions = (!self.unplaced).then(|| ("positions", 3, cast_slice(&self.positions)));
        let normals = self.normals.as_deref().map(|normals| ("normals", 3, cast_slice(normals)));
        let uvs = self.uvs.as_deref().map(|uvs| ("uvs", 2, cast_slice(uvs)));
        let extras = self.extras.iter().map(|extra| (extra.name.as_str(), extra.width, &extra.values[..]));
        [positions, normals, uvs].into_iter().flatten().chain(extras)
    }

    pub fn attribute_mut(&mut self, name: &str) -> Option<(usize, &mut [f32])> {
        match name {
            "positions" => Some((3, cast_slice_mut(&mut self.positions))),
            "normals" => Some((3, cast_slice_mut(self.normals.as_mut()?))),
            "uvs" => Some((2, cast_slice_mut(self.uvs.as_mut()?))),
            _ => self.extras.iter_mut().find(|e| e.name == name).map(|e| (e.width, &mut e.values[..])),
        }
    }

    /// Bytes of one vertex with every attribute as 32-bit floats.
    pub fn stride(&self) -> usize {
        self.attributes().map(|(_, width, _)| 4 * width).sum()
    }

    /// Every number, vertex by vertex.
    pub fn interleaved(&self) -> impl Iterator<Item = f32> {
        (0..self.len()).flat_map(|vertex| self.numbers_of(vertex))
    }

    /// One vertex's numbers, attribute by attribute.
    pub fn numbers_of(&self, vertex: usize) -> impl Iterator<Item = f32> {
        self.attributes().flat_map(move |(_, width, values)| values[vertex * width..][..width].iter().copied())
    }

    /// A buffer whose vertex i is this one's vertex `order[i]`.
    pub fn gather(&self, order: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], order: &[u32]) -> Vec<T> {
            order.iter().map(|&vertex| values[vertex as usize]).collect()
        }
        let extra = |extra: &Attribute| {
            let row = |&vertex: &u32| &extra.values[vertex as usize * extra.width..][..extra.width];
            let values = order.iter().flat_map(row).copied().collect();
            Attribute { name: extra.name.clone(), width: extra.width, values }
        };
        Self {
            positions: pick(&self.positions, order),
            normals: self.normals.as_deref().map(|normals| pick(normals, order)),
            uvs: self.uvs.as_deref().map(|uvs| pick(uvs, order)),
            extras: self.extras.iter().map(extra).collect(),
            origins: Some(Origins { heading: "from", numbers: order.to_vec() }),
            unplaced: self.unplaced,
        }
    }

    /// The corners' positions, if all three exist.
    #[inline]
    pub fn triangle(&self, [a, b, c]: [u32; 3]) -> Option<[Vec3; 3]> {
        let at = |vertex: u32| self.positions.get(vertex as usize).copied();
        Some([at(a)?, at(b)?, at(c)?])
    }

    /// The unit vector that a triangle faces along, or zero if it has none.
    pub fn facing(&self, corners: [u32; 3]) -> Vec3 {
        let Some([a, b, c]) = self.triangle(corners) else { return Vec3::ZERO };
        // In f64, because the square of a tiny or huge area leaves the range of f32.
        (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3()
    }
}
