//! From a document to its inspection.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::source::Loaded;
use super::{Change, Document, Inspection, MeshView, Part, PartView, Shared, Skin, Source};
use crate::analysis::Census;
use crate::assembly::Api;
use crate::layout::{Hints, LayoutOptions, Subject};
use crate::mesh::{Mesh, Texture};
use crate::progress::{Cancelled, Progress};
use crate::words::printable;

/// All that a part's buffers depend on.
type Recipe = (Source, Vec<Shared<Change>>, LayoutOptions, Option<Api>);

/// Builds inspections, keeping from the last one whatever has not changed.
#[derive(Clone, Default)]
pub struct Builder {
    sources: Vec<(Source, Arc<Loaded>)>,
    parts: Vec<(Recipe, Arc<PartView>)>,
    skins: Vec<(Skin, Arc<Texture>)>,
}

impl Builder {
    /// Reads again, next time, whatever came from this file.
    pub fn forget(&mut self, path: &Path) {
        self.sources.retain(|(_, loaded)| !loaded.scene.files.iter().any(|file| file == path));
        self.parts.retain(|(_, part)| !part.files.iter().any(|file| file == path));
        self.skins.retain(|(skin, _)| *skin != Skin::File(path.into()));
    }

    pub fn build(
        &mut self,
        document: &Document,
        api: Option<Api>,
        progress: &Progress,
    ) -> Result<Inspection, Cancelled> {
        let mut inspection = Inspection { document: document.clone(), api, ..Inspection::default() };
        for part in &document.parts {
            let recipe = (part.source.clone(), part.changes.clone(), part.layout, api);
            let known = self.parts.iter().find(|known| known.0 == recipe).map(|known| known.1.clone());
            let view = known.unwrap_or_else(|| Arc::new(self.part(part, api, progress)));
            progress.check()?;
            if view.failure.is_none() {
                self.parts.push((recipe, view.clone()));
            }
            inspection.parts.push(view);
            let skin = self.skin(&part.skin);
            inspection.skins.push(skin);
        }
        self.parts.retain(|(_, known)| inspection.parts.iter().any(|part| Arc::ptr_eq(part, known)));
        self.parts.sort_by_key(|(_, part)| Arc::as_ptr(part));
        self.parts.dedup_by_key(|(_, part)| Arc::as_ptr(part));
        self.sources.retain(|(source, _)| document.parts.iter().any(|part| part.source == *source));
        self.skins.retain(|(skin, _)| document.parts.iter().any(|part| part.skin == *skin));
        Ok(inspection)
    }

    fn skin(&mut self, skin: &Skin) -> Result<Option<Arc<Texture>>, String> {
        if let Some((_, known)) = self.skins.iter().find(|known| known.0 == *skin) {
            return Ok(Some(known.clone()));
        }
        let texture = skin.load()?.map(Arc::new);
        self.skins.extend(texture.clone().map(|texture| (skin.clone(), texture)));
        Ok(texture)
    }

    fn load(&mut self, source: &Source, progress: &Progress) -> Result<Arc<Loaded>, String> {
        if let Some((_, known)) = self.sources.iter().find(|known| known.0 == *source) {
            return Ok(known.clone());
        }
        let loaded = Arc::new(source.load(progress)?);
        Ok(self.sources.push_mut((source.clone(), loaded)).1.clone())
    }

    fn part(&mut self, part: &Part, api: Option<Api>, progress: &Progress) -> PartView {
        let loaded = match self.load(&part.source, progress) {
            Ok(loaded) => loaded,
            Err(failure) => {
                let files = part.source.paths().into_iter().map(PathBuf::from).collect();
                return PartView { failure: Some(failure), files, ..PartView::default() };
            }
        };
        let (mut scene, name) = (loaded.scene.clone(), printable(&part.name));
        let apply = |change: &Shared<Change>| {
            let mesh = scene.meshes.get_mut(change.0.mesh.index()).ok_or("an edit names no mesh".to_owned())?;
            change.0.edits.iter().try_for_each(|edit| edit.apply(mesh)).map_err(|misfit| misfit.to_string())
        };
        let edited =
            part.changes.iter().try_for_each(apply).and_then(|()| scene.check_limits().map_err(|e| e.to_string()));
        let mut view = PartView {
            hints: if part.changes.is_empty() { loaded.hints.clone() } else { Hints::default() },
            ..PartView::default()
        };
        if let Err(cause) = edited {
            view.setback = Some(format!("{name} shows without its edits: {cause}"));
            scene = loaded.scene.clone();
        }

        let mut meshes = scene.meshes.clone();
        if !part.layout.is_identity() {
            let rebuild = |mesh: &Mesh| {
                Subject { mesh, census: &Census::new(mesh), hints: &view.hints }.rebuild(&part.layout, progress)
            };
            match scene.meshes.par_iter().map(rebuild).collect() {
                Ok(rebuilds) => view.rebuilds = rebuilds,
                Err(error) => view.setback = Some(format!("{name} cannot have this layout: {error}")),
            }
            for (mesh, rebuild) in meshes.iter_mut().zip(&view.rebuilds) {
                rebuild.apply(mesh).expect("made for this mesh");
            }
        }
        let can_split_seam = view.hints.shape.as_ref().is_some_and(|shape| shape.with_split_seam().is_some());
        view.meshes = meshes.into_par_iter().map(|mesh| Arc::new(MeshView::new(mesh, api, can_split_seam))).collect();
        PartView {
            base: scene.meshes,
            notes: scene.notes,
            columns: scene.columns,
            files: scene.files,
            origin: (Arc::downgrade(&loaded), part.changes.clone()),
            ..view
        }
    }
}
