//! One frame: take in finished work, draw the panels, apply what they asked for.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use egui::{CentralPanel, Panel, ThemePreference, Ui, ViewportCommand};

use super::code::CodeTab;
use super::command::{self, Command};
use super::comparison::Comparison;
use super::dialogs::{Chooser, Dialog};
use super::dock::{Dock, Tab};
use super::files::Files;
use super::history::Gesture;
use super::panel::SidePanel;
use super::preview::Preview;
use super::scanning::Scanning;
use super::session::{Session, warm};
use super::settings::{Settings, Theme};
use super::state::{Action, Actions, Look, Pane, State, Stepping};
use super::theme::{self, Colours};
use super::versions::{Baseline, Versions};
use super::viewport::Viewport;
use super::worker::Waker;
use super::{APP_ID, banner, menus, status, timing};
use crate::error::Error;
use crate::examples::FIRST_SOURCE;
use crate::model::Model;
use crate::words::printable;

pub struct App {
    pub state: State,
    pub files: Files,
    pub panel: SidePanel,
    pub viewport: Viewport,
    pub dock: Dock,
    pub dialog: Option<Dialog>,
    pub chooser: Chooser,
    pub waker: Waker,
    pub gesture: Gesture,
    /// The camera is to frame the mesh once it is built and the viewport has its size.
    pub needs_framing: bool,
    /// The camera is to fit the mesh once the viewport has its new size, in the next frame.
    pub needs_fitting: bool,
    /// A capture has opened, and its worst draw is to show unless the selection moves on from
    /// this revision first.
    pub awaits_worst: Option<u64>,
    pub is_quitting: bool,
    /// The finding that was last visited.
    pub finding: Option<usize>,
    failures: Receiver<Error>,
    title: String,
}

impl App {
    /// `storage` is the folder for unsaved work.
    pub fn new(
        creation: &eframe::CreationContext,
        sources: &[PathBuf],
        storage: Option<&Path>,
    ) -> Self {
        let (sender, failures) = channel();
        let waker =
            Waker { ctx: creation.egui_ctx.clone(), failures: sender, jobs: Default::default() };
        theme::install(&waker.ctx);
        let first = Model::open(FIRST_SOURCE).expect("every example is tested");
        warm(&first.inspection);
        let state = State {
            session: Session::new(first.clone(), &waker),
            selection: Default::default(),
            hover: None,
            look: Look::default(),
            seconds: 0.0,
            stepping: Stepping::Off,
            preview: Preview::new(&waker),
            comparison: Comparison::new(&waker),
            versions: Versions::new(&waker),
            scanning: Scanning::new(&waker),
            visibility: Default::default(),
            shown: Default::default(),
            tab: Tab::Ribbon,
            enlarged: None,
            settings: Settings::load(creation.storage),
            last_export: None,
            banners: Vec::new(),
            message: String::new(),
        };
        let mut app = Self {
            state,
            files: Files::new(storage, &waker),
            panel: SidePanel::default(),
            viewport: Viewport::default(),
            dock: Dock::new(CodeTab::new(&waker)),
            dialog: None,
            chooser: Chooser::new(&waker),
            waker,
            gesture: Gesture::default(),
            needs_framing: false,
            needs_fitting: false,
            awaits_worst: None,
            is_quitting: false,
            finding: None,
            failures,
            title: String::new(),
        };
        app.adopt(first);
        app.offer_recovery();
        app.open_all(sources.into());
        app
    }

