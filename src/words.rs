//! Numbers and users' text as they appear in messages.

use std::fmt::Display;
use std::path::Path;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// To two significant digits: `0.00026`, `13`, `1200`, `3.1e-8`.
pub fn significant(number: f64) -> String {
    let short = format!("{number:.1e}");
    let is_plain = number == 0.0 || (1e-5..1e7).contains(&number.abs());
    short.parse::<f64>().ok().filter(|_| is_plain).map_or(short, |rounded| rounded.to_string())
}

/// Exactly, with an exponent where it is as small or as large as junk is: `10`, `6.5e-41`.
pub fn short(number: f32) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}

/// `1 vertex`, `2 vertices`.
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 {
        return format!("1 {noun}");
    }
    let ending = if noun.ends_with("sh") { "es" } else { "s" };
    let plural = noun
        .strip_suffix("ex")
        .map_or_else(|| format!("{noun}{ending}"), |stem| format!("{stem}ices"));
    format!("{} {plural}", grouped(count))
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// `first`, `second`, and past twelve `13th`.
pub fn ordinal(number: usize) -> String {
    const WORDS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
                         twelfth";
    let ending = match (number % 100, number % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    let word = number.checked_sub(1).and_then(|nth| WORDS.split(' ').nth(nth));
    word.map_or_else(|| format!("{number}{ending}"), String::from)
}

/// The form of a verb that agrees with `count`.
pub fn agreeing<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// Whether a character can move a terminal's cursor or reorder what is around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

pub fn full_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// A token from a file, short and safe enough to stand in a message.
pub fn quoted(token: impl AsRef<[u8]>) -> String {
    let token = token.as_ref();
    let shown = &token[..token.len().min(40)];
    let ellipsis = if shown.len() < token.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", printable(&String::from_utf8_lossy(shown)))
}

/// The choice that `typed` was probably meant to be.
pub fn closest<'a>(typed: &str, choices: &[&'a str]) -> Option<&'a str> {
    let scored = choices
        .iter()
        .map(|choice| (strsim::jaro(&typed.to_lowercase(), &choice.to_lowercase()), *choice));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}

/// "Did you mean …? The choices are …" for a name that is not one of `choices`.
pub fn suggestion(typed: &str, choices: &[&str]) -> String {
    let guess = closest(typed, choices)
        .map(|choice| format!("Did you mean `{choice}`? "))
        .unwrap_or_default();
    format!("{guess}The choices are: {}", choices.join(", "))
}

/// Puts names in the order that people expect: in any letter case, and `EID 9` before `EID 10`.
pub fn sort_key(name: &str) -> Vec<u8> {
    /// Those of the largest 64-bit number.
    const DIGITS: usize = 20;
    let (name, mut key) = (name.to_lowercase(), Vec::new());
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_by_the_numbers_in_them() {
        let sorted = ["", "EID 9 draw", "eid 68 Draw", "EID 1037", "Étage", "étage 2"];
        assert!(sorted.is_sorted_by(|a, b| sort_key(a) < sort_key(b)));
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "index"), "1 index");
        assert_eq!(counted(1_234_567, "unused vertex"), "1,234,567 unused vertices");
        assert_eq!(counted(100, "draw"), "100 draws");
        assert_eq!(counted(2, "more mesh"), "2 more meshes");
    }

    #[test]
    fn a_distance_keeps_two_digits() {
        assert_eq!(
            [0.000_264, 1234.0, 0.0, 3.12e-8].map(significant),
            ["0.00026", "1200", "0", "3.1e-8"]
        );
    }

    #[test]
    fn escape_sequences_stay_text() {
        assert_eq!(printable("é\u{1b}[2J\n"), "é\\u{1b}[2J\\n");
    }
}
