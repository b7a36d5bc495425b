//! Files of several meshes: the Meshes, Layouts and Diff tabs, and the export dialog.

use std::path::{Path, PathBuf};

use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::Window;
use crate::analysis::diff::Mark;
use crate::gui::command::Command;
use crate::gui::dialogs::Purpose;
use crate::gui::dock::Tab;
use crate::gui::state::Action;
use crate::{Layout, LayoutOptions, Model};

/// A buffers file of a ball with degenerates, a box with hard edges and a ring with stitches.
fn toys(folder: &Path) -> PathBuf {
    let path = folder.join("toys.json");
    let mesh = |(name, shape): (&str, &str)| {
        Model::open(shape).unwrap().export(&path).unwrap();
        let mut file: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        file["meshes"][0]["name"] = json!(name);
        file["meshes"][0].take()
    };
    let meshes =
        [("Ball", "sphere:slices=3,layers=2"), ("Box", "cube"), ("Ring", "torus")].map(mesh);
    std::fs::write(&path, json!({"version": 1, "meshes": meshes}).to_string()).unwrap();
    path
}

impl Window {
    /// The rows of the Meshes tab, from the top.
    fn listed(&self) -> Vec<String> {
        let names = ["Ball", "Box", "Ring"].into_iter();
        let tick =
            |name| Some((self.0.query_by_label(&format!("Show {name}"))?.rect().top(), name));
        let mut rows = Vec::from_iter(names.filter_map(tick));
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.into_iter().map(|(_, name)| name.into()).collect()
    }

    fn drawn_meshes(&self) -> Vec<&str> {
        let shown = self.state().pictured().meshes().filter(|view| view.mesh.vertices.len() > 0);
        shown.map(|view| view.mesh.name.as_str()).collect()
    }
}

#[test]
fn meshes_are_sorted_searched_and_explained() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(toys(folder.path()));
    assert_eq!(window.listed(), ["Ball", "Box", "Ring"]);
    window.click("Per position");
    assert_eq!(window.listed(), ["Box", "Ball", "Ring"]);
    window.click("Box");
    assert!(window.shows("Box: 24 vertices at 8 positions. 16 are copies"));
    window.fill("Find a mesh", "rIN");
    assert_eq!(window.listed(), ["Ring"]);
}

#[test]
fn a_mesh_is_isolated_hidden_and_exported_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(toys(folder.path()));
    window.run(Command::Isolate);
    window.click("Box");
    assert_eq!(window.drawn_meshes(), ["Box"]);
    window.run(Command::Hide);
    assert_eq!(window.drawn_meshes(), ["Ball", "Ring"]);
    assert!(!window.state().session.is_unsaved());

    window.click(Command::ExportAlone.label());
    let shown = window.0.get_by_label_contains(" bytes").value().unwrap();
    window.click("Export");
    let written = folder.path().join("Box.glb");
    assert_eq!(Model::open(&written).unwrap().totals().real, 12);
    assert_eq!(shown.replace(',', ""), format!("{} bytes", written.metadata().unwrap().len()));
}

#[test]
fn the_next_degenerate_may_be_in_another_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(toys(folder.path()));
    window.click("Box");
    window.run(Command::NextDegenerate);
    assert_eq!(window.state().mesh_label(), "Ring");
    window.run(Command::PreviousDegenerate);
    assert_eq!(window.state().mesh_label(), "Ball");
}

#[test]
fn a_table_takes_the_whole_window_and_gives_it_back() {
    let mut window = Window::open("cube");
    window.run(Command::EnlargeTables);
    assert!(window.shows("Findings") && !window.shows("Strip vs list"));
    window.run(Command::ShowLayouts);
    assert!(window.shows("For a current GPU") && !window.shows("Findings"));
    window.run(Command::Deselect);
    assert!(window.shows("Strip vs list"));
}

#[test]
fn the_export_dialog_offers_the_layout_that_makes_the_smaller_file() {
    let mut window = Window::open("cube");
    window.apply(window.state().laying_out(LayoutOptions::new(Layout::StripRestart)));
    window.run(Command::Export);
    window.click("Use a stitched strip");
    assert!(!window.shows("it takes") && !window.shows("Restarts use"));
}

#[test]
fn a_file_that_changes_is_compared_with_what_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flag.obj");
    let write = |faces: &str| {
        std::fs::write(&path, format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n{faces}")).unwrap()
    };
    write("f 1 2 3\n");
    let mut window = Window::open(&path);
    write("f 1 2 3\nf 3 2 4\n");
    window.until(|window| window.state().versions.compared().is_some());
    assert!(window.shows("Reloaded. Triangles differ: 1 added; 1 the same."));
    assert!(window.state().diff_picture().is_none(), "it does not come forward by itself");
    window.click("Diff");
    assert_eq!(window.state().diff_picture().unwrap().totals().real, 2);

    window.apply(Action::Chose(Purpose::Diff, "cube".into()));
    let triangles = window.state().versions.compared().unwrap().diff.difference.triangles;
    assert_eq!([Mark::Removed, Mark::Added].map(|mark| triangles.of(mark)), [12, 2]);
    window.click(Command::EndDiff.label());
    assert_eq!(window.state().shown_tab(), Some(Tab::Ribbon));
}

#[test]
fn a_repair_shows_against_the_unedited_source() {
    let mut window = Window::open("example:missing-stitch");
    window.run(Command::MendAll);
    window.apply(Command::DiffSource.into());
    assert!(window.shows("Triangles differ: 2 removed; 8 the same."));
}

#[test]
fn an_export_is_diffed_against_its_source_and_sets_the_next_one_s_format() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on_cube_at(&folder.path().join("cube.glb"));
    window.run(Command::Export);
    window.enter("Export file", &folder.path().join("out.stl").display().to_string());
    window.click("Diff it against the source");
    assert!(window.shows("First: cube.glb as read. Second: out.stl."));
    assert!(window.state().versions.compared().unwrap().diff.difference.loses_or_changes());
    window.run(Command::Export);
    assert!(window.shows("Left out of the STL"));
}
