//! What each graphics API does with the same draw. docs/apis.md has the table.

use serde::Serialize;

use crate::mesh::{Draw, IndexType, Mesh, Topology};
use crate::named::{Named, named_enum};
use crate::words::counted;

named_enum! {
    pub enum Api {
        OpenGl = "opengl", "OpenGL";
        WebGl2 = "webgl2", "WebGL 2";
        Vulkan = "vulkan", "Vulkan";
        D3d9 = "d3d9", "Direct3D 9";
        D3d11 = "d3d11", "Direct3D 11";
        D3d12 = "d3d12", "Direct3D 12";
        Metal = "metal", "Metal";
        WebGpu = "webgpu", "WebGPU";
        Gltf = "gltf", "glTF";
    }
}

named_enum! {

    pub enum Outcome {
        Same = "same", "Draws the same";
        Unknown = "unknown", "Not known";
        Different = "different", "Draws something else";
        Rejected = "rejected", "Rejects it";
    }
}

impl Outcome {
    const WORST_FIRST: [Self; 4] = [Self::Rejected, Self::Different, Self::Unknown, Self::Same];
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub outcome: Outcome,
    pub why: String,
}

const UNREMARKABLE: &str = "Nothing here depends on the API.";

impl Verdict {
    pub fn is_unremarkable(&self) -> bool {
        self.why == UNREMARKABLE
    }
}

/// The corner whose attributes a flat-shaded triangle takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provoking {
    First,
    Last,
    Unknown,
}

impl Provoking {
    /// Which of a triangle's three slots, in buffer order. A fan's first vertex is not its hub.
    pub fn corner(self, topology: Topology) -> Option<usize> {
        match self {
            Self::First => Some(usize::from(topology == Topology::Fan)),
            Self::Last => Some(2),
            Self::Unknown => None,
        }
    }
}

impl Api {
    pub fn provoking(self) -> Provoking {
        match self {
            Self::OpenGl | Self::WebGl2 => Provoking::Last,
            Self::Vulkan | Self::D3d9 | Self::D3d11 | Self::D3d12 | Self::Metal | Self::WebGpu => {
                Provoking::First
            }
            Self::Gltf => Provoking::Unknown,
        }
    }

    /// Whether clockwise is the front, which goes with a left-handed view.
    pub fn is_clockwise(self) -> bool {
        matches!(self, Self::D3d9 | Self::D3d11 | Self::D3d12 | Self::Metal)
    }

    /// The restart value in force when a program asks for `draw` as nearly as the API allows.
    pub fn restart(self, draw: &Draw, index_type: IndexType) -> Option<u32> {
        let largest = index_type.largest();
        match self {
            Self::OpenGl | Self::Vulkan => draw.restart,
            Self::D3d12 => draw.restart.filter(|value| matches!(value, &(0xFFFF | u32::MAX))),
            Self::WebGl2 | Self::D3d11 => Some(largest),
            Self::Metal | Self::WebGpu => (!draw.topology.is_list()).then_some(largest),
            Self::Gltf if draw.origin.restart_by_extension && !draw.topology.is_list() => {
                draw.restart.map(|_| largest)
            }
            Self::D3d9 | Self::Gltf => None,
        }
    }

    /// Makes every draw follow this API's restart rule.
    pub fn impose(self, mesh: &mut Mesh) {
        for draw in &mut mesh.draws {
            draw.restart =
                draw.buffer.and_then(|id| self.restart(draw, mesh.buffers[id.index()].index_type));
        }
    }

    /// The most worrying thing that this API does with the draw, with every reason of that rank.
    pub fn judge(self, mesh: &Mesh, draw: &Draw) -> Verdict {
        let mut reasons = Vec::from_iter(self.judge_topology(draw));
        reasons.extend(self.judge_overrun(mesh, draw));
        reasons.extend(self.judge_lost_index(mesh, draw));
        reasons.extend(self.judge_base_vertex(draw));
        reasons.extend(self.judge_left_over(mesh, draw));
        if let Some(buffer) = mesh.buffer_of(draw) {
            reasons.extend(self.judge_index_type(buffer.index_type));
            reasons.extend(self.judge_restart(
                mesh.stream(draw).indices(),
                draw,
                buffer.index_type,
            ));
        }
        let has_reason = |outcome: &Outcome| reasons.iter().any(|(own, _)| own == outcome);
        let Some(outcome) = Outcome::WORST_FIRST.into_iter().find(has_reason) else {
            return Verdict { outcome: Outcome::Same, why: UNREMARKABLE.into() };
        };
        let why = Vec::from_iter(
            reasons.into_iter().filter(|(own, _)| *own == outcome).map(|(_, why)| why),
        );
        Verdict { outcome, why: why.join(" ") }
    }

