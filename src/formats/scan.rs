//! Words and numbers from files that mix text with binary data.

use std::borrow::Cow;

use super::{Place, Problem};
use crate::named::named_enum;
use crate::words::{grouped, quoted};

/// Text that has a byte-order mark as UTF-8, and any other bytes as they are.
pub fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

named_enum! {
    pub enum ByteOrder {
        /// PCs, phones and most consoles.
        Little = "little", "Little-endian";
        /// GameCube, Wii, PlayStation 3 and Xbox 360.
        Big = "big", "Big-endian";
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }

    /// The integer that stands for 1 in a normalised value.
    pub fn unit(self) -> f64 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            _ => 1.0,
        }
    }

    /// The value at the start of `bytes`, which must be long enough.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], order: ByteOrder) -> f64 {
        macro_rules! read {
            ($type:ty) => {{
                let bytes = *bytes.first_chunk().expect("the caller checks the length");
                if order == ByteOrder::Little { <$type>::from_le_bytes(bytes) } else { <$type>::from_be_bytes(bytes) }
            }};
        }
        match self {
            Self::I8 => read!(i8).into(),
            Self::U8 => read!(u8).into(),
            Self::I16 => read!(i16).into(),
            Self::U16 => read!(u16).into(),
            Self::I32 => read!(i32).into(),
            Self::U32 => read!(u32).into(),
            Self::I64 => read!(i64) as f64,
            Self::F16 => read!(half::f16).into(),
            Self::F32 => read!(f32).into(),
            Self::F64 => read!(f64),
        }
    }
}

pub fn parse_number<T: fast_float2::FastFloat>(word: &[u8]) -> Result<T, String> {
    fast_float2::parse(word).map_err(|_| {
        let hint = if word.contains(&b',') { "; this format needs a decimal point and no commas" } else { "" };
        format!("{} is not a number{hint}", quoted(word))
    })
}

#[derive(Default)]
pub struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    /// How [`Self::number`] reads; None is text.
    pub binary: Option<ByteOrder>,
}

impl<'a> Scanner<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, binary: None }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        let before = &self.bytes[..self.at.saturating_sub(1)];
        let line = || memchr::memchr_iter(b'\n', before).count().max(memchr::memchr_iter(b'\r', before).count()) + 1;
        Problem::at(if self.binary.is_some() { Place::Byte(self.at) } else { Place::Line(line()) }, cause)
    }

    /// The rest of the line, taking exactly one line end.
    pub fn line(&mut self) -> Option<&'a [u8]> {
        let rest = Some(self.rest()).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.at += rest.len().min(length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 });
        Some(rest[..length].trim_ascii())
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        let rest = self.rest().trim_ascii_start();
        let length = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        self.at = self.bytes.len() - rest.len() + length;
        (length > 0).then(|| &rest[..length])
    }

    /// Takes the next word if it is this one, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let start = self.at;
        let is_next = self.word().is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()));
        self.at = if is_next { self.at } else { start };
        is_next
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Problem> {
        let taken = self.rest().get(..length).ok_or_else(|| self.problem("the file ends too early"))?;
        self.at += length;
        Ok(taken)
    }

    #[inline]
    pub fn number(&mut self, scalar: Scalar) -> Result<f64, Problem> {
        if let Some(order) = self.binary {
            return Ok(scalar.read(self.take(scalar.size())?, order));
        }
        let word = self.word().ok_or_else(|| self.problem("the file ends too early"))?;
        // Straight to f32, which rounds once.
        let number = if scalar == Scalar::F32 { parse_number::<f32>(word).map(f64::from) } else { parse_number(word) };
        number.map_err(|cause| self.problem(cause))
    }

    /// A vertex number. A negative one wraps, as it would in an index buffer.
    #[inline]
    pub fn index(&mut self, scalar: Scalar) -> Result<u32, Problem> {
        let number = self.number(scalar)?;
        let whole = number as i64;
        let is_index = whole as f64 == number && (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&whole);
        if is_index { Ok(whole as u32) } else { Err(self.problem(format!("{number} is not an index"))) }
    }

    /// `count` items of this many values each, if what is left of the file could hold them.
    pub fn expect(&self, count: u64, values: u64, binary_size: u64, what: &str) -> Result<usize, Problem> {
        let least = count.saturating_mul(if self.binary.is_some() { binary_size } else { values.saturating_mul(2) });
        if least <= self.rest().len() as u64 + u64::from(self.binary.is_none()) {
            return Ok(count as usize);
        }
        let left = grouped(self.rest().len());
        Err(self.problem(format!("{} {what} are declared, but only {left} bytes follow", grouped(count))))
    }
}
