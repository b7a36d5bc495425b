//! From a first triangle to a stitched sphere.

use super::{Example, RESTARTED, STITCHED, from_mesh, from_shape, grid, strip};
use crate::mesh::{Mesh, Topology, Vertices};

const fn sound(
    name: &'static str,
    title: &'static str,
    about: &'static str,
    build: fn() -> super::Opened,
) -> Example {
    Example { name, title, about, shows: None, build }
}

pub const ALL: &[Example] = &[
    sound(
        "triangle",
        "A first triangle",
        "Three slots name three vertices, counter-clockwise as seen from the front. Orbit behind \
         it to see its back in the warning colour.",
        || {
            let mesh = grid(2, 2, Topology::List, &[0, 1, 2]);
            from_mesh(Mesh {
                vertices: Vertices::at(mesh.vertices.positions()[..3].to_vec()).into(),
                ..mesh
            })
        },
    ),
    sound(
        "strip",
        "One strip",
        "After the first two, each index makes a triangle with the two before it. Step through it: \
         every odd triangle has two corners exchanged, so all six face the same way.",
        || from_mesh(grid(4, 2, Topology::Strip, &[4, 0, 5, 1, 6, 2, 7, 3])),
    ),
    sound(
        "stitch",
        "Two rows, stitched",
        "Repeating the last index of one row and the first of the next makes four triangles with \
         no area. Find them in the ribbon, where they have width.",
        || from_mesh(strip(&STITCHED)),
    ),
    sound(
        "parity-pad",
        "An odd row, padded",
        "The first row has five indices, so a plain stitch would start the second on an odd slot, \
         facing backwards. One more repeat, the parity pad, puts that right.",
        || from_mesh(strip(&[3, 0, 4, 1, 5, 5, 5, 6, 6, 3, 7, 4, 8, 5])),
    ),
    sound(
        "restart",
        "Two rows, with restart",
        "The value 65535 ends one strip and begins another, with fresh parity and no degenerates. \
         The APIs tab shows who honours it.",
        || {
            let mut mesh = strip(&RESTARTED);
            mesh.draws[0].restart = Some(0xFFFF);
            from_mesh(mesh)
        },
    ),
    sound(
        "swap",
        "Turning with a swap",
        "A strip turns left and right by turns. To go around vertex 4 it repeats the index before \
         last, which costs one degenerate where a stitch costs four.",
        || from_mesh(strip(&[3, 0, 4, 1, 4, 5, 4, 8, 7])),
    ),
    sound(
        "fan",
        "A fan",
        "Every triangle uses the first vertex, the hub. Direct3D 11, Metal and WebGPU have no \
         fans, as the APIs tab says.",
        || from_shape("disc:slices=8"),
    ),
    sound(
        "pyramid",
        "A pyramid in one strip",
        "Eight indices close six triangles, where a list needs eighteen. Choose the unindexed \
         strip to see three vertices repeated in place of indices.",
        || from_shape("pyramid"),
    ),
    sound(
        "sphere",
        "A stitched sphere",
        "Of 38 triangles only 24 show: 6 repeat an index to join the bands, and 8 collapse at the \
         poles. Press D to visit each.",
        || from_shape("sphere:slices=4,layers=4"),
    ),
];
