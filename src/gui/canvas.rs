//! A rendered picture in the window. It is drawn again only when its shot changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Align2, Color32, FontId, Rect, TextureId, Ui, pos2};

use super::theme::Colours;
use crate::document::Inspection;
use crate::document::camera::Camera;
use crate::render::{Renderer, Shot, Style};

/// A picture that takes longer than this is drawn coarsely while things move.
const SLOW: Duration = Duration::from_millis(70);
/// How long things must hold still for the full picture.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Canvas {
    renderer: Option<Result<(Renderer, TextureId), String>>,
    /// The last shot asked for, and since when.
    wanted: Option<(Shot, Instant)>,
    drawn: Option<Shot>,
    full_cost: Duration,
    failure: Option<String>,
}

/// A still shot that fills `rect`.
pub fn shot(ui: &Ui, rect: Rect, inspection: &Arc<Inspection>, camera: Camera, style: Style) -> Shot {
    let scale = ui.pixels_per_point();
    let size = [rect.width(), rect.height()].map(|side| ((side * scale).round() as u32).max(1));
    Shot { inspection: inspection.clone(), camera, style, seconds: 0.0, step: None, size, scale, draft: false }
}

impl Canvas {
    pub fn show(&mut self, ui: &Ui, frame: &mut eframe::Frame, rect: Rect, shot: &Shot) {
        let (colours, painter) = (Colours::of(ui), ui.painter_at(rect));
        let next = self.next_shot(ui, shot);
        let start = || {
            let renderer =
                Renderer::new(frame.gl().ok_or("There is no OpenGL context to draw the mesh with.")?.clone())?;
            let texture = frame.register_native_glow_texture(renderer.texture());
            Ok((renderer, texture))
        };
        match self.renderer.get_or_insert_with(start) {
            Ok((renderer, texture)) => {
                if let Some(next) = next.filter(|next| self.drawn.as_ref() != Some(next)) {
                    // The old shot goes first, so that the renderer can free its buffers.
                    (self.drawn, self.failure) = (None, None);
                    let started = Instant::now();
                    self.failure = renderer.draw(&next).err();
                    self.full_cost = if next.draft { self.full_cost } else { started.elapsed() };
                    self.drawn = Some(next);
                }
                painter.image(*texture, rect, Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)), Color32::WHITE);
            }
            Err(cause) => self.failure = Some(cause.clone()),
        }
        if let Some(failure) = &self.failure {
            notice(ui, rect, failure, colours.backdrop());
        }
    }

    /// The shot to draw now: the one asked for, a draft of it, or none while a slow mesh is being stepped through.
    fn next_shot(&mut self, ui: &Ui, shot: &Shot) -> Option<Shot> {
        self.wanted.take_if(|wanted| wanted.0 != *shot);
        let rested = self.wanted.get_or_insert_with(|| (shot.clone(), Instant::now())).1.elapsed();
        let is_moving = |drawn: &&Shot| {
            *drawn != shot && Arc::ptr_eq(&drawn.inspection, &shot.inspection) && drawn.style == shot.style
        };
        let Some(drawn) = self.drawn.as_ref().filter(is_moving).filter(|_| self.full_cost > SLOW) else {
            return Some(shot.clone());
        };
        if rested >= REST && !ui.input(|input| input.pointer.any_down()) {
            return Some(shot.clone());
        }
        ui.ctx().request_repaint_after(REST);
        let only_steps = *drawn == Shot { step: drawn.step, draft: drawn.draft, ..shot.clone() };
        (!only_steps).then(|| Shot { draft: true, ..shot.clone() })
    }

    pub fn picture(&self) -> Option<image::RgbaImage> {
        self.renderer.as_ref()?.as_ref().ok().filter(|_| self.failure.is_none()).map(|(renderer, _)| renderer.pixels())
    }

    /// Frees the buffers of a canvas that is out of sight.
    pub fn rest(&mut self) {
        if let (Some(_), Some(Ok((renderer, _)))) = (self.drawn.take(), &mut self.renderer) {
            self.wanted = None;
            renderer.forget();
        }
    }
}

/// Words in place of a picture, or over one.
pub fn notice(ui: &Ui, rect: Rect, text: &str, fill: Color32) {
    let (painter, colour) = (ui.painter_at(rect), Colours::of(ui).text);
    painter.rect_filled(rect, 0, fill);
    let galley = painter.layout(text.into(), FontId::proportional(14.0), colour, (rect.width() - 48.0).min(440.0));
    painter.galley(Align2::CENTER_CENTER.anchor_size(rect.center(), galley.size()).min, galley, colour);
}
