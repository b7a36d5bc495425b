//! Where in the files a mesh's vertices and indices can still lie, given what has been found.

use std::ops::Range;

use super::blocks::Block;
use super::claims::Claims;
use super::column::Column;
use super::files::Files;
use super::rows::{self, LONGEST_STRIDE, Place};
use super::sample::Sample;

/// Headers and tables that may lie between a mesh's buffers.
pub const GAP: usize = 2048;
/// Bytes for each vertex that all of a mesh's streams may take.
const ALL_STREAMS: usize = 96;

/// How far from its indices a mesh's vertices are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// They end or start within a gap of them.
    Beside,
    /// Other streams may lie between.
    Near,
    /// Where all indices are together, the vertices lie in the same order elsewhere.
    ByNeighbours,
    Anywhere,
}

pub struct Room<'a> {
    files: &'a Files,
    /// The indices of the meshes found, each with where its positions are.
    pub claims: Claims<Range<usize>>,
    /// Indices are smooth too, and would draw the search for vertices to themselves.
    pub sure_indices: Claims<()>,
}

impl<'a> Room<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, claims: Claims::default(), sure_indices: Claims::default() }
    }

    pub fn places(&self, block: &Block, sample: &Sample, reach: Reach) -> Vec<Place> {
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

    pub fn around(&self, bytes: &Range<usize>, reach: usize) -> Vec<Range<usize>> {
        let sides = [bytes.start.saturating_sub(reach)..bytes.start, bytes.end..bytes.end + reach];
        sides.into_iter().flat_map(|side| self.free_in(side)).collect()
    }

    /// Without the few slots at its ends that a neighbour has taken. None if more are taken.
    pub fn unclaimed(&self, block: &Block) -> Option<Block> {
        let slots = kept_within(&block.slots, &self.free_slots(block)?)?;
        Some(Block { slots, ..*block })
    }

    /// The slots of its lane around a block's middle that are in its file and no other mesh's.
    fn free_slots(&self, block: &Block) -> Option<Range<usize>> {
        let middle = block.middle();
        let (free, file) = (self.claims.free_around(middle), self.files.extent_at(middle));
        (free.start <= middle)
            .then(|| block.lane.slots_within(free.start.max(file.start)..free.end.min(file.end)))
    }

    /// Whether a mesh beside a block has the vertices that a column reads.
    pub fn is_used(&self, column: Column, block: &Block, sample: &Sample) -> bool {
        let middle = column.advanced(sample.vertices / 2).offset;
        self.claims.beside(block.middle()).any(|positions| positions.contains(&middle))
    }

    /// Whether a column lies in one file, and clear of indices.
    pub fn may_hold(&self, column: Column, block: &Block, sample: &Sample) -> bool {
        let (own, core) = (column.bytes(sample.vertices), block.core());
        let free = self.claims.free_around(own.start);
        own.end <= self.files.extent_at(own.start).end.min(free.end)
            && free.start <= own.start
            && (own.end <= core.start || core.end <= own.start)
    }

    /// An unclaimed block without what its ends have taken in of its own vertices, and the slots
    /// that it may grow into.
    pub fn clear_of(
        &self,
        block: &Block,
        vertices: &Range<usize>,
    ) -> Option<(Block, Range<usize>)> {
        let mut block = self.unclaimed(block)?;
        let mut free = self.free_slots(&block)?;
        if vertices.start < block.middle() {
            free.start = free.start.max(block.lane.slots_within(vertices.end..usize::MAX).start);
        } else {
            free.end = free.end.min(block.lane.slots_within(0..vertices.start).end);
        }
        block.slots = kept_within(&block.slots, &free)?;
        Some((block, free))
    }
}

/// Less whole triangles at its ends. None if that would be more than a quarter.
fn kept_within(slots: &Range<usize>, free: &Range<usize>) -> Option<Range<usize>> {
    let lost_at_start = free.start.saturating_sub(slots.start).next_multiple_of(3);
    let lost_at_end = slots.end.saturating_sub(free.end).next_multiple_of(3);
    (lost_at_start + lost_at_end <= slots.len() / 4)
        .then(|| slots.start + lost_at_start..slots.end - lost_at_end)
}
