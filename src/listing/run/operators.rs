//! Operators on values that are not plain numbers: pointers, vectors, lists and unknowns.

use std::rc::Rc;

use super::calls::Arg;
use super::value::{Cause, Cell, Doubt, Kind, Object, Value};
use super::{Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::{Symbol, is_among};
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::tree::{FunctionId, TypeId, Unary};

/// Names of undeclared things that are vectors, where they meet one.
const POINTS: &str = "center centre origin pos position offset start end pivot corner";

fn is_elementwise(kind: Kind) -> bool {
    matches!(kind, Kind::Vector | Kind::Numpy)
}

impl Machine<'_> {
    #[inline]
    pub(super) fn binary(&mut self, operator: Operator, a: Value, b: Value) -> Run<Value> {
        if let (Value::Number(a), Value::Number(b)) = (&a, &b) {
            return a
                .apply(operator, *b, self.family)
                .map_or_else(|fault| self.fail(fault), |number| Ok(number.into()));
        }
        self.binary_other(operator, a, b)
    }

    fn binary_other(&mut self, operator: Operator, a: Value, b: Value) -> Run<Value> {
        if let Some(result) = self.overloaded(operator, &a, &b)? {
            return Ok(result);
        }
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            let is_equal = self.equal(&a, &b)?;
            return Ok(is_equal.map_or_else(Value::Unknown, |own| {
                Value::truth(own == (operator == Operator::Equal))
            }));
        }
        let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
        let is_walked = |open: &&Rc<Object>| {
            let is_locked = open.doubt.is_some_and(|doubt| {
                doubt.cause == Cause::Call && self.names.words(doubt.name).has("lock map")
            });
            is_locked || self.names.habits(open.name.get()).is_filled
        };
        if let Some(open) =
            a.open().filter(|open| is_sum && self.family == Family::C && is_walked(open))
        {
            self.become_array(open, Kind::Buffer);
        }
        let a = self.as_operand(a, &b, is_sum);
        let b = self.as_operand(b, &a, is_sum);
        if let Some(rotation) =
            a.of_kind(|kind| kind == Kind::Rotation).filter(|_| operator == Operator::Multiply)
        {
            return self.rotate(rotation, &b);
        }
        if [&a, &b].iter().any(|side| side.of_kind(is_elementwise).is_some()) {
            return self.elementwise(&[a, b], &mut |own, pair| {
                own.binary(operator, pair[0].clone(), pair[1].clone())
            });
        }
        match (&a, &b) {
            (Value::Unknown(_), _) => Ok(a),
            (_, Value::Unknown(_)) => Ok(b),
            (Value::Text(_), _) | (_, Value::Text(_))
                if matches!(operator, Operator::Add | Operator::Remainder) =>
            {
                let Ok((a, b)) = self.spelled(&a).and_then(|a| Ok((a, self.spelled(&b)?))) else {
                    return Ok(self.unknown(Symbol::NONE, Cause::Unsupported));
                };
                let text = a + &b;
                Ok(self.check_text(&text).map_or_else(
                    |_| self.unknown(Symbol::NONE, Cause::Unsupported),
                    |()| Value::text(text),
                ))
            }
            (Value::Object(_), _) | (_, Value::Object(_)) if self.family == Family::Python => {
                self.list_operation(operator, &a, &b)
            }
            (Value::Object(list), _)
                if list.kind.get() == Kind::List && operator == Operator::ShiftLeft =>
            {
                // As Qt appends.
                self.append(list, vec![self.stamped(b)])?;
                Ok(a)
            }
            (Value::Pointer(..) | Value::Object(_), _) | (_, Value::Pointer(..))
                if self.family.is_typed() =>
            {
                self.pointer_operation(operator, &a, &b)
            }
            _ => match (self.number(&a), self.number(&b)) {
                (Ok(a), Ok(b)) => self.binary(operator, a.into(), b.into()),
                (Err(doubt), _) | (_, Err(doubt)) => Ok(Value::Unknown(doubt)),
            },
        }
    }

    /// Something open is a vector if it is added to one, and else a number.
    fn as_operand(&mut self, value: Value, other: &Value, is_sum: bool) -> Value {
        let Some(open) = value.open() else { return value };
        let is_undeclared = open.is_undeclared() && open.element.get() == TypeId::ANY;
        let is_point = self.names.words(open.name.get()).has(POINTS);
        let width = other
            .of_kind(is_elementwise)
            .filter(|own| is_sum && (is_point || own.kind.get() == Kind::Vector))
            .map(|own| own.len());
        let has_axes = Symbol::AXES[..2].iter().all(|&axis| open.find(axis).is_some());
        match width
            .filter(|&width| is_undeclared && width <= 4)
            .or(has_axes.then(|| open.len().min(4)))
        {
            Some(width) => {
                let axes = Vec::from_iter(
                    (0..width).map(|nth| Cell::blank(self.component(open, nth), TypeId::ANY)),
                );
                self.vector(axes, TypeId::ANY)
            }
            None => self.settle(open, None, None),
        }
    }

    /// Applies `each` to the numbers in like places. A number or a row stands for all.
    pub(super) fn elementwise(
        &mut self,
        operands: &[Value],
        each: &mut dyn FnMut(&mut Self, &[Value]) -> Run<Value>,
    ) -> Run<Value> {
        let rank = |value: &Value| value.sequence().map_or(0, |own| Self::rows(own).count());
        let deepest = operands.iter().map(rank).max().unwrap_or(0);
        let is_split = |value: &&Value| deepest > 0 && rank(value) == deepest;
        let split = || operands.iter().filter(is_split).filter_map(Value::sequence);
        let Some(longest) = split().max_by_key(|own| (own.len(), is_elementwise(own.kind.get())))
        else {
            return each(self, operands);
        };
        let is_numpy = operands.iter().any(|own| own.of_kind(|kind| kind == Kind::Numpy).is_some());
        let is_padded = self.family == Family::CSharp;
        if !is_padded && split().any(|own| own.len() != longest.len() && own.len() != 1) {
            return self.fail("these arrays differ in length");
        }
        self.reserve(longest.len())?;
        let splits =
            Vec::from_iter(operands.iter().map(|own| own.sequence().filter(|_| is_split(&own))));
        let (mut cells, mut parts) = (Vec::with_capacity(longest.len()), operands.to_vec());
        for nth in 0..longest.len() {
            let mut stamp = self.stamped(Value::Undefined);
            for (part, own) in parts.iter_mut().zip(&splits) {
                let Some(own) = own else { continue };
                let cell = own.get(if own.len() == 1 { 0 } else { nth });
                *part = cell.map_or(self.whole(0), |cell| self.read(cell));
            }
            stamp.value = if deepest > 1 {
                self.nested(|own| own.elementwise(&parts, each))?
            } else {
                each(self, &parts)?
            };
            cells.push(stamp);
        }
        if is_numpy || longest.kind.get() != Kind::Vector && !self.family.is_typed() {
            return Ok(Object::new(if is_numpy { Kind::Numpy } else { Kind::List }, cells).value());
        }
        let is_real = |cell: &Cell| matches!(cell.value, Value::Number(Num::Real(..)));
        let own = longest.element.get();
        let becomes_real =
            own.numeric().is_some_and(|own| !own.is_real()) && cells.iter().any(is_real);
        let element = if becomes_real { TypeId::of(Numeric::F32) } else { own };
        let cells =
            cells.into_iter().map(|cell| self.element(cell, element)).collect::<Run<_>>()?;
        Ok(self.vector(cells, element))
    }

    fn list_operation(&mut self, operator: Operator, a: &Value, b: &Value) -> Run<Value> {
        let (list, other) = if a.sequence().is_some() { (a, b) } else { (b, a) };
        let mut items = self.items(list)?;
        match operator {
            Operator::Add => items.extend(self.items(other)?),
            Operator::Multiply => {
                let times = self.count(other, "this length")?.max(0) as usize;
                self.reserve(times.saturating_mul(items.len()))?;
                // `[0] * n` only makes room.
                if let [Cell { value: Value::Null, .. }]
                | [Cell { value: Value::Number(Num::Int(0, _) | Num::Real(0.0, _)), .. }] =
                    &items[..]
                    && self.loops == 0
                {
                    items[0] = Cell::blank(items[0].value.clone(), TypeId::ANY);
                }
                items = items.iter().cycle().take(times * items.len()).cloned().collect();
            }
            _ => return Ok(self.unknown(Symbol::NONE, Cause::Unsupported)),
        }
        Ok(Value::list(items))
    }

    fn pointer_operation(&mut self, operator: Operator, a: &Value, b: &Value) -> Run<Value> {
        let pointer = |value: &Value| match value {
            Value::Pointer(object, at) => Some((object.clone(), *at)),
            _ => value.of_kind(Kind::is_array).map(|array| (array.clone(), 0)),
        };
        match (pointer(a), operator, pointer(b)) {
            (Some((_, a)), _, Some((_, b))) => {
                let [a, b] = [a, b].map(|at| Num::Int(at.into(), Numeric::I64));
                self.binary(operator, a.into(), b.into())
            }
            (Some((array, at)), Operator::Add, None) => self.advanced(&array, at, b),
            (None, Operator::Add, Some((array, at))) => self.advanced(&array, at, a),
            (Some((array, at)), Operator::Subtract, None) => {
                let back = self.count(b, "this pointer")?.wrapping_neg();
                self.advanced(&array, at, &Num::Int(back, Numeric::I64).into())
            }
            _ => {
                let name = [a, b].into_iter().find_map(Value::object).map(|own| own.name.get());
                Ok(self.unknown(name.unwrap_or_default(), Cause::Unsupported))
            }
        }
    }

    fn operator_name(&self, operator: Operator, suffix: &str) -> Option<Symbol> {
        let (mark, python) = match operator {
            Operator::Add => ("+", "add"),
            Operator::Subtract => ("-", "sub"),
            Operator::Multiply => ("*", "mul"),
            Operator::Divide => ("/", "truediv"),
            Operator::Equal => ("==", "eq"),
            Operator::Less => ("<", "lt"),
            _ => return None,
        };
        let name = if self.family == Family::Python {
            format!("__{python}{suffix}__")
        } else {
            format!("operator{mark}{suffix}")
        };
        self.names.find(&name)
    }

    pub(super) fn operator_method(
        &self,
        value: &Value,
        operator: Operator,
        suffix: &str,
    ) -> Option<FunctionId> {
        self.program.methods(value.class()?, self.operator_name(operator, suffix)?).first().copied()
    }

    /// What an operator of the text's own gives, if it has one for these.
    fn overloaded(&mut self, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        if a.class().or(b.class()).is_none() || a.is_missing() || b.is_missing() {
            return Ok(None);
        }
        let Some(name) = self.operator_name(operator, "") else { return Ok(None) };
        let mut arguments = Vec::from([a, b].map(|value| Arg::of(self.stamped(value.clone()))));
        let methods = a.class().map(|class| self.program.methods(class, name)).unwrap_or_default();
        if let Some(method) = self.overload(&methods, &arguments[1..]) {
            return self.invoke_method(method, a.clone(), arguments.split_off(1)).map(Some);
        }
        let functions = self.program.free_functions.get(&name).map_or(&[][..], Vec::as_slice);
        let function = self.overload(functions, &arguments);
        function
            .map(|function| self.invoke_method(function, Value::Undefined, arguments))
            .transpose()
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Run<Result<bool, Doubt>> {
        for (one, other) in [(a, b), (b, a)] {
            let Some(open) = one.open() else { continue };
            let is_success = is_among(
                self.names.key(open.name.get()),
                "sok d3dok vksuccess glnoerror gltrue glewok",
            );
            // What the text leaves open is there, and a graphics call succeeds.
            if other.is_missing() || is_success {
                return Ok(Ok(is_success));
            }
            if other.open().is_some_and(|other| other.name.get() == open.name.get()) {
                return Ok(Ok(true));
            }
            if let Value::Text(_) = other {
                return Ok(Err(open.doubt.unwrap_or(self.doubt(open.name.get(), Cause::Outside))));
            }
        }
        Ok(Ok(match (self.settled(a.clone()), self.settled(b.clone())) {
            (Value::Unknown(doubt), _) | (_, Value::Unknown(doubt)) => return Ok(Err(doubt)),
            (Value::Number(a), Value::Number(b)) => {
                a.apply(Operator::Equal, b, self.family).is_ok_and(Num::is_true)
            }
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Null, Value::Number(zero)) | (Value::Number(zero), Value::Null) => {
                self.family == Family::C && !zero.is_true()
            }
            (Value::Pointer(a, at), Value::Pointer(b, other)) => Rc::ptr_eq(&a, &b) && at == other,
            (Value::Class(a), Value::Class(b)) => a == b,
            (Value::Object(a), Value::Object(b)) => {
                let by_content =
                    a.by_value.get() || self.family == Family::Python && a.kind.get().is_sequence();
                if !by_content || a.len() != b.len() {
                    return Ok(Ok(Rc::ptr_eq(&a, &b)));
                }
                let pairs =
                    Vec::from_iter(a.cells().iter().cloned().zip(b.cells().iter().cloned()));
                self.spend(pairs.len())?;
                for (a, b) in pairs {
                    let is_equal = self.nested(|own| own.equal(&a.value, &b.value))?;
                    if is_equal != Ok(true) {
                        return Ok(is_equal);
                    }
                }
                true
            }
            (a, b) => a.is_missing() && b.is_missing(),
        }))
    }

    /// Where an item first is in an array.
    pub(super) fn position_in(&mut self, array: &Object, item: &Value) -> Run<Option<usize>> {
        for nth in 0..array.len() {
            self.spend(2)?;
            match self.equal(&array.get(nth).map(|own| own.value).unwrap_or_default(), item)? {
                Ok(true) => return Ok(Some(nth)),
                Ok(false) => {}
                Err(doubt) => return self.need(doubt, "this search"),
            }
        }
        Ok(None)
    }

    pub(super) fn contains(&mut self, holder: &Value, item: &Value) -> Run<Value> {
        let Some(object) = holder.object() else {
            return Ok(self.unknown(Symbol::NONE, Cause::Unsupported));
        };
        if object.kind.get() == Kind::Open && self.names.habits(object.name.get()).is_filled {
            object.kind.set(Kind::Map);
        }
        let found = if object.kind.get().is_sequence() {
            self.position_in(object, item)?
        } else {
            self.find_entry(object, item)?
        };
        Ok(Value::truth(found.is_some()))
    }

    pub(super) fn unary(&mut self, operator: Unary, operand: Value) -> Run<Value> {
        match operator {
            Unary::Not => {
                return Ok(self
                    .truth(&operand)
                    .map_or_else(Value::Unknown, |own| Value::truth(!own)));
            }
            Unary::TypeOf => return Ok(self.type_name(&operand)),
            Unary::Negate | Unary::Plus | Unary::Complement => {}
        }
        if operand.of_kind(is_elementwise).is_some() {
            return self
                .elementwise(&[operand], &mut |own, only| own.unary(operator, only[0].clone()));
        }
        if let Some(class) = operand.class()
            && let Some(name) = self.operator_name(Operator::Subtract, "")
            && let Some(method) = self.overload(&self.program.methods(class, name), &[])
        {
            return self.invoke_method(method, operand, Vec::new());
        }
        let result = match (self.number(&operand), operator) {
            (Err(doubt), _) => return Ok(Value::Unknown(doubt)),
            (Ok(number), Unary::Negate) => number.negated(self.family),
            (Ok(number), Unary::Complement) => number.complement(self.family),
            (Ok(number), _) => Ok(number),
        };
        result.map_or_else(|fault| self.fail(fault), |number| Ok(number.into()))
    }

    fn type_name(&mut self, value: &Value) -> Value {
        Value::text(match value {
            Value::Unknown(_) => return value.clone(),
            Value::Void | Value::Undefined => "undefined",
            Value::Number(Num::Int(_, Numeric::Bool)) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) => "string",
            Value::Function(_) | Value::Class(_) => "function",
            Value::Object(open) if open.kind.get() == Kind::Open && !self.is_object(open) => {
                "number"
            }
            _ => "object",
        })
    }

    /// Whether something open is used as an object or a pointer, and so is no number.
    fn is_object(&self, open: &Object) -> bool {
        let (habits, words) =
            (self.names.habits(open.name.get()), self.names.words(open.name.get()));
        let is_pointer = words.iter().count() > 1 && words.starts("p lp pp");
        open.element.get().numeric().is_none()
            && (habits.has_members || habits.is_filled || open.len() > 0 || is_pointer)
    }

    #[inline]
    pub(super) fn truth(&mut self, value: &Value) -> Result<bool, Doubt> {
        match value {
            Value::Number(number) => {
                Ok(number.is_true() && !(self.family == Family::Script && number.real().is_nan()))
            }
            Value::Unknown(doubt) => Err(*doubt),
            Value::Text(text) => Ok(!text.is_empty()),
            Value::Object(open) if open.kind.get() == Kind::Open => self.open_truth(open),
            Value::Object(object)
                if self.family == Family::Python
                    && !matches!(object.kind.get(), Kind::Record(_)) =>
            {
                Ok(object.count() > 0)
            }
            _ => Ok(!value.is_missing()),
        }
    }

    fn open_truth(&mut self, open: &Rc<Object>) -> Result<bool, Doubt> {
        if self.is_object(open) {
            return Ok(true);
        }
        let is_count = self.names.habits(open.name.get()).bounds_a_loop;
        let settled = self.settle(open, (!is_count).then_some(Numeric::Bool), None);
        self.truth(&settled)
    }
}
