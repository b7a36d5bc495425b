//! What the text leaves open. A number becomes a parameter; anything else stays unknown, and stops
//! the run where it matters.

use std::rc::Rc;

use super::value::{Cause, Cell, Doubt, Object, Value};
use super::{GUESS_STEPS, Machine, Run};
use crate::error::ErrorKind;
use crate::listing::language::Family;
use crate::listing::names::{Content, Symbol, is_among};
use crate::listing::number::{Num, Numeric};
use crate::listing::parameter::{self, Parameter, Sort};
use crate::listing::tree::{Expr, ExprKind, Tuning, Type, TypeId};
use crate::listing::{Line, Refusal};

/// Tells parameters apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// Its owner, if it is one axis of a vector, and its name.
    Open(Symbol, Symbol),
    Literal(Symbol, Line),
}

/// More sliders would be of no use, and each is found by a search.
const MOST_PARAMETERS: usize = 64;

impl Machine<'_> {
    /// Something of this name that the text does not define.
    pub(super) fn undefined(&mut self, name: Symbol, owner: Symbol, doubt: Doubt) -> Value {
        // A field of an undeclared vertex, of which there may be millions.
        if doubt.cause == Cause::Unwritten {
            return Object::open(name, owner, doubt).value();
        }
        self.steps += GUESS_STEPS;
        if let Some(constant) = self.constant(name, owner) {
            return constant;
        }
        self.graphics.mention(self.names.text(name), self.names.key(owner));
        let is_api = |name: Symbol| {
            is_among(
                self.names.text(name),
                "GL_* GLUT_* GLFW_* D3D* DXGI_* VK_* SDL_* S_OK E_FAIL gl GL ctypes",
            )
        };
        // A buffer's size follows from the other numbers, so a slider for it would contradict them.
        let words = self.names.words(name);
        let is_size =
            matches!(self.names.content(name), Some(Content::Positions | Content::Indices))
                && words.has("n i num* count cnt size total max len* bytes")
                && !self.names.habits(name).bounds_a_loop
                && !self.names.habits(name).is_stepped;
        let is_of_enum = self.names.text(owner).starts_with(char::is_uppercase)
            && self.names.words(owner).ends("type mode topology flags format usage hint target");
        let is_outside = doubt.cause == Cause::Undeclared
            && (is_api(name) || is_api(owner) || is_of_enum || is_size);
        let doubt = match doubt.cause {
            _ if is_outside => Doubt { name, cause: Cause::Outside, ..doubt },
            Cause::Undeclared => Doubt { name, ..doubt },
            _ => doubt,
        };
        Object::open(name, owner, doubt).value()
    }

    /// An argument or a field that the text declares with a type and no value.
    pub(super) fn undefined_of(&mut self, name: Symbol, of: TypeId) -> Run<Value> {
        let open = |element| {
            Object::open(name, Symbol::NONE, self.doubt(name, Cause::Undeclared)).of(element)
        };
        Ok(match *self.program.type_of(of) {
            Type::Number(_) => {
                let value = self.undefined(name, Symbol::NONE, self.doubt(name, Cause::Undeclared));
                value.open().iter().for_each(|open| open.element.set(of));
                value
            }
            Type::Reference(inner) => return self.undefined_of(name, inner),
            Type::Pointer(element) | Type::Array(element, None) => open(element).value(),
            Type::Array(..) | Type::List(_) | Type::Map(_) | Type::Set => self.made(of, true)?,
            Type::Any => open(TypeId::ANY).value(),
            Type::Named(named) => {
                match (self.program.class_named(named), self.vector_type(named)) {
                    (Some(class), _) if self.program.class(class).is_declared => {
                        self.nested(|own| own.undefined_instance(class, name))?
                    }
                    (_, Some((width, numeric))) => {
                        self.undefined_vector(name, width, TypeId::of(numeric))
                    }
                    _ => open(TypeId::ANY).value(),
                }
            }
        })
    }

    fn undefined_vector(&self, name: Symbol, width: usize, element: TypeId) -> Value {
        let doubt = self.doubt(name, Cause::Undeclared);
        let axis = |&axis: &Symbol| {
            Cell::blank(Object::open(axis, name, doubt).of(element).value(), element)
        };
        let cells = Symbol::AXES[..width].iter().map(axis).collect();
        self.vector(cells, element)
    }

    /// The unknowns and then the text's own constants, each as the text first has them.
    pub fn parameters_in_order(&self) -> Vec<Parameter> {
        let mut parameters = self.parameters.clone();
        parameters.sort_by_key(|own| match own.0 {
            Key::Open(Symbol::NONE, name) => (false, name, Symbol::NONE),
            Key::Open(owner, axis) => (false, owner, axis),
            Key::Literal(name, _) => (true, name, Symbol::NONE),
        });
        parameters.into_iter().map(|own| own.1).collect()
    }

    fn key_of(&self, open: &Object) -> Key {
        let name = open.name.get();
        let is_axis = matches!(self.names.key(name), "x" | "y" | "z" | "w");
        Key::Open(if is_axis { open.owner } else { Symbol::NONE }, name)
    }

    fn parameter(&self, key: Key) -> Option<Num> {
        self.parameters.iter().find(|known| known.0 == key).map(|known| known.2)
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
            .filter(|known| known.1.is_count() && !known.1.is_in_text)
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
        self.parameters.push((key, parameter, number));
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
        let is_taken = self.parameters.iter().any(|known| known.1.name == text);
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

    /// Why a value is unknown, as a clause.
    pub fn reason(&self, doubt: Doubt) -> String {
        self.reason_beside(doubt, Line::NONE)
    }

    /// `said` is a line that the sentence has named already.
    fn reason_beside(&self, doubt: Doubt, said: Line) -> String {
        let name = self.quoted(doubt.name);
        let place =
            if doubt.line == said { String::new() } else { format!(" on line {}", doubt.line) };
        match doubt.cause {
            Cause::Undeclared | Cause::Outside => format!("{name}, which the text gives no value"),
            Cause::Call => {
                format!("{name}{place}, which is neither in the text nor built in")
            }
            Cause::Unwritten => format!("a part of {name} that nothing has written"),
            Cause::PastEnd => format!("a read outside {name}{place}"),
            Cause::Unsupported => format!("{name}{place}, which cannot be run here"),
        }
    }

    pub fn refusal(&self, doubt: Doubt, what: &str, line: Line) -> Refusal {
        let line = if line == Line::NONE { doubt.line } else { line };
        Refusal::at(
            line,
            ErrorKind::Unsupported,
            format!("{what} depends on {}", self.reason_beside(doubt, line)),
        )
    }

    /// Stops, since `what` cannot do without this value.
    pub(super) fn need<T>(&self, doubt: Doubt, what: &str) -> Run<T> {
        Err(Box::new(super::Halt::Refused(self.refusal(doubt, what, self.now.line))))
    }

    /// A number, or why there is none.
    pub(super) fn number(&mut self, value: &Value) -> Result<Num, Doubt> {
        match self.settled(value.clone()) {
            Value::Number(number) => Ok(number),
            Value::Unknown(doubt) => Err(doubt),
            Value::Null if self.family != Family::Python => Ok(Num::whole(0, self.family)),
            Value::Undefined if self.family == Family::Script => Ok(Num::double(f64::NAN)),
            Value::Text(text) if self.family == Family::Script => {
                Ok(Num::double(text.trim().parse().unwrap_or(f64::NAN)))
            }
            other => Err(self.doubt(
                other.object().map_or(Symbol::NONE, |own| own.name.get()),
                Cause::Unsupported,
            )),
        }
    }

    /// A whole number that `what` cannot do without.
    pub(super) fn count(&mut self, value: &Value, what: &str) -> Run<i64> {
        let value = value
            .open()
            .map_or_else(|| value.clone(), |open| self.settle(open, Some(Numeric::I32), None));
        match self.number(&value) {
            Ok(number) if self.family == Family::Python => match number.exact() {
                Some(whole) => Ok(whole),
                None => self.fail(format!("{what} is {number}, which is not a whole number")),
            },
            Ok(number) => Ok(number.truncated()),
            Err(doubt) => self.need(doubt, what),
        }
    }

    /// How many elements to make.
    pub(super) fn length(&mut self, value: &Value) -> Run<usize> {
        let count = self.count(value, "this length")?;
        let Ok(length) = usize::try_from(count) else {
            return self.fail(format!("this length is {count}"));
        };
        self.reserve(length)?;
        Ok(length)
    }
}
