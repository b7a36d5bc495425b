//! Where a part's buffers come from, and the SOURCE syntax that names it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CaptureSource, CodeSource, FrameOrigin, PasteSource, Shared};
use crate::analysis::guess::pasted;
use crate::error::{Error, ErrorKind};
use crate::formats::capture::{self, records};
use crate::formats::file::{self, Inputs};
use crate::formats::raw::settings::unknown_setting;
use crate::formats::raw::{RawDump, choice};
use crate::formats::{self, Format, Scene, extension, heightmap};
use crate::listing::Language;
use crate::mesh::{Mesh, Topology};
use crate::named::Named;
use crate::shapes::param::pairs;
use crate::shapes::{HeightEncoding, Heights, Shape, ShapeKind};
use crate::words::{closest, printable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileSource {
    pub path: PathBuf,
    /// For a CSV, which does not record it. None takes the reading that scores best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topology: Option<Topology>,
    /// For a CSV, the attribute that holds positions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// For a CSV with edits from a version 1 document, whose rows must be numbered as they were
    /// then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_version_1: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Shape(Shape),
    File(FileSource),
    Raw(RawDump),
    Code(CodeSource),
    Pasted(PasteSource),
    Capture(CaptureSource),
    /// Piped in, a program's own, or an example's.
    Buffers(Shared<Scene>),
}

impl Source {
    pub fn of_mesh(mesh: Mesh) -> Self {
        Self::Buffers(Shared::new(Scene::of(mesh)))
    }

    pub fn code(&self) -> Option<&CodeSource> {
        if let Self::Code(code) = self { Some(code) } else { None }
    }

    pub fn capture(&self) -> Option<&CaptureSource> {
        if let Self::Capture(capture) = self { Some(capture) } else { None }
    }

    pub fn dump(&self) -> Option<&RawDump> {
        if let Self::Raw(dump) = self { Some(dump) } else { None }
    }

    pub fn pasted(&self) -> Option<&PasteSource> {
        if let Self::Pasted(pasted) = self { Some(pasted) } else { None }
    }

    /// Whether closing the window would lose it, as no name or file brings it back.
    pub fn exists_only_here(&self) -> bool {
        match self {
            Self::Shape(_) | Self::File(_) | Self::Raw(_) | Self::Capture(_) => false,
            Self::Code(code) => code.text.is_some(),
            Self::Pasted(_) | Self::Buffers(_) => true,
        }
    }

    /// An existing path wins over a shape of the same name.
    pub fn parse(argument: &Path) -> Result<Self, Error> {
        if argument == Path::new("-") && !argument.is_file() {
            return Self::piped();
        }
        let Some(text) = argument.to_str().filter(|_| !argument.is_file()) else {
            return Self::file(argument);
        };
        let (head, settings) = text.split_once(':').unwrap_or((text, ""));
        let in_context = |cause: Error| cause.within(printable(text));
        if head.eq_ignore_ascii_case("raw") {
            return RawDump::parse(settings).map(Self::Raw).map_err(in_context);
        }
        if let Some(kind) = ShapeKind::from_name(head) {
            return Shape::parse(kind, settings).map(Self::Shape).map_err(in_context);
        }
        if let Some((path, settings)) = text.rsplit_once(':') {
            let path = Path::new(path);
            if Format::of(path) == Some(Format::Csv) {
                return Self::csv(path.into(), settings).map_err(in_context);
            }
            if extension(path) == capture::EXTENSION {
                let capture = CaptureSource::file(path.into(), settings);
                return capture.map(Self::Capture).map_err(in_context);
            }
        }
        // A drive has a colon before the settings, and a C++ name may have some in them.
        let mut splits = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
        if let Some((language, path, settings)) = splits
            .find_map(|(path, settings)| Some((Language::of(Path::new(path))?, path, settings)))
        {
            return CodeSource::file(Path::new(path), language, settings)
                .map(Self::Code)
                .map_err(in_context);
        }
        if head.contains(['.', '/', '\\']) || argument.exists() || argument.is_absolute() {
            return Self::file(argument);
        }
        let guess = closest(head, &ShapeKind::names())
            .map(|name| format!(" Did you mean `{name}`?"))
            .unwrap_or_default();
        let shapes = ShapeKind::names().join(", ");
        Err(in_context(Error::new(
            ErrorKind::NotFound,
            format!("there is no such file or shape.{guess} The shapes are: {shapes}"),
        )))
    }

    fn piped() -> Result<Self, Error> {
        const NAME: &str = "stdin";
        let bytes = file::read_stream(std::io::stdin().lock())
            .map_err(|cause| Error::io(Path::new(NAME), cause))?;
        if bytes.starts_with(records::SIGNATURE) {
            let frame = records::read_sent(&bytes).map_err(|own| own.in_file(Path::new(NAME)))?;
            return Ok(Self::Capture(CaptureSource::held(frame)));
        }
        Ok(Self::Buffers(Shared::new(formats::read_piped(&bytes, NAME)?)))
    }

    fn csv(path: PathBuf, settings: &str) -> Result<Self, Error> {
        let mut file = FileSource { path, ..FileSource::default() };
        for (key, text) in pairs(settings)? {
            match key.as_str() {
                "topology" => file.topology = Some(choice(&key, &text)?),
                "position" => file.position = Some(text),
                _ => return Err(unknown_setting("a CSV", &key, &["topology", "position"])),
            }
        }
        Ok(Self::File(file))
    }

    /// A mesh file, source code, a capture, or a terrain if the file is a heightmap.
    fn file(path: &Path) -> Result<Self, Error> {
        if let Some(language) = Language::of(path) {
            return CodeSource::file(path, language, "").map(Self::Code);
        }
        if extension(path) == capture::EXTENSION {
            return CaptureSource::file(path.into(), "").map(Self::Capture);
        }
        if !["png", "r16"].contains(&extension(path).as_str()) {
            return Ok(Self::File(FileSource { path: path.into(), ..FileSource::default() }));
        }
        let map = heightmap::read(path, HeightEncoding::TerrainRgb, &mut Inputs::default())?;
        let mut shape = Shape::new(ShapeKind::Terrain).sized_for(&map);
        shape.set_heightmap_file(path.into());
        if map.unit == Heights::Shares {
            /// Such a map has no scale. Hills of this share of its side look like a landscape.
            const RELIEF: f32 = 1.0 / 8.0;
            let max_height = RELIEF * map.width.max(map.height) as f32;
            shape.set_text("max_height", &max_height.to_string())?;
        }
        Ok(Self::Shape(shape))
    }

    pub fn title(&self) -> String {
        match (self, self.paths().first().and_then(|path| path.file_name())) {
            (_, Some(name)) => name.to_string_lossy().into(),
            (Self::Shape(shape), None) => shape.kind.label().into(),
            (Self::Buffers(scene), None) => {
                scene.0.meshes.first().map(|mesh| mesh.name.clone()).unwrap_or_default()
            }
            (Self::Code(code), None) => format!("{} code", code.language.label()),
            (Self::Pasted(_), None) => pasted::NAME.into(),
            (Self::Capture(CaptureSource { origin: FrameOrigin::Held(frame), .. }), None) => {
                frame.0.name.clone()
            }
            (Self::File(_) | Self::Raw(_) | Self::Capture(_), None) => "File".into(),
        }
    }

    /// The files that this source names.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Shape(shape) => Vec::from_iter(shape.heightmap_file()),
            Self::File(file) => vec![&file.path],
            Self::Raw(dump) => dump.paths(),
            Self::Code(code) => Vec::from_iter(code.path.as_deref()),
            Self::Capture(CaptureSource { origin: FrameOrigin::File { path, .. }, .. }) => {
                vec![path]
            }
            Self::Pasted(_) | Self::Capture(_) | Self::Buffers(_) => Vec::new(),
        }
    }

    pub fn with_paths(&self, map: impl Fn(&Path) -> PathBuf) -> Self {
        let mut source = self.clone();
        match &mut source {
            Self::Shape(shape) => {
                if let Some(path) = shape.heightmap_file().map(&map) {
                    shape.set_heightmap_file(path);
                }
            }
            Self::File(file) => file.path = map(&file.path),
            Self::Raw(dump) => dump.map_paths(map),
            Self::Code(code) => code.path = code.path.as_deref().map(map),
            Self::Capture(CaptureSource { origin: FrameOrigin::File { path, .. }, .. }) => {
                *path = map(path)
            }
            Self::Pasted(_) | Self::Capture(_) | Self::Buffers(_) => {}
        }
        source
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colon_of_a_drive_is_part_of_the_path() {
        for (argument, path) in [
            (r"C:\absent\grid.cpp:n=4", r"C:\absent\grid.cpp"),
            (r"C:\absent\grid.cpp:function=shapes::grid", r"C:\absent\grid.cpp"),
            (r"C:\absent\draw.csv:topology=strip", r"C:\absent\draw.csv"),
            (r"C:\absent\frame.rdc:event=7", r"C:\absent\frame.rdc"),
            (r"raw:vertices=C:\absent\v.bin,stride=16", r"C:\absent\v.bin"),
            (r"terrain:heightmap=C:\absent\map.png", r"C:\absent\map.png"),
        ] {
            let source = Source::parse(Path::new(argument)).unwrap();
            assert_eq!(source.paths(), [Path::new(path)], "{argument}");
        }
    }
}
