//! How far one attribute of two vertices differs, by what it means and not by how it is stored.

use std::hash::BuildHasher;

use glam::{Affine2, Mat3, Vec2, Vec3, Vec4};
use rustc_hash::FxBuildHasher;

use super::soup::Span;
use super::{Member, Version};
use crate::mesh::{Attribute, Encoding, Mesh, Semantic};

/// What quantising may do. Between unit vectors: 8 bits in an octahedron, which is 2.3 degrees.
const DIRECTION: f32 = 0.04;
/// 10 bits, of a uv or any other number. Above one it grows with the value.
const NUMBER: f32 = 1e-3;
/// 8 bits of a colour or a weight, with room for making the weights sum to one again.
const SHARE: f32 = 0.01;

/// One attribute as one span of triangles shows it.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    mesh: &'a Mesh,
    pub attribute: &'a Attribute,
    world_from_mesh: Mat3,
    world_from_normal: Mat3,
    texture_from_uv: Affine2,
    /// The names of its skin's joints.
    joints: Option<&'a [String]>,
}

impl<'a> Reading<'a> {
    pub fn all(version: &'a Version, span: &Span) -> impl Iterator<Item = Self> + use<'a> {
        let Member { mesh, inventory, binding, .. } = version.members[span.member];
        let skin = binding.and_then(|binding| inventory.skins.get(binding.skin?));
        let draw = mesh.draw(span.draw);
        let details = inventory.details_of(mesh, draw).map_or(&[][..], |own| &own.mappings);
        let base = mesh.material_of(draw).map(|material| material.mapping);
        let world_from_mesh = Mat3::from_mat4(span.world_from_mesh.as_mat4());
        // Scaled to size one, so that a tiny scale does not leave the range of f32.
        let unscaled = world_from_mesh / world_from_mesh.x_axis.abs().max_element();
        let is_compared =
            |own: &&Attribute| !matches!(own.semantic, Semantic::Position | Semantic::FacetNormal);
        mesh.vertices.attributes().iter().filter(is_compared).map(move |attribute| {
            let mut mappings = details.iter().copied().chain(base);
            let mapping = mappings.find(|own| attribute.semantic == Semantic::Uv(own.uv_set));
            Self {
                mesh,
                attribute,
                world_from_mesh,
                joints: skin.map(|skin| &skin.joints[..]),
                world_from_normal: unscaled.inverse().transpose(),
                texture_from_uv: mapping.unwrap_or_default().texture_from_uv,
            }
        })
    }

    fn vector(&self, vertex: usize) -> Vec3 {
        self.attribute.floats(vertex).into()
    }

    fn normal(&self, vertex: usize) -> Vec3 {
        (self.world_from_normal * self.vector(vertex)).normalize_or_zero()
    }

    fn tangent(&self, vertex: usize) -> Vec4 {
        let side =
            self.attribute.floats::<4>(vertex)[3] * self.world_from_mesh.determinant().signum();
        (self.world_from_mesh * self.vector(vertex)).normalize_or_zero().extend(side)
    }

    fn uv(&self, vertex: usize) -> Vec2 {
        self.texture_from_uv.transform_point2(self.attribute.floats(vertex).into())
    }

    /// Tiling widens the range that a quantiser has to spread its steps over.
    fn uv_step(&self) -> f32 {
        let step = self.attribute.format.scalar.unit().map_or(0.0, f32::recip);
        let is_normalised = self.attribute.format.encoding == Encoding::Normalised;
        let scale = self.texture_from_uv.transform_vector2(Vec2::ONE).abs().max_element();
        if is_normalised { step * scale } else { 0.0 }
    }

    fn colour(&self, vertex: usize) -> Vec4 {
        let colour = Vec4::from(self.attribute.floats(vertex));
        if self.attribute.format.width < 4 { colour.with_w(1.0) } else { colour }
    }

    /// Each joint's number with its weight, through all sets.
    fn influences(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
        let of = |semantic| self.mesh.attribute(&semantic);
        let sets =
            (0..).map_while(move |set| of(Semantic::Joints(set)).zip(of(Semantic::Weights(set))));
        sets.flat_map(move |(joints, weights)| {
            joints
                .floats::<4>(vertex)
                .map(|own| own as usize)
                .into_iter()
                .zip(weights.floats::<4>(vertex))
        })
    }
}

/// The most that the weight of any one joint differs. Joints go by name where both have a skin.
fn gap_in_weights([a, b]: [&Reading; 2], [u, v]: [usize; 2]) -> f32 {
    let named = |own: &Reading<'_>, joint: usize| match (a.joints.zip(b.joints), own.joints) {
        (Some(_), Some(names)) => {
            names.get(joint).map_or(joint as u64, |name| FxBuildHasher.hash_one(name))
        }
        _ => joint as u64,
    };
    let before = a.influences(u).map(|(joint, weight)| (named(a, joint), weight));
    let after = b.influences(v).map(|(joint, weight)| (named(b, joint), -weight));
    let signed = Vec::from_iter(before.chain(after));
    let net = |joint: u64| signed.iter().filter(|own| own.0 == joint).map(|own| own.1).sum::<f32>();
    signed.iter().map(|&(joint, _)| net(joint).abs()).fold(0.0, f32::max)
}

