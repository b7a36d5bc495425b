//! numpy's ways to make one array of several, and to take a column of one.

use super::Call;
use crate::listing::names::Symbol;
use crate::listing::run::value::{Cause, Cell, OBJECT_COST, Place, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

impl Machine<'_> {
    fn numpy_of(&mut self, rows: Vec<Cell>) -> Run<Option<Value>> {
        self.as_numpy(&Value::list(rows), &Value::Undefined).map(Some)
    }

    /// The shape that all these arrays have, if they have one.
    fn common_shape(&self, parts: &[Cell]) -> Option<Vec<usize>> {
        let mut shapes = parts.iter().map(|part| part.value.sequence().map(|own| self.shape(own)));
        let first = shapes.next()??;
        shapes.all(|shape| shape.as_ref() == Some(&first)).then_some(first)
    }

    pub(super) fn joined(&mut self, call: &Call) -> Run<Option<Value>> {
        let parts = self.items(call.at(0))?;
        let rank_of = |part: &Cell| part.value.sequence().map_or(0, |own| self.shape(own).len());
        let rank = parts.first().map_or(0, rank_of);
        if rank == 0 || parts.iter().any(|part| rank_of(part) != rank) {
            return Ok(None);
        }
        let axis = call.keyword(self.names, "axis", 1);
        let is_across = match call.key {
            "concatenate" => !axis.is_missing() && self.count(axis, "this axis")? != 0 && rank > 1,
            "hstack" => rank > 1,
            other => other == "columnstack",
        };
        let rows = match (is_across, rank) {
            (false, 1) if call.key == "vstack" => parts,
            (false, _) => self.flattened(call.at(0))?,
            (true, 1 | 2) => {
                let arrays = Vec::from_iter(parts.iter().filter_map(|part| part.value.sequence()));
                let mut rows = Vec::new();
                for nth in 0..arrays[0].len() {
                    let pieces = arrays.iter().map(|array| Place::new(array, nth).cell()).collect();
                    let row = self.leaves(&Value::list(pieces))?;
                    rows.push(Cell::blank(Value::list(row), TypeId::ANY));
                }
                rows
            }
            _ => return Ok(None),
        };
        self.numpy_of(rows)
    }

    /// `append` and `delete` along the first axis.
    pub(super) fn with_rows(&mut self, call: &Call) -> Run<Option<Value>> {
        let axis = call.keyword(self.names, "axis", 2);
        if axis.is_missing() || self.count(axis, "this axis")? != 0 {
            return Ok(None);
        }
        let mut rows = self.items(call.at(0))?;
        if call.key == "append" {
            rows.extend(self.items(call.at(1))?);
            return self.numpy_of(rows);
        }
        let nth = usize::try_from(self.count(call.at(1), "this row")?).ok();
        let Some(nth) = nth.filter(|&nth| nth < rows.len()) else { return Ok(None) };
        rows.remove(nth);
        self.numpy_of(rows)
    }

    /// Along a new first axis or a new last one.
    pub(super) fn stacked(&mut self, call: &Call) -> Run<Option<Value>> {
        let parts = self.items(call.at(0))?;
        let Some(mut shape) = self.common_shape(&parts) else { return Ok(None) };
        let axis = match call.keyword(self.names, "axis", 1) {
            _ if call.key == "dstack" => 2,
            Value::Undefined => 0,
            axis => self.count(axis, "this axis")?,
        };
        if axis == 0 {
            return self.numpy_of(parts);
        }
        if axis != -1 && axis != shape.len() as i64 {
            return Ok(None);
        }
        let all = parts.iter().map(|part| self.leaves(&part.value)).collect::<Run<Vec<_>>>()?;
        let across = |nth: usize| all.iter().filter_map(move |leaves| leaves.get(nth).cloned());
        let leaves = Vec::from_iter((0..all[0].len()).flat_map(across));
        shape.push(parts.len());
        let flat = self.as_numpy(&Value::list(leaves), &Value::Undefined)?;
        let (leaves, element) = (self.leaves(&flat)?, flat.object().map(|own| own.element.get()));
        self.shaped(&leaves, &shape, element.unwrap_or(TypeId::ANY)).map(Some)
    }

    /// `tile` and `repeat` of a flat array.
    pub(super) fn repeated(&mut self, call: &Call) -> Run<Option<Value>> {
        let is_flat = call.at(0).sequence().is_some_and(|own| self.shape(own).len() == 1);
        if !is_flat || call.arguments.len() != 2 || call.at(1).sequence().is_some() {
            return Ok(None);
        }
        let (items, times) = (self.items(call.at(0))?, self.length(call.at(1))?);
        self.reserve(items.len().saturating_mul(times))?;
        let source = |nth: usize| if call.key == "tile" { nth % items.len() } else { nth / times };
        self.numpy_of((0..items.len() * times).map(|nth| items[source(nth)].clone()).collect())
    }

    pub(super) fn meshgrid(&mut self, call: &Call) -> Run<Option<Value>> {
        let [xs, ys] = &call.values()[..] else { return Ok(None) };
        let indexing = call.keyword(self.names, "indexing", usize::MAX);
        if call.arguments.len() != 2 + usize::from(!indexing.is_missing()) {
            return Ok(None);
        }
        let is_matrix = matches!(indexing, Value::Text(text) if **text == "ij");
        let (xs, ys) = (self.items(xs)?, self.items(ys)?);
        let (down, across) = if is_matrix { (xs, ys) } else { (ys, xs) };
        self.reserve(down.len().saturating_mul(2 * (across.len() + OBJECT_COST)))?;
        let row = |cells: Vec<Cell>| Cell::blank(Value::list(cells), TypeId::ANY);
        let by_row = down.iter().map(|item| row(vec![item.clone(); across.len()])).collect();
        let by_column = down.iter().map(|_| row(across.clone())).collect();
        let mut grids = Vec::new();
        for rows in if is_matrix { [by_row, by_column] } else { [by_column, by_row] } {
            grids.extend(self.numpy_of(rows)?.map(|grid| self.stamped(grid)));
        }
        Ok(Some(Value::list(grids)))
    }

    /// `rows[:, nth]`, as a copy.
    pub(in crate::listing::run) fn column(&mut self, rows: &Value, nth: &Value) -> Run<Value> {
        if rows.sequence().is_none() || nth.is_missing() || nth.sequence().is_some() {
            let doubt = self.number(rows).err();
            return Ok(doubt.map_or(self.unknown(Symbol::NONE, Cause::Unsupported), Value::Unknown));
        }
        let mut cells = Vec::new();
        for row in self.items(rows)? {
            let value = self.element_value(&row.value, nth, false)?;
            cells.push(self.stamped(value));
        }
        self.as_numpy(&Value::list(cells), &Value::Undefined)
    }

    pub(in crate::listing::run) fn assign_column(
        &mut self,
        rows: &Value,
        nth: &Value,
        value: &Value,
    ) -> Run<()> {
        let rows = self.items(rows)?;
        let source = value.sequence();
        if source.is_some_and(|own| own.len() != rows.len()) {
            return self.fail("these arrays differ in length");
        }
        for (at, row) in rows.iter().enumerate() {
            let part =
                source.and_then(|own| own.get(at)).map_or(value.clone(), |own| self.read(own));
            let place = self.element_place(&row.value, nth)?;
            self.store(&place, part)?;
        }
        Ok(())
    }
}
