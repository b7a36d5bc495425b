//! The small changes to a listing's text that may undo a slip.

use std::ops::Range;

use serde::Serialize;

use crate::listing::tokens::{Sort, Token, tokens};
use crate::listing::{Line, Listing};

/// Tokens that are often typed for one another.
const ALTERNATIVES: [&[&str]; 13] = [
    &["<", "<="],
    &[">", ">="],
    &["==", "!="],
    &["===", "!=="],
    &["GL_TRIANGLES", "GL_TRIANGLE_STRIP", "GL_TRIANGLE_FAN"],
    &["TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"],
    &["D3DPT_TRIANGLELIST", "D3DPT_TRIANGLESTRIP", "D3DPT_TRIANGLEFAN"],
    &["GL_UNSIGNED_BYTE", "GL_UNSIGNED_SHORT", "GL_UNSIGNED_INT"],
    &["UNSIGNED_BYTE", "UNSIGNED_SHORT", "UNSIGNED_INT"],
    &["+", "-"],
    &["/", "%"],
    &["++", "--"],
    &["*", "+"],
];

/// Each narrow index type with the next wider one.
const WIDER: [(&str, &str); 9] = [
    ("short", "int"),
    ("ushort", "uint"),
    ("GLushort", "GLuint"),
    ("WORD", "DWORD"),
    ("uint16_t", "uint32_t"),
    ("uint8_t", "uint16_t"),
    ("Uint16Array", "Uint32Array"),
    ("Uint8Array", "Uint16Array"),
    ("uint16", "uint32"),
];

/// A change to the text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CodeEdit {
    pub line: Line,
    /// The lines that it changes, without their indentation.
    pub before: String,
    pub after: String,
    /// All that it changes, in order.
    #[serde(skip)]
    pub lines: Vec<Line>,
    #[serde(skip)]
    pub text: std::sync::Arc<str>,
}

/// What replaces some bytes of the text.
#[derive(Clone)]
pub struct Splice {
    span: Range<usize>,
    with: String,
}

impl Splice {
    fn over(tokens: &[Token], with: impl Into<String>) -> Self {
        Self { span: tokens[0].start..tokens[tokens.len() - 1].end(), with: with.into() }
    }

    /// All of these at once. They must be in order, and not overlap.
    fn joined(text: &str, each: &[Self]) -> Option<Self> {
        let [first, .., last] = each else { return None };
        let mut with = first.with.clone();
        for pair in each.windows(2) {
            with.extend([&text[pair[0].span.end..pair[1].span.start], &pair[1].with]);
        }
        Some(Self { span: first.span.start..last.span.end, with })
    }

    pub fn applied(&self, text: &str) -> String {
        [&text[..self.span.start], &self.with, &text[self.span.end..]].concat()
    }

    pub fn edit(&self, text: &str) -> CodeEdit {
        let changed = self.applied(text);
        let first = text[..self.span.start].matches('\n').count();
        let count = 1 + text[self.span.clone()].matches('\n').count();
        let (mut lines, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let pairs = text.lines().zip(changed.lines()).enumerate().skip(first).take(count);
        for (row, (old, new)) in pairs.filter(|(_, (old, new))| old != new) {
            lines.push(Line::of_row(row));
            before.push(old.trim());
            after.push(new.trim());
        }
        CodeEdit {
            line: Line::of_row(first),
            before: before.join("\n"),
            after: after.join("\n"),
            lines,
            text: changed.into(),
        }
    }
}

/// The changes to these lines, the smallest sort first and, within a sort, in the order of the
/// lines.
/// `counts` are the names that a ring may wrap at.
pub fn candidates(listing: &Listing, lines: &[Line], counts: &[&str]) -> Vec<Splice> {
    let mut rows = vec![Vec::new()];
    for token in tokens(&listing.text, listing.language.family()) {
        if token.is_code()
            && let Some(row) = rows.last_mut()
        {
            row.push(token);
        }
        rows.resize(rows.len() + token.text.matches('\n').count(), Vec::new());
    }
    let row = |line: usize| rows.get(line.wrapping_sub(1)).map_or(&[][..], Vec::as_slice);
    let mut names = counts.to_vec();
    for row in lines.iter().map(|line| row(line.index())) {
        let variables = (0..row.len()).filter(|&at| is_variable(row, at)).map(|at| row[at].text);
        names.extend(Vec::from_iter(variables.filter(|name| !names.contains(name))));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| seen.insert(*name));

    let mut sorts: [Vec<Splice>; 5] = Default::default();
    let [marks, steps, renamed, wraps, swaps] = &mut sorts;
    for line in lines {
        let own = row(line.index());
        for (at, token) in own.iter().enumerate() {
            // `n * 1` would only be a clumsy way to drop a `+ 1`.
            let others =
                alternatives(token).filter(|&other| other != "*" || text_at(own, at + 1) != "1");
            marks.extend(others.map(|other| Splice::over(&[*token], other)));
            steps.extend(off_by_one(own, at));
            if is_variable(own, at) && !is_assigned(own, at) {
                renamed.extend(
                    names
                        .iter()
                        .filter(|name| **name != token.text)
                        .map(|name| Splice::over(&[*token], *name)),
                );
                wraps.extend(wrapped(own, at, counts));
            }
        }
        steps.extend(shifted(&listing.text, own));
        swaps.extend(exchanged(&listing.text, own, row(line.index() + 1)));
    }
    let mut lines = lines.to_vec();
    lines.sort_unstable();
    let rows = Vec::from_iter(lines.iter().map(|line| row(line.index())));
    [sorts.concat(), repeated(&listing.text, &rows, counts)].concat()
}

/// One change to a count wherever these rows have it, since a wrong row step is usually written in
/// each corner: first where it is a factor, and then everywhere. Loops keep their own counts.
fn repeated(text: &str, rows: &[&[Token]], counts: &[&str]) -> Vec<Splice> {
    let is_loop = |row: &[Token]| row.iter().any(|own| matches!(own.text, "for" | "while"));
    let mut splices = Vec::new();
    for &count in counts {
        let mut uses = Vec::new();
        for &row in rows.iter().filter(|row| !is_loop(row)) {
            let is_use = |&at: &usize| {
                row[at].text == count && is_variable(row, at) && !is_assigned(row, at)
            };
            uses.extend((0..row.len()).filter(is_use).map(|at| (row, at)));
        }
        let is_factor = |&(row, at): &(&[Token], usize)| {
            [text_at(row, at.wrapping_sub(1)), text_at(row, at + 1)].contains(&"*")
        };
        let factors = Vec::from_iter(uses.iter().copied().filter(is_factor));
        for places in [Some(&factors).filter(|own| own.len() < uses.len()), Some(&uses)] {
            let mut everywhere = |change: &dyn Fn(&[Token], usize) -> Splice| {
                let each = places.into_iter().flatten().map(|&(row, at)| change(row, at));
                splices.extend(Splice::joined(text, &Vec::from_iter(each)));
            };
            for sign in ["+", "-"] {
                everywhere(&|row, at| stepped(row, at, sign));
            }
            for &other in counts.iter().filter(|&&other| other != count) {
                everywhere(&|row, at| Splice::over(&row[at..=at], other));
            }
        }
    }
    splices
}

fn text_at<'t>(row: &[Token<'t>], at: usize) -> &'t str {
    row.get(at).map_or("", |token| token.text)
}

