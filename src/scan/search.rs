//! Looks for the vertices of each index block: right beside it first, and then further off for as
//! long as an allowance lasts, which keeps the time in proportion to the file.

use std::ops::Range;

use super::blocks::Block;
use super::column::Column;
use super::files::Files;
use super::fit::Fit;
use super::reading::{Found, alone};
use super::room::{GAP, Reach, Room};
use super::rows::{self, LONGEST_STRIDE, Place};
use super::sample::Sample;
use super::suspects::{Match, Suspect, suspects};
use super::{Scan, attributes, draws, positions};
use crate::mesh::IndexType;
use crate::progress::{Cancelled, Progress};
use crate::words::counted;

/// Blocks that are lighter than this are believed only with positions that leave no doubt.
const FAIR_WEIGHT: f64 = 8.0;
/// Blocks that are heavier than this are not chance.
const SURE_WEIGHT: f64 = 100.0;
/// A fit that is not convincing ends the search if it bends less than one of these.
const BEND_NEARBY: f32 = 0.2;
const BEND_WITH_PRECEDENT: f32 = 0.3;
/// A cube. Less is left only of what was no mesh.
const FEWEST_TRIANGLES: usize = 12;
/// In cost, by which a later guess must beat an earlier one, which is the likelier beforehand.
const CLEAR_LEAD: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Trying {
    Everything,
    /// Only the heaviest block, and only while no mesh has shown how this file stores them.
    First,
    /// Only the way in which the last mesh is stored, which is far quicker.
    Alike,
}

type Stage = (Reach, Trying);

const STAGES: [Stage; 7] = [
    (Reach::Beside, Trying::Everything),
    (Reach::Anywhere, Trying::First),
    (Reach::ByNeighbours, Trying::Alike),
    (Reach::Anywhere, Trying::Alike),
    (Reach::Near, Trying::Everything),
    (Reach::ByNeighbours, Trying::Everything),
    (Reach::Anywhere, Trying::Everything),
];

/// Whether the search ends at a stage with this fit.
fn settles_for((reach, trying): Stage, fit: Fit) -> bool {
    let has_looked_about = trying == Trying::Everything && reach != Reach::Beside;
    fit.is_convincing() || has_looked_about && fit.is_fair(BEND_NEARBY)
}

impl Reach {
    /// Lighter blocks are too often chance, and any bytes pass for 8-bit indices now and then.
    fn least_weight(self, block: &Block) -> f64 {
        match self {
            Self::Beside => 0.0,
            _ if block.lane.index_type == IndexType::U8 => SURE_WEIGHT,
            Self::Near | Self::ByNeighbours => 1.0,
            Self::Anywhere => FAIR_WEIGHT,
        }
    }
}

/// A fit that is only passable needs indices that are not chance, or many floats.
fn is_believed(fit: &Fit, block: &Block, reach: Reach) -> bool {
    const MANY_FLOATS: usize = 100;
    let has_floats = fit.positions.format.is_float32() && fit.surface.vertices >= MANY_FLOATS;
    let is_far_from_bytes = block.lane.index_type == IndexType::U8 && reach != Reach::Beside;
    let is_backed = (block.weight >= FAIR_WEIGHT || has_floats) && !is_far_from_bytes;
    fit.is_convincing() || is_backed && fit.is_passable()
}

/// Offsets that may yet be tried for vertices that are not beside their indices, with each stride
/// counted apart.
#[derive(Clone, Copy)]
struct Allowance(usize);

impl Allowance {
    /// Returns whether it covers these places.
    fn spend(&mut self, places: &[Place], reach: Reach) -> bool {
        if reach == Reach::Beside {
            return true;
        }
        let offsets = places.iter().map(|own| own.starts.len()).sum();
        let Some(left) = self.0.checked_sub(offsets) else { return false };
        self.0 = left;
        true
    }
}

