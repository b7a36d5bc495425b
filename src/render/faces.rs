//! Triangles, lit or as the driver's own outlines.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, DMat4, Vec3};
use three_d::context::{self as gl, HasContext};
use three_d::{Context, Cull, DepthTest, ElementBuffer, Program, RenderStates, WriteMask};

use super::geometry::{Geometry, Span};
use super::images::Images;
use super::lines::overlaid;
use super::palette::Rgb;
use super::{Colouring, Frame, Item, colour, matrix};
use crate::analysis::spatial::{CHUNK, HUGE};
use crate::document::Pattern;
use crate::error::Error;
use crate::examples::paint;
use crate::mesh::{Alpha, Bounds, Material, MaterialHome};

const OFFSETS: [u32; 2] = [gl::POLYGON_OFFSET_FILL, gl::POLYGON_OFFSET_LINE];

#[derive(Clone, Copy)]
pub enum Faces {
    Lit,
    /// Unseen, so that a wireframe can tell its hidden edges.
    DepthOnly,
    Outlined(Rgb, f32),
    /// A veil over faces that are drawn already.
    Washed(Rgb, f32, DepthTest),
}

#[derive(Default)]
pub struct FacePass {
    /// By the switches that each was compiled with.
    programs: HashMap<Vec<&'static str>, Program>,
    pub images: Images,
    checker: Option<Arc<Material>>,
}

/// Triangles that are drawn alike, in slices that are each one step of drawing.
struct Stretch<'a> {
    material: Option<&'a Material>,
    elements: &'a ElementBuffer<u32>,
    slices: Vec<Vec<Range<usize>>>,
    /// These are not the mesh's own triangles, but its coarse copy's.
    is_coarse: bool,
}

/// A blended surface shows as solid wherever its texture has at least this alpha, so that glass can
/// be inspected.
const FAINTEST_BLEND: f32 = 0.1;
/// No plain colour is darker than this, or it would hide its edges and its shape.
const DARKEST: f32 = 0.16;

impl FacePass {
    pub fn draw(
        &mut self,
        context: &Context,
        frame: &Frame,
        item: &Item,
        geometry: &Geometry,
        faces: Faces,
    ) -> Result<(), Error> {
        let style = &frame.shot.style;
        let checker = (style.colouring == Colouring::Checker).then(|| {
            self.checker
                .get_or_insert_with(|| Arc::new(Material::textured(paint(Pattern::Checker))))
                .clone()
        });
        let shows_materials = style.colouring == Colouring::Surface;
        let own_spans = if shows_materials && item.chosen_material.is_none() {
            &geometry.spans[..]
        } else {
            &[]
        };
        let material = checker.or(item.chosen_material.filter(|_| shows_materials).cloned());
        let whole = [Span { triangles: 0..item.triangles, material }];
        let spans = if own_spans.is_empty() { &whole[..] } else { own_spans };

        let clip_from_mesh =
            frame.lens.clip_from_view * frame.lens.view_from_world * item.world_from_mesh;
        let stretch = |span| Stretch::of(span, item, geometry, clip_from_mesh);
        let mut stretches = Vec::from_iter(spans.iter().map(stretch));
        let in_sight: usize =
            stretches.iter().flat_map(|own| own.slices.iter().flatten()).map(Range::len).sum();
        if let Some(coarse) = geometry
            .coarse
            .as_ref()
            .filter(|_| frame.shot.draft && in_sight > HUGE && frame.shot.step.is_none())
        {
            let material = spans
                .iter()
                .max_by_key(|span| span.triangles.len())
                .and_then(|span| span.material.as_deref());
            let all = 0..coarse.triangle_count() as usize;
            stretches = vec![Stretch {
                material,
                elements: coarse,
                slices: vec![vec![all]],
                is_coarse: true,
            }];
        }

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
        let mut shown = stretches.iter().filter(|stretch| !stretch.slices.is_empty());
        let drawn = shown.try_for_each(|stretch| {
            self.draw_stretch(context, frame, item, geometry, faces, stretch)
        });
        // SAFETY: plain state.
        unsafe {
            context.front_face(gl::CCW);
            context.polygon_mode(gl::FRONT_AND_BACK, gl::FILL);
            for offset in OFFSETS {
                context.disable(offset);
            }
        }
        drawn
    }

