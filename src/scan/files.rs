//! The files of one scan, held end to end, so that vertices can be in another than their indices.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::formats::file;

/// Each file starts on a multiple of this, so that what is aligned in it stays so.
const ALIGNMENT: usize = 16;

#[derive(Default)]
pub struct Files {
    pub bytes: Vec<u8>,
    pub extents: Vec<Range<usize>>,
    paths: Vec<PathBuf>,
}

impl Files {
    /// A file that is named twice counts once, or each of its meshes would be found twice.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut files = Self::default();
        let mut seen = FxHashSet::default();
        for path in paths {
            let bytes = file::read(path).map_err(|error| Error::io(path, error))?;
            // Some Windows drives can be read but give no canonical path.
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                files.add(path, bytes);
            }
        }
        Ok(files)
    }

    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) {
        let start = self.bytes.len().next_multiple_of(ALIGNMENT);
        self.extents.push(start..start + bytes.len());
        self.paths.push(path.into());
        if start == 0 {
            self.bytes = bytes;
        } else {
            self.bytes.resize(start, 0);
            self.bytes.extend(bytes);
        }
    }

    fn holding(&self, offset: usize) -> usize {
        self.extents.partition_point(|extent| extent.start <= offset) - 1
    }

    /// Of the file that has this offset.
    pub fn extent_at(&self, offset: usize) -> Range<usize> {
        self.extents[self.holding(offset)].clone()
    }

    /// The file, and the offset in it.
    pub fn locate(&self, offset: usize) -> (PathBuf, usize) {
        let nth = self.holding(offset);
        (self.paths[nth].clone(), offset - self.extents[nth].start)
    }

    /// The parts of an area that lie in one file each.
    pub fn parts_of(&self, area: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let parts =
            self.extents.iter().map(move |own| own.start.max(area.start)..own.end.min(area.end));
        parts.filter(|part| !part.is_empty())
    }
}
