//! Cuts the vertex array into the patches that look most like ones that code would make.
//!
//! Dynamic programming over the array: each cell earns its merit, and each patch has a cost. The
//! weights are tuned on mutated generators.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::quad::Quad;
use super::sorted;
use crate::progress::Progress;

/// Every pitch up to this is tried on a small mesh. Larger ones must show in the positions.
const EVERY_PITCH_TO: usize = 40;
/// Half a perfect cell, so that one quad is worth a patch and one poor cell is not.
const PATCH_COST: f32 = 0.5;
const SINGLE_COST: f32 = 0.05;
/// A fan's triangle earns nothing when its spokes differ by this share.
const UNEVEN_SPOKES: f32 = 0.08;
/// A fan's triangle is half a cell. A polygon's is less, or a tube would be a pile of discs.
const FAN_TRIANGLE: f32 = 0.5;
const POLYGON_TRIANGLE: f32 = 0.2;
const MOST_POLYGON_CORNERS: usize = 64;
/// The spokes of a fan differ by less than this ratio from one to the next.
pub const EVEN_SPOKES: f32 = 1.35;
/// Neighbouring cells with a lower cosine fold. A prism of three sides has -0.5.
pub const SHARPEST_BEND: f32 = -0.6;
const BEND_COST: f32 = 0.2;
/// What a cell gains or loses by being in the buffer or not, when the buffer is trusted.
const TRUST: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Rows of `pitch` vertices.
    Grid { pitch: usize, rows: usize },
    /// A rim with its hub before or after it.
    Fan { rim: usize, is_hub_first: bool },
    /// Corners in turn around a flat, convex face.
    Polygon { corners: usize },
    /// A vertex in no patch, such as a pole.
    Single,
}

impl Shape {
    pub fn vertices(self) -> usize {
        match self {
            Self::Grid { pitch, rows } => pitch * rows,
            Self::Fan { rim, .. } => rim + 1,
            Self::Polygon { corners } => corners,
            Self::Single => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub start: usize,
    pub shape: Shape,
}

/// What the length of the row from `start` may be: it ends at a jump, or near where it began.
pub fn likely_pitches(points: &[Vec3], start: usize) -> impl Iterator<Item = usize> + use<> {
    /// No row of a mesh within the limits is likely to be longer.
    const LONGEST_ROW: usize = 1 << 14;
    /// A step this many times the one before it leaves the row.
    const JUMP: f32 = 1.8;
    let mut pitches = Vec::new();
    let row = &points[start.min(points.len())..points.len().min(start + LONGEST_ROW)];
    // A terrain's heights say nothing of its rows.
    for scale in [Vec3::ONE, Vec3::new(1.0, 0.0, 1.0)] {
        let distance = |a: usize, b: usize| ((row[a] - row[b]) * scale).length();
        let jumps = |&v: &usize| distance(v - 1, v) > JUMP * distance(v - 2, v - 1);
        pitches.extend((2..row.len()).find(jumps));
        let nearest = (3..row.len()).min_by(|&a, &b| distance(0, a).total_cmp(&distance(0, b)));
        let turns_away = |&v: &usize| {
            distance(0, v) < distance(0, v - 1) && distance(0, v) <= distance(0, v + 1)
        };
        let returns = (2..row.len().saturating_sub(1)).find(turns_away);
        pitches.extend(nearest.into_iter().chain(returns).flat_map(|v| [v, v + 1]));
    }
    pitches.into_iter()
}

/// The two hubs of a tube whose vertices go up and down in turn pass for one more pair of them.
fn with_hubs(cut: &[Patch], at_end: bool) -> Option<Vec<Patch>> {
    let &[Patch { shape: Shape::Grid { pitch: 2, rows: rows @ 4.. }, .. }] = cut else {
        return None;
    };
    let (hub, start) = if at_end { (2 * rows - 2, 0) } else { (0, 2) };
    let hubs = [hub, hub + 1].map(|start| Patch { start, shape: Shape::Single });
    Some(
        [Patch { start, shape: Shape::Grid { pitch: 2, rows: rows - 1 } }]
            .into_iter()
            .chain(hubs)
            .collect(),
    )
}

pub struct Search<'a> {
    pub points: &'a [Vec3],
    pub weld: &'a [u32],
    /// The buffer's triangles, each with its corners sorted.
    pub drawn: &'a FxHashSet<[u32; 3]>,
    pub progress: &'a Progress,
}

/// The best way found so far to cut the vertices before some place.
#[derive(Clone, Copy)]
struct Best {
    score: f32,
    last: Shape,
}

/// For one pitch, what each cell earns, and the best grid that has its last row at each vertex.
struct Rows {
    pitch: usize,
    /// Sums over the cells before each vertex: their merit, and how they bend along and across.
    merit: Sums,
    along: Sums,
    across: Sums,
    open: Vec<Option<(f32, usize)>>,
}

/// Running sums of values of which some are impossible.
struct Sums(Vec<Sum>);

#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    impossible: u32,
}

