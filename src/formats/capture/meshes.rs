//! A mesh for each draw call. Draws that read the same bytes in the same way share their buffers.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::binding::Binding;
use super::meanings::meanings;
use super::notes::Notes;
use super::sharing::Sharing;
use super::window::{Allowance, has_junk_outside, named_vertices};
use super::{Call, ContentsId, Drawn, Frame, Indices, Obstacle, PositionChoice};
use crate::error::ErrorKind;
use crate::formats::raw::index_buffer;
use crate::formats::{Problem, Scene};
use crate::mesh::{
    BufferId, ByteOrder, Draw, IndexBuffer, IndexType, MAX_TRIANGLES, MAX_VERTICES, Mesh, Semantic,
    Stream, Vertices,
};
use crate::progress::Progress;
use crate::words::{listed, quoted, suggestion};

pub struct Meshes {
    pub scene: Scene,
    /// One for each mesh.
    pub drawn: Vec<Arc<Drawn>>,
    /// Those of the scene's notes that are about draws with no mesh.
    pub unopened: Vec<String>,
}

impl Meshes {
    pub fn of(
        frame: &Arc<Frame>,
        choices: &[PositionChoice],
        progress: &Progress,
    ) -> Result<Self, Problem> {
        check_choices(frame, choices)?;
        progress.begin("Making meshes")?;
        let mut maker = Maker::new(frame);
        let (mut scene, mut drawn, mut unopened) = (Scene::default(), Vec::new(), Notes::default());
        for skipped in &frame.skipped {
            unopened.skip(skipped.event.id, &skipped.cause);
        }
        for (nth, call) in frame.draws.iter().enumerate() {
            progress.advance(nth as f32 / frame.draws.len() as f32)?;
            match maker.mesh(nth, choices) {
                Ok((mesh, own)) => {
                    maker.notes.describe(call);
                    scene.meshes.push(mesh);
                    drawn.push(Arc::new(own));
                }
                Err(cause) => unopened.skip(call.event.id, &Obstacle::Unreadable(cause.into())),
            }
        }
        let mut unopened = unopened.into_sentences();
        if frame.draws.is_empty() && frame.skipped.is_empty() {
            unopened.push("The frame has no draw calls.".into());
        }
        scene.notes = [unopened.clone(), maker.notes.into_sentences()].concat();
        scene.notes.extend(guesses(&drawn, choices));
        scene.remainder.names_meshes = true;
        scene.remainder.add("the rest of the frame, with the shaders that place each draw");
        Ok(Self { scene, drawn, unopened })
    }
}

/// A name that was typed must be some draw's.
fn check_choices(frame: &Frame, choices: &[PositionChoice]) -> Result<(), Problem> {
    let fits = |choice: &PositionChoice| {
        frame.draws.iter().any(|call| choice.place_in(&call.inputs).is_some())
    };
    let Some(misfit) = choices.iter().find(|own| own.among.is_none() && !fits(own)) else {
        return Ok(());
    };
    let inputs = frame.draws.iter().flat_map(|call| &call.inputs);
    let possible = inputs.filter(|input| input.can_be(&Semantic::Position));
    let names = Vec::from_iter(BTreeSet::from_iter(possible.map(|input| input.name.as_str())));
    let (name, others) = (quoted(&misfit.name), suggestion(&misfit.name, &names));
    let cause = format!("no draw has an input {name} that can be its position. {others}");
    Err(Problem::new(ErrorKind::InvalidArgument, cause))
}

fn guesses(drawn: &[Arc<Drawn>], choices: &[PositionChoice]) -> Option<String> {
    const MOST_NAMED: usize = 6;
    let is_guessed = |own: &&Arc<Drawn>| {
        choices.iter().all(|choice| choice.place_in(&own.call().inputs).is_none())
    };
    let positions = drawn.iter().filter(is_guessed).filter_map(|own| own.position());
    let mut names = Vec::from_iter(BTreeSet::from_iter(positions.map(|own| quoted(&own.name))));
    if names.len() > MOST_NAMED {
        names.splice(MOST_NAMED.., ["others".into()]);
    }
    let advice = "On the command line, FILE:position=NAME sets it.";
    (!names.is_empty()).then(|| format!("The position is guessed: {}. {advice}", listed(&names)))
}

const NOT_KEPT: &str = "the bytes are missing";
const TOO_MUCH: &str = "the frame passes the limit of 50,000,000 vertices or triangles \
    (FILE:event=N opens one draw)";

struct Maker<'a> {
    frame: &'a Arc<Frame>,
    allowance: Allowance,
    sharing: Sharing,
    vertices: HashMap<(Binding<'a>, Range<usize>), Arc<Vertices>>,
    indices: HashMap<(ContentsId, u64, IndexType, usize), Arc<IndexBuffer>>,
    /// Of the meshes so far.
    vertex_count: usize,
    /// Three slots of lines or points count as one.
    triangle_count: usize,
    notes: Notes,
}

impl<'a> Maker<'a> {
    fn new(frame: &'a Arc<Frame>) -> Self {
        Self {
            frame,
            allowance: Allowance::among(frame.draws.len()),
            sharing: Sharing::of(&frame.draws),
            vertices: HashMap::new(),
            indices: HashMap::new(),
            vertex_count: 0,
            triangle_count: 0,
            notes: Notes::default(),
        }
    }

    fn mesh(
        &mut self,
        nth: usize,
        choices: &[PositionChoice],
    ) -> Result<(Mesh, Drawn), &'static str> {
        let frame = self.frame;
        let call = &frame.draws[nth];
        let mut mesh = Mesh { name: call.event.to_string(), ..Mesh::default() };
        let mut draw = Draw {
            first: call.first,
            count: Some(call.count),
            base_vertex: call.base_vertex,
            ..Draw::new(call.topology)
        };
        let mut from_slot = 0;
        if let Some(indices) = call.indices {
            let (buffer, start) = self.index_buffer(call, indices)?;
            mesh.buffers.push(buffer);
            (draw.buffer, draw.restart) = (Some(BufferId(0)), indices.restart);
            from_slot = start;
            draw.skip_slots(from_slot as u32);
        }

