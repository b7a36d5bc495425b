//! The overlay of vertex numbers. Vertices at one place share a label, and labels never overlap.

use egui::{Align2, Painter, Pos2, Rect, vec2};

use super::screen::{Placed, Screen};
use super::tags::{edge_tag, tag};
use crate::gui::selection::Focus;
use crate::gui::state::State;
use crate::gui::theme::Colours;
use crate::render::Shot;

/// With more vertices in view than this, numbers would hide the mesh.
const MOST_IN_VIEW: usize = 6_000;
/// Past this many vertices, labels are found again only when the drag ends.
const MOST_WHILE_DRAGGING: usize = 200_000;
/// In one label. A pole may have hundreds.
const MOST_RANGES: usize = 4;

/// Numbers as `0–3, 8`, cut short after a few ranges.
pub fn ranges(numbers: impl IntoIterator<Item = u32>) -> String {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    let piece = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first}–{last}"),
        _ => Vec::from_iter(run.iter().map(u32::to_string)).join(", "),
    };
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b);
    let mut pieces = Vec::from_iter(runs.by_ref().take(MOST_RANGES).map(piece));
    if runs.next().is_some() {
        pieces.push("…".into());
    }
    pieces.join(", ")
}

#[derive(Default)]
pub struct Labels {
    subject: Option<(Shot, Rect, Focus)>,
    /// None where there are too many.
    labels: Option<Vec<(Pos2, String)>>,
}

impl Labels {
    pub fn show(
        &mut self,
        painter: &Painter,
        colours: &Colours,
        screen: &Screen,
        state: &State,
        is_dragging: bool,
        taken: &[Rect],
    ) {
        let placed = screen.placed(state.focus()).filter(|placed| {
            state.look.numbers
                && !(is_dragging && placed.view.mesh.vertices.len() > MOST_WHILE_DRAGGING)
        });
        let Some(placed) = placed else {
            self.subject = None;
            return;
        };
        let subject = Some((screen.shot.clone(), screen.rect, state.focus()))
            .filter(|_| placed.view.spatial().is_some());
        if subject.is_none() || subject != self.subject {
            self.subject = subject;
            self.labels = find(&placed, screen.rect);
        }
        let Some(labels) = &self.labels else {
            let text = "Zoom in to see vertex numbers";
            return edge_tag(painter, colours, screen.rect, Align2::CENTER_TOP, text, colours.text);
        };
        for (place, text) in
            labels.iter().filter(|(place, text)| is_free(plate(*place, text), taken))
        {
            tag(painter, colours, *place, Align2::CENTER_CENTER, text, colours.text);
        }
    }
}

/// About where a label of numbers lies.
pub fn plate(centre: Pos2, text: &str) -> Rect {
    Rect::from_center_size(centre, vec2(7.3 * text.chars().count() as f32 + 9.0, 18.0))
}

pub fn is_free(rect: Rect, taken: &[Rect]) -> bool {
    !taken.iter().any(|other| other.intersects(rect))
}

fn find(placed: &Placed, rect: Rect) -> Option<Vec<(Pos2, String)>> {
    let all = (0..placed.view.mesh.vertices.len() as u32)
        .filter_map(|vertex| Some((vertex, placed.vertex(vertex)?)));
    let in_view =
        Vec::from_iter(all.filter(|(_, place)| rect.contains(*place)).take(MOST_IN_VIEW + 1));
    if in_view.len() > MOST_IN_VIEW {
        return None;
    }
    let mut groups: Vec<(Pos2, Vec<u32>)> = Vec::new();
    let mut group_at = rustc_hash::FxHashMap::default();
    for (vertex, place) in in_view.into_iter().filter(|&(vertex, _)| placed.shows_vertex(vertex)) {
        // The offset keeps a cell's border away from the middle of the view, where poles often are.
        let group = *group_at
            .entry([place.x, place.y].map(|part| (part + 0.23) as i32))
            .or_insert(groups.len());
        groups.resize(groups.len().max(group + 1), (place, Vec::new()));
        let (_, vertices) = &mut groups[group];
        vertices.push(vertex);
    }
    let (mut labels, mut taken) = (Vec::new(), Vec::new());
    for (place, vertices) in groups {
        let text = ranges(vertices);
        let plate = plate(place, &text);
        if is_free(plate, &taken) {
            taken.push(plate);
            labels.push((place, text));
        }
    }
    Some(labels)
}

#[cfg(test)]
mod tests {
    #[test]
    fn coincident_vertices_share_a_short_label() {
        assert_eq!(super::ranges([3, 0, 1, 2, 2, 8, 9]), "0–3, 8, 9");
        assert_eq!(super::ranges((0..40).step_by(2)), "0, 2, 4, 6, …");
    }
}
