//! tree-sitter's trees, with the text and the line of each node.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, Parser, Tree};

use crate::error::ErrorKind;
use crate::listing::language::{Family, Language};
use crate::listing::{Line, Refusal};
use crate::named::Named;
use crate::words::quoted;

/// The name of the function or class that is put around a fragment.
pub const WRAPPER: &str = "Pasted__";

/// Lowering and running recurse as deep as the tree is.
const MOST_DEPTH: usize = 300;

pub struct Parsed {
    tree: Tree,
    text: String,
    /// Of the listing's lines, those before this text.
    lines_before: usize,
}

#[derive(Clone, Copy)]
pub struct Syntax<'t> {
    node: Node<'t>,
    parsed: &'t Parsed,
}

impl Parsed {
    /// Parses a file or, failing that, what may be the inside of a function or of a class.
    pub fn fragment(text: &str, language: Language) -> Result<Self, Refusal> {
        let wrappers: &[[&str; 3]] = match language.family() {
            Family::C => &[["void", "() {", "}"], ["struct", " {", "};"]],
            Family::CSharp | Family::Script => &[["class", " {", "}"]],
            Family::Python => &[],
        };
        let mut furthest = match Self::new(text.into(), language, 0) {
            Ok(parsed) => return Ok(parsed),
            Err(refusal) => refusal,
        };
        for [keyword, open, close] in wrappers {
            match Self::new(format!("{keyword} {WRAPPER}{open}{text}\n{close}"), language, 0) {
                Ok(parsed) => return Ok(parsed),
                Err(refusal) if refusal.line > furthest.line => furthest = refusal,
                Err(_) => {}
            }
        }
        let last = Line::of_row(text.trim_end().matches('\n').count());
        Err(Refusal { line: furthest.line.min(Some(last)), ..furthest })
    }

    pub fn new(text: String, language: Language, lines_before: usize) -> Result<Self, Refusal> {
        let grammar = match language.family() {
            Family::C => tree_sitter_cpp::LANGUAGE,
            Family::CSharp => tree_sitter_c_sharp::LANGUAGE,
            Family::Script => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Family::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).expect("the grammars are built with the parser");
        // Recovering from errors can take quadratic time. Sound text makes far fewer reports.
        let (mut reports_left, mut reached) = (200 + text.len() / 8, 0);
        let mut report = |state: &tree_sitter::ParseState| {
            (reports_left, reached) = (reports_left.saturating_sub(1), state.current_byte_offset());
            if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        let Some(tree) = parser.parse_with_options(&mut read, None, Some(options)) else {
            let row = text.bytes().take(reached).filter(|&byte| byte == b'\n').count();
            let message = format!("this is not {}", language.label());
            return Err(Refusal::at(Line::of_row(row), ErrorKind::Malformed, message));
        };
        let parsed = Self { tree, text, lines_before };
        parsed.check(language)?;
        Ok(parsed)
    }

    pub fn root(&self) -> Syntax<'_> {
        Syntax { node: self.tree.root_node(), parsed: self }
    }

    fn check(&self, language: Language) -> Result<(), Refusal> {
        if self.tree.root_node().has_error() {
            return Err(self.first_error(language));
        }
        let (mut cursor, mut depth) = (self.tree.walk(), 0);
        loop {
            if depth > MOST_DEPTH {
                let line = Syntax { node: cursor.node(), parsed: self }.line();
                let message = format!("this nests more than {MOST_DEPTH} deep");
                return Err(Refusal::at(line, ErrorKind::TooLarge, message));
            }
            if cursor.goto_first_child() {
                depth += 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Ok(());
                }
                depth -= 1;
            }
        }
    }

    fn first_error(&self, language: Language) -> Refusal {
        let mut at = self.root();
        while let Some(inner) = at.tokens().into_iter().find(|inner| inner.node.has_error()) {
            at = inner;
        }
        let what = if at.node.is_missing() {
            let name = if at.node.is_named() { "something".into() } else { quoted(at.kind()) };
            format!("{name} is missing")
        } else {
            // The parser gathers all that is still open into the error, and that ends at the cause.
            if at.node.end_position().row > at.node.start_position().row {
                at = at.tokens().into_iter().rfind(|inner| !inner.node.is_named()).unwrap_or(at);
            }
            format!("something is amiss at {}", quoted(at.text().lines().next().unwrap_or("")))
        };
        let message = format!("this does not parse as {}: {what}", language.label());
        Refusal::at(at.line(), ErrorKind::Malformed, message)
    }
}

impl<'t> Syntax<'t> {
    pub fn kind(self) -> &'t str {
        self.node.kind()
    }

    pub fn text(self) -> &'t str {
        self.parsed.text.get(self.node.byte_range()).unwrap_or_default()
    }

    pub fn row(self) -> usize {
        self.parsed.lines_before + self.node.start_position().row
    }

    pub fn line(self) -> Line {
        Line::of_row(self.row())
    }

    pub fn precedes(self, other: Self) -> bool {
        self.node.start_byte() < other.node.start_byte()
    }

    fn at(self, node: Node<'t>) -> Self {
        Self { node, ..self }
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.at(node))
    }

    pub fn field_text(self, name: &str) -> &'t str {
        self.field(name).map_or("", Self::text)
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children_by_field_name(name, &mut cursor);
        nodes.filter(|node| !node.is_extra()).map(|node| self.at(node)).collect()
    }

    /// Its children, with the keywords and the punctuation.
    pub fn tokens(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children(&mut cursor);
        nodes.filter(|node| !node.is_extra() || node.has_error()).map(|n| self.at(n)).collect()
    }

    pub fn children(self) -> Vec<Self> {
        let mut children = self.tokens();
        children.retain(|child| child.node.is_named());
        children
    }

    /// The children of one of its fields.
    pub fn inside(self, field: &str) -> Vec<Self> {
        self.field(field).map(Self::children).unwrap_or_default()
    }

    pub fn first(self) -> Option<Self> {
        self.children().first().copied()
    }

    pub fn last(self) -> Option<Self> {
        self.children().last().copied()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|child| child.kind() == kind)
    }

    /// The blocks of a `try` that run when nothing is thrown, in their order.
    pub fn unthrown_blocks(self) -> Vec<Self> {
        let clauses = ["else_clause", "finally_clause"].map(|kind| self.child(kind)?.last());
        [self.field("body")].into_iter().chain(clauses).flatten().collect()
    }

    pub fn has(self, token: &str) -> bool {
        self.tokens().into_iter().any(|child| child.text() == token)
    }

    /// The child that follows a token.
    pub fn after(self, token: &str) -> Option<Self> {
        self.tokens().into_iter().skip_while(|child| child.text() != token).nth(1)
    }
}
