//! A repair, applied to a copy of the document so that it can be seen before it is made.

use std::sync::Arc;

use super::selection::Focus;
use super::session::{Session, build};
use super::worker::{Waker, Worker};
use crate::inspection::Inspection;

pub struct Preview {
    /// The finding's place in its list, its mesh, and the inspection that it belongs to.
    subject: Option<(usize, Focus, Arc<Inspection>)>,
    pub after: Option<Arc<Inspection>>,
    worker: Worker<Option<Inspection>>,
}

impl Preview {
    pub fn new(waker: &Waker) -> Self {
        Self { subject: None, after: None, worker: Worker::new(waker) }
    }

    pub fn finding(&self) -> Option<usize> {
        self.subject.as_ref().map(|subject| subject.0)
    }

    pub fn start(&mut self, session: &Session, focus: Focus, nth: usize) {
        let (inspection, builder) = (session.inspection.clone(), session.builder());
        let mut document = inspection.document.clone();
        inspection.parts[focus.part.index()].repair(
            &mut document.parts[focus.part.index()],
            focus.mesh,
            nth,
        );
        let api = inspection.api;
        self.worker.run(move |progress| {
            let (_, after) = build(builder, &document, api, progress).ok()?;
            let is_chosen = |part, mesh| (part, mesh) == (focus.part, focus.mesh);
            Some(if after.has_capture() { after.showing(is_chosen) } else { after })
        });
        self.subject = Some((nth, focus, inspection));
        self.after = None;
    }

    pub fn end(&mut self) {
        self.worker.cancel();
        (self.subject, self.after) = (None, None);
    }

    pub fn poll(&mut self, session: &Session, focus: Focus) {
        if self.subject.as_ref().is_some_and(|(_, own, before)| {
            !own.is_in_mesh_of(focus) || !Arc::ptr_eq(before, &session.inspection)
        }) {
            self.end();
        }
        if let Some(after) = self.worker.poll().pop() {
            self.after = after.map(Arc::new);
        }
    }
}
