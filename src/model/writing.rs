//! Exporting and saving a model, never over its own sources and never with a part missing.

use std::collections::BTreeSet;
use std::path::Path;

use super::Model;
use crate::document::{self, Change, Document, Shared, Source, stored};
use crate::error::{Error, ErrorKind};
use crate::formats::export::{Export, ExportOptions};
use crate::formats::{Format, extension};
use crate::layout::LayoutOptions;
use crate::mesh::{Attribute, Edit, MeshId, PartId, Rebuild};
use crate::named::Named;
use crate::progress::Progress;
use crate::words::{listed, quoted};

/// None for a document.
pub fn output_format(path: &Path) -> Result<Option<Format>, Error> {
    if extension(path) == document::EXTENSION {
        return Ok(None);
    }
    let known = format!(".{}, .{}", Format::names().join(", ."), document::EXTENSION);
    let unknown = Error::new(
        ErrorKind::Unsupported,
        format!("the extension names no format. These are written: {known}"),
    );
    Format::of(path).map(Some).ok_or_else(|| unknown.in_file(path))
}

impl Model {
    /// Writes the format that the extension names, whole or not at all, and returns what it could
    /// not hold.
    ///
    /// It refuses to replace a file that the model was read from, and to write a document whose
    /// files are gone or whose edits no longer fit.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let path = path.as_ref();
        self.guard_sources(path)?;
        let Some(format) = output_format(path)? else { return self.save(path, None) };
        let export = self
            .plan_export(None, None, format, ExportOptions::default())
            .map_err(|error| error.in_file(path))?;
        export.write(path)?;
        Ok(export.losses)
    }

    /// What [`Self::export`] to this path would not hold. Nothing is written.
    pub fn losses(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        match output_format(path.as_ref())? {
            Some(format) => {
                Ok(self.plan_export(None, None, format, ExportOptions::default())?.losses)
            }
            None => Ok(self.losses_in_document()),
        }
    }

    pub(crate) fn guard_sources(&self, path: &Path) -> Result<(), Error> {
        let targets = Format::of(path)
            .map_or_else(|| vec![path.into()], |format| Export::targets(format, path));
        for target in targets {
            let is_same =
                |own: &std::path::PathBuf| same_file::is_same_file(own, &target).unwrap_or(false);
            if self.opened.path.as_ref().is_some_and(is_same) || self.inspection.reads(&target) {
                let cause = "this would replace a file of the source; choose another name";
                return Err(Error::new(ErrorKind::ReplacesSource, cause).in_file(&target));
            }
        }
        Ok(())
    }

    /// A document names its files, but holds piped meshes itself, as the buffers format would.
    pub(crate) fn losses_in_document(&self) -> Vec<String> {
        let has_more = |part: &document::Part| match &part.source {
            Source::Buffers(scene) => {
                !scene.0.remainder.items.is_empty()
                    || scene.0.meshes.iter().any(|mesh| !mesh.materials.is_empty())
            }
            Source::Shape(_)
            | Source::File(_)
            | Source::Raw(_)
            | Source::Code(_)
            | Source::Capture(_)
            | Source::Pasted(_) => false,
        };
        let loss = "Of piped input, a document keeps the buffers and names, and no materials or \
            anything else.";
        Vec::from_iter(self.opened.document.parts.iter().any(has_more).then(|| loss.to_owned()))
    }

    /// Writes a document of one part, or of all.
    pub(crate) fn save(&self, path: &Path, only: Option<PartId>) -> Result<Vec<String>, Error> {
        let (mut parts, mut inputs) = (Vec::new(), Vec::new());
        for (id, part, _) in
            self.inspection.numbered_parts().filter(|&(id, ..)| only.is_none_or(|only| only == id))
        {
            self.inspection
                .check_whole(Some(id), true)
                .map_err(|error| error.within("nothing is written").in_file(path))?;
            parts.push(part.clone());
            inputs.extend(self.inspection.inputs_of(id).cloned());
        }
        let document = Document { parts, about: self.opened.document.about.clone() };
        stored::write(&self.inspection.holding_frames(document), &self.opened.view, &inputs, path)?;
        Ok(self.losses_in_document())
    }

    /// Lays it out for an export; None keeps each part's own layout. A weld comes after what the
    /// export leaves out is gone, or vertices that differ only in that would stay apart. Returns a
    /// sentence on what has gone that the user did not name.
    pub(crate) fn lay_out_for(
        &mut self,
        layout: Option<LayoutOptions>,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Option<String>, Error> {
        let (mut unnamed, mut has_dropped) = (BTreeSet::new(), false);
        for (part, built) in self.opened.document.parts.iter_mut().zip(&self.inspection.parts) {
            let meshes =
                built.base.iter().enumerate().filter(|_| layout.unwrap_or(part.layout).weld);
            for (nth, mesh) in meshes {
                let mut without = Vec::new();
                for Attribute { semantic, .. } in mesh.vertices.attributes() {
                    if options.leaves_out(semantic) {
                        without.push(semantic.to_string());
                    } else if options.packing.as_ref().is_some_and(|own| own.lacks(semantic)) {
                        without.push(semantic.to_string());
                        unnamed.insert(quoted(semantic.to_string()));
                    }
                }
                if !without.is_empty() {
                    let edits = vec![Edit::Rebuild(Rebuild::without(mesh, without))];
                    let label = "Leave out attributes".into();
                    part.changes.push(Shared::new(Change { label, mesh: MeshId::new(nth), edits }));
                    has_dropped = true;
                }
            }
        }
        match layout {
            Some(layout) => self.lay_out_watched(layout, progress)?,
            None if has_dropped => self.rebuild(progress)?,
            None => {}
        }
        let names = Some(listed(&Vec::from_iter(unnamed))).filter(|names| !names.is_empty());
        Ok(names.map(|names| format!("Left out before welding, as undeclared: {names}.")))
    }

    pub(crate) fn plan_export(
        &self,
        part: Option<PartId>,
        mesh: Option<MeshId>,
        format: Format,
        options: ExportOptions,
    ) -> Result<Export, Error> {
        let whole = self.inspection.check_whole(part, Export::holds_textures(format));
        whole.map_err(|error| error.within("nothing is written"))?;
        if part.zip(mesh).is_some_and(|(part, mesh)| self.inspection.mesh(part, mesh).is_none()) {
            return Err(Error::invalid("the source no longer has that mesh"));
        }
        let wants_strips =
            self.opened.document.parts.iter().any(|part| part.layout.layout.is_strip());
        let parts = self.inspection.export_parts(part, mesh);
        let mut export = Export::plan(&parts, format, &ExportOptions { wants_strips, ..options })?;
        if self.inspection.has_capture() {
            let bindings = "Only a .stripscope document keeps a capture's API and bindings.";
            export.losses.push(bindings.into());
            if parts.iter().any(|part| part.meshes.len() > 1) {
                export.losses.push(
                    "A capture's draws all stand in their own space, so they overlap.".into(),
                );
            }
        }
        Ok(export)
    }
}
