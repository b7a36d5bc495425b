//! Axis-aligned boxes.

use glam::{BVec3, Mat4, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box around the finite points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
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
