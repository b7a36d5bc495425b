//! An orbiting camera, in f64 so that tiny, huge and far-off meshes all hold still.

use glam::{DMat4, DQuat, DVec2, DVec3, DVec4};

use crate::document::Camera;
use crate::inspection::Inspection;
use crate::mesh::Bounds;
use crate::named::named_enum;

/// The tangent of half the vertical field of view.
const HALF_VIEW: f64 = 0.32;

named_enum! {
    pub enum Viewpoint {
        Angled = "angled", "Angled";
        Front = "front", "Front";
        Back = "back", "Back";
        Right = "right", "Right";
        Left = "left", "Left";
        Top = "top", "Top";
        Bottom = "bottom", "Bottom";
    }
}

impl Viewpoint {
    /// Yaw and pitch, in degrees.
    fn angles(self) -> (f64, f64) {
        match self {
            Self::Angled => (Camera::default().yaw, Camera::default().pitch),
            Self::Front => (0.0, 0.0),
            Self::Back => (180.0, 0.0),
            Self::Right => (90.0, 0.0),
            Self::Left => (-90.0, 0.0),
            Self::Top => (0.0, 90.0),
            Self::Bottom => (0.0, -90.0),
        }
    }
}

impl Camera {
    /// From the front or above at something flat, else at an angle.
    pub fn facing(bounds: Bounds) -> Self {
        let (mut camera, size) = (Self::default(), bounds.max - bounds.min);
        if size.z < 1e-3 * size.max_element() {
            camera.look_from(Viewpoint::Front);
        } else if size.y < 0.15 * size.max_element() {
            camera.pitch = 42.0;
        }
        camera
    }

    /// A first look at what is visible.
    pub fn framing(inspection: &Inspection, aspect: f64) -> Self {
        Self::facing(inspection.bounds()).fitted(inspection, aspect)
    }

    /// This camera at a distance that shows all that is visible.
    pub fn fitted(mut self, inspection: &Inspection, aspect: f64) -> Self {
        const MOST_POINTS: usize = 100_000;
        let sizes = inspection
            .visible()
            .map(|(.., view)| view.mesh.vertices.len() * view.mesh.placements().len());
        // A box's corners stand far outside a round mesh, so they serve only where the vertices
        // cannot.
        if sizes.sum::<usize>() > MOST_POINTS
            || inspection.document.parts.iter().any(|part| part.placement.moves())
        {
            self.fit(inspection.bounds(), aspect);
            return self;
        }
        let mut points = Vec::new();
        for (part, _, view) in inspection.visible() {
            for matrix in inspection.placements(part, &view.mesh, 0.0) {
                points.extend(view.framed_points().map(|p| matrix.transform_point3(p.as_dvec3())));
            }
        }
        self.fit_points(
            inspection.bounds(),
            points.into_iter().filter(|point| point.is_finite()),
            aspect,
        );
        self
    }

    pub fn look_from(&mut self, viewpoint: Viewpoint) {
        (self.yaw, self.pitch) = viewpoint.angles();
    }

    pub fn fit(&mut self, bounds: Bounds, aspect: f64) {
        self.fit_points(bounds, bounds.corners().map(|corner| corner.as_dvec3()), aspect);
    }

    /// How many times as far it must stand when its view narrows, as to one half.
    pub fn step_back(mut self, bounds: Bounds, aspect: f64, narrower: f64) -> f64 {
        let [whole, part] = [aspect, narrower].map(|aspect| {
            self.fit(bounds, aspect);
            self.distance
        });
        part / whole
    }

    /// Looks at the middle of `bounds` from where all the points show.
    pub fn fit_points(
        &mut self,
        bounds: Bounds,
        points: impl IntoIterator<Item = DVec3>,
        aspect: f64,
    ) {
        /// Room between the points and the edge of the view.
        const MARGIN: f64 = 1.2;
        /// In diagonals. It keeps the camera outside the sphere around the bounds.
        const NEAREST: f64 = 0.6;
        self.target = bounds.centre().as_dvec3();
        let unturn = self.orientation().inverse();
        let needed = |point: DVec3| {
            let seen = unturn * (point - self.target);
            (seen.x.abs() / aspect).max(seen.y.abs()) / HALF_VIEW * MARGIN
                + if self.orthographic { 0.0 } else { seen.z }
        };
        let distance = points.into_iter().map(needed).fold(NEAREST * bounds.diagonal(), f64::max);
        self.distance = if bounds.diagonal() > 0.0 { distance } else { 4.0 };
    }

