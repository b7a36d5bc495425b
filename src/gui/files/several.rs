//! Files that are opened together, as the parts of one document.

use std::path::{Path, PathBuf};

use crate::document::Opened;
use crate::error::{Error, ErrorKind};
use crate::formats::{Format, extension};
use crate::inspection::{Builder, Inspection};
use crate::mesh::{Bounds, PartId};
use crate::model::{Model, understand};
use crate::progress::{Cancelled, Progress};
use crate::words::counted;

/// The gap between files that stand in a row, as a share of the largest.
const GAP: f32 = 0.15;

/// Whether it may be a buffer, a texture or the like, which another of the files reads.
fn may_be_companion(path: &Path) -> bool {
    super::opening::is_undescribed(path)
        || Format::of(path) == Some(Format::Raw)
        || ["png", "r16", "json"].contains(&extension(path).as_str())
}

struct Gathering {
    opened: Opened,
    builder: Builder,
    inspection: Inspection,
    /// For each file that has opened, its parts.
    files: Vec<std::ops::Range<usize>>,
    left_out: Vec<String>,
}

/// A file that does not open is left out with a warning, unless none does.
pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Model, Error> {
    let mut all = Gathering {
        opened: Opened::default(),
        builder: Builder::new(crate::examples::paint),
        inspection: Inspection::default(),
        files: Vec::new(),
        left_out: Vec::new(),
    };
    let (companions, others): (Vec<_>, Vec<_>) =
        paths.iter().partition(|own| may_be_companion(own));
    for path in others.into_iter().chain(companions) {
        let is_read = may_be_companion(path) && all.inspection.reads(path);
        if !is_read && let Err(cause) = all.add(path, progress) {
            progress.check()?;
            all.left_out.push(cause.to_string());
        }
    }
    if all.files.is_empty() {
        return Err(Error::new(ErrorKind::Unsupported, all.left_out.join("\n")));
    }
    all.stand_apart(progress)?;
    let Gathering { mut opened, builder, inspection, files, left_out } = all;
    if files.len() > 1 {
        opened.title = format!("{} and {}", opened.title, counted(files.len() - 1, "more file"));
    }
    opened.warnings.splice(..0, left_out.iter().map(|cause| format!("Left out {cause}")));
    Ok(Model { opened, inspection, builder })
}

impl Gathering {
    fn add(&mut self, path: &Path, progress: &Progress) -> Result<(), Error> {
        let own = understand(path)?;
        let mut document = self.opened.document.clone();
        let first = document.parts.len();
        for part in own.document.parts {
            document.add(part);
        }
        let api = self.opened.view.api.or(self.builder.captured_api(&document, progress)?);
        let inspection = self.builder.build(&document, api, progress)?;
        // Code that is refused opens too, as it does alone, and so does a document that lacks a file.
        let mut needed = inspection.parts[first..].iter().filter(|part| part.refused.is_none());
        if let Some(failure) = needed.find_map(|part| part.failure.clone())
            && own.path.is_none()
        {
            return Err(failure);
        }
        if self.files.is_empty() {
            self.opened.title = own.title;
        }
        self.files.push(first..document.parts.len());
        self.opened.warnings.extend(own.warnings);
        (self.opened.document, self.opened.view.api, self.inspection) = (document, api, inspection);
        Ok(())
    }

    /// Tiles of one scene keep their places. Files that would hide in each other go into a row.
    fn stand_apart(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let bounds_of = |parts: &std::ops::Range<usize>| {
            let each = parts.clone().map(|part| self.inspection.bounds_of(PartId::new(part)));
            each.fold(Bounds::EMPTY, Bounds::union)
        };
        let files = self.files.iter().map(|parts| (parts.clone(), bounds_of(parts)));
        let (files, boxes): (Vec<_>, Vec<_>) = files.filter(|(_, own)| !own.is_empty()).unzip();
        let is_in = |a: Bounds, b: Bounds| b.contains(Bounds::around([a.centre()]));
        let hides =
            |(nth, &a): (usize, &Bounds)| boxes[..nth].iter().any(|&b| is_in(a, b) || is_in(b, a));
        if self.inspection.has_capture() || !boxes.iter().enumerate().any(hides) {
            return Ok(());
        }
        let gap = GAP * boxes.iter().map(|own| own.diagonal() as f32).fold(0.0, f32::max);
        let mut left = boxes[0].min.x;
        for (file, bounds) in files.into_iter().zip(&boxes) {
            for part in &mut self.opened.document.parts[file] {
                part.placement.translation.x += f64::from(left - bounds.min.x);
            }
            left += bounds.max.x - bounds.min.x + gap;
        }
        let moved = "These files overlap, so they were moved into a row. \
            Each one's position is under Texture and place.";
        self.opened.warnings.push(moved.into());
        let Opened { document, view, .. } = &self.opened;
        self.inspection = self.builder.build(document, view.api, progress)?;
        Ok(())
    }
}