impl Sums {
    fn new(values: impl Iterator<Item = Option<f32>>) -> Self {
        let sums = values.scan(Sum::default(), |sum, value| {
            sum.total += f64::from(value.unwrap_or(0.0));
            sum.impossible += u32::from(value.is_none());
            Some(*sum)
        });
        Self([Sum::default()].into_iter().chain(sums).collect())
    }

    fn over(&self, start: usize, count: usize) -> Option<f32> {
        let (from, to) = (self.0.get(start)?, self.0.get(start + count)?);
        (from.impossible == to.impossible).then_some((to.total - from.total) as f32)
    }
}

impl Search<'_> {
    /// By the vertices alone and, if `is_small`, as separate quads and with trust in the buffer.
    pub fn cuts(&self, is_small: bool) -> Vec<Vec<Patch>> {
        let count = self.points.len();
        let mut pitches = Vec::from_iter(2..=if is_small { EVERY_PITCH_TO } else { 2 });
        for start in [0, 1, 2, count / 2] {
            pitches.extend(likely_pitches(self.points, start));
        }
        pitches.retain(|&pitch| 2 * pitch <= count);
        pitches.sort_unstable();
        pitches.dedup();
        let mut cuts = Vec::from_iter(self.cut(&pitches, 0.0));
        if is_small {
            cuts.extend(self.cut(&pitches, TRUST));
            cuts.extend(self.separate_quads());
            let trimmed =
                cuts.iter().flat_map(|cut| [true, false].map(|at_end| with_hubs(cut, at_end)));
            cuts.extend(Vec::from_iter(trimmed.flatten()));
        }
        cuts
    }

    fn quad(&self, corners: [usize; 4]) -> Option<Quad> {
        Quad::new(corners.map(|vertex| self.points[vertex]))
    }

    /// From -1 for a quad of which the buffer draws nothing to 1 for one that it covers.
    fn presence(&self, [a, b, c, d]: [usize; 4]) -> f32 {
        let halves = [[a, b, c], [a, c, d], [a, b, d], [b, c, d]].into_iter();
        let drawn = halves.filter(|half| self.drawn.contains(&sorted(half.map(|v| v as u32))));
        drawn.count().min(2) as f32 - 1.0
    }

    /// Faces that touch could be joined by cells that nobody meant, so this is tried on its own.
    fn separate_quads(&self) -> Option<Vec<Patch>> {
        let patch = |start: usize| {
            let is_quad = |order: [usize; 4]| self.quad(order.map(|nth| start + nth)).is_some();
            let around = is_quad([0, 1, 2, 3]).then_some(Shape::Polygon { corners: 4 });
            let zigzag = || is_quad([0, 1, 3, 2]).then_some(Shape::Grid { pitch: 2, rows: 2 });
            Some(Patch { start, shape: around.or_else(zigzag)? })
        };
        let count = Some(self.points.len()).filter(|count| count.is_multiple_of(4))?;
        (0..count).step_by(4).map(patch).collect()
    }

    fn rows(&self, pitch: usize, trust: f32) -> Rows {
        let corners = |v: usize| [v, v + 1, v + pitch + 1, v + pitch];
        let starts = 0..self.points.len().saturating_sub(pitch + 1);
        let quads = Vec::from_iter(starts.clone().map(|v| self.quad(corners(v))));
        let bonus = |v: usize| if trust > 0.0 { trust * self.presence(corners(v)) } else { 0.0 };
        let bends = |step: usize| {
            Sums::new(starts.clone().map(|v| {
                let cosine = quads[v]?.facing.dot((*quads.get(v + step)?)?.facing);
                (cosine > SHARPEST_BEND).then_some(BEND_COST * (cosine - 1.0))
            }))
        };
        Rows {
            pitch,
            merit: Sums::new(starts.clone().map(|v| Some(quads[v]?.merit + bonus(v)))),
            along: bends(1),
            across: bends(pitch),
            open: vec![None; self.points.len()],
        }
    }

    fn cut(&self, pitches: &[usize], trust: f32) -> Option<Vec<Patch>> {
        let count = self.points.len();
        let rows = |&pitch: &usize| self.progress.check().ok().map(|()| self.rows(pitch, trust));
        let mut grids: Vec<Rows> = pitches.iter().map(rows).collect::<Option<_>>()?;
        let mut best = vec![Best { score: f32::MIN, last: Shape::Single }; count + 1];
        best[0].score = 0.0;
        let offer = |best: &mut [Best], end: usize, score: f32, last: Shape| {
            if score > best[end].score {
                best[end] = Best { score, last };
            }
        };
        for start in 0..count {
            let (before, fresh) = (best[start].score, best[start].score - PATCH_COST);
            let is_copy = self.weld[start] as usize != start;
            let single = before - if is_copy { 0.0 } else { SINGLE_COST };
            offer(&mut best, start + 1, single, Shape::Single);
            for grid in &mut grids {
                if let Some((score, rows)) = grid.grow(start, fresh) {
                    let pitch = grid.pitch;
                    offer(&mut best, start + 2 * pitch, score, Shape::Grid { pitch, rows });
                }
            }
            for (rim, gain) in self.fans(start, start + 1..count) {
                offer(
                    &mut best,
                    start + rim + 1,
                    fresh + gain,
                    Shape::Fan { rim, is_hub_first: true },
                );
            }
            for (rim, gain) in self.fans(start, (0..start).rev()) {
                let score = best[start - rim].score - PATCH_COST + gain;
                offer(&mut best, start + 1, score, Shape::Fan { rim, is_hub_first: false });
            }
            for (corners, gain) in self.polygons(start, trust) {
                offer(&mut best, start + corners, fresh + gain, Shape::Polygon { corners });
            }
        }

        let (mut patches, mut start) = (Vec::new(), count);
        while start > 0 {
            let shape = best[start].last;
            start -= shape.vertices();
            patches.push(Patch { start, shape });
        }
        patches.reverse();
        Some(patches)
    }

    /// Each length of rim that makes a fan around `hub`, with what it earns.
    fn fans(&self, hub: usize, rim: impl Iterator<Item = usize>) -> Vec<(usize, f32)> {
        let mut spokes = rim.map(|vertex| self.points[vertex] - self.points[hub]);
        let (mut fans, mut gain, mut turned, mut facing) = (Vec::new(), 0.0, 0.0, Vec3::ZERO);
        let Some(mut last) = spokes.next() else { return fans };
        for (nth, spoke) in spokes.enumerate() {
            let ratio = (spoke.length() / last.length()).max(last.length() / spoke.length());
            let Some(next) = last.cross(spoke).try_normalize() else { break };
            turned += last.angle_between(spoke);
            let is_even = ratio < EVEN_SPOKES && next.dot(facing) > SHARPEST_BEND;
            if !is_even || turned > 1.01 * std::f32::consts::TAU {
                break;
            }
            gain += FAN_TRIANGLE * (1.0 - (ratio - 1.0) / UNEVEN_SPOKES);
            fans.extend((nth >= 2).then_some((nth + 2, gain)));
            (last, facing) = (spoke, next);
        }
        fans
    }

    /// Each number of corners that makes a face from `start` on, with what it earns.
    fn polygons(&self, start: usize, trust: f32) -> Vec<(usize, f32)> {
        /// The cosine within which a face's triangles are in one plane.
        const FLAT: f32 = 0.999;
        let points = &self.points[start..self.points.len().min(start + MOST_POLYGON_CORNERS)];
        let turn = |a: usize, b: usize, c: usize| {
            (points[b] - points[a]).cross(points[c] - points[b]).normalize_or_zero()
        };
        let mut polygons = Vec::new();
        if points.len() >= 4 {
            let corners = [0, 1, 2, 3].map(|nth| start + nth);
            polygons
                .extend(self.quad(corners).map(|q| (4, q.merit + trust * self.presence(corners))));
        }
        for last in 3..points.len() {
            let turns = [turn(last - 2, last - 1, last), turn(0, last - 1, last), turn(last, 0, 1)];
            if turns.iter().any(|next| next.dot(turn(0, 1, 2)) < FLAT) {
                break;
            }
            polygons.push((last + 1, POLYGON_TRIANGLE * (last - 1) as f32));
        }
        polygons
    }
}

impl Rows {
    /// The score and rows of the best grid that ends with the cells from `start`: a new one, which
    /// scores `fresh` before them, or a longer one.
    fn grow(&mut self, start: usize, fresh: f32) -> Option<(f32, usize)> {
        let cells = self.pitch - 1;
        let row = self.merit.over(start, cells)? + self.along.over(start, cells - 1)?;
        let longer = self.open[start].and_then(|(score, rows)| {
            Some((score + self.across.over(start - self.pitch, cells)?, rows))
        });
        let (score, rows) = longer.filter(|longer| longer.0 >= fresh).unwrap_or((fresh, 1));
        self.open[start + self.pitch] = Some((score + row, rows + 1));
        self.open[start + self.pitch]
    }
}
