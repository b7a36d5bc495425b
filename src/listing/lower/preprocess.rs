//! C's preprocessor, which keeps every line where it is. Nothing is included.

use rustc_hash::FxHashMap;

use crate::error::ErrorKind;
use crate::listing::language::Family;
use crate::listing::names::{is_among, key_of};
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::tokens::{Sort, Token, tokens};
use crate::listing::{Line, MOST_BYTES, Refusal};

/// Macros of Windows, Qt and Unreal that only annotate.
const ANNOTATIONS: &str = "WINAPI CALLBACK APIENTRY XM_CALLCONV FORCEINLINE Q_OBJECT _In_* _Out_* \
                           _Inout_* _Use_decl_annotations_ register __restrict";
/// Macros that name each other nest no deeper in real code.
const MOST_NESTING: usize = 64;

pub struct Expanded {
    pub text: String,
    /// Macros that are one number stay names, so that they can be sliders.
    pub constants: Vec<(String, Num, Line)>,
}

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

/// One `#if` that is open.
struct Branch {
    is_taken: bool,
    was_taken: bool,
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: FxHashMap<&'a str, Macro<'a>>,
    constants: Vec<(String, Num, Line)>,
    /// The constants that `#undef` has ended. The text before that still names them.
    undefined: Vec<&'a str>,
    branches: Vec<Branch>,
    /// The macros that are being expanded.
    active: Vec<&'a str>,
    tokens_made: usize,
    row: usize,
}

pub fn expand(text: &str) -> Result<Expanded, Refusal> {
    let all = Vec::from_iter(tokens(text, Family::C));
    let mut state = Preprocessor::default();
    let (mut out, mut pending, mut at) = (Vec::new(), Vec::new(), 0);
    while at < all.len() {
        let mut end = at;
        while end < all.len()
            && (all[end].sort != Sort::LineEnd || all[end.max(1) - 1].text == "\\")
        {
            end += 1;
        }
        let line = &all[at..all.len().min(end + 1)];
        let code = Vec::from_iter(line.iter().copied().filter(|t| t.is_code() && t.text != "\\"));
        let is_directive = code.first().is_some_and(|first| first.text == "#");
        if is_directive {
            state.substitute(&std::mem::take(&mut pending), &mut out)?;
            state.directive(&code[1..])?;
        }
        let is_kept = !is_directive && state.is_live();
        for token in line {
            let line_ends = token.text.matches('\n').count();
            state.row += line_ends;
            if is_kept && token.is_code() && token.text != "\\" {
                pending.push(*token);
            } else {
                let line_end = Token { sort: Sort::LineEnd, text: "\n", start: token.start };
                pending.extend(std::iter::repeat_n(line_end, line_ends));
            }
        }
        at = end + 1;
    }
    state.substitute(&pending, &mut out)?;
    Ok(Expanded { text: spelled(&out), constants: state.constants })
}

/// The tokens as text in which the parser, which knows no types, cannot take `(n) * 2` for a cast
/// or `(WORD) - 1` for a difference.
fn spelled(tokens: &[Token]) -> String {
    let text_at = |i: usize| tokens.get(i).map_or("", |token| token.text);
    let (mut text, mut i) = (String::new(), 0);
    while let Some(token) = tokens.get(i) {
        let before = tokens[..i].iter().rev().take(4).find(|before| before.is_code());
        let is_call = before.is_some_and(|before| {
            before.sort == Sort::Word && before.text != "return" || is_among(before.text, "] >")
        });
        let is_bracketed_word = token.text == "("
            && text_at(i + 2) == ")"
            && tokens[i + 1].sort == Sort::Word
            && !tokens[i + 1].is_keyword();
        if is_bracketed_word && !is_call {
            let word = text_at(i + 1);
            let is_type = Numeric::named(&key_of(word)).is_some();
            let precedes_sign = matches!(text_at(i + 3), "*" | "&" | "-" | "+");
            let is_argument = before.is_some_and(|before| before.text == ")");
            if is_type || precedes_sign && !is_argument {
                text += &if is_type { format!("(const {word})") } else { format!(" {word} ") };
                i += 3;
                continue;
            }
        }
        // Tokens that touched still do, as in `L"text"` and `->*`. `##` pastes.
        let touches = i > 0 && tokens[i - 1].end() == token.start;
        if !touches && token.text != "##" && text_at(i.wrapping_sub(1)) != "##" {
            text.push(' ');
        }
        text += if token.text == "##" { "" } else { token.text };
        i += 1;
    }
    text
}

