//! Pairs each triangle of one soup with at most one of the other, corner for corner.
//!
//! Whole triangles are matched, and no vertices are merged first: in a dense mesh, merging all that
//! lie within the tolerance of each other would chain them into one.

use glam::Vec3;
use rayon::prelude::*;

use super::Tolerance;
use super::grid::{END, Grid, centre};
use super::soup::Soup;
use crate::progress::{Cancelled, Progress};

/// A cell's side in tolerances. A search then meets two cells on average.
const CELL: f64 = 8.0;
/// In one cell. Only a stack of copies, or a tolerance far above the size of the triangles, has
/// more. Then some that are the same may count as different, but none the other way.
const MOST_TRIED: usize = 4096;
/// Of several triangles that fit, those whose attributes are compared to choose one.
const MOST_RIVALS: usize = 8;
/// Searches whose memory is fetched together.
const BATCH: usize = 128;
/// Triangles that are tried to see whether a round is worth making.
const SAMPLED: usize = 1000;
/// Triangles between two looks at whether to stop.
const STRETCH: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub other: u32,
    /// The corner of the other that stands on this one's first.
    turn: u8,
    pub is_reversed: bool,
    /// How far its farthest corner is off.
    pub distance: f32,
}

impl Match {
    /// The other's corners in the order of this one's.
    #[inline]
    pub fn aligned<T: Copy>(self, corners: [T; 3]) -> [T; 3] {
        let [a, b, c] = [0, 1, 2].map(|k| corners[(usize::from(self.turn) + k) % 3]);
        if self.is_reversed { [a, c, b] } else { [a, b, c] }
    }
}

pub struct Matching {
    pub of_first: Vec<Option<Match>>,
    /// For each triangle of the second, the one of the first that has it.
    owners: Vec<u32>,
}

pub struct Matcher<'a> {
    pub soups: [&'a Soup; 2],
    pub tolerance: Tolerance,
    /// Whether a triangle of the first has the attributes and material of this match.
    pub is_alike: &'a (dyn Fn(usize, Match) -> bool + Sync),
    pub progress: &'a Progress,
}

impl Matching {
    pub fn largest_move(&self) -> f64 {
        self.of_first.iter().flatten().map(|own| own.distance).fold(0.0, f32::max).into()
    }
}

impl Matcher<'_> {
    /// The nearest first, so that fine detail in a large scene is gone before the cells grow.
    pub fn pair_up(&self) -> Result<Matching, Cancelled> {
        let [first, second] = self.soups.map(|soup| soup.triangles.len());
        let mut matching = Matching { of_first: vec![None; first], owners: vec![END; second] };
        let Tolerance { tight, distance, .. } = self.tolerance;
        let tight = tight.min(distance);
        for reach in [tight, tight.max(distance / 16.0), distance] {
            self.within(reach, &mut matching)?;
        }
        Ok(matching)
    }

    /// Matches some triangles again. The nearest may have been a stranger that stands on the same
    /// spot, as alternative parts of a character do.
    pub fn reconsider(
        &self,
        matching: &mut Matching,
        is_doubted: impl Fn(usize) -> bool,
    ) -> Result<(), Cancelled> {
        for (triangle, found) in matching.of_first.iter_mut().enumerate() {
            if let Some(found) = found.take_if(|found| !found.is_reversed && is_doubted(triangle)) {
                matching.owners[found.other as usize] = END;
            }
        }
        self.within(self.tolerance.distance, matching)
    }

    fn within(&self, reach: f64, matching: &mut Matching) -> Result<(), Cancelled> {
        let Matching { of_first, owners } = matching;
        if of_first.iter().all(Option::is_some) || !owners.contains(&END) {
            return Ok(());
        }
        // Cells as small as a tolerance of zero could not be numbered, and would all be one.
        let side = CELL * reach.max(self.tolerance.tight).max(f64::from(f32::MIN_POSITIVE));
        let grid = Grid::new(self.soups[1], owners, side);
        let Self { soups, tolerance, is_alike, progress } = *self;
        let round = Round { soups, grid, reach, tolerance, is_alike };
        // After quantising, next to nothing is this near. The last round finds the rest.
        if reach < self.tolerance.distance && round.is_futile(of_first) {
            return Ok(());
        }
        round.run(of_first, owners, progress)
    }
}

/// The matches within one distance.
struct Round<'a> {
    soups: [&'a Soup; 2],
    grid: Grid,
    reach: f64,
    tolerance: Tolerance,
    is_alike: &'a (dyn Fn(usize, Match) -> bool + Sync),
}

