//! Actions that move the selection.

use std::sync::Arc;

use crate::analysis::Kind;
use crate::gui::app::App;
use crate::gui::command::Command;
use crate::gui::panel::{Filter, Tab};
use crate::gui::selection::{Focus, Group, Pick, Target};
use crate::gui::state::{State, Stepping};
use crate::mesh::{DrawId, MeshId, PartId, TriangleId};

impl State {
    /// Keeps the selection and the hover within what exists.
    pub fn settle(&mut self) {
        let focus = &mut self.selection.target.focus;
        focus.part = focus.part.min(PartId::new(self.session.document().parts.len() - 1));
        if let Some(built) = self.session.inspection.parts.get(focus.part.index()) {
            focus.mesh = focus.mesh.min(MeshId::new(built.meshes.len().saturating_sub(1)));
        }
        self.selection.target = self
            .view()
            .map_or(Target { pick: None, ..self.target() }, |view| self.target().fitted(view));
        self.hover = self.hover.and_then(|hover| Some(hover.fitted(self.view_of(hover.focus)?)));
        self.shown.follow(
            &self.session.inspection,
            &mut self.visibility,
            self.selection.target.focus,
        );
    }

    pub fn select(&mut self, target: Target) {
        let is_in_another_mesh = !target.focus.is_in_mesh_of(self.focus());
        if is_in_another_mesh || target.pick.is_none() {
            (self.selection.group, self.stepping) = Default::default();
        }
        self.selection.target = target;
        self.selection.revision += 1;
        self.selection.is_of_mesh = is_in_another_mesh && target.pick.is_none();
        self.settle();
        if is_in_another_mesh && self.session.inspection.has_capture() {
            self.frame_afresh();
        } else if is_in_another_mesh && self.visibility.is_isolating {
            self.adjust_look(Command::Fit);
        }
    }

    pub fn choose_mesh(&mut self, part: PartId, mesh: MeshId) {
        self.select(Target { focus: Focus { part, mesh, ..Focus::default() }, pick: None });
        self.selection.is_of_mesh = true;
    }

    /// Through the rest of this mesh, on through the others, and round to the start of this one.
    fn visit_degenerate(&mut self, is_forward: bool, filter: Filter) {
        let (inspection, focus) = (self.session.inspection.clone(), self.focus());
        let meshes = Vec::from_iter(inspection.numbered_meshes());
        let here = meshes.iter().position(|own| (own.0, own.1) == (focus.part, focus.mesh));
        let (here, present) = (here.unwrap_or(0), self.triangle().map(TriangleId::index));
        let is_wanted = |kind: Kind| {
            kind != Kind::Real && (filter.admits(kind) || filter == Filter::Only(Kind::Real))
        };
        for step in (0..=meshes.len()).filter(|_| !meshes.is_empty()) {
            let nth = if is_forward { here + step } else { here + meshes.len() - step };
            let (part, mesh, view) = meshes[nth % meshes.len()];
            let kinds = &view.census.kinds;
            let ahead = match present.filter(|_| step == 0) {
                Some(present) if is_forward => present + 1..kinds.len(),
                Some(present) => 0..present,
                None => 0..kinds.len(),
            };
            let mut wanted = ahead.filter(|&triangle| is_wanted(kinds[triangle]));
            if let Some(triangle) = if is_forward { wanted.next() } else { wanted.next_back() } {
                let other = Focus { part, mesh, ..Focus::default() };
                let focus = if other.is_in_mesh_of(focus) { focus } else { other };
                let pick = Some(Pick::Triangle(TriangleId::new(triangle)));
                return self.select(Target { focus, pick });
            }
        }
    }

    pub fn step_to(&mut self, triangle: TriangleId) {
        self.select(self.target().with(Pick::Triangle(triangle)));
        let is_last =
            self.view().is_none_or(|view| triangle.index() + 1 >= view.census.kinds.len());
        if is_last || self.stepping == Stepping::Off {
            self.stepping = Stepping::Paused;
        }
    }

    pub fn select_group(&mut self, group: Arc<Group>) {
        let first = group.triangles.first().map(|&triangle| Pick::Triangle(triangle));
        let pick = first.or(group.vertices.first().map(|&vertex| Pick::Vertex(vertex)));
        self.select_within(group, Target { pick, ..self.target() });
    }

