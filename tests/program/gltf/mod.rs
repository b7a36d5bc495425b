//! glTF in, and back out whole.

mod compressed;
pub mod file;
pub mod worm;

use serde_json::{Value, json};

use crate::{LAYOUTS, folder, positions, run};
use file::{F32, Gltf, U16, index, items};
use worm::{STONE, WORM};

/// What holds no number of an accessor or a view, and so must come back as it was.
const SETTING: [&str; 9] = [
    "scene",
    "scenes",
    "nodes",
    "cameras",
    "materials",
    "textures",
    "samplers",
    "extensionsUsed",
    "extras",
];

/// The skins and animations, with their numbers in place of their accessors.
fn motion(gltf: &Gltf) -> Value {
    let mut motion = json!([gltf.json["skins"][0], gltf.json["animations"][0]]);
    for pointer in [
        "/0/inverseBindMatrices",
        "/1/samplers/0/input",
        "/1/samplers/0/output",
        "/1/samplers/1/output",
    ] {
        let accessor = motion.pointer_mut(pointer).unwrap();
        *accessor = json!(gltf.rows(accessor));
    }
    motion[1]["samplers"][1]["input"].take();
    motion
}

#[track_caller]
fn assert_whole(before: &Gltf, after: &Gltf) {
    for key in SETTING {
        assert_eq!(after.json[key], before.json[key], "{key}");
    }
    for pointer in ["/asset/copyright", "/meshes/0/name", "/meshes/0/weights", "/meshes/0/extras"] {
        assert_eq!(after.json.pointer(pointer), before.json.pointer(pointer), "{pointer}");
    }
    for primitive in items(&after.json["meshes"][WORM]["primitives"]) {
        assert_eq!(primitive["extras"]["half"], primitive["material"]);
    }
    assert_eq!(motion(after), motion(before));
    assert_eq!(after.bytes_of(&after.json["extensions"]["WORM_diet"]["bufferView"]), b"leaves");
}

#[test]
fn every_layout_and_weld_keeps_the_rest_of_the_file() {
    let here = folder();
    let before = worm::write(&here);
    for (layout, weld) in LAYOUTS.iter().flat_map(|layout| [(layout, ""), (layout, "--weld")]) {
        run(&here, &format!("convert in/worm.gltf -o worm.glb --layout {layout} {weld}")).ok();
        let after = Gltf::read(here.path().join("worm.glb"));
        assert_whole(&before, &after);
        for mesh in [WORM, STONE] {
            assert!(after.triangles(mesh) == before.triangles(mesh), "{layout} {weld}");
        }
    }
    run(&here, "convert in/worm.gltf -o worm.glb --weld").ok();
    let vertices = |file| {
        run(&here, &format!("inspect {file} --json")).json()["meshes"][WORM]["totals"]["vertices"]
            .take()
    };
    assert_eq!([vertices("in/worm.gltf"), vertices("worm.glb")], [84, 49]);
}

#[test]
fn a_repair_rewrites_only_the_broken_primitive() {
    let here = folder();
    let sound = worm::write(&here);
    let mut broken = worm::write(&here);
    let indices = index(&broken.json["meshes"][WORM]["primitives"][1]["indices"]);
    let view = index(&broken.json["accessors"][indices]["bufferView"]);
    let start = index(&broken.json["bufferViews"][view]["byteOffset"]);
    let length = index(&broken.json["bufferViews"][view]["byteLength"]);
    broken.data[start..][..length].chunks_mut(2).for_each(<[u8]>::reverse);
    broken.write(here.path().join("in/worm.gltf"));

    assert!(
        run(&here, "convert in/worm.gltf -o worm.gltf --fix").ok().out.contains("wrong-byte-order")
    );
    let mended = Gltf::read(here.path().join("worm.gltf"));
    assert_whole(&sound, &mended);
    assert!(mended.triangles(WORM) == sound.triangles(WORM));
    for pointer in ["/meshes/0/primitives/0", "/meshes/0/primitives/1/attributes"] {
        assert_eq!(mended.json.pointer(pointer), sound.json.pointer(pointer), "{pointer}");
    }
}

