//! Writes a row for each slot. Draws follow each other with a restart between them.

use std::io::{self, Write};

use crate::formats::table;
use crate::mesh::{Attribute, Mesh, Number, Semantic, pieces};

/// The headings that no other attribute can have.
pub const HEADINGS: [&str; 6] = ["VTX", "IDX", "POSITION", "NORMAL", "TEXCOORD", "COLOR"];

fn headings(attribute: &Attribute) -> impl Iterator<Item = String> {
    let stem = match &attribute.semantic {
        Semantic::Position => "POSITION".into(),
        Semantic::Normal => "NORMAL".into(),
        Semantic::Uv(0) => "TEXCOORD".into(),
        Semantic::Color(0) => "COLOR".into(),
        other => other.to_string(),
    };
    (0..attribute.format.width)
        .map(move |part| format!("{stem}.{}", ["x", "y", "z", "w"][part % 4]))
}

/// A float keeps its decimal point, by which a reader tells it from an integer.
fn cell(number: Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Single(value) => format!("{value:?}"),
        Number::Double(value) => format!("{value:?}"),
    }
}

pub fn write(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    let mut header = vec!["VTX".to_owned(), "IDX".to_owned()];
    header.extend(mesh.vertices.attributes().iter().flat_map(headings));
    let width = header.len();
    let mut slots = Vec::new();
    for stream in mesh.draws.iter().map(|draw| mesh.stream(draw)) {
        for piece in pieces(&stream) {
            slots.extend(piece.map(|slot| Some(stream.vertex(slot) as usize)).chain([None]));
        }
    }
    slots.pop();
    let row = |(slot, vertex): (usize, Option<usize>)| {
        let mut cells =
            vec![slot.to_string(), vertex.map_or("--".into(), |vertex| vertex.to_string())];
        match vertex {
            Some(vertex) => cells.extend(mesh.vertices.values_of(vertex).map(cell)),
            None => cells.resize(width, "Restart".into()),
        }
        cells
    };
    table::write(out, std::iter::once(header).chain(slots.into_iter().enumerate().map(row)))
}
