//! A shape parameter, declared once for sliders, parsing, validation and help.

use std::path::PathBuf;

use crate::error::Error;
use crate::words::{grouped, quoted};

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub range: Range,
}

/// `slider` is where dragging ends; typed values may go on to the limit.
#[derive(Clone, Copy, Debug)]
pub enum Range {
    Count {
        min: u32,
        slider: u32,
        max: u32,
        default: u32,
    },
    /// Above zero, or from zero on.
    Length {
        zero: bool,
        slider: f32,
        default: f32,
    },
    /// The first is the default.
    Choice(&'static [&'static str]),
    File,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Count(u32),
    Length(f32),
    Choice(&'static str),
    File(Option<PathBuf>),
}

/// Lengths stay where their cubes are ordinary numbers in f64 and their sums in f32.
pub const LENGTHS: std::ops::RangeInclusive<f32> = 1e-20..=1e20;

impl Param {
    pub const fn count(
        name: &'static str,
        label: &'static str,
        help: &'static str,
        min: u32,
        default: u32,
    ) -> Self {
        Self {
            name,
            label,
            help,
            range: Range::Count { min, slider: 128, max: 10_000_000, default },
        }
    }

    pub const fn length(
        name: &'static str,
        label: &'static str,
        help: &'static str,
        default: f32,
    ) -> Self {
        Self {
            name,
            label,
            help,
            range: Range::Length { zero: false, slider: 4.0 * default, default },
        }
    }

    pub fn default(&self) -> Value {
        match self.range {
            Range::Count { default, .. } => Value::Count(default),
            Range::Length { default, .. } => Value::Length(default),
            Range::Choice(choices) => Value::Choice(choices[0]),
            Range::File => Value::File(None),
        }
    }

    pub fn expected(&self) -> String {
        match self.range {
            Range::Count { min, max, .. } => {
                format!("a whole number from {min} to {}", grouped(max))
            }
            Range::Length { zero, .. } => {
                format!(
                    "{}a number from {:e} to {:e}",
                    if zero { "0 or " } else { "" },
                    LENGTHS.start(),
                    LENGTHS.end()
                )
            }
            Range::Choice(choices) => format!("one of {}", choices.join(", ")),
            Range::File => "a file".into(),
        }
    }

    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        // A file's name may begin or end with a space.
        let text = if matches!(self.range, Range::File) { text } else { text.trim() };
        let value = match self.range {
            Range::Count { min, max, .. } => {
                text.parse().ok().filter(|n| (min..=max).contains(n)).map(Value::Count)
            }
            Range::Length { zero, .. } => text
                .parse()
                .ok()
                .filter(|x| LENGTHS.contains(x) || zero && *x == 0.0)
                .map(Value::Length),
            Range::Choice(choices) => {
                choices.iter().find(|c| c.eq_ignore_ascii_case(text)).map(|c| Value::Choice(c))
            }
            Range::File => Some(Value::File((!text.is_empty()).then(|| text.into()))),
        };
        value.ok_or_else(|| {
            Error::invalid(format!(
                "{} must be {}, not {}",
                self.name,
                self.expected(),
                quoted(text)
            ))
        })
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Length(length) => length.fmt(f),
            Self::Choice(choice) => choice.fmt(f),
            Self::File(path) => path.as_ref().map_or(Ok(()), |path| path.display().fmt(f)),
        }
    }
}

/// A value as [`pairs`] reads it back: in quotes, where it would otherwise be split or trimmed.
pub fn escaped(value: &str) -> String {
    let is_plain = !value.contains(',') && !value.starts_with('"') && value.trim() == value;
    if is_plain { value.into() } else { format!("\"{}\"", value.replace('"', "\"\"")) }
}

/// A value in quotes, with any inside it doubled, and what follows it.
fn split_quoted(text: &str) -> Option<(String, &str)> {
    let inside = text.trim_start().strip_prefix('"')?;
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let rest = inside[end + 1..].trim_start();
    (rest.is_empty() || rest.starts_with(',')).then(|| (inside[..end].replace("\"\"", "\""), rest))
}

/// Splits `a=1,b=x,y.png,c="p,q=2"` into names and values. Outside quotes, a comma starts a new
/// pair before `name=`.
pub fn pairs(mut text: &str) -> Result<Vec<(String, String)>, Error> {
    let is_name =
        |name: &str| name.trim().chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let mut pairs: Vec<(String, String)> = Vec::new();
    while !text.is_empty() {
        let (piece, mut rest) = text.split_once(',').unwrap_or((text, ""));
        if let Some((name, value)) = piece.split_once('=').filter(|(name, _)| is_name(name)) {
            let whole;
            (whole, rest) =
                split_quoted(&text[name.len() + 1..]).unwrap_or((value.trim().into(), rest));
            pairs.push((name.trim().to_lowercase().replace('-', "_"), whole));
        } else if !piece.trim().is_empty() {
            let Some((_, value)) = pairs.last_mut() else {
                return Err(Error::invalid(format!("expected name=value, not {}", quoted(piece))));
            };
            *value = format!("{value},{piece}");
        }
        text = rest;
    }
    Ok(pairs)
}

pub const RADIUS: Param =
    Param::length("radius", "Radius", "Distance from the axis or centre", 1.0);
pub const HEIGHT: Param = Param::length("height", "Height", "Extent along y", 2.0);
pub const SLICES: Param = sides(16);
pub const LAYERS: Param = Param::count("layers", "Layers", "Bands from top to bottom", 2, 8);
pub const SEAM: Param = Param {
    name: "seam",
    label: "Seam",
    help: "Whether the last column reuses the first one's vertices, or has copies at u = 1",
    range: Range::Choice(&["shared", "split"]),
};
pub const SHADING: Param = Param {
    name: "shading",
    label: "Shading",
    help: "Flat gives each side face its own vertices and normal",
    range: Range::Choice(&["smooth", "flat"]),
};
pub const FLAT: Param = Param { range: Range::Choice(&["flat", "smooth"]), ..SHADING };

/// The slices, of which a preset that is meant to show its corners has fewer.
pub const fn sides(default: u32) -> Param {
    Param::count("slices", "Slices", "Columns around the y axis", 3, default)
}
