//! The functions that Python, JavaScript and C# have without a library.

use super::Call;
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric};
use crate::listing::run::value::{Cause, Cell, Kind, OBJECT_COST, Object, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

/// The element of a typed array, such as `Uint16Array`.
fn typed_array(key: &str) -> Option<Numeric> {
    Numeric::named(key.strip_suffix("array")?)
}

impl Machine<'_> {
    pub(super) fn general(&mut self, call: &Call) -> Run<Option<Value>> {
        if matches!(call.key, "str" | "string") {
            return Ok(Some(
                self.spelled(call.at(0))
                    .map_or_else(|_| self.unknown(call.name, Cause::Call), Value::text),
            ));
        }
        match self.family {
            Family::Python => self.python_function(call),
            Family::Script => self.script_function(call),
            Family::CSharp => self.csharp_function(call),
            Family::C => Ok(None),
        }
    }

    fn python_function(&mut self, call: &Call) -> Run<Option<Value>> {
        let first = call.at(0);
        Ok(Some(match call.key {
            "len" => match first.object() {
                Some(open) if open.kind.get() == Kind::Open => self.open_length(open)?,
                Some(object) => self.whole(object.count()),
                None => self
                    .number(first)
                    .map_or_else(Value::Unknown, |_| self.unknown(call.name, Cause::Unsupported)),
            },
            "int" => self.convert(first.clone(), TypeId::of(Numeric::I64))?,
            "float" => self.convert(first.clone(), TypeId::of(Numeric::F64))?,
            "bool" => self.convert(first.clone(), TypeId::of(Numeric::Bool))?,
            "range" | "xrange" => Value::list(self.whole_range(call)?),
            "list" | "tuple" | "iter" if first.is_missing() => Value::list(Vec::new()),
            "list" | "tuple"
                if let Some(open) =
                    first.open().filter(|open| !self.names.habits(open.name.get()).is_filled) =>
            {
                if open.doubt.is_some() {
                    self.unknown_content(open)
                } else {
                    self.unknown(call.name, Cause::Call)
                }
            }
            "list" | "tuple" | "iter" => Value::list(self.items(first)?),
            "dict" | "set" if call.arguments.iter().all(|own| own.name != Symbol::NONE) => {
                let table = self.braces(call.arguments.clone())?;
                table.kind.set(Kind::Map);
                table.value()
            }
            "reversed" => Value::list(self.items(first)?.into_iter().rev().collect()),
            "sorted" if call.arguments.len() == 1 => {
                let mut keyed = Vec::new();
                for item in self.items(first)? {
                    let Ok(key) = self.number(&item.value) else { return Ok(None) };
                    keyed.push((key.real(), item));
                }
                keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
                Value::list(keyed.into_iter().map(|(_, item)| item).collect())
            }
            "sum" if call.owner.is_empty() => {
                let (items, start) = (self.items(first)?, call.at(1));
                self.sum(items, if start.is_missing() { self.whole(0) } else { start.clone() })?
            }
            "enumerate" => {
                let (items, start) = (self.items(first)?, call.keyword(self.names, "start", 1));
                let start = if start.is_missing() { 0 } else { self.length(start)? };
                let numbers =
                    (start..start + items.len()).map(|nth| self.stamped(self.whole(nth))).collect();
                self.zipped(vec![numbers, items])?
            }
            "zip" | "product" | "chain" => {
                let lists =
                    call.values().iter().map(|own| self.items(own)).collect::<Run<Vec<_>>>()?;
                match call.key {
                    "zip" => self.zipped(lists)?,
                    "product" if lists.len() == call.arguments.len() => self.product(&lists)?,
                    "chain" => Value::list(lists.concat()),
                    _ => return Ok(None),
                }
            }
            "fromiterable" => Value::list(self.flattened(first)?),
            "map" if call.arguments.len() == 2 => {
                let items = self.items(call.at(1))?.into_iter();
                Value::list(
                    items
                        .map(|item| self.apply(first, [item.value]).map(|own| self.stamped(own)))
                        .collect::<Run<_>>()?,
                )
            }
            "divmod" => {
                use crate::listing::number::Operator::{FloorDivide, Remainder};
                let part = |operator| {
                    self.binary(operator, first.clone(), call.at(1).clone())
                        .map(|own| self.stamped(own))
                };
                Value::list([FloorDivide, Remainder].into_iter().map(part).collect::<Run<_>>()?)
            }
            "cvoidp" if call.arguments.len() == 1 => first.clone(),
            "sizeof" => {
                match first.open().and_then(|own| Numeric::named(self.names.key(own.name.get()))) {
                    Some(numeric) => self.whole(numeric.bytes()),
                    None => return Ok(None),
                }
            }
            // The standard library's `array("f", numbers)`.
            "array" if matches!(first, Value::Text(_)) => {
                return self.as_numpy(call.at(1), first).map(Some);
            }
            _ => return Ok(None),
        }))
    }

    fn whole_range(&mut self, call: &Call) -> Run<Vec<Cell>> {
        let bounds = call
            .values()
            .iter()
            .map(|own| self.count(own, "this loop's end"))
            .collect::<Run<Vec<_>>>()?;
        let (start, end, step) = match bounds[..] {
            [end] => (0, end, 1),
            [start, end] => (start, end, 1),
            [start, end, step] if step != 0 => (start, end, step),
            _ => return self.fail("`range` does not take these arguments"),
        };
        let count = (i128::from(end) - i128::from(start) + i128::from(step)
            - i128::from(step.signum()))
            / i128::from(step);
        let count = count.clamp(0, i64::MAX.into()) as i64;
        self.reserve(count as usize)?;
        Ok((0..count)
            .map(|nth| {
                self.stamped(
                    Num::whole(start.wrapping_add(nth.wrapping_mul(step)), self.family).into(),
                )
            })
            .collect())
    }

    fn zipped(&mut self, lists: Vec<Vec<Cell>>) -> Run<Value> {
        let length = lists.iter().map(Vec::len).min().unwrap_or(0);
        self.reserve(length.saturating_mul(lists.len() + OBJECT_COST))?;
        Ok(Value::list(
            (0..length)
                .map(|nth| {
                    self.stamped(Value::list(lists.iter().map(|own| own[nth].clone()).collect()))
                })
                .collect(),
        ))
    }

    fn product(&mut self, lists: &[Vec<Cell>]) -> Run<Value> {
        let mut rows = vec![Vec::new()];
        for own in lists {
            self.reserve(
                rows.len().saturating_mul(own.len()).saturating_mul(lists.len() + OBJECT_COST),
            )?;
            rows = rows
                .iter()
                .flat_map(|row| {
                    own.iter().map(move |item| [row, std::slice::from_ref(item)].concat())
                })
                .collect();
        }
        Ok(Value::list(rows.into_iter().map(|row| self.stamped(Value::list(row))).collect()))
    }

    fn script_function(&mut self, call: &Call) -> Run<Option<Value>> {
        let first = call.at(0);
        if let Some(numeric) = typed_array(call.owner).filter(|_| call.key == "of") {
            let made = Object::new(Kind::Array, Vec::new()).of(TypeId::of(numeric));
            self.append(&made, call.cells())?;
            return Ok(Some(made.value()));
        }
        if let Some(numeric) =
            typed_array(call.key).or(typed_array(call.owner).filter(|_| call.key == "from"))
        {
            return self.typed_array(numeric, call).map(Some);
        }
        Ok(Some(match (call.owner, call.key) {
            ("", "array") if call.arguments.len() == 1 && first.sequence().is_none() => {
                let length = self.known_length(first)?.unwrap_or(0);
                Value::list(self.blanks(TypeId::ANY, length, false)?)
            }
            ("", "array") | ("array", "of") => Value::list(call.cells()),
            ("array", "from") => {
                let length =
                    first.of_kind(|kind| kind == Kind::Record(None)).and(self.names.find("length"));
                let mut items = match length {
                    Some(length) => {
                        let length = self.member(first, length)?;
                        let length = self.length(&length)?;
                        self.blanks(TypeId::ANY, length, false)?
                    }
                    None => self.items(first)?,
                };
                for (nth, item) in items.iter_mut().enumerate().filter(|_| !call.at(1).is_missing())
                {
                    let made = self.apply(call.at(1), [item.value.clone(), self.whole(nth)])?;
                    *item = self.stamped(made);
                }
                Value::list(items)
            }
            ("array", "isarray") => {
                Value::truth(first.of_kind(|kind| kind == Kind::List).is_some())
            }
            ("", "map" | "set") if call.is_new && call.arguments.is_empty() => {
                Object::new(Kind::Map, Vec::new()).value()
            }
            ("", "object") => Object::new(Kind::Record(None), Vec::new()).value(),
            ("", "number" | "parsefloat") => {
                self.convert(first.clone(), TypeId::of(Numeric::F64))?
            }
            ("", "parseint" | "int") => self.convert(first.clone(), TypeId::of(Numeric::I64))?,
            ("object", "freeze") => first.clone(),
            // What `??` was before the language had it.
            ("", "defined" | "defaultvalue") if call.arguments.len() == 2 => {
                match (first.open(), call.at(1)) {
                    (Some(open), Value::Number(default)) => self.settle(open, None, Some(*default)),
                    (None, _) if !first.is_missing() => first.clone(),
                    (_, default) => default.clone(),
                }
            }
            ("object", "keys" | "values" | "entries") if first.open().is_none() => {
                match first.object() {
                    // An array's keys are text, but are only ever used as numbers again.
                    Some(object) => self.entries(object, call.key)?,
                    None => return Ok(None),
                }
            }
            ("object", "assign") => {
                let Some(target) = first.object() else { return Ok(None) };
                call.values()[1..].iter().try_for_each(|other| self.merge(target, other))?;
                first.clone()
            }
            ("", "createaugmentedtypedarray") => {
                let made = Object::new(Kind::List, Vec::new());
                made.width.set(self.count(first, "this array")?.clamp(1, 16) as u8);
                made.value()
            }
            _ => return Ok(None),
        }))
    }

    fn typed_array(&mut self, numeric: Numeric, call: &Call) -> Run<Value> {
        let (element, first) = (TypeId::of(numeric), call.at(0));
        if call.arguments.len() > 1 {
            return Ok(self.unknown(call.name, Cause::Unsupported));
        }
        let Some(source) = first.sequence() else {
            let is_array = first.open().is_some_and(|open| {
                !self.names.habits(open.name.get()).bounds_a_loop
                    && !self.names.words(open.name.get()).has("n num* count size len*")
            });
            return match if is_array { None } else { self.known_length(first)? } {
                Some(length) => Ok(Object::new(Kind::Array, self.blanks(element, length, true)?)
                    .of(element)
                    .value()),
                None if is_array => Ok(self.unknown(
                    first.object().map(|own| own.name.get()).unwrap_or_default(),
                    Cause::Outside,
                )),
                None => Ok(self.buffer(element)),
            };
        };
        let made = Object::new(Kind::Array, Vec::new()).of(element);
        made.name.set(source.name.get());
        let items = self.items(first)?;
        self.append(&made, items)?;
        Ok(made.value())
    }

    fn csharp_function(&mut self, call: &Call) -> Run<Option<Value>> {
        let first = call.at(0);
        if let (Some(numeric), "parse", Value::Text(text)) =
            (Numeric::named(call.owner), call.key, first)
        {
            let whole = text.trim().parse().map(|whole| Num::Int(whole, Numeric::I64));
            return Ok(whole.ok().map(|whole| whole.to(numeric).into()));
        }
        if let Some(numeric) =
            call.key.strip_prefix("to").and_then(Numeric::named).filter(|_| call.owner == "convert")
        {
            let rounded = self.number(first).map(|own| {
                if numeric.is_real() { own } else { Num::double(own.real().round_ties_even()) }
            });
            return Ok(Some(rounded.map_or_else(Value::Unknown, |own| own.to(numeric).into())));
        }
        Ok(Some(match (call.owner, call.key, first.sequence()) {
            ("enumerable", "range", _) => {
                let (start, count) = (self.count(first, "this range")?, self.length(call.at(1))?);
                Value::list(
                    (0..count as i64)
                        .map(|nth| {
                            self.stamped(Num::whole(start.wrapping_add(nth), self.family).into())
                        })
                        .collect(),
                )
            }
            ("array", "reverse", Some(array)) if call.arguments.len() == 1 => {
                self.spend(array.len())?;
                array.edit(|cells| cells.reverse());
                Value::Undefined
            }
            ("array", "copy", Some(_)) => {
                let mut number = |nth: usize| self.count(call.at(nth), "this copy");
                let (from, target, to, count) = match call.arguments.len() {
                    5 => (number(1)?, call.at(2), number(3)?, number(4)?),
                    _ => (0, call.at(1), 0, number(2)?),
                };
                let items = self.items(first)?.into_iter().skip(from as usize).take(count as usize);
                self.write_all(target, to, items.collect())?;
                Value::Undefined
            }
            ("array" | "buffer", _, _) if call.is_statement => {
                return self.not_built_in(call);
            }
            _ => return Ok(None),
        }))
    }
}
