//! `mixed-winding` and `reversed-part`: some triangles face the other way than the rest.

use crate::analysis::adjacency::triangle_of;
use crate::analysis::loops::{Passage, rewrite};
use crate::analysis::orientation::{Orientation, Parts};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Edit, Topology};
use crate::words::{counted, grouped};

/// The repair that reverses these triangles, which are in rising order.
fn reversal(surface: &Surface, backward: &[usize]) -> Option<(String, Vec<Edit>)> {
    let assembly = &surface.census.assembly;
    let turned = |triangle: usize| {
        let [a, b, c] = assembly.corners[triangle];
        if backward.binary_search(&triangle).is_ok() { [a, c, b] } else { [a, b, c] }
    };
    let triangles = counted(Some(backward.len()).filter(|&count| count > 0)?, "triangle");
    if backward.iter().all(|&t| assembly.segment_of(t).topology == Topology::List) {
        let edits = surface.replacing(backward.iter().map(|&t| (t, vec![turned(t)])))?;
        return Some((format!("Exchange the last two indices of {triangles}."), edits));
    }
    let passages = Passage::all(surface.mesh);
    let ranges = passages.iter().map(|passage| (passage, passage.triangles(surface.census)));
    let changed = ranges.filter(|(_, range)| {
        backward
            .get(backward.partition_point(|&t| t < range.start))
            .is_some_and(|t| range.contains(t))
    });
    let contents =
        Vec::from_iter(changed.map(|(passage, range)| (passage, range.map(turned).collect())));
    Some((format!("Reverse {triangles}."), rewrite(surface.mesh, &contents)))
}

/// Such as "slots 12 to 17", if the triangles follow each other in one draw.
fn stretch(surface: &Surface, triangles: &[usize]) -> Option<String> {
    let (&first, &last) = (triangles.first()?, triangles.last()?);
    let is_in = |t: usize| triangles.binary_search(&t).is_ok() || !surface.adjacency.includes(t);
    let [from, to] = [first, last].map(|triangle| surface.census.assembly.segment_of(triangle));
    let (start, end) = (from.slots_of(first)[0], to.slots_of(last)[2]);
    (from.draw == to.draw && (first..last).all(is_in))
        .then(|| format!("slots {} to {}", grouped(start), grouped(end)))
}

pub fn mixed(surface: &Surface) -> Option<Finding> {
    let adjacency = &surface.adjacency;
    let clashes =
        Vec::from_iter(adjacency.clashing.iter().copied().filter(|&half| !surface.is_copy(half)));
    let (a, b) = surface.ends(*clashes.first()?);
    let count = surface.corners.len();
    let (mut orientation, groups) =
        Orientation::spread(surface, count, |triangle| triangle, |t| surface.agreement(t));
    let backward = Vec::from_iter((0..count).filter(|&triangle| {
        let (root, turned) = orientation.find(triangle);
        let group = &groups[root];
        let most_are_turned = || 2 * group.turned_triangles > group.triangles;
        group.turned_triangles > 0
            && group.contradictions == 0
            && turned != group.turned_is_right().unwrap_or_else(most_are_turned)
    }));
    let mut message = format!(
        "On {}, first between vertices {a} and {b}, the two triangles are wound opposite ways.",
        counted(clashes.len(), "edge")
    );
    if let Some(slots) = stretch(surface, &backward) {
        message += &format!(" What {slots} draw is reversed against the rest.");
    }
    let finding = Finding::new(Code::MixedWinding, clashes.len(), message);
    let Some((summary, edits)) = reversal(surface, &backward) else {
        let mut triangles = Vec::from_iter(clashes.iter().map(|&half| triangle_of(half)));
        triangles.dedup();
        return Some(surface.locate(finding, triangles));
    };
    Some(surface.locate(finding, backward).mended_by(summary, edits))
}

pub fn reversed_part(surface: &Surface) -> Option<Finding> {
    let Parts { backward, count, by_normals } = Parts::reversed(surface)?;
    let place = stretch(surface, &backward)
        .map_or_else(|| format!("with triangle {}", backward[0]), |slots| format!("in {slots}"));
    let evidence = if by_normals { "against its normals" } else { "into its own volume" };
    let message = format!("The part {place} faces {evidence}, unlike the rest of the mesh.");
    let (summary, edits) = reversal(surface, &backward)?;
    let finding =
        surface.locate(Finding::new(Code::ReversedPart, backward.len(), message), backward);
    Some(finding.mended_by(summary, edits).standing_for(count, "part"))
}
