//! A running program's draws, as RenderDoc's replay gives them: each with the bytes and the
//! declaration that were bound. docs/captures.md describes the whole path.

mod binding;
mod drawn;
pub mod extension;
mod meanings;
mod meshes;
mod notes;
pub mod records;
mod replay;
mod scripts;
mod sharing;
#[cfg(test)]
mod tests;
mod window;

use std::fmt::{self, Display};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use drawn::Drawn;
pub use meanings::PositionChoice;
pub use meshes::Meshes;
pub use replay::replay;

use crate::assembly::Api;
use crate::mesh::{IndexType, Topology, VertexFormat, as_base64};

pub const EXTENSION: &str = "rdc";

/// All that is kept of a capture. Documents store it, so that they open without RenderDoc.
#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    /// The capture's file name.
    pub name: String,
    pub api: Api,
    /// The version that read it.
    pub renderdoc: String,
    pub draws: Vec<Call>,
    pub skipped: Vec<Skipped>,
    pub buffers: Vec<Contents>,
}

/// A buffer's bytes at one moment: all of them, or those that one draw reads.
#[derive(Debug, Serialize, Deserialize)]
pub struct Contents {
    pub name: String,
    /// Where in the buffer the bytes begin.
    pub start: u64,
    #[serde(with = "as_base64")]
    pub bytes: Bytes,
}

/// A place in [`Frame::buffers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContentsId(pub usize);

/// RenderDoc's number for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EventId(pub u32);

impl Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "event")]
    pub id: EventId,
    /// Of the function that was called.
    pub name: String,
    /// The innermost that the program has put around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marker: Option<String>,
}

/// `EID` is RenderDoc's word.
impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EID {} {}", self.id, self.name)?;
        self.marker.iter().try_for_each(|marker| write!(f, " ({marker})"))
    }
}

/// One draw call, in the program's own numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    #[serde(flatten)]
    pub event: Event,
    pub topology: Topology,
    pub first: u32,
    pub count: u32,
    pub base_vertex: i32,
    pub instances: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub indices: Option<Indices>,
    pub inputs: Vec<Input>,
    /// The first vertex whose bytes were kept.
    #[serde(default)]
    pub from_vertex: u32,
    /// It was read alone, and other draws read its buffers too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_company: bool,
    /// The shader's inputs that step once an instance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub per_instance: Vec<String>,
    /// Those that have one value in place of an array.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<String>,
    /// Those that have no buffer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unbound: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Indices {
    pub buffer: ContentsId,
    /// Of slot 0, in the whole buffer.
    pub offset: u64,
    pub index_type: IndexType,
    pub restart: Option<u32>,
    /// The first slot whose bytes were kept.
    #[serde(default)]
    pub from_slot: u32,
}

/// An attribute that the vertex shader reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub format: VertexFormat,
    pub buffer: ContentsId,
    /// Of vertex 0, in the whole buffer.
    pub offset: u64,
    pub stride: u32,
    /// Its first and third numbers are stored the other way round.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_bgra: bool,
    /// RenderDoc's name for a format that we lack. `format` is then its bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undecoded: Option<String>,
}

/// A draw that is no mesh.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skipped {
    #[serde(flatten)]
    pub event: Event,
    pub cause: Obstacle,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    NoInputs,
    Patches,
    Adjacency,
    Unreadable(String),
}

impl Frame {
    /// What was kept of a buffer from one of its bytes on. It is empty past the end.
    fn bytes_from(&self, buffer: ContentsId, offset: u64) -> Option<Bytes> {
        let Contents { start, bytes, .. } = self.buffers.get(buffer.0)?;
        Some(bytes.slice(offset.checked_sub(*start)?.min(bytes.len() as u64) as usize..))
    }
}
