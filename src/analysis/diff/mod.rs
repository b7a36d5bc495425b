//! What differs between two versions of a scene. Triangles are matched by where their corners stand
//! in the world, so numbering, layout and instancing do not count.

mod attributes;
mod bindings;
mod change;
mod collapse;
mod grid;
mod matching;
mod materials;
mod rigs;
mod soup;
#[cfg(test)]
mod tests;
mod tolerance;
mod values;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub use change::{Change, Fate};
use collapse::collapsible;
use glam::{DMat4, DVec3};
use matching::{Matcher, Matching};
use soup::Soup;
pub use tolerance::Tolerance;

use super::Census;
use crate::error::{Error, ErrorKind};
use crate::formats::inventory::{Binding, Inventory};
use crate::mesh::{Bounds, IndexType, Mesh, Topology, Vertices, check_limits};
use crate::named::{Named, named_enum};
use crate::progress::Progress;
use crate::words::counted;

/// One mesh of a version, in all its places.
pub struct Member<'a> {
    pub label: String,
    pub mesh: &'a Mesh,
    pub census: &'a Census,
    pub placements: Vec<DMat4>,
    /// That of its file.
    pub inventory: &'a Inventory,
    pub binding: Option<&'a Binding>,
}

impl Member<'_> {
    /// For a count over all its placements, which its first node must not take the blame for.
    fn label_of_all(&self) -> String {
        match self.mesh.nodes.names.len() {
            0 | 1 => self.label.clone(),
            nodes => format!("{} and {}", self.label, counted(nodes - 1, "more node")),
        }
    }
}

pub struct Version<'a> {
    pub members: Vec<Member<'a>>,
    pub inventories: &'a [Inventory],
    /// Its meshes are a capture's draws, each in a space of its own.
    pub is_captured: bool,
}

impl Version<'_> {
    fn bounds(&self) -> Bounds {
        let boxes = self.members.iter().flat_map(|member| {
            member.placements.iter().map(|own| member.census.bounds.transformed(own.as_mat4()))
        });
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }
}

named_enum! {
    /// What has become of a triangle.
    pub enum Mark {
        /// In both, and facing the same way.
        Same = "same", "The same";
        /// Only in the first.
        Removed = "only_in_first", "Removed";
        /// Only in the second.
        Added = "only_in_second", "Added";
        /// In both, and wound the other way.
        Reversed = "reversed", "Reversed";
        /// In one only, and so thin that rounding may have taken its area in the other.
        Collapsed = "collapsed", "Collapsed by rounding";
    }
}

/// The triangles of each [`Mark`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts([usize; Mark::ALL.len()]);

impl Counts {
    pub fn of(self, mark: Mark) -> usize {
        self.0[mark as usize]
    }

    pub fn differing(self) -> usize {
        self.of(Mark::Removed) + self.of(Mark::Added) + self.of(Mark::Reversed)
    }
}

pub struct Difference {
    pub triangles: Counts,
    /// Points and lines. They have no winding to reverse.
    pub strokes: Counts,
    /// The meshes that have a differing triangle, by their labels.
    pub by_mesh: Vec<(String, Counts)>,
    pub is_reordered: bool,
    pub tolerance: Tolerance,
    /// The farthest that a corner of a matched triangle has moved.
    pub largest_move: f64,
    pub changes: Vec<Change>,
    /// The triangles of each version, and their marks. Of those in both, the second's count.
    marked: [(Soup, Vec<Option<Mark>>); 2],
}

impl Difference {
    /// With no `tolerance`, it takes one that suits the size and formats of the two.
    pub fn new(
        versions: [&Version; 2],
        tolerance: Option<f64>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        for members in versions.map(|version| &version.members) {
            check_limits(members.iter().map(|own| (own.mesh, own.placements.len())))?;
            let is_unplaced = |own: &Member| {
                own.census.totals.triangles > 0 && !own.mesh.vertices.has_positions()
            };
            if members.iter().any(is_unplaced) {
                let cause = "triangles are compared by position, and a mesh has indices only";
                return Err(Error::new(ErrorKind::Unrepresentable, cause));
            }
        }
        progress.begin("Comparing triangles")?;
        let bounds = versions[0].bounds().union(versions[1].bounds());
        let tolerance = Tolerance::between(versions, bounds, tolerance);
        let origin = origin_for(bounds);
        let soups = rayon::join(
            || Soup::of_triangles(versions[0], origin),
            || Soup::of_triangles(versions[1], origin),
        );
        let sides = [(versions[0], &soups.0), (versions[1], &soups.1)];
        let is_alike = |triangle, found| attributes::are_alike(sides, triangle, found);
        let matcher =
            Matcher { soups: [&soups.0, &soups.1], tolerance, is_alike: &is_alike, progress };
        let mut matching = matcher.pair_up()?;

        progress.begin("Comparing attributes")?;
        let (mut changes, is_changed) = attributes::changes(sides, &matching, tolerance);
        if is_changed.contains(&true) {
            let has_changed =
                |own: usize| soups.0.triangles[own].iter().any(|&v| is_changed[v as usize]);
            matcher.reconsider(&mut matching, has_changed)?;
            (changes, _) = attributes::changes(sides, &matching, tolerance);
        }
        let spans = matched_spans([&soups.0, &soups.1], &matching);
        changes.extend(materials::changes(sides, &spans));
        let inventories = versions.map(|version| version.inventories);
        let animated = bindings::animated_in_both(inventories);
        changes.extend(bindings::changes(sides, &spans, &animated));
        changes.extend(rigs::changes(inventories, &animated));
        changes.sort_by_key(|change| (change.fate, change.subject));

        let [first, second] = marks([&soups.0, &soups.1], &matching);
        let marked = [(soups.0, first), (soups.1, second)];
        Ok(Self {
            triangles: count(marked.iter().flat_map(|(_, marks)| marks)),
            strokes: strokes(versions, origin, tolerance, progress)?,
            by_mesh: by_mesh(versions, &marked),
            is_reordered: !matching.of_first.iter().flatten().map(|own| own.other).is_sorted(),
            tolerance,
            largest_move: matching.largest_move(),
            changes,
            marked,
        })
    }