        let mut meanings = Vec::from_iter(meanings(&call.inputs, choices).into_iter().map(Some));
        let held = self.held_vertices(call, &meanings)?;
        let stream = Stream::new(&draw, mesh.buffers.first().map(|own| &own.values[..]), held.end);
        let (named, slots) = (named_vertices(&stream, held.clone()), stream.slots.len());
        let end = self.leave_out_short_inputs(call, &mut meanings, named.end).min(held.end);
        let kept = call.inputs.iter().zip(&meanings);
        let binding =
            Binding(kept.filter_map(|(input, own)| Some((input, own.clone()?))).collect());
        let from_vertex;
        (mesh.vertices, from_vertex) = self.window(binding, held.start..end, named)?;
        draw.skip_vertices(from_vertex as u32);
        mesh.draws.push(draw);

        self.triangle_count += call.topology.triangles_in(slots).max(slots.div_ceil(3));
        if self.triangle_count > MAX_TRIANGLES {
            return Err(TOO_MUCH);
        }
        let drawn = Drawn {
            frame: frame.clone(),
            nth,
            meanings,
            from_slot,
            from_vertex,
            is_one_part: self.sharing.is_one_part(call),
            follows_another: self.sharing.follows_another(call),
        };
        Ok((mesh, drawn))
    }

    /// With the slot of the program's buffer that it begins at.
    fn index_buffer(
        &mut self,
        call: &Call,
        Indices { buffer, offset, index_type, from_slot, .. }: Indices,
    ) -> Result<(Arc<IndexBuffer>, usize), &'static str> {
        let (frame, width) = (self.frame, index_type.bytes());
        let place_of = |slot: u32| offset.saturating_add(u64::from(slot) * width as u64);
        let all = frame.bytes_from(buffer, place_of(from_slot)).ok_or(NOT_KEPT)?.len() / width;
        let is_whole = self.allowance.admits_slots(all, call.count as usize);
        let (start, most) = if is_whole && from_slot <= call.first {
            (from_slot, all)
        } else {
            (call.first, call.count as usize)
        };
        let bytes = frame.bytes_from(buffer, place_of(start)).ok_or(NOT_KEPT)?;
        let bytes = &bytes[..bytes.len().min(most.saturating_mul(width))];
        let known = self.indices.entry((buffer, place_of(start), index_type, bytes.len()));
        let shared =
            known.or_insert_with(|| index_buffer(bytes, index_type, ByteOrder::Little).into());
        Ok((shared.clone(), start as usize))
    }

    /// Those that the position's buffer holds.
    fn held_vertices(
        &self,
        call: &Call,
        meanings: &[Option<Semantic>],
    ) -> Result<Range<usize>, &'static str> {
        let nth = meanings.iter().position(|own| *own == Some(Semantic::Position));
        let position = call.inputs.get(nth.unwrap_or(0)).ok_or(NOT_KEPT)?;
        let interleaved = call
            .inputs
            .iter()
            .filter(|input| (input.buffer, input.stride) == (position.buffer, position.stride));
        let from = call.from_vertex as usize;
        let end = interleaved.map(|input| input.end(self.frame, from)).min().flatten();
        Ok(from..end.ok_or(NOT_KEPT)?)
    }

    /// Takes the meaning from each input that never advances, or that ends before `needed`.
    /// Returns where the rest end.
    fn leave_out_short_inputs(
        &mut self,
        call: &Call,
        meanings: &mut [Option<Semantic>],
        needed: usize,
    ) -> usize {
        let mut shortest = usize::MAX;
        for (input, meaning) in call.inputs.iter().zip(meanings) {
            let end = input.end(self.frame, call.from_vertex as usize).unwrap_or(0);
            let cause = if input.stride == 0 && *meaning != Some(Semantic::Position) {
                "its stride of 0 gives every vertex the same value"
            } else if end < needed {
                "its buffer ends before the draw does"
            } else {
                shortest = shortest.min(end);
                continue;
            };
            *meaning = None;
            let name = quoted(&input.name);
            self.notes.add(call.event.id, format!("{name} is left out, as {cause}"));
        }
        shortest
    }

    /// All of `held`, or only `named`, with the vertex that it begins at.
    fn window(
        &mut self,
        binding: Binding<'a>,
        held: Range<usize>,
        named: Range<usize>,
    ) -> Result<(Arc<Vertices>, usize), &'static str> {
        let mut range = named.clone();
        if self.allowance.admits_vertices(held.len(), named.len()) {
            let whole = self.shared(&binding, held.clone())?;
            if !has_junk_outside(&whole, named.start - held.start..named.end - held.start) {
                range = held;
            }
        }
        let vertices = self.shared(&binding, range.clone())?;
        self.vertex_count += range.len();
        Ok((vertices, range.start))
    }

    fn shared(
        &mut self,
        binding: &Binding<'a>,
        range: Range<usize>,
    ) -> Result<Arc<Vertices>, &'static str> {
        if self.vertex_count + range.len() > MAX_VERTICES {
            return Err(TOO_MUCH);
        }
        let key = (binding.clone(), range.clone());
        if let Some(known) = self.vertices.get(&key) {
            return Ok(known.clone());
        }
        let vertices = Arc::new(binding.vertices(self.frame, range).ok_or(NOT_KEPT)?);
        self.vertices.insert(key, vertices.clone());
        Ok(vertices)
    }
}
