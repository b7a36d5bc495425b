//! Which tab, pane and meshes are in sight.

use crate::gui::app::App;
use crate::gui::command::Command;
use crate::gui::selection::Focus;
use crate::gui::state::{Pane, State};
use crate::gui::versions::Baseline;
use crate::gui::visibility::Visibility;
use crate::gui::{dock, panel};

impl State {
    pub fn show_tab(&mut self, tab: dock::Tab) {
        self.tab = tab;
        self.enlarged = self.enlarged.and(Some(Pane::Dock));
    }

    pub fn toggle_enlarged(&mut self, pane: Pane) {
        self.enlarged = Some(pane).filter(|_| self.enlarged != Some(pane));
    }

    pub fn diff_against(&mut self, baseline: Baseline) {
        self.versions.set_baseline(Some(baseline), &self.session);
        self.show_tab(dock::Tab::Diff);
    }

    /// Isolating, and the end of it, fit the camera to what then shows.
    pub fn adjust_visibility(&mut self, command: Command) {
        let (Focus { part, mesh, .. }, was_isolating) =
            (self.focus(), self.visibility.is_isolating);
        match command {
            Command::Isolate => self.visibility.is_isolating ^= true,
            Command::Hide => {
                self.visibility.is_isolating = false;
                self.visibility.toggle(part, mesh);
            }
            _ => self.visibility = Visibility::default(),
        }
        self.settle();
        if was_isolating != self.visibility.is_isolating {
            self.adjust_look(Command::Fit);
        }
    }
}

impl App {
    pub fn show_table(&mut self, tab: panel::Tab) {
        self.state.enlarged = self.state.enlarged.and(Some(Pane::Tables));
        self.panel.reveal(&self.waker.ctx, tab);
    }
}
