//! Readers and writers. A reader keeps the file's vertex numbers, index values, restarts and
//! degenerates.

pub mod buffers;
pub mod capture;
mod code;
pub mod export;
mod faces;
pub use faces::ears;
pub mod file;
mod gltf;
pub mod heightmap;
pub mod inventory;
pub mod json;
mod obj;
pub mod output;
pub mod paste;
mod ply;
pub mod raw;
pub mod renderdoc;
mod scan;
mod scene;
mod stl;
pub mod table;
#[cfg(test)]
mod tests;
mod vtk;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use file::{Inputs, Summing};

use crate::error::{Error, ErrorKind};
use crate::mesh::TooLarge;
use crate::named::{Named, named_enum};
use crate::progress::{Cancelled, Progress};
use crate::words::printable;

pub use code::index_array;
pub use scene::{Remainder, Scene};

named_enum! {
    /// A file format, named by its extension.
    pub enum Format {
        Glb = "glb", "GLB";
        Gltf = "gltf", "glTF";
        Obj = "obj", "OBJ";
        Ply = "ply", "PLY";
        Stl = "stl", "STL";
        Vtk = "vtk", "VTK";
        Buffers = "json", "Buffers JSON";
        Raw = "bin", "Raw buffers";
        C = "h", "C header";
        Rust = "rs", "Rust";
        JavaScript = "js", "JavaScript";
        Csv = "csv", "RenderDoc CSV";
    }
}

/// Every extension that opens, documents and heightmaps included.
pub const OPENS: [&str; 13] = [
    "glb",
    "gltf",
    "obj",
    "ply",
    "stl",
    "vtk",
    "json",
    "rdc",
    "csv",
    "bin",
    "png",
    "r16",
    "stripscope",
];

/// A file's bytes as text. What is not UTF-8 can only be in comments and strings.
pub fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
    pub fn is_source_code(self) -> bool {
        matches!(self, Self::C | Self::Rust | Self::JavaScript)
    }

    /// What one such file is called in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Glb | Self::Gltf | Self::Obj | Self::Ply | Self::Stl | Self::C => self.label(),
            Self::Vtk => "VTK file",
            Self::Buffers => "buffers file",
            Self::Raw => "raw buffers",
            Self::Rust | Self::JavaScript => "source code",
            Self::Csv => "CSV",
        }
    }
    pub fn of(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "c" | "hpp" => Some(Self::C),
            "mjs" => Some(Self::JavaScript),
            other => Self::from_name(other),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Line(usize),
    Byte(usize),
}

/// Why some bytes cannot be read, and where. It becomes an [`Error`] once it knows its file.
#[derive(Clone, Debug)]
pub struct Problem {
    kind: ErrorKind,
    place: Option<Place>,
    cause: String,
}

impl Problem {
    pub fn new(kind: ErrorKind, cause: impl ToString) -> Self {
        Self { kind, place: None, cause: cause.to_string() }
    }

    pub fn unsupported(cause: impl ToString) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub fn at(place: Place, cause: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::from(cause.into()) }
    }

    /// Puts the part of the file that it is in before the cause.
    pub fn within(self, part: impl std::fmt::Display) -> Self {
        Self { cause: format!("{part}: {}", self.cause), ..self }
    }

    pub fn in_file(self, path: &Path) -> Error {
        Error::new(self.kind, self).in_file(path)
    }
}

macro_rules! problem_from {
    ($($source:ty => $kind:ident),*) => {$(
        impl From<$source> for Problem {
            fn from(cause: $source) -> Self {
                Self::new(ErrorKind::$kind, cause)
            }
        }
    )*};
}
problem_from!(String => Malformed, &str => Malformed);
problem_from!(serde_json::Error => Malformed, image::ImageError => Malformed);
problem_from!(TooLarge => TooLarge, Cancelled => Cancelled);

impl From<std::io::Error> for Problem {
    fn from(cause: std::io::Error) -> Self {
        Self::new(ErrorKind::of_io(&cause), cause)
    }
}

impl From<Error> for Problem {
    fn from(cause: Error) -> Self {
        Self::new(cause.kind(), cause)
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.place {
            Some(Place::Line(line)) => write!(f, "line {line}: ")?,
            Some(Place::Byte(byte)) => write!(f, "byte {byte}: ")?,
            None => {}
        }
        f.write_str(&printable(&self.cause))
    }
}

