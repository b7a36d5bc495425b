//! What a listing tells its graphics API: which arrays it uploads, how they are declared, and how
//! they are drawn.

use std::rc::Rc;

use super::Call;
use crate::listing::names::{Content, Symbol, Words};
use crate::listing::number::Numeric;
use crate::listing::run::calls::Arg;
use crate::listing::run::value::{Cause, Cell, Kind, Object, Value};
use crate::listing::run::{Halt, Machine, Run};
use crate::listing::tree::TypeId;
use crate::listing::{Columns, Line};
use crate::mesh::{IndexType, Topology};

/// Past these many, a loop is handing over the same sort of thing again.
const MOST_HANDED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Plain(Topology),
    /// Four slots a face.
    Quads,
}

impl Primitive {
    pub fn has_triangles(self) -> bool {
        match self {
            Self::Plain(topology) => topology.has_triangles(),
            Self::Quads => true,
        }
    }

    /// By the end of a constant's name, in lower case with letters only.
    fn named(key: &str) -> Option<Self> {
        let endings = [
            ("trianglestrip", Topology::Strip),
            ("quadstrip", Topology::Strip),
            ("trianglefan", Topology::Fan),
            ("polygon", Topology::Fan),
            ("trianglelist", Topology::List),
            ("triangles", Topology::List),
            ("linestrip", Topology::LineStrip),
            ("lineloop", Topology::LineLoop),
            ("linelist", Topology::Lines),
            ("lines", Topology::Lines),
            ("pointlist", Topology::Points),
            ("points", Topology::Points),
        ];
        let plain = endings.into_iter().find(|(ending, _)| key.ends_with(ending));
        plain
            .map(|(_, topology)| Self::Plain(topology))
            .or(key.ends_with("quads").then_some(Self::Quads))
    }
}

/// A value that was given to something outside the text.
pub struct Handed {
    pub value: Value,
    /// What the call says that it holds.
    pub content: Option<Content>,
    pub callee: Symbol,
    /// The buffer that it went into, where in it, and how many bytes of it.
    pub handle: Option<Rc<Object>>,
    pub offset: usize,
    pub bytes: Option<usize>,
    pub line: Line,
}

/// One `glVertexAttribPointer` or the like. Sizes are in bytes.
#[derive(Clone)]
pub struct Pointed {
    pub location: Option<i64>,
    pub name: Symbol,
    pub content: Option<Content>,
    pub handle: Option<Rc<Object>>,
    pub width: usize,
    pub stride: usize,
    pub offset: usize,
}

/// What a vertex array object holds.
#[derive(Clone, Default)]
pub struct Bound {
    pub attributes: Rc<Vec<Pointed>>,
    pub elements: Option<Rc<Object>>,
}

/// One draw call. What it leaves unknown is None.
#[derive(Clone)]
pub struct Submitted {
    pub primitive: Option<Primitive>,
    pub is_indexed: bool,
    pub first: i64,
    pub count: Option<i64>,
    pub base_vertex: i64,
    pub index_type: Option<IndexType>,
    pub bound: Bound,
    pub line: Line,
}

impl Submitted {
    /// A draw without indices, of all the vertices from `first` on.
    pub fn from(first: usize, primitive: Option<Primitive>, line: Line) -> Self {
        let (first, bound) = (first as i64, Bound::default());
        Self {
            primitive,
            is_indexed: false,
            first,
            count: None,
            base_vertex: 0,
            index_type: None,
            bound,
            line,
        }
    }
}

#[derive(Default)]
pub struct Graphics {
    pub handed: Vec<Handed>,
    pub draws: Vec<Submitted>,
    /// Every attribute that was ever declared.
    pub attributes: Vec<Pointed>,
    /// The primitives that the code has named anywhere.
    pub mentioned: Vec<Primitive>,
    /// What a text such as `'3f 2f'` has declared.
    pub format: Option<Columns>,
    pub restart: Option<u32>,
    pub enables_restart: bool,
    pub immediate: super::immediate::Immediate,
    pub(super) bound: Bound,
    vertex_buffer: Option<Rc<Object>>,
    vertex_array: Option<Rc<Object>>,
    vertex_arrays: Vec<(Rc<Object>, Bound)>,
}

