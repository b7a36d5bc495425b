//! Files that a release wrote. Every later release must open them as the same buffers, so they
//! never change.

use crate::{meshes, meshes_in, run};

const V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");
const V2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2");
const V3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v3");

#[test]
fn a_buffers_file_of_each_version_opens_whole() {
    for version in [V1, V2] {
        assert_eq!(meshes(version, "buffers.json"), meshes_in(format!("{version}/buffers.json")));
    }
}

#[test]
fn a_document_of_each_version_opens_whole() {
    for version in [V1, V2] {
        assert_eq!(
            meshes(version, "document.stripscope"),
            meshes_in(format!("{version}/document.expected.json"))
        );
        assert_eq!(run(version, "inspect document.stripscope --json").ok().json()["api"], "vulkan");
    }
}

#[test]
fn a_version_1_document_is_the_same_once_saved_again() {
    let here = crate::folder();
    for name in ["document", "edited"] {
        let saved = here.path().join("saved.stripscope");
        stripscope::Model::open(format!("{V1}/{name}.stripscope")).unwrap().export(saved).unwrap();
        assert_eq!(meshes(&here, "saved.stripscope"), meshes(V1, &format!("{name}.stripscope")));
    }
}

/// Version 1 numbered a CSV's vertices otherwise, and its layouts did not record where a draw came
/// from.
#[test]
fn a_version_1_document_s_edits_mean_what_they_meant() {
    let (now, then) =
        (meshes(V1, "edited.stripscope"), meshes_in(format!("{V1}/edited.expected.json")));
    for pointer in ["/0/positions", "/0/draws", "/1/positions", "/1/draws/0/indices"] {
        assert_eq!(now.pointer(pointer).unwrap(), then.pointer(pointer).unwrap(), "{pointer}");
    }
}

#[test]
fn a_raw_export_of_each_version_opens_whole() {
    assert_eq!(meshes(V1, "pyramid.bin"), meshes(V1, "pyramid"));
    assert_eq!(meshes(V3, "console.bin"), meshes_in(format!("{V3}/console.expected.json")));
    let (raw, buffers) = (meshes(V2, "packed.bin"), meshes(V2, "buffers.json"));
    for pointer in
        ["/0/formats", "/0/positions", "/0/normals", "/0/uvs", "/0/id", "/0/draws/0/indices"]
    {
        assert_eq!(raw.pointer(pointer).unwrap(), buffers.pointer(pointer).unwrap(), "{pointer}");
    }
}

#[test]
fn a_document_s_code_and_pasted_arrays_open_as_they_were_saved() {
    assert_eq!(meshes(V2, "code.stripscope"), meshes_in(format!("{V2}/code.expected.json")));
}

#[test]
fn a_document_s_frame_opens_as_it_was_captured() {
    let report = run(V2, "inspect frame.stripscope --json").ok().json();
    assert_eq!(report["totals"]["triangles"], 1672);
    assert_eq!(report["findings"][0]["code"], "wrong-stride");
    let second = &meshes(V2, "frame.stripscope")[1];
    assert_eq!(second["positions"][144], serde_json::json!([0.0, 5.0, 0.0]));
    assert_eq!(second["draws"][0]["base_vertex"], 144);
}
