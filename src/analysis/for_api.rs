//! Repairs that the chosen API can follow. It is no help to switch on a restart that it lacks.

use super::{Code, Finding};
use crate::assembly::Api;
use crate::assembly::rewrite::without_restarts;
use crate::mesh::{Draw, Edit, Mesh, Splice, Topology, splice_edits};
use crate::named::Named;

/// Extends the repair of a restart mismatch until it draws the same under `api`.
pub fn adapted(mut error: Finding, mesh: &Mesh, api: Api) -> Finding {
    let mut meant = mesh.clone();
    let Some(repair) = error.repair.as_mut().filter(|_| error.code == Code::RestartMismatch) else {
        return error;
    };
    if Edit::apply_all(&repair.edits, &mut meant).is_err() {
        return error;
    }
    let (mut splices, mut settings, mut advice) = (Vec::new(), Vec::new(), None);
    for (id, draw) in meant.numbered_draws() {
        let (Some(buffer), stream) = (meant.buffer_of(draw), meant.stream(draw)) else { continue };
        if draw.restart.is_none() || api.restart(draw, buffer.index_type) == draw.restart {
            continue;
        }
        let theirs = api.restart(
            &Draw { restart: Some(buffer.index_type.largest()), ..*draw },
            buffer.index_type,
        );
        let (values, topology) = match theirs {
            Some(theirs) => {
                let value = |&value: &u32| if Some(value) == draw.restart { theirs } else { value };
                (stream.indices().iter().map(value).collect(), draw.topology)
            }
            None => without_restarts(&stream, draw.topology),
        };
        advice.get_or_insert((theirs, draw.topology));
        splices.push((id, Splice::new(stream.slots.clone(), values)));
        settings.push((id, theirs, topology));
    }
    let Some((theirs, topology)) = advice else { return error };

    let spliced = splice_edits(&meant, splices);
    Edit::apply_all(&spliced, &mut meant).expect("made for this mesh");
    repair.edits.extend(spliced);
    for (draw, restart, topology) in settings {
        repair
            .edits
            .push(Edit::SetDraw { draw, to: Draw { restart, topology, ..*meant.draw(draw) } });
    }
    let api = api.label();
    repair.summary = match (theirs, topology) {
        (Some(theirs), _) => format!("Write each cut as {theirs:#X}, at which {api} restarts."),
        (None, Topology::Strip) => format!(
            "{api} cannot restart, so join the strips with stitches: in place of each cut, repeat \
             the index before it and the one after, with one more repeat where the slots so far \
             are odd."
        ),
        (None, _) => format!(
            "{api} cannot restart this draw, so write its primitives as one list without the cuts."
        ),
    };
    error
}
