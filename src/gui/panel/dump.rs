//! A dump's declaration. Every change is built at once, so the viewport is its preview.

use std::path::Path;

use egui::{Button, DragValue, Ui};

use crate::formats::raw::{Buffer, Lengths, RawDump, Restart};
use crate::gui::command::Command;
use crate::gui::declaration::{AttributeRows, adders, flag_rule, remover};
use crate::gui::dialogs::Purpose;
use crate::gui::radix::Radix;
use crate::gui::state::{Action, Actions, State};
use crate::gui::widgets::{self, at_right, choice, field, heading, optional, pick, remark, tool};
use crate::named::{Named, named_enum};
use crate::words::{file_name, full_path};

const ALL_THAT_FIT: &str = "All that fit";

named_enum! {
    enum Page {
        /// Where the vertices are, and what each holds.
        Vertices = "vertices", "Vertex data";
        /// Where the indices are, and how they make triangles.
        Indices = "indices", "Index data";
        /// What ends one strip and starts the next.
        Cuts = "cuts", "Strip ends";
    }
}

pub struct DumpForm {
    page: Page,
    attributes: AttributeRows,
}

impl Default for DumpForm {
    fn default() -> Self {
        Self { page: Page::Vertices, attributes: AttributeRows::default() }
    }
}

/// One frame's edit of a dump.
struct Editing<'a> {
    dump: RawDump,
    /// As it was last read, with the counts that are left open.
    counted: &'a RawDump,
    radix: Radix,
    actions: &'a mut Actions,
}

impl DumpForm {
    pub fn show(&mut self, ui: &mut Ui, state: &State, dump: &RawDump, actions: &mut Actions) {
        ui.horizontal(|ui| self.header(ui, state, actions));
        let counted = state.counted_dump().unwrap_or(dump);
        let mut editing =
            Editing { dump: dump.clone(), counted, radix: state.settings.radix, actions };
        match self.page {
            Page::Vertices => editing.vertices(ui, &mut self.attributes),
            Page::Indices => editing.indices(ui),
            Page::Cuts => editing.cuts(ui),
        }
        let wanted = editing.dump;
        if wanted != *dump {
            actions.push(state.declaring(wanted));
        }
    }

    fn header(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for &page in Page::ALL {
            let tab = widgets::tab(ui, self.page == page, heading(page.label(), self.page == page));
            if tab.on_hover_text(page.help()).clicked() {
                self.page = page;
            }
        }
        at_right(ui, |ui| {
            ui.add_space(6.0);
            tool(ui, state, actions, Command::CopySource, "Copy");
            tool(ui, state, actions, Command::Hex, "Hex");
        });
    }
}

