//! An export that is worked out in full before it is written, so that its size and losses are known.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Error;
use crate::formats::Format;
use crate::formats::export::{Export, ExportOptions};
use crate::layout::{Layout, LayoutOptions};
use crate::mesh::{MeshId, PartId};
use crate::model::Model;
use crate::progress::Progress;

#[derive(Clone, PartialEq)]
pub struct Choices {
    pub format: Format,
    pub part: Option<PartId>,
    /// Of that part.
    pub mesh: Option<MeshId>,
    /// None leaves each part as it shows.
    pub layout: Option<LayoutOptions>,
    pub options: ExportOptions,
    /// Where it will stand. It names other files from there.
    pub folder: PathBuf,
}

/// What a worker finds out, in this order.
pub enum Planned {
    Export(Result<Arc<Export>, Error>),
    Bytes(u64),
    /// The file's size in another layout.
    Alternative(LayoutOptions, u64),
}

impl Choices {
    fn export(
        &self,
        model: &Model,
        layout: Option<LayoutOptions>,
        progress: &Progress,
    ) -> Result<Export, Error> {
        let mut model = model.clone();
        let dropped = model.lay_out_for(layout, &self.options, progress)?;
        let mut export =
            model.plan_export(self.part, self.mesh, self.format, self.options.clone())?;
        export.losses.extend(dropped);
        Ok(export)
    }

    fn size(&self, export: &Export, progress: &Progress) -> Result<u64, Error> {
        progress.begin("Measuring the file")?;
        export.size(&self.folder.join("export").with_extension(self.format.to_string()))
    }

    /// `present` is the layout that it will have.
    pub fn plan(
        &self,
        model: &Model,
        present: LayoutOptions,
        progress: &Progress,
        emit: &dyn Fn(Planned),
    ) {
        let export = self.export(model, self.layout, progress).map(Arc::new);
        emit(Planned::Export(export.clone()));
        let Ok(bytes) = export.and_then(|export| self.size(&export, progress)) else { return };
        emit(Planned::Bytes(bytes));
        // A format that has no restart, or no strips, may make short strips a long file.
        let alternatives: &[Layout] = match present.layout {
            Layout::StripRestart | Layout::Strips => &[Layout::List, Layout::Strip],
            Layout::Strip => &[Layout::List],
            _ => &[],
        };
        for &layout in alternatives {
            let other = LayoutOptions { layout, ..present };
            let export = self.export(model, Some(other), progress);
            if let Ok(bytes) = export.and_then(|export| self.size(&export, progress)) {
                emit(Planned::Alternative(other, bytes));
            }
        }
    }
}
