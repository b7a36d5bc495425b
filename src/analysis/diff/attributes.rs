//! What the corners of matched triangles hold besides their positions.

use std::collections::BTreeMap;

use glam::{Affine2, Mat3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::change::{Change, Fate, Subject};
use super::matching::{Match, Matching};
use super::soup::{Soup, Span};
use super::{Member, Tolerance, Version, materials};
use crate::mesh::{Attribute, Encoding, Mesh, Semantic};
use crate::words::{counted, significant};

/// What quantising may do. Between unit vectors: 8 bits in an octahedron, which is 2.3 degrees.
const DIRECTION: f32 = 0.04;
/// 10 bits, of a uv or any other number. Above one it grows with the value.
const NUMBER: f32 = 1e-3;
/// 8 bits of a colour or a weight, with room for making the weights sum to one again.
const SHARE: f32 = 0.01;
/// Below this share of what quantising may do, a change is the noise of arithmetic.
const NOISE: f32 = 0.005;

/// Each version with its triangles.
pub type Sides<'a> = [(&'a Version<'a>, &'a Soup); 2];

/// One attribute as one span of triangles shows it.
#[derive(Clone, Copy)]
struct Reading<'a> {
    mesh: &'a Mesh,
    attribute: &'a Attribute,
    world_from_mesh: Mat3,
    world_from_normal: Mat3,
    texture_from_uv: Affine2,
}

