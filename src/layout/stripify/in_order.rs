//! Follows the source's own order. A mesh that was written row by row has its best strips along
//! those rows.

use super::Join;
use super::graph::{Graph, Side};
use super::links::Links;

/// How far apart in the source two neighbours of one row are at most.
const CLOSE: usize = 3;
/// About how many triangles are looked at to tell whether there are rows.
const SAMPLE: usize = 256;

/// Whether over four fifths of a sample of the triangles have two neighbours close to them in the
/// source.
fn has_rows(graph: &Graph) -> bool {
    // An odd step meets both halves of the quads.
    let sample = (0..graph.len()).step_by((graph.len() / SAMPLE) | 1);
    let is_in_row = |&triangle: &usize| {
        let neighbours = Side::of(triangle).into_iter().filter_map(|side| graph.twin(side));
        neighbours.filter(|twin| twin.triangle().abs_diff(triangle) <= CLOSE).count() >= 2
    };
    5 * sample.clone().filter(is_in_row).count() > 4 * sample.len()
}

/// None for a mesh in no such order. Turning into the next row costs no more than a stitch, but may
/// cost more than a restart.
pub fn covers<'a>(graph: &'a Graph, join: Join) -> impl Iterator<Item = Links<'a>> {
    let reaches: &[usize] = match join {
        _ if !has_rows(graph) => &[],
        Join::Stitch => &[usize::MAX],
        Join::Restart => &[usize::MAX, CLOSE],
    };
    reaches.iter().map(|&reach| cover(graph, reach))
}

/// Always steps to the earliest free neighbour that is within `reach` in the source.
fn cover<'a>(graph: &'a Graph, reach: usize) -> Links<'a> {
    let mut links = Links::new(graph);
    let mut is_taken = vec![false; graph.len()];
    for first in 0..graph.len() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        // Once from each end.
        for mut triangle in [first; 2] {
            let earliest = |triangle: usize, is_taken: &[bool]| {
                let entries = Side::of(triangle).into_iter().filter_map(|side| graph.twin(side));
                entries
                    .filter(|entry| !is_taken[entry.triangle()])
                    .filter(|entry| entry.triangle().abs_diff(triangle) <= reach)
                    .min_by_key(|entry| entry.triangle())
            };
            while let Some(entry) = earliest(triangle, &is_taken) {
                links.link(entry);
                triangle = entry.triangle();
                is_taken[triangle] = true;
            }
        }
    }
    links
}
