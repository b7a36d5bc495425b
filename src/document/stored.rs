//! The `.stripscope` file: versioned JSON that names other files by relative path.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, Document, FileSource, Opened, Part, Placement, Shared, Source, TextureChoice, View};
use crate::error::Error;
use crate::formats::raw::RawDump;
use crate::formats::{Problem, buffers, file, json};
use crate::layout::LayoutOptions;
use crate::mesh::Mesh;
use crate::named::Named;
use crate::shapes::{Shape, ShapeKind};
use crate::words::{full_path, quoted};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct StoredDocument {
    version: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    parts: Vec<StoredPart>,
    #[serde(default)]
    view: View,
    /// Of each file that the parts are read from, to tell whether it has changed since.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    crc32: BTreeMap<PathBuf, u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    name: String,
    source: StoredSource,

    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Arc<Change>>,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: LayoutOptions,
    #[serde(default, skip_serializing_if = "is_default")]
    placement: Placement,
    #[serde(default, skip_serializing_if = "is_default")]
    texture: TextureChoice,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredSource {
    Shape(String),
    File(FileSource),
    Raw(String),
    Buffers(#[serde(with = "buffers::embedded")] Mesh),
}

fn checksum(path: &Path) -> Option<u32> {
    let mut reader = io::BufReader::with_capacity(1 << 20, file::open(path).ok()?.0);
    let mut hasher = crc32fast::Hasher::new();
    while let block @ [_, ..] = reader.fill_buf().ok()? {
        hasher.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Some(hasher.finalize())
}

/// The folder's real place, so that `..` in a relative path means the same when it is followed.
fn real_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = absolute.parent().unwrap_or(&absolute);
    folder.canonicalize().unwrap_or_else(|_| folder.into())
}

/// `files` are those that it is built from, so that a later change to one can be reported.
pub fn write(document: &Document, view: &View, files: &[PathBuf], path: &Path) -> Result<(), Error> {
    let folder = real_folder(path);
    let relative = |target: &Path| {
        let target = real_folder(target).join(target.file_name().unwrap_or_default());
        // Forward slashes open on every platform.
        let portable = |path: PathBuf| {
            path.to_str().map_or(path.clone(), |text| text.replace(std::path::MAIN_SEPARATOR, "/").into())
        };
        pathdiff::diff_paths(&target, &folder).filter(|path| path.is_relative()).map_or(target, portable)
    };
    let part = |part: &Part| StoredPart {
        name: part.name.clone(),
        source: match part.source.with_paths(relative) {
            Source::Shape(shape) => StoredSource::Shape(shape.to_string()),
            Source::File(file) => StoredSource::File(file),
            Source::Raw(dump) => StoredSource::Raw(dump.to_string()),
            Source::Buffers(mesh) => StoredSource::Buffers(Mesh::clone(&mesh.0)),
        },

        changes: part.changes.iter().map(|change| change.0.clone()).collect(),
        layout: part.layout,
        placement: part.placement,
        texture: part.texture.with_path(relative),
        hidden: !part.visible,
    };
    let stored = StoredDocument {
        version: VERSION,
        about: document.about.clone(),
        parts: document.parts.iter().map(part).collect(),
        view: *view,
        crc32: files.iter().filter_map(|file| Some((relative(file), checksum(file)?))).collect(),
    };
    file::replace(path, |out| json::write(out, &stored)).map_err(|error| Error::io(path, error))
}

pub fn read(path: &Path) -> Result<Opened, Error> {
    let read = || -> Result<Opened, Problem> {
        let stored: StoredDocument = json::read_versioned(&file::read(path)?, VERSION)?;
        if stored.parts.is_empty() {
            return Err("the document has no parts".into());
        }
        let title = path.file_name().unwrap_or_default().to_string_lossy().into();
        let mut opened = Opened { view: stored.view, title, path: Some(path.into()), ..Opened::default() };
        opened.view.camera.take_if(|camera| !camera.is_usable());
        opened.document.about = stored.about;
        let folder = real_folder(path);
        let resolve = |relative: &Path| folder.join(relative);
        for (i, part) in stored.parts.into_iter().enumerate() {
            let source =
                source(part.source).map_err(|cause| cause.within(format_args!("part {i}")))?.with_paths(resolve);
            let StoredPart { name, layout, placement, .. } = part;
            let changes = part.changes.into_iter().map(Shared).collect();
            let texture = part.texture.with_path(resolve);
            opened.document.parts.push(Part {
                name,
                source,
                changes,
                layout,
                placement,
                texture,
                visible: !part.hidden,
            });
        }
        let has_edits = opened.document.parts.iter().any(|part| !part.changes.is_empty());
        let edits = if has_edits { ", so edits to it may no longer mean the same" } else { "" };
        for (file, saved) in stored.crc32 {
            let file = resolve(&file);
            if checksum(&file).is_some_and(|now| now != saved) {
                opened.warnings.push(format!("{} has changed since the document was saved{edits}", full_path(&file)));
            }
        }
        Ok(opened)
    };
    read().map_err(|problem| problem.in_file(path))
}

fn source(stored: StoredSource) -> Result<Source, Error> {
    Ok(match stored {
        StoredSource::Shape(text) => {
            let (name, settings) = text.split_once(':').unwrap_or((&text, ""));
            Source::Shape(Shape::parse(
                ShapeKind::from_name(name).ok_or_else(|| Error::invalid(format!("{} is no shape", quoted(name))))?,
                settings,
            )?)
        }
        StoredSource::File(file) => Source::File(file),
        StoredSource::Raw(text) => Source::Raw(RawDump::parse(text.trim_start_matches("raw:"))?),
        StoredSource::Buffers(mesh) => Source::Buffers(Shared::new(mesh)),
    })
}
