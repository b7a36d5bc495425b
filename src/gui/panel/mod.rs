//! The side panel: outline, settings, tables and plot, each of which folds.

mod advice;
mod capture;
mod code;
mod counts;
mod draw;
mod dump;
mod findings;
mod layout;
mod outline;
mod placement;
mod plots;
mod source;
mod tables;

use egui::{Id, Panel, RichText, ScrollArea, Ui};
pub use layout::layout_fields;
pub use tables::Filter;

use super::command::Command;
use super::state::{Actions, State};
use super::theme::Colours;
use super::widgets::{self, at_right, heading, section, set_open};
use crate::document::Source;
use crate::inspection::tables::TableKind;
use crate::named::{Named, named_enum};

const SETTINGS: &str = "Settings";
const TABLES: &str = "Tables";
/// From this width on, the vertex and index tables stand side by side.
const WIDE: f32 = 760.0;
/// What the settings' heading, the layout and the counts take around the form.
const AROUND_FORM: f32 = 70.0;
/// The tables and the plot each keep this height.
const LEAST_HEIGHT: f32 = 150.0;

/// In less, a long form or a finding leaves no room for the plot too. A window of 800 has more.
const ROOMY_HEIGHT: f32 = 720.0;

named_enum! {
    pub enum Tab {
        /// Every attribute, and how often each vertex is used.
        Vertices = "vertices", "Vertices";
        /// Each slot's value and the triangle it completes.
        Indices = "indices", "Indices";
        /// Each triangle's slots, corners and kind.
        Triangles = "triangles", "Triangles";
        /// What is wrong, root cause first, and how to mend it.
        Findings = "findings", "Findings";
    }
}

impl Tab {
    fn table(self) -> Option<TableKind> {
        match self {
            Self::Vertices => Some(TableKind::Vertices),
            Self::Indices => Some(TableKind::Indices),
            Self::Triangles => Some(TableKind::Triangles),
            Self::Findings => None,
        }
    }

    fn of_table(kind: TableKind) -> Self {
        match kind {
            TableKind::Vertices => Self::Vertices,
            TableKind::Indices => Self::Indices,
            TableKind::Triangles => Self::Triangles,
        }
    }

    /// Whether it is one of the two that a wide panel shows together.
    fn is_of_pair(self) -> bool {
        matches!(self, Self::Vertices | Self::Indices)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Source,
    Draw,
    Placement,
}

pub struct SidePanel {
    page: Page,
    tab: Tab,
    /// The findings are to come forward if the mesh just opened turns out to have an error.
    awaits_findings: bool,
    source: source::SourceForm,
    tables: tables::Tables,
    plots: plots::Plots,
}

impl Default for SidePanel {
    fn default() -> Self {
        let (source, tables, plots) = Default::default();
        Self {
            page: Page::Source,
            tab: Tab::Indices,
            awaits_findings: false,
            source,
            tables,
            plots,
        }
    }
}

impl SidePanel {
    pub fn is_table(id: Id) -> bool {
        TableKind::ALL.iter().any(|&kind| tables::id_of(kind) == id)
    }

    pub fn filter(&self) -> Filter {
        self.tables.filter
    }

    /// The table that shows, or last did.
    pub fn table(&self) -> TableKind {
        self.tables.active
    }

    /// Arranges itself for a document that has just opened or grown.
    pub fn welcome(&mut self, ctx: &egui::Context, state: &State) {
        let session = &state.session;
        // Several meshes have their table in the dock.
        let has_draws = session.inspection.totals().draws > 1 && !state.has_meshes();
        set_open(ctx, outline::NAME, session.document().parts.len() > 1 || has_draws);
        self.awaits_findings = true;
        self.source = Default::default();
        self.tables.filter = Filter::All;
    }

    /// For a mesh that comes later than its document, as when refused code is mended.
    pub fn await_findings(&mut self) {
        self.awaits_findings = true;
    }

    pub fn reveal(&mut self, ctx: &egui::Context, tab: Tab) {
        set_open(ctx, TABLES, true);
        (self.tab, self.awaits_findings) = (tab, false);
        self.tables.active = tab.table().unwrap_or(self.tables.active);
    }

    pub fn go_to(&mut self, ctx: &egui::Context) {
        self.reveal(ctx, Tab::of_table(self.tables.active));
        self.tables.focus_go_to();
    }

