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

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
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

    pub fn reveal(&mut self, ctx: &egui::Context, tab: Tab) {
        set_open(ctx, TABLES, true);
        (self.tab, self.awaits_findings) = (tab, false);
        self.tables.active = TableKind::from_name(tab.name()).unwrap_or(self.tables.active);
    }

    fn reveal_table(&mut self, ctx: &egui::Context, kind: TableKind) {
        self.reveal(ctx, Tab::from_name(kind.name()).unwrap_or(Tab::Indices));
    }

    pub fn go_to(&mut self, ctx: &egui::Context) {
        self.reveal_table(ctx, self.tables.active);
        self.tables.focus_go_to();
    }

    pub fn edit_selected(&mut self, ctx: &egui::Context, state: &State) {
        let kind = self.tables.edit_selected(state);
        self.reveal_table(ctx, kind);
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
        block(ui, &mut |ui| self.settings(ui, state, room - 70.0, actions));

        let is_open = widgets::is_open(ui, plots::NAME, true);
        let has_tables = widgets::is_open(ui, TABLES, true);
        if has_tables {
            let most = (ui.available_height() - 150.0).max(150.0);
            let panel = if is_open {
                Panel::bottom("plots")
                    .resizable(true)
                    .default_size(height * 0.28)
                    .size_range(150.0..=most)
            } else {
                Panel::bottom("folded plots")
            };
            panel.frame(frame).show(ui, |ui| self.plots.show(ui, state, actions));
        }
        frame.show(ui, |ui| self.show_tables(ui, state, actions));
        if !has_tables {
            frame.show(ui, |ui| self.plots.show(ui, state, actions));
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
        let is_paired = |tab: Tab, ui: &Ui| {
            // A table that was given the whole window needs it for itself.
            state.enlarged.is_none()
                && ui.max_rect().width() >= WIDE
                && matches!(tab, Tab::Vertices | Tab::Indices)
        };
        let paired = is_paired(self.tab, ui);
        let open = section(ui, TABLES, true, |ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            for &tab in Tab::ALL {
                let is_chosen = self.tab == tab || paired && tab <= Tab::Indices;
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
        match self.tab {
            Tab::Findings => findings::show(ui, state, actions),
            Tab::Vertices | Tab::Indices | Tab::Triangles if paired => {
                self.tables.show(ui, state, &[TableKind::Vertices, TableKind::Indices], actions)
            }
            Tab::Vertices | Tab::Indices | Tab::Triangles => {
                self.tables.show(ui, state, &[self.tables.active], actions)
            }
        }
    }
}
