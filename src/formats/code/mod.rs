//! Meshes as C, Rust or JavaScript arrays. The only user text in them is names, reduced to
//! identifiers.

pub mod setup;
mod structs;

use std::collections::HashSet;
use std::io::{self, Write};

use super::Format;
use super::raw::packed::Packed;
use super::raw::packing::Packing;
use crate::assembly::{Api, draw_call};
use crate::mesh::{Attribute, IndexBuffer, IndexType, Mesh, Number};
use crate::named::Named;

/// Draws past this many are in the table only.
const MOST_CALLS: usize = 8;

/// ASCII letters, digits and single underscores, starting with a letter.
/// A letter of another script is spelled by its code point, so that such names stay apart.
pub fn identifier(name: &str) -> String {
    const LAST_LATIN: char = '\u{24f}';
    /// A C compiler need tell names apart by no more than 63 characters.
    const LONGEST: usize = 60;
    let is_spelled = |c: char| c > LAST_LATIN && c.is_alphanumeric();
    let name = String::from_iter(
        name.chars().map(|c| if is_spelled(c) { format!("u{:04x}", c as u32) } else { c.into() }),
    );
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = Vec::from_iter(words).join("_").chars().take(LONGEST).collect();
    let joined = joined.trim_end_matches('_');
    if joined.starts_with(|c: char| c.is_ascii_alphabetic()) {
        joined.into()
    } else {
        format!("mesh{joined}")
    }
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Struct(&'a str),
    Float,
    Index(IndexType),
    Int,
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    language: Format,
    /// With one, vertices are structs and not a run of floats.
    packing: Option<&'a Packing>,
}

impl Writer<'_> {
    fn constant(&mut self, name: &str, value: usize) -> io::Result<()> {
        let name = name.to_uppercase();
        match self.language {
            Format::Rust => writeln!(self.out, "pub const {name}: usize = {value};"),
            Format::JavaScript => writeln!(self.out, "export const {name} = {value};"),
            _ => writeln!(self.out, "#define {name} {value}"),
        }
    }

    fn array(
        &mut self,
        name: &str,
        item: Item,
        count: usize,
        per_line: usize,
        values: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        let (c, rust, javascript) = match item {
            Item::Struct(name) => (name.into(), name, String::new()),
            Item::Float => ("float".into(), "f32", "Float32".into()),
            Item::Int => ("int32_t".into(), "i32", "Int32".into()),
            Item::Index(t) => {
                (format!("uint{}_t", t.bits()), t.name(), format!("Uint{}", t.bits()))
            }
        };
        // C has no empty arrays.
        if self.language == Format::C && count == 0 {
            return Ok(());
        }
        let alignment = self.packing.and_then(|packing| packing.alignment);
        let aligned = alignment.map(|own| format!("alignas({own}) ")).unwrap_or_default();
        let (open, close) = match self.language {
            Format::Rust if alignment.is_some() => {
                let name = name.to_uppercase();
                (format!("pub static {name}: Aligned<[{rust}; {count}]> = Aligned(["), "]);")
            }
            Format::Rust => {
                (format!("pub static {}: [{rust}; {count}] = [", name.to_uppercase()), "];")
            }
            Format::JavaScript => (format!("export const {name} = new {javascript}Array(["), "]);"),
            _ => (format!("{aligned}static const {c} {name}[{count}] = {{"), "};"),
        };
        write!(self.out, "{open}")?;
        for (i, value) in values.enumerate() {
            write!(self.out, "{}{value},", if i % per_line == 0 { "\n    " } else { " " })?;
        }
        writeln!(self.out, "\n{close}")
    }

    fn indices(&mut self, name: &str, buffer: &IndexBuffer) -> io::Result<()> {
        let largest = buffer.index_type.largest();
        let value = |&value: &u32| {
            if value == largest && value > 0xFF { format!("{value:#X}") } else { value.to_string() }
        };
        self.array(
            name,
            Item::Index(buffer.index_type),
            buffer.values.len(),
            16,
            buffer.values.iter().map(value),
        )
    }

    fn float_vertices(&mut self, name: &str, mesh: &Mesh) -> io::Result<()> {
        let (vertices, language) = (&mesh.vertices, self.language);
        let floats: usize =
            vertices.attributes().iter().map(|attribute| attribute.format.width).sum();
        let part = |attribute: &Attribute| {
            format!("{} ({})", identifier(&attribute.name()), attribute.format.width)
        };
        let parts = Vec::from_iter(vertices.attributes().iter().map(part));
        if floats > 0 {
            self.constant(&format!("{name}_vertex_stride"), floats * size_of::<f32>())?;
            writeln!(self.out, "// The floats of each vertex: {}.", parts.join(", "))?;
            let values = (0..vertices.len()).flat_map(|vertex| vertices.values_of(vertex));
            let values = values.map(|value| float(language, value.as_f32()));
            self.array(
                &format!("{name}_vertices"),
                Item::Float,
                floats * vertices.len(),
                floats,
                values,
            )?;
        }
        Ok(())
    }

    fn mesh(&mut self, name: &str, packed: &Packed, api: Api) -> io::Result<()> {
        let mesh = &packed.mesh;
        self.constant(&format!("{name}_vertex_count"), mesh.vertices.len())?;
        match self.packing {
            Some(_) => self.structs(name, packed)?,
            None => self.float_vertices(name, mesh)?,
        }
        let buffer_name =
            |id: usize| if mesh.buffers.len() == 1 { String::new() } else { id.to_string() };
        for (id, buffer) in mesh.buffers.iter().enumerate() {
            writeln!(self.out)?;
            self.constant(&format!("{name}_index_count{}", buffer_name(id)), buffer.values.len())?;
            self.indices(&format!("{name}_indices{}", buffer_name(id)), buffer)?;
        }
        if let Some(lengths) = &packed.lengths {
            writeln!(self.out)?;
            self.constant(&format!("{name}_strip_count"), lengths.values.len())?;
            self.indices(&format!("{name}_strip_lengths"), lengths)?;
        }
        if mesh.draws.len() > 1 {
            writeln!(self.out)?;
            self.constant(&format!("{name}_draw_count"), mesh.draws.len())?;
            writeln!(
                self.out,
                "// Each draw: index array (-1 for none), first, count, base vertex."
            )?;
            let rows = mesh.draws.iter().flat_map(|draw| {
                let slots = mesh.stream(draw).slots;
                let buffer = draw.buffer.map_or(-1, |id| id.0.into());
                [buffer, slots.start as i64, slots.len() as i64, draw.base_vertex.into()]
                    .map(|number| number.to_string())
            });
            self.array(&format!("{name}_draws"), Item::Int, 4 * mesh.draws.len(), 4, rows)?;
        }
        self.calls(name, packed, api)
    }

    fn calls(&mut self, name: &str, packed: &Packed, api: Api) -> io::Result<()> {
        let (mesh, vertices) = (&packed.mesh, &packed.mesh.vertices);
        writeln!(self.out, "\n// To draw it with {}:", api.label())?;
        if self.packing.is_some() {
            let statements = setup::statements(api, &packed.streams).into_iter();
            statements
                .filter(|_| api != Api::Gltf)
                .try_for_each(|line| writeln!(self.out, "//   {line}"))?;
        } else if api == Api::D3d9 && !vertices.attributes().is_empty() {
            let normal = vertices.normals().map_or("", |_| " | D3DFVF_NORMAL");
            let uv = vertices.uvs().map_or("", |_| " | D3DFVF_TEX1");
            writeln!(self.out, "//   device->SetFVF(D3DFVF_XYZ{normal}{uv});")?;
        }
        for draw in mesh.draws.iter().take(MOST_CALLS) {
            if let Some(id) = draw.buffer.filter(|_| mesh.buffers.len() > 1) {
                writeln!(self.out, "//   with {name}_indices{id}:")?;
            }
            let call = draw_call(api, mesh, draw)
                .unwrap_or_else(|| format!("no such call. {}", api.judge(mesh, draw).why));
            call.lines().try_for_each(|line| writeln!(self.out, "//   {line}"))?;
        }
        if mesh.draws.len() > MOST_CALLS {
            writeln!(self.out, "//   and so on, for each row of {name}_draws.")?;
        }
        Ok(())
    }
}

