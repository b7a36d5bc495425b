//! Strips for the vertex cache. From free triangles on cached vertices it tries short strips,
//! scores every prefix by its cost for each triangle, and commits the best.
//!
//! It plans for two GPUs at once: AMD's short FIFO wants narrow bands, and NVIDIA's batches want
//! round patches with few swaps. An order that suits both suits any longer FIFO.

use super::graph::{Graph, Side};
use super::links::Links;
use super::strips::Strips;
use super::trial_cache::TrialCache;
use crate::analysis::cache::Gpu;
use crate::progress::{Cancelled, Progress};

const LONGEST: usize = 14;

// Costs, in indices. They were searched for on scanned, modelled and regular meshes, for the
// shortest strips that stay within a tenth of a cached list on each GPU.
const STRIP: f32 = 3.0;
const SWAP: f32 = 1.0;
const FIFO_MISS: f32 = 0.25;
const BATCH_MISS: f32 = 0.6;
/// For pushing out a vertex that free triangles still need.
const EVICTION: f32 = 0.3;
/// For each edge that the rim of the free surface grows by.
const RIM: f32 = 1.3;
/// For leaving a triangle with none, one, two or three free neighbours.
const LEFT_WITH: [f32; 4] = [2.5, 0.2, 0.0, 0.0];

/// How a trial strip chooses at a fork.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    /// Where the annealed cover goes.
    Guided,
    /// Along the rim, toward cached vertices.
    Hugging,
}

struct Planner<'a> {
    graph: &'a Graph<'a>,
    guide: &'a Links<'a>,
    is_taken: Vec<bool>,
    /// Free triangles at each vertex.
    live: Vec<u32>,
    fifo: TrialCache,
    batches: TrialCache,
    /// The triangles that a trial has taken.
    path: Vec<Side>,
}

pub fn strips(
    graph: &Graph,
    vertex_count: usize,
    guide: &Links,
    progress: &Progress,
) -> Result<Strips, Cancelled> {
    progress.begin("Ordering strips for the cache")?;
    let mut strips = Strips::with_capacity(graph.len());
    let corners = |triangle: usize| Side::of(triangle).map(|side| graph.start(side) as usize);
    let mut planner = Planner {
        graph,
        guide,
        is_taken: (0..graph.len())
            .map(|t| corners(t).iter().any(|&vertex| vertex >= vertex_count))
            .collect(),
        live: vec![0; vertex_count],
        fifo: TrialCache::new(Gpu::Amd, vertex_count),
        batches: TrialCache::new(Gpu::Nvidia, vertex_count),
        path: Vec::new(),
    };
    let mut around = vec![Vec::new(); vertex_count];
    for triangle in 0..graph.len() {
        if planner.is_taken[triangle] {
            strips.push_path(graph, triangle, None, |_| None);
            continue;
        }
        for vertex in corners(triangle) {
            planner.live[vertex] += 1;
            around[vertex].push(triangle as u32);
        }
    }

    let (mut unseen, mut done) = (0, 0);
    let mut starts: Vec<usize> = Vec::new();
    let mut recent: Vec<u32> = Vec::new();
    loop {
        starts.clear();
        let mut gather = |vertex: u32, starts: &mut Vec<usize>| {
            let triangles = &mut around[vertex as usize];
            // Looking at a few keeps the hub of a fan from going quadratic.
            while triangles.pop_if(|&mut triangle| planner.is_taken[triangle as usize]).is_some() {}
            starts.extend(
                triangles
                    .iter()
                    .rev()
                    .take(12)
                    .map(|&t| t as usize)
                    .filter(|&t| !planner.is_taken[t]),
            );
        };
        for &vertex in planner.fifo.latest() {
            gather(vertex, &mut starts);
        }
        // With nothing free near the cache, go back to the latest place that has something.
        while let Some(vertex) = recent.pop_if(|_| starts.is_empty()) {
            gather(vertex, &mut starts);
        }
        if starts.is_empty() {
            let Some(free) = planner.is_taken[unseen..].iter().position(|taken| !taken) else {
                return Ok(strips);
            };
            unseen += free;
            starts.push(unseen);
        }
        starts.sort_unstable();
        starts.dedup();
        let on_rim = |&triangle: &usize| planner.free_neighbours(triangle) < 3;
        if starts.iter().any(on_rim) {
            starts.retain(on_rim);
        }

        let mut best = Plan {
            cost: f32::INFINITY,
            exit: Side::new(starts[0], 0),
            course: Course::Guided,
            length: 1,
        };
        for exit in starts.iter().flat_map(|&triangle| Side::of(triangle)) {
            for course in [Course::Guided, Course::Hugging] {
                let (cost, length) = planner.walk(exit, course, LONGEST);
                planner.undo();
                if cost < best.cost {
                    best = Plan { cost, exit, course, length };
                }
            }
        }
        planner.walk(best.exit, best.course, best.length);
        let mut exits = planner.path[..best.length - 1].iter().copied();
        strips.push_path(graph, best.exit.triangle(), exits.next(), |_| exits.next());
        // A strip may open with two vertices exchanged, which at the edge of the cache decides
        // every later hit.
        planner.fifo.undo();
        planner.batches.undo();
        for (nth, corners) in strips.last_as_drawn().array_windows().enumerate() {
            planner.submit(*corners, if nth == 0 { 3 } else { 1 });
        }
        recent.extend(planner.fifo.keep());
        planner.batches.keep();
        planner.path.clear();
        done += best.length;
        progress.advance(done as f32 / graph.len() as f32)?;
    }
}

