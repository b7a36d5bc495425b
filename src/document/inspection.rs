//! A document, built: immutable, and shared by the window, reports and exports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use glam::DMat4;
use rayon::prelude::*;

use super::source::Loaded;
use super::{Change, Document, Part, Shared, Skin, Source};
use crate::analysis::spatial::Spatial;
use crate::analysis::{Census, Code, Diagnosis, Finding, Totals, diagnose};
use crate::assembly::{Api, Outcome};
use crate::formats::export::bake::{baked, merged};
use crate::layout::compare::{Entry, Measures, Row};
use crate::layout::{Hints, LayoutError, LayoutOptions, Subject};
use crate::mesh::{Bounds, Draw, Mesh, MeshId, PartId, Rebuild, Scene, Texture};
use crate::named::Named;
use crate::progress::{Cancelled, Progress};
use crate::words::printable;

/// One mesh as it is shown.
#[derive(Debug)]
pub struct MeshView {
    pub mesh: Mesh,
    pub census: Census,
    /// The draws before an API's restart rule was imposed on them.
    pub stated: Vec<Draw>,
    api: Option<Api>,
    can_split_seam: bool,
    diagnosis: OnceLock<Diagnosis>,
    spatial: OnceLock<Spatial>,
}

impl MeshView {
    pub fn new(mut mesh: Mesh, api: Option<Api>, can_split_seam: bool) -> Self {
        let stated = mesh.draws.clone();
        api.into_iter().for_each(|api| api.impose(&mut mesh));
        Self {
            census: Census::new(&mesh),
            mesh,
            stated,
            api,
            can_split_seam,
            diagnosis: OnceLock::new(),
            spatial: OnceLock::new(),
        }
    }

    /// Made when first asked for, so that the mesh can show before it.
    pub fn diagnosis(&self) -> &Diagnosis {
        if let Some(done) = self.diagnosis.get() {
            return done;
        }
        // Not inside the cell's initialiser: a waiting pool thread could pick up a task that asks again.
        let mut diagnosis = diagnose(&self.mesh, &self.census, &[]);
        diagnosis.findings.extend(self.api.into_iter().flat_map(|api| self.api_findings(api)));
        diagnosis.findings.sort_by_key(|finding| finding.code.severity());
        for seam in diagnosis.findings.iter_mut().filter(|finding| finding.code == Code::UvSeam && self.can_split_seam)
        {
            seam.repair = Some(crate::analysis::Repair { summary: "Set seam=split.".into(), edits: Vec::new() });
        }
        self.diagnosis.get_or_init(|| diagnosis)
    }

    pub fn diagnosed(&self) -> Option<&Diagnosis> {
        self.diagnosis.get()
    }

    /// Builds what [`Self::spatial`] returns.
    pub fn index(&self) {
        if self.spatial.get().is_none() {
            _ = self.spatial.set(Spatial::new(&self.mesh, &self.census));
        }
    }

    pub fn spatial(&self) -> Option<&Spatial> {
        self.spatial.get()
    }

    fn api_findings(&self, api: Api) -> impl Iterator<Item = Finding> {
        let verdicts = Vec::from_iter(self.stated.iter().map(|draw| api.judge(&self.mesh, draw)));
        let finding = move |code: Code, outcomes: &[Outcome]| {
            let draws =
                self.mesh.numbered_draws().zip(&verdicts).filter(|(_, verdict)| outcomes.contains(&verdict.outcome));
            let each = draws.map(|((id, draw), verdict)| {
                let message =
                    format!("{}, draw {id}: {}. {}", api.label(), verdict.outcome.label().to_lowercase(), verdict.why);
                Finding::new(code, 1, message)
                    .at(id, draw.first as usize)
                    .showing(self.census.assembly.triangles_of(id))
            });
            Finding::merged(each, "draw")
        };
        [
            finding(Code::ApiRejects, &[Outcome::Rejected]),
            finding(Code::ApiDiffers, &[Outcome::Different, Outcome::Unknown]),
        ]
        .into_iter()
        .flatten()
    }
}

