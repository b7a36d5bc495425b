//! How much a column of values, taken for positions, looks like a surface that somebody made.

use glam::Vec3;

use super::column::Column;
use super::sample::Sample;

/// A thickness that is no more than rounding.
const FLAT: f32 = 0.003;
/// Even a mesh of slivers has more.
const LEAST_SHAPELINESS: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub vertices: usize,
    /// The root mean square of its edges, against the distance between strangers: about 1 for
    /// noise. A few edges across the mesh, as from a wrong sign, raise it sharply.
    pub coarseness: f32,
    /// The median of the same.
    pub usual_edge: f32,
    /// 0 if neighbouring triangles lie in one plane, and 1 if they are folded shut. Noise has 0.7.
    pub bend: f32,
    /// 1 if all triangles are equilateral, and 0 if none has an area.
    pub shapeliness: f32,
    /// The share of triangles with a corner that is no number.
    pub unreadable: f32,
    /// In sizes, how far most of it stands out of a plane.
    pub thickness: f32,
    /// Whether all values are as far from the origin, as normals are.
    pub is_on_sphere: bool,
    /// The usual distance between two vertices.
    pub size: f32,
    /// The share of its numbers that are next to nothing beside its size, without being zero.
    pub tiny: f32,
    /// Its greatest extent, in sizes.
    pub reach: f32,
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), own| (sum + own, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values = Vec::from_iter(values.into_iter().filter(|value| value.is_finite()));
    let middle = values.len().checked_sub(1)?.div_ceil(2);
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// From the least to the greatest, without the few at each end that may be junk.
fn spread(values: impl Iterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values);
    let few = values.len() / 32;
    let [low, high] = [few, values.len() - 1 - few]
        .map(|nth| *values.select_nth_unstable_by(nth, f32::total_cmp).1);
    high - low
}

/// Along the axis or the mean normal on which it is least.
fn thickness(triangles: &[[Vec3; 3]]) -> f32 {
    let facings = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero());
    let across = facings.fold(Vec3::ZERO, |sum, own| sum + own * own.dot(sum).signum());
    let along = |way: Vec3| spread(triangles.as_flattened().iter().map(|own| own.dot(way)));
    let ways = [Vec3::X, Vec3::Y, Vec3::Z, across.normalize_or(Vec3::Y)];
    ways.map(along).into_iter().fold(f32::MAX, f32::min)
}

/// The usual distance between two vertices, unless most are in one place.
pub fn size_of(column: Column, bytes: &[u8], sample: &Sample) -> Option<f32> {
    let apart = |a, b| column.at(bytes, a).as_dvec3().distance(column.at(bytes, b).as_dvec3());
    let probes = sample.probes.iter().take(64);
    median(probes.map(|own| apart(own.vertex, own.stranger) as f32)).filter(|&size| size > 1e-18)
}

