//! One slip each in the code that writes a triangle list.

use std::f32::consts::TAU;

use glam::Vec3;

use super::broken::broken;
use super::{Example, Opened, built, from_mesh};
use crate::analysis::{Census, Code};
use crate::mesh::{
    Attribute, Draw, IndexType, Mesh, Semantic, Topology, VertexFormat, Vertices, shared_bytes,
};

const COLUMNS: u32 = 16;
const ROWS: u32 = 8;
const PITCH: u32 = COLUMNS + 1;

fn list(vertices: Vertices, indices: impl IntoIterator<Item = u32>) -> Mesh {
    let mut mesh = Mesh::new("", vertices);
    mesh.add_indexed(Topology::List, IndexType::U16, indices.into_iter().collect());
    mesh
}

/// Gentle hills, row by row, with their normals.
fn hills() -> Vertices {
    let places = (0..=ROWS).flat_map(|z| (0..PITCH).map(move |x| (x as f32, z as f32)));
    let height = |x: f32, z: f32| 0.8 * (0.55 * x).sin() * (0.6 * z).cos();
    let normal = |(x, z): (f32, f32)| {
        let slopes =
            [height(x - 0.5, z) - height(x + 0.5, z), height(x, z - 0.5) - height(x, z + 0.5)];
        Vec3::new(slopes[0], 1.0, slopes[1]).normalize()
    };
    Vertices::at(places.clone().map(|(x, z)| Vec3::new(x, height(x, z), z)).collect())
        .with(Attribute::of_vectors(Semantic::Normal, places.map(normal).collect()))
}

/// The hills with the indices that `cell` writes for each row and column.
fn terrain<const N: usize>(columns: u32, cell: impl Fn(u32, u32) -> [u32; N]) -> Opened {
    let cells = (0..ROWS).flat_map(|row| (0..columns).map(move |column| (row, column)));
    from_mesh(list(hills(), cells.flat_map(|(row, column)| cell(row, column))))
}

/// As [`terrain`], for cells that are given by how far each index is from the first corner.
fn cells<const N: usize>(offsets: [u32; N]) -> Opened {
    terrain(COLUMNS, |row, column| offsets.map(|offset| row * PITCH + column + offset))
}

fn quad(a: u32, pitch: u32) -> [u32; 6] {
    [a, a + pitch, a + 1, a + 1, a + pitch, a + pitch + 1]
}

fn vase() -> Opened {
    const SIDES: u32 = 12;
    let position = |vertex: u32| {
        let (row, (sin, cos)) =
            ((vertex / SIDES) as f32, (TAU * vertex as f32 / SIDES as f32).sin_cos());
        let radius = 1.0 + 0.25 * (0.9 * row).sin();
        Vec3::new(radius * sin, -0.5 * row, radius * cos)
    };
    let vertices = Vertices::at((0..6 * SIDES).map(position).collect());
    from_mesh(list(vertices, (0..5 * SIDES).flat_map(|a| quad(a, SIDES))))
}

fn merged() -> Opened {
    let (mut positions, mut indices) = (Vec::new(), Vec::new());
    for (source, x) in [("icosphere:divisions=2", -1.2), ("cube", 1.2)] {
        let part = built(source);
        positions.extend(part.vertices.positions().iter().map(|&position| position + x * Vec3::X));
        indices.extend(Census::new(&part).real_triangles().flatten());
    }
    from_mesh(list(Vertices::at(positions), indices))
}

/// The hills as a program holds them, each position before its normal, declared with no gaps.
fn stride_of_zero() -> Opened {
    let hills = hills();
    let rows = hills.positions().iter().zip(hills.normals().unwrap_or_default());
    let bytes =
        shared_bytes(Vec::from_iter(rows.flat_map(|(&position, &normal)| [position, normal])));
    let mut vertices = Vertices::unplaced(hills.len());
    for (semantic, offset) in [(Semantic::Position, 0), (Semantic::Normal, 12)] {
        let (format, stream) = (VertexFormat::floats(3), bytes.slice(offset..));
        let attribute = Attribute::strided(semantic, format, stream, 0, 12, hills.len());
        vertices.set(attribute.expect("the stream has twice the room"));
    }
    let firsts = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| row * PITCH + column));
    from_mesh(list(vertices, firsts.flat_map(|a| quad(a, PITCH))))
}

