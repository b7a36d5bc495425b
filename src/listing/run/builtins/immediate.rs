//! Vertices that are given one call at a time, between `glBegin` and `glEnd`.

use std::rc::Rc;

use super::Call;
use super::graphics::{Primitive, Submitted};
use crate::listing::names::{Content, Symbol, is_among};
use crate::listing::run::value::{Cell, Kind, Object, Value};
use crate::listing::run::{Machine, Run};
use crate::mesh::Topology;

/// The arrays that the calls have filled.
pub struct Immediate {
    pub positions: Rc<Object>,
    pub indices: Rc<Object>,
    pub attributes: Vec<Attribute>,
    pub draws: Vec<Submitted>,
    /// The call that has changed the matrix since the first vertex.
    moved_by: Option<Symbol>,
    /// The last draw still takes vertices or indices.
    pub(super) is_open: bool,
    /// The vertex that a builder's indices count from, and the writer that began there.
    pub(super) section_start: usize,
    pub(super) writer: Option<Rc<Object>>,
}

pub struct Attribute {
    pub content: Content,
    /// What the next vertex gets.
    present: Cell,
    /// One for every vertex, once it has any.
    pub values: Rc<Object>,
}

fn list() -> Rc<Object> {
    Rc::new(Object::new(Kind::List, Vec::new()))
}

impl Immediate {
    /// Sets an attribute for the vertices that follow, and gives its values so far.
    fn set(&mut self, content: Content, present: Cell) -> Rc<Object> {
        if let Some(known) = self.attributes.iter_mut().find(|own| own.content == content) {
            known.present = present;
            return known.values.clone();
        }
        self.attributes.push_mut(Attribute { content, present, values: list() }).values.clone()
    }

    /// Adds a value to an attribute that is written apart from the positions.
    pub(super) fn append(&mut self, content: Content, value: Cell) {
        let values = match self.attributes.iter().find(|own| own.content == content) {
            Some(known) => known.values.clone(),
            None => self.set(content, value.clone()),
        };
        values.edit(|cells| cells.push(value));
    }
}

impl Default for Immediate {
    fn default() -> Self {
        Self {
            positions: list(),
            indices: list(),
            attributes: Vec::new(),
            draws: Vec::new(),
            moved_by: None,
            is_open: false,
            section_start: 0,
            writer: None,
        }
    }
}