    pub fn orientation(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw.to_radians())
            * DQuat::from_rotation_x(-self.pitch.to_radians())
    }

    pub fn orbit(&mut self, degrees: DVec2) {
        self.yaw = (self.yaw - degrees.x) % 360.0;
        self.pitch = (self.pitch + degrees.y).clamp(-90.0, 90.0);
    }

    /// Moves what is at the target's depth by this many half heights of the view, y up.
    pub fn pan(&mut self, by: DVec2, left_handed: bool) {
        let by = DVec3::new(if left_handed { -by.x } else { by.x }, by.y, 0.0);
        self.target -= self.orientation() * by * self.distance * HALF_VIEW;
    }

    /// Zooms in by `factor`, keeping still the point that is `toward` half heights from the middle.
    pub fn zoom(&mut self, factor: f64, toward: DVec2, left_handed: bool, extent: f64) {
        let extent = if extent > 0.0 { extent } else { 1.0 };
        let distance = (self.distance / factor).clamp(extent * 1e-6, extent * 1e3);
        self.pan(toward * (distance / self.distance - 1.0), left_handed);
        self.distance = distance;
    }

    pub fn lens(&self, aspect: f64, left_handed: bool, scene: Bounds) -> Lens {
        // View space is in units of the distance, which keeps shaders in f32's comfortable range.
        let mirror = DVec3::new(if left_handed { -1.0 } else { 1.0 }, 1.0, 1.0);
        let view_from_world = DMat4::from_translation(-DVec3::Z)
            * DMat4::from_scale(mirror / self.distance)
            * DMat4::from_quat(self.orientation().inverse())
            * DMat4::from_translation(-self.target);
        let middle = -view_from_world.transform_point3(scene.centre().as_dvec3()).z;
        let reach = (2.5 * scene.diagonal() / self.distance).max(1.0);
        let far = (middle + reach).max(2.0);
        let (x, y) = (DVec4::X / (HALF_VIEW * aspect), DVec4::Y / HALF_VIEW);
        let clip_from_view = if self.orthographic {
            let near = (middle - reach).min(0.0);
            DMat4::from_cols(
                x,
                y,
                DVec4::Z * -2.0 / (far - near),
                DVec4::W - DVec4::Z * (far + near) / (far - near),
            )
        } else {
            let near = 0.02;
            DMat4::from_cols(
                x,
                y,
                -DVec4::W - DVec4::Z * (far + near) / (far - near),
                DVec4::Z * -2.0 * far * near / (far - near),
            )
        };
        Lens {
            view_from_world,
            clip_from_view,
            orthographic: self.orthographic,
            half_view: DVec2::new(aspect, 1.0) * HALF_VIEW,
        }
    }
}

/// A camera's matrices for one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    pub orthographic: bool,
    half_view: DVec2,
}

impl Lens {
    /// From -1 to 1 across the picture, y up. None behind the eye.
    pub fn project(&self, world: DVec3) -> Option<DVec2> {
        let clip = self.clip_from_view * self.view_from_world.transform_point3(world).extend(1.0);
        (clip.w > 1e-6 && clip.is_finite()).then(|| DVec2::new(clip.x, clip.y) / clip.w)
    }

    /// What to add in clip space to bring a point toward the eye by this share of the picture's
    /// height.
    pub fn nearer(&self, share: f64) -> DVec4 {
        2.0 * HALF_VIEW
            * share
            * if self.orthographic {
                self.clip_from_view.z_axis
            } else {
                self.clip_from_view.w_axis
            }
    }

    /// The origin and direction of the line of sight through a place in the picture.
    pub fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let aside = (place * self.half_view).extend(0.0);
        let nearest = (self.clip_from_view.w_axis.z + 1.0) / -self.clip_from_view.z_axis.z;
        let (origin, direction) = if self.orthographic {
            (aside.with_z(nearest), -DVec3::Z)
        } else {
            (DVec3::ZERO, aside - DVec3::Z)
        };
        let world_from_view = self.view_from_world.inverse();
        (world_from_view.transform_point3(origin), world_from_view.transform_vector3(direction))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::document::Camera;

    #[test]
    fn any_mesh_fits_the_picture_and_rays_return_to_their_place() {
        for (centre, size) in [(0.0, 1e-12), (0.0, 1e12), (1e6, 1.0)] {
            let bounds =
                Bounds { min: Vec3::splat(centre - size), max: Vec3::splat(centre + size) };
            for (orthographic, left_handed) in [(false, false), (true, true)] {
                let mut camera = Camera { orthographic, ..Camera::default() };
                camera.fit(bounds, 0.7);
                let lens = camera.lens(0.7, left_handed, bounds);
                let widest = bounds
                    .corners()
                    .map(|c| lens.project(c.as_dvec3()).unwrap().abs().max_element());
                assert!((0.7..1.0).contains(&widest.into_iter().fold(0.0, f64::max)));
                let (origin, direction) = lens.ray(DVec2::new(0.3, -0.6));
                assert!(
                    lens.project(origin + direction)
                        .unwrap()
                        .abs_diff_eq(DVec2::new(0.3, -0.6), 1e-6)
                );
            }
        }
    }
}
