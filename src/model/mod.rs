//! The library's front door: open a source, read its findings, mend it, lay it out and export it.

#[cfg(test)]
mod tests;

use std::path::Path;

use crate::analysis::{Code, Totals};
use crate::assembly::{Api, repeats_index};
use crate::document::{self, Opened, Source, stored};
use crate::error::{Error, ErrorKind};
use crate::examples;
use crate::formats::export::{Export, ExportOptions, Refusal};
use crate::formats::{Format, extension};
use crate::inspection::report::{Finding, Report};
use crate::inspection::{Builder, Inspection, MeshView};
use crate::layout::LayoutOptions;
use crate::mesh::PartId;
use crate::named::Named;
use crate::progress::Progress;

/// Understands a SOURCE argument. Mesh files are read later, by a [`Builder`].
pub fn understand(argument: &Path) -> Result<Opened, Error> {
    let example = argument.to_str().and_then(|text| text.strip_prefix("example:")).filter(|_| !argument.exists());
    match example {
        Some(name) => examples::open(name),
        None if extension(argument) == document::EXTENSION => stored::read(argument),
        None => Source::parse(argument).map(Opened::of),
    }
}

/// An open source with its buffers and findings. A broken mesh opens like any other.
#[derive(Clone)]
pub struct Model {
    pub(crate) opened: Opened,
    pub(crate) inspection: Inspection,
    pub(crate) builder: Builder,
}

impl Model {
    /// Opens what the command line would: a file, a shape such as `sphere:slices=4`, or `example:NAME`.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        Self::build(understand(source.as_ref())?, None, &Progress::default())
    }

    /// A saved document opens even if some of its files do not. Anything else must open whole.
    pub(crate) fn build(mut opened: Opened, api: Option<Api>, progress: &Progress) -> Result<Self, Error> {
        opened.view.api = api.or(opened.view.api);
        let mut builder = Builder::new(examples::paint);
        let inspection = builder.build(&opened.document, opened.view.api, progress)?;
        match inspection.parts.iter().find_map(|part| part.failure.clone()).filter(|_| opened.path.is_none()) {
            Some(failure) => Err(failure),
            None => Ok(Self { opened, inspection, builder }),
        }
    }

    /// What is amiss with a saved document that opened nonetheless: files that have changed or gone, and edits
    /// that no longer fit.
    pub fn warnings(&self) -> Vec<String> {
        self.opened.warnings.iter().cloned().chain(self.inspection.problems().map(Error::to_string)).collect()
    }

    /// Counts over all meshes.
    pub fn totals(&self) -> Totals {
        self.inspection.totals()
    }

    /// Errors, root cause first, then warnings and notes.
    pub fn findings(&self) -> Vec<Finding> {
        Report::new(&self.inspection, &[]).findings
    }

    /// For each mesh, its vertex count and its triangles that have three different indices.
    pub fn triangles(&self) -> Vec<(usize, Vec<[u32; 3]>)> {
        let of = |view: &std::sync::Arc<MeshView>| {
            (
                view.mesh.vertices.len(),
                view.census.assembly.corners.iter().copied().filter(|&c| !repeats_index(c)).collect(),
            )
        };
        self.inspection.meshes().map(of).collect()
    }

    /// Applies the repair of every error, and describes each.
    pub fn mend(&mut self) -> Result<Vec<String>, Error> {
        self.mend_except(&[], &Progress::default())
    }

    pub(crate) fn mend_except(&mut self, off: &[Code], progress: &Progress) -> Result<Vec<String>, Error> {
        progress.begin("Diagnosing")?;
        let (mut done, mut before) = (Vec::new(), 0);
        for (part, shown) in self.opened.document.parts.iter_mut().zip(&self.inspection.parts) {
            for mended in shown.mend(part, off) {
                done.push(format!("mesh {}, {}: {}", before + mended.mesh.index(), mended.code, mended.summary));
            }
            before += shown.meshes.len();
        }
        self.rebuild(progress).map(|()| done)
    }

    /// Puts every mesh into a layout.
    pub fn lay_out(&mut self, options: LayoutOptions) -> Result<(), Error> {
        self.lay_out_watched(options, &Progress::default())
    }

    pub(crate) fn lay_out_watched(&mut self, options: LayoutOptions, progress: &Progress) -> Result<(), Error> {
        let mut trial = self.clone();
        trial.opened.document.parts.iter_mut().for_each(|part| part.layout = options);
        trial.rebuild(progress)?;
        if let Some(cause) = trial.inspection.parts.iter().find_map(|part| part.unapplied.clone()) {
            return Err(cause);
        }
        *self = trial;
        Ok(())
    }

    fn rebuild(&mut self, progress: &Progress) -> Result<(), Error> {
        self.inspection = self.builder.build(&self.opened.document, self.opened.view.api, progress)?;
        Ok(())
    }

    /// Writes the format that the extension names, whole or not at all, and returns what it could not hold.
    /// It refuses to replace a file that the model was read from.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        self.guard_sources(path.as_ref())?;
        self.export_with(path.as_ref(), None, ExportOptions::default())
    }

    pub(crate) fn guard_sources(&self, path: &Path) -> Result<(), Error> {
        let is_document =
            self.opened.path.as_ref().is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false));
        if is_document || self.inspection.reads(path) {
            Err(Error::new(ErrorKind::ReplacesSource, "this is the source itself; choose another name").in_file(path))
        } else {
            Ok(())
        }
    }

    pub(crate) fn export_with(
        &self,
        path: &Path,
        part: Option<PartId>,
        options: ExportOptions,
    ) -> Result<Vec<String>, Error> {
        if extension(path) == document::EXTENSION {
            let files = Vec::from_iter(self.inspection.files().cloned());
            stored::write(&self.opened.document, &self.opened.view, &files, path)?;
            return Ok(Vec::new());
        }
        let export = self
            .plan_export(part, output_format(path)?, options)
            .map_err(|refusal| Error::from(refusal).in_file(path))?;
        export.write(path)?;
        Ok(Vec::from_iter(export.losses))
    }

    pub(crate) fn plan_export(
        &self,
        part: Option<PartId>,
        format: Format,
        options: ExportOptions,
    ) -> Result<Export, Refusal> {
        let wants_strips = self.opened.document.parts.iter().any(|part| part.layout.layout.is_strip());
        Export::plan(&self.inspection.scene(part), format, &ExportOptions { wants_strips, ..options })
    }
}

pub(crate) fn output_format(path: &Path) -> Result<Format, Error> {
    Format::of(path).ok_or_else(|| {
        let known = format!(".{}, .{}", Format::names().join(", ."), document::EXTENSION);
        Error::new(ErrorKind::Unsupported, format!("the extension names no format. These are written: {known}"))
            .in_file(path)
    })
}
