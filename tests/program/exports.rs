//! What an export keeps of an attribute: its format, its values and a name of its own.

use serde_json::{Value, json};

use crate::{folder, meshes, run, write};

fn triangle_with(attributes: Value) -> String {
    let mut mesh =
        json!({"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "draws": [{"topology": "list"}]});
    mesh.as_object_mut().unwrap().extend(attributes.as_object().unwrap().clone());
    json!({"version": 1, "meshes": [mesh]}).to_string()
}

const SURVEY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double \
    y\nproperty double z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty \
    uint id\nproperty short depth\nelement face 1\nproperty list uchar int vertex_indices\n\
    end_header\n6400000.001 0 0 255 0 3 4278190335 -7\n6400001 0 0 0 255 3 4278190334 0\n6400000 1 \
    0 0 0 3 1 7\n3 0 1 2\n";

#[test]
fn formats_and_values_come_back_from_all_that_can_hold_them() {
    let here = folder();
    write(&here, "a.ply", SURVEY);
    let report = run(&here, "inspect a.ply --json").ok().json()["meshes"][0].take();
    let formats = json!(["float64x3", "unorm8x3", "uint32", "sint16"]);
    assert_eq!(
        (&report["formats"], &report["stored_bytes"]),
        (&formats, &json!(3 * (24 + 3 + 4 + 2) + 3 * 4))
    );
    let before = meshes(&here, "a.ply")[0].take();
    assert_eq!(before["id"], json!([[4278190335u32], [4278190334u32], [1]]));
    assert_eq!(before["positions"][0][0], 6400000.001);
    for format in ["ply", "vtk", "json", "bin"] {
        run(&here, &format!("convert a.ply -o b.{format}")).ok();
        let after = meshes(&here, &format!("b.{format}"))[0].take();
        for key in ["formats", "positions", "colors", "id", "depth"] {
            assert_eq!(after[key], before[key], "{key} in {format}");
        }
    }
}

#[test]
fn a_format_that_cannot_hold_a_value_says_so() {
    let here = folder();
    write(&here, "a.ply", SURVEY);
    for format in ["glb", "stl", "h"] {
        let said = run(&here, &format!("convert a.ply -o b.{format}")).ok().err;
        assert!(said.contains("`positions`") && said.contains("`id`"), "{format}: {said}");
    }
}

#[test]
fn meshes_with_different_formats_lose_nothing_side_by_side() {
    let here = folder();
    let mesh = |format: &str| {
        json!({"formats": {"positions": format}, "positions": [[0, 0, 0]],
        "draws": [{"topology": "points"}]})
    };
    write(
        &here,
        "a.json",
        json!({"version": 2, "meshes": [mesh("sint16x3"), mesh("float32x3")]}).to_string(),
    );
    assert_eq!(run(&here, "convert a.json -o b.json").ok().err, "");
    assert!(run(&here, "convert a.json -o b.ply").ok().err.contains("`positions` from sint16x3"));
}

#[test]
fn the_vertex_table_has_integers_as_integers() {
    let here = folder();
    write(&here, "a.ply", SURVEY);
    run(&here, "convert a.ply -o a.csv --table vertices").ok();
    let table = std::fs::read_to_string(here.path().join("a.csv")).unwrap();
    assert!(table.contains(",4278190335,-7\n") && table.contains(",4278190334,0\n"), "{table}");
}

#[test]
fn no_attribute_takes_another_s_name_or_meaning() {
    let here = folder();
    let names = ["вес", "тон", "x", "s", "t", "a b", "a_b", "A_B", "red"];
    let values = |nth: usize| json!(vec![[nth as f32 + 0.5]; 3]);
    write(
        &here,
        "a.json",
        triangle_with(names.iter().enumerate().map(|(nth, &name)| (name, values(nth))).collect()),
    );
    for format in ["glb", "ply", "vtk", "bin", "csv"] {
        run(&here, &format!("convert a.json -o b.{format}")).ok();
        let mesh = meshes(&here, &format!("b.{format}"))[0].take();
        assert_eq!(mesh["positions"][1], json!([1.0, 0.0, 0.0]), "{format}");
        for (nth, name) in names.iter().enumerate() {
            assert!(
                mesh.as_object().unwrap().values().any(|own| *own == values(nth)),
                "{name} in {format}"
            );
        }
    }
}

#[test]
fn meshes_named_in_another_script_get_symbols_of_their_own() {
    let here = folder();
    let symbol = |name: &str| {
        write(&here, "a.json", triangle_with(json!({"name": name})));
        run(&here, "convert a.json -o a.h").ok();
        let header = std::fs::read_to_string(here.path().join("a.h")).unwrap();
        header.split([' ', '[']).find(|word| word.ends_with("_vertices")).unwrap().to_owned()
    };
    let (earth, moon) = (symbol("Земля"), symbol("月"));
    assert!(earth != moon && earth.is_ascii() && moon.is_ascii(), "{earth} {moon}");
}

#[test]
fn a_mesh_with_no_triangles_opens_again() {
    let here = folder();
    write(
        &here,
        "a.json",
        triangle_with(json!({"draws": [{"topology": "strip", "indices": [0, 0, 1]}]})),
    );
    for format in ["json", "bin", "glb", "obj", "ply", "stl", "vtk", "csv"] {
        let outcome =
            run(&here, &format!("convert a.json -o b.{format} --layout list --unindexed"));
        if outcome.status == 0 {
            assert_eq!(
                run(&here, &format!("inspect b.{format} --json")).ok().json()["totals"]["real"],
                0
            );
        } else {
            assert!(
                format != "json" && !here.path().join(format!("b.{format}")).exists(),
                "{}",
                outcome.err
            );
        }
    }
}
