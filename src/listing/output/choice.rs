//! Which of the arrays are the buffers: by call, then by name, then by content.

use std::rc::Rc;

use super::arrays::{Candidate, Exposure};
use crate::listing::names::Content;
use crate::listing::run::{Machine, Pointed, Submitted};

/// Three points of two numbers, or two triangles. Fewer are some other table.
const FEWEST_NUMBERS: usize = 6;
const MATRIX_NUMBERS: usize = 16;

/// What the code's own declaration says of an array that it has uploaded, if it says.
fn is_declared_as_positions(machine: &Machine, array: &Candidate) -> Option<bool> {
    let all = &machine.graphics.attributes;
    let own = Vec::from_iter(all.iter().filter(|pointed| array.is_in(pointed.handle.as_ref())));
    // Where names say nothing, the positions are at location 0.
    let is_positions = |pointed: &&Pointed| match pointed.content {
        Some(content) => content == Content::Positions,
        None => {
            pointed.location == Some(0) && matches!(array.content, None | Some(Content::Positions))
        }
    };
    if own.iter().any(is_positions) {
        return Some(true);
    }
    let has_first = all.iter().any(|pointed| pointed.location == Some(0));
    let is_other = |pointed: &&Pointed| {
        pointed.content.is_some() || has_first && pointed.location.is_some_and(|at| at > 0)
    };
    (!own.is_empty() && own.iter().all(is_other)).then_some(false)
}

/// A name counts for two steps of exposure, and being written in a loop for one.
fn weight(array: &Candidate, is_named: bool) -> usize {
    array.exposure as usize + 2 * usize::from(is_named) + usize::from(array.sheet.is_looped())
}

pub fn likeliest_positions<'c>(
    machine: &Machine,
    candidates: &'c [Candidate],
) -> Option<&'c Candidate> {
    let rank = |own: &'c Candidate| {
        let is_named = own.content == Some(Content::Positions)
            || own.content.is_none()
                && own.sheet.columns.is_some()
                && own.exposure >= Exposure::Given;
        // A colour or a matrix that is left lying about is no mesh.
        let is_plausible = own.content.is_none()
            && !own.could_be_indices()
            && own.sheet.leaves.len() >= FEWEST_NUMBERS
            && (own.sheet.is_looped()
                || own.exposure >= Exposure::Kept && own.sheet.leaves.len() != MATRIX_NUMBERS);
        let declared = is_declared_as_positions(machine, own);
        if declared == Some(false) || declared.is_none() && !is_named && !is_plausible {
            return None;
        }
        let is_first_upload =
            own.upload.as_ref().map(|own| std::cmp::Reverse((own.offset, own.line)));
        let weight = weight(own, is_named);
        Some((
            own.is_immediate,
            own.has_several(),
            declared,
            weight,
            is_first_upload,
            own.sheet.last,
            own.sheet.leaves.len(),
        ))
    };
    highest(candidates, rank)
}

pub fn likeliest_indices<'c>(
    candidates: &'c [Candidate],
    positions: Option<&Candidate>,
    submitted: &[Submitted],
) -> Option<&'c Candidate> {
    if !submitted.is_empty() && submitted.iter().all(|draw| !draw.is_indexed) {
        return None;
    }
    let is_drawn =
        |own: &Candidate| submitted.iter().any(|draw| own.is_in(draw.bound.elements.as_ref()));
    // Vertices that leave the function without its indices have been unpacked by them.
    let least = positions.map_or(Exposure::Local, |own| own.exposure.min(Exposure::Kept));
    let rank = |own: &'c Candidate| {
        let is_named = own.content == Some(Content::Indices);
        let is_other = positions
            .is_some_and(|other| Rc::ptr_eq(&other.sheet, &own.sheet) || other.name == own.name);
        let is_plausible = own.content.is_none()
            && own.could_be_indices()
            && (own.sheet.is_looped()
                || own.exposure >= Exposure::Given
                || own.sheet.leaves.len() >= FEWEST_NUMBERS
                    && positions.is_some_and(|other| !other.sheet.is_looped()));
        let is_unpacked = positions.is_some_and(|other| {
            let count = if other.sheet.rows.is_empty() {
                other.sheet.leaves.len() / 3
            } else {
                other.sheet.rows.len()
            };
            other.sheet.last > own.sheet.last
                && other.sheet.is_looped()
                && own.exposure < Exposure::Given
                && !own.sheet.is_looped()
                || other.exposure > own.exposure
                    && count == own.sheet.leaves.len()
                    && other.sheet.last > own.sheet.last
        });
        if is_other || is_unpacked || own.exposure < least || !is_named && !is_plausible {
            return None;
        }
        let weight = weight(own, is_named);
        Some((is_drawn(own), !own.is_for_lines, weight, own.sheet.last))
    };
    highest(candidates, rank)
}

/// The candidate of the highest rank. Of equals, it is the first.
fn highest<'c, Rank: Ord>(
    candidates: &'c [Candidate],
    rank: impl Fn(&'c Candidate) -> Option<Rank>,
) -> Option<&'c Candidate> {
    let ranked = candidates.iter().rev().filter_map(|own| Some((rank(own)?, own)));
    ranked.max_by(|a, b| a.0.cmp(&b.0)).map(|own| own.1)
}
