//! Actions that change the document.

use crate::document::{Part, Source};

use crate::gui::app::App;
use crate::gui::banner::Topic;
use crate::gui::command::Command;
use crate::gui::selection::{Focus, Pick, Target};

use crate::inspection::PartView;
use crate::mesh::{Edit, MeshId, PartId};

use crate::words::counted;

const STALE: &str = "The mesh is still being rebuilt. Try again when it shows.";

impl App {
    pub fn set_part(&mut self, label: &str, id: PartId, mut part: Part) {
        let state = &mut self.state;
        let mut document = state.session.document().clone();
        let old = &document.parts[id.index()];
        // A capture's draws keep their edits unless they get another position.
        let keeps_buffers = |mesh: MeshId| {
            let drawn = state.session.inspection.mesh(id, mesh).and_then(|own| own.drawn.as_ref());
            let both = drawn.zip(part.source.capture());
            part.source == old.source
                || both.is_some_and(|(drawn, new)| drawn.keeps_position_under(&new.positions))
        };
        let dropped = part.changes.extract_if(.., |change| !keeps_buffers(change.0.mesh)).count();
        if dropped > 0 {
            let edits = counted(dropped, "edit");
            let text = format!("That change makes new buffers, without your {edits}.");
            state.announce(Topic::DroppedEdits, text, vec![("Undo", Command::Undo.into())]);
        }
        let kind = |part: &Part| {
            if let Source::Shape(shape) = &part.source { Some(shape.kind) } else { None }
        };
        if kind(&part) != kind(old) && document.parts.len() == 1 {
            self.needs_framing = true;
            state.withdraw(Topic::About);
            state.session.title = state
                .session
                .path
                .as_ref()
                .map_or_else(|| part.name.clone(), |_| state.session.title.clone());
        }
        // An example's words are about its own numbers.
        if part.source != old.source && document.parts.len() == 1 {
            state.withdraw(Topic::About);
            document.about = None;
        }
        document.parts[id.index()] = part;
        // It was about an earlier step.
        state.message.clear();
        state.session.change(label, document, self.gesture);
    }

    pub fn add_part(&mut self, mut part: Part) {
        let bounds = self.state.session.bounds;
        // Beside what is there, or it would hide in it.
        if !bounds.is_empty() {
            let own = self
                .state
                .session
                .inspection
                .numbered_parts()
                .find(|(_, known, _)| known.source == part.source)
                .and_then(|(_, _, built)| built.meshes.first());
            let reach = own
                .map_or(0.0, |view| -f64::from(view.census.bounds.min.x) * part.placement.scale.x)
                .max(bounds.diagonal() / 4.0);
            part.placement.translation.x =
                ((f64::from(bounds.max.x) + 1.2 * reach) * 100.0).ceil() / 100.0;
        }
        self.add_parts(vec![part]);
    }

    /// Each gets a name of its own, and the last is chosen.
    pub fn add_parts(&mut self, parts: Vec<Part>) {
        let mut document = self.state.session.document().clone();
        for part in parts {
            document.add(part);
        }
        let part = PartId::new(document.parts.len() - 1);
        self.state.session.change("Add a part", document, self.gesture);
        self.state.select(Target { focus: Focus { part, ..Focus::default() }, pick: None });
        self.needs_framing = true;
        self.panel.welcome(&self.waker.ctx, &self.state);
    }

    pub fn remove_part(&mut self) {
        let mut document = self.state.session.document().clone();
        let part = self.state.focus().part;
        document.parts.remove(part.index());
        self.state.session.change("Remove a part", document, self.gesture);
        self.state.select(Target { focus: Focus { part, ..Focus::default() }, pick: None });
    }

    /// Changes the chosen part in the light of its buffers, which must then be the document's.
    fn change_shown(
        &mut self,
        label: &str,
        is_safe: bool,
        change: impl FnOnce(&mut Part, &PartView),
    ) {
        let state = &mut self.state;
        let Some(built) = state.built().filter(|_| is_safe || state.session.is_current()).cloned()
        else {
            state.message = STALE.into();
            return;
        };
        if built.failure.is_some() {
            let what = if built.dump.is_some() { "declaration" } else { "code" };
            state.message =
                format!("This is the last good mesh, and not the {what}'s. Mend the {what} first.");
            return;
        }
        if let Some(cause) = &built.unapplied {
            return state.fail(format!("{cause}. Undo that before you edit."));
        }
        let action = state.changing(label, |part| change(part, &built));
        state.message = format!("Done: {label}");
        self.apply(action);
    }

    pub fn edit(&mut self, label: &str, edits: Vec<Edit>) {
        // A draw's settings name no slots, so they can follow a drag while a rebuild is under way.
        let is_safe =
            matches!(edits[..], [Edit::SetDraw { .. }]) && self.state.part().layout.is_identity();
        let mesh = self.state.focus().mesh;
        self.change_shown(label, is_safe, |part, built| built.edit(part, mesh, label, edits));
    }

    pub fn repair(&mut self, nth: usize) {
        let finding = self.state.view().and_then(|view| view.diagnosed()?.findings.get(nth));
        let Some(label) =
            finding.and_then(|finding| Some(finding.repair.as_ref()?.summary.clone()))
        else {
            return;
        };
        let mesh = self.state.focus().mesh;
        self.change_shown(&label, false, |part, built| built.repair(part, mesh, nth));
    }

    pub fn mend_all(&mut self) {
        self.change_shown("Mend all errors", false, |part, built| drop(built.mend(part, &[])));
    }

    /// Puts `copies` of the selected index in its place.
    pub fn splice_selected(&mut self, label: &str, copies: usize) {
        let (target, Some(view)) = (self.state.target(), self.state.view()) else { return };
        let Some(slot) = target.slot(view) else { return };
        let value = view.mesh.stream(view.mesh.draw(target.focus.draw)).value(slot.index());
        let edits = view.mesh.replacing(target.focus.draw, slot, vec![value; copies]);
        self.edit(label, edits);
        self.state.select(target.with(Pick::Slot(slot)));
    }
}
