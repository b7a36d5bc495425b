//! Triangles, lit or as the driver's own outlines.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, DMat4};
use three_d::context::{self as gl, HasContext};
use three_d::{Context, Cull, DepthTest, Interpolation, Mipmap, Program, RenderStates, Texture2D, Wrapping, WriteMask};

use super::geometry::Geometry;
use super::lines::overlaid;
use super::palette::Rgb;
use super::{Colouring, Frame, Item, colour, matrix};
use crate::analysis::spatial::{CHUNK, HUGE};
use crate::document::Pattern;
use crate::error::Error;
use crate::examples::paint;
use crate::mesh::{Bounds, Texture};

const OFFSETS: [u32; 2] = [gl::POLYGON_OFFSET_FILL, gl::POLYGON_OFFSET_LINE];

#[derive(Clone, Copy)]
pub enum Faces {
    Lit,
    /// Unseen, so that a wireframe can tell its hidden edges.
    DepthOnly,
    Outlined(Rgb, f32),
}

#[derive(Default)]
pub struct FacePass {
    /// By the switches that each was compiled with.
    programs: HashMap<Vec<&'static str>, Program>,
    images: Vec<(Arc<Texture>, Texture2D)>,
    checker: Option<Arc<Texture>>,
}

impl FacePass {
    pub fn forget_unused_images(&mut self) {
        self.images.retain(|(source, _)| Arc::strong_count(source) > 1);
    }

    /// The place in `images` of the image that this item shows, if any.
    fn image(&mut self, context: &Context, colouring: Colouring, item: &Item) -> Option<usize> {
        let source = match colouring {
            Colouring::Checker => self.checker.get_or_insert_with(|| Arc::new(paint(Pattern::Checker))),
            Colouring::Surface => item.texture.as_ref()?,
            _ => return None,
        };
        self.images.iter().position(|image| Arc::ptr_eq(&image.0, source)).or_else(|| {
            let pixels = source.pixels().ok()?;
            let filter = Interpolation::Linear;
            let wrap = Wrapping::Repeat;
            let mipmap = Some(Mipmap::default());
            let texture = Texture2D::new_empty::<[u8; 4]>(
                context,
                pixels.width(),
                pixels.height(),
                filter,
                filter,
                mipmap,
                wrap,
                wrap,
            );
            texture.fill(pixels.as_chunks::<4>().0);
            self.images.push((source.clone(), texture));
            Some(self.images.len() - 1)
        })
    }

    pub fn draw(
        &mut self,
        context: &Context,
        frame: &Frame,
        item: &Item,
        geometry: &Geometry,
        faces: Faces,
    ) -> Result<(), Error> {
        let (style, is_lit) = (&frame.shot.style, matches!(faces, Faces::Lit));
        let view_from_mesh = frame.lens.view_from_world * item.world_from_mesh;
        let mut slices = visible(item, frame.lens.clip_from_view * view_from_mesh);
        let is_heavy = frame.shot.draft && slices.iter().flatten().map(Range::len).sum::<usize>() > HUGE;
        let coarse = geometry.coarse.as_ref().filter(|_| is_heavy && frame.shot.step.is_none());
        if let Some(coarse) = coarse {
            slices = vec![Vec::from_iter(std::iter::once(0..coarse.triangle_count() as usize))];
        }

        let normals = geometry.vertex_normals.as_ref().filter(|_| is_lit && !style.flat);
        let textured = geometry
            .uvs
            .as_ref()
            .filter(|_| is_lit)
            .and_then(|uvs| Some((uvs, self.image(context, style.colouring, item)?)));
        let shows_colours =
            matches!(style.colouring, Colouring::Surface | Colouring::VertexColours) && textured.is_none();
        let colours = geometry.colours.as_ref().filter(|_| is_lit && shows_colours);
        let tints = geometry.tints.as_ref().filter(|_| is_lit && style.colouring.is_by_triangle() && coarse.is_none());
        let switches = [
            ("PLAIN", !is_lit),
            ("NORMALS", normals.is_some()),
            ("TEXTURED", textured.is_some()),
            ("COLORED", colours.is_some()),
            ("TINTED", tints.is_some()),
            ("NORMALS_AS_COLORS", style.colouring == Colouring::Normals),
        ];
        let program =
            match self.programs.entry(switches.iter().filter(|switch| switch.1).map(|switch| switch.0).collect()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let defines = String::from_iter(place.key().iter().map(|name| format!("#define {name}\n")));
                    let vertex = defines.clone() + include_str!("../../assets/shaders/faces.vert");
                    let fragment = defines + include_str!("../../assets/shaders/faces.frag");
                    place.insert(Program::from_source(context, &vertex, &fragment).map_err(Error::graphics)?)
                }
            };
        set_uniforms(program, frame, view_from_mesh * DMat4::from_translation(geometry.origin.as_dvec3()), faces);
        if let Some((_, at)) = textured.filter(|_| program.requires_uniform("image")) {
            program.use_texture("image", &self.images[at].1);
        }
        if let Some(tints) = tints {
            program.use_texture("tints", &tints.1);
        }

