//! One entry of a vertex declaration, with the bytes that it describes. They are held
//! little-endian.

use std::fmt;

use bytemuck::Pod;
use bytes::Bytes;
use glam::DVec3;

use super::{Number, Scalar, Semantic, VertexFormat};

#[derive(Clone)]
pub struct Attribute {
    pub semantic: Semantic,
    pub format: VertexFormat,
    /// From the start of vertex 0. Interleaved attributes share it.
    pub(super) stream: Bytes,
    pub(super) offset: usize,
    pub(super) stride: usize,
    pub(super) count: usize,
    /// The stored v counts from the bottom of a texture, as in OBJ. Values always count from the
    /// top.
    pub v_up: bool,
    /// The file gives some vertices none, and those hold zeros.
    pub has_gaps: bool,
}

/// Numbers of any type as shared bytes, without a copy.
pub fn shared_bytes<T: Pod + Send>(values: Vec<T>) -> Bytes {
    struct Owner<T>(Vec<T>);
    impl<T: Pod> AsRef<[u8]> for Owner<T> {
        fn as_ref(&self) -> &[u8] {
            bytemuck::cast_slice(&self.0)
        }
    }
    Bytes::from_owner(Owner(values))
}

impl Attribute {
    /// `count` elements that lie `stride` apart from `offset` on, if the stream has room for them.
    pub fn strided(
        semantic: Semantic,
        format: VertexFormat,
        stream: Bytes,
        offset: usize,
        stride: usize,
        count: usize,
    ) -> Option<Self> {
        offset.checked_add(format.size()).filter(|&end| end <= stride)?;
        Self { offset, stride, count, ..Self::packed(semantic, format, stream) }.within_stream()
    }

    /// Likewise with a stride that is shorter than an element, as a program may bind by mistake.
    pub fn overlapping(
        semantic: Semantic,
        format: VertexFormat,
        stream: Bytes,
        stride: usize,
        count: usize,
    ) -> Option<Self> {
        Self { stride, count, ..Self::packed(semantic, format, stream) }.within_stream()
    }

    fn within_stream(self) -> Option<Self> {
        let end = self.offset + self.format.size();
        let last = self.count.checked_sub(1);
        let needed = last.map_or(0, |last| last.saturating_mul(self.stride).saturating_add(end));
        (needed <= self.stream.len()).then_some(self)
    }

    /// Elements that follow each other with no gap.
    pub fn packed(semantic: Semantic, format: VertexFormat, stream: impl Into<Bytes>) -> Self {
        let (stream, stride) = (stream.into(), format.size());
        let count = stream.len() / stride;
        Self { semantic, format, stream, offset: 0, stride, count, v_up: false, has_gaps: false }
    }

    /// From vectors of 32-bit floats, such as `Vec3`.
    pub fn of_vectors<T: Pod + Send>(semantic: Semantic, vectors: Vec<T>) -> Self {
        Self::packed(semantic, VertexFormat::floats(size_of::<T>() / 4), shared_bytes(vectors))
    }

    /// From values that run vertex by vertex, each stored as nearly as the format allows.
    pub fn of_values(
        semantic: Semantic,
        format: VertexFormat,
        values: impl IntoIterator<Item = Number>,
    ) -> Self {
        let (mut bytes, mut part) = (Vec::new(), 0);
        for value in values {
            if part == 0 {
                bytes.resize(bytes.len() + format.size(), 0);
            }
            let start = bytes.len() - format.size();
            format.write(&mut bytes[start..], part, value);
            part = (part + 1) % format.width;
        }
        Self::packed(semantic, format, bytes)
    }

    pub fn meaning(self, semantic: Semantic) -> Self {
        Self { semantic, ..self }
    }

    pub fn name(&self) -> String {
        self.semantic.to_string()
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// The bytes that it is read from, with its offset and stride in them.
    pub fn place(&self) -> (&[u8], usize, usize) {
        (&self.stream, self.offset, self.stride)
    }

    /// Where its first element is in some bytes, if it lies in that very memory.
    pub fn offset_in(&self, bytes: &[u8]) -> Option<usize> {
        bytes.element_offset(self.stream.get(self.offset)?)
    }

    /// One vertex's bytes.
    #[inline]
    pub fn element(&self, vertex: usize) -> &[u8] {
        &self.stream[vertex * self.stride + self.offset..][..self.format.size()]
    }

    pub fn elements(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.count).map(|vertex| self.element(vertex))
    }

    /// Every element with no gap between them, without a copy where they lie so already.
    pub fn packed_bytes(&self) -> Bytes {
        if self.stride == self.format.size() {
            return self.stream.slice(..self.count * self.stride);
        }
        let mut bytes = Vec::with_capacity(self.count * self.format.size());
        for element in self.elements() {
            bytes.extend_from_slice(element);
        }
        bytes.into()
    }

    /// A number as the file has it: unlike [`Self::value`], with v counted the file's way.
    #[inline]
    pub fn stored(&self, vertex: usize, part: usize) -> Number {
        self.format.read(self.element(vertex), part)
    }

    #[inline]
    pub fn value(&self, vertex: usize, part: usize) -> Number {
        self.oriented(part, self.stored(vertex, part))
    }

    /// Turns a stored number into a value, or back.
    #[inline]
    pub fn oriented(&self, part: usize, number: Number) -> Number {
        if self.v_up && part == 1 { number.flipped() } else { number }
    }

    pub fn row(&self, vertex: usize) -> impl Iterator<Item = Number> + Clone {
        (0..self.format.width).map(move |part| self.value(vertex, part))
    }