/// Reads a mesh file. A CSV's topology is left as a list for the caller to guess.
pub fn read(path: &Path, csv: &renderdoc::Options, progress: &Progress) -> Result<Scene, Error> {
    let mut inputs = Inputs::default();
    let read = read_file(path, csv, &mut inputs, progress).and_then(|scene| finished(scene, path));
    Ok(Scene { inputs, ..read.map_err(|problem| problem.in_file(path))? })
}

fn read_file(
    path: &Path,
    csv: &renderdoc::Options,
    inputs: &mut Inputs,
    progress: &Progress,
) -> Result<Scene, Problem> {
    progress.begin("Reading")?;
    let (mut file, size) = file::open(path)?;
    match Format::of(path) {
        Some(Format::Obj) => {
            let mut text = Summing::new(file);
            let parsed = obj::parse(&mut text, size, progress)?;
            inputs.record(path, Some(text.checksum()));
            parsed.finish(path, inputs)
        }
        Some(Format::Raw) => raw::described::read(path, inputs),
        Some(Format::Glb | Format::Gltf) => gltf::read(inputs.read(path)?, path, inputs),
        Some(Format::Ply) => {
            check_head(&mut file, size, ply::read)?;
            ply::read(&inputs.read(path)?)
        }
        Some(Format::Stl) => {
            check_head(&mut file, size, |head| stl::binary_count(head, size))?;
            stl::read(&inputs.read(path)?)
        }
        Some(Format::Vtk) => {
            check_head(&mut file, size, vtk::read)?;
            vtk::read(&inputs.read(path)?)
        }
        Some(Format::Buffers) => {
            let bytes = inputs.read(path)?;
            buffers::read(&bytes).map_err(|problem| {
                if raw::described::is_description(&bytes) {
                    return Problem::unsupported(
                        "this only describes raw buffers; open the .bin beside it",
                    );
                }
                problem
            })
        }
        Some(Format::Csv) => renderdoc::read(&inputs.read(path)?, csv),
        Some(Format::C | Format::Rust | Format::JavaScript) | None => {
            Err(Problem::unsupported(format!(
                "this is not a supported format. These open: .{}, and code in C, C++, C#, \
                     JavaScript, TypeScript and Python. {}",
                OPENS.join(", ."),
                raw::ADVICE
            )))
        }
    }
}

/// Refuses a large file before it is read, if its first bytes declare more than the limits.
fn check_head<T>(
    file: &mut File,
    size: u64,
    read: impl Fn(&[u8]) -> Result<T, Problem>,
) -> Result<(), Problem> {
    const HEAD: usize = 1 << 16;
    if size <= HEAD as u64 {
        return Ok(());
    }
    let mut head = vec![0; HEAD];
    file.read_exact(&mut head)?;
    // Any other problem may be only that the rest is missing.
    read(&head).err().filter(|problem| problem.kind == ErrorKind::TooLarge).map_or(Ok(()), Err)
}

/// Reads buffers JSON or OBJ from bytes that have no name to tell which.
pub fn read_piped(bytes: &[u8], name: &str) -> Result<Scene, Error> {
    let read = || -> Result<Scene, Problem> {
        if scan::decoded(bytes).trim_ascii_start().starts_with(b"{") {
            return buffers::read(bytes);
        }
        let mut inputs = Inputs::default();
        let parsed = obj::parse(bytes, bytes.len() as u64, &Progress::default())?;
        let scene = parsed.finish(Path::new(name), &mut inputs)?;
        Ok(Scene { inputs, ..scene })
    };
    read()
        .and_then(|scene| finished(scene, Path::new(name)))
        .map_err(|problem| problem.in_file(Path::new(name)))
}

fn finished(mut scene: Scene, path: &Path) -> Result<Scene, Problem> {
    scene.check_limits()?;
    scene.remainder.names_meshes = scene.meshes.iter().any(|mesh| !mesh.name.is_empty());
    if let [only] = &mut scene.meshes[..]
        && only.name.is_empty()
    {
        only.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    Ok(scene)
}
