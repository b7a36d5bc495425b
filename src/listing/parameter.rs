//! A listing's unknown numbers, and what their names and uses say of them.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use serde::Serialize;

use super::names::{Habits, Words};
use super::number::{Num, Numeric};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Whole,
    Real,
    Flag,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    pub name: String,
    pub sort: Sort,
    pub value: f64,
    /// Its value until the user sets one.
    #[serde(skip)]
    pub first: f64,
    /// The first value is the text's own.
    #[serde(rename = "in_text")]
    pub is_in_text: bool,
    /// A loop runs up to it.
    #[serde(skip)]
    pub is_bound: bool,
}

/// Each level multiplies the triangles.
const LEVELS: &str = "subdiv* recurs* detail lod iterations";
const COUNTS: &str = "n num* count* cnt seg* slices stacks sectors sides rings rows cols columns \
    res resolution steps divs divisions *divisions tess* bands parts layers levels \
    precision prec samples points quads cells tiles lats longs nx ny nz";
const LENGTHS: &str = "radius radii rad angle theta phi scale spacing step delta thickness arc \
                       ratio amplitude amp factor diameter";
const ZEROES: &str =
    "offset start base first begin center centre origin pos position min time phase seed";

impl Sort {
    pub fn of(numeric: Numeric) -> Self {
        match numeric {
            Numeric::Bool => Self::Flag,
            _ if numeric.is_real() => Self::Real,
            _ => Self::Whole,
        }
    }
}

/// For a name with no declared type. `used_as` is the type that it is first stored as.
pub fn likely_sort(name: &str, habits: Habits, used_as: Option<Numeric>) -> Sort {
    let words = Words::of(name);
    let has_prefix = |letters: &str| words.iter().count() > 1 && words.starts(letters);
    if used_as == Some(Numeric::Bool) {
        Sort::Flag
    } else if has_prefix("f fl") {
        Sort::Real
    } else if has_prefix("i ui dw") || words.has(COUNTS) || words.has(LEVELS) {
        Sort::Whole
    } else if words.has(LENGTHS) {
        Sort::Real
    } else if habits.bounds_a_loop || habits.is_stepped {
        Sort::Whole
    } else {
        used_as.map_or(Sort::Real, Sort::of)
    }
}

/// `counts` is how many counts came before it. Each gets another value, because a slip such as
/// `rows` for `cols` hides while they are equal.
pub fn first_value(name: &str, sort: Sort, habits: Habits, counts: usize) -> f64 {
    const COUNT_VALUES: [f64; 4] = [8.0, 6.0, 5.0, 4.0];
    let words = Words::of(name);
    let is_axis = words.iter().count() == 1 && words.has("x y z cx cy cz x0 y0 z0");
    let starts_at_zero =
        (words.has(ZEROES) || is_axis || habits.is_stepped) && !words.has("radius");
    let count = COUNT_VALUES[counts % COUNT_VALUES.len()];
    match sort {
        Sort::Flag => 0.0,
        Sort::Whole if words.has(COUNTS) => count,
        Sort::Whole if words.has(LEVELS) || words.has("level order") => 2.0,
        Sort::Whole if habits.bounds_a_loop && !words.has(ZEROES) => count,
        _ if starts_at_zero => 0.0,
        Sort::Whole => count,
        Sort::Real if name.contains('.') && words.has("up normal dir* axis") => {
            f64::from(words.ends("y"))
        }
        Sort::Real if words.has("degrees deg") => 360.0,
        Sort::Real if words.has("arc") || words.has("theta phi") && words.has("length end") => {
            (TAU * 1e3).round() / 1e3
        }
        Sort::Real if words.has("inner minor tube thick* small* step delta spacing") => 0.25,
        Sort::Real if words.has("height length") => 2.0,
        Sort::Real => 1.0,
    }
}

/// Whether a constant of the text is one that somebody may want to drag.
pub fn is_worth_a_slider(name: &str, value: Num) -> bool {
    const FIXED: &str = "*pi tau eps* stride sizeof bytes floats components per max version \
        restart screen scr window win fps color* colour* debug location attrib* sqrt* golden";
    let is_pi =
        [PI / 2.0, PI, TAU, PI / 180.0].iter().any(|own| (value.real() / own - 1.0).abs() < 1e-3);
    let words = Words::of(name);
    // Those are restart values and the sizes of buffers.
    let is_huge = value.real().abs() >= 65_535.0;
    let is_a_stride = words.has("vert* pos* tex* float") && words.has("size dim*");
    !(is_pi || is_huge || is_a_stride || words.has(FIXED))
}

impl Parameter {
    /// Whether it sets how many vertices there are.
    pub fn is_count(&self) -> bool {
        self.sort == Sort::Whole && (self.is_bound || self.first > 1.0)
    }

    /// What its slider spans. Any other value can be typed.
    pub fn range(&self) -> RangeInclusive<f64> {
        let reach = self.first.abs();
        let (low, high) = match self.sort {
            Sort::Flag => (0.0, 1.0),
            Sort::Whole if Words::of(&self.name).has(LEVELS) && reach < 5.0 => (0.0, 6.0),
            Sort::Whole => (self.first.min(1.0), (2.0 * reach).max(64.0)),
            Sort::Real if self.first <= 0.0 => (-4.0 * reach.max(1.0), 4.0 * reach.max(1.0)),
            Sort::Real => (0.0, 4.0 * reach),
        };
        low.min(self.value)..=high.max(self.value)
    }
}
