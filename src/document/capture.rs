//! A RenderDoc capture as a source: its file, or the frame that was once read from it.

use std::path::PathBuf;

use super::Shared;
use crate::error::Error;
use crate::formats::capture::{EventId, Frame, PositionChoice};
use crate::formats::raw::settings::{unknown_setting, whole_number};
use crate::shapes::param::pairs;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CaptureSource {
    pub origin: FrameOrigin,
    pub positions: Vec<PositionChoice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FrameOrigin {
    /// RenderDoc replays it for every draw, or for one event's.
    File { path: PathBuf, only: Option<EventId> },
    /// From a document, or sent by RenderDoc's extension.
    Held(Shared<Frame>),
}

impl CaptureSource {
    pub fn file(path: PathBuf, settings: &str) -> Result<Self, Error> {
        let (mut only, mut positions) = (None, Vec::new());
        for (key, text) in pairs(settings)? {
            match key.as_str() {
                "event" | "eid" => only = Some(EventId(whole_number(&key, &text)?)),
                "position" => positions.push(PositionChoice { name: text, among: None }),
                _ => return Err(unknown_setting("a capture", &key, &["event", "position"])),
            }
        }
        Ok(Self { origin: FrameOrigin::File { path, only }, positions })
    }

    pub fn held(frame: Frame) -> Self {
        Self { origin: FrameOrigin::Held(Shared::new(frame)), positions: Vec::new() }
    }
}
