//! Files as other programs write them.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::gltf::file::Gltf;
use crate::{Outcome, codes, folder, meshes, positions, program, run, write};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn inspect(name: &str, content: impl AsRef<[u8]>) -> Outcome {
    let here = folder();
    write(&here, name, content);
    run(&here, &format!("inspect {name}")).ok()
}

fn first_mesh(name: &str, content: impl AsRef<[u8]>) -> Value {
    let here = folder();
    write(&here, name, content);
    meshes(&here, name)[0].take()
}

#[test]
fn vtk_arrays_of_every_kind_are_read_or_passed_over() {
    let head = "# vtk DataFile Version 4.2\nvtk output\nASCII\nDATASET POLYDATA\n";
    let body = "POINTS 3 float 0 0 0\n1 0 0 0 1 0\nPOLYGONS 1 4\n3 0 1 2\nPOINT_DATA 3\n";
    let heights = "SCALARS height float\nLOOKUP_TABLE default\n7 8 9\n";
    let unnamed = "METADATA\nCOMPONENT_NAMES\n\nsecond\n\n";
    for (before, among) in [
        ("FIELD FieldData 1\nunits 1 2 string\nmilli%20metres\n\n\n", String::new()),
        ("", "SCALARS chosen bit\nLOOKUP_TABLE default\n1 0 1\n".into()),
        ("", format!("TENSORS6 stress float\n{}\n", "1 ".repeat(18))),
        ("", format!("FIELD FieldData 1\npair 2 3 float\n1 2 3 4 5 6\n{unnamed}")),
    ] {
        let mesh = first_mesh("a.vtk", format!("{head}{before}{body}{among}{heights}"));
        assert_eq!(mesh["height"], json!([[7.0], [8.0], [9.0]]), "{before}{among}");
        assert_eq!(mesh["draws"][0]["indices"], json!([0, 1, 2]));
    }
}

#[test]
fn a_quadratic_vtk_triangle_is_four_and_a_volume_is_none() {
    let grid = "# vtk DataFile Version 4.2\ncells\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 6 \
        float\n0 0 0 2 0 0 0 2 0 1 0 0 1 1 1 0 1 0\n";
    let quadratic = inspect("a.vtk", format!("{grid}CELLS 1 7\n6 0 1 2 3 4 5\nCELL_TYPES 1\n22\n"));
    assert!(quadratic.out.contains("4 triangles: 4 real"), "{}", quadratic.out);
    let here = folder();
    write(&here, "a.vtk", format!("{grid}CELLS 1 5\n4 0 1 2 4\nCELL_TYPES 1\n10\n"));
    assert!(run(&here, "check a.vtk").out.contains("no triangles"));
}

