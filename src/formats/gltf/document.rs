//! A glTF that is being made: its JSON, and the bytes of each buffer view. They become one buffer
//! when it is written.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use bytes::Bytes;
use serde_json::{Value, json};

use super::extensions::{for_each_object, remove_key};
use super::schema::{SHAPES, component_type, items};
use super::uri;
use crate::formats::json;
use crate::mesh::{Attribute, Encoding, Number, Scalar, Semantic, VertexFormat};

const VERTEX_TARGET: u32 = 34962;
pub const INDEX_TARGET: u32 = 34963;
/// What every chunk, view and vertex element is padded to.
pub const ALIGNMENT: usize = 4;

pub struct Document {
    pub(super) json: Value,
    /// One for each buffer view.
    pub(super) views: Vec<Bytes>,
    /// What views start on a multiple of. The 64-bit numbers of some extensions need 8.
    pub(super) view_alignment: usize,
    /// The file that relative URIs start from.
    pub(super) home: Option<PathBuf>,
    /// The numbers of the materials and images that were added, by their addresses.
    pub(super) materials: HashMap<(usize, bool), usize>,
    pub(super) images: HashMap<usize, usize>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            json: json!({"asset": {"version": "2.0", "generator": "stripscope"}}),
            views: Vec::new(),
            view_alignment: ALIGNMENT,
            home: None,
            materials: HashMap::new(),
            images: HashMap::new(),
        }
    }
}

/// Appends to a list of an object, which glTF wants absent rather than empty.
pub fn append(owner: &mut Value, list: &str, entry: Value) -> usize {
    if let Some(entries) = owner[list].as_array_mut() {
        entries.push(entry);
        return entries.len() - 1;
    }
    owner[list] = json!([entry]);
    0
}

impl Document {
    /// Appends to one of the root's lists.
    pub(super) fn add(&mut self, list: &str, entry: Value) -> usize {
        append(&mut self.json, list, entry)
    }

    /// Names an extension in `extensionsUsed` or `extensionsRequired`.
    pub(super) fn declare(&mut self, list: &str, extension: &str) {
        if !self.declares(list, extension) {
            self.add(list, extension.into());
        }
    }

    pub(super) fn declares(&self, list: &str, extension: &str) -> bool {
        items(&self.json[list]).iter().any(|name| name == extension)
    }

    pub(super) fn add_view(&mut self, bytes: impl Into<Bytes>, entry: Value) -> usize {
        self.views.push(bytes.into());
        self.add("bufferViews", entry)
    }

    /// The number of a new accessor for vertex data. What else `old` has, such as a name or extras,
    /// stays.
    pub(super) fn add_attribute(&mut self, attribute: &Attribute, old: Option<&Value>) -> usize {
        let format = attribute.format;
        let mut accessor =
            old.cloned().unwrap_or_else(|| json!({"type": SHAPES[format.width - 1]}));
        // Morph targets are mostly zeros, and many files keep them so.
        let was_sparse =
            old.is_some_and(|old| old.get("bufferView").is_none()) && attribute.semantic.is_morph();
        let had_bounds = accessor.get("min").is_some() && format.width <= 4;
        for key in ["bufferView", "byteOffset", "sparse", "normalized", "min", "max"] {
            remove_key(&mut accessor, key);
        }
        accessor["componentType"] = json!(component_type(format.scalar));
        accessor["count"] = json!(attribute.len());
        if format.encoding == Encoding::Normalised {
            accessor["normalized"] = json!(true);
        }
        if had_bounds || attribute.semantic == Semantic::Position {
            [accessor["min"], accessor["max"]] = bounds(attribute);
        }
        if !was_sparse {
            accessor["bufferView"] = json!(self.add_vertex_view(attribute));
        } else if let Some(sparse) = self.add_sparse(attribute) {
            accessor["sparse"] = sparse;
        }
        self.add("accessors", accessor)
    }

    fn add_vertex_view(&mut self, attribute: &Attribute) -> usize {
        let size = attribute.format.size();
        if size.is_multiple_of(ALIGNMENT) {
            return self.add_view(attribute.packed_bytes(), json!({"target": VERTEX_TARGET}));
        }
        let stride = size.next_multiple_of(ALIGNMENT);
        let mut bytes = vec![0; attribute.len() * stride];
        for (row, element) in bytes.chunks_mut(stride).zip(attribute.elements()) {
            row[..size].copy_from_slice(element);
        }
        self.add_view(bytes, json!({"byteStride": stride, "target": VERTEX_TARGET}))
    }

