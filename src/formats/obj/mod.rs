//! Wavefront OBJ. Vertex k is the file's position k; a position that also occurs with other uvs or
//! normals gets copies after all the file's. Each group or material is a draw.

mod groups;
mod library;
mod parse;
mod write;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use bytemuck::Pod;
use glam::{Vec2, Vec3};
use parse::{ABSENT, Chunk, Statement};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::faces::Faces;
use super::file::Inputs;
use super::obj::groups::Groups;
use super::obj::library::Libraries;
use super::{Place, Problem, Scene};
use crate::mesh::{
    Attribute, Draw, IndexType, MAX_VERTICES, Mesh, Origins, Semantic, Topology, Vertices, within,
};
use crate::progress::Progress;
use crate::words::counted;

pub use write::write;

/// The text is several times the size of its mesh, so it is read a block at a time.
const BLOCK: u64 = 8 << 20;

pub fn parse(file: impl Read, size: u64, progress: &Progress) -> Result<Builder, Problem> {
    let mut text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    let mut builder = Builder::default();
    let (mut block, mut parsed, mut done) = (Vec::new(), Vec::new(), 0);
    loop {
        let kept = block.len();
        let is_last = text.by_ref().take(BLOCK).read_to_end(&mut block)? == 0;
        let whole = if is_last { block.len() } else { parse::last_line_end(&block, kept) };
        let parse =
            || parse::pieces(&block[..whole]).into_par_iter().map(Chunk::parse).collect::<Vec<_>>();
        let earlier: Vec<Chunk> = parsed;
        let (merged, next) =
            rayon::join(|| earlier.into_iter().try_for_each(|chunk| builder.add(chunk)), parse);
        merged?;
        parsed = next;
        block.drain(..whole);
        done += whole;
        progress.advance((done as f32 / size as f32).min(1.0))?;
        if is_last {
            parsed.into_iter().try_for_each(|chunk| builder.add(chunk))?;
            return Ok(builder);
        }
    }
}

/// A corner's position, uv and normal as the file numbers them, from one.
type Corner = [u32; 3];
const UNPAIRED: [u32; 2] = [ABSENT - 1; 2];

#[derive(Default)]
pub struct Builder {
    lines_read: usize,
    positions: Vec<Vec3>,
    colors: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// The uv and normal that each position first occurs with, by the file's numbers.
    pairs: Vec<[u32; 2]>,
    /// Slots whose corner is another pairing, or names a position not read yet.
    unsettled: Vec<(u32, Corner)>,
    faces: Faces,
    groups: Groups,
    lines: Vec<u32>,
    points: Vec<u32>,
    left_out: BTreeSet<&'static str>,
}

