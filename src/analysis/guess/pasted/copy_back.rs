//! Mended indices, put back into the text that they were pasted in.

use std::ops::Range;

use super::Pasted;
use super::arrays::{arrays, significant};
use crate::formats::paste;
use crate::mesh::IndexBuffer;

/// For an array that was pasted on several lines.
const ON_A_LINE: usize = 12;

impl Pasted {
    pub fn index_name(&self) -> Option<String> {
        arrays(&self.indices).first()?.name.map(String::from)
    }

    /// The pasted text with these values. None if its declaration or its rows cannot hold them.
    pub fn with_indices(&self, buffer: &IndexBuffer) -> Option<String> {
        let text = &self.indices;
        let (numbers, old) = (paste::read(text).ok()?, self.understand(None).indices.ok()??);
        if buffer.index_type != old.index_type && numbers.has_type() {
            return None;
        }
        // With the sign of a `-1`.
        let signed = |span: Range<usize>| {
            span.start - usize::from(text[..span.start].ends_with(['-', '~']))..span.end
        };
        let spans = Vec::from_iter(numbers.spans().map(signed));
        // A restart keeps the user's own spelling.
        let largest = old.index_type.largest();
        let restart = old.values.iter().position(|&value| value == largest);
        let spell = |&value: &u32| match restart.filter(|_| value == largest) {
            Some(slot) => text[spans[slot].clone()].to_owned(),
            None => value.to_string(),
        };
        let is_in_order = spans.windows(2).all(|pair| pair[0].end <= pair[1].start);
        if buffer.values.len() == old.values.len() && is_in_order {
            let slots = (0..spans.len()).filter(|&slot| buffer.values[slot] != old.values[slot]);
            let changes = slots.map(|slot| (spans[slot].clone(), spell(&buffer.values[slot])));
            return Some(replaced(text, changes));
        }

        let body = spans.first()?.start..spans.last()?.end;
        let is_flat = significant(&text[body.clone()])
            .iter()
            .all(|token| !matches!(token.text, "(" | ")" | "[" | "]" | "{" | "}" | "=" | "<"));
        let line_start = text[..body.start].rfind('\n').map_or(0, |end| end + 1);
        let indent =
            String::from_iter(text[line_start..].chars().take_while(|c| " \t".contains(*c)));
        let width = if text[body.clone()].contains('\n') { ON_A_LINE } else { usize::MAX };
        let row = |values: &[u32]| Vec::from_iter(values.iter().map(spell)).join(", ");
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let rows = Vec::from_iter(buffer.values.chunks(width).map(row))
            .join(&format!(",{line_end}{indent}"));
        // The old length, in `ix[13]`, `[u16; 13]` or a constant above.
        let (before, after) = (old.values.len().to_string(), buffer.values.len().to_string());
        let lengths =
            significant(&text[..body.start]).into_iter().filter(|token| token.text == before);
        let lengths = lengths.map(|token| (token.start..token.end(), after.clone()));
        is_flat.then(|| replaced(text, lengths.chain([(body, rows)])))
    }
}

/// The changes come in the order of the text.
fn replaced(text: &str, changes: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (span, with) in changes {
        result.extend([&text[done..span.start], &with]);
        done = span.end;
    }
    result + &text[done..]
}
