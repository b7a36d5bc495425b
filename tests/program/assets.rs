//! Files of several meshes: their table, one mesh alone, `diff`, and `check` on folders.

use std::path::Path;

use serde_json::{Value, json};

use crate::gltf::file::{F32, Gltf, U8, index, items};
use crate::gltf::worm::{self, WORM};
use crate::{LAYOUTS, codes, folder, run, write};

type Change = fn(&mut Gltf);

/// Writes the worm, and a changed one beside it as `in/changed.gltf`.
fn write_changed(folder: &Path, change: impl FnOnce(&mut Gltf)) {
    let mut gltf = worm::write(folder);
    change(&mut gltf);
    gltf.write(folder.join("in/changed.gltf"));
}

/// Gives the worm an attribute that is the same at every vertex.
fn fill<T: bytemuck::Pod>(gltf: &mut Gltf, name: &str, component: u32, value: [T; 4]) {
    let accessor = gltf.accessor(component, "VEC4", &[value; 84]);
    for primitive in gltf.json["meshes"][WORM]["primitives"].as_array_mut().unwrap() {
        primitive["attributes"][name] = json!(accessor);
    }
}

/// The worm without the extension that nobody knows.
pub fn write_plain(folder: &Path) {
    write_changed(folder, |gltf| {
        gltf.json["extensionsUsed"].as_array_mut().unwrap().pop();
        gltf.json["extensions"].as_object_mut().unwrap().remove("WORM_diet");
    });
}

#[test]
fn the_table_has_each_mesh_under_its_node_s_name() {
    let folder = folder();
    write_changed(folder.path(), |gltf| gltf.json["nodes"][5]["name"] = json!("=Stone\u{1b}"));
    let csv = run(&folder, "inspect in/changed.gltf --csv --sort triangles").ok().out;
    let lines = Vec::from_iter(csv.lines());
    assert!(lines[0].starts_with("mesh,name,triangles,degenerates,findings,vertices,"), "{csv}");
    assert!(
        lines[1].starts_with("0,Body,72,0,0,84,") && lines[2].starts_with("1,'=Stone\\u{1b},1,")
    );
    assert_eq!(run(&folder, "inspect in/worm.gltf --csv --find PINK").ok().out.lines().count(), 2);

    let body = &run(&folder, "inspect in/worm.gltf --json --costs").ok().json()["meshes"][0];
    assert_eq!(
        (&body["name"], &body["nodes"], &body["positions"]),
        (&json!("Worm"), &json!(["Body"]), &json!(42))
    );
    let causes =
        json!({"normal": 0, "uv": 7, "color": 0, "weights": 0, "other": 0, "duplicate": 35});
    assert_eq!(body["copies_by_cause"], causes);
    run(&folder, "inspect in/worm.gltf --mesh bodi").refused("Did you mean `Body`?");
}

#[test]
fn every_mesh_is_listed_and_a_repeated_note_is_said_once() {
    let (folder, mut gltf) = (folder(), Gltf::new());
    for nth in 0..20 {
        let mesh = gltf.triangle();
        gltf.add("nodes", json!({"mesh": mesh, "name": format!("Leaf{nth}")}));
    }
    gltf.write(folder.path().join("tree.gltf"));
    let text = run(&folder, "inspect tree.gltf").ok().out;
    assert!(text.contains("19  Leaf19") && text.contains("All 20 meshes"), "{text}");
    assert_eq!(text.matches("open-edge").count(), 1);
    assert!(text.contains("likewise in 19 more meshes: 1-19; 60 in all"), "{text}");
}

#[test]
fn a_mesh_alone_keeps_what_it_needs_and_no_more() {
    let folder = folder();
    write_plain(folder.path());
    let lists = |mesh: &str| {
        run(&folder, &format!("convert in/changed.gltf --mesh {mesh} -o alone.gltf")).ok();
        let json = Gltf::read(folder.path().join("alone.gltf")).json;
        ["meshes", "skins", "animations", "materials", "images"]
            .map(|list| json[list].as_array().map_or(0, Vec::len))
    };
    assert_eq!(lists("stone"), [1, 0, 0, 0, 0]);
    assert_eq!(lists("Body"), [1, 1, 1, 2, 1]);
    let report = run(&folder, "diff in/changed.gltf alone.gltf --json").json();
    assert_eq!(
        (&report["only_in_first"], &report["same"], &report["changes"]),
        (&json!(1), &json!(72), &json!([]))
    );
    // An unknown extension may number the meshes, so that file is not carried over.
    let told = run(&folder, "convert in/worm.gltf --mesh 1 -o alone.glb").ok().err;
    assert!(told.contains("Left out of the GLB") && told.contains("WORM_diet"), "{told}");
}

