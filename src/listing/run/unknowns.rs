//! What the text leaves open. A number becomes a parameter; anything else stays unknown, and stops
//! the run where it matters.

use super::value::{Cause, Cell, Doubt, Object, Value};
use super::{GUESS_STEPS, Machine, Run};
use crate::error::ErrorKind;
use crate::listing::language::Family;
use crate::listing::names::{Content, Symbol, is_among};
use crate::listing::number::{Num, Numeric};
use crate::listing::tree::{Type, TypeId};
use crate::listing::{Line, Refusal};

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
                if let Some(open) = value.open() {
                    open.element.set(of);
                }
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
        let message = format!("{what} depends on {}", self.reason_beside(doubt, line));
        let unknown_call = (doubt.cause == Cause::Call).then(|| self.names.text(doubt.name).into());
        Refusal { unknown_call, ..Refusal::at(line, ErrorKind::Unsupported, message) }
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
