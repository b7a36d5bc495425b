//! Pictures of an inspection, for the viewport and for `render`. The only importer of three-d.
//!
//! The GPU gets our own assembly of each mesh, so no bad index or NaN ever reaches it.

mod batches;
pub mod camera;
mod faces;
mod geometry;
mod ground;
pub mod headless;
mod images;
mod lines;
mod pace;
pub mod palette;
mod style;
mod target;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use faces::{FacePass, Faces};
use geometry::Geometry;
use glam::DMat4;
use lines::{LinePass, Lines, Stroke};
use pace::Pace;
use palette::Palette;
use target::Target;
use three_d::context::{self as gl, HasContext};
use three_d::{Context, DepthTest, Viewport};

use crate::analysis::spatial::HUGE;
use crate::document::{Camera, Mode};
use crate::error::Error;
use crate::inspection::{Inspection, MeshView};
use crate::mesh::{Bounds, Material, MeshId, PartId, TriangleId};
use crate::render::camera::Lens;

pub use batches::batches;
pub use style::{Colouring, Style};

/// One mesh alone, up to and with one of its triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub part: PartId,
    pub mesh: MeshId,
    pub last: TriangleId,
}

/// Everything that decides one picture.
#[derive(Clone)]
pub struct Shot {
    pub inspection: Arc<Inspection>,
    pub camera: Camera,
    pub style: Style,
    pub seconds: f64,
    pub step: Option<Step>,
    /// A mesh that is highlighted, also through what is in front of it.
    pub marked: Option<(PartId, MeshId)>,
    pub size: [u32; 2],
    /// Pixels a point, for line widths.
    pub scale: f32,
    /// The camera is moving, and a huge mesh may be drawn coarsely.
    pub draft: bool,
}

impl Shot {
    /// Everything in full, at rest and with nothing marked.
    pub(crate) fn still(
        inspection: Arc<Inspection>,
        camera: Camera,
        style: Style,
        size: [u32; 2],
        scale: f32,
    ) -> Self {
        Self {
            inspection,
            camera,
            style,
            seconds: 0.0,
            step: None,
            marked: None,
            size,
            scale,
            draft: false,
        }
    }
}

impl PartialEq for Shot {
    fn eq(&self, other: &Self) -> bool {
        let settings = |shot: &Self| {
            (shot.camera, shot.style, shot.seconds, shot.step, shot.size, shot.scale, shot.draft)
        };
        Arc::ptr_eq(&self.inspection, &other.inspection)
            && self.marked == other.marked
            && settings(self) == settings(other)
    }
}

/// One placement of one mesh.
struct Item<'a> {
    view: &'a Arc<MeshView>,
    /// What the part wears in place of its own materials.
    chosen_material: Option<&'a Arc<Material>>,
    world_from_mesh: DMat4,
    triangles: usize,
    /// Draws and runs before it, so that neighbouring meshes get different colours.
    first_colour: usize,
}

/// What all passes of one picture share.
struct Frame<'a> {
    shot: &'a Shot,
    lens: Lens,
    palette: &'static Palette,
    viewport: Viewport,
    pace: Pace<'a>,
}

pub struct Renderer {
    context: Context,
    target: Target,
    faces: FacePass,
    lines: LinePass,
    /// By the address of the view that each keeps alive.
    geometries: HashMap<*const MeshView, Geometry>,
    /// A picture that is under way, and its steps that are done.
    unfinished: Option<(Shot, usize)>,
}

const OUT_OF_MEMORY: &str =
    "The graphics driver is out of memory for this picture. The tables and findings still work.";

