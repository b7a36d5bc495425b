//! What each mesh costs, a row for each, for the window, the terminal and CSV.

use std::cmp::Ordering;
use std::io::{self, Write};

use super::{Inspection, MeshView};
use crate::analysis::cache::Gpu;
use crate::analysis::costs::Costs;
use crate::analysis::splits::{Cause, Splits};
use crate::analysis::{Code, Severity, Totals};
use crate::formats::table;
use crate::mesh::{MeshId, PartId};
use crate::named::{Named, named_enum};
use crate::words::{counted, grouped, printable};

named_enum! {
    /// The most needed come first.
    pub enum Column {
        /// All that the GPU assembles, degenerates included.
        Triangles = "triangles", "Triangles";
        /// Triangles that repeat an index or have no area.
        Degenerates = "degenerates", "Degenerates";
        /// Errors and warnings. Notes are not counted.
        Findings = "findings", "Findings";
        /// In the vertex buffer, used or not.
        Vertices = "vertices", "Vertices";
        /// Vertex and index buffers, in their stored formats.
        Bytes = "stored_bytes", "Bytes";
        /// Split vertices: those that stand where an earlier one does.
        Copies = "copies", "Copies";
        /// Vertices for each position: 1 if none is split.
        PerPosition = "vertices_per_position", "Per position";
        /// Vertices transformed for each real triangle, as the mean of the NVIDIA, AMD and Intel
        /// models: 3 is worst, 0.7 good.
        Acmr = "acmr", "ACMR";
        /// Pixels shaded for each one covered, seen from six sides: 1 is perfect.
        Overdraw = "overdraw", "Overdraw";
        /// Bytes fetched for each byte of the used vertices: 1 is perfect.
        Fetch = "fetch", "Fetch";
        /// Copies with another normal. One copy may have several causes.
        Normal = "copies_normal", "Normal";
        /// Copies with other uvs. One copy may have several causes.
        Uv = "copies_uv", "Uv";
        /// Copies with another colour. One copy may have several causes.
        Colour = "copies_color", "Colour";
        /// Copies with other joints or weights. One copy may have several causes.
        Weights = "copies_weights", "Weights";
        /// Copies that differ only in a tangent, a morph target or a custom attribute.
        Other = "copies_other", "Other";
        /// Copies that equal an earlier vertex in every attribute. Welding merges them.
        Duplicate = "copies_duplicate", "Duplicate";
        /// ACMR by the NVIDIA model.
        Nvidia = "acmr_nvidia", "NVIDIA";
        /// ACMR by the AMD model.
        Amd = "acmr_amd", "AMD";
        /// ACMR by the Intel model.
        Intel = "acmr_intel", "Intel";
        /// Draw calls.
        Draws = "draws", "Draws";
        /// The places where it stands. The other figures count it once.
        Placements = "placements", "Placed";
    }
}

impl Column {
    /// The columns from this one to `last`.
    pub fn through(self, last: Self) -> &'static [Self] {
        &Self::ALL[self as usize..=last as usize]
    }

    fn is_ratio(self) -> bool {
        Self::PerPosition.through(Self::Fetch).contains(&self)
            || Self::Nvidia.through(Self::Intel).contains(&self)
    }
}

/// Of one mesh, or of all.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    totals: Totals,
    bytes: usize,
    placements: usize,
    /// Errors and warnings. This and the next are None until they have been worked out.
    findings: Option<[usize; 2]>,
    pub measured: Option<(Splits, Costs)>,
}

impl Figures {
    fn of(view: &MeshView, off: &[Code]) -> Self {
        let findings = view.diagnosed().map(|diagnosis| {
            let codes = diagnosis.findings.iter().map(|finding| finding.code);
            let shown = codes.filter(|code| !off.contains(code));
            [Severity::Error, Severity::Warning]
                .map(|severity| shown.clone().filter(|code| code.severity() == severity).count())
        });
        Self {
            totals: view.census.totals,
            bytes: view.mesh.stored_bytes(),
            placements: view.mesh.placements().len(),
            findings,
            measured: view.measured().map(|(splits, costs)| (splits.clone(), *costs)),
        }
    }

    fn plus(self, other: &Self) -> Self {
        let measured = self.measured.zip(other.measured.as_ref()).map(|(sums, own)| {
            let ((mut splits, mut costs), (own_splits, own_costs)) = (sums, own);
            splits.add(own_splits);
            costs.add(own_costs);
            (splits, costs)
        });
        Self {
            totals: [self.totals, other.totals].into_iter().sum(),
            bytes: self.bytes + other.bytes,
            placements: self.placements + other.placements,
            findings: self.findings.zip(other.findings).map(|(a, b)| [a[0] + b[0], a[1] + b[1]]),
            measured,
        }
    }

