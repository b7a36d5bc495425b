//! Functions of numbers, and the constants that go with them.

use std::f64::consts::{self, PI, TAU};

use super::Call;
use crate::listing::language::{Family, Language};
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::run::value::{Cell, Kind, Value};
use crate::listing::run::{Machine, Run};

type Real = fn(&[f64]) -> f64;

fn real_function(key: &str) -> Option<(usize, Real)> {
    Some(match key {
        "sin" | "xmscalarsin" => (1, |a| a[0].sin()),
        "cos" | "xmscalarcos" => (1, |a| a[0].cos()),
        "tan" => (1, |a| a[0].tan()),
        "asin" | "arcsin" => (1, |a| a[0].asin()),
        "acos" | "arccos" => (1, |a| a[0].acos()),
        "atan" | "arctan" => (1, |a| a[0].atan()),
        "atan2" | "arctan2" => (2, |a| a[0].atan2(a[1])),
        "sinh" => (1, |a| a[0].sinh()),
        "cosh" => (1, |a| a[0].cosh()),
        "tanh" => (1, |a| a[0].tanh()),
        "sqrt" => (1, |a| a[0].sqrt()),
        "cbrt" => (1, |a| a[0].cbrt()),
        "square" => (1, |a| a[0] * a[0]),
        "pow" | "power" => (2, |a| a[0].powf(a[1])),
        "exp" => (1, |a| a[0].exp()),
        "exp2" => (1, |a| a[0].exp2()),
        "log" => (1, |a| a[0].ln()),
        "log2" => (1, |a| a[0].log2()),
        "log10" => (1, |a| a[0].log10()),
        "fabs" => (1, |a| a[0].abs()),
        "floor" | "floortoint" => (1, |a| a[0].floor()),
        "ceil" | "ceiling" | "ceiltoint" => (1, |a| a[0].ceil()),
        "trunc" | "truncate" => (1, |a| a[0].trunc()),
        "round" | "lround" => (1, |a| a[0].round()),
        "rint" | "roundtoint" => (1, |a| a[0].round_ties_even()),
        "fround" => (1, |a| (a[0] as f32).into()),
        "fract" | "frac" => (1, |a| a[0] - a[0].floor()),
        "fmod" => (2, |a| a[0] % a[1]),
        "mod" | "repeat" => (2, |a| a[0] - a[1] * (a[0] / a[1]).floor()),
        "hypot" => (2, |a| a[0].hypot(a[1])),
        "copysign" => (2, |a| a[0].copysign(a[1])),
        "sign" => (1, |a| if a[0] == 0.0 { 0.0 } else { a[0].signum() }),
        "clamp01" | "saturate" => (1, |a| a[0].clamp(0.0, 1.0)),
        "lerp" | "mix" | "lerpunclamped" => (3, |a| a[0] + (a[1] - a[0]) * a[2]),
        "inverselerp" => (3, |a| (a[2] - a[0]) / (a[1] - a[0])),
        "radians" | "deg2rad" | "degtorad" | "toradians" | "degreestoradians" | "d3dxtoradian"
        | "xmconverttoradians" => (1, |a| a[0].to_radians()),
        "degrees" | "rad2deg" | "radtodeg" | "todegrees" | "radianstodegrees" | "d3dxtodegree" => {
            (1, |a| a[0].to_degrees())
        }
        _ => return None,
    })
}

/// Where a library differs from the rest.
fn own_version(key: &str, owner: &str, family: Family) -> Option<(usize, Real)> {
    Some(match (key, family) {
        ("round", Family::Script) => (1, |a| (a[0] + 0.5).floor()),
        ("round", Family::CSharp | Family::Python) => (1, |a| a[0].round_ties_even()),
        ("lerp", _) if owner == "mathf" => (3, |a| a[0] + (a[1] - a[0]) * a[2].clamp(0.0, 1.0)),
        ("inverselerp", _) if owner == "mathf" => {
            (3, |a| ((a[2] - a[0]) / (a[1] - a[0])).clamp(0.0, 1.0))
        }
        ("sign", _) if owner == "mathf" => (1, |a| if a[0] < 0.0 { -1.0 } else { 1.0 }),
        _ => return None,
    })
}

fn real_constant(key: &str) -> Option<f64> {
    let bare = ["m", "xm", "d3dx", "k", "f", "ue", "math", "gu"]
        .into_iter()
        .filter_map(|prefix| key.strip_prefix(prefix));
    [key].into_iter().chain(bare).find_map(|key| match key {
        "pi" | "pif" => Some(PI),
        "tau" | "twopi" | "2pi" => Some(TAU),
        "halfpi" | "pidiv2" | "piover2" => Some(PI / 2.0),
        "quarterpi" | "pidiv4" | "piover4" => Some(PI / 4.0),
        "deg2rad" | "degtorad" => Some(PI / 180.0),
        "rad2deg" | "radtodeg" => Some(180.0 / PI),
        "sqrt2" => Some(consts::SQRT_2),
        "sqrt12" => Some(consts::FRAC_1_SQRT_2),
        _ => None,
    })
}

