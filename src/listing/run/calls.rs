//! Calls: finding what is called, and running the text's own functions.

use std::rc::Rc;

use super::builtins::Call;
use super::statements::Flow;
use super::value::{Cause, Cell, Closure, Kind, Object, Place, Value};
use super::{Activation, MOST_CALLS_DEEP, Machine, Run};
use crate::error::ErrorKind;
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::tree::*;

#[derive(Clone)]
pub struct Arg {
    /// Of a keyword argument, else `Symbol::NONE`.
    pub name: Symbol,
    pub cell: Cell,
    /// Where it came from, if a reference may be bound to it.
    pub place: Option<Place>,
}

impl Arg {
    pub fn of(cell: Cell) -> Self {
        Self { name: Symbol::NONE, cell, place: None }
    }

    pub fn all_of(braces: &Object) -> Vec<Self> {
        let keys = braces.keys.borrow();
        let named = |(nth, cell): (usize, &Cell)| Self {
            name: keys.get(nth).copied().unwrap_or_default(),
            ..Self::of(cell.clone())
        };
        braces.cells().iter().enumerate().map(named).collect()
    }

    pub fn value(&self) -> &Value {
        &self.cell.value
    }
}

impl<'p> Machine<'p> {
    /// `overloads` are the functions that they may be for.
    pub(super) fn arguments(
        &mut self,
        arguments: &[Argument],
        overloads: &[FunctionId],
    ) -> Run<Vec<Arg>> {
        let mut values = Vec::with_capacity(arguments.len());
        let wants_places = std::mem::take(&mut self.wants_places);
        for (nth, Argument { name, value }) in arguments.iter().enumerate() {
            let takes_reference = |&function: &FunctionId| {
                self.program
                    .function(function)
                    .formals
                    .get(nth)
                    .is_some_and(|formal| self.is_reference(formal.of))
            };
            if self.family == Family::C
                && value.is_place()
                && (wants_places || overloads.iter().any(takes_reference))
            {
                let place = self.referent(value)?;
                values.push(Arg {
                    name: *name,
                    cell: self.stamped(place.cell().value),
                    place: Some(place),
                });
            } else {
                self.spread(value, |cell| values.push(Arg { name: *name, cell, place: None }))?;
            }
        }
        Ok(values)
    }

    /// The methods that a bare name means in the class whose method is running.
    pub(super) fn own_methods(&self, name: Symbol) -> Vec<FunctionId> {
        if !self.family.is_typed() {
            return Vec::new();
        }
        let mut outwards = std::iter::successors(Some(self.active.function), |&own| {
            self.program.function(own).within
        });
        let lexical = outwards.find_map(|own| self.program.function(own).class);
        let classes = self.active.this.class().into_iter().chain(lexical);
        let mut found = classes.map(|class| self.program.methods(class, name));
        found.find(|methods| !methods.is_empty()).unwrap_or_default()
    }

    /// `is_statement` says that its result is not used, so it is made for its effect.
    pub(super) fn call(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        is_new: bool,
        is_statement: bool,
    ) -> Run<Value> {
        let program = self.program;
        let call = |name: Symbol, receiver: Value, arguments: Vec<Arg>| {
            let owner = receiver.open().map(|open| open.name.get()).unwrap_or_default();
            Call::new(&program.names, name, owner, receiver, arguments, is_new, is_statement)
        };
        match &callee.kind {
            ExprKind::Name(id, name) if matches!(program.bindings[id.0], Binding::Free(_)) => {
                let methods = self.own_methods(*name);
                let functions = program.free_functions.get(name).map_or(&[][..], Vec::as_slice);
                let overloads = if methods.is_empty() { functions } else { &methods };
                let is_variable = !matches!(self.variable(*id).cell().value, Value::Void);
                if overloads.is_empty() && (is_variable || program.class_named(*name).is_some()) {
                    return self.call_expression(callee, arguments, is_new, is_statement);
                }
                self.wants_places = self.names.key(*name) == "swap";
                let arguments = self.arguments(arguments, overloads)?;
                match self.overload(overloads, &arguments) {
                    Some(function) => {
                        self.invoke_method(function, self.active.this.clone(), arguments)
                    }
                    None => self.builtin(call(*name, Value::Undefined, arguments)),
                }
            }
            ExprKind::Member(base, name) => {
                let mut receiver = self.eval(base)?;
                if receiver.is_missing() && base.is_place() {
                    receiver = self.container(base)?;
                }
                let overloads = self.overloads_of(base, &receiver, *name);
                let field = receiver.object().and_then(|object| object.get(object.find(*name)?));
                let is_static = matches!(receiver, Value::Class(_) | Value::Function(_))
                    && overloads.is_empty();
                let held = if is_static { self.globals.get(name.index()) } else { field };
                self.wants_places = self.names.key(*name) == "swap";
                let arguments = self.arguments(arguments, &overloads)?;
                if let Some(method) = self.overload(&overloads, &arguments) {
                    let is_scoped = matches!(receiver, Value::Class(_)) && self.family == Family::C;
                    return self.invoke_method(
                        method,
                        if is_scoped { self.active.this.clone() } else { receiver },
                        arguments,
                    );
                }
                match held.map(|cell| cell.value) {
                    Some(value @ (Value::Function(_) | Value::Class(_))) => {
                        self.call_value(&value, receiver, arguments, is_new)
                    }
                    _ if program.class_named(*name).is_some() && receiver.open().is_some() => {
                        let class = self.global(*name);
                        self.call_value(&class, Value::Undefined, arguments, true)
                    }
                    _ => self.builtin(call(*name, receiver, arguments)),
                }
            }
            _ => self.call_expression(callee, arguments, is_new, is_statement),
        }
    }