pub const ALL: &[Example] = &[
    broken(
        Code::WrongStep,
        "wrong-row-step",
        "A row step of W for W + 1",
        "A row of 16 cells has 17 vertices, but the loop steps by 16. Each row of cells slides one \
         further, and a long pair of triangles runs back across the terrain.",
        || terrain(COLUMNS, |row, column| quad(row * COLUMNS + column, COLUMNS)),
    ),
    broken(
        Code::LoopOverrun,
        "loop-overrun",
        "<= for < in the inner loop",
        "Each row gets a seventeenth cell, which joins its last vertex to the start of the next \
         row. Look at it from below.",
        || terrain(PITCH, |row, column| quad(row * PITCH + column, PITCH)),
    ),
    broken(
        Code::WrongWrap,
        "wrong-wrap",
        "A ring that does not wrap",
        "The last cell of each ring takes i + 1 where it needs (i + 1) % 12, so the seam climbs to \
         the next ring and the last index names no vertex.",
        vase,
    ),
    broken(
        Code::WrongCorner,
        "wrong-corner",
        "One wrong corner",
        "The second triangle of each cell ends on a + 17 where a + 18 was meant, so it collapses.",
        || cells([0, PITCH, 1, 1, PITCH, PITCH]),
    ),
    broken(
        Code::ReversedInCell,
        "reversed-in-cell",
        "Every second triangle reversed",
        "Two indices of each cell are exchanged. With culling on, half of the terrain would \
         vanish.",
        || cells([0, PITCH, 1, PITCH, 1, PITCH + 1]),
    ),
    broken(
        Code::HalfCells,
        "half-cells",
        "One triangle for each cell",
        "The statement that writes the second triangle is missing.",
        || cells([0, PITCH, 1]),
    ),
    broken(
        Code::CrossedQuads,
        "crossed-quads",
        "Corners listed crosswise",
        "Each quad lists its corners in reading order, but is cut as if they went around it. Its \
         two halves overlap and leave a notch.",
        || cells([0, PITCH, 1, 0, 1, PITCH + 1]),
    ),
    broken(
        Code::QuadsAsTriangles,
        "quads-as-triangles",
        "Quads drawn as triangles",
        "The buffer has four indices for each face, as an OBJ file may, and the list takes them in \
         threes.",
        || cells([0, PITCH, PITCH + 1, 1]),
    ),
    broken(
        Code::StrayCells,
        "stray-cells",
        "Two slips at once",
        "The row step is 16 for 17, and one corner is wrong as well. No single change mends the \
         loop, but the vertices still show the grid.",
        || {
            terrain(COLUMNS, |row, column| {
                [0, COLUMNS, 1, 1, COLUMNS, 2].map(|offset| row * COLUMNS + column + offset)
            })
        },
    ),
    broken(
        Code::WrongOffset,
        "merged-without-offset",
        "Two meshes merged with no offset",
        "The cube's vertices were appended to the ball's, but its indices still count from 0. Its \
         faces cut through the ball, and nothing draws the cube.",
        merged,
    ),
    broken(
        Code::WrongFirst,
        "wrong-first",
        "A draw that starts one slot late",
        "Every triangle takes two corners of its own and one of the next.",
        || {
            let mut cube = built("cube");
            cube.draws[0] = cube.draws[0].over(1..36);
            from_mesh(cube)
        },
    ),
    broken(
        Code::MissingIndices,
        "missing-indices",
        "The index buffer is never bound",
        "The terrain is drawn with glDrawArrays, so its vertices make slivers along each row.",
        || from_mesh(Mesh { draws: vec![Draw::new(Topology::List)], ..Mesh::new("", hills()) }),
    ),
    broken(
        Code::WrongStride,
        "wrong-stride",
        "A stride of 0 for interleaved vertices",
        "To OpenGL a stride of 0 means no gaps, but each position is followed by its normal. Every \
         second vertex is a normal taken for a place.",
        stride_of_zero,
    ),
    broken(
        Code::MissingCells,
        "missing-column",
        "A loop that stops one short",
        "The last column of vertices is never drawn. That could be meant, so it is only a warning.",
        || terrain(COLUMNS - 1, |row, column| quad(row * PITCH + column, PITCH)),
    ),
];
