//! The library's front door: open a source or take buffers, read the findings, mend, lay out and
//! export.

mod buffers;
#[cfg(test)]
mod tests;
mod writing;

pub use buffers::{Buffers, DrawCall, Index};
pub use writing::output_format;

use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Code, Totals};
use crate::assembly::{Api, repeats_index};
use crate::document::{self, Opened, Part, Source, TextureChoice, stored};
use crate::error::{Error, ErrorKind};
use crate::examples;
use crate::formats::extension;
use crate::inspection::report::{Finding, Report};
use crate::inspection::{Builder, Inspection, Mended, MeshView, PartView};
use crate::layout::LayoutOptions;
use crate::mesh::MeshId;
use crate::progress::Progress;

/// Understands a SOURCE argument. Mesh files are read later, by a [`Builder`].
pub fn understand(argument: &Path) -> Result<Opened, Error> {
    let example = argument
        .to_str()
        .and_then(|text| text.strip_prefix("example:"))
        .filter(|_| !argument.exists());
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
    /// Opens what the command line would: a file, a shape such as `sphere:slices=4`, or
    /// `example:NAME`.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        Self::build(understand(source.as_ref())?, None, &Progress::default())
    }

    /// Takes a program's own buffers, as it would hand them to a GPU.
    pub fn from_buffers(buffers: Buffers) -> Result<Self, Error> {
        Self::build(Opened::of(Source::of_mesh(buffers.into_mesh()?)), None, &Progress::default())
    }

    /// Each mesh's buffers as they are now, with any repairs and layout.
    pub fn buffers(&self) -> Vec<Buffers> {
        self.inspection.meshes().map(|view| Buffers::of(&view.mesh, &view.stated)).collect()
    }

    /// What the readers had to assume, such as the topology of a CSV.
    pub fn notes(&self) -> Vec<String> {
        self.inspection.notes().collect()
    }

    /// A saved document opens even if some of its files do not. Anything else must open whole.
    pub(crate) fn build(
        opened: Opened,
        api: Option<Api>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        Self::build_despite(|_| false, opened, api, progress)
    }

    /// As [`Self::build`], but a part that `is_excused` may fail too.
    pub(crate) fn build_despite(
        is_excused: fn(&PartView) -> bool,
        mut opened: Opened,
        api: Option<Api>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        opened.view.api = api.or(opened.view.api);
        let mut builder = Builder::new(examples::paint);
        if opened.view.api.is_none() && opened.path.is_none() {
            opened.view.api = builder.captured_api(&opened.document, progress)?;
        }
        let inspection = builder.build(&opened.document, opened.view.api, progress)?;
        let mut needed =
            inspection.parts.iter().filter(|part| opened.path.is_none() && !is_excused(part));
        match needed.find_map(|part| part.failure.clone()) {
            Some(failure) => Err(failure),
            None => Ok(Self { opened, inspection, builder }),
        }
    }

    /// What is amiss with a saved document that opened nonetheless: files that have changed or
    /// gone, and edits that no longer fit.
    pub fn warnings(&self) -> Vec<String> {
        self.opened
            .warnings
            .iter()
            .cloned()
            .chain(self.inspection.problems().map(Error::to_string))
            .collect()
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
        let of = |view: &Arc<MeshView>| {
            let all = view.census.assembly.corners.iter().copied();
            (view.mesh.vertices.len(), all.filter(|&corners| !repeats_index(corners)).collect())
        };
        self.inspection.meshes().map(of).collect()
    }

    /// Applies the repair of every error, and describes each.
    pub fn mend(&mut self) -> Result<Vec<String>, Error> {
        let done = self.mend_except(&[], &Progress::default())?;
        Ok(done.iter().map(Mended::to_string).collect())
    }

    /// Applies the repair of one of [`Self::findings`], which may be a warning or a note. A
    /// deferred finding's repair comes after those of the errors that it waits for. The other
    /// findings may then be out of date.
    pub fn repair(&mut self, finding: &Finding) -> Result<(), Error> {
        let no_repair = |why: &str| {
            Error::new(ErrorKind::NoRepair, format!("this {} finding {why}", finding.code))
        };
        let place = self.inspection.numbered_meshes().nth(finding.mesh);
        let (part, mesh, view) = place.ok_or_else(|| no_repair("is not one of this model's"))?;
        let found = &view.diagnosis().findings;
        let nth =
            found.iter().position(|own| own.code == finding.code && own.message == finding.message);
        let nth = nth.ok_or_else(|| no_repair("is not one that the model has now"))?;
        if found[nth].repair.is_none() {
            return Err(no_repair("has no repair"));
        }
        self.inspection.check_whole(Some(part), false)?;
        let shown = &self.inspection.parts[part.index()];
        shown.repair(&mut self.opened.document.parts[part.index()], mesh, nth);
        self.rebuild(&Progress::default())
    }

    pub(crate) fn mend_except(
        &mut self,
        off: &[Code],
        progress: &Progress,
    ) -> Result<Vec<Mended>, Error> {
        /// A dump's positions, its normals, and then its indices.
        const MOST_ROUNDS: usize = 3;
        let mut done = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let mended = self.mend_by(|shown, part| shown.mend(part, off), progress)?;
            // What a wrong declaration hides is only seen once the file is read again.
            let may_hide = mended.iter().any(|own| own.code == Code::WrongStride);
            done.extend(mended);
            if !may_hide {
                break;
            }
        }
        Ok(done)
    }

    /// Applies the repairs of errors and of warnings, one at a time, until none is offered.
    pub(crate) fn mend_with_warnings(
        &mut self,
        off: &[Code],
        progress: &Progress,
    ) -> Result<Vec<Mended>, Error> {
        /// More than there are warnings with a repair. It ends two that undo each other.
        const MOST_ROUNDS: usize = 16;
        let mut done = self.mend_except(off, progress)?;
        for _ in 0..MOST_ROUNDS {
            let warnings = self.mend_by(|shown, part| shown.mend_a_warning(part, off), progress)?;
            if warnings.is_empty() {
                break;
            }
            done.extend(warnings);
            done.extend(self.mend_except(off, progress)?);
        }
        Ok(done)
    }

    /// Meshes are numbered through all parts.
    fn mend_by(
        &mut self,
        mend: impl Fn(&PartView, &mut Part) -> Vec<Mended>,
        progress: &Progress,
    ) -> Result<Vec<Mended>, Error> {
        progress.begin("Diagnosing")?;
        self.inspection.diagnose_watched(progress)?;
        // More edits on top of some that do not apply would not apply either.
        self.check_applied()?;
        let (mut done, mut before) = (Vec::new(), 0);
        for (part, shown) in self.opened.document.parts.iter_mut().zip(&self.inspection.parts) {
            for mended in mend(shown, part) {
                done.push(Mended { mesh: MeshId::new(before + mended.mesh.index()), ..mended });
            }
            before += shown.meshes.len();
        }
        self.rebuild(progress).map(|()| done)
    }

    /// Puts every mesh into a layout.
    pub fn lay_out(&mut self, options: LayoutOptions) -> Result<(), Error> {
        self.lay_out_watched(options, &Progress::default())
    }

    pub(crate) fn lay_out_watched(
        &mut self,
        options: LayoutOptions,
        progress: &Progress,
    ) -> Result<(), Error> {
        let mut trial = self.clone();
        trial.opened.document.parts.iter_mut().for_each(|part| part.layout = options);
        trial.rebuild(progress)?;
        trial.check_applied()?;
        *self = trial;
        Ok(())
    }

    /// Refuses a model that shows without some of its edits, or without its layout.
    fn check_applied(&self) -> Result<(), Error> {
        self.inspection.parts.iter().find_map(|part| part.unapplied.clone()).map_or(Ok(()), Err)
    }

    /// Puts an image on every part.
    pub(crate) fn wear(&mut self, image: &Path, progress: &Progress) -> Result<(), Error> {
        if self.inspection.meshes().all(|view| view.mesh.vertices.uvs().is_none()) {
            return Err(Error::invalid("no mesh has uvs, so a texture cannot go on").in_file(image));
        }
        for part in &mut self.opened.document.parts {
            part.texture = TextureChoice::File(image.into());
        }
        self.rebuild(progress)?;
        let mut failures =
            self.inspection.textures.iter().filter_map(|own| own.material.clone().err());
        failures.next().map_or(Ok(()), Err)
    }

    fn rebuild(&mut self, progress: &Progress) -> Result<(), Error> {
        self.inspection =
            self.builder.build(&self.opened.document, self.opened.view.api, progress)?;
        Ok(())
    }
}