impl Machine<'_> {
    /// The value of a well-known name that the text does not declare.
    pub(in crate::listing::run) fn constant(
        &mut self,
        name: Symbol,
        owner: Symbol,
    ) -> Option<Value> {
        let (text, key, owner_key) =
            (self.names.text(name), self.names.key(name), self.names.key(owner));
        if owner != Symbol::NONE && !self.is_library(owner) && Numeric::named(owner_key).is_none() {
            return None;
        }
        if let Some(vector) = self.vector_constant(name, owner) {
            return Some(vector);
        }
        if let Some(numeric) =
            Numeric::named(owner_key).filter(|_| matches!(key, "maxvalue" | "minvalue"))
        {
            return Some(limit(numeric, key == "maxvalue").into());
        }
        let value = match text {
            "TRUE" | "GL_TRUE" => return Some(Value::truth(true)),
            "FALSE" | "GL_FALSE" => return Some(Value::truth(false)),
            "USHRT_MAX" | "UINT16_MAX" => return Some(Num::Int(0xFFFF, Numeric::I32).into()),
            "UINT_MAX" | "UINT32_MAX" => return Some(limit(Numeric::U32, true).into()),
            "INT_MAX" => return Some(limit(Numeric::I32, true).into()),
            "FLT_MAX" => return Some(limit(Numeric::F32, true).into()),
            "BYTES_PER_ELEMENT" => return None,
            "M_PI_2" => PI / 2.0,
            "M_PI_4" => PI / 4.0,
            "Infinity" | "INFINITY" | "inf" => f64::INFINITY,
            "NaN" | "NAN" | "nan" => f64::NAN,
            "E" | "e" if owner != Symbol::NONE => consts::E,
            "FLT_EPSILON" => f32::EPSILON.into(),
            "Epsilon" if owner != Symbol::NONE => f32::from_bits(1).into(),
            // numpy has functions of these names.
            _ if self.family == Family::Python && owner != Symbol::NONE && key.contains('2') => {
                return None;
            }
            _ => real_constant(key)?,
        };
        let is_single =
            self.family.is_typed() && !text.starts_with("M_") && owner_key != "math" && key != "pi"
                || matches!(owner_key, "mathf" | "mathhelper");
        Some(Num::double(value).to(if is_single { Numeric::F32 } else { Numeric::F64 }).into())
    }

    pub(super) fn maths(&mut self, call: &Call) -> Run<Option<Value>> {
        let is_numpy = matches!(call.owner, "np" | "numpy");
        if is_numpy && matches!(call.key, "repeat" | "min" | "max") {
            return Ok(None);
        }
        let values = call.values();
        if values.is_empty() {
            // As in `glm::pi<float>()`.
            return Ok(real_constant(call.key).map(|value| Num::double(value).into()));
        }
        let stem = call
            .key
            .strip_suffix('f')
            .or(call.key.strip_prefix('q'))
            .filter(|_| self.family == Family::C);
        let is_suffixed = real_function(call.key).is_none()
            && stem.is_some_and(|stem| {
                real_function(stem).is_some()
                    || matches!(stem, "fmin" | "fmax" | "min" | "max" | "abs")
            });
        let key = stem.filter(|_| is_suffixed).unwrap_or(call.key);
        let found = own_version(key, call.owner, self.family).or(real_function(key));
        let (arity, function): (usize, Real) = match (found, key, values.len()) {
            (_, "atan", 2) => (2, |a| a[0].atan2(a[1])),
            (_, "log", 2) => (2, |a| a[0].log(a[1])),
            (_, "hypot", 3) => (3, |a| a[0].hypot(a[1]).hypot(a[2])),
            (_, "round", 2) => {
                (2, |a| (a[0] * 10f64.powf(a[1])).round_ties_even() / 10f64.powf(a[1]))
            }
            (Some(found), ..) => found,
            (None, "sincos" | "xmscalarsincos", count) if count == call.arguments.len() => {
                return self.sine_and_cosine(key, call).map(Some);
            }
            (None, ..) => return self.ordering(call, key, values),
        };
        if values.len() != arity {
            return Ok(None);
        }
        let rounds = arity == 1 && matches!(key, "floor" | "ceil" | "round" | "trunc");
        let gives_whole = key.ends_with("toint")
            || key == "lround"
            || self.family == Family::Python && rounds && !is_numpy;
        let is_single = is_suffixed && call.key.ends_with('f')
            || matches!(call.owner, "mathf" | "fmath" | "mathhelper");
        // C++ has an overload for floats, and C has not.
        let may_be_single = self.program.language == Language::Cpp;
        let mut each = |own: &mut Self, values: &[Value]| {
            let (mut numbers, mut all_single) = ([0.0; 3], may_be_single);
            for (number, value) in numbers.iter_mut().zip(values) {
                let known = match own.number(value) {
                    Ok(known) => known,
                    Err(doubt) => return Ok(Value::Unknown(doubt)),
                };
                all_single &= known.numeric() == Numeric::F32;
                *number = if is_single { known.to(Numeric::F32) } else { known }.real();
            }
            let result = Num::double(function(&numbers));
            if own.family == Family::Python && !is_numpy && result.real().is_nan() {
                return own.fail("this is outside the function's domain");
            }
            Ok(match (gives_whole, is_single || all_single) {
                (true, _) => Num::whole(result.truncated(), own.family),
                (false, true) => result.to(Numeric::F32),
                (false, false) => result,
            }
            .into())
        };
        if values.iter().all(|value| value.object().is_none()) {
            return each(self, &values).map(Some);
        }
        self.elementwise(&values, &mut each).map(Some)
    }

    /// C has the angle before the two pointers, and DirectXMath after them.
    fn sine_and_cosine(&mut self, key: &str, call: &Call) -> Run<Value> {
        let [angle, sine, cosine] = if key == "sincos" { [0, 1, 2] } else { [2, 0, 1] };
        let angle = self.number(call.at(angle)).map(Num::real);
        for (nth, result) in [(sine, angle.map(f64::sin)), (cosine, angle.map(f64::cos))] {
            let place = self.pointee_place(call.at(nth))?;
            self.store(&place, result.map_or_else(Value::Unknown, |own| Num::double(own).into()))?;
        }
        Ok(Value::Undefined)
    }

    /// The functions that keep their arguments' type.
    fn ordering(&mut self, call: &Call, key: &str, mut values: Vec<Value>) -> Run<Option<Value>> {
        let is_known = matches!(
            key,
            "min" | "max" | "fmin" | "fmax" | "minimum" | "maximum" | "abs" | "clamp" | "clip"
        );
        if !is_known || call.arguments.len() > values.len() {
            return Ok(None);
        }
        if let [list] = &values[..]
            && key != "abs"
            && list.of_kind(|kind| kind.is_sequence() && kind != Kind::Vector).is_some()
        {
            values = self.items(list)?.into_iter().map(|cell: Cell| cell.value).collect();
        }
        self.elementwise(&values, &mut |own, values| own.ordered(key, values)).map(Some)
    }

    fn ordered(&mut self, key: &str, values: &[Value]) -> Run<Value> {
        let numbers =
            match values.iter().map(|value| self.number(value)).collect::<Result<Vec<_>, _>>() {
                Ok(numbers) => numbers,
                Err(doubt) => return Ok(Value::Unknown(doubt)),
            };
        let least = |a: Num, b: Num| if b.real() < a.real() || b.real().is_nan() { b } else { a };
        let most = |a: Num, b: Num| if b.real() > a.real() || b.real().is_nan() { b } else { a };
        let result = match (key, &numbers[..]) {
            ("abs", &[only]) if only.real() < 0.0 => {
                return self.binary(Operator::Subtract, self.whole(0), only.into());
            }
            ("abs", &[only]) => only,
            ("clamp" | "clip", &[value, low, high]) => least(most(value, low), high),
            (_, [first, rest @ ..]) if key.contains("min") => {
                rest.iter().copied().fold(*first, least)
            }
            (_, [first, rest @ ..]) if key.contains("max") => {
                rest.iter().copied().fold(*first, most)
            }
            _ => return self.fail(format!("`{key}` does not take these arguments")),
        };
        let common =
            numbers.iter().map(|own| own.numeric()).max().filter(|_| self.family.is_typed());
        Ok(common.map_or(result, |numeric| result.to(numeric)).into())
    }
}

fn limit(numeric: Numeric, is_largest: bool) -> Num {
    let sign = if is_largest { 1.0 } else { -1.0 };
    let is_signed = Num::Int(-1, Numeric::I64).to(numeric).real() < 0.0;
    let largest = (u64::MAX >> (64 - 8 * numeric.bytes() + usize::from(is_signed))) as i64;
    match numeric {
        Numeric::F32 => Num::double(sign * f64::from(f32::MAX)).to(numeric),
        Numeric::F64 => Num::double(sign * f64::MAX),
        _ if is_largest => Num::Int(largest, numeric),
        _ => Num::Int(largest.wrapping_add(1), numeric).to(numeric),
    }
}
