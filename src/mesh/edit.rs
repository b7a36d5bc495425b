//! Changes to a mesh's buffers. Repairs and the user's own edits are both made of these, and
//! documents store them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bytes::Bytes;
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Attribute, BufferId, Draw, DrawId, DrawOrigin, IndexBuffer, IndexType, Mesh, Semantic, Slot,
    Splice, VertexFormat, VertexId, Vertices,
};

/// New buffers and draws for a mesh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rebuild {
    /// The old vertex behind each new one; None keeps the vertices.
    pub vertex_order: Option<Vec<u32>>,
    /// Attributes that no longer hold once vertices are merged.
    #[serde(default)]
    pub without: Vec<String>,
    pub buffers: Vec<Arc<IndexBuffer>>,
    pub draws: Vec<Draw>,
    /// It is from a version 1 document, whose draws do not say where they came from.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_origins: bool,
}

/// All of one attribute. It is the values and not where they were found, since a saved mesh keeps
/// only the bytes that it declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewValues {
    pub attribute: String,
    pub format: VertexFormat,
    #[serde(with = "super::as_base64")]
    pub bytes: Bytes,
}

impl NewValues {
    /// What they make of the attribute of their name.
    fn attribute_in(&self, vertices: &Vertices) -> Result<Attribute, Misfit> {
        let semantic = vertices.named(&self.attribute).ok_or(Misfit)?.semantic.clone();
        require(semantic.allows(self.format.width))?;
        Ok(Attribute::packed(semantic, self.format, self.bytes.clone()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// Splices in rising order, all numbered by the slots before any of them. Draws keep their
    /// indices.
    Splice {
        buffer: BufferId,
        splices: Vec<Splice>,
    },
    /// Changes the draw call; the draw keeps its origin.
    SetDraw {
        draw: DrawId,
        to: Draw,
    },
    /// Reads the same bytes as another type.
    Reread {
        buffer: BufferId,
        index_type: IndexType,
    },
    /// Stores the same values as another type, wrapping those that do not fit.
    Convert {
        buffer: BufferId,
        index_type: IndexType,
    },
    SwapBytes {
        buffer: BufferId,
    },
    /// Adds to every index but restart values, wrapping.
    Shift {
        buffer: BufferId,
        by: i32,
    },
    /// Gives an unindexed draw a new last buffer that draws the same.
    AddIndices {
        draw: DrawId,
    },
    /// Gives an indexed draw a new last buffer with a copy of its slots.
    Detach {
        draw: DrawId,
    },
    /// The value is text because JSON has no NaN. A format that cannot hold it becomes floats.
    SetVertex {
        vertex: VertexId,
        attribute: String,
        component: usize,
        value: String,
    },
    SetValues(NewValues),
    /// Other vertices, of any count. An attribute that it does not name goes.
    SetVertices(Vec<NewValues>),
    NegateNormals,
    NormaliseNormals,
    Rebuild(Rebuild),
}

/// The edit was made for other buffers than these.
#[derive(Debug, thiserror::Error)]
#[error("an edit does not fit the mesh's buffers")]
pub struct Misfit;

/// The draws on each buffer, so that many edits do not each search all draws.
struct Users(HashMap<BufferId, BTreeSet<DrawId>>);

impl Users {
    fn of(mesh: &Mesh) -> Self {
        let mut users = Self(HashMap::new());
        mesh.numbered_draws().for_each(|(id, draw)| users.add(id, draw));
        users
    }

    fn add(&mut self, id: DrawId, draw: &Draw) {
        if let Some(buffer) = draw.buffer {
            self.0.entry(buffer).or_default().insert(id);
        }
    }

    /// A draw that has moved to another buffer is still listed under its old one.
    fn on(&self, mesh: &Mesh, buffer: BufferId) -> Vec<usize> {
        let listed = self.0.get(&buffer).into_iter().flatten().map(|id| id.index());
        listed.filter(|&draw| mesh.draws[draw].buffer == Some(buffer)).collect()
    }
}

impl Edit {
    /// Leaves `mesh` valid, though perhaps not unchanged, when it fails.
    pub fn apply_all(edits: &[Self], mesh: &mut Mesh) -> Result<(), Misfit> {
        let mut users = Users::of(mesh);
        for edit in edits {
            edit.apply_with(mesh, &users)?;
            match edit {
                Self::SetDraw { draw, .. } | Self::AddIndices { draw } | Self::Detach { draw } => {
                    users.add(*draw, mesh.draw(*draw))
                }
                Self::Rebuild(_) => users = Users::of(mesh),
                Self::Splice { .. }
                | Self::Reread { .. }
                | Self::Convert { .. }
                | Self::SwapBytes { .. } => {}
                Self::Shift { .. }
                | Self::SetVertex { .. }
                | Self::SetValues(_)
                | Self::SetVertices(_)
                | Self::NegateNormals
                | Self::NormaliseNormals => {}
            }
        }
        Ok(())
    }

    pub fn apply(&self, mesh: &mut Mesh) -> Result<(), Misfit> {
        Self::apply_all(std::slice::from_ref(self), mesh)
    }

    fn apply_with(&self, mesh: &mut Mesh, users: &Users) -> Result<(), Misfit> {
        match self {
            Self::Splice { buffer, splices } => {
                splice(mesh, *buffer, &users.on(mesh, *buffer), splices)?
            }
            Self::SetDraw { draw, to } => {
                require(to.buffer.is_none_or(|buffer| buffer.index() < mesh.buffers.len()))?;
                let draw = mesh.draws.get_mut(draw.index()).ok_or(Misfit)?;
                *draw = Draw { origin: draw.origin, ..*to };
            }
            Self::Reread { buffer, index_type } => {
                reread(mesh, *buffer, &users.on(mesh, *buffer), *index_type)?
            }
            Self::Convert { buffer, index_type } => {
                convert(mesh, *buffer, &users.on(mesh, *buffer), *index_type)?
            }
            Self::SwapBytes { buffer } => buffer_mut(mesh, *buffer)?.swap_bytes(),
            Self::Shift { buffer, by } => {
                let restart =
                    users.on(mesh, *buffer).into_iter().find_map(|draw| mesh.draws[draw].restart);
                let buffer = buffer_mut(mesh, *buffer)?;
                let mask = buffer.index_type.largest();
                let indices = buffer.values.iter_mut().filter(|value| Some(**value) != restart);
                indices.for_each(|value| *value = value.wrapping_add_signed(*by) & mask);
            }
            Self::AddIndices { draw } => {
                let old = *mesh
                    .draws
                    .get(draw.index())
                    .filter(|draw| draw.buffer.is_none())
                    .ok_or(Misfit)?;
                let values = mesh.stream(&old).slots.map(|slot| slot as u32).collect();
                let buffer =
                    Some(mesh.add_buffer(IndexType::for_vertices(mesh.vertices.len()), values));
                let origin = DrawOrigin { skipped_slots: 0, ..old.origin };
                mesh.draws[draw.index()] =
                    Draw { buffer, restart: None, first: 0, count: None, origin, ..old };
            }
            Self::Detach { draw } => {
                let old = *mesh.draws.get(draw.index()).ok_or(Misfit)?;
                let index_type = mesh.buffer_of(&old).ok_or(Misfit)?.index_type;
                let buffer =
                    Some(mesh.add_buffer(index_type, mesh.stream(&old).indices().to_vec()));
                let origin = DrawOrigin { skipped_slots: 0, ..old.origin };
                mesh.draws[draw.index()] = Draw { buffer, first: 0, origin, ..old };
            }
            Self::SetVertex { vertex, attribute, component, value } => {
                let format = mesh.vertices.named(attribute).ok_or(Misfit)?.format;
                let value = format.parse_value(value).ok_or(Misfit)?;
                Arc::make_mut(&mut mesh.vertices)
                    .set_value(attribute, vertex.index(), *component, value)
                    .ok_or(Misfit)?;
            }
            Self::SetValues(values) => {
                let values = values.attribute_in(&mesh.vertices)?;
                require(values.len() == mesh.vertices.len())?;
                Arc::make_mut(&mut mesh.vertices).set(values);
            }
            Self::SetVertices(all) => set_vertices(mesh, all)?,
            Self::NegateNormals => change_normals(mesh, |normal| -normal)?,
            Self::NormaliseNormals => change_normals(mesh, |normal| normal.normalize_or(normal))?,
            Self::Rebuild(rebuild) => rebuild.apply(mesh)?,
        }
        Ok(())
    }
}

impl Mesh {
    /// The edits that put `values` in place of one slot. An unindexed draw first gets indices, and
    /// a narrow buffer widens.
    pub fn replacing(&self, id: DrawId, slot: Slot, values: Vec<u32>) -> Vec<Edit> {
        let draw = self.draw(id);
        let (mut edits, buffer, index_type, slot) = match draw.buffer {
            Some(buffer) => {
                (Vec::new(), buffer, self.buffers[buffer.index()].index_type, slot.index())
            }
            None => {
                let buffer = BufferId::new(self.buffers.len());
                let index_type = IndexType::for_vertices(self.vertices.len());
                (
                    vec![Edit::AddIndices { draw: id }],
                    buffer,
                    index_type,
                    slot.index() - draw.first as usize,
                )
            }
        };
        let needed = index_type.holding(values.iter().copied().max().unwrap_or(0));
        if needed != index_type {
            edits.push(Edit::Convert { buffer, index_type: needed });
        }
        edits.push(Edit::Splice { buffer, splices: vec![Splice::new(slot..slot + 1, values)] });
        edits
    }
}

impl Rebuild {
    /// The same buffers and draws, and none of these attributes.
    pub fn without(mesh: &Mesh, attributes: Vec<String>) -> Self {
        Self {
            vertex_order: Some((0..mesh.vertices.len() as u32).collect()),
            without: attributes,
            buffers: mesh.buffers.clone(),
            draws: mesh.draws.clone(),
            lacks_origins: false,
        }
    }

    pub fn apply(&self, mesh: &mut Mesh) -> Result<(), Misfit> {
        require(
            self.draws
                .iter()
                .filter_map(|draw| draw.buffer)
                .all(|id| id.index() < self.buffers.len()),
        )?;
        require(
            self.buffers
                .iter()
                .all(|b| b.values.iter().all(|&value| value <= b.index_type.largest())),
        )?;
        if let Some(order) = &self.vertex_order {
            require(order.iter().all(|&vertex| (vertex as usize) < mesh.vertices.len()))?;
            let mut vertices = mesh.vertices.gather(order);
            vertices.retain(|attribute| !self.without.contains(&attribute.name()));
            mesh.vertices = Arc::new(vertices);
        }
        mesh.buffers = self.buffers.clone();
        let old = std::mem::replace(&mut mesh.draws, self.draws.clone());
        if self.lacks_origins {
            inherit_origins(&old, &mut mesh.draws);
        }
        Ok(())
    }
}

/// The layouts of version 1 either kept every draw, or joined all triangles and kept the lines and
/// points in order.
fn inherit_origins(old: &[Draw], new: &mut [Draw]) {
    if old.iter().map(|draw| draw.topology).eq(new.iter().map(|draw| draw.topology)) {
        for (new, old) in new.iter_mut().zip(old) {
            new.origin =
                if new.base_vertex == old.base_vertex { old.origin } else { old.origin.rebuilt() };
        }
        return;
    }
    let (triangles, others): (Vec<&Draw>, Vec<&Draw>) =
        old.iter().partition(|draw| draw.topology.has_triangles());
    let joined = triangles.first().map(|draw| DrawOrigin { name: None, ..draw.origin });
    let mut others = others.into_iter().map(|draw| draw.origin);
    for draw in new {
        let origin = if draw.topology.has_triangles() { joined } else { others.next() };
        draw.origin = origin.or(old.last().map(|last| last.origin)).unwrap_or_default().rebuilt();
    }
}

fn require(holds: bool) -> Result<(), Misfit> {
    if holds { Ok(()) } else { Err(Misfit) }
}

fn buffer_mut(mesh: &mut Mesh, id: BufferId) -> Result<&mut IndexBuffer, Misfit> {
    mesh.buffers.get_mut(id.index()).map(Arc::make_mut).ok_or(Misfit)
}

fn set_vertices(mesh: &mut Mesh, all: &[NewValues]) -> Result<(), Misfit> {
    let mut vertices = None;
    for values in all {
        let attribute = values.attribute_in(&mesh.vertices)?;
        let vertices = vertices.get_or_insert_with(|| Vertices::unplaced(attribute.len()));
        require(attribute.len() == vertices.len())?;
        vertices.set(attribute);
    }
    mesh.vertices = Arc::new(vertices.ok_or(Misfit)?);
    Ok(())
}

fn change_normals(mesh: &mut Mesh, change: impl Fn(Vec3) -> Vec3) -> Result<(), Misfit> {
    let normals = mesh.attribute(&Semantic::Normal).ok_or(Misfit)?;
    // A normal that the file lacks must stay all zero bits, which -0 is not.
    let is_kept = |normal: DVec3| normals.has_gaps && normal == DVec3::ZERO;
    let changed =
        normals.mapped(
            |normal| if is_kept(normal) { normal } else { change(normal.as_vec3()).as_dvec3() },
        );
    Arc::make_mut(&mut mesh.vertices).rewrite(changed);
    Ok(())
}

fn splice(
    mesh: &mut Mesh,
    id: BufferId,
    draws: &[usize],
    splices: &[Splice],
) -> Result<(), Misfit> {
    let old = mesh.buffers.get(id.index()).ok_or(Misfit)?;
    let mut values = Vec::with_capacity(old.values.len());
    let mut read = 0;
    // For each splice, where it ends in the new buffer.
    let mut new_ends = Vec::with_capacity(splices.len());
    for splice in splices {
        require(splice.insert.iter().all(|&value| value <= old.index_type.largest()))?;
        values.extend_from_slice(old.values.get(read..splice.slot.index()).ok_or(Misfit)?);
        values.extend_from_slice(&splice.insert);
        read = splice.end();
        new_ends.push(values.len());
    }
    values.extend_from_slice(old.values.get(read..).ok_or(Misfit)?);
    mesh.buffers[id.index()] = Arc::new(IndexBuffer { index_type: old.index_type, values });

    // A pure insertion on the border between two draws joins the draw that ends there.
    let moved = |border: usize| {
        let before = |splice: &Splice| {
            splice.slot.index() < border || (splice.end() == border && border > 0)
        };
        match splices.partition_point(before).checked_sub(1) {
            Some(last) => new_ends[last] + border.saturating_sub(splices[last].end()),
            None => border,
        }
    };
    for &draw in draws {
        let draw = &mut mesh.draws[draw];
        let first = moved(draw.first as usize);
        let count = |count: u32| moved(draw.first as usize + count as usize) - first;
        draw.count = draw.count.map(|old| u32::try_from(count(old)).unwrap_or(u32::MAX));
        draw.first = u32::try_from(first).unwrap_or(u32::MAX);
    }
    Ok(())
}

fn reread(mesh: &mut Mesh, id: BufferId, draws: &[usize], to: IndexType) -> Result<(), Misfit> {
    let buffer = buffer_mut(mesh, id)?;
    let from = buffer.index_type;
    *buffer = buffer.reread(to);
    let slots = buffer.values.len() as u64;
    // Counts that already end with the buffer were written for the new type; others follow their
    // bytes.
    let ends = draws
        .iter()
        .map(|&draw| mesh.draws[draw])
        .filter_map(|draw| Some(u64::from(draw.first) + u64::from(draw.count?)));
    let counts_fit = ends
        .max()
        .is_some_and(|end| end == slots || (to.bytes() < from.bytes() && end + 1 == slots));
    let scale = |slots: u32| {
        (u64::from(slots) * from.bytes() as u64 / to.bytes() as u64).min(u32::MAX.into()) as u32
    };
    for &draw in draws {
        let draw = &mut mesh.draws[draw];
        if !counts_fit {
            draw.first = scale(draw.first);
            draw.count = draw.count.map(scale);
        }
        draw.restart =
            draw.restart.map(|value| if value == from.largest() { to.largest() } else { value });
    }
    Ok(())
}

fn convert(mesh: &mut Mesh, id: BufferId, draws: &[usize], to: IndexType) -> Result<(), Misfit> {
    let from = mesh.buffers.get(id.index()).ok_or(Misfit)?.index_type;
    let mut restarts = false;
    for &draw in draws {
        if mesh.draws[draw].restart == Some(from.largest()) {
            mesh.draws[draw].restart = Some(to.largest());
            restarts = true;
        }
    }
    let buffer = buffer_mut(mesh, id)?;
    buffer.index_type = to;
    for value in &mut buffer.values {
        *value =
            if restarts && *value == from.largest() { to.largest() } else { *value & to.largest() };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{Topology, Vertices};

    fn two_draws() -> Mesh {
        let mut mesh = Mesh::new("", Vertices::unplaced(8));
        let draw = *mesh.add_indexed(Topology::Strip, IndexType::U16, (0..8).collect());
        mesh.draws = vec![draw.over(0..4), draw.over(4..8)];
        mesh
    }

    #[test]
    fn a_splice_moves_the_draws_that_share_its_buffer() {
        let mut mesh = two_draws();
        let splices = vec![Splice::new(1..1, vec![0]), Splice::new(4..6, vec![7])];
        Edit::Splice { buffer: BufferId(0), splices }.apply(&mut mesh).unwrap();
        assert_eq!(mesh.stream(&mesh.draws[0]).indices(), [0, 0, 1, 2, 3]);
        assert_eq!(mesh.stream(&mesh.draws[1]).indices(), [7, 6, 7]);
    }

    #[test]
    fn converting_keeps_restarts_and_rereading_keeps_bytes() {
        let mut mesh = Mesh::new("", Vertices::unplaced(3));
        mesh.add_indexed(Topology::Strip, IndexType::U16, vec![1, 0xFFFF]).restart = Some(0xFFFF);
        Edit::Convert { buffer: BufferId(0), index_type: IndexType::U32 }.apply(&mut mesh).unwrap();
        assert_eq!(
            (&mesh.buffers[0].values[..], mesh.draws[0].restart),
            (&[1, u32::MAX][..], Some(u32::MAX))
        );
        Edit::Reread { buffer: BufferId(0), index_type: IndexType::U16 }.apply(&mut mesh).unwrap();
        assert_eq!(mesh.buffers[0].values, [1, 0, 0xFFFF, 0xFFFF]);
    }

    #[test]
    fn edits_for_other_buffers_are_refused() {
        let past_the_end =
            Edit::Splice { buffer: BufferId(0), splices: vec![Splice::new(7..9, vec![])] };
        for edit in [past_the_end, Edit::SwapBytes { buffer: BufferId(1) }, Edit::NegateNormals] {
            assert!(edit.apply(&mut two_draws()).is_err(), "{edit:?}");
        }
    }
}