    fn judge_topology(self, draw: &Draw) -> Option<(Outcome, String)> {
        let (outcome, why) = match (draw.topology, self) {
            (Topology::Points, Self::D3d9) if draw.buffer.is_some() => {
                (Outcome::Rejected, "DrawIndexedPrimitive takes no point list.")
            }
            (Topology::Fan, Self::D3d11 | Self::Metal | Self::WebGpu) => {
                (Outcome::Rejected, "It has no fans.")
            }
            (Topology::Fan, Self::D3d12) => {
                (Outcome::Unknown, "Fans need a driver that reports TriangleFanSupported.")
            }
            (Topology::Fan, Self::Vulkan) => (Outcome::Same, "Portability devices may lack fans."),
            (Topology::LineLoop, Self::OpenGl | Self::WebGl2 | Self::Gltf) => return None,
            (Topology::LineLoop, _) => (Outcome::Rejected, "It has no line loops."),
            _ => return None,
        };
        Some((outcome, why.into()))
    }

    fn judge_index_type(self, index_type: IndexType) -> Option<(Outcome, String)> {
        let (outcome, why) = match (index_type, self) {
            (IndexType::U8, Self::OpenGl | Self::WebGl2 | Self::Gltf) => return None,
            (IndexType::U8, Self::Vulkan) => {
                (Outcome::Same, "8-bit indices need the indexTypeUint8 feature.")
            }
            (IndexType::U8, _) => (Outcome::Rejected, "It has no 8-bit indices."),
            (IndexType::U32, Self::D3d9) => {
                (Outcome::Same, "32-bit indices need a MaxVertexIndex above 65,535.")
            }
            _ => return None,
        };
        Some((outcome, why.into()))
    }

    fn judge_overrun(self, mesh: &Mesh, draw: &Draw) -> Option<(Outcome, String)> {
        if draw.count? as usize <= mesh.stream(draw).slots.len() {
            return None;
        }
        let (outcome, more) = match self {
            Self::WebGl2 | Self::WebGpu | Self::Gltf | Self::Vulkan => (Outcome::Rejected, ""),
            Self::D3d11 => (Outcome::Different, " What lies past it reads as 0."),
            Self::OpenGl | Self::D3d9 | Self::D3d12 | Self::Metal => (Outcome::Unknown, ""),
        };
        Some((outcome, format!("The count passes the end of the buffer.{more}")))
    }

    fn judge_lost_index(self, mesh: &Mesh, draw: &Draw) -> Option<(Outcome, String)> {
        let stream = mesh.stream(draw);
        let restart = self.restart(draw, mesh.buffer_of(draw)?.index_type);
        let is_cut = |value: u32| Some(value) == restart || Some(value) == draw.restart;
        let is_lost = |&value: &u32| {
            !is_cut(value) && stream.vertex_of(value) as usize >= mesh.vertices.len()
        };
        let value = stream.indices().iter().copied().find(is_lost)?;
        let (outcome, more) = match self {
            Self::Gltf => (Outcome::Rejected, "."),
            Self::D3d11 => (
                Outcome::Different,
                ". Such a read is defined to give 0, so that corner is at the origin.",
            ),
            _ => (Outcome::Unknown, "; what is drawn depends on the driver."),
        };
        Some((outcome, format!("Index {value} names no vertex{more}")))
    }

    fn judge_base_vertex(self, draw: &Draw) -> Option<(Outcome, String)> {
        let needs_one = draw.buffer.is_some() && draw.own_base_vertex() != 0;
        let why = "It has no base vertex: offset the attributes instead.";
        (needs_one && matches!(self, Self::WebGl2 | Self::Gltf))
            .then(|| (Outcome::Rejected, why.into()))
    }

    /// Only glTF minds slots that complete no primitive.
    fn judge_left_over(self, mesh: &Mesh, draw: &Draw) -> Option<(Outcome, String)> {
        if self != Self::Gltf {
            return None;
        }
        let (count, corners) = (mesh.stream(draw).slots.len(), draw.topology.corners());
        let why = if count < corners {
            format!("This topology's count must be at least {corners}.")
        } else if draw.topology.left_over(count) > 0 {
            format!("This list's count must be a multiple of {corners}.")
        } else {
            return None;
        };
        Some((Outcome::Rejected, why))
    }