    pub fn edit_selected(&mut self, ctx: &egui::Context, state: &State) {
        let kind = self.tables.edit_selected(state);
        self.reveal(ctx, Tab::of_table(kind));
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let (colours, height) = (Colours::of(ui), ui.available_height());
        let frame = colours.frame(colours.panel, 5);
        if self.awaits_findings && findings::any_looks_broken(state) {
            self.reveal(ui.ctx(), Tab::Findings);
        }
        self.awaits_findings &= state.session.is_busy();

        let block = |ui: &mut Ui, add: &mut dyn FnMut(&mut Ui)| {
            let rect = frame.show(ui, |ui| add(ui)).response.rect;
            ui.painter().hline(ui.max_rect().x_range(), rect.bottom(), (1.0, colours.line));
            ui.add_space(-ui.spacing().item_spacing.y);
        };
        block(ui, &mut |ui| outline::show(ui, state, height * 0.15, actions));
        // A declaration has more rows than other sources, and is the work itself.
        let is_dump = state.part().source.dump().is_some();
        let room =
            height * if is_dump { 0.52 } else { 0.44 } - (ui.cursor().top() - ui.max_rect().top());
        block(ui, &mut |ui| self.settings(ui, state, room - AROUND_FORM, actions));

        let has_long_form = is_dump || state.part().source.capture().is_some();
        let is_cramped = height < ROOMY_HEIGHT && (has_long_form || self.tab == Tab::Findings);
        let (fold, at_first) = plots::fold(is_cramped);
        let is_open = widgets::is_open(ui, fold, at_first);
        let has_tables = widgets::is_open(ui, TABLES, true);
        if has_tables {
            let most = (ui.available_height() - LEAST_HEIGHT).max(LEAST_HEIGHT);
            let panel = if is_open {
                Panel::bottom("plots")
                    .resizable(true)
                    .default_size(height * 0.28)
                    .size_range(LEAST_HEIGHT..=most)
            } else {
                Panel::bottom("folded plots")
            };
            panel.frame(frame).show(ui, |ui| self.plots.show(ui, state, is_cramped, actions));
        }
        frame.show(ui, |ui| self.show_tables(ui, state, actions));
        if !has_tables {
            frame.show(ui, |ui| self.plots.show(ui, state, is_cramped, actions));
        }
        ui.take_available_space();
    }

    fn settings(&mut self, ui: &mut Ui, state: &State, room: f32, actions: &mut Actions) {
        let source =
            if matches!(state.part().source, Source::Shape(_)) { "Shape" } else { "Source" };
        let open = section(ui, SETTINGS, true, |ui| {
            for (page, label) in [
                (Page::Source, source),
                (Page::Draw, "Draw call"),
                (Page::Placement, "Texture and place"),
            ] {
                if widgets::tab(ui, self.page == page, heading(label, self.page == page)).clicked()
                {
                    self.page = page;
                    set_open(ui.ctx(), SETTINGS, true);
                }
            }
        });
        if open {
            ScrollArea::vertical()
                .id_salt(self.page as u8)
                .max_height(room.max(96.0))
                .auto_shrink([false, true])
                .show(ui, |ui| match self.page {
                    Page::Source => self.source.show(ui, state, actions),
                    Page::Draw => draw::show(ui, state, actions),
                    Page::Placement => placement::show(ui, state, actions),
                });
            if self.page == Page::Source {
                layout::show(ui, state, actions);
            }
        }
        counts::of_part(ui, state);
    }

    pub fn show_tables(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        counts::of_mesh(ui, state, actions);
        let problems = findings::tally(state);
        // A table that was given the whole window needs it for itself.
        let is_paired =
            state.enlarged.is_none() && ui.max_rect().width() >= WIDE && self.tab.is_of_pair();
        let open = section(ui, TABLES, true, |ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            for &tab in Tab::ALL {
                let is_chosen = self.tab == tab || is_paired && tab.is_of_pair();
                let text = match problems.as_ref().filter(|_| tab == Tab::Findings) {
                    Some((severity, count)) => RichText::new(format!("{} {count}", tab.label()))
                        .color(Colours::of(ui).severity(*severity)),
                    None => heading(tab.label(), is_chosen),
                };
                if widgets::tab(ui, is_chosen, text)
                    .accessible_name(tab.label())
                    .on_hover_text(tab.help())
                    .clicked()
                {
                    self.reveal(ui.ctx(), tab);
                }
            }
            at_right(ui, |ui| widgets::enlarger(ui, state, actions, Command::EnlargeTables));
        });
        if !open && state.enlarged.is_none() {
            return;
        }
        if self.tab == Tab::Findings {
            findings::show(ui, state, actions);
        } else if is_paired {
            self.tables.show(ui, state, &[TableKind::Vertices, TableKind::Indices], actions);
        } else {
            self.tables.show(ui, state, &[self.tables.active], actions);
        }
    }
}