    fn overloads_of(&self, base: &Expr, receiver: &Value, name: Symbol) -> Vec<FunctionId> {
        let program = self.program;
        let class = match (&base.kind, receiver) {
            (ExprKind::Super, _) => program
                .function(self.active.function)
                .class
                .and_then(|own| program.class_named(program.class(own).base)),
            (_, Value::Class(class)) => Some(*class),
            (_, Value::Object(object)) => match object.kind.get() {
                Kind::Record(class) => class,
                // One of the text's own namespaces.
                Kind::Open
                    if self.family == Family::C
                        && object.owner == Symbol::NONE
                        && !self.is_library(object.name.get()) =>
                {
                    return program.free_functions.get(&name).cloned().unwrap_or_default();
                }
                // What the text has added to `Array.prototype`.
                Kind::Open | Kind::List if self.family == Family::Script => {
                    self.names.find("Array").and_then(|name| program.class_named(name))
                }
                _ => None,
            },
            _ => None,
        };
        class.map(|class| program.methods(class, name)).unwrap_or_default()
    }

    fn call_expression(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        is_new: bool,
        is_statement: bool,
    ) -> Run<Value> {
        let function = self.eval(callee)?;
        let own =
            if let Value::Function(closure) = &function { Some(closure.function) } else { None };
        let arguments = self.arguments(arguments, own.as_slice())?;
        if let Some(open) = function.open() {
            return self.call_open(open, arguments, is_new, is_statement);
        }
        self.call_value(&function, Value::Undefined, arguments, is_new)
    }

    /// As after `const sin = Math.sin`, it goes by the name that it had.
    fn call_open(
        &mut self,
        open: &Object,
        arguments: Vec<Arg>,
        is_new: bool,
        is_statement: bool,
    ) -> Run<Value> {
        let (name, owner, receiver) = (open.name.get(), open.owner, Value::Undefined);
        let call = Call::new(self.names, name, owner, receiver, arguments, is_new, is_statement);
        self.builtin(call)
    }

    pub(super) fn call_value(
        &mut self,
        function: &Value,
        receiver: Value,
        arguments: Vec<Arg>,
        is_new: bool,
    ) -> Run<Value> {
        match function {
            Value::Class(class) => self.instantiate(*class, arguments, true),
            Value::Function(closure) if is_new => {
                let class = self.program.class_named(self.program.function(closure.function).name);
                let this = Object::new(Kind::Record(class), Vec::new()).value();
                let returned =
                    self.invoke(closure.function, closure.frame.clone(), this.clone(), arguments)?;
                Ok(if returned.object().is_some() { returned } else { this })
            }
            Value::Function(closure) => {
                let this = if closure.this.is_missing() { receiver } else { closure.this.clone() };
                self.invoke(closure.function, closure.frame.clone(), this, arguments)
            }
            Value::Object(open) if open.kind.get() == Kind::Open => {
                self.call_open(open, arguments, is_new, false)
            }
            Value::Object(own)
                if own.kind.get().is_sequence()
                    && self.family == Family::C
                    && arguments.len() == 1 =>
            {
                self.element_value(function, arguments[0].value(), false)
            }
            Value::Unknown(_) => Ok(function.clone()),
            _ => self.refuse("this calls something that is not a function"),
        }
    }

