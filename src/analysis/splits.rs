//! Why a mesh has more vertices than positions, and the seams where its copies part.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use super::{Census, weld};
use crate::mesh::{Mesh, Semantic, Vertices};
use crate::named::{Named, named_enum};
use crate::words::{agreeing, counted, grouped, listed};

/// A copy is compared with this many earlier ones, which keeps a pole from going quadratic.
const MOST_COMPARED: usize = 16;

named_enum! {
    pub enum Cause {
        /// Copies with another normal, as on a hard edge.
        Normal = "normal", "Normal";
        /// Copies with other uvs, as on a seam of the texture.
        Uv = "uv", "Uv";
        /// Copies with another colour.
        Colour = "color", "Colour";
        /// Copies with other joints or weights, which tear open when the skin moves.
        Weights = "weights", "Weights";
        /// Copies that differ only in a tangent, a morph target, a custom attribute or the last
        /// bits of the position.
        Other = "other", "Other";
        /// Copies that equal an earlier vertex in every attribute. Welding merges them.
        Duplicate = "duplicate", "Duplicate";
    }
}

impl Cause {
    /// None for an attribute that keeps no vertices apart.
    fn of(semantic: &Semantic) -> Option<Self> {
        match semantic {
            Semantic::Normal => Some(Self::Normal),
            Semantic::Uv(_) => Some(Self::Uv),
            Semantic::Color(_) => Some(Self::Colour),
            Semantic::Joints(_) | Semantic::Weights(_) => Some(Self::Weights),
            Semantic::Position | Semantic::Tangent => Some(Self::Other),
            Semantic::Morph { .. } | Semantic::Custom(_) => Some(Self::Other),
            Semantic::FacetNormal => None,
        }
    }
}

/// What two vertices of one position differ in. The default, nothing, is an exact duplicate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Causes(u8);

impl Causes {
    const fn only(cause: Cause) -> Self {
        Self(1 << cause as u8)
    }

    fn between(vertices: &Vertices, a: u32, b: u32) -> Self {
        let differing = vertices
            .attributes()
            .iter()
            .filter(|own| own.element(a as usize) != own.element(b as usize));
        let causes = differing.filter_map(|own| Cause::of(&own.semantic));
        causes.map(Self::only).fold(Self::default(), Self::with)
    }

    /// Tangents and morph targets follow normals and uvs, so they are a cause only by themselves.
    fn with(self, more: Self) -> Self {
        let (all, other) = (self.0 | more.0, Self::only(Cause::Other).0);
        Self(if all == other { all } else { all & !other })
    }

    pub fn has(self, cause: Cause) -> bool {
        if cause == Cause::Duplicate { self.0 == 0 } else { self.0 & Self::only(cause).0 != 0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Splits {
    /// The different positions among the vertices.
    pub positions: usize,
    /// The vertices that stand where an earlier one does, by what they differ in from the most
    /// similar of those.
    copies: BTreeMap<Causes, usize>,
}

impl Splits {
    pub fn new(mesh: &Mesh, census: &Census) -> Self {
        let vertices = &*mesh.vertices;
        let first_here = weld::by_position(vertices, census.bounds.diagonal());
        let is_first = |vertex: u32| first_here[vertex as usize] == vertex;
        let all = 0..vertices.len() as u32;
        let positions = all.clone().filter(|&vertex| is_first(vertex)).count();
        let mut splits = Self { positions, ..Self::default() };
        if positions == vertices.len() {
            return splits;
        }
        let first_alike = weld::by_all_attributes(vertices);
        // For each position, a chain from its latest distinct vertex back to its first.
        let (mut latest, mut earlier) = (Vec::from_iter(all.clone()), Vec::from_iter(all.clone()));
        for vertex in all.filter(|&vertex| !is_first(vertex)) {
            let mut causes = Causes::default();
            if first_alike[vertex as usize] == vertex {
                let latest = &mut latest[first_here[vertex as usize] as usize];
                earlier[vertex as usize] = std::mem::replace(latest, vertex);
                let before = |&own: &u32| (!is_first(own)).then(|| earlier[own as usize]);
                let others = std::iter::successors(before(&vertex), before).take(MOST_COMPARED);
                let each = others.map(|other| Causes::between(vertices, vertex, other));
                causes = each.min_by_key(|own| own.0.count_ones()).unwrap_or_default();
            }
            *splits.copies.entry(causes).or_default() += 1;
        }
        splits
    }

    pub fn copies(&self) -> usize {
        self.copies.values().sum()
    }

    pub fn vertices_per_position(&self) -> Option<f64> {
        (self.positions > 0).then(|| 1.0 + self.copies() as f64 / self.positions as f64)
    }

    /// One copy may have several causes.
    pub fn copies_for(&self, cause: Cause) -> usize {
        self.copies.iter().filter(|(causes, _)| causes.has(cause)).map(|(_, count)| count).sum()
    }

    pub fn add(&mut self, other: &Self) {
        self.positions += other.positions;
        for (&causes, count) in &other.copies {
            *self.copies.entry(causes).or_default() += count;
        }
    }
}

/// A sentence whose figures add up to the copies.
impl Display for Splits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vertices = counted(self.positions + self.copies(), "vertex");
        if self.copies.is_empty() {
            return write!(f, "{vertices}, each at its own position.");
        }
        let mut groups = Vec::from_iter(&self.copies);
        groups.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let words = |(causes, &count): (&Causes, &usize)| {
            if causes.has(Cause::Duplicate) {
                return counted(count, "exact duplicate");
            }
            if causes.has(Cause::Other) {
                return format!("{} for other attributes or rounding", grouped(count));
            }
            let own = Cause::ALL.iter().filter(|&&cause| causes.has(cause));
            let own = Vec::from_iter(own.map(|cause| cause.label().to_lowercase()));
            format!("{} for {}", grouped(count), listed(&own))
        };
        write!(
            f,
            "{vertices} at {}. {} {}: {}.",
            counted(self.positions, "position"),
            grouped(self.copies()),
            agreeing(self.copies(), "is a copy", "are copies"),
            Vec::from_iter(groups.into_iter().map(words)).join(", ")
        )
    }
}

/// An edge whose two triangles meet in space and do not share both its vertices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seam {
    pub ends: [u32; 2],
    pub causes: Causes,
}

