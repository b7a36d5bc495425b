//! Commands that change how the mesh is seen.

use glam::DVec2;

use crate::analysis::diff::Mark;
use crate::document::{Camera, Mode};
use crate::gui::command::Command;
use crate::gui::selection::Focus;
use crate::gui::state::{Look, State};
use crate::gui::versions::PICTURED;
use crate::inspection::Inspection;
use crate::mesh::Bounds;
use crate::render::camera::Viewpoint;

const TURN: f64 = 12.0;
const SHIFT: f64 = 0.15;

impl State {
    pub fn adjust_look(&mut self, command: Command) {
        use Command as C;
        if command == C::FrameSelection {
            return self.frame_selection();
        }
        if command == C::FrameMesh {
            let Focus { part, mesh, .. } = self.focus();
            let alone = self.session.inspection.showing(|own, other| (own, other) == (part, mesh));
            return self.frame(&alone);
        }
        if command == C::Fit {
            return self.frame(&self.pictured().clone());
        }
        let (bounds, look) = (self.bounds(), &mut self.look);
        let (camera, style) = (&mut look.camera, &mut look.style);
        match command {
            C::Solid => style.mode = Mode::Solid,
            C::Wireframe => style.mode = Mode::Wireframe,
            C::Both => style.mode = Mode::Both,
            C::Numbers => look.numbers ^= true,
            C::Normals => style.normals ^= true,
            C::Degenerates => style.degenerates ^= true,
            C::Seams => style.seams ^= true,
            C::Grid => style.grid ^= true,
            C::Flat => style.flat ^= true,
            C::FixLight => style.sun = style.sun.is_none().then(|| style.light(camera)),
            C::Cull => style.cull ^= true,
            C::Clockwise => style.clockwise ^= true,
            C::LeftHanded => style.left_handed ^= true,
            C::UvView => look.uv_view ^= true,
            C::Animate => look.animated ^= true,
            C::Orthographic => camera.orthographic ^= true,
            C::Angled => camera.look_from(Viewpoint::Angled),
            C::Front => camera.look_from(Viewpoint::Front),
            C::Back => camera.look_from(Viewpoint::Back),
            C::Right => camera.look_from(Viewpoint::Right),
            C::Left => camera.look_from(Viewpoint::Left),
            C::Top => camera.look_from(Viewpoint::Top),
            C::Bottom => camera.look_from(Viewpoint::Bottom),
            C::OrbitLeft => camera.orbit(DVec2::X * TURN),
            C::OrbitRight => camera.orbit(DVec2::NEG_X * TURN),
            C::OrbitUp => camera.orbit(DVec2::Y * TURN),
            C::OrbitDown => camera.orbit(DVec2::NEG_Y * TURN),
            C::PanLeft => camera.pan(DVec2::X * SHIFT, style.left_handed),
            C::PanRight => camera.pan(DVec2::NEG_X * SHIFT, style.left_handed),
            C::PanUp => camera.pan(DVec2::NEG_Y * SHIFT, style.left_handed),
            C::PanDown => camera.pan(DVec2::Y * SHIFT, style.left_handed),
            C::ZoomIn => camera.zoom(1.25, DVec2::ZERO, style.left_handed, bounds.diagonal()),
            C::ZoomOut => camera.zoom(0.8, DVec2::ZERO, style.left_handed, bounds.diagonal()),
            _ => {}
        }
    }

    /// Looks at all that shows, from the side that suits it.
    pub fn frame_afresh(&mut self) {
        let orthographic = self.look.camera.orthographic;
        let framing = self.fitted_by(|aspect| Camera::framing(&self.shown.inspection, aspect));
        self.look.camera = Camera { orthographic, ..framing };
    }

    fn frame(&mut self, inspection: &Inspection) {
        if !inspection.bounds().is_empty() || self.session.bounds.is_empty() {
            self.look.camera = self.fitted_by(|aspect| self.look.camera.fitted(inspection, aspect));
        }
    }

    /// Beside the uv view the mesh has half of the viewport, which steps back by itself.
    fn fitted_by(&self, fit: impl Fn(f64) -> Camera) -> Camera {
        let Look { aspect, uv_view, .. } = self.look;
        let shown = if uv_view { aspect / 2.0 } else { aspect };
        let mut camera = fit(shown);
        camera.distance /= camera.step_back(self.bounds(), aspect, shown);
        camera
    }

    pub fn frame_marked(&mut self, mark: Mark) {
        /// Room for the triangles around them.
        const STEP_BACK: f64 = 1.5;
        if let Some(picture) = self.versions.picture() {
            self.frame(&picture.showing(|_, mesh| PICTURED[mesh.index()] == mark));
            self.look.camera.distance *= STEP_BACK;
        }
    }

    /// Frames what is selected with some of its surroundings, or the whole mesh if nothing is.
    fn frame_selection(&mut self) {
        let (Some(view), focus, group) = (self.view(), self.focus(), &self.selection.group) else {
            return;
        };
        let Some(world_from_mesh) = self
            .session
            .inspection
            .placements(focus.part, &view.mesh, self.seconds)
            .nth(focus.placement)
        else {
            return;
        };
        let triangles = group.triangles.iter().copied().chain(self.triangle());
        let corners = triangles
            .flat_map(|triangle| view.census.assembly.corners[triangle.index()])
            .map(|vertex| vertex as usize);
        let vertices = corners.chain(
            group
                .vertices
                .iter()
                .copied()
                .chain(self.target().vertex(view))
                .map(|vertex| vertex.index()),
        );
        let whole = view.census.bounds;
        let own = Bounds::around(
            vertices.filter_map(|vertex| view.mesh.vertices.positions().get(vertex).copied()),
        );
        let typical_edge = whole.diagonal() / (view.census.totals.real.max(1) as f64).sqrt();
        let margin = (0.15 * own.diagonal()).max(2.0 * typical_edge) as f32;
        let framed = if own.is_empty() {
            whole
        } else {
            Bounds {
                min: (own.min - margin).max(whole.min),
                max: (own.max + margin).min(whole.max),
            }
        };
        self.look.camera.fit(framed.transformed(world_from_mesh.as_mat4()), self.look.aspect);
    }
}