#[test]
fn an_edit_of_a_vertex_is_written_with_its_new_bounds() {
    let here = folder();
    let before = worm::write(&here);
    let edit = json!({"set-vertex": {"vertex": 0, "attribute": "positions", "component": 1,
        "value": "-2"}});
    let part = json!({"name": "Worm", "source": {"file": {"path": "in/worm.gltf"}},
        "changes": [{"label": "Edit", "mesh": WORM, "edits": [edit]}]});
    std::fs::write(
        here.path().join("a.stripscope"),
        json!({"version": 2, "parts": [part]}).to_string(),
    )
    .unwrap();
    run(&here, "convert a.stripscope -o worm.glb").ok();
    let after = Gltf::read(here.path().join("worm.glb"));
    assert_whole(&before, &after);
    let accessor = &after.json["meshes"][WORM]["primitives"][1]["attributes"]["POSITION"];
    assert_eq!(after.rows(accessor)[0][4..8], (-2f32).to_le_bytes());
    assert_eq!(after.json["accessors"][index(accessor)]["min"][1], -2.0);
}

#[test]
fn an_external_image_is_found_from_the_new_place() {
    let here = folder();
    worm::write(&here);
    std::fs::create_dir(here.path().join("out")).unwrap();
    run(&here, "convert in/worm.gltf -o out/worm.gltf").ok();
    assert_eq!(
        Gltf::read(here.path().join("out/worm.gltf")).json["images"][0]["uri"],
        "../in/worm%20skin.png"
    );
}

#[test]
fn other_formats_say_all_that_they_lose() {
    let here = folder();
    worm::write(&here);
    for format in ["obj", "ply", "stl", "vtk", "json", "bin", "h", "csv"] {
        let said = run(&here, &format!("convert in/worm.gltf -o worm.{format}")).ok().err;
        let lost = [
            "1 skin",
            "1 animation",
            "1 camera",
            "material",
            "6 nodes",
            "2 scenes",
            "extras",
            "WORM_diet",
        ];
        for thing in lost {
            assert!(said.contains(thing), "{format} is silent on {thing}: {said}");
        }
    }
}

#[test]
fn what_needs_a_removed_attribute_goes_with_it() {
    let here = folder();
    worm::write(&here);
    let said = run(&here, "convert in/worm.gltf -o worm.glb --without JOINTS_0,uvs").ok().err;
    assert!(
        said.contains("no longer follow a skin") && said.contains("lose the textures"),
        "{said}"
    );
    let json = Gltf::read(here.path().join("worm.glb")).json;
    let names = json["meshes"][WORM]["primitives"][0]["attributes"].as_object().unwrap().keys();
    assert_eq!(Vec::from_iter(names), ["POSITION", "NORMAL", "_SEGMENT"]);
    assert!(json["nodes"][1].get("skin").is_none());
}

#[test]
fn an_extension_that_names_slots_is_named_when_they_change() {
    let here = folder();
    let mut gltf = worm::write(&here);
    let edges = gltf.accessor(U16, "SCALAR", &[0u16, 1]);
    gltf.json["meshes"][WORM]["primitives"][0]["extensions"] =
        json!({"CESIUM_primitive_outline": {"indices": edges}, "WORM_scars": {"slots": [3]}});
    gltf.write(here.path().join("in/worm.gltf"));
    let extensions = |layout: &str| {
        let said =
            run(&here, &format!("convert in/worm.gltf -o worm.glb --layout {layout}")).ok().err;
        let mut json = Gltf::read(here.path().join("worm.glb")).json;
        (json["meshes"][WORM]["primitives"][0]["extensions"].take(), said)
    };
    let (kept, said) = extensions("native");
    assert!(
        kept == gltf.json["meshes"][WORM]["primitives"][0]["extensions"] && !said.contains("WORM"),
        "{said}"
    );
    let (kept, said) = extensions("strip");
    assert_eq!(kept, json!({"WORM_scars": {"slots": [3]}}));
    assert!(said.contains("CESIUM_primitive_outline") && said.contains("WORM_scars"), "{said}");
}

