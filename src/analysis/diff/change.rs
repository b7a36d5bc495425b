//! A difference in something other than the triangles.

use serde::Serialize;

use crate::named::{Named, named_enum};
use crate::words::{counted, listed, printable};

/// A file may have hundreds of animations.
const MOST_NAMED: usize = 4;

named_enum! {
    pub enum Fate {
        Lost = "lost", "Lost";
        Changed = "changed", "Changed";
        Added = "added", "Added";
        /// Changed by no more than quantising does.
        Rounded = "rounded", "Rounded";
    }
}

named_enum! {
    pub enum Subject {
        Attribute = "attribute", "attribute";
        Skin = "skin", "skin";
        Animation = "animation", "animation";
        Material = "material", "material";
        Mesh = "mesh", "mesh";
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub fate: Fate,
    pub subject: Subject,
    pub name: String,
    pub detail: Option<String>,
}

impl Change {
    pub fn new(fate: Fate, subject: Subject, name: impl Into<String>) -> Self {
        Self { fate, subject, name: name.into(), detail: None }
    }

    pub fn because(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// A sentence for each stretch of changes that have one fate and subject.
    pub fn sentences(changes: &[Self]) -> impl Iterator<Item = (Fate, String)> {
        changes.chunk_by(|a, b| (a.fate, a.subject) == (b.fate, b.subject)).map(|alike| {
            let Self { fate, subject, .. } = alike[0];
            let words = |change: &Self| match &change.detail {
                Some(detail) => format!("`{}` ({detail})", change.name),
                None => format!("`{}`", change.name),
            };
            let mut named = Vec::from_iter(alike.iter().take(MOST_NAMED).map(words));
            if alike.len() > MOST_NAMED {
                named.push(format!("{} more", alike.len() - MOST_NAMED));
            }
            let count = counted(alike.len(), subject.label());
            (fate, format!("{} {count}: {}.", fate.label(), printable(&listed(&named))))
        })
    }
}
