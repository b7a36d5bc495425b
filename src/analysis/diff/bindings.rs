//! What moves and shows the meshes of matched triangles: their skins, the animated nodes above them,
//! the scene and their morph weights.

use std::collections::BTreeSet;

use super::attributes::Sides;
use super::change::{Change, Fate, Subject};
use crate::formats::inventory::{Binding, Inventory};
use crate::words::listed;

/// Of a morph weight of 8 bits.
const WEIGHT: f32 = 0.01;

/// The nodes that both versions animate. An optimiser may drop or fold away any other.
pub fn animated_in_both(versions: [&[Inventory]; 2]) -> BTreeSet<&str> {
    let [first, second] = versions.map(|files| {
        let animations = files.iter().flat_map(|file| &file.animations);
        let channels = animations.flat_map(|animation| animation.tracks.keys());
        BTreeSet::from_iter(
            channels.filter(|own| own.moves_its_node()).map(|own| own.node.as_str()),
        )
    });
    &first & &second
}

/// The nearest of the `animated` nodes, from this one up.
pub fn carrier<'a>(
    node: &'a str,
    file: &'a Inventory,
    animated: &BTreeSet<&str>,
) -> Option<&'a str> {
    let upward =
        std::iter::successors(Some(node), |own| file.parents.get(*own).map(String::as_str));
    // The bound ends a loop of parents.
    upward.take(file.parents.len() + 1).find(|own| animated.contains(own))
}

pub fn change_of_carrier(carriers: [Option<&str>; 2]) -> String {
    let [was, now] =
        carriers.map(|own| own.map_or("no animated node".into(), |name| format!("`{name}`")));
    format!("followed {was}, now {now}")
}

fn differences(both: [(&Binding, &Inventory); 2], animated: &BTreeSet<&str>) -> Vec<String> {
    let [(a, _), (b, _)] = both;
    let mut differences = Vec::new();
    // A skin that has gone altogether is said once, by its own name.
    let both_have_skins = both.iter().all(|(_, file)| !file.skins.is_empty());
    if both_have_skins && a.skin.is_some() != b.skin.is_some() {
        differences.push(if a.skin.is_some() { "no longer skinned" } else { "now skinned" }.into());
    }
    if a.is_in_scene != b.is_in_scene {
        differences.push(format!(
            "{} in the default scene",
            if a.is_in_scene { "no longer" } else { "now" }
        ));
    }
    let weight = |own: &Binding, nth: usize| own.morph_weights.get(nth).copied().unwrap_or(0.0);
    let mut targets = 0..a.morph_weights.len().max(b.morph_weights.len());
    if targets.any(|nth| (weight(a, nth) - weight(b, nth)).abs() > WEIGHT) {
        differences.push("other morph weights at rest".into());
    }
    // An optimiser may merge equal meshes, which then have the nodes of all.
    let [before, after] = both.map(|(own, file)| {
        BTreeSet::from_iter(own.nodes.iter().map(|node| carrier(node, file, animated)))
    });
    let is_placed_by_nodes = a.skin.is_none() && b.skin.is_none() && before.is_disjoint(&after);
    if let Some((&was, &now)) = before.first().zip(after.first()).filter(|_| is_placed_by_nodes) {
        differences.push(change_of_carrier([was, now]));
    }
    differences
}

/// `spans` are those that share a triangle.
pub fn changes(sides: Sides, spans: &[[usize; 2]], animated: &BTreeSet<&str>) -> Vec<Change> {
    let members = |spans: &[usize; 2]| [0, 1].map(|side| sides[side].1.spans[spans[side]].member);
    let mut changes = Vec::new();
    for pair in BTreeSet::from_iter(spans.iter().map(members)) {
        let [first, second] = [0, 1].map(|side| &sides[side].0.members[pair[side]]);
        let Some((a, b)) = first.binding.zip(second.binding) else { continue };
        let differences = differences([(a, first.inventory), (b, second.inventory)], animated);
        if !differences.is_empty() {
            changes.push(
                Change::new(Fate::Changed, Subject::Mesh, &first.label)
                    .because(listed(&differences)),
            );
        }
    }
    changes.dedup();
    changes
}
