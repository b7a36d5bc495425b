//! The vertex buffer: bytes and a declaration.

use std::collections::HashMap;

use bytemuck::{Pod, cast_slice};
use bytes::Bytes;
use glam::{Vec2, Vec3};

use super::attribute::shared_bytes;
use super::{Attribute, IndexType, MAX_STRIDE, Number, Semantic, VertexFormat};

/// For each vertex, its number in a file that could not be kept one to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Origins {
    pub heading: &'static str,
    pub numbers: Vec<u32>,
}

/// What a running program had bound. The count of vertices is then only what its declaration makes
/// of the bytes.
#[derive(Clone, Debug)]
pub struct Bound {
    /// Each attribute from the buffer's own vertex 0 on, with no elements. Empty where only later
    /// bytes were kept.
    pub from_start: Vec<Attribute>,
    /// Those of them whose first and third numbers are stored the other way round.
    pub swapped: Vec<Semantic>,
    /// The buffer's vertices before ours.
    pub skipped: usize,
}

/// Every attribute has one element for each vertex. A source with indices only has no attributes.
#[derive(Clone, Default)]
pub struct Vertices {
    count: usize,
    attributes: Vec<Attribute>,
    pub origins: Option<Origins>,
    pub bound: Option<Bound>,
    /// What the checks and the picture read, as aligned floats. Where they are stored so, these are
    /// the same bytes.
    positions: Option<Bytes>,
    normals: Option<Bytes>,
    uvs: Option<Bytes>,
}

fn decoded<const N: usize>(attribute: &Attribute) -> Bytes {
    if attribute.format == VertexFormat::floats(N) && !attribute.v_up {
        let bytes = attribute.packed_bytes();
        if bytes.as_ptr().cast::<f32>().is_aligned() {
            return bytes;
        }
    }
    let mut floats = Vec::with_capacity(N * attribute.len());
    for vertex in 0..attribute.len() {
        floats.extend(attribute.floats::<N>(vertex));
    }
    shared_bytes(floats)
}

#[inline]
fn vectors<T: Pod>(cache: &Option<Bytes>) -> Option<&[T]> {
    cache.as_deref().map(|bytes| if bytes.is_empty() { &[] } else { cast_slice(bytes) })
}

impl Vertices {
    /// Vertices of which nothing is known yet.
    pub fn unplaced(count: usize) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn at(positions: Vec<Vec3>) -> Self {
        Self::unplaced(positions.len()).with(Attribute::of_vectors(Semantic::Position, positions))
    }

    /// As many vertices as these indices name, leaving out restart values and numbers too wild to
    /// be meant.
    pub fn implied_by(indices: &[u32], index_type: IndexType) -> Self {
        const WILD: u32 = 1 << 22;
        let is_meant =
            |index: &u32| ![0xFFFF, index_type.largest()].contains(index) && *index < WILD;
        Self::unplaced(
            indices
                .iter()
                .copied()
                .filter(is_meant)
                .max()
                .map_or(0, |highest| highest as usize + 1),
        )
    }

    pub fn is_bound(&self) -> bool {
        self.bound.is_some()
    }

    pub fn with(mut self, attribute: Attribute) -> Self {
        self.set(attribute);
        self
    }

    /// Adds an attribute in place of any that means the same.
    pub fn set(&mut self, attribute: Attribute) {
        assert_eq!(attribute.len(), self.count, "{} has another count", attribute.semantic);
        match attribute.semantic {
            Semantic::Position => self.positions = Some(decoded::<3>(&attribute)),
            Semantic::Normal => self.normals = Some(decoded::<3>(&attribute)),
            Semantic::UVS => self.uvs = Some(decoded::<2>(&attribute)),
            _ => {}
        }
        if let Some(known) =
            self.attributes.iter_mut().find(|known| known.semantic == attribute.semantic)
        {
            *known = attribute;
        } else {
            let place = self
                .attributes
                .partition_point(|known| known.semantic.rank() <= attribute.semantic.rank());
            self.attributes.insert(place, attribute);
        }
    }

    /// Adds an attribute, under a numbered name if another has its own. Returns what it is known
    /// as.
    pub fn add(&mut self, mut attribute: Attribute) -> Semantic {
        let name = attribute.name();
        let is_reserved = matches!(attribute.semantic, Semantic::Custom(_))
            && ["positions", "normals", "uvs"].contains(&name.as_str());
        if is_reserved || self.named(&name).is_some() {
            let others = self
                .attributes
                .iter()
                .filter(|known| known.semantic.rank() == attribute.semantic.rank());
            let mut numbered = (others.count()..).map(|number| format!("{name}_{number}"));
            let free = numbered.find(|name| self.named(name).is_none());
            attribute.semantic =
                Semantic::Custom(free.expect("there are more numbers than attributes"));
        }
        let semantic = attribute.semantic.clone();
        self.set(attribute);
        semantic
    }

