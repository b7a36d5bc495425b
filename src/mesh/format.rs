//! How an attribute's numbers are stored. Formats go by WebGPU's names, at any width.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::bit_fields::{BIAS, BitFields, Span};
use super::number::{ByteOrder, Number, Scalar};
use crate::error::Error;
use crate::words::quoted;

/// What the stored scalars stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// Themselves.
    Plain,
    /// Shares of the type's largest value.
    Normalised,
    /// Multiples of this step.
    Fixed(f64),
    /// Shares of an unsigned type's largest value, stretched to run from -1 to 1.
    Biased,
    /// Shares that are all in one word.
    Packed(BitFields),
}

/// A step is never NaN.
impl Eq for Encoding {}

impl Hash for Encoding {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexFormat {
    pub scalar: Scalar,
    /// Numbers for each vertex; at least one.
    pub width: usize,
    pub encoding: Encoding,
}

/// Far wider than any matrix or tensor, and narrow enough that sizes cannot overflow.
const MOST_WIDTH: usize = 1 << 16;

impl VertexFormat {
    pub const fn plain(scalar: Scalar, width: usize) -> Self {
        Self { scalar, width, encoding: Encoding::Plain }
    }

    pub const fn floats(width: usize) -> Self {
        Self::plain(Scalar::F32, width)
    }

    /// Only integers of 8 and 16 bits can be normalised; others stay plain.
    pub fn normalised(scalar: Scalar, width: usize) -> Self {
        Self {
            scalar,
            width,
            encoding: if scalar.unit().is_some() { Encoding::Normalised } else { Encoding::Plain },
        }
    }

    pub fn normalised_if(is_normalised: bool, scalar: Scalar, width: usize) -> Self {
        if is_normalised { Self::normalised(scalar, width) } else { Self::plain(scalar, width) }
    }

    pub fn fixed(scalar: Scalar, width: usize, step: f64) -> Self {
        Self { scalar, width, encoding: Encoding::Fixed(step) }
    }

    pub fn is_packed(self) -> bool {
        matches!(self.encoding, Encoding::Packed(_))
    }

    /// Whether unsigned shares stand for -1 to 1.
    pub fn is_biased(self) -> bool {
        match self.encoding {
            Encoding::Biased => true,
            Encoding::Packed(fields) => fields.span == Span::Biased,
            Encoding::Plain | Encoding::Normalised | Encoding::Fixed(_) => false,
        }
    }

    /// The values that it runs between, if its numbers are shares.
    pub fn shares(self) -> Option<RangeInclusive<f64>> {
        let is_signed = match self.encoding {
            Encoding::Plain | Encoding::Fixed(_) => return None,
            Encoding::Normalised => self.scalar.is_signed(),
            Encoding::Biased => true,
            Encoding::Packed(fields) => fields.span != Span::Unsigned,
        };
        Some(if is_signed { -1.0..=1.0 } else { 0.0..=1.0 })
    }

    /// The distance between two neighbouring values of a part. Floats have none.
    pub fn step(self, part: usize) -> Option<f64> {
        match self.encoding {
            Encoding::Plain => (!self.scalar.is_float()).then_some(1.0),
            Encoding::Normalised => Some(f64::from(self.unit().recip())),
            Encoding::Fixed(step) => Some(step),
            Encoding::Biased => Some(2.0 / f64::from(self.unit())),
            Encoding::Packed(fields) => Some(fields.step(part)),
        }
    }

    /// Turns one element from either byte order into the other.
    pub fn swap_bytes(self, element: &mut [u8]) {
        element[..self.size()].chunks_exact_mut(self.scalar.size()).for_each(<[u8]>::reverse);
    }

    pub fn is_float32(self) -> bool {
        self == Self::floats(self.width)
    }

    /// Whether a 32-bit float can hold every value of this format.
    pub fn fits_float32(self) -> bool {
        match self.encoding {
            Encoding::Plain => self.scalar.size() <= 2 || self.scalar == Scalar::F32,
            Encoding::Normalised | Encoding::Biased | Encoding::Packed(_) => true,
            Encoding::Fixed(_) => false,
        }
    }

    /// The narrower of the two float formats that keeps this one's values.
    pub fn widened(self) -> Self {
        Self::plain(if self.fits_float32() { Scalar::F32 } else { Scalar::F64 }, self.width)
    }

