//! What looks wrecked and cannot be mended from the buffers: the vertices themselves are wrong, or
//! the indices were made for others.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::adjacency::{halves_of, triangle_of};
use crate::analysis::health::FOLD;
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind};
use crate::mesh::Bounds;
use crate::words::{agreeing, counted, grouped};

/// Triangles enough to tell a wreck by.
const SAMPLE: usize = 4_000;

/// The one that says the most, since each cause also brings about the signs after it.
pub fn find(surface: &Surface) -> Option<Finding> {
    let checks = [upload_cut_short, mixed_up_attributes, spikes, tangle];
    checks.iter().filter(|_| surface.mesh.vertices.has_positions()).find_map(|check| check(surface))
}

/// Evenly spread. The step is odd so that it meets both triangles of a quad.
fn sample<'a>(surface: &'a Surface) -> impl Iterator<Item = usize> + 'a {
    let count = surface.corners.len();
    (0..count).step_by((count / SAMPLE) | 1).filter(|&t| surface.census.kinds[t] == Kind::Real)
}

/// From each corner to the next.
fn sides(surface: &Surface, triangle: usize) -> [f32; 3] {
    let [a, b, c] = surface.mesh.vertices.triangle(surface.corners[triangle]).unwrap_or_default();
    [a.distance(b), b.distance(c), c.distance(a)]
}

fn longest_side(surface: &Surface, triangle: usize) -> f32 {
    sides(surface, triangle).into_iter().fold(0.0, f32::max)
}

/// The median of the triangles' longest sides.
fn usual_side(surface: &Surface) -> Option<f32> {
    let mut lengths = Vec::from_iter(sample(surface).map(|t| longest_side(surface, t)));
    let middle = Some(lengths.len() / 2).filter(|&middle| middle > 0)?;
    Some(*lengths.select_nth_unstable_by(middle, f32::total_cmp).1)
}

pub fn upload_cut_short(surface: &Surface) -> Option<Finding> {
    /// Times the usual side. A pole's triangles are shorter than this.
    const FAR: f32 = 3.0;
    let (vertices, corners) = (&surface.mesh.vertices, &surface.census.assembly.corners);
    let count = vertices.positions().iter().rev().take_while(|&&point| point == Vec3::ZERO).count();
    let first = vertices.len() - count;
    if count < 2 || first < 3 {
        return None;
    }
    let lost = |t: usize| corners[t].iter().filter(|&&vertex| vertex as usize >= first).count();
    let reaching =
        (0..corners.len()).filter(|&t| lost(t) > 0 && !surface.census.kinds[t].repeats());
    let triangles = Vec::from_iter(reaching);
    // The copies of a pole at the origin have normals, and triangles like all the others.
    let has_no_normal =
        vertices.normals().is_some_and(|normals| normals[vertices.len() - 1] == Vec3::ZERO);
    let usual = usual_side(surface)?;
    let is_lost = |&t: &usize| {
        has_no_normal || lost(t) == 3 || lost(t) == 1 && longest_side(surface, t) > FAR * usual
    };
    if !triangles.iter().any(|&t| lost(t) > 1) || !triangles.iter().any(is_lost) {
        return None;
    }
    let message = format!(
        "The last {} are all zero, from vertex {first} on, so their triangles run to the origin. \
         The upload seems to end at byte {} of {}: check its size.",
        counted(count, "vertex"),
        grouped(first * vertices.stride()),
        grouped(vertices.len() * vertices.stride())
    );
    let finding = Finding::new(Code::UploadCutShort, count, message);
    Some(surface.locate(finding, triangles).showing_vertices(first..vertices.len()))
}

fn mixed_up_attributes(surface: &Surface) -> Option<Finding> {
    /// Lengths within this of 1 are those of a unit sphere, whose normals are its positions.
    const UNIT: f32 = 0.05;
    /// The mean of unit normals is shorter than this when they point all around.
    const ALL_AROUND: f32 = 0.6;
    let (positions, normals) =
        (surface.mesh.vertices.positions(), surface.mesh.vertices.normals()?);
    let is_one_length = || {
        let radius = positions[0].length();
        positions.iter().all(|position| (position.length() - radius).abs() <= UNIT * radius)
    };
    let bounds = surface.census.bounds;
    let is_unit_square =
        bounds.min.cmpge(Vec3::ZERO).all() && bounds.max.cmple(Vec3::new(1.0, 1.0, 0.0)).all();
    let leans = || {
        let upright =
            normals.iter().map(|normal| normal.normalize_or(Vec3::Z).z.abs()).sum::<f32>();
        upright < ALL_AROUND.sqrt() * normals.len() as f32
    };
    let message = if surface.census.totals.real < 2 {
        return None;
    } else if positions == normals && !is_one_length() {
        "The normals are the positions over again, so the normal attribute reads from the \
         position's offset. Give it its own."
    } else if is_unit_square && leans() && normals.iter().any(|normal| *normal != normals[0]) {
        "The positions lie flat in the unit square while the normals point all around, so the \
         position attribute seems to read the uvs. Check its offset and its location."
    } else {
        return None;
    };
    let finding = Finding::new(Code::MixedUpAttributes, positions.len(), message.into());
    Some(finding.showing_vertices(0..positions.len()))
}

