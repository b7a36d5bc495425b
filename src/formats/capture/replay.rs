//! Has RenderDoc replay a capture in a process of its own, which a driver may well bring down.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::records::{self, Outcome, Refusal};
use super::scripts::{self, PACKAGE};
use super::{EventId, Frame};
use crate::error::{Error, ErrorKind};
use crate::formats::{Problem, file, output};
use crate::progress::Progress;
use crate::words::full_path;

/// Names the Python or the `qrenderdoc` to use, in place of those on the path.
const CHOSEN: &str = "STRIPSCOPE_RENDERDOC";
const QRENDERDOC: &str = "qrenderdoc";
const ELSEWHERE: &str = "Where RenderDoc replays it, \
    `stripscope convert FILE.rdc -o FILE.stripscope` writes a file that opens anywhere";

/// Reads every draw, or that of one event.
pub fn replay(path: &Path, only: Option<EventId>, progress: &Progress) -> Result<Frame, Error> {
    try_interpreters(path, only, progress).map_err(|problem| problem.in_file(path))
}

fn try_interpreters(
    path: &Path,
    only: Option<EventId>,
    progress: &Progress,
) -> Result<Frame, Problem> {
    if file::read_part(path, 0..4)? != b"RDOC" {
        return Err("this is not a RenderDoc capture".into());
    }
    progress.begin("Starting RenderDoc")?;
    let job = Job::new(path, only)?;
    let mut complaint = None;
    for program in interpreters() {
        let mut replay = match job.start(&program, progress) {
            Ok(replay) => replay,
            Err(cause) => {
                complaint = Some(format!("{}: {cause}", full_path(&program)));
                continue;
            }
        };
        let outcome = records::read(BufReader::new(&mut replay), progress);
        progress.check()?;
        match outcome? {
            Outcome::Whole(frame) => return Ok(frame),
            Outcome::Refused { renderdoc, refusal } => return Err(refused(&renderdoc, refusal)),
            Outcome::Cut { renderdoc: Some(renderdoc), at } => {
                return Err(died(&renderdoc, at, replay.status, job.last_words()));
            }
            Outcome::Cut { renderdoc: None, .. } => {
                let words = job.last_words().unwrap_or_else(|| "it did not run the script".into());
                complaint = Some(format!("{}: {words}", full_path(&program)));
            }
        }
    }
    Err(missing(complaint))
}

/// Every Python that may have RenderDoc's module, and then RenderDoc's own window, which has it
/// inside.
fn interpreters() -> Vec<PathBuf> {
    if let Some(chosen) = std::env::var_os(CHOSEN).filter(|own| !own.is_empty()) {
        return vec![chosen.into()];
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let installed = std::env::var_os("ProgramFiles").map(|own| Path::new(&own).join("RenderDoc"));
    let folders = Vec::from_iter(std::env::split_paths(&path).chain(installed));
    let python = if cfg!(windows) { "python" } else { "python3" };
    let mut found = Vec::<PathBuf>::new();
    for name in [python, QRENDERDOC] {
        for folder in folders.iter().filter(|folder| folder.is_absolute()) {
            let program = folder.join(name).with_extension(std::env::consts::EXE_EXTENSION);
            let is_same = |own: &PathBuf| same_file::is_same_file(own, &program).unwrap_or(false);
            if program.is_file() && !found.iter().any(is_same) {
                found.push(program);
            }
        }
    }
    found
}

/// A private folder with the script in it. The script writes its records there too, as
/// `qrenderdoc` takes standard output for its own console.
struct Job {
    folder: tempfile::TempDir,
    capture: PathBuf,
    only: Option<EventId>,
}

impl Job {
    fn new(capture: &Path, only: Option<EventId>) -> Result<Self, Problem> {
        let folder = output::scratch_folder()
            .map_err(|cause| Problem::from(cause).within("the folder for temporary files"))?;
        scripts::write_package(&folder.path().join(PACKAGE), ("replay.py", scripts::REPLAY))?;
        Ok(Self { folder, capture: std::path::absolute(capture)?, only })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn start<'a>(&self, program: &Path, progress: &'a Progress) -> io::Result<Replay<'a>> {
        let mut command = Command::new(program);
        let stem = program.file_stem().unwrap_or_default();
        if stem.to_string_lossy().to_lowercase().contains(QRENDERDOC) {
            self.keep_out_of_sight(command.arg("--python"))?;
        }
        #[cfg(windows)]
        {
            /// Started from the window, Python would open a console of its own.
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        File::create(self.file("records"))?;
        let records = File::open(self.file("records"))?;
        let child = command
            .arg(self.file(PACKAGE).join("replay.py"))
            .env("STRIPSCOPE_FOLDER", self.folder.path())
            .env("STRIPSCOPE_CAPTURE", &self.capture)
            .env("STRIPSCOPE_EVENT", self.only.map(|own| own.to_string()).unwrap_or_default())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(self.file("log"))?)
            .spawn()?;
        Ok(Replay { child, records, status: None, progress })
    }

    /// With no settings, `qrenderdoc` would wait for an answer about analytics, perhaps where
    /// nobody sees it. On Linux it can be given settings of its own, and do without a display.
    fn keep_out_of_sight(&self, command: &mut Command) -> io::Result<()> {
        if cfg!(target_os = "linux") {
            let settings = r#"{"rdocConfigData": 1, "Analytics_TotalOptOut": true,
                "Python_DebugEnabled": false}"#;
            std::fs::create_dir_all(self.file(QRENDERDOC))?;
            std::fs::write(self.file(QRENDERDOC).join("UI.config"), settings)?;
            command.env("XDG_DATA_HOME", self.folder.path());
            if std::env::var_os("DISPLAY").is_none() {
                command.env("QT_QPA_PLATFORM", "offscreen");
            }
        }
        Ok(())
    }

    /// The last line on its standard error.
    fn last_words(&self) -> Option<String> {
        const LONGEST: usize = 200;
        let log = file::read(&self.file("log")).ok()?;
        let log = String::from_utf8_lossy(&log);
        let line = log.lines().map(str::trim).rfind(|line| !line.is_empty())?;
        Some(line.chars().take(LONGEST).collect())
    }
}