    /// Takes in what workers have finished.
    fn poll(&mut self, ctx: &egui::Context) {
        self.poll_files(ctx.input(|input| input.pointer.any_down()));
        if let Some(action) = self.chooser.poll() {
            self.apply(action);
        }
        self.poll_scan();
        let state = &mut self.state;
        let bounds = state.session.bounds;
        let before = state.session.inspection.clone();
        let (was_empty, was_refused) = (state.session.bounds.is_empty(), state.refusal().is_some());
        if let Some(cause) = state.session.poll() {
            state.message.clear();
            state.fail(format!("{cause}. The last good mesh stays on screen."));
        }
        if !std::sync::Arc::ptr_eq(&before, &state.session.inspection) {
            (state.selection.group, self.finding) = Default::default();
        }
        if was_empty && !state.session.bounds.is_empty() {
            self.needs_framing = true;
            self.panel.await_findings();
        }
        // Another format or offset may put a dump's vertices anywhere.
        self.needs_fitting |= state.counted_dump().is_some()
            && state.session.bounds != bounds
            && !before.document.parts.iter().any(|part| part.source == state.part().source);
        self.dock.code.poll();
        // While the user types, the text must not jump.
        if let Some(refusal) = state.refusal().filter(|_| !was_refused && !ctx.text_edit_focused())
        {
            self.dock.code.scroll_to(refusal.line.unwrap_or_default());
            state.tab = Tab::Code;
        }
        for cause in self.failures.try_iter() {
            state.fail(format!("Internal error: {cause}"));
        }
        let drawn_bounds = state.bounds();
        state.settle();
        // Another position or stride may put a captured draw anywhere.
        self.needs_framing |= before.has_capture() && state.bounds() != drawn_bounds;
        if let Some(revision) = self.awaits_worst.take_if(|_| !state.session.is_busy())
            && revision == state.selection.revision
            && let Some((part, mesh)) = state.session.inspection.most_wrong()
        {
            state.choose_mesh(part, mesh);
            // A stray triangle may lie inside its mesh, where only the selection shows.
            state.select_finding(0);
        }
        state.preview.poll(&state.session, state.selection.target.focus);
        let inspection = state.session.inspection.clone();
        if let Some((_, part, built)) = inspection.numbered_parts().nth(state.focus().part.index())
        {
            state.comparison.follow(part, built, state.settings.cache_size);
        }
        let wants_costs = matches!(state.shown_tab(), Some(Tab::Meshes | Tab::Layouts));
        state.session.provide(wants_costs, state.look.style.seams);
        if state.versions.follow(&before, &state.session)
            && let Some(Baseline::Previous(_)) = state.versions.baseline
            && let Some(compared) = state.versions.compared()
        {
            state.message = format!("Reloaded. {}", compared.diff.summary().replace('`', ""));
        }
    }

