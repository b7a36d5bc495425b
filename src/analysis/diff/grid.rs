//! Finds the triangles whose centres lie near a point.

use glam::{DVec3, I64Vec3, Vec3};
use rayon::prelude::*;

use super::soup::Soup;

/// No triangle: at the end of a chain, or as the owner of a free one.
pub const END: u32 = u32::MAX;

pub fn centre([a, b, c]: [Vec3; 3]) -> DVec3 {
    (a.as_dvec3() + b.as_dvec3() + c.as_dvec3()) / 3.0
}

#[derive(Clone, Copy)]
struct Entry {
    centre: Vec3,
    next: u32,
}

/// The unmatched triangles of the second soup, in chains by the cells of their centres.
pub struct Grid {
    side: f64,
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

impl Grid {
    pub fn new(soup: &Soup, owners: &[u32], side: f64) -> Self {
        let free = owners.iter().filter(|&&owner| owner == END).count();
        let mut grid =
            Self { side, heads: vec![END; (2 * free).next_power_of_two()], entries: Vec::new() };
        let entry = |(triangle, &owner): (usize, &u32)| {
            if owner != END {
                return Entry { centre: Vec3::ZERO, next: END };
            }
            let centre = centre(soup.corners(triangle));
            Entry { centre: centre.as_vec3(), next: grid.chain_of(grid.cell(centre)) as u32 }
        };
        // Until it is linked, an entry holds the number of its chain.
        grid.entries = owners.par_iter().enumerate().with_min_len(4096).map(entry).collect();
        for (triangle, entry) in grid.entries.iter_mut().enumerate().rev() {
            if entry.next != END {
                entry.next =
                    std::mem::replace(&mut grid.heads[entry.next as usize], triangle as u32);
            }
        }
        grid
    }

    fn cell(&self, point: DVec3) -> I64Vec3 {
        // Round coordinates are common, and would lie on the borders of cells. Truncating is much
        // quicker than a floor, and only widens the cell at zero.
        (point * self.side.recip() + 0.37).as_i64vec3()
    }

    fn chain_of(&self, cell: I64Vec3) -> usize {
        let mix = |sum: u64, part: i64| {
            (sum.rotate_left(23) ^ part as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        (cell.to_array().into_iter().fold(0, mix) >> 32) as usize & (self.heads.len() - 1)
    }

    /// Calls `visit` with the chain of each cell within `reach` of a point.
    #[inline]
    pub fn around(&self, point: DVec3, reach: f64, mut visit: impl FnMut(usize)) {
        let (low, high) = (self.cell(point - reach), self.cell(point + reach));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    visit(self.chain_of(I64Vec3::new(x, y, z)));
                }
            }
        }
    }

    /// Brings the starts of the chains around these points into the processor's cache. The loads of
    /// one pass overlap, where a search would wait for each, and that waiting was most of a diff.
    pub fn prefetch(&self, points: impl Iterator<Item = DVec3>, reach: f64) {
        let mut chains = Vec::new();
        points.for_each(|point| self.around(point, reach, |chain| chains.push(chain)));
        let mut links = Vec::from_iter(chains.into_iter().map(|chain| self.heads[chain]));
        for _ in 0..2 {
            for link in &mut links {
                *link = self.entries[(*link as usize).min(self.entries.len() - 1)].next;
            }
        }
        std::hint::black_box(links);
    }

    /// Its triangles, each with its centre.
    #[inline]
    pub fn chain(&self, chain: usize) -> impl Iterator<Item = (u32, Vec3)> {
        let mut next = self.heads[chain];
        std::iter::from_fn(move || {
            let entry = self.entries.get(next as usize)?;
            Some((std::mem::replace(&mut next, entry.next), entry.centre))
        })
    }

    /// Drops the matched triangles at the head of a chain, so that a stack of equal ones is not
    /// walked again for each.
    pub fn shorten(&mut self, chain: usize, owners: &[u32]) {
        while self.heads[chain] != END && owners[self.heads[chain] as usize] != END {
            self.heads[chain] = self.entries[self.heads[chain] as usize].next;
        }
    }
}