        let states = match faces {
            Faces::Lit => RenderStates::default(),
            Faces::DepthOnly => RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() },
            Faces::Outlined(..) => overlaid(DepthTest::LessOrEqual),
        };
        // Backs go second and a little deeper, so that they never show through a silhouette or a two-sided sheet.
        let sides: &[Cull] = match () {
            _ if style.cull => &[Cull::Back],
            _ if is_lit && item.triangles < HUGE => &[Cull::Back, Cull::Front],
            _ => &[Cull::None],
        };
        // A mirroring transform turns the winding around, as in glTF.
        let is_clockwise = style.clockwise != (item.world_from_mesh.determinant() < 0.0);
        // SAFETY: plain state, put back below.
        unsafe {
            context.front_face(if is_clockwise { gl::CW } else { gl::CCW });
            context.polygon_mode(
                gl::FRONT_AND_BACK,
                if matches!(faces, Faces::Outlined(..)) { gl::LINE } else { gl::FILL },
            );
            for offset in OFFSETS {
                context.enable(offset);
            }
        }
        let draw = |cull: Cull, range: &Range<usize>| {
            let depth = match (faces, cull) {
                (Faces::Outlined(..), _) => -1.0,
                (_, Cull::Front) => 1.0,
                _ => 0.0,
            };
            program.use_uniform_if_required("first_triangle", range.start as i32);
            program.use_vertex_attribute("position", &geometry.positions);
            for (name, buffer) in [("normal", normals), ("color", colours)]
                .into_iter()
                .filter(|(name, _)| program.requires_attribute(name))
            {
                if let Some(buffer) = buffer {
                    program.use_vertex_attribute(name, buffer);
                }
            }
            if let Some((uvs, _)) = textured {
                program.use_vertex_attribute("uv", uvs);
            }
            // SAFETY: the range lies within the element buffer, whose indices all name uploaded vertices.
            let submit = || unsafe {
                context.polygon_offset(depth, 4.0 * depth);
                context.draw_elements(gl::TRIANGLES, 3 * range.len() as i32, gl::UNSIGNED_INT, 12 * range.start as i32)
            };
            program.draw_elements_with(
                RenderStates { cull, ..states },
                frame.viewport,
                coarse.unwrap_or(&geometry.triangles),
                submit,
            );
        };
        for &cull in sides {
            slices.iter().for_each(|slice| frame.pace.step(|| slice.iter().for_each(|range| draw(cull, range))));
        }
        // SAFETY: plain state.
        unsafe {
            context.front_face(gl::CCW);
            context.polygon_mode(gl::FRONT_AND_BACK, gl::FILL);
            for offset in OFFSETS {
                context.disable(offset);
            }
        }
        Ok(())
    }
}

fn set_uniforms(program: &Program, frame: &Frame, view_from_mesh: DMat4, faces: Faces) {
    let linear = |matrix: DMat4| {
        let matrix = DMat3::from_mat4(matrix);
        matrix / matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
    };
    let edge = |matrix: DMat3| three_d::Mat3::from(matrix.as_mat3().to_cols_array_2d());
    let sun = frame.shot.style.sun;
    let view_from_world = linear(frame.lens.view_from_world);
    let light = view_from_world * frame.shot.style.light(&frame.shot.camera);
    let front =
        if let Faces::Outlined(rgb, opacity) = faces { colour(rgb, opacity) } else { colour(frame.palette.face, 1.0) };
    program.use_uniform("view_from_mesh", matrix(view_from_mesh));
    program.use_uniform("clip_from_view", matrix(frame.lens.clip_from_view));
    program.use_uniform_if_required("view_from_normal", edge(linear(view_from_mesh).inverse().transpose()));
    program.use_uniform_if_required("world_from_view", edge(view_from_world.transpose()));
    program.use_uniform_if_required("front_color", front);
    program.use_uniform_if_required("back_color", colour(frame.palette.back_face, 1.0).truncate());
    program.use_uniform_if_required("light", three_d::Vec3::from(light.as_vec3().to_array()));
    program.use_uniform_if_required("ambient", if sun.is_some() { 0.1f32 } else { 0.24 });
}

/// The stretches of triangles that may be in the picture, in slices that are each one step of drawing.
fn visible(item: &Item, clip_from_mesh: DMat4) -> Vec<Vec<Range<usize>>> {
    const SLICE: usize = 8 * CHUNK;
    let is_seen = |bounds: Bounds| {
        let corners = bounds.corners().map(|corner| clip_from_mesh * corner.as_dvec3().extend(1.0));
        let is_outside = |axis: usize, sign: f64| corners.iter().all(|corner| sign * corner[axis] > corner.w);
        !(0..3).any(|axis| is_outside(axis, 1.0) || is_outside(axis, -1.0))
    };
    let mut slices: Vec<Vec<Range<usize>>> = vec![Vec::new(); item.triangles.div_ceil(SLICE)];
    for start in (0..item.triangles).step_by(CHUNK) {
        let end = item.triangles.min(start + CHUNK);
        let ranges = &mut slices[start / SLICE];
        match ranges.last_mut() {
            _ if item.view.spatial().is_some_and(|spatial| !is_seen(spatial.chunks[start / CHUNK])) => {}
            Some(last) if last.end == start => last.end = end,
            _ => ranges.push(start..end),
        }
    }
    slices
}
