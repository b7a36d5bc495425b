//! From vertex numbers in drawing order to typed index buffers, or to repeated vertices.

use std::ops::Range;
use std::sync::Arc;

use super::{LayoutError, LayoutOptions};
use crate::mesh::{
    BufferId, Draw, DrawOrigin, Edit, IndexBuffer, IndexType, MAX_VERTICES, Mesh, Rebuild,
    Topology, within,
};

/// Stands for the restart value until the index type is known.
pub const CUT: u32 = u32::MAX;
/// Vertices that 16-bit indices can name and still keep their restart value.
pub const MOST_16_BIT: usize = 0xFFFF;

/// One future index buffer and its draws.
pub struct Batch {
    pub topology: Topology,
    pub values: Vec<u32>,
    pub has_cuts: bool,
    /// The slots of each draw; None is one draw of everything.
    pub draws: Option<Vec<Range<usize>>>,
    pub base_vertex: i32,
    pub origin: DrawOrigin,
}

impl Batch {
    pub fn whole(topology: Topology, values: Vec<u32>) -> Self {
        Self {
            topology,
            values,
            has_cuts: false,
            draws: None,
            base_vertex: 0,
            origin: DrawOrigin::default(),
        }
    }

    /// One draw with a restart between the pieces.
    pub fn cut(topology: Topology, pieces: Vec<Vec<u32>>) -> Self {
        Self { has_cuts: pieces.len() > 1, ..Self::whole(topology, pieces.join(&CUT)) }
    }

    /// A draw for each piece of `values` between cuts.
    pub fn separate(topology: Topology, values: &[u32]) -> Self {
        let (mut kept, mut draws) = (Vec::with_capacity(values.len()), Vec::new());
        for piece in values.split(|&value| value == CUT).filter(|piece| !piece.is_empty()) {
            draws.push(kept.len()..kept.len() + piece.len());
            kept.extend_from_slice(piece);
        }
        Self { draws: Some(draws), ..Self::whole(topology, kept) }
    }
}

pub fn finish(
    batches: Vec<Batch>,
    vertex_order: Option<Vec<u32>>,
    vertex_count: usize,
    options: &LayoutOptions,
) -> Result<Rebuild, LayoutError> {
    // With nothing to draw there would be no vertex left, and no file to write.
    if options.unindexed && batches.iter().any(|batch| !batch.values.is_empty()) {
        return expanded(batches, vertex_order, vertex_count, options.batch_limit());
    }
    let mut rebuild = Rebuild { vertex_order, ..Rebuild::default() };
    for mut batch in batches {
        let highest = batch
            .values
            .iter()
            .copied()
            .filter(|&value| !(batch.has_cuts && value == CUT))
            .max()
            .unwrap_or(0);
        // The largest value of a type stays free: many APIs always restart at it.
        let index_type =
            options.index_type.unwrap_or(IndexType::for_vertices(highest as usize + 1));
        if highest >= index_type.largest() && index_type != IndexType::U32 {
            return Err(LayoutError::TooNarrow(highest, index_type));
        }
        batch.values.iter_mut().for_each(|value| *value &= index_type.largest());
        // Thousands of small batches are one buffer, and not one each.
        let shared = rebuild
            .buffers
            .last()
            .filter(|last| options.has_small_batches() && last.index_type == index_type);
        if shared.is_none() {
            rebuild.buffers.push(Arc::new(IndexBuffer { index_type, values: Vec::new() }));
        }
        let last = rebuild.buffers.len() - 1;
        let draw = Draw {
            buffer: Some(BufferId::new(last)),
            restart: batch.has_cuts.then(|| index_type.largest()),
            base_vertex: batch.base_vertex,
            origin: batch.origin,
            ..Draw::new(batch.topology)
        };
        let values = &mut Arc::make_mut(&mut rebuild.buffers[last]).values;
        let over =
            |slots: Range<usize>| draw.over(values.len() + slots.start..values.len() + slots.end);
        match batch.draws {
            Some(ranges) => rebuild.draws.extend(ranges.into_iter().map(over)),
            None if options.has_small_batches() => rebuild.draws.push(over(0..batch.values.len())),
            None => rebuild.draws.push(draw),
        }
        if values.is_empty() { *values = batch.values } else { values.extend(batch.values) }
    }
    Ok(rebuild)
}

fn expanded(
    batches: Vec<Batch>,
    old_order: Option<Vec<u32>>,
    vertex_count: usize,
    most_in_draw: Option<usize>,
) -> Result<Rebuild, LayoutError> {
    within(
        batches.iter().map(|batch| batch.values.len() as u64).sum(),
        MAX_VERTICES,
        "unindexed vertices",
    )?;
    let (mut order, mut draws) = (Vec::new(), Vec::new());
    for batch in batches {
        let draw = Draw { origin: batch.origin, ..Draw::new(batch.topology) };
        let batch =
            if batch.has_cuts { Batch::separate(batch.topology, &batch.values) } else { batch };
        let whole = 0..batch.values.len();
        for slots in batch.draws.unwrap_or_else(|| Vec::from([whole])) {
            for slots in limited(slots, batch.topology, most_in_draw.unwrap_or(usize::MAX)) {
                draws.push(draw.over(order.len()..order.len() + slots.len()));
                order.extend(&batch.values[slots]);
            }
        }
    }
    if order.iter().any(|&vertex| vertex as usize >= vertex_count) {
        return Err(LayoutError::OutOfRange);
    }
    if let Some(old) = old_order {
        order.iter_mut().for_each(|vertex| *vertex = old[*vertex as usize]);
    }
    if let [only] = &mut draws[..] {
        only.count = None;
    }
    Ok(Rebuild { vertex_order: Some(order), draws, ..Rebuild::default() })
}

/// A list or strip in pieces of at most `most` slots. A strip's each start on an even triangle.
fn limited(slots: Range<usize>, topology: Topology, most: usize) -> Vec<Range<usize>> {
    let (step, overlap) = match topology {
        Topology::List if slots.len() > most => (most / 3 * 3, 0),
        Topology::Strip if slots.len() > most => ((most - 2) / 2 * 2, 2),
        _ => return vec![slots],
    };
    let starts = (slots.start..slots.end - overlap).step_by(step);
    starts.map(|start| start..slots.end.min(start + step + overlap)).collect()
}

/// The mesh's own buffers in another index type, which must hold every value.
pub fn retyped(mesh: &Mesh, index_type: Option<IndexType>) -> Result<Rebuild, LayoutError> {
    let mut mesh = mesh.clone();
    let mut restarts = vec![None; mesh.buffers.len()];
    for (id, r) in mesh.draws.iter().filter_map(|draw| draw.buffer.zip(draw.restart)) {
        restarts[id.index()] = Some(r);
    }
    let mut edits = Vec::new();
    for (id, restart) in restarts.into_iter().enumerate() {
        let (buffer, Some(index_type)) = (&mesh.buffers[id], index_type) else { break };
        let is_cut = |value: u32| Some(value) == restart && value == buffer.index_type.largest();
        let highest =
            buffer.values.iter().copied().filter(|&value| !is_cut(value)).max().unwrap_or(0);
        if highest >= index_type.largest() && index_type.bytes() < buffer.index_type.bytes() {
            return Err(LayoutError::TooNarrow(highest, index_type));
        }
        edits.push(Edit::Convert { buffer: BufferId::new(id), index_type });
    }
    Edit::apply_all(&edits, &mut mesh).expect("the buffers exist");
    Ok(Rebuild { buffers: mesh.buffers, draws: mesh.draws, ..Rebuild::default() })
}
