//! VTK's cells as draws.

use std::ops::Range;

use crate::formats::faces::Faces;
use crate::formats::{Problem, Scene};
use crate::mesh::{Draw, IndexType, Mesh, Topology};
use crate::words::counted;

#[derive(Clone, Copy)]
pub enum Cell {
    Points,
    Line,
    Polygon,
    /// A quad whose corners are in strip order.
    Pixel,
    Strip,
    /// Two ends and a middle.
    QuadraticEdge,
    /// Its corners come first and then the nodes between them. These triangles pass through all its
    /// nodes.
    Curved(&'static [[usize; 3]]),
    /// A volume, or a surface of a higher order.
    Other,
}

impl Cell {
    /// By its number in CELL_TYPES.
    fn numbered(number: u32) -> Self {
        match number {
            1 | 2 => Self::Points,
            3 | 4 => Self::Line,
            5 | 7 | 9 => Self::Polygon,
            6 => Self::Strip,
            8 => Self::Pixel,
            21 => Self::QuadraticEdge,
            // Triangles of 6 and 7 nodes, then quads of 8, 9 and 6.
            22 => Self::Curved(&[[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]),
            34 => Self::Curved(&[[0, 3, 6], [3, 1, 6], [1, 4, 6], [4, 2, 6], [2, 5, 6], [5, 0, 6]]),
            23 => Self::Curved(&[[0, 4, 7], [1, 5, 4], [2, 6, 5], [3, 7, 6], [4, 5, 6], [4, 6, 7]]),
            28 => Self::Curved(&[
                [0, 4, 7],
                [1, 5, 4],
                [2, 6, 5],
                [3, 7, 6],
                [4, 5, 8],
                [5, 6, 8],
                [6, 7, 8],
                [7, 4, 8],
            ]),
            30 => Self::Curved(&[[0, 4, 5], [0, 5, 3], [4, 1, 2], [4, 2, 5]]),
            _ => Self::Other,
        }
    }
}

#[derive(Default)]
pub struct Cells {
    indices: Vec<u32>,
    /// A cell's kind is None until CELL_TYPES names it.
    cells: Vec<(Option<Cell>, Range<usize>)>,
}

impl Cells {
    /// Each cell runs from one of `ends` to the next.
    pub fn extend(&mut self, cell: Option<Cell>, ends: &[u32], indices: Vec<u32>) {
        let base = self.indices.len();
        self.indices.extend(indices);
        self.cells.extend(
            ends.windows(2).map(|ends| (cell, base + ends[0] as usize..base + ends[1] as usize)),
        );
    }

    pub fn set_types(&mut self, numbers: &[u32]) {
        for ((cell, _), &number) in self.cells.iter_mut().zip(numbers) {
            *cell = Some(Cell::numbered(number));
        }
    }

    pub fn add_draws(&self, mesh: &mut Mesh, scene: &mut Scene) -> Result<(), Problem> {
        let mut faces = Faces::default();
        let (mut lines, mut points, mut strips) = (Vec::new(), Vec::new(), Vec::new());
        let mut strip_slots = Vec::new();
        let mut curved_triangles = Vec::new();
        let (mut curved, mut skipped) = (0, 0);
        for (cell, slots) in &self.cells {
            let nodes = &self.indices[slots.clone()];
            match (cell.ok_or("the CELLS have no CELL_TYPES")?, nodes) {
                (Cell::Points, _) => points.extend(nodes),
                (Cell::Line, _) => lines.extend(nodes.windows(2).flatten()),
                (Cell::Polygon, _) => faces.push(nodes)?,
                (Cell::Pixel, &[a, b, c, d]) => faces.push(&[a, b, d, c])?,
                (Cell::Strip, _) => {
                    strip_slots.push(strips.len()..strips.len() + nodes.len());
                    strips.extend(nodes);
                }
                (Cell::QuadraticEdge, &[a, b, middle]) => lines.extend([a, middle, middle, b]),
                (Cell::Curved(triangles), _)
                    if triangles.as_flattened().iter().all(|&node| node < nodes.len()) =>
                {
                    curved_triangles
                        .extend(triangles.iter().map(|corners| corners.map(|node| nodes[node])));
                    curved += 1;
                }
                (Cell::Pixel | Cell::QuadraticEdge | Cell::Curved(_) | Cell::Other, _) => {
                    skipped += 1
                }
            }
        }
        // After the flat cells, whose slots saved edits may name.
        for corners in curved_triangles {
            faces.push(&corners)?;
        }
        faces.report(scene);
        if curved > 0 {
            scene
                .notes
                .push(format!("Cut {} into flat triangles.", counted(curved, "quadratic cell")));
        }
        if skipped > 0 {
            scene.notes.push(format!(
                "Left out {} with a volume or of a higher order.",
                counted(skipped, "cell")
            ));
        }

        let faces = faces.finish(mesh.vertices.positions());
        for (topology, values) in [
            (Topology::List, faces),
            (Topology::Strip, strips),
            (Topology::Lines, lines),
            (Topology::Points, points),
        ] {
            if values.is_empty() {
                continue;
            }
            let whole = *mesh.add_indexed(topology, IndexType::U32, values);
            if topology == Topology::Strip {
                mesh.draws.pop();
                mesh.draws.extend(strip_slots.drain(..).map(|slots| whole.over(slots)));
            }
        }
        if mesh.draws.is_empty() {
            mesh.draws.push(Draw::new(Topology::Points));
        }
        Ok(())
    }
}