    /// Calls a function that a built-in was given.
    pub(super) fn apply(
        &mut self,
        function: &Value,
        values: impl IntoIterator<Item = Value>,
    ) -> Run<Value> {
        let mut arguments =
            Vec::from_iter(values.into_iter().map(|value| Arg::of(self.stamped(value))));
        match function {
            Value::Function(closure) => {
                let formals = &self.program.function(closure.function).formals;
                if !formals.iter().any(|formal| matches!(formal.target.kind, ExprKind::Spread(_))) {
                    arguments.truncate(formals.len());
                }
            }
            _ if self.family == Family::Script => arguments.truncate(1),
            _ => {}
        }
        self.loops += 1;
        let result = self.call_value(function, Value::Undefined, arguments, false)?;
        self.loops -= 1;
        Ok(result)
    }

    /// The one that suits the arguments best.
    pub(super) fn overload(
        &self,
        functions: &[FunctionId],
        arguments: &[Arg],
    ) -> Option<FunctionId> {
        if !self.family.is_typed() {
            return functions.last().copied();
        }
        let fit = |&id: &FunctionId| {
            let formals = &self.program.function(id).formals;
            let takes_rest =
                formals.last().is_some_and(|last| matches!(last.target.kind, ExprKind::Spread(_)));
            // C++ gives the defaults in a declaration, which may not be in the text.
            let needed = formals.iter().filter(|formal| formal.default.is_none()).count();
            let lacks = needed.saturating_sub(arguments.len() + usize::from(takes_rest));
            if arguments.len() > formals.len() && !takes_rest
                || lacks > 0
                    && (functions.len() > 1
                        || arguments.is_empty()
                            && self.program.function(id).name == Symbol::CONSTRUCTOR)
            {
                return None;
            }
            let misfits = formals
                .iter()
                .zip(arguments)
                .map(|(formal, argument)| self.misfit(formal.of, argument.value()));
            Some((misfits.sum::<usize>(), id.0))
        };
        functions.iter().filter_map(fit).min().map(|(_, id)| FunctionId(id))
    }

    fn misfit(&self, of: TypeId, value: &Value) -> usize {
        const WRONG_KIND: usize = 10;
        let kind = value.object().map(|object| object.kind.get());
        match (self.program.type_of(of), value) {
            (Type::Reference(inner), _) => self.misfit(*inner, value),
            (Type::Number(wanted), Value::Number(number)) => {
                usize::from(*wanted != number.numeric())
                    + 2 * usize::from(wanted.is_real() != number.numeric().is_real())
            }
            (Type::Any, _) | (_, Value::Unknown(_)) => 0,
            _ if kind == Some(Kind::Open) => 0,
            (Type::Number(_), _) | (_, Value::Number(_)) => WRONG_KIND,
            (Type::Named(name), Value::Object(object)) => {
                match (self.program.class_named(*name), self.vector_type(*name)) {
                    (Some(class), _) => usize::from(kind != Some(Kind::Record(Some(class)))),
                    (None, Some((width, _))) => {
                        usize::from(kind != Some(Kind::Vector) || object.len() != width)
                    }
                    (None, None) => usize::from(
                        kind.is_some_and(|kind| kind.is_array() || kind == Kind::Vector),
                    ),
                }
            }
            (Type::List(_) | Type::Array(..) | Type::Pointer(_), _) => {
                usize::from(kind.is_some_and(|kind| !kind.is_array()))
            }
            _ => 0,
        }
    }

    /// A method as a value, or what it gives if it is a getter.
    pub(super) fn method_value(&mut self, function: FunctionId, this: Value) -> Run<Value> {
        if self.program.function(function).role == Role::Getter {
            return self.invoke_method(function, this, Vec::new());
        }
        Ok(Value::Function(Rc::new(Closure { function, frame: self.home(function), this })))
    }

    fn home(&self, function: FunctionId) -> Rc<Object> {
        let top = self.callers.first().unwrap_or(&self.active);
        self.homes[function.0].clone().unwrap_or_else(|| top.frame.clone())
    }

    pub(super) fn invoke_method(
        &mut self,
        function: FunctionId,
        this: Value,
        arguments: Vec<Arg>,
    ) -> Run<Value> {
        self.invoke(function, self.home(function), this, arguments)
    }

