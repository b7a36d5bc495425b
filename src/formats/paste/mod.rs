//! Arrays as they stand in C, C++, Rust, JavaScript, C# or Python source, or in a debugger.

mod numbers;
mod tokens;

use std::ops::Range;

use tokens::{Token, literal, tokens};

pub use self::numbers::Numbers;
use super::scan::has_word;
use crate::mesh::IndexType;
use crate::words::quoted;

#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    /// In bytes.
    pub span: Range<usize>,
    pub message: String,
}

fn unreadable(text: &str, span: &Range<usize>, why: &str) -> Unreadable {
    let line = text[..span.start].matches('\n').count() + 1;
    Unreadable {
        span: span.clone(),
        message: format!("Line {line}: {} {why}.", quoted(&text[span.clone()])),
    }
}

fn index_type_named(word: &str) -> Option<IndexType> {
    let word = word.to_ascii_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| word.contains(part));
    let is = |names: &[&str]| names.contains(&word.as_str());
    if is(&["int", "uint", "gluint", "glint", "dword", "unsigned"]) || has(&["int32", "u32", "i32"])
    {
        Some(IndexType::U32)
    } else if is(&["word"]) || has(&["int16", "u16", "i16", "short", "shrt"]) {
        Some(IndexType::U16)
    } else {
        (is(&["char", "byte", "glubyte"]) || has(&["int8", "u8"])).then_some(IndexType::U8)
    }
}

/// The value of a well-known name.
fn constant(word: &str) -> Option<f64> {
    let lowered = word.to_ascii_lowercase();
    match lowered.rsplit(['.', ':']).next()? {
        "nan" => Some(f64::NAN),
        "inf" | "infinity" => Some(f64::INFINITY),
        "uint_max" => Some(u32::MAX.into()),
        last if last.ends_with("max") || last == "maxvalue" => {
            let named = index_type_named(&lowered).or(index_type_named(lowered.split('.').next()?));
            named.map(|index_type| index_type.largest().into())
        }
        _ => None,
    }
}

/// Reads the numbers of one array. What stands before its `=` or its first bracket is a
/// declaration.
pub fn read(text: &str) -> Result<Numbers, Unreadable> {
    let tokens = tokens(text);
    let mut reader = Reader { text, tokens: &tokens, ..Reader::default() };
    while let Some((token, span)) = tokens.get(reader.at) {
        reader.take(*token).map_err(|why| unreadable(text, span, why))?;
        reader.at += 1;
    }
    Ok(reader.finish())
}

/// A pair of brackets with numbers in it.
struct Group {
    /// The brackets around it.
    depth: usize,
    size: usize,
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    tokens: &'a [(Token<'a>, Range<usize>)],
    /// The token that is being read.
    at: usize,
    numbers: Numbers,
    /// For each open bracket, the numbers before it.
    open: Vec<usize>,
    /// The numbers before this statement.
    statement: usize,
    /// The numbers of the declared array. It has no end until its statement has.
    array: Option<Range<usize>>,
    groups: Vec<Group>,
}

