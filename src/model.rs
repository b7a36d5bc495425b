//! The library's front door: open a source, read its findings, mend it, lay it out and export it.

use std::path::Path;

use crate::analysis::{Code, Totals};
use crate::assembly::{Api, repeats_index};
use crate::document::report::{Finding, Report};
use crate::document::{self, Builder, Inspection, Opened};
use crate::formats::export::{Export, ExportOptions, Refusal};
use crate::formats::{Format, extension};
use crate::layout::LayoutOptions;
use crate::mesh::{MeshId, PartId};
use crate::named::Named;
use crate::progress::Progress;
use crate::words::full_path;

/// Why a source cannot be read, laid out or written. Its text names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn from(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }

    pub(crate) fn at(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", full_path(path)))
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
        Self::build(Opened::parse(source.as_ref()).map_err(Error::from)?, None, &Progress::default())
    }

    /// A saved document opens even if some of its files do not. Anything else must open whole.
    pub(crate) fn build(mut opened: Opened, api: Option<Api>, progress: &Progress) -> Result<Self, Error> {
        opened.view.api = api.or(opened.view.api);
        let mut builder = Builder::default();
        let inspection = builder.build(&opened.document, opened.view.api, progress).map_err(Error::from)?;
        match inspection.parts.iter().find_map(|part| part.failure.clone()).filter(|_| opened.path.is_none()) {
            Some(failure) => Err(Error(failure)),
            None => Ok(Self { opened, inspection, builder }),
        }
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
        let of = |view: &std::sync::Arc<document::MeshView>| {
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
        progress.begin("Diagnosing").map_err(Error::from)?;
        let (mut done, mut before) = (Vec::new(), 0);
        for (part, shown) in self.opened.document.parts.iter_mut().zip(&self.inspection.parts) {
            let describe =
                |(mesh, code, summary): (MeshId, _, _)| format!("mesh {}, {code}: {summary}", before + mesh.index());
            done.extend(part.mend(shown, off).into_iter().map(describe));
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
        if let Some(setback) = trial.inspection.parts.iter().find_map(|part| part.setback.clone()) {
            return Err(Error(setback));
        }
        *self = trial;
        Ok(())
    }

    fn rebuild(&mut self, progress: &Progress) -> Result<(), Error> {
        self.inspection =
            self.builder.build(&self.opened.document, self.opened.view.api, progress).map_err(Error::from)?;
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
            Err(Error::at(path, "this is the source itself; choose another name, or pass --force"))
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
            self.opened.document.save(&self.opened.view, &files, path).map_err(|error| Error::at(path, error))?;
            return Ok(Vec::new());
        }
        let export =
            self.plan_export(part, output_format(path)?, options).map_err(|refusal| Error::at(path, refusal))?;
        export.write(path).map_err(Error::from)?;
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
    let known = || format!(".{}, .{}", Format::names().join(", ."), document::EXTENSION);
    Format::of(path)
        .ok_or_else(|| Error::at(path, format!("the extension names no format. These are written: {}", known())))
}