    pub fn retain(&mut self, keep: impl FnMut(&Attribute) -> bool) {
        self.attributes.retain(keep);
        let [positions, normals, uvs] = [Semantic::Position, Semantic::Normal, Semantic::UVS]
            .map(|semantic| self.get(&semantic).is_some());
        self.positions.take_if(|_| !positions);
        self.normals.take_if(|_| !normals);
        self.uvs.take_if(|_| !uvs);
    }

    /// Gives an attribute new values. It keeps its format and its place in the vertex if that holds
    /// them exactly.
    pub fn rewrite(&mut self, changed: Attribute) {
        // The bytes that were bound no longer tell what these are.
        self.bound = None;
        let old = self.get(&changed.semantic).cloned();
        let Some(old) =
            old.filter(|old| old.format == changed.format && old.stride > old.format.size())
        else {
            return self.set(changed);
        };
        let mut stream = old.stream[..old.stream.len().min(self.count * old.stride)].to_vec();
        for (row, element) in stream.chunks_mut(old.stride).zip(changed.elements()) {
            row[old.offset..][..element.len()].copy_from_slice(element);
        }
        let stream = Bytes::from(stream);
        for mut sharer in
            self.attributes.clone().into_iter().filter(|other| other.shares_stream_with(&old))
        {
            sharer.v_up &= sharer.semantic != changed.semantic || changed.v_up;
            self.set(Attribute { stream: stream.clone(), ..sharer });
        }
    }

    /// Sets one value, as [`Self::rewrite`] does. None if there is no such value.
    pub fn set_value(
        &mut self,
        name: &str,
        vertex: usize,
        part: usize,
        value: Number,
    ) -> Option<()> {
        let old = self.named(name).filter(|old| vertex < old.len() && part < old.format.width)?;
        let stored = old.oriented(part, value);
        let changed = if old.oriented(part, old.format.nearest(part, stored)) == value {
            let mut bytes = old.packed_bytes().to_vec();
            old.format.write(&mut bytes[vertex * old.format.size()..], part, stored);
            Attribute { stream: bytes.into(), offset: 0, stride: old.format.size(), ..old.clone() }
        } else {
            let at = vertex * old.format.width + part;
            old.refitted(old.values().enumerate().map(|(i, own)| if i == at { value } else { own }))
        };
        self.rewrite(changed);
        Some(())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Positions, normals and uvs first, where there are any.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    pub fn get(&self, semantic: &Semantic) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.semantic == *semantic)
    }

    pub fn named(&self, name: &str) -> Option<&Attribute> {
        let known = Semantic::known(name);
        self.attributes.iter().find(|attribute| match &attribute.semantic {
            Semantic::Custom(own) => own == name,
            semantic => Some(semantic) == known.as_ref(),
        })
    }

    pub fn has_positions(&self) -> bool {
        self.positions.is_some()
    }

    /// Empty if there are none.
    #[inline]
    pub fn positions(&self) -> &[Vec3] {
        vectors(&self.positions).unwrap_or_default()
    }

    #[inline]
    pub fn normals(&self) -> Option<&[Vec3]> {
        vectors(&self.normals)
    }

    pub fn uvs(&self) -> Option<&[Vec2]> {
        vectors(&self.uvs)
    }

    pub fn colors(&self) -> Option<&Attribute> {
        self.get(&Semantic::COLORS)
    }

    /// The bytes that one vertex takes in all its streams, padding included.
    pub fn stride(&self) -> usize {
        let streams: HashMap<_, _> =
            self.attributes.iter().map(|own| (own.stream_key(), own.stride)).collect();
        streams.values().sum()
    }

    /// One vertex's values, attribute by attribute.
    pub fn values_of(&self, vertex: usize) -> impl Iterator<Item = Number> {
        self.attributes.iter().flat_map(move |attribute| attribute.row(vertex))
    }

    /// A buffer of the same declaration whose vertex i is this one's vertex `order[i]`.
    pub fn gather(&self, order: &[u32]) -> Self {
        let origins = Some(Origins { heading: "from", numbers: order.to_vec() });
        let mut gathered = Self { origins, ..Self::unplaced(order.len()) };
        let mut streams = HashMap::new();
        for attribute in &self.attributes {
            let mut attribute = attribute.clone();
            let key = attribute.stream_key();
            let size = attribute.format.size();
            // A longer stride is a way to skip bytes, which are not part of the vertex.
            let stream = if attribute.stride > MAX_STRIDE || attribute.stride < size {
                let stream = gather_rows(&attribute.packed_bytes(), size, order);
                (attribute.offset, attribute.stride) = (0, size);
                stream
            } else {
                streams
                    .entry(key)
                    .or_insert_with(|| gather_rows(&attribute.stream, attribute.stride, order))
                    .clone()
            };
            gathered.set(Attribute { stream, count: order.len(), ..attribute });
        }
        gathered
    }

    /// Whether all three are vertices.
    #[inline]
    pub fn has_all(&self, corners: [u32; 3]) -> bool {
        corners.iter().all(|&vertex| (vertex as usize) < self.count)
    }

    /// The corners' positions, if all three have one.
    #[inline]
    pub fn triangle(&self, [a, b, c]: [u32; 3]) -> Option<[Vec3; 3]> {
        let positions = self.positions();
        let at = |vertex: u32| positions.get(vertex as usize).copied();
        Some([at(a)?, at(b)?, at(c)?])
    }

    /// The unit vector that a triangle faces along, or zero if it has none.
    pub fn facing(&self, corners: [u32; 3]) -> Vec3 {
        let Some([a, b, c]) = self.triangle(corners) else { return Vec3::ZERO };
        // In f64, because the square of a tiny or huge area leaves the range of f32.
        (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3()
    }
}

