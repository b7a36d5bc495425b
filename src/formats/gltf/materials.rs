//! The base colour of a material, from glTF's JSON and back into it.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use serde_json::{Value, json};

use super::data::Data;
use super::document::Document;
use super::extensions::for_each_member;
use super::schema::{as_index, items};
use super::uri;
use crate::formats::Problem;
use crate::formats::export::Losses;
use crate::formats::file::{self, Inputs};
use crate::mesh::{Alpha, Mapping, Material, MaterialHome, Sampler, Texture, Wrap};
use crate::words::quoted;

const TRANSFORM: &str = "KHR_texture_transform";
const WRAPS: [(u64, Wrap); 3] =
    [(10497, Wrap::Repeat), (33071, Wrap::Clamp), (33648, Wrap::Mirror)];
const NEAREST: u64 = 9728;
const DEFAULT_CUTOFF: f32 = 0.5;

fn floats<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers = items(value).iter().map(|number| number.as_f64().map(|number| number as f32));
    numbers.collect::<Option<Vec<f32>>>()?.try_into().ok()
}

pub struct MaterialReader<'a> {
    pub json: &'a Value,
    pub data: &'a Data,
    pub path: &'a Path,
    pub inputs: &'a mut Inputs,
    pub notes: &'a mut Vec<String>,
}

impl MaterialReader<'_> {
    /// Every material, by its number. Only those that a primitive uses get their image.
    pub fn read(mut self) -> Arc<[Arc<Material>]> {
        let primitives = self.data.root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let used: HashSet<usize> = primitives.filter_map(|primitive| primitive.material).collect();
        let (json, mut images) = (self.json, HashMap::new());
        let read = |(index, entry): (usize, &Value)| {
            let older = &entry["extensions"]["KHR_materials_pbrSpecularGlossiness"];
            let (color, info) = match entry.get("pbrMetallicRoughness") {
                None if older.is_object() => (&older["diffuseFactor"], &older["diffuseTexture"]),
                _ => (
                    &entry["pbrMetallicRoughness"]["baseColorFactor"],
                    &entry["pbrMetallicRoughness"]["baseColorTexture"],
                ),
            };
            let texture =
                as_index(&info["index"]).map_or(&Value::Null, |texture| &json["textures"][texture]);
            let image = image_of(texture).filter(|_| used.contains(&index));
            let sampler = as_index(&texture["sampler"])
                .map_or(&Value::Null, |sampler| &json["samplers"][sampler]);
            Arc::new(Material {
                name: entry["name"].as_str().unwrap_or_default().into(),
                color: floats(color)
                    .map_or(Vec4::ONE, |color| Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE)),
                texture: image.and_then(|image| {
                    images.entry(image).or_insert_with(|| self.image(image)).clone()
                }),
                mapping: mapping(info, sampler),
                alpha: match entry["alphaMode"].as_str() {
                    Some("MASK") => Alpha::Mask(
                        entry["alphaCutoff"].as_f64().map_or(DEFAULT_CUTOFF, |own| own as f32),
                    ),
                    Some("BLEND") => Alpha::Blend,
                    _ => Alpha::Opaque,
                },
                double_sided: entry["doubleSided"] == true,
                home: MaterialHome::Gltf,
                missing: if used.contains(&index) { self.missing(entry) } else { Vec::new() },
            })
        };
        items(&json["materials"]).iter().enumerate().map(read).collect()
    }

    /// Looks for the image of each of a material's textures, without reading it.
    fn missing(&self, material: &Value) -> Vec<String> {
        let mut missing = Vec::new();
        for_each_member(material, &mut |key, info| {
            if let Some(texture) = as_index(&info["index"]).filter(|_| key.ends_with("Texture")) {
                missing.extend(self.lack_of(texture));
            }
        });
        missing
    }

    fn lack_of(&self, texture: usize) -> Option<String> {
        let Some(index) = image_of(&self.json["textures"][texture]) else {
            return Some(format!("texture {texture} (it names no image)"));
        };
        let image = &self.json["images"][index];
        match (image["uri"].as_str(), as_index(&image["bufferView"])) {
            (Some(uri), _) => {
                let cause = file::open(&uri::local_path(self.path, uri)?).err()?;
                Some(format!("{} ({})", quoted(&*uri::decoded(uri)), Problem::from(cause)))
            }
            (None, Some(view)) => Some(format!("image {index} ({})", self.data.view(view).err()?)),
            (None, None) => Some(format!("image {index} (it has no data)")),
        }
    }

    /// One that cannot be had is a note.
    fn image(&mut self, index: usize) -> Option<Arc<Texture>> {
        let image = &self.json["images"][index];
        let bytes = match (image["uri"].as_str(), as_index(&image["bufferView"])) {
            (Some(uri), _) => uri::fetch(self.path, uri, self.inputs),
            (None, Some(view)) => self.data.view(view),
            (None, None) => Err("it has no data".into()),
        };
        let bytes = bytes
            .inspect_err(|cause| self.notes.push(format!("Image {index} is missing: {cause}.")));
        Some(Arc::new(Texture::new(format!("image {index}"), bytes.ok()?)))
    }
}

