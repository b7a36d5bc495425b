//! A path typed by hand, with the folder's matching files listed under it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Button, Key, ScrollArea, TextEdit, Ui, vec2};

use super::{Purpose, buttons};
use crate::formats::extension;
use crate::gui::state::{Action, Actions};
use crate::gui::theme::{MONO, ROW};
use crate::gui::widgets::{remark, select_all};
use crate::words::{printable, sort_key};

const MOST_LISTED: usize = 5_000;

pub struct TypedPath {
    pub purpose: Purpose,
    text: String,
    /// The system has no file dialog, and the user should know why this one shows.
    is_fallback: bool,
    is_new: bool,
    /// A folder as typed, and its entries; those of folders end in the separator.
    listing: Option<(String, Vec<String>)>,
}

/// What a typed path means. A shell would have expanded the tilde and dropped the quotes.
pub fn expanded(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

impl TypedPath {
    pub fn new(suggestion: PathBuf, purpose: Purpose, is_fallback: bool) -> Self {
        Self {
            purpose,
            text: suggestion.to_string_lossy().into(),
            is_fallback,
            is_new: true,
            listing: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, actions: &mut Actions) {
        if self.is_fallback {
            remark(
                ui,
                "This system has no file dialog; installing xdg-desktop-portal or zenity would \
                 give it one. Type a path, or pick from the list.",
            );
        }
        let id = ui.make_persistent_id("path");
        if std::mem::take(&mut self.is_new)
            || ui.is_sizing_pass()
            || ui.memory(|memory| memory.focused().is_none())
                && ui.input(|input| !input.pointer.any_down() && !input.key_pressed(Key::Escape))
        {
            select_all(ui, id, &self.text);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui
            .add(
                TextEdit::singleline(&mut self.text).id(id).font(MONO).desired_width(f32::INFINITY),
            )
            .accessible_name("Path");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let is_picked = self.list(ui);
        if matches!(self.purpose, Purpose::Open | Purpose::AddPart) {
            remark(ui, "A shape also opens here, such as sphere:slices=4,layers=4.");
        }

        let typed = expanded(&self.text);
        let path = self.purpose.completed(typed.clone());
        let replaces = self.purpose.writes().is_some()
            && path.is_file()
            && !matches!(self.purpose, Purpose::Export(_));
        if replaces {
            ui.colored_label(ui.visuals().warn_fg_color, "A file of this name exists.");
        }
        let obstacle = (typed.as_os_str().is_empty() || typed.is_dir()).then_some("Name a file");
        let label = if replaces {
            "Replace"
        } else if self.purpose.writes().is_some() {
            "Save"
        } else {
            "Open"
        };
        // Replacing a file takes the button, not a habitual Enter.
        if buttons(ui, label, obstacle, |_| {})
            || (is_entered || is_picked) && obstacle.is_none() && !replaces
        {
            actions.push(Action::Chose(self.purpose.clone(), path));
            ui.close();
        }
    }

    /// Returns whether a file was picked to be opened.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let (folder, start) =
            self.text.split_at(self.text.rfind(std::path::is_separator).map_or(0, |last| last + 1));
        let (folder, start) = (folder.to_owned(), start.to_lowercase());
        self.listing.take_if(|listing| listing.0 != folder);
        let entries = &self
            .listing
            .get_or_insert_with(|| {
                // A file of any kind opens, to be scanned.
                let opens_any = matches!(self.purpose, Purpose::Open | Purpose::AddPart);
                let extensions = if opens_any { Vec::new() } else { self.purpose.extensions() };
                (folder.clone(), entries(&expanded(&folder).join("."), &extensions))
            })
            .1;
        let matching = Vec::from_iter(entries.iter().filter(|name| {
            self.purpose.writes().is_some() || name.to_lowercase().starts_with(&start)
        }));
        let mut clicked = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical()
                .max_height(10.0 * ROW)
                .min_scrolled_height(10.0 * ROW)
                .auto_shrink(false)
                .show_rows(ui, ROW, matching.len(), |ui, rows| {
                    let width = ui.available_width();
                    let row = |name: &&&String| {
                        ui.add(
                            Button::selectable(false, printable(name))
                                .right_text("")
                                .truncate()
                                .min_size(vec2(width, ROW)),
                        )
                        .clicked()
                    };
                    clicked = matching[rows].iter().filter(row).last().map(|name| name.to_string());
                });
        });
        let Some(name) = clicked else { return false };
        let is_folder = name.ends_with(MAIN_SEPARATOR);
        let here = std::path::absolute(expanded(&folder).join(".")).unwrap_or_default();
        let path = if name.starts_with("..") {
            here.parent().unwrap_or(&here).join("")
        } else {
            here.join(name)
        };
        let kept = self
            .text
            .get(folder.len()..)
            .filter(|_| is_folder && self.purpose.writes().is_some())
            .unwrap_or_default();
        self.text = format!("{}{kept}", path.display());
        !is_folder && self.purpose.writes().is_none()
    }
}

fn entries(folder: &Path, extensions: &[&str]) -> Vec<String> {
    let name = |entry: std::fs::DirEntry| {
        let path = entry.path();
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        if path.is_dir() {
            Some(format!("{name}{MAIN_SEPARATOR}"))
        } else {
            (extensions.is_empty() || extensions.contains(&extension(&path).as_str()))
                .then_some(name)
        }
    };
    let mut names = Vec::from_iter(
        std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(MOST_LISTED)
            .filter_map(name),
    );
    names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), sort_key(name)));
    names.insert(0, format!("..{MAIN_SEPARATOR}"));
    names
}
