//! STL, binary and text. It has no indices, so each solid is one unindexed list.

use std::io::{self, Write};

use glam::Vec3;

use super::export::Elements;
use super::scan::{Scanner, decoded};
use super::{Place, Problem, Scene};
use crate::mesh::{
    Attribute, ByteOrder, Draw, MAX_VERTICES, Mesh, Scalar, Semantic, Topology, Vertices, within,
};
use crate::words::{counted, grouped, quoted};

const HEADER: usize = 84;
const FACET: usize = 50;

fn declared_count(head: &[u8]) -> Option<u64> {
    head.get(HEADER - 4..HEADER).map(|count| Scalar::U32.read(count, ByteOrder::Little) as u64)
}

fn binary_size(count: u64) -> u64 {
    HEADER as u64 + FACET as u64 * count
}

fn is_text(head: &[u8]) -> bool {
    let text = decoded(head);
    Scanner::new(&text).accept("solid") && !text.contains(&0)
}

/// The triangles of a binary file of `size` bytes that starts with `head`. None if it is no such
/// file.
pub fn binary_count(head: &[u8], size: u64) -> Result<Option<usize>, Problem> {
    // Many binary files start with `solid` too, so the size decides. A count of 0 before more data
    // was never filled in.
    let fits = |&count: &u64| {
        binary_size(count) == size || binary_size(count) < size && count > 0 && !is_text(head)
    };
    let Some(count) = declared_count(head).filter(fits) else { return Ok(None) };
    Ok(Some(within(3 * count, MAX_VERTICES, "vertices")? / 3))
}

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    if let Some(count) = binary_count(bytes, bytes.len() as u64)? {
        return Ok(read_binary(&bytes[HEADER..], count));
    }
    if is_text(bytes) {
        return read_text(Scanner::new(&decoded(bytes)));
    }
    let cause = match declared_count(bytes) {
        None => "it is too short for a binary STL, and does not start with `solid`".into(),
        Some(count) => {
            let (count, needed, found) =
                (grouped(count), grouped(binary_size(count)), grouped(bytes.len()));
            format!(
                "{count} triangles are declared, which take {needed} bytes, but the file has \
                 {found}"
            )
        }
    };
    Err(Problem::at(Place::Byte(bytes.len().min(HEADER - 4)), cause))
}

fn read_binary(body: &[u8], count: usize) -> Scene {
    let (facets, trailing) = body.split_at(count * FACET);
    let facets = facets.as_chunks::<FACET>().0;
    let numbers =
        |facet: &[u8; FACET]| std::array::from_fn(|i| f32::from_le_bytes(facet.as_chunks().0[i]));
    let mut scene = Scene::of(solid(String::new(), facets.iter().map(numbers)));
    if !trailing.is_empty() {
        scene.notes.push(format!(
            "Left out {} after the last declared triangle.",
            counted(trailing.len(), "byte")
        ));
    }
    if facets.iter().any(|facet| facet[FACET - 2..] != [0, 0]) {
        scene.remainder.add("the two spare bytes of each facet, which may be a colour");
    }
    scene
}

/// A facet is its normal and its three corners.
fn solid(name: String, facets: impl Iterator<Item = [f32; 12]>) -> Mesh {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for facet in facets {
        for corner in facet[3..].as_chunks().0 {
            positions.push(Vec3::from(*corner));
            normals.push(Vec3::from_slice(&facet));
        }
    }
    let mut vertices = Vertices::at(positions);
    if normals.iter().any(|&normal| normal != Vec3::ZERO) {
        vertices.set(Attribute::of_vectors(Semantic::FacetNormal, normals));
    }
    Mesh { draws: vec![Draw::new(Topology::List)], ..Mesh::new(name, vertices) }
}

fn read_text(mut scanner: Scanner) -> Result<Scene, Problem> {
    fn require(scanner: &mut Scanner, keywords: &str) -> Result<(), Problem> {
        let Some(missing) = keywords.split(' ').find(|keyword| !scanner.accept(keyword)) else {
            return Ok(());
        };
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
                for number in numbers {
                    *number = scanner.number(Scalar::F32)?.as_f32();
                }
            }
            require(&mut scanner, "endloop endfacet")?;
        }
        scanner.line();
        scene.meshes.push(solid(name, facets.into_iter()));
    }
    Ok(scene)
}

pub fn write(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    let triangles = Elements::of(mesh, &mesh.draws, false).triangles;
    write!(out, "{:80}", "stripscope")?;
    out.write_all(&(triangles.len() as u32).to_le_bytes())?;
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| mesh.vertices.positions()[vertex as usize]);
        let numbers = [mesh.vertices.facing(corners), a, b, c]
            .map(|vector| vector.to_array().map(f32::to_le_bytes));
        out.write_all(numbers.as_flattened().as_flattened())?;
        out.write_all(&[0, 0])?;
    }
    Ok(())
}