impl Round<'_> {
    fn is_futile(&self, of_first: &[Option<Match>]) -> bool {
        let left = (0..of_first.len()).filter(|&own| of_first[own].is_none());
        let step = left.clone().count() / SAMPLED;
        let found = |own: &usize| self.best(*own, |_| true).is_some();
        step > 10 && left.step_by(step).filter(found).count() < SAMPLED / 20
    }

    /// Every triangle names its best match at once. Each match goes to the one that fits it best,
    /// and the others then look again in turn, reversed ones last.
    fn run(
        mut self,
        of_first: &mut [Option<Match>],
        owners: &mut [u32],
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let mut wishes = vec![None; of_first.len()];
        wishes.par_chunks_mut(BATCH).enumerate().for_each(|(batch, wishes)| {
            let all = batch * BATCH..batch * BATCH + wishes.len();
            let wanted = all.filter(|&own| of_first[own].is_none() && progress.check().is_ok());
            let centres = wanted.clone().map(|own| centre(self.soups[0].corners(own)));
            self.grid.prefetch(centres, self.reach);
            wanted.for_each(|own| wishes[own % BATCH] = self.best(own, |_| true));
        });
        progress.check()?;
        let wished = || wishes.iter().enumerate().filter_map(|(own, wish)| Some((own, (*wish)?)));
        for (triangle, wish) in wished().filter(|(_, wish)| !wish.is_reversed) {
            let owner = &mut owners[wish.other as usize];
            if let Some(rival) = of_first.get_mut(*owner as usize) {
                if rival.is_some_and(|rival| self.stays(*owner as usize, rival, triangle, wish)) {
                    continue;
                }
                *rival = None;
            }
            (*owner, of_first[triangle]) = (triangle as u32, Some(wish));
        }
        for may_reverse in [false, true] {
            for (triangle, wish) in wished() {
                if triangle % STRETCH == 0 {
                    progress.check()?;
                }
                if of_first[triangle].is_some() || wish.is_reversed && !may_reverse {
                    continue;
                }
                let is_free = owners[wish.other as usize] == END;
                let found = if is_free { Some(wish) } else { self.best_left(triangle, owners) };
                if let Some(found) = found.filter(|found| may_reverse || !found.is_reversed) {
                    (owners[found.other as usize], of_first[triangle]) =
                        (triangle as u32, Some(found));
                }
            }
        }
        Ok(())
    }

    /// Whether the triangle that has a match keeps it against another that wishes for it.
    fn stays(&self, owner: usize, held: Match, other: usize, wish: Match) -> bool {
        let rank = |triangle, found: Match| (!(self.is_alike)(triangle, found), found.distance);
        rank(owner, held) <= rank(other, wish)
    }

    fn best_left(&mut self, triangle: usize, owners: &[u32]) -> Option<Match> {
        let mut chains = Vec::new();
        let centre = centre(self.soups[0].corners(triangle));
        self.grid.around(centre, self.reach, |chain| chains.push(chain));
        chains.into_iter().for_each(|chain| self.grid.shorten(chain, owners));
        self.best(triangle, |other| owners[other as usize] == END)
    }

    fn best(&self, triangle: usize, is_free: impl Fn(u32) -> bool) -> Option<Match> {
        let corners = self.soups[0].corners(triangle);
        let centre = centre(corners);
        // The stored centres are rounded.
        let near = (self.reach + centre.abs().max_element() * f64::from(f32::EPSILON)) as f32;
        let (mut best, mut rivals) = (None::<Match>, 0);
        self.grid.around(centre, self.reach, |chain| {
            for (other, middle) in self.grid.chain(chain).take(MOST_TRIED) {
                let is_near = (middle - centre.as_vec3()).abs().max_element() <= near;
                let found = if is_near && is_free(other) { self.fit(corners, other) } else { None };
                let Some(found) = found.filter(|&own| self.allows(triangle, own)) else { continue };
                let Some(old) = best else {
                    best = Some(found);
                    continue;
                };
                rivals += 1;
                let looks = rivals <= MOST_RIVALS;
                let is_unlike = |own: Match| looks && !(self.is_alike)(triangle, own);
                let rank = |own: Match| (own.is_reversed, is_unlike(own), own.distance);
                if rank(found) < rank(old) {
                    best = Some(found);
                } else if !looks && old.distance == 0.0 && !old.is_reversed {
                    break;
                }
            }
        });
        best
    }

    fn allows(&self, triangle: usize, found: Match) -> bool {
        let size =
            || self.soups[0].size_at(triangle).max(self.soups[1].size_at(found.other as usize));
        found.distance == 0.0 || found.distance <= self.tolerance.in_mesh(size()) as f32
    }

    /// The best of the six ways to lay one triangle on another, if that is within reach.
    fn fit(&self, corners: [Vec3; 3], other: u32) -> Option<Match> {
        let others = self.soups[1].corners(other as usize);
        let gap = |a: Vec3, b: Vec3| (a - b).as_dvec3().length_squared();
        [false, true].into_iter().find_map(|is_reversed| {
            let laid = |turn: u8| {
                let found = Match { other, turn, is_reversed, distance: 0.0 };
                let [a, b, c] = found.aligned(others);
                (gap(a, corners[0]).max(gap(b, corners[1])).max(gap(c, corners[2])), found)
            };
            let (gap, found) = (0..3).map(laid).min_by(|a, b| a.0.total_cmp(&b.0))?;
            (gap <= self.reach * self.reach).then(|| Match { distance: gap.sqrt() as f32, ..found })
        })
    }
}
