//! Quads that became triangles wrongly: `quads-as-triangles`, `crossed-quads`, and `half-cells`
//! where no loop shows them.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use crate::analysis::adjacency::{halves_of, triangle_of};
use crate::analysis::health::Health;
use crate::analysis::lattice::Quad;
use crate::analysis::score::sampled;
use crate::analysis::surface::{Surface, agreement};
use crate::analysis::{Code, Finding};
use crate::mesh::{DrawId, Splice, Stream, Topology, splice_edits};
use crate::words::{agreeing, counted};

/// Fewer quads fit together by chance.
const FEWEST_QUADS: usize = 2;
/// Read in fours, the indices must leave under this share of the disorder. Quads that touch nothing
/// have two thirds of that of loose triangles.
const MOST_SHARE: f64 = 0.75;
/// The halves of a crossed quad face apart by more than this cosine, even on a curved surface.
const OPPOSED: f32 = -0.5;
/// A fourth corner is within this share of the diagonal from where a parallelogram would have it.
const NEAR: f32 = 0.5;

/// A way to cut a quad whose corners are listed in some order.
type Cut = [usize; 6];
const AROUND: Cut = [0, 1, 2, 0, 2, 3];
const ZIGZAG: Cut = [0, 1, 2, 2, 1, 3];

fn lists<'a>(surface: &'a Surface) -> impl Iterator<Item = DrawId> + 'a {
    let draws = surface.mesh.numbered_draws().filter(|_| surface.mesh.vertices.has_positions());
    draws.filter(|(_, draw)| draw.topology == Topology::List).map(|(id, _)| id)
}

fn in_fours(stream: &Stream, cut: Cut, of: impl Fn(usize) -> u32) -> Vec<u32> {
    let quads = (0..stream.slots.len() / 4).map(|quad| stream.slots.start + 4 * quad);
    quads.flat_map(|start| cut.map(|corner| of(start + corner))).collect()
}

pub fn read_in_threes(case: &Case) -> Option<Finding> {
    let surface = case.surface;
    let found = lists(surface).filter(|&id| case.suspects(id)).filter_map(|id| {
        let (stream, sample) = (surface.stream(id), sampled(&surface.stream(id)));
        if !stream.slots.len().is_multiple_of(4) || stream.slots.len() < 4 * FEWEST_QUADS {
            return None;
        }
        let health = |vertices: Vec<u32>| Health::of(surface, vertices.as_chunks().0);
        let present = health(sample.slots.clone().map(|slot| sample.vertex(slot)).collect());
        let is_clear = |&cut: &Cut| {
            let quads = health(in_fours(&sample, cut, |slot| sample.vertex(slot)));
            quads.is_tidy()
                && quads.disorder() < MOST_SHARE * present.disorder()
                && (quads.reach() < present.reach() || !present.is_tidy())
        };
        let cut = [AROUND, ZIGZAG].into_iter().find(is_clear)?;

        let noun = if stream.values.is_some() { "index" } else { "vertex" };
        let message = format!(
            "These {} are {}, four to a face, but the list takes them three at a time.",
            counted(stream.slots.len(), noun),
            counted(stream.slots.len() / 4, "quad")
        );
        let order = if cut == AROUND { "a, b, c and a, c, d" } else { "a, b, c and c, b, d" };
        let splice =
            Splice::new(stream.slots.clone(), in_fours(&stream, cut, |slot| stream.value(slot)));
        let finding = case.throughout(Code::QuadsAsTriangles, &[id], message);
        Some((finding, format!("Write each quad a, b, c, d as {order}."), (id, splice)))
    });
    let found = Vec::from_iter(found);
    let (finding, summary, _) = found.first()?.clone();
    let draws = found.len();
    let edits = splice_edits(surface.mesh, found.into_iter().map(|(_, _, splice)| splice));
    Some(finding.mended_by(summary, edits).in_all(draws, "draw"))
}

