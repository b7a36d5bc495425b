//! Which function of a listing makes the mesh, and calling it with nothing.

use super::value::{Kind, Object, Value};
use super::{Halt, Machine, Run};
use crate::error::ErrorKind;
use crate::listing::language::Family;
use crate::listing::names::{Symbol, is_among};
use crate::listing::tree::{ClassId, Field, Function, FunctionId, Program, Role, Type};

/// A function that may be the one to run.
#[derive(Clone, Debug)]
pub struct Entry {
    pub function: FunctionId,
    pub name: String,
    /// Nothing in the text calls it.
    pub is_root: bool,
    /// It fills arrays itself, and does not only call what does.
    pub fills: bool,
    /// It draws between `glBegin` and `glEnd`, perhaps what another has computed.
    pub begins: bool,
}

/// Each is compared with each, and a file with more is not a listing.
const MOST_FUNCTIONS: usize = 200;
/// Calls that hand buffers to an API, or draw them.
const DRAWS: &str = "gldraw* drawelements* drawarrays* drawindexed* drawprimitive* drawuser* \
                     iasetprimitivetopology vkcmddraw* *bufferdata *vertexattribpointer";

fn name_of(program: &Program, function: &Function) -> Symbol {
    let class = function.class.filter(|_| function.name == Symbol::CONSTRUCTOR);
    class.map_or(function.name, |class| program.class(class).name)
}

/// The functions that one calls, directly or not, and itself.
fn reach(program: &Program, id: FunctionId) -> Vec<FunctionId> {
    let mut found = vec![id];
    let mut next = 0;
    while let Some(caller) = found.get(next).map(|&own| program.function(own)) {
        for (other, function) in program.functions.iter().enumerate().skip(1) {
            if calls(program, caller, function) && !found.contains(&FunctionId(other)) {
                found.push(FunctionId(other));
            }
        }
        next += 1;
    }
    found
}

fn calls(program: &Program, caller: &Function, callee: &Function) -> bool {
    caller.mentions.contains(&name_of(program, callee))
}

/// The functions that lead to an array being filled, the likeliest first.
pub fn entries(program: &Program) -> Vec<Entry> {
    let mut ranked = Vec::new();
    for (id, function) in program.functions.iter().enumerate().skip(1).take(MOST_FUNCTIONS) {
        let (id, name) = (FunctionId(id), name_of(program, function));
        let is_callback = name == Symbol::NONE && function.within != Some(FunctionId::TOP);
        let reached = reach(program, id);
        let fills = reached.iter().any(|&own| program.function(own).fills);
        if is_callback || function.role == Role::Getter || !fills {
            continue;
        }
        let mut others =
            program.functions.iter().skip(1).filter(|own| !std::ptr::eq(*own, function));
        let is_root = !others
            .any(|caller| calls(program, caller, function) && name_of(program, caller) != name);
        let words = program.names.words(name);
        let is_named_so = words.has(
            "gen* create* build* make* init* setup start awake constructor mesh geometry main",
        );
        let is_late = words.has(
            "update* gizmos gui validate normal* tangent* uv* color* colour* \
            debug test wire* line* anim* set add",
        );
        let text = if name == Symbol::NONE {
            format!("line {}", function.line)
        } else {
            program.names.text(name).into()
        };
        let begin = program.names.find("glBegin");
        let begins = reached
            .iter()
            .any(|&own| begin.is_some_and(|name| program.function(own).mentions.contains(&name)));
        let entry = Entry { function: id, name: text, is_root, fills: function.fills, begins };
        ranked.push((
            (!is_root, is_late, !(is_named_so || function.name == Symbol::CONSTRUCTOR)),
            entry,
        ));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, entry)| entry).collect()
}

