//! Readers and writers. A reader keeps the file's vertex numbers, index values, restarts and degenerates.

pub mod buffers;
mod code;
pub mod export;
mod faces;
pub mod file;
mod gltf;
pub mod heightmap;
pub mod json;
mod obj;
pub mod paste;
mod ply;
pub mod raw;
pub mod renderdoc;
mod scan;
mod stl;
pub mod table;
#[cfg(test)]
mod tests;
mod vtk;

use std::path::Path;

use crate::error::{Error, ErrorKind};
use crate::mesh::{Scene, TooLarge};
use crate::named::{Named, named_enum};
use crate::progress::{Cancelled, Progress};
use crate::words::printable;

pub use code::index_array;
pub use scan::ByteOrder;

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
pub const OPENS: [&str; 12] =
    ["glb", "gltf", "obj", "ply", "stl", "vtk", "json", "csv", "bin", "png", "r16", "stripscope"];

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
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
problem_from!(String => Malformed, &str => Malformed, serde_json::Error => Malformed, image::ImageError => Malformed);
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
pub fn read(path: &Path, position_column: Option<&str>, progress: &Progress) -> Result<Scene, Error> {
    let read = || -> Result<Scene, Problem> {
        progress.begin("Reading")?;
        let (file, size) = file::open(path)?;
        let mut scene = match Format::of(path) {
            Some(Format::Obj) => obj::read(file, size, progress)?,
            Some(Format::Raw) => raw::described::read(path)?,
            Some(Format::Glb | Format::Gltf) => gltf::read(&file::read(path)?, path.parent().unwrap_or(path))?,
            Some(Format::Ply) => ply::read(&file::read(path)?)?,
            Some(Format::Stl) => stl::read(&file::read(path)?)?,
            Some(Format::Vtk) => vtk::read(&file::read(path)?)?,
            Some(Format::Buffers) => buffers::read(&file::read(path)?)?,
            Some(Format::Csv) => renderdoc::read(&file::read(path)?, position_column)?,
            _ => return Err(format!("this is not a supported format. These open: .{}", OPENS.join(", .")).into()),
        };
        scene.check_limits()?;
        scene.files.insert(0, path.into());
        if let [only] = &mut scene.meshes[..]
            && only.name.is_empty()
        {
            only.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(scene)
    };
    read().map_err(|problem| problem.in_file(path))
}