pub struct Search<'a> {
    files: &'a Files,
    progress: &'a Progress,
    room: Room<'a>,
    found: Vec<Found>,
    allowance: Allowance,
    /// Apart, so that blocks whose vertices are nowhere cannot use it up.
    allowance_if_alike: Allowance,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a Files, progress: &'a Progress) -> Self {
        /// So that a small file is searched in full for each of its blocks.
        const LEAST_BYTES: usize = 2 << 20;
        /// Times that all of a file may be searched.
        const PASSES: usize = 3;
        let bytes = LEAST_BYTES + PASSES * files.bytes.len();
        let allowance = Allowance(bytes * rows::strides(LONGEST_STRIDE).len());
        Self {
            files,
            progress,
            room: Room::new(files),
            found: Vec::new(),
            allowance,
            allowance_if_alike: allowance,
        }
    }

    /// `blocks` has the heaviest first.
    pub fn run(mut self, blocks: Vec<Block>) -> Result<Scan, Cancelled> {
        let (mut waiting, mut unsearched) = (suspects(blocks), 0);
        // Those whose vertices turned out not to fit.
        let mut unplaced = Vec::new();
        let leading = waiting.iter().map(|suspect| &suspect.blocks[0]);
        for block in leading
            .filter(|block| block.weight > SURE_WEIGHT && block.lane.index_type != IndexType::U8)
        {
            self.room.sure_indices.add(block.core(), ());
        }
        for stage @ (reach, trying) in STAGES {
            let is_first = reach == Reach::Beside;
            self.progress.begin(if is_first {
                "Looking for vertices"
            } else {
                "Looking further for vertices"
            })?;
            self.put_in_order(&mut waiting, reach);
            let count = waiting.len();
            for (nth, mut suspect) in std::mem::take(&mut waiting).into_iter().enumerate() {
                self.progress.advance(nth as f32 / count as f32)?;
                let is_due = trying != Trying::First || nth == 0 && self.found.is_empty();
                let was_searched = is_due && self.look(&mut suspect, stage)?;
                let is_last = stage == STAGES[STAGES.len() - 1];
                unsearched += usize::from(is_last && !was_searched && suspect.best.is_none());
                match suspect.best.take_if(|best| is_last || settles_for(stage, best.fit)) {
                    Some(best) => unplaced.extend((!self.take(best)).then_some(suspect)),
                    None => waiting.push(suspect),
                }
            }
        }
        let mut scan = Scan::default();
        waiting.extend(unplaced);
        self.put_in_order(&mut waiting, Reach::Anywhere);
        let lone = waiting.iter().filter_map(|suspect| self.room.unclaimed(&suspect.blocks[0]));
        let lone = lone.filter(|block| block.weight >= Reach::Anywhere.least_weight(block));
        scan.lone_indices = lone.map(|block| alone(self.files, &block)).collect();
        if unsearched > 0 {
            let blocks = counted(unsearched, "index block");
            scan.notes.push(format!("For {blocks}, vertices were only looked for nearby."));
        }
        scan.readings = self.found.iter().map(|found| found.reading(self.files)).collect();
        scan.readings.sort_by_key(|own| (own.doubts.len(), std::cmp::Reverse(own.triangles)));
        Ok(scan)
    }

    /// The heaviest first, unless each find is to show where the next block's vertices are.
    fn put_in_order(&self, waiting: &mut [Suspect], reach: Reach) {
        waiting.sort_by(|a, b| b.blocks[0].weight.total_cmp(&a.blocks[0].weight));
        if reach == Reach::ByNeighbours {
            waiting.sort_by_cached_key(|own| self.room.claims.distance(own.blocks[0].middle()));
        }
    }

    /// Returns false if the allowance did not last.
    fn look(&mut self, suspect: &mut Suspect, (reach, trying): Stage) -> Result<bool, Cancelled> {
        let readings = if matches!(reach, Reach::Beside | Reach::Near) { usize::MAX } else { 1 };
        for block in suspect.blocks.iter().take(readings) {
            let is_hopeless = block.weight < reach.least_weight(block);
            let Some(block) = self.room.unclaimed(block).filter(|_| !is_hopeless) else { continue };
            if reach == Reach::Anywhere && self.allowance_if_alike.0 < self.files.bytes.len() {
                return Ok(false);
            }
            let Some(sample) = Sample::of(&block.sure_triangles(&self.files.bytes)) else {
                continue;
            };
            let places = self.room.places(&block, &sample, reach);
            let mut fit = self.like_the_last(&block, &sample, &places, reach)?;
            if fit.is_none() && trying != Trying::Alike {
                if !self.allowance.spend(&places, reach) {
                    return Ok(false);
                }
                fit = self
                    .fits(&block, &sample, &places, reach, |_| true)?
                    .into_iter()
                    .find(|fit| is_believed(fit, &block, reach));
            }
            let Some(fit) = fit else { continue };
            if suspect.best.as_ref().is_none_or(|best| best.fit.cost > fit.cost + CLEAR_LEAD) {
                suspect.best = Some(Match { block, sample, fit });
                if fit.is_convincing() {
                    break;
                }
            }
        }
        Ok(true)
    }

    fn fits(
        &self,
        block: &Block,
        sample: &Sample,
        places: &[Place],
        reach: Reach,
        is_wanted: impl Fn(Column) -> bool + Sync,
    ) -> Result<Vec<Fit>, Cancelled> {
        let bytes = &self.files.bytes;
        let rows = rows::likeliest(bytes, sample, places, self.progress)?;
        // Meshes may share vertices, but two of one topology must first look for their own.
        let is_free = |column| reach != Reach::Beside || !self.room.is_used(column, block, sample);
        let may_hold = |column| {
            is_wanted(column) && is_free(column) && self.room.may_hold(column, block, sample)
        };
        Ok(positions::fits(bytes, sample, &rows, &block.lane.orders(), may_hold))
    }

    /// The meshes of a file are mostly stored alike, which is quick to try and speaks for a fit.
    fn like_the_last(
        &mut self,
        block: &Block,
        sample: &Sample,
        places: &[Place],
        reach: Reach,
    ) -> Result<Option<Fit>, Cancelled> {
        let Some(last) = self.found.last().map(|found| found.fit.positions) else {
            return Ok(None);
        };
        let is_alike = |own: Column| Column { offset: last.offset, ..own } == last;
        let places = Vec::from_iter(places.iter().filter(|own| own.stride == last.stride).cloned());
        if !self.allowance_if_alike.spend(&places, reach) {
            return Ok(None);
        }
        let best = self.fits(block, sample, &places, reach, is_alike)?.first().copied();
        let is_fair = |fit: &Fit| is_alike(fit.positions) && fit.is_fair(BEND_WITH_PRECEDENT);
        Ok(best.filter(is_fair).map(|fit| Fit { has_precedent: true, ..fit }))
    }

    /// Where a mesh's other streams may lie: right before and after its positions.
    fn stream_areas(&self, block: &Block, sample: &Sample, fit: Fit) -> Vec<Range<usize>> {
        if fit.has_precedent && self.found.last().is_some_and(Found::is_interleaved) {
            return Vec::new();
        }
        let own = fit.positions.bytes(sample.vertices);
        let mut areas = self.room.around(&own, GAP + attributes::REACH * sample.vertices);
        // What lies beyond any indices is likely to be another mesh's.
        areas.retain(|area| area.end == own.start || area.start == own.end);
        for area in areas.iter_mut().filter(|area| area.contains(&block.middle())) {
            if area.start == own.end {
                area.end = block.core().start;
            } else {
                area.start = block.core().end;
            }
        }
        areas
    }

    /// Returns whether it made a mesh.
    fn take(&mut self, Match { block, sample, fit }: Match) -> bool {
        let own = fit.positions.bytes(sample.vertices);
        let Some((block, free)) = self.room.clear_of(&block, &own) else { return false };
        let reach = GAP + block.slots.len();
        let tables =
            [block.core(), own.clone()].map(|bytes| self.room.around(&bytes, reach)).concat();
        let draws = draws::settle(&self.files.bytes, &block, &sample, fit.positions, free, &tables);
        let vertices = draws.vertices.saturating_sub(sample.lowest).max(1);
        let fits = |column: &Column| {
            self.room.may_hold(*column, &block, &sample)
                && column.bytes(vertices).end <= self.files.extent_at(column.offset).end
        };
        if draws.triangles < FEWEST_TRIANGLES || !fits(&fit.positions) {
            return false;
        }
        let areas = self.stream_areas(&block, &sample, fit);
        let columns =
            attributes::find(&self.files.bytes, &sample, fit, &areas, fits, self.progress);
        self.room.claims.add(block.lane.bytes_of(&draws.slots), own);
        self.found.push(Found { block, sample, draws, columns, fit });
        true
    }
}
