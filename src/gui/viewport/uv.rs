//! The chosen mesh laid flat by its uvs, over its texture.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use egui::emath::RectTransform;
use egui::{
    Align2, Color32, ColorImage, Painter, Pos2, Rect, Sense, Stroke, TextureHandle, Ui, Vec2, pos2,
};

use super::SCROLL_A_ZOOM;
use super::overlay::{fill, outline};
use super::tags::edge_tag;
use crate::analysis::{Kind, Severity};
use crate::document::Pattern;
use crate::examples::paint;
use crate::gui::canvas::notice;
use crate::gui::selection::{Pick, Target};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, SMALL, rgb};
use crate::inspection::MeshView;
use crate::mesh::{Attribute, MaterialId, Semantic, Texture, TriangleId, VertexId};
use crate::words::grouped;

/// A larger mesh shows this many triangles at a time, around the selection.
const MOST_TRIANGLES: usize = 20_000;
/// Past this many repeats of the texture, a line to a vertex is too long to paint.
const FARTHEST_UV: f32 = 1e3;
/// With more triangles, whole lines would hide the texture.
const MOST_WITH_WHOLE_LINES: usize = 2000;
const CORNER_REACH: f32 = 6.0;
/// As [`area`] gives it. In a smaller triangle every point is close to a corner, and the face is
/// meant.
const LEAST_AREA_WITH_CORNERS: f32 = 400.0;
/// The texture is only a backdrop, and is shown at this many pixels a side.
const IMAGE_SIDE: u32 = 512;
const UNIT: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

static CHECKER: LazyLock<Arc<Texture>> = LazyLock::new(|| Arc::new(paint(Pattern::Checker)));

#[derive(Default)]
pub struct UvView {
    image: Option<(Arc<Texture>, TextureHandle)>,
    /// In powers of e.
    zoom: f32,
    offset: Vec2,
}

struct Flat<'a> {
    view: &'a MeshView,
    uvs: &'a Attribute,
    /// That of the chosen draw. Triangles of other materials lie on other textures, and are left
    /// out.
    material: Option<MaterialId>,
    texture_from_uv: glam::Affine2,
    screen_from_uv: RectTransform,
    shown: Range<usize>,
}

impl Flat<'_> {
    fn vertex(&self, vertex: u32) -> Option<Pos2> {
        if vertex as usize >= self.uvs.len() {
            return None;
        }
        let uv = self.texture_from_uv.transform_point2(self.uvs.floats(vertex as usize).into());
        (uv.abs().max_element() < FARTHEST_UV).then(|| self.screen_from_uv * pos2(uv.x, uv.y))
    }

    fn corners(&self, triangle: usize) -> Option<[Pos2; 3]> {
        let [a, b, c] =
            self.view.census.assembly.corners[triangle].map(|vertex| self.vertex(vertex));
        Some([a?, b?, c?])
    }

    fn real(&self) -> impl Iterator<Item = (usize, [Pos2; 3])> {
        let MeshView { mesh, census, .. } = self.view;
        let material =
            |triangle: usize| mesh.draw(census.assembly.segment_of(triangle).draw).origin.material;
        self.shown
            .clone()
            .filter(move |&triangle| {
                census.kinds[triangle] == Kind::Real && material(triangle) == self.material
            })
            .filter_map(|triangle| Some((triangle, self.corners(triangle)?)))
    }

    /// The smallest triangle under the pointer, since a seam's lies across many, or one of its
    /// corners.
    fn pick(&self, pointer: Pos2) -> Option<Pick> {
        let holds = |&[a, b, c]: &[Pos2; 3]| {
            [[a, b], [b, c], [c, a]]
                .iter()
                .all(|&[from, to]| area([from, to, pointer]) * area([a, b, c]) > 0.0)
        };
        let under = self.real().filter(|(_, corners)| holds(corners));
        let (triangle, corners) =
            under.min_by(|&(_, a), &(_, b)| area(a).abs().total_cmp(&area(b).abs()))?;
        let near = corners.iter().position(|corner| corner.distance(pointer) < CORNER_REACH);
        Some(match near {
            Some(corner) if area(corners).abs() > LEAST_AREA_WITH_CORNERS => {
                Pick::Vertex(VertexId(self.view.census.assembly.corners[triangle][corner]))
            }
            _ => Pick::Triangle(TriangleId::new(triangle)),
        })
    }

    fn paint_wires(&self, painter: &Painter, colours: &Colours) {
        let usual = self.real().map(|(_, corners)| area(corners).signum()).sum::<f32>();
        let width = if self.shown.len() > MOST_WITH_WHOLE_LINES { 0.5 } else { 1.0 };
        for (_, corners) in self.real() {
            // A triangle that is mirrored against most shows the texture backwards, as across a
            // shared seam.
            let colour = if area(corners) * usual < 0.0 {
                colours.severity(Severity::Warning)
            } else {
                rgb(colours.palette.wire)
            };
            outline(painter, &corners, Stroke::new(width, colour));
        }
    }

    fn paint_selection(&self, painter: &Painter, colours: &Colours, state: &State) {
        let (accent, mut faces) = (colours.accent(), egui::Mesh::default());
        let corners_of = |triangle: TriangleId| self.corners(triangle.index());
        for corners in state.selection.group.triangles.iter().copied().filter_map(corners_of) {
            fill(&mut faces, &corners, accent.gamma_multiply(0.25));
        }
        for (target, strength) in [(state.hover_here(), 0.25), (Some(state.target()), 0.55)] {
            let Some(target) = target else { continue };
            if let Some(corners) = target.triangle(self.view).and_then(corners_of) {
                fill(&mut faces, &corners, accent.gamma_multiply(strength));
                outline(painter, &corners, Stroke::new(4.0 * strength, accent));
            }
            if let Some(place) = target.vertex(self.view).and_then(|vertex| self.vertex(vertex.0)) {
                painter.circle(place, 4.5, accent, (1.2, colours.strong));
            }
        }
        painter.add(faces);
    }
}

