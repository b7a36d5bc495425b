//! `wrong-topology`: the same indices make a better surface as a list, strip or fan.

use super::{Suspects, throughout};
use crate::analysis::score::{Reading, Score, sampled};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, DrawId, Edit, Stream, Topology};
use crate::words::counted;

pub fn misdrawn(surface: &Surface, suspects: &Suspects) -> Option<Finding> {
    let draws = surface.mesh.numbered_draws().filter(|(id, _)| suspects.includes(*id));
    Finding::merged(draws.filter_map(|(id, draw)| search(surface, id, draw)), "draw")
}

fn search(surface: &Surface, id: DrawId, draw: &Draw) -> Option<Finding> {
    let stream = surface.stream(id);
    let score = |topology: Topology| {
        let mut sample = sampled(&stream);
        // The sample of a longer list ends where the whole would, within a triangle or not.
        sample.slots.end = stream.slots.end.min(sample.slots.end + stream.slots.len() % 3);
        Reading::of(&sample, topology).score(&surface.mesh.vertices, surface.weld)
    };
    let present = score(draw.topology);
    let others = Topology::TRIANGLES.into_iter().filter(|&topology| topology != draw.topology);
    let better = others.map(|topology| (topology, score(topology)));
    let better = better.filter(|(topology, other)| {
        is_clearly_better(surface, &stream, (draw.topology, &present), (*topology, other))
    });
    let (topology, _) = better.min_by(|a, b| a.1.disorder.total_cmp(&b.1.disorder))?;

    let slots = stream.slots.len();
    let overruns = draw.count.is_some_and(|count| count as usize > slots);
    let to =
        Draw { topology, count: if overruns { Some(slots as u32) } else { draw.count }, ..*draw };
    let message = format!(
        "These {} form a {topology}, but they are drawn as a {}: {} that do not fit together, in \
         place of {}.",
        counted(slots, if draw.buffer.is_some() { "index" } else { "vertex" }),
        draw.topology,
        counted(surface.triangles_of(id).len(), "triangle"),
        Reading::of(&stream, topology).len()
    );
    let recount = if overruns { format!(", with a count of {slots}") } else { String::new() };
    let finding = throughout(surface, Code::WrongTopology, &[id], message);
    Some(finding.mended_by(
        format!("Draw them as a triangle {topology}{recount}."),
        vec![Edit::SetDraw { draw: id, to }],
    ))
}

fn is_clearly_better(
    surface: &Surface,
    stream: &Stream,
    from: (Topology, &Score),
    to: (Topology, &Score),
) -> bool {
    let (present, other) = (from.1, to.1);
    let stretch = if present.edge > 0.0 { other.edge / present.edge } else { 1.0 };
    if other.disorder + 0.2 > 0.8 * present.disorder {
        return false;
    }
    // One more triangle could be chance, unless it takes up slots that were left over.
    let least_gain = if stream.slots.len().is_multiple_of(3) { 2 } else { 1 };
    if from.0 == Topology::List && other.drawn < present.drawn + least_gain {
        return false;
    }
    match (from.0, to.0) {
        // Any list connects when read as a strip. Without positions only reused vertices can tell.
        (Topology::List, _) if !surface.mesh.vertices.has_positions() => {
            other.disorder < 0.3 || !stream.slots.len().is_multiple_of(3)
        }
        (Topology::List, _) => stretch < 1.5 && other.disorder < 1.2,
        (_, Topology::List) => {
            other.disorder < 0.75
                || other.disorder < 1.2 && (stretch < 0.7 || present.disorder > 1.9)
        }
        _ => other.disorder < 0.75,
    }
}
