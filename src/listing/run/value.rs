//! What a running listing's variables hold. Arrays, records and frames are all rows of cells, and
//! each cell knows the statement that wrote it.

use std::cell::{Cell as Shared, Ref, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::listing::names::Symbol;
use crate::listing::number::Num;
use crate::listing::tree::{ClassId, FunctionId, TypeId};
use crate::listing::{Line, Moment, Stamp};

#[derive(Clone, Default)]
pub enum Value {
    /// A global that nothing has touched yet.
    Void,
    #[default]
    Undefined,
    Null,
    Number(Num),
    Text(Rc<String>),
    Object(Rc<Object>),
    /// At one of an object's cells, or outside them.
    Pointer(Rc<Object>, i32),
    /// A reference, which stands for the cell that it names.
    Alias(Rc<Object>, u32),
    Function(Rc<Closure>),
    Class(ClassId),
    Unknown(Doubt),
}

pub struct Closure {
    pub function: FunctionId,
    pub frame: Rc<Object>,
    pub this: Value,
}

/// Why a value is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doubt {
    pub name: Symbol,
    pub line: Line,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The text gives it no value. As a number it becomes a parameter.
    Undeclared,
    /// It is an API's constant, a buffer's size or an array's content, which no slider can stand
    /// for.
    Outside,
    /// It comes from a call to something outside the text, or such a call may have changed it.
    Call,
    Unwritten,
    PastEnd,
    Unsupported,
}

#[derive(Clone)]
pub struct Cell {
    pub value: Value,
    /// What a store converts to.
    pub of: TypeId,
    pub line: Line,
    pub moment: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Something that the text does not define. It becomes what its use makes it.
    Open,
    /// Of a fixed length.
    Array,
    /// `std::vector`, `List`, and the lists of JavaScript and Python.
    List,
    Numpy,
    /// An array whose length the text does not give, so a store makes room for itself.
    Buffer,
    /// So many bytes from `malloc`, until a pointer's type says of what.
    Bytes {
        count: u32,
        is_zeroed: bool,
    },
    /// Holds a pointer that was cast to another type. It can be passed on, but not followed.
    Recast,
    Vector,
    /// A quaternion.
    Rotation,
    Record(Option<ClassId>),
    Map,
    /// Values in braces, or given to a constructor that the text does not have.
    Braces,
    /// A constructor's arguments, until the type is known.
    Arguments,
    Frame,
    /// Where a store past an array's end goes.
    Nowhere,
}

/// A map's keys, other than those that are names in the text.
#[derive(Clone, Default)]
pub struct Table {
    pub cells: FxHashMap<String, usize>,
    pub keys: FxHashMap<usize, Value>,
    pub removed: usize,
}

pub struct Object {
    pub kind: Shared<Kind>,
    /// Of its elements or, while it is open, of the number that it is declared to be.
    pub element: Shared<TypeId>,
    /// A store or a call copies it.
    pub by_value: Shared<bool>,
    /// Numbers for each vertex if a call has said so, or the dimensions of a C# array.
    pub width: Shared<u8>,
    /// Of the first variable or field that held it.
    pub name: Shared<Symbol>,
    /// What it is a member of, if it is open.
    pub owner: Symbol,
    /// Why what it lacks is unknown.
    pub doubt: Option<Doubt>,
    /// The line that first named it, which is where an array gets its length.
    pub named_on: Shared<Line>,
    /// The names of its first cells.
    pub keys: RefCell<Vec<Symbol>>,
    pub table: RefCell<Option<Box<Table>>>,
    cells: RefCell<Vec<Cell>>,
}

/// The memory of an object without its cells, in cells.
pub const OBJECT_COST: usize = 6;

thread_local! {
    static CELLS_IN_USE: Shared<usize> = const { Shared::new(0) };
}

/// Each run has a thread of its own, so this is that run's memory.
pub fn cells_in_use() -> usize {
    CELLS_IN_USE.get()
}

