//! The numbers of one pasted array, as positions or as indices.

use std::ops::Range;

use super::{Unreadable, unreadable};
use crate::mesh::{IndexBuffer, IndexType};

/// A longer line of numbers holds several vertices: 18 is three with normals.
const MOST_GUESSED_STRIDE: usize = 16;
/// How far from 1 the square of a normal's length may be, since people type few decimals.
const UNIT_TOLERANCE: f64 = 0.01;

#[derive(Debug, Default)]
pub struct Numbers {
    pub(super) values: Vec<(f64, Range<usize>)>,
    /// How many numbers each inner bracket holds.
    pub(super) group_sizes: Vec<usize>,
    /// How many numbers the first bracket to close holds.
    pub(super) first_group: Option<usize>,
    /// The index type that the declaration or a suffix names.
    pub(super) declared: Option<IndexType>,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn values(&self) -> Vec<f64> {
        self.values.iter().map(|(value, _)| *value).collect()
    }

    /// The bytes of each number, without its sign.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.values.iter().map(|(_, span)| span.clone())
    }

    pub fn has_rows_of(&self, width: usize) -> bool {
        !self.group_sizes.is_empty() && self.group_sizes.iter().all(|&size| size == width)
    }

    pub fn has_type(&self) -> bool {
        self.declared.is_some()
    }

    /// The width of the vector that each row starts with, if the row has more after that.
    pub fn leading(&self) -> Option<usize> {
        self.first_group.filter(|first| self.group_sizes.first().is_some_and(|row| first < row))
    }

    /// The text whose comments or field names may say what a row holds: from the array's opening
    /// to the end of its first row or line.
    pub fn heading<'t>(&self, text: &'t str) -> &'t str {
        let last = self.group_sizes.first().map_or(0, |row| row - 1);
        let (Some((_, first)), Some((_, last))) = (self.values.first(), self.values.get(last))
        else {
            return "";
        };
        let start = text[..first.start].find(['=', '{']).unwrap_or(0);
        &text[start..text[last.end..].find('\n').map_or(text.len(), |end| last.end + end)]
    }

    /// Numbers for each vertex, by the inner brackets, the lines, and the vertices that indices
    /// have `named`. `is_interleaved` says whether rows of a width hold more than positions.
    pub fn likely_stride(
        &self,
        text: &str,
        named: Option<usize>,
        is_interleaved: impl Fn(usize) -> bool,
    ) -> usize {
        let agreed = |sizes: &[usize]| {
            sizes.first().copied().filter(|&size| size >= 2 && sizes.iter().all(|&own| own == size))
        };
        if let Some(size) =
            agreed(&self.group_sizes).filter(|size| size * self.group_sizes.len() == self.len())
        {
            return size;
        }
        let lines =
            self.values.chunk_by(|(_, a), (_, b)| !text[a.start..b.start].contains(['\n', '\r']));
        let on_a_line = agreed(&Vec::from_iter(lines.map(<[_]>::len)))
            .filter(|&size| size < self.len() && size <= MOST_GUESSED_STRIDE);
        let by_indices = named
            .filter(|&count| self.len().is_multiple_of(count))
            .map(|count| self.len() / count.max(1));
        let square = |row: &[(f64, _)]| row.iter().map(|(value, _)| value * value).sum::<f64>();
        let has_normals = |size| {
            self.values.chunks(size).all(|row| (square(&row[3..6]) - 1.0).abs() < UNIT_TOLERANCE)
        };
        match (on_a_line, by_indices) {
            // Packed positions explain a line of 6 or 9 as well, and lines wrapped at any width.
            (_, Some(3)) => 3,
            (Some(size), _) if !size.is_multiple_of(3) || by_indices == Some(size) => size,
            (Some(size @ 6..), None) if has_normals(size) || is_interleaved(size) => size,
            (_, Some(size @ 2..=MOST_GUESSED_STRIDE)) if !self.len().is_multiple_of(3) => size,
            (None, None)
                if let Some(size) = [8, 6].into_iter().find(|&size| {
                    self.len() >= 3 * size
                        && self.len().is_multiple_of(size)
                        && is_interleaved(size)
                }) =>
            {
                size
            }
            _ => 3,
        }
    }

    /// Whether the text declares or writes its numbers as floats.
    pub fn looks_like_positions(&self, text: &str) -> bool {
        let declaration = text[..self.spans().next().map_or(0, |first| first.start)]
            .rsplit(';')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_declared = self.declared.is_none()
            && ["float", "f32", "double", "vec3", "vector3"]
                .iter()
                .any(|word| declaration.contains(word));
        is_declared
            || self.values.iter().any(|(_, span)| {
                text[span.clone()].contains('.')
                    && text[span.clone()].starts_with(|c: char| !c.is_alphabetic())
            })
    }

    pub fn likely_index_type(&self) -> IndexType {
        let highest = self.values.iter().map(|&(value, _)| value as u32).max().unwrap_or(0);
        self.declared.unwrap_or(IndexType::U16).holding(highest)
    }

    /// -1 is the type's largest value, as it is in code.
    pub fn indices(&self, text: &str, index_type: IndexType) -> Result<IndexBuffer, Unreadable> {
        let index = |(value, span): &(f64, Range<usize>)| match *value {
            -1.0 => Ok(index_type.largest()),
            value if value.fract() != 0.0 || value < 0.0 => {
                Err(unreadable(text, span, "is not an index"))
            }
            value if value > index_type.largest().into() => {
                Err(unreadable(text, span, &format!("does not fit {index_type}")))
            }
            value => Ok(value as u32),
        };
        Ok(IndexBuffer {
            index_type,
            values: self.values.iter().map(index).collect::<Result<_, _>>()?,
        })
    }
}
