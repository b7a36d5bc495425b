//! Starts at a triangle with the fewest free neighbours and always steps to the neighbour with the
//! fewest, which peels the surface from its rim and strands little. On a tie it takes the step that
//! needs no swap.

use super::graph::{Graph, Side};
use super::links::Links;

const TAKEN: u8 = u8::MAX;

struct Peeler<'a> {
    graph: &'a Graph<'a>,
    /// Each triangle's free neighbours, or `TAKEN`.
    free: Vec<u8>,
    /// Last in, first out, by free neighbours. Entries go stale and are skipped.
    buckets: [Vec<u32>; 3],
    /// Triangles before this one are taken.
    unseen: usize,
}

pub fn cover<'a>(graph: &'a Graph) -> Links<'a> {
    let neighbours = |triangle| {
        Side::of(triangle).iter().filter(|&&side| graph.twin(side).is_some()).count() as u8
    };
    let mut peeler = Peeler {
        graph,
        free: (0..graph.len()).map(neighbours).collect(),
        buckets: Default::default(),
        unseen: 0,
    };
    for triangle in (0..graph.len()).rev().filter(|&triangle| peeler.free[triangle] < 3) {
        peeler.buckets[peeler.free[triangle] as usize].push(triangle as u32);
    }

    let mut links = Links::new(graph);
    while let Some(start) = peeler.next_start() {
        peeler.take(start);
        let first =
            Side::of(start).into_iter().min_by_key(|&side| peeler.rank(side)).expect("three sides");
        if peeler.rank(first) == TAKEN {
            continue;
        }
        peeler.walk(&mut links, first);
        // The other end may be able to grow too.
        let back = [first.next(), first.previous()]
            .into_iter()
            .min_by_key(|&side| peeler.rank(side))
            .expect("two sides");
        peeler.walk(&mut links, back);
    }
    links
}

impl Peeler<'_> {
    fn next_start(&mut self) -> Option<usize> {
        for (count, bucket) in self.buckets.iter_mut().enumerate() {
            while let Some(triangle) = bucket.pop() {
                if self.free[triangle as usize] == count as u8 {
                    return Some(triangle as usize);
                }
            }
        }
        self.unseen += self.free[self.unseen..].iter().position(|&free| free != TAKEN)?;
        Some(self.unseen)
    }

    #[inline]
    fn take(&mut self, triangle: usize) {
        self.free[triangle] = TAKEN;
        for neighbour in Side::of(triangle)
            .into_iter()
            .filter_map(|side| self.graph.twin(side))
            .map(Side::triangle)
        {
            if self.free[neighbour] != TAKEN {
                self.free[neighbour] -= 1;
                self.buckets[self.free[neighbour] as usize].push(neighbour as u32);
            }
        }
    }

    #[inline]
    fn rank(&self, side: Side) -> u8 {
        self.graph.twin(side).map_or(TAKEN, |twin| self.free[twin.triangle()])
    }

    fn walk(&mut self, links: &mut Links, mut exit: Side) {
        // A strip with no swaps leaves by the next and the previous side in turn.
        let mut went_next = true;
        while let Some(entry) =
            self.graph.twin(exit).filter(|entry| self.free[entry.triangle()] != TAKEN)
        {
            links.link(exit);
            self.take(entry.triangle());
            let (straight, swapped) = if went_next {
                (entry.previous(), entry.next())
            } else {
                (entry.next(), entry.previous())
            };
            exit = if self.rank(swapped) < self.rank(straight) { swapped } else { straight };
            went_next = exit == entry.next();
        }
    }
}
