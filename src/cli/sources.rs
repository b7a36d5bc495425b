//! The files that folders and patterns stand for. Windows shells leave patterns to the program.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, ErrorKind};
use crate::formats::raw::described::sidecar_of;
use crate::formats::{Format, capture, extension};
use crate::words::full_path;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Default)]
pub struct Sources {
    /// In order, each once, with the cause of any that cannot be had.
    pub list: Vec<(PathBuf, Option<Error>)>,
    /// Files that are no meshes, and hidden files and folders.
    pub passed_over: usize,
    seen: HashSet<PathBuf>,
}

/// The value of a setting may have a bracket, as in `grid.cpp:positions=rows[0]`.
fn is_pattern(argument: &Path) -> bool {
    let text = argument.to_string_lossy();
    let has_settings = text.split_once(':').is_some_and(|(_, rest)| rest.contains('='));
    text.contains(WILDCARDS) && !has_settings && !argument.exists()
}

/// Microsoft's compilers call their output `.obj` too, and start it with the machine's number.
fn is_object_code(path: &Path) -> bool {
    const STARTS: [&[u8]; 4] = [b"\x64\x86", b"\x4c\x01", b"\x64\xaa", b"\0\0\xff\xff"];
    let mut head = [0; 4];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && STARTS.iter().any(|start| head.starts_with(start))
}

/// JSON, CSV, pictures and source code open when they are named, but most such files are no meshes.
fn is_mesh_file(path: &Path) -> bool {
    match Format::of(path) {
        Some(Format::Glb | Format::Gltf | Format::Ply | Format::Stl | Format::Vtk) => true,
        Some(Format::Obj) => !(path.is_file() && is_object_code(path)),
        Some(Format::Raw) => sidecar_of(path).is_file(),
        Some(Format::Buffers | Format::Csv | Format::C | Format::Rust | Format::JavaScript) => {
            false
        }
        None => false,
    }
}

/// What is wanted from under one folder.
struct Search {
    folder: PathBuf,
    matcher: Option<GlobMatcher>,
    /// No path with more names than this can begin to match.
    depth: usize,
}

impl Search {
    fn of_pattern(pattern: &Path) -> Result<Self, Error> {
        let (mut folder, mut rest) = (PathBuf::new(), Vec::new());
        for part in pattern.components() {
            let text = part.as_os_str().to_string_lossy();
            // A real folder may have a bracket in its name.
            let is_wild = matches!(part, Component::Normal(_))
                && text.contains(WILDCARDS)
                && !folder.join(part).exists();
            if is_wild || !rest.is_empty() { rest.push(text) } else { folder.push(part) }
        }
        let glob = rest.join("/");
        let built = GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build();
        let matcher = Some(built.map_err(Error::invalid)?.compile_matcher());
        let depth = if glob.contains("**") { usize::MAX } else { rest.len() };
        Ok(Self { folder, matcher, depth })
    }

    /// A replay needs RenderDoc and a GPU, so captures are taken only where they are asked for.
    fn is_for(&self, path: &Path) -> bool {
        let is_capture = |path: &Path| extension(path) == capture::EXTENSION;
        let pattern = self.matcher.as_ref().map(|matcher| Path::new(matcher.glob().glob()));
        is_mesh_file(path) || is_capture(path) && pattern.is_some_and(is_capture)
    }

    fn root(&self) -> &Path {
        if self.folder.as_os_str().is_empty() { Path::new(".") } else { &self.folder }
    }

    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.root()).unwrap_or(path)
    }

    /// A folder that matches brings all that is in it.
    fn wants(&self, path: &Path) -> bool {
        let mut names = self.relative(path).ancestors().filter(|own| !own.as_os_str().is_empty());
        self.matcher.as_ref().is_none_or(|matcher| names.any(|own| matcher.is_match(own)))
    }
}

impl Sources {
    pub fn of(arguments: &[PathBuf]) -> Self {
        let mut sources = Self::default();
        for argument in arguments {
            let search = if argument.is_dir() {
                Ok(Search { folder: argument.clone(), matcher: None, depth: usize::MAX })
            } else if is_pattern(argument) {
                Search::of_pattern(argument)
            } else {
                sources.seen.insert(argument.clone());
                sources.list.push((argument.clone(), None));
                continue;
            };
            if let Err(cause) = search.and_then(|search| sources.add_all(&search)) {
                sources.list.push((argument.clone(), Some(cause.within(full_path(argument)))));
            }
        }
        sources
    }

    fn add_all(&mut self, search: &Search) -> Result<(), Error> {
        let (mut found, mut hidden) = (false, 0);
        let is_entered = |entry: &DirEntry| {
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
            hidden += usize::from(is_hidden && search.wants(entry.path()));
            !is_hidden && (entry.depth() < search.depth || search.wants(entry.path()))
        };
        let walk = WalkDir::new(search.root()).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_entered) {
            let (path, cause) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.into_path(), None),
                // What a link to a folder above it holds is being visited already.
                Err(cause) if cause.loop_ancestor().is_some() => continue,
                Err(cause) => (cause.path().unwrap_or(search.root()).into(), cause.into_io_error()),
            };
            let is_closed_folder = cause.is_some() && path.is_dir();
            if !search.wants(&path) && !is_closed_folder {
                continue;
            }
            if !search.is_for(&path) && !is_closed_folder {
                self.passed_over += 1;
                continue;
            }
            found = true;
            let path = search.folder.join(search.relative(&path));
            if self.seen.insert(path.clone()) {
                let cause = cause.map(|cause| Error::io(&path, cause));
                self.list.push((path, cause));
            }
        }
        self.passed_over += hidden;
        if !found {
            let cause = "no .glb, .gltf, .obj, .ply, .stl, .vtk or described .bin file is there";
            return Err(Error::new(ErrorKind::NotFound, cause));
        }
        Ok(())
    }
}
