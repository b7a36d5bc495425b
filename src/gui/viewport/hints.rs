//! Words over the picture: why it is empty or partial, and what its colours mean.

use std::collections::BTreeSet;

use egui::{Align2, Rect, Ui};

use super::tags::{edge_tag, key};
use crate::gui::canvas::notice;
use crate::gui::command::Command;
use crate::gui::state::State;
use crate::gui::theme::Colours;
use crate::gui::versions::PICTURED;
use crate::named::Named;
use crate::render::Colouring;
use crate::render::palette::{self, MISSES, Rgb, SeamKind, ramp};
use crate::words::{counted, grouped, printable};

pub fn show(ui: &Ui, rect: Rect, state: &State) {
    let (colours, inspection) = (Colours::of(ui), &state.session.inspection);
    let tag = |side, text: &str, colour| edge_tag(ui.painter(), colours, rect, side, text, colour);
    let placed = || inspection.visible().filter(|(.., view)| view.mesh.vertices.has_positions());
    if inspection.visible().next().is_none() {
        let text = match state.built().and_then(|built| built.capture.as_ref()) {
            Some(capture) if capture.drawn.is_empty() => printable(&capture.unopened.join(" ")),
            _ if state.refusal().is_some() => {
                "The code gives no mesh yet. The Code tab says why.".into()
            }
            _ => "No mesh is visible. The outline lists the parts.".into(),
        };
        notice(ui, rect, &text, colours.backdrop());
    } else if placed().next().is_none() {
        notice(
            ui,
            rect,
            "These indices came without positions, so there is nothing to draw here. The tables, \
             the ribbon and the findings work on the indices alone.",
            colours.backdrop(),
        );
    } else if let Some(step) = state.step() {
        let text = format!("Drawn up to triangle {}. Esc shows all.", grouped(step.last));
        tag(Align2::RIGHT_TOP, &text, colours.text);
    }
    if state.diff_picture().is_some() {
        let steps = PICTURED.map(|mark| (palette::of_mark(mark), mark.label()));
        return key(ui.painter(), colours, rect, "Triangles", &steps);
    }
    if let Some(text) = absent_meshes(ui, state).filter(|_| state.preview.finding().is_none()) {
        tag(Align2::LEFT_TOP, &text, colours.text);
    }
    if state.look.style.is_mismatched() && !inspection.is_wound_in_reverse() {
        let text = "The front face and the view's handedness disagree, so fronts count as backs.";
        tag(Align2::LEFT_BOTTOM, text, ui.visuals().warn_fg_color);
    } else if let Some((title, steps)) = key_of(state) {
        key(ui.painter(), colours, rect, title, &steps);
    }
}

fn absent_meshes(ui: &Ui, state: &State) -> Option<String> {
    let hidden = state.visibility.hidden_count();
    if state.session.inspection.has_capture() {
        state.view().map(|_| state.mesh_label())
    } else if state.visibility.is_isolating {
        let keys = Command::Isolate.keys(ui.ctx());
        Some(format!("Only {}. Press {keys} to show the others.", state.mesh_label()))
    } else if hidden > 0 {
        let keys = Command::ShowAll.keys(ui.ctx());
        Some(format!("Hidden: {}. Press {keys} to show all.", counted(hidden, "mesh")))
    } else {
        None
    }
}

/// What the picture's colours stand for, where they are a scale.
fn key_of(state: &State) -> Option<(&'static str, Vec<(Rgb, &'static str)>)> {
    /// In each mesh, enough to meet every kind that is not rare.
    const SAMPLED_SEAMS: usize = 4000;
    if state.look.style.seams && state.session.has_seams() {
        let shown = state.shown.inspection.visible().filter(|(.., view)| view.has_found_seams());
        let seams = shown.flat_map(|(.., view)| {
            view.seams().iter().step_by(view.seams().len().div_ceil(SAMPLED_SEAMS).max(1))
        });
        let kinds = BTreeSet::from_iter(seams.map(|seam| SeamKind::of(seam.causes)));
        let title = if kinds.is_empty() { "No edge is a seam" } else { "Split by" };
        let steps = kinds.into_iter().map(|kind| (kind.colour(), kind.label()));
        return Some((title, steps.collect()));
    }
    match state.look.style.colouring {
        Colouring::CacheMiss => {
            Some(("Vertices transformed", MISSES.into_iter().zip(["0", "1", "2", "3"]).collect()))
        }
        Colouring::Order => {
            Some(("Drawn", vec![(ramp(0.0), "first"), (ramp(0.5), "midway"), (ramp(1.0), "last")]))
        }
        _ => None,
    }
}
