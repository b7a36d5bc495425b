//! A scan of a dump's files, and the mesh that each of its readings gives.

use std::path::PathBuf;
use std::sync::Arc;

use super::session::build;
use super::worker::{Waker, Worker, in_background};
use crate::document::{Opened, Source};
use crate::error::Error;
use crate::formats::raw::RawDump;
use crate::inspection::{Builder, Inspection};
use crate::scan::{Scan, scan};

/// What the worker finds, in this order.
enum Found {
    Scan(Result<Scan, Error>),
    Mesh(Arc<Inspection>),
}

pub struct Scanning {
    /// The dump whose files were scanned last.
    pub subject: Option<RawDump>,
    /// None while it runs, and if it was cancelled.
    pub outcome: Option<Result<Scan, Error>>,
    /// Of the readings, as far as they have been built.
    pub meshes: Vec<Arc<Inspection>>,
    worker: Worker<Found>,
}

impl Scanning {
    pub fn new(waker: &Waker) -> Self {
        Self { subject: None, outcome: None, meshes: Vec::new(), worker: Worker::new(waker) }
    }

    /// `builder` has read the dump, so it need not sum the files again.
    pub fn start(&mut self, dump: RawDump, mut builder: Builder) {
        let paths = Vec::from_iter(dump.paths().into_iter().map(PathBuf::from));
        (self.subject, self.outcome, self.meshes) = (Some(dump), None, Vec::new());
        self.worker.stream(move |progress, emit| {
            let outcome = in_background(|| scan(&paths, progress));
            emit(Found::Scan(outcome.clone()));
            for reading in outcome.into_iter().flat_map(|scan| scan.readings) {
                let document = Opened::of(Source::Raw(reading.dump)).document;
                let Ok(built) = build(builder, &document, None, progress) else { return };
                builder = built.0;
                emit(Found::Mesh(Arc::new(built.1)));
            }
        });
    }

    /// Returns the best reading, once, when the scan ends.
    pub fn poll(&mut self) -> Option<RawDump> {
        let mut best = None;
        for found in self.worker.poll() {
            match found {
                Found::Scan(outcome) => {
                    let readings = outcome.iter().flat_map(|scan| &scan.readings);
                    best = readings.map(|reading| reading.dump.clone()).next();
                    self.outcome = Some(outcome);
                }
                Found::Mesh(mesh) => self.meshes.push(mesh),
            }
        }
        best
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn status(&self) -> Option<String> {
        self.worker.status()
    }

    pub fn cancel(&mut self) {
        self.worker.cancel();
    }
}
