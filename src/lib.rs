//! Shows a mesh as the GPU receives it, explains its degenerates, names the mistake behind a broken
//! index buffer, and writes short triangle strips.
//!
//! ```
//! use stripscope::{Code, Layout, LayoutOptions, Model};
//!
//! let mut model = Model::open("example:missing-stitch")?;
//! assert_eq!(model.findings()[0].code, Code::MissingStitch);
//! assert_eq!(model.mend()?, ["mesh 0, missing-stitch: Insert 2, 6 after slot 5."]);
//!
//! model.lay_out(LayoutOptions::new(Layout::StripRestart))?;
//! assert_eq!(model.totals().real, 8);
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("grid.glb");
//! model.export(&path)?;
//! # Ok::<(), stripscope::Error>(())
//! ```
//!
//! [`Model::from_buffers`] takes a program's own slices, for a unit test. [`stripify`] works on
//! plain triangles. Without the default `gui` feature, nothing needs OpenGL or a window system.

// Much of what the window shows has no other user.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod analysis;
mod assembly;
mod cli;
mod crash;
mod document;
mod error;
mod examples;
mod formats;
#[cfg(feature = "gui")]
mod gui;
mod inspection;
mod layout;
mod listing;
mod mesh;
mod model;
mod named;
mod progress;
#[cfg(feature = "gui")]
mod render;
mod run;
mod scan;
mod shapes;
#[cfg(test)]
mod testing;
mod words;

pub use analysis::{Code, Severity, Totals};
pub use error::{Error, ErrorKind};
pub use inspection::report::{CodeFix, Finding};
pub use layout::{Effort, Join, Layout, LayoutOptions, stripify};
pub use mesh::{IndexType, Topology};
pub use model::{Buffers, DrawCall, Index, Model};
pub use run::run;
