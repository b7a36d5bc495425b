//! Skins, by their joints, and animations, by the values that they give over time.

use std::collections::BTreeSet;

use glam::{DMat4, Quat, Vec4};

use super::bindings::{carrier, change_of_carrier};
use super::change::{Change, Fate, Subject};
use crate::formats::inventory::{Animation, Channel, Inventory, Property, Skin, Track};
use crate::words::{counted, quoted, significant};

/// Of a matrix's largest number.
const POSE: f64 = 1e-3;
/// What rotations of 12 bits and dropped keys may add up to.
const DEGREES: f32 = 0.5;
/// Of any other value, such as a morph weight of 8 bits. Above one it grows with the track's largest.
const NUMBER: f32 = 0.01;
/// Half a frame of thirty a second.
const SECONDS: f32 = 0.017;

pub fn changes(versions: [&[Inventory]; 2], animated: &BTreeSet<&str>) -> Vec<Change> {
    let mut changes = skins(versions, animated);
    let [first, mut second] = versions.map(|all| {
        Vec::from_iter(
            all.iter().flat_map(|file| file.animations.iter().map(move |own| (own, file))),
        )
    });
    for own in first {
        let change = |fate| Change::new(fate, Subject::Animation, &own.0.name);
        match second.iter().position(|other| other.0.name == own.0.name) {
            None => changes.push(change(Fate::Lost)),
            Some(place) => {
                let cause = difference([own, second.remove(place)]);
                changes.extend(cause.map(|cause| change(Fate::Changed).because(cause)));
            }
        }
    }
    let added = second.iter().map(|own| Change::new(Fate::Added, Subject::Animation, &own.0.name));
    changes.into_iter().chain(added).collect()
}

/// A quantiser may copy a skin for each mesh or merge equal ones, so any with the same joints will
/// do.
fn skins(versions: [&[Inventory]; 2], animated: &BTreeSet<&str>) -> Vec<Change> {
    let [first, second] = versions.map(|all| {
        Vec::from_iter(all.iter().flat_map(|file| file.skins.iter().map(move |own| (own, file))))
    });
    let has_joints_of = |a: &Skin, b: &Skin| a.poses.keys().eq(b.poses.keys());
    let mut new =
        second.iter().filter(|other| !first.iter().any(|own| has_joints_of(own.0, other.0)));
    let mut changes = Vec::new();
    for &(skin, file) in &first {
        let change = |fate| Change::new(fate, Subject::Skin, &skin.name);
        let twins = second.iter().filter(|other| has_joints_of(skin, other.0));
        let each = twins.map(|&other| difference_in_skin([(skin, file), other], animated));
        changes.extend(match each.min() {
            Some(cause) => cause.map(|cause| change(Fate::Changed).because(cause)),
            None => Some(new.next().map_or(change(Fate::Lost), |other| {
                let [was, now] = [skin, other.0].map(|own| own.joints.len());
                change(Fate::Changed).because(format!("other joints: it had {was}, and has {now}"))
            })),
        });
    }
    changes.extend(new.map(|skin| Change::new(Fate::Added, Subject::Skin, &skin.0.name)));
    changes
}

/// Between two that have the same joints.
fn difference_in_skin(both: [(&Skin, &Inventory); 2], animated: &BTreeSet<&str>) -> Option<String> {
    let differs = |(a, b): &(&DMat4, &DMat4)| {
        let size = a.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        a.is_finite() != b.is_finite() || a.is_finite() && !a.abs_diff_eq(**b, POSE * size)
    };
    let pairs = both[0].0.poses.iter().zip(both[1].0.poses.values());
    let mut moved = pairs.filter(|&((_, was), now)| differs(&(was, now)));
    if let Some(((first, _), _)) = moved.next() {
        return Some(match moved.count() {
            0 => format!("the pose of {}", quoted(first)),
            more => format!("the pose of {} and {}", quoted(first), counted(more, "more joint")),
        });
    }
    both[0].0.joints.iter().find_map(|joint| {
        let [was, now] = both.map(|(_, file)| carrier(file.parents.get(joint)?, file, animated));
        (was != now).then(|| format!("`{joint}` {}", change_of_carrier([was, now])))
    })
}

