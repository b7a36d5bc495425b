//! Reads or builds what a source names.

use std::path::PathBuf;

use crate::analysis::guess::best_topology;
use crate::document::{FileSource, Source};
use crate::error::Error;
use crate::formats::{self, Format, heightmap};
use crate::layout::Hints;
use crate::mesh::{Mesh, Scene};
use crate::progress::Progress;
use crate::shapes::Shape;
use crate::words::printable;

/// A source, read.
pub struct Loaded {
    pub scene: Scene,
    pub hints: Hints,
}

pub fn load(source: &Source, progress: &Progress) -> Result<Loaded, Error> {
    let plain = |scene: Scene| Loaded { scene, hints: Hints::default() };
    let loaded = match source {
        Source::Shape(shape) => build(shape, progress)?,
        Source::File(file) => plain(read(file, progress)?),
        Source::Raw(dump) => plain(dump.read()?),
        Source::Buffers(mesh) => plain(Scene::of(Mesh::clone(&mesh.0))),
    };
    loaded.scene.check_limits().map_err(|error| Error::from(error).within(printable(&source.title())))?;
    Ok(loaded)
}

fn build(shape: &Shape, progress: &Progress) -> Result<Loaded, Error> {
    progress.begin("Building")?;
    let map = shape.heightmap_file().map(heightmap::read).transpose()?;
    let shape = map.as_ref().map_or_else(|| shape.clone(), |map| shape.sized_for(map));
    let mesh = shape.build(map.as_ref()).map_err(|cause| cause.within(&shape))?;
    let scene = Scene { files: shape.heightmap_file().into_iter().map(PathBuf::from).collect(), ..Scene::of(mesh) };
    Ok(Loaded { scene, hints: Hints { shape: Some(shape) } })
}

fn read(file: &FileSource, progress: &Progress) -> Result<Scene, Error> {
    let mut scene = formats::read(&file.path, file.position.as_deref(), progress)?;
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
