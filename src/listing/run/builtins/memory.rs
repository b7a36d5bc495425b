//! What C and C++ do with memory and with ranges.

use super::Call;
use crate::listing::language::Family;
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::run::calls::Arg;
use crate::listing::run::value::{Cell, Kind, Object, Place, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

/// How many of an array's numbers fit in so many bytes, if both are known.
fn numbers_in(array: &Value, bytes: &Value) -> Option<usize> {
    let numeric = array.array()?.0.element.get().numeric()?;
    let Value::Number(bytes) = bytes else { return None };
    Some(bytes.truncated() as usize / numeric.bytes())
}

impl Machine<'_> {
    pub(super) fn memory(&mut self, call: &Call) -> Run<Option<Value>> {
        if self.family != Family::C {
            return Ok(None);
        }
        let first = call.at(0);
        Ok(Some(match call.key {
            "malloc" | "rlmalloc" | "alloca" | "linearalloc" => self.allocate(first, false)?,
            "memalloc" => self.allocate(first, true)?,
            "memalign" | "alignedalloc" => self.allocate(call.at(1), false)?,
            "calloc" | "rlcalloc" => {
                let bytes = self.binary(Operator::Multiply, first.clone(), call.at(1).clone())?;
                self.allocate(&bytes, true)?
            }
            "realloc" => match first.array() {
                Some((array, _)) => {
                    array.kind.set(Kind::Buffer);
                    first.clone()
                }
                None => self.buffer(TypeId::ANY),
            },
            "memcpy" | "memmove" | "copymemory" => self.copy_bytes(call)?,
            "memset" | "zeromemory" => {
                let (byte, bytes) = match call.key {
                    "memset" => (self.count(call.at(1), "this byte")?, call.at(2)),
                    _ => (0, call.at(1)),
                };
                self.set_bytes(first, byte as u8, numbers_in(first, bytes))?
            }
            // A graphics call succeeds.
            "failed" => Value::truth(false),
            "succeeded" => Value::truth(true),
            "move" | "forward" | "valueptr" | "bufferoffset" if call.arguments.len() == 1 => {
                first.clone()
            }
            "makepair" | "maketuple" => self.braces(call.arguments.clone())?.value(),
            "size" | "countof" | "arraysize" | "begin" | "end" | "data" => match first.sequence() {
                Some(array) if call.key == "end" => {
                    Value::Pointer(array.clone(), array.len() as i32)
                }
                Some(array) if matches!(call.key, "begin" | "data") => {
                    Value::Pointer(array.clone(), 0)
                }
                Some(array) => Num::Int(array.len() as i64, Numeric::U64).into(),
                None => return Ok(None),
            },
            "backinserter" => match first.sequence() {
                Some(list) => Object::new(
                    Kind::Arguments,
                    vec![self.stamped(Value::Pointer(list.clone(), 0))],
                )
                .value(),
                None => return Ok(None),
            },
            "copy" if call.arguments.len() == 3 => {
                let items = self.range(first, Some(call.at(1)))?;
                let inserter = call
                    .at(2)
                    .of_kind(|kind| kind == Kind::Arguments)
                    .and_then(|own| own.get(0)?.value.array());
                match inserter {
                    Some((list, _)) => self.append(&list, items)?,
                    None => self.write_all(call.at(2), 0, items)?,
                }
                Value::Undefined
            }
            "reverse" | "fill" | "iota" if matches!(first, Value::Pointer(..)) => {
                let mut items = self.range(first, Some(call.at(1)))?;
                items.reverse();
                for (nth, item) in items.iter_mut().enumerate().filter(|_| call.key != "reverse") {
                    let step = self.whole(if call.key == "iota" { nth } else { 0 });
                    let value = self.binary(Operator::Add, call.at(2).clone(), step)?;
                    *item = self.stamped(value);
                }
                self.write_all(first, 0, items)?;
                Value::Undefined
            }
            "swap" => {
                let [Arg { place: Some(a), .. }, Arg { place: Some(b), .. }] = &call.arguments[..]
                else {
                    return self.refuse("this `swap` cannot be run here");
                };
                let (was_a, was_b) = (a.cell().value, b.cell().value);
                self.store(a, was_b)?;
                self.store(b, was_a)?
            }
            _ => return Ok(None),
        }))
    }

    fn allocate(&mut self, bytes: &Value, is_zeroed: bool) -> Run<Value> {
        let Ok(count) = self.number(bytes) else { return Ok(self.buffer(TypeId::ANY)) };
        // The limit on values is met long before, once it has a type.
        let count = u32::try_from(count.truncated()).unwrap_or(u32::MAX);
        Ok(Value::Pointer(Object::new(Kind::Bytes { count, is_zeroed }, Vec::new()).into(), 0))
    }

    fn copy_bytes(&mut self, call: &Call) -> Run<Value> {
        let target = call.at(0);
        let Some((source, from)) =
            call.at(1).array().filter(|(source, _)| source.kind.get().is_array())
        else {
            // One vertex or one vector into another.
            let item = self.pointee(call.at(1))?;
            if let Some(parts) = item.sequence().filter(|_| {
                target.array().is_some_and(|(own, _)| own.element.get().numeric().is_some())
            }) {
                let parts = parts.cells().clone();
                return self.write_all(target, 0, parts).map(|()| target.clone());
            }
            let place = self.pointee_place(target)?;
            return self.store(&place, item);
        };
        let size = self.element_size(&source)?.max(1);
        let count =
            self.number(call.at(2)).map_or(usize::MAX, |bytes| bytes.truncated() as usize / size);
        let mut items = self.range(&Value::Pointer(source.clone(), from), None)?;
        items.truncate(count);
        if target.array().is_some_and(|(own, _)| own.element.get().numeric().is_some())
            && source.element.get().numeric().is_none()
        {
            items = self.leaves(&Value::list(items))?;
        }
        // A locked buffer takes the type, and the name, of what is copied into it.
        if let Some(open) = target.open() {
            open.element.set(source.element.get());
            open.name.set(source.name.get());
        }
        let target = match target.of_kind(|kind| kind == Kind::Recast) {
            Some(_) => {
                return self.refuse("this copies through a pointer that was cast to another type");
            }
            None => self.convert_bytes(target, source.element.get())?,
        };
        self.write_all(&target, 0, items)?;
        Ok(target)
    }

    fn convert_bytes(&mut self, target: &Value, element: TypeId) -> Run<Value> {
        match target {
            Value::Pointer(bytes, _) if matches!(bytes.kind.get(), Kind::Bytes { .. }) => {
                self.as_pointer(target.clone(), element)
            }
            _ => Ok(target.clone()),
        }
    }

    /// Sets the numbers in `count` elements from `target` on, or in all to its end.
    fn set_bytes(&mut self, target: &Value, byte: u8, count: Option<usize>) -> Run<Value> {
        let (object, from) = match target {
            Value::Pointer(object, at) if !object.kind.get().is_array() => {
                return self.nested(|own| {
                    own.set_bytes(&Place::new(object, *at as usize).cell().value, byte, None)
                });
            }
            Value::Pointer(object, at) => (object, *at as usize),
            Value::Object(object) => (object, 0),
            _ => return Ok(Value::Undefined),
        };
        for nth in (from..object.len()).take(count.unwrap_or(usize::MAX)) {
            self.spend(1)?;
            let cell = Place::new(object, nth).cell();
            match cell.of.numeric() {
                Some(numeric) if byte == 0 || !numeric.is_real() => {
                    let value =
                        Num::Int(i64::from_ne_bytes([byte; 8]), Numeric::I64).to(numeric).into();
                    object.set(
                        nth,
                        if byte == 0 {
                            Cell::blank(value, cell.of)
                        } else {
                            Cell { of: cell.of, ..self.stamped(value) }
                        },
                    );
                }
                _ if cell.value.object().is_some() => {
                    _ = self.nested(|own| own.set_bytes(&cell.value, byte, None))?
                }
                _ => {}
            }
        }
        Ok(target.clone())
    }
}