    pub fn sum<'a>(mut all: impl Iterator<Item = &'a Self>) -> Self {
        let first = all.next().cloned().unwrap_or_default();
        all.fold(first, Self::plus)
    }

    pub fn worst(&self) -> Option<Severity> {
        match self.findings? {
            [0, 0] => None,
            [0, _] => Some(Severity::Warning),
            _ => Some(Severity::Error),
        }
    }

    pub fn get(&self, column: Column) -> Option<f64> {
        let splits = self.measured.as_ref().map(|(splits, _)| splits);
        let costs = self.measured.as_ref().map(|(_, costs)| costs);
        let count = match column {
            Column::Triangles => self.totals.triangles,
            Column::Degenerates => self.totals.degenerates(),
            Column::Findings => self.findings?.iter().sum(),
            Column::Vertices => self.totals.vertices,
            Column::Bytes => self.bytes,
            Column::Draws => self.totals.draws,
            Column::Placements => self.placements,
            Column::Copies => splits?.copies(),
            Column::Normal => splits?.copies_for(Cause::Normal),
            Column::Uv => splits?.copies_for(Cause::Uv),
            Column::Colour => splits?.copies_for(Cause::Colour),
            Column::Weights => splits?.copies_for(Cause::Weights),
            Column::Other => splits?.copies_for(Cause::Other),
            Column::Duplicate => splits?.copies_for(Cause::Duplicate),
            Column::PerPosition => return splits?.vertices_per_position(),
            Column::Acmr => return costs?.acmr(),
            Column::Nvidia => return costs?.acmr_on(Gpu::Nvidia),
            Column::Amd => return costs?.acmr_on(Gpu::Amd),
            Column::Intel => return costs?.acmr_on(Gpu::Intel),
            Column::Overdraw => return costs?.overdraw.get(),
            Column::Fetch => return costs?.fetch.get(),
        };
        Some(count as f64)
    }

    pub fn text(&self, column: Column) -> String {
        match self.get(column) {
            None => "–".into(),
            Some(ratio) if column.is_ratio() => format!("{ratio:.2}"),
            Some(count) => grouped(count),
        }
    }

    /// Larger is later, and an error outweighs any warnings.
    pub fn order(&self, other: &Self, column: Column) -> Ordering {
        match column {
            Column::Findings => self.findings.cmp(&other.findings),
            _ => self.get(column).partial_cmp(&other.get(column)).unwrap_or(Ordering::Equal),
        }
    }
}

pub struct MeshRow {
    /// Counted through all parts, as findings count it.
    pub number: usize,
    pub part: PartId,
    pub mesh: MeshId,
    pub label: String,
    /// The names of its nodes, its own and those of its materials.
    pub names: Vec<String>,
    pub figures: Figures,
}

impl MeshRow {
    /// Whether one of its names has this text, in any letter case.
    pub fn matches(&self, text: &str) -> bool {
        let text = text.trim().to_lowercase();
        self.names.iter().chain([&self.label]).any(|name| name.to_lowercase().contains(&text))
    }
}

#[derive(Default)]
pub struct MeshTable {
    pub rows: Vec<MeshRow>,
    /// Of all the meshes, whichever rows are kept.
    pub whole: Figures,
    pub meshes: usize,
}

impl MeshTable {
    /// With what has been worked out so far. Findings with a code in `off` are not counted.
    pub fn new(inspection: &Inspection, off: &[Code]) -> Self {
        let row = |(number, (part, mesh, view)): (usize, (PartId, MeshId, &MeshView))| {
            let mut names = view.mesh.nodes.names.clone();
            names.push(view.mesh.name.clone());
            names.extend(view.mesh.used_materials().map(|material| material.name.clone()));
            names.retain(|name| !name.is_empty());
            names.dedup();
            let label = inspection.label(part, mesh);
            MeshRow { number, part, mesh, label, names, figures: Figures::of(view, off) }
        };
        let rows = Vec::from_iter(inspection.numbered_meshes().enumerate().map(row));
        let mut whole = Figures::sum(rows.iter().map(|row| &row.figures));
        whole.totals = inspection.totals();
        whole.bytes -= inspection.parts.iter().map(|part| part.repeats.bytes).sum::<usize>();
        Self { whole, meshes: rows.len(), rows }
    }

    pub fn keep_matching(&mut self, text: &str) {
        self.rows.retain(|row| row.matches(text));
    }

    /// The largest first.
    pub fn sort_by(&mut self, column: Column) {
        self.rows.sort_by(|a, b| b.figures.order(&a.figures, column));
    }

    /// What the row of all the meshes is called.
    pub fn whole_label(&self) -> String {
        format!("All {}", counted(self.meshes, "mesh"))
    }

    /// At most `most` rows, and then the whole.
    pub fn write_text(
        &self,
        out: &mut dyn Write,
        columns: &[Column],
        most: usize,
    ) -> io::Result<()> {
        let line = |number: String, label: String, cell: &dyn Fn(Column) -> String| {
            Vec::from_iter([number, label].into_iter().chain(columns.iter().map(|&own| cell(own))))
        };
        let mut lines = vec![line("#".into(), "Mesh".into(), &|column| column.label().into())];
        for MeshRow { number, label, figures, .. } in self.rows.iter().take(most) {
            lines.push(line(number.to_string(), printable(label), &|column| figures.text(column)));
        }
        if self.meshes > 1 {
            lines.push(line(String::new(), self.whole_label(), &|column| self.whole.text(column)));
        }
        table::write_aligned(out, &lines, 2)
    }

    /// A row for each mesh and none for the whole, so that a spreadsheet can sum and sort them.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let headings = ["mesh", "name"].into_iter().chain(Column::names()).map(String::from);
        let cells = |row: &MeshRow| {
            let plain = |&column: &Column| match row.figures.get(column) {
                None => String::new(),
                Some(ratio) if column.is_ratio() => format!("{ratio:.4}"),
                Some(count) => count.to_string(),
            };
            let names = [row.number.to_string(), printable(&row.label)];
            Vec::from_iter(names.into_iter().chain(Column::ALL.iter().map(plain)))
        };
        table::write(out, std::iter::once(headings.collect()).chain(self.rows.iter().map(cells)))
    }
}
