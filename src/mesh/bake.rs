//! Transforms applied to vertices, and meshes joined into one.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DMat3, DVec3, Mat4, Vec2};

use super::{
    Attribute, BufferId, Draw, Edit, Material, MaterialId, Mesh, Number, Semantic, Splice,
    Vertices, pieces, splice_edits,
};

/// The mesh with its vertices moved. Under a mirror the winding is reversed, so that it still faces
/// out.
pub fn baked(mesh: &Mesh, transform: Mat4) -> Mesh {
    let mut baked = mesh.unmoved();
    if transform == Mat4::IDENTITY {
        return baked;
    }
    let is_mirror = transform.as_dmat4().determinant() < 0.0;
    let vertices = Arc::make_mut(&mut baked.vertices);
    for attribute in mesh.vertices.attributes() {
        if let Some(moved) = moved(attribute, transform, is_mirror) {
            vertices.set(moved);
        }
    }
    if is_mirror {
        reverse(&mut baked);
    }
    baked
}

/// None for an attribute that does not lie in space.
fn moved(attribute: &Attribute, transform: Mat4, is_mirror: bool) -> Option<Attribute> {
    let transform = transform.as_dmat4();
    let along = DMat3::from_mat4(transform);
    let across = along.inverse().transpose();
    // Adding zero turns -0 into 0.
    let turned = |matrix: DMat3| {
        move |vector: DVec3| (matrix * vector).normalize_or_zero() * vector.length() + 0.0
    };
    match &attribute.semantic {
        Semantic::Position => {
            Some(with_depth(attribute).mapped(|point| transform.transform_point3(point)))
        }
        Semantic::Normal | Semantic::FacetNormal => Some(attribute.mapped(turned(across))),
        Semantic::Tangent if is_mirror => {
            // The fourth number says which way the bitangent points.
            let tangents = attribute.mapped(turned(along));
            let signed = |(i, value): (usize, Number)| {
                if i % 4 == 3 { Number::Single(-value.as_f32()) } else { value }
            };
            Some(tangents.refitted(tangents.values().enumerate().map(signed)))
        }
        Semantic::Tangent => Some(attribute.mapped(turned(along))),
        Semantic::Morph { of, .. } if **of == Semantic::Position => {
            Some(attribute.mapped(|delta| along * delta))
        }
        Semantic::Morph { of, .. } if **of == Semantic::Normal => {
            Some(attribute.mapped(turned(across)))
        }
        Semantic::Morph { of, .. } if **of == Semantic::Tangent => {
            Some(attribute.mapped(turned(along)))
        }
        Semantic::Morph { .. } | Semantic::Uv(_) | Semantic::Color(_) => None,
        Semantic::Joints(_) | Semantic::Weights(_) | Semantic::Custom(_) => None,
    }
}

/// Flat positions need a third number before they can move out of their plane.
fn with_depth(positions: &Attribute) -> Attribute {
    if positions.format.width < 3 { positions.with_width(3) } else { positions.clone() }
}

fn reverse(mesh: &mut Mesh) {
    let mut reversals = Vec::new();
    for (id, draw) in mesh.numbered_draws() {
        let stream = mesh.stream(draw);
        for slots in pieces(&stream).filter(|slots| draw.topology.triangles_in(slots.len()) > 0) {
            reversals.push((id, Splice::reversing(&stream, draw.topology, slots)));
        }
    }
    Edit::apply_all(&splice_edits(mesh, reversals), mesh).expect("made for this mesh");
}

/// What [`bake_texture_transforms`] has done.
#[derive(Clone, Copy, PartialEq)]
pub enum UvBaking {
    NothingToDo,
    Done,
    /// Draws with different transforms share a vertex, which took the first one's.
    Conflict,
}

/// Moves the uvs to where each draw's material would take them.
pub fn bake_texture_transforms(mesh: &mut Mesh) -> UvBaking {
    let mapping =
        |draw: &Draw| mesh.material_of(draw).map(|material| material.mapping).unwrap_or_default();
    let moved =
        mesh.draws.iter().map(mapping).filter(|own| own.texture_from_uv != Affine2::IDENTITY);
    let mut sets = Vec::from_iter(moved.map(|mapping| mapping.uv_set));
    sets.sort_unstable();
    sets.dedup();
    let (mut outcome, mut vertices) = (UvBaking::NothingToDo, Vertices::clone(&mesh.vertices));
    for uvs in sets.iter().filter_map(|&set| mesh.vertices.get(&Semantic::Uv(set))) {
        let mut transforms: Vec<Option<Affine2>> = vec![None; uvs.len()];
        for draw in
            mesh.draws.iter().filter(|draw| Semantic::Uv(mapping(draw).uv_set) == uvs.semantic)
        {
            let (stream, own) = (mesh.stream(draw), mapping(draw).texture_from_uv);
            for slot in pieces(&stream).flatten() {
                let known = transforms.get_mut(stream.vertex(slot) as usize);
                if known.is_some_and(|known| *known.get_or_insert(own) != own) {
                    outcome = UvBaking::Conflict;
                }
            }
        }
        let place = |(vertex, own): (usize, Option<Affine2>)| {
            own.unwrap_or_default().transform_point2(Vec2::from(uvs.floats(vertex)))
        };
        vertices.set(Attribute::of_vectors(
            uvs.semantic.clone(),
            transforms.into_iter().enumerate().map(place).collect(),
        ));
        if outcome == UvBaking::NothingToDo {
            outcome = UvBaking::Done;
        }
    }
    mesh.vertices = Arc::new(vertices);
    outcome
}

