//! What the user can ask of an export.

use std::collections::BTreeSet;

use glam::{Mat4, Vec3, Vec4};

use crate::assembly::Api;
use crate::formats::raw::packing::Packing;
use crate::mesh::Semantic;
use crate::named::named_enum;

named_enum! {
    pub enum UpAxis {
        /// As glTF, and as stripscope shows it.
        Y = "y", "Y up";
        /// As Blender, Unreal and most CAD.
        Z = "z", "Z up";
    }
}

named_enum! {
    pub enum Handedness {
        /// Counter-clockwise triangles face the viewer.
        Right = "right", "Right-handed";
        /// Depth is negated and the winding reversed, so clockwise triangles face the viewer.
        Left = "left", "Left-handed";
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExportOptions {
    /// Attributes to leave out, by name.
    pub without: BTreeSet<String>,
    pub up: UpAxis,
    pub handedness: Handedness,
    /// Whose draw calls source code gets.
    pub api: Api,
    /// A strip layout was asked for. PLY gets tristrips only then, because many tools misread them.
    pub wants_strips: bool,
    /// For the formats that [`super::Export::can_pack`].
    pub packing: Option<Packing>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            without: BTreeSet::new(),
            up: UpAxis::Y,
            handedness: Handedness::Right,
            api: Api::OpenGl,
            wants_strips: false,
            packing: None,
        }
    }
}

impl ExportOptions {
    /// A morph target goes with the attribute that it moves.
    pub fn leaves_out(&self, semantic: &Semantic) -> bool {
        self.without.contains(&semantic.to_string())
            || matches!(semantic, Semantic::Morph { of, .. } if self.leaves_out(of))
    }
    pub fn axes(&self) -> Mat4 {
        let mirror = if self.handedness == Handedness::Left {
            Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0))
        } else {
            Mat4::IDENTITY
        };
        let upright = if self.up == UpAxis::Z {
            Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::NEG_Y, Vec4::W)
        } else {
            Mat4::IDENTITY
        };
        upright * mirror
    }
}
