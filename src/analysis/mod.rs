//! What a mesh's triangles are, what is wrong with it, and how to mend it. Everything is linear in
//! the mesh.
//!
//! A [`Census`] classifies triangles and is all that tables and the viewport need. [`diagnose`]
//! builds on it.

pub mod adjacency;
pub mod cache;
mod census;
mod diagnosis;
mod explain;
mod faults;
mod finding;
mod for_api;
pub mod guess;
mod kind;
mod orientation;
mod remarks;
mod score;
pub mod spatial;
mod surface;
#[cfg(test)]
mod tests;
pub mod weld;

pub use census::{Census, Run, Totals};
pub use diagnosis::{Diagnosis, diagnose, diagnose_under};
pub use explain::explain;
pub use finding::{Code, Finding, Repair, Severity};
pub use kind::{Class, Kind};
pub use score::rate_mesh;
