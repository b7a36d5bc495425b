//! Replacing the open document, and reading its files again.

use std::path::{Path, PathBuf};

use super::recovery::Recovery;
use crate::document::{Camera, CodeSource, Opened, Source};
use crate::error::Error;
use crate::formats::raw::{RawDump, described};
use crate::formats::{Format, extension};
use crate::gui::app::App;
use crate::gui::banner::Topic;
use crate::gui::dialogs::{Dialog, Purpose};
use crate::gui::scanning::Scanning;
use crate::gui::selection::Selection;
use crate::gui::session::{Session, warm};
use crate::gui::state::{Action, Stepping, Successor};
use crate::gui::versions::Versions;
use crate::model::{Model, understand};
use crate::progress::Progress;
use crate::words::{counted, file_name, full_path, printable};

/// Lines of a banner that leave room for the mesh.
const MOST_WARNINGS: usize = 5;

fn open(successor: &Successor, progress: &Progress) -> Result<Model, Error> {
    progress.begin("Opening")?;
    let opened = match successor {
        Successor::Source(source) => understand(source)?,
        Successor::Sources(paths) => {
            return super::several::open(paths, progress).inspect(|model| warm(&model.inspection));
        }
        Successor::Recovered(folder) => Recovery::open(folder)?,
        Successor::Made(opened) => Opened::clone(opened),
        Successor::Dump { path, .. } => Opened::of(Source::Raw(RawDump::of_unknown(path))),
        Successor::Quit => return Err(Error::invalid("there is nothing to open")),
    };
    // Code that is refused opens too, so that it can be mended here.
    Model::build_despite(|part| part.refused.is_some(), opened, None, progress)
        .inspect(|model| warm(&model.inspection))
}

/// Whether neither a file's extension nor a description beside it says what it holds.
pub fn is_undescribed(path: &Path) -> bool {
    let is_known = match Format::of(path) {
        Some(Format::Raw) => described::sidecar_of(path).exists(),
        _ => Purpose::Open.extensions().contains(&extension(path).as_str()),
    };
    path.is_file() && !is_known
}

fn offer_as_dump(path: &Path) -> (&'static str, Action) {
    ("Open as a dump", Action::Open(Successor::Dump { path: path.into(), scans: false }))
}

impl App {
    pub fn open(&mut self, successor: Successor) {
        match successor {
            Successor::Source(path) if is_undescribed(&path) => self.open_undescribed(path),
            successor if self.state.session.is_unsaved() => {
                self.dialog = Some(Dialog::Unsaved(successor))
            }
            successor => self.replace(successor),
        }
    }

    pub fn open_all(&mut self, paths: Vec<PathBuf>) {
        match &paths[..] {
            [] => {}
            // A PNG may be a heightmap, but a JPEG can only be meant as a texture.
            [only] if matches!(extension(only).as_str(), "jpg" | "jpeg") => {
                self.chose(Purpose::Texture, only.clone())
            }
            [only] => self.open(Successor::Source(only.clone())),
            _ => self.open(Successor::Sources(paths)),
        }
    }

    /// A file whose extension says that it is a dump opens as one. Of any other, the user decides.
    fn open_undescribed(&mut self, path: PathBuf) {
        if Format::of(&path) == Some(Format::Raw) {
            return self.open(Successor::Dump { path, scans: false });
        }
        let text = format!("{} is in no format that stripscope knows.", file_name(&path));
        let scan = Action::Open(Successor::Dump { path: path.clone(), scans: true });
        let answers = vec![("Scan it for meshes", scan), offer_as_dump(&path)];
        self.state.announce(Topic::Opening, text, answers);
    }

    pub fn replace(&mut self, successor: Successor) {
        match successor {
            Successor::Quit => self.is_quitting = true,
            _ => self.files.opening.run(move |progress| (open(&successor, progress), successor)),
        }
    }

    pub fn adopt(&mut self, model: Model) {
        let (state, view) = (&mut self.state, model.opened.view);
        state.banners.retain(|banner| matches!(banner.topic, Topic::Recovery | Topic::AwaitedFile));
        if let Some(about) = model.opened.document.about.clone() {
            state.announce(Topic::About, about, Vec::new());
        }
        let undecodable = model.inspection.decode_textures().into_iter().map(Error::to_string);
        // The Code tab has these.
        let refused = model.inspection.parts.iter().filter(|part| part.refused.is_some());
        let refusals = Vec::from_iter(refused.flat_map(|part| &part.failure).map(Error::to_string));
        let warnings = model.warnings().into_iter().filter(|warning| !refusals.contains(warning));
        let mut warnings = Vec::from_iter(warnings.chain(undecodable));
        if warnings.len() > MOST_WARNINGS {
            let rest = warnings.split_off(MOST_WARNINGS - 1);
            warnings.push(format!("There are {}.", counted(rest.len(), "more such warning")));
        }
        if !warnings.is_empty() {
            state.announce(Topic::Opening, warnings.join("\n"), Vec::new());
        }
        state.session = Session::new(model, &self.waker);
        state.selection =
            Selection { revision: state.selection.revision + 1, ..Selection::default() };
        state.hover = None;
        state.visibility = Default::default();
        state.versions = Versions::new(&self.waker);
        state.scanning = Scanning::new(&self.waker);
        state.enlarged = None;
        state.tab = state.tab.welcoming(state);
        state.settle();
        state.stepping = Stepping::Off;
        state.seconds = 0.0;
        state.look.animated = true;
        state.look.style.adopt(&view, &state.session.inspection);
        // A stored camera may have been for any of a capture's draws.
        let is_capture = state.session.inspection.has_capture();
        let camera = view.camera.filter(|_| !is_capture);
        state.look.camera =
            camera.unwrap_or_else(|| Camera::framing(&state.shown.inspection, state.look.aspect));
        state.message.clear();
        self.needs_framing = camera.is_none();
        self.awaits_worst = is_capture.then_some(state.selection.revision);
        self.panel.welcome(&self.waker.ctx, state);
        self.dock.welcome(&self.waker.ctx, state);
        if let Some(line) = state.refusal().and_then(|refusal| refusal.line) {
            self.dock.code.scroll_to(line);
        }
    }

