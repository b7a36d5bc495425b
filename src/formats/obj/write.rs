//! Writes each mesh as an object and each of its draws' triangles as faces.

use std::io::{self, Write};

use crate::formats::export::Elements;
use crate::mesh::Mesh;
use crate::words::printable;

pub fn write(out: &mut dyn Write, meshes: &[Mesh]) -> io::Result<()> {
    writeln!(out, "# stripscope")?;
    // Positions, uvs and normals written so far, plus one.
    let mut bases = [1; 3];
    for mesh in meshes {
        let vertices = &mesh.vertices;
        writeln!(out, "o {}", printable(&mesh.name).replace(['\\', '#'], "_"))?;
        for (i, p) in vertices.positions.iter().enumerate() {
            match vertices.colors().map(|colors| &colors.values[i * colors.width..]) {
                Some([r, g, b, ..]) => writeln!(out, "v {} {} {} {r} {g} {b}", p.x, p.y, p.z)?,
                _ => writeln!(out, "v {} {} {}", p.x, p.y, p.z)?,
            }
        }
        vertices.uvs.iter().flatten().try_for_each(|uv| writeln!(out, "vt {} {}", uv.x, 1.0 - uv.y))?;
        vertices.normals.iter().flatten().try_for_each(|n| writeln!(out, "vn {} {} {}", n.x, n.y, n.z))?;

        let elements = Elements::of(mesh, false);
        for triangle in &elements.triangles {
            out.write_all(b"f")?;
            for [v, t, n] in triangle.map(|vertex| bases.map(|base| base + vertex as usize)) {
                match (&vertices.uvs, &vertices.normals) {
                    (Some(_), Some(_)) => write!(out, " {v}/{t}/{n}")?,
                    (Some(_), None) => write!(out, " {v}/{t}")?,
                    (None, Some(_)) => write!(out, " {v}//{n}")?,
                    (None, None) => write!(out, " {v}")?,
                }
            }
            out.write_all(b"\n")?;
        }
        let number = |vertex: u32| bases[0] + vertex as usize;
        elements.lines.iter().try_for_each(|&[a, b]| writeln!(out, "l {} {}", number(a), number(b)))?;
        elements.points.iter().try_for_each(|&point| writeln!(out, "p {}", number(point)))?;
        let written = [true, vertices.uvs.is_some(), vertices.normals.is_some()];
        bases.iter_mut().zip(written).for_each(|(base, written)| *base += usize::from(written) * vertices.len());
    }
    Ok(())
}
