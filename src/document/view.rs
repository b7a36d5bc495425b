//! How a document was last looked at. It is saved, but changing it is no edit.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::assembly::Api;
use crate::named::named_enum;

named_enum! {
    pub enum Mode {
        /// Lit faces.
        Solid = "solid", "Solid";
        /// The edges of every triangle; hidden ones are fainter.
        Wireframe = "wireframe", "Wireframe";
        /// Lit faces with their edges.
        Both = "both", "Both";
    }
}

/// Where the camera stands. `render::camera` moves it and projects through it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub target: DVec3,
    pub distance: f64,
    /// Degrees about y; 0 looks along -z.
    pub yaw: f64,
    /// Degrees above the target.
    pub pitch: f64,
    pub orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: DVec3::ZERO, distance: 4.0, yaw: 28.0, pitch: 22.0, orthographic: false }
    }
}

impl Camera {
    /// Whether it is within the range of any mesh of 32-bit floats.
    pub fn is_usable(&self) -> bool {
        (1e-40..1e40).contains(&self.distance) && self.target.abs().max_element() < 1e40
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub camera: Option<Camera>,
    pub mode: Option<Mode>,
    /// The direction toward a light that is fixed in the scene. None follows the camera.
    pub sun: Option<DVec3>,
    /// Light each triangle by its own facing, not by the normals.
    pub flat: bool,
    pub api: Option<Api>,
}
