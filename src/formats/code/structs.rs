//! Packed vertices as an array of structs, in C or Rust.

use std::io;

use super::{Writer, float};
use crate::formats::Format;
use crate::formats::raw::packed::Packed;
use crate::formats::raw::{Declaration, VertexStream};
use crate::mesh::{Attribute, ByteOrder, Encoding, Number, Scalar};

/// A member of a vertex's struct.
struct Member<'a> {
    name: String,
    scalar: Scalar,
    count: usize,
    /// Padding has none.
    values: Option<&'a Attribute>,
}

/// In the order of their bytes, with every gap spelled out.
fn members<'a>(packed: &'a Packed, stream: &'a VertexStream) -> Vec<Member<'a>> {
    let mut columns = packed.columns(stream);
    columns.sort_by_key(|(field, _)| field.offset);
    let (mut members, mut end) = (Vec::new(), 0);
    let padding = |start: usize, end: usize| {
        let name = format!("padding{start}");
        (start < end).then(|| Member { name, scalar: Scalar::U8, count: end - start, values: None })
    };
    for (field, values) in columns {
        members.extend(padding(end, field.offset));
        let key = field.key();
        let name = if key.starts_with('_') { format!("at{}{key}", field.offset) } else { key };
        let scalar = field.format.scalar;
        members.push(Member {
            name,
            scalar,
            count: field.format.size() / scalar.size(),
            values: Some(values),
        });
        end = field.bytes().end;
    }
    members.extend(padding(end, stream.stride()));
    members
}

impl Member<'_> {
    /// Neither language has a half that every compiler knows, so those are their bits.
    fn type_name(&self, language: Format) -> String {
        let bits = 8 * self.scalar.size();
        let is_signed = self.scalar.is_signed() && self.scalar != Scalar::F16;
        match (language, self.scalar) {
            (Format::Rust, Scalar::F32 | Scalar::F64) => format!("f{bits}"),
            (Format::Rust, _) => format!("{}{bits}", if is_signed { 'i' } else { 'u' }),
            (_, Scalar::F32) => "float".into(),
            (_, Scalar::F64) => "double".into(),
            _ => format!("{}int{bits}_t", if is_signed { "" } else { "u" }),
        }
    }

    fn declaration(&self, language: Format) -> String {
        let Self { name, count, .. } = self;
        let (type_name, is_array) = (self.type_name(language), self.is_array());
        let remark = self.values.map(|own| format!(" // {}", own.format)).unwrap_or_default();
        match (language, is_array) {
            (Format::Rust, true) => format!("pub {name}: [{type_name}; {count}],{remark}"),
            (Format::Rust, false) => format!("pub {name}: {type_name},{remark}"),
            (_, true) => format!("{type_name} {name}[{count}];{remark}"),
            (_, false) => format!("{type_name} {name};{remark}"),
        }
    }

    fn is_array(&self) -> bool {
        self.count > 1 || self.values.is_none()
    }

    fn initialiser(&self, language: Format, vertex: usize) -> String {
        let numbers = match self.values {
            None if language == Format::Rust => format!("0; {}", self.count),
            None => "0".into(),
            Some(values) => {
                let each = values.element(vertex).chunks(self.scalar.size());
                let is_bits = self.scalar == Scalar::F16 || values.format.is_packed();
                Vec::from_iter(each.map(|bytes| literal(language, self.scalar, bytes, is_bits)))
                    .join(", ")
            }
        };
        match (language, self.is_array()) {
            (Format::Rust, true) => format!("{}: [{numbers}]", self.name),
            (Format::Rust, false) => format!("{}: {numbers}", self.name),
            (_, true) => format!("{{{numbers}}}"),
            (_, false) => numbers,
        }
    }
}

fn literal(language: Format, scalar: Scalar, bytes: &[u8], is_bits: bool) -> String {
    if is_bits {
        return format!(
            "0x{}",
            String::from_iter(bytes.iter().rev().map(|own| format!("{own:02X}")))
        );
    }
    match scalar.number(bytes, ByteOrder::Little) {
        Number::Double(value) if value.is_finite() => format!("{value:?}"),
        Number::Double(value) => float(language, value as f32).replace("f32", "f64"),
        Number::Single(value) => float(language, value),
        // C reads a literal before its sign, and as a signed number.
        Number::Integer(value) if language == Format::C && value == i64::MIN.into() => {
            "INT64_MIN".into()
        }
        Number::Integer(value) if language == Format::C && value > i64::MAX.into() => {
            format!("{value}u")
        }
        Number::Integer(value) => value.to_string(),
    }
}

