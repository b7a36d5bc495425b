//! Examples, and documents saved and opened again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::dvec3;

use super::*;
use crate::document::{Part, Pattern, Placement, Source, TextureChoice};
use crate::inspection::MeshView;
use crate::layout::Layout;
use crate::mesh::{DrawId, Mesh, MeshId, Slot};
use crate::named::Named;
use crate::progress::Progress;
use crate::testing::shape;
use crate::{Model, Severity, examples};

fn meshes(model: &Model) -> String {
    // As text, so that a NaN equals itself.
    let plain = |view: &Arc<MeshView>| format!("{:?}", view.mesh);
    model.inspection.meshes().map(plain).collect()
}

fn rebuilt(model: Model) -> Model {
    Model::build(model.opened, None, &Progress::default()).unwrap()
}

#[test]
fn each_example_shows_its_finding_and_every_error_has_an_example() {
    for example in examples::all() {
        let mut model = Model::open(format!("example:{}", example.name)).unwrap();
        let codes = Vec::from_iter(model.findings().iter().map(|finding| finding.code));
        let errors =
            Vec::from_iter(codes.iter().copied().filter(|code| code.severity() == Severity::Error));
        assert_eq!(
            errors,
            Vec::from_iter(example.shows.filter(|code| code.severity() == Severity::Error)),
            "{}",
            example.name
        );
        assert!(example.shows.is_none_or(|code| codes.contains(&code)), "{}", example.name);
        // Only a change to the code mends that, which `analysis::source` tests.
        if example.shows == Some(Code::StorePastEnd) {
            continue;
        }
        assert_eq!(model.mend().unwrap().len(), errors.len());
        assert!(
            model.findings().iter().all(|finding| finding.severity != Severity::Error),
            "{}",
            example.name
        );
    }
    let of_buffers = Code::ALL
        .iter()
        .filter(|code| code.severity() == Severity::Error && **code != Code::ApiRejects);
    of_buffers.for_each(|&code| {
        assert!(examples::all().any(|example| example.shows == Some(code)), "{code}")
    });
}

#[test]
fn every_example_is_saved_and_opened_with_the_same_buffers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.stripscope");
    for example in examples::all().filter(|example| example.name != "terrain-16-bit") {
        let mut model = Model::open(format!("example:{}", example.name)).unwrap();
        model.mend().unwrap();
        model.lay_out(LayoutOptions::new(Layout::StripRestart)).unwrap();
        model.export(&path).unwrap();
        let back = Model::open(&path).unwrap();
        assert_eq!(
            (meshes(&back), back.opened.view),
            (meshes(&model), model.opened.view),
            "{}",
            example.name
        );
    }
}

/// A document in `folder/work` with a shape, and an edited file from `folder/meshes`.
fn saved_scene(folder: &Path) -> (Model, PathBuf) {
    let file = folder.join("meshes/cube.ply");
    let path = folder.join("work/scene.stripscope");
    [&file, &path].iter().for_each(|path| std::fs::create_dir_all(path.parent().unwrap()).unwrap());
    Model::open("cube").unwrap().export(&file).unwrap();
    let mut model = Model::open(&file).unwrap();
    let parts = &mut model.opened.document.parts;
    let shown = &model.inspection.parts[0];
    shown.edit(
        &mut parts[0],
        MeshId(0),
        "Edit",
        shown.meshes[0].mesh.replacing(DrawId(0), Slot(2), vec![7]),
    );
    let placement = Placement { scale: dvec3(-1.0, 2.0, 1.0), ..Placement::default() };
    parts.push(Part {
        placement,
        texture: TextureChoice::Pattern(Pattern::Brass),
        ..Part::new(Source::parse("cone".as_ref()).unwrap())
    });
    let model = rebuilt(model);
    model.export(&path).unwrap();
    (model, path)
}

#[test]
fn a_document_moves_with_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let (model, _) = saved_scene(&folder.path().join("old"));
    std::fs::rename(folder.path().join("old"), folder.path().join("new")).unwrap();
    let back = Model::open(folder.path().join("new/work/scene.stripscope")).unwrap();
    assert_eq!(
        (meshes(&back), &back.opened.document.parts[1]),
        (meshes(&model), &model.opened.document.parts[1])
    );
    assert!(back.opened.warnings.is_empty());
}

#[test]
fn a_changed_or_missing_file_is_reported_and_the_rest_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = saved_scene(folder.path()).1;
    let file = folder.path().join("meshes/cube.ply");
    Model::open("sphere").unwrap().export(&file).unwrap();
    assert!(Model::open(&path).unwrap().opened.warnings[0].contains("cube.ply has changed"));
    std::fs::remove_file(file).unwrap();
    let back = Model::open(&path).unwrap();
    assert!(back.inspection.problems().any(|problem| problem.to_string().contains("cube.ply")));
    assert_eq!(back.totals(), Model::open("cone").unwrap().totals());
}

#[test]
fn a_newer_document_is_refused_by_its_number() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("future.stripscope");
    std::fs::write(&path, r#"{"parts": "anything", "version": 7}"#).unwrap();
    assert!(Model::open(path).err().unwrap().to_string().contains("this is version 7"));
}

#[test]
fn an_edit_on_a_layout_keeps_that_layout_s_slots() {
    let mut model = Model::open("terrain:rows=3,cols=3").unwrap();
    model.lay_out(LayoutOptions::new(Layout::Strip)).unwrap();
    let shown = model.inspection.parts[0].clone();
    let mesh = &shown.meshes[0].mesh;
    shown.edit(
        &mut model.opened.document.parts[0],
        MeshId(0),
        "Delete",
        mesh.replacing(DrawId(0), Slot(0), Vec::new()),
    );
    assert_eq!(
        rebuilt(model).inspection.parts[0].meshes[0].mesh.buffers[0].values,
        mesh.buffers[0].values[1..]
    );
}

#[test]
#[cfg(feature = "gui")]
fn many_small_meshes_are_drawn_as_one_batch() {
    let transforms =
        (0..500).map(|x| glam::Mat4::from_translation(glam::Vec3::X * x as f32)).collect();
    let source = Source::of_mesh(Mesh { transforms, ..shape("pyramid") });
    let model = Model::build(Opened::of(source), None, &Progress::default()).unwrap();
    let [batch] = crate::render::batches(&model.inspection.parts[0]) else {
        panic!("more than one batch")
    };
    assert_eq!((batch.census.totals.real, batch.census.bounds), (3000, model.inspection.bounds()));
}

#[test]
fn an_image_is_guarded_and_watched_like_a_mesh_file() {
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("skin.png");
    let path = folder.path().join("work.stripscope");
    std::fs::write(&image, examples::paint(Pattern::Brass).bytes).unwrap();
    let mut model = Model::open("cube").unwrap();
    model.opened.document.parts[0].texture = TextureChoice::File(image.clone());
    let model = rebuilt(model);
    assert!(model.guard_sources(&image).is_err());
    model.export(&path).unwrap();
    std::fs::write(&image, examples::paint(Pattern::Checker).bytes).unwrap();
    assert!(Model::open(&path).unwrap().opened.warnings[0].contains("skin.png has changed"));
}
