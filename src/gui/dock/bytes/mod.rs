//! A dump's file in hex, coloured by what its declaration makes of each byte.

mod decoded;
mod map;
mod page;
mod rows;

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use egui::{Key, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};

use self::map::{Map, colour_of_buffer};
use self::page::Page;
use self::rows::{Grid, Rows};
use crate::formats::raw::{Buffer, RawDump};
use crate::gui::scroll::{BAR_WIDTH, Follower, LineScroll};
use crate::gui::selection::Pick;
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, GAP, ROW};
use crate::gui::widgets::{complaint, keep_arrow_keys, pick, remark, typed};
use crate::inspection::ReadDump;
use crate::words::{counted, file_name};

const DECODED_WIDTH: f32 = 250.0;
const OVERVIEW_HEIGHT: f32 = 12.0;
const NO_CURSOR: &str = "Click a byte to see what it decodes to, or to start a buffer there.";
const RENUMBERED: &str =
    "The selection is not shown here while an edit or a layout renumbers the buffers.";

#[derive(Default)]
pub struct BytesTab {
    path: PathBuf,
    page: Option<Page>,
    /// The dump as it was last seen. Its file may have changed with it.
    seen: Weak<ReadDump>,
    /// Where its buffers began then.
    starts: Vec<(PathBuf, usize)>,
    follower: Follower,
    /// The byte that was clicked.
    cursor: Option<usize>,
    /// A byte that is to be brought into view.
    wanted: Option<usize>,
    by_vertex: bool,
    grid: Grid,
    scroll: LineScroll,
}

impl BytesTab {
    pub fn id() -> egui::Id {
        egui::Id::unique("bytes")
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Some(read) = state.built().and_then(|built| built.dump.as_ref()) else { return };
        self.follow_dump(read);
        self.follow_selection(&read.counted, state);
        let known = self.page.take().filter(|page| page.path == self.path);
        let mut page = match known.map_or_else(|| Page::open(&self.path), Ok) {
            Ok(page) => page,
            Err(cause) => return complaint(ui, format!("{}: {cause}", file_name(&self.path))),
        };
        let map = Map::new(state, &page.path);
        ui.horizontal(|ui| self.toolbar(ui, &read.counted, &page, &map, state, actions));

        let room = ui.available_rect_before_wrap();
        let (body, side) =
            room.split_left_right_at_x(room.right() - DECODED_WIDTH.min(room.width() * 0.45));
        self.rows(ui, body.with_max_x(body.right() - GAP), &mut page, &map, state, actions);
        ui.scope_builder(UiBuilder::new().max_rect(side), |ui| {
            ScrollArea::both().id_salt("decoded").auto_shrink(false).show(ui, |ui| {
                ui.set_max_width(side.width());
                match self.cursor.filter(|&byte| byte < page.file_size) {
                    Some(byte) => decoded::show(ui, &mut page, &map, byte, state, actions),
                    None => _ = remark(ui, NO_CURSOR),
                }
                if map.untouched(state.focus().part).is_none() {
                    remark(ui, RENUMBERED);
                }
            })
        });
        self.page = Some(page);
    }

    fn go_to(&mut self, byte: usize) {
        (self.cursor, self.wanted) = (Some(byte), Some(byte));
    }

    /// Goes to a buffer that has moved.
    fn follow_dump(&mut self, read: &Arc<ReadDump>) {
        if self.seen.as_ptr() == Arc::as_ptr(read) {
            return;
        }
        let starts = read.counted.starts().map(|(path, offset)| (path.to_owned(), offset));
        let starts = Vec::from_iter(starts);
        if let Some((path, offset)) = starts.iter().find(|start| !self.starts.contains(start)) {
            (self.path, self.wanted) = (path.clone(), Some(*offset));
        } else if starts.iter().all(|(path, _)| *path != self.path) {
            self.path = starts[0].0.clone();
        }
        (self.seen, self.starts, self.page) = (Arc::downgrade(read), starts, None);
    }

    fn follow_selection(&mut self, dump: &RawDump, state: &State) {
        if !self.follower.has_moved(state) {
            return;
        }
        let target = state.target();
        let is_clicked = |byte| Map::new(state, &self.path).target(byte) == Some(target);
        if self.cursor.is_some_and(is_clicked) {
            return;
        }
        let of_slots =
            dump.indices.file.as_deref().filter(|_| !matches!(target.pick, Some(Pick::Vertex(_))));
        if let Some(path) = of_slots.or(dump.file_of(0))
            && let Some(bytes) = Map::new(state, path).bytes_of(target).first()
        {
            self.path = path.into();
            self.go_to(bytes.start);
        }
    }