fn account(before: usize, after: usize) {
    CELLS_IN_USE.set((CELLS_IN_USE.get() + after).saturating_sub(before));
}

impl Cell {
    /// One that no statement has written.
    pub fn blank(value: Value, of: TypeId) -> Self {
        Self { value, of, line: Line::NONE, moment: Moment(0) }
    }

    pub fn stamp(&self) -> Stamp {
        Stamp { line: self.line, moment: self.moment }
    }
}

impl Kind {
    pub fn is_array(self) -> bool {
        matches!(self, Self::Array | Self::List | Self::Numpy | Self::Buffer)
    }

    /// Whether its cells are found by keys.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Map | Self::Record(_))
    }

    /// Whether its cells are an order of items.
    pub fn is_sequence(self) -> bool {
        self.is_array() || matches!(self, Self::Vector | Self::Braces | Self::Arguments)
    }
}

impl Object {
    pub fn new(kind: Kind, cells: Vec<Cell>) -> Self {
        account(0, OBJECT_COST + cells.len());
        Self {
            kind: kind.into(),
            element: TypeId::ANY.into(),
            by_value: false.into(),
            width: 0.into(),
            name: Symbol::NONE.into(),
            owner: Symbol::NONE,
            doubt: None,
            named_on: Line::NONE.into(),
            keys: RefCell::default(),
            table: RefCell::default(),
            cells: cells.into(),
        }
    }

    pub fn open(name: Symbol, owner: Symbol, doubt: Doubt) -> Self {
        let mut open = Self::new(Kind::Open, Vec::new());
        (open.name, open.owner, open.doubt) = (name.into(), owner, Some(doubt));
        open
    }

    pub fn of(self, element: TypeId) -> Self {
        self.element.set(element);
        self
    }

    pub fn copied_when(self, by_value: bool) -> Self {
        self.by_value.set(by_value);
        self
    }

    /// The same in all but its cells.
    pub fn with_cells(&self, cells: Vec<Cell>) -> Self {
        let mut like = Self::new(self.kind.get(), cells)
            .of(self.element.get())
            .copied_when(self.by_value.get());
        (like.name, like.width) = (self.name.clone(), self.width.clone());
        (like.owner, like.doubt, like.named_on) = (self.owner, self.doubt, self.named_on.clone());
        (like.keys, like.table) = (self.keys.clone(), self.table.clone());
        like
    }

    /// Whether it may become a parameter.
    pub fn is_undeclared(&self) -> bool {
        self.doubt.is_some_and(|doubt| doubt.cause == Cause::Undeclared)
    }

    /// Whether a call to something outside the text gave it.
    pub fn is_from_call(&self) -> bool {
        self.doubt.is_some_and(|doubt| doubt.cause == Cause::Call)
    }

    pub fn made(&self) -> Option<Line> {
        Some(self.named_on.get()).filter(|&line| line != Line::NONE)
    }

    pub fn value(self) -> Value {
        Value::Object(Rc::new(self))
    }

    pub fn len(&self) -> usize {
        self.cells.borrow().len()
    }

    /// How many of a map's cells have lost their keys.
    pub fn removed(&self) -> usize {
        self.table.borrow().as_ref().map_or(0, |table| table.removed)
    }

    /// Its length, without the keys that a map has lost.
    pub fn count(&self) -> usize {
        self.len().saturating_sub(self.removed())
    }

    pub fn cells(&self) -> Ref<'_, Vec<Cell>> {
        self.cells.borrow()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Cell> {
        self.cells.borrow().get(index).cloned()
    }

    #[inline]
    pub fn set(&self, index: usize, cell: Cell) {
        if let Some(own) = self.cells.borrow_mut().get_mut(index) {
            *own = cell;
        }
    }

