//! No command loses a user's file, or passes over what it was asked.

use std::path::Path;

use serde_json::json;

use crate::{folder, meshes, run, write};

fn read(folder: impl AsRef<Path>, name: &str) -> Vec<u8> {
    std::fs::read(folder.as_ref().join(name)).unwrap()
}

#[test]
fn a_document_that_does_not_build_replaces_nothing() {
    let here = folder();
    run(&here, "convert example:missing-stitch -o a.json").ok();
    run(&here, "convert a.json -o a.stripscope --fix").ok();
    write(&here, "old.obj", "old");
    let three =
        json!({"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "draws": [{"topology": "list"}]});
    write(&here, "a.json", json!({"version": 1, "meshes": [three]}).to_string());
    run(&here, "convert a.stripscope -o old.obj").refused("nothing is written");
    std::fs::remove_file(here.path().join("a.json")).unwrap();
    run(&here, "convert a.stripscope -o old.obj").refused("a.json");
    assert_eq!(read(&here, "old.obj"), b"old");
}

#[test]
fn a_sidecar_is_a_source_and_must_match_its_data() {
    let here = folder();
    run(&here, "convert cube -o m.bin.json").ok();
    run(&here, "convert m.bin.json -o m.bin").refused("would replace");
    run(&here, "convert cube -o m.bin").ok();
    run(&here, "inspect m.bin.json").refused("open the .bin");
    run(&here, "convert m.bin -o m.bin.json").refused("would replace");

    let sidecar = read(&here, "m.bin.json");
    run(&here, "convert sphere -o m.bin").ok();
    write(&here, "m.bin.json", sidecar);
    run(&here, "inspect m.bin").refused("m.bin");

    // The data is not replaced unless the sidecar can be too.
    std::fs::create_dir(here.path().join("n.bin.json")).unwrap();
    write(&here, "n.bin", "old");
    run(&here, "convert cube -o n.bin").refused("n.bin.json");
    assert_eq!(read(&here, "n.bin"), b"old");
}

#[test]
fn a_saved_checksum_is_of_what_was_read() {
    let here = folder();
    run(&here, "convert example:missing-stitch -o a.json").ok();
    let mut model = stripscope::Model::open(here.path().join("a.json")).unwrap();
    model.mend().unwrap();
    run(&here, "convert sphere -o a.json").ok();
    model.export(here.path().join("a.stripscope")).unwrap();
    assert!(run(&here, "inspect a.stripscope").err.contains("a.json has changed"));
}

#[test]
#[cfg(unix)]
fn a_document_finds_its_files_through_links() {
    let here = folder();
    std::fs::create_dir_all(here.path().join("deep/down")).unwrap();
    std::os::unix::fs::symlink("deep/down", here.path().join("short")).unwrap();
    std::os::unix::fs::symlink("deep/down/b.stripscope", here.path().join("b.stripscope")).unwrap();
    run(&here, "convert cube -o a.ply").ok();
    run(&here, "convert a.ply -o short/a.stripscope").ok();
    run(&here, "convert a.ply -o b.stripscope").ok();
    for document in ["short/a", "deep/down/a", "b", "deep/down/b"] {
        assert_eq!(
            meshes(&here, &format!("{document}.stripscope")),
            meshes(&here, "a.ply"),
            "{document}"
        );
    }
}

#[test]
fn a_document_finds_a_heightmap_with_any_name() {
    let here = folder();
    std::fs::create_dir(here.path().join("lod,v=2")).unwrap();
    for name in ["lod,v=2/hill.r16", " hill.r16", "it's, .r16"] {
        let (map, document) = (here.path().join(name), here.path().join("a.stripscope"));
        std::fs::write(&map, [7; 18]).unwrap();
        stripscope::Model::open(&map).unwrap().export(&document).unwrap();
        assert_eq!(stripscope::Model::open(&document).unwrap().totals().real, 8, "{name}");
    }
}

#[test]
fn an_option_is_applied_or_refused() {
    let here = folder();
    for output in ["a.stripscope", "a.csv --table vertices"] {
        for option in ["--up z", "--handedness left", "--without normals", "--part Moon"] {
            let name = output.split(' ').next().unwrap();
            run(&here, &format!("convert example:earth-moon -o {output}")).ok();
            let plain = read(&here, name);
            let outcome = run(&here, &format!("convert example:earth-moon -o {output} {option}"));
            if read(&here, name) == plain {
                outcome.refused(option.split(' ').next().unwrap());
            }
        }
    }
}

#[test]
fn the_symptoms_of_an_ignored_cause_are_left_alone() {
    let here = folder();
    run(&here, "convert example:wrong-byte-order -o a.json --fix --ignore wrong-byte-order").ok();
    assert_eq!(meshes(&here, "a.json"), meshes(&here, "example:wrong-byte-order"));
}

#[test]
#[cfg(unix)]
fn an_interrupted_export_leaves_nothing_behind() {
    let here = folder();
    let entries =
        || Vec::from_iter(here.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    let mut export =
        crate::program(&here, "convert sphere:slices=700,layers=700 -o a.obj --layout list")
            .spawn()
            .unwrap();
    while entries().is_empty() && export.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    if export.try_wait().unwrap().is_none() {
        std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", export.id()))
            .status()
            .unwrap();
    }
    export.wait().unwrap();
    // The export may finish before the signal arrives, and then its file is whole.
    if !entries().is_empty() {
        assert_eq!(entries(), ["a.obj"]);
        assert_eq!(run(&here, "inspect a.obj --json").ok().json()["totals"]["real"], 2 * 700 * 699);
    }
}