/// Whether some slab of the bounds, this thick, holds no vertex, as between a spike and the rest.
/// That is much quicker to see than the length of every edge.
fn has_gap(surface: &Surface, thickness: f32) -> bool {
    let (bounds, positions) = (surface.census.bounds, surface.mesh.vertices.positions());
    let slab =
        |point: Vec3| ((point - bounds.min) * thickness.recip()).to_array().map(|own| own as usize);
    let lasts = slab(bounds.max);
    if lasts.iter().any(|&last| last >= positions.len()) {
        return true;
    }
    let mut is_empty = lasts.map(|last| vec![true; last + 1]);
    for &point in positions {
        for (slabs, nth) in is_empty.iter_mut().zip(slab(point)) {
            if let Some(is_empty) = slabs.get_mut(nth) {
                *is_empty = false;
            }
        }
    }
    is_empty.iter().any(|slabs| slabs.contains(&true))
}

/// Vertices whose every edge is far longer than the mesh's usual, and than the ring around them is
/// wide. A cone's tip is not: its edges are the usual ones.
fn spikes(surface: &Surface) -> Option<Finding> {
    const TIMES_THE_USUAL: f32 = 8.0;
    const TIMES_THE_RING: f32 = 4.0;
    let positions = surface.mesh.vertices.positions();
    let limit = TIMES_THE_USUAL * usual_side(surface).filter(|&side| has_gap(surface, side))?;
    // A spike can be so long that its width rounds to nothing.
    let is_drawn =
        |&t: &usize| surface.census.kinds[t].is_placed() && surface.adjacency.includes(t);
    // Two long sides meet at a tip, so one of any two is long.
    let is_long = |(_, corners): &(usize, &[u32; 3])| {
        let [a, b, c] = corners.map(|v| positions.get(v as usize).copied().unwrap_or_default());
        a.distance_squared(b).max(a.distance_squared(c)) > limit * limit
    };
    let numbered = surface.corners.par_iter().with_min_len(4096).enumerate();
    let long: Vec<usize> = numbered.filter(is_long).map(|(t, _)| t).filter(is_drawn).collect();

    // For each vertex between two long sides, the ring around it and its triangles.
    let mut tips: FxHashMap<u32, (Bounds, Vec<usize>)> = FxHashMap::default();
    for &triangle in &long {
        let (corners, sides) = (surface.corners[triangle], sides(surface, triangle));
        for tip in (0..3).filter(|&k| sides[k].min(sides[(k + 2) % 3]) > limit) {
            let ring = Bounds::around([1, 2].map(|k| positions[corners[(tip + k) % 3] as usize]));
            let entry = tips.entry(corners[tip]).or_insert((ring, Vec::new()));
            entry.0 = entry.0.union(ring);
            entry.1.push(triangle);
        }
    }
    tips.retain(|&tip, (ring, _)| {
        positions[tip as usize].distance(ring.centre()) > TIMES_THE_RING * ring.diagonal() as f32
    });
    if tips.is_empty() {
        return None;
    }
    let is_own =
        |t: usize, tip: &u32| tips.get(tip).is_none_or(|(_, own)| own.binary_search(&t).is_ok());
    let held: Vec<u32> = (0..surface.corners.len())
        .into_par_iter()
        .filter(is_drawn)
        .flat_map_iter(|t| surface.corners[t].into_iter().filter(move |v| !is_own(t, v)))
        .collect();
    held.iter().for_each(|tip| _ = tips.remove(tip));
    // A machined part has long, thin triangles too, but within its outline.
    let is_body = |&vertex: &usize| {
        surface.census.uses[vertex] > 0 && !tips.contains_key(&surface.weld[vertex])
    };
    let body = Bounds::around((0..positions.len()).filter(is_body).map(|vertex| positions[vertex]));
    let sticks_out = |point: Vec3| point.distance(point.max(body.min).min(body.max)) > limit / 2.0;
    tips.retain(|&tip, _| sticks_out(positions[tip as usize]));
    let mut vertices = Vec::from_iter(tips.keys().map(|&tip| tip as usize));
    vertices.sort_unstable();

    let (&first, count) = (vertices.first()?, vertices.len());
    let place =
        positions[first].to_array().map(|value| (f64::from(value) * 1e4).round() / 1e4 + 0.0);
    let [x, y, z] = place;
    let message = format!(
        "{} far from all {} neighbours, first vertex {first} at {x}, {y}, {z}. Look at how that \
         position is computed and stored.",
        counted(count, "vertex") + agreeing(count, " stands", " stand"),
        agreeing(count, "its", "their")
    );
    let triangles = vertices.iter().flat_map(|&tip| tips[&(tip as u32)].1.iter().copied());
    let finding = surface.locate(Finding::new(Code::Spikes, count, message), triangles);
    Some(finding.showing_vertices(vertices))
}