#[test]
fn renderdoc_rows_without_data_keep_what_they_have() {
    let here = folder();
    let rows = "VTX, IDX, POS.x, POS.y, POS.z, TINT.x\n0, 40, 0, 0, 0, ---\n1, 41, 1, 0, 0, ---\n\
        2, 42, 0, 1, 0, ---\n";
    write(&here, "a.csv", rows);
    assert_eq!(positions(&here, "a.csv"), [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    // The base vertex that puts index 40 at row 0 is ours, and no API need have one.
    run(&here, "check a.csv --api webgl2").ok();
    write(
        &here,
        "a.csv",
        format!("{rows}..., ..., ..., ..., ..., ...\n899, 899, ..., ..., ..., ...\n"),
    );
    assert!(codes(&here, "a.csv").contains(&"wrong-count".into()));
}

#[test]
fn clip_space_columns_give_view_space() {
    let rows = "VTX, IDX, SV_Position.x, SV_Position.y, SV_Position.z, SV_Position.w\n\
        0, 0, 0, 0, 0.1, 4\n1, 1, 1, 0, 0.1, 4\n2, 2, 0, 1, 0.1, 6\n";
    assert_eq!(
        first_mesh("a.csv", rows)["positions"],
        json!([[0.0, 0.0, -4.0], [1.0, 0.0, -4.0], [0.0, 1.0, -6.0]])
    );
}

#[test]
fn msvc_s_spellings_of_nan_and_infinity_are_read() {
    let mesh = first_mesh("a.obj", format!("v -nan(ind) -1.#IND00 1.#INF00\n{TRIANGLE}f 1 2 3\n"));
    assert_eq!(mesh["positions"][0], json!(["NaN", "NaN", "Infinity"]));
}

#[test]
fn faces_without_normals_are_said_and_no_warning() {
    let report =
        inspect("a.obj", format!("{TRIANGLE}v 1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 3 2 4\n")).out;
    assert!(
        report.contains("Some faces have no normals") && !report.contains("warning"),
        "{report}"
    );
}

#[test]
fn obj_groups_keep_their_names_and_materials() {
    let here = folder();
    write(&here, "My colours.mtl", "newmtl 赤\r\nKd 1 0 0\r\nnewmtl blue\r\nKd 0 0 1\r\n");
    let faces = "g 北\nusemtl 赤\nf 1 2 3\ng 南\nusemtl blue\nf 3 2 4\n";
    write(&here, "a.obj", format!("mtllib My colours.mtl\n{TRIANGLE}v 1 1 0\n{faces}"));
    let draws = meshes(&here, "a.obj")[0]["draws"].take();
    assert_eq!([&draws[0]["name"], &draws[1]["name"]], ["北", "南"]);

    // One strip could hold both triangles, but not both colours.
    run(&here, "convert a.obj -o a.gltf --layout strip").ok();
    let json = Gltf::read(here.path().join("a.gltf")).json;
    for (nth, colour) in [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]].iter().enumerate() {
        assert_eq!(json["meshes"][0]["primitives"][nth]["material"], nth);
        assert_eq!(
            json["materials"][nth]["pbrMetallicRoughness"]["baseColorFactor"],
            json!(colour)
        );
    }
    std::fs::remove_file(here.path().join("My colours.mtl")).unwrap();
    assert!(run(&here, "inspect a.obj").ok().out.contains("My colours.mtl"));
}

#[test]
fn bytes_after_an_stl_are_a_note() {
    let here = folder();
    run(&here, "convert cube -o a.stl").ok();
    let bytes = [std::fs::read(here.path().join("a.stl")).unwrap(), b"\r\nend".into()].concat();
    let report = inspect("a.stl", bytes).out;
    assert!(report.contains("12 real") && report.contains("5 bytes"), "{report}");
}

#[test]
fn a_colour_heightmap_says_its_encoding_and_takes_another() {
    let here = folder();
    // By Terrarium, the heights are -256, 0, 256 and 256.5 metres.
    let pixels = [[127, 0, 0], [128, 0, 0], [129, 0, 0], [129, 0, 128]];
    image::RgbImage::from_raw(2, 2, pixels.concat())
        .unwrap()
        .save(here.path().join("a.png"))
        .unwrap();
    let report = run(&here, "inspect a.png").ok().out;
    assert!(report.contains("encoding=") && report.contains("terrarium"), "{report}");
    let heights = Vec::from_iter(
        positions(&here, "terrain:heightmap=a.png,encoding=terrarium").iter().map(|p| p[1]),
    );
    let share = (heights[2] - heights[0]) / (heights[3] - heights[0]);
    assert!((share - 512.0 / 512.5).abs() < 1e-5, "{heights:?}");
}

#[test]
fn input_past_a_limit_is_refused_before_it_is_read_or_built() {
    let here = folder();
    for name in ["a.r16", "a.stl"] {
        let mut file = std::fs::File::create(here.path().join(name)).unwrap();
        file.write_all(&[&[0; 80][..], &64_000_000u32.to_le_bytes()].concat()).unwrap();
        // The rest is a hole, which takes no room.
        file.set_len(84 + 50 * 64_000_000).unwrap();
        run(&here, &format!("inspect {name}")).refused("limit");
    }
    run(&here, "inspect prism:slices=10000000").refused("limit");
    run(&here, "convert sphere:slices=100,layers=100 -o a.gltf").ok();
    let mut gltf = Gltf::read(here.path().join("a.gltf"));
    gltf.json["nodes"] = json!(vec![json!({"mesh": 0}); 3000]);
    gltf.json["scenes"][0]["nodes"] = (0..3000).collect();
    gltf.write(here.path().join("a.gltf"));
    run(&here, "convert a.gltf -o a.obj").refused("limit");
    assert!(!here.path().join("a.obj").exists());
}

#[test]
fn a_name_that_steers_a_terminal_is_escaped_in_json() {
    let here = folder();
    let name = "a\u{202e}b\u{9b}c";
    write(&here, "a.obj", format!("o {name}\n{TRIANGLE}f 1 2 3\n"));
    let outcome = run(&here, "inspect a.obj --json").ok();
    assert!(outcome.out.is_ascii());
    assert_eq!(outcome.json()["meshes"][0]["draws"][0]["name"], name);
}

#[test]
fn obj_and_buffers_come_through_a_pipe() {
    let buffers = json!({"version": 1, "meshes": [{"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
        "draws": [{"topology": "list"}]}]});
    for text in [format!("{TRIANGLE}f 1 2 3\n"), buffers.to_string()] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(text.as_bytes()).unwrap();
        drop(writer);
        let report = Outcome::of(program(".", "inspect - --json").stdin(reader)).ok().json();
        assert_eq!(report["totals"]["real"], 1);
    }
    Outcome::of(program(".", "inspect -").stdin(Stdio::null())).refused("stdin");
}
