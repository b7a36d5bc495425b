//! The interpreter. The code can reach nothing outside itself: no built-in touches a file, the
//! network or a clock, and its steps, depth and memory are counted.

mod builtins;
mod calls;
mod elements;
mod entry;
mod expressions;
mod instances;
mod members;
mod operators;
mod outside;
mod parameters;
mod places;
mod sizes;
mod statements;
mod types;
mod unknowns;
pub mod value;
mod variables;

use std::ops::RangeInclusive;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

pub use self::builtins::graphics::{Graphics, Pointed, Primitive, Submitted};
pub use self::entry::{Entry, entries};
use self::value::{Cause, Cell, Doubt, Kind, Object, Value, cells_in_use};
use super::language::Family;
use super::names::{Names, Symbol};
use super::number::Num;
use super::trace::{Feeds, Overrun};
use super::tree::{FunctionId, Program, TypeId};
use super::{Line, Moment, Refusal, Settings, Stamp, Variable};
use crate::error::ErrorKind;
use crate::progress::Progress;
use crate::words::{grouped, quoted};

/// About 400 MB, and enough for a million triangles.
const MOST_CELLS: usize = 16_000_000;
const MOST_CALLS_DEEP: usize = 200;
/// Telling what a name means by its words takes about as long as so many steps.
const GUESS_STEPS: u64 = 50;
/// Steps differ in what they cost, so the clock has the last word.
const MOST_TIME: Duration = Duration::from_secs(8);
/// So that the clock, the memory and the wish to stop cost next to nothing to look at.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 12;

pub enum Halt {
    Refused(Refusal),
    /// The program has shown its first frame.
    Shown,
    /// It has reached the moment that was asked for, with these variables.
    Paused(Vec<Variable>),
}

pub type Run<T> = Result<T, Box<Halt>>;

/// A call under way.
#[derive(Clone)]
struct Activation {
    function: FunctionId,
    frame: Rc<Object>,
    this: Value,
}

pub struct Machine<'p> {
    pub program: &'p Program,
    pub names: &'p Names,
    pub family: Family,
    settings: &'p Settings,
    progress: &'p Progress,
    /// One cell for each symbol.
    globals: Rc<Object>,
    active: Activation,
    callers: Vec<Activation>,
    /// The statement that is running.
    now: Stamp,
    moments: u32,
    pub pause_at: Option<Moment>,
    pub steps: u64,
    most_steps: u64,
    next_check: u64,
    started: Instant,
    /// Loops under way, in all calls.
    loops: usize,
    /// The moments of the outermost loops that have ended, in order. Only kept for a pause.
    ended_loops: Vec<RangeInclusive<Moment>>,
    /// How deep a copy, a conversion or a comparison has gone into its value.
    nesting: usize,
    /// The lists that comprehensions are filling.
    collecting: Vec<Rc<Object>>,
    /// For each function, the frame that it or its class was last made in.
    homes: Vec<Option<Rc<Object>>>,
    has_run: Vec<bool>,
    /// A function is being called for the user, so the arguments that it lacks are unknowns.
    is_entering: bool,
    entry_arguments: Vec<(Symbol, Value)>,
    /// The next arguments are for a built-in that stores in them.
    wants_places: bool,
    /// Frames that a function holds, and that may hold it.
    captured: Vec<Weak<Object>>,
    /// Where the buffers may be once the run is over.
    pub returned: Vec<(Symbol, Value)>,
    pub instance: Value,
    pub entry_frame: Option<(FunctionId, Rc<Object>)>,
    pub buffers: Vec<Rc<Object>>,
    pub graphics: Graphics,
    parameters: Vec<parameters::Known>,
    pub feeds: Feeds,
    pub overrun: Option<Overrun>,
    /// The last element outside its array that was named. It counts once something is stored there.
    outside: Option<Overrun>,
    pub notes: Vec<String>,
    pub skipped: Vec<(Symbol, Line)>,
}

impl<'p> Machine<'p> {
    pub fn new(
        program: &'p Program,
        settings: &'p Settings,
        most_steps: u64,
        progress: &'p Progress,
    ) -> Self {
        let blanks = |count, value| vec![Cell::blank(value, TypeId::ANY); count];
        let locals = program.function(FunctionId::TOP).locals.len();
        let frame = Rc::new(Object::new(Kind::Frame, blanks(locals, Value::Undefined)));
        Self {
            program,
            names: &program.names,
            family: program.language.family(),
            settings,
            progress,
            globals: Rc::new(Object::new(Kind::Frame, blanks(program.names.len(), Value::Void))),
            active: Activation { function: FunctionId::TOP, frame, this: Value::Void },
            callers: Vec::new(),
            now: Stamp::default(),
            moments: 0,
            pause_at: None,
            steps: 0,
            most_steps,
            next_check: 0,
            started: Instant::now(),
            loops: 0,
            ended_loops: Vec::new(),
            nesting: 0,
            collecting: Vec::new(),
            homes: vec![None; program.functions.len()],
            has_run: vec![false; program.functions.len()],
            is_entering: false,
            entry_arguments: Vec::new(),
            wants_places: false,
            captured: Vec::new(),
            returned: Vec::new(),
            instance: Value::Undefined,
            entry_frame: None,
            buffers: Vec::new(),
            graphics: Graphics::default(),
            parameters: Vec::new(),
            feeds: Feeds::default(),
            overrun: None,
            outside: None,
            notes: Vec::new(),
            skipped: Vec::new(),
        }
    }

