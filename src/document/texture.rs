//! The texture that the user has chosen for a part.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::named::named_enum;

named_enum! {
    pub enum Pattern {
        Checker = "checker", "Numbered checker";
        Sand = "sand", "Sand";
        Stone = "stone", "Stone blocks";
        Earth = "earth", "Blue planet";
        Moon = "moon", "Moon";
        Brass = "brass", "Brass";
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextureChoice {
    /// The mesh's own materials, if its file had any.
    #[default]
    Own,
    Pattern(Pattern),
    File(PathBuf),
}

impl TextureChoice {
    pub fn with_path(&self, map: impl Fn(&Path) -> PathBuf) -> Self {
        if let Self::File(path) = self { Self::File(map(path)) } else { self.clone() }
    }
}
