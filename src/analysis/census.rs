//! A mesh's triangles with their kinds, runs and counts.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::kind::{Class, Kind, classify, name_repeats};
use crate::assembly::Assembly;
use crate::mesh::{Bounds, DrawId, Mesh, Topology};
use crate::named::Named;

/// Counts for a mesh or a scene. `triangles` is the sum of the four classes after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Vertices in the vertex buffers, used or not.
    pub vertices: usize,
    /// Slots in the index buffers, restart values included and a shared buffer once.
    pub indices: usize,
    /// Draw calls.
    pub draws: usize,
    /// All that assembly yields.
    pub triangles: usize,
    /// Triangles that draw something.
    pub real: usize,
    /// Triangles with two corners of one index.
    pub repeated_index: usize,
    /// Triangles with three indices and no area.
    pub zero_area: usize,
    /// Triangles with a corner that is not a vertex.
    pub out_of_range: usize,
}

impl Totals {
    /// Triangles that repeat an index or have no area.
    pub fn degenerates(&self) -> usize {
        self.repeated_index + self.zero_area
    }
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            vertices: a.vertices + b.vertices,
            indices: a.indices + b.indices,
            draws: a.draws + b.draws,
            triangles: a.triangles + b.triangles,
            real: a.real + b.real,
            repeated_index: a.repeated_index + b.repeated_index,
            zero_area: a.zero_area + b.zero_area,
            out_of_range: a.out_of_range + b.out_of_range,
        })
    }
}

/// Triangles of a draw from one join or restart to the next. It starts and ends on three different
/// indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub draw: DrawId,
    first: u32,
    end: u32,
}

impl Run {
    pub fn triangles(&self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct Census {
    pub assembly: Assembly,
    pub kinds: Vec<Kind>,
    pub runs: Vec<Run>,
    /// For each vertex, the submitted slots that name it.
    pub uses: Vec<u32>,
    pub bounds: Bounds,
    pub totals: Totals,
    by_kind: [usize; Kind::ALL.len()],
}

impl Census {
    pub fn new(mesh: &Mesh) -> Self {
        let vertices = &*mesh.vertices;
        let (assembly, (uses, bounds)) = rayon::join(
            || Assembly::new(mesh),
            || (count_uses(mesh), Bounds::around(vertices.positions().iter().copied())),
        );
        let extent = bounds.diagonal();
        let corners = assembly.corners.par_iter().with_min_len(4096);
        let mut kinds: Vec<Kind> =
            corners.map(|&corners| classify(corners, vertices, extent)).collect();

        for segment in &assembly.segments {
            name_repeats(&mesh.stream(mesh.draw(segment.draw)), segment, &mut kinds);
        }
        let runs = find_runs(&assembly, &kinds);

        let mut by_kind = [0; Kind::ALL.len()];
        kinds
            .iter()
            .filter(|kind| **kind != Kind::Real)
            .for_each(|kind| by_kind[*kind as usize] += 1);
        by_kind[Kind::Real as usize] = kinds.len() - by_kind.iter().sum::<usize>();
        let of = |class| {
            Kind::ALL
                .iter()
                .filter(|kind| kind.class() == class)
                .map(|&k| by_kind[k as usize])
                .sum()
        };
        let totals = Totals {
            vertices: vertices.len(),
            indices: mesh.index_count(),
            draws: mesh.draws.len(),
            triangles: kinds.len(),
            real: of(Class::Real),
            repeated_index: of(Class::RepeatedIndex),
            zero_area: of(Class::ZeroArea),
            out_of_range: of(Class::OutOfRange),
        };
        Self { assembly, kinds, runs, uses, bounds, totals, by_kind }
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.by_kind[kind as usize]
    }

    pub fn triangles_where(&self, wanted: impl Fn(Kind) -> bool) -> Vec<usize> {
        let total: usize =
            Kind::ALL.iter().filter(|kind| wanted(**kind)).map(|&kind| self.count(kind)).sum();
        (0..self.kinds.len()).filter(|&triangle| wanted(self.kinds[triangle])).take(total).collect()
    }

    pub fn real_triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.assembly
            .corners
            .iter()
            .zip(&self.kinds)
            .filter(|(_, kind)| **kind == Kind::Real)
            .map(|(c, _)| *c)
    }

    pub fn runs_of(&self, draw: DrawId) -> &[Run] {
        let rest = &self.runs[self.runs.partition_point(|run| run.draw < draw)..];
        &rest[..rest.partition_point(|run| run.draw == draw)]
    }

    /// The run that a triangle lies in or, for one in a join, the run before it.
    pub fn run_at(&self, triangle: usize) -> Option<usize> {
        self.runs.partition_point(|run| run.first as usize <= triangle).checked_sub(1)
    }

    /// A run's length: its triangles without the swaps.
    pub fn length_of(&self, run: &Run) -> usize {
        self.kinds[run.triangles()].iter().filter(|kind| !kind.repeats()).count()
    }
}

fn find_runs(assembly: &Assembly, kinds: &[Kind]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for segment in &assembly.segments {
        let mut is_open = false;
        for triangle in segment.triangles() {
            let (kind, end) = (kinds[triangle], triangle as u32 + 1);
            if kind.repeats() {
                is_open &= kind == Kind::Swap || segment.topology == Topology::List;
            } else if is_open && let Some(run) = runs.last_mut() {
                run.end = end;
            } else {
                runs.push(Run { draw: segment.draw, first: end - 1, end });
                is_open = true;
            }
        }
    }
    runs
}

fn count_uses(mesh: &Mesh) -> Vec<u32> {
    let mut uses = vec![0; mesh.vertices.len()];
    for draw in &mesh.draws {
        let stream = mesh.stream(draw);
        for value in stream
            .slots
            .clone()
            .map(|slot| stream.value(slot))
            .filter(|value| Some(*value) != stream.restart)
        {
            if let Some(count) = uses.get_mut(stream.vertex_of(value) as usize) {
                *count += 1;
            }
        }
    }
    uses
}
