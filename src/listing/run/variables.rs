//! The variables in sight, for a pause and for the search for buffers.

use std::rc::Rc;

use super::Machine;
use super::value::{Cell, Kind, Object, Place, Value};
use crate::listing::Variable;
use crate::listing::names::Symbol;
use crate::listing::number::Num;
use crate::listing::tree::FunctionId;

impl Machine<'_> {
    /// The variables of a function's frame or, with none, the globals.
    pub fn named_cells(&self, scope: Option<&(FunctionId, Rc<Object>)>) -> Vec<(Symbol, Cell)> {
        let Some((function, frame)) = scope else {
            return self.names.symbols().zip(self.globals.cells().iter().cloned()).collect();
        };
        let names = self.program.function(*function).locals.iter().enumerate();
        let named = names.filter(|(_, name)| **name != Symbol::NONE);
        named.map(|(index, &name)| (name, Place::new(frame, index).cell())).collect()
    }

    /// The numbers and vectors in sight, those of the innermost call first.
    pub(super) fn variables(&self) -> Vec<Variable> {
        // Enough for a helper, its caller with the loops, and the caller of that.
        const MOST_CALLS: usize = 3;
        let calls = [&self.active].into_iter().chain(self.callers.iter().rev()).take(MOST_CALLS);
        let mut cells = Vec::new();
        for call in calls {
            cells.extend(self.named_cells(Some(&(call.function, call.frame.clone()))));
        }
        if let Some(this) = self.active.this.object() {
            cells.extend(this.fields());
        }
        cells.extend(self.named_cells(None));
        let mut variables: Vec<Variable> = Vec::new();
        for (name, cell) in cells {
            let name = self.names.text(name);
            let Some(value) = self.shown(&cell.value) else { continue };
            let nth = self.ended_loops.partition_point(|own| *own.end() < cell.moment);
            let is_left_over =
                self.ended_loops.get(nth).is_some_and(|own| own.contains(&cell.moment));
            let variable =
                Variable { name: name.into(), value, written: cell.stamp(), is_left_over };
            // Of two loops that both call their counter `i`, the later one is running.
            match variables.iter_mut().find(|known| known.name == name) {
                Some(known) if known.written.moment < cell.moment => *known = variable,
                Some(_) => {}
                None => variables.push(variable),
            }
        }
        variables
    }

    fn shown(&self, value: &Value) -> Option<String> {
        let short = |number: Num| match number.exact() {
            Some(_) => number.to_string(),
            None => (((number.real() * 1e3).round() + 0.0) / 1e3).to_string(),
        };
        match value {
            Value::Number(number) => Some(short(*number)),
            Value::Pointer(array, at) if array.kind.get().is_array() => {
                Some(format!("start + {at}"))
            }
            Value::Object(open) if open.kind.get() == Kind::Open => {
                self.known_parameter(open).map(short)
            }
            Value::Object(vector) if vector.kind.get() == Kind::Vector => {
                let number = |cell: &Cell| {
                    if let Value::Number(own) = cell.value { short(own) } else { "?".into() }
                };
                Some(format!("({})", Vec::from_iter(vector.cells().iter().map(number)).join(", ")))
            }
            _ => None,
        }
    }
}