impl<'a> Reader<'a> {
    /// The token so many after the present one.
    fn token(&self, ahead: isize) -> Option<Token<'a>> {
        self.tokens.get(self.at.checked_add_signed(ahead)?).map(|&(token, _)| token)
    }

    fn span(&self, ahead: isize) -> Option<Range<usize>> {
        self.tokens.get(self.at.checked_add_signed(ahead)?).map(|(_, span)| span.clone())
    }

    fn is_mark(&self, ahead: isize, marks: &str) -> bool {
        matches!(self.token(ahead), Some(Token::Mark(mark)) if marks.contains(mark))
    }

    fn is_word(&self, ahead: isize) -> bool {
        matches!(self.token(ahead), Some(Token::Word(_)))
    }

    fn is_number(&self, ahead: isize) -> bool {
        matches!(self.token(ahead), Some(Token::Number(_)))
    }

    /// Whether this statement has had no number yet, and no bracket is open.
    fn is_in_declaration(&self) -> bool {
        self.open.is_empty() && self.numbers.len() == self.statement
    }

    /// The error says what is wrong with the token.
    fn take(&mut self, token: Token) -> Result<(), &'static str> {
        let count = self.numbers.len();
        match token {
            Token::Number(digits) => {
                self.push(literal(digits).ok_or("is not a number")?);
                self.numbers.declared = self.numbers.declared.or(index_type_named(digits));
            }
            Token::Word(word) => self.word(word)?,
            Token::Mark('[') if self.is_size_or_label() => self.at += 2,
            Token::Mark('<') if self.token(1) == Some(Token::Word("repeats")) => self.repeat()?,
            Token::Mark('<') if self.is_word(-1) => self.type_arguments(),
            Token::Mark('(' | '[' | '{') => self.open.push(count),
            Token::Mark(')' | ']' | '}') => {
                let start = self.open.pop().unwrap_or(count);
                if count > start {
                    self.groups.push(Group { depth: self.open.len(), size: count - start });
                }
            }
            Token::Mark('=') if self.open.is_empty() => self.assignment()?,
            Token::Mark(';') | Token::LineEnd if self.open.is_empty() => {
                self.statement = count;
                if let Some(array) = self.array.as_mut().filter(|array| count > array.start) {
                    array.end = array.end.min(count);
                }
            }
            Token::Mark('-' | '+') if self.is_operator() => {
                return Err("makes an expression; put its value in its place");
            }
            Token::Mark('*') if self.is_in_declaration() => {}
            Token::Mark(
                ',' | ';' | ':' | '=' | '!' | '&' | '-' | '+' | '~' | '>' | '.' | '\\' | '|',
            )
            | Token::LineEnd => {}
            Token::Mark(_) => return Err("cannot be read here"),
        }
        Ok(())
    }

    /// Adds the present token's value, with the sign that stands before it.
    fn push(&mut self, value: f64) {
        let value = match self.token(-1) {
            Some(Token::Mark('~')) => -value - 1.0,
            Some(Token::Mark('-')) => -value,
            _ => value,
        };
        let (_, span) = &self.tokens[self.at];
        self.numbers.values.push((value, span.clone()));
    }

    fn word(&mut self, word: &str) -> Result<(), &'static str> {
        if let Some(value) = constant(word) {
            self.push(value);
        } else if let Some(named) = index_type_named(word) {
            let narrower = self.numbers.declared.filter(|&known| known < named);
            self.numbers.declared = narrower.or(Some(named));
        } else {
            // A type, a constructor or a field; anything else among the numbers is a value that
            // we cannot know.
            let leads_something = self.is_mark(1, "([{<=:!") || self.is_word(1);
            let is_float_type = has_word(word, &["float", "double", "f32", "f64"]);
            if !(self.is_in_declaration() || leads_something || is_float_type) {
                return Err("is a name; put its value in its place");
            }
        }
        Ok(())
    }

    /// Whether a `[` opens an array's size, as in `ix[8]`, or a debugger's label, as in `[3] = 7`.
    fn is_size_or_label(&self) -> bool {
        (self.is_number(1) || self.is_word(1))
            && self.is_mark(2, "]")
            && (self.is_word(-1) || self.is_mark(3, "={:") || self.is_number(3))
    }

    /// Whether a sign joins two values, as in `4-1` and `4 - 1` but not in `4 -1`.
    fn is_operator(&self) -> bool {
        let (Some(before), Some(sign)) = (self.span(-1), self.span(0)) else { return false };
        self.is_number(-1)
            && (before.end == sign.start || self.span(1).is_some_and(|next| next.start > sign.end))
    }

    /// gdb's `0 <repeats 12 times>`.
    fn repeat(&mut self) -> Result<(), &'static str> {
        /// A few characters could otherwise ask for any amount of memory.
        const MOST_REPEATS: usize = 1 << 16;
        let times = match self.token(2) {
            Some(Token::Number(digits)) => digits.parse().unwrap_or(0),
            _ => 0,
        };
        let (1..=MOST_REPEATS, Some(last)) = (times, self.numbers.values.last().cloned()) else {
            return Err("repeats nothing, or too often");
        };
        self.numbers.values.extend(std::iter::repeat_n(last, times - 1));
        self.at += 4;
        Ok(())
    }

    /// Passes over what follows the `<` of `std::array<uint16_t, 4>`, which may name the type.
    fn type_arguments(&mut self) {
        while !matches!(self.token(1), None | Some(Token::Mark('>') | Token::LineEnd)) {
            self.at += 1;
            let (_, span) = &self.tokens[self.at];
            let named = index_type_named(&self.text[span.clone()]);
            self.numbers.declared = self.numbers.declared.or(named);
        }
    }

    fn assignment(&mut self) -> Result<(), &'static str> {
        // `[u16; 8]` and the like belong to the declaration.
        self.numbers.values.truncate(self.statement);
        let opens_array = self.tokens[self.at + 1..]
            .iter()
            .take_while(|(token, _)| !matches!(token, Token::Number(_)))
            .any(|(token, _)| matches!(token, Token::Mark('(' | '[' | '{')));
        if !opens_array || self.assigns_element() {
            return Ok(());
        }
        if self.array.as_ref().is_some_and(|array| array.start < self.statement) {
            return Err("starts a second array; give each array its own box");
        }
        self.array = Some(self.statement..usize::MAX);
        self.groups.clear();
        Ok(())
    }

    /// Whether what stands before an `=` is one element, as in `v[3]`, where `float v[3]` declares
    /// an array.
    fn assigns_element(&self) -> bool {
        let backwards = self.tokens[..self.at].iter().rev().map(|&(token, _)| token);
        let mut target = backwards
            .take_while(|token| !matches!(token, Token::LineEnd | Token::Mark(';' | ',' | '=')));
        target.next() == Some(Token::Mark(']'))
            && matches!(target.next(), Some(Token::Number(_) | Token::Word(_)))
            && target.next() == Some(Token::Mark('['))
            && target.filter(|token| matches!(token, Token::Word(_))).count() < 2
    }

    fn finish(self) -> Numbers {
        let Self { mut numbers, array, groups, .. } = self;
        // Statements around a declared array, such as `const int N = 8;`, are not part of it.
        if let Some(array) = array {
            numbers.values.truncate(array.end);
            numbers.values.drain(..array.start);
        }
        numbers.first_group = groups.first().map(|group| group.size);
        let inner = groups.iter().filter(|group| group.size < numbers.len());
        let row_depth = inner.map(|group| group.depth).min();
        let rows = groups.iter().filter(|group| Some(group.depth) == row_depth);
        numbers.group_sizes = rows.map(|group| group.size).collect();
        numbers
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::mesh::IndexBuffer;

    #[test]
    fn indices_read_as_they_stand_in_source_code() {
        for text in [
            "0 1 2 65535",
            "\u{feff}Indices für Würfel:\r\n\r\n0;\t1;\t2;\t-1\r\n",
            "#define N 4\nconst int rows = 9;\nstatic const WORD ix[4] = { 0, 1, /* 7 */ 2, \
             (WORD)-1 }; // 8\nint n = 3;",
            "WORD ix[N] =\n{\n0, 1,\n2, 0xFFFF,\n};",
            "std::array<uint16_t, 4> ix{0, 1u, 2, UINT16_MAX};",
            "let ix: [u16; 4] = [0, 1_u16, 2u16, u16::MAX];",
            "const IX: &[u16] = &[0, 1, 2, 0xffffu16];",
            "const ix = new Uint16Array([0, 1, 2, ~0]);",
            "var ix = new ushort[4] { 0, 1, 2, ushort.MaxValue };",
            "ix = np.array([[0, 1], [2, 65535]], dtype=np.uint16)  # 9",
            "$1 = {0, 1 <repeats 1 times>, 2, 65535}",
            "(uint16_t [4]) ix = ([0] = 0, [1] = 1, [2] = 2, [3] = 65535)",
            "[0]\t0x0000\tunsigned short\n[1]\t0x0001\tunsigned short\n[2]\t2\tunsigned short\n\
             [3]\t65535\tunsigned short",
            "ix[0] = 0; ix[1] = 1;\nix[2] = 2; ix[3] = 65535;",
        ] {
            let numbers = read(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
            let expected =
                IndexBuffer { index_type: IndexType::U16, values: vec![0, 1, 2, 0xFFFF] };
            assert_eq!(numbers.indices(text, numbers.likely_index_type()), Ok(expected), "{text}");
        }
    }

    #[test]
    fn positions_find_their_stride() {
        for text in [
            "float v[] = {1.0f, -2.f, .5f,  4, 5e-1, +6};",
            "Vertex v[2] = {{{1, -2, 0.5}, {0, 1}}, {{4, 0.5, 6}, {1, 1}}};",
            "vec![Vec3::new(1.0, -2.0, 0.5_f32), Vec3::new(4.0, 0.5, 6.0)]",
            "[0] = {x=1 y=-2 z=0.5}\n[1] = {x=4 y=0.5 z=6}",
            "v[0] = D3DXVECTOR3(1, -2, .5);\nv[1] = D3DXVECTOR3(4, .5, 6);",
            "1 -2 0.5\n4 0.5 6",
            "int n = 2;\nfloat v[2][3] = {{1, -2, .5}, {4, .5, 6}};",
        ] {
            let numbers = read(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
            let (values, stride) = (numbers.values(), numbers.likely_stride(text, None, |_| false));
            let positions = Vec::from_iter(values.chunks(stride).map(|row| &row[..3]));
            assert_eq!(positions, [[1.0, -2.0, 0.5], [4.0, 0.5, 6.0]], "{text}");
        }
    }

    #[test]
    fn a_flat_interleaved_array_finds_its_stride() {
        let stride = |text: &str, named| read(text).unwrap().likely_stride(text, named, |_| false);
        assert_eq!(stride("{0,0,0, 0,0,\n 1,0,0, 1,0,\n 0,1,0, 0,1}", None), 5);
        assert_eq!(stride("{0,0,0, 0,0,1,\n 2,0,0, 0,0,1}", None), 6);
        assert_eq!(stride("{0,0,0, 1,1,0,\n 2,0,0, 1,0,1}", Some(2)), 6);
        assert_eq!(stride("{0,0,0, 0,0, 1,0,0, 1,0}", Some(2)), 5);
        // Several positions on a line, which the indices may or may not all name.
        assert_eq!(stride("{0,0,0, 1,0,0,\n 0,1,0, 1,1,0}", None), 3);
        assert_eq!(stride("{0,0,0, 1,0,0,\n 0,0,1, 0,1,0}", Some(4)), 3);
        assert_eq!(stride("{0,0,0, 1,0,0, 0,1,0, 1,1,0}", Some(2)), 3);
    }

    #[test]
    fn a_debugger_s_nan_is_a_number_and_starts_no_comment() {
        let values = read("{-1.#IND00, -nan(ind), -1.#INF00}").unwrap().values();
        assert_eq!(format!("{values:?}"), "[NaN, NaN, -inf]");
    }

    #[test]
    fn what_cannot_be_read_is_pointed_at() {
        for (text, token) in [
            ("{0, 1,\n RESTART, 2}", "RESTART"),
            ("{0, 1+1}", "+"),
            ("{0, 4 - 1}", "-"),
            ("{2*3}", "*"),
            ("0 1x", "1x"),
            ("int a[] = {1};\nint b[] = {2};", "="),
        ] {
            assert_eq!(&text[read(text).unwrap_err().span], token, "{text}");
        }
        assert_eq!(
            read("0,\n1.5").unwrap().indices("0,\n1.5", IndexType::U16).unwrap_err().message,
            "Line 2: `1.5` is not an index."
        );
    }

    #[test]
    fn any_text_is_read_or_refused() {
        let mut rng = fastrand::Rng::with_seed(7);
        let pieces = [
            "[", "]", "{", "}", "=", ";", "\n", "1", "-", "x", "<", "repeats", " ", "'", "/*", "é",
            "0x", ".", "e", "::", "\"",
        ];
        for _ in 0..20_000 {
            let text: String =
                (0..rng.usize(..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            match read(&text) {
                Ok(numbers) => assert!(numbers.len() <= 1 << 17),
                Err(error) => assert!(text.get(error.span).is_some()),
            }
        }
    }
}