/// What a buffer is bound as.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Indices,
    Vertices,
}

impl Target {
    /// A vertex buffer may hold any attribute.
    fn content(self) -> Option<Content> {
        (self == Self::Indices).then_some(Content::Indices)
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
}

impl Graphics {
    /// Takes note of an undeclared name, which may be an API's for a topology.
    pub fn mention(&mut self, name: &str, owner: &str) {
        let is_constant =
            name.chars().all(|c| !c.is_lowercase()) && (name.contains('_') || !owner.is_empty());
        let is_of_enum = ["primitive", "topology", "mode"].iter().any(|word| owner.contains(word));
        if is_constant || is_of_enum {
            let key = letters(name);
            self.enables_restart |= key.contains("primitiverestart");
            self.mention_key(key.trim_end_matches("drawmode"));
        }
    }

    pub fn mention_text(&mut self, text: &str) {
        if text.starts_with("triangle-") {
            self.mention_key(&letters(text));
        }
    }

    fn mention_key(&mut self, key: &str) {
        if let Some(primitive) = Primitive::named(key).filter(|own| !self.mentioned.contains(own)) {
            self.mentioned.push(primitive);
        }
    }

    fn binding(&mut self, target: Target) -> &mut Option<Rc<Object>> {
        match target {
            Target::Indices => &mut self.bound.elements,
            Target::Vertices => &mut self.vertex_buffer,
        }
    }

