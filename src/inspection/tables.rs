//! The vertex, index and triangle tables as text, a row at a time, for the window and for CSV.

use std::io::{self, Write};
use std::ops::Range;

use super::MeshView;
use crate::analysis::Kind;
use crate::listing::Line;
use crate::mesh::{Attribute, DrawId, Number, Semantic, Slot, TriangleId};
use crate::named::{Named, named_enum};

named_enum! {
    pub enum TableKind {
        /// Every attribute, and how often each vertex is used.
        Vertices = "vertices", "Vertices";
        /// Each slot's value and the triangle it completes.
        Indices = "indices", "Indices";
        /// Each triangle's slots, corners and kind.
        Triangles = "triangles", "Triangles";
    }
}

/// What a slot does in its draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlotRole {
    NotDrawn,
    Restart,
    /// It waits for the rest of its primitive.
    Corner,
    Completes(TriangleId, Kind),
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub kind: TableKind,
    pub view: &'a MeshView,
    /// The index table shows this draw's whole buffer.
    pub draw: DrawId,
}

/// A column's heading where its attribute is named above it.
pub fn short_heading(attribute: &Attribute, part: usize) -> String {
    let letters = match &attribute.semantic {
        Semantic::Normal => ["nx", "ny", "nz", "nw"],
        Semantic::Uv(_) => ["u", "v", "", ""],
        Semantic::Color(_) => ["r", "g", "b", "a"],
        _ => ["x", "y", "z", "w"],
    };
    match attribute.format.width {
        1 => String::new(),
        2..=4 => letters[part].into(),
        _ => part.to_string(),
    }
}

/// A column's heading where it stands alone.
fn heading(attribute: &Attribute, part: usize) -> String {
    let semantic = &attribute.semantic;
    match (semantic, attribute.format.width) {
        (Semantic::Position | Semantic::Normal | Semantic::Uv(0), _) => {
            short_heading(attribute, part)
        }
        (Semantic::Color(0), _) => format!("{semantic}.{}", short_heading(attribute, part)),
        (_, 1) => semantic.to_string(),
        (_, 2..=4) => format!("{semantic}.{}", ["x", "y", "z", "w"][part]),
        _ => format!("{semantic}.{part}"),
    }
}

