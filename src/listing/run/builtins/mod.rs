//! What the languages and their usual libraries provide. One file for each family.
//!
//! Names are matched in lower case without underscores, so `push_back`, `Add` and `add` are found
//! whatever the library. Each family gives None for a call that is not one of its own.

mod builders;
mod draw_calls;
mod formats;
mod general;
pub mod graphics;
mod immediate;
mod lists;
mod maps;
mod maths;
mod memory;
mod numpy;
mod numpy_joins;
mod rotations;
mod vector_maths;
mod vectors;

use super::calls::Arg;
use super::value::{Cause, Cell, Kind, Value};
use super::{Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::{Names, Symbol, is_among};
use crate::listing::number::{Numeric, Operator};

/// Finding a built-in takes about as long as so many steps.
const CALL_STEPS: u64 = 8;

const LIBRARIES: &str = "std glm np numpy linalg directx three babylon array object number convert \
    enumerable marshal buffer ctypes itertools chain copy eigen osg pyrr quaternion fmemory v3 \
    numbers scalar";

pub struct Call<'p> {
    pub name: Symbol,
    pub key: &'p str,
    /// What stands before the dot, if the text does not define that.
    pub owner_name: Symbol,
    pub owner: &'p str,
    pub receiver: Value,
    pub arguments: Vec<Arg>,
    pub is_new: bool,
    pub is_statement: bool,
}

impl<'p> Call<'p> {
    pub fn new(
        names: &'p Names,
        name: Symbol,
        owner: Symbol,
        receiver: Value,
        arguments: Vec<Arg>,
        is_new: bool,
        is_statement: bool,
    ) -> Self {
        Self {
            name,
            key: names.key(name),
            owner_name: owner,
            owner: names.key(owner),
            receiver,
            arguments,
            is_new,
            is_statement,
        }
    }

    /// The value of an argument without a keyword.
    pub fn at(&self, nth: usize) -> &Value {
        const MISSING: &Value = &Value::Undefined;
        self.arguments.get(nth).filter(|own| own.name == Symbol::NONE).map_or(MISSING, Arg::value)
    }

    /// An argument by its keyword, or else by its place.
    pub fn keyword(&self, names: &Names, keyword: &str, nth: usize) -> &Value {
        self.arguments
            .iter()
            .find(|own| names.text(own.name) == keyword)
            .map_or(self.at(nth), Arg::value)
    }

    /// All its arguments, with their stamps.
    pub fn cells(&self) -> Vec<Cell> {
        self.arguments.iter().map(|own| own.cell.clone()).collect()
    }

    pub fn values(&self) -> Vec<Value> {
        self.arguments
            .iter()
            .filter(|own| own.name == Symbol::NONE)
            .map(|own| own.value().clone())
            .collect()
    }

    pub fn is_graphics(&self) -> bool {
        let is_prefixed = ["gl", "gx", "vk", "rl", "sdl", "wgpu"]
            .iter()
            .any(|prefix| self.key.starts_with(prefix));
        is_prefixed
            || matches!(
                self.owner,
                "gl" | "glfw"
                    | "glut"
                    | "pygame"
                    | "display"
                    | "gizmos"
                    | "console"
                    | "debug"
                    | "document"
                    | "window"
            )
    }
}

impl Machine<'_> {
    /// Whether a name is a namespace or a class whose functions are the built-in ones.
    pub(super) fn is_library(&self, name: Symbol) -> bool {
        let key = self.names.key(name);
        key.contains("math")
            || is_among(key, LIBRARIES)
            || key.ends_with("array") && self.family == Family::Script
            || self.family == Family::CSharp && Numeric::named(key).is_some()
            || self.vector_type(name).is_some()
    }

    pub(super) fn builtin(&mut self, call: Call) -> Run<Value> {
        self.steps += CALL_STEPS;
        let kind = call.receiver.object().map(|object| object.kind.get());
        if kind.is_none_or(|kind| !kind.is_sequence())
            && let Some(value) = self.builder_call(&call)?
        {
            return Ok(value);
        }
        let found = match kind {
            Some(Kind::Vector) => self.vector_method(&call)?,
            Some(Kind::Map | Kind::Record(_)) => self.map_method(&call)?,
            Some(kind) if kind.is_sequence() => self.list_method(&call)?,
            _ if call.owner_name == Symbol::NONE && call.receiver.is_missing()
                || self.is_library(call.owner_name)
                || self.is_namespaced(&call) =>
            {
                self.function(&call)?
            }
            Some(Kind::Open) => self.open_method(&call)?,
            _ => self.other_method(&call)?,
        };
        if let Some(value) = found {
            return Ok(value);
        }
        let Some(own) = call.receiver.sequence() else {
            return match self.graphics_call(&call)? {
                Some(value) => Ok(value),
                None => self.skip(call),
            };
        };
        // It may have changed what it was called on.
        let doubt = self.doubt(call.name, Cause::Call);
        if kind == Some(Kind::Vector) && (call.is_statement || self.family == Family::Script) {
            self.make_unknown(own, doubt);
        } else if call.is_statement && kind != Some(Kind::Braces) {
            return self.not_built_in(&call);
        }
        Ok(Value::Unknown(doubt))
    }

    fn not_built_in<T>(&self, call: &Call) -> Run<T> {
        self.refuse(format!("{} is not built in", self.quoted(call.name)))
    }

    /// Whether it goes by a name that only a maths library has, whatever stands before that.
    fn is_namespaced(&self, call: &Call) -> bool {
        let is_type = self.names.text(call.name).starts_with(char::is_uppercase)
            && call.key.starts_with("vec")
            && self.vector_type(call.name).is_some();
        call.receiver.open().is_some()
            && (call.key.starts_with("xm") || is_type && !call.is_statement)
    }

    fn function(&mut self, call: &Call) -> Run<Option<Value>> {
        let families =
            [Self::vector_function, Self::maths, Self::numpy, Self::general, Self::memory];
        for family in families {
            if let Some(value) = family(self, call)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// A method of a function, a number or a text.
    fn other_method(&mut self, call: &Call) -> Run<Option<Value>> {
        let receiver = &call.receiver;
        Ok(Some(match (receiver, call.key) {
            (Value::Function(_), "call" | "apply") => {
                let rest = match call.key {
                    "call" => call.arguments.iter().skip(1).cloned().collect(),
                    _ => self.items(call.at(1))?.into_iter().map(Arg::of).collect(),
                };
                self.call_value(receiver, call.at(0).clone(), rest, false)?
            }
            (Value::Number(number), "tofixed") => {
                let digits = self.count(call.at(0), "this text")?.clamp(0, 20) as usize;
                Value::text(format!("{:.digits$}", number.real()))
            }
            (Value::Number(_), "tostring") => Value::text(self.spelled(receiver)?),
            // Only a key is wanted of these, so any text that tells the values apart will do.
            (Value::Text(_), "format" | "join") => {
                let parts = self.braces(call.arguments.clone())?.value();
                self.binary(Operator::Add, receiver.clone(), parts)?
            }
            (Value::Pointer(..), "get") => receiver.clone(),
            (Value::Class(_), _) => return self.vector_function(call),
            _ => return Ok(None),
        }))
    }
}