fn gather_rows(stream: &[u8], stride: usize, order: &[u32]) -> Bytes {
    let mut rows = vec![0; order.len() * stride];
    for (row, &vertex) in rows.chunks_exact_mut(stride).zip(order) {
        // The last vertex may lack its padding.
        let rest = &stream[vertex as usize * stride..];
        let length = stride.min(rest.len());
        row[..length].copy_from_slice(&rest[..length]);
    }
    rows.into()
}

impl PartialEq for Vertices {
    fn eq(&self, other: &Self) -> bool {
        (self.count, &self.attributes, &self.origins)
            == (other.count, &other.attributes, &other.origins)
    }
}

impl std::fmt::Debug for Vertices {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Vertices")
            .field(&self.count)
            .field(&self.attributes)
            .field(&self.origins)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two vertices of 12 bytes: a position of three u16, two bytes of padding, a colour and one
    /// more byte.
    fn interleaved() -> Vertices {
        let stream = Bytes::from_static(&[
            1, 0, 2, 0, 3, 0, 9, 9, 255, 0, 51, 9, 4, 0, 5, 0, 6, 0, 9, 9, 0, 255, 0,
        ]);
        let mut vertices = Vertices::unplaced(2);
        for (semantic, format, offset) in
            [(Semantic::COLORS, "unorm8x3", 8), (Semantic::Position, "uint16x3", 0)]
        {
            vertices.set(
                Attribute::strided(
                    semantic,
                    format.parse().unwrap(),
                    stream.clone(),
                    offset,
                    12,
                    2,
                )
                .unwrap(),
            );
        }
        vertices
    }

    #[test]
    fn gathering_keeps_the_declaration_and_its_padding() {
        let gathered = interleaved().gather(&[1, 1, 0]);
        assert_eq!(gathered.stride(), 12);
        assert_eq!(gathered.positions()[1..], [Vec3::new(4.0, 5.0, 6.0), Vec3::new(1.0, 2.0, 3.0)]);
        assert_eq!(gathered.colors().unwrap().floats(2), [1.0, 0.0, 0.2]);
    }

    #[test]
    fn an_edit_keeps_the_format_while_that_holds_its_value() {
        let mut vertices = interleaved();
        vertices.set_value("positions", 1, 2, Number::Integer(700)).unwrap();
        assert_eq!((vertices.positions()[1].z, vertices.stride()), (700.0, 12));
        vertices.set_value("positions", 0, 0, Number::Single(-0.5)).unwrap();
        assert_eq!(vertices.positions(), [Vec3::new(-0.5, 2.0, 3.0), Vec3::new(4.0, 5.0, 700.0)]);
        assert!(vertices.attributes()[0].format.is_float32());
    }

    #[test]
    fn float_positions_are_borrowed_and_none_are_invented() {
        let placed = Vertices::at(vec![Vec3::X; 3]);
        assert_eq!(placed.positions().as_ptr().cast(), placed.attributes()[0].element(0).as_ptr());
        let unplaced = Vertices::unplaced(3);
        assert!(
            unplaced.has_all([0, 1, 2])
                && unplaced.triangle([0, 1, 2]).is_none()
                && unplaced.stride() == 0
        );
    }
}