/// Twice the signed area.
fn area([a, b, c]: [Pos2; 3]) -> f32 {
    (b - a).x * (c - a).y - (b - a).y * (c - a).x
}

impl UvView {
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, state: &State, actions: &mut Actions) {
        let (colours, painter) = (Colours::of(ui), ui.painter_at(rect));
        let draw = state
            .view()
            .and_then(|view| Some((view, view.mesh.draws.get(state.focus().draw.index())?)));
        let material = draw.and_then(|(view, draw)| {
            state.session.inspection.material(state.focus().part, &view.mesh, draw)
        });
        let mapping = material.map(|material| material.mapping).unwrap_or_default();
        let uvs = draw.and_then(|(view, _)| view.mesh.attribute(&Semantic::Uv(mapping.uv_set)));
        let Some(((view, draw), uvs)) = draw.zip(uvs) else {
            return notice(ui, rect, "This mesh has no uvs.", colours.backdrop());
        };
        let response = ui.interact(rect, ui.scope_id().with("uv"), Sense::CLICK | Sense::DRAG);
        self.steer(ui, &response);
        let square = Rect::from_center_size(
            rect.center() + self.offset,
            Vec2::splat((rect.size().min_elem() - 48.0).max(16.0) * self.zoom.exp()),
        );
        let total = view.census.kinds.len();
        let first = state
            .triangle()
            .map_or(0, |triangle| triangle.index() / MOST_TRIANGLES * MOST_TRIANGLES);
        let flat = Flat {
            view,
            uvs,
            material: draw.origin.material,
            texture_from_uv: mapping.texture_from_uv,
            screen_from_uv: RectTransform::from_to(UNIT, square),
            shown: first..total.min(first + MOST_TRIANGLES),
        };

        painter.rect_filled(rect, 0, colours.backdrop());
        let texture = material
            .and_then(|material| material.texture.clone())
            .filter(|texture| texture.pixels().is_ok());
        if let Some(image) = self.image(ui, texture.unwrap_or_else(|| CHECKER.clone())) {
            painter.image(image, square, UNIT, Color32::WHITE.gamma_multiply(0.4));
        }
        painter.text(square.left_top(), Align2::LEFT_BOTTOM, "0, 0", SMALL, colours.weak);
        painter.text(square.right_bottom(), Align2::RIGHT_TOP, "1, 1", SMALL, colours.weak);
        flat.paint_wires(&painter, colours);
        flat.paint_selection(&painter, colours, state);
        let part = if flat.shown.len() < total {
            format!(", triangles {} to {}", grouped(first), grouped(flat.shown.end - 1))
        } else {
            String::new()
        };
        let text = format!("Uvs{part}. Orange triangles are mirrored.");
        edge_tag(&painter, colours, rect, Align2::RIGHT_TOP, &text, colours.text);

        let pick = response
            .hover_pos()
            .filter(|_| !response.dragged())
            .and_then(|pointer| flat.pick(pointer));
        actions.extend(pick.map(|pick| Action::Hover(state.target().with(pick))));
        if response.clicked() {
            actions.push(Action::Select(Target { pick, ..state.target() }));
        }
    }

    fn steer(&mut self, ui: &Ui, response: &egui::Response) {
        self.offset += response.drag_delta();
        if let Some(pointer) = response.hover_pos() {
            let change = ui.input(|input| {
                input.smooth_scroll_delta.y / SCROLL_A_ZOOM + input.zoom_delta().ln()
            });
            let zoom = (self.zoom + change).clamp(-3.0, 6.0);
            self.offset += (self.offset - (pointer - response.rect.center()))
                * ((zoom - self.zoom).exp() - 1.0);
            self.zoom = zoom;
        }
        if response.double_clicked() {
            (self.zoom, self.offset) = Default::default();
        }
    }

    fn image(&mut self, ui: &Ui, texture: Arc<Texture>) -> Option<egui::TextureId> {
        if self.image.as_ref().is_none_or(|(known, _)| !Arc::ptr_eq(known, &texture)) {
            let small = image::imageops::thumbnail(texture.pixels().ok()?, IMAGE_SIDE, IMAGE_SIDE);
            let image = ColorImage::from_rgba_unmultiplied([IMAGE_SIDE as usize; 2], &small);
            let handle = ui.ctx().load_texture("uv", image, egui::TextureOptions::LINEAR);
            self.image = Some((texture, handle));
        }
        self.image.as_ref().map(|(_, handle)| handle.id())
    }
}