    fn bind_vertex_array(&mut self, handle: Option<Rc<Object>>) {
        if let Some(old) = self.vertex_array.take() {
            self.vertex_arrays.retain(|known| !Rc::ptr_eq(&known.0, &old));
            self.vertex_arrays.push((old, std::mem::take(&mut self.bound)));
            self.vertex_arrays.drain(..self.vertex_arrays.len().saturating_sub(MOST_HANDED));
        }
        let known = self
            .vertex_arrays
            .iter()
            .find(|known| handle.as_ref().is_some_and(|own| Rc::ptr_eq(&known.0, own)));
        self.bound = known.map(|known| known.1.clone()).unwrap_or_default();
        self.vertex_array = handle;
    }
}

impl Machine<'_> {
    /// The name of an API's constant.
    pub(super) fn constant_key(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => letters(text),
            _ => {
                value.open().map(|own| letters(self.names.text(own.name.get()))).unwrap_or_default()
            }
        }
    }

    pub(super) fn primitive(&self, value: &Value) -> Option<Primitive> {
        use Topology::*;
        let Value::Number(number) = value else {
            return Primitive::named(&self.constant_key(value));
        };
        let numbered = [Points, Lines, LineLoop, LineStrip, List, Strip, Fan];
        numbered.get(number.truncated() as usize).copied().map(Primitive::Plain)
    }

    /// A number that the code has computed. One that it leaves open is not made a parameter here.
    pub(super) fn stated(&self, value: &Value) -> Option<i64> {
        match value {
            Value::Number(number) => Some(number.truncated()),
            Value::Null | Value::Undefined => Some(0),
            _ => self.known_parameter(value.open()?).map(|own| own.truncated()),
        }
    }

    /// Keeps the arrays among a call's arguments, as they are now.
    pub(in crate::listing::run) fn hand_over(
        &mut self,
        callee: Symbol,
        arguments: &[Arg],
    ) -> Run<()> {
        let named = |argument: &Arg| match argument.value() {
            Value::Text(text) if !text.contains(' ') => Content::named(&Words::of(text)),
            value => value
                .open()
                .filter(|own| own.len() == 0 && self.names.words(own.name.get()).has("kind"))
                .and_then(|own| self.names.content(own.name.get())),
        };
        let said = arguments.iter().find_map(named);
        for argument in arguments {
            if self.graphics.format.is_none() {
                self.graphics.format = super::formats::declared_in(argument.value());
            }
            let content = self.names.content(argument.name).or(said);
            self.hand(callee, argument.value(), content, None)?;
        }
        Ok(())
    }

    pub(super) fn hand(
        &mut self,
        callee: Symbol,
        value: &Value,
        content: Option<Content>,
        handle: Option<Rc<Object>>,
    ) -> Run<Option<&mut Handed>> {
        if self.graphics.handed.len() >= MOST_HANDED {
            return Ok(None);
        }
        let value = match (value.array(), value) {
            // Fewer numbers make no triangle.
            (Some((array, _)), _)
                if !array.kind.get().is_array()
                    || array.len() < 3
                        && array.get(0).is_none_or(|first| first.value.object().is_none()) =>
            {
                return Ok(None);
            }
            (Some((array, _)), _) if array.kind.get() == Kind::Buffer => Value::Object(array),
            (Some((array, _)), _) => {
                self.reserve(array.len())?;
                array.with_cells(array.cells().clone()).value()
            }
            (None, Value::Object(record)) if record.len() > 0 && self.loops == 0 => value.clone(),
            _ => return Ok(None),
        };
        Ok(self.record_handed(callee, value, content, handle))
    }

    fn record_handed(
        &mut self,
        callee: Symbol,
        value: Value,
        content: Option<Content>,
        handle: Option<Rc<Object>>,
    ) -> Option<&mut Handed> {
        let (handed, line) = (&mut self.graphics.handed, self.now.line);
        let record = Handed { value, content, callee, handle, offset: 0, bytes: None, line };
        (handed.len() < MOST_HANDED).then(|| handed.push_mut(record))
    }

    pub(super) fn graphics_call(&mut self, call: &Call) -> Run<Option<Value>> {
        if let Some(value) = self.immediate_call(call)? {
            return Ok(Some(value));
        }
        let key = call.key.strip_prefix("gl").unwrap_or(call.key);
        match key.trim_end_matches("arb") {
            "bindbuffer" => {
                let handle =
                    call.at(1).object().cloned().or_else(|| self.anonymous_handle(call.at(1)));
                if let Some(target) = self.buffer_target(call.at(0)) {
                    *self.graphics.binding(target) = handle;
                }
            }
            "mapbuffer" | "mapbufferrange" => return Ok(Some(self.map_buffer(call))),
            "bindvertexarray" => self.graphics.bind_vertex_array(call.at(0).object().cloned()),
            "bufferdata" | "buffersubdata" | "bufferstorage" => self.upload(call)?,
            "vertexattribpointer"
            | "vertexpointer"
            | "normalpointer"
            | "texcoordpointer"
            | "colorpointer" => self.point_at(call)?,
            "primitiverestartindex" => {
                self.graphics.restart = self.stated(call.at(0)).map(|own| own as u32)
            }
            "bufferattribute"
            | "float32bufferattribute"
            | "uint16bufferattribute"
            | "uint32bufferattribute" => {
                return self.three_attribute(call).map(Some);
            }
            "fwswapbuffers" | "utswapbuffers" | "swapbuffers" | "sdlglswapwindow" | "flip"
            | "present"
                if !self.graphics.draws.is_empty() =>
            {
                return Err(Box::new(Halt::Shown));
            }
            // `list.push.apply(list, items)`.
            "apply"
                if call.owner == "push"
                    && let Some(list) = call.at(0).sequence() =>
            {
                self.extend(list, call.at(1))?;
            }
            other => return Ok(self.draw(other, call)?.then_some(Value::Undefined)),
        }
        Ok(Some(Value::Undefined))
    }

    /// A handle that cannot be told from others is taken for a new one.
    fn anonymous_handle(&self, value: &Value) -> Option<Rc<Object>> {
        let is_none = value.is_missing() || matches!(value, Value::Number(own) if !own.is_true());
        (!is_none).then(|| Rc::new(Object::new(Kind::Open, Vec::new())))
    }

    fn buffer_target(&self, target: &Value) -> Option<Target> {
        let key = self.constant_key(target);
        let target = if key.contains("element") { Target::Indices } else { Target::Vertices };
        key.contains("array").then_some(target)
    }

    fn upload(&mut self, call: &Call) -> Run<()> {
        let Some(target) = self.buffer_target(call.at(0)) else { return Ok(()) };
        let Some(nth) = call.arguments.iter().position(|own| own.value().array().is_some()) else {
            return Ok(());
        };
        let is_part = call.key.contains("sub");
        let offset = if is_part { self.stated(call.at(1)) } else { None };
        let bytes =
            if nth > 1 + usize::from(is_part) { self.stated(call.at(nth - 1)) } else { None };
        let own = self.graphics.binding(target);
        let handle =
            own.get_or_insert_with(|| Rc::new(Object::new(Kind::Open, Vec::new()))).clone();
        if let Some(handed) = self.hand(call.name, call.at(nth), target.content(), Some(handle))? {
            (handed.offset, handed.bytes) =
                (offset.unwrap_or(0) as usize, bytes.map(|own| own as usize));
        }
        Ok(())
    }

    /// An array that is the bound buffer itself, so what is stored in it is uploaded.
    fn map_buffer(&mut self, call: &Call) -> Value {
        let buffer = self.buffer(TypeId::ANY);
        let target = self.buffer_target(call.at(0)).unwrap_or(Target::Vertices);
        let handle = self.graphics.binding(target).clone();
        self.record_handed(call.name, buffer.clone(), target.content(), handle);
        buffer
    }

    fn point_at(&mut self, call: &Call) -> Run<()> {
        let (is_generic, count) = (call.key.contains("attrib"), call.arguments.len());
        let (pointer, location) = (call.at(count.saturating_sub(1)), call.at(0));
        let name =
            location.open().filter(|_| is_generic).map(|own| own.name.get()).unwrap_or_default();
        let content = self.names.content(if is_generic { name } else { call.name });
        let width = if call.key.contains("normal") {
            Some(3)
        } else {
            self.stated(call.at(usize::from(is_generic)))
        };
        let stride = self.stated(call.at(count.saturating_sub(2)));
        let (handle, offset) = match pointer.array() {
            // The array is the program's own, with no buffer between.
            Some((array, at)) if array.kind.get().is_array() => {
                self.hand(call.name, pointer, None, Some(array.clone()))?;
                let size = self.element_size(&array)?;
                (Some(array), Some(i64::from(at) * size as i64))
            }
            _ => (self.graphics.vertex_buffer.clone(), self.stated(pointer)),
        };
        let sizes =
            [width, stride, offset].map(|own| own.and_then(|own| usize::try_from(own).ok()));
        let [Some(width @ 1..=4), Some(stride), Some(offset)] = sizes else { return Ok(()) };
        let location = match location {
            Value::Number(own) if is_generic => Some(own.truncated()),
            _ => None,
        };
        let pointed = Pointed { location, name, content, handle, width, stride, offset };
        let is_same =
            |own: &Pointed| (own.location, own.name, own.content) == (location, name, content);
        let attributes = Rc::make_mut(&mut self.graphics.bound.attributes);
        attributes.retain(|own| !is_same(own));
        attributes.truncate(MOST_HANDED);
        attributes.push(pointed.clone());
        if self.graphics.attributes.len() < MOST_HANDED {
            self.graphics.attributes.push(pointed);
        }
        Ok(())
    }

    /// three.js's `BufferAttribute` is its array, which then knows its width.
    fn three_attribute(&mut self, call: &Call) -> Run<Value> {
        let Some(array) = call.at(0).sequence() else {
            return Ok(self.unknown(call.name, Cause::Call));
        };
        let numeric = call.key.strip_suffix("bufferattribute").and_then(Numeric::named);
        let made = match numeric {
            Some(numeric) => {
                let made = Rc::new(array.with_cells(Vec::new()).of(TypeId::of(numeric)));
                let items: Vec<Cell> = self.items(call.at(0))?;
                self.append(&made, items)?;
                made
            }
            None => array.clone(),
        };
        made.width.set(self.stated(call.at(1)).unwrap_or(0).clamp(0, 16) as u8);
        Ok(Value::Object(made))
    }
}
