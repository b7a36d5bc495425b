//! What a mesh's triangles are, what is wrong with it, and how to mend it. Everything is linear in
//! the mesh.
//!
//! A [`Census`] classifies triangles and is all that tables and the viewport need. [`diagnose`]
//! builds on it.

pub mod adjacency;
mod bindings;
pub mod cache;
pub mod captured;
mod census;
mod code;
pub mod costs;
mod diagnosis;
pub mod diff;
mod explain;
mod faults;
mod finding;
mod for_api;
pub mod guess;
mod health;
mod judge;
mod kind;
mod lattice;
pub mod loops;
mod orientation;
mod remarks;
mod score;
pub mod source;
pub mod spatial;
pub mod splits;
mod surface;
#[cfg(test)]
mod tests;
pub mod weld;

pub use census::{Census, Run, Totals};
pub use code::{Code, Severity};
pub use diagnosis::{Diagnosis, diagnose, diagnose_under};
pub use explain::explain;
pub use finding::{Finding, Repair};
pub use kind::{Class, Kind};
pub use score::rate_mesh;
