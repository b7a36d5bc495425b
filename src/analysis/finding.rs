//! What a diagnosis reports.

use crate::mesh::{DrawId, Edit, Slot, TriangleId, VertexId};
use crate::named::named_enum;
use crate::words::counted;

named_enum! {
    /// How sure and how serious a finding is.
    #[non_exhaustive]
    pub enum Severity {
        /// A mistake with strong evidence and a repair.
        Error = "error", "Error";
        /// Probably unwanted.
        Warning = "warning", "Warning";
        /// A fact.
        Note = "note", "Note";
    }
}

named_enum! {
    /// The kinds of finding. Among the errors, root causes come first.
    #[non_exhaustive]
    pub enum Code {
        /// Indices are read as a type of another width.
        WrongIndexType = "wrong-index-type", "Wrong index type";
        /// Indices are read in the other byte order.
        WrongByteOrder = "wrong-byte-order", "Wrong byte order";
        /// Indices count from one, or from zero in a format that counts from one.
        OffByOne = "off-by-one", "Off by one";
        /// The buffer has restart values that the draw does not honour.
        RestartMismatch = "restart-mismatch", "Restart mismatch";
        /// A needed vertex has the restart value as its number.
        RestartCollision = "restart-collision", "Restart collision";
        /// Indices wrapped at the size of their type.
        IndexOverflow = "index-overflow", "Index overflow";
        /// A list, strip or fan is drawn as another.
        WrongTopology = "wrong-topology", "Wrong topology";
        /// The count passes the buffer's end, or counts vertices, triangles or bytes.
        WrongCount = "wrong-count", "Wrong count";
        /// Two runs meet with no join, so stray triangles bridge them.
        MissingStitch = "missing-stitch", "Missing stitch";
        /// A run starts on the wrong parity and faces away.
        WindingFlip = "winding-flip", "Winding flip";
        /// A whole draw faces the wrong way.
        InsideOut = "inside-out", "Inside out";
        /// An index names no vertex, and nothing else explains it.
        IndexOutOfRange = "index-out-of-range", "Index out of range";
        /// A drawn position is NaN or infinite.
        NonFinite = "non-finite", "Non-finite position";
        /// The chosen API rejects a draw.
        ApiRejects = "api-rejects", "Rejected by the API";
        /// A join hides only while three vertices stay in line.
        CollinearJoin = "collinear-join", "Collinear join";
        /// Triangles lie across a surface that is whole without them.
        StrayTriangles = "stray-triangles", "Stray triangles";
        /// Neighbouring triangles are wound opposite ways.
        MixedWinding = "mixed-winding", "Mixed winding";
        /// A triangle is drawn more than once.
        DuplicateTriangle = "duplicate-triangle", "Duplicate triangles";
        /// More than two triangles share an edge.
        NonManifoldEdge = "non-manifold-edge", "Non-manifold edges";
        /// Slots are left over that complete no primitive.
        IncompletePrimitive = "incomplete-primitive", "Incomplete primitive";
        /// Normals are not of unit length.
        NormalNotUnit = "normal-not-unit", "Normals not unit length";
        /// The winding is outward and the normals point inward.
        NormalsReversed = "normals-reversed", "Normals reversed";
        /// The chosen API may draw something else.
        ApiDiffers = "api-differs", "Differs under the API";
        /// Triangles have three indices and no area.
        ZeroArea = "zero-area", "Zero-area triangles";
        /// Vertices share a position.
        DuplicateVertex = "duplicate-vertex", "Duplicate vertices";
        /// No draw uses these vertices.
        UnusedVertex = "unused-vertex", "Unused vertices";
        /// Edges have one triangle.
        OpenEdge = "open-edge", "Open edges";
        /// The texture runs backwards across a shared seam.
        UvSeam = "uv-seam", "Shared uv seam";
        /// 32-bit indices would fit 16 bits.
        WiderThanNeeded = "wider-than-needed", "Wider than needed";
        /// A list has triangles that repeat an index, which serves nothing there.
        ListDegenerate = "list-degenerate", "Degenerates in a list";
    }
}

