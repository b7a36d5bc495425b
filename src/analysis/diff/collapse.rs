//! Which unmatched triangles rounding may have flattened, so that the other version lacks them.

use rayon::prelude::*;

use super::grid::{END, Grid};
use super::soup::Soup;

/// Those that are thinner than two corners can close by moving, and that have the other version at
/// each corner. A small part that is gone has nothing there, and so counts as removed.
pub fn collapsible(
    [own, other]: [&Soup; 2],
    unmatched: impl Iterator<Item = usize>,
    largest_move: f64,
) -> Vec<usize> {
    let mut thin = Vec::from_iter(unmatched.filter(|&t| own.thickness(t) < 2.0 * largest_move));
    if thin.is_empty() {
        return thin;
    }
    // The farthest corner of a matched triangle is only a sample of how far any has moved.
    let reach = 1.5 * largest_move;
    let used = |soup: &Soup, triangles: &mut dyn Iterator<Item = usize>| {
        let mut is_used = vec![false; soup.positions.len()];
        triangles
            .flat_map(|t| soup.triangles[t])
            .for_each(|vertex| is_used[vertex as usize] = true);
        is_used
    };
    let places = other.positions.iter().zip(used(other, &mut (0..other.triangles.len())));
    let positions = Vec::from_iter(places.filter(|(_, is_used)| *is_used).map(|(place, _)| *place));
    let triangles = Vec::from_iter((0..positions.len() as u32).map(|vertex| [vertex; 3]));
    let points = Soup { positions, triangles, ..Soup::default() };
    let grid = Grid::new(&points, &vec![END; points.triangles.len()], 4.0 * reach);
    let is_met = |(place, is_asked): (&glam::Vec3, bool)| {
        let mut is_met = false;
        if is_asked {
            grid.around(place.as_dvec3(), reach, |chain| {
                is_met = is_met
                    || grid.chain(chain).any(|(_, at)| f64::from(at.distance(*place)) <= reach);
            });
        }
        is_met
    };
    let asked = used(own, &mut thin.iter().copied());
    let is_met: Vec<bool> = own.positions.par_iter().zip(asked).map(is_met).collect();
    thin.retain(|&triangle| own.triangles[triangle].iter().all(|&vertex| is_met[vertex as usize]));
    thin
}
