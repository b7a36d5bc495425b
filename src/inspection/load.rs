//! Reads or builds what a source names.

use std::path::Path;
use std::sync::Arc;

use crate::analysis::captured::is_wound_in_reverse;
use crate::analysis::guess::best_topology;
use crate::analysis::source::Ran;
use crate::document::{CaptureSource, CodeSource, FileSource, FrameOrigin, Source};
use crate::error::Error;
use crate::formats::capture::{self, Drawn, Frame, Meshes};
use crate::formats::file;
use crate::formats::raw::{Dumped, RawDump};
use crate::formats::{self, Format, Scene, heightmap, renderdoc};
use crate::layout::Hints;
use crate::listing::Refusal;
use crate::progress::Progress;
use crate::scan::{Misdeclared, misdeclared};
use crate::shapes::{HeightEncoding, Heights, Shape};
use crate::words::printable;

/// A source, read.
#[derive(Default)]
pub struct Loaded {
    pub scene: Scene,
    pub hints: Hints,
    pub dump: Option<Arc<ReadDump>>,
    pub capture: Option<Arc<ReadCapture>>,
}

#[derive(Debug)]
pub struct ReadCapture {
    pub origin: FrameOrigin,
    pub frame: Arc<Frame>,
    /// One for each mesh.
    pub drawn: Vec<Arc<Drawn>>,
    /// The notes on draws that have no mesh.
    pub unopened: Vec<String>,
    /// The program takes the other winding for the front.
    pub is_reversed: bool,
}

/// What reading a dump has shown of its description.
#[derive(Debug)]
pub struct ReadDump {
    /// With every count filled in.
    pub counted: RawDump,
    pub misdeclared: Option<Misdeclared>,
}

/// Code that gives no mesh.
#[derive(Clone, Debug)]
pub struct Refused {
    pub text: Arc<str>,
    pub refusal: Refusal,
}

pub struct Failure {
    pub error: Error,
    pub refused: Option<Refused>,
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { error: error.into(), refused: None }
    }
}

/// `known` is the sources that have been read already, and whose files have not changed since.
pub fn load(source: &Source, known: &[&Loaded], progress: &Progress) -> Result<Loaded, Failure> {
    let plain = |scene: Scene| Loaded { scene, ..Loaded::default() };
    let loaded = match source {
        Source::Shape(shape) => build(shape, progress)?,
        Source::File(file) => plain(read(file, progress)?),
        Source::Raw(dump) => read_dump(dump, known, progress)?,
        Source::Code(code) => run(code, &source.title(), progress)?,
        Source::Capture(capture) => read_capture(capture, known, progress)?,
        Source::Pasted(pasted) => plain(pasted.scene()?),
        Source::Buffers(scene) => plain(Scene::clone(&scene.0)),
    };
    loaded
        .scene
        .check_limits()
        .map_err(|error| Error::from(error).within(printable(&source.title())))?;
    Ok(loaded)
}

fn build(shape: &Shape, progress: &Progress) -> Result<Loaded, Error> {
    progress.begin("Building")?;
    let mut scene = Scene::default();
    let encoding = shape.height_encoding().unwrap_or(HeightEncoding::TerrainRgb);
    let map = shape
        .heightmap_file()
        .map(|path| heightmap::read(path, encoding, &mut scene.inputs))
        .transpose()?;
    if shape.height_encoding().is_none()
        && map.as_ref().is_some_and(|map| map.unit == Heights::Metres)
    {
        scene.notes.push(
            "The heightmap is in colour, and is taken for Terrain-RGB. If it is Terrarium, choose \
             that encoding: terrain:heightmap=FILE,encoding=terrarium."
                .into(),
        );
    }
    let shape = map.as_ref().map_or_else(|| shape.clone(), |map| shape.sized_for(map));
    scene.meshes.push(
        shape.build(map.as_ref()).map_err(|cause| cause.within(printable(&shape.to_string())))?,
    );
    Ok(Loaded { scene, hints: Hints { shape: Some(shape), code: None }, ..Loaded::default() })
}