/// The largest difference that quantising does not explain, in words.
fn difference(animations: [(&Animation, &Inventory); 2]) -> Option<String> {
    let [before, after] = animations.map(|(animation, _)| {
        animation.tracks.values().flat_map(|track| track.times.last()).copied().fold(0.0, f32::max)
    });
    if (before - after).abs() > SECONDS {
        return Some(format!(
            "it took {} s, and takes {} s",
            significant(before.into()),
            significant(after.into())
        ));
    }
    let channels = BTreeSet::from_iter(animations.iter().flat_map(|(own, _)| own.tracks.keys()));
    let mut worst: Option<(f32, String)> = None;
    for channel in channels {
        let Channel { node, property } = channel;
        let path = if let Property::Other(path) = property { path } else { "rotation" };
        // An optimiser drops a track that only repeats its node's rest.
        let [Some(a), Some(b)] = animations.map(|(animation, file)| {
            let at_rest = || {
                let values = file.at_rest.get(channel)?.clone();
                Some(Track { times: vec![0.0], values, is_stepped: true }.into())
            };
            animation.tracks.get(channel).cloned().or_else(at_rest)
        }) else {
            return Some(format!("only one has the {path} of `{node}`"));
        };
        // No gap to NaN is larger than what is allowed.
        let is_finite = |track: &Track| track.values.iter().all(|value| value.is_finite());
        if is_finite(&a) != is_finite(&b) {
            return Some(format!("the {path} of `{node}`, to or from NaN"));
        }
        let (size, allowed, unit) = gap(&a, &b, property);
        if size > allowed && worst.as_ref().is_none_or(|worst| size / allowed > worst.0) {
            let words =
                format!("the {path} of `{node}`, by up to {}{unit}", significant(size.into()));
            worst = Some((size / allowed, words));
        }
    }
    worst.map(|(_, words)| words)
}

/// At the keys of both. Returns how far they differ, how far they may, and the unit.
fn gap(a: &Track, b: &Track, property: &Property) -> (f32, f32, &'static str) {
    let is_rotation = *property == Property::Rotation;
    let at = |time: f32| {
        let [a, b] = [a, b].map(|track| sample(track, time, is_rotation));
        if is_rotation {
            return rotation(&a).angle_between(rotation(&b)).to_degrees();
        }
        let number = |values: &[f32], nth: usize| values.get(nth).copied().unwrap_or(0.0);
        (0..a.len().max(b.len()))
            .map(|nth| (number(&a, nth) - number(&b, nth)).abs())
            .fold(0.0, f32::max)
    };
    let times = a.times.iter().chain(&b.times).filter(|_| a != b);
    // Steps and slopes meet at their keys, and part between them.
    let middles = [a, b].into_iter().filter(|_| a.is_stepped != b.is_stepped);
    let middles =
        middles.flat_map(|own| own.times.array_windows().map(|[from, to]| from.midpoint(*to)));
    let size = times.copied().chain(middles).map(at).fold(0.0, f32::max);
    if is_rotation {
        return (size, DEGREES, "°");
    }
    (size, NUMBER * a.values.iter().map(|value| value.abs()).fold(1.0, f32::max), "")
}

fn rotation(values: &[f32]) -> Quat {
    let parts = values.first_chunk().copied().map_or(Vec4::W, Vec4::from_array);
    Quat::from_vec4(parts.normalize_or(Vec4::W))
}

fn sample(track: &Track, time: f32, is_rotation: bool) -> Vec<f32> {
    let Some(last) = track.times.len().checked_sub(1) else { return Vec::new() };
    let width = track.values.len() / track.times.len();
    let key = |nth: usize| &track.values[nth * width..][..width];
    // The same key may be a rounding later in the other file.
    let before = track.times.partition_point(|&own| own <= time * (1.0 + 1e-5)).saturating_sub(1);
    if before == last || track.is_stepped {
        return key(before).to_vec();
    }
    let (from, to) = (track.times[before], track.times[before + 1]);
    let share = if to > from { ((time - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 };
    if is_rotation {
        return rotation(key(before)).slerp(rotation(key(before + 1)), share).to_array().to_vec();
    }
    key(before).iter().zip(key(before + 1)).map(|(a, b)| a + (b - a) * share).collect()
}