impl Builder {
    fn add(&mut self, mut chunk: Chunk) -> Result<(), Problem> {
        if let Some(problem) = chunk.error {
            return Err(Problem::at(Place::Line(self.lines_read + chunk.lines), problem.cause));
        }
        self.lines_read += chunk.lines;
        self.left_out.append(&mut chunk.left_out);
        chunk.resolve([self.positions.len(), self.uvs.len(), self.normals.len()]);
        if !chunk.colors.is_empty() {
            self.colors.resize(self.positions.len(), Vec3::ONE);
            self.colors.extend(chunk.colors);
        }
        self.positions.extend(chunk.positions);
        self.uvs.extend(chunk.uvs);
        self.normals.extend(chunk.normals);
        within(self.positions.len() as u64, MAX_VERTICES, "vertices")?;
        self.pairs.resize(self.positions.len() + 1, UNPAIRED);

        let (mut rest, mut vertices) = (&chunk.corners[..], Vec::new());
        let mut labels = chunk.labels.into_iter();
        for (statement, count) in chunk.statements {
            let corners = rest.split_off(..count as usize).unwrap_or_default();
            vertices.clear();
            vertices.extend(corners.iter().map(|corner| corner[0].wrapping_sub(1)));
            match statement {
                Statement::Object | Statement::Group | Statement::Material | Statement::Library => {
                    self.groups.state(statement, labels.next().unwrap_or_default())
                }
                Statement::Points => self.points.extend(&vertices),
                Statement::Line => self.lines.extend(vertices.windows(2).flatten()),
                Statement::Face => {
                    let first = self.faces.indices.len();
                    self.faces.push(&vertices)?;
                    if self.faces.indices.len() > first {
                        self.groups.face_at(first);
                    }
                    for offset in 0..self.faces.indices.len() - first {
                        let corner =
                            corners[if offset % 3 == 0 { 0 } else { offset / 3 + offset % 3 }];
                        if !self.pair(corner) {
                            self.unsettled.push(((first + offset) as u32, corner));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the position's own vertex serves this corner.
    #[inline]
    fn pair(&mut self, [position, uv, normal]: Corner) -> bool {
        let Some(pair) = self.pairs.get_mut(position as usize) else { return false };
        if *pair == UNPAIRED {
            *pair = [uv, normal];
        }
        *pair == [uv, normal]
    }

    /// Makes the mesh, with the materials that the file at `path` names.
    pub fn finish(mut self, path: &Path, inputs: &mut Inputs) -> Result<Scene, Problem> {
        if self.positions.is_empty() {
            return Err("there is no `v` line, so this is no OBJ mesh".into());
        }
        let mut scene = Scene::default();
        self.faces.report(&mut scene);
        let is_cloud =
            self.faces.indices.is_empty() && self.lines.is_empty() && self.points.is_empty();
        let mut mesh = Mesh::new("", self.vertices(is_cloud, &mut scene)?);

        let indices = self.faces.finish(mesh.vertices.positions());
        let ends = self.groups.draws.iter().skip(1).map(|&(start, _)| start).chain([indices.len()]);
        for (topology, values) in [
            (Topology::List, indices),
            (Topology::Lines, self.lines),
            (Topology::Points, self.points),
        ] {
            let Some(&highest) = values.iter().max() else { continue };
            let index_type = IndexType::for_vertices(mesh.vertices.len()).holding(highest);
            let whole = *mesh.add_indexed(topology, index_type, values);
            if topology == Topology::List {
                let draw = |(&(start, origin), end)| Draw { origin, ..whole.over(start..end) };
                mesh.draws = self.groups.draws.iter().zip(ends.clone()).map(draw).collect();
                if let [only] = &mut mesh.draws[..] {
                    only.count = None;
                }
            }
        }
        if is_cloud {
            mesh.draws.push(Draw::new(Topology::Points));
        }

        let mut libraries = Libraries::new(inputs, &mut scene.notes);
        for line in &self.groups.libraries.texts {
            libraries.read(path, line);
        }
        mesh.materials =
            libraries.materials(&self.groups.materials.texts, mesh.vertices.uvs().is_some());
        mesh.draw_names = self.groups.names.texts.into();
        if self.groups.hides_objects {
            self.left_out.insert("the names of objects that have groups");
        }
        for item in self.left_out {
            scene.remainder.add(item);
        }
        Ok(Scene { meshes: vec![mesh], ..scene })
    }

    /// Gives each unsettled corner a vertex, and returns the position behind every vertex.
    fn settle(&mut self) -> Vec<u32> {
        let count = self.positions.len();
        // Copies would give a meaning to indices past the end, and so hide them.
        let may_copy = self.faces.indices.iter().all(|&vertex| (vertex as usize) < count);
        let mut copies: FxHashMap<Corner, u32> = FxHashMap::default();
        let mut order = Vec::from_iter(0..count as u32);
        for (slot, corner) in std::mem::take(&mut self.unsettled) {
            if !self.pair(corner) && may_copy {
                self.faces.indices[slot as usize] = *copies.entry(corner).or_insert_with(|| {
                    order.push(corner[0] - 1);
                    self.pairs.push([corner[1], corner[2]]);
                    order.len() as u32 - 1
                });
            }
        }
        order
    }

    fn vertices(&mut self, is_cloud: bool, scene: &mut Scene) -> Result<Vertices, Problem> {
        let count = self.positions.len();
        let counts_from_zero = self.pairs[0] != UNPAIRED && self.pairs[count] == UNPAIRED;
        let order = self.settle();
        within(order.len() as u64, MAX_VERTICES, "vertices")?;

        let mut vertices = Vertices::at(std::mem::take(&mut self.positions));
        if !self.colors.is_empty() {
            self.colors.resize(count, Vec3::ONE);
            vertices.set(Attribute::of_vectors(Semantic::COLORS, std::mem::take(&mut self.colors)));
        }
        if order.len() > count {
            let copies = counted(order.len() - count, "vertex");
            let note = format!(
                "Added {copies} from number {count} on, for positions that have several uvs or \
                 normals."
            );
            scene.notes.push(note);
            vertices = vertices.gather(&order);
            vertices.origins = Some(Origins { heading: "position", numbers: order });
        }
        let pairs = &self.pairs[usize::from(!counts_from_zero)..][..vertices.len()];
        if let Some(mut uvs) =
            gather(Semantic::UVS, "uv", pairs.iter().map(|pair| pair[0]), &self.uvs, scene)
        {
            uvs.v_up = true;
            vertices.set(uvs);
        }
        let normals = if is_cloud && self.normals.len() == count {
            Some(Attribute::of_vectors(Semantic::Normal, std::mem::take(&mut self.normals)))
        } else {
            gather(
                Semantic::Normal,
                "normal",
                pairs.iter().map(|pair| pair[1]),
                &self.normals,
                scene,
            )
        };
        Ok(normals.into_iter().fold(vertices, Vertices::with))
    }
}

/// Each vertex's uv or normal, if any face names one.
fn gather<T: Pod + Send>(
    semantic: Semantic,
    noun: &str,
    numbers: impl Iterator<Item = u32> + Clone,
    values: &[T],
    scene: &mut Scene,
) -> Option<Attribute> {
    let named = || numbers.clone().filter(|&number| number < UNPAIRED[0]);
    let Some(base) = named().min().map(|lowest| lowest.min(1)) else {
        if !values.is_empty() {
            scene.remainder.add(format!("{} that no face names", counted(values.len(), noun)));
        }
        return None;
    };
    let lost = named().filter(|&number| (number - base) as usize >= values.len()).count();
    if lost > 0 {
        scene.notes.push(format!(
            "For {} the file lacks the {noun} that it names.",
            counted(lost, "vertex")
        ));
    }
    if values.is_empty() {
        return None;
    }
    let bare = numbers.clone().filter(|&number| number == ABSENT).count();
    if bare > 0 {
        scene.notes.push(format!(
            "Some faces have no {noun}s, which leaves {} without.",
            counted(bare, "vertex")
        ));
    }
    let value = |number: u32| values.get((number - base) as usize).copied().unwrap_or(T::zeroed());
    let mut attribute = Attribute::of_vectors(semantic, numbers.map(value).collect());
    attribute.has_gaps = bare > 0;
    Some(attribute)
}
