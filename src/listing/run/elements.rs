//! The elements of arrays and maps, and slices of them.

use std::rc::Rc;

use super::value::{Cause, Cell, Kind, Object, Place, Value};
use super::{Machine, Run};
use crate::error::ErrorKind;
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::trace::Overrun;
use crate::listing::tree::{Expr, TypeId};

/// Text serves only as a map's key here, and no key is longer.
const MOST_TEXT: usize = 1 << 10;

impl Machine<'_> {
    /// The object and the cell that `base[index]` names. The cell may not exist.
    #[inline]
    fn locate(&mut self, base: &Value, index: &Value) -> Run<(Rc<Object>, i64)> {
        let (array, start) = match base {
            Value::Pointer(array, at) if !matches!(array.kind.get(), Kind::Bytes { .. }) => {
                (array, i64::from(*at))
            }
            Value::Object(array) if array.kind.get().is_sequence() => (array, 0),
            Value::Object(recast) if recast.kind.get() == Kind::Recast => {
                return self.refuse(
                    "this follows a pointer that was cast to another type, which \
                    cannot be run here",
                );
            }
            _ => return self.refuse("this takes an element of something that has none"),
        };
        let nth = match index {
            // In JavaScript 1.5 names no element.
            Value::Number(number) => number.exact().unwrap_or(i64::MIN),
            _ => self.count(index, "this element")?,
        };
        if nth == i64::MIN && self.family != Family::Script {
            return self.fail("this element's number is not whole");
        }
        let from_end =
            if nth < 0 && self.family == Family::Python { array.len() as i64 } else { 0 };
        Ok((array.clone(), nth.saturating_add(start + from_end)))
    }

    /// `is_literal` says that the index is written as a number.
    pub(super) fn element_value(
        &mut self,
        base: &Value,
        index: &Value,
        is_literal: bool,
    ) -> Run<Value> {
        if let Some(path) = index.sequence().filter(|_| base.sequence().is_some()) {
            let path = path.cells().clone();
            return path.iter().try_fold(base.clone(), |row, step| {
                self.nested(|own| own.element_value(&row, &step.value, false))
            });
        }
        match (base, index) {
            (Value::Unknown(_), _) => return Ok(base.clone()),
            (_, Value::Unknown(_)) => return Ok(index.clone()),
            (Value::Null | Value::Undefined, _) => {
                return Ok(self.unknown(Symbol::NONE, Cause::Unwritten));
            }
            (Value::Object(open), _) if open.kind.get() == Kind::Open => {
                return self.open_element(open, index, is_literal);
            }
            (Value::Object(table), _)
                if table.kind.get().is_table() && !self.is_indexed_struct(table) =>
            {
                return self.entry_value(table, index);
            }
            _ => {}
        }
        let (array, nth) = match (base, index) {
            (Value::Object(record), Value::Number(nth)) if record.kind.get().is_table() => {
                (record.clone(), nth.truncated())
            }
            _ => self.locate(base, index)?,
        };
        if let Some(cell) = usize::try_from(nth)
            .ok()
            .filter(|&nth| nth < array.len())
            .map(|nth| Place::new(&array, nth).cell())
        {
            return Ok(self.read(cell));
        }
        let name = array.name.get();
        match self.family {
            _ if array.kind.get() == Kind::Buffer => Ok(self.unknown(name, Cause::Unwritten)),
            Family::Script => Ok(Value::Undefined),
            Family::C => Ok(self.unknown(name, Cause::PastEnd)),
            Family::CSharp | Family::Python => self.fail(format!(
                "this reads element {nth} of {}, which has {}",
                self.quoted(name),
                array.len()
            )),
        }
    }

    /// `*pointer`, which of an array is its first element.
    pub(super) fn pointee(&mut self, pointer: &Value) -> Run<Value> {
        self.element_value(pointer, &self.whole(0), false)
    }

    pub(super) fn pointee_place(&mut self, pointer: &Value) -> Run<Place> {
        self.element_place(pointer, &self.whole(0))
    }

    /// A vector type of the text's own, whose `operator[]` gives its fields in order.
    fn is_indexed_struct(&self, record: &Object) -> bool {
        self.family.is_typed() && record.keys.borrow().first() == Some(&Symbol::AXES[0])
    }

    fn open_element(&mut self, open: &Rc<Object>, index: &Value, is_literal: bool) -> Run<Value> {
        let nth = match index {
            Value::Text(key) => {
                let key = self.names.find(key).unwrap_or_default();
                return self.member(&Value::Object(open.clone()), key);
            }
            Value::Number(nth) if is_literal => {
                usize::try_from(nth.truncated()).unwrap_or(usize::MAX)
            }
            _ => usize::MAX,
        };
        Ok(self.component(open, nth))
    }

    fn member_constant(&self, index: &Value) -> Option<Symbol> {
        let key = index.open()?;
        let is_of_meshes = self.names.words(key.owner).has("mesh array*");
        (is_of_meshes && !self.names.habits(key.name.get()).is_stepped).then(|| key.name.get())
    }

    pub(super) fn element_place(&mut self, base: &Value, index: &Value) -> Run<Place> {
        if let Some(path) = index.sequence().filter(|_| base.sequence().is_some()) {
            let mut path = path.cells().clone();
            let Some(last) = path.pop() else { return self.fail("this names no element") };
            let row = self.element_value(base, &Value::list(path), false)?;
            return self.nested(|own| own.element_place(&row, &last.value));
        }
        match base {
            Value::Unknown(doubt) => return self.need(*doubt, "the place of this store"),
            // As in Godot's `arrays[Mesh.ARRAY_VERTEX]`, a constant of an API names a member.
            Value::Object(object) if let Some(name) = self.member_constant(index) => {
                if object.kind.get() != Kind::Open {
                    self.become_array(object, Kind::Open);
                }
                return self.member_place(base, name);
            }
            Value::Object(open) if open.kind.get() == Kind::Open => {
                if matches!(index, Value::Text(_)) || index.sequence().is_some() {
                    return self.entry_place(open, index);
                }
                self.become_array(open, Kind::Buffer);
            }
            Value::Object(table) if table.kind.get().is_table() => {
                return match index {
                    Value::Number(nth) if self.is_indexed_struct(table) => {
                        Ok(Place::new(table, nth.truncated() as usize))
                    }
                    _ => self.entry_place(table, index),
                };
            }
            _ => {}
        }
        let (array, nth) = self.locate(base, index)?;
        let (kind, length) = (array.kind.get(), array.len());
        // A list that the text does not declare was sized by code that it does not have either.
        let is_undeclared = array.doubt.is_some() && kind == Kind::List;
        let grows = kind == Kind::Buffer
            || kind == Kind::List && self.family == Family::Script
            || is_undeclared;
        match usize::try_from(nth) {
            Ok(nth) if nth < length => Ok(Place::new(&array, nth)),
            Ok(nth) if grows => {
                let mut more = self.blanks(array.element.get(), nth + 1 - length, false)?;
                array.edit(|cells| cells.append(&mut more));
                Ok(Place::new(&array, nth))
            }
            _ => {
                let name = array.name.get();
                let element = (nth != i64::MIN).then_some(nth);
                self.outside = Some(Overrun {
                    array: self.quoted(name),
                    length,
                    element,
                    first: self.now,
                    made: array.made(),
                    stores: 0,
                });
                let cell = Cell::blank(self.unknown(name, Cause::PastEnd), array.element.get());
                Ok(Place::new(&Rc::new(Object::new(Kind::Nowhere, vec![cell])), 0))
            }
        }
    }

    /// A value as text, which is how maps tell their keys apart.
    pub(super) fn spelled(&mut self, value: &Value) -> Run<String> {
        let text = match self.settled(value.clone()) {
            Value::Number(number) => number.to_string(),
            Value::Text(text) => text.to_string(),
            Value::Unknown(doubt) => return self.need(doubt, "this key"),
            Value::Object(object) => {
                let parts = object.cells().clone();
                let mut text = String::new();
                for part in parts {
                    text += &self.nested(|own| own.spelled(&part.value))?;
                    text.push(',');
                    self.check_text(&text)?;
                }
                text.pop();
                text
            }
            _ => "undefined".into(),
        };
        self.spend(text.len())?;
        Ok(text)
    }

    pub(super) fn check_text(&self, text: &str) -> Run<()> {
        if text.len() <= MOST_TEXT {
            return Ok(());
        }
        self.stop(
            ErrorKind::TooLarge,
            format!("this text is longer than {MOST_TEXT} bytes, which is the limit"),
        )
    }

    /// The name in the text that a key is, if it is one.
    fn key_name(&self, key: &Value) -> Option<Symbol> {
        let Value::Text(text) = key else { return None };
        self.names.find(text).filter(|_| text.starts_with(|c: char| c.is_alphabetic() || c == '_'))
    }

    pub(super) fn find_entry(&mut self, table: &Object, key: &Value) -> Run<Option<usize>> {
        if let Some(name) = self.key_name(key) {
            self.spend(table.keys.borrow().len())?;
            return Ok(table.find(name));
        }
        let text = self.spelled(key)?;
        Ok(table.table.borrow().as_ref().and_then(|own| own.cells.get(&text).copied()))
    }

    fn entry_value(&mut self, table: &Rc<Object>, key: &Value) -> Run<Value> {
        match (self.find_entry(table, key)?, self.family) {
            (Some(index), _) => Ok(self.read(Place::new(table, index).cell())),
            (None, Family::Script) => Ok(Value::Undefined),
            (None, Family::C) if table.kind.get() == Kind::Map => {
                Ok(self.entry_place(table, key)?.cell().value)
            }
            (None, _) => self.fail(format!(
                "this reads a key that {} does not have",
                self.quoted(table.name.get())
            )),
        }
    }

    pub(super) fn entry_place(&mut self, table: &Rc<Object>, key: &Value) -> Run<Place> {
        /// What a key takes in its two hash maps, in cells.
        const KEY_COST: usize = 8;
        if let Some(index) = self.find_entry(table, key)? {
            return Ok(Place::new(table, index));
        }
        let element = table.element.get();
        let cell = Cell::blank(self.blank(element, true)?, element);
        if let Some(name) = self.key_name(key) {
            return Ok(Place::new(table, table.add_field(name, cell)));
        }
        let (text, key, index) = (self.spelled(key)?, self.copied(key.clone())?, table.len());
        self.check_room(index * (KEY_COST + text.len() / size_of::<Cell>()))?;
        table.edit(|cells| cells.push(cell));
        let mut own = table.table.borrow_mut();
        let own = own.get_or_insert_default();
        own.cells.insert(text, index);
        own.keys.insert(index, key);
        Ok(Place::new(table, index))
    }

    /// Its cell stays behind, so a map that has lost a key can be asked but not gone through.
    pub(super) fn remove_entry(&mut self, map: &Object, key: &Value) -> Run<Option<Value>> {
        let Some(index) = self.find_entry(map, key)? else { return Ok(None) };
        let text = self.spelled(key)?;
        if let Some(name) = map.keys.borrow_mut().get_mut(index) {
            *name = Symbol::NONE;
        }
        let mut table = map.table.borrow_mut();
        let table = table.get_or_insert_default();
        table.cells.remove(&text);
        table.removed += 1;
        Ok(map.get(index).map(|cell| cell.value))
    }

    pub(super) fn check_unbroken(&self, map: &Object) -> Run<()> {
        if map.removed() == 0 {
            return Ok(());
        }
        self.refuse("going through a map that has lost keys cannot be run here")
    }

    pub(super) fn keys_of(&self, table: &Object) -> Vec<Cell> {
        let key =
            |index: usize| match table.table.borrow().as_ref().and_then(|own| own.keys.get(&index))
            {
                Some(key) => key.clone(),
                None => table
                    .keys
                    .borrow()
                    .get(index)
                    .map_or_else(|| self.whole(index), |&name| Value::text(self.names.text(name))),
            };
        (0..table.len()).map(|index| self.stamped(key(index))).collect()
    }

    /// What a loop over a value, or spreading it, gives.
    pub(super) fn items(&mut self, value: &Value) -> Run<Vec<Cell>> {
        match value {
            Value::Object(array) if array.kind.get().is_sequence() => {
                self.reserve(array.len())?;
                Ok(array.cells().clone())
            }
            Value::Object(map) if map.kind.get() == Kind::Map && self.family == Family::Python => {
                self.check_unbroken(map)?;
                self.reserve(map.len())?;
                Ok(self.keys_of(map))
            }
            Value::Object(open) if open.kind.get() == Kind::Open => match self.open_length(open)? {
                Value::Unknown(doubt) => self.need(doubt, "this"),
                _ => Ok(Vec::new()),
            },
            Value::Unknown(doubt) => self.need(*doubt, "this"),
            _ => self.refuse(
                "this goes through something that is not an array, which cannot be run here",
            ),
        }
    }

    /// The elements from one pointer or iterator up to another, or to the end.
    pub(super) fn range(&mut self, start: &Value, end: Option<&Value>) -> Run<Vec<Cell>> {
        let Some((array, from)) = start.array() else { return self.items(start) };
        let to = end.and_then(Value::array).map_or(array.len() as i32, |(_, to)| to);
        self.reserve(array.len().min(to.saturating_sub(from).max(0) as usize))?;
        let cells = array.cells().get(from as usize..to as usize).map(<[Cell]>::to_vec);
        cells.map_or_else(
            || self.fail(format!("this range is outside {}", self.quoted(array.name.get()))),
            Ok,
        )
    }

    pub(super) fn append(&mut self, list: &Object, items: Vec<Cell>) -> Run<()> {
        self.reserve(items.len())?;
        for item in items {
            let cell = self.element(item, list.element.get())?;
            list.edit(|cells| cells.push(cell));
        }
        Ok(())
    }

    /// The places that Python's `[start:end:step]` takes from so many.
    fn slice_places(
        &mut self,
        length: usize,
        bounds: &[Option<Expr>; 3],
    ) -> Run<(usize, Vec<usize>)> {
        let mut numbers = [None; 3];
        for (number, bound) in numbers.iter_mut().zip(bounds) {
            let value = bound
                .as_ref()
                .map(|bound| self.eval(bound))
                .transpose()?
                .filter(|own| !own.is_missing());
            *number = value.map(|value| self.count(&value, "this slice")).transpose()?;
        }
        let (length, step) = (length as i64, numbers[2].unwrap_or(1));
        if step == 0 {
            return self.fail("this slice has a step of 0");
        }
        let (least, most) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let fitted =
            |at: i64| if at < 0 { at.saturating_add(length) } else { at }.clamp(least, most);
        let start = numbers[0].map_or(if step > 0 { least } else { most }, fitted);
        let end = numbers[1].map_or(if step > 0 { most } else { least }, fitted);
        let places = std::iter::successors(Some(start), |at| at.checked_add(step));
        let places = Vec::from_iter(
            places
                .take_while(|&at| if step > 0 { at < end } else { at > end })
                .map(|at| at as usize),
        );
        self.reserve(places.len())?;
        Ok((start.max(0) as usize, places))
    }

    pub(super) fn slice(&mut self, base: &Value, bounds: &[Option<Expr>; 3]) -> Run<Value> {
        let Some(array) = base.sequence() else {
            return Ok(self
                .number(base)
                .map_or_else(Value::Unknown, |_| self.unknown(Symbol::NONE, Cause::Unsupported)));
        };
        let (_, places) = self.slice_places(array.len(), bounds)?;
        let part = array.with_cells(places.into_iter().filter_map(|at| array.get(at)).collect());
        part.name.set(Symbol::NONE);
        Ok(part.value())
    }

    pub(super) fn assign_slice(
        &mut self,
        base: &Value,
        bounds: &[Option<Expr>; 3],
        value: &Value,
    ) -> Run<()> {
        let Some(array) = base.sequence() else {
            return self.refuse("this sets a slice of something that is not a list");
        };
        let (start, places) = self.slice_places(array.len(), bounds)?;
        if array.kind.get() == Kind::Numpy {
            let part = array.with_cells(places.iter().filter_map(|&at| array.get(at)).collect());
            self.fill_numpy(&part, value)?;
            places
                .into_iter()
                .zip(part.cells().iter())
                .for_each(|(at, cell)| array.set(at, cell.clone()));
            return Ok(());
        }
        let items = self.items(value)?;
        if items.len() == places.len() {
            places
                .into_iter()
                .zip(items)
                .for_each(|(at, item)| array.set(at, Cell { of: TypeId::ANY, ..item }));
        } else if bounds[2].is_none() {
            self.spend(array.len())?;
            array.edit(|cells| {
                let end = cells.len().min(start + places.len());
                cells.splice(start.min(end)..end, items).for_each(drop);
            });
        } else {
            return self.fail(format!(
                "this gives {} values to a slice of {}",
                items.len(),
                places.len()
            ));
        }
        Ok(())
    }
}
