//! Turns cells into triangles that face as the buffer's do, and keeps those that it has.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cell;
use super::cut::Patch;
use crate::analysis::health::Health;
use crate::analysis::surface::Surface;
use crate::analysis::{Kind, adjacency};

/// The mean of votes from -1 to 1 must be this far from zero: three to one.
const CLEAR_VOTE: f32 = 0.5;

/// Whether the votes say that a patch must be reversed, if they are clear.
fn outcome(votes: impl Iterator<Item = f32>) -> Option<bool> {
    let (sum, count) = votes.fold((0.0, 0.0), |(sum, count), vote| (sum + vote, count + 1.0));
    (count > 0.0 && f32::abs(sum) >= CLEAR_VOTE * count).then_some(sum < 0.0)
}

/// The triangles, and whether some patch's front is a guess. `drawn` has the buffer's triangles in
/// each cell.
pub fn triangles(
    surface: &Surface,
    patches: &[Patch],
    cells: &[Cell],
    drawn: &[Vec<usize>],
) -> (Vec<[u32; 3]>, bool) {
    let vertices = &surface.mesh.vertices;
    let facing = |cell: &Cell| cell.triangles(false).map(|t| vertices.facing(t)).sum::<Vec3>();
    let filled = Vec::from_iter(cells.iter().zip(drawn));
    let of_patch = Vec::from_iter(filled.chunk_by(|a, b| a.0.patch == b.0.patch));
    let normals = vertices.normals().map_or_else(|| drawn_normals(surface), <[Vec3]>::to_vec);
    let by_buffer = |patch: &[(&Cell, &Vec<usize>)]| {
        let votes = patch.iter().flat_map(|&(cell, drawn)| {
            drawn.iter().map(move |&t| surface.facing(t).dot(facing(cell)).signum())
        });
        outcome(votes)
    };
    let by_normals = |patch: &[(&Cell, &Vec<usize>)]| {
        let normal = |cell: &Cell| cell.corners.iter().map(|&v| normals[v as usize]).sum::<Vec3>();
        let cosines = patch.iter().map(|(cell, _)| normal(cell).dot(facing(cell)));
        let votes = Vec::from_iter(cosines.filter(|&cosine| cosine != 0.0).map(f32::signum));
        // A few stray triangles say nothing of the cells that they do not touch.
        if 2 * votes.len() > patch.len() { outcome(votes.into_iter()) } else { None }
    };
    let told = |patch: &&[(&Cell, &Vec<usize>)]| match vertices.normals() {
        Some(_) => by_normals(patch).or_else(|| by_buffer(patch)),
        None => by_buffer(patch).or_else(|| by_normals(patch)),
    };
    let mut reversed = Vec::from_iter(of_patch.iter().map(told));

    // A patch of which nothing tells follows its neighbours, or else the last of its shape.
    let plain =
        |patch: &[(&Cell, _)]| Vec::from_iter(patch.iter().flat_map(|c| c.0.triangles(false)));
    let sides = |nth: usize, is_reversed: bool| {
        let welded = plain(of_patch[nth]).into_iter().map(|t| t.map(|v| surface.welded(v)));
        let sides = welded.flat_map(adjacency::sides);
        sides.map(move |(a, b)| if is_reversed { (b, a) } else { (a, b) })
    };
    let (mut known, mut of_shape, mut is_guess) =
        (FxHashSet::default(), FxHashMap::default(), false);
    let shape = |nth: usize| patches[of_patch[nth][0].0.patch].shape;
    let (first, later): (Vec<usize>, Vec<usize>) =
        (0..of_patch.len()).partition(|&nth| reversed[nth].is_some());
    for nth in first.into_iter().chain(later) {
        let vote = |(a, b): (u32, u32)| {
            f32::from(known.contains(&(b, a))) - f32::from(known.contains(&(a, b)))
        };
        let by_neighbours = || outcome(sides(nth, false).map(vote).filter(|&vote| vote != 0.0));
        let is_reversed =
            reversed[nth].or_else(by_neighbours).or(of_shape.get(&shape(nth)).copied());
        is_guess |= is_reversed.is_none();
        let is_reversed = is_reversed
            .unwrap_or_else(|| !Health::of(surface, &plain(of_patch[nth])).faces_as_usual());
        reversed[nth] = Some(is_reversed);
        of_shape.insert(shape(nth), is_reversed);
        known.extend(sides(nth, is_reversed));
    }

    let other_diagonal = uses_other_diagonal(surface, &filled);
    let keeps_slivers = surface.census.count(Kind::Coincident) > 0;
    let mut triangles = Vec::new();
    for (patch, is_reversed) in of_patch.iter().zip(reversed.into_iter().flatten()) {
        for &(cell, drawn) in *patch {
            let front = if is_reversed { -facing(cell) } else { facing(cell) };
            let own = Vec::from_iter(drawn.iter().map(|&t| surface.census.assembly.corners[t]));
            let is_right = own.len() == 2
                && drawn.iter().all(|&t| surface.facing(t).dot(front) > 0.0)
                && [false, true].into_iter().any(|other| is_cut_as(cell, other, &own));
            let made = cell
                .triangles(other_diagonal)
                .map(|[a, b, c]| if is_reversed { [a, c, b] } else { [a, b, c] });
            if is_right {
                triangles.extend(own);
            } else {
                triangles.extend(made.filter(|&t| keeps_slivers || surface.has_three_places(t)));
            }
        }
    }
    (triangles, is_guess)
}

/// For each vertex, the way that the buffer's triangles on it face.
fn drawn_normals(surface: &Surface) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; surface.weld.len()];
    for corners in surface.census.real_triangles() {
        let facing = surface.mesh.vertices.facing(corners);
        corners.iter().for_each(|&vertex| normals[vertex as usize] += facing);
    }
    normals
}

fn is_half(half: [u32; 3], triangles: &[[u32; 3]]) -> bool {
    triangles.iter().any(|triangle| half.iter().all(|vertex| triangle.contains(vertex)))
}

fn is_cut_as(cell: &Cell, other_diagonal: bool, triangles: &[[u32; 3]]) -> bool {
    cell.triangles(other_diagonal).all(|half| is_half(half, triangles))
}

/// Whether most of the buffer's triangles lie along each cell's other diagonal.
fn uses_other_diagonal(surface: &Surface, cells: &[(&Cell, &Vec<usize>)]) -> bool {
    let [usual, other] = [false, true].map(|other| {
        let drawn = cells.iter().flat_map(|&(cell, drawn)| drawn.iter().map(move |&t| (cell, t)));
        let corners = &surface.census.assembly.corners;
        drawn.filter(|&(cell, t)| cell.triangles(other).any(|h| is_half(h, &[corners[t]]))).count()
    });
    other > usual
}
