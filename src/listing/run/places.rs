//! Variables, and storing in them, in members and in patterns.

use std::rc::Rc;

use super::value::{Cause, Cell, Kind, Object, Place, Value};
use super::{Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::tree::{Binding, Expr, ExprKind, Type, TypeId, UseId};

impl Machine<'_> {
    #[inline]
    pub(super) fn variable(&mut self, id: UseId) -> Place {
        match self.program.bindings[id.0] {
            Binding::Local { out: 0, cell } => Place::new(&self.active.frame, cell as usize),
            Binding::Local { out, cell } => {
                let mut frame = self.active.frame.clone();
                for _ in 0..out {
                    let outer = frame.get(0).and_then(|first| first.value.object().cloned());
                    frame = outer.unwrap_or(frame);
                }
                Place::new(&frame, cell as usize)
            }
            Binding::Free(name) => match self.own_field(name) {
                Some(field) => field,
                None => Place::new(&self.globals, name.index()),
            },
        }
    }

    /// A field that a method names without `this`.
    #[inline]
    fn own_field(&self, name: Symbol) -> Option<Place> {
        let this = self.active.this.object().filter(|_| self.family.is_typed())?;
        Some(Place::new(this, this.find(name)?))
    }

    #[inline]
    pub(super) fn load(&mut self, id: UseId, name: Symbol) -> Run<Value> {
        // By far the commonest case, which needs no `Place`.
        if let Binding::Local { out: 0, cell } = self.program.bindings[id.0]
            && let Some(&Cell { value: Value::Number(number), line, .. }) =
                self.active.frame.cells().get(cell as usize)
        {
            self.feeds.add(line, self.now.line);
            return Ok(number.into());
        }
        let place = self.variable(id);
        let cell = place.cell();
        if !matches!(cell.value, Value::Void) {
            return Ok(self.read(cell));
        }
        if let Some(method) = self.own_methods(name).first() {
            return self.method_value(*method, self.active.this.clone());
        }
        Ok(self.global(name))
    }

    /// A global, which comes into being if nothing has touched it.
    pub(super) fn global(&mut self, name: Symbol) -> Value {
        let place = Place::new(&self.globals, name.index());
        let cell = place.cell();
        if !matches!(cell.value, Value::Void) {
            return self.read(cell);
        }
        let function = self.program.free_functions.get(&name).and_then(|all| all.first());
        let value = match (self.program.class_named(name), function) {
            (Some(class), _) => Value::Class(class),
            (None, Some(&function)) => self.closure(function),
            (None, None) => self.undefined(name, Symbol::NONE, self.doubt(name, Cause::Undeclared)),
        };
        place.object.set(place.index, Cell::blank(value.clone(), TypeId::ANY));
        value
    }

    /// The cell that an expression names, to be stored in.
    pub(super) fn place(&mut self, expr: &Expr) -> Run<Place> {
        self.steps += 1;
        match &expr.kind {
            ExprKind::Name(id, _) => Ok(self.variable(*id)),
            ExprKind::Member(base, name) => {
                let base = match self.lone_pointee(base)? {
                    Some(pointee) => pointee,
                    None => self.container(base)?,
                };
                self.member_place(&base, *name)
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (self.container(base)?, self.eval(index)?);
                self.element_place(&base, &index)
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.container(pointer)?;
                match pointer.of_kind(|kind| matches!(kind, Kind::Record(_))) {
                    Some(_) => Ok(Place::holding(pointer)),
                    None => self.pointee_place(&pointer),
                }
            }
            // Eigen's `points[i](0)`.
            ExprKind::Call { callee, arguments, .. }
                if matches!(callee.kind, ExprKind::Index(..)) && arguments.len() == 1 =>
            {
                let (base, index) = (self.container(callee)?, self.eval(&arguments[0].value)?);
                self.element_place(&base, &index)
            }
            _ => {
                let value = self.eval(expr)?;
                match value {
                    // A function has returned a reference.
                    Value::Object(_) => Ok(Place::holding(value)),
                    Value::Unknown(doubt) => self.need(doubt, "the place of this store"),
                    _ => self.refuse("a store in this cannot be run here"),
                }
            }
        }
    }

    /// In `shape->radius`, an undeclared pointer that never moves is at one object, and not into an
    /// array of them.
    fn lone_pointee(&mut self, base: &Expr) -> Run<Option<Value>> {
        let ExprKind::Deref(pointer) = &base.kind else { return Ok(None) };
        let ExprKind::Name(_, name) = pointer.kind else { return Ok(None) };
        let habits = self.names.habits(name);
        if habits.is_stepped || habits.is_indexed || habits.stores > 0 {
            return Ok(None);
        }
        let value = self.eval(pointer)?;
        Ok(value.open().is_some_and(|open| open.is_undeclared()).then_some(value))
    }

    /// The value that something is about to be stored in. One that is missing comes into being,
    /// since the code that would have made it is not in the text.
    pub(super) fn container(&mut self, expr: &Expr) -> Run<Value> {
        if !expr.is_place() {
            return self.eval(expr);
        }
        let (place, name) = (self.place(expr)?, expr.name().unwrap_or_default());
        let cell = place.cell();
        let doubt = match cell.value {
            Value::Void if matches!(expr.kind, ExprKind::Name(..)) => return self.eval(expr),
            Value::Void | Value::Null | Value::Undefined => self.doubt(name, Cause::Undeclared),
            // It may point into any array, which a store would then change unseen.
            Value::Unknown(doubt)
                if doubt.cause != Cause::Unwritten
                    && matches!(self.program.type_of(cell.of), Type::Pointer(_)) =>
            {
                return self.need(doubt, "this pointer");
            }
            Value::Unknown(doubt) => doubt,
            _ => {
                // What a call has locked goes by the name of the pointer that is walked through it.
                if cell.value.open().is_some() && matches!(expr.kind, ExprKind::Name(..)) {
                    self.give_name(&cell.value, name);
                }
                return Ok(cell.value);
            }
        };
        let element = match *self.program.type_of(cell.of) {
            Type::Pointer(element) | Type::Array(element, _) | Type::List(element) => element,
            _ => TypeId::ANY,
        };
        let is_element = !matches!(expr.kind, ExprKind::Name(..) | ExprKind::Member(..));
        let doubt = if is_element && doubt.cause == Cause::Undeclared {
            self.doubt(name, Cause::Unwritten)
        } else {
            doubt
        };
        let open = Object::open(name, Symbol::NONE, doubt).of(element);
        let open = open.copied_when(is_element && self.family == Family::C).value();
        self.note_store(&place);
        place.object.set(place.index, Cell::blank(open.clone(), cell.of));
        Ok(open)
    }

    #[inline]
    fn note_store(&mut self, place: &Place) {
        if place.object.kind.get() == Kind::Nowhere
            && let Some(outside) = self.outside.take()
        {
            self.overrun.get_or_insert(outside).stores += 1;
        }
    }

    /// Gives what was stored, which is of the cell's type.
    #[inline]
    pub(super) fn store(&mut self, place: &Place, value: Value) -> Run<Value> {
        let old = place.cell();
        let row = old
            .value
            .of_kind(|kind| kind == Kind::Numpy)
            .filter(|_| place.object.kind.get() == Kind::Numpy);
        if let Some(row) = row {
            self.fill_numpy(row, &value)?;
            return Ok(value);
        }
        let value = self.convert(value, old.of)?;
        self.note_store(place);
        place.object.set(place.index, Cell { of: old.of, ..self.stamped(value.clone()) });
        Ok(value)
    }

    /// An array keeps the first name that it is stored under.
    #[inline]
    pub(super) fn give_name(&self, value: &Value, name: Symbol) {
        if let Value::Object(object) | Value::Pointer(object, _) = value
            && object.name.get() == Symbol::NONE
        {
            object.name.set(name);
            object.named_on.set(self.now.line);
        }
    }

    pub(super) fn assign(&mut self, target: &Expr, value: &Expr) -> Run<Value> {
        // C# and JavaScript find the place before the value, as in `a[n++] = n`.
        if target.is_place() && matches!(self.family, Family::CSharp | Family::Script) {
            let place = self.place(target)?;
            let value = self.eval(value)?;
            return self.store_named(&place, target, value);
        }
        let value = self.eval(value)?;
        self.assign_value(target, value)
    }

    fn store_named(&mut self, place: &Place, target: &Expr, value: Value) -> Run<Value> {
        let stored = self.store(place, value)?;
        if let ExprKind::Name(_, name) | ExprKind::Member(_, name) = target.kind {
            self.give_name(&stored, name);
        }
        Ok(stored)
    }

    pub(super) fn assign_value(&mut self, target: &Expr, value: Value) -> Run<Value> {
        match &target.kind {
            ExprKind::List(targets) => self.destructure(targets, &value)?,
            ExprKind::Table(entries) => {
                for (key, target) in entries {
                    let ExprKind::Text(key) = key.kind else { continue };
                    let member = self.member(&value, key)?;
                    self.assign_value(target, member)?;
                }
            }
            ExprKind::Default(target, default) => {
                let is_left_open = value.open().is_some_and(|open| open.is_undeclared());
                let value = if is_left_open || matches!(value, Value::Undefined) {
                    let first = self.eval(default)?;
                    self.offered(target.name().unwrap_or_default(), default, first)
                } else {
                    value
                };
                return self.assign_value(target, value);
            }
            ExprKind::Spread(target) => return self.assign_value(target, value),
            ExprKind::Column(rows, nth) => {
                let (rows, nth) = (self.eval(rows)?, self.eval(nth)?);
                self.assign_column(&rows, &nth, &value)?;
            }
            ExprKind::Slice(base, bounds) => {
                let base = self.container(base)?;
                self.assign_slice(&base, bounds, &value)?;
            }
            _ => {
                let place = self.place(target)?;
                return self.store_named(&place, target, value);
            }
        }
        Ok(value)
    }

    fn destructure(&mut self, targets: &[Expr], value: &Value) -> Run<()> {
        let mut items = match value {
            Value::Unknown(_) => vec![self.stamped(value.clone()); targets.len()],
            Value::Object(open) if open.kind.get() == Kind::Open => (0..targets.len())
                .map(|nth| self.component(open, nth))
                .map(|own| Cell::blank(own, TypeId::ANY))
                .collect(),
            Value::Object(object) => object.cells().clone(),
            _ => return self.fail("this takes apart something that has no parts"),
        };
        self.spend(items.len())?;
        let rest = targets.iter().position(|target| matches!(target.kind, ExprKind::Spread(_)));
        if let Some(rest) = rest.filter(|_| items.len() + 1 >= targets.len()) {
            let gathered = items.drain(rest..items.len() + 1 + rest - targets.len()).collect();
            items.insert(rest, self.stamped(Value::list(gathered)));
        }
        if items.len() != targets.len() && self.family != Family::Script {
            return self.fail(format!(
                "this gives {} values to {} names",
                items.len(),
                targets.len()
            ));
        }
        let mut items = items.into_iter();
        for target in targets {
            let item = items.next().map(|item| self.read(item)).unwrap_or_default();
            self.assign_value(target, item)?;
        }
        Ok(())
    }

    /// Starts a variable afresh, whatever it was or referred to.
    #[inline]
    pub(super) fn bind(&mut self, target: &Expr, cell: Cell) -> Run<()> {
        let ExprKind::Name(id, name) = target.kind else {
            return self.assign_value(target, cell.value).map(drop);
        };
        self.give_name(&cell.value, name);
        match self.program.bindings[id.0] {
            Binding::Local { out: 0, cell: index } => self.active.frame.set(index as usize, cell),
            Binding::Free(global) => self.globals.set(global.index(), cell),
            Binding::Local { .. } => _ = self.assign_value(target, cell.value)?,
        }
        Ok(())
    }

    pub(super) fn is_reference(&self, of: TypeId) -> bool {
        matches!(self.program.type_of(of), Type::Reference(_))
    }

    pub(super) fn alias(&self, Place { object, index }: Place) -> Cell {
        self.stamped(Value::Alias(object, index as u32))
    }

    /// The place of something that a reference is bound to, which may only be read.
    pub(super) fn referent(&mut self, expr: &Expr) -> Run<Place> {
        let place = self.place(expr)?;
        let cell = place.cell();
        self.feeds.add(cell.line, self.now.line);
        if let (Some(_), ExprKind::Name(_, name)) = (cell.value.open(), &expr.kind) {
            self.give_name(&cell.value, *name);
        }
        if matches!(cell.value, Value::Void) {
            let value = self.eval(expr)?;
            if matches!(place.cell().value, Value::Void) {
                return Ok(Place::holding(value));
            }
        }
        Ok(place)
    }

    pub(super) fn address(&mut self, expr: &Expr) -> Run<Value> {
        if let ExprKind::Index(base, index) = &expr.kind {
            let base = self.container(base)?;
            if let Some(open) =
                base.open().filter(|open| self.names.habits(open.name.get()).is_filled)
            {
                self.become_array(open, Kind::Buffer);
            }
            let index = self.eval(index)?;
            return match base.array() {
                Some((array, at)) => self.advanced(&array, at, &index),
                None => Ok(self.unknown(expr.name().unwrap_or_default(), Cause::Outside)),
            };
        }
        let place =
            if expr.is_place() { self.referent(expr)? } else { Place::holding(self.eval(expr)?) };
        Ok(Value::Pointer(place.object, place.index as i32))
    }

    pub(super) fn advanced(&mut self, array: &Rc<Object>, at: i32, by: &Value) -> Run<Value> {
        let to = self.count(by, "this pointer")?.saturating_add(at.into());
        Ok(Value::Pointer(array.clone(), to.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
    }
}
