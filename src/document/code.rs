//! Source code as a part's source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind};
use crate::formats::file::{self, Inputs};
use crate::formats::{output, text};
use crate::listing::{Language, Listing, MOST_BYTES, Settings, tidied};
use crate::words::grouped;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodeSource {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    /// What was pasted or edited here. Without it, the text is the file's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Arc<str>>,
    pub language: Language,
    #[serde(flatten)]
    pub settings: Settings,
}

fn read(path: &Path, inputs: &mut Inputs) -> Result<Arc<str>, Error> {
    if file::open(path).is_ok_and(|(_, size)| size > MOST_BYTES as u64) {
        let limit = format!("the limit for code is {} bytes", grouped(MOST_BYTES));
        return Err(Error::new(ErrorKind::TooLarge, limit).in_file(path));
    }
    Ok(tidied(&text(&inputs.read(path).map_err(|cause| Error::io(path, cause))?)))
}

impl CodeSource {
    pub fn of(Listing { text, language, settings }: Listing) -> Self {
        Self { path: None, text: Some(text), language, settings }
    }

    /// `settings` is what follows the colon in `sphere.cpp:slices=4`.
    pub fn file(path: &Path, language: Language, settings: &str) -> Result<Self, Error> {
        let source = Self {
            path: Some(path.into()),
            text: None,
            language,
            settings: Settings::parse(settings)?,
        };
        // A file that cannot be read is reported when the part is built.
        if source.settings.names().next().is_some()
            && let Ok(listing) = source.listing(&mut Inputs::default())
        {
            source.settings.check_names(&listing.text, language)?;
        }
        Ok(source)
    }

    /// Whether it has a file, and a text of its own that the file does not have.
    pub fn is_edited(&self) -> bool {
        self.path.is_some() && self.text.is_some()
    }

    /// What its file holds now.
    pub fn file_text(&self) -> Result<Arc<str>, Error> {
        read(self.path.as_deref().unwrap_or(Path::new("")), &mut Inputs::default())
    }

    /// Puts the edited text into its file, with the line ends that the file has. Gives the path.
    pub fn write_back(&self) -> Result<PathBuf, Error> {
        let (Some(path), Some(text)) = (&self.path, &self.text) else {
            return Err(Error::invalid("the code has no file, or no edits"));
        };
        let old = std::fs::read(path).map_err(|cause| Error::io(path, cause))?;
        let Ok(old) = String::from_utf8(old) else {
            let cause =
                "it is not in UTF-8, so writing would spoil its comments. Copy the code instead";
            return Err(Error::new(ErrorKind::Unsupported, cause).in_file(path));
        };
        let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let text = text.replace('\n', if old.contains("\r\n") { "\r\n" } else { "\n" });
        output::replace(path, |out| write!(out, "{mark}{text}")).map(|()| path.clone())
    }

    pub fn listing(&self, inputs: &mut Inputs) -> Result<Listing, Error> {
        let text = match (&self.text, &self.path) {
            (Some(text), path) => {
                // The file is still watched, and kept from being overwritten by an export.
                if let Some(path) = path {
                    inputs.record(path, None);
                }
                text.clone()
            }
            (None, Some(path)) => read(path, inputs)?,
            (None, None) => Arc::default(),
        };
        Ok(Listing { text, language: self.language, settings: self.settings.clone() })
    }
}
