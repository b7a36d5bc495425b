//! Writes each mesh as an object and each named draw as a group. Materials that came from a library
//! are named again.

use std::io::{self, Write};
use std::path::Path;

use crate::formats::export::Elements;
use crate::formats::file;
use crate::mesh::{Attribute, Draw, MaterialHome, Mesh, Number, Semantic};
use crate::words::printable;

/// A name that stays on its line.
fn label(name: &str) -> String {
    printable(name).replace('\\', "_")
}

fn library_material<'a>(mesh: &'a Mesh, draw: &Draw) -> Option<&'a str> {
    let material = mesh
        .material_of(draw)
        .filter(|material| matches!(material.home, MaterialHome::Libraries(_)))?;
    Some(&material.name)
}

/// The uvs must count v from the bottom. `path` is where the file will be.
pub fn write(out: &mut dyn Write, meshes: &[Mesh], path: &Path) -> io::Result<()> {
    writeln!(out, "# stripscope")?;
    let mut named = Vec::new();
    for material in meshes.iter().flat_map(Mesh::used_materials) {
        let MaterialHome::Libraries(libraries) = &material.home else { continue };
        for library in libraries.iter() {
            if !named.contains(&library) {
                named.push(library);
                writeln!(
                    out,
                    "mtllib {}",
                    printable(&file::naming(path, library).to_string_lossy())
                )?;
            }
        }
    }
    let mut writer = Writer { out, bases: [1; 3], material: None };
    meshes.iter().try_for_each(|mesh| writer.mesh(mesh))
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    /// Positions, uvs and normals written so far, plus one.
    bases: [usize; 3],
    /// It lasts from one object into the next.
    material: Option<&'a str>,
}

impl<'a> Writer<'a> {
    fn line(&mut self, keyword: &str, numbers: impl Iterator<Item = Number>) -> io::Result<()> {
        self.out.write_all(keyword.as_bytes())?;
        for number in numbers {
            write!(self.out, " {number}")?;
        }
        self.out.write_all(b"\n")
    }

    fn mesh(&mut self, mesh: &'a Mesh) -> io::Result<()> {
        let count = mesh.vertices.len();
        let columns = [Semantic::Position, Semantic::UVS, Semantic::Normal]
            .map(|semantic| mesh.attribute(&semantic));
        writeln!(self.out, "o {}", label(&mesh.name).replace('#', "_"))?;
        for (keyword, attribute) in ["v", "vt", "vn"].into_iter().zip(columns) {
            let Some(attribute) = attribute else { continue };
            let colors = mesh.vertices.colors().filter(|_| keyword == "v");
            for vertex in 0..count {
                let own = (0..attribute.format.width).map(|part| attribute.stored(vertex, part));
                self.line(
                    keyword,
                    own.chain(colors.into_iter().flat_map(|colors| colors.row(vertex))),
                )?;
            }
        }

        let mut group = None;
        for draw in &mesh.draws {
            // A draw that is named as its object needs no group.
            let name = mesh.name_of(draw).filter(|name| *name != mesh.name);
            if std::mem::replace(&mut group, name) != name {
                writeln!(self.out, "g {}", label(name.unwrap_or_default()).replace('#', "_"))?;
            }
            let material = library_material(mesh, draw);
            if draw.topology.has_triangles()
                && std::mem::replace(&mut self.material, material) != material
            {
                writeln!(self.out, "usemtl {}", label(material.unwrap_or_default()))?;
            }
            self.elements(&Elements::of(mesh, std::slice::from_ref(draw), false), columns)?;
        }
        for (base, column) in self.bases.iter_mut().zip(columns) {
            *base += column.map_or(0, Attribute::len);
        }
        Ok(())
    }

    fn elements(
        &mut self,
        elements: &Elements,
        columns: [Option<&Attribute>; 3],
    ) -> io::Result<()> {
        let Self { out, bases, .. } = self;
        for triangle in &elements.triangles {
            let has_normal = |normals: &Attribute| {
                !triangle.iter().all(|&vertex| normals.is_absent(vertex as usize))
            };
            let (has_uvs, has_normals) = (columns[1].is_some(), columns[2].is_some_and(has_normal));
            out.write_all(b"f")?;
            for [v, t, n] in triangle.map(|vertex| bases.map(|base| base + vertex as usize)) {
                match (has_uvs, has_normals) {
                    (true, true) => write!(out, " {v}/{t}/{n}")?,
                    (true, false) => write!(out, " {v}/{t}")?,
                    (false, true) => write!(out, " {v}//{n}")?,
                    (false, false) => write!(out, " {v}")?,
                }
            }
            out.write_all(b"\n")?;
        }
        let number = |vertex: u32| bases[0] + vertex as usize;
        elements
            .lines
            .iter()
            .try_for_each(|&[a, b]| writeln!(out, "l {} {}", number(a), number(b)))?;
        elements.points.iter().try_for_each(|&point| writeln!(out, "p {}", number(point)))
    }
}
