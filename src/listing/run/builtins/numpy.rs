//! As much of numpy as loops use: making arrays, filling them and changing their shape. An array
//! of several dimensions is an array of rows, and nothing here is a view of another.

use std::rc::Rc;

use super::Call;
use crate::listing::language::Family;
use crate::listing::number::{Num, Numeric};
use crate::listing::run::value::{Cause, Cell, Kind, OBJECT_COST, Object, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

/// More than any buffer has, and few enough that recursion is safe.
const MOST_DIMENSIONS: usize = 8;

impl Machine<'_> {
    /// It, its first row, the first row of that, and so on.
    pub(in crate::listing::run) fn rows(array: &Rc<Object>) -> impl Iterator<Item = Rc<Object>> {
        std::iter::successors(Some(array.clone()), |own| own.get(0)?.value.sequence().cloned())
            .take(MOST_DIMENSIONS)
    }

    pub(super) fn shape(&self, array: &Rc<Object>) -> Vec<usize> {
        Self::rows(array).map(|row| row.len()).collect()
    }

    pub(super) fn innermost(&self, array: &Rc<Object>) -> Rc<Object> {
        Self::rows(array).last().unwrap_or_else(|| array.clone())
    }

    /// Its numbers in order, however they are nested.
    pub(super) fn leaves(&mut self, value: &Value) -> Run<Vec<Cell>> {
        let mut leaves = Vec::new();
        let cells = value.object().map(|own| own.cells().clone()).unwrap_or_default();
        self.reserve(cells.len())?;
        for cell in cells {
            match cell.value.of_kind(|kind| kind != Kind::Open) {
                Some(_) => leaves.extend(self.nested(|own| own.leaves(&cell.value))?),
                None => leaves.push(cell),
            }
            self.check_room(leaves.len())?;
        }
        Ok(leaves)
    }

    fn data_type(&self, value: &Value) -> Option<Numeric> {
        let name = match value {
            Value::Text(text) => text.trim_start_matches(['<', '=']),
            _ => self.names.key(value.open()?.name.get()),
        };
        Some(match name {
            "f" | "f4" => Numeric::F32,
            "d" | "f8" | "float" => Numeric::F64,
            "B" | "u1" => Numeric::U8,
            "H" | "u2" => Numeric::U16,
            "h" | "i2" => Numeric::I16,
            "I" | "u4" => Numeric::U32,
            "i" | "i4" => Numeric::I32,
            "int" => Numeric::I64,
            other => Numeric::named(other)?,
        })
    }

    pub(super) fn shaped(
        &mut self,
        leaves: &[Cell],
        shape: &[usize],
        element: TypeId,
    ) -> Run<Value> {
        if shape.len() > MOST_DIMENSIONS
            || shape.iter().try_fold(1usize, |all, &own| all.checked_mul(own)) != Some(leaves.len())
        {
            return self
                .fail(format!("{} numbers do not make an array of this shape", leaves.len()));
        }
        self.reserve(shape.first().map_or(0, |rows| rows.saturating_mul(OBJECT_COST)))?;
        let cells = match shape {
            [rows, rest @ ..] if !rest.is_empty() && !leaves.is_empty() => {
                let row = |row: &[Cell]| {
                    self.shaped(row, rest, element).map(|own| Cell::blank(own, TypeId::ANY))
                };
                return Ok(Object::new(
                    Kind::Numpy,
                    leaves.chunks(leaves.len() / rows).map(row).collect::<Run<_>>()?,
                )
                .value());
            }
            _ => {
                leaves.iter().map(|leaf| self.element(leaf.clone(), element)).collect::<Run<_>>()?
            }
        };
        Ok(Object::new(Kind::Numpy, cells).of(element).value())
    }

    pub(super) fn as_numpy(&mut self, source: &Value, data_type: &Value) -> Run<Value> {
        let Some(list) = source.sequence() else {
            return Ok(source.open().map_or_else(
                || source.clone(),
                |open| self.unknown(open.name.get(), Cause::Outside),
            ));
        };
        let (leaves, stated) = (self.leaves(source)?, self.data_type(data_type));
        if stated.is_none() && !data_type.is_missing() {
            return self.refuse("this `dtype` cannot be run here");
        }
        let widest = leaves
            .iter()
            .map(
                |leaf| {
                    if let Value::Number(own) = leaf.value { own.numeric() } else { Numeric::F64 }
                },
            )
            .max();
        let made = self.shaped(
            &leaves,
            &self.shape(list),
            TypeId::of(stated.or(widest).unwrap_or(Numeric::F64)),
        )?;
        self.give_name(&made, list.name.get());
        Ok(made)
    }

    pub(in crate::listing::run) fn fill_numpy(&mut self, array: &Object, value: &Value) -> Run<()> {
        let holds_rows = array.get(0).is_some_and(|first| first.value.sequence().is_some());
        let source = value.sequence().filter(|own| {
            !holds_rows || own.get(0).is_some_and(|first| first.value.sequence().is_some())
        });
        if source.is_some_and(|own| own.len() != array.len()) {
            return self.fail("these arrays differ in length");
        }
        self.spend(array.len())?;
        for nth in 0..array.len() {
            let (cell, part) = (
                array.get(nth),
                source
                    .and_then(|own| own.get(nth))
                    .map_or_else(|| value.clone(), |own| self.read(own)),
            );
            match cell.as_ref().and_then(|cell| cell.value.sequence()) {
                Some(row) => self.nested(|own| own.fill_numpy(row, &part))?,
                None => array.set(
                    nth,
                    self.element(self.stamped(part), cell.map_or(TypeId::ANY, |cell| cell.of))?,
                ),
            }
        }
        Ok(())
    }

    /// A shape given as one tuple or as several numbers. -1 stands for the rest of `total`.
    fn shape_of(&mut self, values: &[Value], total: usize) -> Run<Vec<usize>> {
        let values = match values {
            [only] if only.sequence().is_some() => {
                self.items(only)?.into_iter().map(|cell| cell.value).collect()
            }
            _ => values.to_vec(),
        };
        let lengths =
            values.iter().map(|own| self.count(own, "this shape")).collect::<Run<Vec<_>>>()?;
        let known = lengths
            .iter()
            .filter(|&&own| own > 0)
            .fold(1usize, |all, &own| all.saturating_mul(own as usize));
        Ok(lengths.into_iter().map(|own| usize::try_from(own).unwrap_or(total / known)).collect())
    }

    pub(super) fn transposed(&mut self, array: &Value) -> Run<Value> {
        let Some(own) = array.sequence() else { return Ok(array.clone()) };
        let (leaves, element) = (self.leaves(array)?, self.innermost(own).element.get());
        match self.shape(own)[..] {
            [_] => Ok(array.clone()),
            [rows, columns] if rows * columns == leaves.len() => {
                let turned = Vec::from_iter(
                    (0..leaves.len()).map(|nth| leaves[nth % rows * columns + nth / rows].clone()),
                );
                self.shaped(&turned, &[columns, rows], element)
            }
            _ => self.refuse("this transposition cannot be run here"),
        }
    }

    pub(super) fn numpy_method(&mut self, array: &Rc<Object>, call: &Call) -> Run<Option<Value>> {
        if self.family != Family::Python || array.kind.get() != Kind::Numpy {
            return Ok(None);
        }
        let (receiver, element) = (&call.receiver, self.innermost(array).element.get());
        let made = match call.key {
            "tobytes" | "tostring" => receiver.clone(),
            "copy" => self.duplicate(array)?,
            "astype" => self.as_numpy(receiver, call.keyword(self.names, "dtype", 0))?,
            "flatten" | "ravel" | "reshape" if call.arguments.len() == call.values().len() => {
                let leaves = self.leaves(receiver)?;
                let shape = if call.key == "reshape" {
                    self.shape_of(&call.values(), leaves.len())?
                } else {
                    vec![leaves.len()]
                };
                self.shaped(&leaves, &shape, element)?
            }
            "transpose" if call.arguments.is_empty() => self.transposed(receiver)?,
            "tolist" => {
                let copy = self.duplicate(array)?;
                let rows = self.items(&copy)?;
                rows.iter()
                    .map(|row| &row.value)
                    .chain([&copy])
                    .filter_map(Value::sequence)
                    .for_each(|own| own.kind.set(Kind::List));
                copy
            }
            _ => return Ok(None),
        };
        self.give_name(&made, array.name.get());
        Ok(Some(made))
    }

    pub(super) fn numpy(&mut self, call: &Call) -> Run<Option<Value>> {
        if self.family != Family::Python
            || matches!(call.at(0), Value::Text(_))
            || !matches!(call.owner, "np" | "numpy" | "")
        {
            return Ok(None);
        }
        let (first, data_type) = (call.at(0), call.keyword(self.names, "dtype", 1));
        Ok(Some(match call.key {
            "array" | "asarray" | "ascontiguousarray" => self.as_numpy(first, data_type)?,
            "zeros" | "ones" | "empty" => {
                let shape =
                    self.shape_of(std::slice::from_ref(call.keyword(self.names, "shape", 0)), 0)?;
                let count = shape.iter().fold(1usize, |all, &own| all.saturating_mul(own));
                let Some(numeric) =
                    self.data_type(data_type).or(data_type.is_missing().then_some(Numeric::F64))
                else {
                    return Ok(None);
                };
                let mut leaves = self.blanks(TypeId::of(numeric), count, call.key != "empty")?;
                if call.key == "ones" {
                    leaves.fill(self.stamped(self.whole(1)));
                }
                self.shaped(&leaves, &shape, TypeId::of(numeric))?
            }
            "zeroslike" | "oneslike" | "emptylike" | "fulllike" | "full" => {
                return self.filled(call);
            }
            "tile" | "repeat" if !call.owner.is_empty() => return self.repeated(call),
            "meshgrid" => return self.meshgrid(call),
            "stack" | "dstack" if !call.owner.is_empty() => return self.stacked(call),
            "transpose" if call.arguments.len() == 1 => self.transposed(first)?,
            "linspace" | "arange" => self.spaced(call)?,
            "append" if !call.owner.is_empty() && call.arguments.len() == 2 => {
                let both = self.braces(call.arguments.clone())?.value();
                let leaves = Value::list(self.leaves(&both)?);
                self.as_numpy(&leaves, &Value::Undefined)?
            }
            "append" | "delete" if !call.owner.is_empty() => return self.with_rows(call),
            "concatenate" | "vstack" | "hstack" | "columnstack" => return self.joined(call),
            key if !call.owner.is_empty() && Numeric::named(key).is_some() => {
                match first.sequence() {
                    Some(_) => self.as_numpy(first, &Value::text(key))?,
                    None => self.convert(
                        first.clone(),
                        Numeric::named(key).map_or(TypeId::ANY, TypeId::of),
                    )?,
                }
            }
            _ => return Ok(None),
        }))
    }

    fn spaced(&mut self, call: &Call) -> Run<Value> {
        let mut numbers = Vec::new();
        for value in call.values().iter().take(if call.key == "linspace" { 2 } else { 3 }) {
            match self.number(value) {
                Ok(number) => numbers.push(number),
                Err(doubt) => return self.need(doubt, "this range"),
            }
        }
        let is_whole = call.key == "arange" && numbers.iter().all(|own| !own.numeric().is_real());
        let (start, step, count) =
            match (call.key, &Vec::from_iter(numbers.into_iter().map(Num::real))[..]) {
                ("linspace", &[start, end]) => {
                    let (count, endpoint) = (
                        call.keyword(self.names, "num", 2),
                        call.keyword(self.names, "endpoint", 3),
                    );
                    let count = if count.is_missing() { 50 } else { self.length(count)? };
                    let has_end = endpoint.is_missing() || self.truth(endpoint) == Ok(true);
                    (
                        start,
                        (end - start) / count.saturating_sub(usize::from(has_end)).max(1) as f64,
                        count,
                    )
                }
                ("arange", &[end]) => (0.0, 1.0, end.ceil() as usize),
                ("arange", &[start, end]) => (start, 1.0, (end - start).ceil() as usize),
                ("arange", &[start, end, step]) => {
                    (start, step, ((end - start) / step).ceil() as usize)
                }
                _ => return Ok(self.unknown(call.name, Cause::Unsupported)),
            };
        self.reserve(count)?;
        let leaves = Vec::from_iter(
            (0..count).map(|nth| self.stamped(Num::double(start + nth as f64 * step).into())),
        );
        let stated = self.data_type(call.keyword(self.names, "dtype", usize::MAX));
        self.shaped(
            &leaves,
            &[count],
            TypeId::of(stated.unwrap_or(if is_whole { Numeric::I64 } else { Numeric::F64 })),
        )
    }

    /// The functions that make an array of one value.
    fn filled(&mut self, call: &Call) -> Run<Option<Value>> {
        let (shape, own) = match (call.key, call.at(0).sequence()) {
            ("full", _) => (self.shape_of(std::slice::from_ref(call.at(0)), 0)?, None),
            (_, Some(like)) => (self.shape(like), self.innermost(like).element.get().numeric()),
            (_, None) => return Ok(None),
        };
        let is_full = call.key.starts_with("full");
        let filler = if is_full {
            call.at(1).clone()
        } else {
            self.whole(usize::from(call.key == "oneslike"))
        };
        let Ok(filler) = self.number(&filler) else { return Ok(None) };
        let stated = self.data_type(call.keyword(self.names, "dtype", 1 + usize::from(is_full)));
        let count = shape.iter().fold(1usize, |all, &own| all.saturating_mul(own));
        self.reserve(count)?;
        let element = TypeId::of(stated.or(own).unwrap_or(filler.numeric()));
        self.shaped(&vec![self.stamped(filler.into()); count], &shape, element).map(Some)
    }
}
