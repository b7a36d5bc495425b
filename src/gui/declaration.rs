//! The rows that edit a vertex's attributes, for a dump that is read and for an export.

use egui::{Button, Color32, Sense, Ui, vec2};

use super::radix::Radix;
use super::theme::{Colours, ROW, rgb};
use super::widgets::{choice, complaint, field, typed};
use crate::error::Error;
use crate::formats::raw::cuts::FlagRule;
use crate::formats::raw::{Declaration, Field, VertexStream};
use crate::mesh::{Semantic, VertexFormat};
use crate::render::palette::SERIES;

/// What the menu beside a format offers, with `#` for the width. Any other can be typed.
const FORMATS: [(&str, &str); 16] = [
    ("float32#", ""),
    ("float16#", ""),
    ("sint16#", "Whole numbers"),
    ("uint16#", "Whole numbers from 0"),
    ("snorm16#", "From -1 to 1"),
    ("unorm16#", "From 0 to 1"),
    ("sint16#/4096", "Fixed point; type any other divisor"),
    ("sint8#", "Whole numbers"),
    ("uint8#", "Whole numbers from 0"),
    ("snorm8#", "From -1 to 1"),
    ("unorm8#", "From 0 to 1"),
    ("unorm8#*2-1", "From -1 to 1, with zero in the middle of the byte"),
    ("sint32#/65536", "Fixed point; type any other divisor"),
    ("uint32#", "Whole numbers from 0"),
    ("snorm10-10-10-2", "In one word, lowest bits first"),
    ("unorm5-6-5", "In one word, lowest bits first"),
];

/// The attributes that can be added, each with its first format.
const ATTRIBUTES: [(&str, &str); 10] = [
    ("normal", "float32x3"),
    ("uv", "float32x2"),
    ("color", "unorm8x4"),
    ("tangent", "float32x4"),
    ("uv1", "float32x2"),
    ("color1", "unorm8x4"),
    ("joints", "uint8x4"),
    ("weights", "unorm8x4"),
    ("flag", "uint16"),
    ("_other", "uint8x4"),
];

/// An attribute's colour, in its row and in the Bytes tab.
pub fn colour_of(semantic: &Semantic) -> Color32 {
    rgb(SERIES[match semantic {
        Semantic::Position => 0,
        Semantic::Normal | Semantic::Tangent => 2,
        Semantic::Uv(_) => 3,
        Semantic::Color(_) => 4,
        Semantic::Joints(_) | Semantic::Weights(_) => 5,
        _ => 6,
    }])
}

pub fn swatch(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(5.0, ROW - 4.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, Colours::of(ui).wash(colour, 0.85));
}

pub fn remover(ui: &mut Ui, name: &str) -> bool {
    let button = ui.add(Button::new("×").frame_when_inactive(false));
    button.accessible_name(name).on_hover_text(name).clicked()
}

#[derive(Default)]
pub struct AttributeRows {
    /// An attribute, and why the last format typed for it was refused.
    complaint: Option<(Semantic, Error)>,
}

impl AttributeRows {
    pub fn show(&mut self, ui: &mut Ui, stream: &mut VertexStream, radix: Radix) {
        stream.fields.retain_mut(|own| {
            let key = own.key();
            let is_removed = field(ui, &key, "Its format, and its offset in the vertex", |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                swatch(ui, colour_of(&own.semantic));
                if let Some(format) = format_of(ui, own) {
                    let wanted = format.map(|format| Field { format, ..own.clone() });
                    match wanted.and_then(|wanted| wanted.check().map(|()| wanted)) {
                        Ok(wanted) => (*own, self.complaint) = (wanted, None),
                        Err(cause) => self.complaint = Some((own.semantic.clone(), cause)),
                    }
                }
                ui.weak("at");
                radix.number(ui, &format!("Offset of {key}"), &mut own.offset, 0);
                own.semantic != Semantic::Position && remover(ui, &format!("Remove {key}"))
            });
            if let Some((_, cause)) = self.complaint.as_ref().filter(|(of, _)| *of == own.semantic)
            {
                complaint(ui, cause);
            }
            !is_removed
        });
    }
}

/// The format that the user has just typed or picked.
fn format_of(ui: &mut Ui, own: &Field) -> Option<Result<VertexFormat, Error>> {
    let key = own.key();
    let entered = typed(ui, &format!("Format of {key}"), 136.0, &own.format.to_string(), "");
    let mut chosen = entered.map(|text| text.parse());
    let width = if own.format.width == 1 { "".into() } else { format!("x{}", own.format.width) };
    let menu = ui.menu_button("⏷", |ui| {
        for (name, help) in FORMATS {
            let Ok(format) = name.replace('#', &width).parse() else { continue };
            if (Field { format, ..own.clone() }).check().is_ok() {
                let row = Button::selectable(format == own.format, format.to_string());
                if ui.add(row.shortcut_text(help)).accessible_name(format.to_string()).clicked() {
                    chosen = Some(Ok(format));
                }
            }
        }
    });
    menu.response.accessible_name(format!("Formats for {key}"));
    chosen
}

/// A menu of the attributes that a declaration lacks. Returns the chosen one at offset 0.
pub fn attribute_menu(ui: &mut Ui, label: &str, declaration: &Declaration) -> Option<Field> {
    let lacking = |&(key, format): &(&str, &str)| {
        let semantic = Field::meaning(key).filter(|own| declaration.find(own).is_none())?;
        Some(Field::new(semantic, format.parse().ok()?, 0))
    };
    let menu = |ui: &mut Ui| {
        let offered = ATTRIBUTES.iter().filter_map(lacking);
        offered.filter(|field| ui.button(field.key()).clicked()).last()
    };
    ui.menu_button(label, menu).inner.flatten()
}

/// The menus that add an attribute to the last stream or in a new one, and drop empty streams.
pub fn adders(ui: &mut Ui, declaration: &mut Declaration) {
    if let Some(Field { semantic, format, .. }) = attribute_menu(ui, "Attribute", declaration) {
        let last = declaration.streams.last_mut().expect("it has a stream");
        last.append(semantic, format);
        last.stride = last.stride.map(|stride| stride.max(last.extent()));
    }
    if let Some(field) = attribute_menu(ui, "Stream", declaration) {
        declaration.streams.push(VertexStream { fields: vec![field], ..VertexStream::default() });
    }
    declaration.drop_empty_streams();
}

pub fn flag_rule(ui: &mut Ui, rule: &mut FlagRule) {
    choice(ui, "Meaning of the flag", 132.0, &mut rule.meaning);
    let mut mask = rule.mask.map(|mask| mask as usize);
    Radix::Hex.amount(ui, "Mask of the flag", &mut mask, ("Any bit", 0x8000));
    rule.mask = mask.map(|mask| mask as u32);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_the_menus_offer_can_be_declared() {
        for (name, _) in FORMATS {
            name.replace('#', "x3").parse::<VertexFormat>().unwrap();
        }
        for (key, format) in ATTRIBUTES {
            Field::new(Field::meaning(key).unwrap(), format.parse().unwrap(), 0).check().unwrap();
        }
    }
}
