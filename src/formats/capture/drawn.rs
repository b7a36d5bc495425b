//! Where a mesh came from in its capture.

use std::sync::Arc;

use super::meanings::position_in;
use super::{Call, ContentsId, Frame, Input, PositionChoice};
use crate::mesh::{Semantic, Slot};
use crate::words::{counted, listed, printable};

#[derive(Debug)]
pub struct Drawn {
    pub(super) frame: Arc<Frame>,
    pub(super) nth: usize,
    /// What each input is taken for. None is one that is left out.
    pub(super) meanings: Vec<Option<Semantic>>,
    /// The slot and the vertex of the program's buffers that are the mesh's first.
    pub from_slot: usize,
    pub from_vertex: usize,
    /// Other draws use other parts of its buffers, so what it leaves out is not missed.
    pub is_one_part: bool,
    /// It begins at the very slot where another draw ends.
    pub follows_another: bool,
}

impl Drawn {
    pub fn call(&self) -> &Call {
        &self.frame.draws[self.nth]
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&Input, Option<&Semantic>)> {
        self.call().inputs.iter().zip(self.meanings.iter().map(Option::as_ref))
    }

    pub fn position(&self) -> Option<&Input> {
        let (input, _) =
            self.inputs().find(|&(_, meaning)| meaning == Some(&Semantic::Position))?;
        Some(input)
    }

    /// Whether these choices give it the position that it has.
    pub fn keeps_position_under(&self, choices: &[PositionChoice]) -> bool {
        let inputs = &self.call().inputs;
        position_in(inputs, choices).map(|nth| &inputs[nth]) == self.position()
    }

    pub fn buffer_name(&self, buffer: ContentsId) -> &str {
        self.frame.buffers.get(buffer.0).map_or("", |own| &own.name)
    }

    /// The program's index buffer, and the byte in it of one of the mesh's slots.
    pub fn place_of(&self, slot: Slot) -> Option<(&str, u64)> {
        let indices = self.call().indices?;
        let bytes = (self.from_slot + slot.index()) * indices.index_type.bytes();
        Some((self.buffer_name(indices.buffer), indices.offset + bytes as u64))
    }

    /// Sentences on what the mesh does not show of the call.
    pub fn remarks(&self) -> Vec<String> {
        let (call, mut remarks) = (self.call(), Vec::new());
        let starts = [("slot", self.from_slot), ("vertex", self.from_vertex)];
        let moved = starts.into_iter().filter(|(_, start)| *start > 0);
        let moved =
            Vec::from_iter(moved.map(|(what, start)| format!("{what} 0 is its {what} {start}")));
        if !moved.is_empty() {
            remarks
                .push(format!("Only the drawn part of a buffer shows: {}.", moved.join(", and ")));
        }
        if call.instances != 1 {
            remarks.push(format!("It draws {}.", counted(call.instances as usize, "instance")));
        }
        for (kind, names) in
            [("For each instance", &call.per_instance), ("Constant", &call.constants)]
        {
            if !names.is_empty() {
                remarks.push(format!("{kind}: {}.", printable(&listed(names))));
            }
        }
        remarks
    }
}
