//! What points out a whole mesh, a diff's differences, the world's axes and the back of a face.

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, vec2};
use glam::DVec3;

use super::overlay::{outline, ring_if_tiny};
use super::screen::Screen;
use super::tags::tag;
use crate::analysis::diff::Mark;
use crate::document::Mode;
use crate::gui::selection::{Focus, Pick, Target};
use crate::gui::state::State;
use crate::gui::theme::{Colours, MONO, rgb};
use crate::gui::versions::PICTURED;
use crate::mesh::{MeshId, TriangleId};
use crate::render::{Colouring, palette};

/// More differences than this are seen without help.
const MOST_OUTLINED: usize = 300;

/// The chosen mesh's name, above it.
pub fn name(painter: &Painter, colours: &Colours, screen: &Screen, state: &State) {
    let Some(placed) = screen.placed(state.focus()) else { return };
    let corners = placed.view.census.bounds.corners().map(|corner| placed.project(corner.into()));
    let Some(corners) = corners.into_iter().collect::<Option<Vec<_>>>() else { return };
    let place = within_margin(screen.rect, Rect::from_points(&corners).center_top());
    tag(painter, colours, place, Align2::CENTER_BOTTOM, &state.mesh_label(), colours.accent());
}

/// The nearest point that leaves room for a name, or the middle where the view is too small.
fn within_margin(rect: Rect, point: Pos2) -> Pos2 {
    let (inside, middle) = (rect.shrink2(vec2(80.0, 30.0)), rect.center());
    point.clamp(inside.min.min(middle), inside.max.max(middle))
}

/// Outlines them through whatever is in front, and rings those that are too small to see.
pub fn differences(painter: &Painter, screen: &Screen) {
    for (nth, mark) in PICTURED.into_iter().enumerate().filter(|(_, mark)| *mark != Mark::Same) {
        let focus = Focus { mesh: MeshId::new(nth), ..Focus::default() };
        let Some(placed) = screen.placed(focus) else { continue };
        let count = placed.view.census.kinds.len();
        if count > MOST_OUTLINED {
            continue;
        }
        let stroke = Stroke::new(1.5, rgb(palette::of_mark(mark)));
        for triangle in (0..count).map(TriangleId::new) {
            let points = placed.points(triangle);
            outline(painter, &points, stroke);
            ring_if_tiny(painter, &points, 9.0, stroke);
        }
    }
}

/// The world's axes, turning with the camera.
pub fn axes(painter: &Painter, screen: &Screen) {
    let origin = screen.rect.right_bottom() - vec2(42.0, 42.0);
    let seen = DVec3::AXES
        .map(|axis| screen.lens.view_from_world.transform_vector3(axis).normalize_or_zero());
    let mut back_to_front = [0, 1, 2];
    back_to_front.sort_by(|&a, &b| seen[a].z.total_cmp(&seen[b].z));
    for axis in back_to_front {
        let end = origin + vec2(seen[axis].x as f32, -seen[axis].y as f32) * 26.0;
        let (name, colour) = (["x", "y", "z"][axis], rgb(palette::AXES[axis]));
        painter.line_segment([origin, end], (1.6, colour));
        painter.circle_filled(end, 7.0, colour);
        painter.text(end - vec2(0.0, 1.0), Align2::CENTER_CENTER, name, MONO, Color32::BLACK);
    }
}

/// Why the face under the pointer is red, if it is.
pub fn about_back_face(screen: &Screen, target: Target) -> Option<String> {
    let (Pick::Triangle(triangle), style) = (target.pick?, screen.shot.style) else { return None };
    let placed = screen.placed(target.focus)?;
    let mesh = &placed.view.mesh;
    let material =
        screen.shot.inspection.material(target.focus.part, mesh, mesh.draw(target.focus.draw));
    let has_two_sides =
        style.colouring == Colouring::Surface && material.is_some_and(|own| own.double_sided);
    if style.mode == Mode::Wireframe || has_two_sides || placed.shows_front(triangle)? {
        return None;
    }
    let [seen, front] = if style.clockwise {
        ["counter-clockwise", "clockwise"]
    } else {
        ["clockwise", "counter-clockwise"]
    };
    Some(format!(
        "Red is the back of a triangle. From here its corners run {seen}, and a front's run {front}, \
         so a GPU that culls would not draw it. You are looking through an opening, or it is wound \
         the wrong way."
    ))
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_name_has_a_place_in_a_view_smaller_than_its_margins() {
        let place = |far| within_margin(Rect::from_min_max(Pos2::ZERO, far), Pos2::ZERO);
        assert_eq!(place(pos2(400.0, 300.0)), pos2(80.0, 30.0));
        assert_eq!(place(pos2(100.0, 40.0)), pos2(50.0, 20.0));
    }
}
