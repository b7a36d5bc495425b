//! The part of a file that is on the screen. No more of it is read, so its size does not matter.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::formats::file;

/// Read on each side of what is wanted, so that scrolling seldom has to read.
const MARGIN: usize = 16 << 10;

pub struct Page {
    pub path: PathBuf,
    pub file_size: usize,
    start: usize,
    bytes: Vec<u8>,
}

impl Page {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file_size = file::open(path)?.1 as usize;
        Ok(Self { path: path.into(), file_size, start: 0, bytes: Vec::new() })
    }

    /// As many of these bytes as the file has, and none if it can no longer be read.
    pub fn get(&mut self, wanted: Range<usize>) -> &[u8] {
        let wanted = wanted.start.min(self.file_size)..wanted.end.min(self.file_size);
        if wanted.start < self.start || wanted.end > self.start + self.bytes.len() {
            self.start = wanted.start.saturating_sub(MARGIN);
            self.bytes =
                file::read_part(&self.path, self.start..wanted.end + MARGIN).unwrap_or_default();
        }
        self.bytes.get(wanted.start - self.start..wanted.end - self.start).unwrap_or_default()
    }
}
