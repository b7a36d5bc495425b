//! What is to be said of a frame's draws: one sentence for each thing, with the events that it is
//! true of.

use super::{Call, EventId, Obstacle};
use crate::words::{counted, listed, quoted};

#[derive(Default)]
pub struct Notes(Vec<(String, Vec<EventId>)>);

impl Notes {
    pub fn add(&mut self, event: EventId, what: impl Into<String>) {
        /// Names come from the capture, which could otherwise make the list as long as itself.
        const MOST_NOTES: usize = 40;
        let mut what = what.into();
        if self.0.len() >= MOST_NOTES && self.0.iter().all(|(known, _)| *known != what) {
            what = "More is left out".into();
        }
        match self.0.iter_mut().find(|(known, _)| *known == what) {
            Some((_, events)) if events.last() == Some(&event) => {}
            Some((_, events)) => events.push(event),
            None => self.0.push((what, vec![event])),
        }
    }

    pub fn skip(&mut self, event: EventId, obstacle: &Obstacle) {
        let cause = match obstacle {
            Obstacle::NoInputs => "there are no vertex inputs (the shader supplies the vertices)",
            Obstacle::Patches => "patches have no triangles until they are tessellated",
            Obstacle::Adjacency => "the topology has adjacency",
            Obstacle::Unreadable(cause) => cause,
        };
        self.add(event, format!("Not shown, as {cause}"));
    }

    /// What a mesh lacks of the call that it is made of.
    pub fn describe(&mut self, call: &Call) {
        let event = call.event.id;
        if call.instances > 1 {
            self.add(event, "An instanced draw shows once, without its inputs for each instance");
        }
        if call.instances == 0 {
            self.add(event, "A draw of no instances shows, though it draws nothing");
        }
        for name in &call.unbound {
            self.add(event, format!("{} has no buffer, and is left out", quoted(name)));
        }
        for input in &call.inputs {
            if let Some(format) = &input.undecoded {
                let (name, format) = (quoted(&input.name), quoted(format));
                self.add(event, format!("{name} shows as bytes, since its format is {format}"));
            }
        }
    }

    pub fn into_sentences(self) -> Vec<String> {
        const MOST_NAMED: usize = 5;
        let sentence = |(what, events): (String, Vec<EventId>)| {
            let mut named = Vec::from_iter(events.iter().take(MOST_NAMED).map(EventId::to_string));
            if events.len() > MOST_NAMED {
                named.push(counted(events.len() - MOST_NAMED, "other"));
            }
            format!("{what}: EID {}.", listed(&named))
        };
        self.0.into_iter().map(sentence).collect()
    }
}