    fn stop<T>(&self, kind: ErrorKind, message: impl ToString) -> Run<T> {
        Err(Box::new(Halt::Refused(Refusal::at(self.now.line, kind, message))))
    }

    /// The real program would fail here too.
    fn fail<T>(&self, message: impl ToString) -> Run<T> {
        self.stop(ErrorKind::Malformed, message)
    }

    fn refuse<T>(&self, message: impl ToString) -> Run<T> {
        self.stop(ErrorKind::Unsupported, message)
    }

    pub fn quoted(&self, name: Symbol) -> String {
        if name == Symbol::NONE { "an array".into() } else { quoted(self.names.text(name)) }
    }

    pub fn note(&mut self, note: String) {
        // A loop can make the same note a million times, but a text has few different ones.
        const MOST_NOTES: usize = 32;
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps += steps as u64;
        if self.steps < self.next_check { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    fn check_limits(&mut self) -> Run<()> {
        self.next_check = self.steps + STEPS_BETWEEN_CHECKS;
        if let Err(cancelled) = self.progress.check() {
            return self.stop(ErrorKind::Cancelled, cancelled);
        }
        let limit = if self.steps > self.most_steps {
            format!("{} steps", grouped(self.most_steps))
        } else if self.started.elapsed() > MOST_TIME {
            format!("{} seconds", MOST_TIME.as_secs())
        } else {
            return self.check_room(0);
        };
        let question = "Does its loop end?";
        self.stop(
            ErrorKind::TooLarge,
            format!("this is still running after {limit}, which is the limit. {question}"),
        )
    }

    fn check_room(&self, cells: usize) -> Run<()> {
        if cells_in_use().saturating_add(cells) <= MOST_CELLS {
            return Ok(());
        }
        let message = format!(
            "this needs room for more than {} values, which is the limit",
            grouped(MOST_CELLS)
        );
        self.stop(ErrorKind::TooLarge, message)
    }

    /// Comes before so many cells are made at once.
    pub fn reserve(&mut self, cells: usize) -> Run<()> {
        self.check_room(cells)?;
        self.spend(cells)
    }

    /// Goes one level into a value, which may hold itself.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.descend()?;
        let result = work(self);
        self.ascend();
        result
    }

    pub fn descend(&mut self) -> Run<()> {
        const MOST_NESTING: usize = 48;
        if self.nesting > MOST_NESTING {
            return self
                .stop(ErrorKind::TooLarge, format!("a value nests more than {MOST_NESTING} deep"));
        }
        self.spend(1)?;
        self.nesting += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.nesting = self.nesting.saturating_sub(1);
    }

    /// A value as the present statement writes it.
    #[inline]
    fn stamped(&self, value: Value) -> Cell {
        Cell { value, of: TypeId::ANY, line: self.now.line, moment: self.now.moment }
    }

    /// Takes a cell's value, and notes that its line feeds the present one.
    #[inline]
    fn read(&mut self, cell: Cell) -> Value {
        self.feeds.add(cell.line, self.now.line);
        cell.value
    }

    fn whole(&self, value: usize) -> Value {
        Num::whole(value as i64, self.family).into()
    }

    fn doubt(&self, name: Symbol, cause: Cause) -> Doubt {
        Doubt { name, line: self.now.line, cause }
    }

    fn unknown(&self, name: Symbol, cause: Cause) -> Value {
        Value::Unknown(self.doubt(name, cause))
    }
}

impl Drop for Machine<'_> {
    /// Empties everything in reach, as objects that hold each other would never be freed.
    fn drop(&mut self) {
        let mut held = vec![self.globals.clone(), self.active.frame.clone()];
        held.extend(self.captured.iter().filter_map(Weak::upgrade));
        let results = self.returned.iter().map(|own| &own.1).chain([&self.instance]);
        held.extend(results.filter_map(Value::object).cloned());
        while let Some(object) = held.pop() {
            object.release(&mut held);
        }
    }
}
