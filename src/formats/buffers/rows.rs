//! An attribute's numbers as JSON arrays, read and written exactly.

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::formats::Problem;
use crate::mesh::{Attribute, Number, Scalar, Semantic, VertexFormat};
use crate::words::quoted;

/// An array of numbers, or of equally long arrays of numbers.
#[derive(Default)]
pub struct Rows {
    /// 0 where the numbers are not in rows.
    pub width: usize,
    values: Vec<f64>,
    /// The integers that a double rounds, by their rising places.
    long_integers: Vec<(usize, i128)>,
    has_fractions: bool,
}

impl Rows {
    fn push_integer(&mut self, value: i128) {
        if value.unsigned_abs() >> f64::MANTISSA_DIGITS > 0 {
            self.long_integers.push((self.values.len(), value));
        }
        self.values.push(value as f64);
    }

    fn numbers(&self) -> impl Iterator<Item = Number> + Clone {
        self.values.iter().enumerate().map(|(place, &value)| {
            match self.long_integers.binary_search_by_key(&place, |&(place, _)| place) {
                Ok(found) => Number::Integer(self.long_integers[found].1),
                Err(_) if self.has_fractions => Number::Double(value),
                Err(_) => Number::Integer(value as i128),
            }
        })
    }

    /// Floats, unless they are integers of a custom attribute that floats would round.
    pub fn likely_format(&self, semantic: &Semantic, width: usize) -> VertexFormat {
        let floats = VertexFormat::floats(width);
        if self.has_fractions
            || !matches!(semantic, Semantic::Custom(_))
            || floats.holds(self.numbers())
        {
            return floats;
        }
        Scalar::for_integers(self.numbers())
            .map_or(floats, |scalar| VertexFormat::plain(scalar, width))
    }

    pub fn to_attribute(
        &self,
        semantic: Semantic,
        format: VertexFormat,
    ) -> Result<Attribute, Problem> {
        let (name, width) = (quoted(semantic.to_string()), format.width);
        if ![0, width].contains(&self.width) || !self.values.len().is_multiple_of(width) {
            return Err(format!("each entry of {name} must have {width} numbers").into());
        }
        let misfit = |&(i, value): &(usize, Number)| {
            !format.is_float32() && format.rounded(i % width, value).is_none()
        };
        if let Some((i, value)) = self.numbers().enumerate().find(misfit) {
            return Err(
                format!("entry {} of {name}: {value} does not fit {format}", i / width).into()
            );
        }
        Ok(Attribute::of_values(semantic, format, self.numbers()))
    }
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut rows = Self::default();
        deserializer.deserialize_seq(Level { rows: &mut rows, depth: 0 })?;
        Ok(rows)
    }
}

struct Level<'a> {
    rows: &'a mut Rows,
    depth: u8,
}

impl<'de> de::DeserializeSeed<'de> for Level<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if self.depth == 0 {
            "an array"
        } else {
            "a number, \"NaN\", \"Infinity\" or \"-Infinity\""
        })
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.rows.values.push(value);
        self.rows.has_fractions = true;
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.rows.push_integer(value.into());
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.rows.push_integer(value.into());
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let value = text.parse().ok().filter(|value: &f64| !value.is_finite());
        let value = value.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))?;
        self.visit_f64(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if self.depth > 1 {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let start = self.rows.values.len();
        while items.next_element_seed(Level { rows: self.rows, depth: self.depth + 1 })?.is_some() {
        }
        let width = self.rows.values.len() - start;
        if self.depth == 1 && start == 0 {
            self.rows.width = width;
        }
        if self.depth == 1 && (width != self.rows.width || width == 0) {
            return Err(de::Error::custom(format!(
                "this entry has {width} numbers where the first has {}",
                self.rows.width
            )));
        }
        Ok(())
    }
}

pub struct RowsOut<'a>(pub &'a Attribute);
struct RowOut<'a>(&'a Attribute, usize);
struct NumberOut(Number);

impl Serialize for RowsOut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.len()).map(|vertex| RowOut(self.0, vertex)))
    }
}

impl Serialize for RowOut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.row(self.1).map(NumberOut))
    }
}

impl Serialize for NumberOut {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.0.as_f64()) {
            (_, f64::INFINITY) => serializer.serialize_str("Infinity"),
            (_, f64::NEG_INFINITY) => serializer.serialize_str("-Infinity"),
            (_, value) if value.is_nan() => serializer.serialize_str("NaN"),
            (Number::Integer(value), _) => serializer.serialize_i128(value),
            (Number::Single(value), _)
                if value.abs() >= Number::LEAST_SHORT_SINGLE || value == 0.0 =>
            {
                serializer.serialize_f32(value)
            }
            (Number::Single(_) | Number::Double(_), value) => serializer.serialize_f64(value),
        }
    }
}