/// One attribute of all the meshes, if each has it at the same width.
fn joined(meshes: &[Mesh], first: &Attribute) -> Option<Attribute> {
    let own = |mesh| {
        Mesh::attribute(mesh, &first.semantic).filter(|own| own.format.width == first.format.width)
    };
    let parts: Vec<&Attribute> = meshes.iter().map(own).collect::<Option<_>>()?;
    let mut joined = if parts
        .iter()
        .all(|part| (part.format, part.v_up) == (first.format, first.v_up))
    {
        let bytes = Vec::from_iter(parts.iter().map(|part| part.packed_bytes())).concat();
        let mut joined = Attribute::packed(first.semantic.clone(), first.format, bytes);
        joined.v_up = first.v_up;
        joined
    } else {
        let widest =
            parts.iter().map(|part| part.format.widened()).max_by_key(|format| format.size())?;
        first.with_values(widest, parts.iter().flat_map(|part| part.values()))
    };
    joined.has_gaps = parts.iter().any(|part| part.has_gaps);
    Some(joined)
}

/// One mesh with the draws and materials of all, and the attributes that all have. Names are left
/// behind.
pub fn merged(mut meshes: Vec<Mesh>) -> Mesh {
    if meshes.len() <= 1 {
        return meshes.pop().unwrap_or_default();
    }
    let mut vertices = Vertices::unplaced(meshes.iter().map(|mesh| mesh.vertices.len()).sum());
    for attribute in
        meshes[0].vertices.attributes().iter().filter_map(|first| joined(&meshes, first))
    {
        vertices.set(attribute);
    }

    let (mut whole, mut base) = (Mesh::new("", vertices), 0);
    let mut materials = Vec::new();
    let mut material_ids: HashMap<*const Material, MaterialId> = HashMap::new();
    for mesh in &meshes {
        for draw in &mesh.draws {
            let mut draw_of_whole = Draw {
                buffer: draw.buffer.map(|id| BufferId::new(id.index() + whole.buffers.len())),
                base_vertex: draw.base_vertex.saturating_add(base),
                origin: Default::default(),
                ..draw.over(mesh.stream(draw).slots)
            };
            draw_of_whole.origin.material = mesh.material_of(draw).map(|material| {
                *material_ids.entry(Arc::as_ptr(material)).or_insert_with(|| {
                    materials.push(material.clone());
                    MaterialId::new(materials.len() - 1)
                })
            });
            whole.draws.push(draw_of_whole);
        }
        whole.buffers.extend(mesh.buffers.iter().cloned());
        base += mesh.vertices.len() as i32;
    }
    Mesh { materials: materials.into(), ..whole }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::assembly::lines;
    use crate::mesh::{IndexType, Topology};
    use crate::testing::{drawn, oriented};

    #[test]
    fn under_a_mirror_draws_that_share_slots_keep_their_own_triangles_and_lines() {
        let mut rng = fastrand::Rng::with_seed(3);
        let topologies = [Topology::List, Topology::Strip, Topology::Fan, Topology::Lines];
        for _ in 0..500 {
            let mut mesh = Mesh::new("", Vertices::at(vec![Vec3::ZERO; 20]));
            let buffer =
                Some(mesh.add_buffer(IndexType::U8, (0..14).map(|_| rng.u32(..20)).collect()));
            for _ in 0..rng.usize(1..5) {
                let first = 3 * rng.usize(..3);
                let draw = Draw { buffer, ..Draw::new(topologies[rng.usize(..4)]) };
                mesh.draws.push(if rng.bool() {
                    draw
                } else {
                    draw.over(first..first + 3 * rng.usize(..3))
                });
            }
            let mirrored = baked(&mesh, Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)));
            assert_eq!(
                drawn(&mirrored),
                oriented(drawn(&mesh).into_iter().map(|[a, b, c]| [a, c, b])),
                "{mesh:?}"
            );
            let all_lines = |mesh: &Mesh| {
                Vec::from_iter(
                    mesh.draws.iter().flat_map(|draw| lines(&mesh.stream(draw), draw.topology)),
                )
            };
            assert_eq!(all_lines(&mirrored), all_lines(&mesh), "{mesh:?}");
        }
    }

    #[test]
    fn a_mirror_turns_tangents_and_morph_targets_too() {
        let morph = Semantic::Morph { target: 0, of: Box::new(Semantic::Position) };
        let vertices = Vertices::at(vec![Vec3::Z])
            .with(Attribute::of_vectors(Semantic::Tangent, vec![[0.0f32, 0.0, 1.0, 1.0]]))
            .with(Attribute::of_vectors(morph, vec![Vec3::Z]));
        let mirror = Mat4::from_translation(Vec3::X) * Mat4::from_scale(Vec3::new(1.0, 1.0, -2.0));
        let values = Vec::from_iter(
            baked(&Mesh::new("", vertices), mirror).vertices.values_of(0).map(Number::as_f32),
        );
        assert_eq!(values, [1.0, 0.0, -2.0, 0.0, 0.0, -1.0, -1.0, 0.0, 0.0, -2.0]);
    }
}