    /// Shortcuts, pasted text, dropped files and the close button.
    fn read_input(&mut self, ctx: &egui::Context) -> Actions {
        let is_typing = ctx.text_edit_focused();
        let is_modal = self.dialog.is_some() || self.chooser.is_open();
        let starts_gesture = |event: &egui::Event| match event {
            egui::Event::PointerButton { pressed, .. } => *pressed,
            egui::Event::Key { key, pressed: true, repeat: false, .. } => {
                !is_typing || *key == egui::Key::Enter
            }
            _ => false,
        };
        self.gesture.0 += u64::from(ctx.input(|input| input.events.iter().any(starts_gesture)));

        let mut actions = Actions::new();
        if !is_modal && !egui::Popup::is_any_open(ctx) {
            let is_free = ctx.memory(|memory| memory.focused()).is_none_or(SidePanel::is_table);
            actions.extend(command::pressed(ctx, is_free).into_iter().map(Action::from));
            let pasted = |event: &egui::Event| {
                if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None }
            };
            if let Some(text) =
                ctx.input(|input| input.events.iter().find_map(pasted)).filter(|_| !is_typing)
            {
                ctx.input_mut(|input| input.events.retain(|event| pasted(event).is_none()));
                self.paste(&text);
            }
        }
        let dropped = ctx.input(|input| {
            Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
        });
        if !dropped.is_empty() {
            actions.push(Action::OpenAll(dropped));
        }
        if ctx.input(|input| input.viewport().close_requested())
            && (!self.is_quitting || self.files.is_writing())
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            actions.push(Command::Quit.into());
        }
        actions
    }

    fn progress(&self) -> Option<String> {
        self.files
            .status()
            .or_else(|| self.state.session.status())
            .or_else(|| self.state.scanning.status())
            .or_else(|| self.state.versions.status())
            .or_else(|| self.state.comparison.status())
    }

    fn draw(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) -> Actions {
        let colours = Colours::of(ui);
        let progress = self.progress();
        let state = &self.state;
        let mut actions = Actions::new();
        let queue = &mut actions;
        Panel::top("menus")
            .frame(colours.frame(colours.bar, 4))
            .show(ui, |ui| menus::bar(ui, state, queue));
        Panel::bottom("status")
            .frame(colours.frame(colours.bar, 2))
            .show(ui, |ui| status::show(ui, state, progress.as_deref(), queue));
        if state.enlarged.is_some() {
            banner::show(ui, state, queue);
        }
        match state.enlarged {
            Some(Pane::Dock) => self.dock.show(ui, frame, state, queue),
            Some(Pane::Tables) => {
                let pane = CentralPanel::default().frame(colours.frame(colours.panel, 5));
                pane.show(ui, |ui| self.panel.show_tables(ui, state, queue));
            }
            None => {
                let side = Panel::left("side")
                    .frame(egui::Frame::new().fill(colours.panel))
                    .default_size(440.0);
                side.size_range(400.0..=(ui.available_width() - 380.0).max(400.0))
                    .show(ui, |ui| self.panel.show(ui, state, queue));
                self.dock.show(ui, frame, state, queue);
                CentralPanel::no_frame().show(ui, |ui| {
                    banner::show(ui, state, queue);
                    self.viewport.show(
                        ui,
                        frame,
                        state,
                        progress.as_deref().filter(|_| self.files.is_opening()),
                        queue,
                    );
                });
            }
        }
        if self.dialog.as_mut().is_some_and(|dialog| dialog.show(ui, state, queue)) {
            self.dialog = None;
            ui.ctx().request_repaint();
        }
        self.chooser.show(ui, queue);
        actions
    }

    fn dress_window(&mut self, ctx: &egui::Context) {
        let session = &self.state.session;
        let title = format!(
            "{}{} – {APP_ID}",
            printable(&session.title),
            if session.is_unsaved() { "*" } else { "" }
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        ctx.set_theme(match self.state.settings.theme {
            Theme::System => ThemePreference::System,
            Theme::Dark => ThemePreference::Dark,
            Theme::Light => ThemePreference::Light,
        });
        if self.is_quitting && !self.files.is_writing() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        // Here and not in `ui`, so that a minimised window also asks before it closes.
        for action in self.read_input(ctx) {
            self.apply(action);
        }
        self.poll(ctx);
        self.dress_window(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        if let Some(seconds) = frame.info().cpu_usage {
            timing::log_frame(seconds, self.state.session.is_busy() || self.files.is_opening());
        }
        self.state.look.style.dark = ui.visuals().dark_mode;
        if self.state.look.animated && self.state.has_motion() {
            self.state.seconds += f64::from(ctx.input(|input| input.stable_dt).min(0.1));
            ctx.request_repaint();
        }
        let mut actions = self.draw(ui, frame);
        actions.extend(std::mem::take(&mut self.needs_fitting).then(|| Command::Fit.into()));
        let hover = self.state.hover.take();
        for action in actions {
            if !matches!(action, Action::Hover(_)) {
                ctx.request_repaint();
            }
            self.apply(action);
        }
        if self.needs_framing && self.state.session.is_current() {
            self.state.frame_afresh();
            self.needs_framing = false;
            ctx.request_repaint();
        }
        if hover != self.state.hover {
            ctx.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.state.settings.save(storage);
    }

    fn auto_save_interval(&self) -> std::time::Duration {
        std::time::Duration::from_secs(5)
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if self.is_quitting || !self.state.session.is_unsaved() {
            self.files.recovery.end();
        }
        // Their buffers must go while the context still lives.
        (self.viewport, self.dock.scan) = Default::default();
    }
}
