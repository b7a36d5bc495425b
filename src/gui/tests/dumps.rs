//! A file that nothing describes: its declaration, its bytes and its scan.

use std::path::PathBuf;

use super::*;
use crate::formats::raw::packing::Packing;
use crate::formats::raw::tests::round_trip::packed;
use crate::formats::raw::{Buffer, RawDump};
use crate::gui::dock::Tab;
use crate::mesh::{Topology, VertexId};
use crate::testing::drawn;

const HEADER: usize = 300;

/// A file with a header, then big-endian strips with a table of their lengths. Returns it with
/// the model in it, and their declaration without the header.
fn console_file(folder: &Path) -> (PathBuf, Model, RawDump) {
    let mut model = Model::open("torus:slices=24,layers=12").unwrap();
    model
        .lay_out(LayoutOptions {
            layout: Layout::Strips,
            max_strip: Some(40),
            ..Default::default()
        })
        .unwrap();
    let vertex = "position=sint16x3/4096,uv=sint16x2/4096@8,byte_order=big,lengths=u16";
    let (aside, path) = (folder.join("aside.bin"), folder.join("hero.mdl"));
    let dump = packed(&model, &Packing::parse(vertex).unwrap(), &aside);
    let mut rng = fastrand::Rng::with_seed(1);
    let header = Vec::from_iter((0..HEADER).map(|_| rng.u8(..)));
    std::fs::write(&path, [header, std::fs::read(aside).unwrap()].concat()).unwrap();
    (path, model, dump)
}

impl Window {
    fn dump(&self) -> &RawDump {
        self.state().part().source.dump().unwrap()
    }

    fn draws(&self, model: &Model) -> bool {
        drawn(&self.state().view().unwrap().mesh)
            == drawn(&model.inspection.meshes().next().unwrap().mesh)
    }
}

#[test]
fn an_unknown_file_is_scanned_and_exported_with_its_uvs() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model, _) = console_file(folder.path());
    let mut window = Window::open(&path);
    assert!(window.shows("hero.mdl is in no format"));
    window.click("Scan it for meshes");
    assert!(window.shows("Found 1 mesh.") && window.draws(&model));

    let glb = folder.path().join("hero.glb");
    window.run(Command::Export);
    window.enter("Export file", glb.to_str().unwrap());
    let exported = Model::open(glb).unwrap();
    let [ours, theirs] =
        [&exported, &model].map(|own| own.inspection.meshes().next().unwrap().mesh.clone());
    let uvs = ours.vertices.uvs().unwrap().iter().zip(theirs.vertices.uvs().unwrap());
    assert!(drawn(&ours) == drawn(&theirs) && uvs.into_iter().all(|(a, b)| a.distance(*b) < 1e-3));

    window.run(Command::Undo);
    assert_eq!(window.dump().topology, Topology::Points);
}

#[test]
fn a_declaration_is_made_by_hand_from_the_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model, truth) = console_file(folder.path());
    let mut window = Window::open(&path);
    window.click("Open as a dump");
    assert_eq!((window.state().shown_tab(), window.totals().triangles), (Some(Tab::Bytes), 0));

    window.enter("Format of position", "sint16x1");
    assert!(window.shows("so it cannot be sint16"));
    window.enter("Format of position", "sint16x3/4096");
    window.click("Offsets and counts in hex");
    window.enter("Stride of vertices", "c");
    for label in ["Byte order", "Big-endian"] {
        window.click(label);
    }
    let labels = ["The vertices", "The indices", "A table of strip lengths"];
    for (label, (_, offset)) in labels.into_iter().zip(truth.starts()) {
        window.enter("Go to byte", &format!("{:x}", HEADER + offset));
        window.click("Start here");
        window.click(label);
    }
    assert!(window.draws(&model), "{}", window.dump());

    window.enter("Go to byte", &format!("{:x}", HEADER + 5 * 12 + 8));
    assert!(window.shows("Vertex 5, in no attribute"));
    window.click("Add an attribute");
    window.click("uv");
    assert!(window.dump().to_string().contains("uv=snorm16x2@8") && window.shows("Vertex 5, uv"));

    let target = window.state().target();
    window.apply(Action::Select(target.with(Pick::Vertex(VertexId(7)))));
    assert!(
        window.shows("Vertex 7, position") && window.shows(&format!("Byte {}", HEADER + 7 * 12))
    );
    window.apply(Action::Select(target.with(Pick::Slot(Slot(3)))));
    assert!(window.shows("Slot 3"));
}

#[test]
fn a_declaration_that_cannot_be_read_keeps_the_last_mesh_and_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let (.., dump) = console_file(folder.path());
    let mut window = Window::open(dump.to_string());
    let totals = window.totals();
    window.enter("Offset of vertices", "9999999");
    assert!(window.shows("is past the file's") && window.totals() == totals);
    assert_eq!(window.dump().declaration.streams[0].offset, 9_999_999);
    window.enter("Offset of vertices", "0");
    window.enter("Stride of vertices", "14");
    window.run(Command::MendAll);
    assert_eq!(window.dump().declaration.streams[0].stride, Some(12));
}

#[test]
fn each_part_has_its_own_declaration_and_a_document_keeps_them() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _, dump) = console_file(folder.path());
    let mut window = Window::open(dump.to_string());
    window.apply(Action::Chose(Purpose::AddPart, path.clone()));
    window.apply(Action::Chose(Purpose::DumpFile(Buffer::Indices), path));
    let saved = folder.path().join("two.stripscope");
    window.apply(Action::Save { path: Some(saved.clone()), then: None });
    let sources = |parts: &[crate::document::Part]| {
        Vec::from_iter(
            parts.iter().map(|part| part.source.with_paths(|own| own.file_name().unwrap().into())),
        )
    };
    let again = Model::open(saved).unwrap().opened.document.parts;
    assert_eq!(sources(&again), sources(&window.state().session.document().parts));
    assert!(again.len() == 2 && again[0].source != again[1].source);
}

#[test]
fn the_export_dialog_packs_as_declared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cube.bin");
    let mut window = Window::open("cube");
    window.run(Command::Export);
    window.fill("Export file", path.to_str().unwrap());
    for label in
        ["Vertex picker", "Packed as declared", "Remove normal", "Formats for uv", "unorm8x2"]
    {
        window.click(label);
    }
    window.enter("Format of position", "sint16x3*0.3");
    assert!(window.shows("Largest rounding error: 0.1 in positions"));
    window.enter("Format of position", "sint16x3/256");
    window.click("Export");
    let report = Model::open(&path).unwrap();
    let attributes = report.inspection.meshes().next().unwrap().mesh.vertices.attributes().to_vec();
    assert_eq!(
        Vec::from_iter(attributes.iter().map(|own| (own.format.to_string(), own.place().2))),
        [("sint16x3/256".into(), 8), ("unorm8x2".into(), 8)]
    );
}
