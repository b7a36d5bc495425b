//! Opening, saving and exporting, all off the window's thread.

mod follow;
mod opening;
mod recovery;
mod several;
mod writing;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use self::follow::Follower;
use self::opening::is_undescribed;
use self::writing::{Write, Written};
use crate::document::{Source, TextureChoice};
use crate::error::Error;
use crate::formats::raw::RawDump;
use crate::formats::{output, table};
use crate::gui::app::App;
use crate::gui::dialogs::{Dialog, Purpose};
use crate::gui::state::{Action, Successor};
use crate::gui::versions::Baseline;
use crate::gui::worker::{Waker, Worker};
use crate::inspection::mesh_table::MeshTable;
use crate::layout::compare::csv_rows;
use crate::model::Model;
use crate::progress::Progress;

pub use self::recovery::Recovery;

pub struct Files {
    opening: Worker<(Result<Model, Error>, Successor)>,
    writing: Worker<Result<Written, Error>>,
    /// Every write is made, so they queue here and not in the worker.
    queue: VecDeque<Write>,
    follower: Follower,
    /// The file that the user's own program is to write.
    awaited: Option<PathBuf>,
    pub recovery: Recovery,
    recovery_root: Option<PathBuf>,
    /// A crash's folder, which goes once this window has its own copy of the work.
    adopted: Option<PathBuf>,
}

impl Files {
    pub fn new(storage: Option<&Path>, waker: &Waker) -> Self {
        let recovery_root = storage.map(|storage| storage.join("recovery"));
        Self {
            opening: Worker::new(waker),
            writing: Worker::new(waker),
            queue: VecDeque::new(),
            follower: Follower::new(waker.ctx.clone()),
            awaited: None,
            recovery: Recovery::new(recovery_root.as_deref(), waker),
            recovery_root,
            adopted: None,
        }
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_busy()
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_busy() || !self.queue.is_empty()
    }

    pub fn status(&self) -> Option<String> {
        self.opening.status().or_else(|| self.writing.status())
    }

    pub fn cancel(&mut self) {
        self.opening.cancel();
    }
}

impl App {
    /// Uses a path that a file dialog has returned.
    pub fn chose(&mut self, purpose: Purpose, path: PathBuf) {
        let state = &mut self.state;
        match purpose {
            Purpose::Open => self.open(Successor::Source(path)),
            Purpose::Save(then) => self.save(Some(path), then),
            Purpose::OpenDump => self.open(Successor::Dump { path, scans: false }),
            Purpose::DumpFile(buffer) => self.start_buffer(buffer, &path),
            Purpose::AddPart if is_undescribed(&path) => {
                self.add_dumps(vec![RawDump::of_unknown(&path)])
            }
            Purpose::AddPart => match Source::parse(&path) {
                Ok(source) => self.apply(Action::AddPart(source)),
                Err(cause) => state.fail(cause),
            },
            Purpose::Texture => {
                let action =
                    state.changing("Texture", |part| part.texture = TextureChoice::File(path));
                self.apply(action);
            }
            Purpose::Heightmap => {
                let action = state.changing("Heightmap", |part| {
                    if let Source::Shape(shape) = &mut part.source {
                        shape.set_heightmap_file(path);
                    }
                });
                self.needs_framing = true;
                self.apply(action);
            }
            Purpose::Table(kind) => {
                let (Some(view), target) = (state.view().cloned(), state.target()) else { return };
                self.write(path, move |path| {
                    output::replace(path, |out| target.table(kind, &view).write_csv(out))
                });
            }
            Purpose::Diff => state.diff_against(Baseline::file(path)),
            Purpose::Meshes => {
                let inspection = state.session.inspection.clone();
                self.write(path, move |path| {
                    inspection.diagnose();
                    inspection.measure(&Progress::default())?;
                    output::replace(path, |out| MeshTable::new(&inspection, &[]).write_csv(out))
                });
            }
            Purpose::Comparison => {
                let rows = state.comparison.rows.clone();
                self.write(path, move |path| {
                    output::replace(path, |out| table::write(out, csv_rows(&rows)))
                });
            }
            Purpose::Picture => match self.viewport.picture() {
                Some(picture) => {
                    self.write(path, move |path| output::replace_with_png(path, &picture))
                }
                None => state.fail("The viewport has no picture to export."),
            },
            Purpose::Export(_) => {
                if let Some(Dialog::Export(dialog)) = &mut self.dialog {
                    dialog.fill(&path);
                }
            }
        }
    }

    pub fn poll_files(&mut self, is_dragging: bool) {
        self.poll_opening();
        self.poll_writing();
        self.follow_files();
        if !is_dragging
            && let Some(error) =
                self.files.recovery.keep(&self.state.session, self.state.stored_view())
        {
            self.state.message = format!("Unsaved work cannot be kept against a crash: {error}");
            self.files.adopted = None;
        }
        if let Some(folder) =
            self.files.adopted.take_if(|_| !is_dragging && self.files.recovery.is_settled())
        {
            self.apply(Action::Discard(folder));
        }
    }
}
