//! STL, binary and text. It has no indices, so each solid is one unindexed list.

use std::io::{self, Write};

use glam::Vec3;

use super::export::Elements;
use super::scan::{ByteOrder, Scalar, Scanner, decoded};
use super::{Place, Problem};
use crate::mesh::{Attribute, Draw, FACET_NORMALS, MAX_VERTICES, Mesh, Scene, Topology, Vertices, within};
use crate::words::{grouped, quoted};

const HEADER: usize = 84;
const FACET: usize = 50;

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    let declared = bytes.get(80..HEADER).map(|count| Scalar::U32.read(count, ByteOrder::Little) as u64);
    let size = |count: u64| HEADER as u64 + FACET as u64 * count;
    // Many binary files start with `solid` too, so the size decides.
    if let Some(count) = declared.filter(|&count| size(count) == bytes.len() as u64) {
        within(3 * count, MAX_VERTICES, "vertices")?;
        let facets = bytes[HEADER..]
            .as_chunks::<FACET>()
            .0
            .iter()
            .map(|facet| std::array::from_fn(|i| Scalar::F32.read(&facet[4 * i..], ByteOrder::Little) as f32));
        return Ok(Scene::of(solid(String::new(), facets)));
    }
    let text = decoded(bytes);
    if Scanner::new(&text).accept("solid") && !text.contains(&0) {
        return read_text(Scanner::new(&text));
    }
    let cause = declared.map_or("it is too short for a binary STL, and does not start with `solid`".into(), |count| {
        let (count, needed, found) = (grouped(count), grouped(size(count)), grouped(bytes.len()));
        format!("{count} triangles are declared, which take {needed} bytes, but the file has {found}")
    });
    Err(Problem::at(Place::Byte(bytes.len().min(80)), cause))
}

/// A facet is its normal and its three corners.
fn solid(name: String, facets: impl Iterator<Item = [f32; 12]>) -> Mesh {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for facet in facets {
        for corner in facet[3..].as_chunks().0 {
            positions.push(Vec3::from(*corner));
            normals.extend(&facet[..3]);
        }
    }
    let normals = Attribute { name: FACET_NORMALS.into(), width: 3, values: normals };
    let extras = Vec::from_iter(normals.values.iter().any(|&x| x != 0.0).then_some(normals));
    Mesh { draws: vec![Draw::new(Topology::List)], ..Mesh::new(name, Vertices { extras, ..Vertices::at(positions) }) }
}

fn read_text(mut scanner: Scanner) -> Result<Scene, Problem> {
    fn require(scanner: &mut Scanner, keywords: &str) -> Result<(), Problem> {
        let Some(missing) = keywords.split(' ').find(|keyword| !scanner.accept(keyword)) else { return Ok(()) };
        let found = scanner.word().map_or("the end of the file".into(), quoted);
        Err(scanner.problem(format!("expected `{missing}`, found {found}")))
    }
    let mut scene = Scene::default();
    while !scanner.rest().trim_ascii().is_empty() {
        require(&mut scanner, "solid")?;
        let name = String::from_utf8_lossy(scanner.line().unwrap_or_default()).into_owned();
        let mut facets = Vec::new();
        while !scanner.accept("endsolid") {
            let facet = facets.push_mut([0.0; 12]);
            let keywords = ["facet normal", "outer loop vertex", "vertex", "vertex"];
            for (keywords, numbers) in keywords.into_iter().zip(facet.chunks_mut(3)) {
                require(&mut scanner, keywords)?;
                numbers.iter_mut().try_for_each(|number| scanner.number(Scalar::F32).map(|x| *number = x as f32))?;
            }
            require(&mut scanner, "endloop endfacet")?;
        }
        scanner.line();
        scene.meshes.push(solid(name, facets.into_iter()));
    }
    Ok(scene)
}

pub fn write(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    let triangles = Elements::of(mesh, false).triangles;
    write!(out, "{:80}", "stripscope")?;
    out.write_all(&(triangles.len() as u32).to_le_bytes())?;
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| mesh.vertices.positions[vertex as usize]);
        let numbers = [mesh.vertices.facing(corners), a, b, c].map(|vector| vector.to_array().map(f32::to_le_bytes));
        out.write_all(numbers.as_flattened().as_flattened())?;
        out.write_all(&[0, 0])?;
    }
    Ok(())
}
