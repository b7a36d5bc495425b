//! The methods of maps and sets.

use std::rc::Rc;

use super::Call;
use crate::listing::language::Family;
use crate::listing::run::value::{Cell, Kind, OBJECT_COST, Object, Place, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

impl Machine<'_> {
    pub(super) fn map_method(&mut self, call: &Call) -> Run<Option<Value>> {
        let is_map = |kind| kind == Kind::Map || call.key == "hasownproperty";
        let Some(map) = call.receiver.of_kind(is_map) else { return Ok(None) };
        let key = call.at(0);
        Ok(Some(match call.key {
            "has" | "containskey" | "contains" | "hasownproperty" | "count"
                if !call.arguments.is_empty() =>
            {
                self.contains(&call.receiver, key)?
            }
            "size" | "count" => self.whole(map.count()),
            "pop" => self.remove_entry(map, key)?.unwrap_or_else(|| call.at(1).clone()),
            "delete" | "remove" | "erase" | "discard" if !matches!(key, Value::Pointer(..)) => {
                Value::truth(self.remove_entry(map, key)?.is_some())
            }
            "reserve" => Value::Undefined,
            "get" | "at" => match self.find_entry(map, key)? {
                Some(index) => self.read(Place::new(map, index).cell()),
                None if self.family == Family::Python && call.at(1).is_missing() => Value::Null,
                None => call.at(1).clone(),
            },
            "trygetvalue" => {
                let found = self.find_entry(map, key)?;
                let value = found
                    .map_or_else(|| self.whole(0), |index| Place::new(map, index).cell().value);
                let place = self.pointee_place(call.at(1))?;
                self.store(&place, value)?;
                Value::truth(found.is_some())
            }
            // An iterator is a pointer at a pair, and null at the end.
            "end" | "cend" => Value::Null,
            "find" => match self.find_entry(map, key)? {
                Some(index) => self.iterator(key, &Place::new(map, index))?,
                None => Value::Null,
            },
            "set" | "add" | "setdefault" | "insert" | "emplace" | "tryemplace" => {
                self.add_entry(map, call)?
            }
            "clear" => {
                map.table.take();
                self.become_array(map, Kind::Map);
                Value::Undefined
            }
            "keys" | "values" | "items" | "entries" if self.family != Family::C => {
                self.entries(map, call.key)?
            }
            _ if call.is_statement => {
                return self.not_built_in(call);
            }
            _ => return Ok(None),
        }))
    }

    fn add_entry(&mut self, map: &Rc<Object>, call: &Call) -> Run<Value> {
        let pair = call.at(0).sequence().filter(|own| {
            call.key == "insert" && own.len() == 2 && map.element.get() != TypeId::ANY
        });
        let values = pair.map_or_else(
            || call.values(),
            |pair| pair.cells().iter().map(|cell| cell.value.clone()).collect(),
        );
        let key = values.first().cloned().unwrap_or_default();
        let is_new = self.find_entry(map, &key)?.is_none();
        let place = self.entry_place(map, &key)?;
        if is_new || call.key == "set" {
            self.store(&place, values.get(1).unwrap_or(&key).clone())?;
        }
        if self.family != Family::C {
            return Ok(if call.key == "setdefault" {
                place.cell().value
            } else {
                Value::truth(is_new)
            });
        }
        let result = [self.iterator(&key, &place)?, Value::truth(is_new)];
        Ok(Object::new(Kind::Braces, result.map(|value| self.stamped(value)).into()).value())
    }

    fn iterator(&mut self, key: &Value, value: &Place) -> Run<Value> {
        let pair =
            Object::new(Kind::Braces, vec![self.stamped(key.clone()), self.alias(value.clone())]);
        Ok(Value::Pointer(Place::holding(pair.value()).object, 0))
    }

    pub(super) fn entries(&mut self, map: &Object, wanted: &str) -> Run<Value> {
        self.check_unbroken(map)?;
        self.reserve(map.len() * (2 + OBJECT_COST))?;
        let (keys, values) = (self.keys_of(map), map.cells().clone());
        let pair = |(key, value): (Cell, Cell)| self.stamped(Value::list(vec![key, value]));
        let cells = match wanted {
            "keys" => keys,
            "values" => values,
            _ => keys.into_iter().zip(values).map(pair).collect(),
        };
        Ok(Value::list(cells))
    }
}