    /// Bytes for each vertex.
    pub fn size(self) -> usize {
        self.scalar.size() * if self.is_packed() { 1 } else { self.width }
    }

    /// The value of one part of an element.
    #[inline]
    pub fn read(self, element: &[u8], part: usize) -> Number {
        self.read_in(ByteOrder::Little, element, part)
    }

    #[inline]
    pub fn read_in(self, order: ByteOrder, element: &[u8], part: usize) -> Number {
        let stored = |part: usize| self.scalar.number(&element[part * self.scalar.size()..], order);
        match self.encoding {
            Encoding::Plain => stored(part),
            Encoding::Normalised => Number::Single((stored(part).as_f32() / self.unit()).max(-1.0)),
            Encoding::Fixed(step) => Number::Double(stored(part).as_f64() * step),
            Encoding::Biased => {
                Number::Single((2.0 * stored(part).as_f32() - self.unit()) / self.unit())
            }
            Encoding::Packed(fields) => {
                Number::Single(fields.read(stored(0).as_f64() as u32, part))
            }
        }
    }

    /// Stores the nearest value that the format has.
    #[inline]
    pub fn write(self, element: &mut [u8], part: usize, value: Number) {
        let stored = match self.encoding {
            Encoding::Plain => value,
            Encoding::Normalised => {
                Number::Double(value.as_f64().max(-1.0) * f64::from(self.unit()))
            }
            Encoding::Fixed(step) => Number::Double(value.as_f64() / step),
            Encoding::Biased => {
                Number::Double((value.as_f64() + 1.0) / 2.0 * f64::from(self.unit()))
            }
            Encoding::Packed(fields) => {
                let word = self.scalar.read(element, ByteOrder::Little) as u32;
                let word = fields.with(word, part, value.as_f64());
                return self.scalar.write(element, Number::Integer(word.into()));
            }
        };
        self.scalar.write(&mut element[part * self.scalar.size()..], stored);
    }

    fn unit(self) -> f32 {
        self.scalar.unit().unwrap_or(1.0)
    }

    /// The value that storing `value` in this part would leave.
    pub fn nearest(self, part: usize, value: Number) -> Number {
        let part = if self.is_packed() { part } else { 0 };
        let mut element = [0; 8];
        self.write(&mut element, part, value);
        self.read(&element, part)
    }

    /// The nearest value, if that is only a rounding of `value`. An integer format rounds nothing.
    pub fn rounded(self, part: usize, value: Number) -> Option<Number> {
        let nearest = self.nearest(part, value);
        let is_near = match self.encoding {
            Encoding::Plain if self.scalar.is_float() => {
                nearest.as_f64().is_finite() == value.as_f64().is_finite()
            }
            Encoding::Plain => nearest == value,
            Encoding::Normalised | Encoding::Biased | Encoding::Packed(_) => {
                self.shares().is_some_and(|shares| shares.contains(&value.as_f64()))
            }
            Encoding::Fixed(step) => (nearest.as_f64() - value.as_f64()).abs() <= step / 2.0,
        };
        is_near.then_some(nearest)
    }

    /// Whether it can hold these values exactly. They run vertex by vertex.
    pub fn holds(self, values: impl IntoIterator<Item = Number>) -> bool {
        values
            .into_iter()
            .enumerate()
            .all(|(i, value)| self.nearest(i % self.width, value) == value)
    }

    /// A typed value, at the precision that suits this format.
    pub fn parse_value(self, text: &str) -> Option<Number> {
        if self.fits_float32() {
            return text.parse().ok().map(Number::Single);
        }
        text.parse().map(Number::Integer).or_else(|_| text.parse().map(Number::Double)).ok()
    }

    /// The name without the width.
    fn stem(self) -> String {
        let family =
            match (self.scalar.is_float(), self.scalar.is_signed(), self.shares().is_some()) {
                (true, _, _) => "float",
                (false, true, true) => "snorm",
                (false, false, true) => "unorm",
                (false, true, false) => "sint",
                (false, false, false) => "uint",
            };
        format!("{family}{}", 8 * self.scalar.size())
    }

