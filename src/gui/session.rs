//! The open document, its history, and the last inspection that was built from it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::history::{Gesture, History};
use super::worker::{Waker, Worker, in_background};
use crate::assembly::Api;
use crate::document::{Document, Opened, View};
use crate::error::Error;
use crate::inspection::mesh_table::MeshTable;
use crate::inspection::{Builder, Inspection};
use crate::mesh::Bounds;
use crate::model::Model;
use crate::progress::{Cancelled, Progress};
use crate::render::batches;

/// Up to this many triangles, findings come with the mesh, so that they do not flicker under a
/// slider.
const QUICK: usize = 30_000;

/// How long a frame waits for quick work, so that its result does not come a frame late.
const IN_THIS_FRAME: Duration = Duration::from_millis(12);

pub struct Session {
    pub title: String,
    pub path: Option<PathBuf>,
    pub api: Option<Api>,
    pub inspection: Arc<Inspection>,
    pub bounds: Bounds,
    /// With what has been worked out so far.
    pub table: Arc<MeshTable>,
    history: History,
    /// The document as it can be had again. None for one that exists only here.
    saved: Option<Document>,
    builder: Builder,
    /// Files that the builds under way read afresh. A newer build must too, as it starts from the
    /// same builder.
    rereading: Vec<PathBuf>,
    building: Worker<Result<(Builder, Inspection), Cancelled>>,
    analysing: Worker<()>,
    /// The costs and the seams, which wait until they are to be shown.
    measuring: Worker<()>,
    finding_seams: Worker<()>,
    has_begun_costs: bool,
    has_begun_seams: bool,
}

/// Does on a worker what the first picture would otherwise do on the window's thread.
pub fn warm(inspection: &Inspection) {
    for part in &inspection.parts {
        batches(part);
    }
    inspection.decode_textures();
    if inspection.totals().triangles <= QUICK {
        inspection.diagnose();
        for view in inspection.meshes() {
            view.index();
        }
    }
}

pub fn build(
    mut builder: Builder,
    document: &Document,
    api: Option<Api>,
    progress: &Progress,
) -> Result<(Builder, Inspection), Cancelled> {
    let inspection = builder.build(document, api, progress)?;
    warm(&inspection);
    Ok((builder, inspection))
}

impl Session {
    pub fn new(Model { opened, inspection, builder }: Model, waker: &Waker) -> Self {
        let is_pasted = opened.path.is_none()
            && opened.document.about.is_none()
            && opened.document.parts[0].source.exists_only_here();
        let mut session = Self {
            title: opened.title,
            path: opened.path,
            api: opened.view.api,
            inspection: Arc::default(),
            bounds: Bounds::EMPTY,
            saved: (!is_pasted).then(|| opened.document.clone()),
            history: History::new(opened.document),
            builder,
            rereading: Vec::new(),
            building: Worker::new(waker).with_patience(Duration::from_millis(300)),
            analysing: Worker::new(waker),
            table: Arc::default(),
            measuring: Worker::new(waker),
            finding_seams: Worker::new(waker),
            has_begun_costs: false,
            has_begun_seams: false,
        };
        session.show(inspection);
        session
    }

    pub fn document(&self) -> &Document {
        self.history.present()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved.as_ref() != Some(self.document())
    }

    pub fn mark_saved(&mut self, saved: Option<Document>) {
        self.saved = saved;
    }

    /// Whether what shows is what the document says, so that slots on screen are the document's.
    pub fn is_current(&self) -> bool {
        self.inspection.document == *self.document() && self.inspection.api == self.api
    }

    pub fn builder(&self) -> Builder {
        self.builder.clone()
    }

    /// What shows, for export.
    pub fn model(&self, view: View) -> Model {
        let document = self.inspection.document.clone();
        let opened = Opened {
            document,
            view,
            title: self.title.clone(),
            path: self.path.clone(),
            warnings: Vec::new(),
        };
        Model { opened, inspection: Inspection::clone(&self.inspection), builder: self.builder() }
    }

    pub fn change(&mut self, label: &str, document: Document, gesture: Gesture) {
        if document != *self.document() {
            self.history.record(label, document, gesture);
            self.rebuild(&[]);
        }
    }

    pub fn travel(&mut self, step: fn(&mut History)) {
        step(&mut self.history);
        self.rebuild(&[]);
    }

    /// Builds the document again, reading `changed` files afresh.
    pub fn rebuild(&mut self, changed: &[PathBuf]) {
        let mut builder = self.builder();
        let document = self.document().clone();
        let api = self.api;
        if !self.building.is_busy() {
            self.rereading.clear();
        }
        self.rereading.extend_from_slice(changed);
        for path in &self.rereading {
            builder.forget(path);
        }
        self.building.run(move |progress| build(builder, &document, api, progress));
    }