impl Machine<'_> {
    /// Runs the statements outside any function, and then `entries`.
    pub fn run(&mut self, entries: &[FunctionId]) -> Run<()> {
        let program = self.program;
        let top = self.active.clone();
        self.entry_frame = Some((FunctionId::TOP, top.frame.clone()));
        let mut ran = self.execute_all(&program.function(FunctionId::TOP).body).map(|flow| {
            if let super::statements::Flow::Return(value) = flow {
                self.returned.push((Symbol::NONE, value));
            }
        });
        for &entry in entries {
            ran = ran.and_then(|()| self.enter(entry));
        }
        match ran {
            Err(halt) if !matches!(*halt, Halt::Shown) => return Err(halt),
            Err(_) => {}
            Ok(()) => self.follow_up(entries.first().copied())?,
        }
        (self.active, self.loops) = (top, 0);
        self.callers.clear();
        Ok(())
    }

    fn enter(&mut self, entry: FunctionId) -> Run<()> {
        let function = self.program.function(entry);
        let is_inner = function.within != Some(FunctionId::TOP);
        if is_inner && self.homes[entry.0].is_none() {
            return self.refuse("this function is inside one that has not run");
        }
        self.begin(function.line)?;
        self.is_entering = true;
        // JavaScript's older classes are functions with a prototype.
        let class = function
            .class
            .or(self.program.class_named(function.name).filter(|_| self.family == Family::Script));
        if let Some(class) = class.filter(|_| self.instance.is_missing()) {
            self.instance = Value::Object(self.raw_instance(class, true, Self::is_set_outside)?);
            if function.name != Symbol::CONSTRUCTOR && function.class.is_some() {
                self.construct_entry(class, entry)?;
            }
        }
        if !self.has_run[entry.0] || class.is_none() {
            self.entry_frame = Some((entry, self.active.frame.clone()));
            let returned = self.invoke_method(entry, self.instance.clone(), Vec::new())?;
            self.returned.push((function.name, returned));
        }
        Ok(())
    }

    /// Whether a field's first value would come from an editor or from code that is not here.
    fn is_set_outside(&self, field: &Field) -> bool {
        let habits = self.names.habits(field.name);
        match self.program.type_of(field.of) {
            Type::Number(_) => !habits.is_stepped,
            Type::Array(_, Some(_)) => false,
            _ => habits.stores == 0,
        }
    }

    fn construct_entry(&mut self, class: ClassId, entry: FunctionId) -> Run<()> {
        let program = self.program;
        let mut constructors = program.methods(class, Symbol::CONSTRUCTOR);
        if self.family == Family::Script && !program.class(class).is_declared {
            let named = (1..program.functions.len()).map(FunctionId);
            constructors.extend(
                named.filter(|&own| program.function(own).name == program.class(class).name),
            );
        }
        let fullest =
            constructors.into_iter().max_by_key(|&own| program.function(own).formals.len());
        // Unity calls this before any other method.
        let awake = self.names.find("Awake").and_then(|name| program.methods(class, name).pop());
        for first in fullest.into_iter().chain(awake.filter(|&awake| awake != entry)) {
            self.invoke_method(first, self.instance.clone(), Vec::new())?;
        }
        Ok(())
    }

    /// Runs the functions that upload and draw what has been made, since they have the topology.
    fn follow_up(&mut self, entry: Option<FunctionId>) -> Run<()> {
        let program = self.program;
        let class = entry.and_then(|entry| program.function(entry).class);
        let draws = |id: FunctionId| {
            let function = program.function(id);
            let is_sibling = function.class == class && function.within == Some(FunctionId::TOP);
            is_sibling
                && !self.has_run[id.0]
                && !function.fills
                && function.name != Symbol::CONSTRUCTOR
                && function.mentions.iter().any(|&name| is_among(self.names.key(name), DRAWS))
                && !self.names.words(function.name).has("line* wire* normal* debug edge* point*")
                && reach(program, id).iter().all(|&own| !program.function(own).fills)
        };
        // With more of them, nothing says which one draws this mesh.
        const MOST_FOLLOWING: usize = 3;
        let following = Vec::from_iter(
            (1..program.functions.len().min(MOST_FUNCTIONS))
                .map(FunctionId)
                .filter(|&id| draws(id)),
        );
        if following.len() > MOST_FOLLOWING {
            return Ok(());
        }
        self.is_entering = true;
        let (active, entry_frame) = (self.active.clone(), self.entry_frame.clone());
        let parameters = self.parameters.len();
        for function in following {
            if !self.graphics.draws.is_empty() {
                break;
            }
            let this = match self.instance {
                Value::Object(_) => self.instance.clone(),
                _ => Object::new(Kind::Record(None), Vec::new()).value(),
            };
            match self.invoke_method(function, this, Vec::new()).map_err(|halt| *halt) {
                Ok(_) | Err(Halt::Shown) => {}
                Err(Halt::Refused(refusal)) if refusal.kind != ErrorKind::Cancelled => {
                    self.graphics.draws.clear();
                    self.note(format!(
                        "{} was not run to its end: {refusal}.",
                        self.quoted(program.function(function).name)
                    ));
                }
                Err(halt) => return Err(halt.into()),
            }
            (self.active, self.loops) = (active.clone(), 0);
            self.callers.clear();
        }
        // Those of a camera or a window, which would only crowd the panel.
        if self.graphics.draws.len() <= 1 {
            self.parameters.truncate(parameters);
        }
        self.entry_frame = entry_frame;
        Ok(())
    }
}
