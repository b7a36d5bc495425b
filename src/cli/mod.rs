//! The command line. Results go to stdout; messages and progress to stderr.

mod args;
mod check;
mod compare;
mod convert;
mod list;
#[cfg(feature = "gui")]
mod picture;
mod terminal;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use args::{Cli, Command, LayoutArgs};
use clap::{CommandFactory, Parser};
use terminal::{print, say, watched};

use crate::assembly::Api;
use crate::document::Opened;
use crate::document::report::Report;
use crate::formats::json;
use crate::model::{Error, Model};
use crate::progress::{Progress, contained};

/// What the window opens on.
pub const FIRST_SOURCE: &str = "example:sphere";

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Status {
    Done = 0,
    Found = 1,
    Failed = 2,
}

/// Runs the `stripscope` program on this process's arguments.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    // A panic is reported once, in words, by whoever catches it.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let outcome = contained(|| dispatch(cli)).map_err(|cause| Error(format!("internal error: {cause}")));
    let status = outcome.flatten().unwrap_or_else(|error| {
        say(format_args!("error: {error}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn dispatch(cli: Cli) -> Result<Status, Error> {
    match cli.command {
        None => return window(cli.source.as_deref()),
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Inspect(args)) => {
            let report = watched(|progress| {
                let model = open_laid_out(&args.source, args.diagnosing.api, &args.layout, progress)?;
                progress.begin("Diagnosing").map_err(Error::from)?;
                let report = Report::new(&model.inspection, &args.diagnosing.ignore);
                // The process ends next, which frees a large mesh faster than dropping it.
                std::mem::forget(model);
                Ok(report)
            })?;
            print(|out| {
                if args.json {
                    json::write(out, &report)
                } else {
                    report.write_text(out, &args.source.to_string_lossy())
                }
            })?;
        }
        Some(Command::Compare(args)) => compare::run(&args)?,
        Some(Command::Convert(args)) => convert::run(&args)?,
        #[cfg(feature = "gui")]
        Some(Command::Render(args)) => picture::run(&args)?,
        Some(Command::List) => print(list::write)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stripscope", &mut script);
            print(|out| out.write_all(&script))?;
        }
    }
    Ok(Status::Done)
}

fn open(source: &Path, api: Option<Api>, progress: &Progress) -> Result<Model, Error> {
    let model = Model::build(Opened::parse(source).map_err(Error::from)?, api, progress)?;
    for problem in model.opened.warnings.iter().chain(model.inspection.problems()) {
        say(format_args!("warning: {problem}"));
    }
    Ok(model)
}

fn open_laid_out(source: &Path, api: Option<Api>, layout: &LayoutArgs, progress: &Progress) -> Result<Model, Error> {
    let options = layout.options().map_err(Error::from)?;
    let mut model = open(source, api, progress)?;
    options.into_iter().try_for_each(|options| model.lay_out_watched(options, progress))?;
    Ok(model)
}

/// Opens the window or, where there can be none, says why and prints the report.
fn window(source: Option<&Path>) -> Result<Status, Error> {
    #[cfg(feature = "gui")]
    let outcome = crate::gui::run(source);
    #[cfg(not(feature = "gui"))]
    let outcome = Err(NoWindow::Expected("this build has no window: it was made without the `gui` feature".into()));
    match outcome {
        Ok(()) => Ok(Status::Done),
        Err(NoWindow::Broken(cause)) => Err(Error(cause)),
        Err(NoWindow::Expected(cause)) => {
            say(format_args!("{cause}. Here is the report instead; `stripscope --help` lists the commands.\n"));
            let source = source.unwrap_or(Path::new(FIRST_SOURCE));
            let report = watched(|progress| Ok(Report::new(&open(source, None, progress)?.inspection, &[])))?;
            print(|out: &mut dyn Write| -> io::Result<()> { report.write_text(out, &source.to_string_lossy()) })
                .map(|()| Status::Done)
        }
    }
}

pub enum NoWindow {
    /// There is no display, as over SSH.
    Expected(String),
    /// Something is missing that the user can install.
    Broken(String),
}
