//! Looks for the vertices of each index block: right beside it first, and then further off for as
//! long as an allowance lasts, which keeps the time in proportion to the file.

use std::ops::Range;

use super::blocks::Block;
use super::claims::Claims;
use super::column::Column;
use super::files::Files;
use super::positions::{self, Fit};
use super::reading::{Found, alone};
use super::rows::{self, LONGEST_STRIDE, Place};
use super::sample::Sample;
use super::suspects::{Match, Suspect, suspects};
use super::{Scan, attributes, draws};
use crate::mesh::IndexType;
use crate::progress::{Cancelled, Progress};
use crate::words::counted;

/// Headers and tables that may lie between a mesh's buffers.
const GAP: usize = 2048;
/// Bytes for each vertex that all of a mesh's streams may take.
const ALL_STREAMS: usize = 96;
/// Blocks that are lighter than this are believed only with positions that leave no doubt.
const FAIR_WEIGHT: f64 = 8.0;

/// Blocks that are heavier than this are not chance.
const SURE_WEIGHT: f64 = 100.0;
/// A cube. Less is left only of what was no mesh.
const FEWEST_TRIANGLES: usize = 12;
/// In cost, by which a later guess must beat an earlier one, which is the likelier beforehand.
const CLEAR_LEAD: f32 = 0.7;

/// How far from its indices a mesh's vertices are looked for.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// They end or start within a gap of them.
    Beside,
    /// Other streams may lie between.
    Near,
    /// Where all indices are together, the vertices lie in the same order elsewhere.
    ByNeighbours,
    Anywhere,
}