/// How far a value has changed, and how far quantising could have changed it.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    pub size: f32,
    pub allowed: f32,
}

pub fn gap([a, b]: [&Reading; 2], [u, v]: [usize; 2], reach: f32) -> Gap {
    let is_same_nan = || a.attribute.element(u) == b.attribute.element(v);
    let is_skinned = || a.influences(u).next().is_some() && b.influences(v).next().is_some();
    let (size, allowed) = match &a.attribute.semantic {
        _ if !(a.attribute.is_finite_at(u) && b.attribute.is_finite_at(v)) => {
            (if is_same_nan() { 0.0 } else { f32::INFINITY }, NUMBER)
        }
        Semantic::Normal => (a.normal(u).distance(b.normal(v)), DIRECTION),
        Semantic::Tangent => (a.tangent(u).distance(b.tangent(v)), DIRECTION),
        Semantic::Uv(_) => {
            let (from, to) = (a.uv(u), b.uv(v));
            let allowed = NUMBER * from.abs().max_element().max(1.0) + a.uv_step() + b.uv_step();
            ((from - to).abs().max_element(), allowed)
        }
        Semantic::Color(_) => ((a.colour(u) - b.colour(v)).abs().max_element(), SHARE),
        Semantic::Joints(_) if is_skinned() => (0.0, SHARE),
        Semantic::Weights(_) if is_skinned() => (gap_in_weights([a, b], [u, v]), SHARE),
        Semantic::Morph { of, .. } if **of == Semantic::Position => {
            let [from, to] = [(a, u), (b, v)].map(|(own, at)| own.world_from_mesh * own.vector(at));
            (from.distance(to), 2.0 * reach + NUMBER * from.length())
        }
        Semantic::Morph { of, .. } if matches!(**of, Semantic::Normal | Semantic::Tangent) => {
            let turned = |own: &Reading, at: usize| {
                let direction = if **of == Semantic::Normal {
                    own.normal(at)
                } else {
                    own.tangent(at).truncate()
                };
                direction * own.vector(at).length()
            };
            (turned(a, u).distance(turned(b, v)), DIRECTION)
        }
        _ => {
            let pairs = a.attribute.row(u).zip(b.attribute.row(v));
            let gaps = pairs.map(|(from, to)| (from.as_f64() - to.as_f64()).abs() as f32);
            let largest = a.attribute.row(u).map(|own| own.as_f32().abs()).fold(1.0, f32::max);
            let is_whole = a.attribute.row(u).all(|own| own.as_f64().fract() == 0.0);
            // A number that names something is never rounded.
            (gaps.fold(0.0, f32::max), if is_whole { NUMBER } else { NUMBER * largest })
        }
    };
    Gap { size, allowed }
}
