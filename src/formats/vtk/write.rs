//! Writes binary POLYDATA of version 4.2, which every VTK reads.

use std::io::{self, Write};

use crate::formats::code::identifier;
use crate::formats::export::Elements;
use crate::mesh::Mesh;

pub fn write(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    let (elements, count) = (Elements::of(mesh, true), mesh.vertices.len());
    writeln!(out, "# vtk DataFile Version 4.2\nstripscope\nBINARY\nDATASET POLYDATA\nPOINTS {count} float")?;
    block(out, mesh.vertices.positions.iter().flat_map(|p| p.to_array()).map(f32::to_bits))?;
    cells(out, "VERTICES", elements.points.chunks(1))?;
    cells(out, "LINES", elements.lines.iter().map(|line| &line[..]))?;
    cells(out, "POLYGONS", elements.triangles.iter().map(|triangle| &triangle[..]))?;
    cells(out, "TRIANGLE_STRIPS", elements.strips.iter().map(Vec::as_slice))?;

    for (nth, (name, width, values)) in mesh.vertices.attributes().skip(1).enumerate() {
        if nth == 0 {
            writeln!(out, "POINT_DATA {count}")?;
        }
        if mesh.vertices.is_color(name) {
            writeln!(out, "COLOR_SCALARS colors {width}")?;
            out.write_all(&Vec::from_iter(values.iter().map(|value| (value * 255.0).round() as u8)))?;
            writeln!(out)?;
            continue;
        }
        match name {
            "normals" => writeln!(out, "NORMALS normals float")?,
            "uvs" => writeln!(out, "TEXTURE_COORDINATES uvs 2 float")?,
            _ => writeln!(out, "FIELD attributes 1\n{} {width} {count} float", identifier(name))?,
        }
        let upright = |(i, &value): (usize, &f32)| if name == "uvs" && i % 2 == 1 { 1.0 - value } else { value };
        block(out, values.iter().enumerate().map(upright).map(f32::to_bits))?;
    }
    Ok(())
}

fn block(out: &mut dyn Write, mut words: impl Iterator<Item = u32>) -> io::Result<()> {
    words.try_for_each(|word| out.write_all(&word.to_be_bytes()))?;
    writeln!(out)
}

fn cells<'a>(
    out: &mut dyn Write,
    keyword: &str,
    cells: impl ExactSizeIterator<Item = &'a [u32]> + Clone,
) -> io::Result<()> {
    if cells.len() == 0 {
        return Ok(());
    }
    writeln!(out, "{keyword} {} {}", cells.len(), cells.clone().map(|cell| cell.len() + 1).sum::<usize>())?;
    block(out, cells.flat_map(|cell| std::iter::once(cell.len() as u32).chain(cell.iter().copied())))
}