    /// Takes in finished work, and returns why a build could not replace the mesh on screen.
    pub fn poll(&mut self) -> Option<Error> {
        let mut refusal = None;
        for (builder, inspection) in self.building.poll_within(IN_THIS_FRAME).into_iter().flatten()
        {
            let is_new =
                |failure: &&Error| !self.inspection.problems().any(|known| known == *failure);
            refusal = inspection
                .parts
                .iter()
                // Refused code or a declaration shows as it stands, over its last good mesh.
                .filter(|part| part.refused.is_none() && part.dump.is_none())
                .filter_map(|part| part.failure.as_ref())
                .find(is_new)
                .cloned();
            if refusal.is_none() {
                self.builder = builder;
                self.show(inspection);
            }
        }
        if !self.building.is_busy() && !self.is_current() && !self.has_unrun_text() {
            self.history.retract(self.inspection.document.clone());
            self.api = self.inspection.api;
        }
        self.finding_seams.poll();
        if self.analysing.poll().len() + self.measuring.poll_within(IN_THIS_FRAME).len() > 0 {
            self.table = MeshTable::new(&self.inspection, &[]).into();
        }
        refusal
    }

    /// Whether the user has typed since the last build. Cancelling its run must not lose that.
    fn has_unrun_text(&self) -> bool {
        let mut parts = self.document().parts.iter().zip(&self.inspection.document.parts);
        parts.any(|(now, shown)| match (now.source.code(), shown.source.code()) {
            (Some(now), Some(shown)) => now.text.is_some() && now.text != shown.text,
            _ => false,
        })
    }

    fn show(&mut self, inspection: Inspection) {
        self.bounds = inspection.bounds();
        self.table = MeshTable::new(&inspection, &[]).into();
        self.inspection = Arc::new(inspection);
        (self.has_begun_costs, self.has_begun_seams) = (false, false);
        self.measuring.cancel();
        self.finding_seams.cancel();
        self.analyse();
    }

    pub fn measure(&mut self) {
        let inspection = self.inspection.clone();
        self.has_begun_costs = true;
        self.measuring.run(move |progress| _ = in_background(|| inspection.measure(progress)));
    }

    /// Begins what is wanted, once for each inspection, so that cancelling it lasts.
    pub fn provide(&mut self, wants_costs: bool, wants_seams: bool) {
        if wants_costs && !self.has_begun_costs {
            self.measure();
        }
        self.has_begun_seams &= wants_seams;
        if wants_seams && !std::mem::replace(&mut self.has_begun_seams, true) {
            let inspection = self.inspection.clone();
            self.finding_seams.run(move |progress| {
                let mut views = inspection.meshes();
                _ = views.try_for_each(|view| {
                    progress.begin("Finding seams").map(|()| _ = view.seams())
                });
            });
            self.finding_seams.poll_within(IN_THIS_FRAME);
        }
    }

    pub fn has_seams(&self) -> bool {
        self.inspection.meshes().all(|view| view.has_found_seams())
    }

    pub fn is_measuring(&self) -> bool {
        self.measuring.is_busy() || !self.has_begun_costs
    }

    /// Builds the picking structures and findings that are still missing.
    pub fn analyse(&mut self) {
        let views =
            Vec::from_iter(self.inspection.meshes().filter(|view| !view.is_analysed()).cloned());
        if views.is_empty() {
            return self.analysing.cancel();
        }
        self.analysing.stream(move |progress, emit| {
            _ = progress.begin("Indexing");
            views.par_iter().filter(|_| progress.check().is_ok()).for_each(|view| view.index());
            emit(());
            _ = progress.begin("Diagnosing");
            _ = views.par_iter().try_for_each(|view| view.diagnose(progress).map(drop));
            emit(());
            _ = progress.begin("Trying changes to the code");
            _ = views.iter().try_for_each(|view| view.advise(progress).map(drop));
        });
    }

    pub fn is_busy(&self) -> bool {
        self.building.is_busy() || self.analysing.is_busy()
    }

    pub fn status(&self) -> Option<String> {
        let derived = [&self.analysing, &self.measuring, &self.finding_seams];
        self.building.status().or_else(|| derived.into_iter().find_map(Worker::status))
    }

    pub fn cancel(&mut self) {
        if self.building.is_busy() {
            return self.building.cancel();
        }
        for worker in [&mut self.analysing, &mut self.measuring, &mut self.finding_seams] {
            worker.cancel();
        }
    }
}
