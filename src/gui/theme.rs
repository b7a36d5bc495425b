//! The window's colours and sizes, named by role.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Ui, Visuals, vec2};

use crate::analysis::{Class, Severity};
use crate::render::palette::{self, Palette, Rgb};

pub const GAP: f32 = 8.0;
pub const PADDING: i8 = 12;
pub const ROW: f32 = 20.0;
pub const LABEL_WIDTH: f32 = 84.0;
pub const MONO: FontId = FontId::monospace(12.0);
pub const SMALL: FontId = FontId::proportional(11.0);

pub struct Colours {
    pub palette: &'static Palette,
    /// The menu and status bars, and the wells that tables and fields sit in.
    pub bar: Color32,
    pub panel: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    /// Code's own two colours, paler than any that marks a triangle.
    pub keyword: Color32,
    pub literal: Color32,
}

const fn grey(level: u8, coolness: u8) -> Color32 {
    Color32::from_rgb(level, level + coolness / 3, level + coolness)
}

const DARK: Colours = Colours {
    palette: &palette::DARK,
    bar: grey(23, 5),
    panel: grey(30, 6),
    control: grey(45, 9),
    hovered: grey(59, 12),
    line: grey(50, 10),
    strong: grey(244, 4),
    text: grey(208, 12),
    weak: grey(146, 18),
    keyword: Color32::from_rgb(178, 164, 240),
    literal: Color32::from_rgb(176, 208, 160),
};

const LIGHT: Colours = Colours {
    palette: &palette::LIGHT,
    bar: grey(254, 0),
    panel: grey(244, 3),
    control: grey(226, 7),
    hovered: grey(210, 11),
    line: grey(210, 8),
    strong: grey(8, 6),
    text: grey(32, 10),
    weak: grey(92, 16),
    keyword: Color32::from_rgb(98, 60, 186),
    literal: Color32::from_rgb(44, 108, 52),
};

pub fn rgb([r, g, b]: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

impl Colours {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub fn accent(&self) -> Color32 {
        rgb(self.palette.accent)
    }

    pub fn backdrop(&self) -> Color32 {
        rgb(self.palette.backdrop)
    }

    pub fn class(&self, class: Class) -> Color32 {
        if class == Class::Real { self.weak } else { rgb(self.palette.class(class)) }
    }

    pub fn severity(&self, severity: Severity) -> Color32 {
        match severity {
            Severity::Error => rgb(self.palette.out_of_range),
            Severity::Warning => rgb(self.palette.warning),
            Severity::Note => self.weak,
        }
    }

    /// A faint fill of `colour` on the panel.
    pub fn wash(&self, colour: Color32, strength: f32) -> Color32 {
        self.panel.lerp_to_gamma(colour, strength)
    }

    pub fn frame(&self, fill: Color32, vertical: i8) -> Frame {
        Frame::new().fill(fill).inner_margin(Margin::symmetric(PADDING, vertical))
    }

    fn apply(&self, visuals: &mut Visuals) {
        visuals.panel_fill = self.panel;
        visuals.window_fill = self.panel;
        visuals.extreme_bg_color = self.bar;
        visuals.weak_text_color = Some(self.weak);
        visuals.faint_bg_color = self.wash(self.control, 0.4);
        visuals.window_stroke = Stroke::new(1.0, self.line);
        visuals.hyperlink_color = self.accent();
        visuals.error_fg_color = self.severity(Severity::Error);
        visuals.warn_fg_color = self.severity(Severity::Warning);
        visuals.selection.bg_fill = self.wash(self.accent(), 0.32);
        visuals.selection.stroke = Stroke::new(1.0, self.strong);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        // A blinking cursor would keep an idle window repainting.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill, text, border) in [
            (&mut widgets.noninteractive, self.panel, self.text, Stroke::new(1.0, self.line)),
            (&mut widgets.inactive, self.control, self.text, Stroke::NONE),
            (&mut widgets.hovered, self.hovered, self.strong, Stroke::NONE),
            (&mut widgets.open, self.hovered, self.strong, Stroke::NONE),
            (&mut widgets.active, self.hovered, self.strong, Stroke::new(1.0, self.accent())),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.bg_stroke = border;
            widget.fg_stroke = Stroke::new(1.0, text);
            widget.corner_radius = CornerRadius::same(4);
            widget.expansion = 0.0;
        }
    }
}

pub fn install(ctx: &egui::Context) {
    ctx.all_styles_mut(|style| {
        if style.visuals.dark_mode { &DARK } else { &LIGHT }.apply(&mut style.visuals);
        let body = FontId::proportional(13.0);
        let fonts = [
            (TextStyle::Body, body.clone()),
            (TextStyle::Button, body),
            (TextStyle::Monospace, MONO),
            (TextStyle::Small, SMALL),
        ];
        style
            .text_styles
            .extend(fonts.into_iter().chain([(TextStyle::Heading, FontId::proportional(17.0))]));
        style.spacing.item_spacing = vec2(GAP, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = ROW;
        style.spacing.combo_height = 460.0;
        style.spacing.tooltip_width = 360.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            floating_width: 4.0,
            foreground_color: true,
            dormant_handle_opacity: 0.3,
            active_handle_opacity: 0.4,
            interact_handle_opacity: 0.6,
            ..egui::style::ScrollStyle::thin()
        };
        style.interaction.selectable_labels = false;
    });
}