    pub fn draws_the_same(&self) -> bool {
        self.triangles.differing() + self.strokes.differing() == 0
    }

    pub fn loses_or_changes(&self) -> bool {
        self.changes.iter().any(|change| matches!(change.fate, Fate::Lost | Fate::Changed))
    }

    /// The triangles of one mark, where they stand in the world. Those of the first are its own
    /// only if they are removed.
    pub fn mesh_of(&self, mark: Mark) -> Mesh {
        let (soup, marks) = &self.marked[usize::from(mark != Mark::Removed)];
        let own = soup.triangles.iter().zip(marks).filter(|(_, own)| **own == Some(mark));
        let mut indices = Vec::from_iter(own.flat_map(|(corners, _)| *corners));
        let (mut positions, mut numbers) = (Vec::new(), vec![None; soup.positions.len()]);
        for index in &mut indices {
            *index = *numbers[*index as usize].get_or_insert_with(|| {
                positions.push(soup.positions[*index as usize]);
                positions.len() as u32 - 1
            });
        }
        let mut mesh = Mesh { vertices: Arc::new(Vertices::at(positions)), ..Mesh::default() };
        mesh.transforms.push(DMat4::from_translation(soup.origin).as_mat4());
        mesh.add_indexed(Topology::List, IndexType::U32, indices);
        mesh
    }
}

/// A scene that is far off is compared about its own middle, where f32 is fine enough.
fn origin_for(bounds: Bounds) -> DVec3 {
    let centre = bounds.centre().as_dvec3();
    if centre.length() > bounds.diagonal() { centre } else { DVec3::ZERO }
}

fn marks([first, second]: [&Soup; 2], matching: &Matching) -> [Vec<Option<Mark>>; 2] {
    let removed = |found: &Option<_>| found.is_none().then_some(Mark::Removed);
    let mut of_first = Vec::from_iter(matching.of_first.iter().map(removed));
    let mut of_second = vec![Some(Mark::Added); second.triangles.len()];
    for found in matching.of_first.iter().flatten() {
        let mark = if found.is_reversed { Mark::Reversed } else { Mark::Same };
        of_second[found.other as usize] = Some(mark);
    }
    for (soups, marks) in [([first, second], &mut of_first), ([second, first], &mut of_second)] {
        let is_lone = |&own: &usize| matches!(marks[own], Some(Mark::Removed | Mark::Added));
        for triangle in
            collapsible(soups, (0..marks.len()).filter(is_lone), matching.largest_move())
        {
            marks[triangle] = Some(Mark::Collapsed);
        }
    }
    [of_first, of_second]
}

/// The pairs of spans, one of each soup, that have a triangle in common.
fn matched_spans([first, second]: [&Soup; 2], matching: &Matching) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (span, own) in first.spans.iter().enumerate() {
        let matches = matching.of_first[own.triangles.clone()].iter().flatten();
        let mut others = Vec::from_iter(matches.map(|found| second.span_of(found.other as usize)));
        others.dedup();
        pairs.extend(BTreeSet::from_iter(others).into_iter().map(|other| [span, other]));
    }
    pairs
}

fn count<'a>(marks: impl Iterator<Item = &'a Option<Mark>>) -> Counts {
    let mut counts = Counts::default();
    marks.flatten().for_each(|&mark| counts.0[mark as usize] += 1);
    counts
}

fn strokes(
    versions: [&Version; 2],
    origin: DVec3,
    tolerance: Tolerance,
    progress: &Progress,
) -> Result<Counts, Error> {
    let [first, second] = versions.map(|version| Soup::of_strokes(version, origin));
    let matcher = Matcher { soups: [&first, &second], tolerance, is_alike: &|_, _| true, progress };
    let matching = matcher.pair_up()?;
    let (matched, mut counts) = (matching.of_first.iter().flatten().count(), Counts::default());
    counts.0[Mark::Same as usize] = matched;
    counts.0[Mark::Removed as usize] = first.triangles.len() - matched;
    counts.0[Mark::Added as usize] = second.triangles.len() - matched;
    Ok(counts)
}

fn by_mesh(
    versions: [&Version; 2],
    marked: &[(Soup, Vec<Option<Mark>>); 2],
) -> Vec<(String, Counts)> {
    let (mut meshes, mut places) = (Vec::new(), HashMap::new());
    for (version, (soup, marks)) in versions.iter().zip(marked) {
        for span in &soup.spans {
            let own = count(marks[span.triangles.clone()].iter());
            if own.differing() == 0 {
                continue;
            }
            let label = version.members[span.member].label_of_all();
            let place = *places.entry(label.clone()).or_insert(meshes.len());
            if place == meshes.len() {
                meshes.push((label, Counts::default()));
            }
            meshes[place].1.0.iter_mut().zip(own.0).for_each(|(sum, more)| *sum += more);
        }
    }
    meshes
}