    fn invoke(
        &mut self,
        id: FunctionId,
        outer: Rc<Object>,
        this: Value,
        mut arguments: Vec<Arg>,
    ) -> Run<Value> {
        let function = self.program.function(id);
        if self.callers.len() >= MOST_CALLS_DEEP {
            return self.stop(
                ErrorKind::TooLarge,
                format!("calls nest more than {MOST_CALLS_DEEP} deep here, which is the limit"),
            );
        }
        let takes_self = self.family == Family::Python
            && matches!(function.role, Role::TakesSelf | Role::Getter);
        // In `Base.__init__(self)` the object is already there.
        if takes_self && !(matches!(this, Value::Class(_)) && function.name == Symbol::CONSTRUCTOR)
        {
            arguments.insert(0, Arg::of(self.stamped(this.clone())));
        }
        let mut cells = vec![Cell::blank(Value::Undefined, TypeId::ANY); function.locals.len()];
        self.spend(cells.len())?;
        cells[0].value = Value::Object(outer);
        let frame = Rc::new(Object::new(Kind::Frame, cells));
        if self.callers.is_empty() && self.entry_frame.as_ref().is_some_and(|entry| entry.0 == id) {
            self.entry_frame = Some((id, frame.clone()));
        }
        self.has_run[id.0] = true;
        let (now, nesting) = (self.now, std::mem::take(&mut self.nesting));
        let caller = std::mem::replace(&mut self.active, Activation { function: id, frame, this });
        self.callers.push(caller);
        self.bind_arguments(function, arguments)?;
        let flow = self.execute_all(&function.body)?;
        self.active = self.callers.pop().expect("it was pushed above");
        // What a function returns comes from its `return`.
        self.feeds.add(self.now.line, now.line);
        (self.now, self.nesting) = (now, nesting);
        match flow {
            Flow::Return(value) => self.convert(value, function.returns.unwrap_or(TypeId::ANY)),
            _ => Ok(Value::Undefined),
        }
    }

    fn bind_arguments(&mut self, function: &Function, arguments: Vec<Arg>) -> Run<()> {
        let (mut named, unnamed): (Vec<Arg>, Vec<Arg>) =
            arguments.into_iter().partition(|own| own.name != Symbol::NONE);
        let mut unnamed = unnamed.into_iter();
        for formal in &function.formals {
            if let ExprKind::Spread(target) = &formal.target.kind {
                let mut rest = Vec::from_iter(unnamed.by_ref().map(|own| own.cell));
                let is_whole = self.family == Family::CSharp
                    && rest.len() == 1
                    && rest[0].value.of_kind(Kind::is_array).is_some();
                let cell = if is_whole { rest.remove(0) } else { self.stamped(Value::list(rest)) };
                self.bind(target, cell)?;
                continue;
            }
            let by_name = named.iter().position(|own| Some(own.name) == formal.target.name());
            let argument = by_name.map(|nth| named.remove(nth)).or_else(|| unnamed.next());
            let cell = match argument.filter(|own| !matches!(own.value(), Value::Undefined)) {
                Some(Arg { place: Some(place), .. }) if self.is_reference(formal.of) => {
                    self.alias(place)
                }
                // C#'s `ref` and `out`.
                Some(Arg { cell: Cell { value: Value::Pointer(object, at), .. }, .. })
                    if self.family == Family::CSharp && self.is_reference(formal.of) =>
                {
                    self.alias(Place::new(&object, at as usize))
                }
                Some(argument) => self.element(argument.cell, formal.of)?,
                None => {
                    let cell = self.absent_argument(formal)?;
                    self.element(cell, formal.of)?
                }
            };
            self.bind(&formal.target, cell)?;
        }
        Ok(())
    }

    /// Two functions that are run for the user get one object where they take it by one name.
    fn earlier_argument(&self, name: Symbol) -> Option<Value> {
        let (_, value) = self.entry_arguments.iter().find(|(known, _)| *known == name)?;
        value.object().is_some_and(|own| own.len() > 0).then(|| value.clone())
    }

    fn absent_argument(&mut self, formal: &Formal) -> Run<Cell> {
        let name = formal.target.name().unwrap_or_default();
        let is_entry = self.callers.len() == 1 && self.is_entering;
        let is_options = |default: &Expr| {
            matches!(&default.kind, ExprKind::Table(entries) if entries.is_empty())
                && self.family == Family::Script
        };
        if let Some(default) =
            formal.default.as_ref().filter(|default| !(is_entry && is_options(default)))
        {
            let cell = self.operand(default)?;
            let value = if is_entry { self.offered(name, default, cell.value) } else { cell.value };
            return Ok(Cell { value, ..cell });
        }
        let value = match self.family {
            Family::Script if !is_entry => Value::Undefined,
            Family::Python if !is_entry => {
                return self.fail(format!("this call gives no {}", self.quoted(name)));
            }
            _ if !is_entry => self.unknown(name, Cause::Outside),
            _ => match self.earlier_argument(name) {
                Some(value) => value,
                None => {
                    let value =
                        self.undefined_of(name, formal.annotated.map_or(formal.of, TypeId::of))?;
                    self.entry_arguments.push((name, value.clone()));
                    value
                }
            },
        };
        Ok(Cell::blank(value, TypeId::ANY))
    }
}
