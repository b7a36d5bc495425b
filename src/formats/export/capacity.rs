//! What each format can hold. An export's losses are the difference between this and what it is
//! given.
//!
//! No match on a format here has a wildcard, so a new one cannot be added without saying.

use crate::formats::{Format, gltf};
use crate::mesh::{Attribute, Scalar, Semantic, Topology, VertexFormat};

#[derive(Clone, Copy, PartialEq)]
pub enum Transforms {
    Baked,
    /// Those that are a scale, a rotation and a move.
    Nodes,
    Matrices,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Materials {
    None,
    /// By their names in the libraries that they came from.
    Libraries,
    Embedded,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Draws {
    /// One heap of faces, lines and points.
    Joined,
    /// Faces in groups, which stay apart if they differ in name or material.
    Groups,
    Calls,
}

/// What becomes of a draw of some topology.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept,
    /// Kept only if a strip layout was asked for, because many tools misread them.
    OnRequest,
    AsList,
    OnlyVertices,
    Dropped,
}

pub struct Capacity {
    /// It is the buffers themselves, and so holds any mistake.
    pub is_literal: bool,
    /// Several meshes, each with its name.
    pub meshes: bool,
    pub draws: Draws,
    pub draw_names: bool,
    pub transforms: Transforms,
    pub materials: Materials,
    pub morph_targets: bool,
    /// It says how each number is stored, where text does not.
    pub vertex_formats: bool,
    /// Its v counts from the bottom of a texture.
    pub v_up: bool,
}

impl Capacity {
    #[rustfmt::skip]
    pub fn of(format: Format) -> Self {
        use {Draws as D, Materials as M, Transforms as T};
        let (yes, no) = (true, false);
        let row = |is_literal, meshes, draws, draw_names, transforms, materials, morph_targets,
                   vertex_formats, v_up| Self {
            is_literal, meshes, draws, draw_names, transforms, materials, morph_targets,
            vertex_formats, v_up,
        };
        match format {
            //  literal meshes draws   names transforms   materials     morphs formats v up
            Format::Glb | Format::Gltf =>
                row(no,  yes, D::Calls,  no,  T::Nodes,    M::Embedded,  no,    yes,    no),
            Format::Obj =>
                row(no,  yes, D::Groups, yes, T::Baked,    M::Libraries, no,    no,     yes),
            Format::Ply | Format::Vtk | Format::Stl =>
                row(no,  no,  D::Joined, no,  T::Baked,    M::None,      no,    yes,    yes),
            Format::Csv =>
                row(no,  no,  D::Joined, no,  T::Baked,    M::None,      no,    no,     no),
            Format::Buffers =>
                row(yes, yes, D::Calls,  yes, T::Matrices, M::None,      yes,   yes,    no),
            Format::Raw | Format::C | Format::Rust | Format::JavaScript =>
                row(yes, yes, D::Calls,  no,  T::Baked,    M::None,      no,    yes,    no),
        }
    }
}

pub fn fate(format: Format, topology: Topology) -> Fate {
    use Fate::{AsList, Dropped, Kept, OnRequest, OnlyVertices};
    let [strips, fans, lines, line_strips, points] = match format {
        Format::Obj => [AsList, AsList, Kept, AsList, Kept],
        Format::Ply => [OnRequest, AsList, Kept, AsList, OnlyVertices],
        Format::Stl => [AsList, AsList, Dropped, Dropped, Dropped],
        Format::Vtk => [Kept, AsList, Kept, AsList, Kept],
        Format::Glb | Format::Gltf | Format::Csv | Format::Buffers | Format::Raw => [Kept; 5],
        Format::C | Format::Rust | Format::JavaScript => [Kept; 5],
    };
    match topology {
        Topology::List => Kept,
        Topology::Strip => strips,
        Topology::Fan => fans,
        Topology::Lines => lines,
        Topology::LineStrip | Topology::LineLoop => line_strips,
        Topology::Points => points,
    }
}

/// The vertex format that an attribute is written in: its own wherever that can be. None leaves it
/// out.
pub fn stored_as(format: Format, attribute: &Attribute) -> Option<VertexFormat> {
    let semantic = &attribute.semantic;
    let width = semantic.usual_width(attribute.format.width);
    let own = if width == attribute.format.width {
        attribute.format
    } else {
        attribute.with_width(width).format
    };
    match format {
        Format::Buffers | Format::Raw => Some(attribute.format),
        Format::Csv => Some(own),
        Format::C | Format::Rust | Format::JavaScript => Some(VertexFormat::floats(width)),
        Format::Glb | Format::Gltf => gltf::stored_as(semantic, own),
        Format::Stl => [Semantic::Position, Semantic::FacetNormal]
            .contains(semantic)
            .then(|| VertexFormat::floats(3)),
        Format::Obj if *semantic == Semantic::COLORS => Some(attribute.with_width(3).format),
        Format::Obj => {
            [Semantic::Position, Semantic::Normal, Semantic::UVS].contains(semantic).then_some(own)
        }
        Format::Ply | Format::Vtk => {
            // Their readers take integers for shares in a colour, and nowhere else.
            let as_read =
                VertexFormat::normalised_if(*semantic == Semantic::COLORS, own.scalar, width);
            let is_kept = own == as_read && own.scalar != Scalar::F16;
            Some(if is_kept { own } else { own.widened() })
        }
    }
}
