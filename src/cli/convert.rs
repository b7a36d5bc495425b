//! `convert`: mend, lay out, write.

use super::args::Convert;
use super::open;
use super::terminal::{print, say, watched};
use crate::document;
use crate::error::Error;
use crate::formats::export::ExportOptions;
use crate::formats::{Format, extension, file};
use crate::inspection::tables::{Table, TableKind};
use crate::mesh::{DrawId, PartId};
use crate::model::{Model, output_format};
use crate::words::{printable, quoted, suggestion};

pub fn run(args: &Convert) -> Result<(), Error> {
    let path = &args.output;
    let layout = args.layout.options()?;
    let format = (extension(path) != document::EXTENSION).then(|| output_format(path)).transpose()?;
    if args.table.is_some() && format != Some(Format::Csv) {
        return Err(Error::invalid("--table writes a .csv").in_file(path));
    }
    let (repairs, losses) = watched(|progress| {
        let mut model = open(&args.source, None, progress)?;
        if !args.force {
            model.guard_sources(path)?;
        }
        let part = chosen_part(&model, args.part.as_deref())?;
        let options = export_options(&model, args)?;
        let repairs = if args.fix { model.mend_except(&args.ignore, progress)? } else { Vec::new() };
        layout.into_iter().try_for_each(|layout| model.lay_out_watched(layout, progress))?;
        for note in model.inspection.parts.iter().flat_map(|part| &part.notes) {
            say(format_args!("note: {}", printable(note)));
        }
        progress.begin("Writing")?;
        let losses = match args.table {
            Some(kind) => write_table(&model, kind, args).map(|()| Vec::new())?,
            None => model.export_with(path, part, options)?,
        };
        Ok((repairs, losses))
    })?;
    for loss in losses {
        say(format_args!("note: {loss}"));
    }
    print(|out| match &repairs[..] {
        [] if args.fix => writeln!(out, "No errors to mend."),
        repairs => repairs.iter().try_for_each(|repair| writeln!(out, "Mended {repair}")),
    })
}

fn chosen_part(model: &Model, name: Option<&str>) -> Result<Option<PartId>, Error> {
    let names = Vec::from_iter(model.opened.document.parts.iter().map(|part| part.name.as_str()));
    let find = |name: &str| {
        let unknown =
            || Error::invalid(format!("no part is called {}. {}", quoted(name), printable(&suggestion(name, &names))));
        names.iter().position(|own| own.eq_ignore_ascii_case(name)).map(PartId::new).ok_or_else(unknown)
    };
    name.map(find).transpose()
}

fn export_options(model: &Model, args: &Convert) -> Result<ExportOptions, Error> {
    let mut names = vec!["normals", "uvs", "colors"];
    names.extend(
        model.inspection.meshes().flat_map(|view| view.mesh.vertices.extras.iter().map(|extra| extra.name.as_str())),
    );
    if let Some(name) = args.without.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(Error::invalid(format!(
            "--without cannot leave out {}. {}",
            quoted(name),
            printable(&suggestion(name, &names))
        )));
    }
    let Convert { up, handedness, api, .. } = *args;
    Ok(ExportOptions { without: args.without.iter().cloned().collect(), up, handedness, api, wants_strips: false })
}

fn write_table(model: &Model, kind: TableKind, args: &Convert) -> Result<(), Error> {
    let view = model
        .inspection
        .meshes()
        .nth(args.mesh)
        .ok_or_else(|| Error::invalid(format!("there is no mesh {}", args.mesh)))?;
    if args.draw > 0 && args.draw as usize >= view.mesh.draws.len() {
        return Err(Error::invalid(format!("mesh {} has no draw {}", args.mesh, args.draw)));
    }
    let table = Table { kind, view, draw: DrawId(args.draw) };
    file::replace(&args.output, |out| table.write_csv(out)).map_err(|error| Error::io(&args.output, error))
}