impl Planner<'_> {
    fn free_twin(&self, side: Side) -> Option<Side> {
        self.graph.twin(side).filter(|twin| !self.is_taken[twin.triangle()])
    }

    fn free_neighbours(&self, triangle: usize) -> usize {
        Side::of(triangle).into_iter().filter(|&side| self.free_twin(side).is_some()).count()
    }

    /// Sends a triangle through both caches, and returns what that costs.
    fn submit(&mut self, corners: [u32; 3], fresh: usize) -> f32 {
        let missed = self.fifo.submit(corners, fresh);
        let evicted = self.fifo.evicted_by(missed).iter();
        let needed = evicted.filter(|&&vertex| self.live[vertex as usize] > 0).count();
        FIFO_MISS * missed as f32
            + EVICTION * needed as f32
            + BATCH_MISS * self.batches.submit(corners, fresh) as f32
    }

    /// Takes a triangle, and returns what that does to the free surface.
    fn take(&mut self, triangle: usize) -> f32 {
        let own = self.free_neighbours(triangle);
        let mut cost = RIM * (2.0 * own as f32 - 3.0) - LEFT_WITH[own];
        for twin in Side::of(triangle).into_iter().filter_map(|side| self.free_twin(side)) {
            let before = self.free_neighbours(twin.triangle());
            cost += LEFT_WITH[before - 1] - LEFT_WITH[before];
        }
        self.is_taken[triangle] = true;
        for side in Side::of(triangle) {
            self.live[self.graph.start(side) as usize] -= 1;
        }
        cost
    }

    fn undo(&mut self) {
        for triangle in self.path.drain(..).map(Side::triangle) {
            self.is_taken[triangle] = false;
            for side in Side::of(triangle) {
                self.live[self.graph.start(side) as usize] += 1;
            }
        }
        self.fifo.undo();
        self.batches.undo();
    }

    /// Draws up to `most` triangles, and returns the cost for each triangle and the length of the
    /// best prefix.
    fn walk(&mut self, mut exit: Side, course: Course, most: usize) -> (f32, usize) {
        let mut cost = STRIP + 1.0 + self.take(exit.triangle());
        cost += self.submit(self.graph.corners_facing(exit), 3);
        self.path.push(exit);
        let (mut best, mut went_next) = ((cost, 1), false);
        while let Some(entry) = self.free_twin(exit).filter(|_| self.path.len() < most) {
            let [apex, from, to] = self.graph.corners_facing(entry);
            cost += 1.0 + self.take(entry.triangle()) + self.submit([from, to, apex], 1);
            let each = cost / (self.path.len() + 1) as f32;
            best = if each < best.0 { (each, self.path.len() + 1) } else { best };

            let (straight, swapped) = if went_next {
                (entry.previous(), entry.next())
            } else {
                (entry.next(), entry.previous())
            };
            let rank = |side: Side| {
                let Some(twin) = self.free_twin(side) else { return usize::MAX };
                match course {
                    Course::Guided => usize::from(!self.guide.crosses(side)),
                    Course::Hugging => self.free_neighbours(twin.triangle()),
                }
            };
            exit = if rank(swapped) < rank(straight) { swapped } else { straight };
            if exit == swapped {
                cost += SWAP + self.submit([from, to, from], 1);
            }
            went_next = exit == entry.next();
            self.path.push(exit);
        }
        best
    }
}

/// A strip that could be taken next.
struct Plan {
    cost: f32,
    exit: Side,
    course: Course,
    /// In triangles.
    length: usize,
}