    fn judge_restart(
        self,
        indices: &[u32],
        draw: &Draw,
        index_type: IndexType,
    ) -> Option<(Outcome, String)> {
        let uses = |value: Option<u32>| {
            value.map_or(0, |value| indices.iter().filter(|&&v| v == value).count())
        };
        let largest = index_type.largest();
        let theirs = self.restart(draw, index_type);
        let cuts = uses(draw.restart);
        if self == Self::Gltf && theirs.is_none() && uses(Some(largest)) > 0 {
            return Some((
                Outcome::Rejected,
                format!("The value {largest} is forbidden without a restart extension."),
            ));
        }
        let in_list = draw.topology.is_list();
        if in_list && self == Self::D3d12 && cuts > 0 {
            return Some((
                Outcome::Unknown,
                "What a restart value does in a list is not specified.".into(),
            ));
        }
        if let Some(value) = draw.restart.filter(|_| cuts > 0 && theirs != draw.restart) {
            let rule = match theirs {
                Some(theirs) => format!("It restarts only at {theirs}"),
                None if self == Self::D3d12 => "It restarts only at 65535 or 4294967295".into(),
                None if matches!(self, Self::WebGpu | Self::Metal) => {
                    "It restarts only in strips".into()
                }
                None => "It has no restart".into(),
            };
            return Some((
                Outcome::Different,
                format!("{rule}, so it takes {value} for a vertex."),
            ));
        }
        if theirs != draw.restart && uses(theirs) > 0 {
            let places = counted(uses(theirs), "place");
            return Some((
                Outcome::Different,
                format!("It restarts at {largest}, which cuts this draw in {places}."),
            ));
        }
        if cuts == 0 {
            return None;
        }
        let setting = match self {
            Self::Vulkan if theirs != Some(largest) => {
                "A restart value other than the type's largest needs \
                 VK_EXT_primitive_restart_index."
                    .into()
            }
            Self::Vulkan if in_list => {
                "Restart in a list needs the primitiveTopologyListRestart feature.".into()
            }
            Self::OpenGl | Self::Vulkan | Self::D3d12 => "Restart must be switched on.".into(),
            Self::Gltf => "The file's restart extension allows it.".into(),
            Self::WebGl2 | Self::D3d9 | Self::D3d11 | Self::Metal | Self::WebGpu => {
                format!("{} always restarts at {largest}.", self.label())
            }
        };
        Some((Outcome::Same, setting))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Vertices;

    fn outcomes(
        topology: Topology,
        index_type: IndexType,
        indices: &[u32],
        restart: Option<u32>,
    ) -> String {
        let mut mesh = Mesh::new("", Vertices::unplaced(0x10000));
        mesh.add_indexed(topology, index_type, indices.to_vec()).restart = restart;
        Api::ALL.iter().map(|api| &api.judge(&mesh, &mesh.draws[0]).outcome.name()[..1]).collect()
    }

    /// One letter an API, in the order of `Api::ALL`: same, different, rejected, unknown.
    #[test]
    fn apis_part_ways_on_restart_fans_and_bytes() {
        let cut = [0, 1, 2, 0xFFFF, 3, 4, 5];
        assert_eq!(outcomes(Topology::Strip, IndexType::U16, &[0, 1, 2, 3], None), "sssssssss");
        assert_eq!(outcomes(Topology::Strip, IndexType::U16, &cut, Some(0xFFFF)), "sssdssssr");
        assert_eq!(outcomes(Topology::Strip, IndexType::U16, &cut, None), "sdssdsddr");
        assert_eq!(outcomes(Topology::Strip, IndexType::U32, &cut, Some(0xFFFF)), "sdsddsddd");
        assert_eq!(outcomes(Topology::Fan, IndexType::U16, &[0, 1, 2, 3], None), "ssssrurrs");
        assert_eq!(outcomes(Topology::List, IndexType::U8, &[0, 1, 2], None), "sssrrrrrs");
    }

    #[test]
    fn apis_part_ways_on_counts_points_and_lost_indices() {
        assert_eq!(outcomes(Topology::Strip, IndexType::U16, &[0, 1], None), "ssssssssr");
        assert_eq!(outcomes(Topology::Lines, IndexType::U16, &[0, 1, 2], None), "ssssssssr");
        assert_eq!(outcomes(Topology::Points, IndexType::U16, &[0], None), "sssrsssss");
        assert_eq!(outcomes(Topology::List, IndexType::U32, &[0, 1, 0x10000], None), "uuuuduuur");
        assert_eq!(
            outcomes(Topology::List, IndexType::U16, &[0, 1, 2, 0xFFFF, 3, 4, 5], Some(0xFFFF)),
            "sssdsuddr"
        );
        assert_eq!([Api::Metal, Api::D3d12].map(Api::provoking), [Provoking::First; 2]);
    }
}
