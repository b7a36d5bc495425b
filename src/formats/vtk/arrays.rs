//! The values of one data array, in text or binary.

use crate::formats::Problem;
use crate::formats::scan::{Column, Scanner};
use crate::mesh::{Number, Scalar};

#[derive(Clone, Copy)]
pub enum ArrayType {
    Numbers(Scalar),
    Bits,
    Strings,
    /// A line each, even in a binary file.
    Variants,
}

/// The name that is written comes first.
pub const TYPE_NAMES: [(Scalar, &[&str]); 10] = [
    (Scalar::I8, &["char", "signed_char", "vtktypeint8"]),
    (Scalar::U8, &["unsigned_char", "vtktypeuint8"]),
    (Scalar::I16, &["short", "vtktypeint16"]),
    (Scalar::U16, &["unsigned_short", "vtktypeuint16"]),
    (Scalar::I32, &["int", "vtkidtype", "vtktypeint32"]),
    (Scalar::U32, &["unsigned_int", "vtktypeuint32"]),
    (Scalar::I64, &["vtktypeint64", "long"]),
    (Scalar::U64, &["vtktypeuint64", "unsigned_long"]),
    (Scalar::F32, &["float", "vtktypefloat32"]),
    (Scalar::F64, &["double", "vtktypefloat64"]),
];

/// Binary data starts on the next line, and text wherever it likes.
pub fn end_heading(scanner: &mut Scanner) {
    if scanner.binary.is_some() {
        scanner.line();
    }
}

pub fn skip_lines(scanner: &mut Scanner, count: u64) {
    for _ in 0..count {
        if scanner.line().is_none() {
            break;
        }
    }
}

impl ArrayType {
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "bit" => Some(Self::Bits),
            "string" | "utf8_string" => Some(Self::Strings),
            "variant" => Some(Self::Variants),
            name => TYPE_NAMES
                .iter()
                .find(|(_, names)| names.contains(&name))
                .map(|&(scalar, _)| Self::Numbers(scalar)),
        }
    }

    /// The type that an attribute keeps it in.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Numbers(scalar) => Some(scalar),
            Self::Bits => Some(Scalar::U8),
            Self::Strings | Self::Variants => None,
        }
    }

    /// Takes `count` values from after a heading's last word, and returns them if they are numbers.
    pub fn read(self, scanner: &mut Scanner, count: u64) -> Result<Option<Column>, Problem> {
        let is_binary = scanner.binary.is_some();
        end_heading(scanner);
        let Some(scalar) = self.scalar() else {
            if is_binary && matches!(self, Self::Strings) {
                (0..count).try_for_each(|_| skip_binary_string(scanner))?;
            } else {
                skip_lines(scanner, count.saturating_add(u64::from(!is_binary)));
            }
            return Ok(None);
        };
        let mut column = Column::new(scalar);
        if is_binary && matches!(self, Self::Bits) {
            let bytes = scanner.take(count.div_ceil(8) as usize)?;
            for bit in 0..count as usize {
                column.push(Number::Integer((bytes[bit / 8] >> (7 - bit % 8) & 1).into()));
            }
        } else {
            for _ in 0..scanner.expect(count, 1, scalar.size() as u64, "numbers")? {
                column.push(scanner.number(scalar)?);
            }
        }
        Ok(Some(column))
    }
}

/// The top two bits of a string's first byte say how many bytes its length takes: 3 for one, down
/// to 0 for eight.
fn skip_binary_string(scanner: &mut Scanner) -> Result<(), Problem> {
    let first = scanner.take(1)?[0];
    let more = scanner.take((8 >> (first >> 6)) - 1)?;
    let length =
        more.iter().fold(u64::from(first & 0x3F), |length, &byte| length << 8 | u64::from(byte));
    scanner.take(length as usize).map(drop)
}
