//! Carries out actions and commands.

mod arranging;
mod copying;
mod dumps;
mod editing;
mod looking;
mod selecting;

use super::app::App;
use super::banner::Topic;
use super::command::Command;
use super::dialogs::{Dialog, Purpose};
use super::dock::Tab as DockTab;
use super::files::Recovery;
use super::history::History;
use super::panel::Tab;
use super::radix::Radix;
use super::settings::Theme;
use super::state::{Action, Pane, Stepping, Successor};
use super::versions::Baseline;
use crate::analysis::guess::pasted::Pasted;
use crate::document::Part;
use crate::formats::Format;

impl App {
    pub fn apply(&mut self, action: Action) {
        let state = &mut self.state;
        match action {
            Action::Command(command) => match command.obstacle(state) {
                Some(obstacle) => state.message = format!("{obstacle}."),
                None => self.command(command),
            },
            Action::Open(successor) => self.open(successor),
            Action::Replace(successor) => self.replace(successor),
            Action::Discard(folder) => {
                Recovery::discard(&folder);
                state.withdraw(Topic::Recovery);
                self.offer_recovery();
            }
            Action::Save { path, then } => self.save(path, then),
            Action::Reload { files, keep_edits } => self.reload(&files, keep_edits),
            Action::Await(path) => self.await_file(path),
            Action::Ask(purpose) => self.chooser.ask(purpose, state),
            Action::OpenAll(paths) => self.open_all(paths),
            Action::Chose(purpose, path) => self.chose(purpose, path),
            Action::Write(export) => self.export(*export),
            Action::DiffExport(path) => {
                state.withdraw(Topic::Exported);
                state.diff_against(Baseline::Export(path, Default::default()))
            }
            Action::AddPart(source) => self.add_part(Part::new(source)),
            Action::AddDumps(dumps) => self.add_dumps(dumps),
            Action::SetPart { label, id, part } => self.set_part(&label, id, *part),
            Action::Edit { label, edits } => self.edit(&label, edits),
            Action::Repair(nth) => self.repair(nth),
            Action::SetApi(api) => {
                state.session.api = api;
                state.look.style.follow(api, &state.session.inspection);
                state.session.rebuild(&[]);
            }
            Action::SetLook(look) => state.look = look,
            Action::SetHardware { hardware, cache_size } => {
                (state.settings.hardware, state.settings.cache_size) = (hardware, cache_size)
            }
            Action::SetDiff(options) => {
                state.versions.options = options;
                state.versions.run(&state.session);
            }
            Action::FrameMarked(mark) => state.frame_marked(mark),
            Action::ShowTab(tab) => state.show_tab(tab),
            Action::ToggleMesh(part, mesh) => state.visibility.toggle(part, mesh),
            Action::ChooseMesh(part, mesh) => state.choose_mesh(part, mesh),
            Action::Select(target) => state.select(target),
            Action::StepTo(triangle) => state.step_to(triangle),
            Action::SelectGroup(group) => state.select_group(group),
            Action::SelectWritten(group, target) => state.select_within(group, target),
            Action::ShowLine(line) => {
                state.show_tab(DockTab::Code);
                self.dock.code.scroll_to(line);
            }
            Action::Hover(target) => state.hover = Some(target),
            Action::ShowFinding(nth) => self.show_finding(nth),
            Action::Preview(Some(nth)) => {
                state.stepping = Stepping::Off;
                state.preview.start(&state.session, state.selection.target.focus, nth);
                self.show_finding(nth);
            }
            Action::Preview(None) => state.preview.end(),
            Action::Copy { what, text } => {
                self.waker.ctx.copy_text(text);
                state.message = format!("Copied {what}.");
            }
            Action::Say(message) => state.message = message,
            Action::Dismiss(nth) => {
                if nth < state.banners.len() {
                    state.banners.remove(nth);
                }
            }
        }
        self.state.settle();
    }