    /// Every value, vertex by vertex.
    pub fn values(&self) -> impl Iterator<Item = Number> + Clone {
        (0..self.count).flat_map(|vertex| self.row(vertex))
    }

    /// The first `N` values of a vertex, and zeros where it has fewer.
    #[inline]
    pub fn floats<const N: usize>(&self, vertex: usize) -> [f32; N] {
        if self.format.is_float32() && self.format.width >= N && !self.v_up {
            let words = self.element(vertex).as_chunks().0;
            return std::array::from_fn(|part| f32::from_le_bytes(words[part]));
        }
        std::array::from_fn(|part| {
            if part < self.format.width { self.value(vertex, part).as_f32() } else { 0.0 }
        })
    }

    pub fn is_finite(&self) -> bool {
        if self.format.is_float32() && self.stride == self.format.size() {
            // With no early exit, this is vectorised.
            let words = self.stream[..self.count * self.stride].as_chunks().0.iter();
            return words.fold(true, |all, word| all & f32::from_le_bytes(*word).is_finite());
        }
        !self.format.scalar.is_float() || (0..self.count).all(|vertex| self.is_finite_at(vertex))
    }

    pub fn is_finite_at(&self, vertex: usize) -> bool {
        if self.format.is_float32() {
            let mut words = self.element(vertex).as_chunks().0.iter();
            return words.all(|word| f32::from_le_bytes(*word).is_finite());
        }
        self.row(vertex).all(|value| value.as_f64().is_finite())
    }

    /// Whether the file gives this vertex none.
    pub fn is_absent(&self, vertex: usize) -> bool {
        self.has_gaps && self.element(vertex).iter().all(|&byte| byte == 0)
    }

    /// The same meaning with other values, in another format.
    pub fn with_values(
        &self,
        format: VertexFormat,
        values: impl IntoIterator<Item = Number>,
    ) -> Self {
        Self { has_gaps: self.has_gaps, ..Self::of_values(self.semantic.clone(), format, values) }
    }

    /// The same meaning with other values: in this format if it holds them exactly, and else as
    /// floats.
    pub fn refitted(&self, values: impl Iterator<Item = Number> + Clone) -> Self {
        let fits = self.format.is_float32() || self.format.holds(values.clone());
        self.with_values(if fits { self.format } else { self.format.widened() }, values)
    }

    /// With `change` made to the first three values of each vertex.
    pub fn mapped(&self, change: impl Fn(DVec3) -> DVec3) -> Self {
        let vector = |vertex| {
            DVec3::from_array(std::array::from_fn(|part| self.value_or_zero(vertex, part)))
        };
        if self.format == VertexFormat::floats(3) {
            let vectors = (0..self.count).map(|vertex| change(vector(vertex)).as_vec3());
            return Self {
                has_gaps: self.has_gaps,
                ..Self::of_vectors(self.semantic.clone(), vectors.collect())
            };
        }
        let is_double = self.format.widened().scalar == Scalar::F64;
        let row = |vertex: usize| {
            let changed = change(vector(vertex)).to_array();
            (0..self.format.width).map(move |part| match changed.get(part) {
                Some(&value) if is_double => Number::Double(value),
                Some(&value) => Number::Single(value as f32),
                None => self.value(vertex, part),
            })
        };
        self.refitted((0..self.count).flat_map(row))
    }

    /// Cut down to `width` values a vertex, or filled up with zeros.
    pub fn with_width(&self, width: usize) -> Self {
        let format = if self.format.is_packed() { self.format.widened() } else { self.format };
        let row =
            |vertex| self.row(vertex).chain(std::iter::repeat(Number::Integer(0))).take(width);
        self.with_values(VertexFormat { width, ..format }, (0..self.count).flat_map(row))
    }

    /// With the first and third values of each vertex exchanged, as from BGRA to RGBA.
    pub fn with_ends_swapped(&self) -> Self {
        let width = self.format.width;
        let part = |own: usize| if width >= 3 && own < 3 { 2 - own } else { own };
        let row = |vertex| (0..width).map(move |own| self.value(vertex, part(own)));
        self.with_values(self.format, (0..self.count).flat_map(row))
    }

    fn value_or_zero(&self, vertex: usize, part: usize) -> f64 {
        if part < self.format.width { self.value(vertex, part).as_f64() } else { 0.0 }
    }

    /// With v stored the way that a format counts it.
    pub fn with_v_up(&self, v_up: bool) -> Self {
        if self.v_up == v_up {
            return self.clone();
        }
        let flipped = Self { v_up: true, ..self.clone() };
        Self { v_up, has_gaps: false, ..self.refitted(flipped.values()) }
    }

    pub(super) fn shares_stream_with(&self, other: &Self) -> bool {
        self.stream_key() == other.stream_key()
    }

    /// The same for attributes that are interleaved with each other.
    pub(super) fn stream_key(&self) -> (*const u8, usize) {
        (self.stream.as_ptr(), self.stride)
    }
}

/// By what they hold, however that is laid out.
impl PartialEq for Attribute {
    fn eq(&self, other: &Self) -> bool {
        let kind = |own: &Self| (own.format, own.count, own.v_up);
        let is_same_memory = self.shares_stream_with(other) && self.offset == other.offset;
        self.semantic == other.semantic
            && kind(self) == kind(other)
            && (is_same_memory || self.elements().eq(other.elements()))
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ", self.semantic, self.format)?;
        f.debug_list().entries(self.values().map(|value| value.as_f64())).finish()
    }
}
