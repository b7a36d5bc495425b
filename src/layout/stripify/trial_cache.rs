//! A GPU's vertex cache that can take back what a trial strip has sent through it.

use crate::analysis::cache::Gpu;

/// How far the present batch has come.
#[derive(Clone, Copy)]
struct Batch {
    /// The length of `entered` when it began.
    start: usize,
    triangles: usize,
}

pub struct TrialCache {
    gpu: Gpu,
    /// Every vertex that has entered, in order.
    entered: Vec<u32>,
    /// For each vertex, the length of `entered` after it last entered.
    entered_at: Vec<u32>,
    batch: Batch,
    /// What a trial has to undo: the batch before it, and the old `entered_at` of each vertex
    /// that it brought in.
    kept_batch: Batch,
    displaced: Vec<u32>,
}

impl TrialCache {
    pub fn new(gpu: Gpu, vertex_count: usize) -> Self {
        let batch = Batch { start: 0, triangles: 0 };
        Self {
            gpu,
            entered: Vec::new(),
            entered_at: vec![0; vertex_count],
            batch,
            kept_batch: batch,
            displaced: Vec::new(),
        }
    }

    fn size(&self) -> usize {
        self.gpu.batching().cache_size as usize
    }

    /// The last vertices to enter, as many as it holds, even if a new batch has dropped them.
    pub fn latest(&self) -> &[u32] {
        &self.entered[self.entered.len().saturating_sub(self.size())..]
    }

    fn lacks(&self, vertex: u32) -> bool {
        let oldest = self.entered.len().saturating_sub(self.size()).max(self.batch.start);
        self.entered_at[vertex as usize] as usize <= oldest
    }

    /// Assembles a triangle whose last `fresh` corners are new to its strip. Returns the vertices
    /// that had to be transformed.
    pub fn submit(&mut self, corners: [u32; 3], fresh: usize) -> usize {
        let mut fetched = &corners[3 - fresh..];
        let vertices = self.entered.len() - self.batch.start;
        let lacking = || fetched.iter().filter(|&&vertex| self.lacks(vertex)).count();
        if self.gpu.batching().is_full(vertices, self.batch.triangles, lacking) {
            self.batch = Batch { start: self.entered.len(), triangles: 0 };
            fetched = &corners;
        }
        self.batch.triangles += 1;
        let before = self.entered.len();
        for &vertex in fetched {
            if self.lacks(vertex) {
                self.entered.push(vertex);
                let at = &mut self.entered_at[vertex as usize];
                self.displaced.push(std::mem::replace(at, self.entered.len() as u32));
            }
        }
        self.entered.len() - before
    }

    /// The vertices that the last `count` to enter have pushed out.
    pub fn evicted_by(&self, count: usize) -> &[u32] {
        let end = self.entered.len().saturating_sub(self.size());
        &self.entered[end.saturating_sub(count)..end]
    }

    pub fn undo(&mut self) {
        while let Some(entered_at) = self.displaced.pop() {
            let vertex = self.entered.pop().expect("one has entered for each that was displaced");
            self.entered_at[vertex as usize] = entered_at;
        }
        self.batch = self.kept_batch;
    }

    /// Ends a trial by keeping it, and returns the vertices that it brought in.
    pub fn keep(&mut self) -> &[u32] {
        let count = self.displaced.len();
        self.displaced.clear();
        self.kept_batch = self.batch;
        &self.entered[self.entered.len() - count..]
    }
}
