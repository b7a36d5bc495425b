//! Opening, saving and exporting, all off the window's thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::app::App;
use super::banner::Topic;
use super::dialogs::{Dialog, Purpose, ReadyExport};
use super::follow::Follower;
use super::recovery::Recovery;
use super::selection::Selection;
use super::session::{Session, warm};
use super::state::{Action, Stepping, Successor};
use super::worker::{Waker, Worker};
use crate::document::{Document, Opened, Skin, Source};
use crate::formats::raw::{RawDump, described};
use crate::formats::{Format, file, table};
use crate::layout::compare::csv_rows;
use crate::model::{Error, Model};
use crate::progress::Progress;
use crate::words::printable;

enum Written {
    Document { document: Document, path: PathBuf, then: Option<Successor> },
    Other(PathBuf),
}

type Write = Box<dyn FnOnce() -> Result<Written, Error> + Send>;

pub struct Files {
    opening: Worker<Result<(Model, Successor), Error>>,
    writing: Worker<Result<Written, Error>>,
    /// Every write is made, so they queue here and not in the worker.
    queue: VecDeque<Write>,
    follower: Follower,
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

fn open(successor: &Successor, progress: &Progress) -> Result<Model, Error> {
    progress.begin("Opening").map_err(Error::from)?;
    let opened = match successor {
        Successor::Source(source) => Opened::parse(source).map_err(Error::from)?,
        Successor::Recovered(folder) => Recovery::open(folder).map_err(Error::from)?,
        Successor::Made(opened) => Opened::clone(opened),
        Successor::Quit => return Err(Error::from("there is nothing to open")),
    };
    Model::build(opened, None, progress).inspect(|model| warm(&model.inspection))
}

fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

impl App {
    pub fn open(&mut self, successor: Successor) {
        match successor {
            // Bytes with no description need the user's.
            Successor::Source(path)
                if Format::of(&path) == Some(Format::Raw) && path.is_file() && !described::beside(&path).exists() =>
            {
                self.dialog = Some(Dialog::raw(RawDump { vertices: Some(path), ..RawDump::default() }, &self.waker));
            }
            _ if self.state.session.is_unsaved() => self.dialog = Some(Dialog::Unsaved(successor)),
            _ => self.replace(successor),
        }
    }

    pub fn replace(&mut self, successor: Successor) {
        match successor {
            Successor::Quit => self.is_quitting = true,
            _ => self.files.opening.run(move |progress| open(&successor, progress).map(|model| (model, successor))),
        }
    }

    pub fn adopt(&mut self, model: Model) {
        let (state, view) = (&mut self.state, model.opened.view);
        state.banners.retain(|banner| banner.topic == Topic::Recovery);
        model
            .opened
            .document
            .about
            .clone()
            .into_iter()
            .for_each(|about| state.announce(Topic::About, about, Vec::new()));
        let problems = model.inspection.problems().chain(model.inspection.decode_textures());
        let warnings = Vec::from_iter(model.opened.warnings.iter().chain(problems).take(4).cloned());
        if !warnings.is_empty() {
            state.announce(Topic::Opening, warnings.join("\n"), Vec::new());
        }
        state.session = Session::new(model, &self.waker);
        state.selection = Selection { revision: state.selection.revision + 1, ..Selection::default() };
        (state.hover, state.stepping, state.seconds, state.look.animated) = (None, Stepping::Off, 0.0, true);
        state.look.style.adopt(&view);
        state.look.camera = view.camera.unwrap_or_else(|| state.session.inspection.framing(state.look.aspect));
        state.message.clear();
        self.needs_framing = view.camera.is_none();
        self.panel.welcome(&self.waker.ctx, state);
    }

    pub fn offer_recovery(&mut self) {
        if let Some((folder, title)) = self.files.recovery_root.as_deref().and_then(Recovery::abandoned) {
            let answers = vec![
                ("Restore", Action::Open(Successor::Recovered(folder.clone()))),
                ("Discard", Action::Discard(folder)),
            ];
            self.state.announce(
                Topic::Recovery,
                format!("stripscope ended with unsaved work on {}.", printable(&title)),
                answers,
            );
        }
    }

    pub fn save(&mut self, path: Option<PathBuf>, then: Option<Successor>) {
        let Some(path) = path else { return self.apply(Action::Ask(Purpose::Save(then))) };
        let (document, view) = (self.state.session.document().clone(), self.state.stored_view());
        self.files.queue.push_back(Box::new(move || {
            document.save(&view, &path).map_err(|error| Error::at(&path, error))?;
            Ok(Written::Document { document, path, then })
        }));
    }

    fn write(&mut self, path: PathBuf, write: impl FnOnce(&Path) -> std::io::Result<()> + Send + 'static) {
        if self.state.session.inspection.reads(&path) {
            return self
                .state
                .fail(Error::at(&path, "the mesh is read from this file, so it is not replaced; choose another name"));
        }
        self.files.queue.push_back(Box::new(move || {
            write(&path).map_err(|error| Error::at(&path, error)).map(|()| Written::Other(path))
        }));
    }