impl Machine<'_> {
    pub(super) fn immediate_call(&mut self, call: &Call) -> Run<Option<Value>> {
        if let Some(key) = call.key.strip_prefix("gx") {
            return Ok(self.gx_call(key, call)?.then_some(Value::Undefined));
        }
        let is_gl = call.owner == "gl" || call.key.starts_with("gl") || call.key.starts_with("rl");
        let is_prefixed = call.key.starts_with("gl") || is_gl && call.owner != "gl";
        let key = if is_prefixed { &call.key[2..] } else { call.key };
        let stem = key.find(['2', '3', '4']).map_or(key, |digit| &key[..digit]);
        // Processing has the same calls under other names.
        let is_sketch = self.program.mentions("beginShape")
            && matches!(stem, "beginshape" | "vertex" | "endshape");
        let stem = if is_sketch { stem.trim_end_matches("shape") } else { stem };
        if !is_gl && !is_sketch {
            return Ok(None);
        }
        match stem {
            "vertex" => self.emit_vertex(call)?,
            "normal" => self.set_attribute(Content::Normals, call)?,
            "texcoord" => self.set_attribute(Content::Uvs, call)?,
            "color" => self.set_attribute(Content::Colours, call)?,
            "begin" => {
                let polygon = call.arguments.is_empty().then_some(Primitive::Plain(Topology::Fan));
                self.begin_draw(polygon.or(self.primitive(call.at(0))));
            }
            "end" => self.end_draw(),
            _ if is_among(stem, "translate* rotate* scale* multmatrix*")
                && self.graphics.immediate.positions.len() > 0 =>
            {
                self.graphics.immediate.moved_by = Some(call.name);
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::Undefined))
    }

    /// The GameCube's and the Wii's. Returns whether it is one of theirs.
    fn gx_call(&mut self, key: &str, call: &Call) -> Run<bool> {
        // With one argument, it names a vertex of an array or packs a colour.
        let has_parts = call.arguments.len() > 1;
        match key.trim_end_matches(|c: char| c.is_ascii_digit() || "fsux".contains(c)) {
            "begin" => self.begin_draw(self.primitive(call.at(0))),
            "end" => self.end_draw(),
            "position" if has_parts => self.emit_vertex(call)?,
            "position" => return self.refuse("a position by its number cannot be run here"),
            "normal" if has_parts => self.amend_vertex(Content::Normals, call)?,
            "texcoord" if has_parts => self.amend_vertex(Content::Uvs, call)?,
            "color" if has_parts => self.amend_vertex(Content::Colours, call)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn begin_draw(&mut self, primitive: Option<Primitive>) {
        let immediate = &mut self.graphics.immediate;
        let draw = Submitted::from(immediate.positions.len(), primitive, self.now.line);
        immediate.draws.pop_if(|last| last.first == draw.first && !last.is_indexed);
        immediate.draws.push(draw);
        immediate.is_open = true;
    }

    pub(super) fn end_draw(&mut self) {
        let immediate = &mut self.graphics.immediate;
        let was_open = std::mem::take(&mut immediate.is_open);
        if let Some(last) = immediate.draws.last_mut().filter(|last| was_open && !last.is_indexed) {
            last.count = Some(immediate.positions.len() as i64 - last.first);
        }
    }

    /// The numbers of `glVertex3f(x, y, z)` or of `glVertex3fv(pointer)`.
    pub(super) fn numbers_of(&mut self, call: &Call) -> Run<Cell> {
        let digit = call
            .key
            .chars()
            .find_map(|letter| letter.to_digit(10))
            .map_or(3, |digit| digit as usize);
        let first = call.at(0);
        let cells = match first {
            Value::Pointer(object, at)
                if object.get(*at as usize).is_none_or(|cell| cell.value.object().is_none()) =>
            {
                object.cells().iter().skip(*at as usize).take(digit).cloned().collect()
            }
            Value::Pointer(..) => {
                let pointee = self.pointee(first)?;
                self.leaves(&pointee)?
            }
            Value::Object(own) if own.kind.get() != Kind::Open || own.len() > 0 => {
                return self.duplicate(own).map(|copy| self.stamped(copy));
            }
            _ if call.arguments.len() == 1 => return Ok(call.arguments[0].cell.clone()),
            _ => call.cells(),
        };
        let cells = cells.into_iter().take(digit).map(|cell| self.passed_on(cell)).collect();
        Ok(self.stamped(Object::new(Kind::Vector, cells).value()))
    }

    fn set_attribute(&mut self, content: Content, call: &Call) -> Run<()> {
        let value = self.numbers_of(call)?;
        self.graphics.immediate.set(content, value);
        Ok(())
    }

    /// Sets an attribute of the last vertex, and of those that follow.
    pub(super) fn amend_vertex(&mut self, content: Content, call: &Call) -> Run<()> {
        let value = self.numbers_of(call)?;
        let count = self.graphics.immediate.positions.len();
        self.graphics.immediate.set(content, value.clone()).edit(|cells| {
            cells.truncate(count.saturating_sub(1));
            cells.resize(count, value);
        });
        Ok(())
    }

    pub(super) fn emit_vertex(&mut self, call: &Call) -> Run<()> {
        if let Some(name) = self.graphics.immediate.moved_by {
            return self.refuse(format!(
                "{} moves these vertices against the earlier ones, and matrices cannot be run here",
                self.quoted(name)
            ));
        }
        let position = self.numbers_of(call)?;
        let immediate = &self.graphics.immediate;
        immediate.positions.edit(|cells| cells.push(position));
        for Attribute { present, values, .. } in &immediate.attributes {
            values.edit(|cells| cells.resize(immediate.positions.len(), present.clone()));
        }
        Ok(())
    }
}
