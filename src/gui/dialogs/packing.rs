//! The export dialog's form of `--vertex`.

use egui::{ScrollArea, Ui};

use crate::formats::raw::packing::{Packing, own_stream};
use crate::gui::declaration::{AttributeRows, adders, flag_rule};
use crate::gui::state::{Action, Actions, State};
use crate::gui::widgets::{choice, field, optional, pick};

/// The rest of the dialog must stay in sight.
const MOST_HEIGHT: f32 = 196.0;
const ALIGNMENTS: [usize; 8] = [4, 8, 16, 32, 64, 128, 256, 2048];

#[derive(Default)]
pub struct PackingForm {
    /// It is kept while another format is chosen.
    pub packing: Option<Packing>,
    attributes: AttributeRows,
}

impl PackingForm {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        field(ui, "Vertex", "The bytes that each vertex is written as", |ui| {
            let mut is_packed = self.packing.is_some();
            let options = [(false, "As the mesh has it", ""), (true, "Packed as declared", "")];
            if pick(ui, "Vertex picker", 216.0, &mut is_packed, options) {
                self.packing = is_packed.then(|| first_packing(state));
            }
            if let Some(packing) = &self.packing
                && ui.button("Copy").on_hover_text("The same, for the command line").clicked()
            {
                let text = format!("--vertex '{packing}'");
                actions.push(Action::Copy { what: "the declaration".into(), text });
            }
        });
        if let Some(packing) = &mut self.packing {
            let area = ScrollArea::vertical().id_salt("packing").auto_shrink([false, true]);
            area.max_height(MOST_HEIGHT)
                .min_scrolled_height(MOST_HEIGHT)
                .show(ui, |ui| fields(ui, packing, &mut self.attributes, state));
        }
    }
}

/// The chosen mesh's own attributes, to be narrowed one by one.
fn first_packing(state: &State) -> Packing {
    let mut packing = Packing { names_fields: true, ..Packing::default() };
    if let Some(view) = state.view().filter(|view| view.mesh.vertices.has_positions()) {
        packing.declaration.streams[0].fields = own_stream(&view.mesh).fields;
    }
    packing
}

fn fields(ui: &mut Ui, packing: &mut Packing, attributes: &mut AttributeRows, state: &State) {
    let (radix, declaration) = (state.settings.radix, &mut packing.declaration);
    for (nth, stream) in declaration.streams.iter_mut().enumerate() {
        ui.push_id(nth, |ui| {
            let before = stream.clone();
            attributes.show(ui, stream, radix);
            // Nobody who narrows or removes an attribute wants the gap that it leaves.
            if !stream
                .fields
                .iter()
                .map(|own| own.format)
                .eq(before.fields.iter().map(|own| own.format))
            {
                stream.close_up();
            }
            let label = if nth == 0 { "Stride".into() } else { format!("Stride {nth}") };
            field(ui, &label, "Bytes from one vertex to the next", |ui| {
                let tight = ("No gap", stream.stride());
                radix.amount(ui, &format!("Packed stride {nth}"), &mut stream.stride, tight)
            });
        });
    }
    field(ui, "Add", "A stream is a buffer of its own", |ui| adders(ui, declaration));
    if declaration.has_flag() {
        field(ui, "Flag", "What it says of its vertex", |ui| flag_rule(ui, &mut declaration.flag));
    }
    field(ui, "Bytes", "Their order, and the multiple on which each buffer starts", |ui| {
        choice(ui, "Packed byte order", 110.0, &mut declaration.byte_order);
        let sizes = ALIGNMENTS.map(|bytes| (Some(bytes), format!("Aligned to {bytes}"), ""));
        let options = [(None, "Least padding".into(), "")].into_iter().chain(sizes);
        pick(ui, "Alignment picker", 124.0, &mut packing.alignment, options);
    });
    field(ui, "Strip lengths", "For hardware that draws each strip on its own", |ui| {
        optional(ui, "Strip lengths picker", 150.0, &mut packing.lengths, "Not written")
    });
}
