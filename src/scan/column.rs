//! One guess at an attribute: where its values are and how they are stored.

use std::ops::Range;

use glam::Vec3;

use super::rows::Rows;
use super::sample::Sample;
use crate::mesh::{ByteOrder, Encoding, Scalar, VertexFormat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Of the lowest vertex's value.
    pub offset: usize,
    pub stride: usize,
    pub format: VertexFormat,
    pub order: ByteOrder,
}

impl Column {
    /// Every place for these formats in or beside the vertex that `rows` point into.
    pub fn all_around(
        rows: Rows,
        formats: &[VertexFormat],
        orders: &[ByteOrder],
    ) -> impl Iterator<Item = Self> {
        let Rows { offset, stride } = rows;
        let kinds =
            formats.iter().filter(move |format| format.size() <= stride).flat_map(move |&format| {
                let orders = if format.scalar.size() == 1 { &orders[..1] } else { orders };
                orders.iter().map(move |&order| (format, order))
            });
        kinds.flat_map(move |(format, order)| {
            let offsets = offset.saturating_sub(stride + format.size())..offset + stride + 10;
            offsets.map(move |offset| Self { offset, stride, format, order })
        })
    }

    /// The same column, from a later vertex on.
    pub fn advanced(self, vertices: usize) -> Self {
        Self { offset: self.offset + vertices * self.stride, ..self }
    }

    /// Whether it is the other, moved by fewer than so many whole vertices.
    pub fn is_shift_of(self, other: Self, vertices: usize) -> bool {
        let apart = self.offset.abs_diff(other.offset);
        Self { offset: other.offset, ..self } == other
            && apart.is_multiple_of(self.stride)
            && apart < vertices / 2 * self.stride
    }

    pub fn rows(self) -> Rows {
        Rows { offset: self.offset, stride: self.stride }
    }

    /// From its first value to the end of its last.
    pub fn bytes(self, vertices: usize) -> Range<usize> {
        self.offset..self.offset + (vertices - 1) * self.stride + self.format.size()
    }

    /// Whether any byte is read by both.
    pub fn overlaps(self, other: Self, vertices: usize) -> bool {
        let (own, others) = (self.bytes(vertices), other.bytes(vertices));
        if own.end <= others.start || others.end <= own.start {
            return false;
        }
        let (first, second) = if own.start < others.start { (self, other) } else { (other, self) };
        let apart = (second.offset - first.offset) % self.stride;
        self.stride != other.stride
            || apart < first.format.size()
            || apart + second.format.size() > self.stride
    }

    /// NaN where the bytes run out, or hold a float that no program would have stored.
    #[inline]
    pub fn at(self, bytes: &[u8], vertex: usize) -> Vec3 {
        /// Between these lie atoms measured in metres, planets, and what rounding leaves of zero.
        const LIKELY: Range<f32> = 1e-24..1e12;
        let start = self.offset + vertex * self.stride;
        let Some(element) = bytes.get(start..start + self.format.size()) else { return Vec3::NAN };
        // A scan spends most of its time here, so the commonest formats have a path each.
        let value = match (self.format.encoding, self.format.scalar) {
            (Encoding::Plain, Scalar::I8) => {
                return self.parts(element, |[own]| f32::from(own as i8));
            }
            (Encoding::Plain, Scalar::U8) => return self.parts(element, |[own]| f32::from(own)),
            (Encoding::Plain, Scalar::I16) => {
                return self.parts(element, |own| i16::from_le_bytes(own).into());
            }
            (Encoding::Plain, Scalar::U16) => {
                return self.parts(element, |own| u16::from_le_bytes(own).into());
            }
            (Encoding::Plain, Scalar::I32) => {
                return self.parts(element, |own| i32::from_le_bytes(own) as f32);
            }
            (Encoding::Plain, Scalar::F32) => self.parts(element, f32::from_le_bytes),
            _ => Vec3::from(std::array::from_fn(|part| {
                if part < self.format.width {
                    self.format.read_in(self.order, element, part).as_f32()
                } else {
                    0.0
                }
            })),
        };
        value.map(|own| if own == 0.0 || LIKELY.contains(&own.abs()) { own } else { f32::NAN })
    }

    /// `read` takes little-endian bytes.
    #[inline]
    fn parts<const SIZE: usize>(self, element: &[u8], read: impl Fn([u8; SIZE]) -> f32) -> Vec3 {
        let numbers = element.as_chunks::<SIZE>().0;
        Vec3::from(std::array::from_fn(|part| {
            let Some(mut number) = numbers.get(part).copied() else { return 0.0 };
            if self.order == ByteOrder::Big {
                number.reverse();
            }
            read(number)
        }))
    }

    /// A quick test that nearly all wrong guesses fail: neighbours are nearer than strangers.
    pub fn is_smooth(self, bytes: &[u8], sample: &Sample) -> bool {
        const PROBES: usize = 16;
        /// On a mesh of a few boxes, a neighbour may well be the further.
        const FEW_BOXES: usize = 200;
        let mut forgiven: usize = if sample.vertices < FEW_BOXES { 8 } else { 5 };
        let mut readable = 0;
        for probe in sample.probes.iter().take(PROBES) {
            let [own, near, far] = [probe.vertex, probe.neighbour, probe.stranger]
                .map(|vertex| self.at(bytes, vertex));
            let gain = own.distance_squared(far) - own.distance_squared(near);
            readable += usize::from(!gain.is_nan());
            let misses = match gain {
                ..=0.0 => 1,
                0.0.. => 0,
                // Few other bytes are likely floats, so it may only be some vertices out.
                _ if self.format.is_float32() => 0,
                _ => 3,
            };
            let Some(left) = forgiven.checked_sub(misses) else { return false };
            forgiven = left;
        }
        readable >= PROBES / 4
    }

    /// The same for a mesh so small that its edges may all be long: most of its hinges lie flat.
    pub fn is_unbent(self, bytes: &[u8], sample: &Sample) -> bool {
        const SMALL: usize = 300;
        const HINGES: usize = 14;
        /// About 66 degrees between the two faces.
        const BENT: f32 = 0.3;
        let bent = sample
            .hinges
            .iter()
            .take(HINGES)
            .filter(|own| own.bend(|vertex| self.at(bytes, vertex)) > BENT);
        sample.vertices < SMALL
            && sample.hinges.len() >= HINGES
            && bent.take(HINGES / 2 + 1).count() <= HINGES / 2
    }

    /// Whether its numbers start on multiples of their size, as nearly all programs store them.
    pub fn is_aligned(self) -> bool {
        let size = self.format.scalar.size().min(4);
        self.offset.is_multiple_of(size) && self.stride.is_multiple_of(size)
    }

    pub fn is_integer(self) -> bool {
        self.format.encoding == Encoding::Plain && !self.format.scalar.is_float()
    }
}

/// Formats by name, for the tables of what is tried.
pub fn formats(names: &[&str]) -> Vec<VertexFormat> {
    names.iter().map(|name| name.parse().expect("the tables are tested")).collect()
}
