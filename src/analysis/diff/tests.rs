use fastrand::Rng;
use glam::{Mat4, Vec2, Vec3};

use super::*;
use crate::formats::inventory::{Animation, Channel, Property, Track};
use crate::mesh::bake::baked;
use crate::mesh::{Attribute, Nodes, Number, Scalar, Semantic, VertexFormat};
use crate::testing::{list_mesh, terrain, torus};

fn between(first: &[Mesh], second: &[Mesh], tolerance: Option<f64>) -> Difference {
    let inventories = [Inventory::default()];
    let censuses = [first, second].map(|meshes| Vec::from_iter(meshes.iter().map(Census::new)));
    let versions = [(first, &censuses[0]), (second, &censuses[1])].map(|(meshes, censuses)| {
        let members = meshes.iter().zip(censuses).map(|(mesh, census)| Member {
            label: mesh.name.clone(),
            mesh,
            census,
            placements: mesh.placements().iter().map(Mat4::as_dmat4).collect(),
            inventory: &inventories[0],
            binding: None,
        });
        Version { members: members.collect(), inventories: &inventories, is_captured: false }
    });
    Difference::new(versions.each_ref(), tolerance, &Progress::default()).unwrap()
}

/// Removed, added and reversed.
fn counts(difference: &Difference) -> [usize; 3] {
    [Mark::Removed, Mark::Added, Mark::Reversed].map(|mark| difference.triangles.of(mark))
}

/// With other vertex numbers, in another order, each triangle from another corner.
fn shuffled(rng: &mut Rng, vertices: &Vertices, triangles: &[[u32; 3]]) -> Mesh {
    let mut order = Vec::from_iter(0..vertices.len() as u32);
    rng.shuffle(&mut order);
    let mut numbers = vec![0; order.len()];
    for (new, &old) in order.iter().enumerate() {
        numbers[old as usize] = new as u32;
    }
    let mut triangles =
        Vec::from_iter(triangles.iter().map(|own| own.map(|v| numbers[v as usize])));
    rng.shuffle(&mut triangles);
    triangles.iter_mut().for_each(|corners| corners.rotate_left(rng.usize(..3)));
    list_mesh(vertices.gather(&order), &triangles)
}

/// As whole numbers of so many bits, with a transform that scales them back.
fn quantised(mesh: &Mesh, bits: u32) -> Mesh {
    let Bounds { min, max } = Census::new(mesh).bounds;
    let step = (max - min).max_element() / ((1 << bits) - 1) as f32;
    let cells = mesh.vertices.positions().iter().flat_map(|own| ((own - min) / step).to_array());
    let format = VertexFormat::plain(Scalar::U16, 3);
    let positions = Attribute::of_values(
        Semantic::Position,
        format,
        cells.map(|own| Number::Integer(own.round() as i128)),
    );
    Mesh {
        vertices: Vertices::clone(&mesh.vertices).with(positions).into(),
        transforms: vec![Mat4::from_translation(min) * Mat4::from_scale(Vec3::splat(step))],
        ..mesh.clone()
    }
}

#[test]
fn edits_are_counted_through_renumbering_and_quantisation() {
    let mut rng = Rng::with_seed(13);
    for round in 0..40 {
        let (rings, sides) = (rng.u32(8..20), rng.u32(6..12));
        let (vertices, mut triangles) = torus(&mut rng, rings, sides);
        rng.shuffle(&mut triangles);
        let [removed, added, reversed] = [(); 3].map(|()| rng.usize(..6));
        let first = list_mesh(vertices.clone(), &triangles[added..]);
        triangles.truncate(triangles.len() - removed);
        triangles[added..][..reversed].iter_mut().for_each(|corners| corners.reverse());
        let mut second = shuffled(&mut rng, &vertices, &triangles);
        if round % 2 == 1 {
            second = quantised(&second, rng.u32(10..=16));
        }
        let difference = between(&[first], &[second], None);
        assert_eq!(counts(&difference), [removed, added, reversed], "round {round}");
        assert!(difference.is_reordered && difference.changes.is_empty());
        assert_eq!(difference.mesh_of(Mark::Removed).index_count(), 3 * removed);
    }
}