/// Two triangles of a list that lie on the same side of their shared edge.
struct Crossed {
    first: usize,
    /// The quad that their four corners make, if the first is kept and if the second is.
    mends: [[[u32; 3]; 2]; 2],
}

impl Crossed {
    fn at(surface: &Surface, first: usize) -> Option<Self> {
        let (assembly, vertices) = (&surface.census.assembly, &surface.mesh.vertices);
        let segment = assembly.segment_of(first);
        let is_pair =
            segment.topology == Topology::List && segment.triangles().contains(&(first + 1));
        if !is_pair || surface.facing(first).dot(surface.facing(first + 1)) > OPPOSED {
            return None;
        }
        let [one, other] = [first, first + 1].map(|t| assembly.corners[t]);
        let other_half = |kept: usize, moved: usize| {
            let (own, others) = (surface.corners[kept], surface.corners[moved]);
            let apex = (0..3).find(|&k| !others.contains(&own[k]))?;
            let loose = (0..3).find(|&k| !own.contains(&others[k]))?;
            let [x, u, v] = [0, 1, 2].map(|k| assembly.corners[kept][(apex + k) % 3]);
            // The shared edge runs one way in each, or one of them is merely reversed.
            let is_opposite =
                [1, 2].map(|k| others[(loose + k) % 3]) == [v, u].map(|c| surface.welded(c));
            let y = assembly.corners[moved][loose];
            let is_convex = |order: [u32; 4]| {
                Quad::new(order.map(|c| vertices.positions()[c as usize])).is_some()
            };
            let halves = [([u, v, x, y], [u, x, y]), ([u, v, y, x], [v, y, x])];
            halves
                .into_iter()
                .find(|(order, _)| is_opposite && is_convex(*order))
                .map(|half| half.1)
        };
        Some(Self {
            first,
            mends: [[one, other_half(first, first + 1)?], [other_half(first + 1, first)?, other]],
        })
    }

    /// Which triangle to keep, if the normals or the edges around it tell.
    fn kept(&self, surface: &Surface, sound_edges: &FxHashSet<(u32, u32)>) -> Option<usize> {
        let vertices = &surface.mesh.vertices;
        let [first, second] = self.mends.map(|mend| {
            let fit = |corners: [u32; 3]| {
                let [a, b, c] = corners.map(|vertex| surface.welded(vertex));
                let closed =
                    [(b, a), (c, b), (a, c)].into_iter().filter(|side| sound_edges.contains(side));
                closed.count() as i8 + agreement(vertices, corners, vertices.facing(corners))
            };
            fit(mend[0]) + fit(mend[1])
        });
        (first != second).then_some(usize::from(second > first))
    }
}

pub fn crossed(case: &Case) -> Option<Finding> {
    let (surface, adjacency) = (case.surface, &case.surface.adjacency);
    lists(surface).next()?;
    // A crossed quad has its diagonals for sides, and nothing shares those.
    let mut firsts = Vec::from_iter(adjacency.open.iter().map(|&half| triangle_of(half)));
    firsts.dedup();
    let mut quads =
        Vec::from_iter(firsts.into_iter().filter_map(|first| Crossed::at(surface, first)));
    quads.dedup_by(|next, kept| next.first == kept.first + 1);
    let first = quads.first()?.first;

    let wrong = FxHashSet::from_iter(quads.iter().flat_map(|quad| [quad.first, quad.first + 1]));
    let others =
        (0..surface.corners.len()).filter(|t| !wrong.contains(t) && adjacency.includes(*t));
    let touched = FxHashSet::from_iter(wrong.iter().flat_map(|&t| surface.corners[t]));
    let sound_edges = others.flat_map(halves_of).map(|half| surface.ends(half));
    let sound_edges = FxHashSet::from_iter(sound_edges.filter(|(from, _)| touched.contains(from)));
    let told = Vec::from_iter(quads.iter().map(|quad| quad.kept(surface, &sound_edges)));
    let mended = |untold: usize| {
        let mut corners = surface.census.assembly.corners.clone();
        for (quad, kept) in quads.iter().zip(&told) {
            corners[quad.first..quad.first + 2]
                .copy_from_slice(&quad.mends[kept.unwrap_or(untold)]);
        }
        (Health::of(surface, &corners), corners)
    };
    let (after, corners) = [mended(0), mended(1)]
        .into_iter()
        .min_by_key(|(h, _)| (h.faults(), !h.faces_as_usual()))?;
    if after.faults() > 0 || after.open > surface.health().open {
        return None;
    }

    let count = quads.len();
    let message = format!(
        "{}, first triangles {first} and {}, {} corners crosswise, so the two halves overlap and \
         face opposite ways.",
        counted(count, "quad"),
        first + 1,
        agreeing(count, "lists its", "list their")
    );
    let mut triangles = Vec::from_iter(wrong);
    triangles.sort_unstable();
    let edits = surface.replacing(triangles.iter().map(|&t| (t, vec![corners[t]])))?;
    let finding = surface.locate(Finding::new(Code::CrossedQuads, count, message), triangles);
    let finding = finding
        .mended_by("Exchange two neighbouring corners, so that they go around the quad.", edits);
    let is_guess = told.contains(&None) && after.open > 0;
    Some(if is_guess { finding.guessing_the_front().doubted() } else { finding })
}

