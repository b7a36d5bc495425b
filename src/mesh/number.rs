//! One number as a file or a buffer stores it, with nothing rounded on the way.

use std::fmt::{self, Display};

use crate::named::named_enum;

named_enum! {
    pub enum ByteOrder {
        /// PCs, phones and most consoles.
        Little = "little", "Little-endian";
        /// GameCube, Wii, PlayStation 3 and Xbox 360.
        Big = "big", "Big-endian";
    }
}

/// Two are equal if they have the same value, whatever their kinds. NaN equals NaN.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl Number {
    /// JSON and JavaScript read a number as a double first. Below this, the shortest digits of a
    /// 32-bit float may then round to another, so all are written.
    pub const LEAST_SHORT_SINGLE: f32 = 1e-20;

    #[inline]
    pub fn as_f64(self) -> f64 {
        /// Converting all 128 bits is slow, and if inlined it is done for every number.
        #[cold]
        #[inline(never)]
        fn wide(value: i128) -> f64 {
            value as f64
        }
        match self {
            Self::Integer(value) => {
                i64::try_from(value).map_or_else(|_| wide(value), |own| own as f64)
            }
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    #[inline]
    pub fn as_f32(self) -> f32 {
        if let Self::Single(value) = self { value } else { self.as_f64() as f32 }
    }

    /// The other way to count a texture's v.
    pub fn flipped(self) -> Self {
        match self {
            Self::Integer(value) => Self::Integer(1 - value),
            Self::Single(value) => Self::Single(1.0 - value),
            Self::Double(value) => Self::Double(1.0 - value),
        }
    }

    #[inline]
    fn rounded(self) -> i128 {
        if let Self::Integer(value) = self { value } else { self.as_f64().round() as i128 }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.as_f64(), other.as_f64());
        let has_integer = matches!(self, Self::Integer(_)) || matches!(other, Self::Integer(_));
        // Past 53 bits, different integers are the same double.
        a == b && (!has_integer || self.rounded() == other.rounded()) || a.is_nan() && b.is_nan()
    }
}

/// The shortest text that reads back as the same value.
impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Single(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Self; 11] = {
        use Scalar::*;
        [I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        !matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// The integer that stands for 1 in a normalised value, for the types that have one.
    pub fn unit(self) -> Option<f32> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::I32 | Self::U32 | Self::I64 | Self::U64 | Self::F16 | Self::F32 | Self::F64 => {
                None
            }
        }
    }

    /// The narrowest usual type for these integers, if there is one.
    pub fn for_integers(values: impl Iterator<Item = Number> + Clone) -> Option<Self> {
        let holds = |scalar: &Self| {
            values.clone().all(|value| {
                let mut bytes = [0; 8];
                scalar.write(&mut bytes, value);
                matches!(value, Number::Integer(_))
                    && scalar.number(&bytes, ByteOrder::Little) == value
            })
        };
        [Self::U32, Self::I32, Self::I64, Self::U64].into_iter().find(holds)
    }

    /// The value at the start of `bytes`, which must be long enough.
    #[inline(always)]
    pub fn number(self, bytes: &[u8], order: ByteOrder) -> Number {
        macro_rules! read {
            ($type:ty) => {{
                let bytes = *bytes.first_chunk().expect("the caller checks the length");
                if order == ByteOrder::Little {
                    <$type>::from_le_bytes(bytes)
                } else {
                    <$type>::from_be_bytes(bytes)
                }
            }};
        }
        match self {
            Self::I8 => Number::Integer(read!(i8).into()),
            Self::U8 => Number::Integer(read!(u8).into()),
            Self::I16 => Number::Integer(read!(i16).into()),
            Self::U16 => Number::Integer(read!(u16).into()),
            Self::I32 => Number::Integer(read!(i32).into()),
            Self::U32 => Number::Integer(read!(u32).into()),
            Self::I64 => Number::Integer(read!(i64).into()),
            Self::U64 => Number::Integer(read!(u64).into()),
            Self::F16 => Number::Single(read!(half::f16).into()),
            Self::F32 => Number::Single(read!(f32)),
            Self::F64 => Number::Double(read!(f64)),
        }
    }

    #[inline(always)]
    pub fn read(self, bytes: &[u8], order: ByteOrder) -> f64 {
        self.number(bytes, order).as_f64()
    }

    /// Puts the nearest value of this type at the start of `bytes`, little-endian.
    #[inline]
    pub fn write(self, bytes: &mut [u8], value: Number) {
        let bytes = &mut bytes[..self.size()];
        macro_rules! clamped {
            ($type:ty) => {
                (value.rounded().clamp(<$type>::MIN.into(), <$type>::MAX.into()) as $type)
                    .to_le_bytes()
            };
        }
        match self {
            Self::I8 => bytes.copy_from_slice(&clamped!(i8)),
            Self::U8 => bytes.copy_from_slice(&clamped!(u8)),
            Self::I16 => bytes.copy_from_slice(&clamped!(i16)),
            Self::U16 => bytes.copy_from_slice(&clamped!(u16)),
            Self::I32 => bytes.copy_from_slice(&clamped!(i32)),
            Self::U32 => bytes.copy_from_slice(&clamped!(u32)),
            Self::I64 => bytes.copy_from_slice(&clamped!(i64)),
            Self::U64 => bytes.copy_from_slice(&clamped!(u64)),
            Self::F16 => bytes.copy_from_slice(&half::f16::from_f64(value.as_f64()).to_le_bytes()),
            Self::F32 => bytes.copy_from_slice(&value.as_f32().to_le_bytes()),
            Self::F64 => bytes.copy_from_slice(&value.as_f64().to_le_bytes()),
        }
    }

    /// Appends what [`Self::write`] would store.
    #[inline]
    pub fn push(self, bytes: &mut Vec<u8>, value: Number) {
        let start = bytes.len();
        bytes.resize(start + self.size(), 0);
        self.write(&mut bytes[start..], value);
    }
}
