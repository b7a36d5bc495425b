//! What panels may ask for.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::Command;
use super::dialogs::{Purpose, ReadyExport};
use super::dock::Tab;
use super::selection::{Group, Target};
use super::state::Look;
use crate::analysis::diff::Mark;
use crate::assembly::Api;
use crate::document::{Opened, Part, Source};
use crate::formats::raw::RawDump;
use crate::inspection::diff::DiffOptions;
use crate::layout::verdict::Hardware;
use crate::listing::Line;
use crate::mesh::{Edit, MeshId, PartId, TriangleId};

/// What is to replace the open document.
#[derive(Clone, Debug)]
pub enum Successor {
    /// A SOURCE argument.
    Source(PathBuf),
    /// Several of them, as the parts of one document.
    Sources(Vec<PathBuf>),
    Made(Box<Opened>),
    /// A file to be read by the user's own declaration, which a scan may supply.
    Dump {
        path: PathBuf,
        scans: bool,
    },
    /// Unsaved work from an earlier run.
    Recovered(PathBuf),
    Quit,
}

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command),
    /// Asks first if there is unsaved work.
    Open(Successor),
    /// Files that were dropped or chosen together.
    OpenAll(Vec<PathBuf>),
    /// Does not ask.
    Replace(Successor),
    Discard(PathBuf),
    Save {
        path: Option<PathBuf>,
        then: Option<Successor>,
    },
    /// Reads files again; the parts that use them keep or lose their edits.
    Reload {
        files: Vec<PathBuf>,
        keep_edits: bool,
    },
    /// Opens this file once something writes it. None stops waiting.
    Await(Option<PathBuf>),
    Ask(Purpose),
    Chose(Purpose, PathBuf),
    Write(Box<ReadyExport>),
    /// Compares a file that was just written with the sources as they were read.
    DiffExport(PathBuf),
    AddPart(Source),
    /// As parts that stay where their vertices put them, since they may belong together.
    AddDumps(Vec<RawDump>),
    SetPart {
        label: String,
        id: PartId,
        part: Box<Part>,
    },
    /// Edits the chosen mesh.
    Edit {
        label: String,
        edits: Vec<Edit>,
    },
    SetApi(Option<Api>),
    SetLook(Look),
    SetHardware {
        hardware: Hardware,
        cache_size: u32,
    },
    SetDiff(DiffOptions),
    /// Frames a diff's triangles of one mark.
    FrameMarked(Mark),
    ShowTab(Tab),
    /// Hides a mesh or shows it again.
    ToggleMesh(PartId, MeshId),
    ChooseMesh(PartId, MeshId),
    Select(Target),
    /// Selects, and draws the mesh only up to there.
    StepTo(TriangleId),
    SelectGroup(Arc<Group>),
    /// What one line of code wrote, and the first of it.
    SelectWritten(Arc<Group>, Target),
    ShowLine(Line),
    Hover(Target),
    /// These three name a finding of the chosen mesh by its place in the list.
    ShowFinding(usize),
    Preview(Option<usize>),
    Repair(usize),
    Copy {
        what: String,
        text: String,
    },
    Say(String),
    Dismiss(usize),
}

impl Action {
    pub fn copying_source(dump: &RawDump) -> Self {
        Self::Copy { what: "the SOURCE".into(), text: dump.to_string() }
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

pub type Actions = Vec<Action>;
