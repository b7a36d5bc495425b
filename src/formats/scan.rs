//! Words and numbers from files that mix text with binary data.

use std::borrow::Cow;

use super::{Place, Problem};
use crate::mesh::{Attribute, ByteOrder, Encoding, Number, Scalar, Semantic, VertexFormat};
use crate::words::{grouped, quoted};

/// Text that has a byte-order mark as UTF-8, and any other bytes as they are.
pub fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// Whether one of `words`, which are in lower case, is part of a name in any case.
pub fn has_word(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The NaN or infinity at the start of `text` as Microsoft's C library prints it, without its sign,
/// and its length.
pub fn microsoft_non_finite(text: &[u8]) -> Option<(f64, usize)> {
    for spelling in [&b"nan(ind)"[..], b"nan(snan)"] {
        if text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling)) {
            return Some((f64::NAN, spelling.len()));
        }
    }
    let rest = text.strip_prefix(b"1.#")?;
    let letters = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    let zeros = rest[letters..].iter().take_while(|byte| b"0e+".contains(byte)).count();
    let value = match &rest[..letters] {
        b"INF" => f64::INFINITY,
        // With few decimals, printf rounds the letters as if they were digits.
        b"IND" | b"QNAN" | b"SNAN" | b"QNB" | b"SNB" | b"QO" | b"IO" | b"J" | b"R" => f64::NAN,
        _ => return None,
    };
    Some((value, b"1.#".len() + letters + zeros))
}

#[inline]
pub fn parse_number<T: fast_float2::FastFloat>(word: &[u8]) -> Result<T, Problem> {
    fast_float2::parse(word).or_else(|_| parse_odd_number(word))
}

#[cold]
fn parse_odd_number<T: fast_float2::FastFloat>(word: &[u8]) -> Result<T, Problem> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let usual = match microsoft_non_finite(unsigned).filter(|&(_, length)| length == unsigned.len())
    {
        Some((value, _)) if value.is_nan() => "nan",
        Some(_) if word.starts_with(b"-") => "-inf",
        Some(_) => "inf",
        None => "",
    };
    fast_float2::parse(usual).map_err(|_| {
        let hint = if word.contains(&b',') {
            "; this format needs a decimal point and no commas"
        } else {
            ""
        };
        format!("{} is not a number{hint}", quoted(word)).into()
    })
}

/// Numbers as they are read, in their declared type for as long as that holds them. Text may not
/// keep to it.
pub struct Column {
    pub scalar: Scalar,
    pub bytes: Vec<u8>,
}

impl Column {
    pub fn new(scalar: Scalar) -> Self {
        Self { scalar, bytes: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, value: Number) {
        let format = VertexFormat::plain(self.scalar, 1);
        let is_declared = self.scalar.is_float()
            && (self.scalar == Scalar::F64 || matches!(value, Number::Single(_)));
        if !is_declared && format.nearest(0, value) != value {
            let mut doubles = Self::new(Scalar::F64);
            for bytes in self.bytes.chunks(self.scalar.size()) {
                doubles.push(format.read(bytes, 0));
            }
            *self = doubles;
        }
        self.scalar.push(&mut self.bytes, value);
    }

    /// The attribute that was declared in this format.
    pub fn into_attribute(self, semantic: Semantic, declared: VertexFormat) -> Attribute {
        if self.scalar == declared.scalar {
            return Attribute::packed(semantic, declared, self.bytes);
        }
        let doubles = Attribute::packed(
            semantic,
            VertexFormat::plain(self.scalar, declared.width),
            self.bytes,
        );
        let unit = declared
            .scalar
            .unit()
            .filter(|_| declared.encoding == Encoding::Normalised)
            .unwrap_or(1.0);
        let values = doubles.values().map(|value| Number::Double(value.as_f64() / f64::from(unit)));
        doubles.with_values(declared.widened(), values)
    }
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
        let line = || {
            memchr::memchr_iter(b'\n', before)
                .count()
                .max(memchr::memchr_iter(b'\r', before).count())
                + 1
        };
        Problem::at(
            if self.binary.is_some() { Place::Byte(self.at) } else { Place::Line(line()) },
            cause,
        )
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

    /// The next word, unless a line ends before it.
    pub fn word_on_line(&mut self) -> Option<&'a [u8]> {
        let next = self.rest().iter().find(|byte| !matches!(byte, b' ' | b'\t'))?;
        if matches!(next, b'\n' | b'\r') { None } else { self.word() }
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
        let taken =
            self.rest().get(..length).ok_or_else(|| self.problem("the file ends too early"))?;
        self.at += length;
        Ok(taken)
    }

    #[inline]
    pub fn number(&mut self, scalar: Scalar) -> Result<Number, Problem> {
        if let Some(order) = self.binary {
            return Ok(scalar.number(self.take(scalar.size())?, order));
        }
        let word = self.word().ok_or_else(|| self.problem("the file ends too early"))?;
        let number = match scalar {
            // Straight to f32, which rounds once.
            Scalar::F32 => parse_number(word).map(Number::Single),
            Scalar::I64 | Scalar::U64 => {
                let integer = str::from_utf8(word).ok().and_then(|text| text.parse().ok());
                integer.map_or_else(
                    || parse_number(word).map(Number::Double),
                    |own| Ok(Number::Integer(own)),
                )
            }
            _ => parse_number(word).map(Number::Double),
        };
        number.map_err(|problem| self.problem(problem.cause))
    }

    /// A vertex number. A negative one wraps, as it would in an index buffer.
    #[inline]
    pub fn index(&mut self, scalar: Scalar) -> Result<u32, Problem> {
        let number = self.number(scalar)?.as_f64();
        let whole = number as i64;
        let is_index =
            whole as f64 == number && (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&whole);
        if is_index {
            Ok(whole as u32)
        } else {
            Err(self.problem(format!("{number} is not an index")))
        }
    }

    /// `count` items of this many values each, if what is left of the file could hold them.
    pub fn expect(
        &self,
        count: u64,
        values: u64,
        binary_size: u64,
        what: &str,
    ) -> Result<usize, Problem> {
        let least = count.saturating_mul(if self.binary.is_some() {
            binary_size
        } else {
            values.saturating_mul(2)
        });
        if least <= self.rest().len() as u64 + u64::from(self.binary.is_none()) {
            return Ok(count as usize);
        }
        let left = grouped(self.rest().len());
        Err(self.problem(format!(
            "{} {what} are declared, but only {left} bytes follow",
            grouped(count)
        )))
    }
}