#[test]
fn a_mesh_is_placed_by_any_scene_and_a_skinned_one_by_its_joints() {
    let here = folder();
    let mut gltf = worm::write(&here);
    gltf.json["nodes"][1]["translation"] = json!([0, 0, 50]);
    gltf.json["nodes"][0]["translation"] = json!([0, 100, 0]);
    gltf.write(here.path().join("in/worm.gltf"));
    run(&here, "convert in/worm.gltf -o baked.stl").ok();
    let baked = positions(&here, "baked.stl");
    assert_eq!([&baked[0], baked.last().unwrap()], [&[0.0, 100.0, 1.0], &[10.0, 1.0, 0.0]]);
}

#[test]
fn other_axes_move_the_skeleton_with_the_mesh() {
    let here = folder();
    let before = worm::write(&here);
    run(&here, "convert in/worm.gltf -o turned.glb --up z").ok();
    assert!(Gltf::read(here.path().join("turned.glb")).triangles(WORM) == before.triangles(WORM));
    run(&here, "convert turned.glb -o a.stl").ok();
    run(&here, "convert in/worm.gltf -o b.stl --up z").ok();
    assert_eq!(positions(&here, "a.stl"), positions(&here, "b.stl"));
}

#[test]
fn only_what_hides_the_geometry_is_refused() {
    let here = folder();
    let inspect = |change: &dyn Fn(&mut Gltf)| {
        let mut gltf = Gltf::new();
        gltf.triangle();
        change(&mut gltf);
        gltf.write(here.path().join("a.gltf"));
        run(&here, "inspect a.gltf")
    };
    let with_matrices = inspect(&|gltf| {
        let matrices = gltf.accessor(F32, "MAT2", &[[1f32; 4]; 3]);
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["_STRAIN"] = matrices.into();
    });
    assert!(with_matrices.ok().out.contains("1 real"));
    let for_textures =
        inspect(&|gltf| gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]));
    assert!(for_textures.ok().out.contains("requires `KHR_texture_basisu`"));
    let packed = inspect(&|gltf| {
        gltf.json["extensionsRequired"] = json!(["ACME_squeeze"]);
        gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
        gltf.json["meshes"][0]["primitives"][0]["extensions"] =
            json!({"ACME_squeeze": {"bufferView": 0}});
    });
    packed.refused("ACME_squeeze");
    inspect(&|gltf| gltf.json = json!({"asset": {"version": "1.0"}, "meshes": {"a": {}}}))
        .refused("version 1");
}

#[test]
fn a_restart_that_an_extension_allows_passes_and_comes_back() {
    let here = folder();
    run(&here, "convert cube -o a.glb --layout strip-restart").ok();
    run(&here, "convert a.glb -o b.glb").ok();
    run(&here, "check b.glb --api gltf").ok();
    let [a, b] = ["a.glb", "b.glb"].map(|file| Gltf::read(here.path().join(file)).json);
    assert_eq!(
        (&b["meshes"], &b["extensionsUsed"]),
        (&a["meshes"], &json!(["EXT_mesh_primitive_restart"]))
    );
}

