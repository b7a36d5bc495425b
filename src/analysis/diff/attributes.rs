//! What the corners of matched triangles hold besides their positions.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::change::{Change, Fate, Subject};
use super::matching::{Match, Matching};
use super::soup::Soup;
use super::values::{Gap, Reading, gap};
use super::{Tolerance, Version, materials};
use crate::mesh::{Attribute, Semantic};
use crate::words::{counted, significant};

/// Below this share of what quantising may do, a change is the noise of arithmetic.
const NOISE: f32 = 0.005;

/// Each version with its triangles.
pub type Sides<'a> = [(&'a Version<'a>, &'a Soup); 2];

/// The attributes of a span of the first and one of the second, by their meaning.
struct Pairing<'a> {
    first_vertices: [u32; 2],
    shared: Vec<[Reading<'a>; 2]>,
    /// Those that only the first has, and only the second.
    lone: [Vec<&'a Attribute>; 2],
    /// What has been found so far: for each shared attribute, and the matched triangles.
    tallies: Vec<Tally>,
    triangles: usize,
}

impl<'a> Pairing<'a> {
    fn new(sides: Sides<'a>, spans: [usize; 2]) -> Self {
        let spans = [0, 1].map(|side| &sides[side].1.spans[spans[side]]);
        let [first, mut second] =
            [0, 1].map(|side| Vec::from_iter(Reading::all(sides[side].0, spans[side])));
        let (mut shared, mut lost) = (Vec::new(), Vec::new());
        for own in first {
            let semantic = &own.attribute.semantic;
            match second.iter().position(|other| other.attribute.semantic == *semantic) {
                Some(place) => shared.push([own, second.remove(place)]),
                None => lost.push(own.attribute),
            }
        }
        Self {
            first_vertices: spans.map(|span| span.first_vertex),
            tallies: vec![Tally::default(); shared.len()],
            shared,
            lone: [lost, second.iter().map(|own| own.attribute).collect()],
            triangles: 0,
        }
    }

    /// Compares a vertex of each soup, and returns whether a value has changed.
    fn note(&mut self, vertices: [u32; 2], reach: f32) -> bool {
        let own = [0, 1].map(|side| (vertices[side] - self.first_vertices[side]) as usize);
        let mut has_changed = false;
        for ([a, b], tally) in self.shared.iter().zip(&mut self.tallies) {
            let Gap { size, allowed } = gap([a, b], own, reach);
            has_changed |= size > allowed;
            tally.changed_vertices += usize::from(size > allowed);
            tally.is_rounded |= size > NOISE * allowed;
            tally.largest = tally.largest.max(size);
        }
        has_changed
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    lost_triangles: usize,
    added_triangles: usize,
    changed_vertices: usize,
    is_rounded: bool,
    largest: f32,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.changed_vertices += other.changed_vertices;
        self.is_rounded |= other.is_rounded;
        self.largest = self.largest.max(other.largest);
    }
}

fn corner_pairs(sides: Sides, triangle: usize, found: Match) -> [[u32; 2]; 3] {
    let own = sides[0].1.triangles[triangle];
    let others = found.aligned(sides[1].1.triangles[found.other as usize]);
    [0, 1, 2].map(|k| [own[k], others[k]])
}

/// Tells apart triangles that stand on each other.
pub fn are_alike(sides: Sides, triangle: usize, found: Match) -> bool {
    let spans = [sides[0].1.span_of(triangle), sides[1].1.span_of(found.other as usize)];
    let mut pairing = Pairing::new(sides, spans);
    pairing.lone.iter().all(Vec::is_empty)
        && !corner_pairs(sides, triangle, found)
            .into_iter()
            .any(|pair| pairing.note(pair, f32::MAX))
        && materials::are_alike(sides, spans)
}

/// Also returns, for each vertex of the first, whether a value of it has changed.
pub fn changes(
    sides: Sides,
    matching: &Matching,
    tolerance: Tolerance,
) -> (Vec<Change>, Vec<bool>) {
    let [(_, first), (_, second)] = sides;
    let mut tallies = BTreeMap::<&Semantic, Tally>::new();
    // For each vertex of the first, the last one of the second that it was compared with.
    let mut compared = vec![u32::MAX; first.positions.len()];
    let (mut matched, mut is_changed) = (0, vec![false; first.positions.len()]);
    for (span, own) in first.spans.iter().enumerate() {
        let mut pairings = FxHashMap::default();
        for triangle in own.triangles.clone() {
            let Some(found) = matching.of_first[triangle] else { continue };
            let other = second.span_of(found.other as usize);
            let pairing =
                pairings.entry(other).or_insert_with(|| Pairing::new(sides, [span, other]));
            pairing.triangles += 1;
            // Rounding may have laid a triangle this thin on its neighbour.
            let is_doubtful = || first.thickness(triangle) < 2.0 * f64::from(found.distance);
            if pairing.shared.is_empty() || found.distance > 0.0 && is_doubtful() {
                continue;
            }
            for pair in corner_pairs(sides, triangle, found) {
                if std::mem::replace(&mut compared[pair[0] as usize], pair[1]) != pair[1] {
                    is_changed[pair[0] as usize] |= pairing.note(pair, tolerance.distance as f32);
                }
            }
        }
        for Pairing { shared, lone: [lost, added], tallies: own, triangles, .. } in
            pairings.into_values()
        {
            matched += triangles;
            for ([reading, _], tally) in shared.iter().zip(own) {
                tallies.entry(&reading.attribute.semantic).or_default().add(tally);
            }
            for own in lost.into_iter().filter(|own| !moves_nothing(own)) {
                tallies.entry(&own.semantic).or_default().lost_triangles += triangles;
            }
            for own in added.into_iter().filter(|own| !moves_nothing(own)) {
                tallies.entry(&own.semantic).or_default().added_triangles += triangles;
            }
        }
    }
    let changes = tallies.into_iter().flat_map(|(own, tally)| describe(own, tally, matched));
    (changes.collect(), is_changed)
}

/// Optimisers leave out a morph target that is all zeros.
fn moves_nothing(attribute: &Attribute) -> bool {
    attribute.semantic.is_morph() && attribute.values().all(|value| value.as_f64() == 0.0)
}

fn describe(semantic: &Semantic, tally: Tally, matched: usize) -> Vec<Change> {
    let change = |fate| Change::new(fate, Subject::Attribute, semantic.to_string());
    let mut changes = Vec::new();
    for (fate, triangles) in
        [(Fate::Lost, tally.lost_triangles), (Fate::Added, tally.added_triangles)]
    {
        if triangles == matched {
            changes.push(change(fate));
        } else if triangles > 0 {
            changes.push(change(fate).because(format!("on {}", counted(triangles, "triangle"))));
        }
    }
    let largest = match semantic {
        _ if tally.largest.is_infinite() => "to or from NaN".into(),
        Semantic::Normal | Semantic::Tangent => {
            let angle = 2.0 * (tally.largest / 2.0).min(1.0).asin().to_degrees();
            format!("by up to {}°", significant(angle.into()))
        }
        _ => format!("by up to {}", significant(tally.largest.into())),
    };
    if tally.changed_vertices > 0 {
        let vertices = counted(tally.changed_vertices, "vertex");
        let with = if matches!(semantic, Semantic::Weights(_)) { "or their joints, " } else { "" };
        changes.push(change(Fate::Changed).because(format!("{with}at {vertices}, {largest}")));
    } else if tally.is_rounded {
        changes.push(change(Fate::Rounded).because(largest));
    }
    changes
}
