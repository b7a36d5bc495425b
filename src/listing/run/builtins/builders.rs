//! The engines' mesh builders, which take a vertex or a few indices a call: those with an
//! `addVertex`, Blender's `bmesh`, Ogre's `ManualObject`, and Panda3D's writers and primitives.

use std::rc::Rc;

use super::Call;
use super::graphics::{Primitive, Submitted};
use crate::listing::names::{Content, Symbol};
use crate::listing::run::calls::Arg;
use crate::listing::run::value::{Cause, Cell, Object, Value};
use crate::listing::run::{Machine, Run};
use crate::mesh::Topology;

impl Machine<'_> {
    /// A call on something that the text does not declare. None if it builds no mesh.
    pub(super) fn builder_call(&mut self, call: &Call) -> Run<Option<Value>> {
        if matches!(call.key, "getnumvertices" | "getvertexcount" | "getcurrentvertexcount")
            && self.graphics.immediate.positions.len() > 0
        {
            return Ok(Some(self.whole(self.graphics.immediate.positions.len())));
        }
        if self.program.mentions("bmesh")
            && let Some(value) = self.bmesh_call(call)?
        {
            return Ok(Some(value));
        }
        let is_built = call.is_statement
            && (self.panda_call(call)? || self.ogre_call(call)? || self.adding_call(call)?);
        Ok(is_built.then_some(Value::Undefined))
    }

    fn are_whole(&self, arguments: &[Arg]) -> bool {
        let number = |argument: &Arg| match argument.value() {
            Value::Number(number) => Some(*number),
            other => self.known_parameter(other.open()?),
        };
        arguments.iter().all(|own| number(own).is_some_and(|number| number.exact().is_some()))
    }

    fn add_indices(&mut self, cells: Vec<Cell>) -> Run<()> {
        let indices = self.graphics.immediate.indices.clone();
        self.append(&indices, cells)
    }

    fn adding_call(&mut self, call: &Call) -> Run<bool> {
        let count = call.arguments.len();
        match (call.key, count) {
            ("addvertex" | "addvert", 1..) if count > 1 || call.at(0).object().is_some() => {
                let name = self.quoted(call.name);
                self.note(format!(
                    "{name} is not in the text, and is taken to add a vertex whose position comes \
                     first."
                ));
                self.emit_vertex(call)?;
            }
            ("addindex", 1) | ("addindices" | "addtriangle", 3)
                if self.are_whole(&call.arguments) =>
            {
                let name = self.quoted(call.name);
                self.note(format!(
                    "{name} is not in the text, and is taken to add its arguments as indices."
                ));
                self.add_indices(call.cells())?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A vertex stands for its number, which is all that a face wants of it.
    fn bmesh_call(&mut self, call: &Call) -> Run<Option<Value>> {
        let count = self.graphics.immediate.positions.len();
        match (call.owner, call.key) {
            ("verts", "new") => self.emit_vertex(call).map(|()| Some(self.whole(count))),
            ("faces", "new") => {
                let corners = Value::list(self.items(call.at(0))?);
                self.add_indices(vec![self.stamped(corners)])?;
                Ok(Some(self.unknown(call.name, Cause::Call)))
            }
            ("ops", key) if count > 0 && !key.starts_with("recalc") => self.refuse(format!(
                "{} would change the mesh, and is not built in",
                self.quoted(call.name)
            )),
            _ => Ok(None),
        }
    }

    fn ogre_call(&mut self, call: &Call) -> Run<bool> {
        if !self.program.mentions("RenderOperation") || call.receiver.open().is_none() {
            return Ok(false);
        }
        let immediate = &self.graphics.immediate;
        // Each section numbers its vertices from 0.
        let base = immediate.section_start;
        let corners: &[usize] = match (call.key, call.arguments.len()) {
            ("begin", 1..) => {
                self.graphics.immediate.section_start = immediate.positions.len();
                let primitive = self.primitive(call.at(1));
                self.begin_draw(primitive.or(Some(Primitive::Plain(Topology::List))));
                return Ok(true);
            }
            ("end", 0) => {
                self.end_draw();
                return Ok(true);
            }
            ("position", 1 | 3) => return self.emit_vertex(call).map(|()| true),
            // These follow their position, where OpenGL's come before it.
            ("normal", 1..) => return self.amend_vertex(Content::Normals, call).map(|()| true),
            ("texturecoord", 1..) => return self.amend_vertex(Content::Uvs, call).map(|()| true),
            ("colour", 1..) => return self.amend_vertex(Content::Colours, call).map(|()| true),
            ("index", 1) => &[0],
            ("triangle", 3) => &[0, 1, 2],
            ("quad", 4) => &[0, 1, 2, 2, 3, 0],
            _ => return Ok(false),
        };
        let first = self.graphics.immediate.indices.len() as i64;
        self.add_indices(corners.iter().map(|&nth| call.arguments[nth].cell.clone()).collect())?;
        if let Some(draw) = self.graphics.immediate.draws.last_mut() {
            if !draw.is_indexed {
                (draw.is_indexed, draw.first, draw.base_vertex) = (true, first, base as i64);
            }
            draw.count = Some(first + corners.len() as i64 - draw.first);
        }
        Ok(true)
    }

    fn panda_call(&mut self, call: &Call) -> Run<bool> {
        let Some(made) = call.receiver.open() else { return Ok(false) };
        let topology = match self.names.text(made.doubt.map_or(Symbol::NONE, |doubt| doubt.name)) {
            "GeomVertexWriter" => return self.panda_write(made, call),
            "GeomTriangles" => Topology::List,
            "GeomTristrips" => Topology::Strip,
            "GeomTrifans" => Topology::Fan,
            _ => return Ok(false),
        };
        let first = self.graphics.immediate.indices.len();
        let cells = match call.key {
            "addvertex" | "addvertices" if call.at(0).sequence().is_some() => {
                self.items(call.at(0))?
            }
            "addvertex" | "addvertices" => call.cells(),
            "addconsecutivevertices" => {
                let (start, count) = (self.length(call.at(0))?, self.length(call.at(1))?);
                (start..start + count).map(|index| self.stamped(self.whole(index))).collect()
            }
            "closeprimitive" => {
                self.graphics.immediate.is_open &= topology == Topology::List;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.add_indices(cells)?;
        let (line, immediate) = (self.now.line, &mut self.graphics.immediate);
        let (primitive, base_vertex) =
            (Some(Primitive::Plain(topology)), immediate.section_start as i64);
        let goes_on =
            |last: &Submitted| (last.primitive, last.base_vertex) == (primitive, base_vertex);
        if !std::mem::replace(&mut immediate.is_open, true)
            || !immediate.draws.last().is_some_and(goes_on)
        {
            let draw = Submitted {
                is_indexed: true,
                base_vertex,
                ..Submitted::from(first, primitive, line)
            };
            immediate.draws.push(draw);
        }
        if let Some(draw) = immediate.draws.last_mut() {
            draw.count = Some(immediate.indices.len() as i64 - draw.first);
        }
        Ok(true)
    }

    fn panda_write(&mut self, writer: &Rc<Object>, call: &Call) -> Run<bool> {
        if !call.key.starts_with("adddata") && !call.key.starts_with("setdata") {
            return Ok(false);
        }
        match self.names.content(writer.name.get()) {
            Some(Content::Positions) => {
                // A new writer is of new vertex data, whose rows count from 0.
                let immediate = &mut self.graphics.immediate;
                if !immediate.writer.as_ref().is_some_and(|known| Rc::ptr_eq(known, writer)) {
                    immediate.section_start = immediate.positions.len();
                    immediate.writer = Some(writer.clone());
                }
                let position = self.numbers_of(call)?;
                self.graphics.immediate.positions.edit(|cells| cells.push(position));
            }
            Some(content @ (Content::Normals | Content::Uvs | Content::Colours)) => {
                let value = self.numbers_of(call)?;
                self.graphics.immediate.append(content, value);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
