//! A mesh as the cells that OBJ, PLY, STL and VTK have in place of draws.

use crate::assembly::{assemble, lines, repeats_index};
use crate::mesh::{Draw, Mesh, Topology, pieces};

#[derive(Default)]
pub struct Elements {
    pub triangles: Vec<[u32; 3]>,
    pub strips: Vec<Vec<u32>>,
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
}

impl Elements {
    pub fn of(mesh: &Mesh, draws: &[Draw], keep_strips: bool) -> Self {
        let mut elements = Self::default();
        for draw in draws {
            let stream = mesh.stream(draw);
            match draw.topology {
                Topology::Strip if keep_strips => {
                    let strips = pieces(&stream).filter(|slots| slots.len() >= 3);
                    elements.strips.extend(
                        strips.map(|slots| slots.map(|slot| stream.vertex(slot)).collect()),
                    );
                }
                Topology::List => pieces(&stream).for_each(|slots| {
                    assemble(&stream, draw.topology, slots, &mut elements.triangles)
                }),
                Topology::Strip | Topology::Fan => {
                    // Joins mean nothing once the triangles stand alone.
                    let mut triangles = Vec::new();
                    pieces(&stream)
                        .for_each(|slots| assemble(&stream, draw.topology, slots, &mut triangles));
                    elements
                        .triangles
                        .extend(triangles.into_iter().filter(|&corners| !repeats_index(corners)));
                }
                Topology::Points => elements
                    .points
                    .extend(lines(&stream, draw.topology).into_iter().map(|point| point[0])),
                Topology::Lines | Topology::LineStrip | Topology::LineLoop => {
                    elements.lines.extend(lines(&stream, draw.topology))
                }
            }
        }
        elements
    }
}