impl Reach {
    /// Whether the search ends here with a fit. What lies on a sphere may be only the normals.
    fn settles_for(self, fit: Fit) -> bool {
        match self {
            Self::Beside => fit.is_convincing(),
            Self::Near | Self::ByNeighbours => {
                fit.is_convincing() || fit.surface.bend < 0.2 && !fit.surface.is_on_sphere
            }
            Self::Anywhere => true,
        }
    }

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

pub struct Search<'a> {
    files: &'a Files,
    progress: &'a Progress,
    /// The indices of the meshes found, each with where its positions are.
    claims: Claims<Range<usize>>,
    /// Indices are smooth too, and would draw the search for vertices to themselves.
    sure_indices: Claims<()>,
    found: Vec<Found>,
    /// Offsets that may yet be tried for vertices that are not beside their indices, with each
    /// stride counted apart.
    allowance: usize,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a Files, progress: &'a Progress) -> Self {
        /// So that a small file is searched in full for each of its blocks.
        const LEAST_BYTES: usize = 2 << 20;
        /// Times that all of a file may be searched.
        const PASSES: usize = 3;
        let bytes = LEAST_BYTES + PASSES * files.bytes.len();
        let allowance = bytes * rows::strides(LONGEST_STRIDE).len();
        Self {
            files,
            progress,
            claims: Claims::default(),
            sure_indices: Claims::default(),
            found: Vec::new(),
            allowance,
        }
    }

    /// `blocks` has the heaviest first.
    pub fn run(mut self, blocks: Vec<Block>) -> Result<Scan, Cancelled> {
        let (mut waiting, mut unsearched) = (suspects(blocks), 0);
        let leading = waiting.iter().map(|suspect| &suspect.blocks[0]);
        for block in leading
            .filter(|block| block.weight > SURE_WEIGHT && block.lane.index_type != IndexType::U8)
        {
            self.sure_indices.add(block.core(), ());
        }
        for reach in [Reach::Beside, Reach::Near, Reach::ByNeighbours, Reach::Anywhere] {
            let is_first = reach == Reach::Beside;
            self.progress.begin(if is_first {
                "Looking for vertices"
            } else {
                "Looking further for vertices"
            })?;
            let count = waiting.len();
            for (nth, mut suspect) in std::mem::take(&mut waiting).into_iter().enumerate() {
                self.progress.advance(nth as f32 / count as f32)?;
                let was_searched = self.look(&mut suspect, reach)?;
                unsearched += usize::from(
                    reach == Reach::Anywhere && !was_searched && suspect.best.is_none(),
                );
                match suspect.best.take_if(|best| reach.settles_for(best.fit)) {
                    Some(best) => self.take(best),
                    None => waiting.push(suspect),
                }
            }
        }
        let mut scan = Scan::default();
        let lone = waiting.iter().filter_map(|suspect| self.unclaimed(&suspect.blocks[0]));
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

    /// Returns false if the allowance did not last.
    fn look(&mut self, suspect: &mut Suspect, reach: Reach) -> Result<bool, Cancelled> {
        let readings = if matches!(reach, Reach::Beside | Reach::Near) { usize::MAX } else { 1 };
        for block in suspect.blocks.iter().take(readings) {
            let is_hopeless = block.weight < reach.least_weight(block);
            let Some(block) = self.unclaimed(block).filter(|_| !is_hopeless) else { continue };
            let Some(sample) = Sample::of(&block.sure_triangles(&self.files.bytes)) else {
                continue;
            };
            let places = self.places(&block, &sample, reach);
            let mut fit = self.like_the_last(&block, &sample, &places, reach)?;
            if fit.is_none() {
                if !self.spend(&places, reach) {
                    return Ok(false);
                }
                let is_believed = |fit: &Fit| {
                    let is_fair = block.weight >= FAIR_WEIGHT || fit.positions.format.is_float32();
                    if is_fair { fit.is_passable() } else { fit.is_convincing() }
                };
                fit = self.fits(&block, &sample, &places, |_| true)?.into_iter().find(is_believed);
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

    /// Returns whether the allowance covers these places.
    fn spend(&mut self, places: &[Place], reach: Reach) -> bool {
        let offsets = places.iter().filter(|_| reach != Reach::Beside).map(|own| own.starts.len());
        self.allowance.checked_sub(offsets.sum()).map(|left| self.allowance = left).is_some()
    }

    fn fits(
        &self,
        block: &Block,
        sample: &Sample,
        places: &[Place],
        is_wanted: impl Fn(Column) -> bool + Sync,
    ) -> Result<Vec<Fit>, Cancelled> {
        let bytes = &self.files.bytes;
        let rows = rows::likeliest(bytes, sample, places, self.progress)?;
        let may_hold = |column| is_wanted(column) && self.may_hold(column, block, sample);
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
        if !self.spend(&places, reach) {
            return Ok(None);
        }
        let best = self.fits(block, sample, &places, is_alike)?.first().copied();
        let is_fair = |fit: &Fit| {
            is_alike(fit.positions)
                && fit.is_passable()
                && fit.surface.bend < 0.3
                && !fit.surface.is_on_sphere
        };
        Ok(best.filter(is_fair).map(|fit| Fit { has_precedent: true, ..fit }))
    }

    fn places(&self, block: &Block, sample: &Sample, reach: Reach) -> Vec<Place> {
        let (core, all_streams) = (block.core(), GAP + ALL_STREAMS * sample.vertices);
        let mut places = Vec::new();
        for stride in rows::strides(LONGEST_STRIDE) {
            let areas = match reach {
                Reach::Beside => {
                    self.around(&core, GAP + stride * (sample.lowest + sample.vertices))
                }
                Reach::Near => {
                    self.around(&core, all_streams.max(GAP + 2 * stride * sample.vertices))
                }
                Reach::ByNeighbours => {
                    let neighbours = self.claims.beside(core.start);
                    let reach = GAP + stride * sample.vertices;
                    neighbours
                        .flat_map(|other| {
                            self.free_in(other.start.saturating_sub(reach)..other.end + reach)
                        })
                        .collect()
                }
                Reach::Anywhere => self.around(&core, self.files.bytes.len()),
            };
            places.extend(areas.into_iter().map(|area| Place::within(area, stride, sample)));
        }
        places
    }

    /// The parts of an area that lie in one file each, and are no mesh's indices.
    fn free_in(&self, area: Range<usize>) -> Vec<Range<usize>> {
        let unclaimed = self.files.parts_of(area).flat_map(|part| self.claims.free_in(part));
        unclaimed.flat_map(|part| self.sure_indices.free_in(part)).collect()
    }

    fn around(&self, bytes: &Range<usize>, reach: usize) -> Vec<Range<usize>> {
        let sides = [bytes.start.saturating_sub(reach)..bytes.start, bytes.end..bytes.end + reach];
        sides.into_iter().flat_map(|side| self.free_in(side)).collect()
    }

    /// Without the few slots at its ends that a neighbour has taken. None if more are taken.
    fn unclaimed(&self, block: &Block) -> Option<Block> {
        let free = self.free_slots(block)?;
        let lost_at_start = free.start.saturating_sub(block.slots.start).next_multiple_of(3);
        let lost_at_end = block.slots.end.saturating_sub(free.end).next_multiple_of(3);
        (lost_at_start + lost_at_end <= block.slots.len() / 8).then(|| Block {
            slots: block.slots.start + lost_at_start..block.slots.end - lost_at_end,
            ..*block
        })
    }

    /// The slots of its lane around a block's middle that are in its file and no other mesh's.
    fn free_slots(&self, block: &Block) -> Option<Range<usize>> {
        let middle = block.middle();
        let (free, file) = (self.claims.free_around(middle), self.files.extent_at(middle));
        (free.start <= middle)
            .then(|| block.lane.slots_within(free.start.max(file.start)..free.end.min(file.end)))
    }

    /// Whether a column lies in one file, and clear of indices.
    fn may_hold(&self, column: Column, block: &Block, sample: &Sample) -> bool {
        let (own, core) = (column.bytes(sample.vertices), block.core());
        let free = self.claims.free_around(own.start);
        own.end <= self.files.extent_at(own.start).end.min(free.end)
            && free.start <= own.start
            && (own.end <= core.start || core.end <= own.start)
    }

    fn take(&mut self, Match { block, sample, fit }: Match) {
        let Some(mut block) = self.unclaimed(&block) else { return };
        let own = fit.positions.bytes(sample.vertices);
        let mut free = self.free_slots(&block).expect("it is unclaimed");
        // Its ends may have taken in some of the vertices.
        if own.start < block.middle() {
            free.start = free.start.max(block.lane.slots_within(own.end..usize::MAX).start);
        } else {
            free.end = free.end.min(block.lane.slots_within(0..own.start).end);
        }
        block.slots.start += free.start.saturating_sub(block.slots.start).next_multiple_of(3);
        block.slots.end -= block.slots.end.saturating_sub(free.end).next_multiple_of(3);

        let reach = GAP + block.slots.len();
        let tables = [block.core(), own.clone()].map(|bytes| self.around(&bytes, reach)).concat();
        let draws = draws::settle(&self.files.bytes, &block, &sample, fit.positions, free, &tables);
        if draws.triangles < FEWEST_TRIANGLES {
            return;
        }
        let vertices = draws.vertices.saturating_sub(sample.lowest).max(1);
        let fits = |column: &Column| {
            self.may_hold(*column, &block, &sample)
                && column.bytes(vertices).end <= self.files.extent_at(column.offset).end
        };
        let has_streams =
            !(fit.has_precedent && self.found.last().is_some_and(Found::is_interleaved));
        let reach = if has_streams { GAP + attributes::REACH * sample.vertices } else { 0 };
        let areas = self.around(&own, reach);
        let columns =
            attributes::find(&self.files.bytes, &sample, fit, &areas, fits, self.progress);
        self.claims.add(block.lane.bytes_of(&draws.slots), own);
        self.found.push(Found { block, sample, draws, columns, fit });
    }
}
