//! Undo and redo, as whole documents.

use crate::document::Document;

const MOST_STEPS: usize = 500;

/// One press of the pointer or a key, with all that follows before the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gesture(pub u64);

/// The document on the other side of a step, and what the step did.
type Step = (Document, String);

#[derive(Default)]
pub struct History {
    present: Document,
    past: Vec<Step>,
    future: Vec<Step>,
    gesture: Option<Gesture>,
}

impl History {
    pub fn new(present: Document) -> Self {
        Self { present, ..Self::default() }
    }

    pub fn present(&self) -> &Document {
        &self.present
    }

    /// Changes of one label within one gesture make one step.
    pub fn record(&mut self, label: &str, document: Document, gesture: Gesture) {
        let before = std::mem::replace(&mut self.present, document);
        if self.gesture.replace(gesture) != Some(gesture) || self.undoable() != Some(label) {
            self.past.push((before, label.into()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
        self.future.clear();
    }

    /// Returns to a document that works, as if what came after it had not been tried.
    pub fn retract(&mut self, document: Document) {
        self.past.pop_if(|step| step.0 == document);
        self.future.pop_if(|step| step.0 == document);
        (self.present, self.gesture) = (document, None);
    }

    pub fn undoable(&self) -> Option<&str> {
        self.past.last().map(|step| step.1.as_str())
    }

    pub fn redoable(&self) -> Option<&str> {
        self.future.last().map(|step| step.1.as_str())
    }

    pub fn undo(&mut self) {
        self.gesture = None;
        if let Some((document, label)) = self.past.pop() {
            self.future.push((std::mem::replace(&mut self.present, document), label));
        }
    }

    pub fn redo(&mut self) {
        self.gesture = None;
        if let Some((document, label)) = self.future.pop() {
            self.past.push((std::mem::replace(&mut self.present, document), label));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_one_step() {
        let document = |text: &str| Document { parts: Vec::new(), about: Some(text.into()) };
        let mut history = History::new(document("a"));
        for (text, gesture) in [("b", 1), ("c", 1), ("d", 2)] {
            history.record("Slices", document(text), Gesture(gesture));
        }
        for expected in ["c", "a", "a"] {
            history.undo();
            assert_eq!(*history.present(), document(expected));
        }
        history.redo();
        assert_eq!(*history.present(), document("c"));
    }
}
