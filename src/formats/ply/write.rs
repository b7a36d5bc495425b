//! Writes binary little-endian PLY.

use std::io::{self, Write};

use super::header::type_name;
use super::vertices::KNOWN;
use crate::formats::export::Elements;
use crate::mesh::{Mesh, Semantic};

/// The names that a reader would take for a part of a known attribute.
pub fn reserved_names() -> Vec<&'static str> {
    KNOWN.into_iter().flat_map(|(_, names)| names).copied().collect()
}

/// One for each of an attribute's numbers.
pub fn property_names(semantic: &Semantic, width: usize) -> Vec<String> {
    match KNOWN.into_iter().find(|(known, names)| known == semantic && names.len() == width) {
        Some((_, names)) => names.iter().map(|name| name.to_string()).collect(),
        None if width == 1 => vec![semantic.to_string()],
        None => (0..width).map(|part| format!("{semantic}_{part}")).collect(),
    }
}

/// The attributes must have PLY's types, names and direction of v.
pub fn write(out: &mut dyn Write, mesh: &Mesh, keep_strips: bool) -> io::Result<()> {
    let elements = Elements::of(mesh, &mesh.draws, keep_strips);
    let attributes = mesh.vertices.attributes();

    writeln!(
        out,
        "ply\nformat binary_little_endian 1.0\ncomment stripscope\nelement vertex {}",
        mesh.vertices.len()
    )?;
    for attribute in attributes {
        let type_name = type_name(attribute.format.scalar).expect("the export has converted it");
        for name in property_names(&attribute.semantic, attribute.format.width) {
            writeln!(out, "property {type_name} {name}")?;
        }
    }
    if !elements.triangles.is_empty() {
        writeln!(
            out,
            "element face {}\nproperty list uchar int vertex_indices",
            elements.triangles.len()
        )?;
    }
    if !elements.strips.is_empty() {
        writeln!(out, "element tristrips 1\nproperty list int int vertex_indices")?;
    }
    if !elements.lines.is_empty() {
        writeln!(
            out,
            "element edge {}\nproperty int vertex1\nproperty int vertex2",
            elements.lines.len()
        )?;
    }
    writeln!(out, "end_header")?;

    for vertex in 0..mesh.vertices.len() {
        for attribute in attributes {
            out.write_all(attribute.element(vertex))?;
        }
    }
    for triangle in &elements.triangles {
        out.write_all(&[3])?;
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    let strips = elements.strips.join(&u32::MAX);
    let length = (!strips.is_empty()).then_some(strips.len() as u32);
    let mut rest = length.iter().chain(&strips).chain(elements.lines.as_flattened());
    rest.try_for_each(|value| out.write_all(&value.to_le_bytes()))
}
