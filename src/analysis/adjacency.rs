//! Which triangles share each edge.
//!
//! Half-edge `3t + k` runs from corner k of triangle t to the next. The half-edges on one edge form
//! a ring: a ring of one is a border, and a ring of two in opposite directions is a sound edge.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::weld::shares;
use crate::assembly::repeats_index;

#[derive(Debug, Default)]
pub struct Adjacency {
    /// The next half-edge in the ring, or `LEFT_OUT`.
    next: Vec<u32>,
    /// Edges with one triangle.
    pub open: Vec<u32>,
    /// One half of each edge that two triangles run along in the same direction.
    pub clashing: Vec<u32>,
    /// One half of each edge with more than two triangles.
    pub non_manifold: Vec<u32>,
}

const LEFT_OUT: u32 = u32::MAX;

#[inline]
pub fn triangle_of(half: u32) -> usize {
    half as usize / 3
}

#[inline]
pub fn halves_of(triangle: usize) -> std::ops::Range<u32> {
    3 * triangle as u32..3 * triangle as u32 + 3
}

/// Where a half-edge starts and ends.
#[inline]
pub fn ends(corners: &[[u32; 3]], half: u32) -> (u32, u32) {
    let (triangle, k) = (&corners[triangle_of(half)], half as usize % 3);
    (triangle[k], triangle[(k + 1) % 3])
}

/// From each corner to the next.
#[inline]
pub fn sides([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

impl Adjacency {
    /// Triangles that repeat a vertex or name one past `vertex_count` are left out.
    pub fn new(corners: &[[u32; 3]], vertex_count: usize) -> Self {
        let mut next = Vec::new();
        (0..3 * corners.len())
            .into_par_iter()
            .with_min_len(1 << 16)
            .map(|_| AtomicU32::new(LEFT_OUT))
            .collect_into_vec(&mut next);
        let shares = shares(corners.len());
        let share = |i: usize| (vertex_count * i / shares) as u32;
        let parts: Vec<Self> = (0..shares)
            .into_par_iter()
            .map(|i| link(corners, vertex_count, share(i)..share(i + 1), &next))
            .collect();
        let gather = |list: fn(&Self) -> &[u32]| {
            let mut halves: Vec<u32> = parts.iter().flat_map(list).copied().collect();
            halves.sort_unstable();
            halves
        };
        Self {
            open: gather(|part| &part.open),
            clashing: gather(|part| &part.clashing),
            non_manifold: gather(|part| &part.non_manifold),
            next: next.into_iter().map(AtomicU32::into_inner).collect(),
        }
    }

    pub fn includes(&self, triangle: usize) -> bool {
        self.next[3 * triangle] != LEFT_OUT
    }

    /// The other half of an edge that has exactly two triangles, whichever way it runs.
    #[inline]
    pub fn partner(&self, half: u32) -> Option<u32> {
        let other = self.next[half as usize];
        (other != half && other != LEFT_OUT && self.next[other as usize] == half).then_some(other)
    }

    pub fn is_open(&self, half: u32) -> bool {
        self.next[half as usize] == half
    }

    /// One half of each edge that is open, clashing or non-manifold.
    pub fn unsound(&self) -> impl Iterator<Item = u32> {
        self.open.iter().chain(&self.clashing).chain(&self.non_manifold).copied()
    }

    /// All half-edges on the same edge, `half` first.
    pub fn ring(&self, half: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(half), move |&h| {
            Some(self.next[h as usize]).filter(|&n| n != half && n != LEFT_OUT)
        })
    }

    /// For each half-edge the opposite one that it is paired with, or `u32::MAX`.
    /// Pairing each a-b with one free b-a is safe on non-manifold and inconsistently wound meshes.
    pub fn into_twins(self, corners: &[[u32; 3]]) -> Vec<u32> {
        let mut changes = Vec::new();
        for half in self.unsound() {
            let (along, against): (Vec<u32>, Vec<u32>) =
                self.ring(half).partition(|&h| ends(corners, h) == ends(corners, half));
            changes.extend(along.iter().enumerate().map(|(i, &h)| (h, against.get(i).copied())));
            changes.extend(against.iter().enumerate().map(|(i, &h)| (h, along.get(i).copied())));
        }
        let mut twins = self.next;
        for (half, twin) in changes {
            twins[half as usize] = twin.unwrap_or(LEFT_OUT);
        }
        twins
    }
}

/// Links the edges whose lower vertex is in `mine`, by a counting sort on that vertex.
fn link(
    corners: &[[u32; 3]],
    vertex_count: usize,
    mine: std::ops::Range<u32>,
    next: &[AtomicU32],
) -> Adjacency {
    let mut bucket_ends = vec![0u32; mine.len() + 1];
    for_each_half(corners, vertex_count, &mine, |bucket, _| bucket_ends[bucket + 1] += 1);
    (0..mine.len()).for_each(|bucket| bucket_ends[bucket + 1] += bucket_ends[bucket]);
    let mut halves = vec![0; bucket_ends[mine.len()] as usize];
    for_each_half(corners, vertex_count, &mine, |bucket, half| {
        halves[bucket_ends[bucket] as usize] = half;
        bucket_ends[bucket] += 1;
    });

    let mut found = Adjacency::default();
    // Entries are the higher vertex, the half-edge, and whether it runs upward.
    let mut entries: Vec<u64> = Vec::new();
    let half_of = |entry: u64| entry as u32 >> 1;
    let mut start = 0;
    for &end in &bucket_ends[..mine.len()] {
        entries.clear();
        entries.extend(halves[start..end as usize].iter().map(|&half| {
            let (from, to) = ends(corners, half);
            u64::from(from.max(to)) << 32 | u64::from(half) << 1 | u64::from(from < to)
        }));
        start = end as usize;
        // Sorting, not searching, keeps the hub of a huge fan from going quadratic.
        entries.sort_unstable();
        for ring in entries.chunk_by(|a, b| a >> 32 == b >> 32) {
            let mut previous = ring[ring.len() - 1];
            for &entry in ring {
                next[half_of(previous) as usize].store(half_of(entry), Relaxed);
                previous = entry;
            }
            match *ring {
                [a, b] if (a ^ b) & 1 == 1 => {}
                [only] => found.open.push(half_of(only)),
                [_, later] => found.clashing.push(half_of(later)),
                _ => found.non_manifold.push(half_of(previous)),
            }
        }
    }
    found
}

#[inline]
fn for_each_half(
    corners: &[[u32; 3]],
    vertex_count: usize,
    mine: &std::ops::Range<u32>,
    mut visit: impl FnMut(usize, u32),
) {
    for (triangle, &[a, b, c]) in corners.iter().enumerate() {
        let highest = a.max(b).max(c);
        if highest < mine.start
            || a.min(b).min(c) >= mine.end
            || highest as usize >= vertex_count
            || repeats_index([a, b, c])
        {
            continue;
        }
        for (k, lower) in [a.min(b), b.min(c), c.min(a)].into_iter().enumerate() {
            if mine.contains(&lower) {
                visit((lower - mine.start) as usize, (3 * triangle + k) as u32);
            }
        }
    }
}
