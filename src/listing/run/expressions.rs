//! Evaluating expressions.

use std::rc::Rc;

use super::calls::Arg;
use super::value::{Cause, Cell, Closure, Doubt, Kind, Object, Value};
use super::{Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::tree::*;

impl Machine<'_> {
    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr) -> Run<Value> {
        self.steps += 1;
        match &expr.kind {
            ExprKind::Number(number) => Ok((*number).into()),
            ExprKind::Name(id, name) => self.load(*id, *name),
            _ => self.eval_compound(expr),
        }
    }

    fn eval_compound(&mut self, expr: &Expr) -> Run<Value> {
        match &expr.kind {
            ExprKind::Binary(operator, a, b) => {
                let (left, right) = (self.eval(a)?, self.eval(b)?);
                let right = self.fitted_literal(&left, b, right);
                self.binary(*operator, left, right)
            }
            ExprKind::Member(base, name) => {
                let base = self.eval(base)?;
                self.member(&base, *name)
            }
            ExprKind::Index(base, index) => {
                let (base, nth) = (self.eval(base)?, self.eval(index)?);
                self.element_value(&base, &nth, matches!(index.kind, ExprKind::Number(_)))
            }
            ExprKind::Assign(target, value) => self.assign(target, value),
            ExprKind::Update { target, operator, by, gives_old } => {
                self.update(target, *operator, by, *gives_old)
            }
            ExprKind::Call { callee, arguments, is_new } => {
                self.call(callee, arguments, *is_new, false)
            }
            ExprKind::Cast(of, value) => {
                let value = self.eval(value)?;
                self.cast(value, *of)
            }
            ExprKind::Unary(operator, operand) => {
                let operand = self.eval(operand)?;
                self.unary(*operator, operand)
            }
            _ => self.eval_rare(expr),
        }
    }

    /// Apart, so that the common cases have a small frame.
    #[inline(never)]
    fn eval_rare(&mut self, expr: &Expr) -> Run<Value> {
        Ok(match &expr.kind {
            ExprKind::Tunable(name, number, tuning) => {
                self.tuned(*name, *number, *tuning, expr.line).into()
            }
            ExprKind::Text(text) => {
                self.graphics.mention_text(self.names.text(*text));
                Value::text(self.names.text(*text))
            }
            ExprKind::Null => Value::Null,
            ExprKind::Undefined => Value::Undefined,
            ExprKind::This | ExprKind::Super => self.this(),
            ExprKind::Slice(base, bounds) => {
                let base = self.eval(base)?;
                self.slice(&base, bounds)?
            }
            ExprKind::Column(rows, nth) => {
                let (rows, nth) = (self.eval(rows)?, self.eval(nth)?);
                self.column(&rows, &nth)?
            }
            ExprKind::Deref(pointer) => match self.eval(pointer)? {
                Value::Object(own) if matches!(own.kind.get(), Kind::Open | Kind::Record(_)) => {
                    Value::Object(own)
                }
                pointer => self.pointee(&pointer)?,
            },
            ExprKind::Address(operand) => self.address(operand)?,
            ExprKind::Logical(logic, a, b) => self.logical(*logic, a, b)?,
            ExprKind::In(item, holder) => {
                let (item, holder) = (self.eval(item)?, self.eval(holder)?);
                self.contains(&holder, &item)?
            }
            ExprKind::Conditional(parts) => self.conditional(parts)?,
            ExprKind::Sequence(parts) => {
                parts.iter().try_fold(Value::Undefined, |_, part| self.eval(part))?
            }
            ExprKind::Construct { of, arguments, initialisers } => {
                self.eval_construct(*of, arguments, initialisers)?
            }
            ExprKind::NewArray(of) => {
                let array = self.made(*of, self.family == Family::CSharp)?;
                array
                    .array()
                    .filter(|_| self.family == Family::C)
                    .map_or(array, |(array, at)| Value::Pointer(array, at))
            }
            ExprKind::SizeOfType(of) => {
                let size = self.size_of_type(*of)?;
                self.size(size)
            }
            ExprKind::SizeOf(operand) => self.eval_size_of(operand)?,
            ExprKind::List(items) => {
                let mut cells = Vec::with_capacity(items.len());
                for item in items {
                    self.spread(item, |cell| cells.push(Cell { of: TypeId::ANY, ..cell }))?;
                }
                Value::list(cells)
            }
            ExprKind::Braces(items) => {
                let items = self.arguments(items, &[])?;
                self.braces(items)?.value()
            }
            ExprKind::Table(entries) => self.table(entries)?,
            ExprKind::Comprehension(loops) => {
                let (list, now) = (Rc::new(Object::new(Kind::List, Vec::new())), self.now);
                self.collecting.push(list.clone());
                self.execute(loops)?;
                self.collecting.pop();
                self.now = now;
                Value::Object(list)
            }
            ExprKind::Function(function) => self.closure(*function),
            ExprKind::Class(class) => {
                for method in &self.program.class(*class).methods {
                    self.closure(*method);
                }
                Value::Class(*class)
            }
            ExprKind::Unsupported(what) => {
                Value::Unknown(Doubt { name: *what, line: expr.line, cause: Cause::Unsupported })
            }
            _ => self.unknown(Symbol::NONE, Cause::Unsupported),
        })
    }

    /// A fragment that says `this` outside any class is from a method.
    fn this(&mut self) -> Value {
        if self.active.this.is_missing() {
            if self.instance.is_missing() {
                self.instance = Object::open(
                    Symbol::NONE,
                    Symbol::NONE,
                    self.doubt(Symbol::NONE, Cause::Undeclared),
                )
                .value();
            }
            self.active.this = self.instance.clone();
        }
        self.active.this.clone()
    }

    /// In C#, `uint + int` is a `long`, but a literal takes the other's type.
    #[inline]
    fn fitted_literal(&self, left: &Value, expr: &Expr, right: Value) -> Value {
        match (left, &expr.kind) {
            (
                Value::Number(Num::Int(_, Numeric::U32)),
                &ExprKind::Number(literal @ Num::Int(0.., Numeric::I32)),
            ) => literal.to(Numeric::U32).into(),
            _ => right,
        }
    }

    /// A value with the line that it stands on, which in a long statement is not the first.
    #[inline]
    pub(super) fn operand(&mut self, expr: &Expr) -> Run<Cell> {
        let outer = self.now.line;
        self.now.line = expr.line;
        let cell = self.eval(expr).map(|value| self.stamped(value))?;
        self.now.line = outer;
        Ok(cell)
    }

    pub(super) fn spread(&mut self, expr: &Expr, mut take: impl FnMut(Cell)) -> Run<()> {
        let ExprKind::Spread(items) = &expr.kind else {
            take(self.operand(expr)?);
            return Ok(());
        };
        let items = self.eval(items)?;
        for item in self.items(&items)? {
            take(self.passed_on(item));
        }
        Ok(())
    }

    /// An element that the present statement moves from a short list into another.
    pub(super) fn passed_on(&mut self, item: Cell) -> Cell {
        if self.loops == 0 {
            return item;
        }
        self.feeds.add(item.line, self.now.line);
        self.stamped(item.value)
    }

    fn update(
        &mut self,
        target: &Expr,
        operator: Operator,
        by: &Expr,
        gives_old: bool,
    ) -> Run<Value> {
        if !target.is_place() {
            let (old, by) = (self.eval(target)?, self.eval(by)?);
            let new = self.binary(operator, old, by)?;
            return self.assign_value(target, new);
        }
        let place = self.referent(target)?;
        let (old, amount) = (place.cell().value, self.eval(by)?);
        let is_extended = self.family == Family::Python && operator == Operator::Add;
        if let Some(open) = old
            .open()
            .filter(|_| is_extended && amount.of_kind(|kind| kind == Kind::List).is_some())
        {
            self.become_array(open, Kind::List);
        }
        if let Some(list) = old.of_kind(|kind| kind == Kind::List).filter(|_| is_extended) {
            self.extend(list, &amount)?;
            return Ok(old);
        }
        if let Some(method) = self.operator_method(&old, operator, "=") {
            self.invoke_method(method, old.clone(), vec![Arg::of(self.stamped(amount))])?;
            return Ok(old);
        }
        let amount = self.fitted_literal(&old, by, amount);
        let new = self.binary(operator, old.clone(), amount)?;
        // numpy changes the array itself, which others may hold.
        if let Some(array) = old.of_kind(|kind| kind == Kind::Numpy) {
            self.fill_numpy(array, &new)?;
            return Ok(old);
        }
        let stored = self.store(&place, new)?;
        Ok(if gives_old { old } else { stored })
    }

    fn cast(&mut self, value: Value, of: TypeId) -> Run<Value> {
        // `(float)n` says what `n` is not.
        let value = match value.open().filter(|open| open.is_undeclared()) {
            Some(open) if of.numeric().is_some() && open.owner == Symbol::NONE => {
                self.settle(open, None, None)
            }
            _ => value,
        };
        self.convert(value, of)
    }

    fn size(&self, bytes: usize) -> Value {
        Num::Int(bytes as i64, if self.family == Family::C { Numeric::U64 } else { Numeric::I32 })
            .into()
    }

    fn eval_size_of(&mut self, operand: &Expr) -> Run<Value> {
        if let ExprKind::Index(array, _) | ExprKind::Deref(array) = &operand.kind {
            let array = self.eval(array)?;
            return match array.array() {
                Some((array, _)) => self.element_size(&array).map(|size| self.size(size)),
                None => Ok(self.unknown(operand.name().unwrap_or_default(), Cause::Outside)),
            };
        }
        let value = self.eval(operand)?;
        if let Some(open) = value.open().filter(|open| open.len() == 0) {
            let name = open.name.get();
            let is_named = |of: &Type| matches!(of, Type::Named(own) if *own == name);
            let size = match (self.vector_type(name), self.program.types.iter().any(is_named)) {
                (Some((width, numeric)), _) => width * numeric.bytes(),
                (None, true) => self.size_of(&value)?,
                (None, false) => return Ok(self.unknown(name, Cause::Outside)),
            };
            return Ok(self.size(size));
        }
        self.size_of(&value).map(|size| self.size(size))
    }

    fn logical(&mut self, logic: Logic, a: &Expr, b: &Expr) -> Run<Value> {
        let left = self.eval(a)?;
        // `size || 1` and `size ?? 1` give an unknown its first value.
        if let Some(open) = left.open().filter(|own| own.is_undeclared())
            && logic != Logic::And
            && !self.family.is_typed()
        {
            match self.eval(b)? {
                Value::Number(first)
                    if !matches!(b.kind, ExprKind::Binary(..) | ExprKind::Unary(Unary::Not, _))
                        || first.numeric() != Numeric::Bool =>
                {
                    let settled = self.settle_at(open, first);
                    let is_kept = logic == Logic::Coalesce || self.truth(&settled) != Ok(false);
                    return Ok(if is_kept { settled } else { first.into() });
                }
                Value::Object(list) if list.kind.get().is_sequence() || list.len() > 0 => {
                    return Ok(Value::Object(list));
                }
                Value::Object(_) => return Ok(left),
                right if self.truth(&left) == Ok(false) => return Ok(right),
                _ => return Ok(left),
            }
        }
        let decides = match logic {
            Logic::Coalesce => !left.is_missing(),
            Logic::And | Logic::Or => match self.truth(&left) {
                Ok(truth) => truth == (logic == Logic::Or),
                Err(doubt) => return Ok(Value::Unknown(doubt)),
            },
        };
        let result = if decides { left } else { self.eval(b)? };
        if logic == Logic::Coalesce || !self.family.is_typed() {
            return Ok(result);
        }
        Ok(self.truth(&result).map_or_else(Value::Unknown, Value::truth))
    }

    /// Makes a parameter of something open, with the default that the text gives it.
    fn settle_at(&mut self, open: &Rc<Object>, first: Num) -> Value {
        let used_as = Some(first.numeric()).filter(|&own| own == Numeric::Bool);
        self.settle(open, used_as, Some(first))
    }

    fn conditional(&mut self, [condition, yes, no]: &[Expr; 3]) -> Run<Value> {
        let condition = self.eval(condition)?;
        let (taken, other) = match self.truth(&condition) {
            Ok(true) => (yes, no),
            Ok(false) => (no, yes),
            Err(doubt) => return Ok(Value::Unknown(doubt)),
        };
        let value = self.eval(taken)?;
        // The result has the common type of both sides, as in `(flip ? 1 : 0.5f) / 2`.
        match (&value, self.static_numeric(other)) {
            (Value::Number(number), Some(numeric))
                if self.family.is_typed() && numeric != number.numeric() =>
            {
                Ok(number.to(Num::common(number.numeric(), numeric, Family::C)).into())
            }
            // As in `rows !== undefined ? rows : 8`.
            (Value::Object(open), _)
                if open.kind.get() == Kind::Open && !self.family.is_typed() =>
            {
                match other.kind {
                    ExprKind::Number(first) => Ok(self.settle_at(open, first)),
                    _ => Ok(value),
                }
            }
            _ => Ok(value),
        }
    }

    /// The type of an expression that is not run, where that is plain.
    fn static_numeric(&mut self, expr: &Expr) -> Option<Numeric> {
        match &expr.kind {
            _ if !self.family.is_typed() => None,
            ExprKind::Number(number) => Some(number.numeric()),
            ExprKind::Cast(of, _) | ExprKind::Construct { of, .. } => of.numeric(),
            ExprKind::Name(id, _) => self.variable(*id).cell().of.numeric(),
            ExprKind::Unary(Unary::Negate, operand) => self.static_numeric(operand),
            ExprKind::Binary(
                Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide,
                a,
                b,
            ) => self.static_numeric(a).max(self.static_numeric(b)),
            _ => None,
        }
    }

    fn eval_construct(
        &mut self,
        of: TypeId,
        arguments: &[Argument],
        initialisers: &[Argument],
    ) -> Run<Value> {
        let (mut arguments, initialisers) =
            (self.arguments(arguments, &[])?, self.arguments(initialisers, &[])?);
        if of == TypeId::ANY {
            let kind = if initialisers.is_empty() { Kind::Arguments } else { Kind::Braces };
            arguments.extend(initialisers);
            let pending = self.braces(arguments)?;
            pending.kind.set(kind);
            return Ok(pending.value());
        }
        if let ([only], Some(_)) = (&arguments[..], of.numeric()) {
            return self.cast(only.value().clone(), of);
        }
        // `new NativeArray<T>(n, allocator)`.
        if let (Type::Array(element, None), Some(length)) =
            (self.program.type_of(of), arguments.first())
        {
            let length = self.length(length.value())?;
            return Ok(Object::new(Kind::Array, self.blanks(*element, length, true)?)
                .of(*element)
                .value());
        }
        let made = self.construct(of, arguments, false)?;
        for Arg { name, cell, .. } in initialisers {
            match made.of_kind(|kind| kind == Kind::List).filter(|_| name == Symbol::NONE) {
                Some(list) => self.append(list, vec![cell])?,
                None if name == Symbol::NONE => {
                    return Ok(self.unknown(Symbol::NONE, Cause::Unsupported));
                }
                None => {
                    let place = self.member_place(&made, name)?;
                    let stored = self.store(&place, cell.value)?;
                    self.give_name(&stored, name);
                }
            }
        }
        Ok(made)
    }

    fn table(&mut self, entries: &[(Expr, Expr)]) -> Run<Value> {
        let kind = if self.family == Family::Python { Kind::Map } else { Kind::Record(None) };
        let table = Rc::new(Object::new(kind, Vec::new()));
        for (key, value) in entries {
            if let ExprKind::Spread(other) = &key.kind {
                let other = self.eval(other)?;
                self.merge(&table, &other)?;
                continue;
            }
            let (name, cell) = (self.eval(key)?, self.operand(value)?);
            if let ExprKind::Text(name) = key.kind {
                self.give_name(&cell.value, name);
            }
            let place = self.entry_place(&table, &name)?;
            place.object.set(place.index, cell);
        }
        Ok(Value::Object(table))
    }

    /// Copies another object's members into a table. Of options that are left open, there are none.
    pub(super) fn merge(&mut self, table: &Rc<Object>, other: &Value) -> Run<()> {
        let Some(other) = other.of_kind(Kind::is_table) else {
            return Ok(());
        };
        let cells = other.cells().clone();
        for (key, cell) in self.keys_of(other).into_iter().zip(cells) {
            let place = self.entry_place(table, &key.value)?;
            place.object.set(place.index, cell);
        }
        Ok(())
    }

    pub(super) fn closure(&mut self, function: FunctionId) -> Value {
        let frame = self.active.frame.clone();
        if self.captured.last().is_none_or(|last| last.as_ptr() != Rc::as_ptr(&frame)) {
            if self.captured.len() == self.captured.capacity() {
                self.captured.retain(|frame| frame.strong_count() > 0);
                self.captured.reserve(self.captured.len());
            }
            self.captured.push(Rc::downgrade(&frame));
        }
        self.homes[function.0] = Some(frame.clone());
        let is_lambda = self.program.function(function).role == Role::Lambda;
        let this = if is_lambda { self.active.this.clone() } else { Value::Undefined };
        Value::Function(Rc::new(Closure { function, frame, this }))
    }
}
