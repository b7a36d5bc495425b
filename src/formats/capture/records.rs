//! What the script writes: lines of JSON, with a buffer's bytes after its line.

use std::io::{BufRead, Read};

use serde::Deserialize;

use super::{Call, Contents, EventId, Frame, Skipped};
use crate::assembly::Api;
use crate::error::ErrorKind;
use crate::formats::Problem;
use crate::formats::file::MAX_BYTES;
use crate::progress::Progress;

/// How the first line begins.
pub const SIGNATURE: &[u8] = br#"{"stripscope_frame""#;
/// An installed extension may be of another release than the program that it starts.
const VERSION: u64 = 1;
/// Far longer than a draw with every attribute that an API allows.
const LONGEST_LINE: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    StripscopeFrame {
        version: u64,
        renderdoc: String,
    },
    Loading(f32),
    /// A second one begins the draws again. The buffers keep their numbers.
    Frame {
        name: String,
        api: Api,
        draws: usize,
    },
    Replaying(EventId),
    Buffer {
        name: String,
        start: u64,
        length: u64,
    },
    Draw(Call),
    Skipped(Skipped),
    Failed(Refusal),
    End,
}

/// Why RenderDoc would not go on.
#[derive(Debug, Deserialize)]
pub struct Refusal {
    /// The name of its `ResultCode`, or one of the script's own.
    pub code: String,
    pub message: String,
}

pub enum Outcome {
    Whole(Frame),
    Refused {
        renderdoc: String,
        refusal: Refusal,
    },
    /// The records stop short. None for the version means that there were none.
    Cut {
        renderdoc: Option<String>,
        at: Option<EventId>,
    },
}

pub fn read(mut source: impl BufRead, progress: &Progress) -> Result<Outcome, Problem> {
    let (mut renderdoc, mut at, mut heading) = (None, None, None);
    let (mut draws, mut skipped, mut buffers) = (Vec::new(), Vec::new(), Vec::new());
    let mut room = MAX_BYTES;
    while let Some(record) = next(&mut source)? {
        match record {
            Record::StripscopeFrame { version: VERSION, renderdoc: own } => renderdoc = Some(own),
            Record::StripscopeFrame { .. } => {
                return Err(Problem::unsupported(
                    "RenderDoc's extension is of another stripscope; \
                     run `stripscope install-extension` again",
                ));
            }
            Record::Loading(done) => {
                progress.begin("Loading the capture")?;
                progress.advance(done)?;
            }
            Record::Frame { name, api, draws: count } => {
                progress.begin("Reading draws")?;
                heading = Some((name, api, count));
                (draws, skipped) = Default::default();
            }
            Record::Replaying(event) => at = Some(event),
            Record::Buffer { name, start, length } => {
                room = room.checked_sub(length).ok_or_else(too_large)?;
                let mut bytes = Vec::new();
                source.by_ref().take(length).read_to_end(&mut bytes)?;
                buffers.push(Contents { name, start, bytes: bytes.into() });
            }
            Record::Draw(call) => draws.push(call),
            Record::Skipped(draw) => skipped.push(draw),
            Record::Failed(refusal) => {
                return Ok(Outcome::Refused { renderdoc: renderdoc.unwrap_or_default(), refusal });
            }
            Record::End => {
                let (name, api, _) = heading.ok_or("the records name no frame")?;
                let renderdoc = renderdoc.unwrap_or_default();
                return Ok(Outcome::Whole(Frame { name, api, renderdoc, draws, skipped, buffers }));
            }
        }
        if let Some((.., count)) = heading {
            progress.advance((draws.len() + skipped.len()) as f32 / count.max(1) as f32)?;
        }
    }
    Ok(Outcome::Cut { renderdoc, at })
}

/// The records of one draw, which RenderDoc's extension pipes in.
pub fn read_sent(bytes: &[u8]) -> Result<Frame, Problem> {
    match read(bytes, &Progress::default())? {
        Outcome::Whole(frame) => Ok(frame),
        Outcome::Refused { refusal, .. } => Err(refusal.message.into()),
        Outcome::Cut { .. } => Err("the draw that RenderDoc sent is cut short".into()),
    }
}

/// None at the end, which may come in the middle of a line.
fn next(source: &mut impl BufRead) -> Result<Option<Record>, Problem> {
    let mut line = Vec::new();
    source.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    if !line.ends_with(b"\n") {
        return Ok(None);
    }
    serde_json::from_slice(&line)
        .map_err(|cause| Problem::from(cause).within("a record from RenderDoc"))
}

fn too_large() -> Problem {
    Problem::new(
        ErrorKind::TooLarge,
        "its draws' buffers are larger than the limit of 4 GiB. FILE:event=N opens one draw",
    )
}
