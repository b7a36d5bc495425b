//! Which variable each name means.

use rustc_hash::FxHashMap;

use crate::listing::names::Symbol;
use crate::listing::tree::{Binding, FunctionId, UseId};

#[derive(Clone, Copy)]
pub enum Home {
    /// A cell of its function's frame.
    Cell(u32),
    Global(Symbol),
    /// Python's `nonlocal`.
    Outer,
}

struct Scope {
    parent: Option<usize>,
    function: FunctionId,
    /// Each with the first use that comes after its declaration.
    declared: FxHashMap<Symbol, (Home, usize)>,
}

pub struct Scopes {
    all: Vec<Scope>,
    current: usize,
    uses: Vec<(usize, Symbol)>,
}

impl Default for Scopes {
    fn default() -> Self {
        let top = Scope { parent: None, function: FunctionId::TOP, declared: Default::default() };
        Self { all: vec![top], current: 0, uses: Vec::new() }
    }
}

impl Scopes {
    pub fn open(&mut self, function: FunctionId) {
        let parent = Some(self.current);
        self.all.push(Scope { parent, function, declared: Default::default() });
        self.current = self.all.len() - 1;
    }

    pub fn close(&mut self) {
        self.current = self.all[self.current].parent.unwrap_or_default();
    }

    pub fn function(&self) -> FunctionId {
        self.all[self.current].function
    }

    fn outwards(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&scope| self.all[scope].parent)
    }

    /// Declares a name, unless its scope has it. `cell` makes room for a local.
    pub fn declare(&mut self, name: Symbol, in_function: bool, cell: impl FnOnce() -> Home) {
        let own = |scope: &usize| self.all[*scope].function == self.function();
        let widest = self.outwards(self.current).take_while(own).last();
        let scope = widest.filter(|_| in_function).unwrap_or(self.current);
        // The outermost scope's names are the globals, which is what an undeclared name means too.
        if scope > 0 {
            let first_use = self.uses.len();
            self.all[scope].declared.entry(name).or_insert_with(|| (cell(), first_use));
        }
    }

    pub fn is_local(&self, name: Symbol) -> bool {
        self.outwards(self.current).any(|scope| self.all[scope].declared.contains_key(&name))
    }

    pub fn mention(&mut self, name: Symbol) -> UseId {
        self.uses.push((self.current, name));
        UseId(self.uses.len() - 1)
    }

    /// With `hoists`, a declaration also counts for the uses before it.
    pub fn bindings(&self, hoists: bool) -> Vec<Binding> {
        let bind = |(nth, &(start, name)): (usize, &(usize, Symbol))| {
            let (mut out, mut function) = (0, self.all[start].function);
            for scope in self.outwards(start).map(|scope| &self.all[scope]) {
                if scope.function != function {
                    out += 1;
                    function = scope.function;
                }
                match scope.declared.get(&name).filter(|&&(_, from)| hoists || from <= nth) {
                    Some(&(Home::Cell(cell), _)) => return Binding::Local { out, cell },
                    Some(&(Home::Global(global), _)) => return Binding::Free(global),
                    Some((Home::Outer, _)) | None => {}
                }
            }
            Binding::Free(name)
        };
        self.uses.iter().enumerate().map(bind).collect()
    }
}