/// A reader took only the first three corners of each face.
pub fn cut_short(case: &Case) -> Option<Finding> {
    /// Fewer could be a row of flags or a star.
    const FEWEST: usize = 6;
    /// These bound the candidates for each fourth corner.
    const MOST_UNUSED: usize = 64;
    const MOST_AT_A_CORNER: usize = 16;
    let (surface, count) = (case.surface, case.surface.corners.len());
    let is_diagonal_open = |t: usize| surface.adjacency.is_open(halves_of(t).end - 1);
    if count < FEWEST
        || lists(surface).count() < surface.mesh.draws.len()
        || !(0..count).all(is_diagonal_open)
    {
        return None;
    }
    let corners = &surface.census.assembly.corners;
    let mut around: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    (0..count).for_each(|t| {
        surface.corners[t].iter().for_each(|&v| around.entry(v).or_default().push(t))
    });
    let unused = (0..surface.weld.len() as u32).filter(|&v| surface.census.uses[v as usize] == 0);
    let unused = Vec::from_iter(unused.take(MOST_UNUSED));
    let positions = surface.mesh.vertices.positions();
    let fourth = |triangle: usize| {
        let [a, b, c] = corners[triangle];
        let [pa, pb, pc] = [a, b, c].map(|vertex| positions[vertex as usize]);
        let touching = [a, c]
            .into_iter()
            .flat_map(|v| around[&surface.welded(v)].iter().take(MOST_AT_A_CORNER));
        let candidates = [c + 1]
            .into_iter()
            .chain(touching.flat_map(|&t| corners[t]))
            .chain(unused.iter().copied());
        let miss = |&d: &u32| {
            positions.get(d as usize).map_or(f32::MAX, |pd: &Vec3| pd.distance(pa + pc - pb))
        };
        let nearest = candidates.min_by(|d, e| miss(d).total_cmp(&miss(e)))?;
        (miss(&nearest) < NEAR * pa.distance(pc)).then_some([a, c, nearest])
    };
    let others: Vec<[u32; 3]> = (0..count).map(fourth).collect::<Option<_>>()?;
    let after = Health::of(surface, &[&corners[..], &others].concat());
    // Whole, they must be a surface with next to no border.
    if after.faults() > 0 || 4 * after.open > after.drawn {
        return None;
    }

    let message = format!(
        "Each of the {} is half of a quad: only the first three corners of each face were read.",
        counted(count, "triangle")
    );
    let edits = surface.replacing((0..count).map(|t| (t, vec![corners[t], others[t]])))?;
    let finding = surface.locate(Finding::new(Code::HalfCells, count, message), 0..count);
    Some(finding.mended_by("Write each quad a, b, c, d as a, b, c and a, c, d.", edits))
}
