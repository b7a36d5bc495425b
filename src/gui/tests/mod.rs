//! The window, driven by its labels and keys. There is no OpenGL here, so the picture is tested in
//! `tests/program`.

mod assets;
mod captures;
mod code;
mod dumps;
mod several;

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{By, Queryable};

use super::app::App;
use super::banner::Topic;
use super::command::Command;
use super::dialogs::Purpose;
use super::selection::Pick;
use super::state::{Action, State};
use crate::analysis::Totals;
use crate::mesh::{Slot, TriangleId};
use crate::{Layout, LayoutOptions, Model};

struct Window(Harness<'static, App>);

impl Window {
    fn open(source: impl AsRef<Path>) -> Self {
        Self::with_storage(source.as_ref(), None)
    }

    /// Writes a cube to `path` and opens that file.
    fn on_cube_at(path: &Path) -> Self {
        Model::open("cube").unwrap().export(path).unwrap();
        Self::open(path)
    }

    fn with_storage(source: &Path, storage: Option<&Path>) -> Self {
        let builder = Harness::builder().with_size([1280.0, 800.0]);
        let mut window =
            Self(builder.build_eframe(|creation| App::new(creation, &[source.into()], storage)));
        window.settle();
        window
    }

    /// Whether no worker runs or has an answer waiting, those of dialogs and previews included.
    fn is_idle(&self) -> bool {
        let app = self.0.state();
        app.waker.jobs.load(std::sync::atomic::Ordering::Relaxed) == 0 && !app.files.is_writing()
    }

    /// Steps until `holds` does and the window has been idle for some frames, so that no test races
    /// a worker.
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        // An event, the action that it queues and the frame that shows the result.
        const QUIET_FRAMES: usize = 4;
        let (started, mut quiet) = (Instant::now(), 0);
        while quiet < QUIET_FRAMES {
            assert!(
                started.elapsed() < Duration::from_secs(120),
                "it never happened: {:#?}",
                self.state().banners
            );
            self.0.step();
            if self.is_idle() && holds(self) {
                quiet += 1;
            } else {
                quiet = 0;
                std::thread::sleep(Duration::from_millis(5));
            }
        }
    }

    fn settle(&mut self) {
        self.until(|_| true);
    }

    fn state(&self) -> &State {
        &self.0.state().state
    }

    fn totals(&self) -> Totals {
        self.state().session.inspection.totals()
    }

    fn indices(&self) -> &[u32] {
        &self.state().view().unwrap().mesh.buffers[0].values
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// The last widget of this label is the one on top.
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn run(&mut self, command: Command) {
        let shortcut = command.shortcut().unwrap();
        self.press(shortcut.modifiers, shortcut.logical_key);
    }

    /// Replaces the text that has the keyboard.
    fn write(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    fn fill(&mut self, label: &str, text: &str) {
        self.0.get(By::new().label(label)).focus();
        self.settle();
        self.write(text);
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn apply(&mut self, action: Action) {
        self.0.state_mut().apply(action);
        self.settle();
    }

    fn has_banner(&self, topic: Topic) -> bool {
        self.state().banners.iter().any(|banner| banner.topic == topic)
    }
}

#[test]
fn a_typed_parameter_rebuilds_the_mesh_and_leaves_the_camera() {
    let mut window = Window::open("sphere:slices=4,layers=4");
    assert!(window.shows("38 triangles") && window.shows("6 with a repeated index"));
    let camera = window.state().look.camera;
    window.enter("Slices value", "7");
    assert!(window.shows("35 vertices") && window.state().look.camera == camera);
    window.enter("Slices value", "2");
    assert!(window.shows("slices must be a whole number from 3") && window.shows("35 vertices"));
    window.run(Command::Undo);
    assert!(window.shows("20 vertices"));
}

#[test]
fn the_pickers_change_shape_and_layout() {
    let mut window = Window::open("sphere");
    for label in ["Shape picker", "Pyramid", "Layout picker", "List"] {
        window.click(label);
    }
    assert!(window.shows("5 vertices") && window.shows("18 indices"));
    for label in ["Layout picker", "Strip (unindexed)"] {
        window.click(label);
    }
    assert!(window.shows("8 vertices") && window.shows("0 indices"));
}

#[test]
fn rows_keys_and_the_filter_share_one_selection() {
    let mut window = Window::open("example:stitch");
    window.click("6 2 4 stitch");
    assert!(window.shows("Index 2 is repeated so that the draw gets from run 0 to run 1"));
    window.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(window.state().target().pick, Some(Pick::Slot(Slot(7))));
    window.run(Command::NextDegenerate);
    assert_eq!(window.state().triangle(), Some(TriangleId(6)));
    window.run(Command::Previous);
    assert_eq!(window.state().step().map(|step| step.last), Some(TriangleId(5)));
    for label in ["Filter", "stitch (4)"] {
        window.click(label);
    }
    assert!(window.shows("9 3 7 stitch") && !window.shows("5 2 3 real"));
}

#[test]
fn a_far_row_is_reached_exactly() {
    let mut window = Window::open("disc:slices=20000");
    window.enter("Go to", "19,999");
    assert!(window.shows("19,999 19999 19997 real") && !window.shows("2 2 0 real"));
}

#[test]
fn pasted_arrays_are_diagnosed_previewed_mended_and_undone() {
    let mut window = Window::open("cube");
    let positions = "float v[] = {0,0,0, 1,0,0, 2,0,0, 0,1,0, 1,1,0, 2,1,0, 0,2,0, 1,2,0, 2,2,0};";
    window
        .0
        .event(Event::Paste(format!("{positions}\nWORD ix[13] = {{3,0,4,1,5,5,6,6,3,7,4,8,5}};")));
    window.until(|window| window.shows("13 indices: 3 0 4"));
    window.click("Open");
    assert!(window.shows("Run 1 starts at slot 7"));
    window.click("Preview");
    window.until(|window| window.shows("after"));
    window.click("Apply");
    assert_eq!(window.indices(), [3, 0, 4, 1, 5, 5, 5, 6, 6, 3, 7, 4, 8, 5]);
    assert!(window.shows("1 warning to look at.") && window.shows("Missing cells"));
    window.run(Command::Undo);
    assert_eq!(window.indices().len(), 13);
}

#[test]
fn a_slip_is_shown_beside_the_right_loop_and_a_list_in_threes() {
    let mut window = Window::open("example:wrong-row-step");
    assert!(window.shows("a = 16 row + column") && window.shows("a = 17 row + column"));
    for label in ["Apply", "Indices", "In threes", "Slot 4"] {
        window.click(label);
    }
    assert!(window.shows("Loop: 8 rows of 16 cells, each a, a+17, a+1, a+1, a+17, a+18"));
    assert_eq!(window.state().target().pick, Some(Pick::Slot(Slot(4))));
}

#[test]
fn a_wreck_without_an_error_opens_under_its_own_heading() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spike.obj");
    let height = |vertex: u32| if vertex == 12 { 900 } else { 0 };
    let points = (0..25).map(|v| format!("v {} {} {}\n", v % 5, height(v), v / 5));
    let firsts = (1..20).filter(|a| a % 5 != 0);
    let faces = firsts.map(|a| format!("f {a} {} {} {}\n", a + 5, a + 6, a + 1));
    std::fs::write(&path, String::from_iter(points.chain(faces))).unwrap();
    let window = Window::open(&path);
    assert!(window.shows("This mesh looks broken.") && window.shows("first vertex 12"));
}

#[test]
fn a_token_that_cannot_be_read_is_named() {
    let mut window = Window::open("cube");
    window.run(Command::Paste);
    window.write("{0, 1,\n CUT, 2}");
    window.until(|window| window.shows("Line 2: `CUT` is a name"));
}

#[test]
fn edits_apply_at_once_and_are_not_dropped_silently() {
    let mut window = Window::open("pyramid");
    window.click("2 2 0 real");
    window.run(Command::EditCell);
    window.enter("New value", "9, 2");
    assert_eq!((&window.indices()[..5], window.totals().out_of_range), (&[0, 1, 9, 2, 3][..], 3));
    window.enter("Width value", "3");
    assert!(window.shows("without your 1 edit") && window.indices().len() == 8);
    window.click("Undo");
    assert_eq!(window.indices().len(), 9);
}

#[test]
fn choosing_an_api_applies_its_restart_rule() {
    let mut window = Window::open("example:restart-mismatch");
    assert_eq!(window.totals().out_of_range, 3);
    for label in ["APIs", "WebGL 2"] {
        window.click(label);
    }
    assert!(
        window.totals().out_of_range == 0 && window.shows("gl.drawElements(gl.TRIANGLE_STRIP, 13")
    );
}

#[test]
fn the_smallest_layout_is_chosen_and_exported() {
    let mut window = Window::open("terrain");
    let folder = tempfile::tempdir().unwrap();
    for label in ["Layouts", "Hardware", "A console short of memory", "Use the best"] {
        window.click(label);
    }
    assert!(window.totals().indices < 600);
    window.run(Command::Export);
    window.fill("Export file", folder.path().join("hills.obj").to_str().unwrap());
    window.until(|window| window.shows("OBJ has no strips"));
    window.click("Export");
    assert_eq!(Model::open(folder.path().join("hills.obj")).unwrap().totals().real, 512);
}

#[test]
fn a_field_keeps_the_keyboard_when_a_row_appears_above_it() {
    let mut window = Window::open("cube");
    let folder = tempfile::tempdir().unwrap();
    window.run(Command::Export);
    window.fill("Export file", folder.path().join("cube.js").to_str().unwrap());
    assert!(window.shows("Draw calls"));
    window.0.event(Event::Text("on".into()));
    window.press(Modifiers::NONE, Key::Enter);
    window.until(|window| window.state().message.ends_with("cube.json."));
}

#[test]
fn enter_alone_exports_beside_the_source() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cube.ply");
    let mut window = Window::on_cube_at(&path);
    window.run(Command::Export);
    window.press(Modifiers::NONE, Key::Enter);
    window.until(|window| window.state().message.ends_with("cube.glb."));
    assert_eq!(Model::open(path.with_extension("glb")).unwrap().totals().real, 12);
}

#[test]
fn a_followed_file_reloads_and_a_bad_one_leaves_the_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mesh.ply");
    let mut window = Window::on_cube_at(&path);
    window.click("2 2 0 real");
    let kept = |window: &Window| (window.state().look.camera, window.state().target());
    let before = kept(&window);
    std::fs::write(&path, "ply\nformat ascii 1.0\nelement ver").unwrap();
    window.until(|window| window.shows("mesh.ply: line 3"));
    assert_eq!(window.totals().real, 12);
    Model::open("pyramid").unwrap().export(&path).unwrap();
    window.until(|window| window.totals().real == 6);
    assert!(kept(&window) == before && !window.has_banner(Topic::Failure));

    window.run(Command::DeleteIndex);
    Model::open("cube").unwrap().export(&path).unwrap();
    window.until(|window| window.has_banner(Topic::ChangedFile));
    assert_eq!(window.indices().len(), 17);
    window.click("Reload without");
    assert_eq!(window.indices().len(), 36);
}