#[test]
fn no_layout_changes_anything_that_diff_sees() {
    let folder = folder();
    worm::write(&folder);
    for layout in LAYOUTS {
        run(&folder, &format!("convert in/worm.gltf -o out.glb --weld --layout {layout}")).ok();
        let report = run(&folder, "diff --strict in/worm.gltf out.glb --json").ok().json();
        assert_eq!((&report["same"], &report["changes"]), (&json!(73), &json!([])), "{layout}");
    }
    run(&folder, "convert in/worm.gltf -o out.ply").ok();
    run(&folder, "diff in/worm.gltf out.ply").ok();
    let strict = run(&folder, "diff --strict in/worm.gltf out.ply");
    assert_eq!(strict.status, 1);
    for words in ["Lost 1 skin: `Spine`", "Lost 1 animation: `Wriggle`", "Lost 2 materials"] {
        assert!(strict.out.contains(words), "{}", strict.out);
    }
}

#[test]
fn diff_names_a_changed_skin_animation_or_material() {
    let changes: [(Change, &str); 11] = [
        (
            |gltf| gltf.json["nodes"][1] = json!({"name": "Body", "mesh": 0}),
            "1 mesh: `Body` (no longer skinned)",
        ),
        (
            |gltf| gltf.json["scenes"][0]["nodes"] = json!([0, 4]),
            "1 mesh: `Body` (no longer in the default scene)",
        ),
        (
            |gltf| gltf.json["meshes"][0]["weights"] = json!([1]),
            "1 mesh: `Body` (other morph weights at rest)",
        ),
        (
            |gltf| {
                gltf.json["nodes"][3]["children"] = json!([5]);
                gltf.json["nodes"][5]["translation"] = json!([10, -3, 0]);
                gltf.json["scenes"][1]["nodes"] = json!([0]);
            },
            "1 mesh: `Stone` (now in the default scene and followed no animated node, now `Head`)",
        ),
        (
            |gltf| gltf.json["animations"][0]["samplers"][0]["interpolation"] = json!("STEP"),
            "1 animation: `Wriggle` (the rotation of `Head`, by up to 14°)",
        ),
        (|gltf| gltf.json["skins"][0]["joints"] = json!([2, 4]), "1 skin: `Spine` (other joints"),
        (
            |gltf| gltf.json["nodes"][3]["translation"] = json!([0, 4, 0]),
            "1 skin: `Spine` (the pose of `Head`)",
        ),
        (
            |gltf| _ = gltf.json["animations"][0]["channels"].as_array_mut().unwrap().remove(0),
            "1 animation: `Wriggle` (the rotation of `Head`, by up to 29°)",
        ),
        (
            |gltf| gltf.json["materials"][1]["doubleSided"] = json!(false),
            "1 material: `Pink` (sidedness)",
        ),
        (
            |gltf| gltf.json["materials"][0]["normalTexture"] = json!({"index": 0}),
            "1 material: `Striped` (normalTexture)",
        ),
        (
            |gltf| fill(gltf, "JOINTS_0", U8, [1u8, 0, 0, 0]),
            "1 attribute: `WEIGHTS_0` (or their joints, at 84 vertices",
        ),
    ];
    for (change, words) in changes {
        let folder = folder();
        write_changed(folder.path(), change);
        let outcome = run(&folder, "diff --strict in/worm.gltf in/changed.gltf");
        assert!(
            outcome.status == 1 && outcome.out.contains(&format!("Changed {words}")),
            "{}",
            outcome.out
        );
    }
    let folder = folder();
    write_changed(folder.path(), |gltf| {
        gltf.json["materials"][1]["emissiveFactor"] = json!([0, 0, 0]);
        let binds =
            [-3.0, 0.0].map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y).to_cols_array());
        gltf.json["skins"][0]["inverseBindMatrices"] = json!(gltf.accessor(F32, "MAT4", &binds));
        gltf.json["skins"][0]["joints"] = json!([3, 2]);
        fill(gltf, "JOINTS_0", U8, [1u8, 0, 0, 0]);
    });
    run(&folder, "diff --strict in/worm.gltf in/changed.gltf").ok();
}

