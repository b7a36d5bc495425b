//! Drops the accessors and bytes that a patch has replaced.
//!
//! An extension that we do not know may name accessors and views by number. So every whole number
//! in one pins the entries of that number: they are kept, and keep their place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use super::Source;
use super::document::{ALIGNMENT, Document};
use super::extensions::{self, MESHOPT, for_each_member, is_harmless, remove_key};
use super::schema::{Accessor, as_index, items};
use crate::formats::Problem;
use crate::formats::file::MAX_BYTES;
use crate::formats::scan::has_word;
use crate::mesh::within;

/// Every place that names an accessor, and then a buffer view. `*` is any entry of a list or an
/// object.
const ACCESSOR_PLACES: [&str; 8] = [
    "meshes/*/primitives/*/attributes/*",
    "meshes/*/primitives/*/targets/*/*",
    "meshes/*/primitives/*/indices",
    "meshes/*/extensions/EXT_mesh_primitive_restart/primitiveGroups/*/indices",
    "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
    "skins/*/inverseBindMatrices",
    "animations/*/samplers/*/input",
    "animations/*/samplers/*/output",
];
const VIEW_PLACES: [&str; 4] = [
    "accessors/*/bufferView",
    "accessors/*/sparse/*/bufferView",
    "images/*/bufferView",
    "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
];

pub fn visit(value: &mut Value, place: &str, change: &mut dyn FnMut(&mut Value)) {
    if place.is_empty() {
        return change(value);
    }
    match (place.split_once('/').unwrap_or((place, "")), value) {
        (("*", rest), Value::Array(entries)) => {
            entries.iter_mut().for_each(|entry| visit(entry, rest, change))
        }
        (("*", rest), Value::Object(members)) => {
            members.values_mut().for_each(|member| visit(member, rest, change))
        }
        ((key, rest), value) => {
            value.get_mut(key).into_iter().for_each(|member| visit(member, rest, change))
        }
    }
}

fn named_at(json: &mut Value, places: &[&str]) -> BTreeSet<usize> {
    let mut named = BTreeSet::new();
    for place in places {
        visit(json, place, &mut |value| named.extend(as_index(value)));
    }
    named
}

fn pins(json: &Value) -> BTreeSet<usize> {
    fn pin(value: &Value, pins: &mut BTreeSet<usize>) {
        match value {
            Value::Array(entries) => entries.iter().for_each(|entry| pin(entry, pins)),
            Value::Object(members) => members.values().for_each(|member| pin(member, pins)),
            other => pins.extend(as_index(other)),
        }
    }
    let mut pins = BTreeSet::new();
    for_each_member(json, &mut |key, value| match key {
        "extensions" => {
            let unknown =
                value.as_object().into_iter().flatten().filter(|(name, _)| !is_harmless(name));
            unknown.for_each(|(_, content)| pin(content, &mut pins));
        }
        // Extras are full of other numbers, so only those that say what they are count.
        "extras" => for_each_member(value, &mut |key, value| {
            if has_word(key, &["accessor", "bufferview"]) {
                pin(value, &mut pins);
            }
        }),
        _ => {}
    });
    pins
}

/// The accessors and views that a file names.
pub struct Usage {
    accessors: BTreeSet<usize>,
    views: BTreeSet<usize>,
}

impl Usage {
    pub fn of(json: &Value) -> Self {
        let (pins, json) = (pins(json), &mut json.clone());
        Self {
            accessors: &named_at(json, &ACCESSOR_PLACES) | &pins,
            views: &named_at(json, &VIEW_PLACES) | &pins,
        }
    }
}

/// Takes out of a list the entries that were in use `before` and are no longer, and renumbers what
/// names the rest. Returns the old number of each entry that is left.
fn prune(
    json: &mut Value,
    list: &str,
    places: &[&str],
    before: &BTreeSet<usize>,
    pinned: &BTreeSet<usize>,
) -> Vec<usize> {
    let count = items(&json[list]).len();
    let used = named_at(json, places);
    let unpinned = (0..count).filter(|entry| !pinned.contains(entry));
    let (live, dead): (Vec<usize>, Vec<usize>) =
        unpinned.partition(|entry| used.contains(entry) || !before.contains(entry));
    // Dead entries fill any gaps that remain below a pinned one.
    let kept = (live.len() + pinned.len()).max(pinned.last().map_or(0, |last| last + 1));
    let mut movable = live.into_iter().chain(dead);
    let order =
        Vec::from_iter((0..kept).filter_map(|place| {
            if pinned.contains(&place) { Some(place) } else { movable.next() }
        }));

    let new_of_old: BTreeMap<usize, usize> =
        order.iter().enumerate().map(|(new, &old)| (old, new)).collect();
    for place in places {
        visit(json, place, &mut |value| {
            if let Some(&new) = as_index(value).and_then(|old| new_of_old.get(&old)) {
                *value = new.into();
            }
        });
    }
    if order.is_empty() {
        remove_key(json, list);
    } else {
        json[list] = Vec::from_iter(order.iter().map(|&old| json[list][old].take())).into();
    }
    order
}

