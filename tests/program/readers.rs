//! Our exports, read by other people's programs. `.ci/run` installs them.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::{LAYOUTS, Outcome, folder, meshes, run};

fn outside(folder: impl AsRef<Path>, program: &str, arguments: &[&str]) -> Outcome {
    Outcome::of(Command::new(program).args(arguments).current_dir(folder)).ok()
}

fn script(name: &str) -> String {
    format!("{}/tests/readers/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
#[ignore = "needs Node.js with the Khronos gltf-validator package on NODE_PATH"]
fn the_khronos_validator_finds_no_error() {
    let here = folder();
    crate::assets::write_plain(here.path());
    let shapes = [
        "cylinder:slices=5",
        "pyramid",
        "example:earth-moon",
        "example:pyramid-field",
        "in/worm.gltf",
        "in/worm.gltf --weld",
    ];
    let laid_out =
        shapes.iter().flat_map(|shape| LAYOUTS.map(|layout| format!("{shape} --layout {layout}")));
    let edges = [
        "terrain:rows=255,cols=255",
        "example:restart-collision --fix",
        "pyramid --index-type u8",
        "example:cone-normals",
        "in/worm.gltf --up z --handedness left",
        "in/worm.gltf --without WEIGHTS_0,uvs,normals",
        "in/worm.gltf --layout strips --max-strip 4 --index-type u8",
        "in/worm.gltf --mesh Body",
        "in/changed.gltf --mesh Body --layout strip-restart",
        "in/changed.gltf --mesh Stone --up z",
    ];
    let mut arguments = vec![script("validate.js"), "in/worm.gltf".into()];
    for (nth, source) in laid_out.chain(edges.map(String::from)).enumerate() {
        let file =
            arguments.push_mut(format!("{nth}.{}", if nth % 5 == 0 { "gltf" } else { "glb" }));
        run(&here, &format!("convert {source} -o {file}")).ok();
    }
    let errors =
        outside(&here, "node", &Vec::from_iter(arguments.iter().map(String::as_str))).json();
    assert_eq!(errors, json!(vec![json!([]); arguments.len() - 1]));
}

#[test]
#[ignore = "needs Python with the vtk and plyfile packages"]
fn vtk_and_plyfile_read_the_same_strips() {
    let here = folder();
    for layout in ["strip", "strip-restart"] {
        let source = format!("torus --layout {layout}");
        let mesh = meshes(&here, &source)[0].take();
        let strips = Vec::from_iter(
            mesh["draws"][0]["indices"].as_array().unwrap().split(|index| index == 0xFFFF),
        );
        for file in ["a.vtk", "a.ply"] {
            run(&here, &format!("convert {source} -o {file}")).ok();
            assert_eq!(
                outside(&here, "python3", &[&script("strips.py"), file]).json(),
                json!(strips),
                "{file}"
            );
        }
    }
}

#[test]
#[ignore = "needs assimp"]
fn assimp_opens_the_lists() {
    let here = folder();
    for file in ["a.glb", "a.gltf", "a.obj", "a.ply", "a.stl"] {
        run(&here, &format!("convert cylinder --layout list -o {file}")).ok();
        let report = outside(&here, "assimp", &["info", file, "-r"]).out;
        assert_eq!(
            report.lines().find_map(|line| line.strip_prefix("Faces:")).map(str::trim),
            Some("64"),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs gcc, rustc and Node.js"]
fn source_code_compiles_to_the_same_bits() {
    let here = folder();
    let write = |name: &str, text: &str| std::fs::write(here.path().join(name), text).unwrap();
    let positions = [0.1, -0.0, 1e-42, f32::MAX, f32::NEG_INFINITY, 16_777_216.0];
    let mesh = json!({"name": "a */ \"b\"\n#c",
        "positions": [[0.1, -0.0, 1e-42], [f32::MAX, "-Infinity", 16_777_216]],
        "draws": [{"topology": "strip", "indices": [0, 1, 65535], "restart": 65535}]});
    write("a.json", &json!({"version": 1, "meshes": [mesh]}).to_string());
    for language in ["h", "rs", "mjs"] {
        run(&here, &format!("convert a.json -o mesh.{language}")).ok();
    }
    write(
        "main.c",
        "#include <stdio.h>\n#include <string.h>\n#include \"mesh.h\"\nint main(void) {\nfor (int \
         i = 0; i < 6; i++) { uint32_t b; memcpy(&b, &a_b_c_vertices[i], 4); printf(\"%u \", b); \
         }\nprintf(\"%u\", a_b_c_indices[A_B_C_INDEX_COUNT - 1]); }",
    );
    write(
        "main.rs",
        "pub mod mesh; use mesh::*; fn main() { for v in A_B_C_VERTICES { print!(\"{} \", \
         v.to_bits()) }\nprint!(\"{}\", A_B_C_INDICES[A_B_C_INDEX_COUNT - 1]) }",
    );
    write(
        "main.mjs",
        "import * as m from './mesh.mjs';\nconsole.log([...new \
         Uint32Array(m.a_b_c_vertices.buffer), m.a_b_c_indices.at(-1)].join(' '));",
    );
    outside(&here, "gcc", &["-std=c99", "-Wall", "-Werror", "main.c", "-o", "from-c"]);
    outside(&here, "rustc", &["main.rs", "-o", "from-rust"]);
    let expected =
        String::from_iter(positions.map(|number| format!("{} ", number.to_bits()))) + "65535";
    let [c, rust] = ["from-c", "from-rust"]
        .map(|name| outside(&here, here.path().join(name).to_str().unwrap(), &[]).out);
    assert_eq!([&c, &rust, outside(&here, "node", &["main.mjs"]).out.trim()], [&expected; 3]);
}
