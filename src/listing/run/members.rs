//! The members of records, of vectors and of what the text does not declare.

use std::rc::Rc;

use super::value::{Cause, Cell, Doubt, Kind, Object, Place, Value};
use super::{Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::{Content, Symbol};
use crate::listing::tree::{ClassId, FunctionId, Role, TypeId};

impl Machine<'_> {
    fn axis(&self, name: Symbol) -> Option<usize> {
        Symbol::AXES.iter().position(|&axis| axis == name).or_else(|| match self.names.key(name) {
            "x" | "r" | "u" | "s" | "first" | "item1" => Some(0),
            "y" | "g" | "v" | "t" | "second" | "item2" => Some(1),
            "z" | "b" | "item3" => Some(2),
            "w" | "a" | "item4" => Some(3),
            _ => None,
        })
    }

    /// The cell of a member that exists.
    #[inline]
    fn existing(&mut self, object: &Rc<Object>, name: Symbol) -> Option<Place> {
        if let Some(index) = object.find(name) {
            return Some(Place::new(object, index));
        }
        match object.kind.get() {
            Kind::Vector => {
                Some(Place::new(object, self.axis(name).filter(|&axis| axis < object.len())?))
            }
            Kind::List if self.family == Family::CSharp => {
                Some(Place::new(object, self.axis(name)?))
            }
            Kind::Braces => self.unnamed(object, name),
            Kind::Record(Some(class)) => self.inherited(class, name),
            _ => None,
        }
    }

    /// Of values that were given in order, the first vector or three numbers are the position.
    fn unnamed(&mut self, braces: &Rc<Object>, name: Symbol) -> Option<Place> {
        let is_unnamed = |index: usize| {
            index < braces.len()
                && braces.keys.borrow().get(index).is_none_or(|key| *key == Symbol::NONE)
        };
        let first = braces.get(0).filter(|_| is_unnamed(0))?;
        let key = self.names.key(name);
        if matches!(key, "x" | "y" | "z" | "first" | "second") {
            let (axis, is_pair) = (self.axis(name)?, key.len() > 1);
            return match first.value.sequence().filter(|_| !is_pair) {
                Some(position) => {
                    Some(Place::new(position, axis)).filter(|_| axis < position.len())
                }
                None => is_unnamed(axis).then(|| Place::new(braces, axis)),
            };
        }
        let words = self.names.words(name);
        if !words.has("pos position loc* xyz coord point")
            || self.names.content(name) != Some(Content::Positions)
        {
            return None;
        }
        if first.value.sequence().is_none() {
            if !is_unnamed(2) || !braces.keys.borrow().is_empty() {
                return None;
            }
            let position =
                self.vector(braces.edit(|cells| cells.drain(..3).collect()), TypeId::ANY);
            braces.edit(|cells| cells.insert(0, Cell { value: position, ..first }));
        }
        Some(Place::new(braces, 0))
    }

    /// A static member, or one that the part of the class that is not in the text may have.
    fn inherited(&mut self, class: ClassId, name: Symbol) -> Option<Place> {
        let program = self.program;
        let is_static =
            program.lineage(class).any(|own| program.class(own).statics.contains(&name));
        // There `rows` and `this->rows` are one, so both are the global.
        let is_implicit = self.family.is_typed() && program.methods(class, name).is_empty();
        (is_static || is_implicit).then(|| {
            self.global(name);
            Place::new(&self.globals, name.index())
        })
    }

    pub(super) fn member_place(&mut self, base: &Value, name: Symbol) -> Run<Place> {
        let object = match base {
            Value::Object(object) => object,
            Value::Class(_) | Value::Function(_) => {
                return Ok(Place::new(&self.globals, name.index()));
            }
            Value::Unknown(_) => return Ok(Place::holding(base.clone())),
            _ => {
                return self.refuse(format!(
                    "{} is set on something that has no members",
                    self.quoted(name)
                ));
            }
        };
        if let Some(place) = self.existing(object, name) {
            return Ok(place);
        }
        match object.kind.get() {
            Kind::Record(Some(class)) if self.getter(class, name).is_some() => {
                return self
                    .refuse(format!("the property {} cannot be set here", self.quoted(name)));
            }
            Kind::List | Kind::Numpy if matches!(self.names.key(name), "length" | "shape") => {
                return self.refuse(format!("setting {} cannot be run here", self.quoted(name)));
            }
            Kind::Open | Kind::Record(_) | Kind::Map | Kind::Braces => {}
            _ => return Ok(Place::holding(Value::Undefined)),
        }
        // As in `mesh.rows += 1`, it may be read before it is written.
        let value = self.missing_member(object, name);
        Ok(Place::new(object, object.add_field(name, Cell::blank(value, TypeId::ANY))))
    }

    fn missing_member(&mut self, object: &Object, name: Symbol) -> Value {
        let doubt = match (object.doubt, object.kind.get()) {
            (Some(doubt), _) => doubt,
            (None, Kind::Braces) => self.doubt(object.name.get(), Cause::Unwritten),
            (None, Kind::Record(Some(class))) if self.is_incomplete(object, class) => {
                self.doubt(name, Cause::Undeclared)
            }
            (None, _) => return Value::Undefined,
        };
        self.undefined(name, object.name.get(), doubt)
    }

    /// Whether code that is not in the text may have given it members.
    fn is_incomplete(&self, object: &Object, class: ClassId) -> bool {
        let oldest = self.program.lineage(class).last().map(|own| self.program.class(own));
        let is_entry = self.instance.object().is_some_and(|own| std::ptr::eq(&**own, object));
        is_entry || oldest.is_some_and(|own| !own.is_declared || own.base != Symbol::NONE)
    }

    fn getter(&self, class: ClassId, name: Symbol) -> Option<FunctionId> {
        self.program
            .methods(class, name)
            .into_iter()
            .find(|&own| self.program.function(own).role == Role::Getter)
    }

    pub(super) fn member(&mut self, base: &Value, name: Symbol) -> Run<Value> {
        let object = match base {
            Value::Object(object) => object,
            Value::Class(class) => {
                return match self.program.methods(*class, name).first() {
                    Some(&method) => self.method_value(method, base.clone()),
                    None => Ok(self
                        .constant(name, self.program.class(*class).name)
                        .filter(|_| !self.program.class(*class).statics.contains(&name))
                        .unwrap_or_else(|| self.global(name))),
                };
            }
            Value::Function(_) => return Ok(self.global(name)),
            Value::Text(text) if self.names.key(name) == "length" => {
                return Ok(self.whole(text.len()));
            }
            Value::Unknown(doubt) => return Ok(self.undefined(name, Symbol::NONE, *doubt)),
            // As with `gl = null`, what would have set it is not in the text.
            _ => return Ok(self.undefined(name, Symbol::NONE, self.doubt(name, Cause::Outside))),
        };
        if let Some(place) = self.existing(object, name) {
            return Ok(self.read(place.cell()));
        }
        match object.kind.get() {
            Kind::Record(Some(class)) => {
                if let Some(&method) = self.program.methods(class, name).first() {
                    return self.method_value(method, base.clone());
                }
            }
            Kind::Vector => return self.vector_property(base, name),
            Kind::Map if matches!(self.names.key(name), "size" | "count") => {
                return Ok(self.whole(object.count()));
            }
            Kind::Open
                if matches!(self.names.text(name), "length" | "Length" | "Count")
                    && self.is_array_to_be(object) =>
            {
                return self.open_length(object);
            }
            kind if kind.is_array() => return self.array_property(object, name),
            _ => {}
        }
        let value = self.missing_member(object, name);
        if !value.is_missing() && !matches!(object.kind.get(), Kind::Arguments) {
            object.add_field(name, Cell::blank(value.clone(), TypeId::ANY));
        }
        Ok(value)
    }

    /// Whether `length` is its count of elements, and not an option such as a cylinder's.
    fn is_array_to_be(&self, open: &Object) -> bool {
        let words = self.names.words(open.name.get());
        !words.has("opt* param* config cfg settings props args self this")
    }

    /// The length of an array that the text does not declare. One that it fills starts empty.
    pub(super) fn open_length(&mut self, open: &Rc<Object>) -> Run<Value> {
        if self.names.habits(open.name.get()).is_filled && !open.is_from_call() {
            self.become_array(open, Kind::List);
            return Ok(self.whole(0));
        }
        Ok(self.unknown_content(open))
    }

    /// The length or the content of something open, for which no slider can stand.
    pub(super) fn unknown_content(&self, open: &Object) -> Value {
        let name = open.name.get();
        Value::Unknown(match open.doubt {
            Some(doubt) if doubt.cause != Cause::Undeclared => doubt,
            Some(doubt) => Doubt { name, cause: Cause::Outside, ..doubt },
            None => self.doubt(name, Cause::Outside),
        })
    }

    /// `open[0]` to `open[3]` are the axes of a vector. What else an undeclared array holds is
    /// unknown.
    pub(super) fn component(&mut self, open: &Rc<Object>, nth: usize) -> Value {
        let Some(&axis) = Symbol::AXES.get(nth) else { return self.unknown_content(open) };
        let index = open.find(axis).unwrap_or_else(|| {
            let value = self.missing_member(open, axis);
            if let Some(own) = value.open() {
                own.element.set(open.element.get());
            }
            open.add_field(axis, Cell::blank(value, TypeId::ANY))
        });
        Place::new(open, index).cell().value
    }
}