/// Takes out of a list every entry that none of these places names.
pub fn keep_named(json: &mut Value, list: &str, places: &[&str]) {
    let all = (0..items(&json[list]).len()).collect();
    prune(json, list, places, &all, &BTreeSet::new());
}

impl Document {
    /// Fills in the source's views that are still needed, as plain bytes.
    pub(super) fn decompress_and_prune(
        &mut self,
        source: &Source,
        before: &Usage,
    ) -> Result<(), Problem> {
        let (root, pins) = (&source.data.root, pins(&self.json));
        let pinned_of = |count: usize| BTreeSet::from_iter(pins.range(..count).copied());
        let accessors = prune(
            &mut self.json,
            "accessors",
            &ACCESSOR_PLACES,
            &before.accessors,
            &pinned_of(root.accessors.len()),
        );
        let kept: BTreeSet<usize> = accessors.into_iter().collect();
        let dropped =
            root.accessors.iter().enumerate().filter(|(accessor, _)| !kept.contains(accessor));
        let thinned: BTreeSet<usize> =
            dropped.filter_map(|(_, accessor)| accessor.buffer_view).collect();

        let pinned = pinned_of(root.buffer_views.len());
        let order = prune(&mut self.json, "bufferViews", &VIEW_PLACES, &before.views, &pinned);
        let bytes = |&old: &usize| {
            if old < root.buffer_views.len() {
                source.data.view(old)
            } else {
                Ok(self.views[old].clone())
            }
        };
        self.views = order.iter().map(bytes).collect::<Result<_, _>>()?;
        within(
            self.views.iter().map(|bytes| bytes.len() as u64).sum(),
            MAX_BYTES as usize,
            "bytes",
        )?;
        if !pinned.is_empty() {
            self.view_alignment = size_of::<u64>();
        }
        for place in ["bufferViews/*", "buffers/*"] {
            visit(&mut self.json, place, &mut |entry| {
                MESHOPT.iter().for_each(|name| extensions::remove(entry, name))
            });
        }
        if let Some(buffers) = self.json.get_mut("buffers").and_then(Value::as_array_mut) {
            buffers.truncate(1);
        }

        let is_trimmed =
            |&(_, old): &(usize, &usize)| thinned.contains(old) && !pinned.contains(old);
        self.trim(order.iter().enumerate().filter(is_trimmed).map(|(view, _)| view).collect());
        Ok(())
    }

    /// Cuts out of these views the stretches that no accessor reads.
    fn trim(&mut self, views: BTreeSet<usize>) {
        let used_otherwise = named_at(&mut self.json, &VIEW_PLACES[1..]);
        let mut spans = BTreeMap::<usize, Vec<_>>::new();
        for (index, entry) in items(&self.json["accessors"]).iter().enumerate() {
            if let Some(view) = as_index(&entry["bufferView"])
                .filter(|own| views.contains(own) && !used_otherwise.contains(own))
            {
                let stride = as_index(&self.json["bufferViews"][view]["byteStride"]);
                spans
                    .entry(view)
                    .or_default()
                    .push((index, span(entry, stride, self.views[view].len())));
            }
        }
        for (view, spans) in spans {
            // With a faulty accessor in it, a view stays as it is.
            let Some(mut spans) = spans
                .into_iter()
                .map(|(accessor, span)| Some((accessor, span?)))
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            spans.sort_by_key(|(_, span)| span.start);
            // `copied` is where the last stretch ends in the old bytes, and `cut` how much is
            // missing before it.
            let (mut bytes, mut copied, mut cut) = (Vec::new(), 0, 0);
            for (accessor, span) in spans {
                let gap = span.start.saturating_sub(copied) / ALIGNMENT * ALIGNMENT;
                (copied, cut) = (copied + gap, cut + gap);
                bytes.extend_from_slice(&self.views[view][copied..span.end.max(copied)]);
                copied = copied.max(span.end);
                self.json["accessors"][accessor]["byteOffset"] = (span.start - cut).into();
            }
            self.views[view] = bytes.into();
        }
    }
}

/// The bytes of its view that an accessor reads.
fn span(entry: &Value, stride: Option<usize>, view_length: usize) -> Option<Range<usize>> {
    let accessor = Accessor::deserialize(entry).ok()?;
    let size = accessor.format().ok()?.size();
    let length = usize::try_from(accessor.count)
        .ok()?
        .checked_sub(1)?
        .checked_mul(stride.unwrap_or(size).max(size))?;
    let end = accessor.byte_offset.checked_add(length)?.checked_add(size)?;
    (end <= view_length).then_some(accessor.byte_offset..end)
}
