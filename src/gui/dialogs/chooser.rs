//! Asking for a file: with the system's dialog, or by a typed path where there is none.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use egui::Ui;

use super::typed_path::TypedPath;
use crate::formats::raw::Buffer;
use crate::formats::{OPENS, extension};
use crate::gui::state::{Action, Actions, State, Successor};
use crate::gui::worker::{Waker, Worker};
use crate::inspection::tables::TableKind;

/// Nobody cancels a dialog this fast, so it never showed. rfd reports the two alike.
const TOO_QUICK: Duration = Duration::from_millis(600);

#[derive(Clone, Debug)]
pub enum Purpose {
    Open,
    OpenDump,
    DumpFile(Buffer),
    AddPart,
    Diff,
    Texture,
    Heightmap,
    /// And then go on to this.
    Save(Option<Successor>),
    Table(TableKind),
    Comparison,
    Meshes,
    Picture,
    /// The export dialog's path, which has this extension.
    Export(&'static str),
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::AddPart => "Add a part",
            Self::Diff => "Choose the older version",
            Self::Meshes => "Export the table of meshes",
            Self::Texture => "Choose a texture",
            Self::Heightmap => "Choose a heightmap",
            Self::Save(_) => "Save the document",
            Self::Table(_) => "Export the table",
            Self::Comparison => "Export the comparison",
            Self::Picture => "Export the viewport",
            Self::OpenDump => "Open a file as a dump",
            Self::Export(_) | Self::DumpFile(_) => "Choose a file",
        }
    }

    /// The extension of the file to be written, if it is one.
    pub fn writes(&self) -> Option<&'static str> {
        match self {
            Self::Save(_) => Some(crate::document::EXTENSION),
            Self::Table(_) | Self::Comparison | Self::Meshes => Some("csv"),
            Self::Picture => Some("png"),
            Self::Export(extension) => Some(extension),
            _ => None,
        }
    }

    /// Empty admits any file.
    pub fn extensions(&self) -> Vec<&'static str> {
        let opens = OPENS.into_iter().chain(crate::listing::EXTENSIONS);
        match self {
            Self::Open | Self::Diff => opens.collect(),
            Self::AddPart => opens.filter(|&own| own != crate::document::EXTENSION).collect(),
            Self::Texture => vec!["png", "jpg", "jpeg"],
            Self::Heightmap => vec!["png", "r16"],
            _ => Vec::from_iter(self.writes()),
        }
    }

    /// The path with the extension that this purpose writes, unless it has it. An export's own
    /// extension picks its format.
    pub fn completed(&self, path: PathBuf) -> PathBuf {
        let is_free = matches!(self, Self::Export(_)) && path.extension().is_some();
        self.writes()
            .filter(|&own| extension(&path) != own && !is_free)
            .map_or_else(|| path.clone(), |own| path.with_added_extension(own))
    }

    /// A folder, ending in its separator, or a file in it named after the document.
    pub fn suggestion(&self, state: &State) -> PathBuf {
        let own = state
            .session
            .path
            .as_deref()
            .or(state.part().source.paths().first().copied())
            .or(state.settings.recent.first().map(PathBuf::as_path));
        let folder = own
            .and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()))
            .or(std::env::current_dir().ok())
            .unwrap_or_default();
        let title =
            state.session.title.rsplit_once('.').map_or(&*state.session.title, |(stem, _)| stem);
        let stem = Vec::from_iter(
            title.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()),
        )
        .join("-");
        let suffix = match self {
            Self::Table(kind) => format!("-{kind}"),
            Self::Comparison => "-layouts".into(),
            Self::Meshes => "-meshes".into(),
            _ => String::new(),
        };
        folder.join(
            self.writes()
                .map(|extension| format!("{stem}{suffix}.{extension}"))
                .unwrap_or_default(),
        )
    }
}

/// Opens the system's dialog. Its answer is empty if it was cancelled.
fn system_dialog(
    purpose: &Purpose,
    suggestion: &Path,
) -> Pin<Box<dyn Future<Output = Vec<rfd::FileHandle>> + Send>> {
    let mut dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
    let mut extensions = Vec::from_iter(purpose.extensions().into_iter().map(String::from));
    // Only there do filters mind the letter case.
    if cfg!(target_os = "linux") {
        extensions.extend(purpose.extensions().into_iter().map(str::to_uppercase));
    }
    // macOS joins all filters into one, with no wildcard, which would bar a file that is to be scanned.
    if !extensions.is_empty() && !cfg!(target_os = "macos") {
        dialog = dialog.add_filter("Supported files", &extensions).add_filter("All files", &["*"]);
    }
    if purpose.writes().is_some()
        && let Some((folder, name)) = suggestion.parent().zip(suggestion.file_name())
    {
        let file = dialog.set_directory(folder).set_file_name(name.to_string_lossy()).save_file();
        Box::pin(async { Vec::from_iter(file.await) })
    } else if matches!(purpose, Purpose::Open) {
        let files = dialog.set_directory(suggestion).pick_files();
        Box::pin(async { files.await.unwrap_or_default() })
    } else {
        let file = dialog.set_directory(suggestion).pick_file();
        Box::pin(async { Vec::from_iter(file.await) })
    }
}

pub struct Chooser {
    native: Worker<(Vec<PathBuf>, Duration)>,
    asked: Option<(Purpose, PathBuf)>,
    typed: Option<TypedPath>,
}

impl Chooser {
    pub fn new(waker: &Waker) -> Self {
        Self { native: Worker::new(waker), asked: None, typed: None }
    }

    pub fn is_open(&self) -> bool {
        self.typed.is_some()
    }

    pub fn ask_typed(&mut self, purpose: Purpose, state: &State) {
        self.typed = Some(TypedPath::new(purpose.suggestion(state), purpose, false));
    }

    pub fn ask(&mut self, purpose: Purpose, state: &State) {
        if self.native.is_busy() {
            return;
        }
        let suggestion = purpose.suggestion(state);
        // Made on this thread, as macOS requires, and awaited on another, so that the window keeps
        // drawing.
        let answer = system_dialog(&purpose, &suggestion);
        let started = Instant::now();
        self.native.run(move |_| {
            let files = pollster::block_on(answer);
            (files.iter().map(|file| file.path().to_owned()).collect(), started.elapsed())
        });
        self.asked = Some((purpose, suggestion));
    }

    pub fn poll(&mut self) -> Option<Action> {
        let (paths, took) = self.native.poll().pop()?;
        let (purpose, suggestion) = self.asked.take()?;
        let path = match &paths[..] {
            [] => {
                self.typed = (took < TOO_QUICK).then(|| TypedPath::new(suggestion, purpose, true));
                return None;
            }
            [only] => only,
            _ => return Some(Action::OpenAll(paths)),
        };
        let completed = purpose.completed(path.clone());
        // The system's dialog has not asked about replacing a file of the completed name.
        if completed != *path && completed.exists() {
            self.typed = Some(TypedPath::new(completed, purpose, false));
            return None;
        }
        Some(Action::Chose(purpose, completed))
    }

    pub fn show(&mut self, ui: &Ui, actions: &mut Actions) {
        if self
            .typed
            .take_if(|typed| {
                super::modal(ui, typed.purpose.title(), 560.0, |ui| typed.show(ui, actions))
            })
            .is_some()
        {
            ui.ctx().request_repaint();
        }
    }
}
