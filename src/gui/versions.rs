//! The open document against another version of it, compared in the background.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::session::Session;
use super::worker::{Waker, Worker, in_background};
use crate::analysis::diff::Mark;
use crate::document::{Opened, Shared, Source};
use crate::error::Error;
use crate::formats::Scene;
use crate::formats::file::Input;
use crate::inspection::diff::{DIFFERING, Diff, DiffOptions};
use crate::inspection::{Builder, Inspection};
use crate::layout::LayoutOptions;
use crate::mesh::{Material, MaterialId};
use crate::model::{Model, understand};
use crate::progress::Progress;
use crate::render::palette;
use crate::words::file_name;

/// Past this many triangles, a file that changes is compared only when that is asked for.
const MOST_UNASKED: usize = 2_500_000;
/// The meshes of a diff's picture, in order.
pub const PICTURED: [Mark; 4] = [DIFFERING[0], DIFFERING[1], DIFFERING[2], Mark::Same];

type ReadOnce = Arc<Mutex<Option<Arc<Inspection>>>>;

/// What the open document is compared with.
#[derive(Clone)]
pub enum Baseline {
    File(PathBuf, ReadOnce),
    /// A file that it was exported to, which comes second. Its own sources, as read, come first.
    Export(PathBuf, ReadOnce),
    /// What its files held before they last changed. Neither side has the chosen layout.
    Previous(Arc<Inspection>),
    /// Its own sources, without edits and layouts.
    Source,
}

pub struct Compared {
    pub diff: Diff,
    /// A mesh for each of [`PICTURED`], if any triangle differs.
    pub picture: Option<Arc<Inspection>>,
    /// That with only the triangles that differ.
    pub differences: Option<Arc<Inspection>>,
}

pub struct Versions {
    pub baseline: Option<Baseline>,
    pub options: DiffOptions,
    pub outcome: Option<Result<Compared, Error>>,
    /// The picture leaves out the triangles that are the same.
    pub hides_same: bool,
    /// The open document counts as the first.
    pub is_swapped: bool,
    /// The document that was last seen.
    subject: Weak<Inspection>,
    worker: Worker<Result<Compared, Error>>,
}

impl Baseline {
    pub fn file(path: PathBuf) -> Self {
        Self::File(path, Arc::default())
    }

    /// What the two sides are called.
    pub fn titles(&self, open: &str) -> [String; 2] {
        match self {
            Self::File(path, _) => [file_name(path), format!("{open} as it shows")],
            Self::Export(path, _) => [format!("{open} as read"), file_name(path)],
            Self::Previous(_) => [format!("{open} as it was"), "as it is on disk".into()],
            Self::Source => [format!("{open} as read"), "with its edits and layout".into()],
        }
    }

    fn sides(
        &self,
        open: Arc<Inspection>,
        mut builder: Builder,
        progress: &Progress,
    ) -> Result<[Arc<Inspection>; 2], Error> {
        let mut as_read = || {
            let mut document = open.document.clone();
            for part in &mut document.parts {
                (part.changes, part.layout) = (Vec::new(), LayoutOptions::default());
            }
            builder.build(&document, open.api, progress).map(Arc::new)
        };
        Ok(match self {
            Self::File(path, known) => [read_once(path, known, progress)?, open],
            Self::Export(path, known) => [as_read()?, read_once(path, known, progress)?],
            Self::Previous(previous) => [previous, &open].map(|own| own.without_layouts().into()),
            Self::Source => [as_read()?, open],
        })
    }
}

fn read_once(path: &Path, known: &ReadOnce, progress: &Progress) -> Result<Arc<Inspection>, Error> {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(inspection) = &*known {
        return Ok(inspection.clone());
    }
    let model = Model::build(understand(path)?, None, progress)?;
    Ok(known.insert(Arc::new(model.inspection)).clone())
}