impl<'a> Reading<'a> {
    /// Joints go with their weights, and the sets of those with the first.
    fn all(version: &'a Version, span: &Span) -> impl Iterator<Item = Self> + use<'a> {
        let Member { mesh, inventory, .. } = version.members[span.member];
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

    /// Each joint with its weight, through all sets.
    fn influences(&self, vertex: usize) -> impl Iterator<Item = (f32, f32)> + Clone {
        let of = |semantic| self.mesh.attribute(&semantic);
        let sets =
            (0..).map_while(move |set| of(Semantic::Joints(set)).zip(of(Semantic::Weights(set))));
        sets.flat_map(move |(joints, weights)| {
            joints.floats::<4>(vertex).into_iter().zip(weights.floats::<4>(vertex))
        })
    }
}

/// How far a value has changed, and how far quantising could have changed it.
#[derive(Clone, Copy, Default)]
struct Gap {
    size: f32,
    allowed: f32,
}

fn gap([a, b]: [&Reading; 2], [u, v]: [usize; 2], reach: f32) -> Gap {
    let is_same_nan = || a.attribute.element(u) == b.attribute.element(v);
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
        Semantic::Joints(_) => (0.0, SHARE),
        Semantic::Weights(_) => {
            let signed = a.influences(u).chain(b.influences(v).map(|(joint, own)| (joint, -own)));
            let net = |joint: f32| -> f32 {
                signed.clone().filter(|own| own.0 == joint).map(|own| own.1).sum()
            };
            (signed.clone().map(|(joint, _)| net(joint).abs()).fold(0.0, f32::max), SHARE)
        }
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

/// The attributes of a span of the first and one of the second, by their meaning.
struct Pairing<'a> {
    first_vertices: [u32; 2],
    shared: Vec<[Reading<'a>; 2]>,
    /// Those that only the first has, and only the second.
    lone: [Vec<&'a Attribute>; 2],
    /// What has been found so far: for each shared attribute, and the matched triangles.
    tallies: Vec<Tally>,
    triangles: usize,
}

impl<'a> Pairing<'a> {
    fn new(sides: Sides<'a>, spans: [usize; 2]) -> Self {
        let spans = [0, 1].map(|side| &sides[side].1.spans[spans[side]]);
        let [first, mut second] =
            [0, 1].map(|side| Vec::from_iter(Reading::all(sides[side].0, spans[side])));
        let (mut shared, mut lost) = (Vec::new(), Vec::new());
        for own in first {
            let semantic = &own.attribute.semantic;
            match second.iter().position(|other| other.attribute.semantic == *semantic) {
                Some(place) => shared.push([own, second.remove(place)]),
                None => lost.push(own.attribute),
            }
        }
        Self {
            first_vertices: spans.map(|span| span.first_vertex),
            tallies: vec![Tally::default(); shared.len()],
            shared,
            lone: [lost, second.iter().map(|own| own.attribute).collect()],
            triangles: 0,
        }
    }

    /// Compares a vertex of each soup, and returns whether a value has changed.
    fn note(&mut self, vertices: [u32; 2], reach: f32) -> bool {
        let own = [0, 1].map(|side| (vertices[side] - self.first_vertices[side]) as usize);
        let mut has_changed = false;
        for ([a, b], tally) in self.shared.iter().zip(&mut self.tallies) {
            let Gap { size, allowed } = gap([a, b], own, reach);
            has_changed |= size > allowed;
            tally.changed_vertices += usize::from(size > allowed);
            tally.is_rounded |= size > NOISE * allowed;
            tally.largest = tally.largest.max(size);
        }
        has_changed
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    lost_triangles: usize,
    added_triangles: usize,
    changed_vertices: usize,
    is_rounded: bool,
    largest: f32,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.changed_vertices += other.changed_vertices;
        self.is_rounded |= other.is_rounded;
        self.largest = self.largest.max(other.largest);
    }
}

fn corner_pairs(sides: Sides, triangle: usize, found: Match) -> [[u32; 2]; 3] {
    let own = sides[0].1.triangles[triangle];
    let others = found.aligned(sides[1].1.triangles[found.other as usize]);
    [0, 1, 2].map(|k| [own[k], others[k]])
}

/// Tells apart triangles that stand on each other.
pub fn are_alike(sides: Sides, triangle: usize, found: Match) -> bool {
    let spans = [sides[0].1.span_of(triangle), sides[1].1.span_of(found.other as usize)];
    let mut pairing = Pairing::new(sides, spans);
    pairing.lone.iter().all(Vec::is_empty)
        && !corner_pairs(sides, triangle, found)
            .into_iter()
            .any(|pair| pairing.note(pair, f32::MAX))
        && materials::are_alike(sides, spans)
}

/// Also returns, for each vertex of the first, whether a value of it has changed.
pub fn changes(
    sides: Sides,
    matching: &Matching,
    tolerance: Tolerance,
) -> (Vec<Change>, Vec<bool>) {
    let [(_, first), (_, second)] = sides;
    let mut tallies = BTreeMap::<&Semantic, Tally>::new();
    // For each vertex of the first, the last one of the second that it was compared with.
    let mut compared = vec![u32::MAX; first.positions.len()];
    let (mut matched, mut is_changed) = (0, vec![false; first.positions.len()]);
    for (span, own) in first.spans.iter().enumerate() {
        let mut pairings = FxHashMap::default();
        for triangle in own.triangles.clone() {
            let Some(found) = matching.of_first[triangle] else { continue };
            let other = second.span_of(found.other as usize);
            let pairing =
                pairings.entry(other).or_insert_with(|| Pairing::new(sides, [span, other]));
            pairing.triangles += 1;
            // Rounding may have laid a triangle this thin on its neighbour.
            let is_doubtful = || first.thickness(triangle) < 2.0 * f64::from(found.distance);
            if pairing.shared.is_empty() || found.distance > 0.0 && is_doubtful() {
                continue;
            }
            for pair in corner_pairs(sides, triangle, found) {
                if std::mem::replace(&mut compared[pair[0] as usize], pair[1]) != pair[1] {
                    is_changed[pair[0] as usize] |= pairing.note(pair, tolerance.distance as f32);
                }
            }
        }
        for Pairing { shared, lone: [lost, added], tallies: own, triangles, .. } in
            pairings.into_values()
        {
            matched += triangles;
            for ([reading, _], tally) in shared.iter().zip(own) {
                tallies.entry(&reading.attribute.semantic).or_default().add(tally);
            }
            for own in lost.into_iter().filter(|own| !moves_nothing(own)) {
                tallies.entry(&own.semantic).or_default().lost_triangles += triangles;
            }
            for own in added.into_iter().filter(|own| !moves_nothing(own)) {
                tallies.entry(&own.semantic).or_default().added_triangles += triangles;
            }
        }
    }
    let changes = tallies.into_iter().flat_map(|(own, tally)| describe(own, tally, matched));
    (changes.collect(), is_changed)
}

/// Optimisers leave out a morph target that is all zeros.
fn moves_nothing(attribute: &Attribute) -> bool {
    attribute.semantic.is_morph() && attribute.values().all(|value| value.as_f64() == 0.0)
}

fn describe(semantic: &Semantic, tally: Tally, matched: usize) -> Vec<Change> {
    let change = |fate| Change::new(fate, Subject::Attribute, semantic.to_string());
    let mut changes = Vec::new();
    for (fate, triangles) in
        [(Fate::Lost, tally.lost_triangles), (Fate::Added, tally.added_triangles)]
    {
        if triangles == matched {
            changes.push(change(fate));
        } else if triangles > 0 {
            changes.push(change(fate).because(format!("on {}", counted(triangles, "triangle"))));
        }
    }
    let largest = match semantic {
        _ if tally.largest.is_infinite() => "to or from NaN".into(),
        Semantic::Normal | Semantic::Tangent => {
            let angle = 2.0 * (tally.largest / 2.0).min(1.0).asin().to_degrees();
            format!("by up to {}°", significant(angle.into()))
        }
        _ => format!("by up to {}", significant(tally.largest.into())),
    };
    if tally.changed_vertices > 0 {
        let vertices = counted(tally.changed_vertices, "vertex");
        changes.push(change(Fate::Changed).because(format!("at {vertices}, {largest}")));
    } else if tally.is_rounded {
        changes.push(change(Fate::Rounded).because(largest));
    }
    changes
}
