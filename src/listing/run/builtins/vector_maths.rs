//! The arithmetic of vectors, on plain numbers.

use glam::DVec3;

use crate::listing::language::Family;
use crate::listing::number::{Num, Operator};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Each(Operator),
    Negate,
    Copy,
    Normalize,
    Length,
    LengthSquared,
    Distance,
    Dot,
    Cross,
    Lerp,
    LerpUnclamped,
    Slerp,
    SetLength,
    AddScaled,
}

impl Operation {
    /// With how many operands it takes.
    pub(super) fn named(key: &str) -> Option<(Self, usize)> {
        Some(match key {
            "add" | "addvectors" | "addscalar" => (Self::Each(Operator::Add), 2),
            "sub" | "subtract" | "subvectors" => (Self::Each(Operator::Subtract), 2),
            "mul" | "mult" | "multiply" | "scale" | "multiplyscalar" | "mulscalar" => {
                (Self::Each(Operator::Multiply), 2)
            }
            "div" | "divide" | "dividescalar" | "divscalar" => (Self::Each(Operator::Divide), 2),
            "negate" => (Self::Negate, 1),
            "clone" | "copy" | "copyfrom" => (Self::Copy, 1),
            "normalize" | "normalized" | "normalise" | "getsafenormal" | "getnormalized" => {
                (Self::Normalize, 1)
            }
            "length" | "len" | "magnitude" | "norm" | "size" => (Self::Length, 1),
            "lengthsq" | "lengthsquared" | "length2" | "sqrmagnitude" | "squarednorm" => {
                (Self::LengthSquared, 1)
            }
            "distance" | "distanceto" | "dist" => (Self::Distance, 2),
            "dot" | "dotproduct" => (Self::Dot, 2),
            "cross" | "crossproduct" | "crossvectors" => (Self::Cross, 2),
            "lerp" | "lerpvectors" => (Self::Lerp, 3),
            "lerpunclamped" => (Self::LerpUnclamped, 3),
            "slerp" => (Self::Slerp, 3),
            "setlength" => (Self::SetLength, 2),
            "addscaledvector" | "scaleandadd" => (Self::AddScaled, 3),
            _ => return None,
        })
    }

    pub(super) fn gives_vector(self) -> bool {
        !matches!(self, Self::Length | Self::LengthSquared | Self::Distance | Self::Dot)
    }
}

pub(super) fn spatial(parts: &[f64]) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| parts.get(axis).copied().unwrap_or(0.0)))
}

/// With `spares_zero`, a zero vector is normalised to itself and not to NaN. With `clamps`, a
/// blend stays between its ends.
pub(super) fn compute(
    operation: Operation,
    all: &[Vec<f64>],
    spares_zero: bool,
    clamps: bool,
) -> Vec<f64> {
    let part = |nth: usize, axis: usize| {
        all.get(nth).and_then(|own| own.get(axis)).copied().unwrap_or(0.0)
    };
    let each = |of: &dyn Fn(f64, f64) -> f64| {
        Vec::from_iter((0..all[0].len()).map(|axis| of(part(0, axis), part(1, axis))))
    };
    let square: f64 = each(&|a, _| a * a).iter().sum();
    let length = square.sqrt();
    let unit = |a: f64| if length == 0.0 && spares_zero { 0.0 } else { a / length };
    let blend = if clamps { part(2, 0).clamp(0.0, 1.0) } else { part(2, 0) };
    match operation {
        Operation::Each(operator) => each(&|a, b| {
            Num::double(a)
                .apply(operator, Num::double(b), Family::Script)
                .map_or(f64::NAN, Num::real)
        }),
        Operation::Negate => each(&|a, _| -a),
        Operation::Copy => each(&|a, _| a),
        Operation::Normalize => each(&|a, _| unit(a)),
        Operation::SetLength => each(&|a, wanted| unit(a) * wanted),
        Operation::Length => vec![length],
        Operation::LengthSquared => vec![square],
        Operation::Distance => vec![each(&|a, b| (a - b) * (a - b)).iter().sum::<f64>().sqrt()],
        Operation::Dot => vec![each(&|a, b| a * b).iter().sum()],
        Operation::Lerp => each(&|a, b| a + (b - a) * blend),
        Operation::LerpUnclamped => each(&|a, b| a + (b - a) * part(2, 0)),
        Operation::AddScaled => each(&|a, b| a + b * part(2, 0)),
        Operation::Cross | Operation::Slerp => {
            let (a, b) = (spatial(&all[0]), spatial(&all[1]));
            let result = if operation == Operation::Cross { a.cross(b) } else { a.slerp(b, blend) };
            result.extend(0.0).to_array()[..all[0].len().max(3)].to_vec()
        }
    }
}