    fn draw_stretch(
        &mut self,
        context: &Context,
        frame: &Frame,
        item: &Item,
        geometry: &Geometry,
        faces: Faces,
        stretch: &Stretch,
    ) -> Result<(), Error> {
        let (style, is_lit, material) =
            (&frame.shot.style, matches!(faces, Faces::Lit), stretch.material);
        let normals = geometry.vertex_normals.as_ref().filter(|_| is_lit && !style.flat);
        let textured = material.filter(|_| is_lit).and_then(|own| {
            let uvs = geometry.uvs.get(&own.mapping.uv_set)?;
            Some((uvs, self.images.get(context, own.texture.as_ref()?, own.mapping.sampler)?))
        });
        // Vertex colours multiply a glTF's texture, and give way to any other.
        let gives_way =
            textured.is_some() && material.is_some_and(|own| own.home != MaterialHome::Gltf);
        // A program's shader may make anything of them, and they are often nearly black.
        let is_surface = style.colouring == Colouring::Surface && item.view.drawn.is_none();
        let shows_colours =
            (is_surface || style.colouring == Colouring::VertexColours) && !gives_way;
        let colours = geometry.colours.as_ref().filter(|_| is_lit && shows_colours);
        let tints = geometry
            .tints
            .as_ref()
            .filter(|_| is_lit && style.colouring.is_by_triangle() && !stretch.is_coarse);
        let cutoff = material.and_then(|own| match own.alpha {
            Alpha::Mask(cutoff) => Some(cutoff / own.color.w.max(f32::EPSILON)),
            Alpha::Blend => Some(FAINTEST_BLEND),
            Alpha::Opaque => None,
        });
        let is_double_sided = material.is_some_and(|own| own.double_sided);
        let switches = [
            ("PLAIN", !is_lit),
            ("NORMALS", normals.is_some()),
            ("TEXTURED", textured.is_some()),
            ("MASKED", textured.is_some() && cutoff.is_some()),
            ("COLORED", colours.is_some()),
            ("TINTED", tints.is_some()),
            ("DOUBLE_SIDED", is_double_sided),
            ("NORMALS_AS_COLORS", style.colouring == Colouring::Normals),
        ];
        let program = program(&mut self.programs, context, &switches)?;

        let view_from_mesh = frame.lens.view_from_world * item.world_from_mesh;
        set_uniforms(
            program,
            frame,
            view_from_mesh * DMat4::from_translation(geometry.origin.as_dvec3()),
        );
        let front = match faces {
            Faces::Outlined(rgb, opacity) | Faces::Washed(rgb, opacity, _) => colour(rgb, opacity),
            Faces::Lit | Faces::DepthOnly => {
                base_colour(frame, material, textured.is_some() || colours.is_some())
            }
        };
        program.use_uniform_if_required("front_color", front);
        program.use_uniform_if_required("cutoff", cutoff.unwrap_or(0.0));
        if let Some(((_, image), material)) =
            textured.zip(material).filter(|_| program.requires_uniform("image"))
        {
            program.use_texture("image", image);
            let texture_from_uv = glam::Mat3::from(material.mapping.texture_from_uv);
            program.use_uniform(
                "texture_from_uv",
                three_d::Mat3::from(texture_from_uv.to_cols_array_2d()),
            );
        }
        if let Some((_, tints)) = tints {
            program.use_texture("tints", tints);
        }

        let states = match faces {
            Faces::Lit => RenderStates::default(),
            Faces::DepthOnly => {
                RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() }
            }
            Faces::Outlined(..) => overlaid(DepthTest::LessOrEqual),
            Faces::Washed(.., depth_test) => overlaid(depth_test),
        };
        // Backs go second and a little deeper, so that they never show through a silhouette or a
        // two-sided sheet.
        let sides: &[Cull] = if style.cull && !is_double_sided {
            &[Cull::Back]
        } else if is_lit && item.triangles < HUGE {
            &[Cull::Back, Cull::Front]
        } else {
            &[Cull::None]
        };
        let draw = |cull: Cull, range: &Range<usize>| {
            let depth = match (faces, cull) {
                (Faces::Outlined(..) | Faces::Washed(..), _) => -1.0,
                (_, Cull::Front) => 1.0,
                _ => 0.0,
            };
            program.use_uniform_if_required("first_triangle", range.start as i32);
            program.use_vertex_attribute("position", &geometry.positions);
            for (name, buffer) in [("normal", normals), ("color", colours)] {
                if let Some(buffer) = buffer.filter(|_| program.requires_attribute(name)) {
                    program.use_vertex_attribute(name, buffer);
                }
            }
            if let Some((uvs, _)) = textured {
                program.use_vertex_attribute("uv", uvs);
            }
            // SAFETY: the range lies within the element buffer, whose indices all name uploaded
            // vertices.
            let submit = || unsafe {
                context.polygon_offset(depth, 4.0 * depth);
                context.draw_elements(
                    gl::TRIANGLES,
                    3 * range.len() as i32,
                    gl::UNSIGNED_INT,
                    12 * range.start as i32,
                )
            };
            program.draw_elements_with(
                RenderStates { cull, ..states },
                frame.viewport,
                stretch.elements,
                submit,
            );
        };
        for &cull in sides {
            for slice in &stretch.slices {
                frame.pace.step(|| slice.iter().for_each(|range| draw(cull, range)));
            }
        }
        Ok(())
    }
}

