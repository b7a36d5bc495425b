//! The kinds of finding, each with its name and severity.

use crate::named::named_enum;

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

/// Declares [`Code`] from rows of `Severity Variant = "name", "Label";`.
macro_rules! codes {
    ($(#[doc = $help:literal] $severity:ident $variant:ident = $key:literal, $label:literal;)*) => {
        named_enum! {
            /// The kinds of finding.
            #[non_exhaustive]
            pub enum Code { $(#[doc = $help] $variant = $key, $label;)* }
        }

        impl Code {
            /// Every finding of one code has the same severity.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }
        }
    };
}

// New codes go last, so that a released one keeps its number when cast.
codes! {
    /// Indices are read as a type of another width.
    Error WrongIndexType = "wrong-index-type", "Wrong index type";
    /// Indices are read in the other byte order.
    Error WrongByteOrder = "wrong-byte-order", "Wrong byte order";
    /// Indices count from one, or from zero in a format that counts from one.
    Error OffByOne = "off-by-one", "Off by one";
    /// The buffer has restart values that the draw does not honour.
    Error RestartMismatch = "restart-mismatch", "Restart mismatch";
    /// A needed vertex has the restart value as its number.
    Error RestartCollision = "restart-collision", "Restart collision";
    /// Indices wrapped at the size of their type.
    Error IndexOverflow = "index-overflow", "Index overflow";
    /// A list, strip or fan is drawn as another.
    Error WrongTopology = "wrong-topology", "Wrong topology";
    /// The count passes the buffer's end, or counts vertices, triangles or bytes.
    Error WrongCount = "wrong-count", "Wrong count";
    /// Two runs meet with no join, so stray triangles bridge them.
    Error MissingStitch = "missing-stitch", "Missing stitch";
    /// A run starts on the wrong parity and faces away.
    Error WindingFlip = "winding-flip", "Winding flip";
    /// A whole draw faces the wrong way.
    Error InsideOut = "inside-out", "Inside out";
    /// An index names no vertex, and nothing else explains it.
    Error IndexOutOfRange = "index-out-of-range", "Index out of range";
    /// A drawn position is NaN or infinite.
    Error NonFinite = "non-finite", "Non-finite position";
    /// The chosen API rejects a draw.
    Error ApiRejects = "api-rejects", "Rejected by the API";
    /// A join hides only while three vertices stay in line.
    Warning CollinearJoin = "collinear-join", "Collinear join";
    /// Triangles lie across a surface that is whole without them.
    Warning StrayTriangles = "stray-triangles", "Stray triangles";
    /// Neighbouring triangles are wound opposite ways.
    Warning MixedWinding = "mixed-winding", "Mixed winding";
    /// A triangle is drawn more than once.
    Warning DuplicateTriangle = "duplicate-triangle", "Duplicate triangles";
    /// More than two triangles share an edge.
    Warning NonManifoldEdge = "non-manifold-edge", "Non-manifold edges";
    /// Slots are left over that complete no primitive.
    Warning IncompletePrimitive = "incomplete-primitive", "Incomplete primitive";
    /// Normals are not of unit length.
    Warning NormalNotUnit = "normal-not-unit", "Normals not unit length";
    /// The winding is outward and the normals point inward.
    Warning NormalsReversed = "normals-reversed", "Normals reversed";
    /// The chosen API may draw something else.
    Warning ApiDiffers = "api-differs", "Differs under the API";
    /// Triangles have three indices and no area.
    Note ZeroArea = "zero-area", "Zero-area triangles";
    /// Vertices share a position.
    Note DuplicateVertex = "duplicate-vertex", "Duplicate vertices";
    /// No draw uses these vertices.
    Note UnusedVertex = "unused-vertex", "Unused vertices";
    /// Edges have one triangle.
    Note OpenEdge = "open-edge", "Open edges";
    /// The texture runs backwards across a shared seam.
    Note UvSeam = "uv-seam", "Shared uv seam";
    /// 32-bit indices would fit 16 bits.
    Note WiderThanNeeded = "wider-than-needed", "Wider than needed";
    /// A list has triangles that repeat an index, which serves nothing there.
    Warning ListDegenerate = "list-degenerate", "Degenerates in a list";
    /// The loop steps from row to row, or from cell to cell, by the wrong number.
    Error WrongStep = "wrong-step", "Wrong step";
    /// A loop runs too often, and its last cells land where they should not.
    Error LoopOverrun = "loop-overrun", "Loop runs too far";
    /// A ring's last cell does not return to its first vertex.
    Error WrongWrap = "wrong-wrap", "Wrong wrap-around";
    /// A triangle names the wrong vertex as one corner.
    Error WrongCorner = "wrong-corner", "Wrong corner";
    /// One triangle of every cell is wound the other way.
    Error ReversedInCell = "reversed-in-cell", "Triangle reversed in each cell";
    /// Every cell lacks one of its two triangles.
    Error HalfCells = "half-cells", "Half of each cell";
    /// A part's indices lack its base vertex, or have the wrong one.
    Error WrongOffset = "wrong-offset", "Wrong offset";
    /// Four indices a face are drawn as three.
    Error QuadsAsTriangles = "quads-as-triangles", "Quads read in threes";
    /// Quads list their corners crosswise.
    Error CrossedQuads = "crossed-quads", "Crossed quads";
    /// A draw starts at the wrong slot, or falls out of step after a lost index.
    Error WrongFirst = "wrong-first", "Wrong first slot";
    /// Vertices that are meant to be shared are drawn without indices.
    Error MissingIndices = "missing-indices", "Missing indices";
    /// The vertices form a lattice that the indices do not follow.
    Error StrayCells = "stray-cells", "Cells off the lattice";
    /// It looks like one of the errors, but may be meant, or its repair is a guess.
    Warning PossibleSlip = "possible-slip", "Possible slip";
    /// A row, a column or a cap that the vertices call for is not drawn.
    Warning MissingCells = "missing-cells", "Missing cells";
    /// A fan's triangles spill out of its outline.
    Warning ConcaveFan = "concave-fan", "Concave polygon as a fan";
    /// One part faces the other way than the rest.
    Warning ReversedPart = "reversed-part", "Reversed part";
    /// Vertices lie far from their neighbours.
    Warning Spikes = "spikes", "Spikes";
    /// The surface folds through itself, as when indices meet the wrong vertices.
    Warning TangledSurface = "tangled-surface", "Tangled surface";
    /// The last vertices are all zero.
    Warning UploadCutShort = "upload-cut-short", "Upload cut short";
    /// One attribute holds another's values.
    Warning MixedUpAttributes = "mixed-up-attributes", "Attributes mixed up";
    /// The code stores outside an array.
    Error StorePastEnd = "store-past-end", "Store past an array's end";
    /// Slots or vertices are drawn that the code never writes.
    Warning NeverWritten = "never-written", "Never written";
    /// The code puts so many vertices in one place that most triangles have no area.
    Warning Collapsed = "collapsed", "Collapsed vertices";
    /// The code joins rows or columns of vertices that stand on each other.
    Note FlatCells = "flat-cells", "Cells without area";
    /// An attribute holds NaN or infinity.
    Warning NonFiniteAttribute = "non-finite-attribute", "Non-finite attribute";
    /// A vertex names a joint that its skin lacks.
    Warning JointOutOfRange = "joint-out-of-range", "Joint out of range";
    /// A vertex's weights do not sum to one.
    Warning WeightsNotOne = "weights-not-one", "Weights do not sum to one";
    /// A material names an image that cannot be read.
    Warning MissingTexture = "missing-texture", "Missing texture";
    /// Vertices are read with the wrong stride, offset or format.
    Error WrongStride = "wrong-stride", "Wrong stride, offset or format";
    /// A captured draw's inputs overlap or are misaligned, or its position has no array.
    Warning SuspectBinding = "suspect-binding", "Suspect binding";
}

impl Code {
    /// Whether a mesh with this finding looks wrong on screen, whatever its severity.
    pub(crate) fn spoils_the_picture(self) -> bool {
        use Code::*;
        self.severity() == Severity::Error
            || matches!(
                self,
                PossibleSlip
                    | ConcaveFan
                    | Spikes
                    | TangledSurface
                    | UploadCutShort
                    | MixedUpAttributes
                    | Collapsed
            )
    }
}
