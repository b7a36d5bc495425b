//! The program's entry: a command if one is given, else the window.

use std::path::Path;
use std::process::ExitCode;

use crate::cli::{self, Request, Status};
use crate::crash;
use crate::error::Error;

/// Runs the `stripscope` program on this process's arguments.
pub fn run() -> ExitCode {
    let request = Request::from_arguments();
    crash::install_hook();
    #[cfg(unix)]
    tidy_up_on_signals();
    let outcome = crash::contained(|| match request {
        Request::Command(command) => cli::execute(*command),
        Request::Window(source) => window(source.as_deref()),
    });
    cli::conclude(outcome.map_err(|crash| crash.within("internal error")).flatten())
}

/// Has Ctrl+C and `kill` remove any half-written file before they end the process as usual.
#[cfg(unix)]
fn tidy_up_on_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            crate::formats::output::abandon_all();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Opens the window or, where there can be none, says why and prints the report.
#[cfg(feature = "gui")]
fn window(source: Option<&Path>) -> Result<Status, Error> {
    use crate::gui::{self, NoWindow};
    let outcome = gui::run(source);
    // A replay that is still under way ends when its folder goes.
    crate::formats::output::remove_temporaries();
    match outcome {
        Ok(()) => Ok(Status::Done),
        Err(NoWindow::Broken(cause)) => Err(Error::graphics(cause)),
        Err(NoWindow::Expected(cause)) => cli::report_instead(source, &cause),
    }
}

#[cfg(not(feature = "gui"))]
fn window(source: Option<&Path>) -> Result<Status, Error> {
    cli::report_instead(source, "this build has no window: it was made without the `gui` feature")
}