impl Renderer {
    pub fn new(gl: Arc<gl::Context>) -> Result<Self, Error> {
        let version = gl.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            let (major, minor) = (version.major, version.minor);
            return Err(Error::graphics(format!(
                "the viewport needs OpenGL 3.3, and this driver has {major}.{minor}"
            )));
        }
        let context = Context::from_gl_context(gl).map_err(Error::graphics)?;
        let (target, lines) = (Target::new(&context)?, LinePass::new(&context)?);
        Ok(Self {
            context,
            target,
            faces: FacePass::default(),
            lines,
            geometries: HashMap::new(),
            unfinished: None,
        })
    }

    /// The texture that holds the last picture, bottom row first.
    pub fn texture(&self) -> gl::Texture {
        self.target.texture
    }

    /// Frees every mesh's buffers.
    pub fn forget(&mut self) {
        self.geometries.clear();
        self.unfinished = None;
    }

    pub fn pixels(&self) -> image::RgbaImage {
        self.target.read(&self.context)
    }

    pub fn draw(&mut self, shot: &Shot) -> Result<(), Error> {
        self.draw_for(shot, None).map(|_| self.present())
    }

    /// Copies what has been drawn so far to the texture.
    pub fn present(&self) {
        self.target.present(&self.context);
    }

    /// Carries on with a picture for about `budget`, and returns whether it is finished.
    pub fn draw_for(&mut self, shot: &Shot, budget: Option<Duration>) -> Result<bool, Error> {
        let done =
            self.unfinished.take().filter(|(begun, _)| begun == shot).map_or(0, |(_, done)| done);
        self.geometries.retain(|_, geometry| Arc::strong_count(&geometry.view) > 1);
        self.faces.images.forget_unused();

        let context = self.context.clone();
        let bounds = shot.inspection.bounds();
        let items = items(shot);
        let [width, height] = shot.size;
        let triangles: usize = items.iter().map(|item| item.triangles).sum();
        let frame = Frame {
            shot,
            lens: shot.camera.lens(
                f64::from(width) / f64::from(height),
                shot.style.left_handed,
                bounds,
            ),
            palette: Palette::of(shot.style.dark),
            viewport: Viewport::new_at_origo(width, height),
            pace: Pace::new(
                &context,
                done,
                budget.filter(|_| triangles > HUGE).map(|budget| Instant::now() + budget),
            ),
        };
        // Samples cost a software driver most where they help least: on triangles smaller than a
        // pixel.
        let are_large = triangles < HUGE || 20.0 * shot.camera.distance < bounds.diagonal();
        self.target.begin(&context, shot.size, are_large && !shot.draft)?;
        frame.pace.step(|| self.target.clear(&context, frame.palette.backdrop));
        let drawn = self
            .draw_items(&frame, &items, bounds, triangles)
            .and_then(|()| self.highlight(&frame));
        self.target.end(&context);
        drawn.and_then(|()| check_memory(&context)).inspect_err(|_| self.geometries.clear())?;
        self.unfinished = frame.pace.unfinished().map(|done| (shot.clone(), done));
        Ok(self.unfinished.is_none())
    }

    fn draw_items(
        &mut self,
        frame: &Frame,
        items: &[Item],
        bounds: Bounds,
        triangles: usize,
    ) -> Result<(), Error> {
        let style = &frame.shot.style;
        let palette = frame.palette;
        let context = &self.context;
        for item in items {
            let geometry = self
                .geometries
                .entry(Arc::as_ptr(item.view))
                .or_insert_with(|| Geometry::new(context, item.view));
            geometry.prepare(context, frame, item, triangles);
            check_memory(context)?;
        }
        if style.grid && !items.is_empty() {
            let (grid, world_from_grid) = ground::grid(context, bounds, palette);
            self.lines.draw(frame, &grid, world_from_grid, Stroke::behind(1.0, [255; 3], 1.0));
        }
        let geometries =
            || items.iter().map(|item| (item, &self.geometries[&Arc::as_ptr(item.view)]));
        let is_wire = style.mode == Mode::Wireframe;
        let has_smooth_edges = !style.cull && !frame.shot.draft;
        for (item, geometry) in geometries()
            .filter(|(_, geometry)| !is_wire || geometry.edges.is_some() && has_smooth_edges)
        {
            self.faces.draw(
                context,
                frame,
                item,
                geometry,
                if is_wire { Faces::DepthOnly } else { Faces::Lit },
            )?;
        }
        for (item, geometry) in geometries() {
            let world_from_local =
                item.world_from_mesh * DMat4::from_translation(geometry.origin.as_dvec3());
            let draw = |lines: Option<&Lines>, stroke| {
                if let Some(lines) = lines {
                    self.lines.draw(frame, lines, world_from_local, stroke);
                }
            };
            if style.mode != Mode::Solid {
                // Where triangles are a few pixels across, full-strength edges would be all there
                // is to see.
                let presence = (geometry.edge_pixels(frame, item) as f32 / 12.0).min(1.0);
                let (colour, opacity) = match style.mode {
                    Mode::Both => (palette.edge, if presence < 0.2 { 0.0 } else { 0.8 * presence }),
                    _ => (palette.wire, 0.25 + 0.7 * presence),
                };
                match geometry.edges.as_ref().filter(|_| has_smooth_edges) {
                    Some(_) | None if opacity == 0.0 => {}
                    Some(edges) => {
                        let hidden = Stroke {
                            until: item.triangles,
                            ..Stroke::behind(1.0, colour, 0.25 * opacity)
                        };
                        draw(Some(edges).filter(|_| is_wire), hidden);
                        draw(
                            Some(edges),
                            Stroke {
                                until: item.triangles,
                                ..Stroke::tested(1.1, colour, opacity)
                            },
                        )
                    }
                    None => self.faces.draw(
                        context,
                        frame,
                        item,
                        geometry,
                        Faces::Outlined(colour, opacity),
                    )?,
                }
            }
            draw(geometry.strokes.as_ref(), Stroke::tested(1.5, palette.wire, 1.0));
            draw(geometry.points.as_ref(), Stroke::tested(4.0, palette.wire, 1.0));
            draw(
                geometry.normals.as_ref().filter(|_| style.normals),
                Stroke::tested(1.2, palette.restart, 1.0),
            );
            let width = (geometry.edge_pixels(frame, item) as f32 / 6.0).clamp(1.2, 3.5);
            let seam = Stroke::tested(width.clamp(1.6, 2.4), [255; 3], 1.0);
            draw(geometry.seams.as_ref().filter(|_| style.seams), seam);
            for (class, marks) in geometry.marks.iter().filter(|_| style.degenerates) {
                let coverage = geometry.coverage_of_marks(frame, item) as f32;
                for stroke in mark_strokes(width, coverage, palette.class(*class)) {
                    draw(Some(marks), Stroke { until: item.triangles, ..stroke });
                }
            }
        }
        Ok(())
    }

    fn highlight(&mut self, frame: &Frame) -> Result<(), Error> {
        let shot = frame.shot;
        let Some((part, mesh)) = shot.marked.filter(|_| shot.step.is_none()) else { return Ok(()) };
        let alone = Shot {
            step: Some(Step { part, mesh, last: TriangleId(u32::MAX - 1) }),
            ..shot.clone()
        };
        for item in items(&alone) {
            let geometry = self.geometries.entry(Arc::as_ptr(item.view));
            let geometry = geometry.or_insert_with(|| Geometry::new(&self.context, item.view));
            for (opacity, depth_test) in
                [(0.12, DepthTest::Greater), (0.45, DepthTest::LessOrEqual)]
            {
                let wash = Faces::Washed(frame.palette.accent, opacity, depth_test);
                self.faces.draw(&self.context, frame, &item, geometry, wash)?;
            }
        }
        Ok(())
    }
}

