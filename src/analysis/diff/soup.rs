//! All that a version draws, as one list of triangles in the world.

use std::ops::Range;

use glam::{DMat4, DVec3, Vec3};

use super::Version;
use crate::analysis::Kind;
use crate::assembly::lines;
use crate::mesh::DrawId;

#[derive(Default)]
pub struct Soup {
    /// Taken off the positions.
    pub origin: DVec3,
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub spans: Vec<Span>,
}

/// The triangles of one placement of a mesh that follow each other and have one material.
pub struct Span {
    pub triangles: Range<usize>,
    pub member: usize,
    /// The first of them.
    pub draw: DrawId,
    pub world_from_mesh: DMat4,
    /// Where the mesh's vertices start among the soup's.
    pub first_vertex: u32,
    /// The diagonal of the whole mesh, in the world.
    pub size: f64,
}

impl Soup {
    /// The real ones. Under a mirror they are reversed, so that they face the way that they show.
    pub fn of_triangles(version: &Version, origin: DVec3) -> Self {
        let mut soup = Self { origin, ..Self::default() };
        for (member, own) in version.members.iter().enumerate() {
            for &world_from_mesh in &own.placements {
                let first_vertex = soup.positions.len() as u32;
                let place = |p: &Vec3| world_from_mesh.transform_point3(p.as_dvec3()) - origin;
                let positions = own.mesh.vertices.positions().iter();
                soup.positions.extend(positions.map(|position| place(position).as_vec3()));
                let order = if world_from_mesh.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
                soup.triangles.reserve(own.census.totals.real);
                let size = own.census.bounds.transformed(world_from_mesh.as_mat4()).diagonal();
                let mut last_material = None;
                for (draw, call) in own.mesh.numbered_draws() {
                    let (start, all) =
                        (soup.triangles.len(), own.census.assembly.triangles_of(draw));
                    let real = all.filter(|&triangle| own.census.kinds[triangle] == Kind::Real);
                    let corners = real.map(|triangle| own.census.assembly.corners[triangle]);
                    soup.triangles.extend(corners.map(|own| order.map(|k| first_vertex + own[k])));
                    let (triangles, material) = (start..soup.triangles.len(), call.origin.material);
                    let goes_on = last_material.replace(material) == Some(material);
                    match soup.spans.last_mut().filter(|_| goes_on) {
                        Some(span) => span.triangles.end = triangles.end,
                        None => soup.spans.push(Span {
                            triangles,
                            member,
                            draw,
                            world_from_mesh,
                            first_vertex,
                            size,
                        }),
                    }
                }
            }
        }
        soup
    }

    /// Each line or point as a triangle of its two ends and its middle.
    pub fn of_strokes(version: &Version, origin: DVec3) -> Self {
        let mut soup = Self { origin, ..Self::default() };
        for member in &version.members {
            let mesh = member.mesh;
            let draws = mesh.draws.iter().filter(|draw| !draw.topology.has_triangles());
            let position = |vertex: u32| mesh.vertices.positions().get(vertex as usize).copied();
            for ends in draws.flat_map(|draw| lines(&mesh.stream(draw), draw.topology)) {
                let [Some(from), Some(to)] = ends.map(position) else { continue };
                for matrix in member.placements.iter().filter(|_| (from + to).is_finite()) {
                    let [a, b] = [from, to].map(|end| matrix.transform_point3(end.into()) - origin);
                    let first = soup.positions.len() as u32;
                    soup.positions.extend([a, a.midpoint(b), b].map(|own| own.as_vec3()));
                    soup.triangles.push([first, first + 1, first + 2]);
                }
            }
        }
        soup
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// A triangle's height over its longest edge.
    pub fn thickness(&self, triangle: usize) -> f64 {
        let [a, b, c] = self.corners(triangle).map(Vec3::as_dvec3);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        if longest > 0.0 { (b - a).cross(c - a).length() / longest } else { 0.0 }
    }

    /// The size of the mesh that a triangle is in. Points and lines have none to go by.
    pub fn size_at(&self, triangle: usize) -> f64 {
        self.spans.get(self.span_of(triangle)).map_or(f64::INFINITY, |span| span.size)
    }

    pub fn span_of(&self, triangle: usize) -> usize {
        self.spans.partition_point(|span| span.triangles.end <= triangle)
    }
}
