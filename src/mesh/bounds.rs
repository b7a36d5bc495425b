//! Axis-aligned boxes.

use glam::{BVec3, Mat4, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box around the finite points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The box around the points but for those that are wildly further out than most, as junk that
    /// is read as floats is.
    pub fn around_most(points: &[Vec3]) -> Self {
        /// In times the median distance from the origin. No model has parts so far out.
        const WILD: f32 = 1e4;
        /// What is kept once there are wild ones, some of which will be less so.
        const KEPT: f32 = 8.0;
        /// Enough points for a median, and few enough to sort at once.
        const SAMPLE: usize = 4096;
        let reach = |point: &Vec3| point.abs().max_element();
        let some =
            points.iter().step_by(points.len() / SAMPLE + 1).filter(|point| point.is_finite());
        let mut reaches = Vec::from_iter(some.map(reach).filter(|&own| own > 0.0));
        reaches.sort_unstable_by(f32::total_cmp);
        let usual = reaches.get(reaches.len() / 2).copied().unwrap_or(f32::INFINITY);
        let all = Self::around(points.iter().copied());
        if reach(&all.min).max(reach(&all.max)) <= WILD * usual {
            return all;
        }
        Self::around(points.iter().copied().filter(|point| reach(point) <= KEPT * usual))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    pub fn diagonal(self) -> f64 {
        if self.is_empty() { 0.0 } else { self.max.as_dvec3().distance(self.min.as_dvec3()) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.max, self.min)
        })
    }

    pub fn transformed(self, matrix: Mat4) -> Self {
        Self::around(self.corners().map(|corner| matrix.transform_point3(corner)))
    }
}
