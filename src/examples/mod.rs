//! The examples: sound constructions, one broken mesh for each error, code and scenes.

mod broken;
mod code;
mod scenes;
mod slips;
mod sound;
mod textures;

pub use textures::paint;

use glam::Vec3;

use crate::analysis::Code;
use crate::document::{Opened, Source};
use crate::error::Error;
use crate::mesh::{IndexType, Mesh, Topology, Vertices};
use crate::shapes::Shape;
use crate::words::{quoted, suggestion};

/// What the window opens on.
pub const FIRST_SOURCE: &str = "example:sphere";

pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    /// What to look at.
    pub about: &'static str,
    /// The finding that it is there to show.
    pub shows: Option<Code>,
    build: fn() -> Opened,
}

pub const GROUPS: [(&str, &[Example]); 5] = [
    ("Sound constructions", sound::ALL),
    ("Mistakes", broken::ALL),
    ("Slips in loops", slips::ALL),
    ("Code", code::ALL),
    ("Scenes", scenes::ALL),
];

pub fn all() -> impl Iterator<Item = &'static Example> {
    GROUPS.iter().flat_map(|&(_, examples)| examples)
}

pub fn open(name: &str) -> Result<Opened, Error> {
    let Some(example) = all().find(|example| example.name.eq_ignore_ascii_case(name)) else {
        let names = Vec::from_iter(all().map(|example| example.name));
        return Err(Error::invalid(format!(
            "there is no example {}. {}",
            quoted(name),
            suggestion(name, &names)
        )));
    };
    let mut opened = Opened { title: example.title.into(), ..(example.build)() };
    opened.document.about = Some(example.about.into());
    if let [only] = &mut opened.document.parts[..]
        && matches!(only.source, Source::Buffers(_) | Source::Code(_))
    {
        only.name = example.title.into();
    }
    Ok(opened)
}

fn shape(text: &str) -> Shape {
    text.parse().expect("every example is tested")
}

fn built(text: &str) -> Mesh {
    shape(text).build(None).expect("every example is tested")
}

fn from_shape(text: &str) -> Opened {
    Opened::of(Source::Shape(shape(text)))
}

fn from_mesh(mesh: Mesh) -> Opened {
    Opened::of(Source::of_mesh(Mesh { name: "Example".into(), ..mesh }))
}

/// A flat grid that faces the viewer, numbered row by row from the bottom, with one 16-bit draw.
fn grid(columns: u32, rows: u32, topology: Topology, indices: &[u32]) -> Mesh {
    let positions =
        (0..columns * rows).map(|i| Vec3::new((i % columns) as f32, (i / columns) as f32, 0.0));
    let mut mesh = Mesh::new("", Vertices::at(positions.collect()));
    mesh.add_indexed(topology, IndexType::U16, indices.to_vec());
    mesh
}

fn strip(indices: &[u32]) -> Mesh {
    grid(3, 3, Topology::Strip, indices)
}

const STITCHED: [u32; 14] = [3, 0, 4, 1, 5, 2, 2, 6, 6, 3, 7, 4, 8, 5];
const RESTARTED: [u32; 13] = [3, 0, 4, 1, 5, 2, 0xFFFF, 6, 3, 7, 4, 8, 5];
