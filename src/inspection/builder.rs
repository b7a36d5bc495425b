//! From a document to its inspection.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::load::{Failure, Loaded, load};
use super::repeats::Repeats;
use super::{ChosenTexture, Inspection, MeshView, PartView};
use crate::analysis::Census;
use crate::assembly::Api;
use crate::document::{Change, Document, Part, Pattern, Shared, Source, TextureChoice};
use crate::error::{Error, ErrorKind};
use crate::formats::Scene;
use crate::formats::file::Inputs;
use crate::layout::{Hints, LayoutOptions, Subject};
use crate::mesh::{Bounds, Edit, Material, Mesh, Texture};
use crate::progress::{Cancelled, Progress};
use crate::words::{full_path, printable};

/// All that a part's buffers depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    source: Source,
    changes: Vec<Shared<Change>>,
    layout: LayoutOptions,
    api: Option<Api>,
}

/// Builds inspections, keeping from the last one whatever has not changed.
#[derive(Clone)]
pub struct Builder {
    paint: fn(Pattern) -> Texture,
    sources: HashMap<Source, Arc<Loaded>>,
    parts: HashMap<Recipe, Arc<PartView>>,
    textures: HashMap<TextureChoice, ChosenTexture>,
    /// For each part, its source and its view in the last build.
    last: Vec<(Source, Arc<PartView>)>,
}

impl Builder {
    /// `paint` makes the patterns that parts wear.
    pub fn new(paint: fn(Pattern) -> Texture) -> Self {
        Self {
            paint,
            sources: HashMap::new(),
            parts: HashMap::new(),
            textures: HashMap::new(),
            last: Vec::new(),
        }
    }

    /// Reads again, next time, whatever came from this file.
    pub fn forget(&mut self, path: &Path) {
        self.sources.retain(|_, loaded| !loaded.scene.inputs.contains(path));
        self.parts.retain(|_, part| !part.inputs.contains(path));
        self.textures.remove(&TextureChoice::File(path.into()));
    }

    /// The API of a document's first capture. It reads that for the next build.
    pub fn captured_api(
        &mut self,
        document: &Document,
        progress: &Progress,
    ) -> Result<Option<Api>, Error> {
        let Some(part) = document.parts.iter().find(|part| part.source.capture().is_some()) else {
            return Ok(None);
        };
        let loaded = self.load(&part.source, progress).map_err(|failure| failure.error)?;
        Ok(loaded.capture.as_ref().map(|capture| capture.frame.api))
    }

    pub fn build(
        &mut self,
        document: &Document,
        api: Option<Api>,
        progress: &Progress,
    ) -> Result<Inspection, Cancelled> {
        let mut inspection =
            Inspection { document: document.clone(), api, ..Inspection::default() };
        // What this document does not use is left behind.
        let mut used = Self::new(self.paint);
        for part in &document.parts {
            let recipe = Recipe {
                source: part.source.clone(),
                changes: part.changes.clone(),
                layout: part.layout,
                api,
            };
            let known = used.parts.get(&recipe).or(self.parts.get(&recipe)).cloned();
            let mut view = known.unwrap_or_else(|| Arc::new(self.part(part, api, progress)));
            progress.check()?;
            if let Some(kept) = self.last_good(used.last.len(), part, &view) {
                view = Arc::new(kept);
            }
            used.last.push((part.source.clone(), view.clone()));
            if let Some(loaded) = self.sources.get(&part.source) {
                used.sources.insert(part.source.clone(), loaded.clone());
                used.parts.insert(recipe, view.clone());
            }
            inspection.parts.push(view);
            let texture = self.texture(&part.texture);
            if texture.material.is_ok() {
                used.textures.insert(part.texture.clone(), texture.clone());
            }
            inspection.textures.push(texture);
        }
        *self = used;
        Ok(inspection)
    }

    /// While its code or declaration is refused, as it is halfway through typing, a part keeps its
    /// last mesh.
    fn last_good(&self, nth: usize, part: &Part, view: &PartView) -> Option<PartView> {
        let (source, last) = self.last.get(nth).filter(|_| view.failure.is_some())?;
        let PartView { failure, refused, inputs, .. } = view.clone();
        let is_typed = match part.source {
            Source::Raw(_) => last.dump.is_some(),
            _ => last.ran.is_some() && refused.is_some(),
        };
        (is_typed && source.paths() == part.source.paths()).then(|| PartView {
            failure,
            refused,
            inputs,
            ..PartView::clone(last)
        })
    }

