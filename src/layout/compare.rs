//! Every layout side by side. Each figure is measured on a buffer that was really built.

use serde_json::{Value, json};

use super::{Effort, Join, Layout, LayoutError, LayoutOptions, Subject};
use crate::analysis::Census;
use crate::analysis::cache::{self, Gpu};
use crate::analysis::costs::Costs;
use crate::mesh::{Mesh, pieces};
use crate::named::{Named, named_enum};
use crate::progress::Progress;
use crate::words::grouped;

/// The FIFO sizes of the ACMR curve.
pub const CACHE_SIZES: [u32; 8] = [4, 8, 12, 16, 24, 32, 48, 64];

/// One row of the comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Ours { layout: Layout, effort: Effort, unindexed: bool },
    Meshoptimizer(Join),
}

impl Entry {
    pub const fn plain(layout: Layout) -> Self {
        Self::Ours { layout, effort: Effort::Fast, unindexed: false }
    }

    /// Quick rows first.
    pub const ALL: [Self; 14] = [
        Self::plain(Layout::Native),
        Self::plain(Layout::List),
        Self::plain(Layout::Strip),
        Self::plain(Layout::StripRestart),
        Self::plain(Layout::ListCached),
        Self::plain(Layout::ListOptimised),
        Self::plain(Layout::Strips),
        Self::Ours { layout: Layout::List, effort: Effort::Fast, unindexed: true },
        Self::Ours { layout: Layout::Strip, effort: Effort::Fast, unindexed: true },
        Self::Meshoptimizer(Join::Stitch),
        Self::Meshoptimizer(Join::Restart),
        Self::Ours { layout: Layout::Strip, effort: Effort::Smallest, unindexed: false },
        Self::Ours { layout: Layout::StripRestart, effort: Effort::Smallest, unindexed: false },
        Self::Ours { layout: Layout::StripRestart, effort: Effort::Cache, unindexed: false },
    ];

    /// None for a row that is only for comparison.
    pub fn layout(self) -> Option<Layout> {
        match self {
            Self::Ours { layout, .. } => Some(layout),
            Self::Meshoptimizer(_) => None,
        }
    }

    pub fn is_slow(self) -> bool {
        matches!(self, Self::Ours { effort, .. } if effort != Effort::Fast)
    }

    /// The settings that choose this row, keeping `base`'s others. meshoptimizer's rows are only
    /// for comparison.
    pub fn options(self, base: &LayoutOptions) -> Option<LayoutOptions> {
        match self {
            Self::Ours { layout: Layout::Native, .. } => Some(LayoutOptions::default()),
            Self::Ours { layout, effort, unindexed } => {
                Some(LayoutOptions { layout, effort, unindexed, ..*base })
            }
            Self::Meshoptimizer(_) => None,
        }
    }

    pub fn is_chosen_by(self, options: &LayoutOptions) -> bool {
        let effort = if options.layout.is_strip() { options.effort } else { Effort::Fast };
        self == Self::Ours { layout: options.layout, effort, unindexed: options.unindexed }
    }

    /// In the words of the layout picker.
    pub fn label(self) -> String {
        match self {
            Self::Ours { layout, unindexed: true, .. } => format!("{} (unindexed)", layout.label()),
            Self::Ours { layout, effort: Effort::Fast, .. } => layout.label().into(),
            Self::Ours { layout, effort, .. } => format!("{} ({effort})", layout.label()),
            Self::Meshoptimizer(_) => self.name(),
        }
    }

    /// In the words of the command line.
    pub fn name(self) -> String {
        match self {
            Self::Ours { layout, unindexed: true, .. } => format!("{layout} (unindexed)"),
            Self::Ours { layout, effort: Effort::Fast, .. } => layout.name().into(),
            Self::Ours { layout, effort, .. } => format!("{layout} ({effort})"),
            Self::Meshoptimizer(Join::Stitch) => "meshoptimizer strip".into(),
            Self::Meshoptimizer(Join::Restart) => "meshoptimizer restart".into(),
        }
    }
}

