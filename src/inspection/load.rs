//! Reads or builds what a source names.

use std::sync::Arc;

use crate::analysis::guess::best_topology;
use crate::analysis::source::Ran;
use crate::document::{CodeSource, FileSource, Source};
use crate::error::Error;
use crate::formats::file::{self, Input};
use crate::formats::raw::{Dumped, RawDump};
use crate::formats::{self, Format, Scene, heightmap, renderdoc};
use crate::layout::Hints;
use crate::listing::Refusal;
use crate::progress::Progress;
use crate::scan::{Misdeclared, misdeclared};
use crate::shapes::{HeightEncoding, Heights, Shape};
use crate::words::printable;

/// A source, read.
pub struct Loaded {
    pub scene: Scene,
    pub hints: Hints,
    pub dump: Option<Arc<ReadDump>>,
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

/// `known` is the files that have been read already, and have not changed since.
pub fn load(source: &Source, known: &[&Input], progress: &Progress) -> Result<Loaded, Failure> {
    let plain = |scene: Scene| Loaded { scene, hints: Hints::default(), dump: None };
    let loaded = match source {
        Source::Shape(shape) => build(shape, progress)?,
        Source::File(file) => plain(read(file, progress)?),
        Source::Raw(dump) => read_dump(dump, known, progress)?,
        Source::Code(code) => run(code, &source.title(), progress)?,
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
    Ok(Loaded { scene, hints: Hints { shape: Some(shape), code: None }, dump: None })
}

fn run(code: &CodeSource, title: &str, progress: &Progress) -> Result<Loaded, Failure> {
    progress.begin("Running")?;
    let mut scene = Scene::default();
    let listing = code.listing(&mut scene.inputs)?;
    let text = listing.text.clone();
    let mut ran = Ran::new(listing, progress).map_err(|refusal| {
        let error = Error::from(refusal.clone());
        let error = code
            .path
            .as_ref()
            .map_or_else(|| error.clone().within(title), |path| error.clone().in_file(path));
        Failure { error, refused: Some(Refused { text, refusal }) }
    })?;
    let stem = code
        .path
        .as_ref()
        .and_then(|path| path.file_stem())
        .map(|own| own.to_string_lossy().into());
    ran.outcome.mesh.name =
        stem.or(ran.outcome.chosen.function.clone()).unwrap_or_else(|| "Pasted code".into());
    scene.meshes.push(ran.outcome.mesh.clone());
    scene.notes = ran.outcome.notes.clone();
    Ok(Loaded { scene, hints: Hints { shape: None, code: Some(Arc::new(ran)) }, dump: None })
}

fn read_dump(dump: &RawDump, known: &[&Input], progress: &Progress) -> Result<Loaded, Error> {
    progress.begin("Reading")?;
    let Dumped { mut scene, counted, misfit } = dump.read()?;
    scene.check_limits()?;
    let misdeclared = misdeclared(dump, &scene.meshes[0], progress)?;
    if let Some(misfit) = misfit.filter(|_| misdeclared.as_ref().is_none_or(|own| !own.is_sure)) {
        return Err(misfit);
    }
    for path in dump.paths() {
        // Summing a gigabyte for each digit typed would make the form crawl.
        let summed = known.iter().find(|input| input.path == path).and_then(|input| input.checksum);
        scene.inputs.record(path, summed.or_else(|| file::checksum(path).ok()));
    }
    let dump = Some(Arc::new(ReadDump { counted, misdeclared }));
    Ok(Loaded { scene, hints: Hints::default(), dump })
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
