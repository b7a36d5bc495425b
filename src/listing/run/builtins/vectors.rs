//! The vectors of glm, DirectXMath, D3DX, raylib, Qt, Unreal, Unity, XNA, OpenTK, three.js,
//! gl-matrix and Blender, which differ mostly in their spelling.

use std::rc::Rc;

use super::Call;
use super::vector_maths::{Operation, compute};
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::run::calls::Arg;
use crate::listing::run::value::{Cause, Cell, Kind, Object, Place, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;

/// The width and the numbers of a vector type. `text` tells `Vector` from `vector`.
fn shape(text: &str, key: &str) -> Option<(usize, Numeric)> {
    match key {
        "vector" if text != "Vector" => return None,
        "vector" | "fvector" | "pvector" | "ofpoint" => return Some((3, Numeric::F32)),
        "xmvector" | "fxmvector" | "color" | "color32" | "d3dxcolor" | "flinearcolor"
        | "fcolor"
            if text != "color" =>
        {
            return Some((4, Numeric::F32));
        }
        "point3d" | "vector3d" if text.ends_with('D') => return Some((3, Numeric::F64)),
        _ => {}
    }
    let digit = key.find(['2', '3', '4']).filter(|&at| !key[at..].starts_with("3dx"));
    let digit = digit.or_else(|| key.rfind(['2', '3', '4']))?;
    let (stem, suffix) = (&key[..digit], &key[digit + 1..]);
    let (prefix, noun) = ["vector", "vec", "float", "point", "double", "uint", "int", "color"]
        .into_iter()
        .find_map(|noun| Some((stem.strip_suffix(noun)?, noun)))?;
    if !matches!(
        prefix,
        "" | "i" | "u" | "d" | "f" | "q" | "xm" | "d3dx" | "bt" | "of" | "ai" | "c" | "t" | "l"
    ) || !matches!(suffix, "" | "f" | "d" | "i" | "a" | "t" | "df" | "int" | "ui")
    {
        return None;
    }
    let is_whole = matches!(prefix, "i" | "u")
        || matches!(noun, "int" | "uint")
        || matches!(suffix, "i" | "int" | "ui");
    let is_double = prefix == "d" || noun == "double" || text.ends_with('d');
    let numeric = match (is_whole, is_double) {
        (true, _) => Numeric::I32,
        (false, true) => Numeric::F64,
        (false, false) => Numeric::F32,
    };
    Some((usize::from(key.as_bytes()[digit] - b'0'), numeric))
}

impl Machine<'_> {
    pub(in crate::listing::run) fn vector_type(&self, name: Symbol) -> Option<(usize, Numeric)> {
        let (width, numeric) = shape(self.names.text(name), self.names.key(name))?;
        Some((width, if self.family == Family::Script { Numeric::F64 } else { numeric }))
    }

    pub(in crate::listing::run) fn vector(&self, cells: Vec<Cell>, element: TypeId) -> Value {
        Object::new(Kind::Vector, cells).of(element).copied_when(self.family.is_typed()).value()
    }

    pub(in crate::listing::run) fn construct_vector(
        &mut self,
        name: Symbol,
        mut width: usize,
        numeric: Numeric,
        arguments: &[Arg],
    ) -> Run<Value> {
        let mut cells = Vec::with_capacity(width);
        for argument in arguments {
            match argument.value().object().filter(|own| own.kind.get() != Kind::Open) {
                Some(parts) => cells.extend(
                    parts.cells().iter().take(4).map(|part| self.stamped(part.value.clone())),
                ),
                None => cells.push(argument.cell.clone()),
            }
        }
        // Blender's is as wide as what it is given.
        if self.names.text(name) == "Vector" && (2..=4).contains(&cells.len()) {
            width = cells.len();
        }
        let is_unknown = |cell: &&Cell| {
            matches!(cell.value, Value::Unknown(_))
                || cell.value.open().is_some_and(|own| own.is_from_call())
        };
        let filler = match (&cells[..], cells.iter().find(is_unknown)) {
            // It may be a vector itself, which would shift those after it.
            (_, Some(unknown)) => unknown.clone(),
            ([only], _) if self.family != Family::Script => only.clone(),
            _ => self.stamped(
                self.whole(usize::from(self.names.key(name).contains("color") && cells.len() == 3)),
            ),
        };
        cells.resize(width, filler);
        let element = TypeId::of(numeric);
        let cells =
            cells.into_iter().map(|cell| self.element(cell, element)).collect::<Run<_>>()?;
        Ok(self.vector(cells, element))
    }

    pub(super) fn vector_from(&self, parts: &[f64], numeric: Numeric) -> Value {
        let element = TypeId::of(numeric);
        let cell = |&part: &f64| Cell {
            of: element,
            ..self.stamped(Num::double(part).to(numeric).into())
        };
        self.vector(parts.iter().map(cell).collect(), element)
    }

    pub(super) fn vector_constant(&self, name: Symbol, owner: Symbol) -> Option<Value> {
        let (width, numeric) =
            self.vector_type(owner).filter(|_| !self.names.key(owner).contains("color"))?;
        // Unity and Babylon look along +z. XNA and Godot, which write `Forward`, look along -z.
        let is_left_handed =
            self.names.text(name).starts_with(char::is_lowercase) || self.family == Family::Script;
        let ahead = if is_left_handed { 1.0 } else { -1.0 };
        let parts = match self.names.key(name) {
            "zero" | "zerovector" => [0.0; 4],
            "one" | "onevector" => [1.0; 4],
            "right" | "unitx" | "forwardvector" => [1.0, 0.0, 0.0, 0.0],
            "left" => [-1.0, 0.0, 0.0, 0.0],
            "up" | "unity" | "rightvector" => [0.0, 1.0, 0.0, 0.0],
            "down" => [0.0, -1.0, 0.0, 0.0],
            "unitz" | "upvector" => [0.0, 0.0, 1.0, 0.0],
            "forward" => [0.0, 0.0, ahead, 0.0],
            "back" | "backward" => [0.0, 0.0, -ahead, 0.0],
            _ => return None,
        };
        Some(self.vector_from(&parts[..width], numeric))
    }

    pub(in crate::listing::run) fn vector_property(
        &mut self,
        vector: &Value,
        name: Symbol,
    ) -> Run<Value> {
        let key = self.names.key(name);
        if let Some((operation, 1)) = Operation::named(key) {
            return self.operate(operation, std::slice::from_ref(vector));
        }
        let axes = key
            .chars()
            .map(|letter| vector.object()?.get("xyzw".find(letter)?))
            .collect::<Option<Vec<_>>>();
        Ok(match axes.zip(vector.object()).filter(|(axes, _)| axes.len() <= 4) {
            Some((axes, own)) => self.vector(axes, own.element.get()),
            None => self.unknown(name, Cause::Call),
        })
    }

    /// Its numbers, or the value that is unknown in their place.
    pub(super) fn parts(&mut self, value: &Value) -> Result<Vec<f64>, Value> {
        let Some(vector) =
            value.object().filter(|own| own.kind.get() != Kind::Open && own.len() <= 4)
        else {
            let name = value.object().map(|own| own.name.get()).unwrap_or_default();
            return Err(if let Value::Unknown(_) = value {
                value.clone()
            } else {
                self.unknown(name, Cause::Outside)
            });
        };
        let cells = vector.cells().clone();
        cells
            .into_iter()
            .map(|cell| self.number(&cell.value).map(Num::real).map_err(Value::Unknown))
            .collect()
    }

    fn operate(&mut self, operation: Operation, operands: &[Value]) -> Run<Value> {
        let numeric = operands[0]
            .object()
            .and_then(|own| own.element.get().numeric())
            .filter(|own| own.is_real());
        let numeric =
            numeric.unwrap_or(if self.family.is_typed() { Numeric::F32 } else { Numeric::F64 });
        let mut all = Vec::with_capacity(operands.len());
        for operand in operands {
            let is_scalar = operand.object().is_none()
                || operand.open().is_some()
                    && !all.is_empty()
                    && (all.len() == 2
                        || matches!(
                            operation,
                            Operation::Each(Operator::Multiply | Operator::Divide)
                                | Operation::SetLength
                        ));
            let parts = if is_scalar {
                self.number(operand).map(|own| vec![own.real(); 4]).map_err(Value::Unknown)
            } else {
                self.parts(operand)
            };
            match parts {
                Ok(parts) => all.push(parts),
                Err(unknown) => return Ok(unknown),
            }
        }
        let is_unity = self.family == Family::CSharp
            && ["Mathf", "Mesh", "UnityEngine"].iter().any(|name| self.program.mentions(name));
        let parts = compute(operation, &all, self.family == Family::Script || is_unity, is_unity);
        if !operation.gives_vector() {
            return Ok(Num::double(parts[0]).to(numeric).into());
        }
        let like = operands[0].object();
        let cell = |(nth, &part): (usize, &f64)| {
            let of = like.and_then(|own| own.get(nth)).map_or(TypeId::ANY, |cell| cell.of);
            let of = if of.numeric().is_some_and(|own| !own.is_real()) { TypeId::ANY } else { of };
            Cell { of, ..self.stamped(Num::double(part).to(numeric).into()) }
        };
        let cells = parts.iter().enumerate().map(cell).collect();
        Ok(like.map_or_else(
            || self.unknown(Symbol::NONE, Cause::Unsupported),
            |own| own.with_cells(cells).of(TypeId::of(numeric)).value(),
        ))
    }

    /// Writes a result into the vector that is to receive it.
    fn overwrite(&mut self, target: &Value, result: Value) -> Run<Value> {
        let pointee = if let Value::Pointer(object, at) = target {
            Some(Place::new(object, *at as usize))
        } else {
            None
        };
        let held = pointee.as_ref().map_or_else(|| target.clone(), |place| place.cell().value);
        let Some(vector) = held.object().filter(|own| own.kind.get() != Kind::Open) else {
            return pointee.map_or(Ok(result.clone()), |place| self.store(&place, result));
        };
        if let Value::Unknown(doubt) = self.settled(result.clone()) {
            self.make_unknown(vector, doubt);
        }
        let cells = result.object().map(|own| own.cells().clone()).unwrap_or_default();
        for (nth, cell) in cells
            .into_iter()
            .enumerate()
            .filter(|(nth, _)| *nth < vector.len() || vector.kind.get() == Kind::List)
        {
            let place = self.element_place(&held, &self.whole(nth))?;
            self.store(&place, cell.value)?;
        }
        Ok(held)
    }

    pub(super) fn vector_method(&mut self, call: &Call) -> Run<Option<Value>> {
        let (receiver, values) = (&call.receiver, call.values());
        let Some(vector) = receiver.object() else { return Ok(None) };
        let axis = |key: &str| ["x", "y", "z", "w"].iter().position(|own| *own == key);
        if let Some(nth) = axis(call.key.strip_prefix("get").unwrap_or(call.key)) {
            return Ok(vector.get(nth).map(|cell| self.read(cell)));
        }
        if let Some(nth) = call.key.strip_prefix("set").and_then(axis) {
            let place = self.element_place(receiver, &self.whole(nth))?;
            return self.store(&place, call.at(0).clone()).map(|_| Some(receiver.clone()));
        }
        match call.key {
            "set" | "copyfromfloats" => {
                let parts = self.braces(call.arguments.clone())?.value();
                return self.overwrite(receiver, parts).map(Some);
            }
            "copy" | "copyfrom" if values.len() == 1 => {
                return self.overwrite(receiver, values[0].clone()).map(Some);
            }
            "toarray" | "asarray" | "totuple" | "tolist" if values.is_empty() => {
                return Ok(Some(Value::list(vector.cells().clone())));
            }
            _ => {}
        }
        let bare = call.key.strip_suffix("inplace");
        let Some((operation, arity)) = Operation::named(bare.unwrap_or(call.key)) else {
            return Ok(None);
        };
        // In `a.crossVectors(b, c)`, `a` only receives.
        let operands =
            if values.len() == arity { values } else { [vec![receiver.clone()], values].concat() };
        if operands.len() != arity {
            return Ok(None);
        }
        let result = self.operate(operation, &operands)?;
        let is_babylon = ["BABYLON", "VertexData", "addInPlace", "scaleInPlace"]
            .iter()
            .any(|name| self.program.mentions(name));
        let changes_itself = match self.family {
            Family::Script if is_babylon => bare.is_some() || call.key == "normalize",
            Family::Script => operation != Operation::Copy,
            _ => call.is_statement && call.key != "normalized",
        };
        if changes_itself && operation.gives_vector() {
            return self.overwrite(receiver, result).map(Some);
        }
        Ok(Some(result))
    }

    /// `centre.x()` of an undeclared vector, and `vertex.position.set(x, y, z)` of an undeclared
    /// struct.
    pub(super) fn open_vector_method(
        &mut self,
        open: &Rc<Object>,
        call: &Call,
    ) -> Run<Option<Value>> {
        let cause = open.doubt.map(|doubt| doubt.cause);
        let axis = ["x", "y", "z"].iter().position(|axis| *axis == call.key);
        if let Some(nth) =
            axis.filter(|_| call.arguments.is_empty() && cause == Some(Cause::Undeclared))
        {
            return Ok(Some(self.component(open, nth)));
        }
        let is_field = cause == Some(Cause::Unwritten) && open.len() == 0;
        if call.key != "set" || !is_field || !(2..=4).contains(&call.arguments.len()) {
            return Ok(None);
        }
        let parts = self.construct_vector(
            Symbol::NONE,
            call.arguments.len(),
            Numeric::F32,
            &call.arguments,
        )?;
        let cells = self.items(&parts)?;
        open.edit(|own| *own = cells);
        open.kind.set(Kind::Vector);
        open.element.set(TypeId::of(Numeric::F32));
        open.by_value.set(self.family.is_typed());
        Ok(Some(call.receiver.clone()))
    }

    pub(super) fn vector_function(&mut self, call: &Call) -> Run<Option<Value>> {
        if let Some((width, numeric)) = self.vector_type(call.name) {
            return self.construct_vector(call.name, width, numeric, &call.arguments).map(Some);
        }
        if call.owner == "quaternion" {
            return Ok(self.rotation(call));
        }
        let owner_type = self.vector_type(call.owner_name);
        let prefixes = [
            "xmvector2",
            "xmvector3",
            "xmvector4",
            "xmvector",
            "d3dxvec2",
            "d3dxvec3",
            "vector2",
            "vector3",
        ];
        let stem = prefixes.into_iter().find_map(|prefix| call.key.strip_prefix(prefix));
        if call.key.starts_with("xm")
            && let Some(value) = self.direct_x(call)?
        {
            return Ok(Some(value));
        }
        if let Some((width, numeric)) = owner_type {
            if matches!(call.key, "create" | "fromvalues") {
                return self
                    .construct_vector(call.owner_name, width, numeric, &call.arguments)
                    .map(Some);
            }
            if let Some(constant) = self.vector_constant(call.name, call.owner_name) {
                return Ok(Some(constant));
            }
        }
        let (operation, arity) = match Operation::named(stem.unwrap_or(call.key)) {
            Some(named) => named,
            None if call.key == "set" && owner_type.is_some() => {
                (Operation::Copy, call.arguments.len().saturating_sub(1))
            }
            None => return Ok(None),
        };
        // Under a bare name, only glm's and numpy's are surely these.
        let is_plain =
            matches!(call.key, "normalize" | "cross" | "dot" | "distance" | "length" | "norm");
        let is_ours = stem.is_some()
            || owner_type.is_some()
            || call.owner == "v3"
            || is_plain
                && (self.family == Family::C && !call.is_statement
                    || call.owner_name != Symbol::NONE);
        if !is_ours || call.arguments.len() != call.values().len() {
            return Ok(None);
        }
        let follow = |value: &Value| {
            if let Value::Pointer(object, at) = value {
                Place::new(object, *at as usize).cell().value
            } else {
                value.clone()
            }
        };
        let mut operands = Vec::from_iter(call.values().iter().map(follow));
        if operands.len() == arity && call.key != "set" {
            return self.operate(operation, &operands).map(Some);
        }
        if operands.len() != arity + 1 {
            return Ok(None);
        }
        // gl-matrix and D3DX put what receives first; XNA and wgpu-matrix put it last.
        let is_last = self.family == Family::CSharp
            || call.owner == "v3"
            || self.program.mentions("wgpu-matrix");
        let receiving = if is_last { arity } else { 0 };
        operands.remove(receiving);
        let result = match call.key {
            "set" => self.braces(call.arguments[1..].to_vec())?.value(),
            _ => self.operate(operation, &operands)?,
        };
        self.overwrite(call.at(receiving), result).map(Some)
    }

    fn direct_x(&mut self, call: &Call) -> Run<Option<Value>> {
        let four = |own: &mut Self, arguments: &[Arg]| {
            own.construct_vector(Symbol::NONE, 4, Numeric::F32, arguments)
        };
        Ok(Some(match call.key {
            "xmvectorset" | "xmvectorreplicate" | "xmvectorzero" => four(self, &call.arguments)?,
            key if key.starts_with("xmloadfloat") => {
                let loaded = self.pointee(call.at(0))?;
                four(self, &[Arg::of(self.stamped(loaded))])?
            }
            key if key.starts_with("xmstorefloat") => {
                let width =
                    if key.ends_with('2') { 2 } else { 3 + usize::from(key.ends_with('4')) };
                let stored = self.construct_vector(
                    Symbol::NONE,
                    width,
                    Numeric::F32,
                    call.arguments.get(1..).unwrap_or_default(),
                )?;
                let place = self.pointee_place(call.at(0))?;
                self.store(&place, stored)?
            }
            key if key.starts_with("xmvectorget") => {
                // A dot product is a number here, where DirectXMath has it in every part.
                let nth = "xyzw".find(&key["xmvectorget".len()..]).unwrap_or(0);
                call.at(0)
                    .sequence()
                    .and_then(|own| own.get(nth))
                    .map_or_else(|| call.at(0).clone(), |cell| cell.value)
            }
            _ => return Ok(None),
        }))
    }
}
