//! The views that need width, as tabs below or beside the viewport.

mod apis;
mod bytes;
mod diff;
mod figures;
mod layouts;
mod meshes;
mod scan;

use egui::{CentralPanel, Panel, Ui};

use super::code::CodeTab;
use super::command::Command;
use super::ribbon::Ribbon;
use super::state::{Action, Actions, Pane, State};
use super::theme::Colours;
use super::widgets::{self, at_right, heading, tool};
use crate::analysis::Severity;
use crate::named::{Named, named_enum};

/// What the dock leaves the viewport, in height or in width.
const LEAST_VIEWPORT: f32 = 200.0;

named_enum! {
    pub enum Tab {
        /// The draw unrolled flat, and the controls for stepping.
        Ribbon = "ribbon", "Ribbon";
        /// What each mesh costs, and why it has so many vertices.
        Meshes = "meshes", "Meshes";
        /// Every layout, measured, and the best for what you draw on.
        Layouts = "layouts", "Layouts";
        /// What each graphics API does with the chosen draw.
        Apis = "apis", "APIs";
        /// The code that makes the mesh.
        Code = "code", "Code";
        /// The dump's file in hex, coloured by attribute.
        Bytes = "bytes", "Bytes";
        /// The meshes that were found in the file.
        Scan = "scan", "Scan";
        /// What has changed since another version.
        Diff = "diff", "Diff";
    }
}

pub struct Dock {
    pub code: CodeTab,
    pub scan: scan::ScanTab,
    bytes: bytes::BytesTab,
    ribbon: Ribbon,
    meshes: meshes::MeshesTab,
    apis: apis::Apis,
}

impl Tab {
    fn has_content(self, state: &State) -> bool {
        match self {
            Self::Ribbon => state.settings.ribbon,
            Self::Meshes | Self::Layouts | Self::Apis => true,
            Self::Code => state.code().is_some(),
            Self::Bytes => state.counted_dump().is_some(),
            Self::Scan => state.scanning.subject.is_some(),
            Self::Diff => state.versions.baseline.is_some(),
        }
    }

    /// For a document that has just opened. A tab that suits any mesh stays.
    pub fn welcoming(self, state: &State) -> Self {
        match self {
            _ if state.code().is_some() => Self::Code,
            _ if state.counted_dump().is_some() => Self::Bytes,
            Self::Layouts | Self::Apis => self,
            _ if state.built().is_some_and(|built| built.meshes.len() > 1) => Self::Meshes,
            _ => Self::Ribbon,
        }
    }
}

impl State {
    /// None leaves only the dock's row of tabs.
    pub fn shown_tab(&self) -> Option<Tab> {
        let tab = [self.tab, Tab::Code, Tab::Ribbon].into_iter().find(|tab| tab.has_content(self));
        tab.filter(|_| self.enlarged != Some(Pane::Tables))
    }
}

impl Dock {
    pub fn new(code: CodeTab) -> Self {
        let (scan, bytes, ribbon, meshes, apis) = Default::default();
        Self { code, scan, bytes, ribbon, meshes, apis }
    }

    pub fn welcome(&mut self, ctx: &egui::Context, state: &State) {
        self.meshes = meshes::MeshesTab::new(state.session.inspection.has_capture());
        self.bytes = Default::default();
        self.code.welcome(ctx);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        window: &mut eframe::Frame,
        state: &State,
        actions: &mut Actions,
    ) {
        let frame = Colours::of(ui).frame(Colours::of(ui).panel, 5);
        let chosen = state.shown_tab();
        self.ribbon.play(ui, state, actions);
        let is_enlarged = state.enlarged == Some(Pane::Dock);
        // The ribbon has a height of its own, which leaves the viewport the most.
        let is_low =
            !is_enlarged && chosen.is_none_or(|tab| tab == Tab::Ribbon && state.code().is_none());
        let content = |ui: &mut Ui| {
            ui.horizontal(|ui| header(ui, chosen, is_low, state, actions));
            let Some(chosen) = chosen else { return };
            ui.push_id(chosen, |ui| match chosen {
                Tab::Ribbon => {
                    self.ribbon.show(ui, (!is_low).then(|| ui.available_height()), state, actions)
                }
                Tab::Meshes => self.meshes.show(ui, state, actions),
                Tab::Layouts => layouts::show(ui, state, actions),
                Tab::Apis => self.apis.show(ui, state, actions),
                Tab::Code => self.code.show(ui, state, actions),
                Tab::Bytes => self.bytes.show(ui, state, actions),
                Tab::Scan => self.scan.show(ui, window, state, actions),
                Tab::Diff => diff::show(ui, state, actions),
            });
            if !is_low {
                ui.take_available_space();
            }
        };
        if is_enlarged {
            CentralPanel::default().frame(frame).show(ui, content);
        } else if is_low {
            Panel::bottom(if chosen.is_some() { "ribbon" } else { "tabs" })
                .frame(frame)
                .show(ui, content);
        } else {
            resizable(ui.available_size(), state.settings.dock_beside)
                .frame(frame)
                .show(ui, content);
        }
    }
}

fn resizable(room: egui::Vec2, is_beside: bool) -> Panel {
    let (panel, room, share, least) = if is_beside {
        (Panel::right("dock beside"), room.x, 0.56, 360.0)
    } else {
        (Panel::bottom("dock"), room.y, 0.46, 210.0)
    };
    let sizes = least..=f32::max(least, room - LEAST_VIEWPORT);
    panel.resizable(true).default_size(room * share).size_range(sizes)
}

fn header(ui: &mut Ui, chosen: Option<Tab>, is_low: bool, state: &State, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 5.0;
    for &tab in Tab::ALL.iter().filter(|tab| tab.has_content(state)) {
        let mut text = heading(tab.label(), chosen == Some(tab));
        if tab == Tab::Code && state.refusal().is_some() {
            text = text.color(Colours::of(ui).severity(Severity::Error));
        }
        if widgets::tab(ui, chosen == Some(tab), text).on_hover_text(tab.help()).clicked() {
            actions.push(Action::ShowTab(tab));
        }
    }
    if is_low {
        return;
    }
    at_right(ui, |ui| {
        widgets::enlarger(ui, state, actions, Command::EnlargeDock);
        if state.enlarged.is_none() {
            tool(ui, state, actions, Command::DockBeside, "Beside");
        }
        if chosen == Some(Tab::Code) {
            super::code::tools(ui, state, actions);
        }
    });
}
