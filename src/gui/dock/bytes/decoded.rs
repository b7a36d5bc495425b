//! What the clicked byte decodes to, and the buffers that can start at it.

use egui::{Grid, Label, RichText, Ui};

use super::map::{Map, Role};
use super::page::Page;
use crate::formats::raw::{Buffer, Field, RawDump, index_buffer};
use crate::gui::declaration::{attribute_menu, swatch};
use crate::gui::state::{Actions, State};
use crate::mesh::{ByteOrder, Scalar, VertexFormat};
use crate::words::{grouped, printable};

const SCALARS: [Scalar; 6] =
    [Scalar::I8, Scalar::I16, Scalar::U16, Scalar::F16, Scalar::I32, Scalar::F32];

pub fn show(
    ui: &mut Ui,
    page: &mut Page,
    map: &Map,
    byte: usize,
    state: &State,
    actions: &mut Actions,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    ui.strong(format!("Byte {}, or 0x{byte:X}", grouped(byte)));
    let role = map.role(byte);
    match role {
        Some(role) => {
            ui.horizontal(|ui| {
                if let Some(colour) = role.colour() {
                    swatch(ui, colour);
                }
                ui.add(Label::new(title(role, state)).truncate());
            });
            let value = value(role, page.get(role.bytes())).unwrap_or_default();
            ui.add(Label::new(RichText::new(value).monospace()).truncate());
        }
        None => _ = ui.weak("No buffer has it."),
    }
    if let Some(dump) = state.part().source.dump() {
        let role = role.filter(|role| role.claim.part == state.focus().part);
        let wanted = ui.horizontal_wrapped(|ui| starters(ui, dump, page, byte, role)).inner;
        actions.extend(wanted.map(|wanted| state.declaring(wanted)));
    }
    ui.add_space(2.0);
    table(ui, page.get(byte..byte + 4));
}

fn title(role: Role, state: &State) -> String {
    let nth = grouped(role.nth);
    let title = match (role.claim.region.buffer, role.field) {
        (Buffer::Vertices(_), Some(field)) => format!("Vertex {nth}, {}", field.key()),
        (Buffer::Vertices(_), None) => format!("Vertex {nth}, in no attribute"),
        (Buffer::Indices, _) => format!("Slot {nth}"),
        (Buffer::Lengths, _) => format!("Length of strip {nth}"),
    };
    let parts = &state.session.inspection.document.parts;
    match parts.get(role.claim.part.index()).filter(|_| parts.len() > 1) {
        Some(part) => format!("{title}, of {}", printable(&part.name)),
        None => title,
    }
}

/// As its declaration reads it.
fn value(role: Role, bytes: &[u8]) -> Option<String> {
    let dump = role.claim.dump;
    let integer = |index_type| {
        index_buffer(bytes, index_type, dump.index_order()).values.first().map(u32::to_string)
    };
    match role.claim.region.buffer {
        Buffer::Vertices(_) => numbers(role.field?.format, dump.declaration.byte_order, bytes),
        Buffer::Indices => integer(dump.indices.index_type),
        Buffer::Lengths => integer(dump.length_table()?.length_type),
    }
}

/// None if the file ends too soon.
fn numbers(format: VertexFormat, order: ByteOrder, bytes: &[u8]) -> Option<String> {
    /// Outside these, a number's digits would not fit its cell.
    const PLAIN: std::ops::Range<f64> = 1e-3..1e6;
    let element = bytes.get(..format.size())?;
    let short = |part: usize| match format.read_in(order, element, part).as_f64() {
        number if !format.scalar.is_float() && number.fract() == 0.0 => number.to_string(),
        number if number == 0.0 || PLAIN.contains(&number.abs()) => {
            let short: f64 = format!("{number:.4e}").parse().unwrap_or(number);
            short.to_string()
        }
        number => format!("{number:.2e}"),
    };
    Some(Vec::from_iter((0..format.width).map(short)).join(", "))
}

/// The dump that the user has just asked for.
fn starters(
    ui: &mut Ui,
    dump: &RawDump,
    page: &Page,
    byte: usize,
    role: Option<Role>,
) -> Option<RawDump> {
    let mut wanted = dump.clone();
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.spacing_mut().interact_size.y = 20.0;
    ui.menu_button("Start here", |ui| {
        let streams = (1..dump.declaration.streams.len())
            .map(|nth| (Buffer::Vertices(nth), format!("Stream {nth}")));
        let usual = [
            (Buffer::Vertices(0), "The vertices"),
            (Buffer::Indices, "The indices"),
            (Buffer::Lengths, "A table of strip lengths"),
        ];
        for (buffer, label) in
            usual.map(|(own, label)| (own, label.into())).into_iter().chain(streams)
        {
            if ui.button(label).clicked() {
                wanted.start(buffer, &page.path, byte);
            }
        }
    });
    if let Some(Role { claim, nth, field: None }) = role
        && let Buffer::Vertices(stream) = claim.region.buffer
        && let Some(field) = attribute_menu(ui, "Add an attribute", &dump.declaration)
        && let Some(stream) = wanted.declaration.streams.get_mut(stream)
    {
        stream.stride = Some(claim.region.stride);
        stream.insert(Field { offset: byte - claim.region.element(nth).start, ..field });
    }
    (wanted != *dump).then_some(wanted)
}

fn table(ui: &mut Ui, bytes: &[u8]) {
    Grid::new("decoded").spacing([8.0, 0.0]).min_col_width(52.0).show(ui, |ui| {
        for heading in ["As", "Little-endian", "Big-endian"] {
            ui.weak(heading);
        }
        ui.end_row();
        for format in SCALARS.map(|scalar| VertexFormat::plain(scalar, 1)) {
            ui.weak(format.to_string());
            for order in [ByteOrder::Little, ByteOrder::Big] {
                ui.monospace(numbers(format, order, bytes).unwrap_or("–".into()));
            }
            ui.end_row();
        }
    });
}
