//! `.mtl` libraries, as far as they decide a surface's colour.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use crate::formats::file::{self, Inputs};
use crate::formats::scan::decoded;
use crate::mesh::{Alpha, Material, MaterialHome, Texture, Wrap};
use crate::words::{listed, quoted};

/// The cut-off for a material with an alpha map, which has none of its own.
const MASK_CUTOFF: f32 = 0.5;
/// The undefined materials that a note names, so that it stays a line or two.
const MOST_NAMED: usize = 8;

/// The statements of one material, by their keywords in lower case.
struct Definition {
    library: PathBuf,
    statements: HashMap<String, String>,
}

pub struct Libraries<'a> {
    inputs: &'a mut Inputs,
    notes: &'a mut Vec<String>,
    paths: Vec<PathBuf>,
    /// The libraries that cannot be read, each with the cause.
    unread: Vec<String>,
    definitions: HashMap<String, Definition>,
    textures: HashMap<PathBuf, Option<Arc<Texture>>>,
}

/// Files are often named as on Windows.
fn resolved(owner: &Path, name: &str) -> PathBuf {
    let name = name.trim_matches('"').replace('\\', "/");
    // A network share is never opened, and Windows takes any two leading slashes for one.
    file::named_by(owner, Path::new(name.trim_start_matches("//")))
}

fn image_path(library: &Path, name: &str) -> PathBuf {
    let path = resolved(library, name);
    // A path of the author's machine, for an image that has since moved beside the library.
    let moved = file::named_by(library, Path::new(path.file_name().unwrap_or_default()));
    if !path.exists() && moved.exists() { moved } else { path }
}

impl Definition {
    /// Looks for the image of each of its maps, without reading it.
    fn missing(&self) -> Vec<String> {
        let is_map = |keyword: &str| {
            keyword.starts_with("map_") && keyword != "map_aat"
                || ["bump", "norm", "disp", "decal"].contains(&keyword)
        };
        let maps = self.statements.iter().filter(|(keyword, _)| is_map(keyword));
        let names = maps.map(|(_, map)| read_map_options(map, &mut Material::default()));
        let lack = |name: &str| {
            let cause = file::open(&image_path(&self.library, name)).err()?;
            Some(format!("{} ({cause})", quoted(name)))
        };
        let mut missing = Vec::from_iter(names.filter(|name| !name.is_empty()).filter_map(lack));
        missing.sort();
        missing
    }
}

impl<'a> Libraries<'a> {
    pub fn new(inputs: &'a mut Inputs, notes: &'a mut Vec<String>) -> Self {
        Self {
            inputs,
            notes,
            paths: Vec::new(),
            unread: Vec::new(),
            definitions: HashMap::new(),
            textures: HashMap::new(),
        }
    }

    /// Reads what one `mtllib` line of the file at `obj` names: several files, or one with spaces
    /// in its name.
    pub fn read(&mut self, obj: &Path, line: &str) {
        let is_list = line.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        for name in if is_list { line.split_whitespace().collect() } else { vec![line] } {
            let path = resolved(obj, name);
            if self.paths.contains(&path) {
                continue;
            }
            match self.inputs.read(&path) {
                Ok(bytes) => self.define(&path, &String::from_utf8_lossy(&decoded(&bytes))),
                Err(cause) => {
                    let name = quoted(name);
                    self.notes.push(format!("The materials of {name} cannot be read: {cause}."));
                    self.unread.push(format!("the library {name} ({cause})"));
                }
            }
            self.paths.push(path);
        }
    }

    fn define(&mut self, library: &Path, text: &str) {
        let mut name = "";
        for line in text.split(['\n', '\r']).map(str::trim) {
            let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if keyword.eq_ignore_ascii_case("newmtl") {
                name = rest.trim();
                self.definitions.insert(
                    name.into(),
                    Definition { library: library.into(), statements: HashMap::new() },
                );
            } else if let Some(definition) = self.definitions.get_mut(name) {
                definition.statements.insert(keyword.to_lowercase(), rest.trim().into());
            }
        }
    }

