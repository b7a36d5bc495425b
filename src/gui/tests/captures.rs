//! A capture's draws, from a document that holds them.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::document::Source;
use crate::formats::capture::PositionChoice;
use crate::gui::command::Command;
use crate::gui::state::Action;
use crate::mesh::{MeshId, PartId};

const FRAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2/frame.stripscope");

impl Window {
    fn pictured_draws(&self) -> Vec<&str> {
        let shown = self.state().pictured().meshes().filter(|view| view.drawn.is_some());
        shown.map(|view| view.mesh.name.as_str()).collect()
    }

    fn top_of(&self, label: &str) -> f32 {
        self.0.get_all_by_label(label).last().unwrap().rect().top()
    }
}

#[test]
fn the_worst_draw_shows_alone_and_leads_the_table() {
    const WORST: &str = "EID 14 glDrawElements (Wrong stride)";
    const FIRST: &str = "EID 6 glDrawElements (Strip)";
    let mut window = Window::open(FRAME);
    assert_eq!(window.pictured_draws(), [WORST]);
    assert!(window.shows("8 of 10 draws shown") && window.shows("With a stride of 24"));
    assert!(window.top_of(WORST) < window.top_of(FIRST));

    window.apply(Action::Preview(Some(0)));
    let after = window.state().preview.after.clone().unwrap();
    assert_eq!((after.totals().draws, after.totals().real), (1, 242));
    window.apply(Action::Preview(None));

    window.run(Command::Isolate);
    assert!(window.shows("one shows at a time") && window.pictured_draws() == [WORST]);
    window.click(FIRST);
    assert_eq!(window.pictured_draws(), [FIRST]);
    // Its buffer also holds the next draw's hills, which stand 5 higher.
    assert!(window.state().bounds().max.y < 2.0);
}

#[test]
fn another_position_drops_only_the_edits_of_draws_that_get_it() {
    let mut window = Window::open(FRAME);
    window.run(Command::MendAll);
    assert_eq!((window.state().part().changes.len(), window.totals().out_of_range), (2, 0));
    window.apply(Action::ChooseMesh(PartId(0), MeshId(0)));
    window.click("Position input");
    window.0.get_by_role_and_label(Role::Button, "a_texcoord").click();
    window.settle();
    assert_eq!(window.state().bounds().max.to_array(), [1.0, 1.0, 0.0]);
    assert!(window.shows("without your 2 edits"));
    window.run(Command::Undo);

    let elsewhere = window.state().changing("Position", |part| {
        if let Source::Capture(capture) = &mut part.source {
            let (name, among) = ("other".into(), Some(vec!["other".into()]));
            capture.positions.push(PositionChoice { name, among });
        }
    });
    window.apply(elsewhere);
    assert_eq!(window.state().part().changes.len(), 2);
}
