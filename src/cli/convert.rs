//! `convert`: mend, lay out, write.

use super::args::Convert;
use super::terminal::{print, say, watched};
use super::{chosen_mesh, open};
use crate::assembly::Api;
use crate::error::Error;
use crate::formats::export::{Export, ExportOptions, Handedness, UpAxis};
use crate::formats::{Format, output};
use crate::inspection::tables::{Table, TableKind};
use crate::mesh::{DrawId, PartId, Semantic};
use crate::model::{Model, output_format};
use crate::words::{printable, quoted, suggestion};

#[derive(Clone, Copy)]
enum Output {
    Document,
    Table(TableKind),
    Export(Format),
}

pub fn run(args: &Convert) -> Result<(), Error> {
    let path = &args.output;
    let layout = args.layout.options()?;
    let output = output(args, output_format(path)?).map_err(|error| error.in_file(path))?;
    let repairs = watched(|progress| {
        let mut model = open(&args.source, None, progress)?;
        if let Some(image) = &args.texture {
            model.wear(image, progress)?;
        }
        if !args.force {
            model.guard_sources(path)?;
        }
        let part = chosen_part(&model, args.part.as_deref())?;
        let options = export_options(&model, args)?;
        let repairs = match (args.fix, args.fix_warnings) {
            (true, true) => model.mend_with_warnings(&args.ignore, progress)?,
            (true, false) => model.mend_except(&args.ignore, progress)?,
            (false, _) => Vec::new(),
        };
        note(model.lay_out_for(layout, &options, progress)?);
        note(model.notes());
        progress.begin("Writing")?;
        match output {
            Output::Document => {
                model.opened.view.api = args.api.or(model.opened.view.api);
                note(model.losses_in_document());
                model.save(path, part)?;
            }
            Output::Table(kind) => write_table(&model, part, kind, args)?,
            Output::Export(format) => {
                let alone = args.mesh.as_deref().map(|name| chosen_mesh(&model, part, name));
                let (owner, mesh) = alone.transpose()?.unzip();
                let export = model
                    .plan_export(owner.or(part), mesh, format, options)
                    .map_err(|error| error.in_file(path))?;
                note(&export.losses);
                export.write(path)?;
            }
        }
        Ok(repairs)
    })?;
    print(|out| match &repairs[..] {
        [] if args.fix && args.ignore.is_empty() => writeln!(out, "No errors to mend."),
        [] if args.fix => writeln!(
            out,
            "No errors to mend, besides any that are ignored and what follows from them."
        ),
        repairs => repairs.iter().try_for_each(|repair| {
            let done = if repair.remains.is_some() { "Partly mended" } else { "Mended" };
            writeln!(out, "{done} {repair}")
        }),
    })
}

fn note(notes: impl IntoIterator<Item = impl AsRef<str>>) {
    for note in notes {
        say(format_args!("note: {}", printable(note.as_ref())));
    }
}

/// What is to be written. An option that it has no use for is refused or, if it changes no mesh,
/// noted.
fn output(args: &Convert, format: Option<Format>) -> Result<Output, Error> {
    let output = match (format, args.table) {
        (Some(Format::Csv), Some(kind)) => Output::Table(kind),
        (_, Some(_)) => return Err(Error::invalid("--table writes a .csv")),
        (Some(format), None) => Output::Export(format),
        (None, None) => Output::Document,
    };
    if matches!(output, Output::Document) && args.mesh.is_some() {
        return Err(Error::invalid("a document names whole files, so it cannot go with --mesh"));
    }
    let can_pack = matches!(output, Output::Export(format) if Export::can_pack(format));
    if args.texture.is_some() && matches!(output, Output::Table(_)) {
        return Err(Error::invalid("--table shows the buffers, so it cannot go with --texture"));
    }
    if args.vertex.is_some() && !can_pack {
        return Err(Error::invalid("--vertex writes a .bin, .h or .rs"));
    }
    let reshapers = [
        ("--without", !args.without.is_empty()),
        ("--up", args.up != UpAxis::Y),
        ("--handedness", args.handedness != Handedness::Right),
    ];
    let reshaper = reshapers.into_iter().find(|&(_, is_given)| is_given).map(|(flag, _)| flag);
    match (output, reshaper) {
        (Output::Document, Some(flag)) => {
            return Err(Error::invalid(format!(
                "a document does not record {flag}; give it when you export the document"
            )));
        }
        (Output::Table(_), Some(flag)) => {
            return Err(Error::invalid(format!(
                "--table shows the buffers as they are, so it cannot go with {flag}"
            )));
        }
        (Output::Export(_), _) | (_, None) => {}
    }
    let uses_api = match output {
        Output::Document => true,
        Output::Table(_) => false,
        Output::Export(format) => format.is_source_code(),
    };
    if args.api.is_some() && !uses_api {
        note(["--api changes only source code and documents."]);
    }
    Ok(output)
}

fn chosen_part(model: &Model, name: Option<&str>) -> Result<Option<PartId>, Error> {
    let Some(name) = name else { return Ok(None) };
    let names = Vec::from_iter(model.opened.document.parts.iter().map(|part| part.name.as_str()));
    match names.iter().position(|own| own.eq_ignore_ascii_case(name)) {
        Some(part) => Ok(Some(PartId::new(part))),
        None => Err(Error::invalid(format!(
            "no part is called {}. {}",
            quoted(name),
            printable(&suggestion(name, &names))
        ))),
    }
}

fn export_options(model: &Model, args: &Convert) -> Result<ExportOptions, Error> {
    let mut known = model.inspection.optional_attributes();
    known.extend([Semantic::Normal, Semantic::UVS, Semantic::COLORS]);
    let names = Vec::from_iter(known.iter().map(Semantic::to_string));
    if let Some(name) = args.without.iter().find(|name| !names.contains(name)) {
        let choices = suggestion(name, &Vec::from_iter(names.iter().map(String::as_str)));
        return Err(Error::invalid(format!(
            "--without cannot leave out {}. {}",
            quoted(name),
            printable(&choices)
        )));
    }
    let Convert { up, handedness, api, .. } = *args;
    let without = args.without.iter().cloned().collect();
    Ok(ExportOptions {
        without,
        up,
        handedness,
        api: api.unwrap_or(Api::OpenGl),
        wants_strips: false,
        packing: args.vertex.clone(),
    })
}

/// With a part, `--mesh` counts within it.
fn write_table(
    model: &Model,
    only: Option<PartId>,
    kind: TableKind,
    args: &Convert,
) -> Result<(), Error> {
    let name = args.mesh.as_deref().unwrap_or("0");
    let (part, mesh) =
        chosen_mesh(model, only, name).map_err(|own| own.within("nothing is written"))?;
    let view = &model.inspection.parts[part.index()].meshes[mesh.index()];
    if args.draw > 0 && args.draw as usize >= view.mesh.draws.len() {
        return Err(Error::invalid(format!("mesh {} has no draw {}", printable(name), args.draw)));
    }
    let table = Table { kind, view, draw: DrawId(args.draw) };
    output::replace(&args.output, |out| table.write_csv(out))
}
