//! The one selection and the one hover that all views share.

use std::sync::Arc;

use crate::analysis::{Kind, explain};
use crate::inspection::MeshView;
use crate::inspection::tables::{SlotRole, Table, TableKind};
use crate::listing::Line;
use crate::mesh::{DrawId, MeshId, PartId, Slot, TriangleId, VertexId};
use crate::named::Named;
use crate::words::counted;

/// The mesh and draw that the tables show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Focus {
    pub part: PartId,
    pub mesh: MeshId,
    pub draw: DrawId,
    /// Which of the mesh's transforms carries the highlight.
    pub placement: usize,
}

impl Focus {
    pub fn is_in_mesh_of(self, other: Self) -> bool {
        (self.part, self.mesh) == (other.part, other.mesh)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Vertex(VertexId),
    /// In the buffer of the focus's draw.
    Slot(Slot),
    Triangle(TriangleId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub focus: Focus,
    pub pick: Option<Pick>,
}

impl Target {
    pub fn with(self, pick: Pick) -> Self {
        Self { pick: Some(pick), ..self }
    }

    pub fn table(self, kind: TableKind, view: &MeshView) -> Table<'_> {
        Table { kind, view, draw: self.focus.draw }
    }

    /// The same target within what `view` has, and on the draw that its pick belongs to.
    pub fn fitted(mut self, view: &MeshView) -> Self {
        self.focus.draw = self.focus.draw.min(DrawId::new(view.mesh.draws.len().saturating_sub(1)));
        self.focus.placement = self.focus.placement.min(view.mesh.placements().len() - 1);
        let within = |kind, row: usize| {
            Some(self.table(kind, view).rows())
                .filter(|rows| !rows.is_empty())
                .map(|rows| row.clamp(rows.start, rows.end - 1))
        };
        self.pick = self.pick.and_then(|pick| match pick {
            Pick::Vertex(vertex) => within(TableKind::Vertices, vertex.index())
                .map(|row| Pick::Vertex(VertexId::new(row))),
            Pick::Slot(slot) => {
                within(TableKind::Indices, slot.index()).map(|row| Pick::Slot(Slot::new(row)))
            }
            Pick::Triangle(triangle) => within(TableKind::Triangles, triangle.index())
                .map(|row| Pick::Triangle(TriangleId::new(row))),
        });
        let draw = match self.pick {
            Some(Pick::Triangle(triangle)) => Some(view.census.assembly.locate(triangle).0),
            Some(Pick::Slot(slot)) => self.table(TableKind::Indices, view).draw_at(slot.index()),
            _ => None,
        };
        self.focus.draw = draw.unwrap_or(self.focus.draw);
        self
    }

    pub fn triangle(self, view: &MeshView) -> Option<TriangleId> {
        match self.pick? {
            Pick::Triangle(triangle) => Some(triangle),
            Pick::Slot(slot) => view.census.assembly.triangle_at(self.focus.draw, slot),
            Pick::Vertex(_) => None,
        }
    }

    pub fn vertex(self, view: &MeshView) -> Option<VertexId> {
        match self.pick? {
            Pick::Vertex(vertex) => Some(vertex),
            Pick::Slot(slot)
                if self.table(TableKind::Indices, view).role(slot.index()) != SlotRole::Restart =>
            {
                let vertex = VertexId(
                    view.mesh.stream(view.mesh.draw(self.focus.draw)).vertex(slot.index()),
                );
                (vertex.index() < view.mesh.vertices.len()).then_some(vertex)
            }
            _ => None,
        }
    }

    /// The picked slot, or the one that completes the picked triangle.
    pub fn slot(self, view: &MeshView) -> Option<Slot> {
        match self.pick? {
            Pick::Slot(slot) => Some(slot),
            Pick::Triangle(triangle) => Some(view.census.assembly.locate(triangle).1[2]),
            Pick::Vertex(_) => None,
        }
    }

    pub fn describe(self, view: &MeshView) -> Option<String> {
        let MeshView { mesh, census, .. } = view;
        Some(match (self.pick?, self.triangle(view)) {
            (Pick::Vertex(vertex), _) => {
                let place = if self.table(TableKind::Vertices, view).is_unwritten(vertex.index()) {
                    ", never written".into()
                } else if !mesh.vertices.has_positions() {
                    String::new()
                } else {
                    format!(" at {}", mesh.vertices.positions()[vertex.index()])
                };
                format!(
                    "Vertex {vertex}{place}, named by {}.",
                    counted(census.uses[vertex.index()] as usize, "slot")
                )
            }
            (_, Some(triangle)) => {
                let kind = census.kinds[triangle.index()];
                let findings = view.diagnosed().into_iter().flat_map(|own| &own.findings);
                let mut faults =
                    findings.filter(|own| own.is_error() || own.rewrites_one_triangle());
                match faults.find(|own| kind == Kind::Real && own.triangles.contains(&triangle)) {
                    Some(error) if error.is_error() => {
                        format!("Triangle {triangle}, at fault. {}", error.message)
                    }
                    Some(warning) => warning.message.clone(),
                    None => format!(
                        "Triangle {triangle}, {}. {}",
                        kind.label(),
                        explain(mesh, census, triangle)
                    ),
                }
            }
            (_, None) => {
                let slot = self.slot(view)?.index();
                let role = match self.table(TableKind::Indices, view).role(slot) {
                    SlotRole::Restart => "is a restart: what follows begins afresh, on even parity",
                    SlotRole::NotDrawn => "is outside every draw",
                    _ => "is part of no triangle",
                };
                format!("Slot {slot} {role}.")
            }
        })
    }
}

/// Many triangles or vertices at once, such as a finding's. Each list of them rises.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub triangles: Vec<TriangleId>,
    pub vertices: Vec<VertexId>,
    /// Without any, its slots are those that complete its triangles.
    pub slots: Vec<Slot>,
    /// The lines of code behind them, the likeliest first.
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Selection {
    pub target: Target,
    pub group: Arc<Group>,
    /// Rises with each new selection, so that each view scrolls to it once.
    pub revision: u64,
    /// The revision that brought the group.
    pub group_revision: u64,
    /// A whole mesh was chosen, and not something in it.
    pub is_of_mesh: bool,
}