#[test]
fn a_large_mesh_equals_itself_without_any_tolerance() {
    let (vertices, triangles) = torus(&mut Rng::with_seed(1), 100, 100);
    // In one octant, where cells that are too small to be numbered all become one.
    let transforms = vec![Mat4::from_translation(Vec3::splat(5.0))];
    let meshes = [Mesh { transforms, ..list_mesh(vertices, &triangles) }];
    assert_eq!(counts(&between(&meshes, &meshes, Some(0.0))), [0; 3]);
}

#[test]
fn instances_equal_their_baked_copies_even_mirrored_or_far_off() {
    let (vertices, triangles) = torus(&mut Rng::with_seed(1), 9, 7);
    let normals = Vec::from_iter(vertices.positions().iter().map(|own| own.normalize()));
    let mesh =
        list_mesh(vertices.with(Attribute::of_vectors(Semantic::Normal, normals)), &triangles);
    for offset in [Vec3::ZERO, Vec3::splat(3e4)] {
        let turned = Mat4::from_translation(offset + Vec3::X * 9.0) * Mat4::from_rotation_z(1.0);
        let mirrored = Mat4::from_translation(offset) * Mat4::from_scale(Vec3::new(-1.0, 2.0, 1.0));
        let placed = Mesh { transforms: vec![turned, mirrored], ..mesh.clone() };
        let difference = between(&[placed], &[baked(&mesh, mirrored), baked(&mesh, turned)], None);
        assert_eq!((counts(&difference), difference.changes), ([0; 3], Vec::new()), "{offset}");
    }
}

#[test]
fn a_count_over_several_nodes_is_not_given_to_the_first() {
    let mut shared = list_mesh(Vertices::at(vec![Vec3::X, Vec3::Y, Vec3::Z]), &[[0, 1, 2]]);
    shared.name = "Left".into();
    shared.nodes =
        Arc::new(Nodes { names: vec!["Left".into(), "Right".into()], ..Nodes::default() });
    let left = Mesh { nodes: Arc::default(), ..shared.clone() };
    shared.transforms = vec![Mat4::IDENTITY, Mat4::from_translation(Vec3::X)];
    let [(label, own)] = &between(&[left], &[shared], None).by_mesh[..] else { panic!("not one") };
    assert_eq!((label.as_str(), own.of(Mark::Added)), ("Left and 1 more node", 1));
}

#[test]
fn a_tolerance_wider_than_the_triangles_hides_no_exact_edit() {
    let mut rng = Rng::with_seed(2);
    let (vertices, triangles) = terrain(&mut rng, 20, 20, 0.3);
    let mut edited = triangles[1..].to_vec();
    edited[50].reverse();
    let second = shuffled(&mut rng, &vertices, &edited);
    assert_eq!(
        counts(&between(&[list_mesh(vertices, &triangles)], &[second], Some(3.0))),
        [1, 0, 1]
    );
}

#[test]
fn a_move_counts_once_it_passes_the_tolerance() {
    let at =
        |height| list_mesh(Vertices::at(vec![Vec3::X, Vec3::Y, Vec3::Z * height]), &[[0, 1, 2]]);
    assert_eq!(counts(&between(&[at(1.0)], &[at(1.01)], None)), [1, 1, 0]);
    let difference = between(&[at(1.0)], &[at(1.01)], Some(0.02));
    assert!(difference.draws_the_same() && (difference.largest_move - 0.01).abs() < 1e-6);
}

#[test]
fn copies_of_one_triangle_each_need_their_own_match() {
    let stack = |fronts: usize, backs: usize| {
        let triangles = [vec![[0, 1, 2]; fronts], vec![[2, 1, 0]; backs]].concat();
        [list_mesh(Vertices::at(Vec3::AXES.to_vec()), &triangles)]
    };
    assert_eq!(counts(&between(&stack(1, 1), &stack(0, 1), None)), [1, 0, 0]);
    assert_eq!(counts(&between(&stack(3000, 1), &stack(2998, 2), None)), [1, 0, 1]);
}

