//! A skinned, morphed and animated model, with one of everything else that a glTF can hold.

use std::f32::consts::TAU;
use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::file::{F32, Gltf, U8, U16};

const RINGS: u16 = 7;
const SIDES: u16 = 6;
pub const WORM: usize = 0;
pub const STONE: usize = 1;

/// Writes `in/worm.gltf`, and the image that it names.
pub fn write(folder: impl AsRef<Path>) -> Gltf {
    let folder = folder.as_ref().join("in");
    std::fs::create_dir_all(&folder).unwrap();
    let stripes = image::RgbImage::from_fn(4, 4, |x, _| image::Rgb([60 * x as u8, 200, 0]));
    stripes.save(folder.join("worm skin.png")).unwrap();
    let mut gltf = Gltf::new();
    add_body(&mut gltf);
    gltf.triangle();
    add_motion(&mut gltf);
    add_setting(&mut gltf);
    gltf.write(folder.join("worm.gltf"));
    gltf
}

/// A tube of two materials. Each band has its own two rings, so a weld renumbers the vertices.
fn add_body(gltf: &mut Gltf) {
    let rings = (0..RINGS - 1).flat_map(|band| [band, band + 1]);
    let places = Vec::from_iter(rings.flat_map(|ring| (0..=SIDES).map(move |side| (ring, side))));
    let outward = |side: u16| {
        Quat::from_rotation_y(TAU * f32::from(side % SIDES) / f32::from(SIDES)) * Vec3::Z
    };
    let positions =
        places.iter().map(|&(ring, side)| (outward(side) + Vec3::Y * f32::from(ring)).to_array());
    let normals = places.iter().map(|&(_, side)| outward(side).to_array());
    let swelling =
        places.iter().map(|&(ring, side)| (outward(side) * f32::from(ring % 3)).to_array());
    let uvs = places.iter().map(|&(ring, side)| [side * 10_000, ring * 10_000]);
    let weights =
        places.iter().map(|&(ring, _)| [240 - 36 * ring as u8, 15 + 36 * ring as u8, 0, 0]);
    let segments = places.iter().map(|&(ring, _)| [ring, 65_535 - ring]);
    let attributes = json!({
        "POSITION": gltf.bounded("VEC3", &Vec::from_iter(positions)),
        "NORMAL": gltf.accessor(F32, "VEC3", &Vec::from_iter(normals)),
        "TEXCOORD_0": gltf.normalized(U16, "VEC2", &Vec::from_iter(uvs)),
        "JOINTS_0": gltf.accessor(U8, "VEC4", &vec![[0u8, 1, 0, 0]; places.len()]),
        "WEIGHTS_0": gltf.normalized(U8, "VEC4", &Vec::from_iter(weights)),
        "_SEGMENT": gltf.accessor(U16, "VEC2", &Vec::from_iter(segments)),
    });
    let targets = json!([{"POSITION": gltf.bounded("VEC3", &Vec::from_iter(swelling))}]);

    let around = SIDES + 1;
    let quads =
        (0..RINGS - 1).flat_map(|band| (0..SIDES).map(move |side| 2 * band * around + side));
    let indices = Vec::from_iter(
        quads.flat_map(|a| [a, a + 1, a + around, a + around, a + 1, a + around + 1]),
    );
    let mut primitives = Vec::new();
    for (material, half) in indices.chunks(indices.len() / 2).enumerate() {
        primitives.push(json!({"attributes": attributes, "targets": targets, "material": material,
            "indices": gltf.accessor(U16, "SCALAR", half), "extras": {"half": material}}));
    }
    gltf.add(
        "meshes",
        json!({"name": "Worm", "primitives": primitives, "weights": [0.25],
        "extras": {"targetNames": ["Swell"]}}),
    );
}

fn add_motion(gltf: &mut Gltf) {
    let binds = [0.0, -3.0].map(|height| Mat4::from_translation(Vec3::Y * height).to_cols_array());
    let binds = gltf.accessor(F32, "MAT4", &binds);
    gltf.add("skins", json!({"name": "Spine", "joints": [2, 3], "inverseBindMatrices": binds}));
    let times = gltf.bounded("SCALAR", &[[0.0], [1.0]]);
    let turns = gltf.accessor(
        F32,
        "VEC4",
        &[Quat::IDENTITY, Quat::from_rotation_z(0.5)].map(|turn| turn.to_array()),
    );
    let swells = gltf.accessor(F32, "SCALAR", &[0.0f32, 1.0]);
    gltf.add(
        "animations",
        json!({"name": "Wriggle",
        "samplers": [{"input": times, "output": turns}, {"input": times, "output": swells}],
        "channels": [{"sampler": 0, "target": {"node": 3, "path": "rotation"}},
            {"sampler": 1, "target": {"node": 1, "path": "weights"}}]}),
    );
}

fn add_setting(gltf: &mut Gltf) {
    let transform = json!({"KHR_texture_transform": {"scale": [2, 2]}});
    let setting = json!({
        "asset": {"version": "2.0", "copyright": "The stripscope project"},
        "scene": 0,
        "scenes": [{"name": "Garden", "nodes": [0, 1, 4]}, {"name": "Shed", "nodes": [5]}],
        "nodes": [
            {"name": "Rig", "children": [2], "extras": {"mood": "calm"}},
            {"name": "Body", "mesh": WORM, "skin": 0},
            {"name": "Tail", "children": [3]},
            {"name": "Head", "translation": [0, 3, 0]},
            {"name": "Eye", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "Stone", "mesh": STONE, "translation": [10, 0, 0]},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
        "materials": [
            {"name": "Striped", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
                "extensions": transform}}},
            {"name": "Pink", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.5, 1]},
                "doubleSided": true},
        ],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33648}],
        "images": [{"uri": "worm%20skin.png"}],
        "extensionsUsed": ["KHR_texture_transform", "KHR_lights_punctual", "WORM_diet"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]},
            "WORM_diet": {"bufferView": gltf.view(b"leaves")}},
        "extras": {"level": 3},
    });
    let Value::Object(setting) = setting else { unreachable!() };
    gltf.json.as_object_mut().unwrap().extend(setting);
}
