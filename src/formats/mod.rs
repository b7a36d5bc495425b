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

use std::path::{Path, PathBuf};

pub use code::index_array;
pub use scan::ByteOrder;

use crate::mesh::{Scene, TooLarge};
use crate::named::{Named, named_enum};
use crate::progress::{Cancelled, Progress};
use crate::words::{full_path, printable};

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

/// Why some bytes cannot be read, and where.
#[derive(Debug)]
pub struct Problem {
    pub place: Option<Place>,
    pub cause: String,
}

impl Problem {
    pub fn at(place: Place, cause: impl Into<String>) -> Self {
        Self { place: Some(place), cause: cause.into() }
    }

    pub fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.into(), problem: self }
    }
}

macro_rules! problem_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Problem {
            fn from(cause: $source) -> Self {
                Self { place: None, cause: cause.to_string() }
            }
        }
    )*};
}
problem_from!(String, &str, std::io::Error, serde_json::Error, image::ImageError, TooLarge, Cancelled);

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

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", full_path(path))]
pub struct ReadError {
    pub path: PathBuf,
    pub problem: Problem,
}

/// Reads a mesh file. A CSV's topology is left as a list for the caller to guess.
pub fn read(path: &Path, position_column: Option<&str>, progress: &Progress) -> Result<Scene, ReadError> {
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