/// Marks that would bury the surface first stop showing through it, then get thin, then fade.
/// Zooming in brings them back.
fn mark_strokes(width: f32, coverage: f32, colour: palette::Rgb) -> impl Iterator<Item = Stroke> {
    /// The share of the surface that marks may take.
    const MOST_COVERED: f32 = 0.03;
    const FAINTEST: f32 = 0.12;
    let affordable = MOST_COVERED / coverage.max(f32::MIN_POSITIVE);
    let hidden = (affordable >= width).then(|| Stroke::behind(width * 0.6, colour, 0.22));
    let seen =
        Stroke::tested(affordable.clamp(1.0, width), colour, affordable.clamp(FAINTEST, 1.0));
    hidden.into_iter().chain([seen])
}

fn check_memory(context: &Context) -> Result<(), Error> {
    // SAFETY: takes no arguments, on the current context.
    match unsafe { context.get_error() } {
        gl::NO_ERROR => Ok(()),
        gl::OUT_OF_MEMORY => Err(Error::graphics(OUT_OF_MEMORY)),
        code => Err(Error::graphics(format!("The graphics driver reported error {code:#X}."))),
    }
}

fn items(shot: &Shot) -> Vec<Item<'_>> {
    let inspection = &*shot.inspection;
    let mut items = Vec::new();
    let mut colours = 0;
    for (part, _, built) in inspection.numbered_parts().filter(|(_, part, _)| part.visible) {
        let views = match shot.step {
            Some(step) => built
                .meshes
                .get(step.mesh.index())
                .filter(|_| step.part == part)
                .map_or(&[][..], std::slice::from_ref),
            // A batch would have seams between its meshes.
            None if shot.style.seams => &built.meshes,
            None => batches(built),
        };
        for view in views
            .iter()
            .filter(|view| view.mesh.vertices.has_positions() && !view.census.bounds.is_empty())
        {
            let triangles = view
                .census
                .kinds
                .len()
                .min(shot.step.map_or(usize::MAX, |step| step.last.index() + 1));
            let placements = inspection
                .placements(part, &view.mesh, shot.seconds)
                .filter(|matrix| matrix.determinant().is_normal());

            items.extend(placements.map(|world_from_mesh| Item {
                view,
                chosen_material: inspection.chosen_material(part),
                world_from_mesh,
                triangles,
                first_colour: colours,
            }));
            colours += view.mesh.draws.len();
        }
    }
    items
}

fn matrix(matrix: DMat4) -> three_d::Mat4 {
    matrix.as_mat4().to_cols_array_2d().into()
}

fn colour([r, g, b]: palette::Rgb, opacity: f32) -> three_d::Vec4 {
    three_d::vec4(r.into(), g.into(), b.into(), 255.0 * opacity) / 255.0
}
