//! A rendered picture in the window. It is drawn again only when its shot changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Align2, Color32, FontId, Rect, TextureId, Ui, pos2};

use super::theme::Colours;
use crate::document::Camera;
use crate::error::Error;
use crate::inspection::Inspection;
use crate::render::{Renderer, Shot, Style};

/// A picture that takes longer than this is drawn coarsely while things move.
const SLOW: Duration = Duration::from_millis(50);
/// How long one frame may spend on a picture of a huge mesh.
const SLICE: Duration = Duration::from_millis(40);
/// How long things must hold still for the full picture.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Canvas {
    /// The steps follow each other by themselves.
    pub is_playing: bool,
    renderer: Option<Result<(Renderer, TextureId), Error>>,
    /// The last shot asked for, and since when.
    wanted: Option<(Shot, Instant)>,
    picture: Option<Picture>,
    /// What the last picture in full took.
    full_cost: Duration,
    failure: Option<Error>,
}

/// The last picture that was begun.
struct Picture {
    shot: Shot,
    finished: Option<Instant>,
    spent: Duration,
    /// Its time includes uploading buffers and compiling shaders.
    is_first: bool,
    /// The texture shows a stand-in for it, which is better to look at than half of the real one.
    is_refining: bool,
}

impl Picture {
    fn is_like(&self, shot: &Shot) -> bool {
        Arc::ptr_eq(&self.shot.inspection, &shot.inspection) && self.shot.style == shot.style
    }

    fn stands_in_for(&self, shot: &Shot) -> bool {
        self.shot == Shot { step: self.shot.step, draft: self.shot.draft, ..shot.clone() }
    }
}

/// A still shot that fills `rect`.
pub fn shot(
    ui: &Ui,
    rect: Rect,
    inspection: &Arc<Inspection>,
    camera: Camera,
    style: Style,
) -> Shot {
    let scale = ui.pixels_per_point();
    let size = [rect.width(), rect.height()].map(|side| ((side * scale).round() as u32).max(1));
    Shot::still(inspection.clone(), camera, style, size, scale)
}

impl Canvas {
    pub fn show(&mut self, ui: &Ui, frame: &mut eframe::Frame, rect: Rect, shot: &Shot) {
        let (colours, painter) = (Colours::of(ui), ui.painter_at(rect));
        if let Some(next) = self.next_shot(ui, shot)
            && self.picture.as_ref().is_none_or(|old| old.shot != next)
        {
            self.begin(next);
        }
        match self.renderer.get_or_insert_with(|| start(frame)) {
            Ok((renderer, texture)) => {
                if let Some(picture) =
                    self.picture.as_mut().filter(|picture| picture.finished.is_none())
                {
                    let (started, is_one_go) = (Instant::now(), picture.spent.is_zero());
                    let outcome = renderer.draw_for(&picture.shot, Some(SLICE));
                    picture.spent += started.elapsed();
                    picture.finished = (outcome != Ok(false)).then(Instant::now);
                    self.failure = outcome.err();
                    self.full_cost = match picture.finished {
                        None => self.full_cost.max(picture.spent).max(2 * SLOW),
                        Some(_) if picture.shot.draft => self.full_cost,
                        Some(_) if picture.is_first && is_one_go => Duration::ZERO,
                        Some(_) => picture.spent,
                    };
                    if picture.finished.is_some() || !picture.is_refining {
                        renderer.present();
                    }
                    if picture.finished.is_none() {
                        ui.ctx().request_repaint();
                    }
                }
                painter.image(
                    *texture,
                    rect,
                    Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)),
                    Color32::WHITE,
                );
            }
            Err(cause) => self.failure = Some(cause.clone()),
        }
        if let Some(failure) = &self.failure {
            notice(ui, rect, &failure.to_string(), colours.backdrop());
        }
    }

    fn begin(&mut self, shot: Shot) {
        let old = self.picture.take();
        let is_first = !old.as_ref().is_some_and(|old| old.is_like(&shot));
        let is_refining = old.is_some_and(|old| old.finished.is_some() && old.stands_in_for(&shot));
        self.picture =
            Some(Picture { shot, finished: None, spent: Duration::ZERO, is_first, is_refining });
    }

    /// The shot to draw now: the one asked for, a draft of it, or none while a slow mesh is being
    /// stepped through.
    fn next_shot(&mut self, ui: &Ui, shot: &Shot) -> Option<Shot> {
        self.wanted.take_if(|wanted| wanted.0 != *shot);
        let rested = self.wanted.get_or_insert_with(|| (shot.clone(), Instant::now())).1.elapsed();
        let is_moving = |old: &&Picture| old.shot != *shot && old.is_like(shot);
        let Some(old) = self.picture.as_ref().filter(is_moving) else { return Some(shot.clone()) };
        // Parts that move by themselves never come to rest, so one slow frame must not leave them
        // coarse.
        if self.full_cost < SLOW * if old.shot.seconds == shot.seconds { 1 } else { 4 } {
            return Some(shot.clone());
        }
        // Letting go brings a frame of its own.
        if !ui.input(|input| input.pointer.any_down()) {
            if rested >= REST {
                return Some(shot.clone());
            }
            ui.ctx().request_repaint_after(REST);
        }
        if !old.stands_in_for(shot) {
            return Some(Shot { draft: true, ..shot.clone() });
        }
        // Play never rests either, so the picture catches up now and then.
        let is_overdue = old.shot.step != shot.step
            && old.finished.is_some_and(|at| at.elapsed() > 2 * self.full_cost);
        (is_overdue && self.is_playing).then(|| shot.clone())
    }

    /// The picture in full, however long that takes.
    pub fn picture(&mut self) -> Option<image::RgbaImage> {
        let (renderer, _) = self.renderer.as_mut()?.as_mut().ok()?;
        renderer.draw(&self.wanted.as_ref()?.0).ok().map(|()| renderer.pixels())
    }

    /// A picture in full that is not shown here, and whose buffers are freed at once.
    pub fn snapshot(&mut self, frame: &mut eframe::Frame, shot: &Shot) -> Option<image::RgbaImage> {
        let (renderer, _) = self.renderer.get_or_insert_with(|| start(frame)).as_mut().ok()?;
        let pixels = renderer.draw(shot).ok().map(|()| renderer.pixels());
        renderer.forget();
        pixels
    }

    /// Frees the buffers of a canvas that is out of sight.
    pub fn rest(&mut self) {
        if let (Some(_), Some(Ok((renderer, _)))) = (self.picture.take(), &mut self.renderer) {
            self.wanted = None;
            renderer.forget();
        }
    }
}

fn start(frame: &mut eframe::Frame) -> Result<(Renderer, TextureId), Error> {
    let missing = || Error::graphics("There is no OpenGL context to draw the mesh with.");
    let renderer = Renderer::new(frame.gl().ok_or_else(missing)?.clone())?;
    let texture = frame.register_native_glow_texture(renderer.texture());
    Ok((renderer, texture))
}

/// Words in place of a picture, or over one.
pub fn notice(ui: &Ui, rect: Rect, text: &str, fill: Color32) {
    let (painter, colour) = (ui.painter_at(rect), Colours::of(ui).text);
    painter.rect_filled(rect, 0, fill);
    let galley = painter.layout(
        text.into(),
        FontId::proportional(14.0),
        colour,
        (rect.width() - 48.0).min(440.0),
    );
    painter.galley(
        Align2::CENTER_CENTER.anchor_size(rect.center(), galley.size()).min,
        galley,
        colour,
    );
}
