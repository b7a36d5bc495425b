//! OBJ text in pieces that parse apart from each other.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};

use crate::formats::Problem;
use crate::formats::scan::{microsoft_non_finite, parse_number};
use crate::words::quoted;

/// A corner has no uv, or no normal.
pub const ABSENT: u32 = u32::MAX;
const PIECE: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
pub enum Statement {
    Face,
    Line,
    Points,
    /// These take the chunk's next label.
    Object,
    Group,
    Material,
    Library,
}

#[derive(Default)]
pub struct Chunk {
    pub positions: Vec<Vec3>,
    /// Up to the last position that has one.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<[u32; 3]>,
    /// Each with its number of corners.
    pub statements: Vec<(Statement, u32)>,
    /// Corner and part of each negative index, which counts from this chunk's start until it is
    /// resolved.
    relative: Vec<(usize, usize)>,
    pub labels: Vec<String>,
    /// What the text has that no mesh holds.
    pub left_out: BTreeSet<&'static str>,
    /// Lines read, up to the one with the error.
    pub lines: usize,
    pub error: Option<Problem>,
}

/// Whether the byte at `at` ends a statement: a whole line end with no backslash before it.
fn ends_statement(text: &[u8], at: usize) -> bool {
    let is_whole = text[at] == b'\n' || text.get(at + 1).is_some_and(|&next| next != b'\n');
    let line = text[..at].strip_suffix(b"\r").filter(|_| text[at] == b'\n').unwrap_or(&text[..at]);
    is_whole && line.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')) != Some(&b'\\')
}

/// The length of `text` up to its last whole statement, of which there is none before `from`.
pub fn last_line_end(text: &[u8], from: usize) -> usize {
    let ends = memchr::memrchr2_iter(b'\n', b'\r', &text[from..]).map(|at| from + at);
    ends.into_iter().find(|&at| ends_statement(text, at)).map_or(0, |at| at + 1)
}

pub fn pieces(mut text: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let from = PIECE.min(text.len());
        let end = memchr::memchr2_iter(b'\n', b'\r', &text[from..])
            .find(|at| ends_statement(text, from + at));
        pieces.extend(text.split_off(..end.map_or(text.len(), |at| from + at + 1)));
    }
    pieces
}

/// A place in the text that moves a word at a time and stops at the end of each statement.
struct Words<'a> {
    text: &'a [u8],
    at: usize,
    lines: usize,
}

impl<'a> Words<'a> {
    #[inline]
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    fn next_line(&mut self) {
        let rest = &self.text[self.at.min(self.text.len())..];
        let length = if self.peek() == b'\n' {
            0
        } else {
            memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
        };
        self.at += length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        self.lines += 1;
    }

    /// Moves to the next word of this statement, if it has one.
    #[inline]
    fn has_word(&mut self) -> bool {
        loop {
            match self.peek() {
                b' ' | b'\t' => self.at += 1,
                b'\n' | b'\r' | b'#' => return false,
                b'\\' => self.next_line(),
                _ => return true,
            }
        }
    }

    #[inline]
    fn is_at_word_end(&self) -> bool {
        matches!(self.peek(), b' ' | b'\t' | b'\n' | b'\r' | b'#' | b'\\')
    }

