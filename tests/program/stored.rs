//! Files that a release wrote. Every later release must open them as the same buffers, so they never change.

use crate::{folder, run};

const V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");

/// Everything that a source holds, as the buffers format has it.
fn content(source: &str) -> serde_json::Value {
    let here = folder();
    let path = here.path().join("content.json");
    let outcome = crate::Outcome::of(crate::program(V1, &format!("convert {source} -o")).arg(&path)).ok();
    assert!(!outcome.err.contains("warning"), "{}", outcome.err);
    parsed(path)
}

fn parsed(path: impl AsRef<std::path::Path>) -> serde_json::Value {
    serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap()["meshes"].take()
}

#[test]
fn a_version_1_buffers_file_opens_whole() {
    assert_eq!(content("buffers.json"), parsed(format!("{V1}/buffers.json")));
}

#[test]
fn a_version_1_document_opens_whole() {
    assert_eq!(content("document.stripscope"), parsed(format!("{V1}/document.expected.json")));
    assert_eq!(run(V1, "inspect document.stripscope --json").ok().json()["api"], "vulkan");
}

#[test]
fn a_version_1_raw_export_opens_whole() {
    assert_eq!(content("pyramid.bin"), content("pyramid"));
}
