//! What the document's dumps make of one file's bytes, and where the selection lies in them.

use std::ops::Range;
use std::path::Path;

use egui::Color32;

use crate::formats::raw::{Buffer, Field, RawDump, Region};
use crate::gui::declaration::colour_of;
use crate::gui::selection::{Focus, Pick, Target};
use crate::gui::state::State;
use crate::gui::theme::rgb;
use crate::inspection::MeshView;
use crate::mesh::{DrawId, PartId, Semantic, Slot, VertexId};
use crate::render::palette::SERIES;

/// A buffer of one part.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub part: PartId,
    pub dump: &'a RawDump,
    pub region: Region<'a>,
}

/// What a byte is part of.
#[derive(Clone, Copy)]
pub struct Role<'a> {
    pub claim: Claim<'a>,
    /// Of the vertex, slot or length.
    pub nth: usize,
    pub field: Option<&'a Field>,
}

impl Role<'_> {
    /// None for the bytes of a vertex that no attribute has.
    pub fn colour(&self) -> Option<Color32> {
        match self.claim.region.buffer {
            Buffer::Vertices(_) => self.field.map(|field| colour_of(&field.semantic)),
            buffer => Some(colour_of_buffer(buffer)),
        }
    }

    /// Of its field, or else of its element.
    pub fn bytes(&self) -> Range<usize> {
        let element = self.claim.region.element(self.nth);
        let of_field = |own: &Field| element.start + own.offset..element.start + own.bytes().end;
        self.field.map_or(element.clone(), of_field)
    }
}

pub fn colour_of_buffer(buffer: Buffer) -> Color32 {
    match buffer {
        Buffer::Vertices(_) => colour_of(&Semantic::Position),
        Buffer::Indices => rgb(SERIES[1]),
        Buffer::Lengths => rgb(SERIES[6]),
    }
}

pub struct Map<'a> {
    state: &'a State,
    /// Those of the chosen part first.
    pub claims: Vec<Claim<'a>>,
}

impl<'a> Map<'a> {
    pub fn new(state: &'a State, path: &Path) -> Self {
        let mut claims = Vec::new();
        for (part, _, built) in state.session.inspection.numbered_parts() {
            let Some(dump) = built.dump.as_ref().map(|read| &read.counted) else { continue };
            let regions = dump.regions().into_iter().filter(|region| region.path == path);
            claims.extend(regions.map(|region| Claim { part, dump, region }));
        }
        // A buffer that is still to be counted may run over the others.
        claims.sort_by_key(|own| (own.part != state.focus().part, own.region.bytes().len()));
        Self { state, claims }
    }

    /// Without the claims that have none of these bytes.
    pub fn within(&self, bytes: Range<usize>) -> Self {
        let meets =
            |own: &&Claim| own.region.offset < bytes.end && bytes.start < own.region.bytes().end;
        Self { state: self.state, claims: self.claims.iter().filter(meets).copied().collect() }
    }

    /// Streams may be interleaved with each other, so one that reads the byte comes first.
    pub fn role(&self, byte: usize) -> Option<Role<'a>> {
        let mut roles = self.claims.iter().filter_map(|&claim| {
            claim.region.locate(byte).map(|(nth, field)| Role { claim, nth, field })
        });
        roles.clone().find(|role| role.colour().is_some()).or_else(|| roles.next())
    }

    /// A part's mesh, if its vertices and slots are still numbered as in the file.
    pub fn untouched(&self, part: PartId) -> Option<&'a MeshView> {
        let inspection = &self.state.session.inspection;
        let own = inspection.document.parts.get(part.index())?;
        let view = inspection.parts[part.index()].meshes.first()?;
        (own.changes.is_empty() && own.layout.is_identity()).then_some(view)
    }

    /// What a click on a byte selects.
    pub fn target(&self, byte: usize) -> Option<Target> {
        let Role { claim, nth, .. } = self.role(byte)?;
        let view = self.untouched(claim.part)?;
        let mut focus = Focus { part: claim.part, ..Focus::default() };
        let pick = match claim.region.buffer {
            Buffer::Vertices(_) => Pick::Vertex(VertexId::new(nth)),
            Buffer::Indices => Pick::Slot(Slot::new(nth)),
            Buffer::Lengths => {
                // Empty strips have no draw, and flags make more.
                let draws = Some(&view.mesh.draws).filter(|all| all.len() == claim.region.count)?;
                focus.draw = DrawId::new(nth);
                Pick::Slot(Slot::new(view.mesh.stream(&draws[nth]).slots.start))
            }
        };
        Some(Target { focus, pick: Some(pick) }.fitted(view))
    }

    /// The bytes of what was picked come first, and then those of the vertices that it names.
    pub fn bytes_of(&self, target: Target) -> Vec<Range<usize>> {
        let (Some(view), Some(pick)) = (self.untouched(target.focus.part), target.pick) else {
            return Vec::new();
        };
        let slots = match pick {
            Pick::Vertex(_) => Vec::new(),
            Pick::Slot(slot) => vec![slot],
            Pick::Triangle(triangle) => view.census.assembly.locate(triangle).1.to_vec(),
        };
        let named = slots.iter().map(|&slot| target.with(Pick::Slot(slot))).chain([target]);
        let vertices = Vec::from_iter(named.filter_map(|own| own.vertex(view)));
        let regions = || {
            let own = self.claims.iter().filter(|claim| claim.part == target.focus.part);
            own.map(|claim| claim.region)
        };
        let mut bytes = Vec::new();
        for region in regions().filter(|region| region.buffer == Buffer::Indices) {
            bytes.extend(slots.iter().map(|slot| region.element(slot.index())));
        }
        for region in regions().filter(|region| matches!(region.buffer, Buffer::Vertices(_))) {
            bytes.extend(vertices.iter().map(|vertex| region.element(vertex.index())));
        }
        bytes
    }
}
