//! Making objects of the text's own classes.

use std::rc::Rc;

use super::calls::Arg;
use super::value::{Cause, Cell, Kind, Object, Place, Value};
use super::{Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::tree::{ClassId, Field};

impl Machine<'_> {
    /// An object with its fields' first values, before any constructor.
    pub(super) fn raw_instance(
        &mut self,
        class: ClassId,
        is_zeroed: bool,
        left_open: impl Fn(&Self, &Field) -> bool,
    ) -> Run<Rc<Object>> {
        let program = self.program;
        let object = Rc::new(
            Object::new(Kind::Record(Some(class)), Vec::new())
                .copied_when(program.class(class).by_value),
        );
        let lineage = Vec::from_iter(program.lineage(class));
        for field in lineage.into_iter().rev().flat_map(|own| &program.class(own).fields) {
            let outer = std::mem::replace(&mut self.active.this, Value::Object(object.clone()));
            let value = match &field.value {
                Some(value) => self.operand(value).and_then(|cell| self.element(cell, field.of)),
                None if left_open(self, field) => self
                    .undefined_of(field.name, field.of)
                    .map(|value| Cell::blank(value, field.of)),
                None => self.blank(field.of, is_zeroed).map(|value| Cell::blank(value, field.of)),
            };
            self.active.this = outer;
            let cell = value?;
            self.give_name(&cell.value, field.name);
            object.add_field(field.name, cell);
        }
        Ok(object)
    }

    /// An argument of a declared class, such as a struct of options.
    pub(super) fn undefined_instance(&mut self, class: ClassId, name: Symbol) -> Run<Value> {
        let fields = &self.program.class(class).fields;
        let is_vector =
            fields.iter().all(|field| matches!(self.names.key(field.name), "x" | "y" | "z" | "w"));
        let object = self.raw_instance(class, true, |own, field| {
            !own.names.habits(field.name).is_stepped || is_vector
        })?;
        for (index, field) in fields.iter().enumerate().filter(|_| is_vector) {
            let axis =
                Object::open(field.name, name, self.doubt(name, Cause::Undeclared)).of(field.of);
            object.set(index, Cell::blank(axis.value(), field.of));
        }
        Ok(Value::Object(object))
    }

    pub(super) fn instantiate(
        &mut self,
        class: ClassId,
        mut arguments: Vec<Arg>,
        is_zeroed: bool,
    ) -> Run<Value> {
        let is_copy = |kind| kind == Kind::Record(Some(class)) && self.family == Family::C;
        if let [only] = &arguments[..]
            && only.value().of_kind(is_copy).is_some()
        {
            return self.copied(arguments.remove(0).cell.value);
        }
        let object = self.raw_instance(class, is_zeroed, |_, _| false)?;
        let this = Value::Object(object.clone());
        let constructors = self.program.methods(class, Symbol::CONSTRUCTOR);
        if let Some(constructor) = self.overload(&constructors, &arguments) {
            self.invoke_method(constructor, this.clone(), arguments)?;
            return Ok(this);
        }
        let is_aggregate =
            constructors.is_empty() && (self.family != Family::Script) && object.len() > 0;
        if !is_aggregate && !arguments.is_empty() {
            if self.vector_type(self.program.class(class).name).is_some()
                || self.is_vertex_type(self.program.class(class).name)
            {
                return self.construct_undeclared(self.program.class(class).name, arguments, false);
            }
            self.hand_over(self.program.class(class).name, &arguments)?;
            return Ok(this);
        }
        let (mut arguments, mut next) = (arguments.into_iter().peekable(), 0);
        while let Some(argument) = arguments.next() {
            let index = object
                .find(argument.name)
                .filter(|_| argument.name != Symbol::NONE)
                .unwrap_or(next);
            let Some(field) = object.get(index) else {
                return self.fail(format!(
                    "{} has fewer fields than this gives it",
                    self.quoted(self.program.class(class).name)
                ));
            };
            let mut value = argument.cell.value;
            // Without inner braces, a vector or an array takes as many numbers as it has.
            if let (Value::Number(_), Some(inner)) = (&value, field.value.object()) {
                let rest = std::iter::from_fn(|| {
                    arguments.next_if(|next| next.value().object().is_none())
                });
                let cells = [self.stamped(value)].into_iter().chain(rest.map(|own| own.cell));
                value = Object::new(Kind::Braces, cells.take(inner.len().max(1)).collect()).value();
            }
            self.store(&Place::new(&object, index), value)?;
            next = index + 1;
        }
        Ok(this)
    }
}