    fn texture(&mut self, choice: &TextureChoice) -> ChosenTexture {
        if let Some(known) = self.textures.get(choice) {
            return known.clone();
        }
        let mut inputs = Inputs::default();
        let texture = match choice {
            TextureChoice::Own => Ok(None),
            TextureChoice::Pattern(pattern) => Ok(Some((self.paint)(*pattern))),
            TextureChoice::File(path) => read_image(path, &mut inputs).map(Some),
        };
        let chosen = ChosenTexture {
            material: texture.map(|own| own.map(Material::textured).map(Arc::new)),
            inputs,
        };
        self.textures.insert(choice.clone(), chosen.clone());
        chosen
    }

    fn load(&mut self, source: &Source, progress: &Progress) -> Result<Arc<Loaded>, Failure> {
        if let Some(known) = self.sources.get(source) {
            return Ok(known.clone());
        }
        let known = Vec::from_iter(self.sources.values().map(|own| &**own));
        let loaded = Arc::new(load(source, &known, progress)?);
        self.sources.insert(source.clone(), loaded.clone());
        Ok(loaded)
    }

    fn part(&mut self, part: &Part, api: Option<Api>, progress: &Progress) -> PartView {
        let loaded = match self.load(&part.source, progress) {
            Ok(loaded) => loaded,
            Err(Failure { error, refused }) => {
                let mut inputs = Inputs::default();
                for path in part.source.paths() {
                    inputs.record(path, None);
                }
                return PartView { failure: Some(error), refused, inputs, ..PartView::default() };
            }
        };
        let name = printable(&part.name);
        let hints = if part.changes.is_empty() { loaded.hints.clone() } else { Hints::default() };
        let mut view = PartView { hints, ..PartView::default() };
        let scene = edited(&loaded.scene, &part.changes).unwrap_or_else(|cause| {
            view.unapplied = Some(cause.within(format_args!("{name} shows without its edits")));
            loaded.scene.clone()
        });

        let mut meshes = scene.meshes.clone();
        if !part.layout.is_identity() {
            let rebuild = |mesh: &Mesh| {
                Subject { mesh, census: &Census::new(mesh), hints: &view.hints }
                    .rebuild(&part.layout, progress)
            };
            match scene.meshes.par_iter().map(rebuild).collect() {
                Ok(rebuilds) => view.rebuilds = rebuilds,
                Err(cause) => {
                    view.unapplied = Some(
                        Error::from(cause).within(format_args!("{name} cannot have this layout")),
                    )
                }
            }
            for (mesh, rebuild) in meshes.iter_mut().zip(&view.rebuilds) {
                rebuild.apply(mesh).expect("made for this mesh");
            }
        }
        if loaded.capture.is_some() {
            view.repeats = Repeats::among(&meshes);
        }
        let can_split_seam =
            view.hints.shape.as_ref().is_some_and(|shape| shape.with_split_seam().is_some());
        let writer = view.hints.code.clone().filter(|_| view.rebuilds.is_empty());
        let shown = |(nth, mesh): (usize, Mesh)| {
            let mut shown = MeshView::new(mesh, api, can_split_seam);
            shown.ran = writer.clone();
            shown.dump = loaded.dump.clone();
            if shown.dump.is_some() && shown.mesh.vertices.has_positions() {
                shown.framed = Bounds::around_most(shown.mesh.vertices.positions());
            }
            if let Some(capture) = &loaded.capture {
                shown.set_drawn(capture.drawn[nth].clone(), capture.is_reversed);
            }
            Arc::new(shown)
        };
        view.meshes = meshes.into_par_iter().enumerate().map(shown).collect();
        PartView {
            ran: loaded.hints.code.clone(),
            dump: loaded.dump.clone(),
            capture: loaded.capture.clone(),
            base: scene.meshes,
            notes: scene.notes,
            columns: scene.columns,
            inputs: scene.inputs,
            remainder: scene.remainder,
            loaded: Arc::downgrade(&loaded),
            changes: part.changes.clone(),
            ..view
        }
    }
}

fn read_image(path: &Path, inputs: &mut Inputs) -> Result<Texture, Error> {
    let texture =
        Texture::new(full_path(path), inputs.read(path).map_err(|error| Error::io(path, error))?);
    texture.pixels().map_err(Error::clone)?;
    Ok(texture)
}

fn edited(scene: &Scene, changes: &[Shared<Change>]) -> Result<Scene, Error> {
    let mut scene = scene.clone();
    for Shared(change) in changes {
        let Some(mesh) = scene.meshes.get_mut(change.mesh.index()) else {
            return Err(Error::new(ErrorKind::StaleEdits, "an edit names no mesh"));
        };
        Edit::apply_all(&change.edits, mesh)
            .map_err(|misfit| Error::new(ErrorKind::StaleEdits, misfit))?;
    }
    scene.check_limits()?;
    Ok(scene)
}
