//! Commands, flags, JSON keys and exit statuses. Later releases must keep all of these.

use std::process::Stdio;

use serde_json::json;

use crate::{folder, program, run};

#[test]
fn inspect_reports_totals_and_findings() {
    let report = run(".", "inspect sphere:slices=4,layers=4 --json").ok().json();
    let totals = json!({"vertices": 20, "indices": 40, "draws": 1, "triangles": 38, "real": 24,
        "repeated_index": 6,
        "zero_area": 8, "out_of_range": 0});
    assert_eq!((&report["version"], &report["totals"]), (&json!(1), &totals));

    let finding = &run(".", "inspect example:winding-flip --json").ok().json()["findings"][0];
    let expected = json!({"code": "winding-flip", "severity": "error", "mesh": 0, "draw": 0,
        "slot": 7, "count": 4,
        "triangles": [7, 8, 9, 10], "fix": "Repeat 5 once more after slot 5."});
    for (key, value) in expected.as_object().unwrap().iter() {
        assert_eq!(&finding[key], value, "{key}");
    }
}

#[test]
fn check_fails_by_severity() {
    for (arguments, status) in [
        ("cube example:earth-moon example:pyramid-field --strict", 0),
        ("cube example:missing-stitch", 1),
        ("example:missing-stitch --ignore missing-stitch", 0),
        ("example:collinear-join", 0),
        ("example:collinear-join --strict", 1),
        ("example:fan --api d3d11", 1),
        ("example:restart-mismatch --api webgl2", 0),
        ("example:missing-stitch absent.obj", 2),
    ] {
        assert_eq!(run(".", &format!("check {arguments}")).status, status, "{arguments}");
        assert_eq!(run(".", &format!("check {arguments} --json")).json()["passed"], status == 0);
    }
}

#[test]
fn convert_mends_and_says_what_changed() {
    let here = folder();
    assert!(run(&here, "convert example:off-by-one -o a.glb").err.contains("--fix"));
    assert!(
        run(&here, "convert example:off-by-one -o a.glb --fix")
            .ok()
            .out
            .contains("Subtract 1 from every index.")
    );
    run(&here, "check a.glb --strict").ok();
    assert!(run(&here, "convert a.glb -o a.obj").ok().err.contains("OBJ has no strips"));
    run(&here, "convert a.glb -o a.csv --table indices").ok();
    assert!(
        std::fs::read_to_string(here.path().join("a.csv")).unwrap().contains("\n6,2,4,stitch\n")
    );
}

#[test]
fn inspect_shows_the_loop_beside_what_the_vertices_call_for() {
    let here = folder();
    let text = run(&here, "inspect example:wrong-row-step").ok().out;
    assert!(text.contains("a = [16] row + column") && text.contains("a = [17] row + column"));
    let report = run(&here, "inspect example:wrong-row-step --json").json();
    let written =
        "8 rows of 16 cells, each a, a+16, a+1, a+1, a+16, a+17, where a = 16 row + column";
    assert_eq!(
        report["meshes"][0]["loops"],
        json!([{"draws": [0, 0], "triangles": 256, "text": written}])
    );
    assert!(report["findings"][0]["loop_meant"].as_str().unwrap().contains("a+18"));
}

#[test]
fn a_doubtful_repair_needs_asking_for_and_a_partial_one_says_so() {
    let here = folder();
    for (flags, triangles) in [("--fix", 240), ("--fix --fix-warnings", 256)] {
        run(&here, &format!("convert example:missing-column -o a.json --force {flags}")).ok();
        assert_eq!(run(&here, "inspect a.json --json").json()["totals"]["real"], triangles);
    }
    let said = run(&here, "convert example:non-finite -o b.json --fix").ok().out;
    assert!(said.starts_with("Partly mended") && said.contains("a gap where"), "{said}");
}

#[test]
fn an_export_replaces_its_source_only_when_forced() {
    let here = folder();
    run(&here, "convert cube -o a.ply").ok();
    let before = std::fs::read(here.path().join("a.ply")).unwrap();
    assert_eq!(run(&here, "convert a.ply -o ./a.ply --layout strip").status, 2);
    assert_eq!(std::fs::read(here.path().join("a.ply")).unwrap(), before);
    run(&here, "convert a.ply -o a.ply --layout strip --force").ok();
    assert_eq!(
        run(&here, "inspect a.ply --json").json()["meshes"][0]["draws"][0]["topology"],
        "strip"
    );
}