named_enum! {
    pub enum Metric {
        /// Vertex and index buffers together, in their stored formats. Lower is better.
        TotalBytes = "total_bytes", "Bytes";
        /// Slots in the index buffer, restart values included. Lower is better.
        Indices = "indices", "Indices";
        /// The index buffer alone.
        IndexBytes = "index_bytes", "Index bytes";
        /// The vertex buffer if every slot had its own vertex and there were no indices.
        UnindexedBytes = "unindexed_bytes", "Unindexed bytes";
        /// Vertices in the vertex buffer.
        Vertices = "vertices", "Vertices";
        /// Draw calls. Each costs CPU time, so one is best.
        Draws = "draws", "Draws";
        /// Triangles that are assembled but draw nothing. GPUs discard them cheaply.
        Degenerates = "degenerates", "Degenerates";
        /// Indices for each real triangle: 3 for a list, and near 1.2 for a good strip.
        IndicesPerTriangle = "indices_per_triangle", "Indices a triangle";
        /// Vertices transformed for each real triangle, with a FIFO cache: 3 is worst, 0.7 good and
        /// 0.5 the limit.
        Acmr = "acmr", "ACMR";
        /// How often each used vertex is transformed, with a FIFO cache: 1 is perfect.
        Atvr = "atvr", "ATVR";
        /// ACMR in batches of 32 vertices or 32 triangles, which share nothing.
        Nvidia = "acmr_nvidia", "NVIDIA";
        /// ACMR with a FIFO of 14 that is emptied after 64 vertices or 128 triangles.
        Amd = "acmr_amd", "AMD";
        /// ACMR with a FIFO of 128.
        Intel = "acmr_intel", "Intel";
        /// Pixels shaded for each one covered, seen from six sides: 1 is perfect.
        Overdraw = "overdraw", "Overdraw";
        /// Bytes fetched for each byte of the used vertices: 1 is perfect.
        Fetch = "fetch", "Fetch";
    }
}

impl Metric {
    /// In the order of [`Gpu`].
    pub const BY_GPU: [Self; 3] = [Self::Nvidia, Self::Amd, Self::Intel];

    pub fn is_ratio(self) -> bool {
        match self {
            Self::TotalBytes | Self::IndexBytes | Self::UnindexedBytes => false,
            Self::Indices | Self::Vertices | Self::Draws | Self::Degenerates => false,
            Self::IndicesPerTriangle | Self::Acmr | Self::Atvr => true,
            Self::Nvidia | Self::Amd | Self::Intel | Self::Overdraw | Self::Fetch => true,
        }
    }

    /// For where it does not stand under a common heading.
    pub fn long_label(self) -> String {
        let label = self.label();
        match self {
            Self::Nvidia | Self::Amd | Self::Intel => format!("ACMR, {label}"),
            Self::TotalBytes => "Buffer bytes".into(),
            _ => label.into(),
        }
    }

