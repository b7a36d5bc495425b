//! The command line. Results go to stdout; messages and progress to stderr.

mod args;
mod check;
mod compare;
mod convert;
mod diff;
mod extension;
mod inspect;
mod list;
#[cfg(feature = "gui")]
mod picture;
mod scan;
mod sources;
mod terminal;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use args::{Cli, Command, LayoutArgs};
use clap::{CommandFactory, Parser};
use terminal::{print, say, watched};

use crate::assembly::Api;
use crate::document::Part;
use crate::error::{Error, ErrorKind};
use crate::examples::FIRST_SOURCE;
use crate::inspection::PartView;
use crate::inspection::report::{Detail, Report};
use crate::listing::dump::Snippet;
use crate::mesh::{MeshId, PartId};
use crate::model::{Model, understand};
use crate::progress::Progress;
use crate::words::{closest, counted, listed, printable, quoted};

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Status {
    Done = 0,
    Found = 1,
    Failed = 2,
}

/// What the arguments ask for.
pub enum Request {
    Command(Box<Command>),
    Window(Vec<PathBuf>),
}

impl Request {
    /// Ends the process on bad arguments and after `--help`.
    pub fn from_arguments() -> Self {
        // Windows' shells leave wildcards to the program. `check` has its own way with them, which
        // passes over files that are no meshes.
        let is_check = std::env::args_os().nth(1).is_some_and(|word| word == "check");
        let cli = if is_check { Cli::parse() } else { Cli::parse_from(wild::args_os()) };
        if let Some(mistake) = cli.sources.first().and_then(|word| mistyped_command(word)) {
            Cli::command().error(clap::error::ErrorKind::InvalidSubcommand, mistake).exit();
        }
        match cli.command {
            Some(command) => Self::Command(Box::new(command)),
            None => Self::Window(cli.sources),
        }
    }
}

/// What to say of a first argument that is no source, and nearly a command.
fn mistyped_command(word: &Path) -> Option<String> {
    let text = word.to_str().filter(|text| !text.contains(['.', ':', '/', '\\']))?;
    let grammar = Cli::command();
    let names = Vec::from_iter(grammar.get_subcommands().map(clap::Command::get_name));
    let meant = closest(text, &names).filter(|_| understand(word).is_err())?;
    Some(format!("there is no command, file or shape {}. Did you mean `{meant}`?", quoted(text)))
}

