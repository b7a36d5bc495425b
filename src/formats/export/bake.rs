//! Transforms applied to vertices, and meshes joined into one.

use std::sync::Arc;

use glam::{Mat3, Mat4};

use crate::assembly::Assembly;
use crate::assembly::rewrite::{reverse_segment, splice_edits};
use crate::mesh::{BufferId, Draw, Mesh, Vertices};

/// The mesh with its vertices moved. Under a mirror the winding is reversed, so that it still faces out.
pub fn baked(mesh: &Mesh, transform: Mat4) -> Mesh {
    let mut mesh = Mesh { transforms: Vec::new(), ..mesh.clone() };
    if transform == Mat4::IDENTITY {
        return mesh;
    }
    let vertices = Arc::make_mut(&mut mesh.vertices);
    vertices.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
    let for_normals = Mat3::from_mat4(transform).as_dmat3().inverse().transpose();
    for normal in vertices.normals.iter_mut().flatten() {
        *normal = (for_normals * normal.as_dvec3()).normalize_or_zero().as_vec3() * normal.length() + 0.0;
    }
    if transform.as_dmat4().determinant() < 0.0 {
        let segments = Assembly::new(&mesh).segments;
        let reversals = segments
            .iter()
            .map(|segment| (segment.draw, reverse_segment(&mesh.stream(mesh.draw(segment.draw)), segment)));
        splice_edits(&mesh, reversals).iter().for_each(|edit| edit.apply(&mut mesh).expect("made for this mesh"));
    }
    mesh
}

/// One mesh with the draws of all, and the attributes that all have.
pub fn merged(mut meshes: Vec<Mesh>) -> Mesh {
    if meshes.len() <= 1 {
        return meshes.pop().unwrap_or_default();
    }
    let column = |name: &str, width: usize| {
        let parts =
            meshes.iter().map(|mesh| mesh.vertices.attributes().find(|a| (a.0, a.1) == (name, width)).map(|a| a.2));
        parts.collect::<Option<Vec<&[f32]>>>().map(|parts| parts.concat())
    };
    let mut vertices = Vertices::at(Vertices::vectors(column("positions", 3).unwrap_or_default()));
    vertices.normals = column("normals", 3).map(Vertices::vectors);
    vertices.uvs = column("uvs", 2).map(Vertices::vectors);
    for extra in &meshes[0].vertices.extras {
        if let Some(values) = column(&extra.name, extra.width) {
            vertices.add_extra(&extra.name, extra.width, values);
        }
    }

    let (mut whole, mut base) = (Mesh::new("", vertices), 0);
    for mesh in &meshes {
        whole.draws.extend(mesh.draws.iter().map(|draw| Draw {
            buffer: draw.buffer.map(|id| BufferId::new(id.index() + whole.buffers.len())),
            base_vertex: draw.base_vertex.saturating_add(base),
            ..draw.over(mesh.stream(draw).slots)
        }));
        whole.buffers.extend(mesh.buffers.iter().cloned());
        base += mesh.vertices.len() as i32;
    }
    whole
}
