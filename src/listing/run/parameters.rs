//! The numbers that the user may set: those that the text leaves open, and its own constants.

use std::rc::Rc;

use super::Machine;
use super::value::{Cause, Doubt, Object, Value};
use crate::listing::Line;
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric};
use crate::listing::parameter::{self, Parameter, Sort};
use crate::listing::tree::{Expr, ExprKind, Tuning, TypeId};

/// Tells parameters apart.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    /// Its owner, if it is one axis of a vector, and its name.
    Open(Symbol, Symbol),
    Literal(Symbol, Line),
}

/// More sliders would be of no use, and each is found by a search.
const MOST_PARAMETERS: usize = 64;

/// A parameter that the run has met, with its value as the code sees it.
pub struct Known {
    key: Key,
    parameter: Parameter,
    number: Num,
}

impl Machine<'_> {
    /// The unknowns and then the text's own constants, each as the text first has them.
    pub fn parameters_in_order(&self) -> Vec<Parameter> {
        let mut parameters = Vec::from_iter(&self.parameters);
        parameters.sort_by_key(|own| match own.key {
            Key::Open(Symbol::NONE, name) => (false, name, Symbol::NONE),
            Key::Open(owner, axis) => (false, owner, axis),
            Key::Literal(name, _) => (true, name, Symbol::NONE),
        });
        parameters.into_iter().map(|own| own.parameter.clone()).collect()
    }

    fn key_of(&self, open: &Object) -> Key {
        let name = open.name.get();
        let is_axis = matches!(self.names.key(name), "x" | "y" | "z" | "w");
        Key::Open(if is_axis { open.owner } else { Symbol::NONE }, name)
    }

    fn parameter(&self, key: Key) -> Option<Num> {
        self.parameters.iter().find(|known| known.key == key).map(|known| known.number)
    }

    pub(super) fn known_parameter(&self, open: &Object) -> Option<Num> {
        self.parameter(self.key_of(open))
    }

    /// The number that something open stands for. Any other value stays as it is.
    #[inline]
    pub fn settled(&mut self, value: Value) -> Value {
        match value.open() {
            Some(open) => self.settle(open, None, None),
            None => value,
        }
    }

    /// `used_as` is the type that its first use suggests, and `first` a value that the text does.
    pub(super) fn settle(
        &mut self,
        open: &Rc<Object>,
        used_as: Option<Numeric>,
        first: Option<Num>,
    ) -> Value {
        let Some(doubt) = open.doubt else { return Value::Undefined };
        if doubt.cause != Cause::Undeclared {
            return Value::Unknown(doubt);
        }
        let key @ Key::Open(owner, name) = self.key_of(open) else { return Value::Unknown(doubt) };
        if let Some(number) = self.parameter(key) {
            return number.into();
        }
        let is_pointer =
            open.element.get() != TypeId::ANY && open.element.get().numeric().is_none();
        if is_pointer || self.parameters.len() >= MOST_PARAMETERS {
            return Value::Unknown(Doubt { cause: Cause::Outside, ..doubt });
        }
        let (own, habits) = (self.names.text(name), self.names.habits(name));
        let name = if owner == Symbol::NONE {
            own.into()
        } else {
            format!("{}.{own}", self.names.text(owner))
        };
        let declared = open.element.get().numeric();
        let mut sort =
            declared.map_or_else(|| parameter::likely_sort(&name, habits, used_as), Sort::of);
        let given = self.settings.value(&name);
        if declared.is_none()
            && given.or(first.map(Num::real)).is_some_and(|value| value.fract() != 0.0)
        {
            sort = Sort::Real;
        }
        // A torus's two radii, as formulas have them.
        let meaning =
            if name == "r" && self.program.mentions("R") { "minor radius" } else { &name };
        let counts = self
            .parameters
            .iter()
            .filter(|known| known.parameter.is_count() && !known.parameter.is_in_text)
            .count();
        let first =
            first.map_or_else(|| parameter::first_value(meaning, sort, habits, counts), Num::real);
        let numeric = declared.unwrap_or(match sort {
            Sort::Flag => Numeric::Bool,
            Sort::Whole => Num::whole(0, self.family).numeric(),
            Sort::Real if self.family.is_typed() => Numeric::F32,
            Sort::Real => Numeric::F64,
        });
        let parameter = Parameter {
            name,
            sort,
            first,
            value: first,
            is_in_text: false,
            is_bound: habits.bounds_a_loop,
        };
        self.add_parameter(key, parameter, Num::double(first).to(numeric)).into()
    }

    /// The number that the user has given for every result of a call outside the text.
    pub(super) fn given_result(&mut self, function: Symbol) -> Option<Num> {
        let (key, name) = (Key::Open(Symbol::NONE, function), self.names.text(function));
        let given = self.settings.value(name)?;
        if let Some(number) = self.parameter(key) {
            return Some(number);
        }
        let parameter = Parameter {
            name: name.into(),
            sort: Sort::Real,
            first: 0.0,
            value: given,
            is_in_text: false,
            is_bound: false,
        };
        self.note(format!("{} is not run, and always gives {given}.", self.quoted(function)));
        let numeric = if self.family.is_typed() { Numeric::F32 } else { Numeric::F64 };
        Some(self.add_parameter(key, parameter, Num::double(given).to(numeric)))
    }

    fn add_parameter(&mut self, key: Key, mut parameter: Parameter, first: Num) -> Num {
        let mut number = first;
        if let Some(given) = self.settings.value(&parameter.name) {
            // Without types, a variable that starts whole may as well be given a fraction.
            let is_real = given.fract() != 0.0 && !self.family.is_typed();
            number = Num::double(given).to(if is_real { Numeric::F64 } else { first.numeric() });
            parameter.value = if number.numeric().is_real() { given } else { number.real() };
            if parameter.value != given {
                self.note(format!("`{}` cannot hold {given}, and is {number}.", parameter.name));
            }
        }
        self.parameters.push(Known { key, parameter, number });
        number
    }

    /// A default that is computed, such as `2 * Math.PI`, is a slider's first value too. One that
    /// only names a constant leaves the slider to that, unless the user has given a value.
    pub(super) fn offered(&mut self, name: Symbol, default: &Expr, value: Value) -> Value {
        let is_offered = match default.kind {
            ExprKind::Tunable(..) => false,
            ExprKind::Binary(..) => true,
            _ => self.settings.value(self.names.text(name)).is_some(),
        };
        match value {
            Value::Number(first) if is_offered => {
                self.tuned(name, first, Tuning::Offered, default.line).into()
            }
            other => other,
        }
    }

    /// The value of a literal that the user may have changed.
    pub(super) fn tuned(&mut self, name: Symbol, literal: Num, tuning: Tuning, line: Line) -> Num {
        let key = Key::Literal(name, line);
        if let Some(number) = self.parameter(key) {
            return number;
        }
        let habits = self.names.habits(name);
        let is_constant = habits.stores <= 1 && literal.is_true() && self.loops == 0;
        if tuning == Tuning::IfConstant && !is_constant || habits.is_stepped || self.loops > 0 {
            return literal;
        }
        let text = self.names.text(name);
        let is_taken = self.parameters.iter().any(|known| known.parameter.name == text);
        let is_wanted =
            parameter::is_worth_a_slider(text, literal) || self.settings.value(text).is_some();
        if is_taken || !is_wanted || self.parameters.len() >= MOST_PARAMETERS {
            return literal;
        }
        let sort = match literal.numeric() {
            Numeric::Bool => Sort::Flag,
            _ if literal.exact().is_none() => Sort::Real,
            numeric
                if self.family.is_typed() || self.family == Family::Python && numeric.is_real() =>
            {
                Sort::of(numeric)
            }
            _ => parameter::likely_sort(text, habits, None),
        };
        let first = literal.to_string().parse().unwrap_or(literal.real());
        let parameter = Parameter {
            name: text.into(),
            sort,
            first,
            value: first,
            is_in_text: true,
            is_bound: habits.bounds_a_loop,
        };
        self.add_parameter(key, parameter, literal)
    }
}