impl Code {
    /// Every finding of one code has the same severity.
    pub fn severity(self) -> Severity {
        match self {
            Self::WrongIndexType
            | Self::WrongByteOrder
            | Self::OffByOne
            | Self::RestartMismatch
            | Self::RestartCollision
            | Self::IndexOverflow
            | Self::WrongTopology
            | Self::WrongCount
            | Self::MissingStitch
            | Self::WindingFlip
            | Self::InsideOut
            | Self::IndexOutOfRange
            | Self::NonFinite
            | Self::ApiRejects => Severity::Error,
            Self::CollinearJoin
            | Self::StrayTriangles
            | Self::MixedWinding
            | Self::DuplicateTriangle
            | Self::NonManifoldEdge
            | Self::IncompletePrimitive
            | Self::ListDegenerate
            | Self::NormalNotUnit
            | Self::NormalsReversed
            | Self::ApiDiffers => Severity::Warning,
            Self::ZeroArea
            | Self::DuplicateVertex
            | Self::UnusedVertex
            | Self::OpenEdge
            | Self::UvSeam
            | Self::WiderThanNeeded => Severity::Note,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// The change as the user would make it in their code.
    pub summary: String,
    pub edits: Vec<Edit>,
}

/// One cause in one mesh. The message describes its first place.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub draw: Option<DrawId>,
    pub slot: Option<Slot>,
    /// The triangles, edges or vertices concerned; the lists below may be shorter.
    pub count: usize,
    pub triangles: Vec<TriangleId>,
    pub vertices: Vec<VertexId>,
    pub message: String,
    pub repair: Option<Repair>,
    /// Found only after mending the errors before it, so its words and repair are about the mended
    /// buffers.
    pub deferred: bool,
}

impl Finding {
    /// Enough to select in the window without the lists growing with the mesh.
    const MOST_EXAMPLES: usize = 20_000;

    pub fn new(code: Code, count: usize, message: String) -> Self {
        let (triangles, vertices) = (Vec::new(), Vec::new());
        Self {
            code,
            draw: None,
            slot: None,
            count,
            triangles,
            vertices,
            message,
            repair: None,
            deferred: false,
        }
    }

    pub fn at(self, draw: DrawId, slot: usize) -> Self {
        Self { draw: Some(draw), slot: Some(Slot::new(slot)), ..self }
    }

    pub fn showing(self, triangles: impl IntoIterator<Item = usize>) -> Self {
        Self {
            triangles: triangles
                .into_iter()
                .take(Self::MOST_EXAMPLES)
                .map(TriangleId::new)
                .collect(),
            ..self
        }
    }

    pub fn showing_vertices(self, vertices: impl IntoIterator<Item = usize>) -> Self {
        Self {
            vertices: vertices.into_iter().take(Self::MOST_EXAMPLES).map(VertexId::new).collect(),
            ..self
        }
    }

    pub fn mended_by(self, summary: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { repair: Some(Repair { summary: summary.into(), edits }), ..self }
    }

    /// Says that the first place stands for `places` in all.
    pub fn in_all(mut self, places: usize, noun: &str) -> Self {
        if places > 1 {
            let others = counted(places - 1, &format!("more {noun}"));
            self.message += &format!(" The same goes for {others}.");
            if let Some(repair) = &mut self.repair {
                repair.summary += &format!(" Do likewise for {others}.");
            }
        }
        self
    }

    /// Folds findings of one code into the first, with all their repairs.
    pub fn merged(findings: impl IntoIterator<Item = Self>, noun: &str) -> Option<Self> {
        let mut findings = findings.into_iter();
        let mut first = findings.next()?;
        let mut places = 1;
        for other in findings.filter(|other| other.code == first.code) {
            places += 1;
            first.count += other.count;
            first
                .triangles
                .extend(other.triangles.iter().take(Self::MOST_EXAMPLES - first.triangles.len()));
            if let (Some(repair), Some(more)) = (&mut first.repair, other.repair) {
                repair.edits.extend(more.edits);
            }
        }
        Some(first.in_all(places, noun))
    }
}
