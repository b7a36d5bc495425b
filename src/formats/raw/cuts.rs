//! Where a dump's strips end, if no restart value says so. Each strip becomes a draw, so the
//! indices stay as they are.

use std::ops::Range;
use std::path::PathBuf;

use super::settings::{Settings, choice, whole_number};
use crate::error::Error;
use crate::mesh::IndexType;
use crate::named::named_enum;

named_enum! {
    /// What a vertex says by having its flag set.
    pub enum FlagMeaning {
        /// The triangle that this vertex completes is not drawn, as on the PlayStation 2.
        Skip = "skip", "Skips its triangle";
        /// This vertex is the first of a strip.
        Start = "start", "Starts a strip";
        /// This vertex is the last of a strip, as on the Dreamcast.
        End = "end", "Ends a strip";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlagRule {
    /// The flag is set if any of these bits is. None is any bit at all.
    pub mask: Option<u32>,
    pub meaning: FlagMeaning,
}

impl Default for FlagRule {
    fn default() -> Self {
        Self { mask: None, meaning: FlagMeaning::Skip }
    }
}

impl FlagRule {
    pub fn take(settings: &mut Settings) -> Result<Self, Error> {
        let mask = settings.take("flag_mask", whole_number)?;
        if mask == Some(0) {
            return Err(Error::invalid("flag_mask needs at least one bit"));
        }
        Ok(Self {
            mask,
            meaning: settings.take("flag_means", choice)?.unwrap_or(FlagMeaning::Skip),
        })
    }

    pub fn put(self, settings: &mut Settings) {
        settings.put("flag_mask", self.mask.map(|mask| format!("{mask:#x}")));
        settings.put_unless("flag_means", self.meaning, FlagMeaning::Skip);
    }

    pub fn is_set(self, flag: u32) -> bool {
        flag & self.mask.unwrap_or(u32::MAX) != 0
    }

    /// Whether it is set on one of a strip's vertices.
    pub fn marks(self, nth: usize, length: usize) -> bool {
        match self.meaning {
            FlagMeaning::Skip => nth < 2,
            FlagMeaning::Start => nth == 0,
            FlagMeaning::End => nth + 1 == length,
        }
    }

    /// The strips among some slots. Two that a single skipped triangle parts have a slot in common.
    pub fn strips(self, slots: Range<usize>, is_set: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let (mut strips, mut start) = (Vec::new(), slots.start);
        let least = if self.meaning == FlagMeaning::Skip { 3 } else { 1 };
        for slot in slots.clone().filter(|&slot| is_set(slot)) {
            let (end, next) = match self.meaning {
                FlagMeaning::Skip => (slot, slot.saturating_sub(1).max(start)),
                FlagMeaning::Start => (slot, slot),
                FlagMeaning::End => (slot + 1, slot + 1),
            };
            strips.extend(Some(start..end).filter(|strip| strip.len() >= least));
            start = next;
        }
        strips.extend(Some(start..slots.end).filter(|strip| strip.len() >= least));
        strips
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lengths {
    Table(LengthTable),
    /// Each strip's length stands before its indices, as one more value of their type.
    Inline,
}

/// It has the byte order of the indices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LengthTable {
    pub file: PathBuf,
    pub offset: usize,
    /// None reads until the strips cover the slots, or a length is zero.
    pub count: Option<usize>,
    pub length_type: IndexType,
    /// For lengths that are one member of a record. None is with no gap.
    pub stride: Option<usize>,
    /// Added to each: 2 if they count triangles.
    pub add: usize,
}

impl LengthTable {
    pub fn at(file: PathBuf, offset: usize) -> Self {
        Self { file, offset, count: None, length_type: IndexType::U16, stride: None, add: 0 }
    }

    pub fn stride(&self) -> usize {
        self.stride.unwrap_or(self.length_type.bytes()).max(1)
    }
}

impl Lengths {
    pub const KEYS: [&str; 6] = [
        "lengths",
        "lengths_offset",
        "lengths_count",
        "lengths_type",
        "lengths_stride",
        "lengths_add",
    ];
    pub const INLINE: &str = "inline";

    pub fn take(settings: &mut Settings) -> Result<Option<Self>, Error> {
        let file = settings.take("lengths", |_, text| Ok(text.to_owned()))?;
        let table = LengthTable {
            file: file.clone().unwrap_or_default().into(),
            offset: settings.take("lengths_offset", whole_number)?.unwrap_or(0),
            count: settings.take("lengths_count", whole_number)?,
            length_type: settings.take("lengths_type", choice)?.unwrap_or(IndexType::U16),
            stride: settings.take("lengths_stride", whole_number)?,
            add: settings.take("lengths_add", whole_number::<u8>)?.unwrap_or(0).into(),
        };
        let is_described = table != LengthTable::at(table.file.clone(), 0);
        match file {
            Some(file) if !file.eq_ignore_ascii_case(Self::INLINE) => Ok(Some(Self::Table(table))),
            _ if is_described => Err(Error::invalid("a table of lengths needs lengths=FILE")),
            Some(_) => Ok(Some(Self::Inline)),
            None => Ok(None),
        }
    }

    pub fn put(&self, settings: &mut Settings) {
        let Self::Table(table) = self else { return settings.put("lengths", Some(Self::INLINE)) };
        settings.put("lengths", Some(table.file.display()));
        settings.put_unless("lengths_offset", table.offset, 0);
        settings.put("lengths_count", table.count);
        settings.put_unless("lengths_type", table.length_type, IndexType::U16);
        settings.put("lengths_stride", table.stride);
        settings.put_unless("lengths_add", table.add, 0);
    }

    pub fn table(&self) -> Option<&LengthTable> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}

/// Strips of these lengths, one after the other.
pub fn end_to_end(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    lengths.into_iter().scan(0, |end: &mut usize, length| {
        let start = std::mem::replace(end, end.saturating_add(length));
        Some(start..*end)
    })
}

/// The strips of values that hold each one's length before it, as far as a length of zero.
pub fn inline_strips(values: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let length = *values.get(next).filter(|&&length| length > 0)?;
        let start = next + 1;
        next = start.saturating_add(length as usize);
        Some(start..next)
    })
}