    pub fn export(&mut self, ReadyExport { export, path }: ReadyExport) {
        self.files
            .queue
            .push_back(Box::new(move || export.write(&path).map_err(Error::from).map(|()| Written::Other(path))));
    }

    /// Uses a path that a file dialog has returned.
    pub fn chose(&mut self, purpose: Purpose, path: PathBuf) {
        let state = &mut self.state;
        match purpose {
            Purpose::Open => self.open(Successor::Source(path)),
            Purpose::Save(then) => self.save(Some(path), then),
            Purpose::AddPart => match Source::parse(&path) {
                Ok(source) => self.apply(Action::AddPart(source)),
                Err(cause) => state.fail(cause),
            },
            Purpose::Texture => {
                let action = state.changing("Texture", |part| part.skin = Skin::File(path));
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
                self.write(path, move |path| file::replace(path, |out| target.table(kind, &view).write_csv(out)));
            }
            Purpose::Comparison => {
                let rows = state.comparison.rows.clone();
                self.write(path, move |path| file::replace(path, |out| table::write(out, csv_rows(&rows))));
            }
            Purpose::Picture => match self.viewport.picture() {
                Some(picture) => self.write(path, move |path| file::replace_with_png(path, &picture)),
                None => state.fail("The viewport has no picture to export."),
            },
            Purpose::Field(field) => self.dialog.iter_mut().for_each(|dialog| dialog.fill(field, &path)),
        }
    }

    pub fn reload(&mut self, files: &[PathBuf], keep_edits: bool) {
        let (session, gesture) = (&mut self.state.session, self.gesture);
        let mut document = session.document().clone();
        let users = document
            .parts
            .iter_mut()
            .zip(&session.inspection.parts)
            .filter(|(_, built)| built.files.iter().any(|file| files.contains(file)));
        users.filter(|_| !keep_edits).for_each(|(part, _)| part.changes.clear());
        session.change("Drop edits", document, gesture);
        session.rebuild(files);
        [Topic::Failure, Topic::ChangedFile].into_iter().for_each(|topic| self.state.withdraw(topic));
        self.state.message = files.first().map(|file| format!("Reloaded {}.", name_of(file))).unwrap_or_default();
    }

    fn follow_files(&mut self) {
        let inspection = self.state.session.inspection.clone();
        let skins = inspection
            .document
            .parts
            .iter()
            .filter_map(|part| if let Skin::File(path) = &part.skin { Some(path) } else { None });
        let files = self
            .files
            .follower
            .changes(inspection.parts.iter().flat_map(|part| &part.files).chain(skins).cloned().collect());
        let mut users =
            inspection.numbered_parts().filter(|(.., built)| built.files.iter().any(|file| files.contains(file)));
        if users.any(|(_, part, _)| !part.changes.is_empty()) {
            let text = format!("{} has changed on disk, and you have edited its mesh.", name_of(&files[0]));
            let reload = |keep_edits| Action::Reload { files: files.clone(), keep_edits };
            self.state.announce(
                Topic::ChangedFile,
                text,
                vec![("Reload with my edits", reload(true)), ("Reload without", reload(false))],
            );
        } else if !files.is_empty() {
            self.reload(&files, true);
        }
    }

    pub fn poll_files(&mut self, is_dragging: bool) {
        match self.files.opening.poll().pop() {
            Some(Ok((model, successor))) => {
                self.adopt(model);
                match successor {
                    Successor::Source(path) => self.state.settings.remember(&path),
                    Successor::Recovered(folder) => {
                        self.state.session.mark_saved(None);
                        self.state.session.path.take_if(|path| path.starts_with(&folder));
                        self.files.adopted = Some(folder);
                    }
                    _ => {}
                }
            }
            Some(Err(error)) => self.state.fail(error),
            None => {}
        }
        for written in self.files.writing.poll() {
            self.wrote(written);
        }
        if let Some(write) = self.files.queue.pop_front_if(|_| !self.files.writing.is_busy()) {
            self.files.writing.run(|progress| progress.begin("Writing").map_err(Error::from).and_then(|()| write()));
        }
        self.follow_files();
        if !is_dragging && let Some(error) = self.files.recovery.keep(&self.state.session, self.state.stored_view()) {
            self.state.message = format!("Unsaved work cannot be kept against a crash: {error}");
            self.files.adopted = None;
        }
        if let Some(folder) = self.files.adopted.take_if(|_| !is_dragging && self.files.recovery.is_settled()) {
            self.apply(Action::Discard(folder));
        }
    }

    fn wrote(&mut self, written: Result<Written, Error>) {
        match written {
            Ok(Written::Document { document, path, then }) => {
                self.state.message = format!("Saved {}.", name_of(&path));
                self.state.settings.remember(&path);
                self.state.session.mark_saved(Some(document));
                (self.state.session.title, self.state.session.path) = (name_of(&path), Some(path));
                then.into_iter().for_each(|successor| self.replace(successor));
            }
            Ok(Written::Other(path)) => {
                self.state.message = format!("Wrote {}.", printable(&path.display().to_string()))
            }
            Err(error) => {
                self.is_quitting = false;
                self.state.fail(error);
            }
        }
    }
}
