//! Actions on a part that is a dump.

use std::path::Path;

use crate::document::{Part, Source};
use crate::formats::raw::{Buffer, RawDump};
use crate::gui::app::App;
use crate::gui::dock::Tab;
use crate::gui::state::Action;

impl App {
    pub fn scan(&mut self) {
        let state = &mut self.state;
        if let Some(dump) = state.part().source.dump().cloned() {
            state.scanning.start(dump, state.session.builder());
            state.show_tab(Tab::Scan);
        }
    }

    /// The best reading takes the place of a declaration that has no indices to lose.
    pub fn poll_scan(&mut self) {
        let Some(best) = self.state.scanning.poll() else { return };
        let own = self.state.part().source.dump();
        if own == self.state.scanning.subject.as_ref()
            && own.is_some_and(|own| own.indices.file.is_none())
        {
            self.gesture.0 += 1;
            self.needs_framing = true;
            self.apply(self.state.declaring(best));
            self.apply(Action::Say("The best reading is shown. Undo takes it back.".into()));
        }
    }

    pub fn start_buffer(&mut self, buffer: Buffer, path: &Path) {
        let Some(mut dump) = self.state.part().source.dump().cloned() else { return };
        // The form stays live while the system's dialog is open.
        if !matches!(buffer, Buffer::Vertices(nth) if nth >= dump.declaration.streams.len()) {
            dump.start(buffer, path, 0);
            self.apply(self.state.declaring(dump));
        }
    }

    pub fn add_dumps(&mut self, dumps: Vec<RawDump>) {
        self.state.message =
            "Parts stand where their vertices put them. Press I to see one alone.".into();
        self.add_parts(dumps.into_iter().map(|dump| Part::new(Source::Raw(dump))).collect());
    }
}
