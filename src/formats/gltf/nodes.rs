//! Where the node tree places each mesh.

use glam::{DMat4, DQuat, Mat4};

use super::data::Data;
use super::schema::{Instancing, Node, Root, entry};

/// For each glTF mesh, its transforms in the default scene.
pub fn placements(root: &Root, data: &Data) -> Result<Vec<Vec<Mat4>>, String> {
    let roots = match root.scenes.get(root.scene.unwrap_or(0)) {
        Some(scene) => scene.nodes.clone(),
        None => {
            let children: std::collections::HashSet<&usize> =
                root.nodes.iter().flat_map(|node| &node.children).collect();
            (0..root.nodes.len()).filter(|node| !children.contains(node)).collect()
        }
    };
    let mut placements = vec![Vec::new(); root.meshes.len()];
    let mut is_seen = vec![false; root.nodes.len()];
    let mut pending = Vec::from_iter(roots.into_iter().rev().map(|node| (node, DMat4::IDENTITY)));
    while let Some((index, world_from_parent)) = pending.pop() {
        let node = entry(&root.nodes, index, "node")?;
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(format!("node {index} has two parents, or is its own ancestor"));
        }
        let world_from_node = world_from_parent * local(node);
        pending.extend(node.children.iter().rev().map(|&child| (child, world_from_node)));
        let Some(mesh) = node.mesh else { continue };
        entry(&root.meshes, mesh, "mesh")?;
        let instances =
            node.extensions.instancing.as_ref().map(|instancing| instances(instancing, data)).transpose()?;
        let instances = instances.unwrap_or_else(|| vec![DMat4::IDENTITY]);
        placements[mesh].extend(instances.into_iter().map(|instance| (world_from_node * instance).as_mat4()));
    }
    Ok(placements)
}

fn local(node: &Node) -> DMat4 {
    let rotation = node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
    let parts = || {
        DMat4::from_scale_rotation_translation(node.scale.unwrap_or([1.0; 3]).into(), rotation, node.translation.into())
    };
    node.matrix.as_ref().map_or_else(parts, DMat4::from_cols_array)
}

fn instances(instancing: &Instancing, data: &Data) -> Result<Vec<DMat4>, String> {
    fn part<const N: usize>(instancing: &Instancing, data: &Data, name: &str) -> Result<Vec<[f64; N]>, String> {
        let (_, values) =
            instancing.attributes.get(name).map(|&index| data.numbers(index)).transpose()?.unwrap_or_default();
        Ok(values.as_chunks().0.iter().map(|numbers: &[f32; N]| numbers.map(f64::from)).collect())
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