fn picture(diff: &Diff, progress: &Progress) -> Result<Inspection, Error> {
    let coloured = |mark: Mark| {
        let on_screen = glam::Vec3::from(palette::of_mark(mark).map(f32::from)) / 255.0;
        let color = Material::linear(on_screen).extend(1.0);
        let mut mesh = diff.difference.mesh_of(mark);
        mesh.materials =
            [Material { color, double_sided: true, ..Material::default() }.into()].into();
        mesh.draws[0].origin.material = Some(MaterialId(0));
        mesh
    };
    let scene = Scene { meshes: PICTURED.map(coloured).into(), ..Scene::default() };
    let model = Model::build(Opened::of(Source::Buffers(Shared::new(scene))), None, progress)?;
    Ok(model.inspection)
}

fn compare(
    [first, second]: [Arc<Inspection>; 2],
    options: DiffOptions,
    progress: &Progress,
) -> Result<Compared, Error> {
    let diff = Diff::new([&first, &second], options, progress)?;
    if diff.difference.triangles.differing() == 0 {
        return Ok(Compared { diff, picture: None, differences: None });
    }
    let picture = picture(&diff, progress)?;
    let differences = picture.showing(|_, mesh| PICTURED[mesh.index()] != Mark::Same);
    // A huge picture is drawn coarsely while the camera moves, which needs this.
    picture.meshes().for_each(|view| view.index());
    Ok(Compared { diff, picture: Some(picture.into()), differences: Some(differences.into()) })
}

/// Whether the same sources have been read again, and now hold something else.
fn has_changed_on_disk(before: &Inspection, now: &Inspection) -> bool {
    let files = |own: &Inspection| {
        Vec::from_iter(
            own.document.parts.iter().flat_map(|part| part.source.paths()).map(PathBuf::from),
        )
    };
    let differs =
        |old: &Input| now.inputs().any(|new| new.path == old.path && new.checksum != old.checksum);
    files(before) == files(now)
        && before.inputs().any(differs)
        && [before, now].iter().all(|own| own.check_whole(None, false).is_ok())
}

impl Versions {
    pub fn new(waker: &Waker) -> Self {
        Self {
            baseline: None,
            options: DiffOptions::default(),
            outcome: None,
            hides_same: false,
            is_swapped: false,
            subject: Weak::new(),
            worker: Worker::new(waker),
        }
    }

    pub fn set_baseline(&mut self, baseline: Option<Baseline>, session: &Session) {
        (self.baseline, self.outcome, self.is_swapped) = (baseline, None, false);
        self.run(session);
    }

    pub fn run(&mut self, session: &Session) {
        let Some(baseline) = self.baseline.clone() else { return self.worker.cancel() };
        let (open, builder, options) =
            (session.inspection.clone(), session.builder(), self.options);
        self.subject = Arc::downgrade(&open);
        let is_swapped = self.is_swapped;
        self.worker.run(move |progress| {
            in_background(|| {
                let mut sides = baseline.sides(open, builder, progress)?;
                sides.rotate_left(is_swapped.into());
                compare(sides, options, progress)
            })
        });
    }

    /// Keeps up with the document, which was `before` in the last frame. Returns whether a
    /// comparison has ended.
    pub fn follow(&mut self, before: &Arc<Inspection>, session: &Session) -> bool {
        let now = &session.inspection;
        if self.subject.as_ptr() != Arc::as_ptr(now) {
            self.subject = Arc::downgrade(now);
            let is_chosen =
                matches!(self.baseline, Some(Baseline::File(..) | Baseline::Export(..)));
            let is_new_version = !is_chosen && has_changed_on_disk(before, now);
            if is_new_version {
                (self.baseline, self.is_swapped) =
                    (Some(Baseline::Previous(before.clone())), false);
            }
            if is_new_version || !matches!(self.baseline, None | Some(Baseline::Previous(_))) {
                self.outcome = None;
                self.worker.cancel();
                if !is_new_version || now.totals().triangles <= MOST_UNASKED {
                    self.run(session);
                }
            }
        }
        let Some(outcome) = self.worker.poll().pop() else { return false };
        self.outcome = Some(outcome);
        true
    }

    pub fn compared(&self) -> Option<&Compared> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub fn picture(&self) -> Option<&Arc<Inspection>> {
        let compared = self.compared()?;
        if self.hides_same { &compared.differences } else { &compared.picture }.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn status(&self) -> Option<String> {
        self.worker.status()
    }

    pub fn cancel(&mut self) {
        self.worker.cancel();
    }
}