impl<'a> Preprocessor<'a> {
    fn is_live(&self) -> bool {
        self.branches.iter().all(|branch| branch.is_taken)
    }

    fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name) || self.constant(name).is_some() || name == "__cplusplus"
    }

    fn constant(&self, name: &str) -> Option<Num> {
        let (_, number, _) = self.constants.iter().find(|(known, ..)| known == name)?;
        (!self.undefined.contains(&name)).then_some(*number)
    }

    fn directive(&mut self, code: &[Token<'a>]) -> Result<(), Refusal> {
        let Some((keyword, rest)) = code.split_first() else { return Ok(()) };
        let name = rest.first().map_or("", |name| name.text);
        let holds = match keyword.text {
            "if" | "elif" => self.condition(rest)?,
            "ifdef" => self.is_defined(name),
            "ifndef" => !self.is_defined(name),
            _ => true,
        };
        match keyword.text {
            "if" | "ifdef" | "ifndef" => {
                self.branches.push(Branch { is_taken: holds, was_taken: holds });
            }
            "elif" | "else" => {
                if let Some(branch) = self.branches.last_mut() {
                    branch.is_taken = holds && !branch.was_taken;
                    branch.was_taken |= holds;
                }
            }
            "endif" => _ = self.branches.pop(),
            "define" if self.is_live() && !rest.is_empty() => self.define(rest[0], &rest[1..]),
            "undef" if self.is_live() => {
                self.macros.remove(name);
                if self.constant(name).is_some() {
                    self.undefined.push(name);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn define(&mut self, name: Token<'a>, mut body: &[Token<'a>]) {
        // Each is looked up by a search, and nobody wants more sliders.
        const MOST_CONSTANTS: usize = 64;
        if let [only] = body
            && let Some(number) = Num::literal(only.text, Family::C)
            && only.sort == Sort::Number
            && !self.is_defined(name.text)
            && !self.undefined.contains(&name.text)
            && self.constants.len() < MOST_CONSTANTS
        {
            return self.constants.push((name.text.into(), number, Line::of_row(self.row)));
        }
        let mut parameters = None;
        if body.first().is_some_and(|open| open.text == "(" && open.start == name.end()) {
            let close = body.iter().position(|token| token.text == ")").unwrap_or(body.len() - 1);
            let names = body[..close].iter().filter(|token| token.sort == Sort::Word);
            parameters = Some(names.map(|token| token.text).collect());
            body = &body[close + 1..];
        }
        self.macros.insert(name.text, Macro { parameters, body: body.into() });
    }

    fn condition(&mut self, code: &[Token<'a>]) -> Result<bool, Refusal> {
        let (mut plain, mut rest) = (Vec::new(), code.iter());
        while let Some(&token) = rest.next() {
            if token.text != "defined" {
                plain.push(token);
                continue;
            }
            let is_bracketed = rest.as_slice().first().is_some_and(|open| open.text == "(");
            let name = rest.nth(usize::from(is_bracketed)).map_or("", |name| name.text);
            if is_bracketed {
                rest.next();
            }
            plain.push(Token { text: if self.is_defined(name) { "1" } else { "0" }, ..token });
        }
        let mut expanded = Vec::new();
        self.substitute(&plain, &mut expanded)?;
        self.value(&expanded).map(Num::is_true).ok_or_else(|| {
            Refusal::at(Line::of_row(self.row), ErrorKind::Unsupported, "this `#if` cannot be read")
        })
    }

    /// Splits at the last of the loosest operators.
    fn value(&self, code: &[Token]) -> Option<Num> {
        // Each token may take it one call deeper.
        const MOST_TOKENS: usize = 256;
        if code.len() >= MOST_TOKENS {
            return None;
        }
        for marks in ["||", "&&", "|", "&", "== !=", "< <= > >=", "+ -"] {
            let mut depth = 0;
            let split = code.iter().rposition(|token| {
                depth += i32::from(token.text == ")") - i32::from(token.text == "(");
                depth == 0 && is_among(token.text, marks)
            });
            let Some(at) = split else { continue };
            let (a, b) = (self.value(&code[..at])?, self.value(&code[at + 1..])?);
            return match code[at].text {
                "||" => Some(Num::truth(a.is_true() || b.is_true())),
                "&&" => Some(Num::truth(a.is_true() && b.is_true())),
                mark => a.apply(Operator::spelled(mark)?, b, Family::C).ok(),
            };
        }
        match code {
            [not, rest @ ..] if not.text == "!" => Some(Num::truth(!self.value(rest)?.is_true())),
            [open, inner @ .., _] if open.text == "(" => self.value(inner),
            [only] => Num::literal(only.text, Family::C)
                .or(self.constant(only.text))
                .or(Some(Num::truth(false))),
            _ => None,
        }
    }

    fn substitute(&mut self, code: &[Token<'a>], out: &mut Vec<Token<'a>>) -> Result<(), Refusal> {
        self.tokens_made += code.len();
        if self.tokens_made > 2 * MOST_BYTES || self.active.len() > MOST_NESTING {
            return Err(Refusal::new(ErrorKind::TooLarge, "the code's macros expand too far"));
        }
        let mut at = 0;
        while let Some(&token) = code.get(at) {
            at += 1;
            let known = self.macros.get(token.text).filter(|_| !self.active.contains(&token.text));
            let Some(Macro { parameters, body }) = known else {
                let is_annotation = token.sort == Sort::Word && is_among(token.text, ANNOTATIONS);
                out.extend((!is_annotation).then_some(token));
                continue;
            };
            let (body, parameters) = (body.clone(), parameters.clone());
            let (arguments, length) = match (&parameters, arguments(&code[at..])) {
                (None, _) => (Vec::new(), 0),
                (Some(_), Some(found)) => found,
                (Some(_), None) => {
                    out.push(token);
                    continue;
                }
            };
            let mut replaced = Vec::new();
            for (i, &part) in body.iter().enumerate() {
                let nth = parameters.iter().flatten().position(|name| *name == part.text);
                match nth.and_then(|nth| arguments.get(nth)) {
                    Some(_) if i > 0 && body[i - 1].text == "#" => {
                        replaced.push(Token { sort: Sort::Text, text: "\"\"", ..part });
                    }
                    Some(argument) => {
                        // An argument may use the macro itself, so it is expanded first.
                        self.active.push("");
                        self.substitute(argument, &mut replaced)?;
                        self.active.pop();
                    }
                    None => replaced.extend((part.text != "#").then_some(part)),
                }
            }
            self.active.push(token.text);
            self.substitute(&replaced, out)?;
            self.active.pop();
            out.extend(code[at..at + length].iter().filter(|token| token.sort == Sort::LineEnd));
            at += length;
        }
        Ok(())
    }
}

/// The arguments in the brackets that `code` starts with, and how many tokens those take.
fn arguments<'a>(code: &[Token<'a>]) -> Option<(Vec<Vec<Token<'a>>>, usize)> {
    code.first().filter(|open| open.text == "(")?;
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    for (i, &token) in code.iter().enumerate().skip(1).filter(|(_, token)| token.is_code()) {
        match token.text {
            ")" if depth == 0 => return Some((arguments, i + 1)),
            "," if depth == 0 => arguments.push(Vec::new()),
            text => {
                depth += i32::from(text == "(") - i32::from(text == ")");
                arguments.last_mut()?.push(token);
            }
        }
    }
    None
}
