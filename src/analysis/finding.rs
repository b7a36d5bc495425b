//! What a diagnosis reports.

use super::loops::Contrast;
use super::{Code, Severity};
use crate::listing::Line;
use crate::mesh::{DrawId, Edit, Slot, TriangleId, VertexId};
use crate::words::counted;

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// The change as the user would make it in their code.
    pub summary: String,
    pub edits: Vec<Edit>,
    /// What is still wrong afterwards, if it mends only in part.
    pub remains: Option<String>,
}

impl Repair {
    pub fn new(summary: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { summary: summary.into(), edits, remains: None }
    }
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
    /// The loop that it is in, beside the loop that the repair makes.
    pub contrast: Option<Contrast>,
    /// Found only after mending the errors before it, so its words and repair are about the mended
    /// buffers.
    pub deferred: bool,
    /// If code made the mesh, the lines that computed the wrong values, the likeliest first.
    pub lines: Vec<Line>,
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
            contrast: None,
            deferred: false,
            lines: Vec::new(),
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
        Self { repair: Some(Repair::new(summary, edits)), ..self }
    }

    /// Says that the repair leaves something wrong.
    pub fn leaving(mut self, remains: impl Into<String>) -> Self {
        if let Some(repair) = &mut self.repair {
            repair.remains = Some(remains.into());
        }
        self
    }

    /// The same as a warning, because it may be meant or its repair is a guess.
    pub fn doubted(self) -> Self {
        Self { code: Code::PossibleSlip, ..self }
    }

    /// Says that its repair may turn the surface the wrong way round.
    pub fn guessing_the_front(mut self) -> Self {
        self.message += " Nothing tells which side is the front, so the repair guesses it.";
        self
    }

    pub fn mends_wholly(&self) -> bool {
        self.repair.as_ref().is_some_and(|repair| repair.remains.is_none())
    }

    /// Whether its repair only puts other values in the slots of one triangle.
    pub fn rewrites_one_triangle(&self) -> bool {
        let Some([Edit::Splice { splices, .. }]) = self.repair.as_ref().map(|own| &own.edits[..])
        else {
            return false;
        };
        matches!(&splices[..], [only] if only.remove <= 3 && only.insert.len() == only.remove as usize)
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    /// Says that the first place stands for `places` in all.
    pub fn standing_for(mut self, places: usize, noun: &str) -> Self {
        if places > 1 {
            self.message += &format!(" The same goes for {}.", others(places, noun));
        }
        self
    }

    /// The same, and that its repair does too.
    pub fn in_all(mut self, places: usize, noun: &str) -> Self {
        if places > 1
            && let Some(repair) = &mut self.repair
        {
            repair.summary += &format!(" Do likewise for {}.", others(places, noun));
        }
        self.standing_for(places, noun)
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

/// Such as "2 more draws".
fn others(places: usize, noun: &str) -> String {
    counted(places - 1, &format!("more {noun}"))
}
