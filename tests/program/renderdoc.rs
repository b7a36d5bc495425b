//! Real captures of `tests/captures/frame.c`, read by the real RenderDoc.

use std::path::Path;

use serde_json::{Value, json};

use crate::desktop::Desktop;
use crate::{Outcome, meshes, run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_stripscope");
const SIDE: usize = 12;

/// Converts a capture to a document, with these variables set, and returns the document.
fn converted(desktop: &Desktop, capture: &Path, variables: &[(&str, &str)]) -> Value {
    let output = desktop.data.path().join("frame.stripscope");
    let mut command = desktop.command(PROGRAM);
    command.arg("convert").arg(capture).arg("-o").arg(&output).envs(variables.iter().copied());
    Outcome::of(&mut command).ok();
    serde_json::from_slice(&std::fs::read(output).unwrap()).unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

/// Checks the position, the packed normal and the uvs of each vertex from `first` on.
#[track_caller]
fn assert_hills(mesh: &Value, first: usize, lift: f64) {
    for nth in 0..SIDE * SIDE {
        let (x, z) = ((nth % SIDE) as f64, (nth / SIDE) as f64);
        let slopes =
            [(x / 2.0).cos() * (z / 3.0).cos() / 2.0, -(x / 2.0).sin() * (z / 3.0).sin() / 3.0];
        let normal = glam::dvec3(-slopes[0], 1.0, -slopes[1]).normalize();
        for (attribute, expected, tolerance) in [
            ("positions", vec![x, lift + (x / 2.0).sin() * (z / 3.0).cos(), z], 1e-3),
            ("normals", normal.to_array().into(), 1.0 / 511.0),
            ("uvs", vec![x / 11.0, z / 11.0], 1e-6),
        ] {
            let found = numbers(&mesh[attribute][first + nth]);
            let is_near = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
            assert!(is_near, "{}, {attribute} {nth}: {found:?}, not {expected:?}", mesh["name"]);
        }
    }
}

fn assert_lifted_in_turn(desktop: &Desktop, count: usize) {
    let all = meshes(desktop.data.path(), "frame.stripscope");
    assert_eq!(all.as_array().unwrap().len(), count);
    for (nth, mesh) in all.as_array().unwrap().iter().enumerate() {
        let base = mesh["draws"][0]["base_vertex"].as_u64().unwrap_or(0);
        assert_hills(mesh, base as usize, nth as f64);
    }
}

#[test]
#[ignore = "needs RenderDoc, gcc, Xvfb and OpenGL"]
fn a_capture_has_the_program_s_buffers_and_names_its_mistakes() {
    let desktop = Desktop::start();
    converted(&desktop, &desktop.capture(""), &[]);
    // With no display from here on, so the document is read without a replay.
    let here = desktop.data.path();
    let all = meshes(here, "frame.stripscope");

    let row = |row: usize| (0..SIDE).flat_map(move |x| [row * SIDE + x, (row + 1) * SIDE + x]);
    let strip = Vec::from_iter((0..SIDE - 1).map(|own| Vec::from_iter(row(own)))).join(&0xFFFF);
    let mut draw = json!({"topology": "strip", "index_type": "u16", "indices": strip,
        "restart": 0xFFFF, "count": 274});
    assert_eq!(all[0]["name"], "EID 6 glDrawElements (Strip)");
    assert_eq!(all[0]["formats"], json!({"normals": "snorm10-10-10-2"}));
    assert_eq!(all[0]["draws"], json!([draw]));
    (draw["first"], draw["count"], draw["base_vertex"]) = (25.into(), 249.into(), 144.into());
    assert_eq!(all[1]["draws"], json!([draw]));
    assert_hills(&all[1], 0, 0.0);
    assert_hills(&all[1], 144, 5.0);
    assert_eq!(all[4]["draws"], json!([{"topology": "points", "first": 12, "count": 24}]));
    assert_hills(&all[6], 0, 0.0);
    assert_hills(&all[7], 0, 5.0);

    let report = run(here, "inspect frame.stripscope --json").ok().json();
    let findings = report["findings"].as_array().unwrap().iter();
    let faults = findings.filter(|own| own["severity"] != "note");
    assert_eq!(
        Value::from_iter(faults.map(|own| json!([own["mesh"], own["code"], own["fix"]]))),
        json!([
            [2, "wrong-stride", "Read the positions with a stride of 24."],
            [3, "wrong-index-type", "Read the same bytes as u32."]
        ])
    );
    assert_eq!(report["api"], "opengl");
    let notes = report["notes"].to_string();
    assert!(notes.contains("tessellated: EID 38.") && notes.contains("vertices): EID 42."));

    run(here, "convert frame.stripscope --fix -o mended.stripscope").ok();
    let mended = meshes(here, "mended.stripscope");
    assert_hills(&mended[2], 0, 0.0);
    assert_eq!(mended[3]["draws"][0]["indices"], all[5]["draws"][0]["indices"]);
}

#[test]
#[ignore = "needs RenderDoc, gcc, Xvfb and OpenGL"]
fn following_the_calls_gives_what_a_replay_of_each_draw_gives() {
    let desktop = Desktop::start();
    for (argument, count) in [("changes", 30), ("40", 40)] {
        let capture = desktop.capture(argument);
        let replayed = converted(&desktop, &capture, &[("STRIPSCOPE_REPLAY_ALL", "1")]);
        assert!(converted(&desktop, &capture, &[]) == replayed, "{argument}");
        assert_lifted_in_turn(&desktop, count);
    }
}

#[test]
#[ignore = "needs RenderDoc, gcc, Xvfb and OpenGL"]
fn formats_are_the_program_s_where_renderdoc_misreports_them() {
    let desktop = Desktop::start();
    converted(&desktop, &desktop.capture("formats"), &[]);
    let all = meshes(desktop.data.path(), "frame.stripscope");
    for mesh in [&all[0], &all[1]] {
        assert_eq!(mesh["positions"], json!([[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, -0.25, 0.0]]));
        assert_eq!(mesh["a_normal"][2], json!([1.0, 0.0, 0.0, 0.0]));
    }
}

#[test]
#[ignore = "needs RenderDoc, gcc, Xvfb and OpenGL"]
fn qrenderdoc_reads_what_the_module_reads() {
    let desktop = Desktop::start();
    let capture = desktop.capture("");
    let in_window = converted(&desktop, &capture, &[("STRIPSCOPE_RENDERDOC", "qrenderdoc")]);
    assert!(in_window == converted(&desktop, &capture, &[]));
}

/// Debian's own Python has the module.
fn python(desktop: &Desktop, script: &str) -> std::process::Command {
    let mut command = desktop.command("/usr/bin/python3");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/captures").join(script));
    command
}

#[test]
#[ignore = "needs RenderDoc, gcc, Xvfb and OpenGL"]
fn the_installed_extension_sends_the_selected_draw_and_a_frame_takes_few_replays() {
    let desktop = Desktop::start();
    let here = desktop.data.path();
    let capture = desktop.capture("2000");
    Outcome::of(desktop.command(PROGRAM).arg("install-extension")).ok();
    let mut selecting = python(&desktop, "extension.py");
    selecting.arg(here.join("qrenderdoc/extensions")).arg(&capture).arg(here.join("sent"));
    let seen = Outcome::of(&mut selecting).ok().json();
    assert_eq!(seen["command"], json!([PROGRAM, "-"]));
    assert_eq!(
        seen["errors"],
        json!(["Nothing was sent: event 1 is not a draw call; the nearest is 5."])
    );
    assert!(seen["replays"].as_u64().unwrap() <= 20, "{seen}");

    let mut inspect = crate::program(here, "convert - -o sent.json");
    Outcome::of(inspect.stdin(std::fs::File::open(here.join("sent")).unwrap())).ok();
    let sent = crate::meshes_in(here.join("sent.json"));
    assert_eq!(sent.as_array().unwrap().len(), 1);
    assert_hills(&sent[0], 0, 1999.0);
}