/// A name that may hold a number, and not one that is called, indexed or a type.
fn is_variable(row: &[Token], at: usize) -> bool {
    let leads = matches!(text_at(row, at + 1), "(" | "[" | "." | "->" | "::");
    let is_type = row.get(at + 1).is_some_and(|next| next.sort == Sort::Word && !next.is_keyword());
    row[at].sort == Sort::Word && !row[at].is_keyword() && !leads && !is_type
}

fn is_assigned(row: &[Token], at: usize) -> bool {
    matches!(text_at(row, at + 1), "=" | "+=" | "++" | "in")
        || text_at(row, at.wrapping_sub(1)) == "++"
}

fn alternatives<'t>(token: &Token<'t>) -> impl Iterator<Item = &'static str> + use<'t> {
    let text = token.text;
    let sets = ALTERNATIVES.into_iter().filter(move |set| set.contains(&text)).flatten().copied();
    sets.filter(move |other| *other != text)
}

/// An index type is declared far from the stores, so it is looked for on every line.
pub fn widenings(listing: &Listing) -> Vec<Splice> {
    let wider = |token: Token| {
        Some(Splice::over(&[token], WIDER.iter().find(|own| own.0 == token.text)?.1))
    };
    tokens(&listing.text, listing.language.family()).filter_map(wider).collect()
}

/// Each division by a name on these lines as one of real numbers, and then all of them at once.
pub fn real_divisions(listing: &Listing, lines: &[Line]) -> Vec<Splice> {
    let (text, family) = (&*listing.text, listing.language.family());
    let code = Vec::from_iter(tokens(text, family).filter(Token::is_code));
    let line_of = |token: &Token| Line::of_row(text[..token.start].matches('\n').count());
    let real = |pair: &[Token]| match (pair[0].text, family.is_typed()) {
        ("/", true) if !pair[1].is_keyword() && pair[1].sort != Sort::Number => {
            Some(Splice::over(&pair[1..], format!("(float){}", pair[1].text)))
        }
        ("//", false) => Some(Splice::over(&pair[..1], "/")),
        _ => None,
    };
    let is_near =
        |pair: &&[Token]| pair[0].text.starts_with('/') && lines.contains(&line_of(&pair[0]));
    let mut each = Vec::from_iter(code.windows(2).filter(is_near).filter_map(real));
    each.extend(Splice::joined(text, &each));
    each
}

/// A whole stored value, one higher or lower, as `(i + 1) % n + 1` for a fan's rim.
fn shifted(text: &str, row: &[Token]) -> Vec<Splice> {
    let is_compound =
        |span: &Range<usize>| text[span.clone()].contains('%') || text[span.clone()].ends_with(')');
    let both = |span: Range<usize>| {
        [" + 1", " - 1"].map(|step| Splice {
            with: format!("{}{step}", &text[span.clone()]),
            span: span.clone(),
        })
    };
    stored_values(row).into_iter().filter(is_compound).flat_map(both).collect()
}