    /// The one way to change how many cells it has.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Vec<Cell>) -> T) -> T {
        let mut cells = self.cells.borrow_mut();
        let before = cells.len();
        let result = edit(&mut cells);
        account(before, cells.len());
        result
    }

    #[inline]
    pub fn find(&self, key: Symbol) -> Option<usize> {
        self.keys.borrow().iter().position(|&own| own == key)
    }

    /// Its cells that have names.
    pub fn fields(&self) -> Vec<(Symbol, Cell)> {
        self.keys.borrow().iter().copied().zip(self.cells().iter().cloned()).collect()
    }

    pub fn add_field(&self, key: Symbol, cell: Cell) -> usize {
        let (mut keys, index) = (self.keys.borrow_mut(), self.len());
        keys.resize(index, Symbol::NONE);
        keys.push(key);
        self.edit(|cells| cells.push(cell));
        index
    }

    /// Empties it, and gives the objects that it held.
    pub fn release(&self, held: &mut Vec<Rc<Object>>) {
        for cell in self.edit(std::mem::take) {
            match cell.value {
                Value::Object(own) | Value::Pointer(own, _) | Value::Alias(own, _) => {
                    held.push(own)
                }
                Value::Function(closure) => {
                    held.push(closure.frame.clone());
                    held.extend(closure.this.object().cloned());
                }
                _ => {}
            }
        }
    }
}

impl Drop for Object {
    /// Without recursion, which a long chain of objects would take past the stack's end.
    fn drop(&mut self) {
        let mut held = Vec::new();
        self.release(&mut held);
        while let Some(object) = held.pop() {
            if Rc::strong_count(&object) == 1 {
                object.release(&mut held);
            }
        }
        account(OBJECT_COST, 0);
    }
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Rc::new(text.into()))
    }

    pub fn list(cells: Vec<Cell>) -> Self {
        Object::new(Kind::List, cells).value()
    }

    pub fn truth(value: bool) -> Self {
        Self::Number(Num::truth(value))
    }

    pub fn object(&self) -> Option<&Rc<Object>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn of_kind(&self, wanted: impl Fn(Kind) -> bool) -> Option<&Rc<Object>> {
        self.object().filter(|object| wanted(object.kind.get()))
    }

    pub fn open(&self) -> Option<&Rc<Object>> {
        self.of_kind(|kind| kind == Kind::Open)
    }

    /// The class of the text that it is an object of.
    pub fn class(&self) -> Option<ClassId> {
        if let Kind::Record(class) = self.object()?.kind.get() { class } else { None }
    }

    pub fn sequence(&self) -> Option<&Rc<Object>> {
        self.of_kind(Kind::is_sequence)
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Void | Self::Undefined | Self::Null)
    }

    /// The array that it is or points into, and where.
    pub fn array(&self) -> Option<(Rc<Object>, i32)> {
        match self {
            Self::Object(recast) if recast.kind.get() == Kind::Recast => {
                recast.get(0)?.value.array()
            }
            Self::Object(array) if array.kind.get().is_sequence() => Some((array.clone(), 0)),
            Self::Pointer(array, at) if array.kind.get().is_sequence() => {
                Some((array.clone(), *at))
            }
            _ => None,
        }
    }
}

impl From<Num> for Value {
    fn from(number: Num) -> Self {
        Self::Number(number)
    }
}

/// One cell of one object.
#[derive(Clone)]
pub struct Place {
    pub object: Rc<Object>,
    pub index: usize,
}

impl Place {
    /// The cell, or what it is a reference to. No reference is to another.
    #[inline]
    pub fn new(object: &Rc<Object>, index: usize) -> Self {
        match object.cells().get(index).map(|cell| &cell.value) {
            Some(Value::Alias(object, index)) => {
                Self { object: object.clone(), index: *index as usize }
            }
            _ => Self { object: object.clone(), index },
        }
    }

    pub fn holding(value: Value) -> Self {
        Self {
            object: Rc::new(Object::new(Kind::Frame, vec![Cell::blank(value, TypeId::ANY)])),
            index: 0,
        }
    }

    #[inline]
    pub fn cell(&self) -> Cell {
        self.object.get(self.index).unwrap_or_else(|| Cell::blank(Value::Undefined, TypeId::ANY))
    }
}
