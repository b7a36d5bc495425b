//! `restart-mismatch`: a cut is taken for a vertex.

use super::case::{Case, Users};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Draw, DrawId, Edit, Topology};
use crate::words::counted;

/// The values that mean a cut in some index type.
pub const MARKERS: [u32; 3] = [0xFF, 0xFFFF, u32::MAX];
/// A vertex is among its neighbours when it is within this many of their longest steps.
pub const NEAR: f64 = 3.0;
/// The slots on each side that give the length of those steps.
const NEIGHBOURS: usize = 4;

/// A submitted slot.
#[derive(Clone, Copy)]
pub struct Place {
    pub draw: DrawId,
    pub slot: usize,
}

/// The submitted slots that hold `value`.
pub fn places(surface: &Surface, draws: &[DrawId], value: u32) -> Vec<Place> {
    let mut places = Vec::new();
    for &draw in draws {
        let stream = surface.stream(draw);
        if stream.indices().contains(&value) {
            let slots = stream.slots.clone().filter(|&slot| stream.value(slot) == value);
            places.extend(slots.map(|slot| Place { draw, slot }));
        }
    }
    places
}

/// Whether the vertex in a slot lies among its neighbours in the buffer, as a cut's would not.
pub fn belongs(surface: &Surface, Place { draw, slot }: Place, topology: Topology) -> bool {
    let stream = surface.stream(draw);
    if stream.vertex(slot) as usize >= surface.mesh.vertices.len() {
        return false;
    }
    let is_other = |s: &usize| stream.slots.contains(s) && stream.value(*s) != stream.value(slot);
    let distance = |a: usize, b: usize| surface.distance(stream.vertex(a), stream.vertex(b));
    let sides = [slot.saturating_sub(NEIGHBOURS)..slot, slot + 1..slot + 1 + NEIGHBOURS]
        .map(|side| Vec::from_iter(side.filter(is_other)));
    let steps = sides.iter().flat_map(|side| side.windows(2));
    let longest = steps.map(|pair| distance(pair[0], pair[1])).fold(0.0, f64::max);
    let nearest = [sides[0].last(), sides[1].first()].into_iter().flatten();
    let mut near = nearest.map(|&other| distance(slot, other) <= NEAR * longest);
    if topology == Topology::List { near.any(|near| near) } else { near.all(|near| near) }
}

/// Whether cutting a list at these slots leaves whole triangles.
pub fn cuts_cleanly(surface: &Surface, cuts: &[Place]) -> bool {
    cuts.chunk_by(|a, b| a.draw == b.draw).all(|cuts| {
        let start = surface.stream(cuts[0].draw).slots.start;
        cuts.iter().enumerate().all(|(earlier, cut)| (cut.slot - start - earlier).is_multiple_of(3))
    })
}

/// A marker that stands in draws which do not restart at it.
struct Evidence {
    marker: u32,
    /// The draws that do not restart at it.
    ignoring: Vec<DrawId>,
    cuts: Vec<Place>,
}

pub fn mismatch(case: &Case) -> Option<Finding> {
    case.each_buffer(|users| {
        let found = MARKERS.into_iter().rev().filter_map(|m| Evidence::of(case.surface, users, m));
        let mut found = found.filter(|evidence| !evidence.has_another_meaning(case));
        found.next().map(|evidence| evidence.report(case.surface))
    })
}

impl Evidence {
    fn of(surface: &Surface, users: &Users, marker: u32) -> Option<Self> {
        let (draw, stream) = (surface.mesh.draw(users.draws[0]), surface.stream(users.draws[0]));
        let names_vertex = (stream.vertex_of(marker) as usize) < surface.mesh.vertices.len();
        let is_largest = surface.mesh.buffer_of(draw)?.index_type.largest() == marker;
        // Vertex 255 is too ordinary to doubt, and a list that names a vertex means it.
        if names_vertex && (marker == 0xFF && !is_largest || draw.topology == Topology::List) {
            return None;
        }
        let ignores_it = |&draw: &DrawId| surface.mesh.draw(draw).restart != Some(marker);
        let ignoring = Vec::from_iter(users.draws.iter().copied().filter(ignores_it));
        let cuts = places(surface, &ignoring, marker);
        (!cuts.is_empty()).then_some(Self { marker, ignoring, cuts })
    }

    fn has_another_meaning(&self, case: &Case) -> bool {
        let (surface, first) = (case.surface, self.cuts[0].draw);
        let (draw, stream) = (surface.mesh.draw(first), surface.stream(first));
        let has_other_cuts = draw
            .restart
            .is_some_and(|restart| !places(surface, &self.ignoring, restart).is_empty());
        let is_one_past = stream.vertex_of(self.marker) as usize == surface.mesh.vertices.len()
            && !stream.indices().contains(&0);
        let spoils_list = !case.suspects(first) && !cuts_cleanly(surface, &self.cuts);
        let is_lone = stream.slots.len().is_multiple_of(3) && self.cuts.len() == 1;
        let vertices = self.cuts.iter().filter(|&&cut| belongs(surface, cut, Topology::Strip));
        has_other_cuts
            || is_one_past
            || draw.topology == Topology::List && (spoils_list || is_lone)
            || 2 * vertices.count() >= self.cuts.len()
    }

    fn report(&self, surface: &Surface) -> Finding {
        let (marker, Place { draw: first, slot }) = (self.marker, self.cuts[0]);
        let setting = match surface.mesh.draw(first).restart {
            Some(restart) => format!("the draw restarts at {restart:#X}"),
            None => "restart is off".into(),
        };
        let message = format!(
            "The restart value {marker:#X} stands in {}, first in slot {slot}, but {setting}, so \
             it is drawn as a vertex.",
            counted(self.cuts.len(), "place")
        );
        let vertex = surface.stream(first).vertex_of(marker);
        let all = self.ignoring.iter().flat_map(|&draw| surface.triangles_of(draw));
        let bridging =
            Vec::from_iter(all.filter(|&t| surface.census.assembly.corners[t].contains(&vertex)));
        let set = |&draw: &DrawId| Edit::SetDraw {
            draw,
            to: Draw { restart: Some(marker), ..*surface.mesh.draw(draw) },
        };
        let summary = match surface.mesh.draw(first).restart {
            Some(_) => format!("Set the restart value to {marker:#X}."),
            None => format!("Switch restart on, with the value {marker:#X}."),
        };
        Finding::new(Code::RestartMismatch, bridging.len(), message)
            .at(first, slot)
            .showing(bridging)
            .mended_by(summary, self.ignoring.iter().map(set).collect())
    }
}
