//! Which rows a table shows, and how they relate to the selection.

use std::ops::Range;

use crate::analysis::{Census, Kind};
use crate::gui::selection::{Group, Pick, Target};
use crate::inspection::tables::{Table, TableKind};
use crate::mesh::{DrawId, Slot, TriangleId, VertexId};
use crate::named::Named;
use crate::words::grouped;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    #[default]
    All,
    Degenerate,
    Only(Kind),
}

impl Filter {
    pub fn admits(self, kind: Kind) -> bool {
        match self {
            Self::All => true,
            Self::Degenerate => kind != Kind::Real,
            Self::Only(only) => kind == only,
        }
    }

    /// The filters that admit something, and `present` in any case.
    pub fn options(census: &Census, present: Self) -> Vec<(Self, String, &'static str)> {
        let degenerate = (
            Self::Degenerate,
            format!("Degenerates ({})", grouped(census.totals.triangles - census.totals.real)),
            "",
        );
        let kinds =
            Kind::ALL.iter().filter(|&&kind| census.count(kind) > 0 || present == Self::Only(kind));
        let kinds = kinds.map(|&kind| {
            (
                Self::Only(kind),
                format!("{} ({})", kind.label(), grouped(census.count(kind))),
                kind.help(),
            )
        });
        [(Self::All, "All kinds".into(), ""), degenerate].into_iter().chain(kinds).collect()
    }
}

/// Row numbers, rising.
pub enum Rows {
    All(Range<usize>),
    Some(Vec<u32>),
}

impl Default for Rows {
    fn default() -> Self {
        Self::All(0..0)
    }
}

impl Rows {
    pub fn of(table: Table, filter: Filter) -> Self {
        let (mesh, census) = (&table.view.mesh, &table.view.census);
        if filter == Filter::All || table.kind == TableKind::Vertices || mesh.draws.is_empty() {
            return Self::All(table.rows());
        }
        let triangles =
            census.triangles_where(|kind| filter.admits(kind)).into_iter().map(TriangleId::new);
        if table.kind == TableKind::Triangles {
            return Self::Some(triangles.map(|triangle| triangle.0).collect());
        }
        let (buffer, all) = (mesh.draw(table.draw).buffer, table.rows());
        let located = triangles.map(|triangle| census.assembly.locate(triangle));
        let on_buffer = located.filter(|(draw, _)| mesh.draw(*draw).buffer == buffer);
        let completing =
            on_buffer.map(|(_, [.., last])| last).filter(|slot| all.contains(&slot.index()));
        let mut slots = Vec::from_iter(completing.map(|slot| slot.0));
        slots.sort_unstable();
        slots.dedup();
        Self::Some(slots)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::All(rows) => rows.len(),
            Self::Some(rows) => rows.len(),
        }
    }

    pub fn at(&self, line: usize) -> usize {
        match self {
            Self::All(rows) => rows.start + line,
            Self::Some(rows) => rows[line] as usize,
        }
    }

    /// The line of a row, or of the nearest after it.
    pub fn line_of(&self, row: usize) -> usize {
        let line = match self {
            Self::All(rows) => row.saturating_sub(rows.start),
            Self::Some(rows) => rows.partition_point(|&own| (own as usize) < row),
        };
        line.min(self.len().saturating_sub(1))
    }
}

pub fn pick_of(kind: TableKind, row: usize) -> Pick {
    match kind {
        TableKind::Vertices => Pick::Vertex(VertexId::new(row)),
        TableKind::Indices => Pick::Slot(Slot::new(row)),
        TableKind::Triangles => Pick::Triangle(TriangleId::new(row)),
    }
}

/// The row that stands for a target in this table.
pub fn own_row(table: Table, target: Target) -> Option<usize> {
    match table.kind {
        TableKind::Vertices => target.vertex(table.view).map(VertexId::index),
        TableKind::Indices => {
            target.slot(table.view).filter(|_| shares_slots(table, target)).map(Slot::index)
        }
        TableKind::Triangles => target.triangle(table.view).map(TriangleId::index),
    }
}

fn shares_slots(table: Table, target: Target) -> bool {
    let buffer = |draw: DrawId| table.view.mesh.draws.get(draw.index()).map(|draw| draw.buffer);
    buffer(target.focus.draw) == buffer(table.draw)
}

/// Whether a row is a corner or a use of the target.
pub fn is_related(table: Table, target: Target, row: usize) -> bool {
    let (mesh, assembly) = (&table.view.mesh, &table.view.census.assembly);
    match (table.kind, target.pick, target.triangle(table.view)) {
        (TableKind::Vertices, _, Some(triangle)) => {
            assembly.corners[triangle.index()].contains(&(row as u32))
        }
        (TableKind::Indices, _, Some(triangle)) => {
            shares_slots(table, target) && assembly.locate(triangle).1.contains(&Slot::new(row))
        }
        (TableKind::Indices, Some(Pick::Vertex(vertex)), _) => {
            mesh.stream(mesh.draw(table.draw)).vertex(row) == vertex.0
        }
        (TableKind::Triangles, Some(Pick::Vertex(vertex)), _) => {
            assembly.corners[row].contains(&vertex.0)
        }
        _ => false,
    }
}

/// The row to scroll to: the target's own, else the first that is related.
pub fn lead_row(table: Table, target: Target) -> Option<usize> {
    own_row(table, target).or_else(|| match (table.kind, target.pick?) {
        (TableKind::Vertices, _) => {
            let triangle = target.triangle(table.view)?;
            let corners = table.view.census.assembly.corners[triangle.index()];
            corners.into_iter().min().map(|vertex| vertex as usize)
        }
        (_, Pick::Vertex(vertex)) if table.view.census.uses[vertex.index()] > 0 => {
            table.rows().find(|&row| is_related(table, target, row))
        }
        _ => None,
    })
}

pub fn is_in_group(table: Table, group: &Group, row: usize) -> bool {
    let has = |triangle: Option<TriangleId>| {
        triangle.is_some_and(|triangle| group.triangles.binary_search(&triangle).is_ok())
    };
    match table.kind {
        TableKind::Vertices => group.vertices.binary_search(&VertexId::new(row)).is_ok(),
        TableKind::Indices if !group.slots.is_empty() => {
            group.slots.binary_search(&Slot::new(row)).is_ok()
        }
        TableKind::Indices => {
            has(table.view.census.assembly.completed_by(table.draw, Slot::new(row)))
        }
        TableKind::Triangles => has(Some(TriangleId::new(row))),
    }
}