impl Writer<'_> {
    pub(super) fn structs(&mut self, name: &str, packed: &Packed) -> io::Result<()> {
        if let Some(frame) = packed.frame {
            writeln!(
                self.out,
                "// A true position is the stored share times the scale, plus the offset."
            )?;
            self.floats(&format!("{name}_position_scale"), &[frame.scale])?;
            self.floats(&format!("{name}_position_offset"), &frame.offset)?;
        }
        for (nth, stream) in
            packed.streams.iter().enumerate().filter(|(_, own)| !own.fields.is_empty())
        {
            let [vertex, vertices, stride] = ["vertex", "vertices", "vertex_stride"]
                .map(|stem| format!("{name}_{}", Declaration::key(stem, nth)));
            self.constant(&stride, stream.stride())?;
            for field in &stream.fields {
                if let Encoding::Fixed(step) = field.format.encoding {
                    let key = field.key();
                    let key = key.trim_start_matches('_');
                    writeln!(self.out, "// A true {key} is the stored number times this.")?;
                    self.floats(&format!("{name}_{key}_step"), &[step as f32])?;
                }
            }
            let members = members(packed, stream);
            let type_name = self.struct_type(&vertex, stream, &members)?;
            let language = self.language;
            let row = |vertex: usize| {
                let each =
                    Vec::from_iter(members.iter().map(|own| own.initialiser(language, vertex)))
                        .join(", ");
                if language == Format::Rust {
                    format!("{type_name} {{ {each} }}")
                } else {
                    format!("{{{each}}}")
                }
            };
            let count = packed.mesh.vertices.len();
            self.array(&vertices, super::Item::Struct(&type_name), count, 1, (0..count).map(row))?;
        }
        Ok(())
    }

    fn floats(&mut self, name: &str, values: &[f32]) -> io::Result<()> {
        let each = Vec::from_iter(values.iter().map(|&own| float(self.language, own))).join(", ");
        let (count, upper) = (values.len(), name.to_uppercase());
        match (self.language, count) {
            (Format::Rust, 1) => writeln!(self.out, "pub const {upper}: f32 = {each};"),
            (Format::Rust, _) => {
                writeln!(self.out, "pub const {upper}: [f32; {count}] = [{each}];")
            }
            (_, 1) => writeln!(self.out, "#define {upper} {each}"),
            _ => writeln!(self.out, "static const float {name}[{count}] = {{{each}}};"),
        }
    }

    /// Declares it, with a check of its size, and returns what the language calls it.
    fn struct_type(
        &mut self,
        name: &str,
        stream: &VertexStream,
        members: &[Member],
    ) -> io::Result<String> {
        let stride = stream.stride();
        let is_natural = stride.is_multiple_of(stream.alignment())
            && stream
                .fields
                .iter()
                .all(|field| field.offset.is_multiple_of(field.format.scalar.size()));
        let lines = members.iter().map(|own| format!("    {}\n", own.declaration(self.language)));
        let lines = String::from_iter(lines);
        if self.language == Format::Rust {
            let capitalised = |word: &str| {
                let (first, rest) = word.split_at(word.len().min(1));
                first.to_uppercase() + rest
            };
            let name = String::from_iter(name.split('_').map(capitalised));
            let layout = if is_natural { "C" } else { "C, packed" };
            writeln!(
                self.out,
                "#[repr({layout})]\n#[derive(Clone, Copy)]\npub struct {name} {{\n{lines}}}"
            )?;
            writeln!(
                self.out,
                "const _: () = assert!(core::mem::size_of::<{name}>() == {stride});"
            )?;
            return Ok(name);
        }
        let [push, pop] =
            if is_natural { ["", ""] } else { ["#pragma pack(push, 1)\n", "#pragma pack(pop)\n"] };
        write!(self.out, "{push}typedef struct {{\n{lines}}} {name};\n{pop}")?;
        // Consoles' compilers may be older than `static_assert`.
        writeln!(
            self.out,
            "typedef char {name}_has_its_stride[sizeof({name}) == {stride} ? 1 : -1];"
        )?;
        Ok(name.into())
    }
}
