//! Polygons as triangles: n corners become exactly n - 2, rightly even when concave.

use glam::{DVec2, DVec3, Vec3};

use super::Scene;
use crate::mesh::{MAX_TRIANGLES, TooLarge, within};
use crate::words::counted;

/// A list's indices. Polygons go in as fans and are put right once their positions are known.
#[derive(Default)]
pub struct Faces {
    pub indices: Vec<u32>,
    /// The first triangle and the triangle count of each polygon with more than three corners.
    polygons: Vec<(u32, u32)>,
    /// Faces of fewer than three corners, which draw nothing.
    skipped: usize,
}

impl Faces {
    #[inline]
    pub fn push(&mut self, corners: &[u32]) -> Result<(), TooLarge> {
        let first = self.indices.len() / 3;
        let count = corners.len().saturating_sub(2);
        within((first + count) as u64, MAX_TRIANGLES, "triangles")?;
        match count {
            0 => self.skipped += 1,
            1 => self.indices.extend_from_slice(corners),
            _ => {
                self.polygons.push((first as u32, count as u32));
                self.indices
                    .extend(corners[1..].windows(2).flat_map(|rim| [corners[0], rim[0], rim[1]]));
            }
        }
        Ok(())
    }

    /// Tells the scene what the triangles do not show.
    pub fn report(&self, scene: &mut Scene) {
        if self.skipped > 0 {
            scene.notes.push(format!(
                "Left out {} of fewer than three corners.",
                counted(self.skipped, "face")
            ));
        }
        if !self.polygons.is_empty() {
            scene.remainder.add(format!(
                "the outlines of {}",
                counted(self.polygons.len(), "triangulated polygon")
            ));
        }
    }

    pub fn finish(mut self, positions: &[Vec3]) -> Vec<u32> {
        // If some index names no vertex, the others may be misnumbered too, and their positions
        // mislead.
        if self.polygons.is_empty()
            || self.indices.iter().any(|&vertex| vertex as usize >= positions.len())
        {
            return self.indices;
        }
        for (first, count) in self.polygons {
            let fan = &mut self.indices.as_chunks_mut().0[first as usize..][..count as usize];
            if let Some(triangles) = ears(fan, positions) {
                fan.copy_from_slice(&triangles);
            }
        }
        self.indices
    }
}

/// Ear clipping is quadratic at worst, so a larger polygon stays a fan.
const MOST_CORNERS: usize = 20_000;

/// A better triangulation, where some triangle of the fan faces against the polygon.
pub fn ears(fan: &[[u32; 3]], positions: &[Vec3]) -> Option<Vec<[u32; 3]>> {
    let point = |vertex: u32| positions[vertex as usize].as_dvec3();
    let area = |&[a, b, c]: &[u32; 3]| (point(b) - point(a)).cross(point(c) - point(a));
    let normal = fan.iter().map(area).sum::<DVec3>().try_normalize()?;
    if fan.len() > MOST_CORNERS || fan.iter().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return None;
    }
    let corners =
        Vec::from_iter(fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])));
    let (x, y) = normal.any_orthonormal_pair();
    let flat = corners
        .iter()
        .map(|&vertex| DVec2::new(point(vertex).dot(x), point(vertex).dot(y)).to_array());
    let mut chosen: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut chosen);

    let mut is_used = vec![false; corners.len()];
    let mut triangles = Vec::new();
    for mut triangle in chosen.as_chunks::<3>().0.iter().copied() {
        triangle.iter().for_each(|&corner| is_used[corner] = true);
        // Corners in the polygon's own order have its winding.
        triangle.sort_unstable();
        triangles.push(triangle.map(|corner| corners[corner]));
    }
    // Earcut leaves out corners in line with their neighbours. Their slivers keep the edges shared.
    let start = is_used.iter().position(|&used| used)?;
    let mut anchor = start;
    for corner in (1..corners.len()).map(|step| (start + step) % corners.len()) {
        if is_used[corner] {
            anchor = corner
        } else {
            triangles
                .push([anchor, corner, (corner + 1) % corners.len()].map(|corner| corners[corner]))
        }
    }
    triangles.resize(fan.len(), [corners[0]; 3]);
    Some(triangles)
}
