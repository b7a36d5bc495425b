//! The `.stripscope` file: versioned JSON that names other files by relative path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    CaptureSource, Change, CodeSource, Document, FileSource, FrameOrigin, Opened, Part,
    PasteSource, Placement, Shared, Source, TextureChoice, View,
};
use crate::analysis::guess::pasted::Pasted;
use crate::error::Error;
use crate::formats::buffers::Embedded;
use crate::formats::capture::{EventId, Frame, PositionChoice};
use crate::formats::export::{Losses, names};
use crate::formats::file::{self, Input};
use crate::formats::raw::RawDump;
use crate::formats::{Format, Problem, Scene, json, output};
use crate::layout::LayoutOptions;
use crate::mesh::{Edit, Mesh};
use crate::words::full_path;

/// Version 2 has vertex formats, draws that keep their materials, quotes around awkward paths,
/// source code, pasted arrays and captures.
const VERSION: u64 = 2;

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
    Buffers(Embedded),
    Meshes(Vec<Embedded>),
    Pasted {
        #[serde(flatten)]
        arrays: Arc<Pasted>,
        /// A mesh without draws.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        borrowed: Option<Embedded>,
    },
    /// Only the copy of unsaved work names the file. A saved document holds the frame.
    Capture {
        path: PathBuf,
        event: Option<EventId>,
        positions: Vec<PositionChoice>,
    },
    Frame {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        positions: Vec<PositionChoice>,
        captured: Arc<Frame>,
    },
    Code {
        #[serde(flatten)]
        code: CodeSource,
        /// What its file held, should that be gone when the document is opened.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file_text: Option<Arc<str>>,
    },
}

/// `relative` says how the document names a file.
fn stored_source(source: &Source, relative: impl Fn(&Path) -> PathBuf) -> StoredSource {
    let file_text = match source {
        Source::Code(code) if code.text.is_none() => code.file_text().ok(),
        _ => None,
    };
    // An attribute cannot have the name of a mesh's key.
    let embedded = |mesh: &Mesh| {
        let vertices =
            Arc::new(names::renamed(&mesh.vertices, Format::Buffers, &mut Losses::default()));
        Embedded(Mesh { vertices, ..mesh.clone() })
    };
    match source.with_paths(relative) {
        Source::Code(code) => StoredSource::Code { code, file_text },
        Source::Pasted(PasteSource { arrays, borrowed }) => {
            let alone = |Shared(vertices)| embedded(&Mesh { vertices, ..Mesh::default() });
            StoredSource::Pasted { arrays, borrowed: borrowed.map(alone) }
        }
        Source::Capture(CaptureSource { origin, positions }) => match origin {
            FrameOrigin::File { path, only } => {
                StoredSource::Capture { path, event: only, positions }
            }
            FrameOrigin::Held(Shared(captured)) => StoredSource::Frame { positions, captured },
        },
        Source::Shape(shape) => StoredSource::Shape(shape.to_string()),
        Source::File(file) => StoredSource::File(file),
        Source::Raw(dump) => StoredSource::Raw(dump.to_string()),
        Source::Buffers(scene) => match &scene.0.meshes[..] {
            [only] => StoredSource::Buffers(embedded(only)),
            several => StoredSource::Meshes(several.iter().map(embedded).collect()),
        },
    }
}

/// `inputs` are the files that it was built from, so that a later change to one can be reported.
pub fn write(document: &Document, view: &View, inputs: &[Input], path: &Path) -> Result<(), Error> {
    let relative = |target: &Path| file::naming(path, target);
    let part = |part: &Part| StoredPart {
        name: part.name.clone(),
        source: stored_source(&part.source, relative),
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
        crc32: inputs
            .iter()
            .filter_map(|input| Some((relative(&input.path), input.checksum?)))
            .collect(),
    };
    output::replace(path, |out| json::write(out, &stored))
}

