//! The errors, one file for each family. A false error costs more than a missed one.

mod bytes;
mod count;
pub mod inside_out;
mod lost;
mod overflow;
mod parity;
mod restart;
mod shift;
mod stitch;
mod topology;

use super::surface::Surface;
use super::{Code, Finding};
use crate::mesh::{BufferId, DrawId};

/// The first error in order of depth: a misread buffer makes everything after it meaningless.
pub fn root_cause(surface: &Surface, off: &[Code]) -> Option<Finding> {
    let suspects = Suspects::new(surface);
    let checks: [&dyn Fn() -> Option<Finding>; 14] = [
        &|| bytes::misread(surface, &suspects),
        &|| shift::counted_from_zero(surface, &suspects),
        &|| restart::mismatch(surface, &suspects),
        &|| shift::counted_from_one(surface, &suspects),
        &|| overflow::wrapped(surface, &suspects),
        &|| restart::collision(surface, &suspects),
        &|| topology::misdrawn(surface, &suspects),
        &|| count::miscounted(surface),
        &|| lost::out_of_range(surface),
        &|| lost::non_finite(surface),
        &|| lost::lines_and_points(surface),
        &|| stitch::missing(surface),
        &|| parity::flipped(surface),
        &|| inside_out::reversed(surface),
    ];
    checks.iter().filter_map(|check| check()).find(|finding| !off.contains(&finding.code))
}

/// Which draws are worth a search for a better reading, so that a sound buffer skips it.
struct Suspects {
    draws: Vec<bool>,
    /// Each index buffer that is drawn, with its draws.
    buffers: Vec<(BufferId, Vec<DrawId>)>,
}

impl Suspects {
    fn new(surface: &Surface) -> Self {
        let unsound = surface.unsound_edges();
        let mut users = vec![Vec::new(); surface.mesh.buffers.len()];
        let mut draws = Vec::new();
        for (id, draw) in surface.mesh.numbered_draws() {
            if let Some(buffer) = draw.buffer {
                users[buffer.index()].push(id);
            }
            let triangles = surface.triangles_of(id);
            let connected =
                triangles.clone().filter(|&triangle| surface.adjacency.includes(triangle)).count();
            let looks_sound =
                2 * unsound[id.index()] < connected && 4 * connected > triangles.len();
            draws.push(draw.topology.has_triangles() && !looks_sound);
        }
        let buffers = users.into_iter().enumerate().filter(|(_, users)| !users.is_empty());
        Self {
            draws,
            buffers: buffers.map(|(buffer, users)| (BufferId::new(buffer), users)).collect(),
        }
    }

    fn includes(&self, draw: DrawId) -> bool {
        self.draws[draw.index()]
    }

    /// Runs a check on each buffer and folds what it finds.
    fn each_buffer(
        &self,
        check: impl Fn(BufferId, &[DrawId]) -> Option<Finding>,
    ) -> Option<Finding> {
        Finding::merged(
            self.buffers.iter().filter_map(|(buffer, draws)| check(*buffer, draws)),
            "buffer",
        )
    }
}

/// A finding that spoils all that these draws draw.
fn throughout(surface: &Surface, code: Code, draws: &[DrawId], message: String) -> Finding {
    let count = draws.iter().map(|&draw| surface.triangles_of(draw).len()).sum();
    let finding =
        Finding::new(code, count, message).at(draws[0], surface.stream(draws[0]).slots.start);
    finding.showing(draws.iter().flat_map(|&draw| surface.triangles_of(draw)))
}
