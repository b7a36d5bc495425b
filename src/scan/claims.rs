//! The bytes that are known to be some mesh's indices.

use std::collections::BTreeMap;
use std::ops::Range;

/// Stretches that do not overlap, each with what is known of it.
pub struct Claims<T>(BTreeMap<usize, (usize, T)>);

impl<T> Default for Claims<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Claims<T> {
    pub fn add(&mut self, bytes: Range<usize>, value: T) {
        self.0.insert(bytes.start, (bytes.end, value));
    }

    /// The last that starts at or before a byte, and the next.
    pub fn beside(&self, byte: usize) -> impl Iterator<Item = &T> {
        let (before, after) = (self.0.range(..=byte).next_back(), self.0.range(byte + 1..).next());
        before.into_iter().chain(after).map(|(_, (_, value))| value)
    }

    /// From a byte to the nearest claim.
    pub fn distance(&self, byte: usize) -> usize {
        let before = self.0.range(..=byte).next_back().map(|(_, own)| byte.saturating_sub(own.0));
        let after = self.0.range(byte + 1..).next().map(|(start, _)| start - byte);
        before.into_iter().chain(after).min().unwrap_or(usize::MAX)
    }

    pub fn holding(&self, byte: usize) -> Option<&T> {
        let (_, (end, value)) = self.0.range(..=byte).next_back()?;
        (byte < *end).then_some(value)
    }

    /// The unclaimed stretch around a byte. It starts past a byte that is claimed.
    pub fn free_around(&self, byte: usize) -> Range<usize> {
        let start = self.0.range(..=byte).next_back().map_or(0, |(_, &(end, _))| end);
        start..self.0.range(byte + 1..).next().map_or(usize::MAX, |(&start, _)| start)
    }

    /// The unclaimed parts of an area.
    pub fn free_in(&self, area: Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut next) = (Vec::new(), area.start);
        while next < area.end {
            let free = self.free_around(next);
            parts.push(free.start.max(next)..free.end.min(area.end));
            next = free.end;
        }
        parts.retain(|part| !part.is_empty());
        parts
    }
}