/// Prints an error, and gives the exit status.
pub fn conclude(outcome: Result<Status, Error>) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        let advice = match error.kind() {
            ErrorKind::ReplacesSource => ", or pass --force",
            ErrorKind::BrokenMesh => ". `convert --fix` mends errors",
            _ => "",
        };
        say(format_args!("error: {error}{advice}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

pub fn execute(command: Command) -> Result<Status, Error> {
    match command {
        Command::Check(args) => return check::run(&args),
        Command::Diff(args) => return diff::run(&args),
        Command::Inspect(args) => inspect::run(&args)?,
        Command::Compare(args) => compare::run(&args)?,
        Command::Convert(args) => convert::run(&args)?,
        #[cfg(feature = "gui")]
        Command::Render(args) => picture::run(&args)?,
        Command::Scan(args) => scan::run(&args)?,
        Command::List => print(list::write)?,
        Command::InstallExtension { folder } => extension::run(folder)?,
        Command::Snippet { language, file } => {
            print(|out| out.write_all(language.text(&file).as_bytes()))?
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stripscope", &mut script);
            print(|out| out.write_all(&script))?;
        }
    }
    Ok(Status::Done)
}

fn open(source: &Path, api: Option<Api>, progress: &Progress) -> Result<Model, Error> {
    let model =
        Model::build_despite(|part| part.refused.is_some(), understand(source)?, api, progress)?;
    let refused =
        model.inspection.numbered_parts().find_map(|(_, part, built)| refusal(part, built));
    if let Some(failure) = refused.filter(|_| model.opened.path.is_none()) {
        return Err(failure);
    }
    for problem in model.warnings() {
        say(format_args!("warning: {problem}"));
    }
    Ok(model)
}

/// Why a part's code was not run, with the way round that if there is one.
fn refusal(part: &Part, built: &PartView) -> Option<Error> {
    const MOST_FUNCTIONS: usize = 8;
    let (failure, code) = (built.failure.clone()?, part.source.code()?);
    let refusal = &built.refused.as_ref()?.refusal;
    if !refusal.calls_for_a_dump() {
        return Some(failure);
    }
    let mut choice = match &refusal.functions[..] {
        all @ [_, _, ..] => format!(
            " FILE:function=NAME chooses among {}.",
            printable(&listed(&all[..all.len().min(MOST_FUNCTIONS)]))
        ),
        _ => String::new(),
    };
    if let Some(call) = &refusal.unknown_call {
        choice += &format!(" FILE:{}=0 takes its result to be that.", printable(call));
    }
    let snippet = Snippet::for_language(code.language);
    let advice = "prints a few lines that make the real program write its buffers";
    let message = format!("{failure}.{choice} `stripscope snippet {snippet}` {advice}");
    Some(Error::new(failure.kind(), message))
}

fn open_laid_out(
    source: &Path,
    api: Option<Api>,
    layout: &LayoutArgs,
    progress: &Progress,
) -> Result<Model, Error> {
    let options = layout.options()?;
    let mut model = open(source, api, progress)?;
    options.into_iter().try_for_each(|options| model.lay_out_watched(options, progress))?;
    Ok(model)
}

/// A mesh by its number, counted within `part` if there is one, or by its name or its node's.
fn chosen_mesh(model: &Model, part: Option<PartId>, name: &str) -> Result<(PartId, MeshId), Error> {
    let inspection = &model.inspection;
    let is_within = |own: PartId| part.is_none_or(|part| part == own);
    // A missing part would shift the numbers of the meshes after it.
    for (id, ..) in inspection.numbered_parts().filter(|&(id, ..)| is_within(id)) {
        inspection.check_whole(Some(id), false)?;
    }
    let meshes = Vec::from_iter(inspection.numbered_meshes().filter(|own| is_within(own.0)));
    if let Ok(number) = name.parse::<usize>() {
        let all = counted(meshes.len(), "mesh");
        let event = if inspection.has_capture() {
            format!("; eid{number} names an event")
        } else {
            String::new()
        };
        let missing = || Error::invalid(format!("there is no mesh {number} among {all}{event}"));
        return meshes.get(number).map(|&(part, mesh, _)| (part, mesh)).ok_or_else(missing);
    }
    let labels = Vec::from_iter(meshes.iter().map(|&(part, mesh, _)| inspection.label(part, mesh)));
    let is_named = |&nth: &usize| {
        let mesh = &meshes[nth].2.mesh;
        let mut names = mesh.nodes.names.iter().chain([&mesh.name, &labels[nth]]);
        let event = meshes[nth].2.drawn.as_ref().map(|own| format!("eid{}", own.call().event.id));
        names.any(|own| own.to_lowercase() == name.to_lowercase())
            || event == Some(name.to_lowercase().replace(' ', ""))
    };
    let cause = match Vec::from_iter((0..meshes.len()).filter(is_named))[..] {
        [only] => return Ok((meshes[only].0, meshes[only].1)),
        [] => {
            let guess = closest(name, &Vec::from_iter(labels.iter().map(String::as_str)));
            let guess = guess.map(|own| format!(" Did you mean {}?", quoted(own)));
            format!("no mesh is called {}.{}", quoted(name), guess.unwrap_or_default())
        }
        [first, second, ..] => {
            format!("meshes {first} and {second} are both called {}; give a number.", quoted(name))
        }
    };
    Err(Error::invalid(format!("{cause} `stripscope inspect` lists them")))
}

/// Says why there is no window, and prints the report.
pub fn report_instead(sources: &[PathBuf], cause: &str) -> Result<Status, Error> {
    say(format_args!(
        "{cause}. Here is the report instead; `stripscope --help` lists the commands.\n"
    ));
    let first = [PathBuf::from(FIRST_SOURCE)];
    for source in if sources.is_empty() { &first } else { sources } {
        let report =
            watched(|progress| Ok(Report::new(&open(source, None, progress)?.inspection, &[])))?;
        print(|out| report.write_text(out, &source.to_string_lossy(), Detail::Draws))?;
    }
    Ok(Status::Done)
}
