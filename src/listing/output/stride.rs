//! How many numbers of a flat array make one vertex, where no call says.

use super::sheet::Leaf;
use crate::listing::columns::{Columns, MOST_STRIDE};

/// How many numbers one turn of the loop that wrote most of them writes, or one line of a literal.
pub fn period(leaves: &[Leaf]) -> Option<usize> {
    const MOST_PERIOD: usize = 96;
    const SAMPLE: usize = 2_000;
    let leaves = &leaves[..leaves.len().min(SAMPLE)];
    let starts_store = |at: usize| at == 0 || leaves[at].written != leaves[at - 1].written;
    // Poles and caps are written outside the loop, so not every number or store need agree.
    const LINES_PERCENT: usize = 70;
    const STORES_PERCENT: usize = 50;
    let is_one_store =
        leaves.windows(2).all(|pair| pair[0].written.moment == pair[1].written.moment);
    if is_one_store {
        let lines = Vec::from_iter(
            leaves.chunk_by(|a, b| a.written.line == b.written.line).map(<[Leaf]>::len),
        );
        return lines
            .first()
            .copied()
            .filter(|&first| lines.len() > 1 && lines.iter().all(|&own| own == first));
    }
    let starts = (0..leaves.len()).filter(|&at| starts_store(at)).count();
    // Stitches break the rhythm of the lines, but each store may still be of one length.
    let mut stores =
        leaves.chunk_by(|a, b| a.written.moment == b.written.moment).map(<[Leaf]>::len);
    let store = stores.next().filter(|&first| {
        first > 3 && stores.all(|own| own == first || leaves.len() == SAMPLE && own < first)
    });
    let turn = (1..=MOST_PERIOD.min(leaves.len() / 2)).find(|&period| {
        let (mut lines, mut stores) = (0, 0);
        for at in period..leaves.len() {
            if leaves[at].written.line == leaves[at - period].written.line {
                lines += 1;
                stores += usize::from(starts_store(at) && starts_store(at - period));
            }
        }
        100 * lines >= LINES_PERCENT * (leaves.len() - period)
            && 100 * stores >= STORES_PERCENT * starts
    });
    turn.or(store)
}

/// What else is known of a flat array.
pub struct Clues {
    /// The vertices that the indices name, or that a draw takes.
    pub count: Option<usize>,
    pub period: Option<usize>,
    /// Normals or uvs are in an array of their own.
    pub has_siblings: bool,
}

pub fn likely(numbers: &[f64], clues: &Clues) -> usize {
    let divides =
        |stride: usize| numbers.len().is_multiple_of(stride) && numbers.len() >= 3 * stride;
    let fits_period = |stride: usize| {
        clues.period.is_none_or(|period| period == 1 || period.is_multiple_of(stride))
    };
    let by_count = clues
        .count
        .filter(|&count| count > 0 && numbers.len().is_multiple_of(count))
        .map(|count| numbers.len() / count);
    let by_count =
        by_count.filter(|stride| (2..=MOST_STRIDE).contains(stride) && fits_period(*stride));
    let is_interleaved = |stride: usize| {
        divides(stride) && !clues.has_siblings && Columns::are_interleaved(numbers, stride)
    };
    // Indices that name only half of the vertices would otherwise make a stride of 6.
    if let Some(stride) = by_count.filter(|&own| {
        own == 3
            || !own.is_multiple_of(3)
            || is_interleaved(own)
            || clues.period == Some(own) && !clues.has_siblings
    }) {
        return stride;
    }
    let is_usable = |&period: &usize| period > 1 && (divides(period) || divides(period.min(3)));
    let Some(period) = clues.period.filter(is_usable) else {
        let fits = |&own: &usize| divides(own) && (own < 5 || is_interleaved(own));
        return [8, 6, 3, 5, 2].into_iter().find(fits).unwrap_or(3);
    };
    let strides =
        (4..=MOST_STRIDE).filter(|&own| period.is_multiple_of(own) && (own == period || own > 4));
    // A fourth number that is always 1 is a `w`, which marks the start of each vertex.
    let lacks_w = |&stride: &usize| numbers.chunks_exact(stride).any(|row| row[3] != 1.0);
    // If every second vertex were the same, it would be the rest of the first.
    let is_half = |stride: usize| {
        let mut seconds = numbers.chunks_exact(stride).skip(1).step_by(2);
        2 * stride <= MOST_STRIDE
            && period.is_multiple_of(2 * stride)
            && seconds.next().is_some_and(|first| seconds.all(|own| own == first))
    };
    let interleaved = strides.filter(|&own| is_interleaved(own)).min_by_key(lacks_w);
    let interleaved = interleaved.map(|own| if is_half(own) { 2 * own } else { own });
    let plain =
        [3, 2].into_iter().find(|&own| period.is_multiple_of(own) && (own == 3 || period <= 4));
    interleaved
        .or(plain.filter(|&own| own == 3 || period == 2))
        .or(Some(period).filter(|&own| own <= MOST_STRIDE && divides(own)))
        .or(plain)
        .unwrap_or(3)
}
