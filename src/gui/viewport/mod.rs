//! The 3D view: a rendered picture, with the selection and labels painted over it.

mod hints;
mod labels;
mod marks;
mod overlay;
mod picking;
mod screen;
mod tags;
mod toolbar;
mod uv;

use egui::emath::GuiRounding;
use egui::{Align2, PointerButton, Rect, Response, Sense, Ui};
use glam::{DQuat, DVec2};
use screen::Screen;

use super::canvas::{self, Canvas, notice};
use super::command::Command;
use super::selection::{Focus, Target};
use super::state::{Action, Actions, Look, State, Stepping};
use super::theme::Colours;
use crate::document::Mode;
use crate::render::{Colouring, Shot, Style};

const DEGREES_A_POINT: f64 = 0.4;
/// Scrolling this far magnifies by e.
const SCROLL_A_ZOOM: f32 = 280.0;

#[derive(Default)]
pub struct Viewport {
    canvas: Canvas,
    /// The mesh as a previewed repair would leave it.
    after: Canvas,
    labels: labels::Labels,
    uv: uv::UvView,
}

impl Viewport {
    pub fn picture(&mut self) -> Option<image::RgbaImage> {
        self.canvas.picture()
    }

    /// `opening` is the progress of a file that is about to replace the mesh.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        frame: &mut eframe::Frame,
        state: &State,
        opening: Option<&str>,
        actions: &mut Actions,
    ) {
        let colours = Colours::of(ui);
        colours.frame(colours.panel, 5).show(ui, |ui| toolbar::show(ui, state, actions));
        let whole = ui.available_rect_before_wrap();
        let whole = whole.with_min_y(whole.top() - ui.spacing().item_spacing.y);
        let whole = whole.round_to_pixels(ui.pixels_per_point());
        let is_previewing = state.preview.finding().is_some();
        let is_split = is_previewing || state.look.uv_view;
        let middle = whole.center().x.round_to_pixels(ui.pixels_per_point());
        let (rect, side) =
            whole.split_left_right_at_x(if is_split { middle } else { whole.right() });
        if !rect.is_positive() {
            return;
        }

        let steerable = if state.look.uv_view && !is_previewing { rect } else { whole };
        // Its left edge is the handle that resizes the side panel.
        let handle = ui.style().interaction.resize_grab_radius_side;
        let steerable = steerable.with_min_x(steerable.left() + handle + 2.0);
        let response =
            ui.interact(steerable, ui.scope_id().with("view"), Sense::CLICK | Sense::DRAG);
        let aspect = whole.aspect_ratio().into();
        let look = Look { aspect, ..steered(ui, &response, rect, state) };
        if look != state.look {
            actions.push(Action::SetLook(look));
        }
        let mut camera = look.camera;
        camera.distance *=
            camera.step_back(state.bounds(), look.aspect, rect.aspect_ratio().into());
        let shot = shot(ui, rect, state, Look { camera, ..look });
        self.canvas.is_playing = state.stepping == Stepping::Playing;
        self.canvas.show(ui, frame, rect, &shot);
        let screen = Screen::new(rect, &shot, state.bounds());
        let painter = ui.painter_at(rect);
        if state.diff_picture().is_some() {
            marks::differences(&painter, &screen);
        } else {
            point(&response, &screen, state, actions);
            let taken = overlay::selection(&painter, colours, &screen, state);
            self.labels.show(&painter, colours, &screen, state, response.dragged(), &taken);
        }
        if shot.marked.is_some() {
            marks::name(&painter, colours, &screen, state);
        }
        marks::axes(&painter, &screen);
        hints::show(ui, rect, state);

        match &state.preview.after {
            Some(after) => {
                let shot = Shot { inspection: after.clone(), marked: None, ..shot.clone() };
                self.after.show(ui, frame, side, &shot)
            }
            None if is_previewing => notice(ui, side, "Repairing a copy…", colours.backdrop()),
            None if is_split => self.uv.show(ui, side, state, actions),
            None => self.after.rest(),
        }
        if is_split {
            ui.painter().vline(side.left(), side.y_range(), (1.0, colours.line));
        }
        if is_previewing {
            for (half, name) in [(rect, "Before"), (side, "After")] {
                tags::edge_tag(ui.painter(), colours, half, Align2::LEFT_TOP, name, colours.strong);
            }
        }
        if let Some(progress) = opening {
            notice(ui, whole, &format!("{progress}…"), colours.backdrop().gamma_multiply(0.9));
        }
    }
}

