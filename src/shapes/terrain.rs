//! Grids: the terrain as a list, and the plane as a stitched strip. Rows run along z and columns
//! along x.

use glam::{DVec3, FloatExt};

use super::{Builder, Param, Range, Recipe, Shape, append_strip, named_enum};
use crate::mesh::{Mesh, Topology};

pub const ROWS: Param = Param::count("rows", "Rows", "Cells along z", 1, 16);
pub const COLS: Param = Param::count("cols", "Columns", "Cells along x", 1, 16);
const CELL: Param = Param::length("cell", "Cell size", "Side of one cell", 1.0);
const MAX_HEIGHT: Param = Param {
    name: "max_height",
    label: "Max height",
    help: "Heights lie between 0 and this",
    range: Range::Length { zero: true, slider: 16.0, default: 1.0 },
};
const HEIGHTS: Param = Param {
    name: "heights",
    label: "Heights",
    help: "Where the heights come from when there is no heightmap",
    range: Range::Choice(&["random", "flat", "noise"]),
};
const SEED: Param = Param {
    name: "seed",
    label: "Seed",
    help: "The same seed gives the same terrain everywhere",
    range: Range::Count { min: 0, slider: 100, max: u32::MAX, default: 1 },
};
pub const HEIGHTMAP: Param = Param {
    name: "heightmap",
    label: "Heightmap",
    help: "A grey PNG, a colour PNG of metres, or a square .r16 file",
    range: Range::File,
};
pub const ENCODING: Param = Param {
    name: "encoding",
    label: "Encoding",
    help: "How a colour heightmap packs metres into red, green and blue",
    range: Range::Choice(&["terrain-rgb", "terrarium"]),
};

named_enum! {
    /// The choices of [`ENCODING`].
    pub enum HeightEncoding {
        TerrainRgb = "terrain-rgb", "Terrain-RGB";
        Terrarium = "terrarium", "Terrarium";
    }
}

pub const TERRAIN: Recipe = Recipe {
    params: &[ROWS, COLS, CELL, MAX_HEIGHT, HEIGHTS, SEED, HEIGHTMAP, ENCODING],
    triangles: |shape| 2 * u64::from(shape.count(&ROWS)) * u64::from(shape.count(&COLS)),
    build: terrain,
};
pub const PLANE: Recipe = Recipe {
    params: &[ROWS, COLS, CELL],
    triangles: |shape| 2 * u64::from(shape.count(&ROWS)) * (u64::from(shape.count(&COLS)) + 2),
    build: plane,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heights {
    /// From 0 to 1, to be scaled by `max_height`.
    Shares,
    Metres,
}

/// At least one pixel, row by row.
#[derive(Debug)]
pub struct Heightmap {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
    pub unit: Heights,
}

fn grid(shape: &Shape, height: impl Fn(u32, u32) -> f64) -> Builder {
    let rows = shape.count(&ROWS);
    let cols = shape.count(&COLS);
    let cell = shape.length(&CELL);
    let mut builder = Builder::default();
    for r in 0..=rows {
        for c in 0..=cols {
            let (x, z) = (f64::from(c), f64::from(r));
            builder.push(
                DVec3::new(x * cell, height(r, c), z * cell),
                DVec3::Y,
                [x / cols as f64, z / rows as f64],
            );
        }
    }
    builder
}

fn list(shape: &Shape, height: impl Fn(u32, u32) -> f64) -> Mesh {
    let (rows, w) = (shape.count(&ROWS), shape.count(&COLS) + 1);
    let cells = (0..rows).flat_map(|r| r * w..r * w + w - 1);
    let indices: Vec<u32> =
        cells.flat_map(|a| [a, a + w, a + w + 1, a, a + w + 1, a + 1]).collect();
    let mut builder = grid(shape, height);
    builder.average_normals(indices.as_chunks().0.iter().copied());
    builder.finish_indexed(Topology::List, indices)
}

fn terrain(shape: &Shape) -> Mesh {
    let (seed, top) = (shape.count(&SEED), shape.length(&MAX_HEIGHT));
    let side = f64::from(shape.count(&ROWS).max(shape.count(&COLS)));
    if shape.is(&HEIGHTS, "noise") {
        list(shape, |r, c| top * fractal(seed, f64::from(r) / side, f64::from(c) / side))
    } else if shape.is(&HEIGHTS, "flat") {
        list(shape, |_, _| 0.0)
    } else {
        list(shape, |r, c| top * random(seed, 0, r, c))
    }
}

pub fn from_heightmap(shape: &Shape, map: &Heightmap) -> Mesh {
    let scale = if map.unit == Heights::Shares { shape.length(&MAX_HEIGHT) } else { 1.0 };
    let rows = f64::from(shape.count(&ROWS));
    let cols = f64::from(shape.count(&COLS));
    let pixel = |y: u32, x: u32| {
        f64::from(
            map.values
                [(y as usize).min(map.height - 1) * map.width + (x as usize).min(map.width - 1)],
        )
    };
    list(shape, |r, c| {
        let y = f64::from(r) * (map.height - 1) as f64 / rows;
        let x = f64::from(c) * (map.width - 1) as f64 / cols;
        scale * interpolate(pixel, y, x, |share| share)
    })
}

fn plane(shape: &Shape) -> Mesh {
    let w = shape.count(&COLS) + 1;
    let mut indices = Vec::new();
    for r in 0..shape.count(&ROWS) {
        append_strip(&mut indices, (r * w..r * w + w).flat_map(|a| [a, a + w]));
    }
    grid(shape, |_, _| 0.0).finish_indexed(Topology::Strip, indices)
}

/// The terrain's own triangles as a strip for each row, and as a strip for each column.
pub fn strips(shape: &Shape) -> Vec<Vec<Vec<u32>>> {
    let (rows, w) = (shape.count(&ROWS), shape.count(&COLS) + 1);
    // With this diagonal a row is wound backwards from either end, so it starts with a repeat.
    let row = |r: u32| {
        std::iter::once(r * w + w).chain((r * w..r * w + w).flat_map(|a| [a + w, a])).collect()
    };
    let column = |c: u32| (0..=rows).flat_map(|r| [r * w + c + 1, r * w + c]).collect();
    vec![(0..rows).map(row).collect(), (0..w - 1).map(column).collect()]
}

/// Uniform in 0..1 with 24 bits. This is SplitMix64's mixer, kept here so that no library update
/// changes a terrain.
fn random(seed: u32, octave: u32, row: u32, column: u32) -> f64 {
    let mix = |state: u64| {
        let z = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    };
    let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    (mix(mix(pair(seed, octave)) ^ pair(row, column)) >> 40) as f64 / f64::from(1 << 24)
}

/// Six octaves of value noise, in plain arithmetic that every platform rounds alike.
fn fractal(seed: u32, z: f64, x: f64) -> f64 {
    let octave = |octave: u32| {
        let cells = f64::from(3 << octave);
        let smooth = |t: f64| t * t * (3.0 - 2.0 * t);
        interpolate(|r, c| random(seed, octave + 1, r, c), z * cells, x * cells, smooth)
            / f64::from(2 << octave)
    };
    (0..6).map(octave).sum()
}

fn interpolate(
    at: impl Fn(u32, u32) -> f64,
    row: f64,
    column: f64,
    ease: impl Fn(f64) -> f64,
) -> f64 {
    let (r, c) = (row as u32, column as u32);
    let along = |r: u32| at(r, c).lerp(at(r, c + 1), ease(column.fract()));
    along(r).lerp(along(r + 1), ease(row.fract()))
}