fn program<'a>(
    programs: &'a mut HashMap<Vec<&'static str>, Program>,
    context: &Context,
    switches: &[(&'static str, bool)],
) -> Result<&'a Program, Error> {
    Ok(
        match programs
            .entry(switches.iter().filter(|(_, is_on)| *is_on).map(|&(name, _)| name).collect())
        {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let defines =
                    String::from_iter(place.key().iter().map(|name| format!("#define {name}\n")));
                let vertex = defines.clone() + include_str!("../../assets/shaders/faces.vert");
                let fragment = defines + include_str!("../../assets/shaders/faces.frag");
                place.insert(
                    Program::from_source(context, &vertex, &fragment).map_err(Error::graphics)?,
                )
            }
        },
    )
}

/// The colour of the faces or, where they have a texture or vertex colours, what those are
/// multiplied by.
fn base_colour(frame: &Frame, material: Option<&Material>, is_factor: bool) -> three_d::Vec4 {
    let own = material.map_or(Vec3::ONE, Material::color_on_screen);
    if own == Vec3::ONE && !is_factor {
        return colour(frame.palette.face, 1.0);
    }
    (own + (DARKEST - own.max_element()).max(0.0)).extend(1.0).to_array().into()
}

fn set_uniforms(program: &Program, frame: &Frame, view_from_mesh: DMat4) {
    let linear = |matrix: DMat4| {
        let matrix = DMat3::from_mat4(matrix);
        matrix / matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
    };
    let edge = |matrix: DMat3| three_d::Mat3::from(matrix.as_mat3().to_cols_array_2d());
    let sun = frame.shot.style.sun;
    let view_from_world = linear(frame.lens.view_from_world);
    let light = view_from_world * frame.shot.style.light(&frame.shot.camera);

    program.use_uniform("view_from_mesh", matrix(view_from_mesh));
    program.use_uniform("clip_from_view", matrix(frame.lens.clip_from_view));
    program.use_uniform_if_required(
        "view_from_normal",
        edge(linear(view_from_mesh).inverse().transpose()),
    );
    program.use_uniform_if_required("world_from_view", edge(view_from_world.transpose()));
    program.use_uniform_if_required("back_color", colour(frame.palette.back_face, 1.0).truncate());
    program.use_uniform_if_required("light", three_d::Vec3::from(light.as_vec3().to_array()));
    program.use_uniform_if_required("ambient", if sun.is_some() { 0.1f32 } else { 0.24 });
}

impl<'a> Stretch<'a> {
    /// The triangles of a span that may be in the picture.
    fn of(span: &'a Span, item: &Item, geometry: &'a Geometry, clip_from_mesh: DMat4) -> Self {
        const CHUNKS_A_SLICE: usize = 8;
        let is_seen = |bounds: Bounds| {
            let corners =
                bounds.corners().map(|corner| clip_from_mesh * corner.as_dvec3().extend(1.0));
            let is_outside = |axis: usize, sign: f64| {
                corners.iter().all(|corner| sign * corner[axis] > corner.w)
            };
            !(0..3).any(|axis| is_outside(axis, 1.0) || is_outside(axis, -1.0))
        };
        let (start, end) = (span.triangles.start, span.triangles.end.min(item.triangles));
        let chunks = if start < end { start / CHUNK..end.div_ceil(CHUNK) } else { 0..0 };
        // As many slices whether or not the boxes are there yet, so that a picture's steps keep
        // their numbers.
        let mut slices: Vec<Vec<Range<usize>>> =
            vec![Vec::new(); chunks.len().div_ceil(CHUNKS_A_SLICE)];
        for (nth, chunk) in chunks.enumerate() {
            if item.view.spatial().is_some_and(|spatial| !is_seen(spatial.chunks[chunk])) {
                continue;
            }
            let (range, ranges) = (
                start.max(chunk * CHUNK)..end.min((chunk + 1) * CHUNK),
                &mut slices[nth / CHUNKS_A_SLICE],
            );
            match ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                Some(_) | None => ranges.push(range),
            }
        }
        Self {
            material: span.material.as_deref(),
            elements: &geometry.triangles,
            slices,
            is_coarse: false,
        }
    }
}
