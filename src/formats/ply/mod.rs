//! PLY, as text or in either byte order, with faces, triangle strips and edges.

mod header;
mod write;

use header::{Element, Property};
use rayon::prelude::*;
pub use write::write;

use super::Problem;
use super::faces::Faces;
use super::scan::{ByteOrder, Scalar, Scanner, decoded};
use crate::mesh::{
    Attribute, COLORS, Draw, IndexType, MAX_SLOTS, MAX_VERTICES, Mesh, Scene, Topology, Vertices, within,
};
use crate::words::quoted;

const UV_NAMES: [[&str; 2]; 4] = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    let bytes = decoded(bytes);
    let mut scanner = Scanner::new(&bytes);
    let (mut vertices, mut notes) = (None, Vec::new());
    let mut faces = Faces::default();
    let mut strips = Vec::new();
    let mut edges = Vec::new();
    let mut types = [IndexType::U32; 2];
    for element in header::read(&mut scanner)? {
        let least_bytes = element.properties.iter().map(|p| p.count.unwrap_or(p.scalar).size() as u64).sum();
        let rows = format!("rows of {}", quoted(&element.name));
        let count = scanner.expect(element.count, element.properties.len() as u64, least_bytes, &rows)?;
        let corners = element.find("vertex_indices").or(element.find("vertex_index"));
        let corners = corners.filter(|&corners| element.properties[corners].count.is_some());
        let index_type = corners.map_or(IndexType::U32, |corners| match element.properties[corners].scalar {
            Scalar::U8 => IndexType::U8,
            Scalar::U16 | Scalar::I16 => IndexType::U16,
            _ => IndexType::U32,
        });
        match (element.name.as_str(), corners, element.find("vertex1").zip(element.find("vertex2"))) {
            ("vertex", ..) => vertices = Some(read_vertices(&mut scanner, &element, count)?),
            ("face", Some(corners), _) => {
                types[0] = index_type;
                if element.properties.len() > 1 {
                    notes.push("Properties of faces are not read.".to_owned());
                }
                let quick = read_triangles(&mut scanner, &element, count, &mut faces.indices)?;
                read_rows(&mut scanner, &element, count - quick, Some(corners), |_, list| Ok(faces.push(list)?))?;
            }
            ("tristrips", Some(corners), _) => {
                types[1] = index_type;
                read_rows(&mut scanner, &element, count, Some(corners), |_, list| {
                    if strips.last().is_some_and(|&last| last != u32::MAX) {
                        strips.push(u32::MAX);
                    }
                    strips.extend_from_slice(list);
                    Ok(())
                })?;
            }
            ("edge", _, Some((a, b))) => read_rows(&mut scanner, &element, count, None, |row, _| {
                edges.extend([row[a], row[b]].map(|vertex| vertex as i64 as u32));
                Ok(())
            })?,
            ("face" | "tristrips", ..) if count > 0 => {
                return Err(scanner.problem(format!("the {rows} have no `vertex_indices` list")));
            }
            _ if element.properties.is_empty() => {}
            _ => read_rows(&mut scanner, &element, count, None, |_, _| Ok(()))?,
        }
    }

    let mut mesh = Mesh::new("", vertices.ok_or("the header declares no `vertex` element")?);
    notes.extend(faces.note());
    let faces = faces.finish(&mesh.vertices.positions);
    let draws = [
        (Topology::List, types[0], faces),
        (Topology::Strip, types[1], strips),
        (Topology::Lines, IndexType::U32, edges),
    ];
    for (topology, index_type, mut values) in draws.into_iter().filter(|draw| !draw.2.is_empty()) {
        let is_strip = topology == Topology::Strip;
        let index_type = match index_type {
            IndexType::U32 => index_type,
            _ => {
                index_type.holding(values.iter().copied().filter(|&v| !(is_strip && v == u32::MAX)).max().unwrap_or(0))
            }
        };
        values.iter_mut().filter(|_| is_strip).for_each(|value| *value &= index_type.largest());
        mesh.add_indexed(topology, index_type, values).restart = is_strip.then(|| index_type.largest());
    }
    if mesh.draws.is_empty() {
        mesh.draws.push(Draw::new(Topology::Points));
    }
    Ok(Scene { notes, ..Scene::of(mesh) })
}

