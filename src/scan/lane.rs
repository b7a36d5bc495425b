//! The ways to read bytes as indices, and the stretches where one of them could be right.

use std::ops::Range;

use crate::formats::raw::index_buffer;
use crate::mesh::{ByteOrder, IndexType};
use crate::progress::{Cancelled, Progress};

/// Two of them fit in the indices of a cube, however they fall.
const WINDOW: usize = 16;
/// Windows that may fail in the midst of indices, as stitches and long jumps do.
const FORGIVEN_WINDOWS: usize = 3;
/// A stretch is held in memory with its edges, so a longer one is cut.
const LONGEST_STRETCH: usize = 24 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub index_type: IndexType,
    pub order: ByteOrder,
    /// The offset of its first value, which is less than one value's size.
    pub phase: usize,
}

impl Lane {
    pub fn all() -> Vec<Self> {
        let mut lanes =
            vec![Self { index_type: IndexType::U8, order: ByteOrder::Little, phase: 0 }];
        for index_type in [IndexType::U16, IndexType::U32] {
            for order in [ByteOrder::Little, ByteOrder::Big] {
                lanes.extend((0..index_type.bytes()).map(|phase| Self {
                    index_type,
                    order,
                    phase,
                }));
            }
        }
        lanes
    }

    pub fn slots_in(self, bytes: &[u8]) -> usize {
        bytes.len().saturating_sub(self.phase) / self.index_type.bytes()
    }

    /// The slots that lie wholly in some bytes.
    pub fn slots_within(self, bytes: Range<usize>) -> Range<usize> {
        let size = self.index_type.bytes();
        bytes.start.saturating_sub(self.phase).div_ceil(size)
            ..bytes.end.saturating_sub(self.phase) / size
    }

    pub fn bytes_of(self, slots: &Range<usize>) -> Range<usize> {
        let offset = |slot: usize| self.phase + slot * self.index_type.bytes();
        offset(slots.start)..offset(slots.end)
    }

    pub fn values(self, bytes: &[u8], slots: &Range<usize>) -> Vec<u32> {
        index_buffer(&bytes[self.bytes_of(slots)], self.index_type, self.order).values
    }

    /// The byte orders that the rest of its file may have.
    pub fn orders(self) -> Vec<ByteOrder> {
        if self.index_type == IndexType::U8 { super::ORDERS.to_vec() } else { vec![self.order] }
    }

    pub fn restart(self) -> u32 {
        self.index_type.largest()
    }

    /// The slots that are worth a closer look, with a margin.
    pub fn stretches(
        self,
        bytes: &[u8],
        progress: &Progress,
    ) -> Result<Vec<Range<usize>>, Cancelled> {
        const WINDOWS_AT_ONCE: usize = 4096;
        let (mut stretches, slots) = (Vec::<Range<usize>>::new(), self.slots_in(bytes));
        // Of 8-bit indices no mesh has many, and any bytes could pass for them.
        let longest = if self.index_type == IndexType::U8 { 1 << 16 } else { LONGEST_STRETCH };
        for first in (0..slots).step_by(WINDOW * WINDOWS_AT_ONCE) {
            progress.check()?;
            let values = self.values(bytes, &(first..slots.min(first + WINDOW * WINDOWS_AT_ONCE)));
            let windows = values.chunks_exact(WINDOW).zip((first..).step_by(WINDOW));
            for (_, start) in windows.filter(|(window, _)| self.could_be_indices(window)) {
                let end = slots.min(start + 2 * WINDOW);
                match stretches.last_mut() {
                    Some(last)
                        if start < last.end + FORGIVEN_WINDOWS * WINDOW && last.len() < longest =>
                    {
                        last.end = end
                    }
                    _ => stretches.push(start.saturating_sub(WINDOW)..end),
                }
            }
        }
        Ok(stretches)
    }

    /// Indices vary, and either leave the top of their type unused or stay near each other.
    fn could_be_indices(self, window: &[u32]) -> bool {
        let (ceiling, nearby) = match self.index_type {
            IndexType::U8 => (0x100, 0),
            IndexType::U16 => (0xC000, 1024),
            IndexType::U32 => (1 << 24, 0),
        };
        let (mut high, mut varied, mut near) = (0, 0, 0);
        for &[a, b, c] in window.array_windows() {
            high += usize::from(c >= ceiling && c != self.restart());
            varied += usize::from(a != b && b != c && a != c);
            near += usize::from(c.abs_diff(a).min(c.abs_diff(b)) < nearby);
        }
        varied >= WINDOW / 5 && (high == 0 || near >= WINDOW / 2) && !self.is_padded(window)
    }

    /// Whether every fourth value is the same, as the w of positions is. It would pass for the hub
    /// of a fan, but that comes second or third.
    fn is_padded(self, window: &[u32]) -> bool {
        (0..4).any(|first| {
            let w = window[first];
            let is_constant = window[first..].iter().step_by(4).all(|&own| own == w);
            is_constant && w != window[first + 2] && w != self.restart()
        })
    }
}