/// One part's buffers. Its name, placement and skin change without rebuilding these.
#[derive(Debug, Default)]
pub struct PartView {
    pub meshes: Vec<Arc<MeshView>>,
    /// The meshes after the edits and before the layout.
    pub base: Vec<Mesh>,
    /// The layout, for each mesh; empty when the buffers are as built.
    pub rebuilds: Vec<Rebuild>,
    pub hints: Hints,
    pub notes: Vec<String>,
    pub columns: Vec<String>,
    /// Why the edits or the layout could not be applied. The meshes show without them.
    pub setback: Option<String>,
    /// Why there are no meshes.
    pub failure: Option<String>,
    pub files: Vec<PathBuf>,
    /// What `base` was made from.
    origin: (Weak<Loaded>, Vec<Shared<Change>>),
    batches: OnceLock<Vec<Arc<MeshView>>>,
}

impl PartView {
    pub fn totals(&self) -> Totals {
        self.meshes.iter().map(|view| view.census.totals).sum()
    }

    /// Whether the two differ at most in their layout.
    pub fn has_base_of(&self, other: &Self) -> bool {
        self.origin.0.ptr_eq(&other.origin.0) && self.origin.1 == other.origin.1
    }

    /// The same picture in few meshes: thousands of small ones would cost a draw call each.
    pub fn batches(&self) -> &[Arc<MeshView>] {
        if self.meshes.iter().map(|view| view.mesh.placements().len()).sum::<usize>() <= 100 {
            return &self.meshes;
        }
        if let Some(batches) = self.batches.get() {
            return batches;
        }
        let (mut batches, mut groups, mut room) = (Vec::new(), BTreeMap::<_, Vec<Mesh>>::new(), 4_000_000usize);
        for view in &self.meshes {
            let (mesh, totals) = (&view.mesh, view.census.totals);
            let size = totals.vertices.max(totals.triangles);
            let left = room.checked_sub(size.max(16) * mesh.placements().len());
            // Among other vertices, an index out of range would find one.
            let Some(left) = left.filter(|_| size < 5000 && totals.out_of_range == 0 && !mesh.vertices.unplaced) else {
                batches.push(view.clone());
                continue;
            };
            room = left;
            let vertices = &mesh.vertices;
            let looks = (
                mesh.texture.as_ref().map(Arc::as_ptr),
                vertices.normals.is_some(),
                vertices.uvs.is_some(),
                vertices.colors().map(|c| c.width),
            );
            groups.entry(looks).or_default().extend(mesh.placements().iter().map(|&transform| baked(mesh, transform)));
        }
        let batch = |meshes: Vec<Mesh>| Mesh { texture: meshes[0].texture.clone(), ..merged(meshes) };
        batches.extend(groups.into_values().map(|meshes| Arc::new(MeshView::new(batch(meshes), None, false))));
        self.batches.get_or_init(|| batches)
    }

    /// Measures one row of the comparison over all meshes.
    pub fn measure(
        &self,
        entry: Entry,
        shared: &LayoutOptions,
        cache_size: u32,
        progress: &Progress,
    ) -> Result<Row, LayoutError> {
        let mut measures = Measures::default();
        for mesh in &self.base {
            let built =
                Subject { mesh, census: &Census::new(mesh), hints: &self.hints }.build(entry, shared, progress)?;
            measures.add(&Measures::of(&built, cache_size, true));
        }
        Ok(Row { entry, measures })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// The document that this was built from.
    pub document: Document,
    pub api: Option<Api>,
    pub parts: Vec<Arc<PartView>>,
    /// For each part, the image that its skin names.
    pub skins: Vec<Result<Option<Arc<Texture>>, String>>,
}

impl Inspection {
    pub fn meshes(&self) -> impl Iterator<Item = &Arc<MeshView>> {
        self.parts.iter().flat_map(|part| &part.meshes)
    }

    pub fn totals(&self) -> Totals {
        self.parts.iter().map(|part| part.totals()).sum()
    }

    pub fn diagnose(&self) {
        Vec::from_iter(self.meshes()).par_iter().for_each(|view| _ = view.diagnosis());
    }