#[test]
fn diff_fails_on_other_triangles_and_refuses_what_it_cannot_compare() {
    let folder = folder();
    let outcome = run(&folder, "diff cube cube:size=3 --json");
    assert_eq!((outcome.status, &outcome.json()["only_in_second"]), (1, &json!(12)));
    run(&folder, "diff cube gone.glb").refused("gone.glb");
    run(&folder, "diff cube cube --tolerance NaN").refused("zero or more");
    write(&folder, "bare.bin", [0, 0, 1, 0, 2, 0]);
    run(&folder, "diff cube raw:indices=bare.bin,index_type=u16").refused("indices only");
}

#[test]
fn check_warns_of_what_breaks_an_asset() {
    let faults: [(Change, &str); 7] = [
        (|gltf| fill(gltf, "WEIGHTS_0", F32, [1.5f32, -0.5, 0.0, 0.0]), "weights-not-one"),
        (|gltf| fill(gltf, "TANGENT", F32, [f32::NAN, 0.0, 0.0, 1.0]), "non-finite-attribute"),
        (|gltf| fill(gltf, "JOINTS_0", U8, [0u8, 2, 0, 0]), "joint-out-of-range"),
        (|gltf| fill(gltf, "WEIGHTS_0", F32, [0.5f32, 0.4, 0.0, 0.0]), "weights-not-one"),
        (|gltf| gltf.json["images"][0]["uri"] = json!("gone.png"), "missing-texture"),
        (
            |gltf| gltf.json["materials"][1]["normalTexture"] = json!({"index": 7}),
            "missing-texture",
        ),
        (|gltf| fill(gltf, "WEIGHTS_0", F32, [0.3333f32, 0.3333, 0.3333, 0.0]), ""),
    ];
    for (fault, code) in faults {
        let folder = folder();
        write_changed(folder.path(), fault);
        let report = run(&folder, "check in/changed.gltf --json").ok().json();
        let findings = items(&report["sources"][0]["findings"]).iter();
        let warnings = findings.filter(|own| own["severity"] == "warning").map(|own| &own["code"]);
        assert_eq!(String::from_iter(warnings.filter_map(Value::as_str)), code);
    }
}

#[test]
fn an_obj_s_missing_map_or_library_is_a_warning() {
    let folder = folder();
    write(
        &folder,
        "a.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
    );
    for (library, is_missing) in
        [(None, true), (Some("Kd 1 0 0"), false), (Some("map_Bump -bm 2 n.png"), true)]
    {
        library.iter().for_each(|text| write(&folder, "a.mtl", format!("newmtl m\n{text}\n")));
        assert_eq!(
            codes(&folder, "a.obj").contains(&"missing-texture".into()),
            is_missing,
            "{library:?}"
        );
    }
}

#[test]
fn check_finds_the_meshes_of_folders_and_patterns() {
    let folder = folder();
    for inner in ["art/props [old]", "art/.cache", "empty"] {
        std::fs::create_dir_all(folder.path().join(inner)).unwrap();
    }
    for file in ["art/a.GLB", "art/b.stl", "art/c.bin", "art/d.json", "art/.cache/e.glb"] {
        run(&folder, &format!("convert cube -o {file}")).ok();
    }
    std::fs::copy(folder.path().join("art/a.GLB"), folder.path().join("art/props [old]/f.glb"))
        .unwrap();
    write(&folder, "art/main.obj", b"\x64\x86\x05\0");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("art/props [old]/up")).unwrap();
    let found = |arguments: &str| {
        let report = run(&folder, &format!("check --json {arguments}")).ok().json();
        let name = |source: &Value| {
            Path::new(source["source"].as_str().unwrap()).file_stem().unwrap().display().to_string()
        };
        (
            String::from_iter(items(&report["sources"]).iter().map(name)),
            index(&report["passed_over"]),
        )
    };
    assert_eq!(found("art"), ("abcf".into(), 4));
    assert_eq!(found("art/*.glb").0, "a");
    assert_eq!(found("**/*.{glb,stl} art").0, "abfc");
    assert_eq!(found("art/p*").0, "f");
    for nothing in ["empty", "art/*.ply", "nowhere/*.glb"] {
        run(&folder, &format!("check {nothing}")).refused(nothing);
    }
}