    fn word_from(&mut self, start: usize) -> &'a [u8] {
        while !self.is_at_word_end() {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    /// The rest of the line, in which a backslash may be part of a path.
    fn label(&self) -> String {
        let rest = &self.text[self.at..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        String::from_utf8_lossy(rest[..length].trim_ascii()).into()
    }

    /// A word that is no plain number. In `-1.#IND00`, the `#` starts no comment.
    #[cold]
    fn odd_number(&mut self, start: usize) -> Result<f32, Problem> {
        let digits = start + usize::from(self.text[start] == b'-');
        if let Some((_, length)) = microsoft_non_finite(&self.text[digits..]) {
            self.at = digits + length;
        }
        parse_number(self.word_from(start))
    }

    /// Up to six numbers, and how many there were.
    #[inline]
    fn numbers(&mut self, least: usize) -> Result<([f32; 6], usize), Problem> {
        let (mut numbers, mut count) = ([0.0; 6], 0);
        while count < 6 && self.has_word() {
            let start = self.at;
            let (number, length) =
                fast_float2::parse_partial(&self.text[start..]).unwrap_or((0.0, 0));
            self.at += length;
            let is_plain = length > 0 && self.is_at_word_end() && self.peek() != b'#';
            numbers[count] = if is_plain { number } else { self.odd_number(start)? };
            count += 1;
        }
        if count < least {
            Err(format!("expected {least} numbers, found {count}").into())
        } else {
            Ok((numbers, count))
        }
    }

    #[inline]
    fn integer(&mut self) -> Option<i64> {
        let is_negative = self.peek() == b'-';
        self.at += usize::from(is_negative || self.peek() == b'+');
        let (start, mut value) = (self.at, 0i64);
        while self.peek().is_ascii_digit() && value <= i64::from(i32::MAX) {
            value = value * 10 + i64::from(self.peek() - b'0');
            self.at += 1;
        }
        (self.at > start && value <= i64::from(i32::MAX)).then_some(if is_negative {
            -value
        } else {
            value
        })
    }
}

/// The positions of each piece that are checked for lost digits. An exporter writes all of them
/// alike.
const PRECISION_SAMPLE: usize = 16;

/// Whether each number is a 32-bit float, printed in full or rounded to its decimals.
fn fits_floats(numbers: &str) -> bool {
    numbers.split_whitespace().all(|word| {
        let Ok(exact) = word.parse::<f64>() else { return true };
        let decimals = word.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let float = exact as f32;
        let spellings =
            [float.to_string(), format!("{float:.decimals$}"), f64::from(float).to_string()];
        !exact.is_normal() || spellings.iter().any(|text| text.parse() == Ok(exact))
    })
}

impl Chunk {
    pub fn parse(text: &[u8]) -> Self {
        let mut chunk = Self::default();
        let mut words = Words { text, at: 0, lines: 0 };
        while words.at < text.len() && chunk.error.is_none() {
            if words.has_word() {
                chunk.error = chunk.statement(&mut words).err();
            }
            words.next_line();
        }
        Self { lines: words.lines, ..chunk }
    }

    fn statement(&mut self, words: &mut Words) -> Result<(), Problem> {
        match words.word_from(words.at) {
            b"v" | b"V" => {
                if self.positions.len() < PRECISION_SAMPLE && !fits_floats(&words.label()) {
                    self.left_out.insert("the digits of positions that a 32-bit float cannot hold");
                }
                let (numbers, count) = words.numbers(3)?;
                if count == 4 && numbers[3] != 1.0 {
                    self.left_out.insert("the weights of positions");
                }
                if count == 6 {
                    self.colors.resize(self.positions.len(), Vec3::ONE);
                    self.colors.push(Vec3::from_slice(&numbers[3..]));
                }
                self.positions.push(Vec3::from_slice(&numbers));
            }
            b"vt" | b"VT" | b"Vt" => {
                let ([u, v, w, ..], _) = words.numbers(1)?;
                if w != 0.0 {
                    self.left_out.insert("the third texture coordinate");
                }
                self.uvs.push(Vec2::new(u, v));
            }
            b"vn" | b"VN" | b"Vn" => self.normals.push(Vec3::from_slice(&words.numbers(3)?.0)),
            b"f" | b"F" => self.element(Statement::Face, words)?,
            b"l" | b"L" => self.element(Statement::Line, words)?,
            b"p" | b"P" => self.element(Statement::Points, words)?,
            b"o" | b"O" => self.labelled(Statement::Object, words),
            b"g" | b"G" => self.labelled(Statement::Group, words),
            b"usemtl" | b"USEMTL" => self.labelled(Statement::Material, words),
            b"mtllib" | b"MTLLIB" => self.labelled(Statement::Library, words),
            b"s" | b"S" if !["off", "0"].contains(&words.label().as_str()) => {
                self.left_out.insert("smoothing groups");
            }
            b"curv" | b"curv2" | b"surf" => {
                _ = self.left_out.insert("free-form curves and surfaces")
            }
            word if word.contains(&0) => {
                return Err("this is not text; UTF-16 needs its byte-order mark".into());
            }
            word if word.len() > 1 && b"vf".contains(&word[0]) && b",;".contains(&word[1]) => {
                return Err(format!("{}: OBJ separates values with spaces", quoted(word)).into());
            }
            _ => {}
        }
        Ok(())
    }

    fn labelled(&mut self, statement: Statement, words: &Words) {
        self.statements.push((statement, 0));
        self.labels.push(words.label());
    }

    fn element(&mut self, statement: Statement, words: &mut Words) -> Result<(), Problem> {
        let first = self.corners.len();
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        while words.has_word() {
            let (start, mut corner) = (words.at, [ABSENT; 3]);
            for part in 0..3 {
                if part == 0 || !(words.peek() == b'/' || words.is_at_word_end()) {
                    let number = words.integer().ok_or_else(|| {
                        format!("{} is not an index", quoted(words.word_from(start)))
                    })?;
                    if number < 0 {
                        self.relative.push((self.corners.len(), part));
                    }
                    corner[part] =
                        if number < 0 { number + 1 + counts[part] as i64 } else { number } as u32;
                }
                if words.peek() != b'/' {
                    break;
                }
                words.at += 1;
            }
            if !words.is_at_word_end() {
                return Err(format!("{} is not an index", quoted(words.word_from(start))).into());
            }
            self.corners.push(corner);
        }
        self.statements.push((statement, (self.corners.len() - first) as u32));
        Ok(())
    }

    /// Makes negative indices absolute, given how many positions, uvs and normals came before this
    /// chunk.
    pub fn resolve(&mut self, before: [usize; 3]) {
        for &(corner, part) in &self.relative {
            self.corners[corner][part] =
                self.corners[corner][part].wrapping_add(before[part] as u32);
        }
    }
}
