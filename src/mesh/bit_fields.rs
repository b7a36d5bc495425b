//! Several shares in one word, such as `snorm10-10-10-2` and `unorm5-6-5`.

use std::fmt::{self, Display};

use super::Scalar;

/// What the lowest and the highest integer of a field stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    /// 0 to 1.
    Unsigned,
    /// -1 to 1, in two's complement.
    Signed,
    /// -1 to 1, from an unsigned integer.
    Biased,
}

/// The ending that marks a format as [`Span::Biased`].
pub const BIAS: &str = "*2-1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitFields {
    /// From the low end of the word. Fields that it lacks have none.
    bits: [u8; 4],
    pub span: Span,
}

impl BitFields {
    /// As many as a 32-bit float keeps apart with room to spare.
    const MOST_BITS: u8 = 16;

    pub fn parse(name: &str) -> Option<Self> {
        let (span, widths) = match (name.strip_prefix("snorm"), name.strip_prefix("unorm")) {
            (Some(widths), _) => (Span::Signed, widths),
            (_, Some(rest)) => {
                rest.strip_suffix(BIAS).map_or((Span::Unsigned, rest), |own| (Span::Biased, own))
            }
            (None, None) => return None,
        };
        let least = if span == Span::Signed { 2 } else { 1 };
        let width =
            |text: &str| text.parse().ok().filter(|n| (least..=Self::MOST_BITS).contains(n));
        let widths = widths.split('-').map(width).collect::<Option<Vec<u8>>>()?;
        let mut fields = Self { bits: [0; 4], span };
        fields.bits.get_mut(..widths.len())?.copy_from_slice(&widths);
        (widths.len() > 1 && [8, 16, 32].contains(&fields.shift(4))).then_some(fields)
    }

    pub fn count(self) -> usize {
        self.bits.iter().filter(|&&bits| bits > 0).count()
    }

    pub fn word(self) -> Scalar {
        match self.shift(4) {
            8 => Scalar::U8,
            16 => Scalar::U16,
            _ => Scalar::U32,
        }
    }

    fn shift(self, part: usize) -> u32 {
        self.bits[..part].iter().copied().map(u32::from).sum()
    }

    fn mask(self, part: usize) -> u32 {
        (1 << self.bits[part]) - 1
    }

    /// The distance between two neighbouring values of a field.
    pub fn step(self, part: usize) -> f64 {
        match self.span {
            Span::Unsigned => 1.0 / f64::from(self.mask(part)),
            Span::Signed => 1.0 / f64::from(self.mask(part) / 2),
            Span::Biased => 2.0 / f64::from(self.mask(part)),
        }
    }

    pub fn read(self, word: u32, part: usize) -> f32 {
        let mask = self.mask(part);
        let field = word >> self.shift(part) & mask;
        match self.span {
            Span::Unsigned => field as f32 / mask as f32,
            Span::Signed => {
                let unused = 32 - u32::from(self.bits[part]);
                (((field << unused) as i32 >> unused) as f32 / (mask / 2) as f32).max(-1.0)
            }
            Span::Biased => (2.0 * field as f32 - mask as f32) / mask as f32,
        }
    }

    /// `word` with the nearest that one field can hold in place of what it held.
    pub fn with(self, word: u32, part: usize, value: f64) -> u32 {
        let steps = match self.span {
            Span::Unsigned => value.clamp(0.0, 1.0),
            Span::Signed => value.clamp(-1.0, 1.0),
            Span::Biased => value.clamp(-1.0, 1.0) + 1.0,
        } / self.step(part);
        let (shift, mask) = (self.shift(part), self.mask(part));
        word & !(mask << shift) | (steps.round() as i32 as u32 & mask) << shift
    }
}

impl Display for BitFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = Vec::from_iter(self.bits[..self.count()].iter().map(u8::to_string)).join("-");
        match self.span {
            Span::Unsigned => write!(f, "unorm{widths}"),
            Span::Signed => write!(f, "snorm{widths}"),
            Span::Biased => write!(f, "unorm{widths}{BIAS}"),
        }
    }
}
