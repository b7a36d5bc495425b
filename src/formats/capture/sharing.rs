//! How a frame's draws divide their buffers among them.

use std::collections::{HashMap, HashSet};

use super::{Call, ContentsId};

/// A buffer, and the offset that it is read from.
type Start = (ContentsId, u64);

pub struct Sharing {
    /// The buffers of which draws use different parts.
    parted: HashSet<ContentsId>,
    /// The slot after each draw's last.
    ends: HashSet<(Start, u64)>,
}

impl Call {
    fn vertex_start(&self) -> Option<Start> {
        self.inputs.first().map(|input| (input.buffer, input.offset))
    }

    fn index_start(&self) -> Option<Start> {
        self.indices.map(|indices| (indices.buffer, indices.offset))
    }

    /// Of the buffer that its slots are in.
    fn slot_start(&self) -> Option<Start> {
        self.index_start().or(self.vertex_start())
    }
}

impl Sharing {
    pub fn of(draws: &[Call]) -> Self {
        let (mut parted, mut ends) = (HashSet::new(), HashSet::new());
        let (mut of_indices, mut of_vertices) = (HashMap::new(), HashMap::new());
        for call in draws {
            // The same indices may well serve other vertices.
            let slots = (call.index_start(), call.first, call.count);
            if let Some((buffer, _)) = call.index_start()
                && *of_indices.entry(buffer).or_insert(slots) != slots
            {
                parted.insert(buffer);
            }
            let vertices = (call.vertex_start(), slots, call.base_vertex);
            if let Some((buffer, _)) = call.vertex_start()
                && *of_vertices.entry(buffer).or_insert(vertices) != vertices
            {
                parted.insert(buffer);
            }
            let end = u64::from(call.first) + u64::from(call.count);
            ends.extend(call.slot_start().filter(|_| call.count > 0).map(|start| (start, end)));
        }
        Self { parted, ends }
    }

    pub fn is_one_part(&self, call: &Call) -> bool {
        let mut starts = call.vertex_start().into_iter().chain(call.index_start());
        call.has_company || starts.any(|(buffer, _)| self.parted.contains(&buffer))
    }

    pub fn follows_another(&self, call: &Call) -> bool {
        call.slot_start().is_some_and(|start| self.ends.contains(&(start, call.first.into())))
    }
}
