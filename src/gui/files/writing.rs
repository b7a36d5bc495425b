//! Saving and exporting, one file after another.

use std::path::{Path, PathBuf};

use crate::document::{Document, Source, stored};
use crate::error::{Error, ErrorKind};
use crate::gui::app::App;
use crate::gui::banner::Topic;
use crate::gui::dialogs::{Purpose, ReadyExport};
use crate::gui::dock::Tab;
use crate::gui::state::{Action, Successor};
use crate::words::{file_name, full_path};

pub enum Written {
    Document {
        document: Document,
        path: PathBuf,
        then: Option<Successor>,
    },
    /// A mesh file that can be compared with the file that it was made from.
    Comparable(PathBuf),
    Other(PathBuf),
}

pub type Write = Box<dyn FnOnce() -> Result<Written, Error> + Send>;

impl App {
    pub fn save(&mut self, path: Option<PathBuf>, then: Option<Successor>) {
        let Some(path) = path else { return self.apply(Action::Ask(Purpose::Save(then))) };
        let document = self.state.session.document().clone();
        let view = self.state.stored_view();
        let inputs = Vec::from_iter(self.state.session.inspection.inputs().cloned());
        let whole = self.state.session.inspection.holding_frames(document.clone());
        self.files.queue.push_back(Box::new(move || {
            stored::write(&whole, &view, &inputs, &path)?;
            Ok(Written::Document { document, path, then })
        }));
    }

    pub(super) fn write(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<(), Error> + Send + 'static,
    ) {
        if self.state.session.inspection.reads(&path) {
            let cause =
                "the mesh is read from this file, so it is not replaced; choose another name";
            return self.state.fail(Error::new(ErrorKind::ReplacesSource, cause).in_file(&path));
        }
        self.files.queue.push_back(Box::new(move || write(&path).map(|()| Written::Other(path))));
    }

    /// Once the file has the text, the part follows it again.
    pub fn write_code(&mut self) {
        let Some(code) = self.state.code().cloned() else { return };
        self.files.queue.push_back(Box::new(move || code.write_back().map(Written::Other)));
    }

    pub fn export(&mut self, ReadyExport { export, path, habits }: ReadyExport) {
        // The file will be read again, and then has a previous version to answer for.
        let replaces_source = self.state.session.inspection.reads(&path);
        if replaces_source {
            self.state.tab = Tab::Diff;
            self.state.versions.set_baseline(None, &self.state.session);
        }
        let is_comparable = !replaces_source
            && !habits.format.is_source_code()
            && matches!(self.state.part().source, Source::File(_));
        let written = if is_comparable { Written::Comparable } else { Written::Other };
        self.state.last_export = Some(habits);
        self.files.queue.push_back(Box::new(move || export.write(&path).map(|()| written(path))));
    }

    pub(super) fn poll_writing(&mut self) {
        for written in self.files.writing.poll() {
            self.wrote(written);
        }
        if let Some(write) = self.files.queue.pop_front_if(|_| !self.files.writing.is_busy()) {
            self.files.writing.run(|progress| {
                progress.begin("Writing").map_err(Error::from).and_then(|()| write())
            });
        }
    }

    fn wrote(&mut self, written: Result<Written, Error>) {
        match written {
            Ok(Written::Document { document, path, then }) => {
                self.state.message = format!("Saved {}.", file_name(&path));
                self.state.settings.remember(&path);
                self.state.session.mark_saved(Some(document));
                self.state.session.title = file_name(&path);
                self.state.session.path = Some(path);
                if let Some(successor) = then {
                    self.replace(successor);
                }
            }
            Ok(Written::Comparable(path)) => {
                self.state.message = format!("Wrote {}.", full_path(&path));
                let text = format!("Wrote {}.", file_name(&path));
                let answers = vec![("Diff it against the source", Action::DiffExport(path))];
                self.state.announce(Topic::Exported, text, answers);
            }
            Ok(Written::Other(path)) => self.state.message = format!("Wrote {}.", full_path(&path)),
            Err(error) => {
                self.is_quitting = false;
                self.state.fail(error);
            }
        }
    }
}
