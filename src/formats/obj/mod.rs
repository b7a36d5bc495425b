//! Wavefront OBJ. Vertex k is the file's position k; a position that also occurs with other uvs or normals gets
//! copies after all the file's. Each group or material is a draw.

mod parse;
mod write;

use std::io::Read;

use glam::{Vec2, Vec3};
use parse::{ABSENT, Chunk, Statement};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use write::write;

use super::faces::Faces;
use super::{Place, Problem};
use crate::mesh::{Attribute, COLORS, Draw, IndexType, MAX_VERTICES, Mesh, Origins, Scene, Topology, Vertices, within};
use crate::progress::Progress;
use crate::words::counted;

/// The text is several times the size of its mesh, so it is read a block at a time.
const BLOCK: u64 = 8 << 20;

pub fn read(file: impl Read, size: u64, progress: &Progress) -> Result<Scene, Problem> {
    let mut text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut builder = Builder::default();
    let (mut block, mut parsed, mut done) = (Vec::new(), Vec::new(), 0);
    loop {
        let kept = block.len();
        let is_last = text.by_ref().take(BLOCK).read_to_end(&mut block)? == 0;
        let whole = if is_last { block.len() } else { parse::last_line_end(&block, kept) };
        let parse = || parse::pieces(&block[..whole]).into_par_iter().map(Chunk::parse).collect::<Vec<_>>();
        let earlier: Vec<Chunk> = parsed;
        let (merged, next) = rayon::join(|| earlier.into_iter().try_for_each(|chunk| builder.add(chunk)), parse);
        merged?;
        parsed = next;
        block.drain(..whole);
        done += whole;
        progress.advance((done as f32 / size as f32).min(1.0))?;
        if is_last {
            parsed.into_iter().try_for_each(|chunk| builder.add(chunk))?;
            return builder.finish();
        }
    }
}

/// A corner's position, uv and normal as the file numbers them, from one.
type Corner = [u32; 3];
const UNPAIRED: [u32; 2] = [ABSENT - 1; 2];

#[derive(Default)]
struct Builder {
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
    draw_starts: Vec<usize>,
    lines: Vec<u32>,
    points: Vec<u32>,
    has_materials: bool,
}

impl Builder {
    fn add(&mut self, mut chunk: Chunk) -> Result<(), Problem> {
        if let Some(cause) = chunk.error {
            return Err(Problem::at(Place::Line(self.lines_read + chunk.lines), cause));
        }
        self.lines_read += chunk.lines;
        self.has_materials |= chunk.has_materials;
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
        for (statement, count) in chunk.statements {
            let corners = rest.split_off(..count as usize).unwrap_or_default();
            vertices.clear();
            vertices.extend(corners.iter().map(|corner| corner[0].wrapping_sub(1)));
            match statement {
                Statement::Group => self.draw_starts.push(self.faces.indices.len()),
                Statement::Points => self.points.extend(&vertices),
                Statement::Line => self.lines.extend(vertices.windows(2).flatten()),
                Statement::Face => {
                    let first = self.faces.indices.len();
                    self.faces.push(&vertices)?;
                    for offset in 0..self.faces.indices.len() - first {
                        let corner = corners[if offset % 3 == 0 { 0 } else { offset / 3 + offset % 3 }];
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

    fn finish(mut self) -> Result<Scene, Problem> {
        let count = self.positions.len();
        if count == 0 {
            return Err("there is no `v` line, so this is no OBJ mesh".into());
        }
        let mut notes = Vec::from_iter(self.faces.note());
        if self.has_materials {
            notes.push("Materials are not read.".to_owned());
        }
        let counts_from_zero = self.pairs[0] != UNPAIRED && self.pairs[count] == UNPAIRED;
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
        within(order.len() as u64, MAX_VERTICES, "vertices")?;

        let mut vertices = Vertices::at(self.positions);
        if !self.colors.is_empty() {
            self.colors.resize(count, Vec3::ONE);
            vertices.extras.push(Attribute {
                name: COLORS.into(),
                width: 3,
                values: bytemuck::pod_collect_to_vec(&self.colors),
            });
        }
        if order.len() > count {
            let copies = counted(order.len() - count, "vertex");
            notes.push(format!(
                "Added {copies} from number {count} on, for positions that have several uvs or normals."
            ));
            vertices = Vertices {
                origins: Some(Origins { heading: "position", numbers: order.clone() }),
                ..vertices.gather(&order)
            };
        }
        let pairs = &self.pairs[usize::from(!counts_from_zero)..][..vertices.len()];
        vertices.uvs = gather(pairs.iter().map(|pair| pair[0]), &self.uvs, "uv", &mut notes);
        vertices.normals = gather(pairs.iter().map(|pair| pair[1]), &self.normals, "normal", &mut notes);
        let is_cloud = self.faces.indices.is_empty() && self.lines.is_empty() && self.points.is_empty();
        if is_cloud && self.normals.len() == count {
            vertices.normals = Some(self.normals);
        }

        let indices = self.faces.finish(&vertices.positions);
        self.draw_starts.insert(0, 0);
        self.draw_starts.push(indices.len());
        self.draw_starts.dedup();
        let mut mesh = Mesh::new("", vertices);
        for (topology, values) in
            [(Topology::List, indices), (Topology::Lines, self.lines), (Topology::Points, self.points)]
        {
            let Some(&highest) = values.iter().max() else { continue };
            let draw =
                *mesh.add_indexed(topology, IndexType::for_vertices(mesh.vertices.len()).holding(highest), values);
            if topology == Topology::List && self.draw_starts.len() > 2 {
                mesh.draws = self.draw_starts.windows(2).map(|ends| draw.over(ends[0]..ends[1])).collect();
            }
        }
        if is_cloud {
            mesh.draws.push(Draw::new(Topology::Points));
        }
        Ok(Scene { notes, ..Scene::of(mesh) })
    }
}

/// Each vertex's uv or normal, if any face names one.
fn gather<T: Copy + Default>(
    numbers: impl Iterator<Item = u32> + Clone,
    values: &[T],
    what: &str,
    notes: &mut Vec<String>,
) -> Option<Vec<T>> {
    let named = || numbers.clone().filter(|&number| number < UNPAIRED[0]);
    let base = named().min()?.min(1);
    let lost = named().filter(|&number| (number - base) as usize >= values.len()).count();
    if lost > 0 {
        notes.push(format!("For {} the file lacks the {what} that it names.", counted(lost, "vertex")));
    }
    let value = |number: u32| values.get((number - base) as usize).copied().unwrap_or_default();
    (!values.is_empty()).then(|| numbers.clone().map(value).collect())
}