#[test]
fn a_change_during_a_reload_does_not_bring_the_old_file_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mesh.ply");
    let mut window = Window::on_cube_at(&path);
    Model::open("pyramid").unwrap().export(&path).unwrap();
    window.0.state_mut().apply(Command::Reload.into());
    window.apply(window.state().laying_out(LayoutOptions::new(Layout::Strip)));
    assert_eq!(window.totals().real, 6);
}

#[test]
fn parts_are_added_saved_and_not_discarded_unasked() {
    let mut window = Window::open("cube");
    let folder = tempfile::tempdir().unwrap();
    for label in ["Add a part", "Cone", "Duplicate the part"] {
        window.click(label);
    }
    assert!(window.shows("Cone 2") && window.shows("Scene: 124 vertices"));
    window.run(Command::Quit);
    assert!(window.shows("Save your work?") && !window.0.state().is_quitting);
    window.click("Cancel");
    let path = folder.path().join("scene.stripscope");
    window.apply(Action::Chose(Purpose::Save(None), path.clone()));
    assert!(!window.state().session.is_unsaved());
    assert_eq!(Window::open(path).totals(), window.totals());
}

#[test]
fn unsaved_work_is_offered_back() {
    let storage = tempfile::tempdir().unwrap();
    let mut lost = Window::with_storage("sphere".as_ref(), Some(storage.path()));
    lost.enter("Slices value", "5");
    let totals = lost.totals();
    assert!(
        !Window::with_storage("cube".as_ref(), Some(storage.path())).has_banner(Topic::Recovery)
    );
    drop(lost);
    let mut window = Window::with_storage("cube".as_ref(), Some(storage.path()));
    window.click("Restore");
    assert!(window.totals() == totals && window.state().session.is_unsaved());
}

