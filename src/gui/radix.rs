//! Offsets, strides and counts, shown and typed in hex or in decimal.

use egui::{DragValue, Ui};

use crate::formats::raw::settings::whole_number;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Radix {
    #[default]
    Decimal,
    Hex,
}

impl Radix {
    pub fn text(self, number: usize) -> String {
        match self {
            Self::Decimal => number.to_string(),
            Self::Hex => format!("0x{number:X}"),
        }
    }

    /// `0x` means hex in either.
    pub fn parse(self, text: &str) -> Option<usize> {
        let bare = usize::from_str_radix(text.trim(), 16).ok().filter(|_| self == Self::Hex);
        bare.or_else(|| whole_number("", text).ok())
    }

    /// A number to drag, type or step with the arrow keys. Returns whether it changed.
    pub fn number(self, ui: &mut Ui, name: &str, value: &mut usize, least: usize) -> bool {
        let drag = DragValue::new(value)
            .speed(0.15)
            .range(least..=u32::MAX as usize)
            .clamp_existing_to_range(false)
            .custom_formatter(move |number, _| self.text(number as usize))
            .custom_parser(move |text| self.parse(text).map(|number| number as f64));
        ui.add(drag).accessible_name(name).changed()
    }

    /// A number that may be left open, which the user knows as `open` and is then `present`.
    pub fn amount(
        self,
        ui: &mut Ui,
        name: &str,
        value: &mut Option<usize>,
        (open, present): (&str, usize),
    ) {
        let mut number = value.unwrap_or(present);
        if self.number(ui, name, &mut number, 1) {
            *value = Some(number);
        }
        let mut is_open = value.is_none();
        if ui.checkbox(&mut is_open, open).accessible_name(format!("{name}: {open}")).changed() {
            *value = (!is_open).then_some(number.max(1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_digits_follow_the_radix_and_a_prefix_overrules_it() {
        let read = |radix: Radix| ["20", "0x20", " 0X2f ", "ff", "-1"].map(|own| radix.parse(own));
        assert_eq!(read(Radix::Decimal), [Some(20), Some(32), Some(47), None, None]);
        assert_eq!(read(Radix::Hex), [Some(32), Some(32), Some(47), Some(255), None]);
    }
}