fn run(code: &CodeSource, title: &str, progress: &Progress) -> Result<Loaded, Failure> {
    progress.begin("Running")?;
    let mut scene = Scene::default();
    let listing = code.listing(&mut scene.inputs)?;
    let text = listing.text.clone();
    let mut ran = Ran::new(listing, progress).map_err(|refusal| {
        let error = Error::from(refusal.clone());
        let error = match &code.path {
            Some(path) => error.in_file(path),
            None => error.within(title),
        };
        Failure { error, refused: Some(Refused { text, refusal }) }
    })?;
    let stem =
        code.path.as_deref().and_then(Path::file_stem).map(|own| own.to_string_lossy().into());
    ran.outcome.mesh.name =
        stem.or(ran.outcome.chosen.function.clone()).unwrap_or_else(|| "Pasted code".into());
    scene.meshes.push(ran.outcome.mesh.clone());
    scene.notes = ran.outcome.notes.clone();
    Ok(Loaded {
        scene,
        hints: Hints { shape: None, code: Some(Arc::new(ran)) },
        ..Loaded::default()
    })
}

fn read_dump(dump: &RawDump, known: &[&Loaded], progress: &Progress) -> Result<Loaded, Error> {
    progress.begin("Reading")?;
    let Dumped { mut scene, counted, misfit } = dump.read()?;
    scene.check_limits()?;
    let misdeclared = misdeclared(dump, &scene.meshes[0], progress)?;
    if let Some(misfit) = misfit.filter(|_| misdeclared.as_ref().is_none_or(|own| !own.is_sure)) {
        return Err(misfit);
    }
    for path in dump.paths() {
        // Summing a gigabyte for each digit typed would make the form crawl.
        let mut inputs = known.iter().flat_map(|loaded| loaded.scene.inputs.iter());
        let summed = inputs.find(|input| input.path == path).and_then(|input| input.checksum);
        scene.inputs.record(path, summed.or_else(|| file::checksum(path).ok()));
    }
    let dump = Some(Arc::new(ReadDump { counted, misdeclared }));
    Ok(Loaded { scene, dump, ..Loaded::default() })
}

fn read_capture(
    CaptureSource { origin, positions }: &CaptureSource,
    known: &[&Loaded],
    progress: &Progress,
) -> Result<Loaded, Error> {
    // Another position needs no other replay.
    let replayed = known.iter().flat_map(|own| &own.capture).find(|own| own.origin == *origin);
    let frame = match (origin, replayed) {
        (_, Some(replayed)) => replayed.frame.clone(),
        (FrameOrigin::Held(frame), None) => frame.0.clone(),
        (FrameOrigin::File { path, only }, None) => capture::replay(path, *only, progress)?.into(),
    };
    let path = if let FrameOrigin::File { path, .. } = origin { Some(&**path) } else { None };
    let Meshes { mut scene, drawn, unopened } = Meshes::of(&frame, positions, progress)
        .map_err(|problem| problem.in_file(path.unwrap_or(Path::new(&frame.name))))?;
    if let Some(path) = path {
        // A document holds the frame itself, so it has no use for a checksum.
        scene.inputs.record(path, None);
    }
    let is_reversed = is_wound_in_reverse(&scene.meshes);
    if is_reversed {
        scene.notes.push("Most draws are wound in reverse, so that is taken for the front.".into());
    }
    let capture = ReadCapture { origin: origin.clone(), frame, drawn, unopened, is_reversed };
    Ok(Loaded { scene, capture: Some(Arc::new(capture)), ..Loaded::default() })
}

fn read(file: &FileSource, progress: &Progress) -> Result<Scene, Error> {
    let csv =
        renderdoc::Options { position: file.position.clone(), as_version_1: file.as_version_1 };
    let mut scene = formats::read(&file.path, &csv, progress)?;
    if Format::of(&file.path) == Some(Format::Csv) {
        let topology = file.topology.unwrap_or_else(|| best_topology(&scene.meshes[0]));
        scene.meshes[0].draws[0].topology = topology;
        if file.topology.is_none() {
            scene.notes.push(format!(
                "A CSV does not record its topology. It fits best as a {topology}. \
                 On the command line, FILE:topology=… sets it."
            ));
        }
    }
    Ok(scene)
}