impl Editing<'_> {
    /// The button that names a buffer's file, and chooses another.
    fn file(&mut self, ui: &mut Ui, buffer: Buffer, path: Option<&Path>) {
        let name = path.map_or("Choose…".into(), file_name);
        let button = ui.scope(|ui| {
            ui.set_max_width(150.0);
            ui.add(Button::new(name).truncate())
        });
        let help = path.map_or("The buffers may be in one file or in several".into(), full_path);
        if button.inner.on_hover_text(help).clicked() {
            self.actions.push(Action::Ask(Purpose::DumpFile(buffer)));
        }
    }

    /// For a buffer that the dump lacks.
    fn offer(&mut self, ui: &mut Ui, buffer: Buffer) {
        if let Some(path) = self.dump.paths().first().map(|path| path.to_path_buf())
            && ui.button("In the same file").clicked()
        {
            let end = self.end_in(&path);
            self.dump.start(buffer, &path, end);
        }
        self.file(ui, buffer, None);
    }

    /// Where the counted buffers of a file end, which is the likeliest place for one more.
    fn end_in(&self, path: &Path) -> usize {
        let regions = self.dump.regions().into_iter().filter(|region| region.path == path);
        regions.map(|region| region.bytes().end).max().unwrap_or(0)
    }

    fn vertices(&mut self, ui: &mut Ui, attributes: &mut AttributeRows) {
        if self.dump.file_of(0).is_none() {
            return field(ui, "File", "", |ui| self.offer(ui, Buffer::Vertices(0)));
        }
        let streams = self.dump.declaration.streams.len();
        for nth in 0..streams {
            ui.push_id(nth, |ui| {
                self.stream(ui, nth);
                attributes.show(ui, &mut self.dump.declaration.streams[nth], self.radix);
            });
        }
        let end = self.dump.file_of(0).map_or(0, |path| self.end_in(path));
        let help = "A stream has its own offset and stride, and may have its own file";
        field(ui, "Add", help, |ui| adders(ui, &mut self.dump.declaration));
        if let Some(added) = self.dump.declaration.streams.get_mut(streams) {
            added.offset = end;
        }
    }

    fn stream(&mut self, ui: &mut Ui, nth: usize) {
        let (radix, path) = (self.radix, self.dump.file_of(nth).map(Path::to_path_buf));
        let of = if nth == 0 { "vertices".into() } else { format!("stream {nth}") };
        let label = if nth == 0 { "File".into() } else { format!("Stream {nth}") };
        field(ui, &label, "", |ui| {
            self.file(ui, Buffer::Vertices(nth), path.as_deref());
            if nth == 0 {
                choice(ui, "Byte order", 110.0, &mut self.dump.declaration.byte_order);
            }
        });
        let stream = &mut self.dump.declaration.streams[nth];
        field(ui, "Offset", "Bytes before the first vertex", |ui| {
            radix.number(ui, &format!("Offset of {of}"), &mut stream.offset, 0);
            ui.weak("Stride").on_hover_text("Bytes from one vertex to the next");
            let tight = ("No gap", stream.stride());
            radix.amount(ui, &format!("Stride of {of}"), &mut stream.stride, tight);
        });
        if nth == 0 {
            let present = (ALL_THAT_FIT, self.counted.count.unwrap_or(0));
            field(ui, "Count", "All that fit stop at the next buffer in the file", |ui| {
                radix.amount(ui, "Count of vertices", &mut self.dump.count, present)
            });
        }
    }

    fn indices(&mut self, ui: &mut Ui) {
        let (radix, path) = (self.radix, self.dump.indices.file.clone());
        field(ui, "File", "", |ui| match &path {
            None => self.offer(ui, Buffer::Indices),
            Some(path) => {
                self.file(ui, Buffer::Indices, Some(path));
                if self.dump.file_of(0).is_some() && remover(ui, "Remove the indices") {
                    self.dump.drop_indices();
                }
            }
        });
        let RawDump { indices, topology, .. } = &mut self.dump;
        field(ui, "Topology", "", |ui| choice(ui, "Topology of the dump", 150.0, topology));
        if path.is_none() {
            remark(ui, "Without indices, the vertices are drawn in the order that they lie in.");
            return;
        }
        field(ui, "Offset", "Bytes before the first index", |ui| {
            radix.number(ui, "Offset of indices", &mut indices.offset, 0)
        });
        field(ui, "Count", "All that fit stop at the next buffer in the file", |ui| {
            let present = (ALL_THAT_FIT, self.counted.indices.count.unwrap_or(0));
            radix.amount(ui, "Count of indices", &mut indices.count, present)
        });
        field(ui, "Type", "", |ui| {
            choice(ui, "Type of indices", 64.0, &mut indices.index_type);
            let order = &mut indices.byte_order;
            optional(ui, "Byte order of indices", 130.0, order, "As the vertices");
        });
        field(ui, "Base vertex", "Added to every index: -1 if they count from 1", |ui| {
            ui.add(DragValue::new(&mut indices.base_vertex).speed(0.1))
        });
    }

    fn cuts(&mut self, ui: &mut Ui) {
        self.restart(ui);
        self.lengths(ui);
        let declaration = &mut self.dump.declaration;
        field(ui, "Flag", "A bit in the vertex, as on the PlayStation 2 and the Dreamcast", |ui| {
            if declaration.has_flag() {
                flag_rule(ui, &mut declaration.flag);
            } else {
                ui.weak("Add a flag attribute under Vertex data");
            }
        });
    }

    fn restart(&mut self, ui: &mut Ui) {
        let indices = &mut self.dump.indices;
        let largest = indices.index_type.largest();
        let present = indices.restart.value(indices.index_type);
        let (mut is_on, mut value) = (present.is_some(), present.unwrap_or(largest) as usize);
        let row = |ui: &mut Ui| {
            let mut is_changed = ui.checkbox(&mut is_on, "At the index").changed();
            if is_on {
                is_changed |= Radix::Hex.number(ui, "Restart value", &mut value, 0);
            }
            is_changed
        };
        let help = "An index that ends a strip, in hex";
        if ui.add_enabled_ui(indices.file.is_some(), |ui| field(ui, "Restart", help, row)).inner {
            indices.restart = match value as u32 {
                _ if !is_on => Restart::Off,
                value if value == largest => Restart::On,
                value => Restart::At(value),
            };
        }
    }

    fn lengths(&mut self, ui: &mut Ui) {
        #[derive(PartialEq)]
        enum Kind {
            None,
            Table,
            Inline,
        }
        let mut kind = match self.dump.lengths {
            None => Kind::None,
            Some(Lengths::Table(_)) => Kind::Table,
            Some(Lengths::Inline) => Kind::Inline,
        };
        let inline = (Kind::Inline, "Before each strip", "As one more index");
        let kinds = [(Kind::None, "None", ""), (Kind::Table, "In a table", "")];
        let kinds = kinds.into_iter().chain(self.dump.indices.file.is_some().then_some(inline));
        let path = self.dump.paths().last().map(|path| path.to_path_buf()).unwrap_or_default();
        field(ui, "Lengths", "How many indices each strip has", |ui| {
            if pick(ui, "Lengths picker", 140.0, &mut kind, kinds) {
                match kind {
                    Kind::None => self.dump.cut_by(None),
                    Kind::Table => self.dump.start(Buffer::Lengths, &path, 0),
                    Kind::Inline => self.dump.cut_by(Some(Lengths::Inline)),
                }
            }
            if let Some(table) = self.dump.length_table().cloned() {
                self.file(ui, Buffer::Lengths, Some(&table.file));
            }
        });
        let (radix, Some(Lengths::Table(table))) = (self.radix, &mut self.dump.lengths) else {
            return;
        };
        field(ui, "Offset", "Bytes before the first length", |ui| {
            radix.number(ui, "Offset of lengths", &mut table.offset, 0);
            ui.weak("Stride").on_hover_text("Bytes from one length to the next");
            let tight = ("No gap", table.stride());
            radix.amount(ui, "Stride of lengths", &mut table.stride, tight);
        });
        field(ui, "Count", "", |ui| {
            let present = self.counted.length_table().and_then(|own| own.count).unwrap_or(0);
            radix.amount(ui, "Count of lengths", &mut table.count, ("Until all is drawn", present))
        });
        field(ui, "Type", "It has the byte order of the indices", |ui| {
            choice(ui, "Type of lengths", 64.0, &mut table.length_type);
            ui.weak("Add").on_hover_text("Added to each length: 2 if they count triangles");
            ui.add(DragValue::new(&mut table.add).speed(0.05).range(0..=u8::MAX));
        });
    }
}