/// One more and one less, for the number or the variable here.
fn off_by_one(row: &[Token], at: usize) -> Vec<Splice> {
    let (token, before, after) =
        (&row[at..=at], text_at(row, at.wrapping_sub(1)), text_at(row, at + 1));
    if let Ok(number) = row[at].text.parse::<u32>() {
        if number == 1 && matches!(before, "+" | "-") && at >= 2 {
            // `(n + 1)` becomes `n`, and `n + 1` too.
            let is_bracketed = at >= 3
                && row[at - 3].text == "("
                && after == ")"
                && (at < 4
                    || row[at - 4].sort == Sort::Mark
                        && !matches!(row[at - 4].text, ")" | "]" | ">"));
            let removed = if is_bracketed { &row[at - 3..=at + 1] } else { &row[at - 2..=at] };
            return vec![Splice::over(removed, row[at - 2].text), Splice::over(token, "2")];
        }
        let others =
            [number.checked_add(1), number.checked_sub(1), number.checked_mul(2), Some(number / 2)];
        return others
            .into_iter()
            .flatten()
            .filter(|&own| own != number)
            .map(|own| Splice::over(token, own.to_string()))
            .collect();
    }
    // In `n + 1`, it is the 1 that changes.
    let is_stepped = matches!(after, "+" | "-") && text_at(row, at + 2) == "1";
    if !is_variable(row, at) || is_assigned(row, at) || is_stepped {
        return Vec::new();
    }
    vec![stepped(row, at, "+"), stepped(row, at, "-")]
}

/// The variable here with one added or taken away, as a person would write that.
fn stepped(row: &[Token], at: usize, sign: &str) -> Splice {
    // With what it is a member of, as in `this.rows`.
    let owners = (1..)
        .take_while(|nth| at >= 2 * nth && matches!(row[at + 1 - 2 * nth].text, "." | "->"))
        .count();
    let first = at - 2 * owners;
    let name = String::from_iter(row[first..=at].iter().map(|own| own.text));
    let binds = |mark: &str| matches!(mark, "*" | "/" | "//" | "%" | "**");
    let (before, after) = (text_at(row, first.wrapping_sub(1)), text_at(row, at + 1));
    if binds(before) || binds(after) || before == "-" {
        return Splice::over(&row[first..=at], format!("({name} {sign} 1)"));
    }
    let has_step = matches!(after, "+" | "-") && text_at(row, at + 2) == "1";
    if !has_step || binds(text_at(row, at + 3)) {
        return Splice::over(&row[first..=at], format!("{name} {sign} 1"));
    }
    let sum = if after == sign { format!("{name} {sign} 2") } else { name };
    Splice::over(&row[first..=at + 2], sum)
}

/// `i + 1` as `(i + 1) % n` or, for a rim that counts from 1, as `i % n + 1`.
fn wrapped(row: &[Token], at: usize, counts: &[&str]) -> Vec<Splice> {
    if text_at(row, at + 1) != "+" || text_at(row, at + 2) != "1" {
        return Vec::new();
    }
    let name = row[at].text;
    let forms = |count: &&str| [format!("({name} + 1) % {count}"), format!("{name} % {count} + 1")];
    counts.iter().flat_map(forms).map(|form| Splice::over(&row[at..at + 3], form)).collect()
}

/// Each value that a line stores or passes, exchanged with the next one.
fn exchanged(text: &str, row: &[Token], next: &[Token]) -> Vec<Splice> {
    let own = stored_values(row);
    let all = [own.clone(), stored_values(next).into_iter().take(1).collect()].concat();
    let exchange = |pair: &[Range<usize>]| {
        let parts = [pair[1].clone(), pair[0].end..pair[1].start, pair[0].clone()];
        Splice { span: pair[0].start..pair[1].end, with: parts.map(|part| &text[part]).concat() }
    };
    // Later pairs first, since a triangle is usually turned by its last two corners.
    all.windows(2).take(own.len()).rev().map(exchange).collect()
}

/// The bytes of the right sides of `=`, and of the items in calls and lists.
fn stored_values(row: &[Token]) -> Vec<Range<usize>> {
    let (mut values, mut at) = (Vec::new(), 0);
    while at < row.len() {
        let follows_name = at > 0 && row[at - 1].sort == Sort::Word;
        let opens = match row[at].text {
            "=" | "," | "{" | "(" => true,
            "[" => !follows_name,
            _ => false,
        };
        at += 1;
        let mut depth = 0;
        let ends = |token: &Token| {
            depth += i32::from(matches!(token.text, "(" | "[" | "{"))
                - i32::from(matches!(token.text, ")" | "]" | "}"));
            depth < 0 || depth == 0 && matches!(token.text, "," | ";")
        };
        let length = row[at..].iter().position(ends).unwrap_or(row.len() - at);
        let value = &row[at..at + length];
        // One with commas in it is a list, whose items come next.
        if opens && !value.is_empty() && value.iter().all(|token| token.text != ",") {
            values.push(value[0].start..value[length - 1].end());
            at += length;
        }
    }
    values
}
