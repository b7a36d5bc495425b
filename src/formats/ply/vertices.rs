//! The `vertex` element: its properties as attributes, each in its own type.

use rayon::prelude::*;

use super::header::Element;
use super::read_rows;
use crate::formats::Problem;
use crate::formats::scan::{Column, Scanner};
use crate::mesh::{ByteOrder, Scalar, Semantic, VertexFormat, Vertices};

/// The properties that together make a known attribute. The first row that a file has is taken.
pub const KNOWN: [(Semantic, &[&str]); 8] = [
    (Semantic::Position, &["x", "y", "z"]),
    (Semantic::Normal, &["nx", "ny", "nz"]),
    (Semantic::UVS, &["s", "t"]),
    (Semantic::UVS, &["u", "v"]),
    (Semantic::UVS, &["texture_u", "texture_v"]),
    (Semantic::UVS, &["texture_s", "texture_t"]),
    (Semantic::COLORS, &["red", "green", "blue", "alpha"]),
    (Semantic::COLORS, &["red", "green", "blue"]),
];

/// The properties of one attribute.
struct Group {
    semantic: Semantic,
    format: VertexFormat,
    properties: Vec<usize>,
}

fn groups(element: &Element) -> Vec<Group> {
    let is_number = |&property: &usize| element.properties[property].count.is_none();
    let group = |semantic: Semantic, properties: Vec<usize>| {
        let scalar = element.properties[properties[0]].scalar;
        let format =
            VertexFormat::normalised_if(semantic == Semantic::COLORS, scalar, properties.len());
        Group { semantic, format, properties }
    };
    let mut groups: Vec<Group> = Vec::new();
    for (semantic, names) in KNOWN {
        let properties =
            names.iter().map(|name| element.find(name).filter(is_number)).collect::<Option<_>>();
        if let Some(properties) =
            properties.filter(|_| groups.iter().all(|known| known.semantic != semantic))
        {
            groups.push(group(semantic, properties));
        }
    }
    let taken = Vec::from_iter(groups.iter().flat_map(|known| known.properties.iter().copied()));
    for property in
        (0..element.properties.len()).filter(is_number).filter(|property| !taken.contains(property))
    {
        groups.push(group(
            Semantic::Custom(element.properties[property].name.clone()),
            vec![property],
        ));
    }
    groups
}

pub fn read(scanner: &mut Scanner, element: &Element, count: usize) -> Result<Vertices, Problem> {
    let groups = groups(element);
    if groups.first().is_none_or(|first| first.semantic != Semantic::Position) {
        return Err(scanner.problem("the vertices have no x, y and z"));
    }
    let mut columns = Vec::from_iter(groups.iter().map(|group| Column::new(group.format.scalar)));
    let has_lists = element.properties.iter().any(|property| property.count.is_some());
    if let Some(order) = scanner.binary.filter(|_| !has_lists) {
        let mut offsets = vec![0];
        for property in &element.properties {
            offsets.push(offsets[offsets.len() - 1] + property.scalar.size());
        }
        let stride = offsets[element.properties.len()];
        let rows = scanner.take(count * stride)?;
        columns.par_iter_mut().zip(&groups).for_each(|(column, group)| {
            let parts = Vec::from_iter(
                group.properties.iter().map(|&i| (element.properties[i].scalar, offsets[i])),
            );
            fill(column, &parts, rows.chunks_exact(stride), order);
        });
    } else {
        read_rows(scanner, element, count, None, |row, _| {
            for (column, group) in columns.iter_mut().zip(&groups) {
                for &property in &group.properties {
                    column.push(row[property]);
                }
            }
            Ok(())
        })?;
    }

    let mut vertices = Vertices::unplaced(count);
    for (column, group) in columns.into_iter().zip(groups) {
        let mut attribute = column.into_attribute(group.semantic, group.format);
        attribute.v_up = attribute.semantic == Semantic::UVS;
        vertices.add(attribute);
    }
    Ok(vertices)
}

/// `parts` are the type and the offset of each property in a row.
fn fill(
    column: &mut Column,
    parts: &[(Scalar, usize)],
    rows: std::slice::ChunksExact<u8>,
    order: ByteOrder,
) {
    let (scalar, start) = parts[0];
    let size = parts.len() * scalar.size();
    column.bytes.reserve_exact(rows.len() * size);
    let is_in_a_row =
        parts.iter().enumerate().all(|(i, &part)| part == (scalar, start + i * scalar.size()));
    for row in rows {
        if is_in_a_row && order == ByteOrder::Little {
            column.bytes.extend_from_slice(&row[start..start + size]);
            continue;
        }
        for &(scalar, offset) in parts {
            column.push(scalar.number(&row[offset..], order));
        }
    }
}