impl Table<'_> {
    /// Row numbers are vertex numbers, slots or triangle numbers.
    pub fn rows(&self) -> Range<usize> {
        let mesh = &self.view.mesh;
        match (self.kind, mesh.draws.get(self.draw.index()).map(|draw| mesh.stream(draw))) {
            (TableKind::Vertices, _) => 0..mesh.vertices.len(),
            (TableKind::Triangles, _) => 0..self.view.census.kinds.len(),
            (TableKind::Indices, Some(stream)) if stream.values.is_some() => 0..stream.available,
            (TableKind::Indices, stream) => stream.map_or(0..0, |stream| stream.slots),
        }
    }

    /// For each number of a vertex, its attribute and its place in that.
    pub fn vertex_columns(&self) -> impl Iterator<Item = (&Attribute, usize)> {
        let attributes = self.view.mesh.vertices.attributes().iter();
        attributes
            .flat_map(|attribute| (0..attribute.format.width).map(move |part| (attribute, part)))
    }

    /// The columns of the vertex table before its numbers.
    pub fn leading_columns(&self) -> usize {
        2 + usize::from(self.view.mesh.vertices.origins.is_some())
    }

    pub fn headings(&self) -> Vec<String> {
        let named = |names: &[&str]| Vec::from_iter(names.iter().map(|name| name.to_string()));
        match self.kind {
            TableKind::Vertices => {
                let mut headings = named(&["vertex", "uses"]);
                let origins = &self.view.mesh.vertices.origins;
                headings.extend(origins.iter().map(|origins| origins.heading.to_owned()));
                headings.extend(
                    self.vertex_columns().map(|(attribute, part)| heading(attribute, part)),
                );
                headings
            }
            TableKind::Indices => named(&["slot", "index", "triangle", "kind"]),
            TableKind::Triangles => {
                named(&["triangle", "draw", "slots", "corners", "parity", "kind"])
            }
        }
    }

    /// The draw that submits a slot: the chosen one, or else another on the same buffer.
    pub fn draw_at(&self, slot: usize) -> Option<DrawId> {
        let mesh = &self.view.mesh;
        let chosen = mesh.draws.get(self.draw.index())?;
        let mut draws = std::iter::once((self.draw, chosen)).chain(mesh.numbered_draws());
        draws
            .find(|(_, draw)| {
                draw.buffer == chosen.buffer
                    && draw.first as usize <= slot
                    && mesh.stream(draw).slots.contains(&slot)
            })
            .map(|(id, _)| id)
    }

    pub fn role(&self, slot: usize) -> SlotRole {
        let Some(draw) = self.draw_at(slot) else { return SlotRole::NotDrawn };
        let stream = self.view.mesh.stream(self.view.mesh.draw(draw));
        if Some(stream.value(slot)) == stream.restart {
            return SlotRole::Restart;
        }
        match self.view.census.assembly.completed_by(draw, Slot::new(slot)) {
            Some(triangle) => {
                SlotRole::Completes(triangle, self.view.census.kinds[triangle.index()])
            }
            None => SlotRole::Corner,
        }
    }

    /// Whether the code that made the mesh has left this vertex or slot as it found it.
    pub fn is_unwritten(&self, row: usize) -> bool {
        let Some(trace) = self.view.ran.as_ref().map(|ran| &ran.outcome.trace) else {
            return false;
        };
        let stamp = match self.kind {
            TableKind::Vertices => trace.vertices.get(row).copied(),
            TableKind::Indices => trace.of_slot(&self.view.mesh, self.draw, Slot::new(row)),
            TableKind::Triangles => None,
        };
        stamp.is_some_and(|stamp| stamp.line == Line::NONE)
    }

    /// `spell` writes a vertex's numbers, exactly or briefly.
    pub fn cells(&self, row: usize, spell: fn(Number) -> String) -> Vec<String> {
        let MeshView { mesh, census, .. } = self.view;
        let mut cells = vec![row.to_string()];
        match self.kind {
            TableKind::Vertices => {
                cells.push(census.uses[row].to_string());
                cells.extend(
                    mesh.vertices.origins.iter().map(|origins| origins.numbers[row].to_string()),
                );
                cells.extend(mesh.vertices.values_of(row).map(spell));
            }
            TableKind::Indices => {
                cells.push(mesh.stream(mesh.draw(self.draw)).value(row).to_string());
                cells.extend(match self.role(row) {
                    SlotRole::NotDrawn => [String::new(), "not drawn".into()],
                    SlotRole::Restart => [String::new(), "restart".into()],
                    SlotRole::Corner => Default::default(),
                    SlotRole::Completes(triangle, kind) => {
                        [triangle.to_string(), kind.label().into()]
                    }
                });
                if let Some(kind) = cells.last_mut().filter(|_| self.is_unwritten(row)) {
                    *kind = "never written".into();
                }
            }
            TableKind::Triangles => {
                let segment = census.assembly.segment_of(row);
                let [a, b, c] = census.assembly.corners[row];
                let [first, middle, last] = segment.slots_of(row);
                let slots = if middle == first + 1 {
                    format!("{first}..{last}")
                } else {
                    format!("{first} {middle}..{last}")
                };
                let parity = segment.parity(row).unwrap_or_default();
                cells.extend([
                    segment.draw.to_string(),
                    slots,
                    format!("{a} {b} {c}"),
                    parity.into(),
                    census.kinds[row].label().into(),
                ]);
            }
        }
        cells
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.rows().map(|row| self.cells(row, |number| number.to_string()));
        crate::formats::table::write(out, std::iter::once(self.headings()).chain(rows))
    }
}
