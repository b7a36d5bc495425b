//! Output that survives a closed pipe, and progress for work that takes a while.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::error::{Error, ErrorKind};
use crate::progress::Progress;

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, error).within("standard output"))
        }
        _ => Ok(()),
    }
}

/// A line on stderr, over any progress text. If stderr is closed there is nobody left to tell.
pub fn say(message: std::fmt::Arguments) {
    let _held = io::stderr().lock();
    clear_progress();
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn clear_progress() {
    show_progress("");
}

/// Writes over the last progress text with spaces, as Windows' older console prints escape codes.
fn show_progress(text: &str) {
    static SHOWN_WIDTH: AtomicUsize = AtomicUsize::new(0);
    let mut stderr = io::stderr().lock();
    let width = SHOWN_WIDTH.swap(text.len(), Relaxed).max(text.len());
    if width > 0 {
        let _ = stderr.write_all(format!("\r{text:width$}\r").as_bytes());
    }
}

/// Runs `work`, showing its progress on a terminal once it has taken half a second.
pub fn watched<T>(work: impl FnOnce(&Progress) -> Result<T, Error>) -> Result<T, Error> {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_running, finished) = channel::<()>();
        scope.spawn(move || {
            let mut wait = Duration::from_millis(500);
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                show_progress(&format!("{} (Ctrl+C cancels)", progress.describe()));
                wait = Duration::from_millis(100);
            }
            clear_progress();
        });
        work(progress)
    })
}