pub fn seams(mesh: &Mesh, census: &Census) -> Vec<Seam> {
    let vertices = &*mesh.vertices;
    let first_here = weld::by_position(vertices, census.bounds.diagonal());
    let place = |vertex: u32| first_here[vertex as usize];
    let mut is_split = vec![false; vertices.len()];
    for copy in (0..vertices.len() as u32).filter(|&vertex| place(vertex) != vertex) {
        is_split[place(copy) as usize] = true;
    }
    let (mut seams, mut waiting) = (Vec::new(), FxHashMap::default());
    for mut ends in census.real_triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]) {
        ends.sort_by_key(|&end| place(end));
        let edge = ends.map(place);
        if !edge.iter().any(|&end| is_split[end as usize]) {
            continue;
        }
        match waiting.remove(&edge) {
            None => _ = waiting.insert(edge, ends),
            Some(other) if other == ends => {}
            Some(other) => {
                let [from, to] = [0, 1].map(|end| Causes::between(vertices, ends[end], other[end]));
                seams.push(Seam { ends, causes: from.with(to) });
            }
        }
    }
    seams
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::mesh::Attribute;
    use crate::testing::list_mesh;

    /// Two triangles of a square, each with its own copies of the diagonal's ends.
    fn square(normals: [Vec3; 2], uvs: [Vec2; 2]) -> Mesh {
        let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y, Vec3::X, Vec3::Y];
        let normals = [&[Vec3::Z; 4][..], &normals].concat();
        let uvs = [&[Vec2::ZERO; 4][..], &uvs].concat();
        let vertices = Vertices::at(positions)
            .with(Attribute::of_vectors(Semantic::Normal, normals))
            .with(Attribute::of_vectors(Semantic::UVS, uvs));
        list_mesh(vertices, &[[0, 1, 2], [4, 3, 5]])
    }

    #[test]
    fn each_copy_has_the_causes_that_keep_it_apart() {
        let mesh = square([Vec3::X, Vec3::X], [Vec2::ZERO, Vec2::ONE]);
        let splits = Splits::new(&mesh, &Census::new(&mesh));
        assert_eq!(
            splits.to_string(),
            "6 vertices at 4 positions. 2 are copies: 1 for normal, 1 for normal and uv."
        );
        let causes = [Cause::Normal, Cause::Uv, Cause::Duplicate];
        assert_eq!(causes.map(|cause| splits.copies_for(cause)), [2, 1, 0]);
    }

    #[test]
    fn the_shared_edge_is_the_seam() {
        for (uv, cause) in [(Vec2::ONE, Cause::Uv), (Vec2::ZERO, Cause::Duplicate)] {
            let mesh = square([Vec3::Z; 2], [Vec2::ZERO, uv]);
            let [seam] = seams(&mesh, &Census::new(&mesh))[..] else { panic!("not one seam") };
            assert_eq!(seam.ends, [4, 5]);
            assert!(Cause::ALL.iter().all(|&own| seam.causes.has(own) == (own == cause)));
        }
    }
}