/// What a sample of the triangles shows of a tangle.
#[derive(Default)]
struct Signs {
    triangles: usize,
    folded: Vec<usize>,
    /// Beside a neighbour that is wound alike, one faces with its normals and the other against.
    twisted: Vec<usize>,
    /// They reach across a third of the mesh, and bend sharply against a neighbour that does too.
    sprawling: Vec<usize>,
}

impl Signs {
    fn of(surface: &Surface) -> Self {
        const SPRAWL: f64 = 1.0 / 3.0;
        /// A cosine. The sides of a three-sided prism have -0.5.
        const SHARP: f32 = -0.6;
        let sprawls = |triangle: usize| {
            let limit = SPRAWL * surface.census.bounds.diagonal();
            let is_long =
                |half: &u32| surface.distance(surface.ends(*half).0, surface.ends(*half).1) > limit;
            halves_of(triangle).filter(is_long).count() > 1
        };
        let mut signs = Self::default();
        for triangle in sample(surface) {
            let is_neighbour = |&(half, other): &(u32, u32)| {
                let is_back = surface.corners[triangle]
                    .iter()
                    .all(|v| surface.corners[triangle_of(other)].contains(v));
                surface.ends(half) != surface.ends(other) && !is_back
            };
            let pairs = halves_of(triangle)
                .filter_map(|half| Some((half, surface.adjacency.partner(half)?)));
            let neighbours =
                Vec::from_iter(pairs.filter(is_neighbour).map(|pair| triangle_of(pair.1)));
            let (facing, agreement) = (surface.facing(triangle), surface.agreement(triangle));
            let bends = |least: f32| {
                neighbours.iter().any(|&other| facing.dot(surface.facing(other)) < least)
            };
            signs.triangles += 1;
            signs.folded.extend(bends(FOLD).then_some(triangle));
            let is_twisted =
                agreement != 0 && neighbours.iter().any(|&o| surface.agreement(o) == -agreement);
            signs.twisted.extend(is_twisted.then_some(triangle));
            signs.sprawling.extend((bends(SHARP) && sprawls(triangle)).then_some(triangle));
        }
        signs
    }
}

/// Whether every triangle faces away from the middle, or every one towards it. Such a solid is no
/// tangle, however sharp its rim is: a squat cone, a lens, a blade.
fn is_star_shaped(surface: &Surface) -> bool {
    let corners = |t: usize| surface.mesh.vertices.triangle(surface.corners[t]).unwrap_or_default();
    let centre = |t: usize| corners(t).iter().sum::<Vec3>().as_dvec3() / 3.0;
    let middle = sample(surface).map(centre).sum::<DVec3>() / sample(surface).count() as f64;
    let outwards = |t: usize| surface.facing(t).as_dvec3().dot(centre(t) - middle);
    sample(surface).all(|t| outwards(t) > 0.0) || sample(surface).all(|t| outwards(t) < 0.0)
}

fn tangle(surface: &Surface) -> Option<Finding> {
    /// A small solid can be all sharp edges.
    const FEWEST_SIGNS: usize = 6;
    /// The triangles for each sign, at most. Models of thin parts have a fold in one of nine, and
    /// no sound one is twisted.
    const PER_FOLD: usize = 7;
    const PER_TWIST: usize = 16;
    const FEWEST_SPRAWLING: usize = 24;
    let signs = Signs::of(surface);
    let is_common = |found: &[usize], per: usize| {
        found.len() >= FEWEST_SIGNS && per * found.len() >= signs.triangles
    };
    let bends_often = |found: &[usize]| is_common(found, PER_FOLD) && !is_star_shaped(surface);
    let (found, fact) = if bends_often(&signs.folded) {
        (&signs.folded, "lie folded onto a neighbour")
    } else if is_common(&signs.twisted, PER_TWIST) {
        (&signs.twisted, "disagree with a neighbour about which side the normals are on")
    } else if signs.sprawling.len() >= FEWEST_SPRAWLING && bends_often(&signs.sprawling) {
        (&signs.sprawling, "reach across the mesh and bend sharply")
    } else {
        return None;
    };
    let message = format!(
        "{}% of the triangles {fact}. The indices may be stale or made for another order of the \
         vertices, or the positions may be read with the wrong stride or type.",
        100 * found.len() / signs.triangles
    );
    let count = found.len() * surface.census.totals.real / signs.triangles;
    Some(surface.locate(Finding::new(Code::TangledSurface, count, message), found.iter().copied()))
}