/// Hands over each row's scalars, by property, and the indices of the list property `wanted`.
fn read_rows(
    scanner: &mut Scanner,
    element: &Element,
    count: usize,
    wanted: Option<usize>,
    mut visit: impl FnMut(&[f64], &[u32]) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let (mut row, mut list) = (vec![0.0; element.properties.len()], Vec::new());
    for _ in 0..count {
        list.clear();
        for (i, &Property { scalar, count, .. }) in element.properties.iter().enumerate() {
            let Some(count) = count else {
                row[i] = scanner.number(scalar)?;
                continue;
            };
            let length = within(scanner.index(count)?.into(), MAX_SLOTS, "values in a list")?;
            for _ in 0..scanner.expect(length as u64, 1, scalar.size() as u64, "values in a list")? {
                if wanted == Some(i) { list.push(scanner.index(scalar)?) } else { _ = scanner.number(scalar)? }
            }
        }
        if scanner.binary.is_none() && scanner.line().is_some_and(|rest| !rest.is_empty()) {
            return Err(scanner
                .problem(format!("this row does not match what the header declares for {}", quoted(&element.name))));
        }
        visit(&row, &list)?;
    }
    Ok(())
}

/// Takes the leading rows that are plain binary triangles, which is nearly always all of them.
fn read_triangles(
    scanner: &mut Scanner,
    element: &Element,
    count: usize,
    out: &mut Vec<u32>,
) -> Result<usize, Problem> {
    let is_plain =
        matches!(element.properties[..], [Property { count: Some(Scalar::U8), scalar: Scalar::I32 | Scalar::U32, .. }]);
    let rows =
        if is_plain && scanner.binary == Some(ByteOrder::Little) { scanner.rest().as_chunks::<13>().0 } else { &[] };
    let plain = rows.iter().take(count).take_while(|row| row[0] == 3).count();
    out.reserve(within(3 * plain as u64, MAX_SLOTS, "indices")?);
    for row in rows[..plain].iter() {
        out.extend(row[1..].as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
    }
    scanner.take(13 * plain).map(|_| plain)
}

fn read_vertices(scanner: &mut Scanner, element: &Element, count: usize) -> Result<Vertices, Problem> {
    within(count as u64, MAX_VERTICES, "vertices")?;
    let properties = &element.properties;
    let find = |names: &[&str]| names.iter().map(|name| element.find(name)).collect::<Option<Vec<usize>>>();
    let positions = find(&["x", "y", "z"]).ok_or_else(|| scanner.problem("the vertices have no x, y and z"))?;
    let normals = find(&["nx", "ny", "nz"]).unwrap_or_default();
    let uvs = UV_NAMES.iter().find_map(|names| find(names)).unwrap_or_default();
    let colors = find(&["red", "green", "blue", "alpha"]).or(find(&["red", "green", "blue"])).unwrap_or_default();
    let mut groups = vec![positions, normals, uvs, colors];
    let known = groups.concat();
    groups.extend(
        (0..properties.len()).filter(|i| !known.contains(i) && properties[*i].count.is_none()).map(|i| vec![i]),
    );

    let mut columns: Vec<Vec<f32>> = vec![Vec::new(); groups.len()];
    if let Some(order) = scanner.binary.filter(|_| properties.iter().all(|property| property.count.is_none())) {
        let mut stride = 0;
        let offsets = Vec::from_iter(properties.iter().map(|property| {
            stride += property.scalar.size();
            stride - property.scalar.size()
        }));
        let rows = scanner.take(count * stride)?;
        columns.par_iter_mut().zip(&groups).for_each(|(column, group)| {
            let parts = Vec::from_iter(group.iter().map(|&i| (properties[i].scalar, offsets[i])));
            column.reserve_exact(count * parts.len());
            for row in rows.chunks_exact(stride) {
                column.extend(parts.iter().map(|&(scalar, offset)| scalar.read(&row[offset..], order) as f32));
            }
        });
    } else {
        read_rows(scanner, element, count, None, |row, _| {
            for (column, group) in columns.iter_mut().zip(&groups) {
                column.extend(group.iter().map(|&i| row[i] as f32));
            }
            Ok(())
        })?;
    }

    let mut vertices = Vertices::default();
    for (nth, (mut values, group)) in
        columns.into_iter().zip(groups).enumerate().filter(|(_, (_, group))| !group.is_empty())
    {
        match nth {
            0 => vertices.positions = Vertices::vectors(values),
            1 => vertices.normals = Some(Vertices::vectors(values)),
            2 => {
                values.iter_mut().skip(1).step_by(2).for_each(|v| *v = 1.0 - *v);
                vertices.uvs = Some(Vertices::vectors(values));
            }
            3 => {
                values.iter_mut().for_each(|value| *value /= properties[group[0]].scalar.unit() as f32);
                vertices.extras.push(Attribute { name: COLORS.into(), width: group.len(), values });
            }
            _ => vertices.add_extra(&properties[group[0]].name, 1, values),
        }
    }
    Ok(vertices)
}
