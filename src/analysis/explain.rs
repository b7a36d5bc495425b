//! One sentence on why a triangle is what it is.

use super::{Census, Kind};
use crate::mesh::{Mesh, Topology, TriangleId};
use crate::words::{counted, short};

pub fn explain(mesh: &Mesh, census: &Census, triangle: TriangleId) -> String {
    let t = triangle.index();
    let segment = census.assembly.segment_of(t);
    let stream = mesh.stream(mesh.draw(segment.draw));
    let slots = segment.slots_of(t);
    let [a, b, c] = slots.map(|slot| stream.vertex(slot));
    let repeated = stream.value(if a == b || a == c { slots[0] } else { slots[1] });
    let before = census.run_at(t);
    let after = before.map_or(0, |run| run + 1);
    let position = |vertex: u32| mesh.vertices.positions()[vertex as usize];
    match census.kinds[t] {
        Kind::Real if segment.is_odd(t) => {
            "It is odd, so the GPU exchanges two corners to keep the winding.".into()
        }
        Kind::Real if segment.topology == Topology::Fan => {
            format!("It fans out from the hub, vertex {a}.")
        }
        Kind::Real => "Its corners are taken in buffer order.".into(),
        Kind::Stitch => format!(
            "Index {repeated} is repeated so that the draw gets from run {} to run {after} without \
             covering anything.",
            before.unwrap_or(0)
        ),
        Kind::ParityPad => {
            format!(
                "One more repeat of {repeated} moves run {after} by a slot, which turns its \
                 triangles around."
            )
        }
        Kind::Swap => format!(
            "Index {repeated} comes again so that the strip turns the same way twice running."
        ),
        Kind::Stray => format!(
            "Index {repeated} is repeated, but that joins and turns nothing: it only costs slots."
        ),
        Kind::Coincident => {
            let gap =
                |&(p, q): &(u32, u32)| position(p).as_dvec3().distance(position(q).as_dvec3());
            let (p, q) = [(a, b), (b, c), (a, c)]
                .into_iter()
                .min_by(|x, y| gap(x).total_cmp(&gap(y)))
                .unwrap_or((a, b));
            let values = |vertex: u32| mesh.vertices.values_of(vertex as usize);
            let is_repeat = stream.values.is_none()
                && segment.topology == Topology::Strip
                && values(p).eq(values(q));
            match (is_repeat, p.abs_diff(q)) {
                (true, 1) => format!(
                    "Vertex {q} repeats vertex {p}. That is a stitch in a strip without indices: \
                     it moves on without covering anything."
                ),
                (true, _) => format!(
                    "Vertex {q} repeats vertex {p}, so that the strip turns the same way twice \
                     running."
                ),
                (false, _) => format!(
                    "Vertices {p} and {q} stand at one position, as at a pole, so three indices \
                     enclose no area."
                ),
            }
        }
        Kind::Collinear => {
            format!("Vertices {a}, {b} and {c} lie in one line, so it has no area until one moves.")
        }
        Kind::NonFinite => {
            let vertex =
                [a, b].into_iter().find(|&vertex| !position(vertex).is_finite()).unwrap_or(c);
            let place = position(vertex).to_array().map(short).join(", ");
            format!("Vertex {vertex} is at [{place}], which is no place.")
        }
        Kind::OutOfRange => {
            let slot =
                slots.into_iter().find(|&slot| stream.vertex(slot) as usize >= mesh.vertices.len());
            let slot = slot.unwrap_or(slots[2]);
            let vertices = counted(mesh.vertices.len(), "vertex");
            format!("Slot {slot} holds {}, which names none of the {vertices}.", stream.value(slot))
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::mesh::{Draw, Vertices};

    fn sentence(positions: &[Vec3], topology: Topology, triangle: u32) -> String {
        let mut mesh = Mesh::new("", Vertices::at(positions.to_vec()));
        mesh.draws.push(Draw::new(topology));
        explain(&mesh, &Census::new(&mesh), TriangleId(triangle))
    }

    #[test]
    fn a_repeated_vertex_is_a_stitch_only_in_a_strip() {
        let positions = [Vec3::ZERO, Vec3::X, Vec3::X, Vec3::Y, Vec3::X];
        assert!(
            sentence(&positions, Topology::Strip, 0)
                .starts_with("Vertex 2 repeats vertex 1. That is a stitch")
        );
        assert!(sentence(&positions, Topology::Strip, 2).contains("turns the same way"));
        assert!(sentence(&positions, Topology::List, 0).contains("as at a pole"));
    }

    #[test]
    fn junk_keeps_its_exponent() {
        let positions = [Vec3::new(6.5e-41, 10.0, f32::NAN), Vec3::X, Vec3::Y];
        assert!(sentence(&positions, Topology::List, 0).contains("[6.5e-41, 10, NaN]"));
    }
}
