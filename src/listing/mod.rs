//! Runs source code that fills buffers, and knows which line wrote what.
//!
//! ```text
//! text ──lower──> tree ──run──> arrays and calls ──output──> mesh and trace
//! ```
//!
//! A number is never guessed. One that the text leaves open is a parameter; any other unknown stops
//! the run with its name and line, if it reaches a position, an index or a loop's end.

pub mod columns;
pub mod dump;
mod language;
mod lower;
mod names;
mod number;
mod output;
mod parameter;
mod run;
mod search;
mod settings;
#[cfg(test)]
mod tests;
pub mod tokens;
mod trace;
mod tree;

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

pub use self::columns::Columns;
pub use self::language::{EXTENSIONS, Family, Language};
pub use self::names::{Content, Words};
pub use self::parameter::{Parameter, Sort};
pub use self::settings::Settings;
pub use self::trace::{Overrun, Trace};
use crate::error::{Error, ErrorKind};
use crate::mesh::Mesh;
use crate::progress::Progress;
use crate::words::{agreeing, grouped, listed, printable};

/// A listing is something that a person reads. Longer arrays can be pasted as arrays.
pub const MOST_BYTES: usize = 2 << 20;
const MOST_LINES: usize = 65_000;
/// A few seconds' worth. A grid takes about 100 steps for each triangle.
pub const MOST_STEPS: u64 = 150_000_000;
/// For the deepest calls of the deepest expressions. Only what is used of it takes memory.
const STACK_BYTES: usize = 256 << 20;

/// A line of the text, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Line(pub u16);

/// How many statements had begun before one did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(pub u32);

/// One running of one statement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub line: Line,
    pub moment: Moment,
}

impl Line {
    pub const NONE: Self = Self(0);

    /// Rows count from 0.
    pub fn of_row(row: usize) -> Self {
        Self(u16::try_from(row + 1).unwrap_or(u16::MAX))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Line {
    /// `line 4`, or `lines 4 and 7`.
    pub fn listed(lines: &[Self]) -> String {
        let numbers = Vec::from_iter(lines.iter().map(Self::to_string));
        format!("{} {}", agreeing(lines.len(), "line", "lines"), listed(&numbers))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why a listing gives no mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub line: Option<Line>,
    pub kind: ErrorKind,
    pub message: String,
    /// The functions that the user could choose to run.
    pub functions: Vec<String>,
    /// A call outside the text, such as to noise, for whose result the user could give a number.
    pub unknown_call: Option<Box<str>>,
}

impl Refusal {
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self {
            line: None,
            kind,
            message: message.to_string(),
            functions: Vec::new(),
            unknown_call: None,
        }
    }

    pub fn at(line: Line, kind: ErrorKind, message: impl ToString) -> Self {
        Self { line: Some(line).filter(|&own| own != Line::NONE), ..Self::new(kind, message) }
    }

    /// Whether the real program could run it, and so could dump its buffers.
    pub fn calls_for_a_dump(&self) -> bool {
        self.kind == ErrorKind::Unsupported
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&printable(&self.message))
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.kind, refusal)
    }
}

/// A variable at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub written: Stamp,
    /// A loop that has ended wrote it last.
    pub is_left_over: bool,
}

/// What a run has taken for what, and what else the user could choose.
#[derive(Clone, Debug, Default)]
pub struct Chosen {
    /// None if the statements outside any function make the mesh.
    pub function: Option<String>,
    pub functions: Vec<String>,
    /// The functions that were run, in order.
    entries: Vec<tree::FunctionId>,
    pub positions: Option<String>,
    pub indices: Option<String>,
    pub arrays: Vec<String>,
    /// None if the code's own fields or calls say what the numbers are.
    pub columns: Option<Columns>,
    /// Nothing in the code says how it is drawn, and the draws are lists until someone does.
    pub lacks_topology: bool,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub mesh: Mesh,
    pub trace: Trace,
    pub parameters: Vec<Parameter>,
    pub chosen: Chosen,
    /// What was assumed or left out.
    pub notes: Vec<String>,
    pub steps: u64,
}

/// Source code, and all that the user has set for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listing {
    pub text: Arc<str>,
    pub language: Language,
    pub settings: Settings,
}

/// Text with the line ends that the rest of this module expects.
pub fn tidied(text: &str) -> Arc<str> {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
        .into()
}

impl Listing {
    pub fn new(text: &str, language: Language) -> Self {
        Self { text: tidied(text), language, settings: Settings::default() }
    }

    /// In the likeliest language that it parses as.
    pub fn pasted(text: &str) -> Self {
        let ranked = Language::ranked_for(text).into_iter();
        let listings = Vec::from_iter(ranked.map(|language| Self::new(text, language)));
        let parses = |listing: &&Self| listing.with_program(|_| Ok(())).is_ok();
        listings.iter().find(parses).unwrap_or(&listings[0]).clone()
    }

    pub fn run_within(&self, most_steps: u64, progress: &Progress) -> Result<Outcome, Refusal> {
        self.with_program(|program| {
            search::Search { listing: self, program, most_steps, progress }.mesh()
        })
    }

    /// The variables as a statement of an earlier run began. It runs again up to there.
    pub fn variables_at(
        &self,
        chosen: &Chosen,
        moment: Moment,
        progress: &Progress,
    ) -> Vec<Variable> {
        let search = |program: &tree::Program| {
            Ok(search::Search { listing: self, program, most_steps: MOST_STEPS, progress }
                .variables(chosen, moment))
        };
        self.with_program(search).unwrap_or_default()
    }

    fn program(&self) -> Result<tree::Program, Refusal> {
        lower::lower(&self.text, self.language).map_err(|refusal| {
            let mut words = tokens::tokens(&self.text, Family::C).map(|token| token.text);
            if words.any(|word| word == "fn" || word == "mut") {
                Refusal::new(
                    ErrorKind::Unsupported,
                    "this looks like Rust, which cannot be run here",
                )
            } else {
                refusal
            }
        })
    }

    /// On a thread of its own, whose stack is deep enough and whose memory is counted apart.
    fn with_program<T: Send>(
        &self,
        work: impl FnOnce(&tree::Program) -> Result<T, Refusal> + Send,
    ) -> Result<T, Refusal> {
        if self.text.len() > MOST_BYTES || self.text.lines().count() > MOST_LINES {
            let limits = format!("{} bytes and {} lines", grouped(MOST_BYTES), grouped(MOST_LINES));
            return Err(Refusal::new(
                ErrorKind::TooLarge,
                format!("the limit for code is {limits}"),
            ));
        }
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            let thread = builder.spawn_scoped(scope, || work(&self.program()?));
            let thread = thread.map_err(|cause| Refusal::new(ErrorKind::of_io(&cause), cause))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