#[test]
fn triangles_that_rounding_collapses_are_counted_apart() {
    let (vertices, triangles) = terrain(&mut Rng::with_seed(3), 2, 600, 0.2);
    let fine = list_mesh(vertices, &triangles);
    let difference = between(std::slice::from_ref(&fine), &[quantised(&fine, 8)], None);
    assert!(difference.draws_the_same() && difference.triangles.of(Mark::Collapsed) > 1000);
}

fn mapped(height: f32, uv: Vec2) -> Mesh {
    let vertices = Vertices::at(vec![Vec3::X, Vec3::Y, Vec3::Z * height]);
    list_mesh(vertices.with(Attribute::of_vectors(Semantic::UVS, vec![uv; 3])), &[[0, 1, 2]])
}

#[test]
fn an_attribute_is_lost_changed_or_only_rounded() {
    let bare = list_mesh(Vertices::at(Vec3::AXES.to_vec()), &[[0, 1, 2]]);
    for (second, words) in [
        (bare, "Lost 1 attribute: `uvs`."),
        (mapped(1.0, Vec2::X * 0.25), "Changed 1 attribute: `uvs` (at 3 vertices, by up to 0.25)."),
        (mapped(1.0, Vec2::X * 1e-4), "Rounded 1 attribute: `uvs` (by up to 0.0001)."),
        (mapped(1.0, Vec2::NAN), "Changed 1 attribute: `uvs` (at 3 vertices, to or from NaN)."),
    ] {
        let changes = between(&[mapped(1.0, Vec2::ZERO)], &[second], None).changes;
        assert_eq!(Change::sentences(&changes).next().unwrap().1, words);
    }
}

#[test]
fn parts_that_stand_on_each_other_are_told_apart_by_their_attributes() {
    let (near, far) = (1.0, 1.0 + 2e-5);
    let first = [mapped(near, Vec2::ZERO), mapped(far, Vec2::ONE)];
    let second = [mapped(near, Vec2::ONE), mapped(far, Vec2::ZERO)];
    assert_eq!(between(&first, &second, None).changes, []);
}

#[test]
fn lines_are_compared_too() {
    let lines = |topology, indices: &[u32]| {
        let mut mesh = Mesh::new("", Vertices::at(Vec3::AXES.to_vec()));
        mesh.add_indexed(topology, IndexType::U16, indices.to_vec());
        [mesh]
    };
    let path = lines(Topology::LineStrip, &[0, 1, 2]);
    assert!(between(&path, &lines(Topology::Lines, &[2, 1, 0, 1]), None).draws_the_same());
    assert_eq!(between(&path, &lines(Topology::LineLoop, &[0, 1, 2]), None).strokes.differing(), 1);
}

/// A triangle of this size in the floor.
fn tile(size: f32, corner: Vec3) -> Mesh {
    let corners = [Vec3::ZERO, Vec3::Z, Vec3::X].map(|own| corner + size * own);
    list_mesh(Vertices::at(corners.to_vec()), &[[0, 1, 2]])
}

#[test]
fn a_large_scene_excuses_no_small_mesh_that_has_moved_or_gone() {
    let (ground, sign) = (tile(4000.0, Vec3::ZERO), tile(0.4, Vec3::ONE * 9.0));
    let first = [ground.clone(), sign];
    assert_eq!(counts(&between(&first, &[tile(4000.0, Vec3::Y * 0.3)], None)), [1, 0, 0]);
    assert_eq!(counts(&between(&first, &[ground, tile(0.4, Vec3::ONE * 9.1)], None)), [1, 1, 0]);
}

#[test]
fn a_key_that_becomes_nan_changes_its_animation() {
    let moving_to = |x: f32| {
        let channel =
            Channel { node: "arm".into(), property: Property::Other("translation".into()) };
        let track = Track { times: vec![0.0], values: vec![x, 0.0, 0.0], is_stepped: false };
        let animation = Animation { name: "wave".into(), tracks: [(channel, track.into())].into() };
        [Inventory { animations: vec![animation], ..Inventory::default() }]
    };
    let (sound, broken) = (moving_to(1.0), moving_to(f32::NAN));
    let changes = rigs::changes([&sound, &broken], &BTreeSet::new());
    assert_eq!(changes[0].detail.as_deref(), Some("the translation of `arm`, to or from NaN"));
    assert_eq!(rigs::changes([&broken, &broken], &BTreeSet::new()), []);
}