/// Hovers, selects or frames what is under the pointer.
fn point(response: &Response, screen: &Screen, state: &State, actions: &mut Actions) {
    let is_pointing = |&pointer: &_| !response.dragged() && screen.rect.contains(pointer);
    let Some(pointer) = response.hover_pos().filter(is_pointing) else { return };
    let started = std::time::Instant::now();
    let target = picking::at(screen, state, pointer);
    super::timing::log_pick(started);
    actions.extend(target.map(Action::Hover));
    if let Some(words) = target.and_then(|target| marks::about_back_face(screen, target)) {
        response.clone().on_hover_text_at_pointer(words);
    }
    if response.double_clicked() {
        actions.push(if target.is_some() { Command::FrameSelection } else { Command::Fit }.into());
    } else if response.clicked() {
        actions.push(Action::Select(target.unwrap_or(Target { pick: None, ..state.target() })));
    }
}

fn shot(ui: &Ui, rect: Rect, state: &State, Look { camera, mut style, .. }: Look) -> Shot {
    if let Some(picture) = state.diff_picture() {
        let mode = if style.mode == Mode::Wireframe { Mode::Both } else { style.mode };
        let style = Style {
            mode,
            colouring: Colouring::Surface,
            seams: false,
            degenerates: false,
            ..style
        };
        return canvas::shot(ui, rect, picture, camera, style);
    }
    style.seams = style.seams && state.session.has_seams();
    // A texture would compete with the colours of the seams.
    if style.seams && style.colouring == Colouring::Surface {
        style.colouring = Colouring::Plain;
    }
    let Focus { part, mesh, .. } = state.focus();
    let is_marked =
        state.selection.is_of_mesh && state.has_meshes() && !state.visibility.is_isolating;
    Shot {
        seconds: state.seconds,
        step: state.step(),
        marked: is_marked.then_some((part, mesh)),
        ..canvas::shot(ui, rect, &state.shown.inspection, camera, style)
    }
}

/// The look after this frame's dragging and scrolling.
fn steered(ui: &Ui, response: &Response, rect: Rect, state: &State) -> Look {
    let mut look = state.look;
    let modifiers = ui.input(|input| input.modifiers);
    let left_handed = look.style.left_handed;
    let moved = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
    let turn = moved * DEGREES_A_POINT * DVec2::new(if left_handed { -1.0 } else { 1.0 }, 1.0);
    let half_height = f64::from(rect.height()) / 2.0;
    if response.dragged_by(PointerButton::Primary) && modifiers.command {
        let facing = look.camera.orientation();
        let turned = facing
            * DQuat::from_rotation_y(turn.x.to_radians())
            * DQuat::from_rotation_x(turn.y.to_radians())
            * facing.inverse();
        look.style.sun = Some(turned * look.style.light(&look.camera));
    } else if response.dragged_by(PointerButton::Primary) && !modifiers.shift {
        look.camera.orbit(turn);
    } else if response.dragged() {
        look.camera.pan(moved * DVec2::new(1.0, -1.0) / half_height, left_handed);
    }
    if let Some(pointer) = response.hover_pos() {
        let (scrolled, pinched) =
            ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = f64::from((scrolled / SCROLL_A_ZOOM).exp() * pinched);
        let offset =
            if rect.contains(pointer) { pointer - rect.center() } else { egui::Vec2::ZERO };
        if factor != 1.0 {
            let toward = DVec2::new(offset.x.into(), (-offset.y).into()) / half_height;
            look.camera.zoom(factor, toward, left_handed, state.bounds().diagonal());
        }
    }
    look
}
