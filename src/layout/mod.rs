//! The same triangles in other index layouts.
//!
//! Every layout draws the source's triangles with the source's winding. Only those that repeat an
//! index are dropped. Draws of different materials are never joined.

mod batch;
pub mod compare;
mod groups;
mod meshoptimizer;
mod numbering;
mod stripify;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod verdict;

use batch::{Batch, CUT};
use groups::{Group, LocalNumbers, groups};
use numbering::{Numbering, first_use_order};
use serde::{Deserialize, Serialize};
use stripify::Strips;

use crate::analysis::{Census, Kind};
use crate::assembly::repeats_index;
use crate::error::{Error, ErrorKind};
use crate::mesh::{Draw, DrawId, IndexType, Mesh, Rebuild, Semantic, TooLarge, Topology, pieces};
use crate::named::named_enum;
use crate::progress::{Cancelled, Progress};
use crate::shapes::Shape;

pub use stripify::{Effort, Join, stripify};

named_enum! {
    /// How triangles are put into index buffers and draws.
    #[non_exhaustive]
    pub enum Layout {
        /// The buffers as built or read.
        Native = "native", "As built";
        /// Three indices a triangle, in the source's order.
        List = "list", "List";
        /// A list ordered for the vertex cache.
        ListCached = "list-cached", "Cached list";
        /// One strip, joined by degenerates.
        Strip = "strip", "Strip";
        /// One strip, cut by restart values.
        StripRestart = "strip-restart", "Restart strip";
        /// A draw for each strip, as fixed-function consoles take them.
        Strips = "strips", "Separate strips";
        /// A list ordered for the vertex cache and against overdraw, with its vertices in the order
        /// of their first use.
        ListOptimised = "list-optimised", "Optimised list";
    }
}

impl Layout {
    pub(crate) fn is_strip(self) -> bool {
        matches!(self, Self::Strip | Self::StripRestart | Self::Strips)
    }
}

/// A layout and its settings. Start from [`LayoutOptions::new`] or `default()` and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LayoutOptions {
    /// Which layout.
    pub layout: Layout,
    /// Which stripifier makes the strip layouts.
    pub effort: Effort,
    /// Repeat vertices in place of indices.
    pub unindexed: bool,
    /// None keeps a native buffer's type, and gives a new one 16 bits where they suffice.
    pub index_type: Option<IndexType>,
    /// The most indices in one draw of [`Layout::Strips`]; at least 3.
    pub max_strip: Option<u32>,
    /// First merge vertices that are equal in every attribute.
    pub weld: bool,
    /// Split a large mesh into draws that fit 16-bit indices, or 8-bit ones if that is the index
    /// type. Each has its base vertex.
    pub split: bool,
    /// Split into batches of at most this many vertices; at least 4. Unindexed, a batch is a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_vertices: Option<u32>,
    /// Drop triangles that have three indices and no area.
    pub drop_zero_area: bool,
}

impl Default for LayoutOptions {
    fn default() -> Self {
        Self::new(Layout::Native)
    }
}

impl LayoutOptions {
    /// `layout`, indexed, with the fast stripifier.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            effort: Effort::Fast,
            unindexed: false,
            index_type: None,
            max_strip: None,
            weld: false,
            split: false,
            max_vertices: None,
            drop_zero_area: false,
        }
    }

    /// Whether the buffers stay exactly as they are.
    pub(crate) fn is_identity(&self) -> bool {
        *self == Self { effort: self.effort, max_strip: self.max_strip, ..Self::default() }
    }

    /// A native layout cannot lose triangles or be split, so those settings make it a list.
    fn effective_layout(&self) -> Layout {
        match self.layout {
            // In any other order, small batches would copy most vertices several times.
            Layout::Native if self.has_small_batches() => Layout::ListCached,
            Layout::Native if self.batch_limit().is_some() || self.drop_zero_area => Layout::List,
            layout => layout,
        }
    }

    /// The most vertices in a batch. The largest value of an index type stays free.
    fn batch_limit(&self) -> Option<usize> {
        let asked = self.max_vertices.map(|most| most.max(4) as usize);
        let of_type = match self.index_type {
            _ if self.unindexed => None,
            Some(IndexType::U8) => Some(IndexType::U8.largest() as usize),
            Some(IndexType::U32) if asked.is_some() => None,
            _ => Some(batch::MOST_16_BIT),
        };
        asked.into_iter().chain(of_type).min().filter(|_| self.split || asked.is_some())
    }

    fn has_small_batches(&self) -> bool {
        self.batch_limit().is_some_and(|most| most < batch::MOST_16_BIT)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    #[error("a restart strip needs indices, so it cannot be unindexed")]
    UnindexedRestart,
    #[error(
        "index {0} does not fit {1}; choose a wider index type, or split the mesh into draws that fit"
    )]
    TooNarrow(u32, IndexType),
    #[error("lines and points cannot be split into batches of {0} vertices")]
    Unsplittable(usize),
    #[error("an index names no vertex, which this layout cannot hold; mend it first")]
    OutOfRange,
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<LayoutError> for Error {
    fn from(cause: LayoutError) -> Self {
        let kind = match cause {
            LayoutError::UnindexedRestart => ErrorKind::InvalidArgument,
            LayoutError::TooNarrow(..) | LayoutError::Unsplittable(_) => ErrorKind::Unrepresentable,
            LayoutError::OutOfRange => ErrorKind::BrokenMesh,
            LayoutError::TooLarge(_) => ErrorKind::TooLarge,
            LayoutError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Self::new(kind, cause)
    }
}

/// What is known about a mesh beyond its buffers.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The shape that it is, unedited. Its zero-area triangles are by-products, and it may have
    /// obvious strips.
    pub shape: Option<Shape>,
    /// The run of code that it is, unedited.
    pub code: Option<std::sync::Arc<crate::analysis::source::Ran>>,
}