/// WebP, KTX and the like name their image in an extension.
pub fn image_of(texture: &Value) -> Option<usize> {
    let in_extension =
        || texture["extensions"].as_object()?.values().find_map(|own| as_index(&own["source"]));
    as_index(&texture["source"]).or_else(in_extension)
}

/// The uv set that a reference to a texture reads.
pub fn uv_set(info: &Value) -> u32 {
    let set = info["extensions"][TRANSFORM]["texCoord"].as_u64().or(info["texCoord"].as_u64());
    set.and_then(|set| u32::try_from(set).ok()).unwrap_or(0)
}

pub fn mapping(info: &Value, sampler: &Value) -> Mapping {
    let transform = &info["extensions"][TRANSFORM];
    let scale = floats(&transform["scale"]).map_or(Vec2::ONE, Vec2::from);
    let offset = floats(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from);
    // Its angle is counter-clockwise as an image is seen, in which v points down.
    let angle = -transform["rotation"].as_f64().unwrap_or(0.0) as f32;
    let wrap = |key: &str| {
        WRAPS.into_iter().find(|(number, _)| sampler[key] == *number).map(|(_, wrap)| wrap)
    };
    let sampler = Sampler {
        wrap: ["wrapS", "wrapT"].map(|key| wrap(key).unwrap_or_default()),
        is_nearest: sampler["magFilter"] == NEAREST,
    };
    Mapping {
        uv_set: uv_set(info),
        texture_from_uv: Affine2::from_scale_angle_translation(scale, angle, offset),
        sampler,
    }
}

impl Document {
    /// The number of a new material. Its texture is left out if the primitive that will use it has
    /// no uvs for it.
    pub fn add_material(
        &mut self,
        material: &Arc<Material>,
        has_uvs: bool,
        losses: &mut Losses,
    ) -> usize {
        let key = (Arc::as_ptr(material) as usize, has_uvs);
        if let Some(&known) = self.materials.get(&key) {
            return known;
        }
        if material.home != MaterialHome::None {
            losses.say(
                "Materials keep only their name, base colour with its texture, alpha mode \
                and sidedness.",
            );
        }
        let mut entry = json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
        if !material.name.is_empty() {
            entry["name"] = json!(material.name);
        }
        if material.color != Vec4::ONE {
            entry["pbrMetallicRoughness"]["baseColorFactor"] = json!(material.color);
        }
        if let Some(texture) = &material.texture {
            if !has_uvs {
                losses.say("A texture is left out, since its mesh has no uvs for it.");
            } else if let Some(image) = self.add_image(texture) {
                entry["pbrMetallicRoughness"]["baseColorTexture"] =
                    self.add_texture(image, material.mapping);
            } else {
                losses.say("A texture is left out, since it is neither PNG nor JPEG.");
            }
        }
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Blend => entry["alphaMode"] = json!("BLEND"),
            Alpha::Mask(cutoff) => {
                (entry["alphaMode"], entry["alphaCutoff"]) = (json!("MASK"), json!(cutoff))
            }
        }
        if material.double_sided {
            entry["doubleSided"] = json!(true);
        }
        let index = self.add("materials", entry);
        *self.materials.entry(key).or_insert(index)
    }

    fn add_image(&mut self, texture: &Arc<Texture>) -> Option<usize> {
        let key = Arc::as_ptr(texture) as usize;
        if let Some(&known) = self.images.get(&key) {
            return Some(known);
        }
        let format =
            image::guess_format(&texture.bytes).ok().filter(image::ImageFormat::reading_enabled)?;
        let view = self.add_view(texture.bytes.clone(), json!({}));
        let index =
            self.add("images", json!({"bufferView": view, "mimeType": format.to_mime_type()}));
        Some(*self.images.entry(key).or_insert(index))
    }

    /// Returns a material's reference to it.
    fn add_texture(&mut self, image: usize, mapping: Mapping) -> Value {
        let mut texture = json!({"source": image});
        if mapping.sampler != Sampler::default() {
            let [s, t] = mapping
                .sampler
                .wrap
                .map(|wrap| WRAPS.iter().find(|(_, own)| *own == wrap).map(|(number, _)| number));
            let mut sampler = json!({"wrapS": s, "wrapT": t});
            if mapping.sampler.is_nearest {
                sampler["magFilter"] = json!(NEAREST);
            }
            texture["sampler"] = json!(self.add("samplers", sampler));
        }
        let mut info = json!({"index": self.add("textures", texture)});
        if mapping.uv_set > 0 {
            info["texCoord"] = json!(mapping.uv_set);
        }
        if mapping.texture_from_uv != Affine2::IDENTITY {
            let (scale, angle, offset) = mapping.texture_from_uv.to_scale_angle_translation();
            info["extensions"] =
                json!({TRANSFORM: {"offset": offset, "rotation": 0.0 - angle, "scale": scale}});
            self.declare("extensionsUsed", TRANSFORM);
        }
        info
    }
}
