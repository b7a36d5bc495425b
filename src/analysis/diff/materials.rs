//! The materials of matched triangles.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::attributes::Sides;
use super::change::{Change, Fate, Subject};
use crate::mesh::Material;
use crate::words::listed;

/// Half a step of a colour of 8 bits.
const TOLERANCE: f32 = 0.002;

struct Worn<'a> {
    label: String,
    material: &'a Arc<Material>,
    /// The rest of it, if it is a glTF's.
    properties: Option<&'a BTreeMap<String, Value>>,
}

fn worn<'a>(sides: Sides<'a>, side: usize, span: usize) -> Option<Worn<'a>> {
    let (version, soup) = sides[side];
    let (span, member) = (&soup.spans[span], &version.members[soup.spans[span].member]);
    let draw = member.mesh.draw(span.draw);
    let material = member.mesh.material_of(draw)?;
    Some(Worn {
        label: member.mesh.material_label(draw)?,
        material,
        properties: member.inventory.details_of(member.mesh, draw).map(|own| &own.properties),
    })
}

fn is_near(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_near(a, b))
        }
        _ => a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| (a - b).abs() <= TOLERANCE.into()),
    }
}

/// What differs in two materials. Their names do not count, as optimisers merge equal ones.
fn differences(first: &Worn, second: &Worn) -> Vec<String> {
    let (a, b) = (first.material, second.material);
    let both_have_textures = a.texture.is_some() && b.texture.is_some();
    let own = [
        ("base colour", !a.color.abs_diff_eq(b.color, TOLERANCE)),
        ("texture", a.texture != b.texture),
        ("sampler", both_have_textures && a.mapping.sampler != b.mapping.sampler),
        ("uv set", both_have_textures && a.mapping.uv_set != b.mapping.uv_set),
        ("alpha mode", a.alpha != b.alpha),
        ("sidedness", a.double_sided != b.double_sided),
    ];
    let own = own.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name.to_owned());
    // What another format could not have said has not changed in becoming a glTF.
    let Some(before) = first.properties else { return own.collect() };
    let after = second.properties.cloned().unwrap_or_default();
    let differs =
        |key: &&String| before.get(*key).zip(after.get(*key)).is_none_or(|(a, b)| !is_near(a, b));
    let keys = BTreeSet::from_iter(before.keys().chain(after.keys()).filter(differs));
    own.chain(keys.into_iter().cloned()).collect()
}

/// Cheaply, and so by name and colour alone.
pub fn are_alike(sides: Sides, spans: [usize; 2]) -> bool {
    let [first, second] = [0, 1].map(|side| {
        worn(sides, side, spans[side]).map(|own| (&own.material.name, own.material.color))
    });
    first == second
}

/// `spans` are those that share a triangle.
pub fn changes(sides: Sides, spans: &[[usize; 2]]) -> Vec<Change> {
    let (mut seen, mut changes) = (FxHashSet::default(), Vec::new());
    for spans in spans {
        let pair = [0, 1].map(|side| worn(sides, side, spans[side]));
        if !seen.insert(pair.each_ref().map(|own| Some(Arc::as_ptr(own.as_ref()?.material)))) {
            continue;
        }
        let change = |fate, own: &Worn| Change::new(fate, Subject::Material, &own.label);
        let change = match &pair {
            [Some(a), Some(b)] => Some(differences(a, b))
                .filter(|differences| !differences.is_empty())
                .map(|differences| change(Fate::Changed, a).because(listed(&differences))),
            [Some(a), None] => Some(change(Fate::Lost, a)),
            [None, Some(b)] => Some(change(Fate::Added, b)),
            [None, None] => None,
        };
        changes.extend(change.filter(|change| !changes.contains(change)));
    }
    changes
}
