//! The one error that leaves a module: a kind for programs, and a message for people.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::words::full_path;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A source, a setting or a slice makes no sense.
    InvalidArgument,
    /// A file does not exist.
    NotFound,
    /// A file cannot be read or written.
    Io,
    /// A file's content breaks the rules of its format.
    Malformed,
    /// A format, version or extension that stripscope does not have.
    Unsupported,
    /// Input past a stated limit.
    TooLarge,
    /// The mesh has an error that this layout or format cannot hold. Mend it first.
    BrokenMesh,
    /// The layout or format cannot hold even a sound mesh of this sort.
    Unrepresentable,
    /// A document's edits no longer fit its files.
    StaleEdits,
    /// The output would replace a file that the model was read from.
    ReplacesSource,
    /// The finding has no repair, or is not one of this model's.
    NoRepair,
    /// OpenGL or the window system is missing or has failed.
    Graphics,
    /// The user stopped the work.
    Cancelled,
    /// A fault of stripscope's own.
    Internal,
}

/// Why a source cannot be read, laid out or written. Its text names the file, the place and the
/// cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// What sort of error it is, for a program to tell them apart.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn graphics(message: impl Display) -> Self {
        Self::new(ErrorKind::Graphics, message)
    }

    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::new(ErrorKind::of_io(&cause), cause).in_file(path)
    }

    /// Puts where it happened before the message.
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.within(full_path(path))
    }
}

impl ErrorKind {
    pub(crate) fn of_io(cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::FileTooLarge | io::ErrorKind::OutOfMemory => Self::TooLarge,
            io::ErrorKind::InvalidData => Self::Malformed,
            _ => Self::Io,
        }
    }
}