/// A mesh that is ready to be laid out in any number of ways.
pub struct Subject<'a> {
    pub mesh: &'a Mesh,
    pub census: &'a Census,
    pub hints: &'a Hints,
}

impl Subject<'_> {
    pub fn laid_out(
        &self,
        options: &LayoutOptions,
        progress: &Progress,
    ) -> Result<Mesh, LayoutError> {
        Ok(self.with(&self.rebuild(options, progress)?))
    }

    fn with(&self, rebuild: &Rebuild) -> Mesh {
        let mut mesh = self.mesh.clone();
        rebuild.apply(&mut mesh).expect("a layout fits the mesh it was made for");
        mesh
    }

    pub fn rebuild(
        &self,
        options: &LayoutOptions,
        progress: &Progress,
    ) -> Result<Rebuild, LayoutError> {
        let layout = options.effective_layout();
        if layout == Layout::StripRestart && options.unindexed {
            return Err(LayoutError::UnindexedRestart);
        }
        if layout == Layout::Native && !options.unindexed && !options.weld {
            return batch::retyped(self.mesh, options.index_type);
        }
        let mut vertices = Numbering::new(self.mesh, options.weld);
        let is_kept = |draw: &&Draw| layout == Layout::Native || !draw.topology.has_triangles();
        let kept = Vec::from_iter(
            self.mesh.draws.iter().filter(is_kept).map(|draw| self.as_it_is(draw, &vertices)),
        );
        let groups = if layout == Layout::Native { Vec::new() } else { groups(self.mesh) };
        let limit = options.batch_limit();
        let is_too_many = |most: &usize| {
            kept.iter().any(
                |own| if options.unindexed { own.values.len() } else { vertices.count } > *most,
            )
        };
        if let Some(most) = limit.filter(|_| options.has_small_batches()).filter(is_too_many) {
            return Err(LayoutError::Unsplittable(most));
        }
        let batches =
            if let Some(most) = limit.filter(|&most| vertices.count > most && !options.unindexed) {
                self.split(&groups, kept, most, options, &mut vertices, progress)?
            } else {
                let mut batches = Vec::new();
                for group in &groups {
                    let local = LocalNumbers::new(vertices.count, groups.len() == 1);
                    batches.extend(self.arrange_group(group, local, options, &vertices, progress)?);
                }
                batches.extend(kept);
                if layout == Layout::ListOptimised {
                    vertices.follow_first_use(&mut batches);
                }
                batches
            };
        let mut rebuild = batch::finish(batches, vertices.order, vertices.count, options)?;
        if options.weld {
            rebuild.without.push(Semantic::FacetNormal.to_string());
        }
        Ok(rebuild)
    }

    /// None if the group draws nothing.
    fn arrange_group(
        &self,
        group: &Group,
        mut local: LocalNumbers,
        options: &LayoutOptions,
        vertices: &Numbering,
        progress: &Progress,
    ) -> Result<Option<Batch>, LayoutError> {
        let mut triangles = self.triangles(group, options, vertices);
        if triangles.is_empty() {
            return Ok(None);
        }
        local.renumber(&mut triangles);
        if options.layout == Layout::ListOptimised {
            let sources = (0..local.count() as u32).map(|own| vertices.old(local.whole(own)));
            let cached = meshoptimizer::cache_order(triangles, local.count());
            triangles = self.against_overdraw(cached, &Vec::from_iter(sources));
        }
        let known =
            if options.weld { Vec::new() } else { self.known_strips(group, options, &mut local) };
        let mut made = arrange(triangles, local.count(), options, known, progress)?;
        local.restore(&mut made.values);
        Ok(Some(Batch {
            origin: group.origin,
            ..self.shorter_as_it_is(group, options, &made).unwrap_or(made)
        }))
    }

    /// Parts of at most `most` vertices, and after them the `kept` draws.
    fn split(
        &self,
        groups: &[Group],
        kept: Vec<Batch>,
        most: usize,
        options: &LayoutOptions,
        vertices: &mut Numbering,
        progress: &Progress,
    ) -> Result<Vec<Batch>, LayoutError> {
        let layout = options.effective_layout();
        let ordered = |group: &Group| {
            let mut triangles = self.triangles(group, options, vertices);
            // Neighbours must land in one part, or most vertices would be copied many times.
            if layout != Layout::List {
                let mut local = LocalNumbers::new(vertices.count, groups.len() == 1);
                local.renumber(&mut triangles);
                triangles = meshoptimizer::cache_order(triangles, local.count());
                local.restore(triangles.as_flattened_mut());
            }
            (group.origin, triangles)
        };
        let groups = groups.iter().map(ordered).collect();
        vertices.split(groups, kept, most, |mut part, sources| {
            progress.check()?;
            if layout == Layout::ListOptimised {
                part = self.against_overdraw(part, sources);
                let order = first_use_order(part.as_flattened_mut().iter_mut(), sources.len());
                let reordered = Vec::from_iter(order.iter().map(|&own| sources[own as usize]));
                sources.copy_from_slice(&reordered);
            }
            arrange(part, sources.len(), options, Vec::new(), progress)
        })
    }

    /// `sources` has the mesh's own vertex behind each number that the triangles use.
    fn against_overdraw(&self, cached: Vec<[u32; 3]>, sources: &[u32]) -> Vec<[u32; 3]> {
        let all = self.mesh.vertices.positions();
        let positions = sources.iter().map(|&vertex| all.get(vertex as usize).copied());
        match positions.collect::<Option<Vec<_>>>() {
            Some(positions) => meshoptimizer::overdraw_order(cached, &positions),
            None => cached,
        }
    }

    fn drops_zero_area(&self, options: &LayoutOptions) -> bool {
        options.drop_zero_area || self.hints.shape.is_some()
    }

    fn triangles(
        &self,
        group: &Group,
        options: &LayoutOptions,
        vertices: &Numbering,
    ) -> Vec<[u32; 3]> {
        let (drops, census) = (self.drops_zero_area(options), self.census);
        let all = group.draws.iter().flat_map(|&draw| census.assembly.triangles_of(draw));
        let kept = all
            .filter(|&t| !(drops && matches!(census.kinds[t], Kind::Coincident | Kind::Collinear)));
        let corners = kept
            .map(|triangle| census.assembly.corners[triangle].map(|vertex| vertices.of(vertex)));
        corners.filter(|&corners| !repeats_index(corners)).collect()
    }

    /// A draw as it is, over vertex numbers.
    fn as_it_is(&self, draw: &Draw, vertices: &Numbering) -> Batch {
        let stream = self.mesh.stream(draw);
        let piece = |slots: std::ops::Range<usize>| {
            slots.map(|slot| vertices.of(stream.vertex(slot))).collect()
        };
        let origin = draw.origin.renumbered();
        Batch { origin, ..Batch::cut(draw.topology, pieces(&stream).map(piece).collect()) }
    }

    /// Whether a group's own strips may stand in for new ones.
    fn may_keep_strips(&self, group: &Group, options: &LayoutOptions) -> bool {
        let has_zero_area = self.census.totals.zero_area > 0;
        let is_strip = |&draw: &DrawId| {
            self.mesh.draw(draw).topology == Topology::Strip
                || self.census.assembly.triangles_of(draw).is_empty()
        };
        options.layout.is_strip()
            && options.effort != Effort::Cache
            && !(options.weld || options.drop_zero_area && has_zero_area)
            && self.census.totals.out_of_range == 0
            && group.draws.iter().all(is_strip)
    }

    /// Strips that exist already: the group's own runs, and a shape's obvious ones. A shape is one
    /// group.
    fn known_strips(
        &self,
        group: &Group,
        options: &LayoutOptions,
        local: &mut LocalNumbers,
    ) -> Vec<Strips> {
        let shape = self
            .hints
            .shape
            .iter()
            .filter(|_| options.layout.is_strip() && options.effort != Effort::Cache);
        let mut known = Vec::from_iter(
            shape.flat_map(Shape::obvious_strips).map(|strips| Strips::from_even_starts(&strips)),
        );
        if self.may_keep_strips(group, options) {
            let mut strips = Strips::default();
            for run in group.draws.iter().flat_map(|&draw| self.census.runs_of(draw)) {
                let (first, last) = (run.triangles().start, run.triangles().end - 1);
                let segment = self.census.assembly.segment_of(first);
                let stream = self.mesh.stream(self.mesh.draw(run.draw));
                let slots = segment.slots_of(first)[0]..=segment.slots_of(last)[2];
                strips.push(slots.map(|slot| local.of(stream.vertex(slot))), segment.is_odd(first));
            }
            known.push(strips);
        }
        known
    }

    /// The group's one draw, where that is already a shorter strip of the kind asked for.
    fn shorter_as_it_is(
        &self,
        group: &Group,
        options: &LayoutOptions,
        made: &Batch,
    ) -> Option<Batch> {
        let [only] = group.draws[..] else { return None };
        if options.layout == Layout::Strips || !self.may_keep_strips(group, options) {
            return None;
        }
        let own = self.as_it_is(self.mesh.draw(only), &Numbering::new(self.mesh, false));
        let is_of_the_kind = if options.layout == Layout::Strip {
            !own.has_cuts
        } else {
            self.census.count(Kind::Stitch) == 0
        };
        (is_of_the_kind && own.values.len() <= made.values.len())
            .then_some(Batch { has_cuts: made.has_cuts, ..own })
    }

    /// meshoptimizer's own strips of this mesh, for comparison.
    fn meshoptimizer_strip(
        &self,
        join: Join,
        options: &LayoutOptions,
    ) -> Result<Mesh, LayoutError> {
        let vertices = Numbering::new(self.mesh, options.weld);
        let (groups, mut batches) = (groups(self.mesh), Vec::new());
        for group in &groups {
            let mut triangles = self.triangles(group, options, &vertices);
            let mut local = LocalNumbers::new(vertices.count, groups.len() == 1);
            local.renumber(&mut triangles);
            let mut values = meshoptimizer::best_strip(&triangles, local.count(), join)
                .ok_or(LayoutError::OutOfRange)?;
            local.restore(&mut values);
            batches.push(Batch {
                has_cuts: join == Join::Restart,
                ..Batch::whole(Topology::Strip, values)
            });
        }
        Ok(self.with(&batch::finish(batches, vertices.order, vertices.count, options)?))
    }
}