    /// One for each name. A material that no library defines is its name alone.
    pub fn materials(mut self, names: &[String], has_uvs: bool) -> Arc<[Arc<Material>]> {
        let home = MaterialHome::Libraries(self.paths.clone().into());
        let undefined = Vec::from_iter(
            names.iter().filter(|name| !self.definitions.contains_key(*name)).map(quoted),
        );
        if !undefined.is_empty() && !self.definitions.is_empty() {
            self.notes.push(format!(
                "No library defines {}.",
                listed(&undefined[..undefined.len().min(MOST_NAMED)])
            ));
        }
        let material = |name: &String| {
            let defined =
                self.definitions.remove(name).map(|definition| self.material(name, &definition));
            // Without uvs, an unread library cannot have held a texture for it.
            let missing = if has_uvs { self.unread.clone() } else { Vec::new() };
            Arc::new(Material {
                name: name.clone(),
                home: home.clone(),
                ..defined.unwrap_or(Material { missing, ..Material::default() })
            })
        };
        names.iter().map(material).collect()
    }

    fn material(&mut self, name: &str, definition: &Definition) -> Material {
        let mut material = Material { missing: definition.missing(), ..Material::default() };
        if let Some(map) = definition.statements.get("map_kd") {
            let file = read_map_options(map, &mut material);
            material.texture = self.texture(&definition.library, file);
        }
        let mut numbers = |keyword: &str| {
            let text = definition.statements.get(keyword)?.split('#').next()?;
            let numbers = text
                .split_whitespace()
                .map(|word| word.parse().ok().filter(|own: &f32| own.is_finite()));
            let numbers =
                numbers.collect::<Option<Vec<f32>>>().filter(|numbers| !numbers.is_empty());
            if numbers.is_none() {
                self.notes.push(format!(
                    "In material {}, {} is not plain numbers.",
                    quoted(name),
                    quoted(text)
                ));
            }
            numbers
        };
        let diffuse = numbers("kd")
            .map(|own| if own.len() < 3 { Vec3::splat(own[0]) } else { Vec3::from_slice(&own) });
        // Exporters write black where they mean the texture alone.
        let diffuse =
            diffuse.filter(|&diffuse| diffuse != Vec3::ZERO || material.texture.is_none());
        let opacity = numbers("d").map_or(1.0, |own| own[0].clamp(0.0, 1.0));
        material.color =
            Material::linear(diffuse.unwrap_or(Vec3::ONE).clamp(Vec3::ZERO, Vec3::ONE))
                .extend(opacity);
        if definition.statements.contains_key("map_d") {
            material.alpha = Alpha::Mask(MASK_CUTOFF);
        } else if opacity < 1.0 {
            material.alpha = Alpha::Blend;
        }
        material
    }

    fn texture(&mut self, library: &Path, name: &str) -> Option<Arc<Texture>> {
        let path = image_path(library, name);
        let read = |path: &PathBuf| match self.inputs.read(path) {
            Ok(bytes) => Some(Arc::new(Texture::new(quoted(name), bytes))),
            Err(cause) => {
                self.notes.push(format!("The image {} cannot be read: {cause}.", quoted(name)));
                None
            }
        };
        self.textures.entry(path).or_insert_with_key(read).clone()
    }
}

/// Applies a map's options, such as `-s 2 2 -clamp on`, and returns the file name after them.
fn read_map_options<'a>(mut text: &'a str, material: &mut Material) -> &'a str {
    let split = |text: &'a str| {
        text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
    };
    let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
    while let Some((option, rest)) = split(text).filter(|(word, _)| word.starts_with('-')) {
        // Every option has one argument, and some have more numbers.
        let mut arguments = Vec::new();
        text = rest;
        while let Some((word, rest)) =
            split(text).filter(|(word, _)| arguments.is_empty() || word.parse::<f32>().is_ok())
        {
            arguments.push(word);
            text = rest;
        }
        let number =
            |nth: usize| arguments.get(nth)?.parse().ok().filter(|own: &f32| own.is_finite());
        let pair =
            |default: f32| Vec2::new(number(0).unwrap_or(default), number(1).unwrap_or(default));
        match option {
            "-s" => scale = pair(1.0),
            "-o" => offset = pair(0.0),
            "-clamp" if arguments == ["on"] => material.mapping.sampler.wrap = [Wrap::Clamp; 2],
            _ => {}
        }
    }
    // The options count v from the bottom, and a mapping from the top.
    offset.y = 1.0 - scale.y - offset.y;
    material.mapping.texture_from_uv = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_from_windows_resolve_but_never_to_a_share() {
        let owner = Path::new("models/a.obj");
        assert_eq!(resolved(owner, r#""maps\a b.png""#), Path::new("models/maps/a b.png"));
        for name in [r"\\host\share\a.mtl", "////host/share/a.mtl"] {
            assert_eq!(resolved(owner, name), Path::new("models/host/share/a.mtl"), "{name}");
        }
    }
}
