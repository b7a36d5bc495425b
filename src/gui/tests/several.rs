//! Files that are dropped on the window together.

use std::path::PathBuf;
use std::sync::Arc;

use super::*;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

/// Drops all that is in a folder, by name.
fn dropping(folder: &Path) -> Window {
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let mut window = Window::open("cube");
    for path in paths {
        window.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    }
    window.settle();
    window
}

fn part_names(window: &Window) -> Vec<&str> {
    window.state().session.document().parts.iter().map(|part| &*part.name).collect()
}

#[test]
fn files_open_as_parts_and_those_that_they_read_do_not() {
    let folder = tempfile::tempdir().unwrap();
    let obj = "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    std::fs::write(folder.path().join("a.obj"), obj).unwrap();
    std::fs::write(folder.path().join("a.mtl"), "newmtl red\nKd 1 0 0\n").unwrap();
    Model::open("cube").unwrap().export(folder.path().join("b.bin")).unwrap();
    std::fs::write(folder.path().join("c.ply"), "not a mesh").unwrap();
    assert!(folder.path().join("b.bin.json").exists());

    let window = dropping(folder.path());
    assert_eq!(part_names(&window), ["a.obj", "b.bin"]);
    assert_eq!(window.state().session.title, "a.obj and 1 more file");
    let [banner] = &window.state().banners[..] else { panic!("{:?}", window.state().banners) };
    let left_out = Vec::from_iter(banner.text.lines().filter(|line| line.starts_with("Left out")));
    assert!(matches!(left_out[..], [only] if only.contains("c.ply")), "{}", banner.text);
}

#[test]
fn tiles_keep_their_places_and_overlapping_files_do_not() {
    let tile = |x: i32| format!("v {x} 0 0\nv {} 0 0\nv {x} 1 0\nf 1 2 3\n", x + 1);
    for (second, is_moved) in [(1, false), (0, true)] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.obj"), tile(0)).unwrap();
        std::fs::write(folder.path().join("b.obj"), tile(second)).unwrap();
        let window = dropping(folder.path());
        let shift = window.state().session.document().parts[1].placement.translation.x;
        assert!(if is_moved { shift > 1.0 } else { shift == 0.0 }, "{shift}");
        assert_eq!(window.shows("moved into a row"), is_moved);
    }
}

#[test]
fn when_no_file_opens_the_document_stays() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.ply", "b.xyz"] {
        std::fs::write(folder.path().join(name), "not a mesh").unwrap();
    }
    let window = dropping(folder.path());
    assert_eq!(part_names(&window), ["Cube"]);
    assert!(window.shows("a.ply") && window.shows("b.xyz"));
}