    fn command(&mut self, command: Command) {
        use Command as C;
        let (state, waker) = (&mut self.state, &self.waker);
        match command {
            C::Open => self.chooser.ask(Purpose::Open, state),
            C::OpenTyped => self.chooser.ask_typed(Purpose::Open, state),
            C::Paste => self.dialog = Some(Dialog::paste(Pasted::default(), waker)),
            C::EditPaste => {
                self.dialog = state.part().source.pasted().map(|own| Dialog::repaste(own, waker))
            }
            C::Dump => self.dialog = Some(Dialog::dump(state)),
            C::OpenRaw => self.chooser.ask(Purpose::OpenDump, state),
            C::Scan => self.scan(),
            C::CopySource => {
                if let Some(copy) = state.part().source.dump().map(Action::copying_source) {
                    self.apply(copy);
                }
            }
            C::Hex if state.settings.radix == Radix::Hex => state.settings.radix = Radix::Decimal,
            C::Hex => state.settings.radix = Radix::Hex,
            C::Reload => {
                let files = Vec::from_iter(
                    state.session.inspection.inputs().map(|input| input.path.clone()),
                );
                self.reload(&files, true);
            }
            C::Save => self.save(self.state.session.path.clone(), None),
            C::SaveAs => self.save(None, None),
            C::Export => self.dialog = Some(Dialog::export(state, None, waker)),
            C::ExportAlone => self.dialog = Some(Dialog::export(state, Some(state.focus()), waker)),
            C::ExportMeshes => self.chooser.ask(Purpose::Meshes, state),
            C::DiffFile => self.chooser.ask(Purpose::Diff, state),
            C::DiffSource => state.diff_against(Baseline::Source),
            C::DiffAgain => state.versions.run(&state.session),
            C::SwapDiff => {
                (state.versions.is_swapped, state.versions.outcome) =
                    (!state.versions.is_swapped, None);
                state.versions.run(&state.session);
            }
            C::HideSame => state.versions.hides_same ^= true,
            C::EndDiff => {
                state.versions.set_baseline(None, &state.session);
                state.tab = DockTab::Ribbon.welcoming(state);
            }
            C::ExportTable => self.chooser.ask(Purpose::Table(self.panel.table()), state),
            C::ExportComparison => self.chooser.ask(Purpose::Comparison, state),
            C::ExportPicture => self.chooser.ask(Purpose::Picture, state),
            C::Texture => self.chooser.ask(Purpose::Texture, state),
            C::AddFile => self.chooser.ask(Purpose::AddPart, state),
            C::Quit => self.open(Successor::Quit),
            C::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            C::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            C::Cancel if self.files.is_opening() => self.files.cancel(),
            C::Cancel if state.session.is_busy() || state.session.status().is_some() => {
                state.session.cancel()
            }
            C::Cancel if state.scanning.is_busy() => state.scanning.cancel(),
            C::Cancel if state.versions.is_busy() => state.versions.cancel(),
            C::Cancel => state.comparison.cancel(),
            C::Analyse => state.session.analyse(),
            C::MeasureCosts => state.session.measure(),
            C::MeasureAll => state.comparison.measure(|_| true),

            C::Undo | C::Redo => {
                let history = state.session.history();
                let (done, label) = if command == C::Undo {
                    ("Undone", history.undoable())
                } else {
                    ("Redone", history.redoable())
                };
                state.message = format!("{done}: {}", label.unwrap_or_default());
                state.withdraw(Topic::DroppedEdits);
                state.session.travel(if command == C::Undo {
                    History::undo
                } else {
                    History::redo
                });
            }
            C::MendAll => self.mend_all(),
            C::DropEdits => {
                self.apply(self.state.changing("Drop edits", |part| part.changes.clear()))
            }
            C::InsertIndex => self.splice_selected("Repeat an index", 2),
            C::DeleteIndex => self.splice_selected("Delete an index", 0),
            C::EditCell => self.panel.edit_selected(&waker.ctx, state),
            C::GoTo => self.panel.go_to(&waker.ctx),
            C::CopyCode => {
                let text = state.code_text().unwrap_or_default().to_string();
                self.apply(Action::Copy { what: "the code".into(), text });
            }
            C::WriteCode => self.write_code(),
            C::RevertCode => {
                self.apply(self.state.recoding("Revert the code", |code| code.text = None))
            }
            C::CopyBack => self.copy_indices(None),
            C::CopyC => self.copy_indices(Some(Format::C)),
            C::CopyRust => self.copy_indices(Some(Format::Rust)),
            C::CopyJavaScript => self.copy_indices(Some(Format::JavaScript)),
            C::DuplicatePart => self.add_part(self.state.part().clone()),
            C::RemovePart => self.remove_part(),

            C::NextFinding => self.next_finding(),
            C::ShowVertices => self.show_table(Tab::Vertices),
            C::ShowIndices => self.show_table(Tab::Indices),
            C::ShowTriangles => self.show_table(Tab::Triangles),
            C::ShowFindings => self.show_table(Tab::Findings),
            C::ShowLayouts => state.show_tab(DockTab::Layouts),
            C::ShowApis => state.show_tab(DockTab::Apis),
            C::ShowMeshes => state.show_tab(DockTab::Meshes),
            C::ShowBytes => state.show_tab(DockTab::Bytes),
            C::ShowDiff => state.show_tab(DockTab::Diff),
            C::SystemTheme => state.settings.theme = Theme::System,
            C::DarkTheme => state.settings.theme = Theme::Dark,
            C::LightTheme => state.settings.theme = Theme::Light,
            C::Ribbon => {
                state.settings.ribbon = state.shown_tab() != Some(DockTab::Ribbon);
                state.show_tab(DockTab::Ribbon);
            }
            C::DockBeside => {
                state.settings.dock_beside ^= true;
                self.needs_fitting = true;
            }
            C::ShowCode => state.show_tab(DockTab::Code),
            C::EnlargeDock => state.toggle_enlarged(Pane::Dock),
            C::EnlargeTables => state.toggle_enlarged(Pane::Tables),
            C::Isolate | C::Hide | C::ShowAll => state.adjust_visibility(command),
            C::NextPart
            | C::NextMesh
            | C::First
            | C::Previous
            | C::Next
            | C::Last
            | C::Play
            | C::UpToHere
            | C::NextDegenerate
            | C::PreviousDegenerate
            | C::Deselect => state.navigate(command, self.panel.filter()),
            C::Solid
            | C::Wireframe
            | C::Both
            | C::Numbers
            | C::Normals
            | C::Degenerates
            | C::Seams
            | C::FrameMesh
            | C::Grid
            | C::Flat
            | C::FixLight
            | C::Cull
            | C::Clockwise
            | C::LeftHanded
            | C::UvView
            | C::Animate
            | C::Fit
            | C::FrameSelection
            | C::Orthographic
            | C::Angled
            | C::Front
            | C::Back
            | C::Right
            | C::Left
            | C::Top
            | C::Bottom
            | C::OrbitLeft
            | C::OrbitRight
            | C::OrbitUp
            | C::OrbitDown
            | C::PanLeft
            | C::PanRight
            | C::PanUp
            | C::PanDown
            | C::ZoomIn
            | C::ZoomOut => state.adjust_look(command),
        }
    }
}