    /// What went wrong without stopping the rest, part by part.
    pub fn problems(&self) -> impl Iterator<Item = &String> {
        let of_parts = self.parts.iter().flat_map(|part| part.failure.iter().chain(&part.setback));
        of_parts.chain(self.skins.iter().filter_map(|skin| skin.as_ref().err()))
    }

    pub fn mesh(&self, part: PartId, mesh: MeshId) -> Option<&Arc<MeshView>> {
        self.parts.get(part.index())?.meshes.get(mesh.index())
    }

    pub fn texture(&self, part: PartId, mesh: &Mesh) -> Option<Arc<Texture>> {
        match self.document.part(part).skin {
            Skin::Own => mesh.texture.clone(),
            _ => self.skins[part.index()].clone().ok().flatten(),
        }
    }

    /// Decodes the meshes' own images, and says which cannot be shown.
    pub fn decode_textures(&self) -> impl Iterator<Item = &String> {
        self.meshes().filter_map(|view| view.mesh.texture.as_ref()?.pixels().err())
    }

    /// Each `world_from_mesh` of one mesh of a part.
    pub fn placements<'a>(&self, part: PartId, mesh: &'a Mesh, seconds: f64) -> impl Iterator<Item = DMat4> + use<'a> {
        let world_from_part = self.document.part(part).placement.world_from_part(seconds);
        mesh.placements().iter().map(move |part_from_mesh| world_from_part * part_from_mesh.as_dmat4())
    }

    pub fn numbered_parts(&self) -> impl Iterator<Item = (PartId, &Part, &Arc<PartView>)> {
        self.document.parts.iter().zip(&self.parts).enumerate().map(|(i, (part, view))| (PartId::new(i), part, view))
    }

    /// The meshes of the visible parts.
    pub fn visible(&self) -> impl Iterator<Item = (PartId, MeshId, &Arc<MeshView>)> {
        let parts = self.numbered_parts().filter(|(_, part, _)| part.visible);
        parts.flat_map(|(id, _, part)| part.meshes.iter().enumerate().map(move |(i, view)| (id, MeshId::new(i), view)))
    }

    /// The box around what is visible, wide enough for whole orbits.
    pub fn bounds(&self) -> Bounds {
        let boxes = self.visible().flat_map(|(part, _, view)| {
            let orbit = self.document.part(part).placement.orbit;
            let times = (0..if orbit == 0.0 { 1 } else { 4 })
                .map(move |i| if i == 0 { 0.0 } else { f64::from(i) * 90.0 / orbit });
            times
                .flat_map(move |t| self.placements(part, &view.mesh, t))
                .map(|m| view.census.bounds.transformed(m.as_mat4()))
        });
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }

    /// One part, or all visible ones, placed and skinned for export.
    pub fn scene(&self, only: Option<PartId>) -> Scene {
        let mut scene = Scene::default();
        for (i, part, view) in self.numbered_parts() {
            for shown in view.meshes.iter().filter(|_| only.map_or(part.visible, |only| only == i)) {
                let mut mesh =
                    Mesh { draws: shown.stated.clone(), texture: self.texture(i, &shown.mesh), ..shown.mesh.clone() };
                if part.placement.world_from_part(0.0) != DMat4::IDENTITY {
                    mesh.transforms =
                        self.placements(i, &shown.mesh, 0.0).map(|transform| transform.as_mat4()).collect();
                }
                if self.parts.len() > 1 && view.meshes.len() == 1 {
                    mesh.name = part.name.clone();
                }
                scene.meshes.push(mesh);
            }
        }
        scene
    }

    /// Whether writing to `path` would replace a file that this was read from.
    pub fn reads(&self, path: &Path) -> bool {
        self.parts.iter().flat_map(|part| &part.files).any(|file| same_file::is_same_file(file, path).unwrap_or(false))
    }
}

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
            self.parts.extend(view.failure.is_none().then(|| (recipe, view.clone())));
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
            meshes
                .iter_mut()
                .zip(&view.rebuilds)
                .for_each(|(mesh, rebuild)| rebuild.apply(mesh).expect("made for this mesh"));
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
