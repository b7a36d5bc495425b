//! How a picture should look.

use glam::DVec3;

use crate::assembly::Api;
use crate::document::Camera;
use crate::document::{Mode, View};
use crate::inspection::Inspection;
use crate::named::named_enum;

named_enum! {
    pub enum Colouring {
        /// The part's texture, else each draw's material, else its vertex colours, else plain.
        Surface = "surface", "Surface";
        /// One colour.
        Plain = "plain", "Plain";
        /// A numbered checker over the uvs.
        Checker = "checker", "Uv checker";
        /// The colour attribute.
        VertexColours = "vertex-colours", "Vertex colours";
        /// x, y and z of the normal as red, green and blue.
        Normals = "normals", "Normals";
        /// A colour for each draw call.
        Draw = "draw", "Draw";
        /// A colour for each stretch between joins or restarts.
        Run = "run", "Run";
        /// From dark blue, drawn first, to yellow, drawn last.
        Order = "order", "Draw order";
        /// Vertices transformed for each triangle: white none, pale blue one, blue two, violet three.
        CacheMiss = "cache-miss", "Cache misses";
    }
}

impl Colouring {
    pub fn is_by_triangle(self) -> bool {
        match self {
            Self::Surface | Self::Plain | Self::Checker | Self::VertexColours | Self::Normals => {
                false
            }
            Self::Draw | Self::Run | Self::Order | Self::CacheMiss => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub mode: Mode,
    pub colouring: Colouring,
    /// Light each triangle by its own facing, not by the normals.
    pub flat: bool,
    /// Hide back faces, where otherwise they show in the warning colour.
    pub cull: bool,
    pub clockwise: bool,
    pub left_handed: bool,
    pub normals: bool,
    pub degenerates: bool,
    /// The edges along which vertices are split.
    pub seams: bool,
    pub grid: bool,
    pub sun: Option<DVec3>,
    pub dark: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            mode: Mode::Both,
            colouring: Colouring::Surface,
            flat: false,
            cull: false,
            clockwise: false,
            left_handed: false,
            normals: false,
            degenerates: true,
            seams: false,
            grid: true,
            sun: None,
            dark: true,
        }
    }
}

impl Style {
    /// Takes on what a document has stored. A lit scene in solid is there to be looked at, so it
    /// goes without aids.
    pub fn adopt(&mut self, view: &View, inspection: &Inspection) {
        let is_scenery = view.sun.is_some() && view.mode == Some(Mode::Solid);
        self.mode = view.mode.unwrap_or(Mode::Both);
        self.sun = view.sun;
        self.flat = view.flat;
        (self.grid, self.degenerates) = (!is_scenery, !is_scenery);
        self.follow(view.api, inspection);
    }

    /// An API's front face goes with its customary view, so that a sound mesh stays sound.
    pub fn follow(&mut self, api: Option<Api>, inspection: &Inspection) {
        self.left_handed = api.is_some_and(Api::is_clockwise);
        self.clockwise = self.left_handed != inspection.is_wound_in_reverse();
    }

    /// The unit vector toward the light, in the world. Unless it is fixed, it stands above and left
    /// of the camera.
    pub fn light(&self, camera: &Camera) -> DVec3 {
        self.sun
            .unwrap_or_else(|| camera.orientation() * DVec3::new(-0.35, 0.55, 0.75))
            .normalize_or(DVec3::Y)
    }

    /// Whether the side that a triangle faces is taken for its back.
    pub fn is_mismatched(&self) -> bool {
        self.clockwise != self.left_handed
    }
}
