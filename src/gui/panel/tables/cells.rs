//! A table's cells as they show, and what typing into one means.

use egui::Color32;

use crate::analysis::{Kind, Severity};
use crate::error::Error;
use crate::formats::paste;
use crate::gui::state::Action;
use crate::gui::theme::{Colours, rgb};
use crate::inspection::tables::{SlotRole, Table, TableKind, short_heading};
use crate::mesh::{Attribute, Edit, IndexType, Number, Slot, VertexId};
use crate::words::{grouped, printable, quoted};

pub const INDEX_COLUMN: usize = 1;
/// Of the triangle table.
pub const CORNERS_COLUMN: usize = 3;

/// An integer in full, and anything else to three decimals, which line up in a column.
fn brief(number: Number) -> String {
    if let Number::Integer(integer) = number {
        return integer.to_string();
    }
    let number = number.as_f64();
    if number == 0.0 || (1e-3..1e6).contains(&number.abs()) {
        format!("{number:.3}")
    } else {
        format!("{number:.1e}")
    }
}

pub fn shown(table: Table, row: usize) -> Vec<String> {
    let mut cells = table.cells(row, brief);
    cells[0] = grouped(row);
    cells
}

/// The headings as they show. In the vertex table, each attribute is named in a band above its
/// columns.
pub fn headings(table: Table) -> Vec<String> {
    let mut headings = table.headings();
    if table.kind == TableKind::Vertices {
        headings.truncate(table.leading_columns());
        headings
            .extend(table.vertex_columns().map(|(attribute, part)| short_heading(attribute, part)));
    }
    headings
}

/// An attribute's name and format, over its columns.
pub struct Band {
    pub text: String,
    pub columns: std::ops::Range<usize>,
}

pub fn bands(table: Table) -> Vec<Band> {
    let mut end = table.leading_columns();
    let attributes =
        table.view.mesh.vertices.attributes().iter().filter(|_| table.kind == TableKind::Vertices);
    let band = |attribute: &Attribute| {
        let start = end;
        end += attribute.format.width;
        Band {
            text: printable(&format!("{}  {}", attribute.semantic, attribute.format)),
            columns: start..end,
        }
    };
    attributes.map(band).collect()
}

/// The colour that a row's kind gives it, unless it is ordinary.
pub fn tint(colours: &Colours, table: Table, row: usize) -> Option<Color32> {
    if table.is_unwritten(row) {
        return Some(colours.severity(Severity::Warning));
    }
    let kind = match table.kind {
        TableKind::Vertices => return None,
        TableKind::Triangles => table.view.census.kinds[row],
        TableKind::Indices => match table.role(row) {
            SlotRole::Restart => return Some(rgb(colours.palette.restart)),
            SlotRole::Completes(_, kind) => kind,
            _ => return None,
        },
    };
    (kind != Kind::Real).then(|| colours.class(kind.class()))
}

/// The columns that can be edited.
pub fn editable(table: Table) -> std::ops::Range<usize> {
    match table.kind {
        TableKind::Vertices => table.leading_columns()..table.headings().len(),
        TableKind::Indices => INDEX_COLUMN..INDEX_COLUMN + 1,
        TableKind::Triangles => 0..0,
    }
}

pub fn exact(table: Table, row: usize) -> Vec<String> {
    table.cells(row, |number| number.to_string())
}

/// A slot takes any number of indices, so that typing also inserts and deletes.
pub fn typed(table: Table, row: usize, column: usize, text: &str) -> Result<Action, Error> {
    let mesh = &table.view.mesh;
    if table.kind == TableKind::Indices {
        let own = mesh
            .buffer_of(mesh.draw(table.draw))
            .map_or(IndexType::U16, |buffer| buffer.index_type);
        let read = paste::read(text).and_then(|numbers| {
            numbers.indices(text, own).or_else(|_| numbers.indices(text, IndexType::U32))
        });
        let values = read
            .map_err(|error| Error::invalid(error.message.trim_start_matches("Line 1: ")))?
            .values;
        return Ok(Action::Edit {
            label: format!("Edit slot {row}"),
            edits: mesh.replacing(table.draw, Slot::new(row), values),
        });
    }
    let column = table.vertex_columns().nth(column - table.leading_columns());
    let (attribute, component) =
        column.ok_or_else(|| Error::invalid("This column cannot be edited."))?;
    let (format, number) = (attribute.format, text.trim().replace(',', "."));
    let value =
        format.parse_value(&number).or_else(|| format.parse_value(number.trim_end_matches('f')));
    let value =
        value.ok_or_else(|| Error::invalid(format!("{} is not a number.", quoted(text))))?;
    // Rounded here, so that the edit keeps the attribute's format.
    let stored = format.rounded(component, attribute.oriented(component, value));
    let stored =
        stored.ok_or_else(|| Error::invalid(format!("{} does not fit {format}.", quoted(text))))?;
    let value = attribute.oriented(component, stored).to_string();
    let edit = Edit::SetVertex {
        vertex: VertexId::new(row),
        attribute: attribute.name(),
        component,
        value,
    };
    Ok(Action::Edit { label: format!("Edit vertex {row}"), edits: vec![edit] })
}
