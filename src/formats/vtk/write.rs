//! Writes binary POLYDATA of version 4.2, which every VTK reads.

use std::io::{self, Write};

use super::arrays::TYPE_NAMES;
use crate::formats::export::Elements;
use crate::mesh::{Attribute, Mesh, Scalar, Semantic};

/// The attributes must have VTK's types and direction of v.
pub fn write(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    let (elements, count) = (Elements::of(mesh, &mesh.draws, true), mesh.vertices.len());
    let (positions, others) =
        mesh.vertices.attributes().split_first().expect("the export has checked for positions");
    writeln!(out, "# vtk DataFile Version 4.2\nstripscope\nBINARY\nDATASET POLYDATA")?;
    writeln!(out, "POINTS {count} {}", type_name(positions))?;
    array(out, positions)?;
    cells(out, "VERTICES", elements.points.chunks(1))?;
    cells(out, "LINES", elements.lines.iter().map(|line| &line[..]))?;
    cells(out, "POLYGONS", elements.triangles.iter().map(|triangle| &triangle[..]))?;
    cells(out, "TRIANGLE_STRIPS", elements.strips.iter().map(Vec::as_slice))?;

    if !others.is_empty() {
        writeln!(out, "POINT_DATA {count}")?;
    }
    for attribute in others {
        let (width, type_name) = (attribute.format.width, type_name(attribute));
        match attribute.semantic {
            Semantic::Normal => writeln!(out, "NORMALS normals {type_name}")?,
            Semantic::UVS => writeln!(out, "TEXTURE_COORDINATES uvs 2 {type_name}")?,
            Semantic::COLORS if attribute.format.scalar == Scalar::U8 => {
                writeln!(out, "COLOR_SCALARS colors {width}")?
            }
            Semantic::COLORS => {
                writeln!(out, "SCALARS colors {type_name} {width}\nLOOKUP_TABLE default")?
            }
            _ => {
                let name = attribute.name();
                let name = percent_encoding::utf8_percent_encode(&name, ESCAPED);
                writeln!(out, "FIELD attributes 1\n{name} {width} {count} {type_name}")?;
            }
        }
        array(out, attribute)?;
    }
    Ok(())
}

/// What a name cannot hold as it is, besides all that is not ASCII.
const ESCAPED: &percent_encoding::AsciiSet =
    &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'%');

fn type_name(attribute: &Attribute) -> &'static str {
    let names = TYPE_NAMES.iter().find(|(scalar, _)| *scalar == attribute.format.scalar);
    names.expect("the export has converted it").1[0]
}

fn array(out: &mut dyn Write, attribute: &Attribute) -> io::Result<()> {
    let mut bytes = attribute.packed_bytes().to_vec();
    for number in bytes.chunks_exact_mut(attribute.format.scalar.size()) {
        number.reverse();
    }
    out.write_all(&bytes)?;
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
    let size: usize = cells.clone().map(|cell| cell.len() + 1).sum();
    writeln!(out, "{keyword} {} {size}", cells.len())?;
    for cell in cells {
        out.write_all(&(cell.len() as u32).to_be_bytes())?;
        cell.iter().try_for_each(|vertex| out.write_all(&vertex.to_be_bytes()))?;
    }
    writeln!(out)
}
