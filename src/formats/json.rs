//! JSON as people read it: an object's keys on their own lines, and arrays on one.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Problem;
use super::scan::decoded;
use crate::words::is_unprintable;

pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Readable { depth: 0 }))?;
    writeln!(out)
}

/// Reads a file that states its `version`, refusing a newer one by its number before anything else
/// can fail.
pub fn read_versioned<T: DeserializeOwned>(bytes: &[u8], newest: u64) -> Result<T, Problem> {
    #[derive(serde::Deserialize)]
    #[serde(expecting = "an object with a version")]
    struct Header {
        version: u64,
    }
    let bytes = decoded(bytes);
    let Header { version } =
        serde_json::from_slice(&bytes).map_err(|error| explained(&bytes, error))?;
    if !(1..=newest).contains(&version) {
        let cause =
            format!("this is version {version}, and this stripscope reads up to version {newest}");
        return Err(Problem::unsupported(cause));
    }
    Ok(serde_json::from_slice(&bytes)?)
}

/// Python writes non-finite numbers without quotes.
fn explained(bytes: &[u8], error: serde_json::Error) -> Problem {
    let line =
        bytes.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word.as_bytes())) {
        Some(word) => format!("{error}: JSON has no bare `{word}`; put it in quotes").into(),
        None => error.into(),
    }
}

struct Readable {
    depth: usize,
}

impl serde_json::ser::Formatter for Readable {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    /// JSON allows raw characters that would steer a terminal.
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        mut fragment: &str,
    ) -> io::Result<()> {
        while let Some((at, unsafe_char)) =
            fragment.char_indices().find(|&(_, c)| is_unprintable(c))
        {
            write!(out, "{}\\u{:04x}", &fragment[..at], u32::from(unsafe_char))?;
            fragment = &fragment[at + unsafe_char.len_utf8()..];
        }
        out.write_all(fragment.as_bytes())
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 2;
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        write!(out, "{}\n{:2$}", if first { "" } else { "," }, "", self.depth)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 2;
        write!(out, "\n{:1$}}}", "", self.depth)
    }
}
