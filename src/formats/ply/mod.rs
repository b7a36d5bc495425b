//! PLY, as text or in either byte order, with faces, triangle strips and edges.

mod header;
mod vertices;
mod write;

use header::{Element, Property};

use super::faces::Faces;
use super::scan::{Scanner, decoded};
use super::{Problem, Scene};
use crate::mesh::{
    ByteOrder, Draw, IndexType, MAX_SLOTS, MAX_TRIANGLES, MAX_VERTICES, Mesh, Number, Scalar,
    Topology, within,
};
use crate::words::quoted;

pub use write::{property_names, reserved_names, write};

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    let bytes = decoded(bytes);
    let mut scanner = Scanner::new(&bytes);
    let (mut vertices, mut scene) = (None, Scene::default());
    let mut faces = Faces::default();
    let mut strips = Vec::new();
    let mut edges = Vec::new();
    let (mut face_type, mut strip_type) = (IndexType::U32, IndexType::U32);
    let elements = header::read(&mut scanner, &mut scene.remainder)?;
    for element in &elements {
        match element.name.as_str() {
            "vertex" => within(element.count, MAX_VERTICES, "vertices")?,
            "face" => within(element.count, MAX_TRIANGLES, "faces")?,
            _ => continue,
        };
    }
    for element in elements {
        let least_bytes =
            element.properties.iter().map(|p| p.count.unwrap_or(p.scalar).size() as u64).sum();
        let rows = format!("rows of {}", quoted(&element.name));
        let count =
            scanner.expect(element.count, element.properties.len() as u64, least_bytes, &rows)?;
        let corners = element.find("vertex_indices").or(element.find("vertex_index"));
        let corners = corners.filter(|&corners| element.properties[corners].count.is_some());
        let index_type =
            corners.map_or(IndexType::U32, |corners| match element.properties[corners].scalar {
                Scalar::U8 => IndexType::U8,
                Scalar::U16 | Scalar::I16 => IndexType::U16,
                _ => IndexType::U32,
            });
        let ends = element.find("vertex1").zip(element.find("vertex2"));
        let is_read = |property: usize| match element.name.as_str() {
            "vertex" => element.properties[property].count.is_none(),
            "face" | "tristrips" => Some(property) == corners,
            "edge" => ends.is_some_and(|(a, b)| property == a || property == b),
            _ => false,
        };
        for property in
            (0..element.properties.len()).filter(|&property| count > 0 && !is_read(property))
        {
            let name = quoted(&element.properties[property].name);
            scene.remainder.add(format!("the {name} of each {}", quoted(&element.name)));
        }
        match (element.name.as_str(), corners, ends) {
            ("vertex", ..) => vertices = Some(vertices::read(&mut scanner, &element, count)?),
            ("face", Some(corners), _) => {
                face_type = index_type;

                let quick = read_triangles(&mut scanner, &element, count, &mut faces.indices)?;
                read_rows(&mut scanner, &element, count - quick, Some(corners), |_, list| {
                    Ok(faces.push(list)?)
                })?;
            }
            ("tristrips", Some(corners), _) => {
                strip_type = index_type;
                read_rows(&mut scanner, &element, count, Some(corners), |_, list| {
                    if strips.last().is_some_and(|&last| last != u32::MAX) {
                        strips.push(u32::MAX);
                    }
                    strips.extend_from_slice(list);
                    Ok(())
                })?;
            }
            ("edge", _, Some((a, b))) => {
                read_rows(&mut scanner, &element, count, None, |row, _| {
                    edges.extend([row[a], row[b]].map(|vertex| vertex.as_f64() as i64 as u32));
                    Ok(())
                })?
            }
            ("face" | "tristrips", ..) if count > 0 => {
                return Err(scanner.problem(format!("the {rows} have no `vertex_indices` list")));
            }
            _ => {
                // Rows of nothing take no bytes, however many are declared.
                let count = if element.properties.is_empty() { 0 } else { count };
                read_rows(&mut scanner, &element, count, None, |_, _| Ok(()))?;
            }
        }
    }

    let mut mesh = Mesh::new("", vertices.ok_or("the header declares no `vertex` element")?);
    faces.report(&mut scene);
    let faces = faces.finish(mesh.vertices.positions());
    add_draw(&mut mesh, Topology::List, face_type, faces);
    add_draw(&mut mesh, Topology::Strip, strip_type, strips);
    add_draw(&mut mesh, Topology::Lines, IndexType::U32, edges);
    if mesh.draws.is_empty() {
        mesh.draws.push(Draw::new(Topology::Points));
    }
    Ok(Scene { meshes: vec![mesh], ..scene })
}

/// The declared type widens if the values do not keep to it. Strips restart at -1.
fn add_draw(mesh: &mut Mesh, topology: Topology, declared: IndexType, mut values: Vec<u32>) {
    if values.is_empty() {
        return;
    }
    let is_strip = topology == Topology::Strip;
    let mut index_type = declared;
    if declared != IndexType::U32 {
        let vertices = values.iter().copied().filter(|&value| !(is_strip && value == u32::MAX));
        index_type = declared.holding(vertices.max().unwrap_or(0));
    }
    let restart = is_strip.then(|| index_type.largest());
    if let Some(largest) = restart {
        values.iter_mut().for_each(|value| *value &= largest);
    }
    mesh.add_indexed(topology, index_type, values).restart = restart;
}

/// Hands over each row's scalars, by property, and the indices of the list property `wanted`.
fn read_rows(
    scanner: &mut Scanner,
    element: &Element,
    count: usize,
    wanted: Option<usize>,
    mut visit: impl FnMut(&[Number], &[u32]) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let (mut row, mut list) = (vec![Number::Integer(0); element.properties.len()], Vec::new());
    for _ in 0..count {
        list.clear();
        for (i, &Property { scalar, count, .. }) in element.properties.iter().enumerate() {
            let Some(count) = count else {
                row[i] = scanner.number(scalar)?;
                continue;
            };
            let length = within(scanner.index(count)?.into(), MAX_SLOTS, "values in a list")?;
            for _ in
                0..scanner.expect(length as u64, 1, scalar.size() as u64, "values in a list")?
            {
                if wanted == Some(i) {
                    list.push(scanner.index(scalar)?)
                } else {
                    _ = scanner.number(scalar)?
                }
            }
        }
        if scanner.binary.is_none() && scanner.line().is_some_and(|rest| !rest.is_empty()) {
            return Err(scanner.problem(format!(
                "this row does not match what the header declares for {}",
                quoted(&element.name)
            )));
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
    /// A byte for the count, and three indices.
    const ROW: usize = 1 + 3 * size_of::<u32>();
    let is_plain = matches!(
        element.properties[..],
        [Property { count: Some(Scalar::U8), scalar: Scalar::I32 | Scalar::U32, .. }]
    );
    let rows = if is_plain && scanner.binary == Some(ByteOrder::Little) {
        scanner.rest().as_chunks::<ROW>().0
    } else {
        &[]
    };
    let plain = rows.iter().take(count).take_while(|row| row[0] == 3).count();
    out.reserve(within(3 * plain as u64, MAX_SLOTS, "indices")?);
    for row in rows[..plain].iter() {
        out.extend(row[1..].as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
    }
    scanner.take(ROW * plain).map(|_| plain)
}
