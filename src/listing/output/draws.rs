//! The draws of a mesh: the code's own calls, or one draw of everything.

use super::arrays::Candidate;
use super::indices::Indices;
use crate::listing::run::{Machine, Primitive, Run, Submitted};
use crate::listing::trace::Trace;
use crate::listing::{Chosen, Line};
use crate::mesh::{Draw, IndexBuffer, Mesh, Topology};

/// The calls that draw these positions. One that draws the same again, elsewhere, counts once.
pub fn of(machine: &Machine, positions: Option<&Candidate>) -> Vec<Submitted> {
    if positions.is_some_and(|own| own.is_immediate) {
        return machine.graphics.immediate.draws.clone();
    }
    let is_ours = |draw: &&Submitted| {
        let mut handles =
            draw.bound.attributes.iter().filter_map(|own| own.handle.as_ref()).peekable();
        let uploaded = positions.filter(|own| own.upload.is_some());
        handles.peek().is_none()
            || uploaded.is_none_or(|own| handles.any(|handle| own.is_in(Some(handle))))
    };
    let mut draws = Vec::from_iter(machine.graphics.draws.iter().filter(is_ours).cloned());
    let has_triangles = |draw: &Submitted| draw.primitive.is_none_or(Primitive::has_triangles);
    // A wireframe or points over the surface have a buffer of their own.
    if let Some(first) = draws.iter().find(|draw| has_triangles(draw)).cloned() {
        let buffer = |draw: &Submitted| draw.bound.elements.as_ref().map(std::rc::Rc::as_ptr);
        draws.retain(|draw| {
            has_triangles(draw)
                && (!draw.is_indexed || !first.is_indexed || buffer(draw) == buffer(&first))
        });
    }
    let mut seen = rustc_hash::FxHashSet::default();
    draws.retain(|draw| seen.insert((draw.is_indexed, draw.first, draw.count, draw.base_vertex)));
    draws
}

/// The one primitive that the code names, or its one that has triangles.
fn named_primitive(machine: &mut Machine) -> Option<Primitive> {
    // A draw call that was not run, such as an event handler's, may still name the topology.
    if machine.graphics.mentioned.is_empty() {
        let names = machine.names.symbols().map(|name| machine.names.text(name));
        let constants = names.filter(|name| {
            name.contains("TRIANGLE_") || name.ends_with("_TRIANGLES") && name.starts_with("GL_")
        });
        constants.for_each(|name| machine.graphics.mention(name, ""));
    }
    let mentioned = &machine.graphics.mentioned;
    let with_triangles =
        Vec::from_iter(mentioned.iter().copied().filter(|own| own.has_triangles()));
    match (&with_triangles[..], &mentioned[..]) {
        ([only], _) | (_, [only]) => Some(*only),
        _ => None,
    }
}

/// The restart value that the code states, or else one that is in the buffer and names no vertex.
fn restart(
    machine: &Machine,
    buffer: &IndexBuffer,
    vertices: usize,
    implied: Option<Primitive>,
    submitted: &[Submitted],
) -> Option<u32> {
    const SHORT: u32 = 0xFFFF;
    let largest = buffer.index_type.largest();
    let may_restart =
        machine.graphics.enables_restart || implied != Some(Primitive::Plain(Topology::List));
    // A language whose numbers have no width may mean either.
    let may_be_short = !machine.family.is_typed() && submitted.is_empty();
    if machine.graphics.restart.is_some() {
        machine.graphics.restart
    } else if may_restart && vertices <= largest as usize && buffer.values.contains(&largest) {
        Some(largest)
    } else if may_be_short && vertices < SHORT as usize && buffer.values.contains(&SHORT) {
        Some(SHORT)
    } else {
        None
    }
}

pub fn add(
    machine: &mut Machine,
    mesh: &mut Mesh,
    indices: Option<Indices>,
    submitted: &[Submitted],
    wanted: Option<Topology>,
    chosen: &mut Chosen,
    trace: &mut Trace,
) -> Run<()> {
    let named = named_primitive(machine);
    let rows = indices.as_ref().map_or(&[][..], |own| &own.rows);
    let has_polygons = rows.iter().any(|&corners| corners != 3)
        && rows.iter().all(|&corners| corners >= 3)
        && (rows.iter().any(|&corners| corners % 3 != 0)
            || rows.iter().any(|&corners| corners != rows[0]));
    let is_list = indices.as_ref().is_some_and(|own| {
        own.is_of_faces || !rows.is_empty() || matches!(own.period, Some(3 | 6))
    });
    let is_of_lines = indices.as_ref().is_some_and(|own| own.is_of_lines);
    let lines = is_of_lines.then_some(Primitive::Plain(Topology::Lines));
    let implied = lines.or(named).or(is_list.then_some(Primitive::Plain(Topology::List)));
    let faces = (has_polygons && submitted.is_empty()).then(|| rows.to_vec());

    let mut whole = Draw::new(Topology::List);
    if let Some(Indices { buffer, .. }) = indices {
        whole.restart = restart(machine, &buffer, mesh.vertices.len(), implied, submitted);
        whole.buffer = Some(mesh.add_buffer(buffer.index_type, buffer.values));
    }
    let mut push = |draw: Draw, line: Line| {
        mesh.draws.push(draw);
        trace.draws.push(line);
    };
    if let Some(faces) = faces.filter(|_| wanted.is_none()) {
        let topology = if named == Some(Primitive::Plain(Topology::Strip)) {
            Topology::Strip
        } else {
            Topology::Fan
        };
        let mut first = 0;
        for corners in faces {
            push(Draw { topology, ..whole }.over(first..first + corners), Line::NONE);
            first += corners;
        }
        machine.note(format!("Each row of indices is drawn as a {topology} of its own."));
        return Ok(());
    }
    let everything = [Submitted { is_indexed: true, ..Submitted::from(0, None, Line::NONE) }];
    let available = if whole.buffer.is_some() { trace.slots.len() } else { trace.vertices.len() };
    for call in if submitted.is_empty() { &everything } else { submitted } {
        let slot = |own: i64| own.clamp(0, u32::MAX.into()) as u32;
        let (first, count) = (slot(call.first), call.count.map(slot));
        let base_vertex = call.base_vertex.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let draw = Draw {
            first,
            count,
            base_vertex,
            buffer: whole.buffer.filter(|_| call.is_indexed),
            ..whole
        };
        match wanted.map(Primitive::Plain).or(call.primitive).or(implied) {
            Some(Primitive::Plain(topology)) => push(Draw { topology, ..draw }, call.line),
            Some(Primitive::Quads) => {
                let end =
                    count.map_or(available, |count| available.min(first as usize + count as usize));
                for start in (first as usize..end).step_by(4) {
                    machine.reserve(4)?;
                    push(
                        Draw { topology: Topology::Fan, ..draw }.over(start..end.min(start + 4)),
                        call.line,
                    );
                }
                machine.note("Each quad is drawn as a fan of its own.".into());
            }
            None => {
                push(draw, call.line);
                chosen.lacks_topology = true;
            }
        }
    }
    Ok(())
}