    /// The elements that are not zero. None if all are.
    fn add_sparse(&mut self, attribute: &Attribute) -> Option<Value> {
        let (mut places, mut values) = (Vec::new(), Vec::new());
        for (vertex, element) in
            (0u32..).zip(attribute.elements()).filter(|(_, own)| own.iter().any(|&byte| byte != 0))
        {
            places.extend(vertex.to_le_bytes());
            values.extend_from_slice(element);
        }
        let count = Some(places.len() / size_of::<u32>()).filter(|&count| count > 0)?;
        let indices = json!({"bufferView": self.add_view(places, json!({})),
            "componentType": component_type(Scalar::U32)});
        Some(json!({"count": count, "indices": indices,
                "values": {"bufferView": self.add_view(values, json!({}))}}))
    }

    /// The JSON for a file at `path`, with each view's place in the one buffer, and that buffer's
    /// length.
    fn laid_out(&self, path: &Path) -> (Value, usize) {
        let (mut json, mut length) = (self.json.clone(), 0usize);
        for (index, bytes) in self.views.iter().enumerate() {
            let (view, start) =
                (&mut json["bufferViews"][index], length.next_multiple_of(self.view_alignment));
            (view["buffer"], view["byteOffset"], view["byteLength"]) =
                (json!(0), json!(start), json!(bytes.len()));
            length = start + bytes.len();
        }
        length = length.next_multiple_of(ALIGNMENT);
        let first =
            remove_key(&mut json, "buffers").and_then(|buffers| items(&buffers).first().cloned());
        if length > 0 {
            append(&mut json, "buffers", first.filter(Value::is_object).unwrap_or(json!({})));
            json["buffers"][0]["byteLength"] = json!(length);
        }
        if let Some(home) = &self.home {
            for_each_object(&mut json, &mut |members| {
                for (_, value) in
                    members.iter_mut().filter(|(key, _)| *key == "uri" || key.ends_with("Uri"))
                {
                    if let Some(target) = value.as_str().and_then(|uri| uri::local_path(home, uri))
                    {
                        *value = uri::naming(path, &target).into();
                    }
                }
            });
        }
        (json, length)
    }

    fn write_buffer(&self, out: &mut dyn Write, length: usize) -> io::Result<()> {
        let mut written = 0usize;
        for bytes in &self.views {
            let start = written.next_multiple_of(self.view_alignment);
            out.write_all(&vec![0; start - written])?;
            out.write_all(bytes)?;
            written = start + bytes.len();
        }
        out.write_all(&vec![0; length - written])
    }

    /// Its data is embedded, so that it is one file.
    pub fn write_gltf(&self, out: &mut dyn Write, path: &Path) -> io::Result<()> {
        let (mut root, length) = self.laid_out(path);
        if length > 0 {
            let mut data = Vec::with_capacity(length);
            self.write_buffer(&mut data, length)?;
            let encoded = base64::engine::general_purpose::STANDARD.encode(data);
            root["buffers"][0]["uri"] =
                format!("data:application/octet-stream;base64,{encoded}").into();
        }
        json::write(out, &root)
    }

    pub fn write_glb(&self, out: &mut dyn Write, path: &Path) -> io::Result<()> {
        const HEADER: usize = 12;
        const CHUNK_HEADER: usize = 8;
        let (root, length) = self.laid_out(path);
        let mut text = serde_json::to_vec(&root)?;
        text.resize(text.len().next_multiple_of(ALIGNMENT), b' ');
        let binary_chunk = if length > 0 { CHUNK_HEADER + length } else { 0 };
        let total =
            u32::try_from(HEADER + CHUNK_HEADER + text.len() + binary_chunk).map_err(|_| {
                io::Error::new(io::ErrorKind::FileTooLarge, "a GLB cannot be larger than 4 GiB")
            })?;
        let headers = [
            *b"glTF",
            2u32.to_le_bytes(),
            total.to_le_bytes(),
            (text.len() as u32).to_le_bytes(),
            *b"JSON",
        ];
        out.write_all(headers.as_flattened())?;
        out.write_all(&text)?;
        if length > 0 {
            out.write_all([(length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
            self.write_buffer(out, length)?;
        }
        Ok(())
    }
}

/// An accessor's `min` and `max`, which are of the stored numbers even where those are normalised.
fn bounds(attribute: &Attribute) -> [Value; 2] {
    let stored = VertexFormat::plain(attribute.format.scalar, attribute.format.width);
    [f64::min, f64::max].map(|extreme| {
        let of_part = |part: usize| {
            let bound = attribute
                .elements()
                .map(|element| stored.read(element, part))
                .map(Number::as_f64)
                .reduce(extreme);
            if stored.scalar.is_float() {
                json!(bound)
            } else {
                json!(bound.map(|bound| bound as i64))
            }
        };
        (0..stored.width).map(of_part).collect()
    })
}