/// The harness fails on a missing glyph or a control with no name.
#[test]
fn every_command_leaves_a_working_window_on_awkward_meshes() {
    let folder = tempfile::tempdir().unwrap();
    let awkward = [
        r#""positions": [], "draws": []"#,
        r#""vertex_count": 3,
            "draws": [{"topology": "fan", "indices": [0, 1, 65535, 2, 7], "first": 9}]"#,
        r#""positions": [["NaN", 0, 0], [1, 0, 0]],
            "draws": [{"topology": "lines"}, {"topology": "strip", "indices": [0, 1, 5, 1]}]"#,
    ];
    for mesh in awkward {
        let path = folder.path().join("awkward.json");
        std::fs::write(&path, format!(r#"{{"version": 1, "meshes": [{{{mesh}}}]}}"#)).unwrap();
        let mut window = Window::open(&path);
        let opens_chooser =
            |command: &&Command| command.label().ends_with('…') || command.label() == "Save";
        for &command in Command::ALL
            .iter()
            .filter(|command| !opens_chooser(command) && **command != Command::Quit)
        {
            window.apply(command.into());
            window.0.state_mut().dialog = None;
            assert!(!window.has_banner(Topic::Failure), "{command:?} on {mesh}");
        }
    }
}

#[test]
fn stored_settings_open() {
    let settings: super::settings::Settings =
        serde_json::from_str(include_str!("../../../tests/fixtures/v1/settings.json")).unwrap();
    assert_eq!(
        (settings.theme, settings.recent.len(), settings.ribbon),
        (super::settings::Theme::Light, 1, false)
    );
}
