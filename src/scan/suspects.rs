//! Groups the index blocks that are readings of the same bytes, of which one at most is right.

use super::blocks::Block;
use super::claims::Claims;
use super::fit::Fit;
use super::sample::Sample;

/// The likeliest readings of the same bytes as indices, the heaviest first.
pub struct Suspect {
    pub blocks: Vec<Block>,
    pub best: Option<Match>,
}

pub struct Match {
    pub block: Block,
    pub sample: Sample,
    pub fit: Fit,
}

/// `blocks` has the heaviest first.
pub fn suspects(blocks: Vec<Block>) -> Vec<Suspect> {
    const MOST_READINGS: usize = 3;
    /// Of the heaviest reading's weight.
    const LEAST_SHARE: f64 = 0.1;
    let (mut suspects, mut claims) = (Vec::<Suspect>::new(), Claims::default());
    for block in blocks {
        match claims.holding(block.middle()).map(|&nth: &usize| &mut suspects[nth].blocks) {
            Some(rivals) => {
                // Indices of the other byte order, one byte on, make shreds of the same surface.
                let (own, lead) = (block.lane, rivals[0].lane);
                let is_echo = own != lead
                    && own.index_type == lead.index_type
                    && (lead.phase == 0 || own.phase > 0);
                if rivals.len() < MOST_READINGS
                    && block.weight > LEAST_SHARE * rivals[0].weight
                    && !is_echo
                {
                    rivals.push(block);
                }
            }
            None => {
                let (own, free) = (block.bytes(), claims.free_around(block.middle()));
                claims.add(own.start.max(free.start)..own.end.min(free.end), suspects.len());
                suspects.push(Suspect { blocks: vec![block], best: None });
            }
        }
    }
    suspects
}
