//! The files that a glTF names. Nothing on a network is ever read.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use bytes::Bytes;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::formats::Problem;
use crate::formats::file::{self, Inputs};
use crate::words::quoted;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn decoded(uri: &str) -> Cow<'_, str> {
    percent_decode_str(uri).decode_utf8_lossy()
}

/// The local file that a URI in the glTF at `owner` names, if it names one.
pub fn local_path(owner: &Path, uri: &str) -> Option<PathBuf> {
    if uri.starts_with("data:") {
        return None;
    }
    let name = decoded(uri).replace('\\', "/");
    (!name.contains("://") && !name.starts_with("//"))
        .then(|| file::named_by(owner, Path::new(&name)))
}

/// The URI by which a glTF that is written at `owner` names a file.
pub fn naming(owner: &Path, target: &Path) -> String {
    utf8_percent_encode(&file::naming(owner, target).to_string_lossy(), ESCAPED).to_string()
}

/// The content of a data URI or of a regular local file.
pub fn fetch(owner: &Path, uri: &str, inputs: &mut Inputs) -> Result<Bytes, Problem> {
    if let Some((_, payload)) =
        uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
    {
        let bytes =
            base64::engine::general_purpose::STANDARD_NO_PAD.decode(payload.trim_end_matches('='));
        return Ok(bytes.map_err(|error| format!("its data URI is not base64: {error}"))?.into());
    }
    let path = local_path(owner, uri)
        .ok_or_else(|| Problem::unsupported(format!("{} is not a local file", quoted(uri))))?;
    inputs.read(&path).map_err(|error| Problem::from(error).within(quoted(&*decoded(uri))))
}