impl Surface {
    /// None if its vertices are mostly in one place, or mostly no numbers.
    pub fn of(column: Column, bytes: &[u8], sample: &Sample) -> Option<Self> {
        /// In sizes. One wild vertex should count heavily, but not be all that counts.
        const LONGEST_EDGE: f32 = 8.0;
        /// Where no two triangles share an edge. Only floats or normals then make a surface likely.
        const UNKNOWN_BEND: f32 = 0.41;
        let size = size_of(column, bytes, sample)?;
        let at = |vertex: usize| column.at(bytes, vertex) / size;
        let mut triangles = Vec::from_iter(sample.triangles.iter().map(|corners| corners.map(at)));
        triangles.retain(|corners| corners.iter().all(|corner| corner.abs().element_sum() < 1e9));
        let squares = |[a, b, c]: [Vec3; 3]| {
            a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a)
        };
        let shape = |&[a, b, c]: &[Vec3; 3]| {
            12f32.sqrt() * (b - a).cross(c - a).length() / squares([a, b, c]).max(f32::MIN_POSITIVE)
        };
        let bends = sample.hinges.iter().map(|hinge| hinge.bend(at));
        let corners = || triangles.as_flattened().iter().copied();
        let extent = corners().reduce(Vec3::max)? - corners().reduce(Vec3::min)?;
        let radius = median(corners().map(Vec3::length))?;
        let edges = triangles.iter().map(|&own| (squares(own) / 3.0).min(LONGEST_EDGE.powi(2)));
        Some(Self {
            vertices: sample.vertices,
            coarseness: mean(edges.clone())?.sqrt(),
            usual_edge: median(edges)?.sqrt(),
            bend: mean(bends).unwrap_or(UNKNOWN_BEND),
            shapeliness: mean(triangles.iter().map(shape))?.min(1.0),
            unreadable: 1.0 - triangles.len() as f32 / sample.triangles.len() as f32,
            thickness: thickness(&triangles),
            size,
            tiny: mean(
                corners()
                    .flat_map(|own| own.to_array())
                    .map(|own| f32::from(own != 0.0 && own.abs() < 0.01)),
            )?,
            reach: extent.max_element(),
            is_on_sphere: median(corners().map(|own| (own.length() / radius - 1.0).abs()))
                .is_some_and(|own| own < 0.01),
        })
    }

    /// Whether it is plainly no noise.
    pub fn is_orderly(&self) -> bool {
        /// About half of what noise has.
        const MOST_BEND: f32 = 0.36;
        const MOST_UNREADABLE: f32 = 0.02;
        self.bend < MOST_BEND
            && self.unreadable < MOST_UNREADABLE
            && self.shapeliness > LEAST_SHAPELINESS
    }

    /// Whether the triangles that can be read are most, and look like a model's.
    pub fn is_smooth_elsewhere(&self) -> bool {
        self.unreadable < 0.5 && self.is_of_one_magnitude() && self.coarseness < 1.0
    }

    /// Whether nothing rules it out.
    pub fn is_possible(&self) -> bool {
        // Only a small mesh can have edges that are long beside it.
        let coarsest = (16.0 / (self.vertices as f32).sqrt()).max(0.5);
        self.coarseness < coarsest
            && self.unreadable < 0.005
            && self.shapeliness > LEAST_SHAPELINESS
    }

    /// Whether no edge runs across it, as some do when a sign is misread.
    pub fn is_even(&self) -> bool {
        self.coarseness < 2.0 * self.usual_edge
    }

    /// Integers that are read as floats are tiny or huge, and some far larger than most.
    pub fn is_of_one_magnitude(&self) -> bool {
        self.reach < 12.0 && self.tiny < 0.36 && (1e-3..1e5).contains(&self.size)
    }

    /// Two of a position's numbers with some constant third are as smooth as all three.
    pub fn is_flat(&self) -> bool {
        self.thickness < FLAT
    }

    /// Lower is likelier. Its unit is one halving of the edges' length.
    pub fn cost(&self) -> f32 {
        // Shorter edges than an even surface has are a sign of values that hardly change.
        let finest = 0.7 / (self.vertices as f32).sqrt();
        let of_edges = self.coarseness.max(finest).log2();
        // Any mesh has edges of three times the usual; far longer ones come of a wrong sign.
        let of_long_edges =
            (self.coarseness / self.usual_edge.max(1e-6)).clamp(3.0, 48.0).log2() / 2.0;
        // The logarithm tells the smooth from the nearly smooth, as a stray low byte makes it.
        let of_bend = 3.0 * self.bend + (self.bend + 0.02).log2() / 2.0;
        let is_shapeless = self.shapeliness < LEAST_SHAPELINESS || self.bend > 0.45;
        let of_shapes = if is_shapeless { 3.0 } else { 0.0 } - 4.0 * self.shapeliness;
        // It fades, since noise in the low bits of a constant must not hide that it is flat.
        let of_flatness = 4.0 * (1.0 - (self.thickness / (4.0 * FLAT)).log(5.0).clamp(0.0, 1.0));
        let of_junk = (100.0 * self.unreadable).min(8.0);
        let of_sphere = if self.is_on_sphere { 0.5 } else { 0.0 };
        of_edges + of_long_edges + of_bend + of_shapes + of_flatness + of_junk + of_sphere
    }
}
