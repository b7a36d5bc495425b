//! Source text as words, numbers and punctuation, without its comments.

use std::ops::Range;

use crate::formats::scan::microsoft_non_finite;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// Starts as a number does, but may not be one.
    Number(&'a str),
    /// A name, with any `.` or `::` in it.
    Word(&'a str),
    Mark(char),
    LineEnd,
}

/// Each token with its place in bytes.
pub fn tokens(text: &str) -> Vec<(Token<'_>, Range<usize>)> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let until =
            |end: &str| rest[1..].find(end).map_or(rest.len(), |found| 1 + found + end.len());
        let line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        if let Some((_, length)) = microsoft_non_finite(rest.as_bytes()) {
            tokens.push((Token::Number(&rest[..length]), at..at + length));
            at += length;
            continue;
        }
        let (token, length) = match c {
            '\n' | '\r' => (Some(Token::LineEnd), 1),
            '/' if rest.starts_with("//") => (None, line()),
            '/' if rest.starts_with("/*") => (None, until("*/")),
            '#' => (None, line()),
            // A debugger shows a byte as `65 'A'`, and numpy takes a type in quotes.
            '\'' | '"' if rest[1..line()].contains(c) => (None, until(&rest[..1])),
            // A byte-order mark, and the zero bytes of UTF-16 that was taken for 8-bit text.
            c if c.is_whitespace() || matches!(c, '\u{feff}' | '\0') => (None, c.len_utf8()),
            c if c.is_ascii_digit()
                || c == '.' && rest[1..].starts_with(|next: char| next.is_ascii_digit()) =>
            {
                let length = number_length(rest);
                (Some(Token::Number(&rest[..length])), length)
            }
            c if c.is_alphabetic() || c == '_' || c == '$' => {
                let is_inside = |i: usize, c: char| {
                    c.is_alphanumeric()
                        || "_$.".contains(c)
                        || rest[i..].starts_with("::")
                        || c == ':' && rest[..i].ends_with(':')
                };
                let length = rest
                    .char_indices()
                    .find(|&(i, c)| !is_inside(i, c))
                    .map_or(rest.len(), |(i, _)| i);
                (Some(Token::Word(&rest[..length])), length)
            }
            '−' => (Some(Token::Mark('-')), c.len_utf8()),
            _ => (Some(Token::Mark(c)), c.len_utf8()),
        };
        tokens.extend(token.map(|token| (token, at..at + length)));
        at += length;
    }
    tokens
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let is_inside = |i: usize| match bytes[i] {
        b'+' | b'-' => !is_hex && bytes[i - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || b"._'".contains(&byte),
    };
    (1..bytes.len()).find(|&i| !is_inside(i)).unwrap_or(bytes.len())
}

/// The value of a literal with any suffix of C, C#, Rust or JavaScript.
pub fn literal(text: &str) -> Option<f64> {
    const SUFFIXES: [&str; 18] = [
        "usize", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64", "ull", "ul",
        "u", "l", "f", "d", "n",
    ];
    if let Some((value, _)) = microsoft_non_finite(text.as_bytes()) {
        return Some(value);
    }
    let text = text.replace(['_', '\''], "").to_ascii_lowercase();
    let radix = [("0x", 16), ("0b", 2), ("0o", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = radix.unwrap_or((&text, 10));
    let is_suffix = |suffix: &&&str| radix != 16 || !suffix.starts_with(['f', 'd']);
    let digits = SUFFIXES
        .iter()
        .filter(is_suffix)
        .find_map(|suffix| digits.strip_suffix(suffix))
        .unwrap_or(digits);
    if radix == 10 {
        digits.parse().ok()
    } else {
        u64::from_str_radix(digits, radix).ok().map(|value| value as f64)
    }
}