    fn parse(name: &str) -> Option<Self> {
        if let Some(fields) = BitFields::parse(name) {
            let encoding = Encoding::Packed(fields);
            return Some(Self { scalar: fields.word(), width: fields.count(), encoding });
        }
        if let Some(shares) = name.strip_suffix(BIAS).filter(|rest| !rest.contains('*')) {
            let format = Self::parse(shares)
                .filter(|own| own.encoding == Encoding::Normalised && !own.scalar.is_signed())?;
            return Some(Self { encoding: Encoding::Biased, ..format });
        }
        if let Some((integers, number)) = name.split_once(['*', '/']) {
            let number: f64 = number.parse().ok()?;
            let step = if name.contains('/') { number.recip() } else { number };
            let step = Some(step).filter(|step| step.is_normal() && *step > 0.0)?;
            let format = Self::parse(integers)
                .filter(|own| own.encoding == Encoding::Plain && !own.scalar.is_float())?;
            return Some(Self { encoding: Encoding::Fixed(step), ..format });
        }
        let (stem, width) = name.split_once('x').unwrap_or((name, "1"));
        let width = width.parse().ok().filter(|width| (1..=MOST_WIDTH).contains(width))?;
        let mut all = Scalar::ALL
            .into_iter()
            .flat_map(|own| [Self::plain(own, width), Self::normalised(own, width)]);
        all.find(|format| format.stem() == stem)
    }
}

impl Display for VertexFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.width == 1 { String::new() } else { format!("x{}", self.width) };
        match self.encoding {
            Encoding::Plain | Encoding::Normalised => write!(f, "{}{width}", self.stem()),
            // Binary fixed point is known by its divisor.
            Encoding::Fixed(step) if step < 1.0 && step.log2().round().exp2() == step => {
                write!(f, "{}{width}/{}", self.stem(), step.recip())
            }
            Encoding::Fixed(step) => write!(f, "{}{width}*{step}", self.stem()),
            Encoding::Biased => write!(f, "{}{width}{BIAS}", self.stem()),
            Encoding::Packed(fields) => fields.fmt(f),
        }
    }
}

impl FromStr for VertexFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let examples = "float32x3, float16x2, snorm8x3, uint16x4, unorm10-10-10-2 or sint16x3/4096";
        Self::parse(&name.trim().to_ascii_lowercase()).ok_or_else(|| {
            Error::invalid(format!("{} is no vertex format, such as {examples}", quoted(name)))
        })
    }
}

impl serde::Serialize for VertexFormat {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for VertexFormat {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_reads_its_bytes_and_writes_them_back() {
        let rows: [(&str, &[u8], &str); 13] = [
            ("float16x2", &[0x00, 0x3C, 0x00, 0xC0], "1 -2"),
            ("snorm8x3", &[127, 0, 0x81], "1 0 -1"),
            ("unorm8", &[51], "0.2"),
            ("uint32", &[0xFF, 0, 0, 0xFF], "4278190335"),
            ("uint64", &[0xFF; 8], "18446744073709551615"),
            ("sint16x2/4", &[6, 0, 0xFF, 0xFF], "1.5 -0.25"),
            ("sint8*2.5", &[0xFE], "-5"),
            ("unorm8x2*2-1", &[0, 255], "-1 1"),
            ("unorm5-6-5", &[0xE0, 0x07], "0 1 0"),
            ("snorm11-11-10", &[0xFF, 0x03, 0x40, 0x80], "1 0 -1"),
            ("unorm4-4*2-1", &[0xF0], "-1 1"),
            ("unorm10-10-10-2", &[0xFF, 0x03, 0xF0, 0xFF], "1 0 1 1"),
            ("float64", &0.1f64.to_le_bytes(), "0.1"),
        ];
        for (name, bytes, text) in rows {
            let format: VertexFormat = name.parse().unwrap();
            assert_eq!((format.to_string().as_str(), format.size()), (name, bytes.len()));
            let values = Vec::from_iter((0..format.width).map(|part| format.read(bytes, part)));
            assert_eq!(Vec::from_iter(values.iter().map(Number::to_string)).join(" "), text);
            let mut written = vec![0; bytes.len()];
            for (part, &value) in values.iter().enumerate() {
                format.write(&mut written, part, value);
            }
            assert_eq!(written, bytes, "{name}");
        }
    }

    #[test]
    fn other_names_are_refused() {
        for name in
            ["", "float", "float32x0", "snorm32", "float32x3*2", "sint8*0", "uint8x99999999999"]
                .into_iter()
                .chain(["sint8/0", "snorm8*2-1", "unorm5-6-6", "snorm5-5-5-1", "unorm4-4-4-2-2"])
        {
            assert!(name.parse::<VertexFormat>().is_err(), "{name}");
        }
    }
}