    pub fn offer_recovery(&mut self) {
        if let Some((folder, title)) =
            self.files.recovery_root.as_deref().and_then(Recovery::abandoned)
        {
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

    pub fn reload(&mut self, files: &[PathBuf], keep_edits: bool) {
        let (session, gesture) = (&mut self.state.session, self.gesture);
        let mut document = session.document().clone();
        let users = document
            .parts
            .iter_mut()
            .zip(&session.inspection.parts)
            .filter(|(_, built)| files.iter().any(|file| built.inputs.contains(file)));
        if !keep_edits {
            for (part, _) in users {
                part.changes.clear();
                if let Source::Code(code) = &mut part.source {
                    code.text.take_if(|_| code.path.is_some());
                }
            }
        }
        session.change("Drop edits", document, gesture);
        session.rebuild(files);
        for topic in [Topic::Failure, Topic::ChangedFile] {
            self.state.withdraw(topic);
        }
        self.state.message =
            files.first().map(|file| format!("Reloaded {}.", file_name(file))).unwrap_or_default();
    }

    pub fn await_file(&mut self, path: Option<PathBuf>) {
        self.state.withdraw(Topic::AwaitedFile);
        if let Some(path) = &path {
            let text = format!("{} opens as soon as your program writes it.", full_path(path));
            self.state.announce(
                Topic::AwaitedFile,
                text,
                vec![("Stop waiting", Action::Await(None))],
            );
        }
        self.files.awaited = path;
    }

    pub(super) fn follow_files(&mut self) {
        let inspection = self.state.session.inspection.clone();
        let inputs = inspection.inputs().map(|input| input.path.clone());
        let mut files =
            self.files.follower.changes(inputs.chain(self.files.awaited.clone()).collect());
        if let Some(awaited) = self.files.awaited.take_if(|path| files.contains(path)) {
            self.await_file(None);
            files.retain(|file| *file != awaited);
            self.open(Successor::Source(awaited));
        }
        let users = inspection
            .numbered_parts()
            .filter(|(.., built)| files.iter().any(|file| built.inputs.contains(file)));
        let users = Vec::from_iter(users.map(|(_, part, _)| part));
        // The user may have made the same change in their own editor.
        let differs = |code: &CodeSource| code.is_edited() && code.file_text().ok() != code.text;
        let reload = |keep_edits| Action::Reload { files: files.clone(), keep_edits };
        let (edited, answers) = if users.iter().any(|part| part.source.code().is_some_and(differs))
        {
            ("its code here", vec![("Keep mine", reload(true)), ("Take the file's", reload(false))])
        } else if users.iter().any(|part| !part.changes.is_empty()) {
            (
                "its mesh",
                vec![("Reload with my edits", reload(true)), ("Reload without", reload(false))],
            )
        } else if users.is_empty() {
            return;
        } else {
            let was_edited =
                users.iter().any(|part| part.source.code().is_some_and(CodeSource::is_edited));
            self.reload(&files, false);
            if was_edited {
                self.state.message = format!("{} now has your change.", file_name(&files[0]));
            }
            return;
        };
        let text =
            format!("{} has changed on disk, and you have edited {edited}.", file_name(&files[0]));
        self.state.announce(Topic::ChangedFile, text, answers);
    }

    pub(super) fn poll_opening(&mut self) {
        match self.files.opening.poll().pop() {
            Some((Ok(model), successor)) => {
                self.adopt(model);
                match successor {
                    Successor::Source(path) => self.state.settings.remember(&path),
                    Successor::Recovered(folder) => {
                        self.state.session.mark_saved(None);
                        self.state.session.path.take_if(|path| path.starts_with(&folder));
                        self.files.adopted = Some(folder);
                    }
                    Successor::Dump { path, scans } => {
                        self.state.settings.remember(&path);
                        if scans {
                            self.scan();
                        }
                    }
                    _ => {}
                }
            }
            // A game's own format may have the extension of a common one.
            Some((Err(error), Successor::Source(path)))
                if Format::of(&path).is_some() && path.is_file() =>
            {
                self.state.announce(Topic::Failure, error.to_string(), vec![offer_as_dump(&path)])
            }
            Some((Err(error), _)) => self.state.fail(error),
            None => {}
        }
    }
}
