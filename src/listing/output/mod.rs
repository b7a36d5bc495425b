//! From the state that a run leaves to a mesh: which arrays are the buffers, and how they are
//! drawn.

mod arrays;
mod choice;
mod draws;
mod indices;
mod sheet;
mod stride;
mod vertices;

use self::arrays::{Candidate, Exposure};
use super::names::Content;
use super::run::value::{Cause, Doubt, Value};
use super::run::{Halt, Machine, Run};
use super::trace::Trace;
use super::{Chosen, Refusal, Settings};
use crate::error::ErrorKind;
use crate::mesh::{Mesh, Topology};
use crate::words::{listed, quoted, suggestion};

pub struct Output {
    pub mesh: Mesh,
    pub trace: Trace,
    pub chosen: Chosen,
    /// A statement in a loop wrote some of it, or a call draws it. If not, it may be only a table.
    pub is_made: bool,
    /// Only its numbers say that it holds positions, so it may be a step on the way to them.
    pub is_unsure: bool,
}

fn refused<T>(refusal: Refusal) -> Run<T> {
    Err(Box::new(Halt::Refused(refusal)))
}

fn named<'c>(candidates: &'c [Candidate], name: &str) -> Run<&'c Candidate> {
    if let Some(found) = candidates.iter().find(|own| own.name == name) {
        return Ok(found);
    }
    let choices = suggestion(name, &Vec::from_iter(candidates.iter().map(|own| own.name.as_str())));
    let message = format!("the code leaves no array {}. {choices}", quoted(name));
    refused(Refusal::new(ErrorKind::InvalidArgument, message))
}

/// Refuses where a variable is named as a buffer and holds what could not be run. Some other
/// array would then only pass for it.
fn check_known(machine: &Machine, endings: &str, what: &str) -> Run<()> {
    let frame = machine.named_cells(machine.entry_frame.as_ref());
    let fields = machine.instance.object().into_iter().flat_map(|own| own.fields());
    for (name, cell) in frame.into_iter().chain(machine.named_cells(None)).chain(fields) {
        let words = machine.names.words(name);
        let doubt = match &cell.value {
            Value::Unknown(doubt) => Some(*doubt),
            value => value.open().and_then(|open| open.doubt),
        };
        let is_buffer = words.ends(endings) && !words.has("n num* count total max size");
        // What an API's call gives is only a handle.
        let is_lost = |doubt: &Doubt| {
            matches!(doubt.cause, Cause::Call | Cause::Unsupported)
                && !machine.names.words(doubt.name).has("buffer* attrib* location")
        };
        if let Some(doubt) = doubt.filter(|doubt| is_buffer && is_lost(doubt)) {
            return refused(machine.refusal(doubt, what, cell.line));
        }
    }
    Ok(())
}

/// None if the run has left nothing that could be vertices or indices.
pub fn gather(machine: &mut Machine, text: &str, settings: &Settings) -> Run<Option<Output>> {
    let candidates = arrays::candidates(machine)?;
    let positions = match &settings.positions {
        Some(name) => Some(named(&candidates, name)?),
        None => choice::likeliest_positions(machine, &candidates),
    };
    let submitted = draws::of(machine, positions);
    let indices = match settings.indices.as_deref() {
        Some(Settings::NO_INDICES) => None,
        Some(name) => Some(named(&candidates, name)?),
        None => choice::likeliest_indices(&candidates, positions, &submitted),
    };
    if settings.positions.is_none()
        && positions.is_none_or(|own| own.content != Some(Content::Positions) || !own.has_several())
    {
        check_known(machine, "vertices verts positions points", "the array of positions")?;
    }
    if settings.indices.is_none()
        && indices.is_none()
        && submitted.iter().all(|draw| draw.is_indexed)
    {
        check_known(machine, "indices faces triangles tris", "the array of indices")?;
        if let Some(draw) = submitted.first().filter(|_| positions.is_some()) {
            let message = "this draws by indices that the text does not make. Paste that part too";
            return refused(Refusal::at(draw.line, ErrorKind::Unsupported, message));
        }
    }
    if positions.is_none() && indices.is_none_or(|own| own.content != Some(Content::Indices)) {
        return Ok(None);
    }

    let mut chosen = Chosen {
        positions: positions.map(|own| own.name.clone()),
        indices: indices.map(|own| own.name.clone()),
        arrays: candidates.iter().map(|own| own.name.clone()).collect(),
        ..Chosen::default()
    };
    chosen.arrays.sort();
    chosen.arrays.dedup();
    let is_zeroed = positions
        .into_iter()
        .chain(indices)
        .all(|own| !own.sheet.leaves.iter().any(sheet::Leaf::is_garbage));
    let made = [indices, positions].map(|own| own?.made);
    let mut trace = Trace { made, is_zeroed, ..Trace::default() };
    let buffer =
        indices.map(|own| indices::read(machine, own, &submitted, &mut trace)).transpose()?;
    let named_count = buffer.as_ref().map(|own| own.named_vertices());
    let vertices = match positions {
        Some(own) => {
            let hints = vertices::Hints {
                text,
                columns: settings.columns.as_ref(),
                named_count,
                submitted: &submitted,
            };
            vertices::read(machine, own, &candidates, &hints, &mut chosen, &mut trace)?
        }
        None => {
            machine.note("The code makes indices and no positions.".into());
            crate::mesh::Vertices::unplaced(named_count.unwrap_or(0))
        }
    };
    let mut mesh = Mesh::new("", vertices);
    let is_of_triangles =
        buffer.is_none() && positions.is_some_and(|own| own.sheet.is_of_triangles);
    let topology = settings.topology.or(is_of_triangles.then_some(Topology::List));
    draws::add(machine, &mut mesh, buffer, &submitted, topology, &mut chosen, &mut trace)?;

    let is_rival = |own: &&Candidate| {
        own.content == Some(Content::Positions)
            && own.exposure >= Exposure::Given
            && Some(&own.name) != chosen.positions.as_ref()
            && positions.is_some_and(|used| used.sheet.last != own.sheet.last)
    };
    let mut rivals =
        Vec::from_iter(candidates.iter().filter(is_rival).map(|own| quoted(&own.name)));
    rivals.dedup();
    if !rivals.is_empty() {
        machine.note(format!("Other vertices are not shown: {}.", listed(&rivals)));
    }
    let is_made = !submitted.is_empty()
        || positions.into_iter().chain(indices).any(|own| own.sheet.is_looped());
    (trace.feeds, trace.overrun) = (std::mem::take(&mut machine.feeds), machine.overrun.take());
    let is_unsure = chosen.indices.is_none()
        && positions.is_some_and(|own| own.content.is_none() && own.exposure < Exposure::Given);
    Ok(Some(Output { mesh, trace, chosen, is_made, is_unsure }))
}
