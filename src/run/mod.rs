//! The program's entry: a command if one is given, else the window.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cli::{self, Request, Status};
use crate::crash;
use crate::error::Error;

/// Runs the `stripscope` program on this process's arguments.
pub fn run() -> ExitCode {
    let request = Request::from_arguments();
    crash::install_hook();
    system::tidy_up_when_interrupted();
    let outcome = crash::contained(|| match request {
        Request::Command(command) => cli::execute(*command),
        Request::Window(sources) => window(&sources),
    });
    cli::conclude(outcome.map_err(|crash| crash.within("internal error")).flatten())
}

/// Opens the window or, where there can be none, says why and prints the report.
#[cfg(feature = "gui")]
fn window(sources: &[PathBuf]) -> Result<Status, Error> {
    use crate::gui::{self, NoWindow};
    let is_unheard = system::leave_own_console();
    let outcome = gui::run(sources);
    // A replay that is still under way ends when its folder goes.
    crate::formats::output::remove_temporaries();
    match outcome {
        Ok(()) => Ok(Status::Done),
        Err(NoWindow::Broken(cause) | NoWindow::Expected(cause)) if is_unheard => {
            gui::alert(&cause);
            Ok(Status::Failed)
        }
        Err(NoWindow::Broken(cause)) => Err(Error::graphics(cause)),
        Err(NoWindow::Expected(cause)) => cli::report_instead(sources, &cause),
    }
}

#[cfg(not(feature = "gui"))]
fn window(sources: &[PathBuf]) -> Result<Status, Error> {
    cli::report_instead(sources, "this build has no window: it was made without the `gui` feature")
}
