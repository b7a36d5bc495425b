//! Making values of a type, and converting them to one.

use std::rc::Rc;

use super::calls::Arg;
use super::value::{Cause, Cell, Kind, Object, Place, Value};
use super::{Machine, Run};
use crate::listing::Line;
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric};
use crate::listing::tree::{Expr, Type, TypeId};

impl Machine<'_> {
    /// A copy, if it is of a type that is passed by value and something else holds it.
    #[inline]
    pub(super) fn copied(&mut self, value: Value) -> Run<Value> {
        match &value {
            Value::Object(object) if object.by_value.get() && Rc::strong_count(object) > 1 => {
                self.duplicate(object)
            }
            _ => Ok(value),
        }
    }

    pub(super) fn duplicate(&mut self, object: &Object) -> Run<Value> {
        self.reserve(object.len())?;
        let mut cells = object.cells().clone();
        for cell in cells.iter_mut().filter(|cell| cell.value.object().is_some()) {
            let value = std::mem::take(&mut cell.value);
            let is_row = object.kind.get() == Kind::Numpy;
            cell.value =
                self.nested(|own| match value.of_kind(|kind| is_row && kind == Kind::Numpy) {
                    Some(row) => own.duplicate(row),
                    None => own.copied(value),
                })?;
        }
        Ok(object.with_cells(cells).value())
    }

    /// A cell as an element of this type, which keeps its stamp.
    #[inline]
    pub(super) fn element(&mut self, cell: Cell, of: TypeId) -> Run<Cell> {
        Ok(Cell { value: self.convert(cell.value, of)?, of, ..cell })
    }

    #[inline]
    pub(super) fn convert(&mut self, value: Value, of: TypeId) -> Run<Value> {
        match (&value, of.numeric()) {
            (Value::Number(number), Some(numeric)) => Ok(number.to(numeric).into()),
            (Value::Number(_), None) if of == TypeId::ANY => Ok(value),
            _ => self.convert_other(value, of),
        }
    }

    fn convert_other(&mut self, value: Value, of: TypeId) -> Run<Value> {
        let is_pending =
            |kind| kind == Kind::Arguments || kind == Kind::Braces && of != TypeId::ANY;
        if let Some(pending) = value.of_kind(is_pending).filter(|own| own.doubt.is_none()) {
            let (arguments, in_braces) = (Arg::all_of(pending), pending.kind.get() == Kind::Braces);
            drop(value);
            return self.nested(|own| own.construct(of, arguments, in_braces));
        }
        match *self.program.type_of(of) {
            Type::Number(numeric) => Ok(self.as_numeric(value, numeric)),
            // Something undeclared is what it is passed as.
            Type::Named(name)
                if let Some((open, (width, numeric))) = value
                    .open()
                    .filter(|open| open.is_undeclared())
                    .zip(self.vector_type(name)) =>
            {
                let axes = (0..width)
                    .map(|nth| Cell::blank(self.component(open, nth), TypeId::of(numeric)));
                let axes = axes.collect();
                Ok(self.vector(axes, TypeId::of(numeric)))
            }
            Type::Pointer(element) => self.as_pointer(value, element),
            Type::Reference(inner) if value.object().is_none() => self.convert(value, inner),
            Type::Reference(_) => Ok(value),
            Type::Named(name) if self.is_other_vector(&value, name) => {
                self.construct(of, vec![Arg::of(self.stamped(value))], false)
            }
            _ => self.copied(value),
        }
    }

    /// Whether it is a vector that must be made anew as this type. glm narrows a `vec4` to a
    /// `vec3`, and Unity widens a `Vector2`.
    fn is_other_vector(&self, value: &Value, name: Symbol) -> bool {
        let Some(vector) = value.of_kind(|kind| kind == Kind::Vector) else { return false };
        let Some((width, numeric)) = self.vector_type(name) else { return false };
        match self.family {
            Family::C => {
                self.program.class_named(name).is_none()
                    && (vector.len() != width || vector.element.get() != TypeId::of(numeric))
            }
            Family::CSharp => vector.len() != width,
            Family::Script | Family::Python => false,
        }
    }

    fn as_numeric(&mut self, value: Value, numeric: Numeric) -> Value {
        let value = match value.open() {
            // It may be a handle or an API's constant, which is told by being this very object.
            Some(open) if open.doubt.is_some_and(|doubt| doubt.cause != Cause::Undeclared) => {
                return value;
            }
            Some(open) if open.element.get() == TypeId::of(numeric) => return value,
            Some(open) => self.settle(open, Some(numeric), None),
            None if numeric == Numeric::Bool && matches!(value, Value::Pointer(..)) => {
                Value::truth(true)
            }
            None => value,
        };
        self.number(&value).map_or_else(Value::Unknown, |number| number.to(numeric).into())
    }

    pub(super) fn as_pointer(&mut self, value: Value, element: TypeId) -> Run<Value> {
        let (object, at) = match value {
            Value::Pointer(object, at) => (object, at),
            Value::Object(recast) if recast.kind.get() == Kind::Recast => {
                return self.as_pointer(Place::new(&recast, 0).cell().value, element);
            }
            Value::Object(array) if array.kind.get().is_array() => (array, 0),
            Value::Object(open) if open.kind.get() == Kind::Open => {
                if open.element.get() == TypeId::ANY {
                    open.element.set(element);
                }
                return Ok(Value::Object(open));
            }
            // `this`, which is the object itself.
            Value::Object(_) => (Place::holding(value).object, 0),
            Value::Number(number) if !number.is_true() => return Ok(Value::Null),
            _ => return Ok(value),
        };
        let own = object.element.get();
        match object.kind.get() {
            _ if element == TypeId::ANY => {}
            Kind::Bytes { count, is_zeroed } => {
                let length = count as usize / self.size_of_type(element)?.max(1);
                let cells = self.blanks(element, length, is_zeroed)?;
                object.edit(|own| *own = cells);
                object.kind.set(Kind::Array);
                object.element.set(element);
            }
            Kind::Buffer if object.len() == 0 => object.element.set(element),
            kind if kind.is_array() && own != TypeId::ANY && self.is_recast(own, element) => {
                let held = Cell::blank(Value::Pointer(object, at), TypeId::ANY);
                return Ok(Object::new(Kind::Recast, vec![held]).value());
            }
            _ => {}
        }
        Ok(Value::Pointer(object, at))
    }

    fn is_recast(&self, from: TypeId, to: TypeId) -> bool {
        let shape = |of: TypeId| of.numeric().map(|numeric| (numeric.bytes(), numeric.is_real()));
        shape(from) != shape(to)
    }

    /// What a variable of this type starts as.
    pub(super) fn blank(&mut self, of: TypeId, is_zeroed: bool) -> Run<Value> {
        let is_reference = match *self.program.type_of(of) {
            Type::Array(..) | Type::List(_) | Type::Map(_) | Type::Set => {
                self.family == Family::CSharp
            }
            Type::Named(name) => !self.is_by_value(name),
            Type::Pointer(_) => true,
            Type::Any | Type::Number(_) | Type::Reference(_) => false,
        };
        if is_reference { Ok(Value::Null) } else { self.made(of, is_zeroed) }
    }

    fn is_by_value(&self, name: Symbol) -> bool {
        match self.program.class_named(name) {
            Some(class) => self.program.class(class).by_value,
            None => {
                self.family == Family::C
                    || self.vector_type(name).is_some()
                    || self.is_vertex_type(name)
            }
        }
    }

    /// A new value of this type, with nothing written to it.
    pub(super) fn made(&mut self, of: TypeId, is_zeroed: bool) -> Run<Value> {
        let (program, is_c) = (self.program, self.family == Family::C);
        Ok(match program.type_of(of) {
            Type::Number(numeric) if is_zeroed => Num::truth(false).to(*numeric).into(),
            Type::Number(_) => self.unknown(Symbol::NONE, Cause::Unwritten),
            Type::Any | Type::Reference(_) => Value::Undefined,
            Type::Pointer(_) => Value::Null,
            Type::List(element) => {
                Object::new(Kind::List, Vec::new()).of(*element).copied_when(is_c).value()
            }
            Type::Map(element) => {
                Object::new(Kind::Map, Vec::new()).of(*element).copied_when(is_c).value()
            }
            Type::Set => Object::new(Kind::Map, Vec::new()).copied_when(is_c).value(),
            Type::Array(element, length) => match self.stated_length(length.as_ref())? {
                Some(length) => {
                    let cells = self.nested(|own| own.blanks(*element, length, is_zeroed))?;
                    self.array_of(*element, cells)
                }
                None => self.buffer(*element),
            },
            Type::Named(name) => match (program.class_named(*name), self.vector_type(*name)) {
                (Some(class), _) => {
                    self.nested(|own| own.instantiate(class, Vec::new(), is_zeroed))?
                }
                (None, Some((width, numeric))) => {
                    let zero =
                        Cell::blank(Num::truth(false).to(numeric).into(), TypeId::of(numeric));
                    self.vector(vec![zero; width], TypeId::of(numeric))
                }
                (None, None) => {
                    let doubt = self.doubt(*name, Cause::Unwritten);
                    Object::open(Symbol::NONE, Symbol::NONE, doubt)
                        .copied_when(self.is_by_value(*name))
                        .value()
                }
            },
        })
    }

    /// None if the type has no length, or one that is not known.
    fn stated_length(&mut self, length: Option<&Expr>) -> Run<Option<usize>> {
        let Some(length) = length else { return Ok(None) };
        let length = self.eval(length)?;
        self.known_length(&length)
    }

    pub(super) fn known_length(&mut self, length: &Value) -> Run<Option<usize>> {
        // A name that only sizes an array must be as large as the array needs.
        let only_sizes = |open: &&Rc<Object>| {
            let name = open.name.get();
            self.names.words(name).has("max* capacity") && !self.names.habits(name).bounds_a_loop
        };
        let is_unknown =
            |open: &Rc<Object>| open.doubt.is_some_and(|doubt| doubt.cause != Cause::Undeclared);
        if matches!(length, Value::Unknown(_))
            || length.open().is_some_and(|open| is_unknown(open) || only_sizes(&open))
        {
            return Ok(None);
        }
        self.length(length).map(Some)
    }

    fn array_of(&self, element: TypeId, cells: Vec<Cell>) -> Value {
        let array =
            Object::new(Kind::Array, cells).of(element).copied_when(self.family == Family::C);
        // The rows of `float[,]` have a length in their type, and those of `float[][]` have none.
        if self.family == Family::CSharp
            && array.get(0).is_some_and(|row| {
                row.line == Line::NONE
                    && row.value.sequence().is_some_and(|row| row.kind.get() == Kind::Array)
            })
        {
            array.width.set(2);
        }
        array.value()
    }

    pub(super) fn buffer(&mut self, element: TypeId) -> Value {
        let buffer = Rc::new(Object::new(Kind::Open, Vec::new()).of(element));
        self.become_array(&buffer, Kind::Buffer);
        Value::Object(buffer)
    }

    /// Makes an array of something open.
    pub(super) fn become_array(&mut self, open: &Rc<Object>, kind: Kind) {
        // A pointer into a locked buffer is gone by the end, so the buffer is kept in sight.
        const MOST_KEPT: usize = 32;
        open.edit(Vec::clear);
        open.keys.take();
        open.kind.set(kind);
        if kind == Kind::Buffer && self.buffers.len() < MOST_KEPT {
            self.buffers.push(open.clone());
        }
    }

    pub(super) fn blanks(
        &mut self,
        element: TypeId,
        length: usize,
        is_zeroed: bool,
    ) -> Run<Vec<Cell>> {
        self.reserve(length)?;
        if element.numeric().is_some() {
            return Ok(vec![Cell::blank(self.made(element, is_zeroed)?, element); length]);
        }
        let has_length = matches!(self.program.type_of(element), Type::Array(_, Some(_)));
        let mut one = |_| {
            self.spend(1)?;
            let value = if has_length {
                self.made(element, is_zeroed)?
            } else {
                self.blank(element, is_zeroed)?
            };
            Ok(Cell::blank(value, element))
        };
        (0..length).map(&mut one).collect()
    }

    pub(super) fn construct(
        &mut self,
        of: TypeId,
        mut arguments: Vec<Arg>,
        in_braces: bool,
    ) -> Run<Value> {
        let program = self.program;
        match program.type_of(of) {
            Type::Reference(inner) => self.construct(*inner, arguments, in_braces),
            Type::Any if arguments.len() != 1 => Ok(self.braces(arguments)?.value()),
            Type::Any | Type::Number(_) | Type::Pointer(_) => match arguments.pop() {
                Some(only) => self.convert(only.cell.value, of),
                None => self.made(of, true),
            },
            Type::Array(element, length) => self.fill_array(*element, length.as_ref(), arguments),
            Type::List(element) => {
                let list = self.made(of, true)?;
                let items = if in_braces {
                    arguments.into_iter().map(|own| own.cell).collect()
                } else {
                    self.list_items(*element, &arguments)?
                };
                list.object().map_or(Ok(()), |list| self.append(list, items))?;
                Ok(list)
            }
            Type::Map(_) | Type::Set
                if arguments.is_empty()
                    || !in_braces && arguments[0].cell.value.object().is_none() =>
            {
                self.made(of, true)
            }
            Type::Map(_) | Type::Set => Ok(self.unknown(Symbol::NONE, Cause::Unsupported)),
            Type::Named(name) => match program.class_named(*name) {
                Some(class) => self.instantiate(class, arguments, true),
                None => self.construct_undeclared(*name, arguments, in_braces),
            },
        }
    }

    /// What `std::vector(…)` or `new List(…)` starts with.
    fn list_items(&mut self, element: TypeId, arguments: &[Arg]) -> Run<Vec<Cell>> {
        let Some(first) = arguments.first().map(Arg::value) else { return Ok(Vec::new()) };
        if first.array().is_some() {
            return self.range(first, arguments.get(1).map(Arg::value));
        }
        // In C# a number is only a capacity.
        if self.family == Family::CSharp
            && !matches!(first, Value::Unknown(_))
            && first.open().is_none_or(|open| open.element.get().numeric().is_some())
        {
            return Ok(Vec::new());
        }
        let length = self.length(first)?;
        match arguments.get(1) {
            Some(filler) => Ok(vec![filler.cell.clone(); length]),
            None => self.blanks(element, length, true),
        }
    }

    fn fill_array(
        &mut self,
        element: TypeId,
        length: Option<&Expr>,
        arguments: Vec<Arg>,
    ) -> Run<Value> {
        let mut items = Vec::from_iter(arguments.into_iter().map(|argument| argument.cell));
        if self.family == Family::CSharp
            && element != TypeId::ANY
            && length.is_none()
            && items.first().is_some_and(|first| matches!(first.value, Value::Number(_)))
            && element.numeric().is_none()
        {
            return Ok(self.unknown(Symbol::NONE, Cause::Unsupported));
        }
        // C lets the inner braces be left out, and `std::array` doubles the outer ones.
        if let [only] = &items[..]
            && let Some(inner) = only
                .value
                .of_kind(|kind| kind == Kind::Braces)
                .filter(|inner| inner.doubt.is_none())
            && length.is_some()
            && (element.numeric().is_some()
                || inner.cells().iter().all(|cell| cell.value.object().is_some())
                    && self.stated_length(length)? == Some(inner.len()))
        {
            let inner = inner.cells().clone();
            items = inner;
        }
        let is_flat =
            items.len() > 1 && items.iter().all(|item| matches!(item.value, Value::Number(_)));
        if is_flat && element.numeric().is_none() && element != TypeId::ANY {
            let blank = self.made(element, true)?;
            let Some(width) = blank.object().map(|own| own.len()).filter(|&width| width > 0) else {
                // The struct is not declared, so these stay numbers.
                return Ok(self.array_of(TypeId::ANY, items));
            };
            let group = |row: &[Cell]| Cell {
                value: Object::new(Kind::Braces, row.into()).value(),
                ..row[0].clone()
            };
            items = items.chunks(width).map(group).collect();
        }
        let mut cells =
            items.into_iter().map(|item| self.element(item, element)).collect::<Run<Vec<_>>>()?;
        if let Some(length) = self.stated_length(length)? {
            if cells.len() > length {
                return self
                    .fail(format!("this gives {} values to an array of {length}", cells.len()));
            }
            cells.extend(self.blanks(element, length - cells.len(), true)?);
        }
        Ok(self.array_of(element, cells))
    }

    pub(super) fn braces(&mut self, arguments: Vec<Arg>) -> Run<Object> {
        let braces = Object::new(Kind::Braces, Vec::with_capacity(arguments.len()))
            .copied_when(self.family.is_typed());
        for Arg { name, cell, .. } in arguments {
            let cell = self.element(cell, TypeId::ANY)?;
            if name == Symbol::NONE {
                braces.edit(|cells| cells.push(cell));
            } else {
                braces.add_field(name, cell);
            }
        }
        Ok(braces)
    }
}