    pub fn select_within(&mut self, group: Arc<Group>, target: Target) {
        self.select(target);
        (self.selection.group, self.selection.group_revision) = (group, self.selection.revision);
        self.stepping = Stepping::Off;
    }

    /// Returns whether the chosen mesh has such a finding.
    pub fn select_finding(&mut self, nth: usize) -> bool {
        let Some(view) = self.view().cloned() else { return false };
        let Some(finding) = view.diagnosed().and_then(|own| own.findings.get(nth)) else {
            return false;
        };
        let mut group = Group {
            triangles: finding.triangles.clone(),
            vertices: finding.vertices.clone(),
            slots: Vec::new(),
            lines: view.lines_of(nth),
        };
        group.triangles.sort_unstable();
        group.vertices.sort_unstable();
        self.select_group(Arc::new(group));
        // One wrong index matters more than the triangle that it is a corner of.
        let is_of_a_slot = self.target().pick.is_none() || finding.rewrites_one_triangle();
        if let Some((draw, slot)) = finding.draw.zip(finding.slot).filter(|_| is_of_a_slot) {
            let target =
                Target { focus: Focus { draw, ..self.focus() }, pick: Some(Pick::Slot(slot)) };
            self.select_within(self.selection.group.clone(), target);
        }
        true
    }

    /// `filter` narrows which degenerates are visited.
    pub fn navigate(&mut self, command: Command, filter: Filter) {
        let focus = self.focus();
        let present = self.triangle().map(TriangleId::index);
        if command == Command::NextPart {
            let part = PartId::new((focus.part.index() + 1) % self.session.document().parts.len());
            return self.select(Target { focus: Focus { part, ..Focus::default() }, pick: None });
        }
        if matches!(command, Command::NextDegenerate | Command::PreviousDegenerate) {
            return self.visit_degenerate(command == Command::NextDegenerate, filter);
        }
        if command == Command::Deselect && self.enlarged.take().is_some() {
            return;
        }
        let (Some(view), Some(built)) = (self.view().cloned(), self.built()) else { return };
        let kinds = &view.census.kinds;
        let last = kinds.len().saturating_sub(1);
        let go = |triangle: usize, state: &mut Self| {
            state.stepping = Stepping::Paused;
            state.step_to(TriangleId::new(triangle.min(last)));
        };
        match command {
            Command::NextMesh => {
                let next = match focus.draw.index() + 1 {
                    draw if draw < view.mesh.draws.len() => {
                        Focus { draw: DrawId::new(draw), ..focus }
                    }
                    _ => Focus {
                        mesh: MeshId::new((focus.mesh.index() + 1) % built.meshes.len()),
                        draw: DrawId(0),
                        ..focus
                    },
                };
                self.select(Target { focus: next, pick: None });
            }
            Command::First => go(0, self),
            Command::Last => go(last, self),
            Command::Next => go(present.map_or(0, |triangle| triangle + 1), self),
            Command::Previous => {
                go(present.map_or(last, |triangle| triangle.saturating_sub(1)), self)
            }
            Command::Play if self.stepping == Stepping::Playing => self.stepping = Stepping::Paused,
            Command::Play => {
                go(present.filter(|&triangle| triangle < last).unwrap_or(0), self);
                self.stepping = Stepping::Playing;
            }
            Command::UpToHere if self.stepping != Stepping::Off => self.stepping = Stepping::Off,
            Command::UpToHere => go(present.unwrap_or(0), self),
            Command::Deselect if self.preview.finding().is_some() => self.preview.end(),
            Command::Deselect if self.stepping != Stepping::Off => self.stepping = Stepping::Off,
            Command::Deselect => self.select(Target { focus, pick: None }),
            _ => {}
        }
    }
}

impl App {
    pub fn show_finding(&mut self, nth: usize) {
        if self.state.select_finding(nth) {
            self.state.adjust_look(Command::FrameSelection);
            self.finding = Some(nth);
        }
    }

    pub fn next_finding(&mut self) {
        let count = self
            .state
            .view()
            .and_then(|view| view.diagnosed())
            .map_or(1, |diagnosis| diagnosis.findings.len());
        self.show_table(Tab::Findings);
        self.show_finding(self.finding.map_or(0, |nth| (nth + 1) % count));
    }
}