    pub fn format(self, value: f64) -> String {
        if self.is_ratio() { format!("{value:.3}") } else { grouped(value as u64) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measures {
    vertices: usize,
    indices: usize,
    index_bytes: usize,
    total_bytes: usize,
    unindexed_bytes: usize,
    draws: usize,
    degenerates: usize,
    real: usize,
    used_vertices: usize,
    misses: usize,
    misses_by_size: [usize; CACHE_SIZES.len()],
    pub costs: Costs,
}

/// How much is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Sizes and cache misses.
    Quick,
    /// Also overdraw, fetch and the FIFO at every size of its curve.
    Full,
    /// As that, without overdraw.
    Unshaded,
}

impl Depth {
    /// The depth for each of several meshes, by its size. Overdraw takes as long for a quad as
    /// for a thousand triangles, so of very many meshes only some of the largest get it. They carry
    /// most of its weight.
    pub fn among(self, sizes: impl Iterator<Item = usize>) -> Vec<Self> {
        const MOST_SHADED: usize = 200;
        let mut ranked = Vec::from_iter(sizes.enumerate());
        ranked.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let mut depths = vec![self; ranked.len()];
        for &(mesh, _) in ranked.iter().skip(MOST_SHADED).filter(|_| self == Self::Full) {
            depths[mesh] = Self::Unshaded;
        }
        depths
    }
}

impl Measures {
    pub fn of(mesh: &Mesh, census: &Census, cache_size: u32, depth: Depth) -> Self {
        let curve = || CACHE_SIZES.map(|size| cache::misses(mesh, size));
        let (costs, misses_by_size) = match depth {
            Depth::Quick => (Costs::of_transforms(mesh, census), Default::default()),
            Depth::Unshaded => (Costs::without_overdraw(mesh, census), curve()),
            Depth::Full => rayon::join(|| Costs::new(mesh, census), curve),
        };
        let slots = |draw| pieces(&mesh.stream(draw)).map(|slots| slots.len()).sum::<usize>();
        Self {
            vertices: mesh.vertices.len(),
            indices: mesh.index_count(),
            index_bytes: mesh.index_bytes(),
            total_bytes: mesh.stored_bytes(),
            unindexed_bytes: mesh.draws.iter().map(slots).sum::<usize>() * mesh.vertices.stride(),
            draws: mesh.draws.len(),
            degenerates: census.totals.degenerates(),
            real: census.totals.real,
            used_vertices: census.uses.iter().filter(|&&uses| uses > 0).count(),
            misses: cache::misses(mesh, cache_size),
            misses_by_size,
            costs,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.vertices += other.vertices;
        self.indices += other.indices;
        self.index_bytes += other.index_bytes;
        self.total_bytes += other.total_bytes;
        self.unindexed_bytes += other.unindexed_bytes;
        self.draws += other.draws;
        self.degenerates += other.degenerates;
        self.real += other.real;
        self.used_vertices += other.used_vertices;
        self.misses += other.misses;
        self.costs.add(&other.costs);
        self.misses_by_size
            .iter_mut()
            .zip(other.misses_by_size)
            .for_each(|(sum, misses)| *sum += misses);
    }

    /// Zero where there is nothing to measure.
    pub fn get(&self, metric: Metric) -> f64 {
        self.measured(metric).unwrap_or(0.0)
    }

    pub fn text(&self, metric: Metric) -> String {
        self.measured(metric).map_or("–".into(), |value| metric.format(value))
    }

    pub fn to_json(&self, metric: Metric) -> Value {
        match metric {
            Metric::Overdraw | Metric::Fetch => json!(self.measured(metric)),
            ratio if ratio.is_ratio() => json!(self.get(metric)),
            _ => json!(self.get(metric) as u64),
        }
    }

    pub fn measured(&self, metric: Metric) -> Option<f64> {
        let (count, per) = match metric {
            Metric::Vertices => (self.vertices, 1),
            Metric::Indices => (self.indices, 1),
            Metric::IndexBytes => (self.index_bytes, 1),
            Metric::TotalBytes => (self.total_bytes, 1),
            Metric::UnindexedBytes => (self.unindexed_bytes, 1),
            Metric::Draws => (self.draws, 1),
            Metric::Degenerates => (self.degenerates, 1),
            Metric::IndicesPerTriangle => (self.indices, self.real),
            Metric::Acmr => (self.misses, self.real),
            Metric::Atvr => (self.misses, self.used_vertices),
            Metric::Nvidia => return self.costs.acmr_on(Gpu::Nvidia),
            Metric::Amd => return self.costs.acmr_on(Gpu::Amd),
            Metric::Intel => return self.costs.acmr_on(Gpu::Intel),
            Metric::Overdraw => return self.costs.overdraw.get(),
            Metric::Fetch => return self.costs.fetch.get(),
        };
        (per > 0).then(|| count as f64 / per as f64)
    }

    /// Cache size and ACMR.
    pub fn acmr_curve(&self) -> impl Iterator<Item = [f64; 2]> {
        let sizes = CACHE_SIZES.into_iter().zip(self.misses_by_size);
        sizes.map(|(size, misses)| [size.into(), misses as f64 / self.real.max(1) as f64])
    }
}

impl<'a> std::iter::Sum<&'a Self> for Measures {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|own| sum.add(own));
        sum
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    pub entry: Entry,
    pub measures: Measures,
}

impl Subject<'_> {
    /// Builds a row's buffers. `base` supplies the settings that rows share, such as welding.
    pub fn build(
        &self,
        entry: Entry,
        base: &LayoutOptions,
        progress: &Progress,
    ) -> Result<Mesh, LayoutError> {
        match entry {
            Entry::Meshoptimizer(join) => {
                self.meshoptimizer_strip(join, &LayoutOptions { unindexed: false, ..*base })
            }
            Entry::Ours { .. } => self.laid_out(&entry.options(base).unwrap_or_default(), progress),
        }
    }
}

/// The comparison as plain cells, headings first.
pub fn csv_rows(rows: &[Row]) -> impl Iterator<Item = Vec<String>> {
    let line = |name: String, cell: &dyn Fn(Metric) -> String| {
        Vec::from_iter([name].into_iter().chain(Metric::ALL.iter().map(|&m| cell(m))))
    };
    let cells = move |row: &Row| {
        let plain = |metric: Metric| Some(metric.format(row.measures.measured(metric)?));
        line(row.entry.name(), &|metric| plain(metric).unwrap_or_default().replace(',', ""))
    };
    std::iter::once(line("layout".into(), &|metric| metric.name().into()))
        .chain(rows.iter().map(cells))
}
