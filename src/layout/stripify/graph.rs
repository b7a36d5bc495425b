//! Triangles and the edges that a strip may cross.

use crate::analysis::adjacency::Adjacency;

const BORDER: u32 = u32::MAX;

/// Edge k of a triangle runs from its corner k to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side(u32);

impl Side {
    #[inline]
    pub fn new(triangle: usize, k: usize) -> Self {
        Self((triangle << 2 | k) as u32)
    }

    #[inline]
    pub fn of(triangle: usize) -> [Self; 3] {
        [0, 1, 2].map(|k| Self::new(triangle, k))
    }

    #[inline]
    pub fn triangle(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline]
    pub fn k(self) -> usize {
        self.0 as usize & 3
    }

    #[inline]
    pub fn next(self) -> Self {
        Self(if self.k() == 2 { self.0 - 2 } else { self.0 + 1 })
    }

    #[inline]
    pub fn previous(self) -> Self {
        Self(if self.k() == 0 { self.0 + 2 } else { self.0 - 1 })
    }
}

pub struct Graph<'a> {
    corners: &'a [u32],
    twins: Vec<u32>,
}

impl<'a> Graph<'a> {
    pub fn new(triangles: &'a [[u32; 3]], vertex_count: usize) -> Self {
        let mut twins = Adjacency::new(triangles, vertex_count).into_twins(triangles);
        twins
            .iter_mut()
            .for_each(|twin| *twin = if *twin == BORDER { BORDER } else { *twin + *twin / 3 });
        Self { corners: triangles.as_flattened(), twins }
    }

    pub fn len(&self) -> usize {
        self.corners.len() / 3
    }

    /// The same edge as the neighbouring triangle has it.
    #[inline]
    pub fn twin(&self, side: Side) -> Option<Side> {
        Some(self.twins[side.0 as usize - side.triangle()]).filter(|&twin| twin != BORDER).map(Side)
    }

    #[inline]
    pub fn start(&self, side: Side) -> u32 {
        self.corners[side.0 as usize - side.triangle()]
    }

    /// The corner opposite an edge, then the edge's two ends.
    #[inline]
    pub fn corners_facing(&self, side: Side) -> [u32; 3] {
        [self.apex(side), self.start(side), self.start(side.next())]
    }

    /// The corner opposite an edge.
    #[inline]
    pub fn apex(&self, side: Side) -> u32 {
        self.start(side.previous())
    }
}