fn arrange(
    triangles: Vec<[u32; 3]>,
    vertex_count: usize,
    options: &LayoutOptions,
    known: Vec<Strips>,
    progress: &Progress,
) -> Result<Batch, LayoutError> {
    let join = match options.effective_layout() {
        // An optimised list was ordered while its positions were at hand.
        Layout::Native | Layout::List | Layout::ListOptimised => {
            return Ok(Batch::whole(Topology::List, triangles.into_flattened()));
        }
        Layout::ListCached => {
            return Ok(Batch::whole(
                Topology::List,
                meshoptimizer::cache_order(triangles, vertex_count).into_flattened(),
            ));
        }
        Layout::Strip => Join::Stitch,
        Layout::StripRestart | Layout::Strips => Join::Restart,
    };
    if join == Join::Restart && triangles.as_flattened().contains(&CUT) {
        return Err(LayoutError::OutOfRange);
    }
    let longest = options
        .max_strip
        .filter(|_| options.layout == Layout::Strips)
        .map(|most| most.max(3) as usize);
    let mut candidates =
        stripify::candidates(&triangles, vertex_count, join, options.effort, progress)?;
    candidates.extend(known);
    let limited = candidates
        .into_iter()
        .map(|strips| longest.map(|longest| strips.limited(longest)).unwrap_or(strips));
    let values = stripify::shortest(limited, join, options.effort, vertex_count);
    if options.layout == Layout::Strips {
        return Ok(Batch::separate(Topology::Strip, &values));
    }
    Ok(Batch { has_cuts: join == Join::Restart, ..Batch::whole(Topology::Strip, values) })
}
