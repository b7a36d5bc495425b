//! `off-by-one`: every index is one too high, or one too low.

use super::Suspects;
use crate::analysis::score::{Reading, Score, sampled};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{BufferId, Draw, DrawId, Edit, Stream, Topology};
use crate::words::counted;

type Users = (BufferId, Vec<DrawId>);

pub fn counted_from_one(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    // With every vertex used and none missing, no shift can do better.
    let has_slack = surface.census.totals.out_of_range > 0 || surface.census.uses.contains(&0);
    has_slack.then(|| search(suspects, |buffers| too_high(surface, buffers)))?
}

pub fn counted_from_zero(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    (surface.census.totals.out_of_range > 0)
        .then(|| search(suspects, |buffers| too_low(surface, buffers)))?
}

/// One exporter usually wrote all the buffers, though only one of them may reach out of range.
fn search(suspects: &Suspects, check: impl Fn(&[Users]) -> Option<Finding>) -> Option<Finding> {
    let together = (suspects.buffers.len() > 1).then(|| check(&suspects.buffers)).flatten();
    together.or_else(|| Finding::merged(suspects.buffers.chunks(1).filter_map(check), "buffer"))
}

/// Each submitted index with its draw and slot.
fn indices<'a>(
    surface: &'a Surface,
    buffers: &'a [Users],
) -> impl Iterator<Item = (DrawId, usize, u32, i64)> + 'a {
    buffers.iter().flat_map(|(_, draws)| draws).flat_map(|&draw| {
        let stream = surface.stream(draw);
        let slots = stream
            .slots
            .clone()
            .zip(stream.indices())
            .filter(move |(_, value)| Some(**value) != stream.restart);
        slots.map(move |(slot, &value)| {
            (draw, slot, value, i64::from(value) + i64::from(stream.base_vertex))
        })
    })
}

/// The best score over topologies, in case that is wrong too.
fn score(surface: &Surface, buffers: &[Users], shift: i32) -> Score {
    let draws = || buffers.iter().flat_map(|(_, draws)| draws).take(64);
    let under = |topology: Option<Topology>| {
        let mut reading = Reading::default();
        for &id in draws() {
            let stream = sampled(&surface.stream(id));
            let mask = surface
                .mesh
                .buffer_of(surface.mesh.draw(id))
                .map_or(u32::MAX, |b| b.index_type.largest());
            let shifted = |&v: &u32| {
                if Some(v) == stream.restart { v } else { v.wrapping_add_signed(shift) & mask }
            };
            let values: Vec<u32> = stream.indices().iter().map(shifted).collect();
            let stream = Stream { slots: 0..values.len(), values: Some(&values), ..stream };
            reading.add(&stream, topology.unwrap_or(surface.mesh.draw(id).topology));
        }
        reading.score(&surface.mesh.vertices, surface.weld)
    };
    let others = Topology::TRIANGLES.map(|topology| under(Some(topology)));
    others.into_iter().fold(under(None), |best, next| {
        if next.relative_to(&best) + 0.3 < best.relative_to(&next) { next } else { best }
    })
}

fn too_high(surface: &Surface, buffers: &[Users]) -> Option<Finding> {
    let vertex_count = surface.mesh.vertices.len() as i64;
    let lowest =
        indices(surface, buffers).map(|index| index.3).min().filter(|&lowest| lowest >= 1)?;
    let (draw, slot, value, highest) = indices(surface, buffers).min_by_key(|index| -index.3)?;
    let reaches_past = highest == vertex_count;
    if highest > vertex_count || !(reaches_past || surface.census.uses[lowest as usize - 1] == 0) {
        return None;
    }
    let present = score(surface, buffers, 0);
    let shifted = score(surface, buffers, -1);
    let gain = present.relative_to(&shifted) - shifted.relative_to(&present);
    let triangles: usize =
        buffers.iter().flat_map(|(_, draws)| draws).map(|&d| surface.triangles_of(d).len()).sum();
    let is_evident = if reaches_past {
        gain > -0.15
    } else {
        gain > 0.6 && shifted.disorder < 1.0 && triangles >= 16
    };
    if !is_evident {
        return None;
    }

    let vertices = counted(vertex_count as usize, "vertex");
    let evidence = if reaches_past {
        format!("slot {slot} holds {value}, one past the last of the {vertices}")
    } else {
        "the triangles are far more regular with every index one lower".into()
    };
    let message =
        format!("The indices count from one: none names vertex {}, and {evidence}.", lowest - 1);
    let finding = report(surface, buffers, message).at(draw, slot);
    if indices(surface, buffers).all(|index| index.2 > 0) {
        return Some(finding.mended_by("Subtract 1 from every index.", shifts(buffers, -1)));
    }
    let lower = |&draw: &DrawId| {
        let old = *surface.mesh.draw(draw);
        Edit::SetDraw { draw, to: Draw { base_vertex: old.base_vertex.saturating_sub(1), ..old } }
    };
    Some(finding.mended_by(
        "Lower the base vertex by 1.",
        buffers.iter().flat_map(|(_, d)| d).map(lower).collect(),
    ))
}

/// A reader took one from indices that already counted from zero, so 0 became the type's largest
/// value.
fn too_low(surface: &Surface, buffers: &[Users]) -> Option<Finding> {
    let last = surface.mesh.vertices.len() as i64 - 1;
    let wrapped = |draw: DrawId| {
        surface.mesh.buffer_of(surface.mesh.draw(draw)).map(|b| b.index_type.largest())
    };
    let is_wrapped =
        |index: &(DrawId, usize, u32, i64)| Some(index.2) == wrapped(index.0) && index.3 > last;
    let (draw, slot, ..) = indices(surface, buffers).find(is_wrapped)?;
    if indices(surface, buffers).any(|index| index.3 >= last && !is_wrapped(&index)) {
        return None;
    }
    // Restart values look the same, but they leave the other indices as they should be.
    let present = score(surface, buffers, 0);
    let shifted = score(surface, buffers, 1);
    let lost_triangles = Score { disorder: present.disorder - 6.0 * present.lost, ..present };
    let is_list = surface.mesh.draw(draw).topology == Topology::List;
    let rival = if is_list { present } else { lost_triangles };
    (shifted.relative_to(&rival) < rival.relative_to(&shifted) + if is_list { 0.15 } else { -0.3 })
        .then(|| {
            let message = format!(
                "The indices count from zero where one was expected: slot {slot} holds the value \
             before 0, and none names the last vertex."
            );
            report(surface, buffers, message)
                .at(draw, slot)
                .mended_by("Add 1 to every index.", shifts(buffers, 1))
        })
}

fn report(surface: &Surface, buffers: &[Users], message: String) -> Finding {
    let draws: Vec<DrawId> = buffers.iter().flat_map(|(_, draws)| draws).copied().collect();
    super::throughout(surface, Code::OffByOne, &draws, message)
}

fn shifts(buffers: &[Users], by: i32) -> Vec<Edit> {
    buffers.iter().map(|&(buffer, _)| Edit::Shift { buffer, by }).collect()
}
