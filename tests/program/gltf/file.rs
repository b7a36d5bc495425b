//! A glTF as JSON and one buffer, built and read with none of the product's code.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub struct Gltf {
    pub json: Value,
    pub data: Vec<u8>,
}

/// All that a triangle's three vertices hold, by attribute, and its material.
pub type Triangle = ([Vec<(String, Vec<u8>)>; 3], String);

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), data: Vec::new() }
    }

    /// Appends to one of the top-level lists, and returns the new entry's number.
    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// Returns the offset of the bytes.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.data.extend(bytes);
        self.data.len() - bytes.len()
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.append(bytes);
        self.add(
            "bufferViews",
            json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}),
        )
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, component: u32, kind: &str, rows: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(rows));
        let entry = json!({"bufferView": view, "componentType": component, "type": kind,
            "count": rows.len()});
        self.add("accessors", entry)
    }

    pub fn normalized<T: bytemuck::Pod>(
        &mut self,
        component: u32,
        kind: &str,
        rows: &[T],
    ) -> usize {
        let accessor = self.accessor(component, kind, rows);
        self.json["accessors"][accessor]["normalized"] = true.into();
        accessor
    }

    /// Floats with the bounds that positions and times must have.
    pub fn bounded<const N: usize>(&mut self, kind: &str, rows: &[[f32; N]]) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        let accessor = self.accessor(F32, kind, rows);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = (0..N).map(|axis| rows.iter().map(|row| row[axis]).reduce(pick).unwrap());
            self.json["accessors"][accessor][key] = bound.collect();
        }
        accessor
    }

    /// Adds a mesh of one triangle, and returns its number.
    pub fn triangle(&mut self) -> usize {
        let positions = self.bounded("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        self.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}))
    }

    pub fn write(&self, path: impl AsRef<Path>) {
        let mut json = self.json.clone();
        let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.data));
        let others = items(&self.json["buffers"]).iter().skip(1).cloned();
        json["buffers"] = [json!({"uri": uri, "byteLength": self.data.len()})]
            .into_iter()
            .chain(others)
            .collect();
        std::fs::write(path, json.to_string()).unwrap();
    }

    pub fn read(path: impl AsRef<Path>) -> Self {
        let bytes = std::fs::read(path).unwrap();
        if bytes.starts_with(b"glTF") {
            let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
            return Self {
                json: serde_json::from_slice(&bytes[20..end]).unwrap(),
                data: bytes[end + 8..].into(),
            };
        }
        let json: Value = serde_json::from_slice(&bytes).unwrap();
        let (_, encoded) = json["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap();
        Self { data: STANDARD.decode(encoded).unwrap(), json }
    }

    pub fn bytes_of(&self, view: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(view)];
        &self.data[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    /// The bytes of each element of an accessor.
    pub fn rows(&self, accessor: &Value) -> Vec<&[u8]> {
        let accessor = &self.json["accessors"][index(accessor)];
        let component = match index(&accessor["componentType"]) as u32 {
            U32 | F32 => 4,
            5122 | U16 => 2,
            _ => 1,
        };
        let size = match accessor["type"].as_str().unwrap() {
            "SCALAR" => component,
            "MAT4" => 16 * component,
            vector => vector[3..].parse::<usize>().unwrap() * component,
        };
        let stride = index(&self.json["bufferViews"][index(&accessor["bufferView"])]["byteStride"])
            .max(size);
        let bytes = &self.bytes_of(&accessor["bufferView"])[index(&accessor["byteOffset"])..];
        (0..index(&accessor["count"])).map(|row| &bytes[row * stride..][..size]).collect()
    }

    /// What a mesh draws, in an order that no layout changes.
    pub fn triangles(&self, mesh: usize) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for primitive in items(&self.json["meshes"][mesh]["primitives"]) {
            let sets = [&primitive["attributes"]].into_iter().chain(items(&primitive["targets"]));
            let mut columns = Vec::new();
            for (nth, set) in sets.enumerate() {
                for (name, accessor) in set.as_object().unwrap() {
                    columns.push((format!("{nth} {name}"), self.rows(accessor)));
                }
            }
            columns.sort();
            let vertex = |at: usize| {
                Vec::from_iter(columns.iter().map(|(name, rows)| (name.clone(), rows[at].into())))
            };
            let little_endian =
                |row: &&[u8]| row.iter().rev().fold(0, |sum, &byte| sum << 8 | byte as usize);
            let slots: Vec<usize> = match primitive.get("indices") {
                Some(indices) => self.rows(indices).iter().map(little_endian).collect(),
                None => (0..columns[0].1.len()).collect(),
            };
            let is_strip = primitive["mode"] == 5;
            for (slot, corners) in
                slots.windows(3).enumerate().step_by(if is_strip { 1 } else { 3 })
            {
                let [mut a, mut b, c] = [0, 1, 2].map(|corner| vertex(corners[corner]));
                if is_strip && slot % 2 == 1 {
                    std::mem::swap(&mut a, &mut b);
                }
                if a != b && b != c && c != a {
                    let mut corners = [a, b, c];
                    let lowest = (0..3).min_by_key(|&corner| &corners[corner]).unwrap();
                    corners.rotate_left(lowest);
                    triangles.push((corners, primitive["material"].to_string()));
                }
            }
        }
        triangles.sort();
        triangles
    }
}
