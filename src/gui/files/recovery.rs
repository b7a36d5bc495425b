//! A copy of unsaved work on disk, to be offered back after a crash.
//!
//! Each window has a folder of its own and holds a lock in it. A folder that nobody has locked was
//! left by a crash.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::document::{Document, Opened, View, stored};
use crate::error::Error;
use crate::formats::{file, json, output};
use crate::gui::session::Session;
use crate::gui::worker::{Waker, Worker};

const LOCK: &str = "lock";
const WORK: &str = "work.stripscope";
const ORIGIN: &str = "origin.json";

/// What the work was called, and where it would have been saved.
#[derive(Default, Serialize, Deserialize)]
struct Origin {
    title: String,
    path: Option<PathBuf>,
}

impl Origin {
    fn read(folder: &Path) -> Self {
        file::read(&folder.join(ORIGIN))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }
}

pub struct Recovery {
    /// The lock comes first, so that it is released before the folder is removed.
    own: Option<(File, Arc<Path>)>,
    kept: Option<Document>,
    worker: Worker<Result<(), Error>>,
}

impl Recovery {
    pub fn new(root: Option<&Path>, waker: &Waker) -> Self {
        let claim = |root: &Path| -> io::Result<_> {
            std::fs::create_dir_all(root)?;
            let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
            let lock = File::create(folder.join(LOCK))?;
            lock.lock().map(|()| (lock, folder.into()))
        };
        Self { own: root.and_then(|root| claim(root).ok()), kept: None, worker: Worker::new(waker) }
    }

    /// The newest folder with work that a crash left behind, and that work's title.
    pub fn abandoned(root: &Path) -> Option<(PathBuf, String)> {
        let folders = std::fs::read_dir(root).ok()?.flatten().map(|entry| entry.path());
        let unlocked = folders.filter(|folder| {
            File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        });
        let (with_work, empty): (Vec<PathBuf>, _) =
            unlocked.partition(|folder| folder.join(WORK).is_file());
        for folder in &empty {
            Self::discard(folder);
        }
        let newest = with_work.into_iter().max_by_key(|folder| {
            folder.join(WORK).metadata().and_then(|file| file.modified()).ok()
        })?;
        Some((newest.clone(), Origin::read(&newest).title))
    }

    pub fn open(folder: &Path) -> Result<Opened, Error> {
        let Origin { title, path } = Origin::read(folder);
        let mut opened = stored::read(&folder.join(WORK))?;
        opened.title = title;
        // Until it is built it stays a document, which opens even if some of its files are gone.
        opened.path = path.or(opened.path);
        Ok(opened)
    }

    pub fn discard(folder: &Path) {
        _ = std::fs::remove_dir_all(folder);
    }

    /// Brings the copy up to date, and returns why it could not be written.
    pub fn keep(&mut self, session: &Session, view: View) -> Option<Error> {
        let wanted = session.is_unsaved().then(|| session.document());
        if let Some((_, folder)) = self.own.as_ref().filter(|_| wanted != self.kept.as_ref()) {
            self.kept = wanted.cloned();
            let (folder, document) = (folder.clone(), self.kept.clone());
            let inputs = Vec::from_iter(session.inspection.inputs().cloned());
            let origin = Origin {
                title: session.title.clone(),
                path: session.path.as_ref().and_then(|path| std::path::absolute(path).ok()),
            };
            self.worker.run(move |_| {
                let Some(document) = document else {
                    // There may never have been one.
                    _ = std::fs::remove_file(folder.join(WORK));
                    return Ok(());
                };
                output::replace(&folder.join(ORIGIN), |out| json::write(out, &origin))?;
                stored::write(&document, &view, &inputs, &folder.join(WORK))
            });
        }
        self.worker.poll().pop()?.err()
    }

    /// Whether the copy on disk is the last one asked for.
    pub fn is_settled(&self) -> bool {
        !self.worker.is_busy()
    }

    /// The window closes by the user's wish.
    pub fn end(&mut self) {
        self.worker.cancel();
        if let Some(folder) = self.own.take().map(|own| own.1) {
            Self::discard(&folder);
        }
    }
}
