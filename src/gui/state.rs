//! What panels read.

use std::sync::Arc;

pub use super::action::{Action, Actions, Successor};
use super::banner::Banner;
use super::comparison::Comparison;
use super::dock::Tab;
use super::preview::Preview;
use super::scanning::Scanning;
use super::selection::{Focus, Selection, Target};
use super::session::Session;
use super::settings::Settings;
use super::versions::Versions;
use super::visibility::{Shown, Visibility};
use crate::assembly::Api;
use crate::document::{Camera, Mode, Part, Source, View};
use crate::formats::raw::RawDump;
use crate::inspection::{Inspection, MeshView, PartView};
use crate::layout::LayoutOptions;
use crate::mesh::{Slot, TriangleId};
use crate::render::{Colouring, Step, Style};
use crate::shapes::{Shape, ShapeKind};
use crate::words::{counted, printable};

/// How the viewport shows the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub camera: Camera,
    pub style: Style,
    pub aspect: f64,
    pub numbers: bool,
    pub uv_view: bool,
    /// Whether moving parts move.
    pub animated: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            style: Style::default(),
            aspect: 1.4,
            numbers: false,
            uv_view: false,
            animated: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stepping {
    #[default]
    Off,
    /// The viewport draws up to the selected triangle.
    Paused,
    Playing,
}

/// What can take the whole window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    Tables,
    Dock,
}

pub struct State {
    pub session: Session,
    pub selection: Selection,
    pub hover: Option<Target>,
    pub look: Look,
    /// The clock of moving parts.
    pub seconds: f64,
    pub stepping: Stepping,
    pub preview: Preview,
    pub comparison: Comparison,
    pub versions: Versions,
    pub scanning: Scanning,
    pub visibility: Visibility,
    pub shown: Shown,
    /// The dock's tab, whenever it has something to show.
    pub tab: Tab,
    pub enlarged: Option<Pane>,
    pub settings: Settings,
    pub last_export: Option<super::dialogs::ExportHabits>,
    pub banners: Vec<Banner>,
    /// The last thing that was done, for the status bar.
    pub message: String,
}

impl State {
    pub fn target(&self) -> Target {
        self.selection.target
    }

    pub fn focus(&self) -> Focus {
        self.selection.target.focus
    }

    pub fn part(&self) -> &Part {
        self.session.document().part(self.focus().part)
    }

    /// None while a new part is being built.
    pub fn built(&self) -> Option<&Arc<PartView>> {
        self.session.inspection.parts.get(self.focus().part.index())
    }

    pub fn view(&self) -> Option<&Arc<MeshView>> {
        self.view_of(self.focus())
    }

    pub fn view_of(&self, focus: Focus) -> Option<&Arc<MeshView>> {
        self.session.inspection.mesh(focus.part, focus.mesh)
    }

    /// Whether there are several to tell apart.
    pub fn has_meshes(&self) -> bool {
        self.session.table.meshes > 1
    }

    /// Of the chosen mesh.
    pub fn mesh_label(&self) -> String {
        self.label_of(self.focus())
    }

    pub fn label_of(&self, focus: Focus) -> String {
        let label =
            self.view_of(focus).map(|_| self.session.inspection.label(focus.part, focus.mesh));
        printable(&label.unwrap_or_default())
    }

    /// A heading over figures of the chosen part, which says so where there could be doubt.
    pub fn scoped(&self, heading: &str) -> String {
        match self.built().map_or(0, |built| built.meshes.len()) {
            meshes @ 2.. => format!("{heading}, all {}", counted(meshes, "mesh")),
            _ if self.has_meshes() => format!("{heading}, {}", printable(&self.part().name)),
            _ => heading.into(),
        }
    }

    /// The diff's triangles in their colours, while those take the place of the meshes.
    pub fn diff_picture(&self) -> Option<&Arc<Inspection>> {
        self.versions.picture().filter(|_| self.shown_tab() == Some(Tab::Diff))
    }

    /// What the viewport draws.
    pub fn pictured(&self) -> &Arc<Inspection> {
        self.diff_picture().unwrap_or(&self.shown.inspection)
    }

    pub fn triangle(&self) -> Option<TriangleId> {
        self.target().triangle(self.view()?)
    }

    /// The hover, if it is in the mesh that the tables show.
    pub fn hover_here(&self) -> Option<Target> {
        self.hover.filter(|hover| hover.focus.is_in_mesh_of(self.focus()))
    }

    pub fn step(&self) -> Option<Step> {
        let Focus { part, mesh, .. } = self.focus();
        self.triangle().filter(|_| self.stepping != Stepping::Off).map(|last| Step {
            part,
            mesh,
            last,
        })
    }

    /// The API whose provoking vertex is shown.
    pub fn api(&self) -> Api {
        self.session.api.unwrap_or(Api::OpenGl)
    }

    /// The selected triangle's slots in buffer order, and the provoking one.
    pub fn slots(&self) -> Option<([Slot; 3], Option<Slot>)> {
        let assembly = &self.view()?.census.assembly;
        let triangle = self.triangle()?;
        let slots = assembly.locate(triangle).1;
        Some((
            slots,
            self.api()
                .provoking()
                .corner(assembly.segment_of(triangle.index()).topology)
                .map(|corner| slots[corner]),
        ))
    }

    pub fn has_motion(&self) -> bool {
        self.session
            .inspection
            .document
            .parts
            .iter()
            .any(|part| part.visible && part.placement.moves())
    }

    /// The part of the look that a document stores.
    pub fn stored_view(&self) -> View {
        let Style { mode, sun, flat, .. } = self.look.style;
        View { camera: Some(self.look.camera), mode: Some(mode), sun, flat, api: self.session.api }
    }

    /// An action that changes the chosen part.
    pub fn changing(&self, label: &str, change: impl FnOnce(&mut Part)) -> Action {
        let mut part = self.part().clone();
        change(&mut part);
        Action::SetPart { label: label.into(), id: self.focus().part, part: Box::new(part) }
    }

    /// The chosen part's dump as it was last read, with every count filled in.
    pub fn counted_dump(&self) -> Option<&RawDump> {
        Some(&self.built()?.dump.as_ref()?.counted)
    }

    pub fn declaring(&self, dump: RawDump) -> Action {
        self.changing("Declaration", |part| part.source = Source::Raw(dump))
    }

    pub fn reshaping(&self, kind: ShapeKind) -> Action {
        let source = Source::Shape(Shape::new(kind));
        self.changing("Shape", |part| {
            if part.name == part.source.title() || self.session.document().parts.len() == 1 {
                part.name = source.title();
            }
            part.source = source;
        })
    }

    pub fn colouring(&self, colouring: Colouring) -> Action {
        // A wireframe has no faces to colour.
        let mode =
            if self.look.style.mode == Mode::Wireframe { Mode::Both } else { self.look.style.mode };
        Action::SetLook(Look { style: Style { colouring, mode, ..self.look.style }, ..self.look })
    }

    pub fn laying_out(&self, layout: LayoutOptions) -> Action {
        self.changing("Layout", |part| part.layout = layout)
    }
}