/// The shortest text that reads back as the same bits.
fn float(language: Format, value: f32) -> String {
    let [nan, infinity] = match language {
        Format::Rust => ["f32::NAN", "f32::INFINITY"],
        Format::JavaScript => ["NaN", "Infinity"],
        _ => ["NAN", "INFINITY"],
    };
    if value.is_nan() {
        return nan.into();
    }
    if value.is_infinite() {
        return format!("{}{infinity}", if value < 0.0 { "-" } else { "" });
    }
    match language {
        Format::C => format!("{value:?}f"),
        Format::JavaScript if value.abs() < Number::LEAST_SHORT_SINGLE => {
            format!("{:?}", f64::from(value))
        }
        _ => format!("{value:?}"),
    }
}

/// What the arrays of a mesh's vertices, indices and strip lengths take once compiled.
pub fn data_bytes(packed: &Packed, has_structs: bool) -> usize {
    let Packed { mesh, streams, lengths, .. } = packed;
    let stride: usize = if has_structs {
        streams.iter().filter(|own| !own.fields.is_empty()).map(|own| own.stride()).sum()
    } else {
        mesh.vertices.attributes().iter().map(|own| own.format.width * size_of::<f32>()).sum()
    };
    let lengths = lengths.as_ref().map_or(0, |own| own.values.len() * own.index_type.bytes());
    stride * mesh.vertices.len() + mesh.index_bytes() + lengths
}

pub fn write(
    out: &mut dyn Write,
    meshes: &[Packed],
    language: Format,
    api: Api,
    packing: Option<&Packing>,
) -> io::Result<()> {
    writeln!(out, "// Exported by stripscope.")?;
    if language == Format::C {
        writeln!(out, "#pragma once\n#include <stdint.h>")?;
        if !meshes.iter().flat_map(|own| own.mesh.vertices.attributes()).all(Attribute::is_finite) {
            writeln!(out, "#include <math.h>")?;
        }
    }
    match (language, packing.and_then(|packing| packing.alignment)) {
        (Format::Rust, Some(alignment)) => {
            writeln!(out, "\n#[repr(C, align({alignment}))]\npub struct Aligned<T>(pub T);")?
        }
        (Format::C, Some(_)) => {
            writeln!(out, "#ifndef __cplusplus\n#include <stdalign.h>\n#endif")?
        }
        _ => {}
    }
    let (mut writer, mut names) = (Writer { out, language, packing }, HashSet::new());
    for (i, packed) in meshes.iter().enumerate() {
        let mut name = identifier(&packed.mesh.name).to_lowercase();
        while !names.insert(name.clone()) {
            name += &format!("_{i}");
        }
        writeln!(writer.out)?;
        writer.mesh(&name, packed, api)?;
    }
    Ok(())
}

/// One index buffer as a declaration to paste into code.
pub fn index_array(name: Option<&str>, buffer: &IndexBuffer, language: Format) -> String {
    let is_word = |name: &&str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let mut text = Vec::new();
    Writer { out: &mut text, language, packing: None }
        .indices(name.filter(is_word).unwrap_or("indices"), buffer)
        .expect("a vector takes any write");
    String::from_utf8_lossy(&text).into_owned()
}