#[test]
fn compare_has_the_same_figures_as_a_built_layout() {
    let rows = run(".", "compare torus --json").ok().json();
    let row = rows["layouts"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == "strip-restart (cache)")
        .unwrap();
    let built = run(".", "inspect torus --layout strip-restart --effort cache --json").json();
    assert_eq!(row["indices"], built["totals"]["indices"]);
    assert!(rows["verdict"].as_str().unwrap().starts_with("For a current GPU: "));
    assert_eq!(rows["best"].as_object().unwrap().len(), 3);
    assert!(
        run(".", "compare torus --csv --quick").ok().out.starts_with("layout,total_bytes,indices,")
    );
}

#[test]
fn a_raw_dump_and_a_csv_take_their_settings_from_the_source() {
    let here = folder();
    run(&here, "convert pyramid -o p.bin").ok();
    let raw = "raw:vertices=p.bin,stride=32,indices=p.bin,index_offset=160,topology=strip";
    run(&here, &format!("convert {raw} -o p.csv")).ok();
    for (source, real) in [(raw, 6), ("p.csv", 6), ("p.csv:topology=list", 2)] {
        assert_eq!(
            run(&here, &format!("inspect {source} --json")).ok().json()["totals"]["real"],
            real,
            "{source}"
        );
    }
}

#[test]
fn bad_arguments_are_named() {
    let here = folder();
    for (arguments, words) in [
        ("inspect sphre", "Did you mean `sphere`?"),
        ("inspect example:stich", "Did you mean `stitch`?"),
        ("inspect terrain:rows=9000,cols=9000", "more than the limit of 50,000,000"),
        ("convert cube -o a.fbx", ".glb, .gltf"),
        ("convert cube -o a.glb --layout strip-restart --unindexed", "cannot be unindexed"),
    ] {
        let outcome = run(&here, arguments);
        assert!(
            outcome.status == 2 && outcome.out.is_empty() && outcome.err.contains(words),
            "{}",
            outcome.err
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_report_is_printed() {
    let outcome = run(".", "pyramid").ok();
    assert!(
        outcome.err.contains("Here is the report instead") && outcome.out.contains("6 triangles")
    );
}

#[test]
fn a_mistyped_command_opens_no_window() {
    run(".", "inspct cube").refused("Did you mean `inspect`?");
    run(".", "chek").refused("Did you mean `check`?");
}

#[test]
#[cfg(windows)]
fn wildcards_are_expanded_as_a_shell_would() {
    let here = folder();
    run(&here, "convert cube -o v1.glb").ok();
    run(&here, "convert cone -o v2.glb").ok();
    run(&here, "inspect ?1.glb").ok();
    run(&here, "inspect w*.glb").refused("no file matches");
    assert_eq!(run(&here, "diff v*.glb").status, 1);
    // Not by `check`, which would then be given what is no mesh.
    crate::write(&here, "notes.txt", "text");
    run(&here, "check *").ok();
}

#[test]
fn a_document_names_its_missing_file_by_a_plain_path() {
    let here = folder();
    run(&here, "convert cube -o a.ply").ok();
    run(&here, "convert a.ply -o a.stripscope").ok();
    std::fs::remove_file(here.path().join("a.ply")).unwrap();
    let complaint = run(&here, "inspect a.stripscope").err;
    assert!(complaint.contains("a.ply") && !complaint.contains(r"\\?\"), "{complaint}");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for arguments in
        ["list", "completions bash", "compare cube --csv", "inspect cube --json", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            program(".", arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[test]
#[cfg(feature = "gui")]
#[ignore = "needs OpenGL"]
fn scenes_render_with_no_display() {
    let here = folder();
    for scene in ["pyramid-field", "earth-moon"] {
        let [solid, wireframe] = ["solid", "wireframe"].map(|mode| {
            run(
                &here,
                &format!("render example:{scene} -o {mode}.png --mode {mode} --size 320x200"),
            )
            .ok();
            image::open(here.path().join(format!("{mode}.png"))).unwrap().into_rgb8()
        });
        let count = |picture: &image::RgbImage, holds: fn([u8; 3]) -> bool| {
            picture.pixels().filter(|p| holds(p.0)).count()
        };
        let is_colourful = |[r, _, b]: [u8; 3]| r.abs_diff(b) > 40;
        assert_eq!(solid.dimensions(), (320, 200));
        assert!(
            count(&solid, is_colourful) > 2000 && count(&wireframe, is_colourful) == 0,
            "{scene}"
        );
        assert!(count(&wireframe, |[r, ..]| r > 60) > 2000, "{scene}");
    }
}
