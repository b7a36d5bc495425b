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
    let outcome = crash::contained(|| match request {
        Request::Command(command) => cli::execute(*command),
        Request::Window(source) => window(source.as_deref()),
    });
    cli::conclude(outcome.map_err(|crash| crash.within("internal error")).flatten())
}

/// Opens the window or, where there can be none, says why and prints the report.
#[cfg(feature = "gui")]
fn window(source: Option<&Path>) -> Result<Status, Error> {
    use crate::gui::{self, NoWindow};
    match gui::run(source) {
        Ok(()) => Ok(Status::Done),
        Err(NoWindow::Broken(cause)) => Err(Error::graphics(cause)),
        Err(NoWindow::Expected(cause)) => cli::report_instead(source, &cause),
    }
}

#[cfg(not(feature = "gui"))]
fn window(source: Option<&Path>) -> Result<Status, Error> {
    cli::report_instead(source, "this build has no window: it was made without the `gui` feature")
}
