//! The methods of lists and arrays.

use std::rc::Rc;

use super::Call;
use crate::listing::Line;
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::run::calls::Arg;
use crate::listing::run::value::{Cause, Cell, Kind, Object, Place, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

/// A list this short is one cell's or one vertex's worth, so the statement that adds it to a
/// buffer is the one that writes it.
const SHORT: usize = 24;

impl Machine<'_> {
    /// Something undeclared that is added to is a list.
    pub(super) fn open_method(&mut self, call: &Call) -> Run<Option<Value>> {
        let Some(open) = call.receiver.open() else { return Ok(None) };
        if let Some(value) = self.open_vector_method(open, call)? {
            return Ok(Some(value));
        }
        let is_entry =
            call.key == "add" && self.family == Family::CSharp && call.arguments.len() == 2;
        let kind = match call.key {
            "containskey" | "trygetvalue" | "find" | "count"
                if self.names.habits(open.name.get()).is_filled && !call.arguments.is_empty() =>
            {
                Kind::Map
            }
            "add" if is_entry => Kind::Map,
            "add" if self.family == Family::Script => return Ok(None),
            "push" | "pushback" | "emplaceback" | "append" | "add" | "addrange" | "extend"
            | "insert" | "resize" | "reserve" | "assign" | "setnum" | "begin" | "end"
            | "emplace"
                if !call.is_graphics()
                    && !self
                        .names
                        .words(open.name.get())
                        .has("st surface* tool device scene* batch effect") =>
            {
                Kind::List
            }
            "size" | "num" if call.arguments.is_empty() => return self.open_length(open).map(Some),
            "clear" | "empty" if self.names.habits(open.name.get()).is_filled => Kind::List,
            _ => return Ok(None),
        };
        // What only looks at it says nothing of what it holds.
        if matches!(call.key, "begin" | "end") && !self.names.habits(open.name.get()).is_filled {
            return Ok(Some(self.unknown(open.name.get(), Cause::Outside)));
        }
        self.become_array(open, kind);
        if kind == Kind::Map { self.map_method(call) } else { self.list_method(call) }
    }

    pub(in crate::listing::run) fn array_property(
        &mut self,
        array: &Rc<Object>,
        name: Symbol,
    ) -> Run<Value> {
        let size =
            |own: &mut Self| -> Run<usize> { Ok(own.leaves(&Value::Object(array.clone()))?.len()) };
        let item = |own: &mut Self| {
            own.innermost(array).element.get().numeric().map(|numeric| numeric.bytes())
        };
        let count = match self.names.key(name) {
            "length" if array.width.get() > 0 && self.family == Family::CSharp => {
                array.len()
                    * array
                        .get(0)
                        .and_then(|row| row.value.object().map(|row| row.len()))
                        .unwrap_or(0)
            }
            "length" | "count" => array.len(),
            "numelements" => array.len() / usize::from(array.width.get().max(1)),
            "size" => size(self)?,
            "itemsize" | "bytesperelement" if self.names.text(name) != "itemSize" => {
                item(self).unwrap_or(8)
            }
            "nbytes" | "bytelength" => size(self)? * item(self).unwrap_or(8),
            "buffer" | "array" | "flat" | "data" => return Ok(Value::Object(array.clone())),
            "shape" => {
                let lengths =
                    self.shape(array).into_iter().map(|length| self.stamped(self.whole(length)));
                return Ok(Value::list(lengths.collect()));
            }
            "t" => return self.transposed(&Value::Object(array.clone())),
            // For `list.push.apply(list, items)`.
            "push" => {
                return Ok(Object::open(name, Symbol::NONE, self.doubt(name, Cause::Call)).value());
            }
            _ => return Ok(self.unknown(name, Cause::Call)),
        };
        Ok(self.whole(count))
    }

    pub(in crate::listing::run) fn extend(&mut self, list: &Object, items: &Value) -> Run<()> {
        let items = self.items(items)?;
        let items = self.moved(items);
        self.append(list, items)
    }

    pub(super) fn moved(&mut self, items: Vec<Cell>) -> Vec<Cell> {
        if items.len() > SHORT {
            items
        } else {
            items.into_iter().map(|item| self.passed_on(item)).collect()
        }
    }

    pub(super) fn list_method(&mut self, call: &Call) -> Run<Option<Value>> {
        let Some(list) = call.receiver.object() else { return Ok(None) };
        if matches!(call.key, "push" | "pushback" | "append" | "add" | "emplaceback" | "emplace") {
            return self.push(list, call).map(Some);
        }
        if let Some(value) = self.look_in_list(list, call)? {
            return Ok(Some(value));
        }
        if let Some(value) = self.change_list(list, call)? {
            return Ok(Some(value));
        }
        match self.walk_list(list, call)? {
            Some(value) => Ok(Some(value)),
            None => self.numpy_method(list, call),
        }
    }

    fn push(&mut self, list: &Rc<Object>, call: &Call) -> Run<Value> {
        let (element, index) = (list.element.get(), list.len());
        if call.key.starts_with("emplace") {
            let made = self.construct(element, call.arguments.clone(), false)?;
            list.edit(|cells| cells.push(Cell { of: element, ..self.stamped(made.clone()) }));
            return Ok(made);
        }
        for argument in &call.arguments {
            // Unreal's `Append`, and the `push` of a typed array that has been given one.
            let spreads = self.names.text(call.name) == "Append"
                || list.width.get() > 0 && self.family == Family::Script;
            if spreads && argument.value().sequence().is_some() {
                self.extend(list, argument.value())?;
                continue;
            }
            let cell = self.element(argument.cell.clone(), element)?;
            list.edit(|cells| cells.push(cell));
        }
        Ok(self.whole(if self.family == Family::Script { list.len() } else { index }))
    }

    fn look_in_list(&mut self, list: &Rc<Object>, call: &Call) -> Run<Option<Value>> {
        let (length, receiver) = (list.len(), &call.receiver);
        Ok(Some(match call.key {
            "size" if self.family == Family::C => Num::Int(length as i64, Numeric::U64).into(),
            "size" | "num" | "count" | "length" if call.arguments.is_empty() => self.whole(length),
            "getlength" => {
                let dimension = self.count(call.at(0), "this length")?;
                self.whole(self.shape(list).get(dimension as usize).copied().unwrap_or(0))
            }
            "empty" if !call.is_statement => Value::truth(length == 0),
            "data" | "begin" | "cbegin" | "getdata" | "constdata" => {
                Value::Pointer(list.clone(), 0)
            }
            "end" | "cend" => Value::Pointer(list.clone(), length as i32),
            "front" | "first" if call.arguments.is_empty() => self.pointee(receiver)?,
            "back" | "last" if call.arguments.is_empty() => self.element_value(
                receiver,
                &Num::whole(length as i64 - 1, self.family).into(),
                false,
            )?,
            "at" => {
                let nth = self.count(call.at(0), "this element")?;
                self.element_value(
                    receiver,
                    &Num::whole(if nth < 0 { nth + length as i64 } else { nth }, self.family)
                        .into(),
                    false,
                )?
            }
            "toarray" | "clone" | "copy" | "asspan" | "tolist"
                if list.kind.get() != Kind::Numpy =>
            {
                let copy = self.duplicate(list)?;
                if call.key == "tolist"
                    && let Some(own) = copy.object()
                {
                    own.kind.set(Kind::List);
                }
                copy
            }
            "slice" | "getrange" => {
                let mut bounds = [0, length as i64];
                for (nth, bound) in
                    bounds.iter_mut().enumerate().filter(|(nth, _)| !call.at(*nth).is_missing())
                {
                    *bound = self.count(call.at(nth), "this slice")?;
                }
                bounds[1] =
                    bounds[1].saturating_add(if call.key == "getrange" { bounds[0] } else { 0 });
                let [start, end] = bounds.map(|at| {
                    if at < 0 { at + length as i64 } else { at }.clamp(0, length as i64) as usize
                });
                self.reserve(end.saturating_sub(start))?;
                list.with_cells(list.cells()[start.min(end)..end].to_vec()).value()
            }
            "concat" => {
                let joined = Object::new(Kind::List, self.items(receiver)?);
                for argument in &call.arguments {
                    match argument.value().sequence() {
                        Some(_) => self.extend(&joined, argument.value())?,
                        None => self.append(&joined, vec![argument.cell.clone()])?,
                    }
                }
                joined.value()
            }
            "flat" => {
                let depth = if call.at(0).is_missing() {
                    1.0
                } else {
                    self.number(call.at(0)).map_or(1.0, Num::real)
                };
                let cells =
                    if depth > 1.0 { self.leaves(receiver)? } else { self.flattened(receiver)? };
                Value::list(cells)
            }
            "indexof" | "index" => {
                let found = self.position_in(list, call.at(0))?;
                if found.is_none() && self.family == Family::Python {
                    return self.fail("this is not in the list");
                }
                Num::whole(found.map_or(-1, |nth| nth as i64), self.family).into()
            }
            "includes" | "contains" => self.contains(receiver, call.at(0))?,
            "join" | "tostring" => Value::text(self.spelled(receiver)?),
            "keys" => Value::list(self.keys_of(list)),
            _ => return Ok(None),
        }))
    }

    /// The items of its items.
    pub(super) fn flattened(&mut self, list: &Value) -> Run<Vec<Cell>> {
        let mut cells = Vec::new();
        for item in self.items(list)? {
            match item.value.sequence() {
                Some(_) => cells.extend(self.items(&item.value)?),
                None => cells.push(item),
            }
            self.check_room(cells.len())?;
        }
        Ok(cells)
    }

    fn change_list(&mut self, list: &Rc<Object>, call: &Call) -> Run<Option<Value>> {
        let (length, element) = (list.len(), list.element.get());
        match call.key {
            "reserve" | "shrinktofit" | "dispose" | "trimexcess" | "setflags" => {}
            "clear" | "empty" | "reset" => list.edit(Vec::clear),
            "addrange" | "extend" => self.extend(list, call.at(0))?,
            "resize" | "setnum" | "setnumuninitialized" | "assign"
                if call.at(0).array().is_none() && self.family != Family::Python =>
            {
                let wanted = self.known_length(call.at(0))?;
                list.named_on.set(self.now.line);
                let kept =
                    if call.key == "assign" { 0 } else { wanted.unwrap_or(length).min(length) };
                list.edit(|cells| cells.truncate(kept));
                let added = wanted.map_or(0, |wanted| wanted - kept);
                let more = match call.arguments.get(1) {
                    Some(filler) => vec![filler.cell.clone(); added],
                    None => self.blanks(element, added, true)?,
                };
                self.append(list, more)?;
                if wanted.is_none() {
                    list.kind.set(Kind::Buffer);
                }
            }
            "assign" => {
                let items = self.range(call.at(0), call.arguments.get(1).map(Arg::value))?;
                list.edit(Vec::clear);
                self.append(list, items)?;
            }
            "insert" | "insertrange" | "unshift" => self.insert(list, call)?,
            "pop" | "popback" | "shift" | "removeat" => {
                let nth = match (call.key, call.arguments.first()) {
                    ("shift", _) => 0,
                    (_, Some(nth)) => self.count(nth.value(), "this element")?,
                    (_, None) => -1,
                };
                let nth = usize::try_from(if nth < 0 { nth + length as i64 } else { nth })
                    .ok()
                    .filter(|&nth| nth < length);
                let Some(nth) = nth else {
                    return self.fail("this takes from a list what it does not have");
                };
                self.spend((length - nth) / 16)?;
                return Ok(Some(list.edit(|cells| cells.remove(nth)).value));
            }
            "reverse" if call.arguments.is_empty() => {
                self.spend(length)?;
                // LINQ's leaves the array as it is.
                if self.family == Family::CSharp && !call.is_statement {
                    return Ok(Some(
                        list.with_cells(list.cells().iter().rev().cloned().collect()).value(),
                    ));
                }
                list.edit(|cells| cells.reverse());
            }
            "fill" if call.arguments.len() == 1 => {
                self.spend(length)?;
                for nth in 0..length {
                    self.store(&Place::new(list, nth), call.at(0).clone())?;
                }
            }
            "set" | "copyto" if call.at(0).sequence().is_some() => {
                let (from, to) = if call.key == "set" {
                    (call.at(0), &call.receiver)
                } else {
                    (&call.receiver, call.at(0))
                };
                let start = if call.at(1).is_missing() {
                    0
                } else {
                    self.count(call.at(1), "this element")?
                };
                let items = self.items(from)?;
                self.write_all(to, start, items)?;
            }
            _ => return Ok(None),
        }
        Ok(Some(call.receiver.clone()))
    }

    /// Stores items one after another, as a loop would.
    pub(super) fn write_all(&mut self, target: &Value, start: i64, items: Vec<Cell>) -> Run<()> {
        for (nth, item) in self.moved(items).into_iter().enumerate() {
            let place = self.element_place(
                target,
                &Num::whole(start.saturating_add(nth as i64), self.family).into(),
            )?;
            let value = self.store(&place, item.value)?;
            place.object.set(place.index, Cell { value, of: place.cell().of, ..item });
        }
        Ok(())
    }

    fn insert(&mut self, list: &Rc<Object>, call: &Call) -> Run<()> {
        let rest = call.arguments.get(1..).unwrap_or_default();
        let (at, items) = match (call.at(0), rest) {
            _ if call.key == "unshift" => (0, call.cells()),
            (Value::Pointer(_, at), [start, end]) if start.value().array().is_some() => {
                (i64::from(*at), self.range(start.value(), Some(end.value()))?)
            }
            (Value::Pointer(_, at), [times, item]) => {
                (i64::from(*at), vec![item.cell.clone(); self.length(times.value())?])
            }
            (Value::Pointer(_, at), [only]) => {
                // Braces are the items, unless they are the numbers of one.
                let is_many = |own: &&Rc<Object>| {
                    let holds_records = list.get(0).map_or(
                        list.element.get() != TypeId::ANY && list.element.get().numeric().is_none(),
                        |first| first.value.object().is_some(),
                    );
                    own.doubt.is_none()
                        && (!holds_records
                            || own.cells().iter().all(|cell| cell.value.object().is_some()))
                };
                let many = only.value().of_kind(|kind| kind == Kind::Braces).filter(is_many);
                (
                    i64::from(*at),
                    many.map_or_else(|| vec![only.cell.clone()], |own| own.cells().clone()),
                )
            }
            (at, [items]) if call.key == "insertrange" => {
                (self.count(at, "this element")?, self.items(items.value())?)
            }
            (at, [item]) => (self.count(at, "this element")?, vec![item.cell.clone()]),
            _ => return self.refuse("this `insert` cannot be run here"),
        };
        let at =
            if at < 0 { at + list.len() as i64 } else { at }.clamp(0, list.len() as i64) as usize;
        let mut tail = list.edit(|cells| cells.split_off(at));
        self.spend(tail.len() / 4)?;
        let items = self.moved(items);
        self.append(list, items)?;
        list.edit(|cells| cells.append(&mut tail));
        Ok(())
    }

    /// The methods that call a function for each item.
    fn walk_list(&mut self, list: &Rc<Object>, call: &Call) -> Run<Option<Value>> {
        if !matches!(
            call.key,
            "foreach" | "map" | "flatmap" | "filter" | "reduce" | "select" | "selectmany" | "where"
        ) {
            return Ok(None);
        }
        let (function, mut results) = (call.at(0), Vec::new());
        let mut sum = call.arguments.get(1).map(|own| own.value().clone());
        for (nth, item) in self.items(&call.receiver)?.into_iter().enumerate() {
            // JavaScript passes over the holes of `new Array(n)`.
            if matches!(item.value, Value::Undefined) && item.line == Line::NONE {
                results.push(item);
                continue;
            }
            let values = [self.read(item.clone()), self.whole(nth), call.receiver.clone()];
            if call.key == "reduce" {
                sum = Some(match sum {
                    Some(sum) => self.apply(function, [sum].into_iter().chain(values))?,
                    None => item.value,
                });
                continue;
            }
            let result = self.apply(function, values)?;
            if !matches!(call.key, "filter" | "where") {
                results.push(self.stamped(result));
                continue;
            }
            match self.truth(&result) {
                Ok(is_kept) => results.extend(is_kept.then_some(item)),
                Err(doubt) => return self.need(doubt, "this condition"),
            }
        }
        let is_typed = self.family == Family::Script && list.kind.get() == Kind::Array;
        let made = Object::new(Kind::List, Vec::new()).of(if is_typed {
            list.element.get()
        } else {
            TypeId::ANY
        });
        self.append(&made, results)?;
        Ok(Some(match call.key {
            "reduce" => sum.unwrap_or_default(),
            "flatmap" | "selectmany" => Value::list(self.flattened(&made.value())?),
            _ => made.value(),
        }))
    }

    pub(super) fn sum(&mut self, items: Vec<Cell>, start: Value) -> Run<Value> {
        items.into_iter().try_fold(start, |sum, item| self.binary(Operator::Add, sum, item.value))
    }
}
