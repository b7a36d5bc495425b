//! Every layout side by side. Each figure is measured on a buffer that was really built.

use serde::Serialize;

use super::{Effort, Join, Layout, LayoutError, LayoutOptions, Subject};
use crate::analysis::{Census, cache};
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
    pub const ALL: [Self; 13] = [
        Self::plain(Layout::Native),
        Self::plain(Layout::List),
        Self::plain(Layout::Strip),
        Self::plain(Layout::StripRestart),
        Self::plain(Layout::ListCached),
        Self::plain(Layout::Strips),
        Self::Ours { layout: Layout::List, effort: Effort::Fast, unindexed: true },
        Self::Ours { layout: Layout::Strip, effort: Effort::Fast, unindexed: true },
        Self::Meshoptimizer(Join::Stitch),
        Self::Meshoptimizer(Join::Restart),
        Self::Ours { layout: Layout::Strip, effort: Effort::Smallest, unindexed: false },
        Self::Ours { layout: Layout::StripRestart, effort: Effort::Smallest, unindexed: false },
        Self::Ours { layout: Layout::StripRestart, effort: Effort::Cache, unindexed: false },
    ];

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
    }
}

impl Metric {
    pub fn is_ratio(self) -> bool {
        match self {
            Self::TotalBytes | Self::IndexBytes | Self::UnindexedBytes => false,
            Self::Indices | Self::Vertices | Self::Draws | Self::Degenerates => false,
            Self::IndicesPerTriangle | Self::Acmr | Self::Atvr => true,
        }
    }

    pub fn format(self, value: f64) -> String {
        if self.is_ratio() { format!("{value:.3}") } else { grouped(value as u64) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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
}

impl Measures {
    /// `sizes` says whether to run the cache at every size of the curve too.
    pub fn of(mesh: &Mesh, cache_size: u32, sizes: bool) -> Self {
        let census = Census::new(mesh);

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
            misses_by_size: CACHE_SIZES
                .map(|size| if sizes { cache::misses(mesh, size) } else { 0 }),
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
        self.misses_by_size
            .iter_mut()
            .zip(other.misses_by_size)
            .for_each(|(sum, misses)| *sum += misses);
    }

    pub fn get(&self, metric: Metric) -> f64 {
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
        };
        if per == 0 { 0.0 } else { count as f64 / per as f64 }
    }

    /// Cache size and ACMR.
    pub fn acmr_curve(&self) -> impl Iterator<Item = [f64; 2]> {
        let sizes = CACHE_SIZES.into_iter().zip(self.misses_by_size);
        sizes.map(|(size, misses)| [size.into(), misses as f64 / self.real.max(1) as f64])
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

fn least<'a>(rows: impl IntoIterator<Item = &'a Row>, metrics: [Metric; 3]) -> Option<&'a Row> {
    // On a tie, the row to name is one that can be chosen.
    let key = |row: &Row| {
        let [first, second, third] = metrics.map(|metric| row.measures.get(metric));
        (first, matches!(row.entry, Entry::Meshoptimizer(_)), second, third)
    };
    // Separate strips save their restart values only by spending a draw call on each.
    let practical = rows.into_iter().filter(|row| row.entry != Entry::plain(Layout::Strips));
    practical.reduce(|best, row| if key(row) < key(best) { row } else { best })
}

pub fn smallest<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Option<&'a Row> {
    least(rows, [Metric::TotalBytes, Metric::Draws, Metric::Acmr])
}

/// The row that transforms the fewest vertices.
pub fn leanest<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Option<&'a Row> {
    least(rows, [Metric::Acmr, Metric::Draws, Metric::TotalBytes])
}

/// Which layout is smallest and which transforms the fewest vertices, in plain words.
pub fn verdict(rows: &[Row], name: fn(Entry) -> String) -> Option<String> {
    let list =
        rows.iter().find(|row| row.entry == Entry::plain(Layout::List) && row.measures.real > 0)?;
    let (smallest, leanest) = (smallest(rows)?, leanest(rows)?);
    let saving = 100.0
        * (1.0 - smallest.measures.total_bytes as f64 / list.measures.total_bytes.max(1) as f64);
    let size = format!(
        "Smallest: {}, at {} bytes, {saving:.0}% less than a list.",
        name(smallest.entry),
        grouped(smallest.measures.total_bytes)
    );
    let [own, best] = [smallest, leanest].map(|row| row.measures.get(Metric::Acmr));
    Some(if own <= best {
        format!("{size} It also transforms the fewest vertices, {own:.2} a triangle.")
    } else {
        let advice =
            if own > 1.1 * best { ", so on a modern GPU it will usually draw faster" } else { "" };
        format!(
            "{size} Fewest vertices transformed: {}, at {best:.2} a triangle against \
             {own:.2}{advice}.",
            name(leanest.entry)
        )
    })
}

/// The comparison as plain cells, headings first.
pub fn csv_rows(rows: &[Row]) -> impl Iterator<Item = Vec<String>> {
    let line = |name: String, cell: &dyn Fn(Metric) -> String| {
        Vec::from_iter([name].into_iter().chain(Metric::ALL.iter().map(|&m| cell(m))))
    };
    let cells = move |row: &Row| {
        line(row.entry.name(), &|metric| metric.format(row.measures.get(metric)).replace(',', ""))
    };
    std::iter::once(line("layout".into(), &|metric| metric.name().into()))
        .chain(rows.iter().map(cells))
}
