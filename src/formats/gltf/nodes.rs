//! Where the node tree places each mesh.

use std::collections::HashSet;

use glam::{DMat4, DQuat, Mat4};
use serde_json::Value;

use super::data::Data;
use super::schema::{Instancing, Node, Root, as_index, entry, items};
use crate::formats::Problem;
use crate::mesh::Nodes;

/// How far two joints' transforms may differ, as a share of their size, and still be the same pose.
const POSE_TOLERANCE: f64 = 1e-4;
/// The joints that are asked where a skinned mesh stands.
const MOST_JOINTS: usize = 64;

/// Nodes in depth-first order from `roots`, each with its `world_from_node`.
fn walk(root: &Root, roots: &[usize]) -> Result<Vec<(usize, DMat4)>, Problem> {
    let (mut visited, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = Vec::from_iter(roots.iter().rev().map(|&node| (node, DMat4::IDENTITY)));
    while let Some((index, world_from_parent)) = pending.pop() {
        let node = entry(&root.nodes, index, "node")?;
        if !seen.insert(index) {
            return Err(format!("node {index} has two parents, or is its own ancestor").into());
        }
        let world_from_node = world_from_parent * local(node);
        pending.extend(node.children.iter().rev().map(|&child| (child, world_from_node)));
        visited.push((index, world_from_node));
    }
    Ok(visited)
}

pub fn parentless(root: &Root) -> Vec<usize> {
    let children: HashSet<&usize> = root.nodes.iter().flat_map(|node| &node.children).collect();
    (0..root.nodes.len()).filter(|node| !children.contains(node)).collect()
}

/// Those of the default scene or, in a file without one, all.
fn default_roots(root: &Root) -> Vec<usize> {
    let scene = root.scenes.get(root.scene.unwrap_or(0));
    scene.map_or_else(|| parentless(root), |scene| scene.nodes.clone())
}

/// For each glTF mesh, its transforms in the default scene. One that is not there stands where
/// other nodes put it.
pub fn placements(
    data: &Data,
    json: &Value,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<Mat4>>, Problem> {
    let root = &data.root;
    let shown = walk(root, &default_roots(root))?;
    // A fault outside the default scene does not stop it.
    let everywhere = walk(root, &parentless(root)).unwrap_or_default();
    let mut worlds = vec![DMat4::IDENTITY; root.nodes.len()];
    for &(node, world_from_node) in everywhere.iter().chain(&shown) {
        worlds[node] = world_from_node;
    }

    let place = |nodes: &[(usize, DMat4)],
                 is_wanted: &dyn Fn(usize) -> bool|
     -> Result<Vec<Vec<Mat4>>, Problem> {
        let mut placements = vec![Vec::new(); root.meshes.len()];
        for &(index, world_from_node) in nodes {
            let node = &root.nodes[index];
            let Some(mesh) = node.mesh.filter(|&mesh| is_wanted(mesh)) else { continue };
            entry(&root.meshes, mesh, "mesh")?;
            let skin = skin_of(json, index);
            let world_from_node =
                skin.map_or(world_from_node, |skin| bind_transform(data, skin, &worlds));
            let instances = match &node.extensions.instancing {
                Some(instancing) => instances(instancing, data)?,
                None => vec![DMat4::IDENTITY],
            };
            placements[mesh].extend(
                instances.into_iter().map(|instance| (world_from_node * instance).as_mat4()),
            );
        }
        Ok(placements)
    };
    let mut placements = place(&shown, &|_| true)?;
    let elsewhere = place(&everywhere, &|mesh| placements.get(mesh).is_some_and(Vec::is_empty))
        .unwrap_or_default();
    if elsewhere.iter().any(|transforms| !transforms.is_empty()) {
        notes.push(
            "Meshes that are not in the default scene show too, where their own nodes put them."
                .into(),
        );
    }
    for (own, other) in placements.iter_mut().zip(elsewhere) {
        own.extend(other);
    }
    Ok(placements)
}

pub fn parents(nodes: &Value) -> Vec<Option<usize>> {
    let mut parents = vec![None; items(nodes).len()];
    for (parent, node) in items(nodes).iter().enumerate() {
        for child in items(&node["children"]).iter().filter_map(as_index) {
            if let Some(own) = parents.get_mut(child) {
                *own = Some(parent);
            }
        }
    }
    parents
}

/// Each node's name or else its parent's, since a quantiser moves a mesh to an unnamed child.
pub fn inherited_names(json: &Value) -> Vec<Option<&str>> {
    let name_of = |node: usize| json["nodes"][node]["name"].as_str().filter(|own| !own.is_empty());
    let parents = parents(&json["nodes"]).into_iter().enumerate();
    parents.map(|(node, parent)| name_of(node).or_else(|| name_of(parent?))).collect()
}

/// For each glTF mesh, the names and skins of its nodes.
pub fn of_meshes(root: &Root, json: &Value) -> Vec<Nodes> {
    let (mut all, mut seen) = (vec![Nodes::default(); root.meshes.len()], HashSet::new());
    for (index, (node, name)) in root.nodes.iter().zip(inherited_names(json)).enumerate() {
        let Some(mesh) = node.mesh.filter(|&mesh| mesh < all.len()) else { continue };
        if let Some(name) = name.filter(|&name| seen.insert((mesh, name))) {
            all[mesh].names.push(name.into());
        }
        if let Some(skin) = skin_of(json, index) {
            let joints = items(&skin["joints"]).len();
            all[mesh].joints = Some(all[mesh].joints.map_or(joints, |fewest| fewest.min(joints)));
        }
    }
    all
}

fn skin_of(json: &Value, node: usize) -> Option<&Value> {
    json["skins"].get(as_index(&json["nodes"][node]["skin"])?)
}

pub fn in_default_scene(root: &Root) -> HashSet<usize> {
    walk(root, &default_roots(root)).unwrap_or_default().into_iter().map(|(node, _)| node).collect()
}

/// Each node's `world_from_node`.
pub fn worlds(root: &Root) -> Vec<DMat4> {
    let mut worlds = vec![DMat4::IDENTITY; root.nodes.len()];
    for (node, world_from_node) in walk(root, &parentless(root)).unwrap_or_default() {
        worlds[node] = world_from_node;
    }
    worlds
}

/// For each joint at rest, its `world_from_mesh`; NaN for one that is no node.
fn joint_transforms(data: &Data, skin: &Value, worlds: &[DMat4]) -> impl Iterator<Item = DMat4> {
    let inverses = as_index(&skin["inverseBindMatrices"])
        .and_then(|accessor| data.attribute(accessor, &[]).ok());
    items(&skin["joints"]).iter().enumerate().map(move |(nth, joint)| {
        let inverse = inverses.as_ref().filter(|inverses| nth < inverses.len());
        let joint_from_mesh =
            inverse.map_or(Mat4::IDENTITY, |inverses| Mat4::from_cols_array(&inverses.floats(nth)));
        let world_from_joint = as_index(joint).and_then(|joint| worlds.get(joint));
        *world_from_joint.unwrap_or(&DMat4::NAN) * joint_from_mesh.as_dmat4()
    })
}

/// How each joint at rest moves the mesh from where it is shown. Quantising leaves these alone.
pub fn poses(data: &Data, skin: &Value, worlds: &[DMat4]) -> Vec<DMat4> {
    let mesh_from_world = bind_transform(data, skin, worlds).inverse();
    joint_transforms(data, skin, worlds).map(|own| own * mesh_from_world).collect()
}

/// A skinned mesh ignores its node. At rest every joint moves it alike, so it stands where most of
/// them say.
fn bind_transform(data: &Data, skin: &Value, worlds: &[DMat4]) -> DMat4 {
    let each = joint_transforms(data, skin, worlds).take(MOST_JOINTS);
    let votes = Vec::from_iter(each.filter(|own| own.determinant().is_normal()));
    let agree = |a: DMat4, b: DMat4| {
        let size = a
            .to_cols_array()
            .into_iter()
            .take(15)
            .fold(0.0, |size: f64, number| size.max(number.abs()));
        a.abs_diff_eq(b, POSE_TOLERANCE * size)
    };
    let support = |own: &DMat4| votes.iter().filter(|&&other| agree(*own, other)).count();
    let commonest = votes.iter().rev().copied().max_by_key(support);
    commonest.filter(|&transform| !agree(DMat4::IDENTITY, transform)).unwrap_or(DMat4::IDENTITY)
}

fn local(node: &Node) -> DMat4 {
    let rotation = node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
    let parts = || {
        DMat4::from_scale_rotation_translation(
            node.scale.unwrap_or([1.0; 3]).into(),
            rotation,
            node.translation.into(),
        )
    };
    node.matrix.as_ref().map_or_else(parts, DMat4::from_cols_array)
}

fn instances(instancing: &Instancing, data: &Data) -> Result<Vec<DMat4>, Problem> {
    fn part<const N: usize>(
        instancing: &Instancing,
        data: &Data,
        name: &str,
    ) -> Result<Vec<[f64; N]>, Problem> {
        let Some(&accessor) = instancing.attributes.get(name) else { return Ok(Vec::new()) };
        let values = data.attribute(accessor, &[])?;
        Ok((0..values.len()).map(|nth| values.floats(nth).map(f64::from)).collect())
    }
    let moves = part(instancing, data, "TRANSLATION")?;
    let turns = part(instancing, data, "ROTATION")?;
    let scales = part(instancing, data, "SCALE")?;
    let count = moves.len().max(turns.len()).max(scales.len());
    data.spend(count * size_of::<DMat4>())?;
    let node = |i: usize| Node {
        translation: moves.get(i).copied().unwrap_or_default(),
        rotation: turns.get(i).copied(),
        scale: scales.get(i).copied(),
        ..Node::default()
    };
    Ok((0..count).map(|i| local(&node(i))).collect())
}
