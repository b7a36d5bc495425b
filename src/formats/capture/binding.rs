//! A draw's inputs as a vertex buffer. It shares the captured bytes, and copies none.

use std::ops::Range;

use super::{Frame, Input};
use crate::mesh::{Attribute, Bound, Origins, Semantic, Vertices};

/// Some inputs, and what each is taken for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Binding<'a>(pub Vec<(&'a Input, Semantic)>);

impl Input {
    fn place_of(&self, vertex: usize) -> u64 {
        self.offset.saturating_add((vertex as u64).saturating_mul(self.stride.into()))
    }

    /// The vertex after the last that its buffer holds. None if `from` was not kept.
    pub(super) fn end(&self, frame: &Frame, from: usize) -> Option<usize> {
        let length = frame.bytes_from(self.buffer, self.place_of(from))?.len();
        let Some(rest) = length.checked_sub(self.format.size()) else { return Some(from) };
        // With no stride it never ends. Nothing is lost by a vertex for each byte.
        Some(from + rest / self.stride.max(1) as usize + 1)
    }

    /// Whether this one lies in the vertex that begins at `other`.
    fn follows(&self, other: &Self) -> bool {
        let end = self
            .offset
            .checked_sub(other.offset)
            .map(|own| own.saturating_add(self.format.size() as u64));
        (self.buffer, self.stride) == (other.buffer, other.stride)
            && end.is_some_and(|end| end <= self.stride.into())
    }
}

impl Binding<'_> {
    /// None unless every input holds all of `range`.
    pub fn vertices(&self, frame: &Frame, range: Range<usize>) -> Option<Vertices> {
        let mut vertices = self.read(frame, &range)?;
        let from_start = self.read(frame, &(0..0)).unwrap_or_default().attributes().to_vec();
        let bgra = self.0.iter().filter(|(input, _)| input.is_bgra);
        let swapped = bgra.map(|(_, semantic)| semantic.clone()).collect();
        vertices.bound = Some(Bound { from_start, swapped, skipped: range.start });
        if range.start > 0 {
            let numbers = range.map(|vertex| vertex as u32).collect();
            vertices.origins = Some(Origins { heading: "in buffer", numbers });
        }
        Some(vertices)
    }

    fn read(&self, frame: &Frame, range: &Range<usize>) -> Option<Vertices> {
        let mut vertices = Vertices::unplaced(range.len());
        for (input, semantic) in &self.0 {
            vertices.add(self.attribute(frame, input, semantic.clone(), range)?);
        }
        Some(vertices)
    }

    fn attribute(
        &self,
        frame: &Frame,
        input: &Input,
        semantic: Semantic,
        range: &Range<usize>,
    ) -> Option<Attribute> {
        // OpenGL gives each attribute a pointer of its own, even where they are interleaved.
        let inputs = self.0.iter().map(|(own, _)| *own);
        let leader = inputs.filter(|&other| input.follows(other)).min_by_key(|own| own.offset);
        let start = leader.unwrap_or(input);
        let stream = frame.bytes_from(input.buffer, start.place_of(range.start))?;
        let (format, stride, count) = (input.format, input.stride as usize, range.len());
        let attribute = match leader {
            Some(_) => {
                let offset = (input.offset - start.offset) as usize;
                Attribute::strided(semantic, format, stream, offset, stride, count)?
            }
            None => Attribute::overlapping(semantic, format, stream, stride, count)?,
        };
        // With no elements it stands only for its place.
        Some(if input.is_bgra && count > 0 { attribute.with_ends_swapped() } else { attribute })
    }
}