/// Reads the records as they are written, up to the process's end or the user's.
struct Replay<'a> {
    child: Child,
    records: File,
    status: Option<ExitStatus>,
    progress: &'a Progress,
}

impl Read for Replay<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const PAUSE: Duration = Duration::from_millis(10);
        loop {
            let length = self.records.read(buffer)?;
            if length > 0 || self.status.is_some() || self.progress.check().is_err() {
                return Ok(length);
            }
            std::thread::sleep(PAUSE);
            self.status = self.child.try_wait()?;
        }
    }
}

impl Drop for Replay<'_> {
    fn drop(&mut self) {
        // It may have ended by itself.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn missing(complaint: Option<String>) -> Problem {
    let complaint = complaint.map(|own| format!(" ({own})")).unwrap_or_default();
    Problem::unsupported(format!(
        "a capture is read by RenderDoc, which was not found{complaint}. Install it from \
         renderdoc.org, or as your system's package python3-renderdoc, and put it on the path or \
         set {CHOSEN} to its qrenderdoc. {ELSEWHERE}"
    ))
}

fn refused(renderdoc: &str, Refusal { code, message }: Refusal) -> Problem {
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
    let message = message.trim_end_matches('.');
    let (kind, advice) = match code.as_str() {
        "NoDraw" => return Problem::new(ErrorKind::InvalidArgument, message),
        "FileCorrupted" | "APIDataCorrupted" | "FileIOFailed" => {
            (ErrorKind::Malformed, "Copy it or capture the frame again".into())
        }
        "FileIncompatibleVersion" | "APIIncompatibleVersion" => (
            ErrorKind::Unsupported,
            format!("Set {CHOSEN} to the qrenderdoc of the version that made it"),
        ),
        "Script" => (
            ErrorKind::Internal,
            format!("The script does not suit this version; set {CHOSEN} to another's qrenderdoc"),
        ),
        _ => {
            let display = " OpenGL also needs an X display that answers, as xvfb-run provides.";
            let display =
                if cfg!(target_os = "linux") && message.contains("GL") { display } else { "" };
            let needs = "It needs the API, and a GPU like the one that it was made on.";
            (ErrorKind::Graphics, format!("{needs}{display} {ELSEWHERE}"))
        }
    };
    Problem::new(kind, format!("RenderDoc {renderdoc} cannot replay it: {message}. {advice}"))
}

fn died(
    renderdoc: &str,
    at: Option<EventId>,
    status: Option<ExitStatus>,
    last_words: Option<String>,
) -> Problem {
    let (when, advice) = match at {
        Some(event) => (format!("at event {event}"), "FILE:event=N reads one earlier draw alone. "),
        None => ("while loading it".into(), ""),
    };
    let how = Vec::from_iter(status.map(|own| own.to_string()).into_iter().chain(last_words));
    let cause = format!(
        "RenderDoc {renderdoc} died {when} ({}). {advice}If its own window fails too, try another \
         driver or version. {ELSEWHERE}",
        how.join("; ")
    );
    Problem::new(ErrorKind::Graphics, cause)
}
