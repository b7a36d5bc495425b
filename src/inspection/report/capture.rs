//! What a report says of a captured draw: its event, and what the program had bound.

use std::io::{self, Write};

use serde::Serialize;

use crate::formats::capture::{Drawn, EventId};
use crate::mesh::VertexFormat;
use crate::words::printable;

#[derive(Serialize)]
pub struct CaptureReport {
    event: EventId,
    call: String,
    marker: Option<String>,
    instances: u32,
    inputs: Vec<InputReport>,
    /// Those that are constant, or step once an instance.
    other_inputs: Vec<String>,
    index_buffer: Option<String>,
    index_offset: Option<u64>,
    /// The program's numbers for the mesh's slot 0 and vertex 0.
    from_slot: usize,
    from_vertex: usize,
    #[serde(skip)]
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct InputReport {
    name: String,
    /// What the mesh calls it. None if it is left out.
    attribute: Option<String>,
    format: VertexFormat,
    bgra: bool,
    buffer: String,
    offset: u64,
    stride: u32,
}

impl CaptureReport {
    pub fn of(drawn: &Drawn) -> Self {
        let call = drawn.call();
        let inputs = drawn.inputs().map(|(input, meaning)| InputReport {
            name: input.name.clone(),
            attribute: meaning.map(ToString::to_string),
            format: input.format,
            bgra: input.is_bgra,
            buffer: drawn.buffer_name(input.buffer).into(),
            offset: input.offset,
            stride: input.stride,
        });
        Self {
            event: call.event.id,
            call: call.event.name.clone(),
            marker: call.event.marker.clone(),
            instances: call.instances,
            inputs: inputs.collect(),
            other_inputs: [&call.per_instance[..], &call.constants].concat(),
            index_buffer: call.indices.map(|own| drawn.buffer_name(own.buffer).into()),
            index_offset: call.indices.map(|own| own.offset),
            from_slot: drawn.from_slot,
            from_vertex: drawn.from_vertex,
            remarks: drawn.remarks(),
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        for InputReport { name, format, bgra, buffer, offset, stride, .. } in &self.inputs {
            let (name, buffer) = (printable(name), printable(buffer));
            let order = if *bgra { " as BGRA" } else { "" };
            writeln!(
                out,
                "  {name}: {format}{order} in {buffer}, offset {offset}, stride {stride}"
            )?;
        }
        if let Some((buffer, offset)) = self.index_buffer.as_ref().zip(self.index_offset) {
            writeln!(out, "  indices: in {}, offset {offset}", printable(buffer))?;
        }
        self.remarks.iter().try_for_each(|text| writeln!(out, "  {text}"))
    }
}