/// Marks what version 1 recorded less fully, so that it builds the buffers that it built then.
fn migrate_version_1(stored: &mut StoredDocument) {
    for part in &mut stored.parts {
        for change in part.changes.iter_mut().filter_map(Arc::get_mut) {
            for edit in &mut change.edits {
                if let Edit::Rebuild(rebuild) = edit {
                    rebuild.lacks_origins = true;
                }
            }
        }
        if let StoredSource::File(file) = &mut part.source {
            file.as_version_1 =
                !part.changes.is_empty() && Format::of(&file.path) == Some(Format::Csv);
        }
    }
}

pub fn read(path: &Path) -> Result<Opened, Error> {
    open(path).map_err(|problem| problem.in_file(path))
}

fn open(path: &Path) -> Result<Opened, Problem> {
    let mut stored: StoredDocument = json::read_versioned(&file::read(path)?, VERSION)?;
    if stored.version == 1 {
        migrate_version_1(&mut stored);
    }
    if stored.parts.is_empty() {
        return Err("the document has no parts".into());
    }
    let StoredDocument { about, mut view, .. } = stored;
    view.camera.take_if(|camera| !camera.is_usable());

    let name = path.file_name().unwrap_or_default();
    let own = file::real_folder(path).join(name);
    let resolve = |relative: &Path| file::named_by(&own, relative);
    let (mut parts, mut warnings) = (Vec::new(), Vec::new());
    for (i, stored) in stored.parts.into_iter().enumerate() {
        let part = part(stored, resolve, &mut warnings);
        parts.push(part.map_err(|cause| cause.within(format_args!("part {i}")))?);
    }

    let has_edits = parts.iter().any(|part| !part.changes.is_empty());
    let edits = if has_edits { ", so edits to it may no longer mean the same" } else { "" };
    for (file, saved) in stored.crc32 {
        let file = resolve(&file);
        if file::checksum(&file).is_ok_and(|now| now != saved) {
            let file = full_path(&file);
            warnings.push(format!("{file} has changed since the document was saved{edits}"));
        }
    }
    let (document, title) = (Document { parts, about }, name.to_string_lossy().into());
    Ok(Opened { document, view, title, path: Some(path.into()), warnings })
}

/// `resolve` finds a file that the document names.
fn part(
    mut stored: StoredPart,
    resolve: impl Fn(&Path) -> PathBuf,
    warnings: &mut Vec<String>,
) -> Result<Part, Error> {
    if let StoredSource::Code { code, file_text: Some(text) } = &mut stored.source
        && let Some(gone) = code.path.take_if(|path| !resolve(path).exists())
    {
        code.text = Some(text.clone());
        let gone = full_path(&resolve(&gone));
        warnings.push(format!("{gone} is gone, so its text is the one that was saved"));
    }
    Ok(Part {
        name: stored.name,
        source: source(stored.source)?.with_paths(&resolve),
        changes: stored.changes.into_iter().map(Shared).collect(),
        layout: stored.layout,
        placement: stored.placement,
        texture: stored.texture.with_path(resolve),
        visible: !stored.hidden,
    })
}

fn source(stored: StoredSource) -> Result<Source, Error> {
    Ok(match stored {
        StoredSource::Shape(text) => Source::Shape(text.parse()?),
        StoredSource::File(file) => Source::File(file),
        StoredSource::Pasted { arrays, borrowed } => {
            let borrowed = borrowed.map(|Embedded(mesh)| Shared(mesh.vertices));
            Source::Pasted(PasteSource { arrays, borrowed })
        }
        StoredSource::Capture { path, event, positions } => Source::Capture(CaptureSource {
            origin: FrameOrigin::File { path, only: event },
            positions,
        }),
        StoredSource::Frame { positions, captured } => Source::Capture(CaptureSource {
            origin: FrameOrigin::Held(Shared(captured)),
            positions,
        }),
        StoredSource::Code { code, .. } => Source::Code(code),
        StoredSource::Raw(text) => Source::Raw(RawDump::parse(text.trim_start_matches("raw:"))?),
        StoredSource::Buffers(Embedded(mesh)) => Source::of_mesh(mesh),
        StoredSource::Meshes(meshes) => {
            let meshes = meshes.into_iter().map(|Embedded(mesh)| mesh).collect();
            Source::Buffers(Shared::new(Scene { meshes, ..Scene::default() }))
        }
    })
}