    fn toolbar(
        &mut self,
        ui: &mut Ui,
        dump: &RawDump,
        page: &Page,
        map: &Map,
        state: &State,
        actions: &mut Actions,
    ) {
        let paths = dump.paths();
        if paths.len() > 1 {
            let files = paths.iter().map(|&path| (path.to_owned(), file_name(path), ""));
            if pick(ui, "File picker", 110.0, &mut self.path, files) {
                (self.cursor, self.wanted) = (None, Some(0));
            }
        }
        if let Some(text) = typed(ui, "Go to byte", 84.0, "", "Go to byte") {
            match state.settings.radix.parse(&text).filter(|&byte| byte < page.file_size) {
                Some(byte) => self.go_to(byte),
                None => {
                    let size = counted(page.file_size, "byte");
                    actions.push(Action::Say(format!("That is no offset in the file's {size}.")));
                }
            }
        }
        ui.checkbox(&mut self.by_vertex, "Rows by stride")
            .on_hover_text("With the right stride, each attribute stands in a column");
        self.overview(ui, page, map, state);
    }

    /// The whole file as a bar, with its buffers and the part that shows.
    fn overview(&mut self, ui: &mut Ui, page: &Page, map: &Map, state: &State) {
        let size = vec2(ui.available_width(), OVERVIEW_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let (painter, colours) = (ui.painter(), Colours::of(ui));
        let x = |byte: usize| {
            rect.left() + rect.width() * (byte as f32 / page.file_size as f32).min(1.0)
        };
        painter.rect_filled(rect, 2, colours.control);
        for claim in map.claims.iter().rev() {
            let (bytes, is_chosen) = (claim.region.bytes(), claim.part == state.focus().part);
            let span = x(bytes.start)..=x(bytes.end).max(x(bytes.start) + 2.0);
            let fill = colours
                .wash(colour_of_buffer(claim.region.buffer), if is_chosen { 0.75 } else { 0.3 });
            painter.rect_filled(Rect::from_x_y_ranges(span, rect.y_range()), 2, fill);
        }
        let top = self.grid.start_of(self.scroll.top());
        painter.vline(x(top), rect.y_range().expand(3.0), (2.0, colours.strong));
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = f64::from((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
            self.scroll.set_top(self.grid.row_of((share * page.file_size as f64) as usize));
        }
        let size = counted(page.file_size, "byte");
        response
            .on_hover_text(format!("All {size} of {}. Click to go there.", file_name(&page.path)));
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        body: Rect,
        page: &mut Page,
        map: &Map,
        state: &State,
        actions: &mut Actions,
    ) {
        let own = map.claims.iter().filter(|claim| claim.part == state.focus().part);
        let streams = own
            .filter(|claim| self.by_vertex && matches!(claim.region.buffer, Buffer::Vertices(_)));
        let first = streams.map(|claim| (claim.region.offset, claim.region.stride)).min();
        let grid = Grid::fitting(body.width(), first);
        if grid != self.grid {
            self.scroll.set_top(grid.row_of(self.grid.start_of(self.scroll.top())));
            self.grid = grid;
        }
        let response =
            ui.interact(body.with_max_x(body.right() - BAR_WIDTH), Self::id(), Sense::click());
        let mut chosen = self.cursor.filter(|_| response.has_focus()).and_then(|byte| {
            let step = step_by_keys(ui, grid, (body.height() / ROW) as isize);
            byte.checked_add_signed(step).filter(|&moved| moved != byte && moved < page.file_size)
        });
        if let Some(byte) = chosen.or(self.wanted.take()) {
            self.scroll.reveal(grid.row_of(byte), body.height());
        }
        let (rows, top) = self.scroll.update(ui, body, grid.row_of(page.file_size - 1) + 1);
        let bytes = page.get(grid.start_of(rows.start)..grid.start_of(rows.end));
        let rows = Rows { grid, rows, origin: egui::pos2(body.left(), top), bytes };
        let pointed = response.hover_pos().and_then(|pointer| rows.byte_at(pointer));
        actions.extend(pointed.and_then(|byte| map.target(byte)).map(Action::Hover));
        if response.clicked() {
            response.request_focus();
            chosen = pointed;
        }
        if let Some(byte) = chosen {
            self.cursor = Some(byte);
            actions.extend(map.target(byte).map(Action::Select));
            ui.ctx().request_repaint();
        }
        rows.paint(ui, body, map, state, self.cursor);
    }
}

/// The bytes by which this frame's keys move the cursor.
fn step_by_keys(ui: &Ui, grid: Grid, rows: isize) -> isize {
    keep_arrow_keys(ui, BytesTab::id());
    let row = grid.length as isize;
    let steps = [
        (Key::ArrowLeft, -1),
        (Key::ArrowRight, 1),
        (Key::ArrowUp, -row),
        (Key::ArrowDown, row),
        (Key::PageUp, -rows * row),
        (Key::PageDown, rows * row),
    ];
    ui.input(|input| steps.iter().map(|&(key, step)| input.num_presses(key) as isize * step).sum())
}
