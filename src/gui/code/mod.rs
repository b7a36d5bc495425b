//! The Code tab: the chosen part's text, and which of its lines wrote the selection.

mod editor;
mod footer;
mod highlight;
mod lines;

use std::sync::Arc;

use egui::{Panel, Ui};

use self::editor::{Editor, Marks};
pub use self::highlight::highlighted;
use self::lines::Writer;
use super::command::Command;
use super::scroll::Follower;
use super::state::{Action, Actions, State};
use super::theme::GAP;
use super::widgets::{choice, tool};
use super::worker::{Waker, Worker};
use crate::analysis::source::Ran;
use crate::document::{CodeSource, Source};
use crate::listing::{Line, Moment, Refusal, Variable};

impl State {
    pub fn code(&self) -> Option<&CodeSource> {
        self.part().source.code()
    }

    /// Why the chosen part's code gives no mesh as it stands.
    pub fn refusal(&self) -> Option<&Refusal> {
        Some(&self.built()?.refused.as_ref()?.refusal)
    }

    /// The code as it was last typed or read.
    pub fn code_text(&self) -> Option<Arc<str>> {
        let read = || {
            let built = self.built()?;
            let refused = built.refused.as_ref().map(|refused| &refused.text);
            refused.or(built.ran.as_ref().map(|ran| &ran.listing.text)).cloned()
        };
        self.code()?.text.clone().or_else(read)
    }

    /// An action that changes the chosen part's code or what is set for it.
    pub fn recoding(&self, label: &str, change: impl FnOnce(&mut CodeSource)) -> Action {
        self.changing(label, |part| {
            if let Source::Code(code) = &mut part.source {
                change(code);
            }
        })
    }
}

/// The variables at one moment of one run.
struct Watch {
    ran: Arc<Ran>,
    moment: Moment,
    variables: Vec<Variable>,
}

pub struct CodeTab {
    editor: Editor,
    watch: Option<Watch>,
    worker: Worker<Vec<Variable>>,
    follower: Follower,
    /// The line that the user has clicked, while the selection is what it wrote.
    clicked: Option<Line>,
    /// The text has just opened, and is to scroll to the line behind its first finding.
    awaits_suspect: bool,
}

impl CodeTab {
    pub fn new(waker: &Waker) -> Self {
        Self {
            editor: Editor::default(),
            watch: None,
            worker: Worker::new(waker),
            follower: Follower::default(),
            clicked: None,
            awaits_suspect: false,
        }
    }

    pub fn welcome(&mut self, ctx: &egui::Context) {
        self.editor.reset(ctx);
        self.awaits_suspect = true;
        self.clicked = None;
    }

    pub fn scroll_to(&mut self, line: Line) {
        self.editor.wanted = Some(line);
    }

    /// Takes in the variables, also while the tab is hidden.
    pub fn poll(&mut self) {
        if let (Some(variables), Some(watch)) = (self.worker.poll().pop(), &mut self.watch) {
            watch.variables = variables;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let (Some(code), Some(text)) = (state.code(), state.code_text()) else {
            return footer::without_text(ui, state);
        };
        // Line numbers of a run mean nothing in a text that has changed since.
        let view = state
            .view()
            .filter(|view| view.ran.as_ref().is_some_and(|ran| ran.listing.text == text));
        let writer = view.and_then(|view| Writer::of(state.target(), view));
        self.watch(view.and_then(|view| view.ran.as_ref()), writer.as_ref());
        self.follow(state, writer.as_ref());
        let variables = self.watch.as_ref().map_or(&[][..], |watch| &watch.variables);
        let variables = lines::by_relevance(variables, writer.as_ref(), &text, code.language);

        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 4, ..Default::default() });
        Panel::bottom("code footer").frame(frame).show_separator_line(false).show(ui, |ui| {
            footer::show(ui, state, writer.as_ref(), self.clicked, &variables, actions)
        });
        let marks = Marks {
            writer: writer.as_ref(),
            variables: &variables,
            chosen: if view.is_some() { &state.selection.group.lines } else { &[] },
            suspect: view.and_then(|view| lines::suspect(view)),
            refused: state.refusal().and_then(|refusal| refusal.line),
        };
        if self.awaits_suspect && !state.session.is_busy() {
            self.editor.wanted = marks.suspect.map(|(line, _)| line).or(self.editor.wanted);
            self.awaits_suspect = false;
        }
        let response = self.editor.show(ui, &text, code.language, &marks);
        if let Some(text) = response.typed {
            actions.push(state.recoding("The code", |code| code.text = Some(text)));
        }
        if let Some((line, view)) = response.clicked.zip(view) {
            actions.extend(lines::selecting(line, view, state.target()));
            self.clicked = Some(line);
        }
    }

    /// Runs the code again up to the writer's moment.
    fn watch(&mut self, ran: Option<&Arc<Ran>>, writer: Option<&Writer>) {
        let stamp = writer.map(|writer| writer.stamp).filter(|stamp| stamp.line != Line::NONE);
        let Some((ran, moment)) = ran.zip(stamp.map(|stamp| stamp.moment)) else {
            self.watch = None;
            return self.worker.cancel();
        };
        let is_known = |watch: &Watch| Arc::ptr_eq(&watch.ran, ran) && watch.moment == moment;
        if !self.watch.as_ref().is_some_and(is_known) {
            self.watch = Some(Watch { ran: ran.clone(), moment, variables: Vec::new() });
            let ran = ran.clone();
            self.worker.run(move |progress| {
                ran.listing.variables_at(&ran.outcome.chosen, moment, progress)
            });
        }
    }

    /// Scrolls to what another view has selected.
    fn follow(&mut self, state: &State, writer: Option<&Writer>) {
        let (selection, first) = (&state.selection, state.selection.group.lines.first().copied());
        if self.clicked != first {
            self.clicked = None;
        }
        if !self.follower.has_moved(state) {
            return;
        }
        let is_new_group = selection.revision == selection.group_revision;
        if !is_new_group {
            self.clicked = None;
        }
        let wanted = first.filter(|_| is_new_group).or(writer.map(|writer| writer.stamp.line));
        if self.clicked.is_none() {
            self.editor.wanted = self.editor.wanted.or(wanted);
        }
    }
}

/// What stands beside the tabs, from right to left.
pub fn tools(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(code) = state.code() else { return };
    tool(ui, state, actions, Command::CopyCode, "Copy");
    if code.is_edited() {
        tool(ui, state, actions, Command::RevertCode, "Revert");
        tool(ui, state, actions, Command::WriteCode, "Write to the file");
    }
    if code.path.is_none() {
        ui.add_space(GAP);
        let mut language = code.language;
        if choice(ui, "Language", 96.0, &mut language) {
            actions.push(state.recoding("Language", |code| code.language = language));
        }
    }
}
