//! Between the meshes' own coordinates and the window's.

use std::sync::Arc;

use egui::{Pos2, Rect, vec2};
use glam::{DMat4, DVec2, DVec3};

use crate::document::Mode;
use crate::gui::selection::Focus;
use crate::inspection::MeshView;
use crate::mesh::{Bounds, TriangleId};
use crate::render::Shot;
use crate::render::camera::Lens;

/// In half views from the middle. A point near the camera's plane would land beyond what can be
/// painted.
const FARTHEST: f64 = 200.0;
/// A face does not hide a point that is this little behind it, since its own corners may be.
const DEPTH_SLACK: f64 = 3e-3;

pub struct Screen<'a> {
    pub rect: Rect,
    pub shot: &'a Shot,
    pub lens: Lens,
}

/// One placement of one mesh on the screen.
pub struct Placed<'a> {
    screen: &'a Screen<'a>,
    pub view: &'a Arc<MeshView>,
    world_from_mesh: DMat4,
}

impl<'a> Screen<'a> {
    pub fn new(rect: Rect, shot: &'a Shot, bounds: Bounds) -> Self {
        Self {
            rect,
            shot,
            lens: shot.camera.lens(rect.aspect_ratio().into(), shot.style.left_handed, bounds),
        }
    }

    pub fn place(&'a self, view: &'a Arc<MeshView>, world_from_mesh: DMat4) -> Placed<'a> {
        Placed { screen: self, view, world_from_mesh }
    }

    /// None if the mesh is hidden or has no positions.
    pub fn placed(&'a self, focus: Focus) -> Option<Placed<'a>> {
        let inspection = &self.shot.inspection;
        let view = inspection.mesh(focus.part, focus.mesh).filter(|view| {
            view.mesh.vertices.has_positions() && inspection.document.part(focus.part).visible
        })?;
        let mut placements = inspection.placements(focus.part, &view.mesh, self.shot.seconds);
        Some(self.place(view, placements.nth(focus.placement)?))
    }
}

impl Placed<'_> {
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let Screen { rect, lens, .. } = self.screen;
        let place = lens.project(self.world_from_mesh.transform_point3(point))?;
        let place = place.clamp_length_max(FARTHEST);
        Some(rect.center() + vec2(place.x as f32, -place.y as f32) * rect.size() / 2.0)
    }

    pub fn position(&self, vertex: u32) -> Option<DVec3> {
        let position = self.view.mesh.vertices.positions().get(vertex as usize)?;
        position.is_finite().then(|| position.as_dvec3())
    }

    pub fn vertex(&self, vertex: u32) -> Option<Pos2> {
        self.project(self.position(vertex)?)
    }

    /// Those of a triangle's corners that have a place.
    pub fn corners(&self, triangle: TriangleId) -> impl Iterator<Item = (u32, Pos2)> {
        self.view.census.assembly.corners[triangle.index()]
            .into_iter()
            .filter_map(|vertex| Some((vertex, self.vertex(vertex)?)))
    }

    /// As [`Self::corners`], without their vertices.
    pub fn points(&self, triangle: TriangleId) -> Vec<Pos2> {
        self.corners(triangle).map(|(_, place)| place).collect()
    }

    fn ray(&self, pointer: Pos2) -> (DVec3, DVec3) {
        let place = (pointer - self.screen.rect.center()) / self.screen.rect.size() * 2.0;
        let (origin, direction) =
            self.screen.lens.ray(DVec2::new(place.x.into(), (-place.y).into()));
        let mesh_from_world = self.world_from_mesh.inverse();
        (mesh_from_world.transform_point3(origin), mesh_from_world.transform_vector3(direction))
    }

    /// The nearest drawn triangle under the pointer, and a depth that compares across meshes.
    pub fn hit(&self, pointer: Pos2) -> Option<(TriangleId, f64)> {
        let Shot { style, step, .. } = self.screen.shot;
        let is_drawn = |triangle: usize, is_front: bool| {
            step.is_none_or(|step| triangle <= step.last.index())
                && (!style.cull || is_front != style.is_mismatched())
        };
        self.view.spatial()?.hit(&self.view.mesh, &self.view.census, self.ray(pointer), is_drawn)
    }

    /// Whether the camera sees a triangle's front. None if it has no area.
    pub fn shows_front(&self, triangle: TriangleId) -> Option<bool> {
        let corners = self.view.census.assembly.corners[triangle.index()];
        let facing = self.view.mesh.vertices.facing(corners).as_dvec3().try_normalize()?;
        let (_, direction) = self.ray(self.vertex(corners[0])?);
        Some((facing.dot(direction) < 0.0) != self.screen.shot.style.is_mismatched())
    }

    /// Whether none of the mesh's own faces hides a point.
    pub fn shows(&self, point: DVec3) -> bool {
        let Some(place) =
            self.project(point).filter(|_| self.screen.shot.style.mode != Mode::Wireframe)
        else {
            return true;
        };
        let (origin, direction) = self.ray(place);
        self.hit(place).is_none_or(|(_, depth)| {
            depth > (point - origin).dot(direction) / direction.length_squared() - DEPTH_SLACK
        })
    }

    pub fn shows_vertex(&self, vertex: u32) -> bool {
        self.position(vertex).is_some_and(|point| self.shows(point))
    }
}
