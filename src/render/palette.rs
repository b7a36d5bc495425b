//! Colours by role. Those that carry meaning are from Okabe and Ito's set for colour-blind eyes.
//!
//! Orange and pink mark degenerates, and nothing else.

use crate::analysis::Class;
use crate::analysis::diff::Mark;
use crate::analysis::splits::{Cause, Causes};
use crate::named::{Named, named_enum};

pub type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub backdrop: Rgb,
    pub face: Rgb,
    pub back_face: Rgb,
    /// Edges on faces, and edges on the backdrop.
    pub edge: Rgb,
    pub wire: Rgb,
    pub grid: Rgb,
    pub accent: Rgb,
    pub repeated_index: Rgb,
    pub zero_area: Rgb,
    pub out_of_range: Rgb,
    pub restart: Rgb,
    pub warning: Rgb,
    /// The line through a strip's triangles.
    pub path: Rgb,
}

pub const DARK: Palette = Palette {
    backdrop: [17, 18, 21],
    face: [176, 186, 200],
    back_face: [214, 72, 60],
    edge: [24, 28, 36],
    wire: [196, 204, 216],
    grid: [120, 126, 138],
    accent: [86, 170, 255],
    repeated_index: [240, 168, 20],
    zero_area: [226, 124, 196],
    out_of_range: [255, 104, 88],
    restart: [40, 196, 150],
    warning: [226, 226, 112],
    path: [0, 112, 224],
};

pub const LIGHT: Palette = Palette {
    backdrop: [222, 225, 230],
    face: [188, 198, 214],
    edge: [40, 46, 58],
    wire: [52, 58, 70],
    grid: [96, 102, 114],
    accent: [0, 104, 200],
    repeated_index: [178, 110, 0],
    zero_area: [176, 62, 146],
    out_of_range: [204, 44, 28],
    restart: [0, 134, 98],
    warning: [104, 112, 0],
    ..DARK
};

pub const AXES: [Rgb; 3] = [[226, 88, 78], [110, 186, 92], [84, 140, 236]];

/// For telling neighbours apart: draws, runs and curves.
pub const SERIES: [Rgb; 7] = [
    [86, 180, 233],
    [156, 122, 240],
    [0, 178, 130],
    [240, 228, 66],
    [140, 200, 80],
    [60, 124, 204],
    [200, 200, 200],
];

/// By the vertices that a triangle had to transform: none to three.
pub const MISSES: [Rgb; 4] = [[226, 230, 236], [130, 196, 232], [44, 108, 204], [104, 40, 168]];

pub fn of_mark(mark: Mark) -> Rgb {
    match mark {
        Mark::Same | Mark::Collapsed => [150, 156, 166],
        Mark::Removed => [240, 76, 56],
        Mark::Added => [0, 200, 140],
        Mark::Reversed => [150, 110, 255],
    }
}

named_enum! {
    /// What a seam is drawn as.
    pub enum SeamKind {
        Normal = "normal", "normal";
        Uv = "uv", "uv";
        Both = "both", "normal and uv";
        Colour = "colour", "colour";
        Weights = "weights", "weights";
        Other = "other", "other";
        Duplicate = "duplicate", "duplicate";
    }
}

impl SeamKind {
    /// The rarer causes come first, as they are the ones to be looked for.
    pub fn of(causes: Causes) -> Self {
        let kinds: [(Self, &[Cause]); 6] = [
            (Self::Weights, &[Cause::Weights]),
            (Self::Colour, &[Cause::Colour]),
            (Self::Both, &[Cause::Normal, Cause::Uv]),
            (Self::Normal, &[Cause::Normal]),
            (Self::Uv, &[Cause::Uv]),
            (Self::Duplicate, &[Cause::Duplicate]),
        ];
        let found = kinds.into_iter().find(|(_, needed)| needed.iter().all(|&own| causes.has(own)));
        found.map_or(Self::Other, |(kind, _)| kind)
    }

    /// Dark enough to stand out on the plain face colour.
    pub fn colour(self) -> Rgb {
        const COLOURS: [Rgb; SeamKind::ALL.len()] = [
            [0, 110, 240],
            [0, 168, 80],
            [140, 50, 230],
            [0, 190, 200],
            [250, 240, 40],
            [110, 84, 40],
            [255, 255, 255],
        ];
        COLOURS[self as usize]
    }
}

/// From first, dark blue, to last, yellow.
pub fn ramp(share: f32) -> Rgb {
    let stops =
        [[70.0, 60.0, 150.0], [40.0, 164.0, 160.0], [250.0, 230.0, 70.0]].map(glam::Vec3::from);
    let (i, within) = if share < 0.5 { (0, share * 2.0) } else { (1, share * 2.0 - 1.0) };
    stops[i].lerp(stops[i + 1], within).to_array().map(|part| part as u8)
}

impl Palette {
    pub fn of(dark: bool) -> &'static Self {
        if dark { &DARK } else { &LIGHT }
    }

    pub fn class(&self, class: Class) -> Rgb {
        match class {
            Class::Real => self.face,
            Class::RepeatedIndex => self.repeated_index,
            Class::ZeroArea => self.zero_area,
            Class::OutOfRange => self.out_of_range,
        }
    }
}