/// Puts a value of another type, or a wild number, at each place in the JSON in turn.
#[test]
fn a_damaged_file_is_patched_or_refused() {
    fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, own)| pointers(own, format!("{at}/{key}"), all))
            }
            Value::Array(list) => list
                .iter()
                .take(2)
                .enumerate()
                .for_each(|(i, own)| pointers(own, format!("{at}/{i}"), all)),
            _ => {}
        }
        all.push(at);
    }
    let here = folder();
    let (source, output) = (here.path().join("in/worm.gltf"), here.path().join("worm.glb"));
    worm::write(&here);
    let sound = Gltf::read(&source).json;
    let mut places = Vec::new();
    pointers(&sound, String::new(), &mut places);
    let (mut written, mut refused) = (0, 0);
    for place in &places {
        for wrong in
            [json!(null), json!(4_000_000_000u32), json!(1), json!("a"), json!([[]]), json!({})]
        {
            let mut json = sound.clone();
            *json.pointer_mut(place).unwrap() = wrong;
            std::fs::write(&source, json.to_string()).unwrap();
            let planned = stripscope::Model::open(&source).and_then(|mut model| {
                let mut strips = stripscope::LayoutOptions::new(stripscope::Layout::Strip);
                strips.weld = true;
                model.lay_out(strips)?;
                model.losses(&output)
            });
            *(if planned.is_ok() { &mut written } else { &mut refused }) += 1;
        }
    }
    assert!(written > 300 && refused > 300, "{written} {refused}");
}

#[test]
#[cfg(feature = "gui")]
#[ignore = "needs OpenGL"]
fn the_picture_has_each_draw_s_own_material() {
    let here = folder();
    // Green on the left, and a blue that is not there on the right.
    let texels = [[0, 255, 0, 255], [0, 0, 255, 0]];
    image::RgbaImage::from_raw(2, 1, texels.concat())
        .unwrap()
        .save(here.path().join("a.png"))
        .unwrap();
    let strongest_channels = |materials: [Value; 2], corners: [u16; 3]| {
        let mut gltf = Gltf::new();
        let uvs = gltf.accessor(F32, "VEC2", &[[0.25f32, 0.5]; 3]);
        let indices = gltf.accessor(U16, "SCALAR", &corners);
        let mut primitives = Vec::new();
        for (material, x) in [0.0, 1.0].into_iter().enumerate() {
            let positions =
                gltf.bounded("VEC3", &[[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x, 1.0, 0.0]]);
            let attributes = json!({"POSITION": positions, "TEXCOORD_0": uvs});
            primitives
                .push(json!({"attributes": attributes, "indices": indices, "material": material}));
        }
        gltf.add("meshes", json!({"primitives": primitives}));
        gltf.add("images", json!({"uri": "a.png"}));
        gltf.add("textures", json!({"source": 0}));
        gltf.json["materials"] = json!(materials);
        gltf.write(here.path().join("a.gltf"));
        run(&here, "render a.gltf -o shot.png --mode solid --size 160x160").ok();
        let shot = image::open(here.path().join("shot.png")).unwrap().into_rgb8();
        let leads = |pixel: &[u8; 3], own: usize| {
            (1..3).all(|on| pixel[own].saturating_sub(60) > pixel[(own + on) % 3])
        };
        let shows =
            |channel: usize| shot.pixels().filter(|pixel| leads(&pixel.0, channel)).count() > 300;
        String::from_iter(
            "rgb".char_indices().filter(|&(channel, _)| shows(channel)).map(|(_, name)| name),
        )
    };
    let plain = |colour: [u8; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": colour}});
    let textured = |offset: f32| {
        let transform = json!({"KHR_texture_transform": {"offset": [offset, 0]}});
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": transform}}})
    };
    let with = |mut material: Value, key: &str, value: Value| {
        material[key] = value;
        material
    };
    let (red, front, back) = (plain([1, 0, 0, 1]), [0, 1, 2], [0, 2, 1]);
    assert_eq!(strongest_channels([red.clone(), plain([0, 0, 1, 1])], front), "rb");
    assert_eq!(strongest_channels([red.clone(), textured(0.0)], front), "rg");
    assert_eq!(strongest_channels([red.clone(), textured(0.5)], front), "rb");
    assert_eq!(
        strongest_channels([red, with(textured(0.5), "alphaMode", "MASK".into())], front),
        "r"
    );
    // A back face is in the warning colour, unless its material has two sides.
    assert_eq!(
        strongest_channels([textured(0.5), with(textured(0.0), "doubleSided", true.into())], back),
        "rg"
    );
}
