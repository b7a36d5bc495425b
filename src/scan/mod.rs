//! Finds meshes in bytes that nothing describes: index blocks first, then the vertices that make
//! each a surface, then its normals and uvs. The same search tells when a declaration is wrong.

mod attributes;
mod blocks;
mod claims;
mod column;
mod cuts;
mod draws;
mod files;
mod fit;
mod indices;
mod lane;
pub mod misread;
mod normals;
mod patch;
mod positions;
mod reading;
mod redeclare;
mod reuse;
mod room;
mod rows;
mod sample;
mod search;
mod strides;
mod surface;
mod suspects;
#[cfg(test)]
mod tests;
mod uvs;

use std::path::PathBuf;

use rayon::prelude::*;

use blocks::{Block, blocks_in};
pub use column::Column;
use files::Files;
use lane::Lane;
pub use misread::Correction;
pub use reading::Reading;
pub use redeclare::{Misdeclared, misdeclared};
pub use sample::Sample;
use search::Search;
pub use strides::{filling_stride, only_sound_stride};
pub use surface::Surface;

use crate::error::Error;
use crate::formats::raw::RawDump;
use crate::mesh::ByteOrder;
use crate::progress::{Cancelled, Progress};
use crate::words::counted;

const ORDERS: [ByteOrder; 2] = [ByteOrder::Little, ByteOrder::Big];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// One for each mesh, best first.
    pub readings: Vec<Reading>,
    /// Index blocks for which no vertices were found, largest first.
    pub lone_indices: Vec<RawDump>,
    /// What was not searched.
    pub notes: Vec<String>,
}

impl Scan {
    pub fn headline(&self) -> String {
        match self.readings.len() {
            0 => {
                "No mesh was found. Compressed data and meshes without indices are not recognised."
                    .into()
            }
            count => format!("Found {}.", counted(count, "mesh")),
        }
    }
}

/// Vertices may be in another of the files than their indices.
pub fn scan(paths: &[PathBuf], progress: &Progress) -> Result<Scan, Error> {
    progress.begin("Reading")?;
    Ok(scan_files(&Files::read(paths)?, progress)?)
}

fn scan_files(files: &Files, progress: &Progress) -> Result<Scan, Cancelled> {
    let blocks = index_blocks(files, progress)?;
    Search::new(files, progress).run(blocks)
}

/// The heaviest first.
fn index_blocks(files: &Files, progress: &Progress) -> Result<Vec<Block>, Cancelled> {
    progress.begin("Looking for indices")?;
    let (lanes, mut blocks) = (Lane::all(), Vec::new());
    for (nth, &lane) in lanes.iter().enumerate() {
        progress.advance(nth as f32 / lanes.len() as f32)?;
        let mut stretches = Vec::new();
        for extent in &files.extents {
            let first = extent.start / lane.index_type.bytes();
            let own = lane.stretches(&files.bytes[extent.clone()], progress)?.into_iter();
            stretches.extend(own.map(|slots| first + slots.start..first + slots.end));
        }
        let found = |stretch| progress.check().map(|()| blocks_in(&files.bytes, lane, stretch));
        let found: Vec<_> = stretches.par_iter().map(found).collect::<Result<_, _>>()?;
        blocks.extend(found.into_iter().flatten());
    }
    blocks.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    Ok(blocks)
}
