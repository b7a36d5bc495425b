//! Writes binary little-endian PLY.

use std::io::{self, Write};

use crate::formats::code::identifier;
use crate::formats::export::Elements;
use crate::mesh::Mesh;

pub fn write(out: &mut dyn Write, mesh: &Mesh, keep_strips: bool) -> io::Result<()> {
    let elements = Elements::of(mesh, keep_strips);
    let attributes = Vec::from_iter(mesh.vertices.attributes());

    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment stripscope\nelement vertex {}", mesh.vertices.len())?;
    for &(name, width, _) in &attributes {
        for i in 0..width {
            match name {
                "positions" => writeln!(out, "property float {}", ["x", "y", "z"][i])?,
                "normals" => writeln!(out, "property float {}", ["nx", "ny", "nz"][i])?,
                "uvs" => writeln!(out, "property float {}", ["s", "t"][i])?,
                _ if mesh.vertices.is_color(name) => {
                    writeln!(out, "property uchar {}", ["red", "green", "blue", "alpha"][i])?
                }
                _ if width == 1 => writeln!(out, "property float {}", identifier(name))?,
                _ => writeln!(out, "property float {}_{i}", identifier(name))?,
            }
        }
    }
    if !elements.triangles.is_empty() {
        writeln!(out, "element face {}\nproperty list uchar int vertex_indices", elements.triangles.len())?;
    }
    if !elements.strips.is_empty() {
        writeln!(out, "element tristrips 1\nproperty list int int vertex_indices")?;
    }
    if !elements.lines.is_empty() {
        writeln!(out, "element edge {}\nproperty int vertex1\nproperty int vertex2", elements.lines.len())?;
    }
    writeln!(out, "end_header")?;

    let mut row = Vec::new();
    for vertex in 0..mesh.vertices.len() {
        row.clear();
        for &(name, width, values) in &attributes {
            for (i, &value) in values[vertex * width..][..width].iter().enumerate() {
                match name {
                    "uvs" if i == 1 => row.extend((1.0 - value).to_le_bytes()),
                    _ if mesh.vertices.is_color(name) => row.push((value * 255.0).round() as u8),
                    _ => row.extend(value.to_le_bytes()),
                }
            }
        }
        out.write_all(&row)?;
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
